//! The properties of a work graph's nodes.

use super::Operand;
use crate::Result;
use crate::info::names::{EntryTag, IoTag, RecordTag};
use crate::info::{
    ComponentType, DispatchGridField, Entry, Node, NodeId, NodeIo, NodeIoFlags, NodeLaunch,
};

pub(super) fn set_property(entry: &mut Entry, tag: EntryTag, value: Operand<'_>) -> Result<()> {
    let node = entry.node.get_or_insert_with(|| Box::new(Node::new(NodeLaunch::Broadcasting)));
    let grid =
        || Result::<_>::Ok(Some(value.numbers("a dispatch grid")?).filter(|grid| *grid != [0; 3]));
    match tag {
        EntryTag::NodeLaunch => {
            node.launch = value.code_or("the launch type", None, NodeLaunch::Broadcasting)?
        }
        EntryTag::NodeIsProgramEntry => node.is_program_entry = value.boolean("the entry flag")?,
        EntryTag::NodeId => node.id = id(value)?,
        EntryTag::NodeSharesInputOf => node.shares_input_of = id(value)?,
        EntryTag::NodeLocalRootArguments => {
            node.local_root_arguments_index = index(value, "the local root arguments' index")?;
        }
        EntryTag::NodeDispatchGrid => node.dispatch_grid = grid()?,
        EntryTag::NodeMaxDispatchGrid => node.max_dispatch_grid = grid()?,
        EntryTag::NodeMaxRecursionDepth => {
            node.max_recursion_depth = value.number("the recursion depth")?
        }
        EntryTag::NodeInputs => node.inputs = value.each("the node's inputs", io)?,
        EntryTag::NodeOutputs => node.outputs = value.each("the node's outputs", io)?,
        _ => {}
    }
    Ok(())
}

/// Any negative number means none.
fn index(value: Operand<'_>, what: &str) -> Result<Option<u32>> {
    Ok(Some(value.number(what)?).filter(|&index| i32::try_from(index).is_ok()))
}

fn id(value: Operand<'_>) -> Result<Option<NodeId>> {
    let [name, index] = value.fields("a node ID")?;
    let id = NodeId::new(name.name("a node's name")?, index.number("a node's index")?);
    Ok(Some(id).filter(|id| !id.name.is_empty()))
}

fn io(node: Operand<'_>) -> Result<NodeIo> {
    if node.is_null() {
        node.malformed("a node's input or output is null");
    }
    let mut io = NodeIo::default();
    node.tagged("a node's input or output", |tag, value| {
        match tag {
            IoTag::Target => io.target = id(value)?,
            IoTag::Flags => io.flags = NodeIoFlags::from_bits_retain(value.number("the flags")?),
            IoTag::Record => {
                value.tagged("a record", |tag, value| set_record(&mut io, tag, value))?
            }
            IoTag::MaxRecords => io.max_records = value.number("the maximum record count")?,
            IoTag::MaxRecordsSharedWith => {
                io.max_records_shared_with = index(value, "the shared output")?
            }
            IoTag::ArraySize => io.array_size = value.number("the array size")?,
            IoTag::AllowSparseNodes => io.allow_sparse_nodes = value.boolean("the sparse flag")?,
        }
        Ok(())
    })?;
    Ok(io)
}

fn set_record(io: &mut NodeIo, tag: RecordTag, value: Operand<'_>) -> Result<()> {
    match tag {
        RecordTag::Size => io.record_bytes = value.number("a record's size")?,
        RecordTag::Alignment => io.record_alignment = value.number("a record's alignment")?,
        RecordTag::DispatchGrid => {
            let [offset, component_type, components] = value.record("SV_DispatchGrid")?;
            io.dispatch_grid = Some(DispatchGridField {
                offset: offset.number("the offset of SV_DispatchGrid")?,
                component_type: component_type.code_or(
                    "the type of SV_DispatchGrid",
                    None,
                    ComponentType::U32,
                )?,
                components: components.number("the components of SV_DispatchGrid")?,
            });
        }
    }
    Ok(())
}
