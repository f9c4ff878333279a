//! The inputs, outputs and records of a work graph's node.

use super::body::Body;
use super::expr::{Expr, Form, Place};
use super::object_types::ObjectForm;
use crate::builder::owner::ensure;
use crate::builder::{AddressSpace, Op, Value};
use crate::info::{DataType, Node, NodeIo, NodeIoFlags};
use crate::ir::ops::Slot;
use crate::support::wire::index;
use crate::{Error, Result};

/// One node that records go to. It is the first argument of [`Op::NodeOutputIsValid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeOutput {
    handle: Value,
    record_bytes: u32,
}

/// Records that came in or will go out.
///
/// They are the first argument of [`Op::GetInputRecordCount`], [`Op::FinishedCrossGroupSharing`]
/// and [`Op::BarrierByNodeRecordHandle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Records {
    handle: Value,
    record_bytes: u32,
}

/// Who asks for output records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RecordScope {
    /// Each thread, for itself.
    Thread,
    /// The group, once.
    Group,
}

impl From<NodeOutput> for Expr {
    fn from(output: NodeOutput) -> Self {
        Self(Form::Opaque(output.handle))
    }
}

impl From<Records> for Expr {
    fn from(records: Records) -> Self {
        Self(Form::Opaque(records.handle))
    }
}

impl NodeOutput {
    /// An output of the same type, whose handle has been through a variable.
    pub(crate) fn with_operand(self, operand: Expr) -> Self {
        Self { handle: handle_in(operand), ..self }
    }
}

impl Records {
    /// Records of the same type, whose handle has been through a variable.
    pub(crate) fn with_operand(self, operand: Expr) -> Self {
        Self { handle: handle_in(operand), ..self }
    }
}

fn handle_in(operand: Expr) -> Value {
    if let Form::Opaque(handle) = operand.0 { handle } else { Value::NONE }
}

const NO_OUTPUT: NodeOutput = NodeOutput { handle: Value::NONE, record_bytes: 0 };
const NO_RECORDS: Records = Records { handle: Value::NONE, record_bytes: 0 };

/// Work graphs. Inputs and outputs are those of the entry's [`Node`].
impl Body<'_> {
    /// The records that the node was launched for.
    #[track_caller]
    pub fn node_input(&self) -> Records {
        let records = self.attempt("node_input", || {
            let input = self.node_io("input", 0, |node| &node.inputs)?;
            let handle = self.emit(|f| f.op(Op::CreateNodeInputRecordHandle, [0]));
            self.annotated_records(handle, input.flags, input.record_bytes)
        });
        records.unwrap_or(NO_RECORDS)
    }

    /// An output, counted from 0, or the first node of one that is an array.
    #[track_caller]
    pub fn node_output(&self, output: u32) -> NodeOutput {
        self.node_output_at(output, 0)
    }

    /// One node of an output that is an array.
    #[track_caller]
    pub fn node_output_at(&self, output: u32, position: impl Into<Expr>) -> NodeOutput {
        let output = self.attempt("node_output", || {
            let NodeIo { flags, record_bytes, .. } =
                self.node_io("output", output, |node| &node.outputs)?;
            let annotated = |handle, flags: NodeIoFlags| {
                let info = self.emit(|f| {
                    f.constant_struct(Slot::NodeInfo, &[flags.bits().into(), record_bytes.into()])
                })?;
                Ok(NodeOutput {
                    handle: self.emit(|f| f.op(Op::AnnotateNodeHandle, [handle, info])),
                    record_bytes,
                })
            };
            let position = self.index_value(position.into())?.value();
            let whole =
                annotated(self.emit(|f| f.op(Op::CreateNodeOutputHandle, [output])), flags)?;
            if !flags.contains(NodeIoFlags::ARRAY) {
                return ensure(position == Value::from(0), || {
                    format!("output {output} is no array")
                })
                .map(|()| whole);
            }
            // DXC marks only the whole array as tracked.
            let element = self.emit(|f| f.op(Op::IndexNodeHandle, [whole.handle, position]));
            annotated(element, flags - NodeIoFlags::TRACK_INPUT_SHARING)
        });
        output.unwrap_or(NO_OUTPUT)
    }

    /// New records for an output. [`output_complete`](Self::output_complete) sends them.
    #[track_caller]
    pub fn allocate_records(
        &self,
        output: NodeOutput,
        count: impl Into<Expr>,
        scope: RecordScope,
    ) -> Records {
        let records = self.attempt("allocate_records", || {
            let (count, is_per_thread) =
                (self.index_value(count.into())?.value(), scope == RecordScope::Thread);
            let handle = self.emit(|f| {
                f.op(Op::AllocateNodeOutputRecords, (output.handle, count, is_per_thread))
            });
            let owner = if is_per_thread { NodeIoFlags::THREAD } else { NodeIoFlags::GROUP };
            self.annotated_records(
                handle,
                NodeIoFlags::OUTPUT | NodeIoFlags::READ_WRITE | owner,
                output.record_bytes,
            )
        });
        records.unwrap_or(NO_RECORDS)
    }

    /// One of the records, which is laid out as in a structured buffer.
    #[track_caller]
    pub fn record(
        &self,
        records: Records,
        position: impl Into<Expr>,
        ty: impl Into<DataType>,
    ) -> Place {
        self.locate("record", || {
            let given = ty.into();
            let (ty, position) = (
                self.object_type(&given, ObjectForm::Scalar)?,
                self.index_value(position.into())?.value(),
            );
            ensure(ty.packed == given, || {
                format!("{given} is not laid out as in a structured buffer")
            })?;
            ensure(given.size() == records.record_bytes, || {
                format!(
                    "{given} has {} bytes, and the records have {}",
                    given.size(),
                    records.record_bytes
                )
            })?;
            let pointer = self.emit(|f| {
                let overload = f.module.pointer_type(ty.structure, AddressSpace::NodeRecord);
                f.op_as(Op::GetNodeRecordPtr, overload, [records.handle, position])
            });
            Ok(ty.at(pointer))
        })
    }

    /// Sends records on, after which they cannot be used.
    #[track_caller]
    pub fn output_complete(&self, records: Records) {
        self.attempt("output_complete", || Ok(self.op(Op::OutputComplete, [records])));
    }

    /// Sends records that hold nothing.
    #[track_caller]
    pub fn increment_output_count(
        &self,
        output: NodeOutput,
        count: impl Into<Expr>,
        scope: RecordScope,
    ) {
        self.attempt("increment_output_count", || {
            Ok(self.op(Op::IncrementOutputCount, (output, count, scope == RecordScope::Thread)))
        });
    }

    fn node_io(&self, what: &str, position: u32, list: fn(&Node) -> &[NodeIo]) -> Result<NodeIo> {
        let found = self.emit(|f| list(f.entry()?.node.as_ref()?).get(index(position)).cloned());
        found.ok_or_else(|| {
            Error::invalid(format!("the function is no node with an {what} {position}"))
        })
    }

    fn annotated_records(
        &self,
        handle: Value,
        flags: NodeIoFlags,
        record_bytes: u32,
    ) -> Result<Records> {
        let info = self.emit(|f| {
            f.constant_struct(Slot::NodeRecordInfo, &[flags.bits().into(), record_bytes.into()])
        })?;
        Ok(Records {
            handle: self.emit(|f| f.op(Op::AnnotateNodeRecordHandle, [handle, info])),
            record_bytes,
        })
    }
}
