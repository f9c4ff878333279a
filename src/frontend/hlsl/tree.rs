//! The typed tree: a checked program, in which every name is resolved and every conversion is a node.

use super::constant::Number;
use super::intrinsics::IntrinsicId;
use super::types::{Bits, TypeId, Types};
use crate::Span;
use crate::builder::high::{BranchHint, LoopHint};
use crate::support::arena::{Arena, Id, List};
use crate::support::symbol::{Interner, Symbol};

pub(crate) type ExprId = Id<Expr>;
pub(crate) type StatementId = Id<Statement>;
pub(crate) type VariableId = Id<Variable>;
pub(crate) type FunctionId = Id<Function>;
pub(crate) type BlockId = Id<BufferBlock>;

pub(crate) struct Program {
    pub(crate) names: Interner,
    pub(crate) types: Types,
    pub(crate) exprs: Arena<Expr>,
    pub(crate) expr_lists: Arena<ExprId>,
    pub(crate) statements: Arena<Statement>,
    pub(crate) statement_lists: Arena<StatementId>,
    /// Globals, parameters and locals, in the order of their declarations.
    pub(crate) variables: Arena<Variable>,
    pub(crate) functions: Arena<Function>,
    pub(crate) blocks: Arena<BufferBlock>,
    pub(crate) intrinsic_calls: Arena<IntrinsicCall>,
    /// The variables that outlive a call, in the order of their declarations.
    pub(crate) globals: Vec<VariableId>,
}

bitflags::bitflags! {
    /// The keywords before a declaration that are not part of its type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Modifiers: u32 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const UNIFORM = 1 << 3;
        const GROUP_SHARED = 1 << 4;
        const SHARED = 1 << 5;
        const VOLATILE = 1 << 6;
        const PRECISE = 1 << 7;
        const INLINE = 1 << 8;
        const EXPORT = 1 << 9;
        const IN = 1 << 10;
        const OUT = 1 << 11;
        const LINEAR = 1 << 12;
        const CENTROID = 1 << 13;
        const NO_INTERPOLATION = 1 << 14;
        const NO_PERSPECTIVE = 1 << 15;
        const SAMPLE = 1 << 16;
        const CENTER = 1 << 17;
        const POINT = 1 << 18;
        const LINE = 1 << 19;
        const TRIANGLE = 1 << 20;
        const LINE_ADJACENCY = 1 << 21;
        const TRIANGLE_ADJACENCY = 1 << 22;
        const VERTICES = 1 << 23;
        const PRIMITIVES = 1 << 24;
        const INDICES = 1 << 25;
        const PAYLOAD = 1 << 26;

        const INTERPOLATION = 0b11_1111 << 12;
        const INPUT_PRIMITIVE = 0b1_1111 << 18;
        const MESH = 0b1111 << 23;
    }
}

/// What follows a declaration's name, after colons.
#[derive(Clone, Debug, Default)]
pub(crate) struct Annotations {
    pub(crate) semantic: Option<(Symbol, Span)>,
    pub(crate) registers: Vec<Register>,
    pub(crate) pack_offset: Option<PackOffset>,
    pub(crate) payload_access: Vec<PayloadAccess>,
}

/// `register(ps, t3[1], space2)`, in which every part may be missing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Register {
    pub(crate) span: Span,
    pub(crate) profile: Option<Symbol>,
    /// The letter in lower case, and the number with any subscript added.
    pub(crate) slot: Option<(char, u32)>,
    pub(crate) space: Option<u32>,
}

/// `packoffset(c2.y)`
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackOffset {
    pub(crate) span: Span,
    pub(crate) row: u32,
    pub(crate) component: u32,
}

/// `read(caller, miss)` or `write(…)`
#[derive(Clone, Debug)]
pub(crate) struct PayloadAccess {
    pub(crate) span: Span,
    pub(crate) is_write: bool,
    pub(crate) stages: Vec<Symbol>,
}

/// `[name(arguments)]`. Those with a namespace, such as `[[vk::binding(0)]]`, are not kept.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    /// In lower case.
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) arguments: Vec<(AttributeArgument, Span)>,
}

#[derive(Clone, Debug)]
pub(crate) enum AttributeArgument {
    Number(Number),
    /// Adjacent strings, joined and without their escapes.
    String(String),
    /// A variable that is no constant, as in `[clipplanes(plane)]`, or a part of one.
    Expr(ExprId),
    /// A name that stands for nothing here, as in `[MaxRecordsSharedWith(other)]`.
    Name(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Local,
    Parameter(Passing),
    /// A `static` outside any function, or a struct's static member.
    Static,
    /// A `static` within a function. It is initialized when control first reaches it.
    StaticLocal,
    GroupShared,
    /// Any other global: a resource, a subobject, or a member of a block or of `$Globals`.
    Uniform(Option<BlockId>),
}

/// How an argument reaches a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    In,
    Out,
    InOut,
    /// The place itself, as an atomic takes its destination. It is never converted.
    Reference,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: Symbol,
    /// The namespaces and structs around it, as in `outer::inner::`.
    pub(crate) qualifier: Option<Symbol>,
    pub(crate) span: Span,
    pub(crate) ty: TypeId,
    pub(crate) storage: Storage,
    pub(crate) modifiers: Modifiers,
    pub(crate) annotations: Annotations,
    pub(crate) attributes: Vec<Attribute>,
    /// It has the variable's type, and for a parameter it is the default argument. A subobject's
    /// is a `Construct` of unconverted strings and numbers.
    pub(crate) initializer: Option<ExprId>,
    /// What the initializer of a global refers to.
    pub(crate) uses: Vec<Use>,
    /// Whether anything but its initializer may change it.
    pub(crate) is_assigned: bool,
}

impl Variable {
    /// Whether it always has its initializer's value. That of a uniform is only a default.
    pub(crate) fn is_constant(&self) -> bool {
        self.modifiers.contains(Modifiers::CONST)
            && matches!(self.storage, Storage::Local | Storage::Static | Storage::StaticLocal)
    }

    pub(crate) fn passing(&self) -> Passing {
        if let Storage::Parameter(passing) = self.storage { passing } else { Passing::In }
    }
}

/// A `cbuffer` or a `tbuffer`. Its members say that they belong to it.
#[derive(Debug)]
pub(crate) struct BufferBlock {
    pub(crate) name: Symbol,
    pub(crate) span: Span,
    pub(crate) is_texture_buffer: bool,
    pub(crate) annotations: Annotations,
    /// How many of [`Program::globals`] were declared before it.
    pub(crate) position: usize,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) name: Symbol,
    /// The namespaces and structs around it, as in `outer::inner::`.
    pub(crate) qualifier: Option<Symbol>,
    pub(crate) span: Span,
    pub(crate) result: TypeId,
    pub(crate) parameters: Vec<VariableId>,
    /// The struct whose method it is, unless it is static.
    pub(crate) this: Option<TypeId>,
    /// They apply to the result.
    pub(crate) modifiers: Modifiers,
    pub(crate) annotations: Annotations,
    pub(crate) attributes: Vec<Attribute>,
    /// Whether it is an instance of a template, or a member of one.
    pub(crate) is_instance: bool,
    pub(crate) is_const: bool,
    pub(crate) body: Option<StatementId>,
    /// Whether it may change its object.
    pub(crate) assigns_this: bool,
    /// The functions and globals that its body refers to, perhaps more than once.
    pub(crate) uses: Vec<Use>,
    /// The nodes of its body, without those of what it calls.
    pub(crate) size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Use {
    Function(FunctionId),
    Global(VariableId),
}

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
    /// Any conversion, implicit or not, to the expression's type.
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
}

/// Up to four positions in a vector, or in a matrix that is counted row by row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Components {
    positions: [u8; 4],
    length: u8,
}

impl Components {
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

/// A call of a built-in function or method. Its arguments are as those of [`ExprKind::Call`].
#[derive(Debug)]
pub(crate) struct IntrinsicCall {
    pub(crate) id: IntrinsicId,
    pub(crate) receiver: Option<ExprId>,
    pub(crate) arguments: List<ExprId>,
    pub(crate) parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub(crate) ty: TypeId,
    pub(crate) passing: Passing,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Block(List<StatementId>),
    Expr(ExprId),
    Declare(VariableId),
    /// An `if` with each of its `else if`s.
    If {
        arms: Vec<Arm>,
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
}

#[derive(Debug)]
pub(crate) struct Arm {
    pub(crate) condition: ExprId,
    pub(crate) hint: BranchHint,
    pub(crate) body: StatementId,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) hint: LoopHint,
    pub(crate) condition: Option<ExprId>,
    /// Whether the condition follows the body, as in a `do`.
    pub(crate) tests_last: bool,
    pub(crate) step: Option<ExprId>,
    pub(crate) body: StatementId,
}

/// The statements after a run of labels. Without a jump they lead into the next case.
#[derive(Debug, Default)]
pub(crate) struct Case {
    pub(crate) values: Vec<i64>,
    pub(crate) is_default: bool,
    pub(crate) body: Vec<StatementId>,
}

impl Program {
    pub(crate) fn new(names: Interner, types: Types) -> Self {
        Self {
            names,
            types,
            exprs: Arena::default(),
            expr_lists: Arena::default(),
            statements: Arena::default(),
            statement_lists: Arena::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            blocks: Arena::default(),
            intrinsic_calls: Arena::default(),
            globals: Vec::new(),
        }
    }

    pub(crate) fn add_expr(
        &mut self,
        kind: ExprKind,
        ty: TypeId,
        category: Category,
        span: Span,
    ) -> ExprId {
        let effects = self.effects_of(kind);
        self.exprs.push(Expr { kind, ty, category, effects, span })
    }

    /// The expression that a place is part of: a variable, `this`, or something else.
    pub(crate) fn root(&self, mut place: ExprId) -> ExprId {
        use ExprKind::*;
        while let Member { base, .. }
        | BitField { slot: base, .. }
        | Swizzle { base, .. }
        | Index { base, .. }
        | Assign { target: base, .. }
        | Update { target: base, .. }
        | Comma(_, base) = self[place].kind
        {
            place = base;
        }
        place
    }

    fn effects_of(&self, kind: ExprKind) -> Effects {
        use ExprKind::*;
        let most = |own: Effects, parts: &[ExprId]| {
            parts.iter().map(|&part| self[part].effects).fold(own, Effects::max)
        };
        let call = |has_outputs: bool, receiver: Option<ExprId>, arguments: List<ExprId>| {
            let own = if has_outputs { Effects::Assigns } else { Effects::Calls };
            most(most(own, receiver.as_slice()), &self[arguments])
        };
        match kind {
            Error | Constant(_) | String(_) => Effects::Constant,
            Variable(id) => match (&self[id], self[id].initializer) {
                (variable, Some(value)) if variable.is_constant() => {
                    self[value].effects.min(Effects::Reads)
                }
                _ => Effects::Reads,
            },
            This | Heap => Effects::Reads,
            Member { base, .. }
            | BitField { slot: base, .. }
            | Swizzle { base, .. }
            | Contents(base)
            | Unary(_, base)
            | Convert(base) => self[base].effects,
            Index { base: left, index: right }
            | Binary(_, left, right)
            | ShortCircuit { left, right, .. }
            | Comma(left, right) => most(Effects::Constant, &[left, right]),
            Texel { view, coordinates, level } => {
                most(most(Effects::Reads, level.as_slice()), &[view, coordinates])
            }
            Select { condition, if_true, if_false }
            | Conditional { condition, if_true, if_false } => {
                most(Effects::Constant, &[condition, if_true, if_false])
            }
            Assign { .. } | Update { .. } => Effects::Assigns,
            Construct(parts) => most(Effects::Constant, &self[parts]),
            Call { function, this, arguments } => {
                let mut parameters = self[function].parameters.iter();
                let has_outputs = parameters.any(|&it| self[it].passing() != Passing::In);
                call(has_outputs || this.is_some(), this, arguments)
            }
            Intrinsic(id) => {
                let has_outputs = self[id].parameters.iter().any(|it| it.passing != Passing::In);
                call(has_outputs, self[id].receiver, self[id].arguments)
            }
        }
    }

    /// A name with the namespaces and structs around it.
    pub(crate) fn qualified(&self, qualifier: Option<Symbol>, name: Symbol) -> String {
        qualifier.into_iter().chain([name]).map(|part| self.names.text(part)).collect()
    }
}

indexed_by! {
    Program:
    ExprId => exprs: Expr,
    List<ExprId> => expr_lists: [ExprId],
    StatementId => statements: Statement,
    List<StatementId> => statement_lists: [StatementId],
    VariableId => variables: Variable,
    FunctionId => functions: Function,
    BlockId => blocks: BufferBlock,
    Id<IntrinsicCall> => intrinsic_calls: IntrinsicCall,
}
