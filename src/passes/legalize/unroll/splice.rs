//! Puts the copies of a loop in its place, and leads their values to the code after it.

use crate::Result;
use crate::ir::{
    BlockId, Dominators, FastMap, FunctionId, InstructionId, Module, Position, Unrolling, Use,
    Value,
};
use crate::passes::clone::{Region, RegionCopy};
use crate::passes::legalize::mem2reg::promote_variables;

/// A loop's code, unrolled and not yet placed.
pub(super) struct Iterations {
    /// The phis that join the edges into the loop, where those disagree.
    pub(super) entering: Vec<InstructionId>,
    /// Each leads to the next. There is at least one.
    pub(super) copies: Vec<RegionCopy>,
}

/// Takes the loops of one round.
pub(super) struct Splicer<'a> {
    /// Of the function as it was.
    dominators: &'a Dominators<'a>,
    /// The copies of each loop that have an edge out of it.
    loops: Vec<Vec<RegionCopy>>,
    /// Which of them each original block belongs to.
    replaced: FastMap<BlockId, usize>,
    /// The block that each instruction of a header was in.
    header_code: FastMap<InstructionId, BlockId>,
}

/// What stands for a loop's value after the loop.
#[derive(Clone, Copy)]
enum Escaped {
    Value(Value),
    /// It differs between the ways out.
    Variable(InstructionId),
}

impl<'a> Splicer<'a> {
    pub(super) fn new(dominators: &'a Dominators<'a>) -> Self {
        let (loops, replaced, header_code) = Default::default();
        Self { dominators, loops, replaced, header_code }
    }

    pub(super) fn has_replaced(&self, block: BlockId) -> bool {
        self.replaced.contains_key(&block)
    }

    /// The header stays, emptied, so that the edges into the loop need no change.
    pub(super) fn splice(&mut self, module: &mut Module, region: &Region, iterations: Iterations) {
        let Iterations { entering, mut copies } = iterations;
        let header = region.blocks[0];
        copies.iter().fold(header, |last, copy| copy.place_after(module, last));
        let ends_once = copies.iter().rev().skip(1).all(|copy| copy.exits.is_empty());
        let each = copies.iter().map(|copy| (&copy.blocks[..], &copy.values));
        module.note_unrolling(header, each, ends_once);
        update_exit_phis(module, region, &copies);
        for id in Vec::from_iter(module.instructions_of(header)) {
            module.remove(id);
            self.header_code.insert(id, header);
        }
        entering.into_iter().for_each(|phi| module.append(header, phi));
        module.emit_jump(Position::End(header), copies[0].blocks[0]);
        module[header].unrolling = Unrolling::Allowed;
        region.blocks[1..].iter().for_each(|&block| module.remove_block(block));
        self.replaced.extend(region.blocks.iter().map(|&block| (block, self.loops.len())));
        copies.retain(|copy| !copy.exits.is_empty());
        self.loops.push(copies);
    }

    /// The block and the loop that an instruction has left the function with.
    fn origin(&self, module: &Module, id: InstructionId) -> Option<(BlockId, usize)> {
        let block = match module.parent_block(id) {
            Some(block) => module.parent_function(block).is_none().then_some(block)?,
            None => *self.header_code.get(&id)?,
        };
        Some((block, *self.replaced.get(&block)?))
    }

    /// Replaces each use of an original instruction. Returns whether there was a loop.
    pub(super) fn finish(self, module: &mut Module, function: FunctionId) -> Result<bool> {
        if self.loops.is_empty() {
            return Ok(false);
        }
        module.remove_unreachable_blocks(function);
        let (mut escaped, mut variables) = (FastMap::default(), Vec::new());
        let mut users = Vec::from_iter(module.body(function));
        while let Some(user) = users.pop() {
            for operand in 0..module[user].operands.len() {
                // One loop's result can be an earlier one's.
                while let Value::Instruction(id) = module.operands(user)[operand]
                    && let Some((block, index)) = self.origin(module, id)
                {
                    let result = *escaped.entry(id).or_insert_with(|| {
                        let result = self.escape(module, function, id, block, index, &mut users);
                        if let Escaped::Variable(variable) = result {
                            variables.push(variable);
                        }
                        result
                    });
                    match result {
                        Escaped::Value(value) => module.operands_mut(user)[operand] = value,
                        Escaped::Variable(variable) => {
                            module.load_operand(Use { user, operand }, variable, module[id].ty);
                        }
                    }
                }
            }
        }
        if !variables.is_empty() {
            promote_variables(module, function, &variables)?;
        }
        module.note_loop_results(escaped.into_iter().map(|(id, result)| match result {
            Escaped::Value(value) => (id, value),
            Escaped::Variable(variable) => (id, Value::Instruction(variable)),
        }));
        Ok(true)
    }

    /// Adds the stores that it makes to `users`.
    fn escape(
        &self,
        module: &mut Module,
        function: FunctionId,
        id: InstructionId,
        block: BlockId,
        index: usize,
        users: &mut Vec<InstructionId>,
    ) -> Escaped {
        let mut results = Vec::new();
        for copy in &self.loops[index] {
            let exits = copy.exits.iter();
            let exits = exits.filter(|exit| self.dominators.dominates(block, exit.original.source));
            let value = copy.values.get(&Value::Instruction(id));
            results.extend(exits.filter_map(|exit| Some((exit.source, *value?))));
        }
        let Some(&(_, first)) = results.first() else {
            return Escaped::Value(module.undef(module[id].ty));
        };
        let differs = results.iter().any(|&(_, other)| other != first);
        let Some(variable) =
            differs.then(|| module.add_variable(function, module[id].ty)).flatten()
        else {
            return Escaped::Value(first);
        };
        for (source, value) in results {
            users.push(module.emit_store(module.end_of(source), variable, value));
        }
        Escaped::Variable(variable)
    }
}

/// Gives the phis after the loop a value for each copy of an edge.
fn update_exit_phis(module: &mut Module, region: &Region, copies: &[RegionCopy]) {
    let mut targets = FastMap::<BlockId, Vec<_>>::default();
    for copy in copies {
        copy.exits
            .iter()
            .for_each(|exit| targets.entry(exit.original.target).or_default().push((copy, exit)));
    }
    let originals =
        region.blocks.iter().flat_map(|&block| module.successors(block).iter().copied());
    let mut originals = Vec::from_iter(originals.filter(|&target| !region.contains(target)));
    originals.sort_unstable();
    originals.dedup();
    for target in originals {
        for phi in Vec::from_iter(module.phis(target)) {
            let (inner, mut incoming): (Vec<_>, Vec<_>) =
                module.incoming(phi).partition(|&(source, _)| region.contains(source));
            let inner = FastMap::from_iter(inner);
            for (copy, exit) in targets.get(&target).into_iter().flatten() {
                let value = inner.get(&exit.original.source);
                incoming.extend(value.map(|&value| (exit.source, copy.value(module, value))));
            }
            module.set_incoming(phi, &incoming);
        }
    }
}
