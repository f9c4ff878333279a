//! The tables that `dxpack dump` prints for a library.

use std::fmt::{self, Formatter};

use super::plain::{in_words, registers, section, shown_if};
use crate::info::{SubobjectKind, unmangled};
use crate::parts::{
    FunctionFlags, IoAttribute, NodeAttribute, RdatFunction, RdatNodeIo, RuntimeData,
};
use crate::terminal::{Escaped, joined, table};

pub(super) fn write_library(f: &mut Formatter<'_>, library: &RuntimeData) -> fmt::Result {
    let resources = library.resources.iter().enumerate().map(|(nth, it)| {
        [
            format!("#{nth}"),
            it.name.clone(),
            registers(it.class.known(), it.first_register, it.last_register),
            shown_if(it.space != u32::MAX, it.space),
            it.class.to_string(),
            it.kind.to_string(),
            shown_if(!it.flags.is_empty(), it.flags),
        ]
    });
    let heading = ["", "name", "registers", "space", "class", "kind", "flags"];
    section(f, "Bindings", heading, resources)?;

    let exports = library.functions.iter().map(|it| {
        [
            it.unmangled_name.clone(),
            it.stage.to_string(),
            it.min_shader_model.to_string(),
            shown_if(it.payload_bytes != 0, it.payload_bytes),
            shown_if(it.attribute_bytes != 0, it.attribute_bytes),
            joined(it.resources.iter().map(|nth| format!("#{nth}")), " "),
            shown_if(!it.features.is_empty(), it.features),
        ]
    });
    let heading = ["name", "stage", "model", "payload", "attributes", "bindings", "features"];
    section(f, "Exports", heading, exports)?;
    section(f, "Imports", ["name"], library.imports.iter().map(|it| [unmangled(it).into()]))?;

    let groups = library.subobjects.iter().filter_map(|it| match &it.kind {
        SubobjectKind::HitGroup { kind, any_hit, closest_hit, intersection } => Some(
            [&it.name, &kind.to_string(), closest_hit, any_hit, intersection].map(Clone::clone),
        ),
        _ => None,
    });
    section(f, "Hit groups", ["name", "kind", "closest hit", "any hit", "intersection"], groups)?;
    let others = library.subobjects.iter();
    let others = others.filter(|it| !matches!(it.kind, SubobjectKind::HitGroup { .. }));
    let others = others.map(|it| [it.name.clone(), it.kind.to_string()]);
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
