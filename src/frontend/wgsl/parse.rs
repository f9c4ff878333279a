//! naga's front end and validator, with their errors turned into ours.

use std::error::Error as _;
use std::fmt::Write as _;

use naga::front::wgsl;
use naga::valid::{self, Capabilities, ValidationError, ValidationFlags, Validator};
use naga::{Binding, Module, WithSpan};

use super::alignment::Attributes;
use super::locate;
use crate::support::limits::vulkan::LOCATION;
use crate::{Error, Result};

pub(super) fn parse(text: &str) -> Result<Module> {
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
