//! The PDB file in which DXC stores a container of debug information.
//!
//! A PDB is a multi-stream file (MSF): blocks of one size, of which the first holds a header. The
//! header points to a list of the blocks that hold the directory, and the directory has each
//! stream's size and then each stream's blocks. DXC puts the container in stream 5.

use binrw::binrw;

use crate::support::limits::CONTAINER_BYTES;
use crate::support::wire::{Reader, index, narrow, put, put_size, put_words};
use crate::{Error, Result};

const CONTAINER_STREAM: usize = 5;
/// The size of a stream that was deleted.
const NO_STREAM: u32 = u32::MAX;
/// The block size that DXC writes.
const BLOCK_SIZE: usize = 512;
/// The header and two maps of free blocks come first. DXC leaves the maps empty.
const FIRST_FREE_BLOCK: usize = 3;
/// The version of the identity stream that every PDB since Visual C++ 7 has.
const VISUAL_C_7: u32 = 20_000_404;

#[binrw]
#[brw(magic = b"Microsoft C/C++ MSF 7.00\r\n\x1ADS\0\0\0")]
struct Header {
    block_size: u32,
    free_block_map: u32,
    block_count: u32,
    #[brw(pad_after = 4)]
    directory_size: u32,
    /// The block that starts the list of the directory's blocks.
    directory_map: u32,
}

/// The container in a PDB.
pub(crate) fn read(pdb: &[u8]) -> Result<Vec<u8>> {
    let stream = container_stream(pdb)
        .map_err(|error| error.within("the PDB").with_help("copy or build the file again"))?;
    stream.filter(|stream| stream.starts_with(b"DXBC")).ok_or_else(|| {
        Error::wrong_format("this PDB holds no shader container")
            .with_help("give a PDB that DXC wrote: FXC's and those of programs have none")
    })
}

fn container_stream(pdb: &[u8]) -> Result<Option<Vec<u8>>> {
    CONTAINER_BYTES.check(pdb.len())?;
    let header: Header = Reader::new(pdb).record("the header")?;
    let block_size = index(header.block_size);
    if block_size < BLOCK_SIZE || !block_size.is_power_of_two() {
        return Err(Error::malformed(format!("its blocks cannot have {block_size} bytes")));
    }
    let file = Blocks { pdb, block_size };
    let mut directory_map = Reader::at(pdb, file.offset_of(header.directory_map));
    let directory = file.gather(&mut directory_map, header.directory_size, "the directory")?;

    let mut directory = Reader::new(&directory);
    let stream_count: u32 = directory.record("the number of streams")?;
    let sizes = directory.words(index(stream_count), "the list of streams")?;
    let Some(&size) = sizes.get(CONTAINER_STREAM).filter(|&&size| size != NO_STREAM) else {
        return Ok(None);
    };
    for &earlier in sizes[..CONTAINER_STREAM].iter().filter(|&&size| size != NO_STREAM) {
        directory.take(4 * index(earlier).div_ceil(block_size), "a list of blocks")?;
    }
    file.gather(&mut directory, size, "the container").map(Some)
}

struct Blocks<'a> {
    pdb: &'a [u8],
    block_size: usize,
}

impl Blocks<'_> {
    fn offset_of(&self, block: u32) -> usize {
        index(block).saturating_mul(self.block_size)
    }

    /// Joins `size` bytes from the blocks whose numbers come next in `list`.
    fn gather(&self, list: &mut Reader<'_>, size: u32, what: &str) -> Result<Vec<u8>> {
        let size = index(size);
        if size > self.pdb.len() {
            return Err(Error::malformed(format!("{what} has {size} bytes, more than the file")));
        }
        let mut joined = Vec::with_capacity(size);
        for block in list.words(size.div_ceil(self.block_size), "a list of blocks")? {
            let length = self.block_size.min(size - joined.len());
            joined.extend(Reader::at(self.pdb, self.offset_of(block)).take(length, what)?);
        }
        Ok(joined)
    }
}

/// A PDB around a container, laid out as DXC does. Debuggers match it to a shader by `hash`.
pub(crate) fn write(container: &[u8], hash: [u8; 16]) -> Result<Vec<u8>> {
    let identity = identity_stream(hash);
    let streams: [&[u8]; CONTAINER_STREAM + 1] = [&[], &identity, &[], &[], &[], container];
    let blocks_for = |size: usize| size.div_ceil(BLOCK_SIZE);

    let stream_blocks: usize = streams.iter().map(|stream| blocks_for(stream.len())).sum();
    let directory_size = 4 * (1 + streams.len() + stream_blocks);
    let directory_blocks = blocks_for(directory_size);
    let directory_start = FIRST_FREE_BLOCK + blocks_for(4 * directory_blocks);
    let streams_start = directory_start + directory_blocks;
    let block_count = streams_start + stream_blocks;

    let mut out = Vec::with_capacity(CONTAINER_BYTES.check(block_count * BLOCK_SIZE)?);
    let end_block = |out: &mut Vec<u8>| out.resize(out.len().next_multiple_of(BLOCK_SIZE), 0);
    let header = Header {
        block_size: narrow(BLOCK_SIZE, "the block size")?,
        free_block_map: 1,
        // DXC leaves the directory's map out of this count.
        block_count: narrow(FIRST_FREE_BLOCK + directory_blocks + stream_blocks, "a count")?,
        directory_size: narrow(directory_size, "the directory's size")?,
        directory_map: narrow(FIRST_FREE_BLOCK, "a block")?,
    };
    put(&mut out, &header)?;
    out.resize(FIRST_FREE_BLOCK * BLOCK_SIZE, 0);

    (directory_start..streams_start).try_for_each(|block| put_size(&mut out, block, "a block"))?;
    end_block(&mut out);

    put_size(&mut out, streams.len(), "the number of streams")?;
    streams.iter().try_for_each(|stream| put_size(&mut out, stream.len(), "a stream's size"))?;
    (streams_start..block_count).try_for_each(|block| put_size(&mut out, block, "a block"))?;
    end_block(&mut out);

    for stream in streams {
        out.extend(stream);
        end_block(&mut out);
    }
    Ok(out)
}

/// Stream 1, which says what the PDB belongs to.
fn identity_stream(hash: [u8; 16]) -> Vec<u8> {
    let (timestamp, age) = (0, 1);
    // An empty table of named streams: no text, no entries, and room for one.
    let named_streams = [0, 0, 1, 0, 0, 0, 0];
    let mut stream = Vec::new();
    put_words(&mut stream, &[VISUAL_C_7, timestamp, age]);
    stream.extend(hash);
    put_words(&mut stream, &named_streams);
    stream
}
