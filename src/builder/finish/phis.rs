//! Completes phis, and turns variables into them as Braun and others do in "Simple and Efficient
//! Construction of Static Single Assignment Form". All edges are known by now, so no block is sealed.

use std::collections::HashMap;

use super::Graph;
use crate::builder::body::{Body, Operand, Source};
use crate::builder::ensure;
use crate::limits::VARIABLE_EDGES;
use crate::{Error, Result};

/// Reading a variable in a predecessor may add a phi there, which is filled in its turn.
pub(super) fn fill_variable_phis(body: &mut Body, graph: &Graph) -> Result<()> {
    let (mut done, mut edges) = (0, 0);
    while let Some(&(phi, variable)) = body.variable_phis.get(done) {
        done += 1;
        let sources = &graph.predecessors[body.instructions[phi].home];
        edges = VARIABLE_EDGES.check(edges + sources.len()).map_err(|error| {
            error.with_help("keep some variables in memory, with `alloca`, or use `phi`")
        })?;
        let operands = sources.iter().map(|&source| body.read(variable, source)).collect();
        body.instructions[phi].operands = operands;
        body.instructions[phi].blocks.clone_from(sources);
    }
    Ok(())
}

/// Leaves each phi of a block with one operand for each edge that control can come in by.
pub(super) fn match_predecessors(body: &mut Body, graph: &Graph, block: usize) -> Result<()> {
    let sources = &graph.predecessors[block];
    for index in body.blocks[block].head.clone() {
        let phi = &body.instructions[index];
        if phi.op != Body::PHI {
            continue;
        }
        let mut given = HashMap::new();
        for (&from, &operand) in phi.blocks.iter().zip(&phi.operands) {
            ensure(*given.entry(from).or_insert(operand) == operand, || {
                format!("a phi has two values for {}", body.label(from))
            })?;
        }
        let operands = sources.iter().map(|from| {
            given.get(from).copied().ok_or_else(|| {
                Error::invalid(format!("a phi has no value for {}", body.label(*from)))
                    .with_help("call `add_incoming` for each predecessor")
            })
        });
        let operands = operands.collect::<Result<_>>()?;
        for from in sources {
            given.remove(from);
        }
        if let Some(from) = given.into_keys().filter(|&from| graph.reaches(from)).min() {
            let from = body.label(from);
            return Err(Error::invalid(format!(
                "a phi has a value for {from}, which does not lead here"
            )));
        }
        body.instructions[index].operands = operands;
        body.instructions[index].blocks.clone_from(sources);
    }
    Ok(())
}

/// Replaces each phi that chooses only between itself and one other value by that value.
pub(super) fn remove_needless(body: &mut Body, graph: &Graph) {
    let mut replacements = Replacements(vec![None; body.instructions.len()]);
    // A pass in this order settles all but what waits on an inner loop's phi.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &index in graph.order.iter().flat_map(|&block| &body.blocks[block].head) {
            let phi = &body.instructions[index];
            if phi.op != Body::PHI || replacements.0[index].is_some() {
                continue;
            }
            let operands = phi.operands.iter().map(|&it| replacements.resolve(it));
            let mut others = operands.filter(|it| it.source != Source::Instruction(index));
            let only = others.next().filter(|&first| others.all(|other| other == first));
            has_changed |= only.is_some();
            replacements.0[index] = only;
        }
    }
    for operand in body.instructions.iter_mut().flat_map(|it| &mut it.operands) {
        *operand = replacements.resolve(*operand);
    }
    for block in &mut body.blocks {
        block.head.retain(|&index| replacements.0[index].is_none());
    }
}

/// What stands for each instruction that is gone. That may be gone too.
struct Replacements(Vec<Option<Operand>>);

impl Replacements {
    fn of(&mut self, operand: Operand) -> Option<&mut Operand> {
        match operand.source {
            Source::Instruction(index) => self.0[index].as_mut(),
            _ => None,
        }
    }

    /// Follows the chain to its end, and shortens it.
    fn resolve(&mut self, start: Operand) -> Operand {
        let (mut end, mut link) = (start, start);
        while let Some(&mut next) = self.of(end) {
            end = next;
        }
        while let Some(next) = self.of(link) {
            link = std::mem::replace(next, end);
        }
        end
    }
}
