//! The types of LLVM that hold a payload, a record, or what a library's function takes by address.
//!
//! Each is laid out as in a structured buffer, whatever offsets its type was given.

use super::shape::{self, code_type};
use crate::builder::{ModuleBuilder, Type};
use crate::info::{DataType, MatrixType, Member, ScalarType, StructType};

/// How vectors and matrices are held. Both forms are DXC's, so that its code and ours can meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ObjectForm {
    /// As arrays of scalars: for mesh payloads and for the records of nodes.
    Scalar,
    /// As vectors, and as structs that are bitcast to vectors: for rays and library functions.
    Vector,
}

impl ObjectForm {
    pub(super) fn stored(self, scalar: ScalarType) -> ScalarType {
        match (self, scalar) {
            (Self::Vector, ScalarType::Bool) | (Self::Scalar, _) => shape::in_memory(scalar),
            (Self::Vector, _) => scalar,
        }
    }

    pub(super) fn memory_type(self, module: &mut ModuleBuilder, ty: &DataType) -> Type {
        match (self, ty) {
            (_, DataType::Scalar(scalar)) => code_type(self.stored(*scalar)),
            (
                Self::Scalar,
                &(DataType::Vector(scalar, _) | DataType::Matrix(MatrixType { scalar, .. })),
            ) => module.array_type(code_type(self.stored(scalar)), ty.scalar_count()),
            (Self::Vector, &DataType::Vector(scalar, length)) => {
                module.vector_type(code_type(self.stored(scalar)), length)
            }
            (Self::Vector, &DataType::Matrix(MatrixType { scalar, rows, columns, .. })) => {
                let row = module.vector_type(code_type(scalar), columns);
                let contents = module.array_type(row, rows);
                let scalar = match scalar {
                    ScalarType::U32 => "unsigned int".into(),
                    ScalarType::I64 => "long long".into(),
                    ScalarType::U64 => "unsigned long long".into(),
                    other => other.to_string(),
                };
                module.struct_type(&format!("class.matrix.{scalar}.{rows}.{columns}"), &[contents])
            }
            (_, DataType::Array(array)) => {
                let element = self.memory_type(module, &array.element);
                module.array_type(element, array.length)
            }
            (_, DataType::Struct(structure)) => {
                let members = structure.members.iter().filter(|member| is_field(member));
                let fields = Vec::from_iter(members.map(|it| self.memory_type(module, &it.ty)));
                unique_struct(module, &structure.name, &fields)
            }
        }
    }
}

/// An empty base is none.
pub(super) fn is_field(member: &Member) -> bool {
    !member.is_placeholder()
}

/// Which field of LLVM's struct a member is.
pub(super) fn field_of(structure: &StructType, member: u32) -> u32 {
    let earlier = (0..member).zip(&structure.members);
    earlier.fold(0, |count, (_, member)| count + u32::from(is_field(member)))
}

/// Two data types may have one name, which two structs of LLVM may not.
pub(super) fn unique_struct(module: &mut ModuleBuilder, name: &str, fields: &[Type]) -> Type {
    let (mut candidate, mut number) = (format!("struct.{name}"), 0);
    while module.structs.get(&candidate).is_some_and(|known| {
        !known.fields.iter().map(|&field| module.public_type(field)).eq(fields.iter().copied())
    }) {
        number += 1;
        candidate = format!("struct.{name}.{number}");
    }
    module.struct_type(&candidate, fields)
}
