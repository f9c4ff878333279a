//! Who a handle belongs to, and the checks that every file of the builder makes.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::support::wire;
use crate::{Error, Result};

/// Tells one module or function body from the four billion before and after it, so that a stray
/// handle is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Owner(u32);

impl Owner {
    /// Owns what a call returns after an error.
    pub(super) const NOBODY: Self = Self(0);

    pub(super) fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(super) fn id(self, index: usize) -> Id {
        Id { owner: self, index: index.try_into().unwrap_or(u32::MAX) }
    }

    /// The index of one of its own items.
    #[inline]
    pub(super) fn index_of(self, id: Id, what: &str, whole: &str) -> Result<usize> {
        ensure(id.owner == self, || format!("the {what} belongs to another {whole}"))?;
        Ok(wire::index(id.index))
    }
}

/// A place in one of an owner's lists, which only grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id {
    owner: Owner,
    index: u32,
}

impl Id {
    pub(super) const NONE: Self = Self { owner: Owner::NOBODY, index: 0 };
}

pub(super) fn ensure(holds: bool, message: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(message())) }
}

pub(super) fn expect_count(given: usize, wanted: usize, what: &str) -> Result<()> {
    ensure(given == wanted, || format!("the number of {what} must be {wanted}, not {given}"))
}
