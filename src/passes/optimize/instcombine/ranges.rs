//! Joins two comparisons of one value with constants, as in `x < 3 && x >= 3`.

use super::{Outcome, Rules};
use crate::ir::{BinaryOp, Op, Predicate, Value};
use crate::passes::edit::all_ones;

/// The values for which a comparison holds: `count` of them from `first`, wrapping around.
#[derive(Clone, Copy)]
struct Range {
    first: u128,
    count: u128,
    /// How many values the type has.
    size: u128,
}

impl Range {
    fn complement(self) -> Self {
        Self { first: (self.first + self.count) % self.size, count: self.size - self.count, ..self }
    }

    fn contains(self, other: Self) -> bool {
        let offset = (other.first + self.size - self.first) % self.size;
        offset + other.count <= self.count
    }
}

impl Rules<'_> {
    /// The value that a condition compares with a constant, and where the condition holds.
    fn range(&self, condition: Value) -> Option<(Value, Range)> {
        use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let (Op::Compare { predicate, .. }, &[value, constant]) =
            self.module.operation(condition)?
        else {
            return None;
        };
        let width = self.module.integer_width(self.module.type_of(value)?)?;
        let (constant, size) =
            (u128::from(self.module.integer(constant)?), u128::from(all_ones(width)) + 1);
        let least = if matches!(predicate, Slt | Sle | Sgt | Sge) { size / 2 } else { 0 };
        let below = (constant + size - least) % size;
        let range = match predicate {
            Eq | Ne => Range { first: constant, count: 1, size },
            Ult | Slt | Uge | Sge => Range { first: least, count: below, size },
            Ule | Sle | Ugt | Sgt => Range { first: least, count: below + 1, size },
            _ => return None,
        };
        let is_negated = matches!(predicate, Ne | Uge | Sge | Ugt | Sgt);
        Some((value, if is_negated { range.complement() } else { range }))
    }

    /// `op` is `And` or `Or`.
    pub(super) fn join_ranges(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        let ((value, first), (other, second)) = (self.range(left)?, self.range(right)?);
        // An `or` is an `and` of the complements.
        let is_or = op == BinaryOp::Or;
        let [first, second] =
            [first, second].map(|range| if is_or { range.complement() } else { range });
        match value == other {
            true if first.complement().contains(second) => self.folds_to(is_or.into()),
            true if second.contains(first) => Some(Outcome::Replaced(left)),
            true if first.contains(second) => Some(Outcome::Replaced(right)),
            _ => None,
        }
    }
}
