//! The calls that mesh and amplification shaders must make once, and their payloads.

use super::call::Call;
use super::scope::{Caller, Scope};
use crate::info::{Entry, ShaderStage};
use crate::ir::ops::DxOp;
use crate::ir::{BlockId, Cfg, Dominators, DxCall, FunctionId, InstructionId, Module};
use crate::validate::Rule;

const MAX_PAYLOAD_BYTES: u64 = 16 << 10;

/// The calls in one function. Of each that may be made once, this has the last.
#[derive(Default)]
pub(super) struct MeshCalls<'a> {
    counts: Option<DxCall<'a>>,
    payload: Option<DxCall<'a>>,
    dispatch: Option<DxCall<'a>>,
    outputs: Vec<InstructionId>,
}

impl<'a> MeshCalls<'a> {
    #[inline]
    pub(super) fn note(&mut self, call: &Call<'a>) {
        let (last, rule) = match call.dx.op {
            DxOp::SetMeshOutputCounts => (&mut self.counts, Rule::InstrMultipleSetMeshOutputCounts),
            DxOp::GetMeshPayload => (&mut self.payload, Rule::InstrMultipleGetMeshPayload),
            DxOp::DispatchMesh => (&mut self.dispatch, Rule::InstrNotOnceDispatchMesh),
            DxOp::StoreVertexOutput | DxOp::StorePrimitiveOutput | DxOp::EmitIndices => {
                return self.outputs.push(call.dx.id);
            }
            _ => return,
        };
        let is_repeated = last.replace(call.dx).is_some();
        call.fault_if(is_repeated, rule, format_args!("{} is called a second time", call.dx.op));
    }

    pub(super) fn check(&self, scope: &Scope<'_>, caller: Caller<'_>) {
        match caller.entry {
            Some(entry) if entry.stage == ShaderStage::Mesh => {
                self.check_outputs(scope, caller.function);
                self.payload.into_iter().for_each(|call| check_mesh_payload(scope, entry, call));
            }
            Some(entry) if entry.stage == ShaderStage::Amplification => match self.dispatch {
                Some(call) => check_dispatch(scope, caller.function, entry, call),
                None => scope.fault(
                    Rule::InstrNotOnceDispatchMesh,
                    caller.function,
                    "DispatchMesh is never called",
                ),
            },
            _ => {}
        }
    }

    /// DXC compares only blocks, so within one block the counts may come last.
    fn check_outputs(&self, scope: &Scope<'_>, function: FunctionId) {
        let module = scope.module;
        let Some(counts) = self.counts.and_then(|call| module.parent_block(call.id)) else {
            for &output in &self.outputs {
                let message = "an output is written, and SetMeshOutputCounts is never called";
                scope.fault(Rule::InstrMissingSetMeshOutputCounts, output, message);
            }
            return;
        };
        if module.entry_block(function) == Some(counts) {
            return;
        }
        let cfg = Cfg::new(module, function);
        let dominators = Dominators::new(&cfg);
        let is_bypassed =
            |block: BlockId| cfg.is_reachable(block) && !dominators.dominates(counts, block);
        for &output in self
            .outputs
            .iter()
            .filter(|&&output| module.parent_block(output).is_some_and(is_bypassed))
        {
            let message = "a path reaches this output without SetMeshOutputCounts";
            scope.fault(Rule::InstrNonDominatingSetMeshOutputCounts, output, message);
        }
    }
}

fn payload_bytes(scope: &Scope<'_>, call: DxCall<'_>) -> Option<u64> {
    scope.size_of(scope.module.pointee(call.overload()?)?, call.id)
}

fn check_mesh_payload(scope: &Scope<'_>, entry: &Entry, call: DxCall<'_>) {
    let declared = u64::from(entry.payload_bytes);
    if let Some(size) = payload_bytes(scope, call).filter(|&size| size > declared) {
        let message = format!("the payload has {size} bytes, and the entry declares {declared}");
        scope.fault(Rule::SmMeshShaderPayloadSizeDeclared, call.id, message);
    }
    check_payload_limit(scope, Rule::SmMeshShaderPayloadSize, call, declared);
}

fn check_payload_limit(scope: &Scope<'_>, rule: Rule, call: DxCall<'_>, size: u64) {
    if size > MAX_PAYLOAD_BYTES {
        scope.fault(
            rule,
            call.id,
            format_args!(
                "the payload has {size} bytes, and at most {MAX_PAYLOAD_BYTES} are allowed"
            ),
        );
    }
}

fn check_dispatch(scope: &Scope<'_>, function: FunctionId, entry: &Entry, call: DxCall<'_>) {
    let declared = u64::from(entry.payload_bytes);
    let size = payload_bytes(scope, call).unwrap_or(0);
    // DXC compares the declared size with that of the pointer, not of what it points to.
    if call.overload().and_then(|pointer| scope.size_of(pointer, call.id)) > Some(declared) {
        let message =
            format!("the entry declares a payload of {declared} bytes, and it has {size}");
        scope.fault(Rule::SmAmplificationShaderPayloadSizeDeclared, call.id, message);
    }
    check_payload_limit(scope, Rule::SmAmplificationShaderPayloadSize, call, size.max(declared));
    if can_return_without(scope.module, function, call.id) {
        scope.fault(
            Rule::InstrNonDominatingDispatchMesh,
            call.id,
            "a path through the shader misses DispatchMesh",
        );
    }
}

fn can_return_without(module: &Module, function: FunctionId, instruction: InstructionId) -> bool {
    let (Some(entry), Some(block)) =
        (module.entry_block(function), module.parent_block(instruction))
    else {
        return false;
    };
    let cfg = Cfg::new(module, function);
    let post_dominators = Dominators::post(&cfg);
    let can_return = !post_dominators.span(entry).is_empty();
    can_return && !post_dominators.dominates(block, entry)
}
