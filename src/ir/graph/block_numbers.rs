//! A number for each of a function's blocks.

use crate::ir::{BlockId, FastMap};

/// A table by handle may have this many empty places for each block, and these besides.
const GAPS_PER_BLOCK: usize = 16;
const GAPS: usize = 512;

pub(super) enum BlockNumbers {
    /// By handle, counted from the lowest.
    Dense { lowest: usize, numbers: Vec<Option<u32>> },
    /// For a function whose blocks lie among those of many others.
    Sparse(FastMap<BlockId, u32>),
}

impl BlockNumbers {
    /// Gives each block its position.
    pub(super) fn new(blocks: &[BlockId]) -> Self {
        let indices = blocks.iter().map(|block| block.index());
        let lowest = indices.clone().min().unwrap_or(0);
        let length = indices.max().map_or(0, |highest| highest - lowest + 1);
        let numbered = blocks.iter().copied().zip(0..);
        if length > GAPS + GAPS_PER_BLOCK * blocks.len() {
            return Self::Sparse(numbered.collect());
        }
        let mut numbers = vec![None; length];
        numbered.for_each(|(block, number)| numbers[block.index() - lowest] = Some(number));
        Self::Dense { lowest, numbers }
    }

    #[inline]
    pub(super) fn get(&self, block: BlockId) -> Option<usize> {
        let number = match self {
            Self::Dense { lowest, numbers } => *numbers.get(block.index().wrapping_sub(*lowest))?,
            Self::Sparse(numbers) => numbers.get(&block).copied(),
        };
        number.map(crate::support::wire::index)
    }

    /// Gives each block its position in another order of the same blocks.
    pub(super) fn reorder(&mut self, blocks: &[BlockId]) {
        for (&block, number) in blocks.iter().zip(0..) {
            match self {
                Self::Dense { lowest, numbers } => numbers[block.index() - *lowest] = Some(number),
                Self::Sparse(numbers) => _ = numbers.insert(block, number),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_scattered_blocks_are_numbered_alike() {
        for step in [2, 100_000] {
            let mut blocks = [3, 1, 2].map(|position| BlockId::new(position * step));
            let mut numbers = BlockNumbers::new(&blocks);
            assert_eq!(blocks.map(|block| numbers.get(block)), [0, 1, 2].map(Some));
            blocks.sort();
            numbers.reorder(&blocks);
            assert_eq!(blocks.map(|block| numbers.get(block)), [0, 1, 2].map(Some));
            let others = [0, step + 1, 4 * step].map(BlockId::new);
            assert_eq!(others.map(|block| numbers.get(block)), [None; 3]);
        }
    }
}
