//! The ELF notes in which a compiler describes its shaders and kernels to AMD's drivers.
//!
//! [`Notes`] reads and writes them as an object, a section or assembler directives.
//! [`pal::Builder`] and [`hsa::Metadata`] make them from what a code generator knows.
//!
//! ```
//! use dxpack::amdgpu::pal::{Builder, ProgramInfo, Stage};
//! use dxpack::amdgpu::{Dialect, Notes, Syntax};
//!
//! let mut builder = Builder::new("gfx1100", Dialect::Today)?;
//! builder.add_entry(Stage::Cs, "blur", &ProgramInfo::new(24, 16))?;
//! let object = builder.finish()?.to_elf()?;
//!
//! let text = Notes::from_elf(&object)?.to_directives(Syntax::default())?;
//! assert!(text.contains(".entry_point_symbol: blur"));
//! # Ok::<(), dxpack::Error>(())
//! ```

// An object (`elf`), assembly (`directive`) or a builder (`pal`, `hsa`) gives `Notes`, which holds
// each `note` as bytes. `content` decodes one; MsgPack (`msgpack`) and its text form (`yaml`) both
// stand for a tree of `value`s. Notes go out through `elf`, `directive` and `json`.
mod content;
mod directive;
mod elf;
pub mod hsa;
mod json;
mod map;
mod msgpack;
mod note;
mod notes;
pub mod pal;
mod target;
mod value;
mod warnings;
mod yaml;

pub use content::Content;
pub use directive::Syntax;
pub use elf::PalUpdate;
pub use map::Map;
pub use note::Note;
pub use notes::Notes;
pub use value::{Key, Value};

coded_enum! {
    /// The era of legacy PAL metadata. A note does not say which it is from, and two keys have
    /// another meaning in each, so dxpack never guesses and never renumbers.
    #[derive(Default)]
    pub enum Dialect {
        /// LLVM's key numbers, merge rules and directive names of today.
        #[default]
        Today = 0 as "today",
        /// Those of 2017: keys that are 12 lower, and register counts that overwrite.
        Y2017 = 2017 as "2017",
    }
}
