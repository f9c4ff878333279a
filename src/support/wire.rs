//! The bounds-checked gate that little-endian records are read and written through.

use std::fmt::Display;
use std::io::Cursor;

use binrw::{BinRead, BinWrite};
use byteorder::{ByteOrder, LittleEndian};

use crate::{Error, Result};

/// Converts to a narrower field, naming the value if it does not fit.
#[inline]
pub(crate) fn narrow<T: TryFrom<U>, U: Copy + Display>(value: U, what: &str) -> Result<T> {
    #[cold]
    fn too_wide(value: &dyn Display, what: &str, bits: usize) -> Error {
        Error::invalid(format!("{what} is {value}, too wide for its {bits}-bit field"))
    }
    T::try_from(value).map_err(|_| too_wide(&value, what, size_of::<T>() * 8))
}

/// A stored size or offset as an index. It saturates, so a later bounds check refuses it.
#[inline]
pub(crate) fn index(value: impl TryInto<usize>) -> usize {
    value.try_into().unwrap_or(usize::MAX)
}

/// A position in a slice. Every read is checked against what is left before it allocates.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    pub(crate) fn at(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    pub(crate) fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    #[cold]
    fn cut_short(&self, what: &str) -> Error {
        Error::malformed(format!("{what} runs past the end")).at_offset(self.position)
    }

    pub(crate) fn take(&mut self, size: usize, what: &str) -> Result<&'a [u8]> {
        let taken = self.bytes.get(self.position..).and_then(|rest| rest.get(..size));
        let taken = taken.ok_or_else(|| self.cut_short(what))?;
        self.position += size;
        Ok(taken)
    }

    pub(crate) fn record<T>(&mut self, what: &str) -> Result<T>
    where
        T: for<'b> BinRead<Args<'b> = ()>,
    {
        self.record_with((), what)
    }

    pub(crate) fn record_with<T: BinRead>(&mut self, args: T::Args<'_>, what: &str) -> Result<T> {
        let mut cursor = Cursor::new(self.rest());
        match T::read_le_args(&mut cursor, args) {
            Ok(record) => {
                self.position += index(cursor.position());
                Ok(record)
            }
            Err(error) if error.is_eof() => Err(self.cut_short(what)),
            Err(_) => Err(Error::malformed(format!("{what} is damaged")).at_offset(self.position)),
        }
    }

    pub(crate) fn words(&mut self, count: usize, what: &str) -> Result<Vec<u32>> {
        let bytes = self.take(count.saturating_mul(4), what)?;
        let mut words = vec![0; count];
        LittleEndian::read_u32_into(bytes, &mut words);
        Ok(words)
    }
}

/// Appends a record.
pub(crate) fn put<T>(out: &mut Vec<u8>, record: &T) -> Result<()>
where
    T: for<'a> BinWrite<Args<'a> = ()> + ?Sized,
{
    put_with(out, record, ())
}

pub(crate) fn put_with<T>(out: &mut Vec<u8>, record: &T, args: T::Args<'_>) -> Result<()>
where
    T: BinWrite + ?Sized,
{
    let mut appender = binrw::io::NoSeek::new(out);
    let written = record.write_le_args(&mut appender, args);
    written.map_err(|error| Error::invalid(error.root_cause().to_string()))
}

pub(crate) fn put_words(out: &mut Vec<u8>, words: &[u32]) {
    let start = out.len();
    out.resize(start + size_of_val(words), 0);
    LittleEndian::write_u32_into(words, &mut out[start..]);
}

/// Appends a length or an offset as 32 bits.
pub(crate) fn put_size(out: &mut Vec<u8>, size: usize, what: &str) -> Result<()> {
    out.extend(narrow::<u32, _>(size, what)?.to_le_bytes());
    Ok(())
}

pub(crate) fn pad_to_word(out: &mut Vec<u8>) {
    out.resize(out.len().next_multiple_of(4), 0);
}
