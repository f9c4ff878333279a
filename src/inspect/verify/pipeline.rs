//! Checks containers as the stages of one pipeline.

use std::fmt::Display;

use super::linkage::Link;
use super::{Fault, FaultKind, Report, root_signature_fault, structure};
use crate::container::parts::{BindingType, PsvBinding, PsvStage, Signature, SignatureRow};
use crate::container::root_signature::{Access, ShaderBinding};
use crate::info::ShaderStage::{self, Amplification, Domain, Geometry, Hull, Mesh, Pixel, Vertex};
use crate::support::limits;
use crate::{Container, PartName};

/// The order in which stages run.
const ORDER: [ShaderStage; 7] = [Vertex, Hull, Domain, Geometry, Amplification, Mesh, Pixel];

#[derive(Clone, Copy)]
struct Stage<'a> {
    kind: ShaderStage,
    container: &'a Container<'a>,
}

/// Checks that shaders, given in any order, fit together as the stages of one pipeline.
///
/// A root signature in a container of its own is checked against every stage's bindings.
/// Faults within one container are left to [`verify`](crate::verify).
pub fn verify_pipeline(containers: &[Container<'_>]) -> Report {
    let mut report = Report::default();
    let mut stages = Vec::new();
    for container in containers {
        match container.stage() {
            Some(kind) if !structure::is_debug_only(container) => {
                stages.push(Stage { kind, container });
            }
            None if container.part(PartName::RTS0).is_some() && container.program() == Ok(None) => {
            }
            _ => report.fail([linkage(
                "one of the files is neither a shader of a known stage nor a root signature",
                "give the files of one pipeline, one for each stage",
            )]),
        }
    }
    stages.sort_by_key(|stage| (ORDER.iter().position(|&kind| kind == stage.kind), stage.kind));

    let order_faults: Vec<_> =
        stages.windows(2).filter_map(|pair| order_fault(pair[0].kind, pair[1].kind)).collect();
    if order_faults.is_empty() {
        report.warn(missing_stages(&stages));
        for pair in stages.windows(2) {
            check_properties(pair[0], pair[1], &mut report);
            if check_signatures(pair[0], pair[1], &mut report).is_none() {
                let (writer, reader) = (pair[0].kind, pair[1].kind);
                let message = format!(
                    "the {writer} and {reader} shaders cannot be compared: a signature is damaged"
                );
                report.fail([linkage(message, "verify each of them on its own")]);
            }
        }
    }
    report.fail(order_faults);
    check_root_signature(containers, &stages, &mut report);
    report
}

fn linkage(message: impl Display, help: &str) -> Fault {
    Fault::new(FaultKind::Linkage, message, help)
}

/// Why `next` cannot be the stage after `first`.
fn order_fault(first: ShaderStage, next: ShaderStage) -> Option<Fault> {
    let message = match (first, next) {
        (Vertex, Hull | Geometry | Pixel)
        | (Hull, Domain)
        | (Domain, Geometry | Pixel)
        | (Geometry | Mesh, Pixel)
        | (Amplification, Mesh) => return None,
        _ if first == next => format!("there is more than one {first} shader"),
        (Hull, Geometry | Pixel) => "the hull shader has no domain shader after it".into(),
        (Vertex, Domain) => "the domain shader has no hull shader before it".into(),
        (Amplification, Pixel) => "the amplification shader has no mesh shader after it".into(),
        _ => format!("{first} and {next} shaders cannot be in one pipeline"),
    };
    Some(linkage(message, "give the files of one pipeline, one for each stage"))
}

/// A run of stages can be checked on its own, though Direct3D needs the rest too.
fn missing_stages(stages: &[Stage<'_>]) -> Vec<Fault> {
    let help = "give every stage of the pipeline to have all of its links checked";
    let mut warnings = Vec::new();
    if let Some(first @ (Hull | Domain | Geometry | Pixel)) = stages.first().map(|stage| stage.kind)
    {
        warnings.push(linkage(format!("nothing feeds the {first} shader"), help));
    }
    if let Some(last @ (Hull | Amplification)) = stages.last().map(|stage| stage.kind) {
        warnings.push(linkage(format!("nothing follows the {last} shader"), help));
    }
    let legacy = stages.iter().filter(|stage| structure::is_legacy(stage.container)).count();
    if legacy != 0 && legacy != stages.len() {
        let message = "some stages are DXIL, and others Shader Model 4 or 5";
        warnings.push(linkage(message, "compile all the stages with one compiler"));
    }
    warnings
}

fn rows(signature: crate::Result<Option<Signature<'_>>>) -> Option<Vec<SignatureRow<'_>>> {
    signature.ok().map(|signature| signature.map_or(Vec::new(), |present| present.rows))
}

/// Returns `None` where a signature is damaged.
fn check_signatures(writer: Stage<'_>, reader: Stage<'_>, report: &mut Report) -> Option<()> {
    let outputs = rows(writer.container.output_signature())?;
    let constants = rows(writer.container.patch_constant_signature())?;
    let inputs = rows(reader.container.input_signature())?;
    let read_constants = rows(reader.container.patch_constant_signature())?;
    let link = |written, [name, legacy_name]: [PartName; 2], read| {
        let part = if reader.container.part(name).is_some() { name } else { legacy_name };
        Link { writer: writer.kind, written, reader: reader.kind, part, read }
    };

    // The pipeline's description picks the stream to rasterize, so any one may be it.
    let streams = (0..if writer.kind == Geometry { 4 } else { 1 }).map(|stream| {
        let vertices = outputs.iter().filter(|row| row.stream == stream);
        let primitives = constants.iter().filter(|_| writer.kind == Mesh);
        link(vertices.chain(primitives).collect(), [PartName::ISG1, PartName::ISGN], &inputs)
    });
    let vertices = streams.min_by_key(|link| (link.written.is_empty(), link.faults().len()));
    let patches = (reader.kind == Domain).then(|| {
        link(constants.iter().collect(), [PartName::PSG1, PartName::PCSG], &read_constants)
    });
    for link in vertices.iter().chain(&patches) {
        report.fail(link.faults());
        report.warn(link.warnings());
    }
    Some(())
}

/// What PSV0 says of both ends: a patch's shape, and a payload's size.
fn check_properties(writer: Stage<'_>, reader: Stage<'_>, report: &mut Report) {
    let properties = [writer, reader].map(|stage| Some(stage.container.psv().ok()??.properties));
    let mut agree = |field: &str, what: &str, given: String, taken: String| {
        let message = format!(
            "the {} shader's {what} is {taken}, but the {} shader's is {given}",
            reader.kind, writer.kind
        );
        let fault = linkage(message, "declare it alike in both stages").in_part(PartName::PSV0);
        let fault = fault.in_field(format!("properties.{}.{field}", reader.kind));
        report.fail((given != taken).then(|| fault.with_values(&given, &taken)));
    };
    match properties {
        [
            Some(PsvStage::Hull { output_control_points: given, domain: made, .. }),
            Some(PsvStage::Domain { input_control_points: taken, domain, .. }),
        ] => {
            agree("domain", "domain", made.to_string(), domain.to_string());
            // A domain shader need not declare the patch.
            if taken != 0 {
                let what = "number of control points";
                agree("input_control_points", what, given.to_string(), taken.to_string());
            }
        }
        [
            Some(PsvStage::Amplification { payload_bytes: given }),
            Some(PsvStage::Mesh { payload_bytes: taken @ 1.., .. }),
        ] => agree("payload_bytes", "payload size", given.to_string(), taken.to_string()),
        _ => {}
    }
}

/// A root signature of its own overrides those in the shaders, which otherwise have to agree.
fn check_root_signature(containers: &[Container<'_>], stages: &[Stage<'_>], report: &mut Report) {
    let (alone, embedded): (Vec<_>, Vec<_>) = containers
        .iter()
        .filter(|container| container.part(PartName::RTS0).is_some())
        .partition(|container| container.stage().is_none());
    let holders = if alone.is_empty() { &embedded } else { &alone };
    let Some(first) = holders.first() else { return };
    if holders.iter().any(|other| other.part(PartName::RTS0) != first.part(PartName::RTS0)) {
        let message = "the files hold different root signatures, so none was checked against all";
        let help = "use one for every stage, or give the pipeline's own as one more file";
        return report.warn([Fault::new(FaultKind::RootSignature, message, help)]);
    }
    let Ok(Some(signature)) = first.root_signature() else { return };
    for stage in stages.iter().take(ORDER.len()) {
        let features = stage.container.features().ok().flatten().unwrap_or_default();
        let mut errors = signature.heap_faults(stage.kind, features);
        // A stage that holds it has had its bindings checked on its own.
        let holds_it = stage.container.part(PartName::RTS0) == first.part(PartName::RTS0);
        if let (false, Ok(Some(psv))) = (holds_it, stage.container.psv()) {
            let bindings = psv.bindings.iter().filter_map(binding);
            errors.extend(signature.binding_faults(stage.kind, bindings).take(limits::FAULTS));
        }
        // The application may well pass another signature than one that another stage holds.
        match errors.iter().map(root_signature_fault) {
            faults if alone.is_empty() && !holds_it => report.warn(faults),
            faults => report.fail(faults),
        }
    }
}

fn binding(stored: &PsvBinding) -> Option<ShaderBinding> {
    let kind = stored.binding_type.known()?;
    let access = match kind {
        BindingType::SrvTyped | BindingType::UavTyped => Access::Typed,
        BindingType::UavStructuredWithCounter => Access::Counted,
        _ => Access::Plain,
    };
    let PsvBinding { space, first_register: first, last_register: last, .. } = *stored;
    Some(ShaderBinding { class: kind.class(), access, space, first, last })
}
