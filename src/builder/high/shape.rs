//! Questions about types that do not depend on their layout.

use smallvec::SmallVec;

use crate::builder::Type;
use crate::builder::owner::ensure;
use crate::info::{ComponentType, DataType, MatrixOrder, ScalarType};
pub(super) use crate::support::limits::data::VALUE_SCALARS;
use crate::support::wire::index;
use crate::{Error, Result};

/// What code holds a scalar in.
pub(super) fn code_type(scalar: ScalarType) -> Type {
    use ScalarType as S;
    match scalar {
        S::Bool => Type::BOOL,
        S::I16 | S::U16 | S::MinI16 | S::MinU16 => Type::I16,
        S::I32 | S::U32 => Type::I32,
        S::I64 | S::U64 => Type::I64,
        S::F16 | S::MinF16 => Type::F16,
        S::F32 => Type::F32,
        S::F64 => Type::F64,
    }
}

/// Its width in code.
pub(super) fn bits(scalar: ScalarType) -> u32 {
    match code_type(scalar) {
        Type::BOOL => 1,
        Type::I16 | Type::F16 => 16,
        _ => 8 * scalar.size(),
    }
}

/// What a buffer or a payload holds a scalar as.
pub(super) fn in_memory(scalar: ScalarType) -> ScalarType {
    match scalar {
        ScalarType::Bool | ScalarType::MinU16 => ScalarType::U32,
        ScalarType::MinI16 => ScalarType::I32,
        ScalarType::MinF16 => ScalarType::F32,
        _ => scalar,
    }
}

pub(super) fn is_integer(scalar: ScalarType) -> bool {
    scalar.is_signed() || scalar.is_unsigned()
}

/// The unsigned integer with a scalar's size.
pub(super) fn unsigned(scalar: ScalarType) -> ScalarType {
    match scalar.size() {
        2 => ScalarType::U16,
        8 => ScalarType::U64,
        _ => ScalarType::U32,
    }
}

/// The signed or unsigned integer that code holds in the same type as this one.
pub(super) fn with_sign(integer: ScalarType, is_signed: bool) -> ScalarType {
    use ScalarType as S;
    let (signed, unsigned) = match integer {
        S::I16 | S::U16 => (S::I16, S::U16),
        S::MinI16 | S::MinU16 => (S::MinI16, S::MinU16),
        S::I64 | S::U64 => (S::I64, S::U64),
        _ => (S::I32, S::U32),
    };
    if is_signed { signed } else { unsigned }
}

pub(super) fn of_component(component: ComponentType, is_native_16_bit: bool) -> ScalarType {
    use {ComponentType as C, ScalarType as S};
    let short = |native, minimum| if is_native_16_bit { native } else { minimum };
    match component {
        C::Bool => S::Bool,
        C::I16 => short(S::I16, S::MinI16),
        C::U16 => short(S::U16, S::MinU16),
        C::F16 | C::SNormF16 | C::UNormF16 => short(S::F16, S::MinF16),
        C::I32 => S::I32,
        C::U32 | C::PackedI8 | C::PackedU8 => S::U32,
        C::I64 => S::I64,
        C::U64 => S::U64,
        C::F32 | C::SNormF32 | C::UNormF32 => S::F32,
        C::F64 | C::SNormF64 | C::UNormF64 => S::F64,
    }
}

/// A vector, or for one component a scalar.
pub(super) fn vector(scalar: ScalarType, length: usize) -> DataType {
    match u32::try_from(length) {
        Ok(1) => DataType::Scalar(scalar),
        length => DataType::Vector(scalar, length.unwrap_or(u32::MAX)),
    }
}

pub(super) fn matrix(scalar: ScalarType, rows: u32, columns: u32) -> DataType {
    DataType::matrix(scalar, rows, columns, MatrixOrder::RowMajor)
}

/// A scalar, vector or matrix with components of another type.
pub(super) fn with_scalar(ty: &DataType, scalar: ScalarType) -> DataType {
    match *ty {
        DataType::Vector(_, length) => DataType::Vector(scalar, length),
        DataType::Matrix(shape) => matrix(scalar, shape.rows, shape.columns),
        _ => DataType::Scalar(scalar),
    }
}

pub(super) fn scalar_of(ty: &DataType) -> Result<ScalarType> {
    ty.scalar().ok_or_else(|| expected("a scalar, vector or matrix", ty))
}

pub(super) fn count(ty: &DataType) -> usize {
    index(ty.scalar_count())
}

/// The components, rows, elements or members of a type. A scalar is its own one component.
pub(super) fn part_count(ty: &DataType) -> u32 {
    match ty {
        DataType::Scalar(_) => 1,
        DataType::Vector(_, length) => *length,
        DataType::Matrix(matrix) => matrix.rows,
        DataType::Array(array) => array.length,
        DataType::Struct(structure) => structure.members.len().try_into().unwrap_or(u32::MAX),
    }
}

/// Whether a constant index is past the end of what a shader can index at run time.
pub(super) fn is_out_of_range(ty: &DataType, position: u32) -> bool {
    !matches!(ty, DataType::Struct(_)) && (1..=position).contains(&part_count(ty))
}

/// The type of a component, row, element or member.
pub(super) fn part(ty: &DataType, position: u32) -> Result<DataType> {
    let has_no_length = matches!(ty, DataType::Array(array) if array.length == 0);
    ensure(position < part_count(ty) || has_no_length, || format!("{ty} has no part {position}"))?;
    Ok(match ty {
        DataType::Scalar(scalar) | DataType::Vector(scalar, _) => DataType::Scalar(*scalar),
        DataType::Matrix(matrix) => DataType::Vector(matrix.scalar, matrix.columns),
        DataType::Array(array) => array.element.clone(),
        DataType::Struct(structure) => structure.members[index(position)].ty.clone(),
    })
}

pub(super) fn member_position(ty: &DataType, name: &str) -> Result<u32> {
    let DataType::Struct(structure) = ty else { return Err(expected("a struct", ty)) };
    let found = (0..).zip(&structure.members).find(|(_, member)| member.name == name);
    let (position, _) =
        found.ok_or_else(|| Error::invalid(format!("{ty} has no member {name:?}")))?;
    Ok(position)
}

/// The type of each scalar of a value, in order.
pub(super) fn scalar_types(ty: &DataType) -> Result<ScalarTypes> {
    fn append(ty: &DataType, types: &mut ScalarTypes) {
        match ty {
            DataType::Array(array) if array.element.scalar_count() > 0 => {
                (0..array.length).for_each(|_| append(&array.element, types));
            }
            DataType::Struct(structure) => {
                structure.members.iter().for_each(|member| append(&member.ty, types));
            }
            _ => ty.scalar().into_iter().for_each(|it| types.resize(types.len() + count(ty), it)),
        }
    }
    let mut types = ScalarTypes::with_capacity(value_size(ty)?);
    append(ty, &mut types);
    Ok(types)
}

pub(super) type ScalarTypes = SmallVec<[ScalarType; 16]>;

/// The scalars in a value of this type, if there can be one.
pub(super) fn value_size(ty: &DataType) -> Result<usize> {
    check_sized(ty)?;
    VALUE_SCALARS.check(ty.scalar_count()).map_err(|error| {
        error.with_help("keep it in a place, and read only the parts that are needed")
    })
}

pub(super) fn check_sized(ty: &DataType) -> Result<()> {
    ty.check()?;
    ensure(!ty.is_unsized(), || format!("{ty} has no size, so only a buffer can hold it"))
}

/// Whether a value of one type can stand for the other. Layouts, names and signs do not matter.
pub(super) fn is_assignable(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (DataType::Array(from), DataType::Array(to)) => {
            from.length == to.length && is_assignable(&from.element, &to.element)
        }
        (DataType::Struct(from), DataType::Struct(to)) => {
            let mut pairs = from.members.iter().zip(&to.members);
            from.members.len() == to.members.len()
                && pairs.all(|(from, to)| is_assignable(&from.ty, &to.ty))
        }
        _ => from.scalar().map(code_type) == to.scalar().map(code_type) && is_same_shape(from, to),
    }
}

/// Whether two scalars, vectors or matrices have the same components, whatever their type.
pub(super) fn is_same_shape(first: &DataType, second: &DataType) -> bool {
    first.scalar().is_some()
        && first.scalar_count() == second.scalar_count()
        && part_count(first) == part_count(second)
}

pub(super) fn expected(what: impl std::fmt::Display, found: &DataType) -> Error {
    Error::invalid(format!("expected {what}, found {found}"))
}
