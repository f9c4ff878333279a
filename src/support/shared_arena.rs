//! An arena whose copies share the items that it had when it was frozen.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::FastMap;
use super::arena::{Id, List};

/// Like an [`Arena`](super::arena::Arena) whose lists never change. The permutations of a source each
/// add a little to the large trees of its headers, and change next to nothing in them.
#[derive(Clone, Debug)]
pub(crate) struct SharedArena<T> {
    /// The first items, and how many they are.
    frozen: Option<Arc<Vec<T>>>,
    frozen_count: usize,
    /// This copy's versions of the frozen items that it has written to.
    changed: FastMap<Id<T>, T>,
    own: Vec<T>,
}

impl<T> Default for SharedArena<T> {
    fn default() -> Self {
        Self { frozen: None, frozen_count: 0, changed: FastMap::default(), own: Vec::new() }
    }
}

impl<T> SharedArena<T> {
    pub(crate) fn len(&self) -> usize {
        self.frozen_count + self.own.len()
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> {
        (0..self.len()).map(Id::new).map(|id| (id, &self[id]))
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Id<T> {
        let id = Id::new(self.len());
        self.own.push(item);
        id
    }

    #[inline]
    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.len();
        self.own.extend(items);
        List::of(start..self.len())
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.own.reserve(additional);
    }

    /// Removes the later items, but none that is frozen.
    pub(crate) fn truncate(&mut self, length: usize) {
        self.own.truncate(length.saturating_sub(self.frozen_count));
    }

    /// Makes copies cheap from here on. Only the first call has an effect.
    pub(crate) fn freeze(&mut self) {
        if self.frozen.is_none() {
            self.frozen_count = self.own.len();
            self.frozen = Some(Arc::new(std::mem::take(&mut self.own)));
        }
    }

    /// A frozen item's place wraps around, so that one test finds those of a plain compilation.
    #[inline]
    fn own_index(&self, id: Id<T>) -> usize {
        id.index().wrapping_sub(self.frozen_count)
    }

    /// A list is made in one step, so it is frozen whole or not at all.
    #[inline]
    fn run(&self, list: List<T>) -> &[T] {
        match list.range().start.checked_sub(self.frozen_count) {
            Some(start) => &self.own[start..start + list.len()],
            None => &originals(&self.frozen)[list.range()],
        }
    }

    #[inline(never)]
    fn frozen_item(&self, id: Id<T>) -> &T {
        self.changed.get(&id).unwrap_or_else(|| &originals(&self.frozen)[id.index()])
    }
}

fn originals<T>(frozen: &Option<Arc<Vec<T>>>) -> &[T] {
    frozen.as_deref().map_or(&[], Vec::as_slice)
}

impl<T> Index<Id<T>> for SharedArena<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        self.own.get(self.own_index(id)).unwrap_or_else(|| self.frozen_item(id))
    }
}

impl<T> Index<List<T>> for SharedArena<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        self.run(list)
    }
}

impl<T: Clone> IndexMut<Id<T>> for SharedArena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        let index = self.own_index(id);
        match self.own.get_mut(index) {
            Some(item) => item,
            None => thawed(&mut self.changed, &self.frozen, id),
        }
    }
}

#[cold]
fn thawed<'a, T: Clone>(
    changed: &'a mut FastMap<Id<T>, T>,
    frozen: &Option<Arc<Vec<T>>>,
    id: Id<T>,
) -> &'a mut T {
    changed.entry(id).or_insert_with(|| originals(frozen)[id.index()].clone())
}
