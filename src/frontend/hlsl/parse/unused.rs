//! Finds functions that an entry cannot call, from the names alone.
//!
//! They must still be checked, but need not be kept. With an engine's headers that is most of the
//! code, and memory that is used again costs much less than new.

use std::ops::Range;

use smallvec::SmallVec;

use crate::preprocess::Token;
use crate::support::symbol::Symbol;
use crate::support::{FastMap, FastSet};

/// The positions of each function's tokens, from its name to its end. They are in order, and do
/// not overlap.
#[derive(Clone, Default)]
pub(in crate::frontend::hlsl) struct Functions(Vec<Range<usize>>);

impl Functions {
    /// Notes a function unless it is within another. Returns its index.
    pub(super) fn open(&mut self, name: usize) -> Option<usize> {
        let is_outermost = self.0.last().is_none_or(|last| last.end <= name);
        is_outermost.then(|| {
            self.0.push(name..usize::MAX);
            self.0.len() - 1
        })
    }

    pub(super) fn close(&mut self, index: usize, end: usize) {
        self.0[index].end = end;
    }

    /// The names that are mentioned neither outside functions nor in any function that those
    /// mentions and the `entry` lead to.
    pub(in crate::frontend::hlsl) fn unused(
        &self,
        tokens: &[Token],
        symbols: usize,
        entry: Symbol,
    ) -> FastSet<Symbol> {
        let mut unreached = FastMap::<_, SmallVec<[_; 1]>>::default();
        unreached.reserve(self.0.len());
        let (mut pending, mut rest) = (Vec::new(), 0);
        for function in &self.0 {
            pending.push(rest..function.start);
            unreached.entry(tokens[function.start].symbol).or_default().push(function.clone());
            rest = function.end.min(tokens.len());
        }
        pending.push(rest..tokens.len());
        pending.extend(unreached.remove(&entry).into_iter().flatten());

        let mut is_unreached = vec![false; symbols];
        unreached.keys().for_each(|name| is_unreached[name.index()] = true);
        while let Some(run) = pending.pop().filter(|_| !unreached.is_empty()) {
            for Token { symbol, .. } in tokens.get(run).unwrap_or_default() {
                if is_unreached[symbol.index()] {
                    is_unreached[symbol.index()] = false;
                    pending.extend(unreached.remove(symbol).into_iter().flatten());
                }
            }
        }
        unreached.into_keys().collect()
    }
}
