//! AMDGPU objects: their note sections, and nothing else in them.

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
