//! The rules for an entry's signatures and dependency tables.

use super::{Audit, Purpose, Rule, Subject};
use crate::Error;
use crate::info::{
    ComponentMask, Entry, Interpretation, Location, ModuleInfo, ShaderFlags, ShaderStage,
    SignatureElement, SignatureKind, SignaturePoint, StageMask, TableShape,
};
use crate::support::wire::{index, narrow};

const REGISTERS: u32 = 32;

/// The components in use in each register of each stream.
type Occupancy = [[ComponentMask; REGISTERS as usize]; 4];

pub(super) fn check(info: &ModuleInfo, entry_index: usize, audit: &mut Audit) {
    let entry = &info.entries[entry_index];
    // The validator knows streams only in the profile of a geometry shader, not in a library.
    let stage = if audit.purpose == Purpose::Validation { info.profile } else { entry.stage };
    for signature in SignatureKind::ALL {
        let elements = entry.signature(signature);
        if let Err(error) = narrow::<u8, _>(elements.len(), "the number of elements") {
            audit.report(None, error.within(signature));
        }
        let has_streams = stage == ShaderStage::Geometry && signature == SignatureKind::Output;
        let mut taken = Occupancy::default();
        for (position, element) in elements.iter().enumerate() {
            audit.subject = Subject::Element { entry: entry_index, signature, element: position };
            let streams = 0..=if has_streams { 3 } else { 0 };
            let has_stream =
                audit.within(Rule::SmStreamIndexRange, "the stream", element.stream, streams);
            let location = check_element(entry.point(signature), element, audit);
            if let Some(location) = location.filter(|_| has_stream) {
                occupy(&mut taken[index(element.stream)], element, location, audit);
            }
        }
        audit.subject = Subject::Entry(entry_index);
    }
    check_dependencies(info, entry, audit);
}

/// Returns the element's location, if it has one that lies within the registers.
fn check_element(
    point: SignaturePoint,
    element: &SignatureElement,
    audit: &mut Audit,
) -> Option<Location> {
    audit.name("semantic", &element.semantic);
    let role = point.interpret(element.kind);
    let is_misplaced = role == Some(Interpretation::NotInSignature);
    if role.is_none() || (is_misplaced && audit.purpose == Purpose::Validation) {
        let SignaturePoint { stage, kind } = point;
        let message = format!("the semantic is not available as a {stage} shader's {kind}");
        // A ray-tracing shader is refused for having a signature at all.
        let rule = (!stage.is_in(StageMask::RAY)).then_some(Rule::SmSemantic);
        audit.report(rule, Error::invalid(message));
    }
    audit.within(None, "the usage mask", element.usage.bits().into(), 0..=0xF);
    audit.within(
        None,
        "the dynamic-indexing mask",
        element.dynamically_indexed.bits().into(),
        0..=0xF,
    );

    // The validator accepts an element with no rows or no columns.
    let rule = Rule::MetaSignatureOutOfRange;
    let (rows, columns) = (element.rows(), element.columns);
    let has_rows = audit.within((rows != 0).then_some(rule), "the row count", rows, 1..=REGISTERS);
    let has_columns =
        audit.within((columns != 0).then_some(rule), "the column count", columns, 1..=4);
    let location = element.location?;
    let rows_fit = (has_rows || rows == 0)
        && audit.within(rule, "the first register", location.register, 0..=REGISTERS - rows);
    let columns_fit = (has_columns || columns == 0)
        && audit.within(rule, "the first column", location.column, 0..=4 - columns);
    (rows_fit && columns_fit).then_some(location)
}

fn occupy(
    taken: &mut [ComponentMask],
    element: &SignatureElement,
    location: Location,
    audit: &mut Audit,
) {
    let mask = element.register_mask();
    let registers = location.register..location.register + element.rows();
    match registers.clone().find(|&register| taken[index(register)].intersects(mask)) {
        Some(register) => {
            let shared = (taken[index(register)] & mask).swizzle();
            let message = format!("it overlaps an earlier element in register {register}.{shared}");
            let help = "move one of them, or give no locations and let them be packed";
            audit.report(Rule::MetaSignatureOverlap, Error::invalid(message).with_help(help));
        }
        None => registers.for_each(|register| taken[index(register)] |= mask),
    }
}

/// The validator takes the tables as they are declared, so only packing minds these.
fn check_dependencies(info: &ModuleInfo, entry: &Entry, audit: &mut Audit) {
    let Some(dependencies) = &entry.dependencies else { return };
    for shape in TableShape::of(entry.stage) {
        let table = dependencies.table(shape);
        let sets = table.inputs.iter().chain([&table.view_id]);
        let outputs = sets.map(|set| set.reach()).max().unwrap_or(0);
        let inputs =
            table.inputs.iter().rposition(|row| row.bits() != 0).map_or(0, |last| last + 1);
        let whole_registers = |scalars: u32| scalars.checked_next_multiple_of(4).unwrap_or(scalars);
        if inputs > index(whole_registers(shape.input_scalars(entry)))
            || outputs > whole_registers(shape.output_scalars(entry))
        {
            let (from, to) = (shape.from, shape.to);
            let message = format!(
                "the dependencies from {from}s to {to}s name a scalar past the signatures' registers"
            );
            audit.report(None, Error::invalid(message));
        }
        if table.view_id.bits() != 0 && !info.flags.contains(ShaderFlags::VIEW_ID) {
            let error = Error::invalid("outputs depend on ViewID, but the VIEW_ID flag is not set");
            audit.report(None, error.with_help("add the flag to the module"));
        }
    }
}
