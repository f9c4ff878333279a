//! Turns a local array that only ever holds constants into a constant global.
//!
//! If each element is always stored the same constant, a load gives that constant or reads an
//! element that is unset. That may be anything, unless the array is reset: then it is zero, so the
//! stores must come before the loads.

use super::indexed_arrays::IndexedArray;
use crate::ir::{ConstantKind, FastMap, FastSet, FunctionId, Linkage, Module, Type, Value};
use crate::passes::unset_reads::UnsetReads;

/// An array that is mostly unset would grow into a table larger than its code.
const MOST_ELEMENTS_PER_STORE: usize = 4;

pub(super) struct Tables {
    function: FunctionId,
    unset_reads: Option<UnsetReads>,
    /// The names of the module's symbols, once a table needs one.
    names: Option<FastSet<Vec<u8>>>,
}

impl Tables {
    pub(super) fn new(function: FunctionId) -> Self {
        Self { function, unset_reads: None, names: None }
    }

    /// `None` if the array is no table. Otherwise there are aliases to resolve.
    pub(super) fn replace(&mut self, module: &mut Module, array: &IndexedArray) -> Option<()> {
        let elements = constant_elements(module, array)?;
        let (stores, loads): (Vec<_>, Vec<_>) =
            array.accesses.iter().partition(|access| access.stored.is_some());
        let ty = module.pointee(module[array.alloca].ty)?;
        let Type::Array { length, .. } = module[ty] else { return None };
        let any = stores.first()?.stored?;
        let mut reads_zeros = false;
        for &reset in &array.resets {
            let reads =
                self.unset_reads.get_or_insert_with(|| UnsetReads::new(module, self.function));
            if let Some(stored) = reads.after(module, reset) {
                elements.keys().all(|index| stored.contains(index)).then_some(())?;
                reads_zeros = true;
            }
        }
        if !reads_zeros && elements.values().all(|&value| value == any) {
            loads.iter().for_each(|load| module.replace(load.instruction, any));
            return Some(());
        }
        if usize::try_from(length).ok()? > stores.len() * MOST_ELEMENTS_PER_STORE {
            return None;
        }
        let bits = |index| match module.constant(*elements.get(&index)?)? {
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => Some(bits),
            _ => None,
        };
        let elements = Vec::from_iter((0..length).map(|index| bits(index).unwrap_or(0)));
        let elements = ConstantKind::Data(module.add_list(elements));
        let name = self.new_name(module)?;
        let global = module.add_global(&name, ty, 0);
        module[global].initializer = Some(module.intern_constant(ty, elements));
        module[global].is_constant = true;
        module[global].symbol.linkage = Linkage::Internal;
        module[global].symbol.unnamed_address = true;
        stores.iter().for_each(|store| module.remove(store.instruction));
        array.resets.iter().for_each(|&reset| module.remove(reset));
        module.replace(array.alloca, Value::Global(global));
        Some(())
    }

    fn new_name(&mut self, module: &Module) -> Option<String> {
        let names = self.names.get_or_insert_with(|| {
            let globals = module.globals.iter().map(|(_, global)| global.symbol.name);
            let symbols = globals.chain(module.functions.iter().map(|(_, each)| each.symbol.name));
            symbols.map(|name| module[name].to_vec()).collect()
        });
        let mut candidates = (module.globals.len()..).map(|number| format!("table.{number}"));
        candidates.find(|name| names.insert(name.clone().into_bytes()))
    }
}

/// What is stored at each index, if that is always the same number.
fn constant_elements(module: &Module, array: &IndexedArray) -> Option<FastMap<u64, Value>> {
    let mut elements = FastMap::default();
    for access in &array.accesses {
        let Some(value) = access.stored else { continue };
        let is_number = module.integer(value).is_some() || module.float(value).is_some();
        if !is_number || *elements.entry(module.integer(access.index)?).or_insert(value) != value {
            return None;
        }
    }
    Some(elements)
}
