//! DXIL's `dx.*` metadata as a tree or as assembly text, for compilers with their own writer.

// `translate` turns a `ModuleInfo` into the tree, `assembly` prints it, and `emit` puts it into a
// module. `prepare` removes what DXIL forbids.

mod assembly;
mod emit;
mod function_annotations;
mod prepare;
pub(crate) mod reflection;
#[cfg(test)]
mod tests;
mod translate;
mod tree;

pub use tree::{Metadata, Node, Symbol};

pub(crate) use emit::functions_by_name;
pub(crate) use function_annotations::annotate_functions;
pub(crate) use prepare::prepare;

use crate::dxil::analysis::Analysis;
use crate::ir::Module;
use crate::{ModuleInfo, Result};

/// Replaces the module's `dx.*` metadata by that of the analysis.
pub(crate) fn write(module: &mut Module, analysis: &Analysis) -> Result<()> {
    emit::emit(module, &translate::translate(&analysis.info), analysis)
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
