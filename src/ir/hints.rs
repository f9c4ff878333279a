//! What a source asks of its loops, branches and floating-point code.

use super::{Attachment, BlockId, InstructionId, Metadata, MetadataId, Module, Value};

const PRECISE: &str = "dx.precise";
const CONTROL_FLOW_HINTS: &str = "dx.controlflow.hints";
const LOOP: &str = "llvm.loop";
const DO_NOT_UNROLL: &str = "llvm.loop.unroll.disable";

/// Whether to unroll the loop that a block is the header of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Unrolling {
    /// If it is small, or if an operand that must be constant depends on it.
    #[default]
    Allowed,
    /// Whatever its size, if it can be.
    Wanted,
    /// It is an error if the loop cannot be unrolled.
    Required,
    Forbidden,
}

coded_enum! {
    /// An entry of `dx.controlflow.hints`.
    pub(crate) enum ControlFlowHint {
        Branch = 1,
        Flatten = 2,
        ForceCase = 5,
    }
}

impl Module {
    pub(crate) fn attachment(&self, instruction: InstructionId, kind: &str) -> Option<MetadataId> {
        let mut attachments = self[self.notes(instruction).attachments].iter();
        Some(attachments.find(|each| &self[self[each.kind].name] == kind.as_bytes())?.node)
    }

    /// Replaces the instruction's attachment of this kind, and keeps its others.
    pub(crate) fn set_attachment(
        &mut self,
        instruction: InstructionId,
        kind: &str,
        node: Option<MetadataId>,
    ) {
        let kind = self.intern_metadata_kind(kind);
        let mut attachments = self[self.notes(instruction).attachments].to_vec();
        attachments.retain(|each| each.kind != kind);
        attachments.extend(node.map(|node| Attachment { kind, node }));
        attachments.sort_by_key(|each| each.kind);
        self.notes_mut(instruction).attachments = self.add_list(attachments);
    }

    /// Attaches `!{i32 1}`, as `dx.precise` and `dx.nonuniform` have it.
    pub(crate) fn attach_flag(&mut self, instruction: InstructionId, kind: &str) {
        let one = self.intern_integer(32, 1);
        let one = self.intern_metadata_value(one);
        let node = self.intern_metadata_tuple(&[Some(one)]);
        self.set_attachment(instruction, kind, Some(node));
    }

    pub(crate) fn is_precise_call(&self, call: InstructionId) -> bool {
        self.attachment(call, PRECISE).is_some()
    }

    pub(crate) fn set_precise_call(&mut self, call: InstructionId) {
        self.attach_flag(call, PRECISE);
    }

    /// Asks that all which a value is computed from be kept as written. For a pointer, that is
    /// whatever is stored in its variable. The mark follows [`replace`](Self::replace), and the
    /// pass `precise` acts on it.
    pub(crate) fn mark_precise(&mut self, value: Value) {
        if value.as_constant().is_none() {
            self.precise_marks.insert(value);
        }
    }

    /// Marks `new` if `old` is marked.
    #[inline]
    pub(crate) fn copy_precise_mark(&mut self, old: Value, new: Value) {
        if !self.precise_marks.is_empty() && self.precise_marks.contains(&old) {
            self.mark_precise(new);
        }
    }

    pub(crate) fn set_control_flow_hint(&mut self, branch: InstructionId, hint: ControlFlowHint) {
        let name = self.intern_metadata_string(CONTROL_FLOW_HINTS);
        let hint = self.intern_integer(32, hint as u64);
        let hint = self.intern_metadata_value(hint);
        let node = self.add_self_referring_node(&[name, hint]);
        self.set_attachment(branch, CONTROL_FLOW_HINTS, Some(node));
    }

    pub(crate) fn has_control_flow_hint(&self, id: InstructionId, hint: ControlFlowHint) -> bool {
        let operands = self.attachment(id, CONTROL_FLOW_HINTS).map(|node| self[node].operands());
        let mut operands = self[operands.unwrap_or_default()].iter().flatten();
        operands.any(|&operand| self.metadata_integer(operand) == Some(hint as u64))
    }

    /// Tells the driver not to unroll the loop that this block ends an iteration of.
    pub(crate) fn forbid_unrolling(&mut self, latch: BlockId) {
        let Some(branch) = self.terminator(latch) else { return };
        let name = self.intern_metadata_string(DO_NOT_UNROLL);
        let request = self.intern_metadata_tuple(&[Some(name)]);
        let node = self.add_self_referring_node(&[request]);
        self.set_attachment(branch, LOOP, Some(node));
    }

    /// Removes a branch's `llvm.loop`, and returns whether it forbade unrolling.
    pub(crate) fn take_loop_attachment(&mut self, branch: InstructionId) -> bool {
        let Some(node) = self.attachment(branch, LOOP) else { return false };
        self.set_attachment(branch, LOOP, None);
        let operands = |node: MetadataId| self[self[node].operands()].iter().flatten().copied();
        let mut names = operands(node).flat_map(operands);
        names.any(|name| self.metadata_string(name) == Some(DO_NOT_UNROLL.as_bytes()))
    }

    fn add_self_referring_node(&mut self, rest: &[MetadataId]) -> MetadataId {
        let own = self.metadata.next_id();
        let operands = self.add_list([own].iter().chain(rest).copied().map(Some));
        self.add(Metadata::Tuple { distinct: true, operands })
    }
}
