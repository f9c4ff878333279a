//! The functions that only compute.

use super::Site;
use crate::builder::high::{Body, Expr, Intrinsic, PackMode, UnpackMode};
use crate::builder::{Binary, Op};
use crate::frontend::hlsl::intrinsics::fold;
use crate::frontend::hlsl::lower::{Place, Value};
use crate::frontend::hlsl::options::HlslVersion;
use crate::frontend::hlsl::types::{Numeric, Shape};
use crate::info::ScalarType;
use crate::{Error, Result};

pub(super) fn intrinsic(site: &mut Site<'_, '_, '_>, function: Intrinsic) -> Result<Expr> {
    let mut arguments = Vec::with_capacity(site.count());
    for position in 0..site.count() {
        arguments.push(site.data(position)?);
    }
    let (result, version) = (site.numeric(site.call.result)?, site.lowerer.options.version);
    let special = exactly(site, function, &arguments, result).or_else(|| match arguments[..] {
        [base, exponent] if function == Intrinsic::Pow && version == HlslVersion::V2016 => {
            power_by_products(site.f, base, exponent, result)
        }
        _ => None,
    });
    Ok(special.unwrap_or_else(|| site.f.intrinsic(function, arguments)))
}

/// A function of constant vectors, if its expansion would round differently.
fn exactly(
    site: &Site<'_, '_, '_>,
    function: Intrinsic,
    arguments: &[Expr],
    result: Numeric,
) -> Option<Expr> {
    use Intrinsic::{Atan2, Exp, Log, Log10, Pow};
    if !matches!(function, Atan2 | Exp | Log | Log10 | Pow) {
        return None;
    }
    let constants = arguments.iter().map(|&argument| site.f.float_values(argument));
    let constants = constants.collect::<Option<Vec<_>>>()?;
    let components = (0..constants.first()?.len()).map(|position| {
        let operands = constants.iter().map(|all| all.get(position).copied());
        let operands = operands.collect::<Option<Vec<_>>>()?;
        let value = fold::floats(function, &operands, site.lowerer.options.version)?;
        Some(Expr::float(result.scalar.lowered(), fold::with_dxcs_nan(function, value)))
    });
    let components = components.collect::<Option<Vec<_>>>()?;
    Some(site.f.construct(site.types.numeric_data_type(result), components))
}

/// HLSL 2016 follows FXC, which multiplies where that takes no more instructions than a logarithm.
/// So a small integer power of a negative number has a value.
fn power_by_products(f: &Body<'_>, base: Expr, exponent: Expr, ty: Numeric) -> Option<Expr> {
    let exponents = f.float_values(exponent)?;
    let &exponent = exponents.first().filter(|first| exponents.iter().all(|it| it == *first))?;
    #[allow(clippy::cast_possible_truncation, reason = "the filter checks that nothing is lost")]
    let power = Some(exponent as i32).filter(|&power| f64::from(power) == exponent)?;
    let magnitude = power.unsigned_abs();
    let Some(squarings) = magnitude.checked_ilog2() else {
        return Some(f.splat(f.type_of(base), 1.0));
    };
    let budget = if power < 0 { ty.shape.count() + 1 } else { 2 * ty.shape.count() + 1 };
    if squarings + magnitude.count_ones() - 1 > budget {
        return None;
    }
    let squares = (0..=squarings).scan(base, |square, bit| {
        *square = if bit == 0 { base } else { f.mul(*square, *square) };
        Some((magnitude >> bit & 1 == 1).then_some(*square))
    });
    let product = squares.flatten().reduce(|product, square| f.mul(product, square))?;
    Some(if power < 0 { f.div(1.0, product) } else { product })
}

pub(super) fn bits(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let to = site.numeric(site.call.result)?.scalar;
    if to.is_min_precision() {
        return Err(Error::invalid(format!("'{}' needs 16-bit types", site.call.id.name()))
            .with_help("pass -enable-16bit-types"));
    }
    Ok(site.f.bitcast(site.data(0)?, to.lowered()))
}

pub(crate) fn logical(site: &mut Site<'_, '_, '_>, op: Binary) -> Result<Expr> {
    Ok(site.f.binary(op, site.data(0)?, site.data(1)?))
}

pub(crate) fn select(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    Ok(site.f.select(site.data(0)?, site.data(1)?, site.data(2)?))
}

pub(crate) fn select_sampler(site: &mut Site<'_, '_, '_>) -> Result<Place> {
    let sampler = site.f.select_handle(site.data(0)?, site.handle(1)?, site.handle(2)?);
    Ok(Place::Value(Value::Handle(sampler)))
}

pub(crate) fn add_uint64(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    if !matches!(site.numeric(site.call.result)?.shape, Shape::Vector(2 | 4)) {
        return Err(Error::invalid("'AddUint64' takes two 'uint2's or two 'uint4's"));
    }
    intrinsic(site, Intrinsic::AddUint64)
}

/// `modf` and `frexp` return one part of a number, and write the other.
pub(crate) fn split(site: &mut Site<'_, '_, '_>, function: Intrinsic) -> Result<Expr> {
    let parts = site.f.intrinsic(function, [site.data(0)?]);
    site.set(1, site.f.index(parts, 1))?;
    Ok(site.f.index(parts, 0))
}

pub(crate) fn sine_and_cosine(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let angle = site.data(0)?;
    site.set(1, site.f.intrinsic(Intrinsic::Sin, [angle]))?;
    site.set(2, site.f.intrinsic(Intrinsic::Cos, [angle]))
}

pub(crate) fn make_doubles(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let f = site.f;
    let (lows, highs) = (components(site, 0)?, components(site, 1)?);
    let doubles = lows.into_iter().zip(highs).map(|(low, high)| f.op(Op::MakeDouble, [low, high]));
    Ok(f.construct(site.types.data_type(site.call.result)?, doubles.collect::<Vec<_>>()))
}

pub(crate) fn split_doubles(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let f = site.f;
    let doubles = components(site, 0)?.into_iter();
    let pairs: Vec<_> = doubles.map(|double| f.bitcast(double, ScalarType::U32)).collect();
    for (position, half) in [(1, 0), (2, 1)] {
        let words: Vec<_> = pairs.iter().map(|&pair| f.index(pair, half)).collect();
        let ty = site.types.data_type(site.call.parameters[position].ty)?;
        site.set(position, f.construct(ty, words))?;
    }
    Ok(())
}

pub(crate) fn pack(site: &mut Site<'_, '_, '_>, mode: PackMode) -> Result<Expr> {
    Ok(site.f.op(Op::Pack4x8, (mode, site.data(0)?)))
}

pub(crate) fn unpack(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let scalar = site.numeric(site.call.result)?.scalar;
    let mode = if scalar.is_unsigned() { UnpackMode::Unsigned } else { UnpackMode::Signed };
    Ok(site.f.op_as(Op::Unpack4x8, scalar.lowered(), (mode, site.data(0)?)))
}

/// Each component of an argument, as a scalar.
fn components(site: &mut Site<'_, '_, '_>, position: usize) -> Result<Vec<Expr>> {
    let (f, ty) = (site.f, site.numeric(site.call.parameters[position].ty)?.scalar.lowered());
    let scalars = f.scalars(site.data(position)?);
    Ok(scalars.into_iter().map(|scalar| f.from_scalars(ty, &[scalar])).collect())
}
