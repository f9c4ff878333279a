//! The names by which `.ll` file tests run single passes.

use super::rewrite::{Rewrites, rewrite};
use super::{Passes, control_flow, dead_code, globals, inline, normalize, split, symbols};
use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::ir::{Linkage, Module};

/// Only `optimize` needs DXIL's metadata. For the others, every external function is an entry.
pub(crate) fn run_named(module: &mut Module, name: &str) -> Result<()> {
    normalize::normalize(module);
    let functions = Vec::from_iter(symbols::definitions(module));
    let mut entries = functions.clone();
    entries.retain(|&function| module[function].symbol.linkage == Linkage::External);
    match name {
        "optimize" => {
            let mut analysis = Analysis::declared(module, module.memory())?;
            super::run(module, &mut analysis, Passes::Optimize)?;
        }
        "inline" => _ = inline::Inliner::new(module, &entries, false)?.inline_all(module)?,
        "globals" => globals::simplify_globals(module, &functions, &entries),
        _ => {
            for function in functions {
                match name {
                    "promote" => split::split_and_promote(module, function)?,
                    "fold" => rewrite(module, function, Rewrites::FOLD, None),
                    "algebra" => rewrite(module, function, Rewrites::ALGEBRA, None),
                    "common" => rewrite(module, function, Rewrites::COMMON, None),
                    "forward" => rewrite(module, function, Rewrites::FORWARD, None),
                    "tables" => super::tables::form_tables(module, function),
                    "dead-code" => dead_code::remove_dead_code(module, function),
                    "control-flow" => _ = control_flow::simplify_control_flow(module, function),
                    _ => panic!("there is no pass {name:?}"),
                }
            }
        }
    }
    crate::validate::require_well_formed(module)
}
