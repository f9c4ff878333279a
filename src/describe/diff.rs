//! The differences between two containers.

use std::collections::HashMap;

use super::compare::Comparison;
use super::json::Digest;
use super::{Difference, compare_parts};
use crate::container::{Layout, Placed};
use crate::terminal::joined;
use crate::{Container, PartName};

/// The fields that differ, which are none only if the two are byte-identical.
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
    let orders = [(&left_parts, &right_parts), (&right_parts, &left_parts)].map(|(own, other)| {
        let shared = own.iter().filter(|(key, _)| find(other, *key).is_some());
        joined(shared.map(|(_, part)| part.name), " ")
    });
    whole.fields("order", &orders[0], &orders[1]);
    whole.fields("directory", &left.directory, &right.directory);
    whole.bytes("gap_at_end", left.gap_at_end, right.gap_at_end);
    whole.bytes("trailing", left.trailing, right.trailing);

    let mut differences = whole.differences;
    let added = right_parts.iter().filter(|(key, _)| find(&left_parts, *key).is_none());
    for &(key @ (name, repeat), _) in left_parts.iter().chain(added) {
        let mut found = Comparison::new(Some(name));
        let prefix = if repeat == 0 { String::new() } else { format!("#{} ", repeat + 1) };
        match [&left_parts, &right_parts].map(|parts| find(parts, key)) {
            [Some(left), Some(right)] => {
                found.bytes(&format!("{prefix}gap_before"), left.gap_before, right.gap_before);
                match repeat {
                    0 => found.differences.extend(compare_parts(
                        name,
                        [left.data, right.data],
                        stages,
                    )),
                    _ => found.bytes(&format!("{prefix}bytes"), left.data, right.data),
                }
            }
            sides => {
                let [left, right] = sides.map(|it| it.map(|it| format!("{} bytes", it.data.len())));
                found.add(prefix.trim_end(), left, right);
            }
        }
        differences.extend(found.differences);
    }
    differences
}

/// A part's name, and how many of that name come before it.
type Key = (PartName, usize);

fn numbered<'a>(layout: &'a Layout<'_>) -> Vec<(Key, &'a Placed<'a>)> {
    let mut counts = HashMap::new();
    let number = |part: &'a Placed<'a>| {
        let earlier = counts.entry(part.name).and_modify(|count| *count += 1).or_insert(0);
        ((part.name, *earlier), part)
    };
    layout.parts.iter().map(number).collect()
}

fn find<'a>(parts: &[(Key, &'a Placed<'a>)], key: Key) -> Option<&'a Placed<'a>> {
    parts.iter().find(|it| it.0 == key).map(|it| it.1)
}
