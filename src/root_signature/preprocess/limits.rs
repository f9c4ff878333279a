//! The preprocessor's caps on input.

use crate::Result;
use crate::limits::Limit;

/// Files open at once, as in DXC. An include cycle ends here.
pub(super) const INCLUDE_DEPTH: Limit = Limit::new("levels of includes", 200);
/// Paths that are tried for all includes together.
pub(super) const INCLUDE_LOOKUPS: Limit = Limit::new("paths to try for includes", 1 << 16);
/// The length of the name in one `#include`.
pub(super) const INCLUDE_NAME_BYTES: Limit = Limit::new("bytes in the name of an include", 4096);
/// Directives and runs of code, counting a file each time that it is included.
pub(super) const LINES: Limit = Limit::new("directives to pass over", 1 << 23);
/// Directives and runs of code in the distinct files.
pub(super) const STORED_LINES: Limit = Limit::new("directives in the source files", 1 << 20);
/// Tokens that are read from directives or made by expanding macros.
pub(super) const TOKENS: Limit = Limit::new("tokens of directives and macro expansions", 1 << 21);
/// The text of those tokens, and of the directives that hold them.
pub(super) const TOKEN_BYTES: Limit =
    Limit::new("bytes of directives and macro expansions", 1 << 25);
/// Macro calls within arguments, and parentheses or operators within an `#if`.
pub(super) const NESTING: Limit = Limit::new("levels of nesting in a macro call or an #if", 128);
/// The parameters of one macro.
pub(super) const PARAMETERS: Limit = Limit::new("parameters of a macro", 256);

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
