//! The source files that a compiler embeds: in a debug module's metadata, or in a SRCI part.

use std::borrow::Cow;

use binrw::binread;

use crate::container::pdb;
use crate::ir::{Depth, MetadataId, Module};
use crate::support::file_kind::FileKind;
use crate::support::limits::Budget;
use crate::support::limits::debug::{SOURCE_BYTES, SOURCE_FILES};
use crate::support::wire::{Reader, index};
use crate::{Container, Error, PartName, Result};

/// Lists a name and a text for each file. The second name is that of DXC's first releases.
const CONTENTS_METADATA: [&str; 2] = ["dx.source.contents", "llvm.dbg.contents"];

/// A file that a shader was compiled from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// The path that the compiler knew it by. Write it out only through
    /// [`relative_path`](super::relative_path), since it may lead anywhere.
    pub name: String,
    /// Its text, which DXC stores as UTF-8.
    pub contents: Vec<u8>,
}

impl Container<'_> {
    /// The source files in the debug information, the main one first. There are none unless the
    /// shader was compiled for debugging, and none once that has gone to a separate PDB.
    pub fn sources(&self) -> Result<Vec<SourceFile>> {
        let own = self.own_sources()?;
        // `dxc -Qpdb_in_private` stores the PDB as private data.
        match self.part(PartName::PRIV).filter(|part| FileKind::of(part) == FileKind::Pdb) {
            Some(pdb) if own.is_empty() => Container::parse(&pdb::read(pdb)?)?.own_sources(),
            _ => Ok(own),
        }
    }

    fn own_sources(&self) -> Result<Vec<SourceFile>> {
        if let Some(part) = self.part(PartName::SRCI) {
            return in_source_info(part).map_err(|error| error.within(PartName::SRCI));
        }
        let is_unread = |&name: &PartName| name != PartName::ILDB && self.part(name).is_some();
        if let Some(name) = PartName::DEBUG.iter().copied().find(is_unread) {
            return Err(Error::unsupported(format!("the sources in {name} cannot be read"))
                .with_help("only those that DXC stores, in ILDB or SRCI, can"));
        }
        match self.debug_program()? {
            Some(program) => {
                in_module(&program.bitcode).map_err(|error| error.within(PartName::ILDB))
            }
            None => Ok(Vec::new()),
        }
    }
}

fn in_module(bitcode: &[u8]) -> Result<Vec<SourceFile>> {
    let module = Module::read(bitcode, Depth::Outline)?;
    let nodes = CONTENTS_METADATA.iter().find_map(|name| module.named_metadata(name));
    let nodes = nodes.unwrap_or_default();
    SOURCE_FILES.check(nodes.len())?;

    let name_and_text = |node: Option<MetadataId>| match module.metadata_tuple(node?)? {
        &[name, text, ..] => Some([module.metadata_string(name?)?, module.metadata_string(text?)?]),
        _ => None,
    };
    let budget = Budget::for_input(bitcode.len());
    let mut files = Vec::new();
    for &node in nodes {
        let [name, text] = name_and_text(node)
            .ok_or_else(|| Error::malformed("an embedded source is not a name and a text"))?;
        budget.spend(name.len() + text.len())?;
        // Where DXC moves the sources to SRCI, it leaves one empty entry.
        if !(name.is_empty() && text.is_empty()) {
            files.push(SourceFile { name: lossy(name), contents: text.to_vec() });
        }
    }
    Ok(files)
}

fn lossy(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into_owned()
}

// SRCI is a list of sections. One has the files' names, and another their texts, in one order.

pub(super) const CONTENTS_SECTION: u16 = 0;
pub(super) const NAMES_SECTION: u16 = 1;
const UNCOMPRESSED: u16 = 0;
pub(super) const ZLIB: u16 = 1;

#[binread]
struct SourceInfoHeader {
    #[br(pad_before = 6)]
    section_count: u16,
}

#[binread]
struct NamesHeader {
    #[br(pad_before = 4, pad_after = 2)]
    count: u32,
}

#[binread]
struct ContentsHeader {
    #[br(pad_before = 6)]
    compression: u16,
    stored_size: u32,
    size: u32,
    count: u32,
}

fn in_source_info(part: &[u8]) -> Result<Vec<SourceFile>> {
    let mut sections = Reader::new(part);
    let header: SourceInfoHeader = sections.record("the header")?;
    let (mut names, mut texts) = (Vec::new(), Vec::new());
    for _ in 0..header.section_count {
        let mut section = sized_record(&mut sections, "a section")?;
        let [_flags, kind]: [u16; 2] = section.record("a section")?;
        match kind {
            NAMES_SECTION if names.is_empty() => names = read_names(section)?,
            CONTENTS_SECTION if texts.is_empty() => texts = read_texts(section)?,
            NAMES_SECTION | CONTENTS_SECTION => return Err(Error::malformed("a section repeats")),
            _ => {}
        }
    }
    if names.len() != texts.len() {
        let message = format!("it names {} files, but holds {}", names.len(), texts.len());
        return Err(Error::malformed(message));
    }
    Ok(names.into_iter().zip(texts).map(|(name, contents)| SourceFile { name, contents }).collect())
}

/// The rest of a record that starts with its own size.
fn sized_record<'a>(reader: &mut Reader<'a>, what: &str) -> Result<Reader<'a>> {
    let size: u32 = reader.record(what)?;
    reader.take(index(size).saturating_sub(size_of::<u32>()), what).map(Reader::new)
}

/// A string whose stated size includes a NUL.
fn terminated<'a>(reader: &mut Reader<'a>, size: u32, what: &str) -> Result<&'a [u8]> {
    let bytes = reader.take(index(size), what)?;
    Ok(bytes.strip_suffix(&[0]).unwrap_or(bytes))
}

fn read_names(mut section: Reader<'_>) -> Result<Vec<String>> {
    let header: NamesHeader = section.record("the list of names")?;
    let name = |_| {
        let mut entry = sized_record(&mut section, "a file's name")?;
        let [_flags, name_size, _text_size]: [u32; 3] = entry.record("a file's name")?;
        terminated(&mut entry, name_size, "a file's name").map(lossy)
    };
    (0..SOURCE_FILES.check(header.count)?).map(name).collect()
}

fn read_texts(mut section: Reader<'_>) -> Result<Vec<Vec<u8>>> {
    let header: ContentsHeader = section.record("the list of texts")?;
    let stored = section.take(index(header.stored_size), "the list of texts")?;
    let size = SOURCE_BYTES.check(header.size)?;
    let entries: Cow<'_, [u8]> = match header.compression {
        UNCOMPRESSED => stored.into(),
        ZLIB => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stored, size)
            .map_err(|_| Error::malformed("the compressed sources are damaged"))?
            .into(),
        other => return Err(Error::unsupported(format!("compression {other} is unknown"))),
    };
    // Otherwise a part could have sections without end decompressed, each of them for nothing.
    if header.count == 0 && !entries.is_empty() {
        return Err(Error::malformed("it holds text, but counts no files"));
    }
    let mut entries = Reader::new(&entries);
    let text = |_| {
        let mut entry = sized_record(&mut entries, "a file's text")?;
        let [_flags, text_size]: [u32; 2] = entry.record("a file's text")?;
        terminated(&mut entry, text_size, "a file's text").map(<[u8]>::to_vec)
    };
    (0..SOURCE_FILES.check(header.count)?).map(text).collect()
}
