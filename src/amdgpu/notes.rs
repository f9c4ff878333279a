//! All the notes of one object, in each of their forms.

use super::note::{self, NoteList};
use super::target::Identity;
use super::value::Meter;
use super::{
    Content, Dialect, Note, PalUpdate, Syntax, content, directive, elf, hsa, json, pal, warnings,
};
use crate::{Error, Result};

/// The notes of one object, in order, and the target that they are for.
///
/// Notes are kept as bytes, so those that are read are written back unchanged, known or not.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notes {
    /// The notes.
    pub notes: Vec<Note>,
    /// The target for the ELF header, such as `gfx1100` or `amdgcn-amd-amdhsa--gfx906:xnack-`.
    /// With `None`, the one that the notes name is used.
    pub target: Option<String>,
    /// The code object version for an HSA object's header. With `None`, the notes decide.
    pub code_object_version: Option<u32>,
    pub(super) warnings: Vec<Error>,
}

/// Warnings do not count: they tell how the notes were read, not what they are.
impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        (&self.notes, &self.target, self.code_object_version)
            == (&other.notes, &other.target, other.code_object_version)
    }
}

impl Eq for Notes {}

impl Notes {
    /// Holds these notes, with no target set.
    pub fn new(notes: impl IntoIterator<Item = Note>) -> Self {
        Self { notes: notes.into_iter().collect(), ..Self::default() }
    }

    /// Reads every note of a relocatable or linked AMDGPU object.
    pub fn from_elf(object: &[u8]) -> Result<Self> {
        let (identity, notes) = elf::read_notes(object)?;
        Ok(Self {
            target: identity.target().map(|target| target.to_string()),
            code_object_version: identity.code_object_version(),
            ..Self::new(notes).with_content_warnings()
        })
    }

    /// Whether a file is an LLVM module, as bitcode or text, and so one for
    /// [`from_module`](Self::from_module).
    #[doc(hidden)]
    pub fn is_module(file: &[u8]) -> bool {
        pal::is_module(file)
    }

    /// The PAL metadata that a front end left in an LLVM module, as bitcode or text: its
    /// `amdgpu.pal.metadata.msgpack`, or else its `amdgpu.pal.metadata`.
    pub fn from_module(module: &[u8], dialect: Dialect) -> Result<Self> {
        let mut front_end = pal::FrontEnd::of_module(module, dialect)?;
        let content = front_end.take().and_then(pal::Collected::finish);
        let note = content.map(|content| content.encode()).transpose()?;
        Ok(Self { warnings: front_end.warnings, ..Self::new(note) }.with_content_warnings())
    }

    /// Reads the bytes of a `.note` section.
    pub fn from_section(section: &[u8]) -> Result<Self> {
        let mut list = NoteList::default();
        list.read(section, 4).map(|()| Self::new(list.notes).with_content_warnings())
    }

    /// Assembles the note directives in assembly text, and passes over its other lines.
    pub fn from_directives(text: &str, syntax: Syntax) -> Result<Self> {
        directive::parse(text, syntax).map(Self::with_content_warnings)
    }

    /// What was passed over in reading these notes, and what they said then that a driver does not
    /// take: a PAL key with a value of the wrong type, or HSA notes that cannot be merged.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// A relocatable object that holds these notes and no code.
    pub fn to_elf(&self) -> Result<Vec<u8>> {
        elf::new_object(self.identity()?, self.to_section()?)
    }

    /// The bytes of a `.note` section.
    pub fn to_section(&self) -> Result<Vec<u8>> {
        note::write_section(&self.notes, 4)
    }

    /// Directives that assemble to these notes. A note that no directive gives is spelled out as
    /// data, and a comment marks one whose directive gives the same values in other bytes.
    pub fn to_directives(&self, syntax: Syntax) -> Result<String> {
        directive::print(self, syntax)
    }

    /// What the notes say, as JSON for scripts.
    pub fn to_json(&self) -> Result<String> {
        json::write(self)
    }

    /// A copy of a relocatable object with these notes in it. Each takes the place of the
    /// object's notes of the same kind, if it has any. A linked object is refused.
    pub fn add_to_elf(&self, object: &[u8], pal: PalUpdate) -> Result<Vec<u8>> {
        elf::add_notes(object, &self.notes, pal)
    }

    /// The checked metadata of code objects v3 and later. A linked object has one for each input.
    pub fn hsa_metadata(&self) -> Result<Vec<hsa::Metadata>> {
        let mut meter = Meter::default();
        let mut found = Vec::new();
        for note in self.notes.iter().filter(|note| note.is_msgpack()) {
            if let Some(Content::MsgPack(root)) = note.decode_within(&mut meter)?
                && content::is_hsa(&root)
            {
                found.push(hsa::Metadata::from_map(root)?);
            }
        }
        Ok(found)
    }

    /// The kernels of all of [`hsa_metadata`](Self::hsa_metadata).
    pub fn hsa_kernels(&self) -> Result<Vec<hsa::Kernel>> {
        Ok(self.hsa_metadata()?.into_iter().flat_map(|metadata| metadata.kernels).collect())
    }

    pub(super) fn with_content_warnings(mut self) -> Self {
        self.warnings.extend(warnings::about(&self.notes));
        self
    }

    pub(super) fn identity(&self) -> Result<Identity> {
        elf::identify(&self.notes, self.target.as_deref(), self.code_object_version)
    }
}
