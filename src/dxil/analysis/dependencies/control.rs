//! Control dependence: which branches decide whether a block runs, and what a phi gives.

use crate::ir::{BlockId, Cfg, Dominators, FastMap, InstructionId, Module, Value};

/// The steps along the dominator trees that a function may take for each of its instructions.
const STEPS_PER_INSTRUCTION: usize = 64;

/// Each method returns `None` once the steps are used up.
pub(super) struct Control<'a> {
    module: &'a Module,
    dominators: Dominators<'a>,
    post_dominators: Dominators<'a>,
    steps_left: usize,
}

impl<'a> Control<'a> {
    pub(super) fn new(module: &'a Module, cfg: &'a Cfg, instructions: usize) -> Self {
        Self {
            module,
            dominators: Dominators::new(cfg),
            post_dominators: Dominators::post(cfg),
            steps_left: instructions.saturating_mul(STEPS_PER_INSTRUCTION),
        }
    }

    fn step(&mut self) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(())
    }

    /// The blocks that are certain to run after one target of the block's branch, but not after
    /// the block itself.
    pub(super) fn blocks_decided_by(&mut self, block: BlockId) -> Option<Vec<BlockId>> {
        let join = self.post_dominators.immediate(block);
        let mut decided = Vec::new();
        for &target in self.module.successors(block) {
            let mut next = Some(target);
            while let Some(current) = next.filter(|_| next != join) {
                self.step()?;
                decided.push(current);
                next = self.post_dominators.immediate(current);
            }
        }
        Some(decided)
    }

    /// A constant has no block of its own to tell which branches chose it. For each constant of a
    /// phi, this returns the highest dominator of its edge that no other value claims.
    pub(super) fn origins_of_constants(
        &mut self,
        phi: InstructionId,
        block: BlockId,
    ) -> Option<Vec<BlockId>> {
        let module = self.module;
        let is_constant = |value| !matches!(value, Value::Instruction(_) | Value::Argument(_));
        if !module.operands(phi).iter().copied().any(is_constant) {
            return Some(Vec::new());
        }
        let is_same = |claim: Option<Value>, value: Value| match (claim, value) {
            (Some(Value::Constant(one)), Value::Constant(other)) => module[one] == module[other],
            _ => claim == Some(value),
        };
        // All the edges meet at `top`. A block that two values claim has `None`.
        let top = self.dominators.immediate(block);
        let mut claims = FastMap::default();
        module
            .incoming(phi)
            .for_each(|(source, value)| _ = claims.entry(source).or_insert(Some(value)));
        for (source, value) in module.incoming(phi) {
            let definition = value.as_instruction().and_then(|id| module.parent_block(id));
            let mut current = source;
            while Some(current) != definition && Some(current) != top {
                self.step()?;
                let Some(parent) = self.dominators.immediate(current) else { break };
                current = parent;
                if let Some(claim) = claims.get_mut(&current) {
                    let are_constants = is_constant(value) && claim.is_some_and(is_constant);
                    *claim = claim.filter(|_| are_constants || is_same(*claim, value));
                    break;
                }
                claims.insert(current, Some(value));
            }
        }

        let mut origins = Vec::new();
        for (source, value) in module.incoming(phi).filter(|&(_, value)| is_constant(value)) {
            let is_claimed =
                |at: &BlockId| claims.get(at).is_some_and(|&claim| is_same(claim, value));
            let mut origin = source;
            while let Some(parent) = self.dominators.immediate(origin).filter(is_claimed)
                && is_claimed(&origin)
            {
                self.step()?;
                origin = parent;
            }
            // A constant that claims `top` is the default from the function's start.
            if Some(origin) != top || !is_claimed(&origin) {
                origins.push(origin);
            }
        }
        Some(origins)
    }
}
