//! Natural loops and how they nest.
//!
//! An edge to a block that dominates its source closes a loop. Loops are found innermost first,
//! by walking back from such edges. A finished loop then stands as its header, so that each edge
//! is walked once however deep the nest is.

use std::ops::{Index, Range};

use super::adjacency::{Adjacency, subtree_spans};
use super::{Cfg, Dominators, Edge};
use crate::ir::{BlockId, Id, Module};

pub(crate) type LoopId = Id<Loop>;

pub(crate) struct Loop {
    pub(crate) header: BlockId,
    pub(crate) parent: Option<LoopId>,
    /// Whether an edge leaves it.
    pub(crate) has_exit: bool,
}

pub(crate) struct Loops<'cfg> {
    cfg: &'cfg Cfg,
    /// Each loop before the one that holds it.
    loops: Vec<Loop>,
    /// For each loop, the run that it and the loops within it take in a walk of the nest.
    spans: Vec<Range<usize>>,
    /// By rank.
    innermost: Vec<Option<LoopId>>,
    /// The ranks of the blocks that each loop is the innermost of, by the start of its span.
    members: Adjacency<usize>,
    /// The source and target of an edge that closes a cycle which has a second way in.
    irreducible_edge: Option<(BlockId, BlockId)>,
}

impl<'cfg> Loops<'cfg> {
    pub(crate) fn new(cfg: &'cfg Cfg, dominators: &Dominators<'_>) -> Self {
        let blocks = cfg.reverse_postorder();
        let mut nest = Self {
            cfg,
            loops: Vec::new(),
            spans: Vec::new(),
            innermost: vec![None; blocks.len()],
            members: Adjacency::new(0, [].into_iter()),
            irreducible_edge: None,
        };
        let sources =
            |rank: usize| cfg.predecessors(blocks[rank]).iter().filter_map(|&from| cfg.rank(from));
        // A union-find forest: the header of the outermost finished loop stands for each block.
        let mut leaders: Vec<usize> = (0..blocks.len()).collect();
        let mut pending = Vec::new();
        for (rank, &header) in blocks.iter().enumerate().rev() {
            for source in sources(rank).filter(|&source| source >= rank) {
                match dominators.dominates(header, blocks[source]) {
                    true => pending.push(source),
                    false => nest.irreducible_edge = Some((blocks[source], header)),
                }
            }
            if pending.is_empty() {
                continue;
            }
            let id = LoopId::new(nest.loops.len());
            nest.loops.push(Loop { header, parent: None, has_exit: false });
            nest.innermost[rank] = Some(id);
            while let Some(member) = pending.pop() {
                let member = leader(&mut leaders, member);
                if member != rank {
                    leaders[member] = rank;
                    match nest.innermost[member] {
                        Some(inner) => nest.loops[inner.index()].parent = Some(id),
                        None => nest.innermost[member] = Some(id),
                    }
                    pending.extend(sources(member));
                }
            }
        }
        let parents: Vec<_> = nest.loops.iter().map(|each| each.parent.map(Id::index)).collect();
        nest.spans = subtree_spans(&Vec::from_iter((0..parents.len()).rev()), &parents);
        let members = nest.innermost.iter().enumerate();
        let members =
            members.filter_map(|(rank, id)| Some((nest.spans[(*id)?.index()].start, rank)));
        nest.members = Adjacency::new(parents.len(), members);
        nest.find_exits();
        nest
    }

    /// A loop has an exit if its blocks' successors do not all lie in its own span.
    fn find_exits(&mut self) {
        let mut reach = self.spans.clone();
        let widen = |run: &mut Range<usize>, other: Range<usize>| {
            *run = run.start.min(other.start)..run.end.max(other.end);
        };
        for &(source, target) in &self.cfg.edges {
            if let Some(from) = self.innermost[source] {
                let to = self.innermost[target];
                let place = to.map_or(self.loops.len(), |to| self.spans[to.index()].start);
                widen(&mut reach[from.index()], place..place + 1);
            }
        }
        for (index, each) in self.loops.iter_mut().enumerate() {
            each.has_exit = reach[index] != self.spans[index];
            if let Some(parent) = each.parent {
                let inner = reach[index].clone();
                widen(&mut reach[parent.index()], inner);
            }
        }
    }

    pub(crate) fn cfg(&self) -> &'cfg Cfg {
        self.cfg
    }

    /// Inner loops first. Their headers are in postorder.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (LoopId, &Loop)> {
        self.loops.iter().enumerate().map(|(index, each)| (LoopId::new(index), each))
    }

    pub(crate) fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[self.cfg.rank(block)?]
    }

    /// Whether the block is in the loop, or in one within it.
    pub(crate) fn contains(&self, outer: LoopId, block: BlockId) -> bool {
        let place = self.innermost(block).map(|inner| self.spans[inner.index()].start);
        place.is_some_and(|place| self.spans[outer.index()].contains(&place))
    }

    /// Whether there is no loop within it.
    pub(crate) fn is_innermost(&self, id: LoopId) -> bool {
        self.spans[id.index()].len() == 1
    }

    /// In reverse postorder, so the header is first. Those of the loops within it are included.
    pub(crate) fn blocks(&self, id: LoopId) -> Vec<BlockId> {
        let nest = self.spans[id.index()].clone();
        let mut ranks = Vec::from_iter(nest.flat_map(|place| self.members.of(place)).copied());
        ranks.sort_unstable();
        ranks.into_iter().map(|rank| self.cfg.reverse_postorder()[rank]).collect()
    }

    /// The source of each edge back to the header.
    pub(crate) fn latches(&self, id: LoopId) -> impl Iterator<Item = BlockId> {
        let sources = self.cfg.predecessors(self[id].header).iter().copied();
        sources.filter(move |&source| self.contains(id, source))
    }

    /// Each edge that leaves the loop.
    pub(crate) fn exits(&self, module: &Module, id: LoopId) -> Vec<Edge> {
        let edges = self.blocks(id).into_iter().flat_map(|source| module.edges_from(source));
        edges.filter(|edge| !self.contains(id, edge.target)).collect()
    }

    /// The source and target of an edge that makes the flow irreducible, if it is.
    pub(crate) fn irreducible_edge(&self) -> Option<(BlockId, BlockId)> {
        self.irreducible_edge
    }
}

impl Index<LoopId> for Loops<'_> {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.index()]
    }
}

fn leader(leaders: &mut [usize], mut node: usize) -> usize {
    while leaders[node] != node {
        leaders[node] = leaders[leaders[node]];
        node = leaders[node];
    }
    node
}
