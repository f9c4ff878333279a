//! Joins two comparisons of one value with constants, as in `x < 3 && x >= 3`.

use super::{Outcome, Rules};
use crate::ir::{BinaryOp, Value};
use crate::passes::optimize::interval::Interval;

impl Rules<'_> {
    /// `op` is `And` or `Or`.
    pub(super) fn join_ranges(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        let (value, first) = Interval::of_condition(self.module, left)?;
        let (other, second) = Interval::of_condition(self.module, right)?;
        // An `or` is an `and` of the complements.
        let is_or = op == BinaryOp::Or;
        let [first, second] = [first, second].map(|interval| interval.complement_if(is_or));
        match value == other {
            true if first.complement().contains(second) => self.folds_to(is_or.into()),
            true if second.contains(first) => Some(Outcome::Replaced(left)),
            true if first.contains(second) => Some(Outcome::Replaced(right)),
            _ => None,
        }
    }
}
