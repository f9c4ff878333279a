//! The tables that `dxpack dump` prints for a library.

use std::fmt::{self, Formatter};

use super::tables::{in_words, registers, section, shown_if};
use crate::container::parts::{
    FunctionFlags, IoAttribute, NodeAttribute, RdatFunction, RdatNodeIo, RuntimeData,
};
use crate::info::{SubobjectKind, unmangled};
use crate::support::terminal::{Escaped, joined, table};

pub(super) fn write_library(f: &mut Formatter<'_>, library: &RuntimeData) -> fmt::Result {
    let resources = library.resources.iter().enumerate().map(|(nth, resource)| {
        [
            format!("#{nth}"),
            resource.name.clone(),
            registers(resource.class.known(), resource.first_register, resource.last_register),
            shown_if(resource.space != u32::MAX, resource.space),
            resource.class.to_string(),
            resource.kind.to_string(),
            shown_if(!resource.flags.is_empty(), resource.flags),
        ]
    });
    let heading = ["", "name", "registers", "space", "class", "kind", "flags"];
    section(f, "Bindings", heading, resources)?;

    let exports = library.functions.iter().map(|function| {
        [
            function.unmangled_name.clone(),
            function.stage.to_string(),
            function.min_shader_model.to_string(),
            shown_if(function.payload_bytes != 0, function.payload_bytes),
            shown_if(function.attribute_bytes != 0, function.attribute_bytes),
            joined(function.resources.iter().map(|nth| format!("#{nth}")), " "),
            shown_if(!function.features.is_empty(), function.features),
        ]
    });
    let heading = ["name", "stage", "model", "payload", "attributes", "bindings", "features"];
    section(f, "Exports", heading, exports)?;
    section(f, "Imports", ["name"], library.imports.iter().map(|name| [unmangled(name).into()]))?;

    let groups = library.subobjects.iter().filter_map(|subobject| match &subobject.kind {
        SubobjectKind::HitGroup { kind, any_hit, closest_hit, intersection } => Some(
            [&subobject.name, &kind.to_string(), closest_hit, any_hit, intersection]
                .map(Clone::clone),
        ),
        _ => None,
    });
    section(f, "Hit groups", ["name", "kind", "closest hit", "any hit", "intersection"], groups)?;
    let others = library.subobjects.iter();
    let others =
        others.filter(|subobject| !matches!(subobject.kind, SubobjectKind::HitGroup { .. }));
    let others = others.map(|subobject| [subobject.name.clone(), subobject.kind.to_string()]);
    section(f, "Subobjects", ["name", "contents"], others)?;
    library.functions.iter().try_for_each(|function| write_node(f, function))
}

fn write_node(f: &mut Formatter<'_>, function: &RdatFunction) -> fmt::Result {
    let Some(details) = &function.details else { return Ok(()) };
    let Some(node) = &details.node else { return Ok(()) };
    let entry = shown_if(details.flags.contains(FunctionFlags::PROGRAM_ENTRY), ", program entry");
    writeln!(f, "\nNode {} ({} launch{entry})", Escaped(&function.unmangled_name), node.launch)?;
    for attribute in &node.attributes {
        let words = match attribute {
            NodeAttribute::Id(id) => format!("id {id}"),
            NodeAttribute::SharesInputOf(id) => format!("shares the input of {id}"),
            other => in_words(other),
        };
        writeln!(f, "  {}", Escaped(&words))?;
    }
    let attribute = |attribute: &IoAttribute| match attribute {
        IoAttribute::Target(id) => format!("to {id}"),
        other => in_words(other),
    };
    let row =
        |io: &RdatNodeIo| [io.flags.to_string(), joined(io.attributes.iter().map(attribute), ", ")];
    table(f, ["records", "properties"], node.inputs.iter().chain(&node.outputs).map(row))
}
