//! HLSL's two ways to lay out a type.

use super::{DataType, MatrixType, Member, too_large};
use crate::Result;

/// The bytes in a row of a constant buffer.
const ROW: u32 = 16;

/// A set of rules that gives a type its offsets and strides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Packing {
    /// For structured and raw buffers: everything is aligned as its widest scalar.
    Structured,
    /// For constant and texture buffers, which are rows of 16 bytes. Each struct, array element
    /// and row or column of a matrix starts a row, and so does a vector that would cross one.
    ConstantBuffer,
}

impl DataType {
    /// The same type with the offsets and strides that these rules give it.
    pub fn packed(&self, packing: Packing) -> Result<Self> {
        self.check()?;
        match self {
            Self::Scalar(_) | Self::Vector(..) => Ok(self.clone()),
            Self::Matrix(matrix) => {
                let stride = packing.stride(matrix.vector_size(), matrix.scalar.size())?;
                Ok(Self::Matrix(MatrixType { stride, ..*matrix }))
            }
            Self::Array(array) => packing.array(array.element.packed(packing)?, array.length),
            Self::Struct(structure) => {
                let members = structure.members.iter().map(|member| {
                    member.ty.packed(packing).map(|ty| Member { ty, ..member.clone() })
                });
                packing.structure(structure.name.clone(), members.collect::<Result<_>>()?)
            }
        }
    }
}

impl Packing {
    pub(super) fn array(self, element: DataType, length: u32) -> Result<DataType> {
        let stride = self.stride(element.size(), element.alignment())?;
        DataType::array_with_stride(element, length, stride)
    }

    /// Gives the members their offsets, in order.
    pub(super) fn structure(self, name: String, mut members: Vec<Member>) -> Result<DataType> {
        let mut end = 0;
        for member in &mut members {
            member.offset = self.offset_after(end, &member.ty)?;
            end = member.offset.checked_add(member.ty.size()).ok_or_else(too_large)?;
        }
        let size = match self {
            // What follows the struct may use the rest of its last row.
            Self::ConstantBuffer => end,
            Self::Structured => {
                aligned(end, members.iter().map(|member| member.ty.alignment()).max().unwrap_or(1))?
            }
        };
        DataType::structure_with_offsets(name, members, size)
    }

    /// The stride of an array whose elements have this size and alignment.
    pub(crate) fn stride(self, size: u32, alignment: u32) -> Result<u32> {
        aligned(size, if self == Self::ConstantBuffer { ROW } else { alignment })
    }

    /// Where a member goes if the one before it ends at `end`.
    pub(crate) fn offset_after(self, end: u32, ty: &DataType) -> Result<u32> {
        let is_compound = match ty {
            DataType::Scalar(_) | DataType::Vector(..) => false,
            DataType::Matrix(matrix) => matrix.vectors() > 1,
            DataType::Array(_) | DataType::Struct(_) => true,
        };
        let starts_row =
            self == Self::ConstantBuffer && (is_compound || ty.size() > ROW - end % ROW);
        aligned(end, if starts_row { ROW } else { ty.alignment() })
    }
}

fn aligned(offset: u32, alignment: u32) -> Result<u32> {
    offset.checked_next_multiple_of(alignment).ok_or_else(too_large)
}
