//! Unrolls loops completely.
//!
//! One iteration after another is copied and folded, until the edge back to the header has folded
//! away. That needs no analysis of induction variables. The copies join the function only then, so
//! a loop that turns out to have no constant bound stays as it was.
//!
//! A round takes the outermost loops that it can. The loops within them are left to the next, when
//! their bounds may have become constants.

mod candidates;
mod splice;

use super::mem2reg::only_value;
use crate::ir::{
    BlockId, Cfg, Dominators, FunctionId, InstructionId, LoopId, Loops, Module, Position,
    Unrolling, Value,
};
use crate::passes::clone::{Assumptions, Exit, Folding, Region, RegionCopy, ValueMap};
use crate::support::limits::{UNCERTAIN_ITERATIONS, UNROLLED_INSTRUCTIONS};
use crate::{Error, Result};
use candidates::Needs;
use splice::{Iterations, Splicer};

/// Of a loop whose test has an operand that is no constant. Many such loops are tried in vain,
/// before their bound has become a constant.
const MOST_RELATIVE_ITERATIONS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    Usual,
    /// Before an error, each loop that must be unrolled is tried by its operands' ranges, and longer.
    Last,
}

/// Lives as long as a module's passes, since the limit is for all its functions together.
pub(crate) struct Unroller {
    /// Whether small loops are unrolled unasked.
    takes_small_loops: bool,
    work: usize,
}

impl Unroller {
    pub(crate) fn new(takes_small_loops: bool) -> Self {
        Self { takes_small_loops, work: 0 }
    }

    /// One round. Returns whether it unrolled a loop.
    ///
    /// If it did not, a loop that is left and must be unrolled is an error.
    pub(crate) fn run(&mut self, module: &mut Module, function: FunctionId) -> Result<bool> {
        self.round(module, function, Effort::Usual)
    }

    fn round(&mut self, module: &mut Module, function: FunctionId, effort: Effort) -> Result<bool> {
        let cfg = Cfg::new(module, function);
        if !cfg.has_cycle() {
            return Ok(false);
        }
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        if loops.irreducible_edge().is_some() {
            return Ok(false);
        }
        module.make_loop_results_plain(&cfg, &loops);
        let needs = Needs::find(module, function);
        let mut splicer = Splicer::new(&dominators);
        let mut failed = None;
        for (id, each) in loops.iter().rev() {
            let header = module[each.header];
            let is_asked = matches!(header.unrolling, Unrolling::Wanted | Unrolling::Required);
            let most_iterations = match header.unrolling {
                _ if splicer.has_replaced(each.header) => continue,
                Unrolling::Forbidden => continue,
                Unrolling::Wanted | Unrolling::Required => usize::MAX,
                Unrolling::Allowed if needs.headers.contains(&each.header) => UNCERTAIN_ITERATIONS,
                Unrolling::Allowed if self.takes_small_loops && loops.is_innermost(id) => {
                    candidates::iterations_if_small(module, &loops.blocks(id))
                }
                Unrolling::Allowed => continue,
            };
            let has_constant_bound =
                effort == Effort::Usual && candidates::may_have_constant_bound(module, &loops, id);
            if has_constant_bound || is_asked {
                let region = needs.region(module, &cfg, &dominators, &loops, id);
                let taken = candidates::wave_breaks(module, &loops, id);
                // DXC unrolls `for (int i = x; i < x + 3; i++)`, since HLSL's sums may not overflow.
                let assumptions =
                    Assumptions { taken, looks_into_comparisons: !has_constant_bound };
                let work = self.work;
                match self.copy_iterations(module, &region, &assumptions, most_iterations, effort) {
                    Ok(Some(iterations)) => {
                        splicer.splice(module, &region, iterations);
                        continue;
                    }
                    Err(error) if has_constant_bound && header.unrolling == Unrolling::Required => {
                        return Err(module.locate(error, header.source));
                    }
                    // These tries are short, and must not use up what other loops need.
                    _ if effort == Effort::Usual
                        && (most_iterations < UNCERTAIN_ITERATIONS || !has_constant_bound) =>
                    {
                        self.work = work
                    }
                    _ => {}
                }
            }
            failed = failed.or(is_asked.then_some(id));
        }
        match (splicer.finish(module, function)?, failed) {
            (false, Some(_)) if effort == Effort::Usual => {
                self.round(module, function, Effort::Last)
            }
            (false, Some(id)) if module[loops[id].header].unrolling == Unrolling::Required => {
                Err(unknown_bound(module, &loops, id))
            }
            (has_unrolled, _) => Ok(has_unrolled),
        }
    }

    /// `None` if the last iteration has not been found within `most_iterations`.
    fn copy_iterations(
        &mut self,
        module: &mut Module,
        region: &Region,
        assumptions: &Assumptions,
        most_iterations: usize,
        effort: Effort,
    ) -> Result<Option<Iterations>> {
        let header = region.blocks[0];
        let phis = Vec::from_iter(module.phis(header));
        let (mut values, mut entering) = (ValueMap::default(), Vec::new());
        for &phi in &phis {
            let incoming = module.incoming(phi).filter(|&(source, _)| !region.contains(source));
            let incoming = Vec::from_iter(incoming);
            values.insert(Value::Instruction(phi), join(module, phi, &incoming, &mut entering));
        }
        let mut copies = Vec::<RegionCopy>::new();
        let most_uncertain = if assumptions.looks_into_comparisons && effort == Effort::Usual {
            MOST_RELATIVE_ITERATIONS
        } else {
            UNCERTAIN_ITERATIONS
        };
        // The last copy may hold no more than the test that ends the loop.
        while copies.len() <= most_iterations {
            let mut copy = region.copy(module, values, Folding::On(assumptions));
            self.work = UNROLLED_INSTRUCTIONS.check(self.work + copy.work).map_err(|error| {
                error.with_help("unroll fewer iterations, or let the loop stay a loop")
            })?;
            if let Some(previous) = copies.last_mut() {
                lead_on(module, previous, header, copy.blocks[0]);
            }
            let back_edges =
                copy.exits.iter().filter(|exit| exit.original.target == header).count();
            if back_edges == 0 {
                copies.push(copy);
                return Ok(Some(Iterations { entering, copies }));
            }
            let may_end = back_edges < copy.exits.len() || assumptions.looks_into_comparisons;
            if may_end && copies.len() >= most_uncertain {
                break;
            }
            values = next_values(module, &mut copy, header, &phis);
            let constant =
                |values: &ValueMap, phi| values.get(&Value::Instruction(phi))?.as_constant();
            if !assumptions.looks_into_comparisons
                && phis.iter().all(|&phi| constant(&values, phi) == constant(&copy.values, phi))
            {
                // The next iteration would fold as this one did, and so would all after it.
                break;
            }
            copies.push(copy);
        }
        Ok(None)
    }
}

/// The value that edges bring, or else a new phi of them, which is added to `phis`.
fn join(
    module: &mut Module,
    original: InstructionId,
    incoming: &[(BlockId, Value)],
    phis: &mut Vec<InstructionId>,
) -> Value {
    only_value(original, incoming.iter().map(|&(_, value)| value)).unwrap_or_else(|| {
        let phi = module.add_instruction(module[original].op, module[original].ty, []);
        module.set_incoming(phi, incoming);
        module.copy_location(original, phi);
        phis.push(phi);
        Value::Instruction(phi)
    })
}

/// What the header's phis are in the iteration after `copy`. If several edges lead back, they get
/// a block to meet in, with phis of its own.
fn next_values(
    module: &mut Module,
    copy: &mut RegionCopy,
    header: BlockId,
    phis: &[InstructionId],
) -> ValueMap {
    let mut back_edges = copy.exits.clone();
    back_edges.retain(|exit| exit.original.target == header);
    let mut joined = Vec::new();
    let mut values = ValueMap::with_capacity_and_hasher(copy.values.len(), Default::default());
    for &phi in phis {
        let mut incoming = Vec::new();
        for exit in &back_edges {
            let original = module.incoming(phi).find(|&(source, _)| source == exit.original.source);
            incoming.extend(original.map(|(_, value)| (exit.source, copy.value(module, value))));
        }
        values.insert(Value::Instruction(phi), join(module, phi, &incoming, &mut joined));
    }
    if let [first, _, ..] = back_edges[..] {
        let latch = module.add_block();
        joined.into_iter().for_each(|phi| module.append(latch, phi));
        lead_on(module, copy, header, latch);
        module.emit_jump(Position::End(latch), header);
        copy.blocks.push(latch);
        copy.exits.push(Exit { source: latch, ..first });
    }
    values
}

/// Makes a copy's edges to the header lead to `next`.
fn lead_on(module: &mut Module, copy: &mut RegionCopy, header: BlockId, next: BlockId) {
    for exit in copy.exits.extract_if(.., |exit| exit.original.target == header) {
        module.redirect(exit.source, header, next);
    }
}

fn unknown_bound(module: &Module, loops: &Loops<'_>, id: LoopId) -> Error {
    let message = "could not unroll the loop: its bound could not be deduced at compile time";
    let error = Error::invalid(message)
        .with_help("use [unroll(n)] to give the most iterations, or let the loop stay a loop");
    module.locate(error, module[loops[id].header].source)
}
