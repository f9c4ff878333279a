//! A type as JSON holds it. Reading goes through the constructors, so it has their checks.

use serde::{Deserialize, Serialize};

use super::{DataType, MatrixType, Member, ScalarType};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Tree {
    Scalar(ScalarType),
    Vector { scalar: ScalarType, length: u32 },
    Matrix(MatrixType),
    Array { element: DataType, length: u32, stride: u32 },
    Struct { name: String, size: u32, members: Vec<Member> },
}

impl From<DataType> for Tree {
    fn from(ty: DataType) -> Self {
        match ty {
            DataType::Scalar(scalar) => Self::Scalar(scalar),
            DataType::Vector(scalar, length) => Self::Vector { scalar, length },
            DataType::Matrix(matrix) => Self::Matrix(matrix),
            DataType::Array(array) => {
                let element = array.element.clone();
                Self::Array { element, length: array.length, stride: array.stride }
            }
            DataType::Struct(structure) => Self::Struct {
                name: structure.name.clone(),
                size: structure.size,
                members: structure.members.clone(),
            },
        }
    }
}

impl TryFrom<Tree> for DataType {
    type Error = Error;

    fn try_from(tree: Tree) -> Result<Self> {
        let ty = match tree {
            Tree::Scalar(scalar) => Self::Scalar(scalar),
            Tree::Vector { scalar, length } => Self::Vector(scalar, length),
            Tree::Matrix(matrix) => Self::Matrix(matrix),
            Tree::Array { element, length, stride } => {
                Self::array_with_stride(element, length, stride)?
            }
            Tree::Struct { name, size, members } => {
                Self::structure_with_offsets(name, members, size)?
            }
        };
        ty.check().map(|()| ty)
    }
}
