//! Lays parts out back to back behind a header and a directory.

use super::{DigestKind, Header, PartHeader, PartName};
use crate::wire::{narrow, put, put_size};
use crate::{Result, limits};

/// A signed container of these parts. Padding is each part's own business.
pub(crate) fn pack(parts: &[(PartName, impl AsRef<[u8]>)], digest: DigestKind) -> Result<Vec<u8>> {
    let stored_size = |data: &[u8]| PartHeader::SIZE + data.len();
    let directory_end = Header::SIZE + 4 * limits::PARTS.check(parts.len())?;
    let sizes = parts.iter().map(|(_, data)| stored_size(data.as_ref()));
    let size = limits::CONTAINER_BYTES.check(sizes.fold(directory_end, usize::saturating_add))?;

    let mut out = Vec::with_capacity(size);
    let header = Header {
        digest: [0; 16],
        major_version: 1,
        minor_version: 0,
        size: narrow(size, "the container's size")?,
        part_count: narrow(parts.len(), "the number of parts")?,
    };
    put(&mut out, &header)?;
    let mut offset = directory_end;
    for (_, data) in parts {
        put_size(&mut out, offset, "a part's offset")?;
        offset += stored_size(data.as_ref());
    }
    for (name, data) in parts {
        let data = data.as_ref();
        put(&mut out, &PartHeader { name: *name, size: narrow(data.len(), "a part's size")? })?;
        out.extend_from_slice(data);
    }
    digest.sign(&mut out);
    Ok(out)
}
