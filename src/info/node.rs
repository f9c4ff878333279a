//! The nodes of a work graph.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::ComponentType;
use crate::support::json::is_default;

coded_enum! {
    /// How a node's threads are launched for its records.
    pub enum NodeLaunch {
        Broadcasting = 1,
        Coalescing = 2,
        Thread = 3,
    }
}

coded_flags! {
    /// What kind of input or output a node has. `THREAD` and `GROUP` together mean a dispatch.
    pub struct NodeIoFlags: u32 {
        const INPUT = 0x1;
        const OUTPUT = 0x2;
        const READ_WRITE = 0x4;
        const EMPTY = 0x8;
        const ARRAY = 0x10;
        const THREAD = 0x20;
        const GROUP = 0x40;
        const TRACK_INPUT_SHARING = 0x100;
        const GLOBALLY_COHERENT = 0x200;
    }
}

/// A node's name in the graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NodeId {
    /// The name.
    pub name: String,
    /// The index among nodes of that name.
    pub index: u32,
}

impl NodeId {
    /// The node `name[index]`.
    pub fn new(name: impl Into<String>, index: u32) -> Self {
        Self { name: name.into(), index }
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", crate::support::terminal::Escaped(&self.name), self.index)
    }
}

/// Where a record holds its `SV_DispatchGrid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DispatchGridField {
    /// The field's first byte in the record.
    pub offset: u32,
    /// The type of its components.
    pub component_type: ComponentType,
    /// How many components it has, from 1 to 3.
    pub components: u32,
}

/// One input or output of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NodeIo {
    /// Its kind.
    pub flags: NodeIoFlags,
    /// The size of a record, or 0 for empty records.
    pub record_bytes: u32,
    /// The alignment of a record, or 0 if none is declared.
    pub record_alignment: u32,
    /// The record's dispatch grid.
    #[serde(skip_serializing_if = "is_default")]
    pub dispatch_grid: Option<DispatchGridField>,
    /// The most records, or 0 if none is declared.
    pub max_records: u32,
    /// The index of the output whose budget of records this output shares.
    #[serde(skip_serializing_if = "is_default")]
    pub max_records_shared_with: Option<u32>,
    /// The node that an output goes to.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<NodeId>,
    /// The length of an output array: 0 for a single node, `u32::MAX` for no bound.
    #[serde(skip_serializing_if = "is_default")]
    pub array_size: u32,
    /// Whether an output's nodes may be absent.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_sparse_nodes: bool,
}

impl NodeIo {
    /// An input or output of this kind, with records of this size and alignment.
    pub fn new(flags: NodeIoFlags, record_bytes: u32, record_alignment: u32) -> Self {
        Self { flags, record_bytes, record_alignment, ..Self::default() }
    }
}

/// The properties of a node shader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Node {
    /// How it is launched.
    pub launch: NodeLaunch,
    /// Its name in the graph.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<NodeId>,
    /// Whether the graph can be entered here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_program_entry: bool,
    /// Its row in the table of local root arguments.
    #[serde(default, skip_serializing_if = "is_default")]
    pub local_root_arguments_index: Option<u32>,
    /// The node whose input it shares.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shares_input_of: Option<NodeId>,
    /// Its fixed dispatch grid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dispatch_grid: Option<[u32; 3]>,
    /// The largest grid that a record may ask for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// How deep it may recurse.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_recursion_depth: u32,
    /// Its inputs.
    #[serde(default)]
    pub inputs: Vec<NodeIo>,
    /// Its outputs.
    #[serde(default)]
    pub outputs: Vec<NodeIo>,
}

impl Node {
    /// A node with no name, inputs or outputs yet.
    pub fn new(launch: NodeLaunch) -> Self {
        Self {
            launch,
            id: None,
            is_program_entry: false,
            local_root_arguments_index: None,
            shares_input_of: None,
            dispatch_grid: None,
            max_dispatch_grid: None,
            max_recursion_depth: 0,
            inputs: Vec::new(),
            outputs: Vec::new(),
        }
    }
}
