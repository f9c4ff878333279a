//! The offsets and strides of a block's members.

use super::types::Member;
use super::{Checker, error};
use crate::frontend::hlsl::types::{Shape, Type, TypeId};
use crate::frontend::vulkan::placed_struct;
use crate::info::{self, DataType, MatrixOrder};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    Std140,
    Std430,
    Scalar,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rules {
    pub(super) packing: Packing,
    pub(super) is_row_major: bool,
}

#[derive(Clone)]
pub(super) struct Laid {
    ty: DataType,
    /// With the padding at its end.
    size: u32,
    alignment: u32,
}

/// What `std140` rounds the alignment of arrays and structs up to.
const ROW: u32 = 16;

fn aligned(bytes: u32, alignment: u32) -> Result<u32> {
    bytes.checked_next_multiple_of(alignment).ok_or_else(too_large)
}

fn too_large() -> Error {
    Error::invalid("the block is larger than 4 GiB")
}

impl Packing {
    fn of_vector(self, scalar_size: u32, length: u32) -> u32 {
        if self == Self::Scalar { scalar_size } else { scalar_size * length.next_power_of_two() }
    }

    fn of_aggregate(self, alignment: u32) -> u32 {
        if self == Self::Std140 { alignment.max(ROW) } else { alignment }
    }
}

impl Checker<'_> {
    /// `align` is the least alignment that the block asks of each member.
    pub(super) fn lay_out_block(
        &mut self,
        name: &str,
        members: &[Member],
        rules: Rules,
        align: Option<u32>,
    ) -> Result<DataType> {
        let (mut placed, mut end) = (Vec::new(), 0_u32);
        for Member { name, ty, qualifiers } in members {
            let rules = Rules {
                is_row_major: qualifiers.is_row_major.unwrap_or(rules.is_row_major),
                ..rules
            };
            let laid = self.lay_out(*ty, rules).map_err(|it| it.at(name.span))?;
            if qualifiers.offset.is_some_and(|offset| offset % laid.alignment != 0) {
                return Err(error(
                    name.span,
                    format!("the offset must be a multiple of {}", laid.alignment),
                ));
            }
            let alignment = laid.alignment.max(qualifiers.align.or(align).unwrap_or(1));
            let offset = aligned(qualifiers.offset.unwrap_or(end), alignment)?;
            end = offset.checked_add(laid.size).ok_or_else(too_large)?;
            placed.push(info::Member::new(self.text(*name), laid.ty, offset));
        }
        placed_struct(name, placed)
    }

    /// The depth of a type is bounded, so this may recurse.
    fn lay_out(&mut self, ty: TypeId, rules: Rules) -> Result<Laid> {
        if let Some(known) = self.interface.layouts.get(&(ty, rules)) {
            return Ok(known.clone());
        }
        let packing = rules.packing;
        let laid = match (self.tree.types[ty], self.numeric(ty)) {
            (_, Some(numeric)) => {
                let (scalar, bytes) = (numeric.scalar.lowered(), numeric.scalar.lowered().size());
                match numeric.shape {
                    Shape::Matrix { rows, columns } => {
                        // The tree's rows are GLSL's columns.
                        let (order, vectors, length) = match rules.is_row_major {
                            true => (MatrixOrder::ColumnMajor, columns, rows),
                            false => (MatrixOrder::RowMajor, rows, columns),
                        };
                        let alignment = packing.of_aggregate(packing.of_vector(bytes, length));
                        let stride = aligned(bytes * length, alignment)?;
                        Laid {
                            ty: DataType::matrix_with_stride(scalar, rows, columns, order, stride),
                            size: stride * vectors,
                            alignment,
                        }
                    }
                    shape => Laid {
                        ty: self.tree.types.data_type(ty)?,
                        size: bytes * shape.count(),
                        alignment: packing.of_vector(bytes, shape.count()),
                    },
                }
            }
            (Type::Array { element, length }, _) => {
                let element = self.lay_out(element, rules)?;
                let alignment = packing.of_aggregate(element.alignment);
                let stride = aligned(element.size, alignment)?;
                let ty = DataType::array_with_stride(element.ty, length, stride)?;
                // Only `scalar` lets the next member fill the padding after the last element.
                let padding = if packing == Packing::Scalar { stride - element.size } else { 0 };
                Laid { ty, size: (stride * length).saturating_sub(padding), alignment }
            }
            _ => self.lay_out_struct(ty, rules)?,
        };
        self.interface.layouts.insert((ty, rules), laid.clone());
        Ok(laid)
    }

    fn lay_out_struct(&mut self, ty: TypeId, rules: Rules) -> Result<Laid> {
        let record = self
            .tree
            .types
            .record(ty)
            .ok_or_else(|| Error::invalid("a block cannot hold this type"))?;
        let (name, fields) = (record.name.clone(), record.fields.clone());
        let (mut placed, mut end, mut alignment) =
            (Vec::new(), 0_u32, rules.packing.of_aggregate(1));
        for field in fields {
            let laid = self.lay_out(field.ty, rules)?;
            let offset = aligned(end, laid.alignment)?;
            (end, alignment) = (
                offset.checked_add(laid.size).ok_or_else(too_large)?,
                alignment.max(laid.alignment),
            );
            placed.push(info::Member::new(self.names.text(field.name), laid.ty, offset));
        }
        let size = if rules.packing == Packing::Scalar { end } else { aligned(end, alignment)? };
        Ok(Laid { ty: placed_struct(&name, placed)?, size, alignment })
    }
}
