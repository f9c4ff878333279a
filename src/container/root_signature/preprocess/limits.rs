//! The preprocessor's caps on input.

use crate::Result;
use crate::support::limits::Limit;
pub(super) use crate::support::limits::preprocessor::{
    INCLUDE_DEPTH, INCLUDE_LOOKUPS, INCLUDE_NAME_BYTES, LINES, NESTING, PARAMETERS, STORED_LINES,
    TOKEN_BYTES, TOKENS,
};

/// How much of one limit has been used.
pub(super) struct Meter {
    limit: Limit,
    used: usize,
}

impl Meter {
    pub(super) fn new(limit: Limit) -> Self {
        Self { limit, used: 0 }
    }

    pub(super) fn add(&mut self, amount: usize) -> Result<()> {
        self.used = self.limit.check(self.used.saturating_add(amount))?;
        Ok(())
    }
}

/// Bounds the time and memory that tokens take, over a whole run.
pub(super) struct TokenBudget {
    tokens: Meter,
    bytes: Meter,
}

impl TokenBudget {
    pub(super) fn new() -> Self {
        Self { tokens: Meter::new(TOKENS), bytes: Meter::new(TOKEN_BYTES) }
    }

    pub(super) fn spend(&mut self, tokens: usize, bytes: usize) -> Result<()> {
        self.tokens.add(tokens)?;
        self.bytes.add(bytes)
    }
}
