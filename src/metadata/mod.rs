//! DXIL's `dx.*` metadata as a tree or as assembly text, for compilers with their own writer.

// `translate` turns a `ModuleInfo` into the tree, `assembly` prints it, and `emit` puts it into a
// module. `lower` runs them on a front end's module, after `prepare` has removed what DXIL forbids.

mod assembly;
mod emit;
mod prepare;
pub(crate) mod reflection;
#[cfg(test)]
mod tests;
mod translate;
mod tree;

pub use tree::{Metadata, Node, Symbol};

use crate::analysis::{self, Analysis, CodeFacts};
use crate::info::{Dependencies, Rule, ShaderFlags, ValidatorVersion};
use crate::ir::{Module, Value};
use crate::{Error, ModuleInfo, Result};

/// Analyses a module that was read from `size` bytes, translates the result, and prepares it.
pub(crate) fn lower(
    module: &mut Module,
    size: usize,
    validator: Option<ValidatorVersion>,
) -> Result<ModuleInfo> {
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
    if !before.has(Rule::UsageMasks) && info.validator().has(Rule::UsageMasks) {
        analysis::fill_usage(module, &mut analysis);
    }
    let lacks_dependencies = !before.has(Rule::PsvSignatures);
    finish(module, analysis, lacks_dependencies)
}

/// What a compiler chooses about the DXIL that is made of its code.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choices {
    /// Two resources may be the same memory.
    pub(crate) may_alias: bool,
}

/// Makes DXIL of a module that holds only code. `symbols` stand for `info`'s resources.
pub(crate) fn lower_with(
    module: &mut Module,
    info: &mut ModuleInfo,
    symbols: &[Option<Value>],
    choices: Choices,
) -> Result<()> {
    let functions = emit::functions_by_name(module);
    let entry_functions =
        info.entries.iter().map(|it| functions.get(it.name.as_bytes()).copied()).collect();
    let mut described = info.clone();
    described.flags.set(ShaderFlags::RESOURCES_MAY_NOT_ALIAS, !choices.may_alias);
    let mut analysis = Analysis { info: described, entry_functions, symbols: symbols.to_vec() };
    analysis::fill_usage(module, &mut analysis);
    *info = finish(module, analysis, true)?;
    Ok(())
}

/// With `lacks_dependencies`, an entry that declares none gets conservative ones.
fn finish(
    module: &mut Module,
    mut analysis: Analysis,
    lacks_dependencies: bool,
) -> Result<ModuleInfo> {
    for (entry, function) in analysis.info.entries.iter().zip(&analysis.entry_functions) {
        if !function.is_some_and(|function| module[function].is_definition) {
            return Err(Error::invalid(format!("entry {:?} has no body", entry.name))
                .with_help("define the function in this module"));
        }
    }
    prepare::prepare(module, &analysis.info);
    analysis.info.group_shared_bytes = analysis::group_shared_bytes(module)?;
    analysis::fill_payload_sizes(module, &mut analysis)?;

    let facts = CodeFacts::gather(module, &analysis)?;
    let info = &mut analysis.info;
    info.flags = facts.shader_flags(info);
    facts.mark_atomics(info);
    if info.is_library() {
        facts.describe_library(info)?;
    } else if lacks_dependencies {
        let reads_view_id = info.flags.contains(ShaderFlags::VIEW_ID);
        for entry in info.entries.iter_mut().filter(|entry| entry.dependencies.is_none()) {
            entry.dependencies = Some(Dependencies::conservative(entry, reads_view_id));
        }
    }
    info.check()?;
    emit::emit(module, &translate::translate(info), &analysis)?;
    Ok(analysis.info)
}

impl ModuleInfo {
    /// The `dx.*` metadata that declares this description, for a compiler with its own writer.
    ///
    /// Signature elements without a location are packed first. The root signature and
    /// subobjects are left out: they belong in the container, and the validator refuses them in
    /// bitcode. The errors are those of [`check`](Self::check).
    pub fn to_metadata(&self) -> Result<Metadata> {
        Ok(translate::translate(&*self.completed()?))
    }
}
