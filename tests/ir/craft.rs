//! A bitstream writer apart from the product's, for files that no compiler would write.

use dxpack::ir::Module;

pub const MODULE: u64 = 8;
pub const CONSTANTS: u64 = 11;
pub const FUNCTION: u64 = 12;
pub const METADATA: u64 = 15;
pub const ATTACHMENTS: u64 = 16;
pub const TYPES: u64 = 17;

/// Every block has abbreviation ids of this many bits.
pub const ID_BITS: u32 = 4;

/// A module that is being written.
pub struct Craft {
    bits: Vec<bool>,
    /// Where the contents of each open block start.
    open: Vec<usize>,
}

impl Craft {
    /// Starts a module whose types are 0: `void`, 1: `i32`, 2: `void ()`, 3: `i32*`, then `more`.
    pub fn with_types(more: impl FnOnce(&mut Self)) -> Self {
        let mut craft = Self { bits: Vec::new(), open: Vec::new() };
        craft.fixed(0xDEC0_4342, 32).enter(MODULE).record(1, &[1]);
        craft.enter(TYPES).record(2, &[]).record(7, &[32]).record(21, &[0, 0]).record(8, &[1, 0]);
        more(&mut craft);
        craft.leave();
        craft
    }

    pub fn new() -> Self {
        Self::with_types(|_| {})
    }

    /// Starts the body of a `void ()` function, value 0, whose value 1 is `i32 5`.
    pub fn with_body(blocks: u64) -> Self {
        let mut craft = Self::new();
        craft.define_function(2).enter(FUNCTION).record(1, &[blocks]);
        craft.enter(CONSTANTS).record(1, &[1]).record(4, &[10]).leave();
        craft
    }

    pub fn define_function(&mut self, ty: u64) -> &mut Self {
        self.record(8, &[ty, 0, 0, 0, 0, 0, 0, 0])
    }

    pub fn fixed(&mut self, number: u64, width: u32) -> &mut Self {
        self.bits.extend((0..width).map(|bit| number >> bit & 1 == 1));
        self
    }

    pub fn variable(&mut self, number: u64, width: u32) -> &mut Self {
        let rest = number >> (width - 1);
        self.fixed(number, width - 1).fixed((rest != 0).into(), 1);
        if rest == 0 { self } else { self.variable(rest, width) }
    }

    fn align(&mut self) -> &mut Self {
        self.bits.resize(self.bits.len().next_multiple_of(32), false);
        self
    }

    pub fn enter(&mut self, block: u64) -> &mut Self {
        let width = if self.open.is_empty() { 2 } else { ID_BITS };
        self.fixed(1, width).variable(block, 8).variable(ID_BITS.into(), 4).align().fixed(0, 32);
        self.open.push(self.bits.len());
        self
    }

    pub fn leave(&mut self) -> &mut Self {
        self.fixed(0, ID_BITS).align();
        let start = self.open.pop().unwrap();
        let words = (self.bits.len() - start) / 32;
        (0..32).for_each(|bit| self.bits[start - 32 + bit] = words >> bit & 1 == 1);
        self
    }

    /// The start of a record without an abbreviation.
    pub fn header(&mut self, code: u64, count: u64) -> &mut Self {
        self.fixed(3, ID_BITS).variable(code, 6).variable(count, 6)
    }

    pub fn record(&mut self, code: u64, operands: &[u64]) -> &mut Self {
        self.header(code, operands.len() as u64);
        operands.iter().fold(self, |craft, &operand| craft.variable(operand, 6))
    }

    /// Starts the definition of an abbreviation of `count` fields with the first, its code.
    pub fn abbreviation(&mut self, count: u64, code: u64) -> &mut Self {
        self.fixed(2, ID_BITS).variable(count, 5).literal(code)
    }

    pub fn literal(&mut self, number: u64) -> &mut Self {
        self.fixed(1, 1).variable(number, 8)
    }

    pub fn fixed_field(&mut self, width: u64) -> &mut Self {
        self.fixed(1 << 1, 4).variable(width, 5)
    }

    pub fn array_field(&mut self) -> &mut Self {
        self.fixed(3 << 1, 4)
    }

    /// Names one node `!n`.
    pub fn name_node(&mut self, node: u64) -> &mut Self {
        self.record(4, &[b'n'.into()]).record(10, &[node])
    }

    pub fn finish(&mut self) -> Vec<u8> {
        while !self.open.is_empty() {
            self.leave();
        }
        let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
        self.bits.chunks(8).map(byte).collect()
    }

    #[track_caller]
    pub fn assert_refused(&mut self, words: &str) {
        let error = Module::parse(&self.finish()).unwrap_err();
        assert!(error.message().contains(words) && error.offset().is_some(), "{error}");
    }
}
