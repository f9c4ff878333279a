//! Lays parts out behind a header and a directory.

use super::{DigestKind, Header, Layout, PartHeader, PartName, Slot};
use crate::support::limits;
use crate::support::wire::{narrow, put, put_size};
use crate::{Error, Result};

/// The contents of a part, as pieces that are joined only in the container.
pub(crate) trait Pieces {
    fn pieces(&self) -> impl Iterator<Item = &[u8]>;

    fn size(&self) -> usize {
        self.pieces().map(<[u8]>::len).sum()
    }
}

impl<T: AsRef<[u8]> + ?Sized> Pieces for T {
    fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        [self.as_ref()].into_iter()
    }
}

/// A signed container of these parts, back to back. Padding is each part's own business.
pub(crate) fn pack(parts: &[(PartName, impl Pieces)], digest: DigestKind) -> Result<Vec<u8>> {
    Layout::packed(parts).write(digest)
}

impl<D: Pieces + ?Sized> Layout<'_, D> {
    pub(crate) fn write(&self, digest: DigestKind) -> Result<Vec<u8>> {
        let count = self.directory.as_ref().map_or(self.parts.len(), Vec::len);
        let mut end = Header::SIZE + 4 * limits::PARTS.check(count)?;
        let mut offsets = Vec::with_capacity(self.parts.len());
        for part in &self.parts {
            let offset = end + part.gap_before.len();
            offsets.push(offset);
            end = limits::CONTAINER_BYTES.check(offset + PartHeader::SIZE + part.data.size())?;
        }
        let size = end + self.gap_at_end.len();

        let mut out =
            Vec::with_capacity(limits::CONTAINER_BYTES.check(size + self.trailing.len())?);
        let header = Header {
            digest: [0; 16],
            major_version: self.version[0],
            minor_version: self.version[1],
            size: narrow(size, "the container's size")?,
            part_count: narrow(count, "the number of parts")?,
        };
        put(&mut out, &header)?;
        for offset in self.directory_offsets(offsets)? {
            put_size(&mut out, offset, "a part's offset")?;
        }
        for part in &self.parts {
            out.extend_from_slice(part.gap_before);
            let size = narrow(part.data.size(), "a part's size")?;
            put(&mut out, &PartHeader { name: part.name, size })?;
            part.data.pieces().for_each(|piece| out.extend_from_slice(piece));
        }
        out.extend_from_slice(self.gap_at_end);
        digest.sign(&mut out);
        out.extend_from_slice(self.trailing);
        Ok(out)
    }

    fn directory_offsets(&self, offsets: Vec<usize>) -> Result<Vec<usize>> {
        let Some(directory) = &self.directory else { return Ok(offsets) };
        let wrong = |message: String| {
            Error::invalid(message).with_help("without a directory, every part is listed in order")
        };
        if let Some(part) = (0..offsets.len()).find(|&nth| !directory.contains(&Slot::Part(nth))) {
            return Err(wrong(format!("the directory leaves out part {part}")));
        }
        let offset = |slot: &Slot| match *slot {
            Slot::Offset(offset) => Ok(offset),
            Slot::Part(part) => {
                offsets.get(part).copied().ok_or_else(|| wrong(format!("there is no part {part}")))
            }
        };
        directory.iter().map(offset).collect()
    }
}
