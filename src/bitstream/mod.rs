//! LLVM's bit-level container: nested blocks of records, packed by abbreviations.
//!
//! It knows nothing of what the records mean.

mod abbreviation;
mod bits;
mod read;
mod record;
mod write;

pub(crate) use abbreviation::Field;
pub(crate) use bits::Bits;
pub(crate) use read::{Block, Cursor, Entry};
pub(crate) use record::Record;
pub(crate) use write::{Abbreviations, Stream};

pub(crate) const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

// The abbreviation ids that every block has. Its own follow them.
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

const TOP_LEVEL_WIDTH: u8 = 2;

/// The block that defines abbreviations for other blocks, and its record that says for which.
const BLOCK_INFO: u64 = 0;
const SET_BLOCK_ID: u64 = 1;
