//! `Process…TessFactors`, which clamp and round factors as the hull shader's partitioning does.
//!
//! Two faults of DXC are not copied: its `pow2` rounding always returns 0, and its isolines use the
//! detail factor in place of the density.

use super::Site;
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::info::{Partitioning, ScalarType};
use crate::{Error, Result};

/// With odd partitioning, an inside factor below this would collapse the inside of the patch.
const SMALL_FACTOR: f64 = 3.0;

/// How the edges' factors become one for the inside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Combine {
    Average,
    Least,
    Greatest,
}

pub(crate) fn isoline(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let factors = Factors::of(site)?;
    for position in 0..2 {
        let rounded = factors.rounded(factors.clamped(site.data(position)?));
        site.set(2 + position, rounded)?;
    }
    Ok(())
}

/// `(edges, scale, out rounded_edges, out rounded_inside, out unrounded_inside)`. With a scale for
/// each of two axes, each pair of edges has its own inside factor.
pub(crate) fn patch(site: &mut Site<'_, '_, '_>, combine: Combine) -> Result<()> {
    let (f, factors) = (site.f, Factors::of(site)?);
    let (edges, scale) = (site.data(0)?, site.data(1)?);
    site.set(2, factors.rounded(factors.clamped(edges)))?;

    let (edge_count, axes) = (f.type_of(edges).scalar_count(), f.type_of(scale).scalar_count());
    let edges = f.intrinsic(Intrinsic::Max, (edges, 1.0));
    let edges: Vec<_> = (0..edge_count).map(|edge| f.index(edges, edge)).collect();
    let unscaled = |combine| {
        let groups = edges.chunks(if axes == 2 { 2 } else { edges.len().max(1) });
        f.vector(groups.map(|group| factors.combined(group, combine)).collect::<Vec<_>>())
    };
    let scale = f.intrinsic(Intrinsic::Clamp, (f.vector([scale]), 0.0, 1.0));
    let mut inside = factors.clamped(f.mul(unscaled(combine), scale));
    if factors.partitioning == Partitioning::FractionalOdd {
        let raised = |inside, to| {
            let to = f.intrinsic(Intrinsic::Min, (to, SMALL_FACTOR));
            f.select(f.compare(Compare::Lt, inside, SMALL_FACTOR), to, inside)
        };
        let fallback = if combine == Combine::Greatest { combine } else { Combine::Average };
        inside = raised(inside, factors.clamped(unscaled(fallback)));
        if axes == 2 {
            let both = [0, 1].map(|axis| f.index(inside, axis));
            inside = raised(inside, f.intrinsic(Intrinsic::Max, both));
        }
    }
    let ty = site.types.data_type(site.call.parameters[3].ty)?;
    site.set(3, f.splat(&ty, factors.rounded(inside)))?;
    site.set(4, f.splat(&ty, inside))
}

struct Factors<'a, 'm> {
    f: &'a Body<'m>,
    partitioning: Partitioning,
}

impl<'a, 'm> Factors<'a, 'm> {
    fn of(site: &Site<'_, 'a, 'm>) -> Result<Self> {
        let partitioning = site.lowerer.interface.partitioning().ok_or_else(|| {
            Error::invalid(format!("only a hull shader can call '{}'", site.call.id.name()))
        })?;
        Ok(Self { f: site.f, partitioning })
    }

    fn clamped(&self, factors: Expr) -> Expr {
        let (least, greatest) = match self.partitioning {
            Partitioning::FractionalOdd => (1.0, 63.0),
            Partitioning::FractionalEven => (2.0, 64.0),
            _ => (1.0, 64.0),
        };
        self.f.intrinsic(Intrinsic::Clamp, (factors, least, greatest))
    }

    fn rounded(&self, factors: Expr) -> Expr {
        const FRACTION: u32 = (1 << 23) - 1;
        let f = self.f;
        match self.partitioning {
            Partitioning::Integer => f.intrinsic(Intrinsic::Ceil, [factors]),
            Partitioning::Pow2 => {
                // Any fraction carries into the exponent.
                let carried = f.add(f.bitcast(factors, ScalarType::U32), FRACTION);
                f.bitcast(f.binary(Binary::And, carried, !FRACTION), ScalarType::F32)
            }
            _ => factors,
        }
    }

    fn combined(&self, edges: &[Expr], combine: Combine) -> Expr {
        let f = self.f;
        let join = |first, second| match combine {
            Combine::Average => f.add(first, second),
            Combine::Least => f.intrinsic(Intrinsic::Min, [first, second]),
            Combine::Greatest => f.intrinsic(Intrinsic::Max, [first, second]),
        };
        let (all, count) = match *edges {
            [a, b] => (join(a, b), 2.0),
            [a, b, c] => (join(join(a, b), c), 3.0),
            [a, b, c, d] => (join(join(a, b), join(c, d)), 4.0),
            // The builder has failed, and will say why.
            _ => return 0.0.into(),
        };
        if combine == Combine::Average { f.mul(all, 1.0 / count) } else { all }
    }
}
