//! `register(…)` and `packoffset(…)`: what they mean, and where they are wrong.

use super::globals::is_buffer_view;
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{Annotations, BufferBlock, PackOffset, Program, Variable};
use crate::frontend::hlsl::types::{ObjectKind, Shape, Type};
use crate::info::{Binding, ResourceClass, ResourceKind};
use crate::{Diagnostic, Span};

pub(super) const ROW_BYTES: u32 = 16;
const COMPONENT_BYTES: u32 = 4;

pub(super) fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("register", message).at(span)
}

pub(super) fn misplaced_pack_offset(offset: PackOffset) -> Diagnostic {
    error(offset.span, "packoffset is only allowed in a constant buffer")
}

/// The registers of a resource. As in DXC the last annotation counts, whatever its profile.
pub(super) fn binding(annotations: &Annotations, count: u32) -> Binding {
    annotations.registers().iter().fold(Binding::unassigned(None, count), |so_far, register| {
        match register.slot {
            Some((_, number)) => Binding::array(register.space.unwrap_or(0), number, count),
            None => {
                Binding { register: so_far.register, ..Binding::unassigned(register.space, count) }
            }
        }
    })
}

/// The first register of one class that a struct, or a member of a block, is given.
pub(super) fn first_register(annotations: &Annotations, class: ResourceClass) -> Option<u32> {
    let mut slots = annotations.registers().iter().rev().filter_map(|register| register.slot);
    slots.find(|&(letter, _)| letter == class.register_letter()).map(|(_, number)| number)
}

pub(super) fn byte_offset(offset: PackOffset) -> u32 {
    offset.row.saturating_mul(ROW_BYTES).saturating_add(offset.component * COMPONENT_BYTES)
}

/// The byte that the source gives a member of a block or of `$Globals`. There DXC takes any
/// register for a row, even the `t3` of a struct with a texture.
pub(super) fn stated_offset(annotations: &Annotations, is_in_block: bool) -> Option<u32> {
    if is_in_block {
        return annotations.pack_offset().map(byte_offset);
    }
    let (_, row) = annotations.registers().last()?.slot?;
    Some(row.saturating_mul(ROW_BYTES))
}

pub(super) fn check_block(block: &BufferBlock, diagnostics: &mut Vec<Diagnostic>) {
    let letters = if block.is_texture_buffer { "t" } else { "b" };
    check_registers(&block.annotations, Some(letters), diagnostics);
    for register in block.annotations.registers().iter().filter(|it| it.profile.is_some()) {
        diagnostics.push(error(register.span, "a buffer's register cannot name a profile"));
    }
    if let Some(offset) = block.annotations.pack_offset() {
        diagnostics.push(error(offset.span, "packoffset is for a buffer's members"));
    }
}

pub(super) fn check_uniform(
    program: &Program,
    variable: &Variable,
    is_in_block: bool,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (types, annotations) = (&program.types, &variable.annotations);
    let element = types[types.innermost(variable.ty)];
    check_registers(annotations, letters_for(element), diagnostics);
    if !is_in_block && !matches!(element, Type::Object(_) | Type::Error) {
        for register in annotations.registers().iter().filter(|it| it.space.is_some()) {
            diagnostics.push(error(register.span, "a global constant has no register space"));
        }
    }
    if options.reserves_unused_registers
        && matches!(types[variable.ty], Type::Array { length: 0, .. })
        && !matches!(element, Type::Object(object) if is_buffer_view(object.kind))
    {
        let message = "an unbounded array cannot be used where unused registers are reserved";
        diagnostics.push(error(variable.span, message));
    }
    let Some(offset) = annotations.pack_offset() else { return };
    if !is_in_block {
        return diagnostics.push(misplaced_pack_offset(offset));
    }
    let fits_in_row = match types.numeric(variable.ty).map(|numeric| numeric.shape) {
        Some(Shape::Matrix { .. }) => false,
        Some(shape) => offset.component + shape.count() <= 4,
        None => !types.is_aggregate(variable.ty),
    };
    if offset.component > 0 && !fits_in_row {
        let message = format!("'{}' cannot start at this component", types.display(variable.ty));
        diagnostics.push(error(offset.span, message).with_help("start it at the row's '.x'"));
    }
}

/// As in DXC, a local variable's register is checked and then ignored.
pub(super) fn check_local(
    program: &Program,
    variable: &Variable,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if !variable.annotations.registers().is_empty() {
        let element = program.types[program.types.innermost(variable.ty)];
        check_registers(&variable.annotations, letters_for(element), diagnostics);
    }
}

/// The letters of the registers that a global of this type can have, if DXC checks them.
fn letters_for(element: Type) -> Option<&'static str> {
    let kind = match element {
        Type::Numeric(_) => return Some("cbi"),
        Type::Object(object) => object.kind,
        _ => return None,
    };
    Some(match (kind.class()?, kind) {
        (_, ObjectKind::View(ResourceKind::AccelerationStructure, _)) => return None,
        // Direct3D 9 had one register for a texture and its sampler.
        (ResourceClass::Srv, ObjectKind::View(view, _)) if view < ResourceKind::TypedBuffer => "ts",
        (ResourceClass::Sampler, _) => "st",
        (ResourceClass::Srv, _) => "t",
        (ResourceClass::Uav, _) => "u",
        (ResourceClass::ConstantBuffer, _) => "b",
    })
}

fn check_registers(
    annotations: &Annotations,
    letters: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut numbers = crate::support::FastMap::default();
    for register in annotations.registers() {
        let Some((letter, number)) = register.slot else { continue };
        if let Some(letters) = letters.filter(|letters| !letters.contains(letter)) {
            let message = format!("this declaration cannot have a '{letter}' register");
            let help = format!("write 'register({}{number})'", &letters[..1]);
            diagnostics.push(error(register.span, message).with_help(help));
        } else if *numbers.entry((register.profile, letter)).or_insert(number) != number {
            let message = format!("this declaration has another '{letter}' register already");
            diagnostics.push(error(register.span, message));
        }
    }
}
