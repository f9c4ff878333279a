//! Errors that count only if the code that has them stays, like LLVM's `dontcall-error`.
//!
//! Such an error is a call of a function that reads nothing, so it goes with its last use.

use super::global_dce::definitions;
use crate::ir::{Attribute, AttributeKind, FunctionId, InstructionId, List, Module, Type, TypeId};
use crate::{Error, Result};

const ATTRIBUTE: &str = "dontcall-error";

pub(crate) fn declare_dontcall(module: &mut Module, result: TypeId, message: &str) -> FunctionId {
    let ty =
        module.intern_type(Type::Function { result, parameters: List::EMPTY, variadic: false });
    let function = module.add_function(&format!("{ATTRIBUTE}.{}", module.functions.len()), ty);
    let (key, value) = (module.add_text(ATTRIBUTE), module.add_text(message));
    let attributes = [Attribute::Flag(AttributeKind::READ_NONE), Attribute::String { key, value }];
    module[function].attributes = Some(module.add_function_attributes(&attributes));
    function
}

/// The error that an instruction stands for, if it is such a call.
pub(super) fn refusal(module: &Module, id: InstructionId) -> Option<Error> {
    let message = module.string_attribute(module.call(id)?.0, ATTRIBUTE)?;
    Some(module.locate(Error::invalid(String::from_utf8_lossy(message)), module[id].source))
}

/// Run this once the functions that nothing calls are gone.
pub(crate) fn refuse_remaining_calls(module: &Module) -> Result<()> {
    if module.functions.ids().all(|it| module.string_attribute(it, ATTRIBUTE).is_none()) {
        return Ok(());
    }
    let mut code = definitions(module).flat_map(|function| module.body(function));
    code.find_map(|id| refusal(module, id)).map_or(Ok(()), Err)
}
