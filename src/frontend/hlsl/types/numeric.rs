//! Scalars, vectors and matrices.

use crate::info::{MatrixOrder, ScalarType};

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Bool,
    /// An integer without a suffix. It has 64 bits until it meets another type.
    LiteralInt,
    /// A fraction without a suffix. It has 64 bits until it meets another type.
    LiteralFloat,
    MinI12,
    MinI16,
    MinU16,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    MinF10,
    MinF16,
    F16,
    /// `half` without 16-bit types: a `float` that overloads tell apart.
    Half,
    F32,
    F64,
    PackedI8,
    PackedU8,
}

impl Scalar {
    pub(crate) fn is_float(self) -> bool {
        use Scalar::*;
        matches!(self, LiteralFloat | MinF10 | MinF16 | F16 | Half | F32 | F64)
    }

    pub(crate) fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    pub(crate) fn is_unsigned(self) -> bool {
        use Scalar::*;
        matches!(self, MinU16 | U16 | U32 | U64 | PackedI8 | PackedU8)
    }

    /// The unsigned integer of its width, if it is an integer that has one.
    pub(crate) fn unsigned(self) -> Option<Self> {
        use Scalar::*;
        match self {
            MinI16 | MinI12 => Some(MinU16),
            I16 => Some(U16),
            I32 => Some(U32),
            I64 => Some(U64),
            _ => self.is_unsigned().then_some(self),
        }
    }

    /// The signed integer of its width, if it is unsigned.
    pub(crate) fn signed(self) -> Option<Self> {
        use Scalar::*;
        [MinI16, I16, I32, I64].into_iter().find(|signed| signed.unsigned() == Some(self))
    }

    pub(crate) fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub(crate) fn is_min_precision(self) -> bool {
        use Scalar::*;
        matches!(self, MinI12 | MinI16 | MinU16 | MinF10 | MinF16)
    }

    /// The width that the type declares. A boolean and a literal declare none.
    pub(crate) fn declared_bits(self) -> u32 {
        use Scalar::*;
        match self {
            Bool | LiteralInt | LiteralFloat => 0,
            MinF10 => 10,
            MinI12 => 12,
            MinI16 | MinU16 | MinF16 | I16 | U16 | F16 => 16,
            I32 | U32 | Half | F32 | PackedI8 | PackedU8 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    /// The width that arithmetic on it has.
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::LiteralInt | Self::LiteralFloat => 64,
            _ => self.declared_bits().max(16),
        }
    }

    /// What a literal becomes where nothing gives it a type.
    pub(crate) fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::I32,
            Self::LiteralFloat => Self::F32,
            _ => self,
        }
    }

    /// What it becomes in a swizzle, a choice or the result of an intrinsic. DXC makes no new vector
    /// or matrix of the `half` of 32 bits.
    pub(crate) fn within_new(self, shape: Shape) -> Self {
        if self == Self::Half && shape != Shape::Scalar { Self::F32 } else { self }
    }

    /// The type that an operator works in, for operands of these two.
    pub(crate) fn common(self, other: Self) -> Self {
        use Scalar::*;
        if self == other {
            return self;
        }
        if self.is_literal() && other.is_literal() {
            return LiteralFloat;
        }
        // Any float beats any integer. A `half` of 32 bits stays one only beside what has no width.
        if self.is_float() != other.is_float() {
            let (float, integer) = if self.is_float() { (self, other) } else { (other, self) };
            return if float == Half && integer.declared_bits() > 0 {
                F32
            } else {
                float.concrete()
            };
        }
        let bits = self.declared_bits().max(other.declared_bits());
        let is_min = |scalar: Self| scalar.is_min_precision() || scalar.declared_bits() == 0;
        let (is_min, is_unsigned) =
            (is_min(self) && is_min(other), self.is_unsigned() || other.is_unsigned());
        match (self.is_float(), bits) {
            (true, _) if self == LiteralFloat => other,
            (true, _) if other == LiteralFloat => self,
            (true, 16) => [F16, MinF16][usize::from(is_min)],
            (true, 64) => F64,
            (true, _) => F32,
            (false, 12) => MinI12,
            (false, 16) if is_min => [MinI16, MinU16][usize::from(is_unsigned)],
            (false, 16) => [I16, U16][usize::from(is_unsigned)],
            (false, 64) => [I64, U64][usize::from(is_unsigned)],
            (false, _) => [I32, U32][usize::from(is_unsigned)],
        }
    }

    /// The builder's type for it.
    pub(crate) fn lowered(self) -> ScalarType {
        use Scalar::*;
        match self {
            Bool => ScalarType::Bool,
            MinI12 | MinI16 => ScalarType::MinI16,
            MinU16 => ScalarType::MinU16,
            I16 => ScalarType::I16,
            U16 => ScalarType::U16,
            LiteralInt | I32 => ScalarType::I32,
            U32 | PackedI8 | PackedU8 => ScalarType::U32,
            I64 => ScalarType::I64,
            U64 => ScalarType::U64,
            MinF10 | MinF16 => ScalarType::MinF16,
            F16 => ScalarType::F16,
            LiteralFloat | Half | F32 => ScalarType::F32,
            F64 => ScalarType::F64,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        use Scalar::*;
        match self {
            Bool => "bool",
            LiteralInt => "literal int",
            LiteralFloat => "literal float",
            MinI12 => "min12int",
            MinI16 => "min16int",
            MinU16 => "min16uint",
            I16 => "int16_t",
            U16 => "uint16_t",
            I32 => "int",
            U32 => "uint",
            I64 => "int64_t",
            U64 => "uint64_t",
            MinF10 => "min10float",
            MinF16 => "min16float",
            F16 | Half => "half",
            F32 => "float",
            F64 => "double",
            PackedI8 => "int8_t4_packed",
            PackedU8 => "uint8_t4_packed",
        }
    }
}

/// `float`, `float1` and `float1x1` are three types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar,
    Vector(u32),
    Matrix { rows: u32, columns: u32 },
}

impl Shape {
    /// A scalar for one component, and otherwise a vector.
    pub(crate) fn of_length(length: u32) -> Self {
        if length == 1 { Self::Scalar } else { Self::Vector(length) }
    }

    /// A vector is one row.
    pub(crate) fn rows(self) -> u32 {
        if let Self::Matrix { rows, .. } = self { rows } else { 1 }
    }

    pub(crate) fn columns(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(columns) | Self::Matrix { columns, .. } => columns,
        }
    }

    pub(crate) fn count(self) -> u32 {
        self.rows() * self.columns()
    }

    pub(crate) fn is_matrix(self) -> bool {
        matches!(self, Self::Matrix { .. })
    }

    /// Whether a value of this shape can be splatted, truncated or rearranged into `target`.
    pub(crate) fn converts_to(self, target: Self) -> bool {
        let is_line = |shape: Self| shape.rows() == 1 || shape.columns() == 1;
        if self.count() == 1 || target.count() == 1 {
            true
        } else if self.is_matrix() == target.is_matrix() {
            target.rows() <= self.rows() && target.columns() <= self.columns()
        } else {
            target.count() == self.count()
                || (is_line(self) && is_line(target) && target.count() < self.count())
        }
    }

    /// The shape that an operator works in: the larger, unless that takes a truncation.
    pub(crate) fn common(self, other: Self) -> Option<Self> {
        let (larger, smaller) =
            if self.count() >= other.count() { (self, other) } else { (other, self) };
        match smaller.converts_to(larger) {
            true => Some(larger),
            false => larger.converts_to(smaller).then_some(smaller),
        }
    }
}

/// The range that a float in a typed resource is stored in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Norm {
    Signed,
    Unsigned,
}

/// A scalar, vector or matrix. `order` and `norm` are qualifiers: they matter only to storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeric {
    pub(crate) scalar: Scalar,
    pub(crate) shape: Shape,
    /// From a keyword or `#pragma pack_matrix`. `None` leaves it to the options.
    pub(crate) order: Option<MatrixOrder>,
    pub(crate) norm: Option<Norm>,
    /// With 16-bit types a minimum precision is one of those, though overloads still tell it apart.
    pub(crate) promoted_from: Option<Scalar>,
}

impl Numeric {
    pub(crate) const fn new(scalar: Scalar, shape: Shape) -> Self {
        Self { scalar, shape, order: None, norm: None, promoted_from: None }
    }

    /// Its components in another shape, without qualifiers.
    pub(crate) const fn reshaped(self, shape: Shape) -> Self {
        Self { shape, order: None, norm: None, ..self }
    }

    /// As the result of operands whose common type was `declared`. What is computed from promoted
    /// minimum precisions is one of those again.
    pub(crate) fn computed_from(self, declared: Scalar) -> Self {
        let is_promoted = declared.is_min_precision()
            && !self.scalar.is_min_precision()
            && declared.is_float() == self.scalar.is_float()
            && self.scalar.bits() == 16;
        Self { promoted_from: is_promoted.then_some(declared), ..self }
    }

    /// The type of its components, as overloads see it.
    pub(crate) fn declared_scalar(self) -> Scalar {
        self.promoted_from.unwrap_or(self.scalar)
    }
}
