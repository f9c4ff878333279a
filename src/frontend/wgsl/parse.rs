//! naga's front ends and validator, with their errors turned into ours.

use std::error::Error as _;
use std::fmt::Write as _;

use naga::front::{glsl, spv, wgsl};
use naga::valid::{self, Capabilities, ValidationError, ValidationFlags, Validator};
use naga::{Binding, Module, WithSpan};

use super::alignment::Attributes;
use super::locate;
use super::nesting::Depth;
use crate::frontend::Source;
use crate::frontend::vulkan::unsupported;
use crate::info::ShaderStage;
use crate::support::limits::vulkan::LOCATION;
use crate::{Error, ErrorKind, Result};

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// Checks the limits, and tells how much stack naga needs.
pub(super) fn measure(source: Source<'_>) -> Result<Depth> {
    match source {
        Source::SpirV(_) => Ok(Depth::DEEPEST),
        Source::Glsl(text, _) => Depth::of(text).map(|_| Depth::DEEPEST),
        _ => Depth::of(source.text().unwrap_or_default()),
    }
}

pub(super) fn parse(source: Source<'_>) -> Result<Module> {
    let text = source.text().unwrap_or_default();
    match source {
        Source::Glsl(_, stage) => parse_glsl(text, stage),
        Source::SpirV(bytes) => parse_spirv(bytes),
        _ => parse_wgsl(text),
    }
}

fn parse_wgsl(text: &str) -> Result<Module> {
    let parse = |text: &str| wgsl::parse_str(text).map_err(|error| wgsl_error(&error));
    let mut module = parse(text)?;
    if let Some(attributes) = Attributes::of(text) {
        module = parse(&attributes.appended_to(text))?;
        attributes.apply(&mut module)?;
    }
    check_locations(&module).map(|()| module)
}

/// naga's validator has a bit for each location up to the highest.
fn check_locations(module: &Module) -> Result<()> {
    let check = |binding: &Option<Binding>, span| match *binding {
        Some(Binding::Location { location, .. }) => {
            LOCATION.check(location).map(drop).map_err(|error| error.at(locate(span)))
        }
        _ => Ok(()),
    };
    for (ty, _) in module.types.iter() {
        let span = module.types.get_span(ty);
        super::types::members(module, ty)
            .iter()
            .try_for_each(|member| check(&member.binding, span))?;
    }
    for function in module.entry_points.iter().map(|entry| &entry.function) {
        let span = function
            .expressions
            .iter()
            .next()
            .map(|(first, _)| function.expressions.get_span(first))
            .unwrap_or_default();
        let arguments = function.arguments.iter().map(|argument| &argument.binding);
        arguments
            .chain(function.result.iter().map(|result| &result.binding))
            .try_for_each(|binding| check(binding, span))?;
    }
    Ok(())
}

fn wgsl_error(error: &wgsl::ParseError) -> Error {
    let mut message = error.message().to_owned();
    for (_, label) in error.labels().filter(|(_, label)| !label.is_empty()) {
        if !message.contains(label) {
            let _ = write!(message, "; {label}");
        }
    }
    let span = error.labels().next().map(|(span, _)| span).unwrap_or_default();
    let invalid = Error::invalid(message).at(locate(span));
    let notes = Vec::from_iter(error.notes()).join("; ");
    if notes.is_empty() { invalid } else { invalid.with_help(notes) }
}

fn parse_glsl(text: &str, stage: ShaderStage) -> Result<Module> {
    let stage = match stage {
        ShaderStage::Vertex => naga::ShaderStage::Vertex,
        ShaderStage::Pixel => naga::ShaderStage::Fragment,
        ShaderStage::Compute => naga::ShaderStage::Compute,
        _ => return Err(unsupported(format_args!("GLSL for the {stage} stage"))),
    };
    glsl::Frontend::default().parse(&stage.into(), text).map_err(|all| match all.errors.first() {
        Some(first) => Error::invalid(first.kind.to_string()).at(locate(first.meta)),
        None => Error::invalid("the GLSL is not valid"),
    })
}

fn parse_spirv(bytes: &[u8]) -> Result<Module> {
    if !bytes.starts_with(&SPIRV_MAGIC) {
        let message = "this is not a binary SPIR-V module: it lacks the magic number";
        return Err(Error::new(ErrorKind::WrongFormat, message));
    }
    // As in wgpu, positions are taken as they are: clip space has Y up, in every language.
    let options = spv::Options { adjust_coordinate_space: false, ..spv::Options::default() };
    spv::parse_u8_slice(bytes, &options).map_err(|error| {
        Error::new(ErrorKind::Malformed, format!("the SPIR-V cannot be read: {error}"))
    })
}

/// Allows every capability, so that the translator can name what DXIL lacks.
pub(super) fn validate(module: &Module) -> Result<valid::ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .subgroup_stages(valid::ShaderStages::all())
        .subgroup_operations(valid::SubgroupOperationSet::all())
        .validate(module)
        .map_err(|error| validation_error(&error))
}

/// naga lists causes and places from the outermost, a function, to the innermost.
pub(super) fn validation_error(error: &WithSpan<ValidationError>) -> Error {
    let mut message = error.as_inner().to_string();
    for cause in std::iter::successors(error.as_inner().source(), |&cause| cause.source()) {
        let _ = write!(message, ": {cause}");
    }
    Error::invalid(message)
        .at(locate(error.spans().last().map(|(span, _)| *span).unwrap_or_default()))
}
