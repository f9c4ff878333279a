//! Comments on a container's features, signatures and hash.

use super::comments::Comments;
use crate::Container;
use crate::container::parts::{HashFlags, RegisterType, Signature, SignatureRow, SystemValue};
use crate::info::{ComponentMask, Features};

/// By the number of the bit.
const REQUIRED_FEATURES: [&str; 33] = [
    "Double-precision floating point",
    "Raw and Structured buffers",
    "UAVs at every shader stage",
    "64 UAV slots",
    "Minimum-precision data types",
    "Double-precision extensions for 11.1",
    "Shader extensions for 11.1",
    "Comparison filtering for feature level 9",
    "Tiled resources",
    "PS Output Stencil Ref",
    "PS Inner Coverage",
    "Typed UAV Load Additional Formats",
    "Raster Ordered UAVs",
    "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    "Wave level operations",
    "64-Bit integer",
    "View Instancing",
    "Barycentrics",
    "Use native low precision",
    "Shading Rate",
    "Raytracing tier 1.1 features",
    "Sampler feedback",
    "64-bit Atomics on Typed Resources",
    "64-bit Atomics on Group Shared",
    "Derivatives in mesh and amplification shaders",
    "Resource descriptor heap indexing",
    "Sampler descriptor heap indexing",
    "Wave Matrix",
    "64-bit Atomics on Heap Resources",
    "Advanced Texture Ops",
    "Writeable MSAA Textures",
    "SampleCmp with gradient or bias",
    "Extended command info",
];

const OPTIONAL_FEATURES: [(Features, &str); 2] = [
    (Features::USES_DERIVATIVES, "Function uses derivatives"),
    (Features::REQUIRES_GROUP, "Function requires visible group"),
];

pub(super) fn describe(comments: &mut Comments, container: &Container<'_>) {
    let features = comments.readable(container.features()).flatten();
    if let Some(features) = features.filter(|features| !features.is_empty()) {
        describe_features(comments, features);
    }
    for (title, signature) in [
        ("Input", container.input_signature()),
        ("Output", container.output_signature()),
        ("Patch Constant", container.patch_constant_signature()),
    ] {
        if let Some(signature) = comments.readable(signature).flatten() {
            describe_signature(comments, title, &signature);
        }
    }
    let debug_name = comments.readable(container.debug_name()).flatten();
    if let Some(debug_name) = debug_name.filter(|debug_name| !debug_name.name.is_empty()) {
        comments.line(format_args!("shader debug name: {}", debug_name.name));
    }
    if let Some(hash) = comments.readable(container.shader_hash()).flatten() {
        let includes_source = hash.flags.contains(HashFlags::INCLUDES_SOURCE);
        let note = if includes_source { " (includes source)" } else { "" };
        comments.line(format_args!("shader hash: {}{note}", hex::encode(hash.md5)));
    }
}

fn describe_features(comments: &mut Comments, features: Features) {
    comments.blank();
    comments.line("Note: shader requires additional functionality:");
    for (bit, name) in REQUIRED_FEATURES.iter().enumerate() {
        if features.bits() >> bit & 1 == 1 {
            comments.line(format_args!("      {name}"));
        }
    }
    comments.blank();
    if OPTIONAL_FEATURES.iter().any(|&(flag, _)| features.contains(flag)) {
        comments.line("Note: shader has optional feature flags set:");
        for (_, name) in OPTIONAL_FEATURES.iter().filter(|&&(flag, _)| features.contains(flag)) {
            comments.line(format_args!("      {name}"));
        }
        comments.blank();
    }
}

fn describe_signature(comments: &mut Comments, title: &str, signature: &Signature<'_>) {
    comments.heading(format_args!("{title} signature:"));
    comments.line("Name                 Index   Mask Register SysValue  Format   Used");
    comments.line("-------------------- ----- ------ -------- -------- ------- ------");
    if signature.rows.is_empty() {
        return comments.line("no parameters");
    }
    let has_streams = signature.rows.iter().any(|row| row.stream != 0);
    for row in &signature.rows {
        let stream = if has_streams { format!("m{}:", row.stream) } else { String::new() };
        // An input's mask says what is read, and an output's what is never written.
        let used =
            if title == "Input" { row.read_write_mask.bits() } else { !row.read_write_mask.bits() };
        let (place, used) = match row.register {
            Some(register) => (
                format!("{} {register:8}", components(row.mask)),
                components(ComponentMask::from_bits_retain(used)),
            ),
            None => (
                format!(" N/A {:>8}", special_register(row)),
                if used == 0 { "NO" } else { "YES" }.into(),
            ),
        };
        let (name, index) = (stream + &row.semantic, row.index);
        let system_value = row.system_value.known().map_or("NONE", system_value);
        let format = row.component_type.known().map_or("unknown", format);
        comments.line(format_args!(
            "{name:20} {index:5}   {place}{system_value:>9}{format:>8}{used:>7}"
        ));
    }
    comments.blank();
}

/// Such as `x zw`.
fn components(mask: ComponentMask) -> String {
    let letter = |(bit, letter)| if mask.bits() >> bit & 1 == 1 { letter } else { ' ' };
    "xyzw".char_indices().map(letter).collect()
}

/// What stands for the register of a value that has none.
fn special_register(row: &SignatureRow<'_>) -> &'static str {
    match row.semantic.to_ascii_lowercase().as_str() {
        "sv_depth" => "oDepth",
        "sv_depthgreaterequal" => "oDepthGE",
        "sv_depthlessequal" => "oDepthLE",
        "sv_coverage" => "oMask",
        "sv_stencilref" => "   oStencilRef",
        _ if row.system_value == SystemValue::PrimitiveId => "primID",
        _ => "special",
    }
}

fn system_value(value: SystemValue) -> &'static str {
    match value {
        SystemValue::None => "NONE",
        SystemValue::Position => "POS",
        SystemValue::ClipDistance => "CLIPDST",
        SystemValue::CullDistance => "CULLDST",
        SystemValue::RenderTargetArrayIndex => "RTINDEX",
        SystemValue::ViewportArrayIndex => "VPINDEX",
        SystemValue::VertexId => "VERTID",
        SystemValue::PrimitiveId => "PRIMID",
        SystemValue::InstanceId => "INSTID",
        SystemValue::IsFrontFace => "FFACE",
        SystemValue::SampleIndex => "SAMPLE",
        SystemValue::QuadEdgeTessFactor => "QUADEDGE",
        SystemValue::QuadInsideTessFactor => "QUADINT",
        SystemValue::TriangleEdgeTessFactor => "TRIEDGE",
        SystemValue::TriangleInsideTessFactor => "TRIINT",
        SystemValue::LineDetailTessFactor => "LINEDET",
        SystemValue::LineDensityTessFactor => "LINEDEN",
        SystemValue::Barycentrics => "BARYCEN",
        SystemValue::ShadingRate => "SHDINGRATE",
        SystemValue::CullPrimitive => "CULLPRIM",
        SystemValue::Target => "TARGET",
        SystemValue::Depth => "DEPTH",
        SystemValue::Coverage => "COVERAGE",
        SystemValue::DepthGreaterEqual => "DEPTHGE",
        SystemValue::DepthLessEqual => "DEPTHLE",
        SystemValue::StencilRef => "STENCILREF",
        SystemValue::InnerCoverage => "INNERCOV",
    }
}

fn format(ty: RegisterType) -> &'static str {
    match ty {
        RegisterType::Unknown => "unknown",
        RegisterType::U32 => "uint",
        RegisterType::I32 => "int",
        RegisterType::F32 => "float",
        RegisterType::U16 => "uint16",
        RegisterType::I16 => "int16",
        RegisterType::F16 => "fp16",
        RegisterType::U64 => "uint64",
        RegisterType::I64 => "int64",
        RegisterType::F64 => "double",
    }
}
