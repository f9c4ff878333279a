//! Dominators and post-dominators, by Lengauer and Tarjan's method.
//!
//! A node's semidominator is the earliest node, in depth-first preorder, from which a path leads
//! to it through later nodes alone. Semidominators are found from the last node backwards, in a
//! forest whose paths are compressed, and the dominators follow from them in one more pass.

use std::ops::Range;

use super::Cfg;
use super::adjacency::{Adjacency, DepthFirst, subtree_spans};
use crate::ir::BlockId;

/// The tree of dominators, or of post-dominators, over the blocks that control can reach.
pub(crate) struct Dominators<'cfg> {
    cfg: &'cfg Cfg,
    /// By rank, as are the spans. Post-dominators have one more node, which every exit leads to.
    parents: Vec<Option<usize>>,
    spans: Vec<Range<usize>>,
}

impl<'cfg> Dominators<'cfg> {
    pub(crate) fn new(cfg: &'cfg Cfg) -> Self {
        Self::of_graph(cfg, cfg.reverse_postorder().len().max(1), &cfg.edges, 0)
    }

    /// Post-dominators. A block from which no path leaves the function is not in the tree.
    pub(crate) fn post(cfg: &'cfg Cfg) -> Self {
        let exit = cfg.reverse_postorder().len();
        let mut is_exit = vec![true; exit];
        cfg.edges.iter().for_each(|&(source, _)| is_exit[source] = false);
        let exits = (0..exit).filter(|&rank| is_exit[rank]).map(|rank| (exit, rank));
        let reversed = cfg.edges.iter().map(|&(source, target)| (target, source));
        Self::of_graph(cfg, exit + 1, &reversed.chain(exits).collect::<Vec<_>>(), exit)
    }

    fn of_graph(cfg: &'cfg Cfg, nodes: usize, edges: &[(usize, usize)], root: usize) -> Self {
        if nodes == 1 {
            return Self { cfg, parents: vec![None], spans: Vec::from_iter(std::iter::once(0..1)) };
        }
        let walk = DepthFirst::walk(&Adjacency::new(nodes, edges.iter().copied()), root);
        let incoming = edges.iter().map(|&(source, target)| (target, source));
        let parents = immediate_dominators(&walk, &Adjacency::new(nodes, incoming));
        Self { cfg, spans: subtree_spans(&walk.preorder, &parents), parents }
    }

    /// The nearest block, other than itself, that dominates this one.
    pub(crate) fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.cfg.reverse_postorder().get(self.parents[self.cfg.rank(block)?]?).copied()
    }

    /// A block dominates itself. False if either block is not in the tree.
    pub(crate) fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let span = self.span(below);
        !span.is_empty() && (above == below || self.span(above).contains(&span.start))
    }

    /// The run that a block and those that it dominates take in [`preorder`](Self::preorder).
    pub(crate) fn span(&self, block: BlockId) -> Range<usize> {
        self.cfg.rank(block).map_or(0..0, |rank| self.spans[rank].clone())
    }

    /// Each block, followed by all those that it dominates.
    pub(crate) fn preorder(&self) -> Vec<BlockId> {
        let mut slots = vec![None; self.spans.len()];
        for (&block, span) in self.cfg.reverse_postorder().iter().zip(&self.spans) {
            if !span.is_empty() {
                slots[span.start] = Some(block);
            }
        }
        slots.into_iter().flatten().collect()
    }
}

fn immediate_dominators(walk: &DepthFirst, predecessors: &Adjacency<usize>) -> Vec<Option<usize>> {
    // From here on a node is its place in preorder.
    let count = walk.preorder.len();
    let mut places = vec![None; walk.parents.len()];
    walk.preorder.iter().enumerate().for_each(|(place, &node)| places[node] = Some(place));
    let parent_of = |node: usize| walk.parents[walk.preorder[node]].and_then(|from| places[from]);

    let mut forest = Forest::new(count);
    let mut dominators = vec![0; count];
    // For each node, a linked list of those that have it as their semidominator.
    let (mut waiting, mut next_waiting) = (vec![None; count], vec![None; count]);
    for node in (1..count).rev() {
        for source in predecessors.of(walk.preorder[node]).iter().filter_map(|&from| places[from]) {
            let best = forest.earliest_on_path(source);
            forest.semidominators[node] =
                forest.semidominators[node].min(forest.semidominators[best]);
        }
        next_waiting[node] = waiting[forest.semidominators[node]].replace(node);
        let parent = parent_of(node).unwrap_or(0);
        forest.ancestors[node] = Some(parent);
        while let Some(waiter) = waiting[parent] {
            waiting[parent] = next_waiting[waiter];
            let best = forest.earliest_on_path(waiter);
            let is_bypassed = forest.semidominators[best] < forest.semidominators[waiter];
            dominators[waiter] = if is_bypassed { best } else { parent };
        }
    }

    let mut by_node = vec![None; walk.parents.len()];
    for node in 1..count {
        if dominators[node] != forest.semidominators[node] {
            dominators[node] = dominators[dominators[node]];
        }
        by_node[walk.preorder[node]] = Some(walk.preorder[dominators[node]]);
    }
    by_node
}

/// The part of the depth-first tree that has been worked on.
struct Forest {
    semidominators: Vec<usize>,
    ancestors: Vec<Option<usize>>,
    /// The node with the earliest semidominator among those that the link to the ancestor skips.
    earliest: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    fn new(count: usize) -> Self {
        let (semidominators, earliest) = ((0..count).collect(), (0..count).collect());
        Self { semidominators, ancestors: vec![None; count], earliest, path: Vec::new() }
    }

    /// The node with the earliest semidominator from `start` up to, and without, its root.
    fn earliest_on_path(&mut self, start: usize) -> usize {
        let mut node = start;
        while let Some(ancestor) = self.ancestors[node].filter(|&up| self.ancestors[up].is_some()) {
            self.path.push((node, ancestor));
            node = ancestor;
        }
        while let Some((node, ancestor)) = self.path.pop() {
            let (own, inherited) = (self.earliest[node], self.earliest[ancestor]);
            if self.semidominators[inherited] < self.semidominators[own] {
                self.earliest[node] = inherited;
            }
            self.ancestors[node] = self.ancestors[ancestor];
        }
        self.earliest[start]
    }
}
