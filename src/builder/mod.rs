//! Writes a shader's code, for compilers that have no LLVM.
//!
//! A [`ModuleBuilder`] starts from a [`ModuleInfo`](crate::ModuleInfo), and gives a
//! [`FunctionBuilder`] for each function. Their methods return plain values. The first mistake
//! is kept, and `finish` reports it with its function, its block and the line that made it.
//!
//! What follows is the compiler guide.
//!
#![doc = include_str!("../../docs/compiler-guide.md")]

mod arithmetic;
mod body;
mod constants;
mod finish;
mod flow;
mod function;
mod handles;
mod memory;
mod module;
mod ops;
mod symbols;
mod types;
mod value;
mod views;

pub use arithmetic::{Binary, Cast, Compare};
pub use flow::{Block, Variable};
pub use function::FunctionBuilder;
pub use handles::{Handle, ResourceId};
pub use memory::{Atomic, Barrier};
pub use module::{ModuleBuilder, Shader};
pub use ops::{Effects, Op};
pub use symbols::{Function, Linkage};
pub use types::{AddressSpace, Type};
pub use value::{Value, Values};

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

/// Tells one module or function body from every other, so that a stray handle is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Owner(u64);

impl Owner {
    /// Owns what a call gives after a mistake.
    const NOBODY: Self = Self(0);

    fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    fn id(self, index: usize) -> Id {
        Id { owner: self, index }
    }

    /// The index of one of its own items.
    fn index_of(self, id: Id, what: &str, whole: &str) -> Result<usize> {
        ensure(id.owner == self, || format!("the {what} belongs to another {whole}"))?;
        Ok(id.index)
    }
}

/// A place in one of an owner's lists, which only grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Id {
    owner: Owner,
    index: usize,
}

impl Id {
    const NONE: Self = Self { owner: Owner::NOBODY, index: 0 };
}

fn ensure(holds: bool, message: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(message())) }
}
