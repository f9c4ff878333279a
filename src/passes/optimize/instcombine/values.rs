//! Identities of members.

use super::{Outcome, Rules};
use crate::ir::{Op, Value};
use crate::passes::optimize::constant_fold_vectors::inserted_constants;

impl Rules<'_> {
    /// Looks for the member among those that were inserted just before.
    pub(super) fn extract(&mut self, mut whole: Value) -> Option<Outcome> {
        const MOST_INSERTS: usize = 64;
        let module = &*self.module;
        // Nearly all take apart what an operation has returned.
        module
            .operation(whole)
            .filter(|(op, _)| matches!(op, Op::InsertValue { .. } | Op::InsertElement))?;
        let wanted = match (module[self.id].op, module.operands(self.id)) {
            (Op::ExtractValue { indices }, _) => module[indices].to_vec(),
            (_, &[_, index]) => vec![module.integer(index)?],
            _ => return None,
        };
        let mut skipped = 0;
        while skipped < MOST_INSERTS {
            let (before, member, path) = match module.operation(whole) {
                Some((Op::InsertValue { indices }, &[before, member])) => {
                    (before, member, module[indices].to_vec())
                }
                Some((Op::InsertElement, &[before, member, index])) => {
                    (before, member, vec![module.integer(index)?])
                }
                _ => break,
            };
            match wanted.strip_prefix(&path[..]).map(<[u64]>::to_vec) {
                Some(rest) if rest.is_empty() => return Some(Outcome::Replaced(member)),
                Some(rest) => {
                    let indices = self.module.add_list(rest);
                    return self.becomes(Op::ExtractValue { indices }, &[member]);
                }
                None if path.starts_with(&wanted) => break,
                None => (whole, skipped) = (before, skipped + 1),
            }
        }
        self.module.operands_mut(self.id)[0] = whole;
        (skipped > 0).then_some(Outcome::Changed)
    }

    /// Replaces each operand that is put together from constants. Tells whether there was one.
    pub(super) fn use_constant_vectors(&mut self) -> bool {
        let mut is_changed = false;
        for at in 0..self.module.operands(self.id).len() {
            let operand = self.module.operands(self.id)[at];
            if operand.as_instruction().is_some()
                && let Some(constant) = inserted_constants(self.module, operand)
            {
                (self.module.operands_mut(self.id)[at], is_changed) = (constant, true);
            }
        }
        is_changed
    }

    /// The vector whose components were taken out and put back in their order.
    pub(super) fn rebuilt_vector(&self) -> Option<Outcome> {
        let module = &*self.module;
        let (mut rest, mut original) = (Value::Instruction(self.id), None);
        for position in (0..module.member_count(self.ty)?).rev() {
            let (Op::InsertElement, &[before, component, to]) = module.operation(rest)? else {
                return None;
            };
            let (Op::ExtractElement, &[vector, from]) = module.operation(component)? else {
                return None;
            };
            let stays = [from, to].iter().all(|&index| module.integer(index) == Some(position));
            (stays && *original.get_or_insert(vector) == vector).then_some(())?;
            rest = before;
        }
        original.filter(|&vector| module.type_of(vector) == Some(self.ty)).map(Outcome::Replaced)
    }
}
