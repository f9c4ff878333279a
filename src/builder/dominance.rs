//! The dominator tree of a function, as far as it is known while the function is being written.
//!
//! The higher layer enters a block only once every forward edge to it exists, so that block's
//! immediate dominator is the common ancestor of its predecessors. Of a block that the lower layer
//! enters, only the first block is known to dominate it.

pub(super) const FIRST_BLOCK: usize = 0;

#[derive(Clone, Copy, Default)]
struct Node {
    /// Until the block is entered, the common ancestor of the predecessors so far.
    dominator: Option<usize>,
    /// `None` until the block is entered.
    depth: Option<usize>,
    is_dead: bool,
    is_sealed: bool,
}

/// Blocks are numbered in the order that they were made.
pub(super) struct Dominance {
    nodes: Vec<Node>,
    /// The current block after its dominators.
    path: Vec<usize>,
}

impl Dominance {
    pub(super) fn new() -> Self {
        Self { nodes: Vec::new(), path: vec![FIRST_BLOCK] }
    }

    pub(super) fn add_block(&mut self) {
        let depth = self.nodes.is_empty().then_some(0);
        self.nodes.push(Node { depth, ..Node::default() });
    }

    pub(super) fn dominates_current(&self, block: usize) -> bool {
        self.nodes[block].depth.is_some_and(|depth| self.path.get(depth) == Some(&block))
    }

    /// Whether it is certain that control never gets there.
    pub(super) fn is_dead(&self, block: usize) -> bool {
        self.nodes[block].is_dead
    }

    /// Whether code in it may rely on the edges that it has.
    pub(super) fn is_sealed(&self, block: usize) -> bool {
        self.nodes[block].is_sealed
    }

    pub(super) fn add_edge(&mut self, source: usize, target: usize) {
        if self.nodes[source].is_dead || self.nodes[target].depth.is_some() {
            return;
        }
        let common = match self.nodes[target].dominator {
            None => source,
            Some(so_far) => {
                let both = [so_far, source].map(|block| self.nearest_on_path(block));
                both.into_iter().min_by_key(|&block| self.nodes[block].depth).unwrap_or(FIRST_BLOCK)
            }
        };
        self.nodes[target].dominator = Some(common);
    }

    /// Enters a block that gets no more edges, except from the end of a loop that it starts.
    pub(super) fn enter_sealed(&mut self, block: usize) {
        let (current, node) = (self.path.last().copied(), &mut self.nodes[block]);
        if node.depth.is_none() {
            // Dead code may use whatever the code before it could.
            (node.is_dead, node.is_sealed) = (node.dominator.is_none(), true);
            node.dominator = node.dominator.or(current);
        }
        self.enter(block);
    }

    /// Enters a block that may get any edge later.
    pub(super) fn enter_unsealed(&mut self, block: usize) {
        if self.nodes[block].depth.is_none() {
            self.nodes[block].dominator = Some(FIRST_BLOCK);
        }
        self.enter(block);
    }

    fn enter(&mut self, block: usize) {
        let dominator = self.nodes[block].dominator.and_then(|it| self.nodes[it].depth);
        let depth = *self.nodes[block].depth.get_or_insert(dominator.map_or(0, |it| it + 1));
        self.path.resize(depth + 1, FIRST_BLOCK);
        let mut next = Some(block);
        while let Some(ancestor) = next.filter(|&it| !self.dominates_current(it)) {
            self.path[self.nodes[ancestor].depth.unwrap_or(0)] = ancestor;
            next = self.nodes[ancestor].dominator;
        }
    }

    fn nearest_on_path(&self, mut block: usize) -> usize {
        while !self.dominates_current(block) {
            block = self.nodes[block].dominator.unwrap_or(FIRST_BLOCK);
        }
        block
    }
}
