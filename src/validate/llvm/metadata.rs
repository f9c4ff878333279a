//! The metadata to which LLVM itself gives a meaning, as far as DXIL allows it.

use super::verifier::{Shared, Verdict, Verifier, require};
use crate::ir::{Attachment, FastMap, InstructionId, Metadata, MetadataId, Module, Op, Type};

// How the linker merges a module flag. The others, from 1 to 6, take any value.
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;

pub(super) fn check_named(verifier: &Verifier<'_>) {
    let module = verifier.module;
    let nodes = |name| module.named_metadata(name).unwrap_or_default().iter().flatten().copied();
    for node in nodes("llvm.ident") {
        let is_string = matches!(
            module.metadata_tuple(node),
            Some(&[Some(text)]) if module.metadata_string(text).is_some()
        );
        verifier.report(node, require(is_string, "a node of llvm.ident is not one string"));
    }

    let mut flags = Flags::default();
    for node in nodes("llvm.module.flags") {
        verifier.report(node, flags.add(module, node));
    }
    for (name, required) in flags.required {
        let value = flags.values.get(name).copied();
        let holds = value.is_some_and(|value| is_same(module, value, required));
        verifier.report(required, require(holds, "a module flag lacks the value that is required"));
    }
}

#[derive(Default)]
struct Flags<'m> {
    values: FastMap<&'m [u8], Option<MetadataId>>,
    /// Flags by name, each with the value that another flag demands of it.
    required: Vec<(&'m [u8], Option<MetadataId>)>,
}

impl<'m> Flags<'m> {
    fn add(&mut self, module: &'m Module, node: MetadataId) -> Verdict {
        const MALFORMED: &str = "a module flag is not a behavior from 1 to 6, a name and a value";
        let Some(&[Some(behavior), Some(name), value]) = module.metadata_tuple(node) else {
            return Err(MALFORMED);
        };
        let name = module.metadata_string(name).ok_or(MALFORMED)?;
        let list = value.and_then(|value| module.metadata_tuple(value));
        match (module.metadata_integer(behavior), list) {
            (Some(REQUIRE), Some(&[Some(other), required])) => {
                self.required.push((module.metadata_string(other).ok_or(MALFORMED)?, required));
                Ok(())
            }
            (Some(REQUIRE), _) | (Some(APPEND | APPEND_UNIQUE), None) => {
                Err("the value of a module flag does not suit its behavior")
            }
            (Some(1..=APPEND_UNIQUE), _) => {
                require(self.values.insert(name, value).is_none(), "two module flags have one name")
            }
            _ => Err(MALFORMED),
        }
    }
}

fn is_same(module: &Module, left: Option<MetadataId>, right: Option<MetadataId>) -> bool {
    let integer = |node: Option<MetadataId>| module.metadata_integer(node?);
    left == right || (integer(left).is_some() && integer(left) == integer(right))
}

pub(super) fn check_attachment(
    verifier: &Verifier<'_>,
    id: InstructionId,
    attachment: &Attachment,
) -> Verdict {
    let module = verifier.module;
    let node = module[attachment.node];
    require(!matches!(node, Metadata::String(_) | Metadata::Value(_)), "an attachment is no node")?;
    if &module[module[attachment.kind].name] != b"range" {
        return Ok(());
    }
    let takes_range = matches!(module[id].op, Op::Load(_) | Op::Call { .. });
    require(takes_range, "only a load or a call can have a range")?;
    match verifier.is_first_use(Shared::Range(attachment.node, module[id].ty)) {
        true => check_range(module, id, &module[node.operands()]),
        false => Ok(()),
    }
}

/// `!range` lists half-open intervals, which may wrap around, in signed order and apart.
fn check_range(module: &Module, id: InstructionId, bounds: &[Option<MetadataId>]) -> Verdict {
    require(
        !bounds.is_empty() && bounds.len().is_multiple_of(2),
        "a range does not have pairs of bounds",
    )?;
    const WRONG_TYPE: &str = "the bounds of a range are not integers of the result's type";
    let Type::Integer(bits @ 1..=64) = module[module[id].ty] else { return Err(WRONG_TYPE) };
    // At the top of a word, numbers of any width wrap and have their sign as 64-bit ones do.
    let bound = |node: &Option<MetadataId>| {
        let value = module.metadata_value((*node)?)?;
        let number = module.integer(value).filter(|_| module.type_of(value) == Some(module[id].ty));
        Some(number? << (64 - bits))
    };
    let bounds: Vec<u64> = bounds.iter().map(bound).collect::<Option<_>>().ok_or(WRONG_TYPE)?;
    let intervals: Vec<_> =
        bounds.chunks(2).map(|pair| Interval { low: pair[0], high: pair[1] }).collect();
    require(intervals.iter().all(|interval| interval.low != interval.high), "a range is empty")?;
    let follows = |pair: &[Interval]| {
        pair[0].low.cast_signed() < pair[1].low.cast_signed() && pair[0].is_apart_from(pair[1])
    };
    let ends_are_apart = match intervals[..] {
        [first, _, .., last] => first.is_apart_from(last),
        _ => true,
    };
    require(
        ends_are_apart && intervals.windows(2).all(follows),
        "the intervals of a range overlap, touch, or are out of order",
    )
}

#[derive(Clone, Copy)]
struct Interval {
    low: u64,
    high: u64,
}

impl Interval {
    fn is_apart_from(self, other: Self) -> bool {
        !self.reaches(other.low) && !other.reaches(self.low)
    }

    /// Whether it holds the number, or ends just before it.
    fn reaches(self, number: u64) -> bool {
        number.wrapping_sub(self.low) <= self.high.wrapping_sub(self.low)
    }
}
