//! Compares a container's parts with those that its bitcode gives.

use std::borrow::Cow;

use super::{Fault, FaultKind, REBUILD, RECOMPILE, Report, damaged, structure};
use crate::analysis::{self, Analysis};
use crate::describe::{Contents, compare_fields, compare_parts};
use crate::info::{ShaderStage, ValidatorVersion, stages};
use crate::ir::{Depth, Module};
use crate::parts::{HashFlags, Program, Psv, RuntimeData, ShaderHash, Signature};
use crate::{Container, Difference, DigestKind, Error, ModuleInfo, PartName, Result, generate};

/// The parts that the generator makes for one kind of shader or another.
pub(super) const NAMES: [PartName; 6] = {
    use PartName as P;
    [P::SFI0, P::ISG1, P::OSG1, P::PSG1, P::PSV0, P::RDAT]
};

/// Gives the shader that the bitcode describes, if it can be read.
pub(super) fn check(container: &Container<'_>, report: &mut Report) -> Option<ModuleInfo> {
    let program = container.program().ok()??;
    check_hash(container, &program, report);
    let in_bitcode =
        |error| [Fault::from_error(FaultKind::Bitcode, &error, RECOMPILE).in_part(PartName::DXIL)];
    let mut info = analyze(&program.bitcode).map_err(|it| report.fail(in_bitcode(it))).ok()?;
    // DXC takes subobjects out of the bitcode, so RDAT is their only source.
    if let Some(part) = container.part(PartName::RDAT)
        && info.is_library()
        && info.subobjects.is_empty()
    {
        info.subobjects = RuntimeData::parse_subobjects(part).unwrap_or_default();
    }
    check_program_headers(container, &info, report);
    match info.check().and_then(|()| generate::derived_parts(&info)) {
        Ok(expected) => Comparison { container, info: &info, report }.all_parts(&expected),
        Err(error) => report.fail(in_bitcode(error)),
    }
    if info.validator() == ValidatorVersion::UNVALIDATED && report.digest != Some(DigestKind::None)
    {
        let message = "its validator version is 0.0, which Microsoft's validator refuses";
        let help = "compile the shader with validation, or for a validator version";
        report.warn([Fault::new(FaultKind::Bitcode, message, help).in_part(PartName::DXIL)]);
    }
    Some(info)
}

fn analyze(bitcode: &[u8]) -> Result<ModuleInfo> {
    let outline = Module::read(bitcode, Depth::Outline)?;
    outline.require_llvm_3_7()?;
    if analysis::is_front_end(&outline) {
        return Err(Error::invalid("the bitcode has no dx.entryPoints, so it is not DXIL yet")
            .with_help(REBUILD));
    }
    let info = Analysis::declared(&outline, bitcode.len())?.info;
    drop(outline);
    match info.is_library() {
        true => Ok(Analysis::complete(&Module::parse(bitcode)?, bitcode.len())?.info),
        false => Ok(info),
    }
}

/// `difference` has the expected value on its left.
fn mismatch(difference: Difference) -> Fault {
    let Difference { part, field, left: expected, right: found } = difference;
    let [wanted, stored] = [&expected, &found].map(|it| it.as_deref().unwrap_or("none"));
    let message = format!("does not match the bitcode: expected {wanted}, found {stored}");
    let field = Some(field).filter(|field| !field.is_empty());
    Fault { part, field, expected, found, ..Fault::new(FaultKind::Mismatch, message, REBUILD) }
}

fn check_hash(container: &Container<'_>, program: &Program<'_>, report: &mut Report) {
    let (Some(data), Ok(Some(found))) = (container.part(PartName::HASH), container.shader_hash())
    else {
        return;
    };
    // A hash that includes the source covers a module that the container does not hold.
    let expected = match found.flags == HashFlags::INCLUDES_SOURCE {
        true => found,
        false => ShaderHash::of(&program.bitcode),
    };
    if let Ok(expected) = expected.to_bytes() {
        let differences = compare_parts(PartName::HASH, [&expected, data], [None; 2]);
        report.fail(differences.into_iter().map(mismatch));
    }
}

fn check_program_headers(container: &Container<'_>, info: &ModuleInfo, report: &mut Report) {
    let Ok(expected) = generate::program(info, &[]) else { return };
    for name in [PartName::DXIL, PartName::ILDB] {
        let Some(data) = container.part(name) else { continue };
        let Ok(mut found) = Program::parse(data) else { continue };
        found.bitcode = Cow::default();
        let differences = compare_fields(name, &expected, &found).into_iter().map(mismatch);
        let size = Program::check_size(data).err().map(|error| damaged(container, name, &error));
        let help =
            if name == PartName::DXIL { REBUILD } else { "`dxpack strip FILE --debug` removes it" };
        report.fail(differences.chain(size).map(|fault| Fault { help: help.into(), ..fault }));
    }
}

struct Comparison<'a> {
    container: &'a Container<'a>,
    info: &'a ModuleInfo,
    report: &'a mut Report,
}

impl Comparison<'_> {
    fn all_parts(&mut self, expected: &[(PartName, Vec<u8>)]) {
        self.report.checked_against_bitcode = true;
        for (name, expected) in expected {
            match self.container.part(*name) {
                Some(found) if found == expected => {}
                Some(found) => {
                    if let Err(error) = self.unequal_part(*name, expected, found) {
                        self.report.fail([damaged(self.container, *name, &error)]);
                    }
                }
                None => {
                    let purpose = name.purpose().unwrap_or_default();
                    let message = format!("the part is missing ({purpose})");
                    let fault = Fault::new(FaultKind::MissingPart, message, REBUILD);
                    // RDAT holds a library's features too, so the validator does without.
                    match *name == PartName::SFI0 && self.info.is_library() {
                        true => self.report.warn([fault.in_part(*name)]),
                        false => self.report.fail([fault.in_part(*name)]),
                    }
                }
            }
        }
        for name in structure::distinct_names(self.container) {
            if expected.iter().all(|part| part.0 != name) {
                self.other_part(name);
            }
        }
    }

    /// A part that the generator does not make for this shader.
    fn other_part(&mut self, name: PartName) {
        use PartName as P;
        let profile = self.info.profile;
        let belongs = match name {
            P::DXIL | P::ILDB | P::ILDN | P::HASH | P::STAT | P::RDEF | P::PRIV => true,
            P::VERS => self.info.is_library(),
            P::RTS0 => !self.info.is_library(),
            P::PSG1 => {
                let is_empty = |it: Signature<'_>| it.rows.is_empty();
                let signature = self.container.patch_constant_signature().ok().flatten();
                profile.is_in(stages![HULL DOMAIN MESH]) && signature.is_some_and(is_empty)
            }
            _ => false,
        };
        if belongs {
            return;
        }
        let fault = |message: String| {
            let help = format!("`dxpack strip FILE --part {name}` removes it");
            [Fault::new(FaultKind::MisplacedPart, message, help).in_part(name)]
        };
        let holder = match profile {
            ShaderStage::Library => "a library".into(),
            stage => format!("this {stage} shader"),
        };
        match name.purpose() {
            Some(purpose) => self
                .report
                .fail(fault(format!("the part is misplaced: {holder} cannot have it ({purpose})"))),
            None => self
                .report
                .warn(fault("the part is unknown, and Microsoft's validator refuses it".into())),
        }
    }

    /// Reports what differs, but for what the validator leaves to the writer.
    fn unequal_part(&mut self, name: PartName, expected: &[u8], found: &[u8]) -> Result<()> {
        let stage = Some(self.info.profile);
        let faults = |expected: &[u8]| {
            compare_parts(name, [expected, found], [stage; 2]).into_iter().map(mismatch)
        };
        match Contents::decode(name, found, stage)? {
            Contents::Signature(_) if Signature::differ_only_in_ties(expected, found) => {}
            Contents::Psv(stored) => {
                let mut psv = Psv::parse_for(expected, stage)?;
                psv.arrange_like(&stored);
                let sizes = [psv.record_size, stored.record_size];
                let arranged = psv.to_bytes();
                let faults = faults(arranged.as_deref().unwrap_or(expected));
                self.psv_faults(sizes, faults);
                let in_tables = |it| Fault::new(FaultKind::DamagedPart, it, REBUILD).in_part(name);
                self.report.fail(stored.table_fault().map(in_tables));
            }
            _ => self.report.fail(faults(expected)),
        }
        Ok(())
    }

    /// A record of the wrong size is one fault, not one for each field that it adds or lacks.
    fn psv_faults(&mut self, [expected, found]: [u32; 2], faults: impl Iterator<Item = Fault>) {
        if expected == found {
            return self.report.fail(faults);
        }
        let message = format!(
            "the runtime record has {found} bytes, but the bitcode is for validator {}, \
             which needs {expected}",
            self.info.validator()
        );
        let fault = Fault::new(FaultKind::Mismatch, message, REBUILD).in_part(PartName::PSV0);
        let fault = fault.in_field("record_size").with_values(expected, found);
        let field = fault.field.clone();
        let is_own = |it: &Fault| it.field != field && it.expected.is_some() && it.found.is_some();
        self.report.fail([fault].into_iter().chain(faults.filter(is_own)));
    }
}
