//! What an analysis or a pass notes about a module's items.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Id;

/// A `V` for every `T`, which is the default until it is set.
///
/// It takes memory for the whole arena, so make one for a module, not one for each function.
#[derive(Clone)]
pub(crate) struct SideTable<T, V> {
    values: Vec<V>,
    default: V,
    key: PhantomData<fn(T)>,
}

impl<T, V: Default> Default for SideTable<T, V> {
    fn default() -> Self {
        Self { values: Vec::new(), default: V::default(), key: PhantomData }
    }
}

impl<T, V> Index<Id<T>> for SideTable<T, V> {
    type Output = V;

    #[inline]
    fn index(&self, id: Id<T>) -> &V {
        self.values.get(id.index()).unwrap_or(&self.default)
    }
}

impl<T, V: Default> IndexMut<Id<T>> for SideTable<T, V> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut V {
        if id.index() >= self.values.len() {
            self.values.resize_with((id.index() + 1).next_multiple_of(64), V::default);
        }
        &mut self.values[id.index()]
    }
}
