//! Variables, buffers and functions, with what is written around their names.

use smallvec::SmallVec;

use super::{BlockId, ExprId, FunctionId, StatementId, VariableId};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax;
use crate::frontend::hlsl::types::{TemplateArgument, TypeId};
use crate::{Span, Symbol};

bitflags::bitflags! {
    /// The keywords before a declaration that are not part of its type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl Modifiers {
    /// Those that a typedef or a template's argument carries.
    pub(crate) fn qualifiers(self) -> Self {
        self & (Self::CONST | Self::VOLATILE)
    }

    /// How the qualifiers are written before a type.
    pub(crate) fn prefix(self) -> &'static str {
        match (self.contains(Self::CONST), self.contains(Self::VOLATILE)) {
            (false, false) => "",
            (true, false) => "const ",
            (false, true) => "volatile ",
            (true, true) => "const volatile ",
        }
    }
}

/// What follows a declaration's name, after colons.
#[derive(Clone, Debug, Default)]
pub(crate) struct Annotations {
    pub(crate) semantic: Option<(Symbol, Span)>,
    /// Every variable, field and parameter has annotations, and few have these.
    rare: Option<Box<RareAnnotations>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RareAnnotations {
    pub(crate) registers: SmallVec<[Register; 1]>,
    pub(crate) pack_offset: Option<PackOffset>,
    pub(crate) payload_access: Vec<PayloadAccess>,
}

impl Annotations {
    pub(crate) fn registers(&self) -> &[Register] {
        self.rare.as_ref().map_or(&[], |rare| &rare.registers)
    }

    pub(crate) fn pack_offset(&self) -> Option<PackOffset> {
        self.rare.as_ref()?.pack_offset
    }

    pub(crate) fn payload_access(&self) -> &[PayloadAccess] {
        self.rare.as_ref().map_or(&[], |rare| &rare.payload_access)
    }

    pub(crate) fn rare(&mut self) -> &mut RareAnnotations {
        self.rare.get_or_insert_default()
    }
}

/// `register(ps, t3[1], space2)`, in which every part may be missing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Register {
    pub(crate) span: Span,
    pub(crate) profile: Option<Symbol>,
    /// The letter in lower case, and the number.
    pub(crate) slot: Option<(char, u32)>,
    /// FXC added it to the number. DXC only checks it.
    pub(in crate::frontend::hlsl) subscript: Option<syntax::ExprId>,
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
    /// In lower case, unless DXC knows it in only one letter case.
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

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: Symbol,
    /// The namespaces and structs around it, as in `outer::inner::`.
    pub(crate) qualifier: Option<Symbol>,
    pub(crate) span: Span,
    pub(crate) ty: TypeId,
    /// What a parameter is in an entry's signature, if that is not `ty`.
    pub(crate) signature_type: Option<TypeId>,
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
#[derive(Clone, Debug)]
pub(crate) struct BufferBlock {
    pub(crate) name: Symbol,
    /// The namespaces around it.
    pub(crate) qualifier: Option<Symbol>,
    pub(crate) span: Span,
    pub(crate) is_texture_buffer: bool,
    pub(crate) annotations: Annotations,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: Symbol,
    /// The namespaces and structs around it, as in `outer::inner::`.
    pub(crate) qualifier: Option<Symbol>,
    pub(crate) span: Span,
    pub(crate) result: TypeId,
    pub(crate) parameters: SmallVec<[VariableId; 4]>,
    /// The struct whose method it is, unless it is static.
    pub(crate) this: Option<TypeId>,
    /// They apply to the result.
    pub(crate) modifiers: Modifiers,
    pub(crate) annotations: Annotations,
    pub(crate) attributes: Vec<Attribute>,
    /// Whether it is an instance of a template, or a member of one.
    pub(crate) is_instance: bool,
    /// Those of its own template, if it has one.
    pub(crate) template_arguments: Vec<TemplateArgument>,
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
