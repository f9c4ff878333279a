//! From a reflected buffer to the layout that the builder uses.
//!
//! Direct3D's reflection states no strides: HLSL's rules give them. A layout that breaks those
//! rules was written with the help of [`spelling`], which is undone here.

use super::buffer::{BaseType, Buffer, BufferKind, Type, TypeClass};
use crate::info::{DataType, MatrixOrder, Member, Packing, ScalarType};
use crate::support::terminal::joined;
use crate::support::wire::narrow;
use crate::{Error, Result};

/// Names that HLSL cannot make, for what its types cannot say.
pub(crate) mod spelling {
    /// The variable of a structured buffer.
    pub(crate) const ELEMENT: &str = "$Element";
    /// The variable of a raw buffer.
    pub(crate) const CONTENTS: &str = "$Contents";
    /// A member that only takes up room.
    pub(crate) const PADDING: &str = "$padding";
    /// A struct of one value and padding, as the element of an array with a wider stride.
    pub(crate) const PADDED: &str = "$Padded";
    /// A struct with a member for each element of an array with a narrower stride.
    pub(crate) const ARRAY: &str = "$Array";
    /// A struct with a member for each row of a matrix with another stride.
    pub(crate) const ROWS: &str = "$Rows";
    /// A struct with a member for each column of a matrix with another stride.
    pub(crate) const COLUMNS: &str = "$Columns";
}

impl Buffer {
    /// What it holds, with every offset and stride: a struct of its variables, or a structured
    /// buffer's element. `ConstantBuffer<T>` returns `T`. Textures and samplers in it are left out.
    ///
    /// # Errors
    ///
    /// If the layout was stripped, or variables overlap, as `register(c0)` can make them.
    pub fn data_type(&self) -> Result<DataType> {
        self.contents().map_err(|error| error.within(format!("buffer {:?}", self.name)))
    }

    /// The one variable that stands for all of it.
    pub(super) fn sole_type(&self) -> Option<&Type> {
        match self.variables.as_slice() {
            [only] if self.packing() == Packing::Structured => Some(&only.ty),
            [only] if only.name == self.name && only.offset == 0 => Some(&only.ty),
            _ => None,
        }
    }

    pub(super) fn lacks_layout(&self) -> bool {
        match self.sole_type() {
            Some(ty) => *ty == Type::default(),
            None => {
                self.variables.is_empty()
                    && (self.size != 0 || self.kind == BufferKind::Texture || self.name.is_empty())
            }
        }
    }

    fn packing(&self) -> Packing {
        match self.kind {
            BufferKind::Structured | BufferKind::Raw => Packing::Structured,
            _ => Packing::ConstantBuffer,
        }
    }

    fn contents(&self) -> Result<DataType> {
        if self.lacks_layout() {
            return Err(Error::invalid("its layout was stripped")
                .with_help("compile without -Qstrip_reflect, or give the file that -Fre writes"));
        }
        if let Some(ty) = self.sole_type() {
            return convert(ty, self.packing());
        }
        let variables = self.variables.iter().filter(|variable| is_data(&variable.ty));
        let members = variables.map(|variable| {
            let ty = convert(&variable.ty, self.packing())?;
            Ok(Member::new(&variable.name, ty, variable.offset))
        });
        let members = members.collect::<Result<Vec<_>>>()?;
        let size = end_of(&members);
        DataType::structure_with_offsets(&self.name, members, size)
    }
}

fn is_data(ty: &Type) -> bool {
    ty.class != TypeClass::Object
        && ty.class != TypeClass::InterfacePointer
        && ty.name != spelling::PADDING
}

fn end_of(members: &[Member]) -> u32 {
    let ends = members.iter().map(|member| member.offset.saturating_add(member.ty.size()));
    ends.max().unwrap_or(0)
}

fn convert(ty: &Type, packing: Packing) -> Result<DataType> {
    let mut converted = element(ty, packing)?;
    for &length in ty.dimensions.iter().rev() {
        let stride = packing.stride(converted.size(), converted.alignment())?;
        let element = match &converted {
            DataType::Struct(wrapper) if wrapper.name == spelling::PADDED => {
                wrapper.members.first().map_or(&converted, |value| &value.ty)
            }
            _ => &converted,
        };
        converted = DataType::array_with_stride(element, length, stride)?;
    }
    Ok(converted)
}

fn element(ty: &Type, packing: Packing) -> Result<DataType> {
    let matrix = |order| DataType::matrix(scalar(ty)?, ty.rows, ty.columns, order).packed(packing);
    match ty.class.known() {
        Some(TypeClass::Scalar) => scalar(ty).map(DataType::Scalar),
        Some(TypeClass::Vector) => DataType::Vector(scalar(ty)?, ty.columns).packed(packing),
        Some(TypeClass::RowMajorMatrix) => matrix(MatrixOrder::RowMajor),
        Some(TypeClass::ColumnMajorMatrix) => matrix(MatrixOrder::ColumnMajor),
        Some(TypeClass::Struct | TypeClass::InterfaceClass) => structure(ty, packing),
        _ => Err(Error::unsupported(format!("a type of class {} holds no data", ty.class))),
    }
}

fn structure(ty: &Type, packing: Packing) -> Result<DataType> {
    let members = ty.members.iter().filter(|member| is_data(member));
    let members = members
        .map(|member| Ok(Member::new(name_of(member), convert(member, packing)?, member.offset)))
        .collect::<Result<Vec<_>>>()?;
    if let Some(spelled) = unspell(ty.source_name(), &members) {
        return spelled;
    }
    let end = end_of(&members);
    let size = match (ty.struct_size, packing) {
        (0, Packing::Structured) => {
            let widest = members.iter().map(|member| member.ty.alignment()).max();
            packing.stride(end, widest.unwrap_or(1))?
        }
        (stated, _) => stated.max(end),
    };
    DataType::structure_with_offsets(ty.source_name(), members, size)
}

/// The integer that holds bit fields has no name of its own.
fn name_of(member: &Type) -> String {
    match member.name.is_empty() {
        true => joined(member.members.iter().map(|bit_field| &bit_field.name), "_"),
        false => member.name.clone(),
    }
}

/// The array or matrix that a struct of evenly spaced members stands for.
fn unspell(name: &str, members: &[Member]) -> Option<Result<DataType>> {
    let [first, second, ..] = members else { return None };
    let (count, stride) = (narrow(members.len(), "a length").ok()?, second.offset);
    let matrix = |scalar, rows, columns, order| {
        let matrix = DataType::matrix_with_stride(scalar, rows, columns, order, stride);
        Some(matrix.check().map(|()| matrix))
    };
    match (name, &first.ty) {
        (spelling::ARRAY, element) => Some(DataType::array_with_stride(element, count, stride)),
        (spelling::ROWS, &DataType::Vector(scalar, columns)) => {
            matrix(scalar, count, columns, MatrixOrder::RowMajor)
        }
        (spelling::COLUMNS, &DataType::Vector(scalar, rows)) => {
            matrix(scalar, rows, count, MatrixOrder::ColumnMajor)
        }
        _ => None,
    }
}

fn scalar(ty: &Type) -> Result<ScalarType> {
    let scalar = ty.base.known().and_then(BaseType::scalar);
    scalar.ok_or_else(|| Error::unsupported(format!("{} is no number or boolean", ty.base)))
}

impl BaseType {
    /// The number or boolean that it is in memory.
    pub(super) fn scalar(self) -> Option<ScalarType> {
        Some(match self {
            Self::Bool => ScalarType::Bool,
            Self::I16 => ScalarType::I16,
            Self::U16 => ScalarType::U16,
            Self::I32 => ScalarType::I32,
            Self::U32 => ScalarType::U32,
            Self::I64 => ScalarType::I64,
            Self::U64 => ScalarType::U64,
            Self::F16 => ScalarType::F16,
            Self::F32 => ScalarType::F32,
            Self::F64 => ScalarType::F64,
            Self::MinI12 | Self::MinI16 => ScalarType::MinI16,
            Self::MinU16 => ScalarType::MinU16,
            Self::MinF8 | Self::MinF10 | Self::MinF16 => ScalarType::MinF16,
            _ => return None,
        })
    }
}
