//! Flat storage, and the typed handles and ranges that point into it.
//!
//! No item ever moves, so a handle stays valid unless the arena is truncated before it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};
use std::slice::SliceIndex;

/// Saturates. The limits on input keep real counts far below 32 bits.
#[inline]
fn short(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}

/// A handle to one `T` of an arena: `arena[id]`. An `Option` of it is no larger.
pub(crate) struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline]
    pub(crate) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(short(index)), PhantomData)
    }

    /// 0 is none. It saturates like [`new`](Self::new).
    #[inline]
    pub(crate) fn counted_from_one(number: u64) -> Option<Self> {
        NonZeroU32::new(u32::try_from(number).unwrap_or(u32::MAX))
            .map(|number| Self(number, PhantomData))
    }

    #[inline]
    pub(crate) fn highest(ids: &[Option<Self>]) -> Option<Self> {
        let highest = ids.iter().map(|id| id.map_or(0, |id| id.0.get())).fold(0, u32::max);
        Self::counted_from_one(highest.into())
    }

    /// Counts from 0 without gaps, for side tables of its arena's length.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    #[inline]
    fn key(self) -> u32 {
        self.0.get() - 1
    }
}

/// A handle to a run of `T`s of an arena: `arena[list]` is a slice.
///
/// Two lists compare equal if they are the same run, not if they hold the same items.
pub(crate) struct List<T> {
    start: u32,
    length: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub(crate) const EMPTY: Self = Self { start: 0, length: 0, item: PhantomData };

    #[inline]
    pub(super) fn of(range: Range<usize>) -> Self {
        Self { start: short(range.start), length: short(range.len()), item: PhantomData }
    }

    pub(crate) fn len(self) -> usize {
        self.length as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The part of the list at these positions, if it is long enough.
    pub(crate) fn part(self, start: usize, length: usize) -> Option<Self> {
        let fits = start.checked_add(length)? <= self.len();
        fits.then(|| Self { start: self.start + short(start), length: short(length), ..self })
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    fn key(self) -> (u32, u32) {
        (self.start, self.length)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// What `derive` would give, without its bounds on `T`.
macro_rules! plain_data {
    ($($handle:ident),+) => {$(
        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $handle<T> {}

        impl<T> PartialEq for $handle<T> {
            fn eq(&self, other: &Self) -> bool {
                self.key() == other.key()
            }
        }

        impl<T> Eq for $handle<T> {}

        impl<T> PartialOrd for $handle<T> {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl<T> Ord for $handle<T> {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.key().cmp(&other.key())
            }
        }

        impl<T> Hash for $handle<T> {
            #[inline]
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.key().hash(state);
            }
        }

        impl<T> fmt::Debug for $handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "#{:?}", self.key())
            }
        }
    )+};
}

plain_data!(Id, List);

/// All the `T`s of a module or a syntax tree.
#[derive(Clone, Debug)]
pub(crate) struct Arena<T>(Vec<T>);

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Arena<T> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = Id<T>> + use<T> {
        (0..self.len()).map(Id::new)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (Id::new(index), item))
    }

    /// The handle that the next item will get.
    pub(crate) fn next_id(&self) -> Id<T> {
        Id::new(self.len())
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Id<T> {
        let id = self.next_id();
        self.reserve(1);
        self.0.push(item);
        id
    }

    #[inline]
    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let (start, items) = (self.len(), items.into_iter());
        self.reserve(items.size_hint().0);
        self.0.extend(items);
        self.since(start)
    }

    /// Everything that was added since the arena had this length.
    #[inline]
    pub(crate) fn since(&self, start: usize) -> List<T> {
        List::of(start..self.len())
    }

    /// Removes the later items. No handle to them may be used again.
    #[cfg(feature = "hlsl")]
    pub(crate) fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    pub(crate) fn memory(&self) -> usize {
        self.0.capacity() * size_of::<T>()
    }

    #[inline]
    pub(crate) fn reserve(&mut self, additional: usize) {
        if additional > self.0.capacity() - self.len() {
            self.grow(additional);
        }
    }

    /// Starts with room for a typical shader, and stops doubling once that would waste much.
    #[cold]
    fn grow(&mut self, additional: usize) {
        const FIRST_BYTES: usize = 1024;
        const DOUBLING_BYTES: usize = 4 << 20;
        let step = match self.memory() {
            0 => FIRST_BYTES / size_of::<T>(),
            1..DOUBLING_BYTES => self.len(),
            _ => self.len() / 8,
        };
        self.0.reserve_exact(step.max(additional));
    }
}

/// `items[at]`. Within `Index` that would store the line of each of its thousands of callers, and
/// the loader would have to relocate them all whenever the program starts.
#[inline(always)]
fn item<T, I: SliceIndex<[T]>>(items: &[T], at: I) -> &I::Output {
    &items[at]
}

#[inline(always)]
fn item_mut<T, I: SliceIndex<[T]>>(items: &mut [T], at: I) -> &mut I::Output {
    &mut items[at]
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        item(&self.0, id.index())
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        item_mut(&mut self.0, id.index())
    }
}

impl<T> Index<List<T>> for Arena<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        item(&self.0, list.range())
    }
}

impl<T> IndexMut<List<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        item_mut(&mut self.0, list.range())
    }
}
