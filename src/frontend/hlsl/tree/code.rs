//! Expressions and statements.

use smallvec::SmallVec;

use super::{ExprId, FunctionId, Passing, StatementId, VariableId};
use crate::builder::high::{BranchHint, LoopHint};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::intrinsics::IntrinsicId;
use crate::frontend::hlsl::types::{Bits, TypeId};
use crate::support::arena::{Id, List};
use crate::{Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: TypeId,
    pub(crate) category: Category,
    pub(crate) effects: Effects,
    pub(crate) span: Span,
}

/// The most that evaluating an expression may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effects {
    /// It is made of constants alone.
    Constant,
    Reads,
    /// It may write globals and resources.
    Calls,
    /// It may write the variables of its own function too.
    Assigns,
}

/// Whether an expression names storage, and whether that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Value,
    ConstPlace,
    Place,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    Error,
    /// A scalar or an enumerator.
    Constant(Number),
    /// Its text without quotes and escapes.
    String(Symbol),
    Variable(VariableId),
    This,
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`, as its type says.
    Heap,
    /// One of a struct's slots.
    Member {
        base: ExprId,
        slot: u32,
    },
    BitField {
        slot: ExprId,
        bits: Bits,
    },
    Swizzle {
        base: ExprId,
        components: Components,
    },
    /// A component, a row, an element, a patch's vertex, or a heap's descriptor.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// What a constant or texture buffer holds, or the array that a structured buffer is.
    Contents(ExprId),
    /// `view[coordinates]`, perhaps after `.mips[level]` or `.sample[level]`.
    Texel {
        view: ExprId,
        coordinates: ExprId,
        level: Option<ExprId>,
    },
    Unary(UnaryOp, ExprId),
    /// Both operands have one type.
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&` or `||` on two `bool`s, which evaluates the second only if it has to.
    ShortCircuit {
        is_and: bool,
        left: ExprId,
        right: ExprId,
    },
    /// `?:` that evaluates both choices, and picks each component.
    Select {
        condition: ExprId,
        if_true: ExprId,
        if_false: ExprId,
    },
    /// `?:` that evaluates one choice.
    Conditional {
        condition: ExprId,
        if_true: ExprId,
        if_false: ExprId,
    },
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `target op= value`, computed in the type of `value`. It serves `++` and `--` too.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        returns_old: bool,
    },
    Comma(ExprId, ExprId),
    /// Any conversion, implicit or not, to the expression's type. As a place it is the leading part
    /// of its operand.
    Convert(ExprId),
    /// A constructor or an initializer list: the leaves of its parts, each converted.
    Construct(List<ExprId>),
    /// Arguments that are passed `In` have their parameter's type. Others are places of any type.
    Call {
        function: FunctionId,
        this: Option<ExprId>,
        arguments: List<ExprId>,
    },
    Intrinsic(Id<IntrinsicCall>),
    /// An operation of a [dialect](crate::frontend::hlsl::lower::Dialect), which knows it by this
    /// number.
    #[cfg_attr(not(feature = "compile"), expect(dead_code, reason = "only GLSL has them"))]
    Foreign {
        id: u32,
        effects: Effects,
        arguments: List<ExprId>,
    },
}

/// Up to four positions in a vector, or in a matrix that is counted row by row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Components {
    positions: [u8; 4],
    length: u8,
}

impl Components {
    pub(crate) const MOST: u32 = 4;

    /// `None` if there are four already.
    pub(crate) fn with(mut self, position: u8) -> Option<Self> {
        *self.positions.get_mut(usize::from(self.length))? = position;
        self.length += 1;
        Some(self)
    }

    pub(crate) fn len(self) -> u32 {
        self.length.into()
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = u32> {
        self.positions.into_iter().take(self.length.into()).map(u32::from)
    }

    pub(crate) fn has_repeats(self) -> bool {
        self.iter().fold(0u32, |seen, position| seen | 1 << position).count_ones() < self.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    /// `!` of booleans, and `~` of integers.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

impl BinaryOp {
    pub(crate) fn spelling(self) -> &'static str {
        use BinaryOp::*;
        match self {
            Add => "+",
            Sub => "-",
            Mul => "*",
            Div => "/",
            Rem => "%",
            Shl => "<<",
            Shr => ">>",
            And => "&",
            Or => "|",
            Xor => "^",
            Less => "<",
            LessEqual => "<=",
            Greater => ">",
            GreaterEqual => ">=",
            Equal => "==",
            NotEqual => "!=",
        }
    }

    pub(crate) fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual)
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    pub(crate) fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }
}

/// A call of a built-in function or method. Its arguments are as those of [`ExprKind::Call`].
#[derive(Clone, Debug)]
pub(crate) struct IntrinsicCall {
    pub(crate) id: IntrinsicId,
    pub(crate) receiver: Option<ExprId>,
    pub(crate) arguments: List<ExprId>,
    pub(crate) parameters: Parameters,
}

pub(crate) type Parameters = SmallVec<[Parameter; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub(crate) ty: TypeId,
    pub(crate) passing: Passing,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Block(List<StatementId>),
    Expr(ExprId),
    Declare(VariableId),
    /// An `if` with each of its `else if`s.
    If {
        arms: SmallVec<[Arm; 1]>,
        otherwise: Option<StatementId>,
    },
    Loop(Loop),
    Switch {
        selector: ExprId,
        hint: BranchHint,
        cases: Vec<Case>,
    },
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
    /// The body of a function that the entry cannot call.
    Dropped,
}

#[derive(Clone, Debug)]
pub(crate) struct Arm {
    pub(crate) condition: ExprId,
    pub(crate) hint: BranchHint,
    pub(crate) body: StatementId,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) hint: LoopHint,
    pub(crate) condition: Option<ExprId>,
    /// Whether the condition follows the body, as in a `do`.
    pub(crate) tests_last: bool,
    pub(crate) step: Option<ExprId>,
    pub(crate) body: StatementId,
}

/// The statements after a run of labels. Without a jump they lead into the next case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub(crate) values: Vec<i64>,
    pub(crate) is_default: bool,
    pub(crate) body: Vec<StatementId>,
}
