//! Finds the blocks that need a phi for a variable: the iterated dominance frontier of its stores.
//!
//! Two things keep deep nests of loops linear. Whatever is stored in a loop gets a phi at the
//! loop's header, so the header's frontier stands for those of all its blocks. And a variable
//! that is set before every use needs no phi outside the blocks that this store dominates.

use smallvec::SmallVec;

use crate::Result;
use crate::ir::{BlockId, Cfg, Dominators, FastMap, FastSet, Loops};
use crate::support::limits::Limit;

type Blocks = SmallVec<[BlockId; 4]>;

pub(crate) struct PhiPlacer<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators<'a>,
    frontiers: FastMap<BlockId, Blocks>,
    steps: usize,
    /// Many variables that all change around many joins need more phis than their code has size.
    limit: Limit,
}

impl<'a> PhiPlacer<'a> {
    /// `size` is the function's number of instructions.
    pub(crate) fn new(cfg: &'a Cfg, dominators: &'a Dominators<'a>, size: usize) -> Result<Self> {
        let limit = crate::support::limits::phi_operands(size);
        let mut placer = Self { cfg, dominators, frontiers: FastMap::default(), steps: 0, limit };
        let loops = Loops::new(cfg, dominators);
        for &join in cfg.reverse_postorder().iter().filter(|&&at| cfg.predecessors(at).len() > 1) {
            let Some(top) = dominators.immediate(join) else { continue };
            for &predecessor in cfg.predecessors(join) {
                let mut runner = predecessor;
                while runner != top {
                    let header = loops.innermost(runner).map(|inner| loops[inner].header);
                    let lies_between =
                        |&at: &BlockId| at != join && at != top && dominators.dominates(top, at);
                    runner = header.filter(lies_between).unwrap_or(runner);
                    let frontier = placer.frontiers.entry(runner).or_default();
                    if frontier.last() == Some(&join) {
                        break;
                    }
                    frontier.push(join);
                    placer.spend(1)?;
                    runner = dominators.immediate(runner).unwrap_or(top);
                }
            }
        }
        Ok(placer)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.limit.check(self.steps + steps).map_err(|error| {
            error.with_help("set each variable where its life starts, or keep some in an array")
        })?;
        Ok(())
    }

    /// `scope`, if there is one, is a block whose store comes before every other access.
    pub(crate) fn blocks_for(
        &mut self,
        stores: &[BlockId],
        scope: Option<BlockId>,
    ) -> Result<Blocks> {
        let is_in_scope =
            |join| scope.is_none_or(|top| join != top && self.dominators.dominates(top, join));
        let (mut joins, mut seen, mut steps) = (Blocks::new(), FastSet::default(), 0);
        let mut pending = Blocks::from_slice(stores);
        while let Some(block) = pending.pop() {
            for &join in self.frontiers.get(&block).into_iter().flatten() {
                steps += 1;
                if is_in_scope(join) && seen.insert(join) {
                    steps += self.cfg.predecessors(join).len();
                    joins.push(join);
                    pending.push(join);
                }
            }
        }
        self.spend(steps)?;
        Ok(joins)
    }
}
