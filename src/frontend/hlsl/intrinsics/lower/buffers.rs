//! The methods of raw and structured buffers.

use super::Site;
use crate::Result;
use crate::builder::Op;
use crate::builder::high::{self, Expr};
use crate::frontend::hlsl::lower::{Place, Value};
use crate::frontend::hlsl::types::{Numeric, Type};
use crate::info::{MatrixOrder, ResourceClass, ScalarType};

/// A matrix that is no member is read row by row, though `Store` obeys its orientation. Shaders
/// depend on that quirk of DXC.
pub(crate) fn load_raw(site: &mut Site<'_, '_, '_>) -> Result<Place> {
    let ty = match site.types[site.call.result] {
        Type::Numeric(numeric) => {
            site.types.numeric_data_type(Numeric { order: Some(MatrixOrder::RowMajor), ..numeric })
        }
        _ => site.types.data_type(site.call.result)?,
    };
    let place = site.f.buffer_at(site.view()?, ty, site.data(0)?);
    load(site, place)
}

pub(crate) fn store_raw(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let ty = site.types.data_type(site.call.parameters[1].ty)?;
    site.f.store(site.f.buffer_at(site.view()?, ty, site.data(0)?), site.data(1)?);
    Ok(())
}

pub(crate) fn load_element(site: &mut Site<'_, '_, '_>) -> Result<Place> {
    let index = site.f.convert(site.data(0)?, ScalarType::U32);
    let place = element(site, index)?;
    load(site, place)
}

/// Reads a place, and its status if there is a second argument. An SRV cannot change, so only the
/// parts of it that are used need be read.
fn load(site: &Site<'_, '_, '_>, place: high::Place) -> Result<Place> {
    let class = site.receiver_type().and_then(|buffer| buffer.kind.class());
    let value = if site.count() > 1 {
        let is_mapped = site.f.variable(ScalarType::Bool);
        let value = site.f.load_with_status(place, is_mapped);
        site.set(1, is_mapped.into()).map(|()| value)?
    } else if class == Some(ResourceClass::Srv) && site.types.is_aggregate(site.call.result) {
        return Ok(Place::ConstData(place));
    } else {
        site.f.load(place)
    };
    Ok(Place::Value(Value::Data(value)))
}

fn element(site: &mut Site<'_, '_, '_>, index: Expr) -> Result<high::Place> {
    Ok(site.f.element(site.f.buffer(site.view()?), index))
}

pub(crate) fn count_and_stride(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let count = site.f.dimensions(site.view()?, 0);
    site.set(0, count)?;
    site.set(1, site.types.data_type(site.element_type()?)?.size().into())
}

/// It returns the counter as it was.
pub(crate) fn increment(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    Ok(site.f.op(Op::BufferUpdateCounter, (site.view()?, 1)))
}

/// It returns the counter as it becomes.
pub(crate) fn decrement(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    Ok(site.f.op(Op::BufferUpdateCounter, (site.view()?, -1)))
}

pub(crate) fn append(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let index = increment(site)?;
    site.f.store(element(site, index)?, site.data(0)?);
    Ok(())
}

pub(crate) fn consume(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let index = decrement(site)?;
    Ok(site.f.load(element(site, index)?))
}
