//! The syntax of `target datalayout`. LLVM aborts on a malformed one, and so does a driver.

use super::verifier::{Verdict, Verifier, require};
use crate::validate::{Place, Rule};

const MAX_WIDTH: u32 = (1 << 24) - 1;
const MAX_ALIGNMENT_BITS: u32 = 8 << 15;

pub(super) fn check(verifier: &Verifier<'_>) {
    let layout = verifier.module.data_layout();
    for entry in layout.split('-').filter(|_| !layout.is_empty()) {
        if let Err(problem) = check_entry(entry) {
            let message = format!("the data layout's entry {entry:?} is malformed: {problem}");
            verifier.findings.fault(Rule::BitcodeValid, Place::Module, message);
        }
    }
}

/// An entry is a letter, then fields between colons. The first field may be empty.
fn check_entry(entry: &str) -> Verdict {
    let mut characters = entry.chars();
    let letter = characters.next().ok_or("it is empty")?;
    let mut fields = characters.as_str().split(':');
    let first = fields.next().unwrap_or_default();
    require(fields.clone().all(|field| !field.is_empty()), "a field is empty")?;
    let width = || if first.is_empty() { Ok(0) } else { number(first) };
    match letter {
        'e' | 'E' | 's' => Ok(()),
        'm' => {
            let is_known =
                first.is_empty() && matches!(&entry[1..], ":e" | ":o" | ":m" | ":w" | ":x");
            require(is_known, "the mangling is unknown")
        }
        'n' => [first]
            .into_iter()
            .chain(fields)
            .try_for_each(|field| require(number(field)? != 0, "a native width is zero")),
        'S' => require(number(first)? % 8 == 0, "the alignment is not in whole bytes"),
        'p' => {
            width()?;
            let bits = number(fields.next().ok_or("the size is missing")?)?;
            require(bits != 0 && bits % 8 == 0, "the size is not in whole bytes")?;
            check_alignments(fields, false)
        }
        'i' | 'f' | 'v' => width().and_then(|_| check_alignments(fields, false)),
        'a' => {
            require(width()? == 0, "an aggregate has no width")?;
            check_alignments(fields, true)
        }
        _ => Err("its letter is unknown"),
    }
}

/// The required alignment, then the preferred one if there is one. Both are in bits.
fn check_alignments<'a>(mut fields: impl Iterator<Item = &'a str>, may_be_zero: bool) -> Verdict {
    let required = number(fields.next().ok_or("the alignment is missing")?)?;
    let preferred = fields.next().map_or(Ok(required), number)?;
    let is_valid = |bits: u32| {
        (bits.is_power_of_two() && (8..=MAX_ALIGNMENT_BITS).contains(&bits))
            || (bits == 0 && may_be_zero)
    };
    require(is_valid(required) && is_valid(preferred), "an alignment is not 8, 16, 32... bits")?;
    require(preferred >= required, "the preferred alignment is less than the required one")
}

fn number(field: &str) -> Result<u32, &'static str> {
    let number =
        field.parse().ok().filter(|&number| number <= MAX_WIDTH && !field.starts_with('+'));
    number.ok_or("a field is not a number of at most 24 bits")
}
