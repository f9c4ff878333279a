//! The note record, whatever it holds.

use std::borrow::Cow;

use crate::support::limits::amdgpu::{NOTE_BYTES, NOTES};
use crate::support::wire::{self, Reader};
use crate::{Error, Result};

/// One ELF note, exactly as it is stored. [`decode`](Self::decode) tells what it says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// With its NUL, if the file has one.
    name: Vec<u8>,
    note_type: u32,
    payload: Vec<u8>,
}

impl Note {
    /// A note of any owner and type. [`Content::encode`](super::Content::encode) makes AMD's.
    pub fn new(owner: &str, note_type: u32, payload: impl Into<Vec<u8>>) -> Self {
        Self { name: [owner.as_bytes(), b"\0"].concat(), note_type, payload: payload.into() }
    }

    /// Who defines the type: `AMD` or `AMDGPU` for the notes that dxpack knows.
    pub fn owner(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.name.strip_suffix(b"\0").unwrap_or(&self.name))
    }

    /// The number that says what the payload is.
    pub fn note_type(&self) -> u32 {
        self.note_type
    }

    /// The payload, without padding.
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    pub(super) fn name(&self) -> &[u8] {
        &self.name
    }

    fn stored_size(&self) -> usize {
        12 + self.name.len().next_multiple_of(4) + self.payload.len().next_multiple_of(4)
    }
}

/// A list of notes that stays within the limits as it grows.
#[derive(Default)]
pub(super) struct NoteList {
    pub(super) notes: Vec<Note>,
    bytes: usize,
}

impl NoteList {
    pub(super) fn push(&mut self, note: Note) -> Result<()> {
        self.bytes = NOTE_BYTES.check(self.bytes + note.stored_size())?;
        NOTES.check(self.notes.len() + 1)?;
        self.notes.push(note);
        Ok(())
    }

    /// Appends a section's notes. `alignment` is 4, or 8 for some notes of other owners.
    pub(super) fn read(&mut self, section: &[u8], alignment: usize) -> Result<()> {
        NOTE_BYTES.check(section.len())?;
        let mut input = Reader::new(section);
        while !input.rest().is_empty() {
            let [name_size, payload_size, note_type]: [u32; 3] = input.record("a note's header")?;
            let mut padded = |size: u32, what: &str| {
                let bytes = input.take(wire::index(size), what)?.to_vec();
                input = Reader::at(section, input.position().next_multiple_of(alignment));
                Ok::<_, Error>(bytes)
            };
            let name = padded(name_size, "a note's name")?;
            self.push(Note {
                name,
                note_type,
                payload: padded(payload_size, "a note's payload")?,
            })?;
        }
        Ok(())
    }
}

pub(super) fn write_section(notes: &[Note], alignment: usize) -> Result<Vec<u8>> {
    NOTES.check(notes.len())?;
    let mut out =
        Vec::with_capacity(NOTE_BYTES.check(notes.iter().map(Note::stored_size).sum::<usize>())?);
    for note in notes {
        wire::put_size(&mut out, note.name.len(), "the size of a note's name")?;
        wire::put_size(&mut out, note.payload.len(), "the size of a note's payload")?;
        out.extend(note.note_type.to_le_bytes());
        for field in [&note.name, &note.payload] {
            out.extend(field);
            out.resize(out.len().next_multiple_of(alignment), 0);
        }
    }
    Ok(out)
}
