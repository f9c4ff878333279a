//! Makes small random changes to a module, to compare verdicts on shaders that no compiler writes.
//!
//! `metadata` changes what is declared, and `code` function bodies and symbols. Most changes keep
//! the IR well typed, so that they get past the reader and reach DXIL's own rules.

mod code;
mod metadata;

use std::cell::RefCell;

use crate::dxil::analysis::{Analysis, CodeFacts};
use crate::ir::Module;

/// SplitMix64, so that a seed gives the same mutant on every system.
pub(super) struct Random(pub(super) u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        usize::try_from(self.next() % bound as u64).unwrap()
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// A number that is likely to lie on either side of some rule's bound.
    fn near(&mut self, old: u64) -> u64 {
        let power = 1u64 << self.below(18);
        match self.below(10) {
            0 | 1 => old.wrapping_add(1),
            2 => old.wrapping_sub(1),
            3 => 0,
            4 | 5 => self.next() % 9,
            6 => self.next() % 41,
            7 => power + self.next() % 3 - 1,
            8 => old ^ power,
            _ if self.one_in(2) => u64::MAX,
            _ => old.wrapping_mul(2),
        }
    }
}

struct Mutator<'a> {
    module: &'a mut Module,
    random: &'a mut Random,
}

/// Changes a module in one place, or now and then in two, and names the kind of the last change.
pub(super) fn mutate(module: &mut Module, random: &mut Random) -> &'static str {
    let mut mutator = Mutator { module, random };
    let mut kind = mutator.change();
    if mutator.random.one_in(6) {
        kind = mutator.change();
    }
    // Stale flags and declarations would hide every other verdict behind their own.
    if kind != "flags" && !mutator.random.one_in(5) {
        mutator.refresh_flags();
    }
    kind
}

type Change = fn(&mut Mutator<'_>) -> Option<()>;

/// Each kind of change, with how often it is tried. It returns `None` if it finds no place.
const CHANGES: &[(&str, usize, Change)] = &[
    ("number", 24, |mutator| mutator.change_metadata_number()),
    ("semantic", 4, |mutator| mutator.change_semantic()),
    ("shape", 4, |mutator| mutator.change_tuple_shape()),
    ("version", 6, |mutator| mutator.change_version()),
    ("profile", 2, |mutator| mutator.change_profile()),
    ("flags", 2, |mutator| mutator.flip_flag()),
    ("constant", 14, |mutator| mutator.change_constant()),
    ("operand", 12, |mutator| mutator.replace_operand()),
    ("opcode", 6, |mutator| mutator.change_opcode()),
    ("call", 12, |mutator| mutator.insert_call()),
    ("order", 6, |mutator| mutator.rearrange()),
    ("operation", 6, |mutator| mutator.change_operation()),
    ("branch", 2, |mutator| mutator.retarget_branch()),
    ("attachment", 2, |mutator| mutator.attach_metadata()),
    ("symbol", 3, |mutator| mutator.change_symbol()),
];

impl Mutator<'_> {
    fn change(&mut self) -> &'static str {
        loop {
            let weighted = CHANGES.iter().flat_map(|row| std::iter::repeat_n(row, row.1));
            let &(kind, _, change) = self.random.pick(weighted).unwrap();
            if change(self).is_some() {
                return kind;
            }
        }
    }

    fn refresh_flags(&mut self) -> Option<()> {
        let (analysis, _) = Analysis::for_validation(self.module, &RefCell::default()).ok()?;
        let flags = CodeFacts::gather(self.module, &analysis).ok()?.shader_flags(&analysis.info);
        (flags != analysis.info.flags).then(|| self.set_flags(flags.bits()))?
    }
}
