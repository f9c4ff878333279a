//! Writes SRCI, which holds a shader's sources and arguments in a PDB that has no code.

use super::DebugInfo;
use super::sources::{CONTENTS_SECTION, NAMES_SECTION, ZLIB};
use crate::Result;
use crate::support::limits::debug::{SOURCE_BYTES, SOURCE_FILES};
use crate::support::wire::{narrow, pad_to_word, put_size};

const ARGUMENTS_SECTION: u16 = 2;
/// zlib's default.
const COMPRESSION_LEVEL: u8 = 6;
const NO_FLAGS: [u8; 4] = [0; 4];

/// A flag without its dash, and the value that it takes. The input has a value and no name.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl DebugInfo {
    pub(crate) fn source_info(&self, arguments: &[Argument]) -> Result<Vec<u8>> {
        let files = self.files();
        SOURCE_FILES.check(files.len())?;
        let sections = [
            (NAMES_SECTION, names(&files)?),
            (CONTENTS_SECTION, contents(&files)?),
            (ARGUMENTS_SECTION, pairs(arguments)?),
        ];
        let mut part = [0, narrow(sections.len(), "the sections")?].map(u16::to_le_bytes).concat();
        for (kind, data) in sections {
            let header = [0, kind].map(u16::to_le_bytes);
            part.extend(sized(&[header.as_flattened(), &data])?);
        }
        sized(&[&part])
    }
}

/// A record that starts with its own size, and ends on a word.
fn sized(pieces: &[&[u8]]) -> Result<Vec<u8>> {
    let (mut record, size) = (Vec::new(), pieces.iter().map(|it| it.len()).sum::<usize>());
    put_size(&mut record, (size_of::<u32>() + size).next_multiple_of(4), "a record's size")?;
    pieces.iter().for_each(|piece| record.extend_from_slice(piece));
    pad_to_word(&mut record);
    Ok(record)
}

/// The size of a text with its NUL.
fn terminated_size(text: &str) -> Result<[u8; 4]> {
    narrow(text.len() + 1, "a text's size").map(u32::to_le_bytes)
}

fn names(files: &[(&str, &str)]) -> Result<Vec<u8>> {
    let mut entries = Vec::new();
    for (name, text) in files {
        let sizes = [terminated_size(name)?, terminated_size(text)?];
        entries.extend(sized(&[&NO_FLAGS, sizes.as_flattened(), name.as_bytes(), &[0]])?);
    }
    let mut section = NO_FLAGS.to_vec();
    put_size(&mut section, files.len(), "the number of files")?;
    let size = narrow(entries.len(), "the size of the files' names")
        .map_err(|error| error.with_help("use -Zi, which has no such limit"))?;
    section.extend(u16::to_le_bytes(size));
    section.extend(entries);
    Ok(section)
}

fn contents(files: &[(&str, &str)]) -> Result<Vec<u8>> {
    let mut entries = Vec::new();
    for (_, text) in files {
        entries.extend(sized(&[&NO_FLAGS, &terminated_size(text)?, text.as_bytes(), &[0]])?);
    }
    SOURCE_BYTES.check(entries.len())?;
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&entries, COMPRESSION_LEVEL);
    let mut header = [0, ZLIB].map(u16::to_le_bytes).concat();
    for number in [compressed.len(), entries.len(), files.len()] {
        put_size(&mut header, number, "the size of the sources")?;
    }
    sized(&[&header, &compressed])
}

fn pairs(arguments: &[Argument]) -> Result<Vec<u8>> {
    let texts = arguments.iter().flat_map(|argument| [&argument.name, &argument.value]);
    let texts = Vec::from_iter(texts.flat_map(|text| text.bytes().chain([0])));
    let mut section = NO_FLAGS.to_vec();
    put_size(&mut section, texts.len(), "the size of the arguments")?;
    put_size(&mut section, arguments.len(), "the number of arguments")?;
    section.extend(texts);
    Ok(section)
}
