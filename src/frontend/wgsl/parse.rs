//! naga's front ends and validator, with their errors turned into ours.

use std::error::Error as _;
use std::fmt::Write as _;

use naga::front::{glsl, spv, wgsl};
use naga::valid::{self, Capabilities, ValidationError, ValidationFlags, Validator};
use naga::{Module, WithSpan};

use super::failure::{Failure, Result};
use super::nesting::Depth;
use crate::frontend::Source;
use crate::info::ShaderStage;
use crate::{Error, ErrorKind};

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// Checks the limits, and tells how much stack naga needs.
pub(super) fn measure(source: Source<'_>) -> Result<Depth> {
    match source {
        Source::SpirV(bytes) => Ok(Depth::of_spirv(bytes)),
        _ => Depth::of_text(source.text().unwrap_or_default()),
    }
}

pub(super) fn parse(source: Source<'_>) -> Result<Module> {
    let text = source.text().unwrap_or_default();
    match source {
        Source::Glsl(_, stage) => parse_glsl(text, stage),
        Source::SpirV(bytes) => parse_spirv(bytes),
        _ => wgsl::parse_str(text).map_err(|error| wgsl_failure(&error)),
    }
}

fn wgsl_failure(error: &wgsl::ParseError) -> Failure {
    let mut message = error.message().to_owned();
    for (_, label) in error.labels().filter(|(_, label)| !label.is_empty()) {
        if !message.contains(label) {
            let _ = write!(message, "; {label}");
        }
    }
    let span = error.labels().next().map(|(span, _)| span).unwrap_or_default();
    let failure = Failure::invalid(message).at(span);
    let notes = Vec::from_iter(error.notes()).join("; ");
    if notes.is_empty() { failure } else { failure.with_help(notes) }
}

fn parse_glsl(text: &str, stage: ShaderStage) -> Result<Module> {
    let stage = match stage {
        ShaderStage::Vertex => naga::ShaderStage::Vertex,
        ShaderStage::Pixel => naga::ShaderStage::Fragment,
        ShaderStage::Compute => naga::ShaderStage::Compute,
        _ => return Err(Failure::unsupported(format_args!("GLSL for the {stage} stage"))),
    };
    glsl::Frontend::default().parse(&stage.into(), text).map_err(|all| match all.errors.first() {
        Some(first) => Failure::invalid(first.kind.to_string()).at(first.meta),
        None => Failure::invalid("the GLSL is not valid"),
    })
}

fn parse_spirv(bytes: &[u8]) -> Result<Module> {
    if !bytes.starts_with(&SPIRV_MAGIC) {
        let message = "this is not a binary SPIR-V module: it lacks the magic number";
        return Err(Error::new(ErrorKind::WrongFormat, message).into());
    }
    // As in wgpu, positions are taken as they are: clip space has Y up, in every language.
    let options = spv::Options { adjust_coordinate_space: false, ..spv::Options::default() };
    spv::parse_u8_slice(bytes, &options).map_err(|error| {
        Error::new(ErrorKind::Malformed, format!("the SPIR-V cannot be read: {error}")).into()
    })
}

/// Allows every capability, so that the translator can name what DXIL lacks.
pub(super) fn validate(module: &Module) -> Result<valid::ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .subgroup_stages(valid::ShaderStages::all())
        .subgroup_operations(valid::SubgroupOperationSet::all())
        .validate(module)
        .map_err(|error| validation_failure(&error))
}

/// naga lists causes and places from the outermost, a function, to the innermost.
pub(super) fn validation_failure(error: &WithSpan<ValidationError>) -> Failure {
    let mut message = error.as_inner().to_string();
    for cause in std::iter::successors(error.as_inner().source(), |&cause| cause.source()) {
        let _ = write!(message, ": {cause}");
    }
    Failure::invalid(message).at(error.spans().last().map(|(span, _)| *span).unwrap_or_default())
}
