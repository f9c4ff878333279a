//! Replacing an instruction without knowing its users.
//!
//! A replaced instruction leaves its block and becomes an alias: an unplaced phi of one value.
//! Its users keep naming it until their operands are resolved. A pass that walks definitions
//! before uses resolves each instruction as it comes to it, and so needs no lists of uses.

use super::{FunctionId, InstructionId, List, Module, Op, Value};

const ALIAS: Op = Op::Phi { blocks: List::EMPTY };

impl Module {
    /// Removes `old`, and makes it stand for `new`. End the pass with
    /// [`resolve_aliases`](Self::resolve_aliases).
    pub(crate) fn replace(&mut self, old: InstructionId, new: Value) {
        let new = match self.resolved(new) {
            // Only code that never runs can define a value as itself.
            new if new == Value::Instruction(old) => self.undef(self[old].ty),
            new => new,
        };
        self.copy_precise_mark(Value::Instruction(old), new);
        self.remove(old);
        self[old].op = ALIAS;
        self[old].operands = self.add_list([new]);
    }

    #[inline]
    fn alias(&self, value: Value) -> Option<InstructionId> {
        value.as_instruction().filter(|&id| self.parent_block(id).is_none() && self[id].op == ALIAS)
    }

    /// What a value stands for now.
    #[inline]
    pub(crate) fn resolved(&mut self, value: Value) -> Value {
        let mut end = value;
        while let Some(&[next]) = self.alias(end).map(|alias| self.operands(alias)) {
            end = next;
        }
        // Shortening the chain keeps a long one from being walked again.
        let mut link = value;
        while let Some([next]) = self.alias(link).map(|alias| self.operands_mut(alias)) {
            link = std::mem::replace(next, end);
        }
        end
    }

    #[inline]
    pub(crate) fn resolve_operands(&mut self, instruction: InstructionId) {
        if self.has_alias(instruction) {
            self.replace_aliases(instruction);
        }
    }

    #[inline]
    fn has_alias(&self, instruction: InstructionId) -> bool {
        self.operands(instruction).iter().any(|&operand| self.alias(operand).is_some())
    }

    fn replace_aliases(&mut self, instruction: InstructionId) {
        let operands = self[instruction].operands;
        for index in 0..operands.len() {
            self[operands][index] = self.resolved(self[operands][index]);
        }
    }

    pub(crate) fn resolve_aliases(&mut self, function: FunctionId) {
        for instruction in Vec::from_iter(self.body(function).filter(|&id| self.has_alias(id))) {
            self.replace_aliases(instruction);
        }
    }
}
