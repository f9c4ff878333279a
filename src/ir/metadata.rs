//! Metadata.

use super::{Id, List, Module, Text, Value};

pub(crate) type MetadataId = Id<Metadata>;

/// Nodes may share operands and form cycles: follow them only to a known depth.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Metadata {
    String(Text),
    Value(Value),
    /// `None` is `null`.
    Tuple {
        distinct: bool,
        operands: List<Option<MetadataId>>,
    },
    /// A node of debug information: its record's code, its references and its other fields.
    Debug {
        code: u8,
        operands: List<Option<MetadataId>>,
        numbers: List<u64>,
    },
}

impl Metadata {
    pub(crate) fn operands(self) -> List<Option<MetadataId>> {
        match self {
            Self::Tuple { operands, .. } | Self::Debug { operands, .. } => operands,
            Self::String(_) | Self::Value(_) => List::EMPTY,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NamedMetadata {
    pub(crate) name: Text,
    /// None of them is `None`; sharing the type lets one accessor serve both.
    pub(crate) nodes: List<Option<MetadataId>>,
}

/// The kinds of metadata that LLVM 3.7 gives fixed numbers, and so lists and prints first.
pub(crate) const BUILT_IN_METADATA_KINDS: [&str; 14] = [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "tbaa.struct",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "llvm.mem.parallel_loop_access",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
];

/// What metadata is attached to an instruction as.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MetadataKind {
    pub(crate) name: Text,
}

impl Module {
    fn position_of_named_metadata(&self, name: &str) -> Option<usize> {
        self.named_metadata.iter().position(|named| &self[named.name] == name.as_bytes())
    }

    /// The nodes of, say, `!dx.valver`, in the form of a tuple's operands. None is null.
    pub(crate) fn named_metadata(&self, name: &str) -> Option<&[Option<MetadataId>]> {
        self.position_of_named_metadata(name).map(|at| &self[self.named_metadata[at].nodes])
    }

    /// Replaces the nodes of that name where it stands, or adds it last.
    pub(crate) fn set_named_metadata(&mut self, name: &str, nodes: &[MetadataId]) {
        let nodes = self.add_list(nodes.iter().copied().map(Some));
        match self.position_of_named_metadata(name) {
            Some(at) => self.named_metadata[at].nodes = nodes,
            None => {
                let name = self.add_text(name);
                self.named_metadata.push(NamedMetadata { name, nodes });
            }
        }
    }

    pub(crate) fn remove_named_metadata(&mut self, name: &str) {
        self.named_metadata.retain(|named| &self.bytes[named.name] != name.as_bytes());
    }

    pub(crate) fn intern_metadata_kind(&mut self, name: &str) -> Id<MetadataKind> {
        let known = self.metadata_kinds.ids().find(|&id| &self[self[id].name] == name.as_bytes());
        known.unwrap_or_else(|| {
            let name = self.add_text(name);
            self.add(MetadataKind { name })
        })
    }

    #[inline]
    pub(crate) fn metadata_tuple(&self, id: MetadataId) -> Option<&[Option<MetadataId>]> {
        match self[id] {
            Metadata::Tuple { operands, .. } => Some(&self[operands]),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn metadata_string(&self, id: MetadataId) -> Option<&[u8]> {
        match self[id] {
            Metadata::String(text) => Some(&self[text]),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn metadata_value(&self, id: MetadataId) -> Option<Value> {
        match self[id] {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Whether it wraps a value of one function, so that only that function's calls can use it.
    pub(crate) fn is_local_metadata(&self, id: MetadataId) -> bool {
        matches!(self[id], Metadata::Value(Value::Argument(_) | Value::Instruction(_)))
    }

    /// Zero-extended.
    #[inline]
    pub(crate) fn metadata_integer(&self, id: MetadataId) -> Option<u64> {
        self.integer(self.metadata_value(id)?)
    }
}
