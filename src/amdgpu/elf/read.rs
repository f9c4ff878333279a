//! Finding the notes in an object.

use object::elf::{self, SHT_NOTE};
use object::read::elf::{FileHeader as _, ProgramHeader as _, SectionHeader as _};

use super::{FileHeader, LE, SectionHeader};
use crate::amdgpu::Note;
use crate::amdgpu::note::NoteList;
use crate::amdgpu::target::Identity;
use crate::support::file_kind::FileKind;
use crate::support::limits::amdgpu::{ELF_BYTES, SECTIONS};
use crate::{Error, Remedy, Result};

pub(super) fn damaged(error: object::Error) -> Error {
    Error::malformed(format!("the ELF file is truncated or damaged: {error}"))
}

pub(super) fn headers(file: &[u8]) -> Result<(&FileHeader, &[SectionHeader])> {
    ELF_BYTES.check(file.len())?;
    const WANTED: &str = "an AMDGPU ELF object";
    let kind = FileKind::of(file);
    if kind != FileKind::Elf {
        // The advice for this kind of file assumes that a shader was wanted.
        let error = Error::wrong_format(kind.instead_of(WANTED).message());
        return Err(match kind {
            FileKind::Empty => error.with_help("check the step that wrote it"),
            FileKind::Container => {
                error.with_help("show what the container holds").with_remedy(Remedy::Describe)
            }
            _ if file.starts_with(b"__CLANG_OFFLOAD_BUNDLE__") || file.starts_with(b"CCOB") => {
                error.with_help("take the object out of this bundle with clang-offload-bundler")
            }
            _ if file.starts_with(b"!<arch>") => {
                error.with_help("take the object out of this archive")
            }
            _ => error
                .with_help("compile it first, or assemble its directives")
                .with_remedy(Remedy::AssembleNotes),
        });
    }
    let foreign = |what| Error::wrong_format(format!("this is an ELF file {what}, not {WANTED}"));
    if file.get(4..6).is_some_and(|class| class != [elf::ELFCLASS64.0, elf::ELFDATA2LSB.0]) {
        return Err(foreign("with 32 bits or big-endian numbers".into()));
    }
    let header = FileHeader::parse(file).map_err(damaged)?;
    if header.e_machine(LE) != elf::EM_AMDGPU {
        return Err(foreign(format!("for machine {}", header.e_machine(LE).0)));
    }
    let sections = header.section_headers(LE, file).map_err(damaged)?;
    SECTIONS.check(sections.len())?;
    Ok((header, sections))
}

pub(super) fn identity(header: &FileHeader) -> Identity {
    let ident = header.e_ident;
    Identity { os_abi: ident.os_abi.0, abi_version: ident.abi_version, flags: header.e_flags(LE).0 }
}

/// Records are padded to 4 bytes, even in ELF64, unless their section is aligned to 8.
///
/// AMD's are always padded to 4, whatever the alignment.
pub(super) fn record_alignment(notes: &[u8], alignment: u64) -> usize {
    let is_amd = notes.get(12..).is_some_and(|name| name.starts_with(b"AMD"));
    if alignment == 8 && !is_amd { 8 } else { 4 }
}

/// The notes of every note section, or of every note segment if there is no such section.
pub(in crate::amdgpu) fn read_notes(file: &[u8]) -> Result<(Identity, Vec<Note>)> {
    let (header, sections) = headers(file)?;
    let mut list = NoteList::default();
    let mut read = |notes: &[u8], alignment, place| {
        list.read(notes, record_alignment(notes, alignment)).map_err(|error| error.within(place))
    };
    let is_note = |section: &SectionHeader| section.sh_type(LE) == SHT_NOTE;
    for (index, section) in sections.iter().enumerate().filter(|(_, section)| is_note(section)) {
        let notes = section.data(LE, file).map_err(damaged)?;
        read(notes, section.sh_addralign(LE), format!("section {index}"))?;
    }
    if !sections.iter().any(is_note) {
        let segments = header.program_headers(LE, file).map_err(damaged)?;
        SECTIONS.check(segments.len())?;
        for (index, segment) in segments.iter().enumerate() {
            if segment.p_type(LE) == elf::PT_NOTE {
                let cut = |()| Error::malformed(format!("segment {index} runs past the end"));
                let notes = segment.data(LE, file).map_err(cut)?;
                read(notes, segment.p_align(LE), format!("segment {index}"))?;
            }
        }
    }
    Ok((identity(header), list.notes))
}
