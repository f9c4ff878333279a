//! Leads all the ways out of a loop or a `switch` through one block.
//!
//! Each way out sets a selector and goes there, and tests of the selector then take the next step.
//! Values that passed along the old edges go through variables, which are then promoted.

use std::iter::successors;

use super::mem2reg::{promote_variables, unset_value};
use crate::Result;
use crate::ir::{
    BlockId, Cfg, Dominators, Edge, FastMap, FastSet, FunctionId, InstructionId, Loops, MathFlags,
    Module, Op, Position, Predicate, Type, Use, Value,
};

pub(super) fn has_several_targets(edges: &[Edge]) -> bool {
    edges.iter().any(|edge| edge.target != edges[0].target)
}

/// Promotes the variables that [`unify`] has made. Returns whether there are any.
pub(super) fn restore_ssa(
    module: &mut Module,
    function: FunctionId,
    mut variables: Vec<InstructionId>,
) -> Result<bool> {
    if variables.is_empty() {
        return Ok(false);
    }
    module.resolve_aliases(function);
    let cfg = Cfg::new(module, function);
    let dominators = Dominators::new(&cfg);
    demote_undominated(module, function, &dominators, &mut variables);
    start_lives(module, function, &dominators, &variables);
    promote_variables(module, function, &variables)?;
    Ok(true)
}

/// Leads all of a construct's exits through one block. Returns the edges that go on from there.
pub(super) fn unify(
    module: &mut Module,
    function: FunctionId,
    loops: &Loops<'_>,
    edges: &[Edge],
    is_far: impl Fn(BlockId) -> bool,
    variables: &mut Vec<InstructionId>,
) -> Option<Vec<Edge>> {
    // Once is enough, before the first selector changes the flow.
    if variables.is_empty() {
        module.make_loop_results_plain(loops.cfg(), loops);
    }
    let mut seen = FastSet::default();
    let mut targets =
        Vec::from_iter(edges.iter().map(|edge| edge.target).filter(|&at| seen.insert(at)));
    // The last needs no test, and must keep the tests within the outer loop.
    targets.sort_by_key(|&target| !is_far(target));
    let is_flag = targets.len() == 2;
    let width = if is_flag { 1 } else { 32 };
    let ty = module.intern_type(Type::Integer(width));
    let selector = module.add_variable(function, ty)?;
    variables.push(selector);
    let add_block = |module: &mut Module| {
        let block = module.add_block();
        module.append_block(function, block);
        block
    };

    let mut test = add_block(module);
    let mut codes = FastMap::default();
    for (&target, code) in targets.iter().zip(1..) {
        variables.extend(module.demote_phis(function, target));
        // As a flag, the second code is false.
        codes.insert(target, module.intern_integer(width, code));
    }
    for edge in edges {
        if module.successors(edge.source).contains(&edge.target) {
            let step = add_block(module);
            module.emit_store(Position::End(step), selector, *codes.get(&edge.target)?);
            module.emit_jump(Position::End(step), test);
            module.redirect(edge.source, edge.target, step);
        }
    }

    let mut onward = Vec::new();
    let (&last, tested) = targets.split_last()?;
    let chosen = module.emit_load(Position::End(test), selector, ty);
    for &target in tested {
        let condition = match is_flag {
            true => chosen,
            false => {
                let equal = Op::Compare { predicate: Predicate::Eq, flags: MathFlags::NONE };
                let (boolean, code) = (module.intern_type(Type::Integer(1)), *codes.get(&target)?);
                Value::Instruction(module.emit(Position::End(test), equal, boolean, [chosen, code]))
            }
        };
        let next = add_block(module);
        module.emit_branch(Position::End(test), condition, [target, next]);
        onward.push(Edge { source: test, target });
        test = next;
    }
    module.emit_jump(Position::End(test), last);
    onward.push(Edge { source: test, target: last });
    Some(onward)
}

/// Puts each value that no longer dominates a use into a variable.
fn demote_undominated(
    module: &mut Module,
    function: FunctionId,
    dominators: &Dominators<'_>,
    variables: &mut Vec<InstructionId>,
) {
    let mut demoted = FastMap::default();
    for user in Vec::from_iter(module.body(function)) {
        for operand in 0..module[user].operands.len() {
            let (place, value) = (Use { user, operand }, module.operands(user)[operand]);
            let Value::Instruction(id) = value else { continue };
            let (Some(home), Some(block)) = (module.parent_block(id), module.block_of_use(place))
            else {
                continue;
            };
            if home == block || dominators.dominates(home, block) {
                continue;
            }
            let variable = *demoted.entry(id).or_insert_with(|| {
                let variable = module.add_variable(function, module[id].ty)?;
                module.emit_store(module.end_of(home), variable, value);
                variables.push(variable);
                Some(variable)
            });
            variable.into_iter().for_each(|at| module.load_operand(place, at, module[id].ty));
        }
    }
}

/// Sets each variable in the last block that dominates all its accesses. It then needs no phi in the
/// loops around that block, nor at the joins after it.
fn start_lives(
    module: &mut Module,
    function: FunctionId,
    dominators: &Dominators<'_>,
    variables: &[InstructionId],
) {
    let mut starts = FastMap::from_iter(variables.iter().map(|&variable| (variable, None)));
    for block in module.blocks_of(function).filter(|&block| !dominators.span(block).is_empty()) {
        let addresses = module.instructions_of(block).filter_map(|id| module.operands(id).first());
        for address in addresses.filter_map(|address| address.as_instruction()) {
            if let Some(start) = starts.get_mut(&address) {
                let mut above = successors(start.or(Some(block)), |&at| dominators.immediate(at));
                *start = above.find(|&at| dominators.dominates(at, block));
            }
        }
    }
    for &variable in variables {
        if let (Some(start), Some(ty)) = (starts[&variable], module.pointee(module[variable].ty)) {
            let at = module.phis(start).last().map_or(Position::Start(start), Position::After);
            let unset = unset_value(module, ty);
            module.emit_store(at, variable, unset);
        }
    }
}
