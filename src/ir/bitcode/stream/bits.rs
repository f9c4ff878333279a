//! Reads numbers from a string of bits, a word at a time.

/// A position in a string of bits.
///
/// Reading cannot fail: past the end it returns zeros. The caller compares the position with the
/// end once per record, which keeps the loops over operands free of error paths.
#[derive(Clone, Copy)]
pub(crate) struct Bits<'a> {
    bytes: &'a [u8],
    pub(super) position: usize,
}

/// How many bits one look ahead gives at least.
const PEEKED: usize = 57;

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

    /// The next [`PEEKED`] bits or more.
    #[inline(always)]
    pub(super) fn peek(&self) -> u64 {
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
        self.variable_in(self.peek(), width)
    }

    /// The same, given at least the next 24 bits, or the next chunk if that is wider.
    #[inline(always)]
    pub(super) fn variable_in(&mut self, ahead: u64, width: u8) -> u64 {
        let more = 1 << (width - 1);
        let digit = more - 1;
        if ahead & more == 0 {
            self.position += usize::from(width);
            return ahead & digit;
        }
        if width <= 12 && ahead >> width & more == 0 {
            self.position += 2 * usize::from(width);
            return ahead & digit | (ahead >> width & digit) << (width - 1);
        }
        let number;
        (number, self.position) = long_variable(self.bytes, self.position, width);
        number
    }

    /// Reads a number of up to 32 bits into each slot, as many at a time as one word holds.
    #[inline(always)]
    pub(super) fn fill_fixed(&mut self, width: u8, slots: &mut [u64]) {
        let mask = (1 << width) - 1;
        for group in slots.chunks_mut(PEEKED / usize::from(width)) {
            let mut ahead = self.peek();
            self.position += group.len() * usize::from(width);
            for slot in group {
                *slot = ahead & mask;
                ahead >>= width;
            }
        }
    }

    pub(super) fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

/// Reads a run of numbers in 6-bit chunks, which most of a file is, with one load for several.
pub(super) struct Sixes<'a> {
    /// Its position is after the bits that are held here.
    bits: Bits<'a>,
    ahead: u64,
    held: usize,
}

impl<'a> Sixes<'a> {
    /// Starts `skipped` bits, at most 32, after the position of `bits`, where `ahead` was read.
    #[inline(always)]
    pub(super) fn new(mut bits: Bits<'a>, ahead: u64, skipped: u8) -> Self {
        bits.position += PEEKED;
        Self { bits, ahead: ahead >> skipped, held: PEEKED - usize::from(skipped) }
    }

    #[inline(always)]
    pub(super) fn position(&self) -> usize {
        self.bits.position - self.held
    }

    #[inline(always)]
    pub(super) fn number(&mut self) -> u64 {
        if self.held < 12 {
            self.refill();
        }
        let ahead = self.ahead;
        if ahead & 0x20 == 0 {
            (self.ahead, self.held) = (ahead >> 6, self.held - 6);
            return ahead & 0x1F;
        }
        if ahead & 0x800 == 0 {
            (self.ahead, self.held) = (ahead >> 12, self.held - 12);
            return ahead & 0x1F | ahead >> 1 & 0x3E0;
        }
        let number;
        (number, self.bits.position) = long_variable(self.bits.bytes, self.position(), 6);
        self.held = 0;
        number
    }

    /// The next four numbers if each is a character of two chunks, as all that print are.
    #[inline(always)]
    pub(super) fn four_characters(&mut self) -> Option<[u8; 4]> {
        // One bit in each of four lanes of 12 bits.
        const LANES: u64 = 0x001_001_001_001;
        self.refill();
        if self.ahead & (0x820 * LANES) != 0x020 * LANES {
            return None;
        }
        let lanes = self.ahead & (0x1F * LANES) | self.ahead >> 1 & (0xE0 * LANES);
        (self.ahead, self.held) = (self.ahead >> 48, self.held - 48);
        Some([0, 12, 24, 36].map(|shift| (lanes >> shift).to_le_bytes()[0]))
    }

    /// Passes over numbers. Small ones, such as a record's unused fields, go six at a time.
    #[inline(always)]
    pub(super) fn skip(&mut self, mut count: usize) {
        // The top bits of six chunks.
        const CONTINUATIONS: u64 = 0o40_40_40_40_40_40;
        while count > 0 {
            if count >= 6 && self.held < 36 {
                self.refill();
            }
            if count >= 6 && self.ahead & CONTINUATIONS == 0 {
                (self.ahead, self.held, count) = (self.ahead >> 36, self.held - 36, count - 6);
            } else {
                self.number();
                count -= 1;
            }
        }
    }

    #[inline(always)]
    fn refill(&mut self) {
        self.bits.position = self.position();
        *self = Self::new(self.bits, self.bits.peek(), 0);
    }
}

/// Returns the number and the position after it. No reference is passed, so that the caller's
/// position can stay in a register.
#[inline(never)]
fn long_variable(bytes: &[u8], position: usize, width: u8) -> (u64, usize) {
    let mut bits = Bits { bytes, position };
    let more = 1 << (width - 1);
    let (mut number, mut shift) = (0, 0);
    let (mut ahead, mut held) = (0, 0);
    while shift < 64 {
        if held < usize::from(width) {
            (ahead, held) = (bits.peek(), PEEKED);
        }
        number |= (ahead & (more - 1)) << shift;
        bits.position += usize::from(width);
        if ahead & more == 0 {
            return (number, bits.position);
        }
        (ahead, held, shift) = (ahead >> width, held - usize::from(width), shift + width - 1);
    }
    (number, OVERLONG)
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    let rest = bytes.get(at..).unwrap_or_default();
    rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}
