//! The groups of warnings that `-W…` and `#pragma dxc diagnostic` can name. They are Clang's.

/// Each warning or group, and a group that holds it.
const MEMBERS: &[(&str, &str)] = &[
    ("conversion", "non-gcc"),
    ("literal-conversion", "conversion"),
    ("most", "all"),
    ("parentheses", "all"),
    ("shift-op-parentheses", "parentheses"),
    ("switch", "all"),
    ("unknown-attributes", "attributes"),
    ("unused", "most"),
    ("unused-comparison", "unused-value"),
    ("unused-value", "unused"),
];

pub(crate) fn covers(group: &str, code: &str) -> bool {
    let parent = |name: &&str| MEMBERS.iter().find(|row| row.0 == *name).map(|row| row.1);
    group == "everything" || std::iter::successors(Some(code), parent).any(|name| name == group)
}
