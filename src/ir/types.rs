//! Types.

use super::{Id, List, Module, Text};

pub(crate) type TypeId = Id<Type>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Half,
    Float,
    Double,
    Label,
    Metadata,
    /// Its width in bits.
    Integer(u32),
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    Array {
        element: TypeId,
        length: u64,
    },
    Vector {
        element: TypeId,
        length: u32,
    },
    /// Only a struct with a name, even an empty one, can refer to itself.
    Struct {
        name: Option<Text>,
        packed: bool,
        fields: List<TypeId>,
    },
    /// A struct without a body, or a type of today's LLVM that 3.7 lacks.
    Opaque {
        name: Text,
    },
    Function {
        result: TypeId,
        parameters: List<TypeId>,
        variadic: bool,
    },
}

impl Type {
    pub(crate) fn is_floating_point(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    /// Whether LLVM 3.7 takes it as the element of a constant that is stored as plain numbers.
    pub(crate) fn can_be_data(self) -> bool {
        matches!(self, Self::Integer(8 | 16 | 32 | 64) | Self::Float | Self::Double)
    }

    /// Whether it is told from other types by identity, not by content.
    pub(crate) fn is_named(self) -> bool {
        matches!(self, Self::Struct { name: Some(_), .. } | Self::Opaque { .. })
    }
}

impl Module {
    pub(crate) fn pointee(&self, pointer: TypeId) -> Option<TypeId> {
        match self[pointer] {
            Type::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// A vector's element type, or else the type itself.
    pub(crate) fn scalar_type(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// The type of a struct's field, or of any element of an array or a vector.
    pub(crate) fn member_type(&self, aggregate: TypeId, index: u64) -> Option<TypeId> {
        match self[aggregate] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            Type::Struct { fields, .. } => self[fields].get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The number of fields or elements.
    pub(crate) fn member_count(&self, aggregate: TypeId) -> Option<u64> {
        match self[aggregate] {
            Type::Array { length, .. } => Some(length),
            Type::Vector { length, .. } => Some(length.into()),
            Type::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    pub(crate) fn struct_name(&self, ty: TypeId) -> Option<&[u8]> {
        match self[ty] {
            Type::Struct { name: Some(name), .. } | Type::Opaque { name } => Some(&self[name]),
            _ => None,
        }
    }

    /// The result and parameter types of a function type.
    pub(crate) fn signature(&self, function: TypeId) -> Option<(TypeId, &[TypeId])> {
        match self[function] {
            Type::Function { result, parameters, .. } => Some((result, &self[parameters])),
            _ => None,
        }
    }
}
