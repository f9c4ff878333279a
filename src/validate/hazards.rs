//! Warnings for code that Microsoft's validator accepts and that drivers then fail on.

use super::{Context, Findings, Rule};
use crate::ir::{ConstantKind, DxCall, Module, Op, Type, TypeId};

pub(super) fn check(cx: &Context<'_>, warnings: &Findings) {
    let module = cx.module;
    for id in module.functions.ids().flat_map(|function| module.body(function)) {
        match module[id].op {
            // Linking promotes a library's variables.
            Op::Alloca { .. } if !cx.info.is_library() && holds_handles(module, module[id].ty) => {
                let message = "handles are kept in memory, which drivers cannot compile";
                warnings.fault(Rule::InstrHandleNotFromCreateHandle, id, message);
            }
            Op::Call { .. } if module.dx_call(id).is_some_and(|call| lacks_query(module, call)) => {
                let message = "the ray query is undef, which drivers cannot compile";
                warnings.fault(Rule::InstrNoReadingUninitialized, id, message);
            }
            _ => {}
        }
    }
}

fn holds_handles(module: &Module, pointer: TypeId) -> bool {
    let mut ty = module.pointee(pointer).unwrap_or(pointer);
    while let Type::Array { element, .. } = module[ty] {
        ty = element;
    }
    module.struct_name(ty) == Some(b"dx.types.Handle")
}

/// The query is the first operand of every operation that takes one.
fn lacks_query(module: &Module, call: DxCall<'_>) -> bool {
    call.arguments.first().is_some_and(|&query| module.constant(query) == Some(ConstantKind::Undef))
        && call.op.definition().parameter_name(0) == "rayQueryHandle"
}
