//! The container's header, part directory and digest. Parts are opaque here.
//!
//! `Container::parse` borrows a file's bytes and finds its parts. `layout` says where every byte
//! lies, and `write` lays the parts out again and has `digest` sign them.
//! `wrapped` takes a container out of a `pdb` or a `c_header`.

mod c_header;
mod digest;
pub(crate) mod generate;
mod layout;
mod name;
pub mod parts;
pub(crate) mod pdb;
pub mod root_signature;
mod wrapped;
mod write;

use binrw::binrw;

pub use digest::DigestKind;
pub use name::PartName;
pub use wrapped::unwrap_container;

pub(crate) use digest::store_digest;
pub(crate) use layout::{Layout, Placed, Slot, VERSION};
pub(crate) use write::{Pieces, pack};

use crate::support::file_kind::FileKind;
use crate::support::limits;
use crate::support::wire::{Reader, index};
use crate::{Error, Result};

#[binrw]
#[brw(magic = b"DXBC")]
#[derive(Clone, Debug)]
struct Header {
    digest: [u8; 16],
    major_version: u16,
    minor_version: u16,
    size: u32,
    part_count: u32,
}

impl Header {
    const SIZE: usize = 32;
}

#[binrw]
struct PartHeader {
    name: PartName,
    size: u32,
}

impl PartHeader {
    const SIZE: usize = 8;
}

/// One part of a [`Container`], not yet decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    name: PartName,
    offset: usize,
    data: &'a [u8],
}

impl<'a> Part<'a> {
    /// The part's four-character name.
    pub fn name(&self) -> PartName {
        self.name
    }

    /// Where the part's 8-byte header starts in the container.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The part's contents, without its header.
    pub fn data(&self) -> &'a [u8] {
        self.data
    }

    pub(crate) fn end(&self) -> usize {
        self.offset + PartHeader::SIZE + self.data.len()
    }
}

/// A view of a shader container. It borrows the bytes, and decodes a part only when asked.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    bytes: &'a [u8],
    header: Header,
    parts: Vec<Part<'a>>,
}

impl<'a> Container<'a> {
    /// Reads the header and the part directory. Parts may be unaligned, repeated or unknown.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        match FileKind::of(bytes) {
            FileKind::Container => {}
            other => return Err(other.instead_of("a shader container")),
        }
        limits::CONTAINER_BYTES.check(bytes.len())?;
        let truncated = |error: Error| error.with_help("copy or build the file again");
        let header: Header =
            Reader::new(bytes).record("the container's header").map_err(truncated)?;
        let declared = bytes.get(..index(header.size)).ok_or_else(|| {
            truncated(Error::malformed(format!(
                "the container is truncated: its header says {} bytes, but there are {}",
                header.size,
                bytes.len()
            )))
        })?;
        let count = limits::PARTS.check(header.part_count)?;
        let directory = Reader::at(declared, Header::SIZE).take(4 * count, "the part directory")?;
        let mut parts = Vec::with_capacity(count);
        for &offset in directory.as_chunks().0 {
            parts.push(read_part(declared, index(u32::from_le_bytes(offset)))?);
        }
        Ok(Self { bytes, header, parts })
    }

    /// The bytes that were parsed.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The parts, in the order of the directory.
    pub fn parts(&self) -> &[Part<'a>] {
        &self.parts
    }

    /// The contents of the first part with this name.
    pub fn part(&self, name: PartName) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.name == name).map(Part::data)
    }

    /// The digest that the header holds.
    pub fn digest(&self) -> [u8; 16] {
        self.header.digest
    }

    /// The kind of digest that the header holds, or `None` if it is wrong for these bytes.
    pub fn digest_kind(&self) -> Option<DigestKind> {
        DigestKind::identify(self.header.digest, self.declared_bytes())
    }

    pub(crate) fn version(&self) -> [u16; 2] {
        [self.header.major_version, self.header.minor_version]
    }

    /// Where the first part belongs.
    pub(crate) fn directory_end(&self) -> usize {
        Header::SIZE + 4 * self.parts.len()
    }

    /// The bytes that the header's size covers; a file may have more after them.
    pub(crate) fn declared_bytes(&self) -> &'a [u8] {
        self.bytes.get(..index(self.header.size)).unwrap_or(self.bytes)
    }
}

fn read_part(container: &[u8], offset: usize) -> Result<Part<'_>> {
    let mut reader = Reader::at(container, offset);
    let PartHeader { name, size } = reader.record("a part's header")?;
    let data = reader.take(index(size), "the part").map_err(|error| error.within(name))?;
    Ok(Part { name, offset, data })
}
