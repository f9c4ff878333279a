//! Simplifies the local arrays that stay in memory, because they are indexed at run time.

use super::constant_tables::Tables;
use super::unread_components::drop_unread_components;
use crate::ir::{FastMap, FunctionId, InstructionId, Module, Op, Type, Value};
use crate::passes::pointers::{Usage, allocas, is_reset, scan_usage, variable_of};

/// An array that is read and written, and only ever one whole element at a time.
pub(super) struct IndexedArray {
    pub(super) alloca: InstructionId,
    pub(super) accesses: Vec<ElementAccess>,
    /// The stores that [unset](is_reset) all of it.
    pub(super) resets: Vec<InstructionId>,
}

/// A load or a store.
pub(super) struct ElementAccess {
    pub(super) instruction: InstructionId,
    /// The `getelementptr`, and its index, which is an `i32`.
    pub(super) pointer: InstructionId,
    pub(super) index: Value,
    pub(super) stored: Option<Value>,
}

/// Returns whether any has changed.
pub(crate) fn simplify_arrays(module: &mut Module, function: FunctionId, optimizes: bool) -> bool {
    let (mut tables, mut has_aliases, mut is_any_split) = (Tables::new(function), false, false);
    for array in find(module, function) {
        if tables.replace(module, &array).is_some() {
            has_aliases = true;
        } else if optimizes {
            is_any_split |= drop_unread_components(module, &array).is_some();
        }
    }
    if has_aliases {
        module.resolve_aliases(function);
    }
    has_aliases || is_any_split
}

fn find(module: &Module, function: FunctionId) -> Vec<IndexedArray> {
    if allocas(module, function).next().is_none() {
        return Vec::new();
    }
    let mut arrays = FastMap::default();
    for (variable, usage) in scan_usage(module, function) {
        if let Some(alloca) = variable.as_instruction()
            && usage == Usage::all() - Usage::ESCAPES
        {
            arrays.insert(
                variable,
                IndexedArray { alloca, accesses: Vec::new(), resets: Vec::new() },
            );
        }
    }
    if arrays.is_empty() {
        return Vec::new();
    }
    for id in module.body(function) {
        if let (Op::Load(_) | Op::Store(_), &[pointer, ..]) = (module[id].op, module.operands(id))
            && let Some(variable) = variable_of(module, pointer)
            && let Some(array) = arrays.get_mut(&variable)
        {
            match ElementAccess::new(module, id, variable) {
                Some(access) => array.accesses.push(access),
                None if is_reset(module, id) => array.resets.push(id),
                None => _ = arrays.remove(&variable),
            }
        }
    }
    allocas(module, function)
        .filter_map(|alloca| arrays.remove(&Value::Instruction(alloca)))
        .collect()
}

impl ElementAccess {
    fn new(module: &Module, instruction: InstructionId, array: Value) -> Option<Self> {
        let operands = module.operands(instruction);
        let pointer = operands.first()?.as_instruction()?;
        let (Op::GetElementPtr { .. }, &[base, _, index]) =
            (module[pointer].op, module.operands(pointer))
        else {
            return None;
        };
        let is_word = module[module.type_of(index)?] == Type::Integer(32);
        let stored = operands.get(1).copied();
        (base == array && is_word).then_some(Self { instruction, pointer, index, stored })
    }
}
