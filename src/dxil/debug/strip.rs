//! Removes debug information from a module.

use crate::ir::{FastSet, FunctionId, MetadataId, Module, Value};

const MODULE_FLAGS: &str = "llvm.module.flags";
const DEBUG_FLAGS: [&[u8]; 2] = [b"Dwarf Version", b"Debug Info Version"];
const DEBUG_INTRINSICS: [&[u8]; 2] = [b"llvm.dbg.declare", b"llvm.dbg.value"];

/// Whether named metadata is for debuggers alone, so that the validator refuses it.
fn is_debug_metadata(name: &[u8]) -> bool {
    name.starts_with(b"llvm.dbg.") || name.starts_with(b"dx.source.") || name == b"dx.binding.table"
}

impl Module {
    /// An outline is enough to tell.
    pub(crate) fn has_debug_info(&self) -> bool {
        self.named_metadata.iter().any(|named| is_debug_metadata(&self[named.name]))
    }

    /// Removes locations, variables and sources. Every other instruction stays where it is, since
    /// debuggers match the code with the debug module by position.
    pub(crate) fn strip_debug_info(&mut self) {
        let is_intrinsic =
            |&function: &FunctionId| DEBUG_INTRINSICS.contains(&self.function_name(function));
        let intrinsics: FastSet<_> = self.functions.ids().filter(is_intrinsic).collect();
        for instruction in self.instructions.ids() {
            if self.call(instruction).is_some_and(|(callee, _)| intrinsics.contains(&callee)) {
                self.remove(instruction);
            } else if self.notes(instruction).location.is_some() {
                self.notes_mut(instruction).location = None;
            }
        }
        self.retain_symbols(|_, symbol| {
            !matches!(symbol, Value::Function(function) if intrinsics.contains(&function))
        });
        self.named_metadata.retain(|named| !is_debug_metadata(&self.bytes[named.name]));
        self.remove_debug_flags();
    }

    fn remove_debug_flags(&mut self) {
        // A flag is a rule for linking, a key and a value.
        let key = |flag: MetadataId| self.metadata_string((*self.metadata_tuple(flag)?.get(1)?)?);
        let is_kept = |&flag: &MetadataId| key(flag).is_none_or(|key| !DEBUG_FLAGS.contains(&key));
        let flags = self.named_metadata(MODULE_FLAGS).unwrap_or_default();
        let kept: Vec<_> = flags.iter().flatten().copied().filter(is_kept).collect();
        self.remove_named_metadata(MODULE_FLAGS);
        if !kept.is_empty() {
            self.set_named_metadata(MODULE_FLAGS, &kept);
        }
    }
}
