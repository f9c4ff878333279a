//! Operands, and the constants among them.

use std::hash::{Hash, Hasher};

use super::{
    ArgumentId, FunctionId, GlobalId, Id, InstructionId, List, MetadataId, Module, Op, Type, TypeId,
};

/// Anything that can be an operand. Every handle is good for the whole module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Global(GlobalId),
    Function(FunctionId),
    Constant(ConstantId),
    Argument(ArgumentId),
    Instruction(InstructionId),
    /// Only as an argument of a call, such as to `llvm.dbg.value`.
    Metadata(MetadataId),
}

/// One word, where `derive` would write two.
impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.as_word());
    }
}

impl Value {
    /// A number that no other value has.
    #[inline]
    pub(crate) fn as_word(self) -> u64 {
        let (kind, index) = match self {
            Self::Global(id) => (0, id.index()),
            Self::Function(id) => (1, id.index()),
            Self::Constant(id) => (2, id.index()),
            Self::Argument(id) => (3, id.index()),
            Self::Instruction(id) => (4, id.index()),
            Self::Metadata(id) => (5, id.index()),
        };
        (index as u64) << 3 | kind
    }

    pub(crate) fn as_instruction(self) -> Option<InstructionId> {
        match self {
            Self::Instruction(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn as_constant(self) -> Option<ConstantId> {
        match self {
            Self::Constant(id) => Some(id),
            _ => None,
        }
    }
}

pub(crate) type ConstantId = Id<Constant>;

/// Constants share operands, to any depth, but never form a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant {
    pub(crate) ty: TypeId,
    pub(crate) kind: ConstantKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstantKind {
    Undef,
    /// A null pointer or an aggregate of zeros. A scalar zero is an `Integer` or a `Float`.
    Null,
    /// Zero-extended.
    Integer(u64),
    /// The words of an integer of more than 64 bits, as bitcode stores them.
    WideInteger(List<u64>),
    /// The bits of a half, a float or a double.
    Float(u64),
    /// The bits of each element of an array or a vector of scalars.
    Data(List<u64>),
    /// One operand for each field or element.
    Aggregate(List<Value>),
    /// The operands are those of the instruction of the same `op`.
    Expression {
        op: Op,
        operands: List<Value>,
    },
}

impl Constant {
    /// Gives each scalar its one form. `shape` is what `ty` refers to.
    #[inline]
    pub(crate) fn new(shape: Type, ty: TypeId, kind: ConstantKind) -> Self {
        let kind = match (kind, shape) {
            (ConstantKind::Null, Type::Integer(_)) => ConstantKind::Integer(0),
            (ConstantKind::Null, _) if shape.is_floating_point() => ConstantKind::Float(0),
            (ConstantKind::Integer(value), Type::Integer(bits @ ..64)) => {
                ConstantKind::Integer(value & ((1 << bits) - 1))
            }
            _ => kind,
        };
        Self { ty, kind }
    }

    /// Whether it is one number at most.
    pub(crate) fn is_scalar(&self) -> bool {
        use ConstantKind::{Float, Integer, Null, Undef};
        matches!(self.kind, Undef | Null | Integer(_) | Float(_))
    }

    pub(crate) fn operands(&self) -> List<Value> {
        match self.kind {
            ConstantKind::Aggregate(operands) | ConstantKind::Expression { operands, .. } => {
                operands
            }
            _ => List::EMPTY,
        }
    }
}

impl Module {
    /// `None` for metadata, which is not a value of any type in the module.
    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> Option<TypeId> {
        // Nearly every operand is one of these two, and testing for them is quicker than a jump.
        match value {
            Value::Instruction(id) => Some(self[id].ty),
            Value::Constant(id) => Some(self[id].ty),
            _ => self.type_of_rarer(value),
        }
    }

    #[inline(never)]
    fn type_of_rarer(&self, value: Value) -> Option<TypeId> {
        match value {
            Value::Global(id) => Some(self[id].pointer_type),
            Value::Function(id) => Some(self[id].pointer_type),
            Value::Argument(id) => Some(self[id].ty),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn constant(&self, value: Value) -> Option<ConstantKind> {
        match value {
            Value::Constant(id) => Some(self[id].kind),
            _ => None,
        }
    }

    /// A constant integer, zero-extended: `i32 -1` is `0xFFFF_FFFF`.
    #[inline]
    pub(crate) fn integer(&self, value: Value) -> Option<u64> {
        match self.constant(value)? {
            ConstantKind::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// One field or element of a constant aggregate of integers, in whichever form it is stored.
    pub(crate) fn integer_member(&self, aggregate: Value, index: usize) -> Option<u64> {
        let ty = self.type_of(aggregate)?;
        let is_integer = matches!(self[self.member_type(ty, index as u64)?], Type::Integer(_));
        match self.constant(aggregate).filter(|_| is_integer)? {
            ConstantKind::Null => ((index as u64) < self.member_count(ty)?).then_some(0),
            ConstantKind::Data(elements) => self[elements].get(index).copied(),
            ConstantKind::Aggregate(members) => self.integer(*self[members].get(index)?),
            _ => None,
        }
    }

    /// What computes the value, be it an instruction or a constant expression, and from what.
    #[inline]
    pub(crate) fn operation(&self, value: Value) -> Option<(Op, &[Value])> {
        match (value, self.constant(value)) {
            (Value::Instruction(id), _) => Some((self[id].op, self.operands(id))),
            (_, Some(ConstantKind::Expression { op, operands })) => Some((op, &self[operands])),
            _ => None,
        }
    }
}
