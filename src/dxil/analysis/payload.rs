//! The sizes of payloads and hit attributes, from the types in the code.

use super::Analysis;
use crate::Result;
use crate::info::{ShaderStage, stages};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{Module, TypeId};
use crate::support::wire::narrow;

/// Fills in the sizes that an entry does not declare.
pub(crate) fn fill_payload_sizes(module: &Module, analysis: &mut Analysis) -> Result<()> {
    let mut layout = None;
    let mut fill = |size: &mut u32, pointer: Option<TypeId>| -> Result<()> {
        if let (0, Some(ty)) = (*size, pointer.and_then(|pointer| module.pointee(pointer))) {
            let layout = layout.get_or_insert_with(|| module.layout());
            *size = narrow(layout.alloc_size(ty)?, "the size of a payload")?;
        }
        Ok(())
    };
    for (entry, function) in analysis.info.entries.iter_mut().zip(&analysis.entry_functions) {
        let Some(function) = *function else { continue };
        let parameter = |at: usize| module.signature(module[function].ty)?.1.get(at).copied();
        if entry.stage.is_in(stages![ANY_HIT CLOSEST_HIT MISS CALLABLE]) {
            fill(&mut entry.payload_bytes, parameter(0))?;
            fill(&mut entry.attribute_bytes, parameter(1))?;
        } else if entry.stage == ShaderStage::Amplification {
            let mut calls = module.body(function).filter_map(|id| module.dx_call(id));
            let dispatch = calls.find(|call| call.op == DxOp::DispatchMesh);
            let payload = dispatch.and_then(|call| call.operand(Operand::Payload));
            fill(&mut entry.payload_bytes, payload.and_then(|payload| module.type_of(payload)))?;
        }
    }
    Ok(())
}
