//! Counts what a run has used of each of the preprocessor's limits.

use crate::Result;
use crate::support::limits::Limit;
pub(super) use crate::support::limits::preprocessor::*;

/// How much of one limit has been used.
#[derive(Clone)]
pub(super) struct Meter {
    limit: Limit,
    used: usize,
}

impl Meter {
    pub(super) fn new(limit: Limit) -> Self {
        Self { limit, used: 0 }
    }

    #[inline]
    pub(super) fn add(&mut self, amount: usize) -> Result<()> {
        self.used = self.limit.check(self.used.saturating_add(amount))?;
        Ok(())
    }
}

/// Bounds the time and memory of a whole run.
#[derive(Clone)]
pub(super) struct Meters {
    pub(super) read_bytes: Meter,
    tokens: Meter,
    token_bytes: Meter,
}

impl Meters {
    pub(super) fn new() -> Self {
        let [read_bytes, tokens, token_bytes] = [READ_BYTES, TOKENS, TOKEN_BYTES].map(Meter::new);
        Self { read_bytes, tokens, token_bytes }
    }

    /// Counts tokens of a directive or an expansion, and their text.
    #[inline]
    pub(super) fn spend(&mut self, tokens: usize, bytes: usize) -> Result<()> {
        self.tokens.add(tokens)?;
        self.token_bytes.add(bytes)
    }
}
