//! Translates a checked [`ModuleInfo`] into metadata: the inverse of its analysis.
//!
//! `resources`, `signature` and `entry` each make the tree of one kind of record, and this file puts
//! those under their `dx.*` names. A global or a function is only a [`Symbol`] until it is emitted.

mod entry;
mod resources;
mod signature;

use super::tree::Placeholder;
use super::{Metadata, Node, Symbol};
use crate::ModuleInfo;
use crate::info::{Entry, ShaderStage, names};
use crate::support::code::Coded;

pub(super) fn translate(info: &ModuleInfo) -> Metadata {
    let model = info.shader_model;
    let profile = info.profile.profile_prefix().unwrap_or_default();
    let resources = resources::lists(info);
    let mut named = vec![(
        names::DXIL_VERSION,
        vec![numbers([info.dxil_version.major(), info.dxil_version.minor()])],
    )];
    if let Some(version) = info.validator_version {
        named.push((names::VALIDATOR_VERSION, vec![numbers([version.major(), version.minor()])]));
    }
    let model = tuple([text(profile), Node::I32(model.major()), Node::I32(model.minor())]);
    named.push((names::SHADER_MODEL, vec![model]));
    if resources != Node::Null {
        named.push((names::RESOURCES, vec![resources.clone()]));
    }
    named.extend(signature::view_id_state(info).map(|state| (names::VIEW_ID_STATE, vec![state])));
    named.push((names::ENTRY_POINTS, entry_points(info, resources)));
    Metadata { named, placeholders: info.resources.iter().map(Placeholder::of).collect() }
}

fn entry_points(info: &ModuleInfo, resources: Node) -> Vec<Node> {
    let node = |entry: &Entry, resources, properties| {
        let function = Node::Symbol(Symbol::Function(entry.name.clone()));
        tuple([function, text(&entry.name), signature::all(info, entry), resources, properties])
    };
    if let Some(entry) = info.entry() {
        let properties =
            entry::properties(info, entry, info.flags | entry.flags, info.auto_binding_space);
        return vec![node(entry, resources, properties)];
    }
    // A library leads with an entry that has no function, for what belongs to the whole module.
    let whole = Entry::new("", ShaderStage::Library);
    let properties = entry::properties(info, &whole, info.flags, info.auto_binding_space);
    let leading = tuple([Node::Null, text(""), Node::Null, resources, properties]);
    // DXC gives each entry the binding space 0, which nothing reads.
    let entries = info
        .entries
        .iter()
        .map(|entry| node(entry, Node::Null, entry::properties(info, entry, entry.flags, Some(0))));
    [leading].into_iter().chain(entries).collect()
}

fn tuple(operands: impl IntoIterator<Item = Node>) -> Node {
    Node::Tuple(operands.into_iter().collect())
}

/// A tuple, or null in place of an empty one.
fn list(operands: impl IntoIterator<Item = Node>) -> Node {
    let operands: Vec<_> = operands.into_iter().collect();
    if operands.is_empty() { Node::Null } else { Node::Tuple(operands) }
}

/// A tuple of lists, or null if all of them are.
fn lists<const N: usize>(lists: [Node; N]) -> Node {
    if lists.iter().all(|list| *list == Node::Null) { Node::Null } else { tuple(lists) }
}

/// The list of each tag that has a value, followed by that value.
fn tagged<T: Coded>(properties: impl IntoIterator<Item = (T, Option<Node>)>) -> Node {
    let mut pairs = Vec::new();
    for (tag, value) in properties {
        if let Some(value) = value {
            pairs.extend([code(tag), value]);
        }
    }
    if pairs.is_empty() { Node::Null } else { Node::Tuple(pairs) }
}

fn text(text: &str) -> Node {
    Node::String(text.to_owned())
}

fn code(value: impl Coded) -> Node {
    Node::I32(value.to_code())
}

fn numbers(numbers: impl IntoIterator<Item = u32>) -> Node {
    tuple(numbers.into_iter().map(Node::I32))
}

fn nonzero(number: u32) -> Option<Node> {
    (number != 0).then_some(Node::I32(number))
}
