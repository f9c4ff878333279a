//! LLVM 3.7's assembly language, the `.ll` form of a module.
//!
//! ```text
//! text ──parse──▶ ir::Module ──print──▶ text
//! ```
//!
//! The two are inverses, and take every spelling from the same tables: [`keywords`] for
//! instructions, symbols and attributes, and [`debug_nodes`] for debug information.

mod debug_nodes;
mod dwarf;
mod float;
mod keywords;
mod parse;
mod print;

pub(crate) use debug_nodes::DebugField;
pub(crate) use parse::{Parsed, TextLines, parse};
pub(crate) use print::{Printer, type_name};

use crate::Result;
use crate::ir::Module;

impl Module {
    /// Reads LLVM 3.7 assembly, such as a listing from DXC or [`to_text`](Self::to_text).
    ///
    /// It checks names and the types of their uses. Whether the code is valid is for the
    /// validator to say.
    ///
    /// ```
    /// let module = dxpack::ir::Module::from_text("define void @main() { ret void }")?;
    /// assert_eq!(module.to_text()?.trim(), "define void @main() {\n  ret void\n}");
    /// # Ok::<(), dxpack::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At the first error, which the error's [`span`](crate::Error::span) locates.
    pub fn from_text(text: &str) -> Result<Self> {
        parse::parse_module(text)
    }

    /// Writes LLVM 3.7 assembly, with the statements, numbering and spellings of DXC's listing.
    ///
    /// # Errors
    ///
    /// If types or constants are nested too deeply, or the text would be too long.
    pub fn to_text(&self) -> Result<String> {
        self.require_llvm_3_7()?;
        Printer::new(self).module()
    }
}
