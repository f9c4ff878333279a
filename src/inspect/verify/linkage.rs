//! Whether what one stage reads is what the stage before it writes.

use super::{Fault, FaultKind};
use crate::PartName;
use crate::container::parts::{RegisterType, SignatureRow, SystemValue};
use crate::info::ShaderStage;

/// The rows that one stage writes, and the signature that the next reads them through.
pub(super) struct Link<'a> {
    pub(super) writer: ShaderStage,
    pub(super) written: Vec<&'a SignatureRow<'a>>,
    pub(super) reader: ShaderStage,
    pub(super) part: PartName,
    pub(super) read: &'a [SignatureRow<'a>],
}

impl Link<'_> {
    pub(super) fn faults(&self) -> Vec<Fault> {
        let faults = self.pairs().flat_map(|(nth, input, output)| match output {
            Some(output) => self.mismatches(nth, input, output),
            None => self.unmatched(nth, input).into_iter().collect(),
        });
        faults.collect()
    }

    /// Components that are declared on both sides, but read without ever being written.
    pub(super) fn warnings(&self) -> Vec<Fault> {
        let warning = |(nth, input, output): (_, &SignatureRow<'_>, Option<&SignatureRow<'_>>)| {
            let output = output.filter(|output| output.mask.contains(input.mask))?;
            let unwritten = input.mask & input.read_write_mask & output.read_write_mask;
            let (name, components) = (semantic(input), unwritten.swizzle());
            let (reader, writer) = (self.reader, self.writer);
            let message = format!(
                "the {reader} shader reads {name}.{components}, which the {writer} shader never writes"
            );
            let help = format!("give it a value in the {writer} shader");
            (!unwritten.is_empty()).then(|| self.fault(nth, "read_write_mask", message, &help))
        };
        self.pairs().filter_map(warning).collect()
    }

    /// Each input that takes a register, with the output of its semantic.
    fn pairs(&self) -> impl Iterator<Item = (usize, &SignatureRow<'_>, Option<&SignatureRow<'_>>)> {
        self.read.iter().enumerate().filter(|(_, row)| row.register.is_some()).map(
            |(nth, input)| {
                let output = self.written.iter().copied().find(|output| {
                    output.index == input.index
                        && output.semantic.eq_ignore_ascii_case(&input.semantic)
                });
                (nth, input, output)
            },
        )
    }

    fn fault(&self, nth: usize, field: &str, message: String, help: &str) -> Fault {
        let fault = Fault::new(FaultKind::Linkage, message, help).in_part(self.part);
        fault.in_field(format!("rows[{nth}].{field}"))
    }

    fn unmatched(&self, nth: usize, input: &SignatureRow<'_>) -> Option<Fault> {
        use SystemValue as Value;
        let (reader, writer) = (self.reader, self.writer);
        let is_supplied = match input.system_value.known() {
            // These two stages make primitives of their own, which the hardware does not number.
            Some(Value::PrimitiveId) => {
                !matches!(writer, ShaderStage::Geometry | ShaderStage::Mesh)
            }
            Some(
                Value::IsFrontFace
                | Value::SampleIndex
                | Value::ShadingRate
                | Value::RenderTargetArrayIndex
                | Value::ViewportArrayIndex,
            ) => reader == ShaderStage::Pixel,
            _ => false,
        };
        let name = semantic(input);
        let message = format!("the {reader} shader reads {name}, which the {writer} shader lacks");
        let help = format!("output it from the {writer} shader, or remove the input");
        (!is_supplied).then(|| self.fault(nth, "semantic", message, &help))
    }

    fn mismatches(
        &self,
        nth: usize,
        input: &SignatureRow<'_>,
        output: &SignatureRow<'_>,
    ) -> Vec<Fault> {
        let (reader, writer, name) = (self.reader, self.writer, semantic(input));
        let mismatch = |field, [from, to]: [&str; 2], [read, written]: [String; 2]| {
            let message = format!(
                "the {reader} shader reads {name} {from}{read}, \
                 but the {writer} shader writes it {to}{written}"
            );
            let help = "declare the same semantics with the same types and in the same order in \
                        both stages, unused ones included";
            self.fault(nth, field, message, help).with_values(written, read)
        };
        // A mesh shader is linked by semantic alone, wherever it packs its outputs.
        let is_placed = writer != ShaderStage::Mesh;
        let mut faults = Vec::new();
        if let (Some(read), Some(written)) = (input.register, output.register)
            && is_placed
            && read != written
        {
            let registers = [read, written].map(|register| register.to_string());
            faults.push(mismatch("register", ["from register ", "to register "], registers));
        }
        let is_covered = match is_placed {
            true => output.mask.contains(input.mask),
            false => output.mask.bits().count_ones() >= input.mask.bits().count_ones(),
        };
        if !is_covered {
            let masks = [input, output].map(|row| row.mask.swizzle());
            let places = [input, output].map(|row| match row.register {
                Some(register) => format!("in register {register} with mask "),
                None => "with mask ".into(),
            });
            faults.push(mismatch("mask", [&places[0], &places[1]], masks));
        }
        // Before validator 1.5, a boolean has no type.
        let is_typed =
            [input, output].iter().all(|row| row.component_type != RegisterType::Unknown);
        let types = [input, output].map(SignatureRow::type_name);
        if is_typed && types[0] != types[1] {
            faults.push(mismatch("component_type", ["as "; 2], types));
        }
        faults
    }
}

fn semantic(row: &SignatureRow<'_>) -> String {
    format!("{}{}", row.semantic, row.index)
}
