//! LLVM's bit-level container: nested blocks of records, packed by abbreviations.
//!
//! It knows nothing of what the records mean. A [`Cursor`] walks the blocks, and has three ways
//! with a record: to read it into a [`Record`], to let the caller take a common one [`in_place`],
//! or to pass over it and leave a [`Mark`] at which it can be read later. A [`Stream`] writes.

mod abbreviation;
mod bits;
mod in_place;
mod read;
mod record;
mod write;

pub(crate) use abbreviation::Field;
pub(crate) use bits::Bits;
pub(crate) use in_place::{Numbers, Opened, RecordEnd};
pub(crate) use read::{Block, Cursor, Entry, Mark};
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

/// Moves the sign of a two's complement number to its lowest bit, which keeps small ones short.
#[inline]
pub(crate) fn fold_sign(number: u64) -> u64 {
    match number >> 63 {
        0 => number << 1,
        _ => number.wrapping_neg() << 1 | 1,
    }
}

/// Undoes [`fold_sign`].
#[inline]
pub(crate) fn unfold_sign(number: u64) -> u64 {
    match number {
        1 => 1 << 63,
        _ if number & 1 == 1 => (number >> 1).wrapping_neg(),
        _ => number >> 1,
    }
}
