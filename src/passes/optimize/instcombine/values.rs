//! Identities of casts and members.

use super::{Outcome, Rules};
use crate::ir::{CastOp, Op, Value};

impl Rules<'_> {
    pub(super) fn cast(&mut self, cast: CastOp, value: Value) -> Option<Outcome> {
        use CastOp::{Bitcast, FpExt, FpTrunc, SExt, Trunc, ZExt};
        if self.module.type_of(value) == Some(self.ty) {
            return Some(Outcome::Replaced(value));
        }
        let (Op::Cast(first), &[original]) = self.module.operation(value)? else { return None };
        let is_round_trip = self.module.type_of(original) == Some(self.ty);
        match (first, cast) {
            (Bitcast, Bitcast) | (ZExt | SExt, Trunc) | (FpExt, FpTrunc) if is_round_trip => {
                Some(Outcome::Replaced(original))
            }
            (ZExt, ZExt | SExt) | (SExt, SExt) | (Trunc, Trunc) => {
                self.becomes(Op::Cast(first), &[original])
            }
            _ => None,
        }
    }

    /// Looks for the member among those that were inserted just before.
    pub(super) fn extract(&mut self, mut whole: Value) -> Option<Outcome> {
        const MOST_INSERTS: usize = 64;
        let module = &*self.module;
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
}
