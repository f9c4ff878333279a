//! What a validator wants to know of metadata beyond the description that it gives.

use crate::Error;
use crate::info::check::Rule;
use crate::ir::MetadataId;

/// Something in the metadata that a [`ModuleInfo`](crate::ModuleInfo) cannot express.
pub(crate) struct Flaw {
    /// `None` if Microsoft's validator accepts it. The description is then not exact.
    pub(crate) rule: Option<Rule>,
    pub(crate) node: Option<MetadataId>,
    pub(crate) error: Error,
}

/// Kept only when metadata is read for validation.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) flaws: Vec<Flaw>,
    /// Where reading stopped, if it failed.
    pub(crate) last_node: Option<MetadataId>,
    /// The node of each of the description's entries.
    pub(crate) entry_nodes: Vec<Option<MetadataId>>,
    /// The node of each of its resources.
    pub(crate) resource_nodes: Vec<Option<MetadataId>>,
}

impl Notes {
    /// Whether the validator accepts all of the flaws.
    pub(crate) fn is_sound(&self) -> bool {
        self.flaws.iter().all(|flaw| flaw.rule.is_none())
    }
}
