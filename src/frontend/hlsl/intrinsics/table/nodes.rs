//! Work graphs: the methods of a node's inputs, outputs and records.

use super::Lowering::{Effect, Location, Operation, Value};
use super::formal::*;
use super::{Methods, Row, row};
use crate::builder::Op;
use crate::builder::high::RecordScope;
use crate::frontend::hlsl::intrinsics::lower::nodes;
use crate::frontend::hlsl::types::ObjectKind::*;
use crate::frontend::hlsl::types::{ObjectKind, RecordKind};

const RECORD: Formal = Formal::new(Kind::Record);

const fn new(kind: ObjectKind) -> Formal {
    Formal::new(Kind::New(kind))
}

pub(super) const FUNCTIONS: &[Row] =
    &[row("GetRemainingRecursionLevels", &[], UINT, Operation(Op::GetRemainingRecursionLevels))];

#[rustfmt::skip]
pub(super) const METHODS: &[Methods] = &[
    Methods { is_receiver: |kind| {
        matches!(kind, NodeInput { kind: RecordKind::Dispatch | RecordKind::Thread, .. })
    }, rows: &[
        row("Get", &[], RECORD, Location(nodes::record)),
    ] },
    Methods { is_receiver: |kind| {
        matches!(kind, NodeInput { kind: RecordKind::Group, .. } | NodeOutputRecords { .. })
    }, rows: &[
        row("Get", &[UINT.optional()], RECORD, Location(nodes::record)),
        row("operator[]", &[UINT], RECORD, Location(nodes::record)),
    ] },
    Methods { is_receiver: |kind| {
        matches!(kind, NodeInput { kind: RecordKind::Group, .. } | EmptyNodeInput)
    }, rows: &[
        row("Count", &[], UINT, Operation(Op::GetInputRecordCount)),
    ] },
    Methods { is_receiver: |kind| {
        kind == NodeInput { kind: RecordKind::Dispatch, is_writable: true }
    }, rows: &[
        row("FinishedCrossGroupSharing", &[], BOOL, Value(nodes::finish_sharing)),
    ] },
    Methods { is_receiver: |kind| kind == NodeOutput { is_array: false }, rows: &[
        row("GetGroupNodeOutputRecords", &[UINT], new(NodeOutputRecords { is_group: true }),
            Location(|site| nodes::allocate(site, RecordScope::Group))),
        row("GetThreadNodeOutputRecords", &[UINT], new(NodeOutputRecords { is_group: false }),
            Location(|site| nodes::allocate(site, RecordScope::Thread))),
        row("IsValid", &[], BOOL, Operation(Op::NodeOutputIsValid)),
    ] },
    Methods { is_receiver: |kind| kind == EmptyNodeOutput { is_array: false }, rows: &[
        row("GroupIncrementOutputCount", &[UINT], VOID,
            Effect(|site| nodes::increment(site, RecordScope::Group))),
        row("ThreadIncrementOutputCount", &[UINT], VOID,
            Effect(|site| nodes::increment(site, RecordScope::Thread))),
        row("IsValid", &[], BOOL, Operation(Op::NodeOutputIsValid)),
    ] },
    Methods { is_receiver: |kind| kind == NodeOutput { is_array: true }, rows: &[
        row("operator[]", &[UINT], new(NodeOutput { is_array: false }), Location(nodes::output_at)),
    ] },
    Methods { is_receiver: |kind| kind == EmptyNodeOutput { is_array: true }, rows: &[
        row("operator[]", &[UINT], new(EmptyNodeOutput { is_array: false }),
            Location(nodes::output_at)),
    ] },
    Methods { is_receiver: |kind| matches!(kind, NodeOutputRecords { .. }), rows: &[
        row("OutputComplete", &[], VOID, Operation(Op::OutputComplete)),
    ] },
];
