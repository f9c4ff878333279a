//! The order of the passes that each function goes through, once calls are inlined.

use super::Passes;
use super::legalize::resources::choices::legalize_handles;
use super::legalize::unroll::Unroller;
use super::legalize::unset_arrays::zero_unset_arrays;
use super::legalize::{endless_loops, evaluated_inputs, layout, loop_exits, sroa, switch_exits};
use super::optimize::loop_constants::fold_loop_constants;
use super::optimize::rewrite::{Rewrites, rewrite};
use super::optimize::unread_inserts::zero_unread_inserts;
use super::optimize::value_range::GroupSize;
use super::optimize::{dce, indexed_arrays, load_masks, loop_deletion, reassociate, simplify_cfg};
use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::info::ShaderModel;
use crate::ir::{Cfg, FunctionId, Module};
use crate::support::limits::UNROLLING_ROUNDS;

/// Refuses a module that is not well-formed IR.
pub(crate) type Verifier = fn(&Module) -> Result<()>;

/// Each round can expose more to simplify. More than eight rarely help.
const ROUNDS: usize = 8;
/// Each removes one level of branches that have become empty.
const DEAD_BRANCH_ROUNDS: usize = 16;

pub(super) struct Pipeline<'a> {
    analysis: &'a Analysis,
    optimizes: bool,
    group_size: GroupSize,
    unroller: Unroller,
    verifier: Option<Verifier>,
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(analysis: &'a Analysis, passes: Passes, verifier: Option<Verifier>) -> Self {
        let optimizes = passes == Passes::Optimize;
        let group_size = analysis.info.entry().and_then(|entry| entry.num_threads);
        Self { analysis, optimizes, group_size, unroller: Unroller::new(optimizes), verifier }
    }

    pub(super) fn verify(&self, module: &Module, pass: &str) -> Result<()> {
        let verdict = self.verifier.map_or(Ok(()), |verify| verify(module));
        verdict.map_err(|error| error.within(format!("a bug in dxpack's pass {pass}")))
    }

    pub(super) fn run(&mut self, module: &mut Module, function: FunctionId) -> Result<()> {
        // Only zeroing, at the end, makes a loop. So a function without one skips all that is about them.
        let cfg = Cfg::new(module, function);
        let has_loops = cfg.has_cycle();
        let had_exits = has_loops && endless_loops::endless_loops(&cfg).is_empty();
        self.simplify(module, function)?;
        for round in 1.. {
            if !has_loops || !self.unroller.run(module, function)? {
                break;
            }
            self.verify(module, "unroll")?;
            UNROLLING_ROUNDS.check(round)?;
            self.simplify(module, function)?;
        }
        if self.optimizes && has_loops && fold_loop_constants(module, function) {
            self.verify(module, "loop-constants")?;
            self.simplify(module, function)?;
        }
        let has_vectors = self.analysis.info.shader_model >= ShaderModel::NATIVE_VECTORS;
        if self.optimizes && has_vectors && zero_unread_inserts(module, function) {
            self.verify(module, "unread-inserts")?;
            self.simplify(module, function)?;
        }
        evaluated_inputs::trace_evaluated_inputs(module, function)?;
        dce::remove_dead_code(module, function);
        // Even without optimisation, DXC drops a resource that only a dead loop uses.
        for _ in 0..ROUNDS {
            if !has_loops || !loop_deletion::delete_dead_loops(module, function) {
                break;
            }
            self.verify(module, "loop-deletion")?;
            // An earlier loop may have fed only this one.
            self.simplify(module, function)?;
            dce::remove_dead_code(module, function);
        }
        if self.optimizes && reassociate::reassociate(module, function) {
            self.verify(module, "reassociate")?;
            self.simplify(module, function)?;
        }
        let has_new_exits = switch_exits::unify_switch_exits(module, function)?
            | (has_loops && loop_exits::unify_loop_exits(module, function)?);
        self.verify(module, "loop-exits")?;
        if legalize_handles(module, function, self.analysis)? || has_new_exits {
            self.verify(module, "handles")?;
            self.simplify(module, function)?;
        }
        if had_exits {
            endless_loops::open_endless_loops(module, function);
        }
        if has_loops {
            loop_exits::dedicate_loop_exits(module, function);
        }
        zero_unset_arrays(module, function);
        load_masks::narrow_load_masks(module, function);
        layout::lay_out_blocks(module, function);
        self.verify(module, "layout")
    }

    /// The rounds of the passes that feed each other.
    pub(super) fn simplify(&self, module: &mut Module, function: FunctionId) -> Result<()> {
        // Even at `-Od`, DXC drops a resource that only `x * 0` or an empty branch uses.
        let rewrites =
            if self.optimizes { Rewrites::all() } else { Rewrites::FOLD | Rewrites::ALGEBRA };
        let mut may_simplify = true;
        for _ in 0..ROUNDS {
            let has_promoted = sroa::split_and_promote(module, function)?;
            if !has_promoted && !may_simplify {
                break;
            }
            self.verify(module, "sroa")?;
            may_simplify = rewrite(module, function, rewrites, self.group_size);
            self.verify(module, "rewrite")?;
            for _ in 0..DEAD_BRANCH_ROUNDS {
                dce::remove_dead_code(module, function);
                let changes = simplify_cfg::simplify_control_flow(module, function, self.optimizes);
                self.verify(module, "simplify-cfg")?;
                may_simplify |= changes.has_selects;
                if !changes.has_lost_branch {
                    break;
                }
            }
            may_simplify |= indexed_arrays::simplify_arrays(module, function, self.optimizes);
            self.verify(module, "indexed-arrays")?;
        }
        Ok(())
    }
}
