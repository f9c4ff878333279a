//! The numbers that tell anonymous structs apart in reflection.
//!
//! DXC calls each of them `anon`, and LLVM puts a number after a name that is taken. So the number
//! says how many came before, in all globals, used or not.

use super::{RecordId, Type, TypeId, Types};
use crate::support::{FastMap, FastSet};

#[derive(Clone, Default)]
pub(crate) struct AnonymousNames(FastMap<RecordId, usize>);

impl AnonymousNames {
    /// Numbers those that `roots` hold, each before the ones within it.
    pub(crate) fn new(types: &Types, roots: impl DoubleEndedIterator<Item = TypeId>) -> Self {
        let (mut positions, mut seen) = (FastMap::default(), FastSet::default());
        let mut pending = Vec::from_iter(roots.rev());
        while let Some(ty) = pending.pop() {
            match types[types.innermost(ty)] {
                Type::Object(object) => pending.extend(object.element),
                Type::Record(id) if seen.insert(id) => {
                    if types.records[id].name.is_empty() {
                        positions.insert(id, positions.len());
                    }
                    pending.extend(types.records[id].parts().rev());
                }
                _ => {}
            }
        }
        Self(positions)
    }

    /// `None` for the first, which needs no number, and for any other struct.
    pub(crate) fn numbered(&self, record: RecordId) -> Option<String> {
        Some(format!("anon.{}", self.0.get(&record)?.checked_sub(1)?))
    }
}
