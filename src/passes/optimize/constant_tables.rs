//! Turns a local array that only ever holds constants into a constant global.
//!
//! If each element is always stored the same constant, a load gives that constant or reads an
//! element that is unset, which may be anything. So the order of the accesses does not matter.

use crate::ir::{
    ConstantKind, FastMap, FastSet, FunctionId, InstructionId, Linkage, Module, Op, Type, Value,
};
use crate::passes::pointers::{Usage, allocas, scan_usage, variable_of};

/// An array that is mostly unset would grow into a table larger than its code.
const MOST_ELEMENTS_PER_STORE: usize = 4;

#[derive(Default)]
struct Table {
    elements: FastMap<u64, Value>,
    stores: Vec<InstructionId>,
    loads: Vec<InstructionId>,
}

pub(crate) fn form_tables(module: &mut Module, function: FunctionId) {
    let variables = Vec::from_iter(allocas(module, function));
    if variables.is_empty() {
        return;
    }
    let mut tables = FastMap::default();
    for (variable, usage) in scan_usage(module, function) {
        if variable.as_instruction().is_some() && usage == Usage::all() - Usage::ESCAPES {
            tables.insert(variable, Table::default());
        }
    }
    if tables.is_empty() {
        return;
    }
    for id in module.body(function) {
        let (Op::Load(_) | Op::Store(_), &[pointer, ..]) = (module[id].op, module.operands(id))
        else {
            continue;
        };
        if let Some(variable) = variable_of(module, pointer)
            && tables
                .get_mut(&variable)
                .is_some_and(|table| table.add(module, id, variable).is_none())
        {
            tables.remove(&variable);
        }
    }
    if tables.is_empty() {
        return;
    }
    let globals = module.globals.iter().map(|(_, global)| global.symbol.name);
    let symbols = globals.chain(module.functions.iter().map(|(_, each)| each.symbol.name));
    let mut names = FastSet::from_iter(symbols.map(|name| module[name].to_vec()));
    let mut is_changed = false;
    for alloca in variables {
        if let Some(table) = tables.get(&Value::Instruction(alloca)) {
            is_changed |= table.replace(module, alloca, &mut names).is_some();
        }
    }
    if is_changed {
        module.resolve_aliases(function);
    }
}

impl Table {
    /// `None` if the access shows that the variable is no table.
    fn add(&mut self, module: &Module, access: InstructionId, variable: Value) -> Option<()> {
        let operands = module.operands(access);
        let (Op::GetElementPtr { .. }, &[base, _, index]) = module.operation(operands[0])? else {
            return None;
        };
        let Some(&value) = operands.get(1) else {
            self.loads.push(access);
            return (base == variable).then_some(());
        };
        self.stores.push(access);
        let is_number = module.integer(value).is_some() || module.float(value).is_some();
        let first = *self.elements.entry(module.integer(index)?).or_insert(value);
        (base == variable && is_number && first == value).then_some(())
    }

    fn replace(
        &self,
        module: &mut Module,
        alloca: InstructionId,
        names: &mut FastSet<Vec<u8>>,
    ) -> Option<()> {
        let ty = module.pointee(module[alloca].ty)?;
        let Type::Array { length, .. } = module[ty] else { return None };
        let any = *module.operands(*self.stores.first()?).last()?;
        if self.elements.values().all(|&value| value == any) {
            self.loads.iter().for_each(|&load| module.replace(load, any));
            return Some(());
        }
        if usize::try_from(length).ok()? > self.stores.len() * MOST_ELEMENTS_PER_STORE {
            return None;
        }
        let bits = |index| match module.constant(*self.elements.get(&index)?)? {
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => Some(bits),
            _ => None,
        };
        let elements = Vec::from_iter((0..length).map(|index| bits(index).unwrap_or(0)));
        let elements = ConstantKind::Data(module.add_list(elements));
        let mut candidates = (module.globals.len()..).map(|number| format!("table.{number}"));
        let name = candidates.find(|name| !names.contains(name.as_bytes()))?;
        let global = module.add_global(&name, ty, 0);
        names.insert(name.into_bytes());
        module[global].initializer = Some(module.intern_constant(ty, elements));
        module[global].is_constant = true;
        module[global].symbol.linkage = Linkage::Internal;
        module[global].symbol.unnamed_address = true;
        self.stores.iter().for_each(|&store| module.remove(store));
        module.replace(alloca, Value::Global(global));
        Some(())
    }
}
