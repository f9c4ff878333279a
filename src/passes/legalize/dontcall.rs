//! Errors that count only if the code that has them stays, like LLVM's `dontcall-error`.
//!
//! Such an error is a call of a function that reads nothing, so it goes with its last use.

use super::global_dce::definitions;
use crate::ir::{Attribute, AttributeKind, FunctionId, Module, TypeId};
use crate::{Error, Result};

const ATTRIBUTE: &str = "dontcall-error";

pub(crate) fn declare_dontcall(module: &mut Module, ty: TypeId, message: &str) -> FunctionId {
    let function = module.add_function(&format!("{ATTRIBUTE}.{}", module.functions.len()), ty);
    let (key, value) = (module.add_text(ATTRIBUTE), module.add_text(message));
    let attributes = [Attribute::Flag(AttributeKind::READ_NONE), Attribute::String { key, value }];
    module[function].attributes = Some(module.add_function_attributes(&attributes));
    function
}

/// Run this once the functions that nothing calls are gone.
pub(crate) fn refuse_remaining_calls(module: &Module) -> Result<()> {
    let message = |function| module.string_attribute(function, ATTRIBUTE);
    if module.functions.ids().all(|function| message(function).is_none()) {
        return Ok(());
    }
    for id in definitions(module).flat_map(|function| module.body(function)) {
        if let Some(message) = module.call(id).and_then(|(callee, _)| message(callee)) {
            let error = Error::invalid(String::from_utf8_lossy(message));
            return Err(module.locate(error, module[id].source));
        }
    }
    Ok(())
}
