//! The order, predecessors and dominators of the blocks that control can reach.

use std::ops::Range;

use crate::builder::body::{Body, FIRST_BLOCK};

pub(super) struct Graph {
    /// Reverse postorder: a block follows its predecessors, except around a loop.
    pub(super) order: Vec<usize>,
    /// For each block, once for each edge.
    pub(super) predecessors: Vec<Vec<usize>>,
    /// Each block's place in `order`.
    ranks: Vec<Option<usize>>,
    /// By rank, the run that a block and those that it dominates take in a walk of the tree.
    spans: Vec<Range<usize>>,
}

impl Graph {
    pub(super) fn new(body: &Body) -> Self {
        let order = reverse_postorder(body);
        let mut ranks = vec![None; body.blocks.len()];
        let mut predecessors = vec![Vec::new(); body.blocks.len()];
        for (rank, &block) in order.iter().enumerate() {
            ranks[block] = Some(rank);
            body.successors(block).iter().for_each(|&target| predecessors[target].push(block));
        }
        let mut graph = Self { order, predecessors, ranks, spans: Vec::new() };
        graph.spans = spans(&graph.immediate_dominators());
        graph
    }

    pub(super) fn reaches(&self, block: usize) -> bool {
        self.ranks[block].is_some()
    }

    pub(super) fn goes_back(&self, from: usize, to: usize) -> bool {
        self.ranks[to] <= self.ranks[from]
    }

    pub(super) fn dominates(&self, above: usize, below: usize) -> bool {
        let ranks = self.ranks[above].zip(self.ranks[below]);
        ranks.is_some_and(|(above, below)| self.spans[above].contains(&self.spans[below].start))
    }

    /// By rank. Edges that go back change nothing in a reducible graph, and any other is refused,
    /// so one pass of Cooper, Harvey and Kennedy's method is enough.
    fn immediate_dominators(&self) -> Vec<usize> {
        let mut parents = vec![0; self.order.len()];
        for (rank, &block) in self.order.iter().enumerate() {
            // Latest first, so that a chain of blocks which all leave for this one is climbed once.
            let sources = self.predecessors[block].iter().rev().filter_map(|&it| self.ranks[it]);
            let common = sources.filter(|&source| source < rank).reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (parents[a.max(b)], a.min(b));
                }
                a
            });
            parents[rank] = common.unwrap_or(0);
        }
        parents
    }
}

fn reverse_postorder(body: &Body) -> Vec<usize> {
    let mut is_seen = vec![false; body.blocks.len()];
    // The last target is walked first, so that the first one ends up next to its branch.
    let visit = |block| (block, body.successors(block).iter().rev());
    let (mut path, mut order) = (vec![visit(FIRST_BLOCK)], Vec::new());
    while let Some((block, targets)) = path.last_mut() {
        match targets.find(|&&target| !std::mem::replace(&mut is_seen[target], true)) {
            Some(&target) => path.push(visit(target)),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Numbers a tree in which each node comes after its parent, so that a subtree is one run.
fn spans(parents: &[usize]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    (1..parents.len()).rev().for_each(|node| sizes[parents[node]] += sizes[node]);
    // Each run grows as the node's children are placed.
    let mut spans = vec![0..1; parents.len()];
    for node in 1..parents.len() {
        let start = spans[parents[node]].end;
        spans[parents[node]].end += sizes[node];
        spans[node] = start..start + 1;
    }
    spans
}
