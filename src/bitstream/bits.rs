//! Reads numbers from a string of bits, a word at a time.

/// A position in a string of bits.
///
/// Reading cannot fail: past the end it gives zeros. The caller compares the position with the
/// end once per record, which keeps the loops over operands free of error paths.
#[derive(Clone, Copy)]
pub(crate) struct Bits<'a> {
    bytes: &'a [u8],
    pub(super) position: usize,
}

/// Where a number of more than 64 bits sends the position, so that the same comparison finds it.
const OVERLONG: usize = usize::MAX / 2;

impl<'a> Bits<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub(super) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub(crate) fn is_past_the_end(&self) -> bool {
        self.position.div_ceil(8) > self.bytes.len()
    }

    pub(super) fn met_overlong_number(&self) -> bool {
        self.position >= OVERLONG
    }

    /// At least the next 57 bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let at = self.position / 8;
        let word = match self.bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
            Some(word) => u64::from_le_bytes(*word),
            None => last_word(self.bytes, at),
        };
        word >> (self.position % 8)
    }

    /// A number of up to 32 bits.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u8) -> u64 {
        let number = self.peek() & ((1 << width) - 1);
        self.position += usize::from(width);
        number
    }

    /// A number in chunks of 2 to 32 bits, where a chunk's top bit says that another follows.
    #[inline(always)]
    pub(crate) fn variable(&mut self, width: u8) -> u64 {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        let mut number = chunk & (more - 1);
        let mut shift = 0;
        while chunk & more != 0 {
            shift += width - 1;
            if shift >= 64 {
                self.position = OVERLONG;
                break;
            }
            chunk = self.fixed(width);
            number |= (chunk & (more - 1)) << shift;
        }
        number
    }

    pub(super) fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    let rest = bytes.get(at..).unwrap_or_default();
    rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}
