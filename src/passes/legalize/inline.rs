//! Inlining.
//!
//! Calls are expanded from the top down, within the functions that stay, so the work is the size
//! of the result. That size is known from the call graph before anything is copied.

use super::global_dce::definitions;
use crate::ir::{
    AttributeKind, BlockId, FastMap, FastSet, FunctionId, InstructionId, Linkage, List, Module,
    Notes, Op, Position, Type, Value,
};
use crate::passes::pointers::gather_allocas;
use crate::support::limits::INLINED_INSTRUCTIONS;
use crate::{Error, Result};

pub(crate) struct Inliner {
    /// Those whose bodies stay: entries, a library's exports, and what must not be inlined.
    roots: Vec<FunctionId>,
    /// Every function that can run, each after those that it calls.
    order: Vec<FunctionId>,
    /// By function: whether calls of it are inlined, and how many there are.
    is_inlined: Vec<bool>,
    call_counts: Vec<usize>,
}

impl Inliner {
    /// Recursion is an error.
    pub(crate) fn new(module: &Module, entries: &[FunctionId], is_library: bool) -> Result<Self> {
        let constructors = FastSet::from_iter(module.constructors());
        let is_exported = |id: FunctionId| {
            let is_internal =
                matches!(module[id].symbol.linkage, Linkage::Internal | Linkage::Private);
            is_library && (!is_internal || constructors.contains(&id))
        };
        let is_inlined = Vec::from_iter(module.functions.ids().map(|id| {
            module.entry_block(id).is_some()
                && !is_exported(id)
                && !module.has_function_flag(id, AttributeKind::NO_INLINE)
        }));
        let entries = FastSet::from_iter(entries.iter().copied());
        let roots =
            definitions(module).filter(|id| entries.contains(id) || !is_inlined[id.index()]);
        let (roots, call_counts) = (roots.collect(), vec![0; is_inlined.len()]);
        let mut inliner = Self { roots, order: Vec::new(), is_inlined, call_counts };
        inliner.walk_calls(module)?;
        Ok(inliner)
    }

    fn walk_calls(&mut self, module: &Module) -> Result<()> {
        #[derive(Clone, Copy)]
        enum State {
            Unseen,
            OnPath,
            Done,
        }
        let callees = |caller| module.body(caller).filter_map(|id| Some(module.call(id)?.0));
        let mut states = vec![State::Unseen; module.functions.len()];
        for &root in &self.roots {
            let mut path = Vec::new();
            let mut next = Some(root);
            loop {
                match next.map(|function| (function, states[function.index()])) {
                    Some((function, State::Unseen)) => {
                        states[function.index()] = State::OnPath;
                        path.push((function, callees(function)));
                    }
                    Some((function, State::OnPath)) => {
                        let callers = path.iter().map(|&(caller, _)| caller);
                        let cycle = callers.skip_while(|&caller| caller != function);
                        return Err(recursion(module, cycle.chain([function])));
                    }
                    Some((_, State::Done)) => {}
                    None => {
                        if let Some((function, _)) = path.pop() {
                            states[function.index()] = State::Done;
                            self.order.push(function);
                        }
                    }
                }
                let Some((_, rest)) = path.last_mut() else { break };
                next = rest.next().inspect(|callee| self.call_counts[callee.index()] += 1);
            }
        }
        Ok(())
    }

    /// The functions that will be copied more than once.
    pub(crate) fn copied_often(&self) -> impl Iterator<Item = FunctionId> {
        let is_shared = |id: &FunctionId| self.call_counts[id.index()] > 1;
        self.order.iter().copied().filter(move |id| self.is_inlined[id.index()] && is_shared(id))
    }

    fn inlined_callee(&self, module: &Module, call: InstructionId) -> Option<FunctionId> {
        module.call(call).map(|(callee, _)| callee).filter(|callee| self.is_inlined[callee.index()])
    }

    /// Gives the functions whose bodies stay.
    pub(crate) fn inline_all(self, module: &mut Module) -> Result<Vec<FunctionId>> {
        let (mut sizes, mut growths) =
            (vec![0usize; self.is_inlined.len()], vec![0usize; self.is_inlined.len()]);
        for &function in &self.order {
            let callees = module.body(function).filter_map(|id| self.inlined_callee(module, id));
            let growth = callees.map(|callee| sizes[callee.index()]).fold(0, usize::saturating_add);
            growths[function.index()] = growth;
            sizes[function.index()] = growth.saturating_add(module.body(function).count());
        }
        let growth = self.roots.iter().map(|root| growths[root.index()]);
        INLINED_INSTRUCTIONS.check(growth.fold(0, usize::saturating_add)).map_err(|error| {
            error.with_help(
                "every call is replaced by its function's code: call from a loop instead",
            )
        })?;
        for &root in self.roots.iter().filter(|root| growths[root.index()] > 0) {
            self.inline_into(module, root);
        }
        Ok(self.roots)
    }

    fn inline_into(&self, module: &mut Module, root: FunctionId) {
        let mut pending = Vec::from_iter(module.blocks_of(root));
        // For each block that was split, the one that has its terminator now.
        let mut last_parts = FastMap::default();
        while let Some(block) = pending.pop() {
            let calls = module.instructions_of(block);
            let calls = calls.filter_map(|id| Some((id, self.inlined_callee(module, id)?)));
            // From the end backwards, each instruction moves once.
            for (call, callee) in Vec::from_iter(calls).into_iter().rev() {
                let Some(first) = module.next_instruction(call) else { continue };
                let rest = module.split_block(first);
                last_parts.entry(block).or_insert(rest);
                pending.extend(expand(module, call, callee, block, rest));
            }
        }
        module.rename_incoming(root, &last_parts);
        module.resolve_aliases(root);
        module.remove_unreachable_blocks(root);
        gather_allocas(module, root);
    }
}

fn recursion(module: &Module, cycle: impl Iterator<Item = FunctionId>) -> Error {
    let names =
        Vec::from_iter(cycle.map(|id| format!("{:?}", module.text(module[id].symbol.name))));
    Error::invalid(format!("the code is recursive: {}", names.join(" calls ")))
        .with_help("a shader has no call stack: use a loop")
}

/// Replaces `call`, which ends `block`, by a copy of `callee` that returns to `rest`. Gives the
/// new blocks.
fn expand(
    module: &mut Module,
    call: InstructionId,
    callee: FunctionId,
    block: BlockId,
    rest: BlockId,
) -> Vec<BlockId> {
    let parameters = module[module[callee].arguments].iter().copied().map(Value::Argument);
    let mut values = FastMap::from_iter(parameters.zip(module.operands(call)[1..].iter().copied()));
    let (mut blocks, mut new_blocks, mut copies) = (FastMap::default(), Vec::new(), Vec::new());
    // A line of the callee would name a scope of another function, so copies take the call's.
    let location = module.notes(call).location;
    for original in Vec::from_iter(module.blocks_of(callee)) {
        let copy = module.add_block();
        module[copy].name = module[original].name;
        module.insert_block_after(new_blocks.last().copied().unwrap_or(block), copy);
        blocks.insert(original, copy);
        new_blocks.push(copy);
        let mut next = module.first_instruction(original);
        while let Some(source) = next {
            next = module.next_instruction(source);
            let instruction = module.add_instruction(module[source].op, module[source].ty, []);
            module.append(copy, instruction);
            module[instruction].source = module[source].source;
            let attachments = module.notes(source).attachments;
            if location.is_some() || !attachments.is_empty() {
                *module.notes_mut(instruction) = Notes { name: List::EMPTY, location, attachments };
            }
            values.insert(Value::Instruction(source), Value::Instruction(instruction));
            copies.push((source, instruction));
        }
    }

    let (mut results, mut operands) = (Vec::new(), Vec::new());
    for (source, copy) in copies {
        let renamed = |operand: &Value| values.get(operand).copied().unwrap_or(*operand);
        operands.extend(module.operands(source).iter().map(renamed));
        let mut op = module[source].op;
        if let Op::Phi { blocks: list }
        | Op::Branch { targets: list }
        | Op::Switch { targets: list } = &mut op
        {
            let renamed = Vec::from_iter(module[*list].iter().filter_map(|old| blocks.get(old)));
            *list = module.add_list(renamed.into_iter().copied());
        } else if op == Op::Return {
            results.extend(module.parent_block(copy).zip(operands.pop()));
            op = Op::Branch { targets: module.add_list([rest]) };
        }
        module[copy].op = op;
        module[copy].operands = module.add_list(operands.drain(..));
    }

    module.emit_jump(Position::After(call), new_blocks.first().copied().unwrap_or(rest));
    let ty = module[call].ty;
    match results[..] {
        _ if module[ty] == Type::Void => module.remove(call),
        [(_, result)] => module.replace(call, result),
        _ => {
            module.insert(Position::Start(rest), call);
            module.set_incoming(call, &results);
            module.notes_mut(call).attachments = List::EMPTY;
        }
    }
    new_blocks
}
