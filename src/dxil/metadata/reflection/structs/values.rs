//! Scalars, vectors, matrices and arrays as LLVM types.

use super::{FIELDS, Field, Lowered, ROW_BYTES, Shape, Structs};
use crate::dxil::reflect::spelling;
use crate::info::{
    ArrayType, ComponentType, DataType, MatrixOrder, MatrixType, Packing, ScalarType,
};
use crate::ir::Type;
use crate::support::code::Coded;
use crate::{Error, Result};

impl Structs<'_> {
    /// `room` is the bytes up to what follows, which padding after a last element may fill.
    pub(super) fn lower(&mut self, ty: &DataType, packing: Packing, room: u32) -> Result<Lowered> {
        ty.check()?;
        match ty {
            DataType::Scalar(scalar) => Ok(self.scalar(*scalar)),
            DataType::Vector(scalar, length) => Ok(self.vector(*scalar, *length)),
            DataType::Matrix(matrix) => self.matrix(*matrix, ty.size(), packing),
            DataType::Array(array) => self.array(array, ty.size(), packing, room),
            DataType::Struct(structure) => self.structure(structure, packing),
        }
    }

    fn scalar(&mut self, scalar: ScalarType) -> Lowered {
        let ty = self.module.intern_type(match scalar.component_type() {
            ComponentType::F16 => Type::Half,
            ComponentType::F32 => Type::Float,
            ComponentType::F64 => Type::Double,
            ComponentType::I16 | ComponentType::U16 => Type::Integer(16),
            _ => Type::Integer(8 * scalar.size()),
        });
        let shape = Shape { scalar: Some(scalar), ..Shape::default() };
        Lowered { ty, size: scalar.size(), alignment: scalar.size(), shape }
    }

    fn vector(&mut self, scalar: ScalarType, length: u32) -> Lowered {
        let one = self.scalar(scalar);
        Lowered {
            ty: self.module.intern_type(Type::Vector { element: one.ty, length }),
            size: one.size * length,
            shape: Shape { vector_length: Some(length), ..one.shape },
            ..one
        }
    }

    fn matrix(&mut self, matrix: MatrixType, size: u32, packing: Packing) -> Result<Lowered> {
        let (length, spelled) = match matrix.order {
            MatrixOrder::RowMajor => (matrix.columns, spelling::ROWS),
            MatrixOrder::ColumnMajor => (matrix.rows, spelling::COLUMNS),
        };
        let (vector, count) = (self.vector(matrix.scalar, length), matrix.vectors());
        let ty = if count == 1 {
            vector.ty
        } else if matrix.stride == packing.stride(vector.size, vector.alignment)? {
            self.module.intern_type(Type::Array { element: vector.ty, length: count.into() })
        } else {
            return self.named(spelled, one_by_one(vector, count, matrix.stride)?, size, packing);
        };
        let numbers = Some([matrix.rows, matrix.columns, matrix.order.to_code()]);
        let shape = Shape { matrix: numbers, vector_length: None, ..vector.shape };
        Ok(Lowered { ty, size, shape, ..vector })
    }

    fn array(
        &mut self,
        array: &ArrayType,
        size: u32,
        packing: Packing,
        room: u32,
    ) -> Result<Lowered> {
        let ArrayType { length, stride, .. } = *array;
        let leading = length.saturating_sub(1) * stride;
        let last_room = if length == 0 { stride } else { stride.min(room - leading) };
        let mut element = self.lower(&array.element, packing, last_room)?;

        let is_natural = stride
            == packing.stride(array.element.size(), array.element.alignment())?
            && stride == packing.stride(element.size, element.alignment)?;
        let can_pad =
            last_room == stride && (packing == Packing::Structured || stride % ROW_BYTES == 0);
        match length {
            _ if is_natural => {}
            _ if can_pad => {
                let value = vec![Field::new("value", 0, element)];
                element = self.named(spelling::PADDED, value, stride, packing)?;
            }
            0 => {
                return Err(Error::unsupported(format!(
                    "reflection cannot describe an array with no length and a stride of {stride} \
                     in a constant buffer"
                ))
                .with_help("give it a length, or a stride that is a multiple of 16"));
            }
            // The stride of one element does not matter.
            1 => {}
            _ => {
                let size = size.max(leading.saturating_add(element.size));
                return self.named(
                    spelling::ARRAY,
                    one_by_one(element, length, stride)?,
                    size,
                    packing,
                );
            }
        }
        Ok(Lowered {
            ty: self.module.intern_type(Type::Array { element: element.ty, length: length.into() }),
            size: if length == 0 { 0 } else { leading.saturating_add(element.size) },
            ..element
        })
    }
}

fn one_by_one(element: Lowered, count: u32, stride: u32) -> Result<Vec<Field>> {
    FIELDS.check(count)?;
    Ok((0..count).map(|nth| Field::new(format!("[{nth}]"), nth * stride, element)).collect())
}
