//! Simplifies the global variables that are private to a thread, as HLSL's `static` ones are.
//!
//! One that is never written becomes a constant, whose loads fold. One that a single entry uses
//! becomes a variable of that entry, so that it is promoted.

use crate::ir::{
    Access, FastMap, FastSet, FunctionId, GlobalId, InstructionId, Linkage, Module, Op, Position,
    Type, Value,
};
use crate::passes::pointers::{Usage, gather_allocas, scan_usage, variable_of};

/// What all functions do with a global.
struct Summary {
    usage: Usage,
    only_user: Option<FunctionId>,
}

/// `functions` are all that can run.
pub(crate) fn simplify_globals(
    module: &mut Module,
    functions: &[FunctionId],
    entries: &[FunctionId],
) {
    if !module.globals.ids().any(|global| is_private(module, global)) {
        return;
    }
    let mut summaries = FastMap::<Value, Summary>::default();
    let mut starts_a_thread = FastSet::from_iter(entries.iter().copied());
    for &function in functions {
        for (variable, usage) in scan_usage(module, function) {
            let first = Summary { usage, only_user: Some(function) };
            let summary = summaries.entry(variable).or_insert(first);
            summary.usage |= usage;
            summary.only_user = summary.only_user.filter(|&user| user == function);
        }
        for (callee, _) in module.body(function).filter_map(|id| module.call(id)) {
            starts_a_thread.remove(&callee);
        }
    }
    for variable in hidden_in_constants(module) {
        summaries.remove(&variable);
    }

    let mut locals = FastMap::default();
    let mut owners = Vec::new();
    for global in module.globals.ids() {
        let Some(summary) = summaries.get(&Value::Global(global)) else { continue };
        let usage = summary.usage;
        if !is_private(module, global) || usage.contains(Usage::ESCAPES) {
            continue;
        }
        let owner = summary.only_user.filter(|user| starts_a_thread.contains(user));
        let needs_memory = usage.contains(Usage::INDEXED_AT_RUN_TIME | Usage::READ);
        if !usage.contains(Usage::WRITTEN) {
            module[global].is_constant = true;
        } else if let Some(owner) = owner.filter(|_| !needs_memory) {
            locals.extend(
                make_local(module, global, owner).map(|local| (Value::Global(global), local)),
            );
            owners.push(owner);
        }
    }
    owners.sort_unstable();
    owners.dedup();
    for owner in owners {
        for instruction in Vec::from_iter(module.body(owner)) {
            redirect(module, instruction, &locals);
        }
        gather_allocas(module, owner);
    }
}

fn is_private(module: &Module, global: GlobalId) -> bool {
    let global = module[global];
    matches!(global.symbol.linkage, Linkage::Internal | Linkage::Private)
        && global.address_space == 0
        && global.initializer.is_some()
}

/// The globals whose address is in an initializer, or in a constant other than a member's address.
fn hidden_in_constants(module: &Module) -> Vec<Value> {
    let opaque = module.constants.iter().filter(|&(id, constant)| {
        !constant.is_scalar() && variable_of(module, Value::Constant(id)).is_none()
    });
    let operands = opaque.flat_map(|(_, constant)| module[constant.operands()].iter().copied());
    let initializers = module.globals.iter().filter_map(|(_, global)| global.initializer);
    operands.chain(initializers).filter_map(|value| variable_of(module, value)).collect()
}

fn make_local(module: &mut Module, global: GlobalId, owner: FunctionId) -> Option<Value> {
    let entry = module.entry_block(owner)?;
    let alloca = module.emit_alloca(Position::Start(entry), module[global].ty);
    let local = Value::Instruction(alloca);
    module.copy_precise_mark(Value::Global(global), local);
    if let Some(initial) = module[global].initializer.filter(|&value| !module.is_undef(value)) {
        let void = module.intern_type(Type::Void);
        module.emit(Position::After(alloca), Op::Store(Access::default()), void, [local, initial]);
    }
    Some(local)
}

/// Only the first operand of a load, a store or a `getelementptr` can name a global that does
/// not escape. A constant address within it becomes instructions.
fn redirect(module: &mut Module, user: InstructionId, locals: &FastMap<Value, Value>) {
    let first = module.operands(user).first().and_then(|&first| variable_of(module, first));
    let Some(&local) = first.and_then(|variable| locals.get(&variable)) else { return };
    let mut user = user;
    while let Some(id) = module.operands(user)[0].as_constant() {
        let Some((op, operands)) = module.operation(Value::Constant(id)) else { return };
        let step = module.emit(Position::Before(user), op, module[id].ty, operands.to_vec());
        module.operands_mut(user)[0] = Value::Instruction(step);
        user = step;
    }
    if let [base @ Value::Global(_), ..] = module.operands_mut(user) {
        *base = local;
    }
}
