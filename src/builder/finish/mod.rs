//! Checks a function's body as a whole, and puts it into the IR.

mod emit;
mod graph;
mod phis;

use super::body::{Body, Source};
use super::{FunctionBuilder, ensure};
use crate::{Error, Result};
use graph::Graph;

pub(super) fn finish(f: &mut FunctionBuilder<'_>) -> Result<()> {
    ensure(f.module.symbols.all[f.symbol].needs_body(), || "it has a body already".into())?;
    let body = &mut f.body;
    let graph = Graph::new(body);
    for block in 0..body.blocks.len() {
        let is_used = graph.reaches(block) || !body.blocks[block].code.is_empty();
        if is_used && body.terminator(block).is_none() {
            return Err(Error::invalid("it has no terminator")
                .with_help("end it with `jump`, `branch`, `switch` or `ret`")
                .within(body.label(block)));
        }
    }
    phis::fill_variable_phis(body, &graph)?;
    for &block in &graph.order {
        phis::match_predecessors(body, &graph, block)
            .and_then(|()| check_uses(body, &graph, block))
            .and_then(|()| check_loops(body, &graph, block))
            .map_err(|error| error.within(body.label(block)))?;
    }
    phis::remove_needless(body, &graph);
    emit::emit(f, &graph.order)
}

/// Within a block, code is only appended, so a value always comes before its uses.
fn check_uses(body: &Body, graph: &Graph, block: usize) -> Result<()> {
    for instruction in body.contents(block).map(|index| &body.instructions[index]) {
        for (at, operand) in instruction.operands.iter().enumerate() {
            let Source::Instruction(source) = operand.source else { continue };
            let home = body.instructions[source].home;
            let user = if instruction.op == Body::PHI { instruction.blocks[at] } else { block };
            if !graph.dominates(home, user) {
                let (home, user) = (body.label(home), body.label(user));
                return Err(Error::invalid(format!(
                    "it uses a value of {home}, which not every path to {user} goes through"
                ))
                .with_help("pass the value in a variable or a phi"));
            }
        }
    }
    Ok(())
}

fn check_loops(body: &Body, graph: &Graph, block: usize) -> Result<()> {
    body.successors(block).iter().try_for_each(|&target| {
        ensure(!graph.goes_back(block, target) || graph.dominates(target, block), || {
            format!("its loop is entered both at {} and elsewhere", body.label(target))
        })
        .map_err(|error| error.with_help("DXIL's control flow must be reducible"))
    })
}
