//! What the writer numbers things with.

use std::hash::BuildHasher;
use std::marker::PhantomData;

use super::Fields;
use crate::Result;
use crate::ir::Arena;
use crate::ir::{FastMap, Id};

/// About as many constants, or metadata nodes, as a small shader has.
const TYPICAL_ITEMS: usize = 64;

/// The number in the file of each `T` that has one.
pub(super) struct Numbers<T>(Vec<Option<Id<()>>>, PhantomData<T>);

impl<T> Numbers<T> {
    pub(super) fn none(arena: &Arena<T>) -> Self {
        Self(vec![None; arena.len()], PhantomData)
    }

    pub(super) fn get(&self, id: Id<T>) -> Option<u64> {
        self.0[id.index()].map(|number| number.index() as u64)
    }

    pub(super) fn set(&mut self, id: Id<T>, number: usize) {
        self.0[id.index()] = Some(Id::new(number));
    }

    pub(super) fn share(&mut self, id: Id<T>, with: Id<T>) {
        self.0[id.index()] = self.0[with.index()];
    }

    pub(super) fn clear(&mut self, id: Id<T>) {
        self.0[id.index()] = None;
    }
}

/// Finds the items that would be written as the same record. It keeps hashes, not records.
pub(super) struct Twins<T> {
    first_by_hash: FastMap<u64, T>,
    /// The keys, in the order of their insertion.
    hashes: Vec<u64>,
    fields: [Fields; 2],
}

impl<T: Copy + Eq> Twins<T> {
    pub(super) fn new(items: usize) -> Self {
        let first_by_hash = FastMap::with_capacity_and_hasher(items, Default::default());
        let fields = [Fields::with_capacity(TYPICAL_ITEMS), Fields::new()];
        Self { first_by_hash, hashes: Vec::with_capacity(items), fields }
    }

    /// An earlier item for which `gather` gave the same code and operands.
    pub(super) fn find(
        &mut self,
        item: T,
        gather: impl Fn(T, &mut Fields) -> Result<u64>,
    ) -> Result<Option<T>> {
        self.fields.iter_mut().for_each(Fields::clear);
        let [own, other] = &mut self.fields;
        let code = gather(item, own)?;
        let hash = foldhash::quality::FixedState::default().hash_one((code, &own));
        let first = *self.first_by_hash.entry(hash).or_insert_with(|| {
            self.hashes.push(hash);
            item
        });
        Ok((first != item && gather(first, other)? == code && own == other).then_some(first))
    }

    /// How many items it knows.
    pub(super) fn len(&self) -> usize {
        self.hashes.len()
    }

    /// Forgets all but the first `length` items.
    pub(super) fn truncate(&mut self, length: usize) {
        for hash in self.hashes.drain(length..) {
            self.first_by_hash.remove(&hash);
        }
    }
}

/// Lists the items of a graph so that each follows those it refers to, cycles aside.
pub(super) struct PostOrder<T> {
    seen: Vec<bool>,
    /// Each open item but the innermost, with how many of its references have been followed.
    path: Vec<(Id<T>, usize)>,
    pub(super) order: Vec<Id<T>>,
}

impl<T> PostOrder<T> {
    pub(super) fn new(arena: &Arena<T>) -> Self {
        let order = Vec::with_capacity(arena.len().min(4 * TYPICAL_ITEMS));
        Self { seen: vec![false; arena.len()], path: Vec::new(), order }
    }

    /// `reference` gives an item's reference at some position: `Some(None)` for one that is not
    /// to be followed, and `None` past the last.
    #[inline]
    pub(super) fn visit(
        &mut self,
        root: Id<T>,
        reference: impl Fn(Id<T>, usize) -> Option<Option<Id<T>>>,
    ) {
        if !self.has_seen(root) {
            self.walk(root, reference);
        }
    }

    #[inline]
    pub(super) fn has_seen(&self, item: Id<T>) -> bool {
        self.seen[item.index()]
    }

    #[inline(never)]
    fn walk(&mut self, root: Id<T>, reference: impl Fn(Id<T>, usize) -> Option<Option<Id<T>>>) {
        self.seen[root.index()] = true;
        let (mut item, mut followed) = (root, 0);
        loop {
            match reference(item, followed) {
                Some(Some(next)) if !self.has_seen(next) => {
                    self.seen[next.index()] = true;
                    self.path.push((item, followed + 1));
                    (item, followed) = (next, 0);
                }
                Some(_) => followed += 1,
                None => {
                    self.order.push(item);
                    let Some(outer) = self.path.pop() else { return };
                    (item, followed) = outer;
                }
            }
        }
    }

    /// Empties the list, so that its items are listed again when they are next met.
    pub(super) fn forget(&mut self) {
        self.order.drain(..).for_each(|item| self.seen[item.index()] = false);
    }
}
