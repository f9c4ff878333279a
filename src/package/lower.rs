//! The one driver from a module to DXIL: the passes, then the analysis, then the `dx.*` metadata.

use crate::dxil::analysis::{self, Analysis, CodeFacts, Strictness};
use crate::dxil::metadata;
use crate::info::{Behavior, ShaderFlags, ValidatorVersion};
use crate::ir::{Module, Value};
use crate::passes::{self, Passes, ResourceRules};
use crate::{Error, ModuleInfo, Result};

/// Analyses a module that was read from `size` bytes, translates the result, and prepares it.
pub(crate) fn lower(
    module: &mut Module,
    size: usize,
    validator: Option<ValidatorVersion>,
) -> Result<ModuleInfo> {
    let analysis = analyze(module, size, validator)?;
    finish(module, analysis, Strictness::AsDxc)
}

/// [`lower`], with all the passes before it. LLVM's verifier must accept the module.
pub(crate) fn optimize(
    module: &mut Module,
    size: usize,
    validator: Option<ValidatorVersion>,
) -> Result<ModuleInfo> {
    let mut analysis = analyze(module, size, validator)?;
    analysis.info.entries.iter_mut().for_each(|entry| entry.dependencies = None);
    let resources = ResourceRules { remove_unused: true, reserve_unused: false };
    transform(module, analysis, Passes::Optimize, resources)
}

/// What the module declares, for the validator that it is to be lowered for.
fn analyze(module: &Module, size: usize, validator: Option<ValidatorVersion>) -> Result<Analysis> {
    let mut analysis = Analysis::declared(module, size)?;
    let info = &mut analysis.info;
    let before = info.validator();
    info.validator_version = validator.or(info.validator_version);
    let may_alias = match analysis::is_front_end(module) {
        true => analysis::has_flag(module, "dx.resmayalias"),
        // The validator takes a module with no flags at all to have the default.
        false => {
            !info.flags.is_empty() && !info.flags.contains(ShaderFlags::RESOURCES_MAY_NOT_ALIAS)
        }
    };
    info.flags.set(ShaderFlags::RESOURCES_MAY_NOT_ALIAS, !may_alias);
    if !before.has(Behavior::UsageMasks) && info.validator().has(Behavior::UsageMasks) {
        analysis::fill_usage(module, &mut analysis);
    }
    Ok(analysis)
}

/// What a compiler chooses about the DXIL that is made of its code.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choices {
    /// Two resources may be the same memory.
    pub(crate) may_alias: bool,
    pub(crate) passes: Passes,
    pub(crate) resources: ResourceRules,
}

/// Makes DXIL of a module that holds only code. `symbols` stand for `info`'s resources.
pub(crate) fn lower_with(
    module: &mut Module,
    info: &mut ModuleInfo,
    symbols: &[Option<Value>],
    choices: Choices,
) -> Result<()> {
    let functions = metadata::functions_by_name(module);
    let entry_functions =
        info.entries.iter().map(|entry| functions.get(entry.name.as_bytes()).copied()).collect();
    let mut described = info.clone();
    described.flags.set(ShaderFlags::RESOURCES_MAY_NOT_ALIAS, !choices.may_alias);
    let analysis = Analysis { info: described, entry_functions, symbols: symbols.to_vec() };
    *info = transform(module, analysis, choices.passes, choices.resources)?;
    Ok(())
}

fn transform(
    module: &mut Module,
    mut analysis: Analysis,
    passes: Passes,
    resources: ResourceRules,
) -> Result<ModuleInfo> {
    require_bodies(module, &analysis)?;
    let verifier = verifier_of_passes(module);
    passes::run(module, &mut analysis, passes, resources, verifier)?;
    analysis::fill_usage(module, &mut analysis);
    finish(module, analysis, Strictness::Sound)
}

/// A debug build checks the IR between passes, if that is cheap or `DXPACK_VERIFY_PASSES` is 1.
/// With 0 it never does.
fn verifier_of_passes(module: &Module) -> Option<passes::Verifier> {
    const MOST_INSTRUCTIONS: usize = 300;
    let is_wanted = cfg!(debug_assertions)
        && std::env::var_os("DXPACK_VERIFY_PASSES")
            .map_or(module.instructions.len() <= MOST_INSTRUCTIONS, |choice| choice != "0");
    is_wanted.then_some(crate::validate::require_well_formed)
}

fn require_bodies(module: &Module, analysis: &Analysis) -> Result<()> {
    for (entry, function) in analysis.info.entries.iter().zip(&analysis.entry_functions) {
        if !function.is_some_and(|function| module[function].is_definition) {
            return Err(Error::invalid(format!("entry {:?} has no body", entry.name))
                .with_help("define the function in this module"));
        }
    }
    Ok(())
}

/// An entry that states no dependencies gets those of its code.
fn finish(
    module: &mut Module,
    mut analysis: Analysis,
    strictness: Strictness,
) -> Result<ModuleInfo> {
    require_bodies(module, &analysis)?;
    metadata::prepare(module, &analysis.info);
    analysis.info.group_shared_bytes = analysis::group_shared_bytes(module)?;
    analysis::fill_payload_sizes(module, &mut analysis)?;

    let facts = CodeFacts::gather(module, &analysis)?;
    let info = &mut analysis.info;
    info.flags = facts.shader_flags(info);
    // The validator sees that resources may alias only beside another flag. This one is harmless.
    if facts.needs_no_alias_flag(info) {
        info.flags |= ShaderFlags::DISABLE_MATH_REFACTORING;
    }
    facts.mark_atomics(info);
    if info.is_library() {
        facts.describe_library(info)?;
    } else {
        let reads_view_id = info.flags.contains(ShaderFlags::VIEW_ID);
        for entry in info.entries.iter_mut().filter(|entry| entry.dependencies.is_none()) {
            entry.dependencies =
                Some(analysis::dependencies(module, entry, reads_view_id, strictness));
        }
    }
    info.check()?;
    metadata::write(module, &analysis)?;
    Ok(analysis.info)
}
