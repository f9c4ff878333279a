//! The names by which `.ll` file tests run single passes.

use super::legalize::unroll::Unroller;
use super::legalize::{
    global_dce, inline, loop_exits, normalize, sroa, switch_exits, unset_arrays,
};
use super::optimize::loop_constants::fold_loop_constants;
use super::optimize::rewrite::{Rewrites, rewrite};
use super::optimize::unread_inserts::zero_unread_inserts;
use super::optimize::{dce, global_opt, indexed_arrays, loop_deletion, reassociate, simplify_cfg};
use super::{Passes, ResourceRules};
use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::ir::{Linkage, Module};
use crate::validate::require_well_formed;

/// Only `optimize` needs DXIL's metadata. For the others, every external function is an entry.
pub(crate) fn run_named(module: &mut Module, name: &str) -> Result<()> {
    normalize::normalize(module);
    let functions = Vec::from_iter(global_dce::definitions(module));
    let mut entries = functions.clone();
    entries.retain(|&function| module[function].symbol.linkage == Linkage::External);
    match name {
        "optimize" => {
            let mut analysis = Analysis::declared(module, module.memory())?;
            let resources = ResourceRules { remove_unused: true, reserve_unused: false };
            super::run(
                module,
                &mut analysis,
                Passes::Optimize,
                resources,
                Some(require_well_formed),
            )?;
        }
        "inline" => _ = inline::Inliner::new(module, &entries, false)?.inline_all(module)?,
        "global-opt" => global_opt::simplify_globals(module, &functions, &entries),
        _ => {
            for function in functions {
                match name {
                    "sroa" => _ = sroa::split_and_promote(module, function)?,
                    "constant-fold" => _ = rewrite(module, function, Rewrites::FOLD, None),
                    "instcombine" => {
                        _ = rewrite(module, function, Rewrites::ALGEBRA | Rewrites::BYPASS, None)
                    }
                    "ranges" => {
                        let rewrites = Rewrites::FOLD | Rewrites::ALGEBRA | Rewrites::RANGES;
                        rewrite(module, function, rewrites, None);
                    }
                    "cse" => _ = rewrite(module, function, Rewrites::COMMON, None),
                    "store-forwarding" => _ = rewrite(module, function, Rewrites::FORWARD, None),
                    "indexed-arrays" => _ = indexed_arrays::simplify_arrays(module, function, true),
                    "unread-inserts" => _ = zero_unread_inserts(module, function),
                    "unset-arrays" => unset_arrays::zero_unset_arrays(module, function),
                    "unroll" => _ = Unroller::new(true).run(module, function)?,
                    "loop-exits" => {
                        loop_exits::unify_loop_exits(module, function)?;
                        loop_exits::dedicate_loop_exits(module, function);
                    }
                    "switch-exits" => _ = switch_exits::unify_switch_exits(module, function)?,
                    "loop-constants" => _ = fold_loop_constants(module, function),
                    "loop-deletion" => _ = loop_deletion::delete_dead_loops(module, function),
                    "reassociate" => _ = reassociate::reassociate(module, function),
                    "dce" => dce::remove_dead_code(module, function),
                    "simplify-cfg" => {
                        _ = simplify_cfg::simplify_control_flow(module, function, true)
                    }
                    _ => panic!("there is no pass {name:?}"),
                }
            }
        }
    }
    require_well_formed(module)
}
