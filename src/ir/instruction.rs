//! Basic blocks and instructions.

use super::body::{Chain, Links};
use super::{
    AttributesId, Function, FunctionId, Id, List, MetadataId, MetadataKind, Module, SourceLocId,
    Text, TypeId, Unrolling, Value,
};

pub(crate) type BlockId = Id<Block>;
pub(crate) type InstructionId = Id<Instruction>;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    pub(crate) name: Text,
    /// For the header of a loop: what the source asks, and where the loop is.
    pub(crate) unrolling: Unrolling,
    pub(crate) source: Option<SourceLocId>,
    /// The last one, and no other, is a terminator.
    pub(super) instructions: Chain<Instruction>,
    pub(super) links: Links<Self, Function>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub(crate) op: Op,
    /// The type of its result, which may be void.
    pub(crate) ty: TypeId,
    pub(crate) operands: List<Value>,
    pub(crate) source: Option<SourceLocId>,
    /// How many operands name it. Dead code elimination sets this, and no edit keeps it right.
    pub(crate) use_count: u32,
    /// Kept apart because most instructions have none.
    notes: Option<Id<Notes>>,
    pub(super) links: Links<Self, Block>,
}

/// What an instruction carries that does not change its result.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notes {
    pub(crate) name: Text,
    pub(crate) location: Option<DebugLoc>,
    pub(crate) attachments: List<Attachment>,
}

/// A place in the source as debug information has it: LLVM's `!dbg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DebugLoc {
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) scope: MetadataId,
    pub(crate) inlined_at: Option<MetadataId>,
}

/// Such as `!dx.precise !7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attachment {
    pub(crate) kind: Id<MetadataKind>,
    pub(crate) node: MetadataId,
}

/// What an instruction does. Each variant says what its operands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// `[left, right]`
    Binary { op: BinaryOp, flags: MathFlags },
    /// `[value]`
    Cast(CastOp),
    /// `[left, right]`
    Compare { predicate: Predicate, flags: MathFlags },
    /// `[condition, if true, if false]`
    Select,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[first, second, mask]`
    ShuffleVector,
    /// `[aggregate]`
    ExtractValue { indices: List<u64> },
    /// `[aggregate, member]`
    InsertValue { indices: List<u64> },
    /// `[pointer, indices...]`
    GetElementPtr { in_bounds: bool },
    /// `[count]`. It allocates what its result points to.
    Alloca { alignment: Alignment },
    /// `[pointer]`
    Load(Access),
    /// `[pointer, value]`
    Store(Access),
    /// `[pointer, expected, new]`. The result is `{old, i1}`.
    CompareExchange { success: Atomicity, failure: Ordering, volatile: bool, weak: bool },
    /// `[pointer, value]`
    AtomicRmw { op: AtomicOp, atomicity: Atomicity, volatile: bool },
    /// `[]`
    Fence(Atomicity),
    /// `[callee, arguments...]`. See [`Module::call`].
    Call { attributes: Option<AttributesId>, convention: CallConvention },
    /// One operand for each of the blocks that it may come from.
    Phi { blocks: List<BlockId> },
    /// `[]` or `[value]`
    Return,
    /// `[]` with one target, or `[condition]` with the targets for true and for false.
    Branch { targets: List<BlockId> },
    /// `[value, cases...]`, with the default target and then one for each case.
    Switch { targets: List<BlockId> },
    /// `[]`
    Unreachable,
}

impl Op {
    /// A call with DXIL's convention, and no attributes of its own.
    pub(crate) const PLAIN_CALL: Self =
        Self::Call { attributes: None, convention: CallConvention(0) };

    pub(crate) fn is_terminator(self) -> bool {
        matches!(self, Self::Return | Self::Branch { .. } | Self::Switch { .. } | Self::Unreachable)
    }

    pub(crate) fn successors(self) -> List<BlockId> {
        match self {
            Self::Branch { targets } | Self::Switch { targets } => targets,
            _ => List::EMPTY,
        }
    }

    /// The block that each operand of a phi comes from.
    pub(crate) fn incoming_blocks(self) -> List<BlockId> {
        match self {
            Self::Phi { blocks } => blocks,
            _ => List::EMPTY,
        }
    }
}

/// An alignment as bitcode stores it: 0 for none, else one more than its logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Alignment(pub(crate) u8);

impl Alignment {
    /// None for 0, and otherwise the largest power of two that divides `bytes`.
    pub(crate) fn of_bytes(bytes: u32) -> Self {
        Self(
            (0..30)
                .rfind(|log| bytes != 0 && bytes.trailing_zeros() >= u32::from(*log))
                .map_or(0, |log| log + 1),
        )
    }
}

/// Flags whose meaning depends on the operation and its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MathFlags(pub(crate) u8);

impl MathFlags {
    pub(crate) const NONE: Self = Self(0);
    /// On floating-point arithmetic and comparisons that are not `precise`.
    pub(crate) const FAST: Self = Self(0x1F);

    /// Records end without this field if no flag is set.
    pub(crate) fn field(self) -> Option<u64> {
        (self != Self::NONE).then_some(self.0.into())
    }
}

/// The calling convention and the tail-call marks, as bitcode stores them. The default is DXIL's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CallConvention(pub(crate) u16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub(crate) alignment: Alignment,
    pub(crate) volatile: bool,
    pub(crate) atomicity: Option<Atomicity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atomicity {
    pub(crate) ordering: Ordering,
    pub(crate) single_thread: bool,
}

coded_enum! {
    pub(crate) enum Ordering {
        Unordered = 1,
        Monotonic = 2,
        Acquire = 3,
        Release = 4,
        AcquireRelease = 5,
        SequentiallyConsistent = 6,
    }
}

coded_enum! {
    /// On floating-point types, `SDiv` is `fdiv` and `SRem` is `frem`.
    pub(crate) enum BinaryOp {
        Add = 0,
        Sub = 1,
        Mul = 2,
        UDiv = 3,
        SDiv = 4,
        URem = 5,
        SRem = 6,
        Shl = 7,
        LShr = 8,
        AShr = 9,
        And = 10,
        Or = 11,
        Xor = 12,
    }
}

coded_enum! {
    pub(crate) enum CastOp {
        Trunc = 0,
        ZExt = 1,
        SExt = 2,
        FpToUi = 3,
        FpToSi = 4,
        UiToFp = 5,
        SiToFp = 6,
        FpTrunc = 7,
        FpExt = 8,
        PtrToInt = 9,
        IntToPtr = 10,
        Bitcast = 11,
        AddrSpaceCast = 12,
    }
}

coded_enum! {
    /// Those of `fcmp` start with `F`, then `O` for ordered or `U` for unordered.
    pub(crate) enum Predicate {
        FFalse = 0,
        FOeq = 1,
        FOgt = 2,
        FOge = 3,
        FOlt = 4,
        FOle = 5,
        FOne = 6,
        FOrd = 7,
        FUno = 8,
        FUeq = 9,
        FUgt = 10,
        FUge = 11,
        FUlt = 12,
        FUle = 13,
        FUne = 14,
        FTrue = 15,
        Eq = 32,
        Ne = 33,
        Ugt = 34,
        Uge = 35,
        Ult = 36,
        Ule = 37,
        Sgt = 38,
        Sge = 39,
        Slt = 40,
        Sle = 41,
    }
}

coded_enum! {
    pub(crate) enum AtomicOp {
        Exchange = 0,
        Add = 1,
        Sub = 2,
        And = 3,
        Nand = 4,
        Or = 5,
        Xor = 6,
        Max = 7,
        Min = 8,
        UMax = 9,
        UMin = 10,
    }
}

impl Instruction {
    pub(crate) fn new(op: Op, ty: TypeId, operands: List<Value>) -> Self {
        Self { op, ty, operands, source: None, use_count: 0, notes: None, links: Links::default() }
    }
}

impl Module {
    #[inline]
    pub(crate) fn operands(&self, instruction: InstructionId) -> &[Value] {
        &self[self[instruction].operands]
    }

    /// The callee and arguments, if this is a direct call.
    #[inline]
    pub(crate) fn call(&self, instruction: InstructionId) -> Option<(FunctionId, &[Value])> {
        match (self[instruction].op, self.operands(instruction)) {
            (Op::Call { .. }, [Value::Function(callee), arguments @ ..]) => {
                Some((*callee, arguments))
            }
            _ => None,
        }
    }

    /// Most instructions have no name, location or attachment.
    #[inline]
    pub(crate) fn has_notes(&self, instruction: InstructionId) -> bool {
        self[instruction].notes.is_some()
    }

    pub(crate) fn notes(&self, instruction: InstructionId) -> Notes {
        self[instruction].notes.map_or_else(Notes::default, |notes| self[notes])
    }

    pub(crate) fn notes_mut(&mut self, instruction: InstructionId) -> &mut Notes {
        let notes = &mut self.instructions[instruction].notes;
        let notes = *notes.get_or_insert_with(|| self.notes.push(Notes::default()));
        &mut self[notes]
    }
}
