//! RDAT's tables for the nodes of a work graph.

use serde::{Deserialize, Serialize};

use super::records::{self, Attribute};
use super::sink::Sink;
use super::source::Source;
use super::tables::TableKind;
use crate::info::{ComponentType, DispatchGridField, NodeId, NodeIoFlags, NodeLaunch};
use crate::support::code::Coded;
use crate::support::wire::narrow;
use crate::{Code, Error, Result};

/// A node shader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RdatNode {
    /// How it is launched.
    pub launch: Code<NodeLaunch>,
    /// The group-shared memory that it and its callees use.
    pub group_shared_bytes: u32,
    /// What it declares.
    pub attributes: Vec<NodeAttribute>,
    /// Its inputs.
    pub inputs: Vec<RdatNodeIo>,
    /// Its outputs.
    pub outputs: Vec<RdatNodeIo>,
}

/// Something that a node declares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum NodeAttribute {
    /// Its name in the graph.
    Id(NodeId),
    /// The size of its thread group.
    NumThreads(Vec<u32>),
    /// The node whose input it shares.
    SharesInputOf(NodeId),
    /// Its fixed dispatch grid.
    DispatchGrid(Vec<u32>),
    /// How deep it may recurse.
    MaxRecursionDepth(u32),
    /// Its row in the table of local root arguments.
    LocalRootArgumentsIndex(u32),
    /// The largest grid that a record may ask for.
    MaxDispatchGrid(Vec<u32>),
    /// The number and value of a kind that this release does not know.
    Unknown(u32, u32),
}

/// An input or output of a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RdatNodeIo {
    /// Its kind.
    pub flags: NodeIoFlags,
    /// What it declares.
    pub attributes: Vec<IoAttribute>,
}

/// Something that a node's input or output declares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum IoAttribute {
    /// The node that an output goes to.
    Target(NodeId),
    /// The most records.
    MaxRecords(u32),
    /// The output whose budget of records this one shares.
    MaxRecordsSharedWith(u32),
    /// The size of a record.
    RecordBytes(u32),
    /// Where a record holds its dispatch grid.
    DispatchGrid(DispatchGridField),
    /// The length of an output array.
    ArraySize(u32),
    /// An output's nodes may be absent.
    AllowSparseNodes,
    /// The alignment of a record.
    RecordAlignment(u32),
    /// The number and value of a kind that this release does not know.
    Unknown(u32, u32),
}

impl RdatNode {
    pub(super) fn read(from: &Source<'_>, row: u32) -> Result<Self> {
        let stored: records::Node = from.record(TableKind::Nodes, row, ())?;
        Ok(Self {
            launch: stored.launch,
            group_shared_bytes: stored.group_shared_bytes,
            attributes: from.each(stored.attributes, NodeAttribute::read)?,
            inputs: from.each(stored.inputs, RdatNodeIo::read)?,
            outputs: from.each(stored.outputs, RdatNodeIo::read)?,
        })
    }

    pub(super) fn write(&self, to: &mut Sink<'_>) -> Result<u32> {
        let stored = records::Node {
            launch: self.launch,
            group_shared_bytes: self.group_shared_bytes,
            attributes: to.each(&self.attributes, |to, attribute| attribute.write(to))?,
            inputs: to.each(&self.inputs, |to, input| input.write(to))?,
            outputs: to.each(&self.outputs, |to, output| output.write(to))?,
        };
        to.record(TableKind::Nodes, &stored, ())
    }
}

impl RdatNodeIo {
    fn read(from: &Source<'_>, row: u32) -> Result<Self> {
        let records::NodeIo { flags, attributes } = from.record(TableKind::NodeIos, row, ())?;
        Ok(Self { flags, attributes: from.each(attributes, IoAttribute::read)? })
    }

    fn write(&self, to: &mut Sink<'_>) -> Result<u32> {
        let attributes = to.each(&self.attributes, |to, attribute| attribute.write(to))?;
        to.record(TableKind::NodeIos, &records::NodeIo { flags: self.flags, attributes }, ())
    }
}

fn read_id(from: &Source<'_>, row: u32) -> Result<NodeId> {
    let records::NodeId { name, index } = from.record(TableKind::NodeIds, row, ())?;
    Ok(NodeId::new(from.string(name)?, index))
}

fn write_id(to: &mut Sink<'_>, id: &NodeId) -> Result<u32> {
    let stored = records::NodeId { name: to.string(&id.name)?, index: id.index };
    to.record(TableKind::NodeIds, &stored, ())
}

impl NodeAttribute {
    fn read(from: &Source<'_>, row: u32) -> Result<Self> {
        let Attribute { kind, value } = from.record(TableKind::NodeAttributes, row, ())?;
        Ok(match kind {
            1 => Self::Id(read_id(from, value)?),
            2 => Self::NumThreads(from.list(value)?),
            3 => Self::SharesInputOf(read_id(from, value)?),
            4 => Self::DispatchGrid(from.list(value)?),
            5 => Self::MaxRecursionDepth(value),
            6 => Self::LocalRootArgumentsIndex(value),
            7 => Self::MaxDispatchGrid(from.list(value)?),
            _ => Self::Unknown(kind, value),
        })
    }

    fn write(&self, to: &mut Sink<'_>) -> Result<u32> {
        let (kind, value) = match self {
            Self::Id(id) => (1, write_id(to, id)?),
            Self::NumThreads(threads) => (2, to.list(threads)?),
            Self::SharesInputOf(id) => (3, write_id(to, id)?),
            Self::DispatchGrid(grid) => (4, to.list(grid)?),
            Self::MaxRecursionDepth(depth) => (5, *depth),
            Self::LocalRootArgumentsIndex(index) => (6, *index),
            Self::MaxDispatchGrid(grid) => (7, to.list(grid)?),
            Self::Unknown(kind, value) => (*kind, *value),
        };
        to.record(TableKind::NodeAttributes, &Attribute { kind, value }, ())
    }
}

// A dispatch grid's word holds its offset in 16 bits, its component count in two, then its type.
impl IoAttribute {
    fn read(from: &Source<'_>, row: u32) -> Result<Self> {
        let Attribute { kind, value } = from.record(TableKind::IoAttributes, row, ())?;
        Ok(match (kind, ComponentType::with_code(value >> 18)) {
            (1, _) => Self::Target(read_id(from, value)?),
            (2, _) => Self::MaxRecords(value),
            (3, _) => Self::MaxRecordsSharedWith(value),
            (4, _) => Self::RecordBytes(value),
            (5, Some(component_type)) => Self::DispatchGrid(DispatchGridField {
                offset: value & 0xFFFF,
                component_type,
                components: value >> 16 & 3,
            }),
            (6, _) => Self::ArraySize(value),
            (7, _) if value == 1 => Self::AllowSparseNodes,
            (8, _) => Self::RecordAlignment(value),
            _ => Self::Unknown(kind, value),
        })
    }

    fn write(&self, to: &mut Sink<'_>) -> Result<u32> {
        let (kind, value) = match *self {
            Self::Target(ref id) => (1, write_id(to, id)?),
            Self::MaxRecords(count) => (2, count),
            Self::MaxRecordsSharedWith(output) => (3, output),
            Self::RecordBytes(size) => (4, size),
            Self::DispatchGrid(DispatchGridField { components: 4.., .. }) => {
                return Err(Error::invalid("a dispatch grid has at most 3 components"));
            }
            Self::DispatchGrid(DispatchGridField { offset, component_type, components }) => {
                let offset: u16 = narrow(offset, "a dispatch grid's offset")?;
                (5, u32::from(offset) | components << 16 | component_type.to_code() << 18)
            }
            Self::ArraySize(length) => (6, length),
            Self::AllowSparseNodes => (7, 1),
            Self::RecordAlignment(alignment) => (8, alignment),
            Self::Unknown(kind, value) => (kind, value),
        };
        to.record(TableKind::IoAttributes, &Attribute { kind, value }, ())
    }
}
