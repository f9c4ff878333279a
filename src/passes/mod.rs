//! Transformations of code, one to a file. [`run`] holds their order.
//!
//! Calls are inlined first. Each function then goes through rounds: variables are split into
//! scalars and promoted to SSA values, one walk folds, simplifies and merges instructions, dead
//! code goes, and the control flow is simplified. Last, handles leave phis and selects, and the
//! resources and symbols that nothing uses are removed.
//!
//! Every pass takes a body that LLVM's verifier accepts and leaves one, in time that grows in
//! step with it. None adds an edge that control takes, or copies a block within a function, so
//! the flow stays reducible, and the same lanes meet at each barrier, derivative and wave
//! operation. Floating-point code that lacks the `fast` flag keeps its exact results.

mod edit;
mod legalize;
#[cfg(test)]
mod named;
mod optimize;
mod pointers;

pub(crate) use legalize::mem2reg::promote_variables;
pub(crate) use legalize::resources::ResourceRules;
pub(crate) use legalize::resources::non_uniform::mark_non_uniform_handles;
#[cfg(test)]
pub(crate) use named::run_named;
pub(crate) use optimize::dce::remove_dead_code;

use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::ir::{FunctionId, Module};
use legalize::{endless_loops, global_dce, handles, inline, normalize, sroa};
use optimize::rewrite::{self, Rewrites};
use optimize::value_range::GroupSize;
use optimize::{constant_tables, global_opt, simplify_cfg};

/// How much is done to a module's code. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Passes {
    /// Removes the declarations and globals that no code uses, which the validator refuses.
    #[default]
    Tidy,
    /// Inlines calls, promotes variables, and takes handles out of phis, selects and memory.
    Legalize,
    Optimize,
}

/// Each round can expose more to simplify. More than eight rarely help.
const ROUNDS: usize = 8;

/// `analysis` loses the resources that are removed, and follows the renumbering of symbols.
pub(crate) fn run(
    module: &mut Module,
    analysis: &mut Analysis,
    passes: Passes,
    resources: ResourceRules,
) -> Result<()> {
    if passes >= Passes::Legalize {
        let entries = global_dce::entry_functions(module, analysis);
        let group_size = analysis.info.entry().and_then(|entry| entry.num_threads);
        normalize::normalize(module);
        let calls = inline::Inliner::new(module, &entries, analysis.info.is_library())?;
        if passes == Passes::Optimize {
            // What is removed before a function is copied need not be removed from each copy.
            calls
                .copied_often()
                .try_for_each(|callee| simplify(module, callee, passes, group_size))?;
        }
        let functions = calls.inline_all(module)?;
        if passes == Passes::Optimize {
            global_opt::simplify_globals(module, &functions, &entries);
        }
        for function in functions {
            let had_exits = endless_loops::endless_loops(module, function).is_empty();
            simplify(module, function, passes, group_size)?;
            if legalize::evaluated_inputs::trace_evaluated_inputs(module, function)? {
                remove_dead_code(module, function);
            }
            if handles::legalize_handles(module, function, &analysis.info)? {
                simplify(module, function, passes, group_size)?;
            }
            if had_exits {
                endless_loops::open_endless_loops(module, function);
            }
            optimize::load_masks::narrow_load_masks(module, function);
            simplify_cfg::lay_out_blocks(module, function);
        }
    }
    global_dce::remove_unused(module, analysis, passes, resources)
}

fn simplify(
    module: &mut Module,
    function: FunctionId,
    passes: Passes,
    group_size: GroupSize,
) -> Result<()> {
    let mut size = usize::MAX;
    for _ in 0..ROUNDS {
        sroa::split_and_promote(module, function)?;
        if passes < Passes::Optimize {
            simplify_cfg::merge_blocks(module, function);
            break;
        }
        rewrite::rewrite(module, function, Rewrites::all(), group_size);
        constant_tables::form_tables(module, function);
        remove_dead_code(module, function);
        let is_flow_simpler = simplify_cfg::simplify_control_flow(module, function);
        let before = std::mem::replace(&mut size, module.body(function).count());
        let has_variables = || pointers::allocas(module, function).next().is_some();
        let is_worth_a_round = before.saturating_sub(size) > size / 64;
        if !(is_worth_a_round && (is_flow_simpler || has_variables())) {
            break;
        }
    }
    Ok(())
}
