//! Comments on a library's subobjects.

use bitflags::Flags;

use super::comments::Comments;
use crate::info::{HitGroupKind, Subobject, SubobjectKind};
use crate::support::terminal::joined;

pub(super) fn describe(comments: &mut Comments, subobjects: &[Subobject]) {
    if subobjects.is_empty() {
        return;
    }
    comments.heading("Subobjects:");
    for Subobject { name, kind } in subobjects {
        comments.line(format_args!(" {} {name} = {{ {} }};", type_name(kind), fields(kind)));
    }
    comments.blank();
}

/// As in HLSL.
fn type_name(kind: &SubobjectKind) -> &'static str {
    match kind {
        SubobjectKind::StateObjectConfig(_) => "StateObjectConfig",
        SubobjectKind::GlobalRootSignature(_) => "GlobalRootSignature",
        SubobjectKind::LocalRootSignature(_) => "LocalRootSignature",
        SubobjectKind::Association { .. } => "SubobjectToExportsAssociation",
        SubobjectKind::ShaderConfig { .. } => "RaytracingShaderConfig",
        SubobjectKind::PipelineConfig { .. } => "RaytracingPipelineConfig",
        SubobjectKind::PipelineConfig1 { .. } => "RaytracingPipelineConfig1",
        SubobjectKind::HitGroup { .. } => "HitGroup",
        SubobjectKind::Unknown { .. } => "<invalid kind>",
    }
}

fn fields(kind: &SubobjectKind) -> String {
    match kind {
        SubobjectKind::StateObjectConfig(flags) => flag_names("STATE_OBJECT_FLAG", flags),
        SubobjectKind::GlobalRootSignature(bytes) | SubobjectKind::LocalRootSignature(bytes) => {
            format!("<{} bytes>", bytes.len())
        }
        SubobjectKind::Association { subobject, exports } => {
            let exports = joined(exports.iter().map(|export| format!("\"{export}\"")), ", ");
            format!("\"{subobject}\", {{ {exports} }} ")
        }
        SubobjectKind::ShaderConfig {
            max_payload_bytes: payload,
            max_attribute_bytes: attributes,
        } => {
            format!("MaxPayloadSizeInBytes = {payload}, MaxAttributeSizeInBytes = {attributes}")
        }
        SubobjectKind::PipelineConfig { max_recursion_depth: depth } => {
            format!("MaxTraceRecursionDepth = {depth}")
        }
        SubobjectKind::PipelineConfig1 { max_recursion_depth: depth, flags } => {
            let flags = flag_names("RAYTRACING_PIPELINE_FLAG", flags);
            format!("MaxTraceRecursionDepth = {depth}, Flags = {flags}")
        }
        SubobjectKind::HitGroup { kind, any_hit, closest_hit, intersection } => {
            let kind =
                if *kind == HitGroupKind::Triangles { "Triangle" } else { "ProceduralPrimitive" };
            format!(
                "HitGroupType = {kind}, Anyhit = \"{any_hit}\", Closesthit = \"{closest_hit}\", \
                 Intersection = \"{intersection}\""
            )
        }
        SubobjectKind::Unknown { fields, .. } => joined(fields, ", "),
    }
}

fn flag_names(prefix: &str, flags: &impl Flags) -> String {
    let names = joined(flags.iter_names().map(|(name, _)| format!("{prefix}_{name}")), " | ");
    if names.is_empty() { "0".into() } else { names }
}
