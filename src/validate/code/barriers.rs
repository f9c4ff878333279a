//! Barriers: their flags, and the stages that have what they wait for.

use super::call::Call;
use crate::dxil::analysis::Barrier;
use crate::info::{StageMask, stages};
use crate::ir::ops::{DxOp, Operand};
use crate::validate::Rule;

// The fences of the classic barrier's mode.
const DEVICE_UAVS: u64 = 2;
const GROUP_UAVS: u64 = 4;
const GROUP_SHARED: u64 = 8;

pub(super) fn check(call: &Call<'_>) {
    let Some(barrier) = Barrier::of(call.dx) else { return };
    let stage = call.caller.stage;
    let can_have_group = stage.is_in(StageMask::GROUPED | StageMask::LIBRARY);
    if call.dx.op == DxOp::Barrier {
        if let Some(mode) = call.constant(Operand::BarrierMode).filter(|_| can_have_group) {
            check_mode(call, mode);
        }
    } else {
        check_flags(call, Operand::MemoryTypeFlags, Barrier::MEMORY_FLAGS);
        check_flags(
            call,
            Operand::SemanticFlags,
            Barrier::semantic_flags(call.scope.info.shader_model),
        );
    }
    call.fault_if(
        barrier.requires_node() && !stage.is_in(stages![NODE LIBRARY]),
        Rule::InstrBarrierRequiresNode,
        format_args!("the barrier is on a node's records, and this is a {stage} shader"),
    );
    call.fault_if(
        barrier.requires_group() && !can_have_group,
        Rule::InstrBarrierModeForNonCS,
        format_args!("the barrier needs a thread group, which a {stage} shader lacks"),
    );
}

fn check_mode(call: &Call<'_>, mode: u64) {
    call.fault_if(
        mode & DEVICE_UAVS != 0 && mode & GROUP_UAVS != 0,
        Rule::InstrBarrierModeUselessUGroup,
        format_args!("the mode {mode} fences UAVs both for the device and for the group"),
    );
    call.fault_if(
        mode & (DEVICE_UAVS | GROUP_UAVS | GROUP_SHARED) == 0,
        Rule::InstrBarrierModeNoMemory,
        format_args!("the mode {mode} fences no memory"),
    );
}

fn check_flags(call: &Call<'_>, operand: Operand, known: u64) {
    let Some(value) = call.dx.operand(operand) else { return };
    let name = call.name_of(operand);
    match call.scope.module.integer(value) {
        None => call.fault(
            Rule::InstrBarrierNonConstantFlagArgument,
            format_args!("{name} is not a constant"),
        ),
        Some(flags) => call.fault_if(
            flags & !known != 0,
            Rule::InstrBarrierFlagInvalid,
            format_args!("{name} is {flags:#x}, and this shader model knows only {known:#x}"),
        ),
    }
}
