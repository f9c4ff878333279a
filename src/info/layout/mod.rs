//! Types of data, each with its layout in memory. The builder and reflection share them.
//!
//! A [`DataType`] holds every offset and stride, so its readers compute none. `rules` gives
//! HLSL's, and `json` reads and writes the tree. Constructors bound a type's depth and its number
//! of members, so any walk over one may recurse.

mod json;
mod rules;
mod scalar;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use rules::Packing;
pub use scalar::{MatrixOrder, MatrixType, ScalarType};

use crate::support::limits::data::{DEPTH, MEMBERS};
use crate::{Error, Result};

/// The longest vector of shader model 6.9.
pub(crate) const MAX_VECTOR_LENGTH: u32 = 1024;

/// A scalar, vector, matrix, array or struct, with its offsets and strides. It is cheap to clone.
///
/// The plain constructors lay it out as in a structured buffer, [`packed`](Self::packed) lays it
/// out again, and those named `with_…` take the caller's layout. A type may be 32 levels deep and
/// have 65,536 members in all.
///
/// ```
/// use dxpack::info::{DataType, Packing, ScalarType::F32};
///
/// let float3 = DataType::Vector(F32, 3);
/// let light = DataType::structure("Light", [("position", &float3), ("color", &float3)])?;
/// assert_eq!(light.size(), 24);
/// assert_eq!(light.packed(Packing::ConstantBuffer)?.size(), 28);
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "json::Tree", try_from = "json::Tree")]
#[non_exhaustive]
pub enum DataType {
    /// One number or boolean.
    Scalar(ScalarType),
    /// From 1 to 1024 adjacent scalars.
    Vector(ScalarType, u32),
    /// A matrix.
    Matrix(MatrixType),
    /// An array.
    Array(Arc<ArrayType>),
    /// A struct.
    Struct(Arc<StructType>),
}

/// An array, from [`DataType::array`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    /// The type of its elements.
    pub element: DataType,
    /// How many it has, or 0 if it runs to the end of its buffer.
    pub length: u32,
    /// The bytes from one element to the next.
    pub stride: u32,
    summary: Summary,
}

/// A struct, from [`DataType::structure`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    /// Its name.
    pub name: String,
    /// Its members.
    pub members: Vec<Member>,
    /// Its bytes, with any padding at its end.
    pub size: u32,
    summary: Summary,
    starts: Vec<MemberStart>,
}

/// How much the members before one hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MemberStart {
    pub(crate) scalars: u32,
    pub(crate) leaves: u32,
}

impl StructType {
    pub(crate) fn start_of(&self, member: usize) -> MemberStart {
        self.starts.get(member).copied().unwrap_or_default()
    }
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its first byte within the struct.
    pub offset: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: DataType,
    /// What an integer is divided into, from its lowest bit up. Only reflection uses them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bit_fields: Vec<BitField>,
}

/// Some bits of a [`Member`] that have a name of their own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BitField {
    /// Its name.
    pub name: String,
    /// Its width.
    pub bits: u32,
}

impl BitField {
    /// A bit-field that follows the one before it.
    pub fn new(name: impl Into<String>, bits: u32) -> Self {
        Self { name: name.into(), bits }
    }
}

impl Member {
    /// A member that starts `offset` bytes into its struct.
    pub fn new(name: impl Into<String>, ty: impl Into<DataType>, offset: u32) -> Self {
        Self { name: name.into(), ty: ty.into(), offset, bit_fields: Vec::new() }
    }

    /// Divides an integer into bit-fields.
    #[must_use]
    pub fn with_bit_fields(self, bit_fields: impl IntoIterator<Item = BitField>) -> Self {
        Self { bit_fields: bit_fields.into_iter().collect(), ..self }
    }

    /// Whether it only keeps a place among the members, and reflection leaves it out.
    pub(crate) fn is_placeholder(&self) -> bool {
        self.name.is_empty() && self.ty.scalar_count() == 0 && !self.ty.is_unsized()
    }
}

/// What is kept of an array or struct, so that no question about it takes a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Summary {
    depth: usize,
    members: usize,
    alignment: u32,
    scalars: u32,
    /// The scalars, vectors and matrices that it declares, counting an array's element once.
    leaves: u32,
    is_unsized: bool,
}

impl DataType {
    /// A matrix without padding.
    pub const fn matrix(scalar: ScalarType, rows: u32, columns: u32, order: MatrixOrder) -> Self {
        let length = if matches!(order, MatrixOrder::RowMajor) { columns } else { rows };
        Self::matrix_with_stride(scalar, rows, columns, order, length.saturating_mul(scalar.size()))
    }

    /// A matrix whose rows, or for `ColumnMajor` whose columns, are `stride` bytes apart.
    pub const fn matrix_with_stride(
        scalar: ScalarType,
        rows: u32,
        columns: u32,
        order: MatrixOrder,
        stride: u32,
    ) -> Self {
        Self::Matrix(MatrixType { scalar, rows, columns, order, stride })
    }

    /// An array without padding. With a length of 0 it runs to the end of its buffer.
    pub fn array(element: impl Into<Self>, length: u32) -> Result<Self> {
        Packing::Structured.array(element.into(), length)
    }

    /// An array whose elements are `stride` bytes apart.
    ///
    /// # Errors
    ///
    /// If the elements would overlap or be misaligned, or the array takes 4 GiB.
    pub fn array_with_stride(element: impl Into<Self>, length: u32, stride: u32) -> Result<Self> {
        let element = element.into();
        element.check()?;
        let inner = element.summary();
        if inner.is_unsized {
            return Err(Error::invalid(format!("{element} has no size, so no array can hold it")));
        }
        check_stride(stride, element.size(), inner.alignment)
            .map_err(|error| error.within(format!("an array of {element}")))?;
        stride.checked_mul(length).ok_or_else(too_large)?;
        let summary = Summary {
            depth: DEPTH.check(inner.depth + 1)?,
            scalars: inner.scalars.saturating_mul(length),
            is_unsized: length == 0,
            ..inner
        };
        Ok(Self::Array(Arc::new(ArrayType { element, length, stride, summary })))
    }

    /// A struct in which each member is aligned as its widest scalar, as in a structured buffer.
    pub fn structure<N: Into<String>, T: Into<Self>>(
        name: impl Into<String>,
        members: impl IntoIterator<Item = (N, T)>,
    ) -> Result<Self> {
        let members = members.into_iter().map(|(name, ty)| Member::new(name, ty, 0));
        Packing::Structured.structure(name.into(), members.collect())
    }

    /// A struct of `size` bytes whose members are where they say, in any order.
    ///
    /// # Errors
    ///
    /// If a member is misaligned, overlaps another, or ends after the struct.
    pub fn structure_with_offsets(
        name: impl Into<String>,
        members: impl IntoIterator<Item = Member>,
        size: u32,
    ) -> Result<Self> {
        Self::structure_with_overlaps(name.into(), Vec::from_iter(members), size, |_, _| false)
    }

    /// Like [`structure_with_offsets`](Self::structure_with_offsets), but two members may overlap
    /// where `may_overlap` says so of their offsets.
    pub(crate) fn structure_with_overlaps(
        name: String,
        members: Vec<Member>,
        size: u32,
        may_overlap: impl Fn(u32, u32) -> bool,
    ) -> Result<Self> {
        let summary = summarize(&members)
            .and_then(|summary| check_offsets(&members, size, may_overlap).map(|()| summary))
            .map_err(|error| error.within(format!("struct {name:?}")))?;
        let starts = members.iter().scan(MemberStart::default(), |next, member| {
            let Summary { scalars, leaves, .. } = member.ty.summary();
            let after = MemberStart {
                scalars: next.scalars.saturating_add(scalars),
                leaves: next.leaves + leaves,
            };
            Some(std::mem::replace(next, after))
        });
        let starts = starts.collect();
        Ok(Self::Struct(Arc::new(StructType { name, members, size, summary, starts })))
    }

    /// Its bytes. An array or a matrix has no padding after its last element.
    pub fn size(&self) -> u32 {
        let spanning = |count: u32, stride: u32, last: u32| match count {
            0 => 0,
            _ => (count - 1).saturating_mul(stride).saturating_add(last),
        };
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Vector(scalar, length) => length.saturating_mul(scalar.size()),
            Self::Matrix(matrix) => spanning(matrix.vectors(), matrix.stride, matrix.vector_size()),
            Self::Array(array) => spanning(array.length, array.stride, array.element.size()),
            Self::Struct(structure) => structure.size,
        }
    }

    /// The size of its widest scalar.
    pub fn alignment(&self) -> u32 {
        self.summary().alignment
    }

    /// How many scalars it holds.
    #[inline]
    pub fn scalar_count(&self) -> u32 {
        self.summary().scalars
    }

    /// Whether it is an array, or has one among its members at any depth.
    pub(crate) fn has_arrays(&self) -> bool {
        match self {
            Self::Struct(structure) => structure.members.iter().any(|it| it.ty.has_arrays()),
            _ => matches!(self, Self::Array(_)),
        }
    }

    /// The type of the components of a scalar, vector or matrix.
    pub fn scalar(&self) -> Option<ScalarType> {
        match *self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => Some(scalar),
            Self::Matrix(matrix) => Some(matrix.scalar),
            Self::Array(_) | Self::Struct(_) => None,
        }
    }

    /// Whether it is, or ends with, an array that has no length.
    pub(crate) fn is_unsized(&self) -> bool {
        self.summary().is_unsized
    }

    /// Checks a vector or a matrix. Arrays and structs were checked when they were made.
    pub(crate) fn check(&self) -> Result<()> {
        match *self {
            Self::Vector(_, length) if !(1..=MAX_VECTOR_LENGTH).contains(&length) => Err(
                Error::invalid(format!("{self}: a vector has 1 to {MAX_VECTOR_LENGTH} components")),
            ),
            Self::Matrix(matrix @ MatrixType { rows: 1..=4, columns: 1..=4, .. }) => {
                matrix.stride.checked_mul(matrix.vectors()).ok_or_else(too_large)?;
                check_stride(matrix.stride, matrix.vector_size(), matrix.scalar.size())
                    .map_err(|error| error.within(self))
            }
            Self::Matrix(_) => {
                Err(Error::invalid(format!("{self}: a matrix has 1 to 4 rows and columns")))
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn summary(&self) -> Summary {
        let (scalar, scalars) = match self {
            Self::Scalar(scalar) => (*scalar, 1),
            Self::Vector(scalar, length) => (*scalar, *length),
            Self::Matrix(matrix) => (matrix.scalar, matrix.rows.saturating_mul(matrix.columns)),
            Self::Array(array) => return array.summary,
            Self::Struct(structure) => return structure.summary,
        };
        let alignment = scalar.size();
        Summary { depth: 0, members: 0, alignment, scalars, leaves: 1, is_unsized: false }
    }
}

fn summarize(members: &[Member]) -> Result<Summary> {
    let mut whole =
        Summary { depth: 1, members: 0, alignment: 1, scalars: 0, leaves: 0, is_unsized: false };
    for member in members {
        member.ty.check().map_err(|error| error.within(format!("member {:?}", member.name)))?;
        let part = member.ty.summary();
        whole = Summary {
            depth: DEPTH.check(whole.depth.max(part.depth + 1))?,
            members: MEMBERS.check(whole.members + part.members + 1)?,
            alignment: whole.alignment.max(part.alignment),
            scalars: whole.scalars.saturating_add(part.scalars),
            leaves: whole.leaves + part.leaves,
            is_unsized: whole.is_unsized || part.is_unsized,
        };
    }
    Ok(whole)
}

fn check_offsets(
    members: &[Member],
    size: u32,
    may_overlap: impl Fn(u32, u32) -> bool,
) -> Result<()> {
    let end = |member: &Member| u64::from(member.offset) + u64::from(member.ty.size());
    let mut by_offset: SmallVec<[_; 16]> =
        members.iter().filter(|member| !member.is_placeholder()).collect();
    by_offset.sort_by_key(|member| (member.offset, member.ty.is_unsized(), member.ty.size()));
    let mut previous: Option<&Member> = None;
    for member in by_offset {
        let overlapped = previous
            .filter(|before| before.ty.is_unsized() || end(before) > member.offset.into())
            .filter(|before| !may_overlap(before.offset, member.offset));
        let alignment = member.ty.alignment();
        let fault = if let Some(before) = overlapped {
            format!("overlaps {:?}", before.name)
        } else if member.offset % alignment != 0 {
            format!("is not aligned to {alignment} bytes")
        } else if end(member) > size.into() {
            format!("ends after the struct's {size} bytes")
        } else {
            previous = Some(member);
            continue;
        };
        let Member { name, offset, .. } = member;
        return Err(Error::invalid(format!("member {name:?} at byte {offset} {fault}")));
    }
    Ok(())
}

fn check_stride(stride: u32, size: u32, alignment: u32) -> Result<()> {
    if stride >= size && stride.is_multiple_of(alignment) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "its stride must be a multiple of {alignment} and at least {size}, not {stride}"
    )))
}

fn too_large() -> Error {
    Error::invalid("the type takes 4 GiB or more")
}

impl From<ScalarType> for DataType {
    fn from(scalar: ScalarType) -> Self {
        Self::Scalar(scalar)
    }
}

impl From<&Self> for DataType {
    fn from(ty: &Self) -> Self {
        ty.clone()
    }
}

/// HLSL's spelling, such as `float4x3[2]`.
impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = || {
            std::iter::successors(Some(self), |ty| match ty {
                Self::Array(array) => Some(&array.element),
                _ => None,
            })
        };
        match levels().last().unwrap_or(self) {
            Self::Vector(scalar, length @ ..=4) => write!(f, "{scalar}{length}")?,
            Self::Vector(scalar, length) => write!(f, "vector<{scalar}, {length}>")?,
            Self::Matrix(matrix) => {
                write!(f, "{}{}x{}", matrix.scalar, matrix.rows, matrix.columns)?
            }
            Self::Struct(structure) => {
                write!(f, "{}", crate::support::terminal::Escaped(&structure.name))?
            }
            Self::Scalar(scalar) => write!(f, "{scalar}")?,
            Self::Array(_) => {}
        }
        levels().try_for_each(|ty| match ty {
            Self::Array(array) if array.length == 0 => f.write_str("[]"),
            Self::Array(array) => write!(f, "[{}]", array.length),
            _ => Ok(()),
        })
    }
}
