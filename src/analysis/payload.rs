//! The sizes of payloads and hit attributes, from the types in the code.

use super::Analysis;
use crate::Result;
use crate::info::{ShaderStage, stages};
use crate::ir::{DxOp, Module, TypeId};
use crate::wire::narrow;

/// Fills in the sizes that an entry does not declare.
pub(crate) fn fill_payload_sizes(module: &Module, analysis: &mut Analysis) -> Result<()> {
    let mut layout = module.layout();
    let mut fill = |size: &mut u32, pointer: Option<TypeId>| -> Result<()> {
        if let (0, Some(ty)) = (*size, pointer.and_then(|it| module.pointee(it))) {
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
            let mut calls = module.body(function).filter_map(|it| module.dx_op_call(it));
            let dispatch = calls.find(|(op, _)| *op == DxOp::DispatchMesh);
            fill(
                &mut entry.payload_bytes,
                dispatch.and_then(|(_, it)| module.type_of(*it.last()?)),
            )?;
        }
    }
    Ok(())
}
