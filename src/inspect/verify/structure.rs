//! The header, the layout, and which parts a container has.

use std::collections::HashSet;

use super::report::{Advice, REBUILD, RECOMPILE};
use super::{Fault, FaultKind, Report};
use crate::container::VERSION;
use crate::validate::Rule;
use crate::{Container, PartName};

/// Whether the program is one of Shader Model 4 or 5.
pub(super) fn is_legacy(container: &Container<'_>) -> bool {
    let has = |name| container.part(name).is_some();
    !has(PartName::DXIL) && (has(PartName::SHEX) || has(PartName::SHDR))
}

/// Whether it is the container of a PDB, which holds debug information and nothing to run.
pub(super) fn is_debug_only(container: &Container<'_>) -> bool {
    let has = |name| container.part(name).is_some();
    let is_shader = [PartName::DXIL, PartName::SFI0, PartName::PSV0].into_iter().any(has);
    !is_shader && !is_legacy(container) && PartName::DEBUG.iter().copied().any(has)
}

pub(super) fn distinct_names(container: &Container<'_>) -> impl Iterator<Item = PartName> {
    let mut seen = HashSet::new();
    container.parts().iter().map(|part| part.name()).filter(move |&name| seen.insert(name))
}

pub(super) fn check(container: &Container<'_>, report: &mut Report) {
    let has = |name| container.part(name).is_some();
    let is_dxil = has(PartName::DXIL);
    let help = if is_dxil { REBUILD } else { "build the file again".into() };
    check_header(container, help, report);
    check_layout(container, help, report);

    for name in distinct_names(container) {
        let count = container.parts().iter().filter(|part| part.name() == name).count();
        // A library of FXC has one part of the same name for each function.
        if count > 1 && (is_dxil || name.purpose().is_some()) {
            let message = format!("the part is repeated: expected 1, found {count}");
            let fault = Fault::new(FaultKind::RepeatedPart, message, help);
            let fault = fault.with_rule(is_dxil.then_some(Rule::ContainerPartRepeated));
            report.fail([fault.in_part(name).with_values(1, count)]);
        }
    }
    let last = container.parts().last().map(|part| part.name());
    if let Some(last) =
        last.filter(|&last| is_dxil && has(PartName::PRIV) && last != PartName::PRIV)
    {
        let message = format!("the part is misplaced: DXC makes it the last, but {last} is");
        report.warn([Fault::new(FaultKind::MisplacedPart, message, help).in_part(PartName::PRIV)]);
    }
    let needs_program = [PartName::SFI0, PartName::PSV0, PartName::RDAT].into_iter().any(has);
    if !is_dxil && !is_legacy(container) && (needs_program || last.is_none()) {
        let message = "the part is missing, so the container has no program";
        let fault = Fault::new(FaultKind::MissingPart, message, RECOMPILE);
        report.fail([fault.in_part(PartName::DXIL).with_rule(Rule::ContainerPartMissing)]);
    }
}

fn check_header(container: &Container<'_>, help: Advice<'_>, report: &mut Report) {
    let ([major, minor], [known, _]) = (container.version(), VERSION);
    if major != known {
        let message = format!("the container's version is {major}.{minor}, not {known}.0");
        let fault = Fault::new(FaultKind::Structure, message, help).in_field("version");
        report.fail([fault.with_values(format!("{known}.0"), format!("{major}.{minor}"))]);
    }
    let (stated, size) = (container.declared_bytes().len(), container.as_bytes().len());
    if stated != size {
        let message = format!("the header says {stated} bytes, but the file has {size}");
        let help = format!("cut the file after byte {stated}");
        let fault = Fault::new(FaultKind::Structure, message, &*help).in_field("trailing");
        report.fail([fault.with_values(stated, size)]);
    }
}

/// Parts lie back to back, in the order of the directory.
fn check_layout(container: &Container<'_>, help: Advice<'_>, report: &mut Report) {
    let mut end = container.directory_end();
    for part in container.parts() {
        let offset = part.offset();
        if offset != end {
            let problem = if offset > end { "leaves a gap" } else { "overlaps or is out of order" };
            let message = format!("the part {problem}: expected it at byte {end}, found {offset}");
            let fault = Fault::new(FaultKind::Structure, message, help).in_part(part.name());
            report.fail([fault.with_values(end, offset)]);
        }
        end = end.max(part.end());
    }
    let size = container.declared_bytes().len();
    if end != size {
        let message = format!("the last part ends at byte {end}, but the container at {size}");
        let fault = Fault::new(FaultKind::Structure, message, help).in_field("gap_at_end");
        report.fail([fault.with_values(end, size)]);
    }
}
