//! The differences between two containers.

use std::collections::HashMap;

use super::compare::{Comparison, compare_parts};
use super::difference::Difference;
use super::json::Digest;
use crate::Container;
use crate::container::{Layout, Placed};
use crate::support::terminal::joined;

/// The fields and the lines of code that differ, which are none only if the two are byte-identical.
///
/// Parts are paired by name. Digests are compared by kind, since any change gives another one.
pub fn diff(left: &Container<'_>, right: &Container<'_>) -> Vec<Difference> {
    let stages = [left, right].map(Container::stage);
    let digests = [left, right].map(Digest::of);
    let [left, right] = [left, right].map(Container::layout);
    let [left_parts, right_parts] = [&left, &right].map(numbered);

    let mut whole = Comparison::new(None);
    whole.fields("version", &left.version, &right.version);
    whole.fields("digest", &digests[0], &digests[1]);
    let shared_order = |own: &[Numbered<'_>], other: &[Numbered<'_>]| {
        let shared = own.iter().filter(|part| part.counterpart(other).is_some());
        joined(shared.map(|part| part.placed.name), " ")
    };
    let orders = [shared_order(&left_parts, &right_parts), shared_order(&right_parts, &left_parts)];
    whole.fields("order", &orders[0], &orders[1]);
    whole.fields("directory", &left.directory, &right.directory);
    whole.bytes("gap_at_end", left.gap_at_end, right.gap_at_end);
    whole.bytes("trailing", left.trailing, right.trailing);

    let mut differences = whole.differences;
    let added = right_parts.iter().filter(|part| part.counterpart(&left_parts).is_none());
    for part in left_parts.iter().chain(added) {
        let (name, repeat) = (part.placed.name, part.repeat);
        let mut found = Comparison::new(Some(name));
        let prefix = if repeat == 0 { String::new() } else { format!("#{} ", repeat + 1) };
        match [&left_parts, &right_parts].map(|parts| part.counterpart(parts)) {
            [Some(left), Some(right)] => {
                found.bytes(&format!("{prefix}gap_before"), left.gap_before, right.gap_before);
                if repeat == 0 {
                    found.differences.extend(compare_parts(name, [left.data, right.data], stages));
                } else {
                    found.bytes(&format!("{prefix}bytes"), left.data, right.data);
                }
            }
            sides => {
                let size = |placed: &Placed<'_>| format!("{} bytes", placed.data.len());
                let [left, right] = sides.map(|side| side.map(size));
                found.add(prefix.trim_end(), left, right);
            }
        }
        differences.extend(found.differences);
    }
    differences
}

struct Numbered<'a> {
    placed: &'a Placed<'a>,
    /// How many parts of its name come before it.
    repeat: usize,
}

impl Numbered<'_> {
    /// The part of the same name and number among `parts`.
    fn counterpart<'b>(&self, parts: &[Numbered<'b>]) -> Option<&'b Placed<'b>> {
        let is_same = |other: &&Numbered<'_>| {
            other.placed.name == self.placed.name && other.repeat == self.repeat
        };
        parts.iter().find(is_same).map(|other| other.placed)
    }
}

fn numbered<'a>(layout: &'a Layout<'_>) -> Vec<Numbered<'a>> {
    let mut counts = HashMap::new();
    let number = |placed: &'a Placed<'a>| {
        let repeat = *counts.entry(placed.name).and_modify(|count| *count += 1).or_insert(0);
        Numbered { placed, repeat }
    };
    layout.parts.iter().map(number).collect()
}
