//! The methods of a node's inputs, outputs and records.

use super::Site;
use crate::builder::Op;
use crate::builder::high::{Expr, NodeOutput, RecordScope};
use crate::frontend::hlsl::intrinsics::ObjectValue;
use crate::frontend::hlsl::lower::{Place, Value};
use crate::{Error, Result};

pub(crate) fn record(site: &mut Site<'_, '_, '_>) -> Result<Place> {
    let Value::Object(ObjectValue::Records(records)) = site.receiver()? else {
        return Err(site.wrong_receiver());
    };
    let position = if site.count() == 0 { 0.into() } else { site.data(0)? };
    Ok(Place::Data(site.f.record(records, position, site.types.data_type(site.element_type()?)?)))
}

pub(crate) fn finish_sharing(site: &mut Site<'_, '_, '_>) -> Result<Expr> {
    let ty = site.element_type()?;
    let mut attributes = site.types.record(ty).into_iter().flat_map(|record| &record.attributes);
    if !attributes.any(|attribute| attribute.name == "nodetrackrwinputsharing") {
        return Err(Error::invalid("'FinishedCrossGroupSharing' needs a record that is tracked")
            .with_help(format!("mark '{}' [NodeTrackRWInputSharing]", site.types.display(ty))));
    }
    site.operation(Op::FinishedCrossGroupSharing)
}

pub(crate) fn allocate(site: &mut Site<'_, '_, '_>, scope: RecordScope) -> Result<Place> {
    let records = site.f.allocate_records(output(site)?, site.data(0)?, scope);
    Ok(Place::Value(Value::Object(ObjectValue::Records(records))))
}

pub(crate) fn increment(site: &mut Site<'_, '_, '_>, scope: RecordScope) -> Result<()> {
    site.f.increment_output_count(output(site)?, site.data(0)?, scope);
    Ok(())
}

pub(crate) fn output_at(site: &mut Site<'_, '_, '_>) -> Result<Place> {
    let Value::Object(ObjectValue::NodeOutputs(outputs)) = site.receiver()? else {
        return Err(site.wrong_receiver());
    };
    let output = site.f.node_output_at(outputs, site.data(0)?);
    Ok(Place::Value(Value::Object(ObjectValue::NodeOutput(output))))
}

fn output(site: &mut Site<'_, '_, '_>) -> Result<NodeOutput> {
    match site.receiver()? {
        Value::Object(ObjectValue::NodeOutput(output)) => Ok(output),
        _ => Err(site.wrong_receiver()),
    }
}
