//! The syntax tree: the source as it was written, in arenas. Templates stay in this form, and are
//! checked again for each set of arguments.

use std::sync::Arc;

use super::constant::Number;
use super::tree::{Annotations, BinaryOp, Modifiers};
use super::types::{Coherence, Norm, Scalar};
use crate::Span;
use crate::info::MatrixOrder;
use crate::support::arena::{Arena, Id, List};
use crate::support::shared_arena::SharedArena;
use crate::support::symbol::Symbol;

pub(super) type ExprId = Id<Expr>;
pub(super) type StatementId = Id<Statement>;
pub(super) type SpecifierId = Id<Specifier>;
/// The lengths of an array, outermost first. `[]` has none.
pub(super) type Dimensions = List<Option<ExprId>>;

/// What the declarations of a file refer to.
#[derive(Clone, Default)]
pub(super) struct Syntax {
    pub(super) exprs: SharedArena<Expr>,
    pub(super) expr_lists: Arena<ExprId>,
    pub(super) statements: SharedArena<Statement>,
    pub(super) statement_lists: Arena<StatementId>,
    pub(super) specifiers: SharedArena<Specifier>,
    pub(super) declarators: SharedArena<Declarator>,
    pub(super) parameters: SharedArena<Parameter>,
    pub(super) literals: Arena<Literal>,
    pub(super) paths: Arena<Path>,
    pub(super) segments: Arena<Segment>,
    pub(super) template_arguments: Arena<TemplateArgument>,
    pub(super) dimensions: Arena<Option<ExprId>>,
    pub(super) arms: Arena<Arm>,
    pub(super) attributes: Arena<Attribute>,
}

impl Syntax {
    /// Lets copies share what it holds now.
    pub(super) fn freeze(&mut self) {
        self.exprs.freeze();
        self.statements.freeze();
        self.specifiers.freeze();
        self.declarators.freeze();
        self.parameters.freeze();
    }

    /// Makes room for what this many tokens usually become.
    pub(super) fn reserve(&mut self, tokens: usize) {
        self.exprs.reserve(tokens / 2);
        self.expr_lists.reserve(tokens / 8);
        self.statements.reserve(tokens / 10);
        self.specifiers.reserve(tokens / 10);
        self.declarators.reserve(tokens / 12);
        self.parameters.reserve(tokens / 32);
    }

    pub(super) fn add_name(&mut self, path: Path) -> Name {
        match path.is_qualified() || path.last.arguments.is_some() {
            true => Name::Long(self.paths.push(path)),
            false => Name::Plain(path.last.name),
        }
    }

    /// `span` is that of the expression which has the name.
    #[inline]
    pub(super) fn path(&self, name: Name, span: Span) -> Path {
        match name {
            Name::Plain(name) => Path::plain(name, span),
            Name::Long(id) => self.paths[id],
        }
    }

    /// The path that an expression is, if it is one.
    pub(super) fn as_path(&self, expr: ExprId) -> Option<Path> {
        let Expr { kind: ExprKind::Name(name), span } = self[expr] else { return None };
        Some(self.path(name, span))
    }
}

/// A [`Path`] within an expression, which would otherwise be twice as large.
#[derive(Clone, Copy, Debug)]
pub(super) enum Name {
    Plain(Symbol),
    Long(Id<Path>),
}

/// A name, perhaps qualified and with template arguments.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    /// Whether it starts with `::`.
    pub(super) is_global: bool,
    pub(super) qualifiers: List<Segment>,
    pub(super) last: Segment,
}

impl Path {
    pub(super) fn plain(name: Symbol, span: Span) -> Self {
        let last = Segment { name, span, arguments: None };
        Self { is_global: false, qualifiers: List::EMPTY, last }
    }

    pub(super) fn is_qualified(&self) -> bool {
        self.is_global || !self.qualifiers.is_empty()
    }
}

/// `__decltype(x)` is one too, with `x` as its argument.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) name: Symbol,
    pub(super) span: Span,
    pub(super) arguments: Option<List<TemplateArgument>>,
}

/// A plain name is a `Value` unless the parser knows it as a type, so the checker looks again.
#[derive(Clone, Copy, Debug)]
pub(super) enum TemplateArgument {
    Type(TypeName),
    Value(ExprId),
}

/// A type without a declared name, as in a cast.
#[derive(Clone, Copy, Debug)]
pub(super) struct TypeName {
    pub(super) specifier: SpecifierId,
    pub(super) dimensions: Dimensions,
}

/// What comes before the names of a declaration.
#[derive(Clone, Debug)]
pub(super) struct Specifier {
    pub(super) base: BaseType,
    pub(super) span: Span,
    pub(super) qualifiers: Qualifiers,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Qualifiers {
    pub(super) modifiers: Modifiers,
    pub(super) is_typedef: bool,
    pub(super) is_unsigned: bool,
    pub(super) order: Option<MatrixOrder>,
    /// What `#pragma pack_matrix` says here.
    pub(super) default_order: Option<MatrixOrder>,
    pub(super) norm: Option<Norm>,
    pub(super) coherence: Coherence,
}

#[derive(Clone, Debug)]
pub(super) enum BaseType {
    Named(Path),
    Record(Arc<Record>),
    Enum(Arc<Enum>),

    Auto,
}

#[derive(Debug)]
pub(super) struct Record {
    pub(super) name: Option<Path>,
    pub(super) span: Span,
    /// `struct`, `class` or `interface`.
    pub(super) keyword: Symbol,
    pub(super) attributes: List<Attribute>,
    pub(super) bases: Vec<Path>,
    /// `None` if it is only declared or referred to.
    pub(super) members: Option<Vec<Declaration>>,
}

#[derive(Debug)]
pub(super) struct Enum {
    pub(super) name: Option<Path>,
    pub(super) span: Span,
    pub(super) is_scoped: bool,
    pub(super) underlying: Option<SpecifierId>,
    pub(super) enumerators: Option<Vec<(Segment, Option<ExprId>)>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Attribute {
    pub(super) name: Symbol,
    pub(super) span: Span,
    pub(super) arguments: List<ExprId>,
    /// The first argument is in parentheses, which leave no node.
    pub(super) is_parenthesized: bool,
}

#[derive(Debug)]
pub(super) enum Declaration {
    /// Variables, fields or typedefs, or with no declarator just a type.
    Variables(Variables),
    Function(Box<Function>),
    Namespace {
        name: Option<Segment>,
        members: Vec<Declaration>,
    },
    Buffer(Box<Buffer>),
    Template(Box<Template>),
    Alias {
        name: Segment,
        ty: TypeName,
    },
    Using(Path),
    UsingNamespace(Path),
    StaticAssert {
        condition: ExprId,
        message: Option<ExprId>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Variables {
    pub(super) attributes: List<Attribute>,
    pub(super) specifier: SpecifierId,
    pub(super) declarators: List<Declarator>,
}

#[derive(Clone, Debug)]
pub(super) struct Declarator {
    /// An unnamed parameter or bit-field has the empty name.
    pub(super) name: Path,
    pub(super) dimensions: Dimensions,
    pub(super) annotations: Annotations,
    pub(super) bit_width: Option<ExprId>,
    pub(super) initializer: Option<ExprId>,
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) attributes: List<Attribute>,
    pub(super) result: TypeName,
    pub(super) name: Path,
    pub(super) parameters: List<Parameter>,
    pub(super) is_const: bool,
    pub(super) annotations: Annotations,
    pub(super) body: Option<StatementId>,
}

#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub(super) attributes: List<Attribute>,
    pub(super) specifier: SpecifierId,
    pub(super) declarator: Declarator,
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Debug)]
pub(super) struct Buffer {
    pub(super) name: Segment,
    pub(super) is_texture_buffer: bool,
    pub(super) annotations: Annotations,
    pub(super) members: Vec<Declaration>,
}

#[derive(Debug)]
pub(super) struct Template {
    pub(super) span: Span,
    pub(super) parameters: Vec<TemplateParameter>,
    pub(super) declaration: Declaration,
}

#[derive(Debug)]
pub(super) struct TemplateParameter {
    pub(super) name: Segment,
    pub(super) kind: ParameterKind,
    pub(super) default: Option<TemplateArgument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParameterKind {
    Type,
    Value(SpecifierId),
    Template,
}

#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub(super) kind: StatementKind,
    pub(super) attributes: List<Attribute>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum StatementKind {
    Block(List<StatementId>),
    Expr {
        expr: ExprId,
        /// Whether to warn if all it does is to compute a value.
        expects_effect: bool,
    },
    Variables(Variables),
    /// Any other declaration.
    Declaration(Arc<Declaration>),
    /// An `if` with each of its `else if`s.
    If {
        arms: List<Arm>,
        otherwise: Option<StatementId>,
    },
    /// A `for`, or a `while`.
    For {
        start: Option<StatementId>,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StatementId,
    },
    Do {
        body: StatementId,
        condition: ExprId,
    },
    Switch {
        selector: Condition,
        body: StatementId,
    },
    /// The label of a case, or without a value `default`.
    Label(Option<ExprId>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Clone, Debug)]
pub(super) struct Arm {
    pub(super) attributes: List<Attribute>,
    pub(super) condition: Condition,
    pub(super) body: StatementId,
}

/// What is tested. In `if (int n = f())`, `value` names the variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    pub(super) declaration: Option<StatementId>,
    pub(super) value: ExprId,
}

/// Its span is that of the token that a message points at: an operator, or a name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Expr {
    pub(super) kind: ExprKind,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ExprKind {
    Literal(Id<Literal>),
    /// Its text without quotes and escapes.
    String(Symbol),
    Name(Name),
    This,
    Prefix(PrefixOp, ExprId),
    /// `++` or `--`, as `Add` or `Sub`.
    Step {
        op: BinaryOp,
        operand: ExprId,
        is_postfix: bool,
    },
    Infix(InfixOp, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Conditional {
        condition: ExprId,
        if_true: ExprId,
        if_false: ExprId,
    },
    Cast(TypeName, ExprId),
    /// A call, or a constructor if the callee names a type.
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    /// A constructor whose type takes keywords, such as `unsigned int(x)`.
    Construct(SpecifierId, List<ExprId>),
    Member(ExprId, Name),
    Index(ExprId, ExprId),
    List(List<ExprId>),
    SizeOf(TemplateArgument),
    /// It has two types.
    IsSame(List<TemplateArgument>),
}

/// Expressions that spell it alike share one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Literal {
    pub(super) value: Number,
    pub(super) ty: Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PrefixOp {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InfixOp {
    Binary(BinaryOp),
    And,
    Or,
    Comma,
}

indexed_by! {
    Syntax:
    ExprId => exprs: Expr,
    List<ExprId> => expr_lists: [ExprId],
    StatementId => statements: Statement,
    List<StatementId> => statement_lists: [StatementId],
    SpecifierId => specifiers: Specifier,
    List<Declarator> => declarators: [Declarator],
    List<Parameter> => parameters: [Parameter],
    Id<Literal> => literals: Literal,
    List<Segment> => segments: [Segment],
    List<Arm> => arms: [Arm],
    List<TemplateArgument> => template_arguments: [TemplateArgument],
    Dimensions => dimensions: [Option<ExprId>],
    List<Attribute> => attributes: [Attribute],
}
