//! Interned text, so that nothing after the lexer compares or hashes a string.

use std::hash::{BuildHasher, Hasher};

/// A text's number in an [`Interner`]. Numbers are dense, so a table can be indexed by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    pub(crate) const fn from_index(index: u32) -> Self {
        Self(index)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Gives equal texts one [`Symbol`]. All texts share one buffer, so none has its own allocation.
#[derive(Clone)]
pub(crate) struct Interner {
    buffer: String,
    /// Symbol `n` is the text from `bounds[n]` to `bounds[n + 1]`.
    bounds: Vec<usize>,
    /// Open addressing. The length is a power of two, and at most half of the slots are taken.
    slots: Vec<Slot>,
    hasher: foldhash::fast::RandomState,
}

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    hash: u32,
    symbol: Symbol,
}

const FREE: Slot = Slot { hash: 0, symbol: Symbol(u32::MAX) };

/// Enough for a typical shader, so that the table seldom grows.
const FIRST_SLOTS: usize = 2048;

impl Default for Interner {
    fn default() -> Self {
        Self::with_predefined(&[])
    }
}

impl Interner {
    /// An interner in which `texts`, which must all differ, have the indices from 0 on.
    pub(crate) fn with_predefined(texts: &[&str]) -> Self {
        let mut interner = Self {
            buffer: String::with_capacity(4 * FIRST_SLOTS),
            bounds: Vec::with_capacity(FIRST_SLOTS / 2),
            slots: vec![FREE; FIRST_SLOTS],
            hasher: foldhash::fast::RandomState::default(),
        };
        interner.bounds.push(0);
        for (index, text) in texts.iter().enumerate() {
            let symbol = interner.intern(text);
            debug_assert_eq!(symbol.index(), index, "`{text}` is predefined twice");
        }
        interner
    }

    /// The number of symbols.
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub(crate) fn text(&self, symbol: Symbol) -> &str {
        &self.buffer[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }

    #[inline]
    fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.buffer.as_bytes()[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }

    /// The symbol of a text that is already interned.
    pub(crate) fn get(&self, text: &str) -> Option<Symbol> {
        self.find(text, self.hash(text)).ok()
    }

    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        self.intern_inline(text)
    }

    /// [`intern`](Self::intern) without a call, for the lexer's inner loop.
    #[inline(always)]
    pub(crate) fn intern_inline(&mut self, text: &str) -> Symbol {
        let hash = self.hash(text);
        self.find(text, hash).unwrap_or_else(|free| self.insert(text, hash, free))
    }

    #[inline(always)]
    fn hash(&self, text: &str) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(text.as_bytes());
        (hasher.finish() >> 32) as u32
    }

    /// The text's symbol, or else the free slot where it belongs.
    #[inline(always)]
    fn find(&self, text: &str, hash: u32) -> Result<Symbol, usize> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            match self.slots[at] {
                FREE => return Err(at),
                slot if slot.hash == hash && self.bytes(slot.symbol) == text.as_bytes() => {
                    return Ok(slot.symbol);
                }
                _ => at = (at + 1) & mask,
            }
        }
    }

    #[inline(never)]
    fn insert(&mut self, text: &str, hash: u32, free: usize) -> Symbol {
        // The limits on source text and on tokens keep the count far below 2^32.
        let symbol = Symbol(u32::try_from(self.len()).unwrap_or(0));
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len());
        self.slots[free] = Slot { hash, symbol };
        if self.len() * 2 > self.slots.len() {
            self.grow();
        }
        symbol
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![FREE; self.slots.len() * 2];
        let mask = slots.len() - 1;
        for &slot in self.slots.iter().filter(|&&slot| slot != FREE) {
            let mut at = slot.hash as usize & mask;
            while slots[at] != FREE {
                at = (at + 1) & mask;
            }
            slots[at] = slot;
        }
        self.slots = slots;
    }
}
