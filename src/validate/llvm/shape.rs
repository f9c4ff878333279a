//! Scalars and vectors of them, and the casts between those.

use crate::ir::{CastOp, Module, Type, TypeId};

pub(super) fn is_integer(ty: Type) -> bool {
    matches!(ty, Type::Integer(_))
}

/// A type as a scalar, or a vector of one.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) scalar: Type,
    pub(super) components: Option<u32>,
}

impl Shape {
    #[inline]
    pub(super) fn of(module: &Module, ty: TypeId) -> Self {
        match module[ty] {
            Type::Vector { element, length } => {
                Self { scalar: module[element], components: Some(length) }
            }
            scalar => Self { scalar, components: None },
        }
    }

    /// `None` for all but numbers.
    fn scalar_bits(self) -> Option<u64> {
        match self.scalar {
            Type::Half => Some(16),
            Type::Float => Some(32),
            Type::Double => Some(64),
            Type::Integer(bits) => Some(bits.into()),
            _ => None,
        }
    }

    fn bits(self) -> Option<u64> {
        Some(self.scalar_bits()? * u64::from(self.components.unwrap_or(1)))
    }

    pub(super) fn address_space(self) -> Option<u32> {
        match self.scalar {
            Type::Pointer { address_space, .. } => Some(address_space),
            _ => None,
        }
    }
}

pub(super) fn is_valid_cast(module: &Module, op: CastOp, from: TypeId, to: TypeId) -> bool {
    let (from, to) = (Shape::of(module, from), Shape::of(module, to));
    let (from_integer, to_integer) = (is_integer(from.scalar), is_integer(to.scalar));
    let (from_float, to_float) = (from.scalar.is_floating_point(), to.scalar.is_floating_point());
    let (narrows, widens) =
        (from.scalar_bits() > to.scalar_bits(), from.scalar_bits() < to.scalar_bits());
    let spaces = from.address_space().zip(to.address_space());
    let converts = match op {
        CastOp::Bitcast if spaces.is_none() => {
            return from.bits().is_some() && from.bits() == to.bits();
        }
        CastOp::Bitcast => spaces.is_some_and(|(from, to)| from == to),
        CastOp::AddrSpaceCast => spaces.is_some_and(|(from, to)| from != to),
        CastOp::Trunc => from_integer && to_integer && narrows,
        CastOp::ZExt | CastOp::SExt => from_integer && to_integer && widens,
        CastOp::FpTrunc => from_float && to_float && narrows,
        CastOp::FpExt => from_float && to_float && widens,
        CastOp::FpToUi | CastOp::FpToSi => from_float && to_integer,
        CastOp::UiToFp | CastOp::SiToFp => from_integer && to_float,
        CastOp::PtrToInt => from.address_space().is_some() && to_integer,
        CastOp::IntToPtr => from_integer && to.address_space().is_some(),
    };
    converts && from.components == to.components
}
