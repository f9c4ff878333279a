//! What a barrier's operands say about where it can run.

use super::Needs;
use crate::info::{ShaderModel, stages};
use crate::ir::DxCall;
use crate::ir::ops::{DxOp, Operand, Traits};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    struct Memory: u64 {
        const UAV = 1;
        const GROUP_SHARED = 2;
        const NODE_INPUT = 4;
        const NODE_OUTPUT = 8;
    }

    #[derive(Clone, Copy)]
    struct Semantics: u64 {
        const GROUP_SYNC = 1;
        const GROUP_SCOPE = 2;
        const DEVICE_SCOPE = 4;
        const REORDER_SCOPE = 8;
    }
}

/// The one mode of the classic barrier that any stage can use: a global UAV fence.
const GLOBAL_FENCE: u64 = 2;

pub(crate) struct Barrier {
    op: DxOp,
    classic_mode: Option<u64>,
    memory: Memory,
    semantics: Semantics,
}

impl Barrier {
    /// The bits that `MemoryTypeFlags` can have.
    pub(crate) const MEMORY_FLAGS: u64 = Memory::all().bits();

    /// The bits that `SemanticFlags` can have.
    pub(crate) fn semantic_flags(model: ShaderModel) -> u64 {
        let mut known = Semantics::all();
        known.set(Semantics::REORDER_SCOPE, model >= ShaderModel::new(6, 9));
        known.bits()
    }

    /// `None` for any other operation.
    pub(crate) fn of(call: DxCall<'_>) -> Option<Self> {
        let flags = |operand| call.integer(operand).unwrap_or(0);
        call.op.is(Traits::BARRIER).then(|| Self {
            op: call.op,
            classic_mode: call.integer(Operand::BarrierMode),
            memory: Memory::from_bits_retain(flags(Operand::MemoryTypeFlags)),
            semantics: Semantics::from_bits_retain(flags(Operand::SemanticFlags)),
        })
    }

    /// "All memory" means whatever the stage has, so it asks for no kind in particular.
    fn names(&self, memory: Memory) -> bool {
        self.memory != Memory::all() && self.memory.intersects(memory)
    }

    pub(crate) fn requires_group(&self) -> bool {
        self.classic_mode.is_some_and(|mode| mode != GLOBAL_FENCE)
            || self.names(Memory::GROUP_SHARED)
            || self.semantics.intersects(Semantics::GROUP_SYNC | Semantics::GROUP_SCOPE)
    }

    pub(crate) fn requires_node(&self) -> bool {
        self.op == DxOp::BarrierByNodeRecordHandle
            || self.names(Memory::NODE_INPUT | Memory::NODE_OUTPUT)
    }

    /// Whether the linker can turn it into a classic barrier for an older shader model.
    fn has_classic_form(&self) -> bool {
        let scopes = Semantics::GROUP_SCOPE | Semantics::DEVICE_SCOPE;
        let does_something = self.memory.contains(Memory::GROUP_SHARED)
            || (self.memory.contains(Memory::UAV) && self.semantics.intersects(scopes))
            || self.semantics.contains(Semantics::GROUP_SYNC);
        let classic_memory = Memory::UAV | Memory::GROUP_SHARED;
        does_something
            && (scopes | Semantics::GROUP_SYNC).contains(self.semantics)
            && (self.memory == Memory::all() || classic_memory.contains(self.memory))
    }

    pub(super) fn needs(&self) -> Needs {
        let mut needs = Needs::NOTHING;
        if self.op == DxOp::BarrierByMemoryType && !self.has_classic_form() {
            needs.model = ShaderModel::new(6, 8);
        }
        if self.op == DxOp::BarrierByNodeRecordHandle {
            needs.stages = stages![LIBRARY NODE];
        } else if self.semantics.contains(Semantics::REORDER_SCOPE) {
            (needs.model, needs.stages) = (ShaderModel::new(6, 9), stages![LIBRARY RAY_GENERATION]);
        } else if self.names(Memory::NODE_INPUT | Memory::NODE_OUTPUT) {
            needs.stages = stages![LIBRARY NODE];
        } else if self.requires_group() {
            needs.stages = stages![LIBRARY COMPUTE AMPLIFICATION MESH NODE];
        }
        needs
    }
}
