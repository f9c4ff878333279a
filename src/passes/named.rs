//! The names by which `.ll` file tests run single passes.

use super::Passes;
use super::legalize::{global_dce, inline, normalize, sroa};
use super::optimize::rewrite::{Rewrites, rewrite};
use super::optimize::{constant_tables, dce, global_opt, simplify_cfg};
use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::ir::{Linkage, Module};

/// Only `optimize` needs DXIL's metadata. For the others, every external function is an entry.
pub(crate) fn run_named(module: &mut Module, name: &str) -> Result<()> {
    normalize::normalize(module);
    let functions = Vec::from_iter(global_dce::definitions(module));
    let mut entries = functions.clone();
    entries.retain(|&function| module[function].symbol.linkage == Linkage::External);
    match name {
        "optimize" => {
            let mut analysis = Analysis::declared(module, module.memory())?;
            let resources = super::ResourceRules { remove_unused: true, reserve_unused: false };
            super::run(module, &mut analysis, Passes::Optimize, resources)?;
        }
        "inline" => _ = inline::Inliner::new(module, &entries, false)?.inline_all(module)?,
        "global-opt" => global_opt::simplify_globals(module, &functions, &entries),
        _ => {
            for function in functions {
                match name {
                    "sroa" => sroa::split_and_promote(module, function)?,
                    "constant-fold" => rewrite(module, function, Rewrites::FOLD, None),
                    "instcombine" => rewrite(module, function, Rewrites::ALGEBRA, None),
                    "cse" => rewrite(module, function, Rewrites::COMMON, None),
                    "store-forwarding" => rewrite(module, function, Rewrites::FORWARD, None),
                    "constant-tables" => constant_tables::form_tables(module, function),
                    "dce" => dce::remove_dead_code(module, function),
                    "simplify-cfg" => _ = simplify_cfg::simplify_control_flow(module, function),
                    _ => panic!("there is no pass {name:?}"),
                }
            }
        }
    }
    crate::validate::require_well_formed(module)
}
