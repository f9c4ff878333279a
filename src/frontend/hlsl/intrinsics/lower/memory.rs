//! Atomics, barriers and the choice of a resource.

use super::Site;
use crate::builder::high::{self, Expr};
use crate::builder::{Atomic, Binary, Op};
use crate::frontend::hlsl::lower::Place;
use crate::info::ScalarType;
use crate::{Error, Result};

/// `Interlocked…(target, value, original)`
pub(crate) fn update(site: &mut Site<'_, '_, '_>, op: Atomic) -> Result<()> {
    let (f, (target, ty)) = (site.f, target(site)?);
    let original = f.atomic(op, target, f.convert(site.data(1)?, ty));
    site.set(2, original)
}

/// `InterlockedCompare…(target, expected, value, original)`
pub(crate) fn compare_exchange(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let (f, (target, ty)) = (site.f, target(site)?);
    let (expected, new) = (f.convert(site.data(1)?, ty), f.convert(site.data(2)?, ty));
    site.set(3, f.compare_exchange(target, expected, new))
}

/// A function's target is its first argument. A method's is at an offset in a raw buffer, and has
/// the type of the value.
fn target(site: &mut Site<'_, '_, '_>) -> Result<(high::Place, ScalarType)> {
    let is_method = site.call.receiver.is_some();
    let ty = site.numeric(site.call.parameters[usize::from(is_method)].ty)?.scalar.lowered();
    match site.call.arguments[0] {
        _ if is_method => Ok((site.f.buffer_at(site.view()?, ty, site.data(0)?), ty)),
        Place::Data(place) if site.f.is_shared(place) => Ok((place, ty)),
        _ => Err(Error::invalid(format!(
            "'{}' works only on group-shared memory, a UAV or a node's record",
            site.call.id.name()
        ))
        .with_help("name that memory in the call: an 'inout' parameter is a copy")),
    }
}

pub(crate) fn barrier(site: &mut Site<'_, '_, '_>, op: Op) -> Result<()> {
    site.lowerer.options.require_model(8, "'Barrier'")?;
    site.operation(op).map(drop)
}

/// A load has checked its status already, and left 0 or 1.
pub(crate) fn is_mapped(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    Ok(site.f.binary(Binary::And, site.data(0)?, 1))
}

pub(crate) fn non_uniform(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    Ok(site.f.non_uniform(site.data(0)?))
}
