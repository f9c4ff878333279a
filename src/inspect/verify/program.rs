//! The parts that hold bitcode: their headers, and the validation of the code.

use std::borrow::Cow;

use super::report::{REBUILD, RECOMPILE};
use super::{Fault, FaultKind, Report, damaged, derived};
use crate::container::generate;
use crate::container::parts::{Program, RuntimeData};
use crate::info::{Subobject, SubobjectKind};
use crate::inspect::describe::compare_fields;
use crate::ir::Module;
use crate::validate::{self, Origin, Outcome, Rule};
use crate::{Container, ErrorKind, ModuleInfo, PartName, Remedy, Result};

/// Returns the shader that the bitcode describes, if it can be read and its description is sound.
pub(super) fn check(container: &Container<'_>, report: &mut Report) -> Result<Option<ModuleInfo>> {
    let Ok(Some(program)) = container.program() else { return Ok(None) };
    let Some(module) = parse(&program, PartName::DXIL, report)? else { return Ok(None) };
    let debug = match container.part(PartName::ILDB).map(Program::parse) {
        Some(Ok(program)) => parse(&program, PartName::ILDB, report)?,
        _ => None,
    };
    let origin = Origin { is_packed: true, debug: debug.as_ref(), lines: None };
    let Outcome { validation, info, fidelity, packing_errors } = validate::check(&module, origin)?;
    drop((module, debug));
    report.fail(validation.faults.into_iter().map(Fault::in_code));
    report.warn(validation.warnings.into_iter().map(Fault::in_code));
    let Some(mut info) = info else { return Ok(None) };
    report.warn(packing_errors.iter().map(|error| {
        let mut fault =
            Fault::from_error(FaultKind::Bitcode, error, "correct the shader's metadata");
        fault.message += ", though Microsoft's validator accepts that";
        fault.in_part(PartName::DXIL)
    }));

    // DXC takes subobjects out of the bitcode, so RDAT is their only source.
    if let Some(part) = container.part(PartName::RDAT)
        && info.is_library()
        && info.subobjects.is_empty()
    {
        info.subobjects = RuntimeData::parse_subobjects(part).unwrap_or_default();
    }
    for Subobject { name, kind, .. } in &info.subobjects {
        if let SubobjectKind::Unknown { kind, .. } = kind {
            let message = format!("the subobject {name:?} is of kind {kind}, which is unknown");
            let fault = Fault::new(FaultKind::DamagedPart, message, RECOMPILE);
            report.fail([fault.in_part(PartName::RDAT).with_rule(Rule::ContainerPartMatches)]);
        }
    }
    for name in [PartName::DXIL, PartName::ILDB] {
        check_header(container, name, &info, report);
    }
    derived::check(container, &info, fidelity, report);
    Ok(Some(info))
}

fn parse(program: &Program<'_>, name: PartName, report: &mut Report) -> Result<Option<Module>> {
    match validate::parse(&program.bitcode) {
        Ok(module) => Ok(Some(module)),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(error),
        Err(error) => {
            let fault = Fault::from(validate::unreadable(&error)).with_advice(RECOMPILE);
            report.fail([in_program(fault, name)]);
            Ok(None)
        }
    }
}

/// Debug information is not worth a repair, since a shader runs without it.
fn in_program(fault: Fault, name: PartName) -> Fault {
    match name {
        PartName::ILDB => {
            fault.with_advice("remove the debug information").with_remedy(Remedy::StripDebugInfo)
        }
        _ => fault,
    }
    .in_part(name)
}

/// The validator minds the shader model, and a size that reaches past the part.
fn check_header(container: &Container<'_>, name: PartName, info: &ModuleInfo, report: &mut Report) {
    let Some(data) = container.part(name) else { return };
    let (Ok(mut found), Ok(expected)) = (Program::parse(data), generate::program(info, &[])) else {
        return;
    };
    if let Err(error) = Program::check_size(data) {
        let fault = damaged(container, name, &error).with_advice(REBUILD);
        report.fail([in_program(fault, name)]);
    } else if let Some(stated) = stated_size(data).filter(|&stated| stated < end_of(&found, data)) {
        let end = end_of(&found, data);
        let message =
            format!("the program header says {stated} bytes, but the bitcode ends at byte {end}");
        let fault = Fault::new(FaultKind::DamagedPart, message, REBUILD).with_values(end, stated);
        report.warn([in_program(fault, name)]);
    }
    found.bitcode = Cow::default();
    if found == expected {
        return;
    }
    for difference in compare_fields(name, &expected, &found) {
        let is_model = difference.field == "shader_model";
        let fault = in_program(derived::mismatch(difference), name);
        match is_model {
            true => report.fail([fault.with_rule(Rule::SmProgramVersion)]),
            false => report.warn([fault]),
        }
    }
}

/// The header's second word counts the program's words.
fn stated_size(part: &[u8]) -> Option<usize> {
    let words = u32::from_le_bytes(*part.get(4..)?.first_chunk()?);
    crate::support::wire::index(words).checked_mul(4)
}

/// Where the bitcode ends within the part that it was read from.
fn end_of(program: &Program<'_>, part: &[u8]) -> usize {
    program.bitcode.as_ptr_range().end.addr().saturating_sub(part.as_ptr().addr())
}
