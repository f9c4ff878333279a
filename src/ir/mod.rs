//! LLVM 3.7 modules, which is what DXIL is: reading and writing their bitcode.

// Everything in a module lives in a flat arena and is reached by indexing the module with a
// handle: `module[id]` for one item, `module[list]` for a slice. The reader checks every handle,
// so indexing cannot fail.

mod alias;
mod attributes;
pub(crate) mod bitcode;
mod body;
pub(crate) mod codes;
pub(crate) mod debug;
mod dx_op;
mod float;
mod graph;
mod hints;
mod instruction;
mod intern;
mod layout;
mod metadata;
mod module;
pub(crate) mod ops;
mod remove;
mod side_table;
mod source;
mod symbol;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod translate;
mod types;
mod value;

pub use module::Module;

pub(crate) use attributes::*;
pub(crate) use bitcode::read::Depth;
pub(crate) use body::Position;
pub(crate) use dx_op::*;
pub(crate) use float::{FloatFormat, with_canonical_nan};
pub(crate) use graph::*;
pub(crate) use hints::{ControlFlowHint, Unrolling};
pub(crate) use instruction::*;
pub(crate) use layout::Layout;
pub(crate) use metadata::*;
pub(crate) use module::Text;
pub(crate) use side_table::SideTable;
pub(crate) use source::*;
pub(crate) use symbol::*;
pub(crate) use translate::Translation;
pub(crate) use types::*;
pub(crate) use value::*;

pub(crate) use crate::support::arena::{Arena, Id, List};
pub(crate) use crate::support::{FastMap, FastSet};
use crate::{Error, Remedy, Result};

impl Module {
    /// Reads LLVM 3.7 bitcode, function bodies and debug information included.
    ///
    /// # Errors
    ///
    /// If the input is another kind of file, is damaged, or is bitcode of a later LLVM.
    pub fn parse(bitcode: &[u8]) -> Result<Self> {
        let module = Self::read(bitcode, Depth::Full)?;
        module.require_llvm_3_7()?;
        Ok(module)
    }

    /// Refuses a module of today's LLVM, saying why.
    pub(crate) fn require_llvm_3_7(&self) -> Result<()> {
        if !self.is_modern {
            return Ok(());
        }
        let message = "this is bitcode of a recent LLVM, not DXIL, which is LLVM 3.7 bitcode";
        let help = "only LLVM's DirectX back end or DXC turns it into DXIL, but it can be analysed";
        Err(Error::wrong_format(message).with_help(help).with_remedy(Remedy::Analyze))
    }
}
