//! Transformations of code, one to a file. [`run`] and `pipeline` hold their order.
//!
//! Calls are inlined first, and `precise` is spread. Each function then goes through rounds:
//! variables are split into scalars and promoted to SSA values, one walk folds, simplifies and
//! merges instructions, dead code goes, and the control flow is simplified. Loops are unrolled,
//! which starts more rounds. Last, each loop and switch gets one end, handles leave phis and
//! selects, and the resources and symbols that nothing uses are removed.
//!
//! Every pass takes a body that LLVM's verifier accepts and leaves one, in time that grows in step
//! with what it leaves. The flow stays reducible, and no barrier, derivative or wave operation
//! moves into or out of a branch. Floating-point code that lacks the `fast` flag keeps its exact
//! results. Every instruction keeps its source location.

mod break_marker;
mod clone;
mod edit;
mod legalize;
#[cfg(test)]
mod named;
mod optimize;
mod pipeline;
mod pointers;
mod reg2mem;
mod unset_reads;

pub(crate) use legalize::dontcall::declare_dontcall;
pub(crate) use legalize::mem2reg::promote_variables;
pub(crate) use legalize::phi_placement::PhiPlacer;
pub(crate) use legalize::resources::ResourceRules;
pub(crate) use legalize::resources::non_uniform::mark_non_uniform_handles;
pub(crate) use legalize::resources::unset::mark_unset_handles;
pub(crate) use legalize::scalarize::{flatten_for_library, scalarize};
#[cfg(test)]
pub(crate) use named::run_named;
pub(crate) use optimize::constant_fold::{Accuracy, fold, may_fold};
pub(crate) use optimize::dce::remove_dead_code;
pub(crate) use pipeline::Verifier;

use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::ir::{Attribute, AttributeKind, FunctionId, Module};
use legalize::{dontcall, global_dce, inline, normalize, precise, sroa};
use optimize::global_opt;
use pipeline::Pipeline;

/// How much is done to a module's code. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Passes {
    /// Removes the declarations and globals that no code uses, which the validator refuses.
    #[default]
    Tidy,
    /// Does what valid DXIL needs: inlines calls, promotes variables, folds constants, unrolls the
    /// loops that must be, and takes handles out of phis, selects and memory.
    Legalize,
    Optimize,
}

/// `analysis` loses the resources that are removed, and follows the renumbering of symbols.
pub(crate) fn run(
    module: &mut Module,
    analysis: &mut Analysis,
    passes: Passes,
    resources: ResourceRules,
    verifier: Option<Verifier>,
) -> Result<()> {
    if passes >= Passes::Legalize {
        let entries = global_dce::entry_functions(module, analysis);
        let mut pipeline = Pipeline::new(analysis, passes, verifier);
        normalize::normalize(module);
        let calls = inline::Inliner::new(module, &entries, analysis.info.is_library())?;
        if passes == Passes::Optimize && module.precise_marks.is_empty() {
            // What is removed before a function is copied need not be removed from each copy.
            calls.copied_often().try_for_each(|callee| pipeline.simplify(module, callee))?;
        }
        let functions = calls.inline_all(module)?;
        pipeline.verify(module, "inline")?;
        global_opt::simplify_globals(module, &functions, &entries);
        pipeline.verify(module, "global-opt")?;
        if !module.precise_marks.is_empty() {
            // A mark reaches less far through values than through the variables that held them.
            for &function in &functions {
                sroa::split_and_promote(module, function)?;
            }
            precise::propagate_precise(module, &functions);
        }
        functions.into_iter().try_for_each(|function| pipeline.run(module, function))?;
    }
    global_dce::remove_unused(module, analysis, passes, resources)?;
    dontcall::refuse_remaining_calls(module)
}

/// Inlines the calls between libraries, and returns the functions that stay. A shader keeps none
/// but its `entries`.
pub(crate) fn inline_linked(
    module: &mut Module,
    entries: &[FunctionId],
    is_library: bool,
) -> Result<Vec<FunctionId>> {
    module.retain_attributes(|_, attribute| {
        is_library || !matches!(attribute, Attribute::Flag(AttributeKind::NO_INLINE))
    });
    normalize::normalize(module);
    inline::Inliner::new(module, entries, is_library)?.inline_all(module)
}
