//! Compares a container's parts with those that its bitcode gives.

use super::report::REBUILD;
use super::{Fault, FaultKind, Report, damaged, structure};
use crate::container::generate;
use crate::container::parts::{Psv, Signature};
use crate::info::{ShaderStage, stages};
use crate::inspect::describe::{Contents, compare_parts};
use crate::validate::{Fidelity, Rule};
use crate::{Container, Difference, ModuleInfo, PartName, Remedy, Result};

/// The parts that the generator makes for one kind of shader or another.
pub(super) const NAMES: [PartName; 6] = {
    use PartName as P;
    [P::SFI0, P::ISG1, P::OSG1, P::PSG1, P::PSV0, P::RDAT]
};

pub(super) fn check(
    container: &Container<'_>,
    info: &ModuleInfo,
    fidelity: Fidelity,
    report: &mut Report,
) {
    match generate::derived_parts(info) {
        Ok(expected) => Comparison { container, info, fidelity, report }.all_parts(&expected),
        Err(error) => {
            let mut fault =
                Fault::from_error(FaultKind::Bitcode, &error, "correct the shader's metadata");
            fault.message.insert_str(0, "the parts cannot be compared with the bitcode: ");
            report.warn([fault.with_rule(Rule::ContainerPartMatches)]);
        }
    }
}

/// `difference` has the expected value on its left.
pub(super) fn mismatch(difference: Difference) -> Fault {
    let Difference { part, field, left: expected, right: found } = difference;
    let [wanted, stored] = [&expected, &found].map(|value| value.as_deref().unwrap_or("none"));
    let message = format!("does not match the bitcode: expected {wanted}, found {stored}");
    let field = Some(field).filter(|field| !field.is_empty());
    Fault { part, field, expected, found, ..Fault::new(FaultKind::Mismatch, message, REBUILD) }
}

struct Comparison<'a> {
    container: &'a Container<'a>,
    info: &'a ModuleInfo,
    fidelity: Fidelity,
    report: &'a mut Report,
}

impl Comparison<'_> {
    fn all_parts(&mut self, expected: &[(PartName, Vec<u8>)]) {
        self.report.checked_against_bitcode = true;
        for (name, expected) in expected {
            match self.container.part(*name) {
                Some(found) if found == expected => {}
                Some(found)
                    if *name == PartName::RDAT && generate::is_older_rdat(self.info, found) =>
                {
                    let message = "it is as older builds of DXC write it, and their validators \
                                   accept it, but that of DXC 1.9.2607 does not";
                    let fault = Fault::new(FaultKind::Mismatch, message, REBUILD).in_part(*name);
                    self.report.warn([fault.with_rule(Rule::ContainerPartMatches)]);
                }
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
                        false => self
                            .report
                            .fail([fault.in_part(*name).with_rule(Rule::ContainerPartMissing)]),
                    }
                }
            }
        }
        for name in structure::distinct_names(self.container) {
            if expected.iter().all(|(expected, _)| *expected != name) {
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
                let is_empty = |signature: Signature<'_>| signature.rows.is_empty();
                let signature = self.container.patch_constant_signature().ok().flatten();
                profile.is_in(stages![HULL DOMAIN MESH]) && signature.is_some_and(is_empty)
            }
            _ => false,
        };
        if belongs {
            return;
        }
        let holder = match profile {
            ShaderStage::Library => "a library".into(),
            stage => format!("this {stage} shader"),
        };
        let message = match name.purpose() {
            Some(purpose) => format!("the part is misplaced: {holder} cannot have it ({purpose})"),
            None => "the part is unknown, and Microsoft's validator refuses it".into(),
        };
        let is_signature = name == P::PSG1 && !self.info.is_library();
        let rule =
            if is_signature { Rule::ContainerPartMatches } else { Rule::ContainerPartInvalid };
        let fault = Fault::new(FaultKind::MisplacedPart, message, "remove the part");
        self.report.fail([fault.in_part(name).with_rule(rule).with_remedy(Remedy::RemovePart)]);
    }

    /// Where the generated part may not be DXC's, a difference from it only warns.
    fn differ(&mut self, rule: Rule, faults: impl IntoIterator<Item = Fault>) {
        for fault in faults {
            // Bytes past PSV0's last table are no field that could match.
            let is_tail = rule == Rule::ContainerContentMatches
                && fault.field.as_deref() == Some("kept.part_tail");
            let rule = if is_tail { Rule::ContainerContentInvalid } else { rule };
            match self.fidelity {
                Fidelity::Exact => self.report.fail([fault.with_rule(rule)]),
                Fidelity::Approximate => self.report.warn([fault.with_rule(rule)]),
            }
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
                self.psv_faults(sizes, faults(arranged.as_deref().unwrap_or(expected)));
                let fault = |message: &str, rule| {
                    Fault::new(FaultKind::DamagedPart, message, REBUILD)
                        .in_part(name)
                        .with_rule(rule)
                };
                if stored.has_unpadded_strings() {
                    let message = "the string table is not padded with zeros to whole words";
                    self.report.fail([fault(message, Rule::ContainerContentInvalid)]);
                } else if let Some(message) = stored.unused_table_item() {
                    self.report.fail([fault(&message, Rule::ContainerUnusedItemInTable)]);
                }
            }
            _ => self.differ(Rule::ContainerPartMatches, faults(expected)),
        }
        Ok(())
    }

    /// A record of the wrong size is one fault, not one for each field that it adds or lacks.
    fn psv_faults(&mut self, [expected, found]: [u32; 2], faults: impl Iterator<Item = Fault>) {
        let rule = Rule::ContainerContentMatches;
        if expected == found {
            return self.differ(rule, faults);
        }
        let message = format!(
            "the runtime record has {found} bytes, but the bitcode is for validator {}, \
             which needs {expected}",
            self.info.validator()
        );
        let fault = Fault::new(FaultKind::Mismatch, message, REBUILD).in_part(PartName::PSV0);
        let fault = fault.in_field("record_size").with_values(expected, found);
        let field = fault.field.clone();
        let is_in_both = |other: &Fault| {
            other.field != field && other.expected.is_some() && other.found.is_some()
        };
        self.differ(rule, [fault].into_iter().chain(faults.filter(is_in_both)));
    }
}
