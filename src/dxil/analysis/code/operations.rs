//! The stages and the shader model that a `dx.op` call needs.

use super::Needs;
use super::barrier::Barrier;
use crate::info::{Behavior, ModuleInfo, ShaderFlags, ShaderModel, StageMask, stages};
use crate::ir::ops::{DxOp, Traits};
use crate::ir::{DxCall, Module, Type};

fn first_model(op: DxOp) -> ShaderModel {
    let definition = op.definition();
    if definition.is_linked_to_any_model { ShaderModel::OLDEST } else { definition.model }
}

impl Needs {
    /// What one operation needs. Of the flags, only those that its opcode or a barrier implies.
    pub(crate) fn of_call(module: &Module, call: DxCall<'_>, info: &ModuleInfo) -> Self {
        let (op, definition, validator) = (call.op, call.op.definition(), info.validator());
        // The linker rewrites some operations for older targets.
        let model = if info.is_library() { first_model(op) } else { definition.model };
        let mut needs = Self { model, stages: definition.stages, flags: definition.flags };
        if definition.flags.contains(ShaderFlags::USES_DERIVATIVES)
            && !validator.has(Behavior::FlagsFollowCalls)
            && op != DxOp::SampleCmpBias
        {
            needs.stages -= stages![COMPUTE MESH AMPLIFICATION];
        }
        if !validator.has(Behavior::MeshStages) {
            if op.is(Traits::WAVE) {
                needs.stages = StageMask::known_to(validator);
            }
            return needs;
        }
        if let Some(barrier) = Barrier::of(call) {
            needs.flags.set(ShaderFlags::REQUIRES_GROUP, barrier.requires_group());
            return needs.and(barrier.needs());
        }
        let needs_6_6 = match op {
            DxOp::AtomicBinOp | DxOp::AtomicCompareExchange => {
                call.overload().is_some_and(|ty| module[ty] == Type::Integer(64))
            }
            DxOp::AnnotateHandle | DxOp::CreateHandleFromBinding => {
                validator.has(Behavior::Atomic64Resources)
                    && !validator.has(Behavior::TranslatableHandles)
            }
            _ => false,
        };
        if needs_6_6 { Self { model: ShaderModel::new(6, 6), ..needs } } else { needs }
    }
}
