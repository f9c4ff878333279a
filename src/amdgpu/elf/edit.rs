//! Adding notes to an existing object.

use std::collections::{BTreeMap, BTreeSet};

use object::elf::{self, Sym64};
use object::pod;
use object::read::elf::SectionHeader as _;

use super::LE;
use super::read::record_alignment;
use super::write::{Object, Section};
use crate::amdgpu::note::{NoteList, write_section};
use crate::amdgpu::{Content, Dialect, Note, pal};
use crate::support::wire;
use crate::{Error, Result};

/// What happens to an object's PAL metadata when more is added to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PalUpdate {
    /// The new metadata takes its place, as with every other kind of note.
    #[default]
    Replace,
    /// Registers are ORed, other new values win, and the rest stays.
    Merge(Dialect),
}

/// Notes of the same kind replace one another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// In either of its two formats.
    Pal,
    Other(Vec<u8>, u32),
}

impl Kind {
    fn of(note: &Note) -> Self {
        if note.is_pal() { Self::Pal } else { Self::Other(note.name().into(), note.note_type()) }
    }
}

pub(in crate::amdgpu) fn add_notes(file: &[u8], new: &[Note], pal: PalUpdate) -> Result<Vec<u8>> {
    let mut object = Object::parse(file)?;
    let mut stored = NoteList::default();
    let mut note_sections = Vec::new();
    for (index, Section { header, data }) in object.sections.iter().enumerate() {
        if header.sh_type(LE) == elf::SHT_NOTE {
            let alignment = record_alignment(data, header.sh_addralign(LE));
            let start = stored.notes.len();
            stored.read(data, alignment).map_err(|e| e.within(format!("section {index}")))?;
            note_sections.push((index, alignment, start..stored.notes.len()));
        }
    }
    let (replaced, mut added) = replace(&stored.notes, new, pal)?;

    let mut changed = BTreeSet::new();
    for (index, alignment, range) in note_sections {
        let mut notes = replaced[range.clone()].concat();
        if alignment == 4 && object.is_named(&object.sections[index], b".note") {
            notes.append(&mut added);
        }
        if notes != stored.notes[range] {
            object.sections[index].data = write_section(&notes, alignment)?.into();
            changed.insert(index);
        }
    }
    if object.sections.iter().any(|section| points_into(section, &changed)) {
        return Err(Error::unsupported(
            "relocations or symbols point into the notes to be changed",
        ));
    }
    if !added.is_empty() {
        object.add_note_section(write_section(&added, 4)?)?;
    }
    object.to_bytes()
}

/// Returns what stands in the place of each old note, and the new notes that replace none.
fn replace(old: &[Note], new: &[Note], pal: PalUpdate) -> Result<(Vec<Vec<Note>>, Vec<Note>)> {
    let old_kinds: Vec<_> = old.iter().map(Kind::of).collect();
    let known: BTreeSet<_> = old_kinds.iter().collect();
    let mut replacements = BTreeMap::<_, Vec<_>>::new();
    let mut added = Vec::new();
    for note in new {
        match Kind::of(note) {
            kind if known.contains(&kind) => replacements.entry(kind).or_default(),
            _ => &mut added,
        }
        .push(note.clone());
    }
    if let (PalUpdate::Merge(dialect), Some(new)) = (pal, replacements.get_mut(&Kind::Pal)) {
        let old = old.iter().zip(&old_kinds).filter(|(_, kind)| **kind == Kind::Pal);
        let merged = pal::merge_notes(old.map(|(note, _)| note).chain(&*new), dialect)?;
        *new = merged.iter().map(Content::encode).collect::<Result<_>>()?;
    }
    // The first old note of a kind takes all the new ones, which leaves none for the others.
    let places = old.iter().zip(&old_kinds).map(|(note, kind)| {
        replacements.get_mut(kind).map_or_else(|| vec![note.clone()], std::mem::take)
    });
    Ok((places.collect(), added))
}

/// Whether a section holds offsets into any of `targets`, which an edit would leave stale.
fn points_into(Section { header, data }: &Section<'_>, targets: &BTreeSet<usize>) -> bool {
    match header.sh_type(LE) {
        elf::SHT_REL | elf::SHT_RELA | elf::SHT_CREL => {
            targets.contains(&wire::index(header.sh_info(LE)))
        }
        elf::SHT_SYMTAB => {
            let symbols: &[Sym64<LE>] = pod::slice_from_all_bytes(data).unwrap_or_default();
            symbols.iter().any(|symbol| {
                symbol.st_value.get(LE) != 0 && targets.contains(&symbol.st_shndx.get(LE).0.into())
            })
        }
        _ => false,
    }
}
