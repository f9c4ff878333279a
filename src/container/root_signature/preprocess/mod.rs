//! The C preprocessor, as far as it decides what one macro of an HLSL file stands for.
//!
//! ```text
//! HlslSource ─▶ file: lines ─▶ directives ─▶ table of macros ─▶ expand ─▶ text, with its origins
//!                  ▲              │  └─▶ expand ─▶ condition
//!                  └── include ◀──┘
//! ```
//!
//! Each file is split once into directives and runs of code. Only the directives are tokenized and
//! run, since code cannot change a macro. Every token remembers where it was spelled, so an error in
//! the final text leads back to a file, a line and the chain of includes.

mod branches;
mod condition;
mod directives;
mod expand;
mod expansion;
mod file;
mod include;
pub(super) mod lex;
mod limits;
mod macros;
mod predefined;
mod resolver;
mod source;
mod substitute;
mod token;

pub use resolver::{FileSystem, IncludeResolver};
pub use source::HlslSource;

pub(super) use expansion::Expansion;
