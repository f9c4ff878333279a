//! The rules for an entry's signatures and dependency tables.

use super::{name, within};
use crate::info::{
    ComponentMask, Entry, ModuleInfo, ShaderFlags, ShaderStage, SignatureElement, SignatureKind,
    SignaturePoint, TableShape,
};
use crate::wire::{index, narrow};
use crate::{Error, Result};

const REGISTERS: u32 = 32;

/// The components in use in each register of each stream.
type Occupancy = [[ComponentMask; REGISTERS as usize]; 4];

pub(super) fn check(info: &ModuleInfo, entry: &Entry) -> Result<()> {
    for kind in SignatureKind::ALL {
        let elements = entry.signature(kind);
        narrow::<u8, _>(elements.len(), "the number of elements").map_err(|e| e.within(kind))?;
        let mut taken = Occupancy::default();
        for element in elements {
            check_element(entry.point(kind), element, &mut taken)
                .map_err(|error| error.within(format!("{kind} {element}")))?;
        }
    }
    check_dependencies(info, entry)
}

fn check_element(
    point: SignaturePoint,
    element: &SignatureElement,
    taken: &mut Occupancy,
) -> Result<()> {
    name("semantic", &element.semantic)?;
    if point.interpret(element.kind).is_none() {
        let SignaturePoint { stage, kind } = point;
        return Err(Error::invalid(format!(
            "the semantic is not available as a {stage} shader's {kind}"
        )));
    }
    within("the row count", element.rows(), 1..=REGISTERS)?;
    within("the column count", element.columns, 1..=4)?;
    let has_streams = point.stage == ShaderStage::Geometry && point.kind == SignatureKind::Output;
    within("the stream", element.stream, 0..=if has_streams { 3 } else { 0 })?;
    within("the usage mask", element.usage.bits().into(), 0..=0xF)?;
    within("the dynamic-indexing mask", element.dynamically_indexed.bits().into(), 0..=0xF)?;
    let Some(location) = element.location else { return Ok(()) };
    within("the first register", location.register, 0..=REGISTERS - element.rows())?;
    within("the first column", location.column, 0..=4 - element.columns)?;
    let mask = element.register_mask();
    for register in location.register..location.register + element.rows() {
        let used = &mut taken[index(element.stream)][index(register)];
        if used.intersects(mask) {
            let shared = (*used & mask).swizzle();
            return Err(Error::invalid(format!(
                "it overlaps an earlier element in register {register}.{shared}"
            ))
            .with_help("move one of them, or give no locations and let them be packed"));
        }
        *used |= mask;
    }
    Ok(())
}

fn check_dependencies(info: &ModuleInfo, entry: &Entry) -> Result<()> {
    let Some(dependencies) = &entry.dependencies else { return Ok(()) };
    for shape in TableShape::of(entry.stage) {
        let table = dependencies.table(shape);
        let sets = table.inputs.iter().chain([&table.view_id]);
        let outputs = sets.map(|set| set.reach()).max().unwrap_or(0);
        let inputs =
            table.inputs.iter().rposition(|row| row.bits() != 0).map_or(0, |last| last + 1);
        if inputs > index(shape.input_scalars(entry).next_multiple_of(4))
            || outputs > shape.output_scalars(entry).next_multiple_of(4)
        {
            return Err(Error::invalid(format!(
                "the dependencies from {}s to {}s name a scalar past the signatures' registers",
                shape.from, shape.to
            )));
        }
        if table.view_id.bits() != 0 && !info.flags.contains(ShaderFlags::VIEW_ID) {
            return Err(Error::invalid(
                "outputs depend on ViewID, but the VIEW_ID flag is not set",
            )
            .with_help("add the flag to the module"));
        }
    }
    Ok(())
}
