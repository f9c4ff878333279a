//! Notes as assembler directives.
//!
//! `parse` takes statements from `lex`, asks `conditions` whether each is assembled, and reads its
//! operands through `expression`; `data` collects what is spelled out in `.note`. `print` is the
//! inverse, and parses each directive that it writes to be sure of it.

mod conditions;
mod data;
mod expression;
mod lex;
mod parse;
mod print;
mod syntax;

pub(super) use parse::parse;
pub(super) use print::print;
pub use syntax::Syntax;
