//! What only one stage can do: discarding, streams, launching meshes and reordering rays.

use super::{Site, operand};
use crate::Result;
use crate::builder::Op;
use crate::builder::high::Expr;
use crate::frontend::hlsl::intrinsics::ObjectValue;
use crate::frontend::hlsl::lower::{Place, Value};

pub(crate) fn clip(site: &mut Site<'_, '_, '_>) -> Result<()> {
    site.f.clip(site.data(0)?);
    Ok(())
}

pub(crate) fn append(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let Value::Object(ObjectValue::Stream(stream)) = site.receiver()? else {
        return Err(site.wrong_receiver());
    };
    let vertex = site.data(0)?;
    site.lowerer.interface.append(site.f, stream, vertex)
}

pub(crate) fn evaluate(site: &mut Site<'_, '_, '_>, op: Op) -> Result<Expr> {
    let argument = (site.count() > 1).then(|| site.data(1)).transpose()?;
    Ok(site.f.evaluate(op, site.data(0)?, argument))
}

pub(crate) fn dispatch_mesh(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let f = site.f;
    let groups = f.vector([site.data(0)?, site.data(1)?, site.data(2)?]);
    let payload = match site.call.arguments[3] {
        Place::Data(place) => place,
        _ => f.variable_with(site.data(3)?),
    };
    f.dispatch_mesh(groups, payload);
    Ok(())
}

/// `MaybeReorderThread`, which takes a hit object, a hint with its count of bits, or both.
pub(crate) fn reorder(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let (f, count) = (site.f, site.count());
    let hit = if count == 2 { f.op(Op::HitObject_MakeNop, ()) } else { operand(&site.value(0)?)? };
    let (hint, bits) = match count {
        1 => (Expr::UNDEFINED, 0.into()),
        _ => (site.data(count - 2)?, site.data(count - 1)?),
    };
    f.op(Op::MaybeReorderThread, [hit, hint, bits]);
    Ok(())
}

/// A hit object is a value, so the receiver is given a new one.
pub(crate) fn set_shader_table_index(site: &mut Site<'_, '_, '_>) -> Result<()> {
    let changed = ObjectValue::HitObject(site.operation(Op::HitObject_SetShaderTableIndex)?);
    match &site.call.receiver {
        Some((Place::Value(_), _)) | None => Ok(()),
        Some((place, ty)) => site.lowerer.store(place, Value::Object(changed), *ty),
    }
}
