//! Maps in MsgPack metadata. They are sorted vectors, since a note holds very many small ones.

use super::{Key, Value};

/// Values by key, kept in the order in which LLVM writes them. The root of metadata is one.
///
/// ```
/// use dxpack::amdgpu::Map;
///
/// let metadata = Map::new().with("amdpal.version", [3, 0]);
/// assert_eq!(metadata.to_msgpack()?, b"\x81\xAEamdpal.version\x92\x03\x00");
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map(Vec<(Key, Value)>);

impl Map {
    /// A map with no entries.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a key, and returns the map.
    #[must_use]
    pub fn with(mut self, key: impl Into<Key>, value: impl Into<Value>) -> Self {
        self.insert(key, value);
        self
    }

    /// Sets a key, and returns the value that it had. `collect` is faster for many keys.
    pub fn insert(&mut self, key: impl Into<Key>, value: impl Into<Value>) -> Option<Value> {
        let key = key.into();
        match self.search(&key) {
            Ok(found) => Some(std::mem::replace(&mut self.0[found].1, value.into())),
            Err(place) => {
                self.0.insert(place, (key, value.into()));
                None
            }
        }
    }

    /// Takes a key out, and returns its value.
    pub fn remove(&mut self, key: impl Into<Key>) -> Option<Value> {
        self.search(&key.into()).ok().map(|found| self.0.remove(found).1)
    }

    /// The value of a key.
    pub fn get(&self, key: impl Into<Key>) -> Option<&Value> {
        self.search(&key.into()).ok().map(|found| &self.0[found].1)
    }

    /// The value of a key, for changing it.
    pub fn get_mut(&mut self, key: impl Into<Key>) -> Option<&mut Value> {
        self.search(&key.into()).ok().map(|found| &mut self.0[found].1)
    }

    /// The entries, in the order of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Key, &Value)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn search(&self, key: &Key) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| entry.0.cmp(key))
    }

    /// The value of a key, which is set to `absent` if it has none.
    pub(super) fn entry(&mut self, key: &str, absent: impl Into<Value>) -> &mut Value {
        let key = key.into();
        let found = self.search(&key).unwrap_or_else(|place| {
            self.0.insert(place, (key, absent.into()));
            place
        });
        &mut self.0[found].1
    }

    /// Sorts entries, or returns a key that they repeat.
    pub(super) fn from_distinct(mut entries: Vec<(Key, Value)>) -> Result<Self, Key> {
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        entries.shrink_to_fit();
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(pair[0].0.clone()),
            None => Ok(Self(entries)),
        }
    }

    pub(super) fn into_entries(self) -> Vec<(Key, Value)> {
        self.0
    }
}

/// Of entries with the same key, the last one stays.
impl<K: Into<Key>, V: Into<Value>> Extend<(K, V)> for Map {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        self.0.extend(entries.into_iter().map(|(key, value)| (key.into(), value.into())));
        self.0.reverse();
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        self.0.dedup_by(|a, b| a.0 == b.0);
    }
}

/// Of entries with the same key, the last one stays.
impl<K: Into<Key>, V: Into<Value>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}
