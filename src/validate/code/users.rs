//! Who uses a value, for the few rules that follow values forwards.

use crate::ir::{FastMap, InstructionId, Module, Op, Type, Uses, Value};

/// The users of pointers, of loaded values and of the results of `getDimensions`. Recording those
/// of every value would take longer than all the rules do.
pub(super) struct Users {
    instructions: Uses,
    constants: FastMap<Value, Vec<Value>>,
}

impl Users {
    pub(super) fn new(module: &Module) -> Self {
        let followed_types: Vec<bool> = (module.types.iter())
            .map(|(id, ty)| match *ty {
                Type::Pointer { pointee, .. } => module.signature(pointee).is_none(),
                _ => module.struct_name(id) == Some(b"dx.types.Dimensions"),
            })
            .collect();
        let is_followed = |&value: &Value| {
            module.type_of(value).is_some_and(|ty| followed_types[ty.index()])
                || matches!(value, Value::Instruction(id) if matches!(module[id].op, Op::Load(_)))
        };
        let placed = module.functions.ids().flat_map(|function| module.body(function));
        let users = placed.filter(|&id| module.operands(id).iter().any(is_followed));

        let mut constants: FastMap<_, Vec<_>> = FastMap::default();
        for (id, constant) in module.constants.iter() {
            for &operand in module[constant.operands()].iter().filter(|value| is_followed(value)) {
                constants.entry(operand).or_default().push(Value::Constant(id));
            }
        }
        Self { instructions: Uses::among(module, users), constants }
    }

    pub(super) fn instructions(&self, value: Value) -> impl Iterator<Item = InstructionId> {
        self.instructions.of(value).map(|place| place.user)
    }

    /// Instructions and constants. Metadata is no user.
    pub(super) fn all(&self, value: Value) -> impl Iterator<Item = Value> {
        let constants = self.constants.get(&value).into_iter().flatten().copied();
        self.instructions(value).map(Value::Instruction).chain(constants)
    }
}
