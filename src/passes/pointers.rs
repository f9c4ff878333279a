//! Which variable a pointer points into, and what a function does with each variable.

use crate::ir::{Access, FastMap, FunctionId, InstructionId, Module, Op, Position, Type, Value};

/// A longer chain of `getelementptr`s counts as a pointer to anything.
const MOST_STEPS: usize = 8;

/// The `alloca` or global that a pointer is known to stay inside.
pub(super) fn variable_of(module: &Module, mut pointer: Value) -> Option<Value> {
    for _ in 0..MOST_STEPS {
        match module.operation(pointer) {
            Some((Op::Alloca { .. }, _)) => return Some(pointer),
            Some((Op::GetElementPtr { .. }, &[base, first, _, ..]))
                if module.integer(first) == Some(0) =>
            {
                pointer = base;
            }
            _ => return matches!(pointer, Value::Global(_)).then_some(pointer),
        }
    }
    None
}

/// The variables of one element each in the entry block, where they come first.
pub(super) fn allocas(
    module: &Module,
    function: FunctionId,
) -> impl Iterator<Item = InstructionId> {
    let entry = module.entry_block(function).into_iter();
    let instructions = entry.flat_map(|block| module.instructions_of(block));
    instructions
        .take_while(|&id| matches!(module[id].op, Op::Alloca { .. }))
        .filter(|&id| module.operands(id).iter().all(|&count| module.integer(count) == Some(1)))
}

/// Moves every `alloca` of a constant size to the start of the entry block, in their order.
pub(super) fn gather_allocas(module: &mut Module, function: FunctionId) {
    let Some(entry) = module.entry_block(function) else { return };
    let is_fixed = |&id: &InstructionId| {
        matches!((module[id].op, module.operands(id)), (Op::Alloca { .. }, [Value::Constant(_)]))
    };
    for alloca in Vec::from_iter(module.body(function).filter(is_fixed)).into_iter().rev() {
        module.insert(Position::Start(entry), alloca);
    }
}

/// Whether it stores `undef` to a whole local array, whose numbers then read as zero.
pub(super) fn is_reset(module: &Module, instruction: InstructionId) -> bool {
    let (Op::Store(access), &[Value::Instruction(array), value]) =
        (module[instruction].op, module.operands(instruction))
    else {
        return false;
    };
    module.is_undef(value)
        && access.is_plain()
        && matches!(module[array].op, Op::Alloca { .. })
        && module.type_of(value).is_some_and(|ty| matches!(module[ty], Type::Array { .. }))
}

impl Access {
    pub(super) fn is_plain(self) -> bool {
        !self.volatile && self.atomicity.is_none()
    }
}

bitflags::bitflags! {
    /// What code does with a variable.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Usage: u8 {
        const READ = 1 << 0;
        const WRITTEN = 1 << 1;
        /// A member is addressed.
        const INDEXED = 1 << 2;
        const INDEXED_AT_RUN_TIME = 1 << 3;
        /// Its address goes anywhere but to a plain load or store, so anything may happen to it.
        const ESCAPES = 1 << 4;
    }
}

/// The usage of each variable that a function names.
pub(super) fn scan_usage(module: &Module, function: FunctionId) -> FastMap<Value, Usage> {
    let is_pointer = |value| match value {
        Value::Function(_) => false,
        _ => module.type_of(value).is_some_and(|ty| matches!(module[ty], Type::Pointer { .. })),
    };
    let mut usages = FastMap::<Value, Usage>::default();
    for instruction in module.body(function) {
        if matches!(module[instruction].op, Op::Binary { .. } | Op::ExtractValue { .. }) {
            continue;
        }
        let operands = module.operands(instruction);
        for (index, &operand) in operands.iter().enumerate() {
            let Some(variable) =
                is_pointer(operand).then(|| variable_of(module, operand)).flatten()
            else {
                continue;
            };
            let mut usage = match (module[instruction].op, index) {
                (Op::Load(access), 0) if access.is_plain() => Usage::READ,
                (Op::Store(access), 0) if access.is_plain() => Usage::WRITTEN,
                (Op::GetElementPtr { .. }, 0)
                    if variable_of(module, Value::Instruction(instruction)).is_some() =>
                {
                    match operands[1..].iter().all(|&step| module.integer(step).is_some()) {
                        true => Usage::INDEXED,
                        false => Usage::INDEXED | Usage::INDEXED_AT_RUN_TIME,
                    }
                }
                _ => Usage::ESCAPES,
            };
            if operand != variable {
                usage |= Usage::INDEXED;
            }
            *usages.entry(variable).or_default() |= usage;
        }
    }
    usages
}
