//! Finds the uses of resource variables that some path leaves unset.

use super::choices::{is_bound, is_handle, located};
use crate::Result;
use crate::ir::{FastMap, FastSet, FunctionId, InstructionId, Module, Op, Position, Value};
use crate::passes::legalize::dontcall::declare_dontcall;

const MESSAGE: &str = "the resource variable is not set on every path here: \
                       give it a resource where it is declared";

/// Makes it an error to use a bound resource on a path that never set its variable. The error goes
/// with the path, if folding or unrolling shows that it is never taken.
///
/// Like DXC, this lets pass a use that has a condition of its own, and a view in the heap. It runs
/// before the optimiser can move a use out of its branch.
pub(crate) fn mark_unset_handles(module: &mut Module, function: FunctionId) {
    let mut callee = None;
    for (phi, user) in unset_handles(module, function) {
        let ty = module[phi].ty;
        let callee = *callee.get_or_insert_with(|| declare_dontcall(module, ty, MESSAGE));
        // A `switch` can have several edges from one block, and their values must agree.
        let mut errors = FastMap::default();
        for (at, (source, handle)) in Vec::from_iter(module.incoming(phi).enumerate()) {
            let Some(end) = module.terminator(source).filter(|_| module.is_undef(handle)) else {
                continue;
            };
            let error = *errors.entry(source).or_insert_with(|| {
                module.emit(Position::Before(end), Op::PLAIN_CALL, ty, [Value::Function(callee)])
            });
            module.copy_location(user, error);
            module.operands_mut(phi)[at] = Value::Instruction(error);
        }
    }
}

/// Makes it an error to give an operation a resource variable that nothing has set.
pub(super) fn refuse_unset_operand(module: &Module, call: InstructionId) -> Result<()> {
    let is_unset = |&it: &Value| {
        module.is_undef(it) && module.type_of(it).is_some_and(|ty| is_handle(module, ty))
    };
    if module.operands(call).iter().any(is_unset) && module.dx_call(call).is_some() {
        return Err(located(module, call, "the resource variable is never set")
            .with_help("assign it a resource: a local or static variable has no register"));
    }
    Ok(())
}

/// Each phi of a bound resource and `undef`, with the first call in its own block that uses it.
fn unset_handles(module: &Module, function: FunctionId) -> Vec<(InstructionId, InstructionId)> {
    let is_unset = |&phi: &InstructionId| {
        let options = || module.operands(phi).iter();
        is_handle(module, module[phi].ty)
            && options().any(|&it| module.is_undef(it))
            && options().any(|&it| is_bound(module, it))
    };
    let mut found = Vec::new();
    for block in module.blocks_of(function) {
        let mut unset = FastSet::from_iter(module.phis(block).filter(is_unset));
        if unset.is_empty() {
            continue;
        }
        for user in module.instructions_of(block) {
            let passed = module.call(user).into_iter().flat_map(|(_, passed)| passed);
            let phis = passed.filter_map(|it| it.as_instruction()).filter(|it| unset.remove(it));
            found.extend(phis.map(|phi| (phi, user)));
        }
    }
    found
}
