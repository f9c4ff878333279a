//! The stages and the shader model that a function's `dx.op` calls need in a library.

use super::Needs;
use super::barrier::Barrier;
use crate::code::Coded;
use crate::dxop::{DxOp, Traits};
use crate::info::{Rule, ShaderFlags, ShaderModel, StageMask, ValidatorVersion, stages};
use crate::ir::{DxCall, FunctionId, Module, Type};

/// For the builder, until it reads the table itself.
pub(crate) static OPERATIONS: std::sync::LazyLock<Vec<(DxOp, DxOp, u32, StageMask)>> =
    std::sync::LazyLock::new(|| {
        let row = |op: DxOp| (op, op, first_model(op).minor(), op.definition().stages);
        DxOp::TABLE.iter().map(|&(op, ..)| row(op)).collect()
    });

/// The stages and shader model that a function's own operations need.
pub(super) fn needs(module: &Module, function: FunctionId, validator: ValidatorVersion) -> Needs {
    let calls = module.body(function).filter_map(|id| module.dx_call(id));
    calls.fold(Needs::NOTHING, |all, call| all.and(of_call(module, call, validator)))
}

fn first_model(op: DxOp) -> ShaderModel {
    let definition = op.definition();
    if definition.is_linked_to_any_model { ShaderModel::OLDEST } else { definition.model }
}

fn of_call(module: &Module, call: DxCall<'_>, validator: ValidatorVersion) -> Needs {
    let (op, definition) = (call.op, call.op.definition());
    let mut needs = Needs { model: first_model(op), stages: definition.stages, ..Needs::NOTHING };
    if definition.flags.contains(ShaderFlags::USES_DERIVATIVES)
        && !validator.has(Rule::FlagsFollowCalls)
        && op != DxOp::SampleCmpBias
    {
        needs.stages -= stages![COMPUTE MESH AMPLIFICATION];
    }
    if !validator.has(Rule::MeshStages) {
        return if op.is(Traits::WAVE) {
            Needs { stages: StageMask::all(), ..needs }
        } else {
            needs
        };
    }
    if let Some(barrier) = Barrier::of(call) {
        return needs.and(barrier.needs());
    }
    let needs_6_6 = match op {
        DxOp::AtomicBinOp | DxOp::AtomicCompareExchange => {
            call.overload().is_some_and(|ty| module[ty] == Type::Integer(64))
        }
        DxOp::AnnotateHandle | DxOp::CreateHandleFromBinding => {
            validator.has(Rule::Atomic64Resources) && !validator.has(Rule::TranslatableHandles)
        }
        _ => false,
    };
    if needs_6_6 { Needs { model: ShaderModel::new(6, 6), ..needs } } else { needs }
}
