//! Scalars, and matrices of them.

use serde::{Deserialize, Serialize};

use crate::info::ComponentType;

coded_enum! {
    /// A number or a boolean, as HLSL has them.
    pub enum ScalarType {
        /// Four bytes in memory.
        Bool = 0 as "bool",
        I16 = 1 as "int16_t",
        U16 = 2 as "uint16_t",
        I32 = 3 as "int",
        U32 = 4 as "uint",
        I64 = 5 as "int64_t",
        U64 = 6 as "uint64_t",
        F16 = 7 as "float16_t",
        F32 = 8 as "float",
        F64 = 9 as "double",
        /// At least 16 bits in code, and four bytes in memory.
        MinI16 = 10 as "min16int",
        /// At least 16 bits in code, and four bytes in memory.
        MinU16 = 11 as "min16uint",
        /// At least 16 bits in code, and four bytes in memory.
        MinF16 = 12 as "min16float",
    }
}

impl ScalarType {
    /// Its bytes in memory, which is also its alignment.
    pub const fn size(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I64 | Self::U64 | Self::F64 => 8,
            _ => 4,
        }
    }

    /// Whether it is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::MinF16)
    }

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64 | Self::MinI16)
    }

    /// Whether it is an unsigned integer.
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64 | Self::MinU16)
    }

    /// A flag of the module tells 16 bits from minimum precision.
    pub(crate) fn component_type(self) -> ComponentType {
        match self {
            Self::Bool => ComponentType::Bool,
            Self::I16 | Self::MinI16 => ComponentType::I16,
            Self::U16 | Self::MinU16 => ComponentType::U16,
            Self::F16 | Self::MinF16 => ComponentType::F16,
            Self::I32 => ComponentType::I32,
            Self::U32 => ComponentType::U32,
            Self::F32 => ComponentType::F32,
            Self::I64 => ComponentType::I64,
            Self::U64 => ComponentType::U64,
            Self::F64 => ComponentType::F64,
        }
    }
}

coded_enum! {
    /// Which of a matrix's components are adjacent in memory.
    pub enum MatrixOrder {
        RowMajor = 1 as "row_major",
        /// HLSL's default.
        ColumnMajor = 2 as "column_major",
    }
}

/// A matrix of up to four rows and four columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MatrixType {
    /// The type of its components.
    pub scalar: ScalarType,
    /// Its rows.
    pub rows: u32,
    /// Its columns.
    pub columns: u32,
    /// Whether memory holds it row by row or column by column.
    pub order: MatrixOrder,
    /// The bytes from one such row or column to the next.
    pub stride: u32,
}

impl MatrixType {
    /// How many rows or columns memory holds it as.
    pub(crate) fn vectors(self) -> u32 {
        if self.order == MatrixOrder::RowMajor { self.rows } else { self.columns }
    }

    /// The bytes of one of those.
    pub(super) fn vector_size(self) -> u32 {
        let length = if self.order == MatrixOrder::RowMajor { self.columns } else { self.rows };
        length.saturating_mul(self.scalar.size())
    }

    /// The bytes between vertically adjacent components.
    pub(crate) fn row_step(self) -> u32 {
        if self.order == MatrixOrder::RowMajor { self.stride } else { self.scalar.size() }
    }

    /// The bytes between horizontally adjacent components.
    pub(crate) fn column_step(self) -> u32 {
        if self.order == MatrixOrder::RowMajor { self.scalar.size() } else { self.stride }
    }
}
