//! Comments on what PSV0 tells the runtime.

use super::comments::Comments;
use crate::container::parts::{Psv, PsvStage, RecordSize};
use crate::info::{InputPrimitive, ShaderStage, TessellatorDomain, TessellatorOutput, Topology};

/// `stage` is that of the program, since the oldest record does not have its own.
pub(super) fn describe(comments: &mut Comments, psv: &Psv<'_>, stage: Option<ShaderStage>) {
    use ShaderStage::{Amplification, Compute, Mesh};
    let has = |size: RecordSize| psv.record_size >= size.bytes();
    let stage = psv.stage.map_or(stage, |stage| stage.known());
    comments.heading("Pipeline Runtime Information: ");
    comments.unindented_line("PSVRuntimeInfo:");
    if let Some(stage) = stage.filter(|&stage| stage != ShaderStage::Library) {
        comments.line(format_args!("{stage:?} Shader"));
    }
    describe_stage(comments, &psv.properties);
    if matches!(stage, Some(Compute | Amplification | Mesh)) && has(RecordSize::Threads) {
        let [x, y, z] = psv.num_threads;
        comments.line(format_args!("NumThreads=({x},{y},{z})"));
        if has(RecordSize::GroupShared) {
            comments.line(format_args!("NumBytesGroupSharedMemory: {}", psv.group_shared_bytes));
        }
    }
    if psv.min_wave_size == psv.max_wave_size {
        comments.line(format_args!("WaveSize={}", psv.min_wave_size));
    } else {
        comments.line(format_args!("MinimumExpectedWaveLaneCount: {}", psv.min_wave_size));
        comments.line(format_args!("MaximumExpectedWaveLaneCount: {}", psv.max_wave_size));
    }
    if has(RecordSize::Signatures) {
        comments.line(format_args!("UsesViewID: {}", psv.uses_view_id));
        comments.line(format_args!("SigInputElements: {}", psv.inputs.len()));
        comments.line(format_args!("SigOutputElements: {}", psv.outputs.len()));
        comments.line(format_args!("SigPatchConstOrPrimElements: {}", psv.patch_constants.len()));
        comments.line(format_args!("SigInputVectors: {}", psv.input_registers));
        for (stream, registers) in psv.output_registers.iter().enumerate() {
            comments.line(format_args!("SigOutputVectors[{stream}]: {registers}"));
        }
    }
    if has(RecordSize::EntryName) {
        comments.line(format_args!("EntryFunctionName: {}", psv.entry_name));
    }
    comments.blank();
}

fn describe_stage(comments: &mut Comments, properties: &PsvStage) {
    let mut field =
        |name: &str, value: &dyn std::fmt::Display| comments.line(format_args!("{name}={value}"));
    match *properties {
        PsvStage::Vertex { writes_position } => {
            field("OutputPositionPresent", &u8::from(writes_position))
        }
        PsvStage::Hull { input_control_points, output_control_points, domain, output, .. } => {
            field("InputControlPointCount", &input_control_points);
            field("OutputControlPointCount", &output_control_points);
            field("Domain", &domain.known().map_or(INVALID, domain_name));
            field("OutputPrimitive", &output.known().map_or(INVALID, output_name));
        }
        PsvStage::Domain { input_control_points, writes_position, .. } => {
            field("InputControlPointCount", &input_control_points);
            field("OutputPositionPresent", &u8::from(writes_position));
        }
        PsvStage::Geometry { input, topology, stream_mask, writes_position, .. } => {
            field("InputPrimitive", &input.known().map_or(INVALID.into(), input_name));
            field("OutputTopology", &topology.known().map_or(INVALID, topology_name));
            field("OutputStreamMask", &stream_mask);
            field("OutputPositionPresent", &u8::from(writes_position));
        }
        PsvStage::Pixel { writes_depth, runs_per_sample } => {
            field("DepthOutput", &u8::from(writes_depth));
            field("SampleFrequency", &u8::from(runs_per_sample));
        }
        PsvStage::Mesh { topology, .. } => {
            field("MeshOutputTopology", &topology.to_string().to_lowercase())
        }
        PsvStage::Amplification { .. } | PsvStage::None | PsvStage::Unknown { .. } => {}
    }
}

const INVALID: &str = "invalid";

fn domain_name(domain: TessellatorDomain) -> &'static str {
    match domain {
        TessellatorDomain::Isoline => "isoline",
        TessellatorDomain::Triangle => "tri",
        TessellatorDomain::Quad => "quad",
    }
}

fn output_name(output: TessellatorOutput) -> &'static str {
    match output {
        TessellatorOutput::Point => "point",
        TessellatorOutput::Line => "line",
        TessellatorOutput::TriangleClockwise => "triangle_cw",
        TessellatorOutput::TriangleCounterclockwise => "triangle_ccw",
    }
}

fn input_name(input: InputPrimitive) -> String {
    match input {
        InputPrimitive::Undefined => INVALID.into(),
        _ => input.to_string().replace("WithAdjacency", "adj").to_lowercase(),
    }
}

fn topology_name(topology: Topology) -> &'static str {
    match topology {
        Topology::PointList => "point",
        Topology::LineStrip => "line",
        Topology::TriangleStrip => "triangle",
        Topology::Undefined | Topology::LineList | Topology::TriangleList => INVALID,
    }
}
