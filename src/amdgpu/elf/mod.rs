//! AMDGPU objects: their note sections, and nothing else in them.
//!
//! `read` finds the notes. `write` makes an object around new ones, with a header that `identity`
//! works out, and `edit` puts them into an existing object.

mod edit;
mod identity;
mod read;
mod write;

pub use edit::PalUpdate;
pub(super) use edit::add_notes;
pub(super) use identity::identify;
pub(super) use read::read_notes;
pub(super) use write::new_object;

use object::LittleEndian as LE;

type FileHeader = object::elf::FileHeader64<LE>;
type SectionHeader = object::elf::SectionHeader64<LE>;
