//! The errors that a declaration can have whether or not the entry reaches it.

use super::attributes::{self, Attributes, Subject};
use super::{rays, registers};
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{Annotations, Function, Modifiers, Program, Storage};
use crate::{Diagnostic, Span};

const WAVE_SIZES: std::ops::RangeInclusive<u32> = 4..=128;

pub(crate) fn check(program: &Program, options: &Options, diagnostics: &mut Vec<Diagnostic>) {
    for (_, block) in program.blocks.iter() {
        registers::check_block(block, diagnostics);
    }
    for (_, variable) in program.variables.iter() {
        check_interpolation(variable.modifiers, variable.span, diagnostics);
        match variable.storage {
            Storage::Uniform(block) => {
                registers::check_uniform(program, variable, block.is_some(), options, diagnostics);
            }
            Storage::Parameter(_) => {
                Attributes(&variable.attributes).check(Subject::Parameter, diagnostics);
                refuse_pack_offset(&variable.annotations, diagnostics);
            }
            Storage::Local | Storage::StaticLocal => {
                check_local(&variable.annotations, diagnostics);
                registers::check_local(program, variable, diagnostics);
            }
            Storage::Static | Storage::GroupShared => {}
        }
    }
    for (_, record) in program.types.records.iter() {
        Attributes(&record.attributes).check(Subject::Struct, diagnostics);
        rays::check_payload(program, options, record, diagnostics);
        for field in &record.fields {
            check_interpolation(field.modifiers, field.span, diagnostics);
        }
    }
    for (_, function) in program.functions.iter().filter(|(_, function)| !function.is_instance) {
        check_function(function, diagnostics);
    }
}

fn check_function(function: &Function, diagnostics: &mut Vec<Diagnostic>) {
    let attributes = Attributes(&function.attributes);
    attributes.check(Subject::Function, diagnostics);
    check_wave_size(attributes, diagnostics);
    check_interpolation(function.modifiers, function.span, diagnostics);
    refuse_pack_offset(&function.annotations, diagnostics);
}

fn check_wave_size(attributes: Attributes<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let Some((attribute, sizes)) =
        attributes.get("wavesize").zip(attributes.integers::<3>("wavesize"))
    else {
        return;
    };
    let mut all = attributes.0.iter().filter(|it| it.name == attribute.name);
    let sizes_of = |it| Attributes(std::slice::from_ref(it)).integers("wavesize");
    if let Some(other) = all.find(|&it| sizes_of(it) != Some(sizes)) {
        diagnostics.push(attributes::error(other.span, "the function has another wave size"));
    }
    let is_size = |size: &u32| size.is_power_of_two() && WAVE_SIZES.contains(size);
    let message = match sizes[..attribute.arguments.len().min(sizes.len())] {
        ref given if !given.iter().all(is_size) => "a wave size is a power of 2 from 4 to 128",
        [min, max, ..] if min > max => "the least wave size is above the greatest",
        [min, max, preferred] if !(min..=max).contains(&preferred) => {
            "the preferred wave size is outside the range"
        }
        _ => return,
    };
    diagnostics.push(attributes::error(attribute.span, message));
}

fn check_interpolation(modifiers: Modifiers, span: Span, diagnostics: &mut Vec<Diagnostic>) {
    let modes = modifiers & Modifiers::INTERPOLATION;
    if modes.contains(Modifiers::NO_INTERPOLATION) && modes != Modifiers::NO_INTERPOLATION {
        let message = "'nointerpolation' cannot be used with another interpolation mode";
        diagnostics.push(Diagnostic::error("interpolation", message).at(span));
    }
}

fn check_local(annotations: &Annotations, diagnostics: &mut Vec<Diagnostic>) {
    if let Some((_, span)) = annotations.semantic {
        let message = "a local variable cannot have a semantic";
        diagnostics.push(Diagnostic::error("semantic", message).at(span));
    }
    refuse_pack_offset(annotations, diagnostics);
}

fn refuse_pack_offset(annotations: &Annotations, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.extend(annotations.pack_offset().map(registers::misplaced_pack_offset));
}
