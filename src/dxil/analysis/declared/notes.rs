//! What a validator wants to know of metadata beyond the description that it gives.

use crate::Placed;
use crate::ir::MetadataId;

/// Kept only when metadata is read for validation.
#[derive(Default)]
pub(crate) struct Notes {
    /// What a description cannot express, each in its node. Microsoft's validator accepts those
    /// without a rule, but the description is then not exact.
    pub(crate) errors: Vec<Placed<Option<MetadataId>>>,
    /// Where reading stopped, if it failed.
    pub(crate) last_node: Option<MetadataId>,
    /// The node of each of the description's entries.
    pub(crate) entry_nodes: Vec<Option<MetadataId>>,
    /// The node of each of its resources.
    pub(crate) resource_nodes: Vec<Option<MetadataId>>,
}

impl Notes {
    /// Whether the validator accepts all of the errors.
    pub(crate) fn is_sound(&self) -> bool {
        self.errors.iter().all(|placed| placed.error.rule().is_none())
    }
}
