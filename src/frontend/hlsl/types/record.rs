//! Structs and enums.

use super::{Scalar, TypeId};
use crate::Span;
use crate::frontend::hlsl::tree::{Annotations, Attribute, Modifiers};
use crate::support::arena::Id;
use crate::support::symbol::Symbol;

pub(crate) type RecordId = Id<Record>;
pub(crate) type EnumId = Id<Enum>;

/// A struct or a class.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// With its namespaces and template arguments. It is empty for an anonymous struct.
    pub(crate) name: String,
    pub(crate) is_complete: bool,
    /// It takes slot 0.
    pub(crate) base: Option<TypeId>,
    /// Its own, without those of its base.
    pub(crate) fields: Vec<Field>,
    /// What a value of it is made of: its base, then each field, but one integer for each run of
    /// bit-fields that share it.
    pub(crate) slots: Vec<TypeId>,
    /// The names of its fields, each followed by a space.
    pub(crate) field_names: String,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) is_class: bool,
    /// Those of the template that it is an instance of.
    pub(crate) arguments: Vec<TemplateArgument>,
    /// An `interface`, which adds nothing to the structs that inherit it.
    pub(crate) is_interface: bool,
    /// Whether the language defines it, as it does `RayDesc`.
    pub(crate) is_built_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TemplateArgument {
    /// With its `const` and `volatile`. A template that is passed as an argument has an incomplete
    /// struct of its name to stand for it.
    Type(TypeId, Modifiers),
    Value(i64),
}

impl TemplateArgument {
    pub(crate) fn of_type(ty: TypeId) -> Self {
        Self::Type(ty, Modifiers::empty())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: Symbol,
    pub(crate) span: Span,
    pub(crate) ty: TypeId,
    /// Its index in [`Record::slots`].
    pub(crate) slot: u32,
    pub(crate) bits: Option<Bits>,
    pub(crate) modifiers: Modifiers,
    pub(crate) annotations: Annotations,
}

/// The bits of its slot that a bit-field has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    pub(crate) first: u32,
    pub(crate) count: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub(crate) name: String,
    pub(crate) underlying: Scalar,
    /// An `enum class` converts to nothing without a cast.
    pub(crate) is_scoped: bool,
    pub(crate) enumerators: Vec<(Symbol, i64)>,
}
