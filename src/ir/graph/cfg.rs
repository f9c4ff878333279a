//! The control-flow graph.

use super::adjacency::{Adjacency, DepthFirst};
use super::block_numbers::BlockNumbers;
use crate::ir::{BlockId, FunctionId, Module};

const TYPICAL_BLOCKS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub(crate) source: BlockId,
    pub(crate) target: BlockId,
}

impl Module {
    pub(crate) fn edges_from(&self, source: BlockId) -> impl Iterator<Item = Edge> {
        self.successors(source).iter().map(move |&target| Edge { source, target })
    }
}

/// A function's blocks and the edges between them. Successors are [`Module::successors`].
pub(crate) struct Cfg {
    /// Those that control can reach, in reverse postorder, and then the others.
    blocks: Vec<BlockId>,
    reachable: usize,
    ranks: BlockNumbers,
    predecessors: Adjacency<BlockId>,
    /// The ranks of the source and the target of each edge that control can reach.
    pub(super) edges: Vec<(usize, usize)>,
}

impl Cfg {
    /// An edge to a block outside the function is left out.
    pub(crate) fn new(module: &Module, function: FunctionId) -> Self {
        let mut placed = Vec::with_capacity(module.blocks.len().min(TYPICAL_BLOCKS));
        placed.extend(module.blocks_of(function));
        let mut ranks = BlockNumbers::new(&placed);
        if let [only] = placed[..]
            && module.successors(only).is_empty()
        {
            let predecessors = Adjacency::new(1, std::iter::empty());
            return Self { blocks: placed, reachable: 1, ranks, predecessors, edges: Vec::new() };
        }
        let mut edges = Vec::with_capacity(2 * placed.len().saturating_sub(1));
        for (source, &block) in placed.iter().enumerate() {
            let targets = module.successors(block).iter().filter_map(|&target| ranks.get(target));
            edges.extend(targets.map(|target| (source, target)));
        }

        let (mut order, mut reachable) = (Vec::new(), 0);
        if !placed.is_empty() {
            let walk = DepthFirst::walk(&Adjacency::new(placed.len(), edges.iter().copied()), 0);
            (reachable, order) = (walk.postorder.len(), walk.postorder);
            order.reverse();
            order.extend((0..placed.len()).filter(|&position| walk.parents[position].is_none()));
        }
        let mut rank_at = vec![0; placed.len()];
        order.iter().enumerate().for_each(|(rank, &position)| rank_at[position] = rank);

        let incoming = edges.iter().map(|&(source, target)| (rank_at[target], placed[source]));
        let predecessors = Adjacency::new(placed.len(), incoming);
        edges.iter_mut().for_each(|edge| *edge = (rank_at[edge.0], rank_at[edge.1]));
        edges.retain(|&(source, _)| source < reachable);
        let blocks = Vec::from_iter(order.iter().map(|&position| placed[position]));
        ranks.reorder(&blocks);
        Self { blocks, reachable, ranks, predecessors, edges }
    }

    /// The blocks that control can reach. Each follows its predecessors, except around a loop.
    pub(crate) fn reverse_postorder(&self) -> &[BlockId] {
        &self.blocks[..self.reachable]
    }

    pub(crate) fn unreachable_blocks(&self) -> &[BlockId] {
        &self.blocks[self.reachable..]
    }

    /// The block's place in reverse postorder, if control can reach it.
    #[inline]
    pub(crate) fn rank(&self, block: BlockId) -> Option<usize> {
        self.ranks.get(block).filter(|&rank| rank < self.reachable)
    }

    pub(crate) fn has_cycle(&self) -> bool {
        self.edges.iter().any(|&(source, target)| target <= source)
    }

    /// Whether an edge leads back to the block.
    pub(crate) fn is_loop_header(&self, block: BlockId) -> bool {
        let rank = self.rank(block);
        self.predecessors(block).iter().any(|&source| self.rank(source) >= rank)
    }

    pub(crate) fn is_reachable(&self, block: BlockId) -> bool {
        self.rank(block).is_some()
    }

    /// The source of each edge into the block, unreachable ones too, so a source may repeat.
    pub(crate) fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.ranks.get(block).map_or(&[], |rank| self.predecessors.of(rank))
    }
}
