//! Comments on how a shader's inputs are interpolated, and on which outputs each affects.

use super::comments::Comments;
use crate::info::{
    Entry, Interpolation, ScalarSet, ShaderStage, SignatureKind, TableShape, scalar_count,
};
use crate::support::terminal::joined;

pub(super) fn describe_signatures(comments: &mut Comments, entry: &Entry) {
    let titles = match entry.stage {
        ShaderStage::Mesh => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    let signatures = [&entry.inputs, &entry.outputs, &entry.patch_constants];
    for (title, elements) in
        titles.iter().zip(signatures).filter(|(_, elements)| !elements.is_empty())
    {
        comments.heading(format_args!("{title} signature:"));
        comments.line("Name                 Index             InterpMode DynIdx");
        comments.line("-------------------- ----- ---------------------- ------");
        for element in elements {
            let (name, index) = (&element.semantic, element.indices.first().unwrap_or(&0));
            let (mode, indexed) = (
                mode_name(element.interpolation),
                element.dynamically_indexed.swizzle().replace('-', ""),
            );
            comments.line(format_args!("{name:20} {index:5} {mode:>22} {indexed:>6}"));
        }
    }
}

fn mode_name(mode: Interpolation) -> &'static str {
    match mode {
        Interpolation::Undefined => "",
        Interpolation::Constant => "nointerpolation",
        Interpolation::Linear => "linear",
        Interpolation::LinearCentroid => "centroid",
        Interpolation::NoPerspective => "noperspective",
        Interpolation::NoPerspectiveCentroid => "noperspective centroid",
        Interpolation::LinearSample => "sample",
        Interpolation::NoPerspectiveSample => "noperspective sample",
    }
}

pub(super) fn describe_dependencies(comments: &mut Comments, entry: &Entry) {
    let Some(dependencies) = &entry.dependencies else { return };
    comments.heading("ViewId state:");
    describe_counts(comments, entry);

    let is_geometry = entry.stage == ShaderStage::Geometry;
    let shapes =
        TableShape::of(entry.stage).filter(|shape| !is_geometry || shape.output_scalars(entry) > 0);
    let outputs_name = |shape: TableShape| match (shape.to, entry.stage) {
        (_, ShaderStage::Geometry) => format!("Outputs for Stream {}", shape.stream),
        (SignatureKind::PatchConstant, ShaderStage::Mesh) => "Primitive Outputs".into(),
        (SignatureKind::PatchConstant, _) => "PCOutputs".into(),
        _ => "Outputs".into(),
    };
    for shape in shapes.clone().filter(|shape| shape.has_view_id()) {
        let scalars = joined(dependencies.table(shape).view_id.iter(), ", ");
        comments.line(format_args!("{} dependent on ViewId: {{ {scalars} }}", outputs_name(shape)));
    }
    for shape in shapes {
        let inputs_name = if shape.from == SignatureKind::Input { "Inputs" } else { "PCInputs" };
        comments.line(format_args!(
            "{inputs_name} contributing to computation of {}:",
            outputs_name(shape)
        ));
        let rows = &dependencies.table(shape).inputs;
        let affected = ScalarSet::from_bits(rows.iter().fold(0, |all, row| all | row.bits()));
        for output in affected.iter() {
            let inputs = (0..rows.len()).filter(|&input| rows[input].bits() >> output & 1 == 1);
            comments.line(format_args!(
                "  output {output} depends on inputs: {{ {} }}",
                joined(inputs, ", ")
            ));
        }
    }
    comments.blank();
}

fn describe_counts(comments: &mut Comments, entry: &Entry) {
    let (inputs, others) =
        (scalar_count(&entry.inputs, 0), scalar_count(&entry.patch_constants, 0));
    let outputs = |stream| scalar_count(&entry.outputs, stream);
    let rest = match entry.stage {
        ShaderStage::Geometry => {
            format!(" per stream: {{ {} }}", joined((0..4).map(outputs), ", "))
        }
        ShaderStage::Hull | ShaderStage::Domain => {
            format!(": {}, patchconst: {others}", outputs(0))
        }
        ShaderStage::Mesh => format!(": {}, primitive outputs: {others}", outputs(0)),
        _ => format!(": {}", outputs(0)),
    };
    comments.line(format_args!("Number of inputs: {inputs}, outputs{rest}"));
}
