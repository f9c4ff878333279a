//! The methods of textures and typed buffers.

use super::Site;
use crate::builder::Op;
use crate::builder::high::{Expr, Lookup, Place};
use crate::frontend::hlsl::intrinsics::table::Role;
use crate::frontend::hlsl::types::{ObjectKind, Scalar};
use crate::info::{ResourceKind, ScalarType};
use crate::{Error, Result};

/// The biases that hardware has. A constant one is clamped to them.
const BIAS_RANGE: (f64, f64) = (-16.0, 15.99);

/// The arguments of a call that have a role.
struct Extras {
    lookup: Lookup,
    /// A gather may have an offset for each of its four texels.
    corners: Option<[Expr; 4]>,
    /// The position of the status, and the `bool` that it comes from.
    status: Option<(usize, Place)>,
}

impl Extras {
    fn of(site: &mut Site<'_, '_, '_>) -> Result<Self> {
        let (f, mut lookup, mut status) = (site.f, Lookup::new(), None);
        let (mut offsets, mut first_gradient) = (Vec::new(), None);
        for (position, role) in site.roles() {
            match role {
                Role::Plain | Role::Size => {}
                Role::Reference => lookup = lookup.compare(site.data(position)?),
                Role::Bias => {
                    let bias = site.data(position)?;
                    lookup = lookup.bias(match f.float_values(bias).as_deref() {
                        Some(&[constant]) => constant.clamp(BIAS_RANGE.0, BIAS_RANGE.1).into(),
                        _ => bias,
                    });
                }
                // The builder takes a literal 0 to mean `SampleCmpLevelZero`.
                Role::Level => lookup = lookup.level(f.vector([site.data(position)?])),
                Role::Sample => lookup = lookup.sample(site.data(position)?),
                Role::Gradient => match first_gradient {
                    Some(ddx) => lookup = lookup.gradients(ddx, site.data(position)?),
                    None => first_gradient = Some(site.data(position)?),
                },
                Role::Offset => offsets.push(site.data(position)?),
                Role::Clamp => lookup = lookup.clamp(site.data(position)?),
                Role::Status => {
                    let is_mapped = f.variable(ScalarType::Bool);
                    (lookup, status) = (lookup.status(is_mapped), Some((position, is_mapped)));
                }
            }
        }
        if let [offset] = offsets[..] {
            lookup = lookup.offset(offset);
        }
        Ok(Self { lookup, corners: offsets.try_into().ok(), status })
    }

    /// Writes the status, once the call that gave `result` has been written.
    fn finish(&self, site: &Site<'_, '_, '_>, result: Expr) -> Result<Expr> {
        if let Some((position, is_mapped)) = self.status {
            site.set(position, is_mapped.into())?;
        }
        Ok(result)
    }
}

pub(crate) fn sample(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let extras = Extras::of(site)?;
    sample_with(site, &extras)
}

pub(crate) fn sample_at_level_zero(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let extras = Extras::of(site)?;
    sample_with(site, &Extras { lookup: extras.lookup.level(0), ..extras })
}

fn sample_with(site: &mut Site<'_, '_, '_>, extras: &Extras) -> Result<Expr> {
    let scalar = filtered_scalar(site)?;
    let compares = site.roles().any(|(_, role)| role == Role::Reference);
    if scalar.is_integer() && !compares {
        site.lowerer.options.require_model(7, "sampling a texture of integers")?;
    } else if !scalar.is_float() {
        return Err(wrong_texels(site, "floats")?);
    }
    let result = site.f.sample(site.view()?, site.handle(0)?, site.data(1)?, extras.lookup);
    extras.finish(site, result)
}

pub(crate) fn gather(site: &mut Site<'_, '_, '_>, channel: u32) -> Result<Expr> {
    filtered_scalar(site)?;
    let (f, extras) = (site.f, Extras::of(site)?);
    let (texture, sampler, place) = (site.view()?, site.handle(0)?, site.data(1)?);
    let result = match extras.corners {
        Some(all) => f.gather_at_offsets(texture, sampler, place, channel, all, extras.lookup),
        None => f.gather(texture, sampler, place, channel, extras.lookup),
    };
    extras.finish(site, result)
}

pub(crate) fn gather_raw(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let texel = site.numeric(site.element_type()?)?;
    if !texel.scalar.is_unsigned() || texel.shape.count() != 1 {
        return Err(wrong_texels(site, "one unsigned integer")?);
    }
    let extras = Extras::of(site)?;
    let result = site.f.gather_raw(site.view()?, site.handle(0)?, site.data(1)?, extras.lookup);
    extras.finish(site, result)
}

/// The type of a texel's components. Those of 64 bits can only be loaded.
fn filtered_scalar(site: &Site<'_, '_, '_>) -> Result<Scalar> {
    match site.numeric(site.element_type()?)?.scalar {
        scalar if scalar.bits() == 64 => Err(wrong_texels(site, "16 or 32 bits")?),
        scalar => Ok(scalar),
    }
}

fn wrong_texels(site: &Site<'_, '_, '_>, needed: &str) -> Result<Error> {
    let (name, found) = (site.call.id.name(), site.types.display(site.element_type()?));
    Ok(Error::invalid(format!("'{name}' needs texels of {needed}, not '{found}'")))
}

pub(crate) fn load(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let (f, geometry, extras) = (site.f, site.geometry(), Extras::of(site)?);
    let (mut coordinates, mut lookup) = (site.data(0)?, extras.lookup);
    if geometry.has_levels {
        lookup = lookup.level(f.index(coordinates, geometry.coordinates()));
        coordinates = f.shuffle(coordinates, &Vec::from_iter(0..geometry.coordinates()));
    }
    let result = f.load_texel(site.view()?, coordinates, lookup);
    extras.finish(site, result)
}

pub(crate) fn level_of_detail(site: &mut Site<'_, '_, '_>, is_clamped: bool) -> Result<Expr> {
    let sampler = site.types.object(site.call.parameters[0].ty);
    if sampler.is_some_and(|sampler| sampler.kind == ObjectKind::ComparisonSampler) {
        site.lowerer.options.require_model(8, "the level of detail with a comparison sampler")?;
    }
    Ok(site.f.level_of_detail(site.view()?, site.handle(0)?, site.data(1)?, is_clamped))
}

pub(crate) fn write_feedback(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let lookup = Extras::of(site)?.lookup;
    site.f.write_feedback(site.view()?, site.handle(0)?, site.handle(1)?, site.data(2)?, lookup);
    Ok(())
}

/// `GetDimensions([level,] sizes… [, levels or samples])`
pub(crate) fn dimensions(site: &mut Site<'_, '_, '_>) -> Result<()> {
    /// Where the operation's result has the count of levels or samples.
    const COUNT: u32 = 3;
    let takes_level = matches!(
        site.receiver_type().map(|object| object.kind),
        Some(ObjectKind::View(kind, _)) if kind < ResourceKind::TypedBuffer && !kind.is_multisampled()
    );
    let level = match site.roles().next() {
        Some((position, Role::Level)) => site.data(position)?,
        _ if takes_level => 0.into(),
        _ => Expr::UNDEFINED,
    };
    let all = site.f.op(Op::GetDimensions, (site.view()?, level));
    let outputs = site.roles().filter(|&(_, role)| role != Role::Level);
    (0..).zip(outputs).try_for_each(|(axis, (position, role))| {
        site.set(position, site.f.index(all, if role == Role::Size { axis } else { COUNT }))
    })
}
