//! Runs of integers that wrap around, so that one type serves signed and unsigned comparisons.

use crate::ir::{Module, Op, Predicate, Value};

/// `count` values from `first`.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    first: u128,
    count: u128,
    /// How many values the type has.
    size: u128,
}

impl Interval {
    pub(super) fn single(value: u64, width: u32) -> Self {
        Self { first: value.into(), count: 1, size: 1 << width }
    }

    /// The values for which a comparison with a constant on the right holds.
    pub(super) fn satisfying(predicate: Predicate, constant: u64, width: u32) -> Option<Self> {
        use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let equal @ Self { size, .. } = Self::single(constant, width);
        let least = if matches!(predicate, Slt | Sle | Sgt | Sge) { size / 2 } else { 0 };
        let below = equal.distance(least, equal.first);
        let interval = match predicate {
            Eq | Ne => equal,
            Ult | Slt | Uge | Sge => Self { first: least, count: below, size },
            Ule | Sle | Ugt | Sgt => Self { first: least, count: below + 1, size },
            _ => return None,
        };
        Some(interval.complement_if(matches!(predicate, Ne | Uge | Sge | Ugt | Sgt)))
    }

    /// The value that a condition compares with a constant, and where the condition holds.
    pub(super) fn of_condition(module: &Module, condition: Value) -> Option<(Value, Self)> {
        let (Op::Compare { predicate, .. }, &[value, constant]) = module.operation(condition)?
        else {
            return None;
        };
        let constant = module.integer(constant)?;
        let width = module.integer_width(module.type_of(value)?)?;
        Some((value, Self::satisfying(predicate, constant, width)?))
    }

    /// The size is a power of two, so this wraps as the type does.
    fn wrapped(self, value: u128) -> u128 {
        value & (self.size - 1)
    }

    fn distance(self, from: u128, to: u128) -> u128 {
        self.wrapped(to.wrapping_sub(from))
    }

    pub(super) fn complement(self) -> Self {
        Self { first: self.wrapped(self.first + self.count), count: self.size - self.count, ..self }
    }

    pub(super) fn complement_if(self, is_negated: bool) -> Self {
        if is_negated { self.complement() } else { self }
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.distance(self.first, other.first) + other.count <= self.count
    }

    /// Whether these values all satisfy a condition that holds in `holds`, or none does.
    pub(super) fn decides(self, holds: Self) -> Option<bool> {
        [true, false].into_iter().find(|&verdict| holds.complement_if(!verdict).contains(self))
    }

    /// The values that are in both. Where those form two runs, it is the shorter interval.
    pub(super) fn intersection(self, other: Self) -> Self {
        let overlap = |outer: Self, inner: Self| {
            let room = outer.count.checked_sub(outer.distance(outer.first, inner.first))?;
            (room > 0).then_some(Self { count: inner.count.min(room), ..inner })
        };
        match (overlap(self, other), overlap(other, self)) {
            (Some(run), None) | (None, Some(run)) => run,
            _ => std::cmp::min_by_key(self, other, |interval| interval.count),
        }
    }

    /// Each value less `amount`.
    pub(super) fn minus(self, amount: u64) -> Self {
        Self { first: self.distance(amount.into(), self.first), ..self }
    }

    /// The values of a counter that starts at `start`, and adds `step` while it is in this interval.
    /// `None` if a step can take it past all the values that end the loop.
    pub(super) fn counted(self, start: u64, step: u64) -> Option<Self> {
        let (start, step) = (u128::from(start), u128::from(step));
        let behind = self.distance(self.first, start);
        let Some(ahead) = self.count.checked_sub(behind + 1) else {
            return Some(Self { first: start, count: 1, ..self });
        };
        let is_rising = step < self.size / 2;
        let (stride, room) = if is_rising { (step, ahead) } else { (self.size - step, behind) };
        (stride <= self.size - self.count).then_some(())?;
        let travel = (room.checked_div(stride)? + 1) * stride;
        let first = if is_rising { start } else { self.distance(travel, start) };
        Some(Self { first, count: travel + 1, ..self })
    }

    /// The greatest as an unsigned number, unless the interval is empty or wraps.
    pub(super) fn maximum(self) -> Option<u64> {
        let last = self.first + self.count.checked_sub(1)?;
        u64::try_from(last).ok().filter(|_| last < self.size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::passes::optimize::constant_fold::compare_integers;

    const WIDTH: u32 = 4;
    const VALUES: std::ops::Range<u64> = 0..1 << WIDTH;

    fn has(interval: Interval, value: u64) -> bool {
        interval.contains(Interval::single(value, WIDTH))
    }

    fn intervals() -> impl Iterator<Item = Interval> {
        let size = 1 << WIDTH;
        (0..size)
            .flat_map(move |first| (0..=size).map(move |count| Interval { first, count, size }))
    }

    #[test]
    fn a_comparison_holds_exactly_in_its_interval() {
        use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        for predicate in [Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult] {
            for (constant, value) in VALUES.flat_map(|one| VALUES.map(move |other| (one, other))) {
                let found =
                    Interval::satisfying(predicate, constant, WIDTH).map(|it| has(it, value));
                assert_eq!(found, compare_integers(predicate, value, constant, WIDTH));
            }
        }
    }

    #[test]
    fn intersections_and_verdicts_hold_for_every_value() {
        for (one, other) in intervals().flat_map(|one| intervals().map(move |other| (one, other))) {
            let (both, verdict) = (one.intersection(other), one.decides(other));
            for value in VALUES.filter(|&value| has(one, value)) {
                assert!(has(both, value) || !has(other, value));
                assert!(verdict.is_none_or(|holds| holds == has(other, value)));
            }
        }
    }

    #[test]
    fn a_counter_never_leaves_its_interval() {
        for (start, step) in VALUES.flat_map(|one| VALUES.map(move |other| (one, other))) {
            for stays in intervals() {
                let Some(counted) = stays.counted(start, step) else { continue };
                let next = |&value: &u64| has(stays, value).then_some((value + step) % VALUES.end);
                let mut values = std::iter::successors(Some(start), next).take(2 << WIDTH);
                assert!(values.all(|value| has(counted, value)));
            }
        }
    }
}
