//! The shape of a function's body: terminators, phis, and definitions that dominate their uses.

use std::ops::Range;

use super::attributes;
use super::metadata;
use super::typing;
use super::verifier::{Verdict, Verifier, require};
use crate::ir::{
    Argument, Block, BlockId, Cfg, Dominators, FunctionId, InstructionId, Module, Op, SideTable,
    Type, Value,
};

pub(super) fn check<'a>(verifier: &'a Verifier<'a>) {
    let module = verifier.module;
    let mut walk = Walk {
        verifier,
        module,
        is_visited: vec![false; module.instructions.len()],
        spans: SideTable::default(),
        owners: SideTable::default(),
        predecessors: Vec::new(),
        incoming: Vec::new(),
    };
    for (function, _) in module.functions.iter().filter(|(_, function)| function.is_definition) {
        walk.function(function);
    }
}

struct Walk<'a> {
    verifier: &'a Verifier<'a>,
    module: &'a Module,
    /// For each instruction of the module.
    is_visited: Vec<bool>,
    /// See [`Dominators::span`]. It is empty for a block that control cannot reach.
    spans: SideTable<Block, Range<usize>>,
    owners: SideTable<Argument, Option<FunctionId>>,
    // Sorted, and kept here only to reuse their memory.
    predecessors: Vec<BlockId>,
    incoming: Vec<(BlockId, Value)>,
}

impl Walk<'_> {
    fn function(&mut self, function: FunctionId) {
        let (module, verifier) = (self.module, self.verifier);
        let Some(entry) = module.entry_block(function) else {
            return verifier.report(function, Err("the function is defined, and has no blocks"));
        };
        for &argument in &module[module[function].arguments] {
            self.owners[argument] = Some(function);
        }
        if module.next_block(entry).is_none() && module.successors(entry).is_empty() {
            self.spans[entry] = 0..1;
            return self.block(function, entry, &[]);
        }

        let cfg = Cfg::new(module, function);
        let dominators = Dominators::new(&cfg);
        for &block in cfg.reverse_postorder() {
            self.spans[block] = dominators.span(block);
        }
        let is_never_target = cfg.predecessors(entry).is_empty();
        verifier.report(entry, require(is_never_target, "a branch leads to the entry block"));
        for block in module.blocks_of(function) {
            self.block(function, block, cfg.predecessors(block));
        }
    }

    fn block(&mut self, function: FunctionId, block: BlockId, predecessors: &[BlockId]) {
        let (module, verifier) = (self.module, self.verifier);
        let is_closed = module.terminator(block).is_some();
        verifier.report(block, require(is_closed, "the block does not end in a terminator"));
        self.predecessors.clear();
        let mut is_among_phis = true;
        for id in module.instructions_of(block) {
            if verifier.findings.is_full() {
                return;
            }
            let op = module[id].op;
            let placement = match op {
                Op::Phi { .. } if is_among_phis => self.phi(id, predecessors),
                Op::Phi { .. } => Err("a phi follows an instruction that is no phi"),
                _ if op.is_terminator() => self.terminator(function, id),
                _ => Ok(()),
            };
            is_among_phis &= matches!(op, Op::Phi { .. });
            verifier.report(id, placement);
            verifier.report(id, self.operands(function, block, id));
            verifier.report(id, typing::check_instruction(verifier, function, id));
            if let Op::Call { attributes: Some(list), .. } = op {
                verifier.report(id, attributes::check_call(verifier, id, list));
            }
            if module.has_notes(id) {
                self.notes(id);
            }
            self.is_visited[id.index()] = true;
        }
    }

    fn notes(&self, id: InstructionId) {
        let (module, verifier) = (self.module, self.verifier);
        let notes = module.notes(id);
        let names_nothing = !notes.name.is_empty() && module[module[id].ty] == Type::Void;
        verifier.report(id, require(!names_nothing, "it has a name, and gives no value"));
        for attachment in &module[notes.attachments] {
            verifier.report(id, metadata::check_attachment(verifier, id, attachment));
        }
    }

    fn terminator(&self, function: FunctionId, id: InstructionId) -> Verdict {
        let module = self.module;
        require(module.next_instruction(id).is_none(), "a terminator is not last in its block")?;
        let mut targets = module[module[id].op.successors()].iter();
        let is_local = targets.all(|&target| module.parent_function(target) == Some(function));
        require(is_local, "it branches to a block that is not in the function")
    }

    /// A phi needs one entry for each edge into its block, and the same value for parallel edges.
    fn phi(&mut self, phi: InstructionId, predecessors: &[BlockId]) -> Verdict {
        let module = self.module;
        let blocks = &module[module[phi].op.incoming_blocks()];
        require(!blocks.is_empty(), "the phi has no entries")?;
        require(
            blocks.len() == predecessors.len() && blocks.len() == module.operands(phi).len(),
            "the phi does not have one entry for each edge into its block",
        )?;
        if self.predecessors.is_empty() {
            self.predecessors.extend(predecessors);
            self.predecessors.sort_unstable();
        }
        self.incoming.clear();
        self.incoming.extend(module.incoming(phi));
        self.incoming.sort_unstable_by_key(|&(block, _)| block);
        require(
            self.incoming.iter().map(|(block, _)| block).eq(&self.predecessors),
            "the phi's blocks are not the predecessors of its own",
        )?;
        let conflicts = |pair: &[(BlockId, Value)]| match *pair {
            [(block, value), (next_block, next_value)] => {
                block == next_block && differ(module, value, next_value)
            }
            _ => false,
        };
        require(!self.incoming.windows(2).any(conflicts), "the phi has two values for one block")
    }

    fn operands(&self, function: FunctionId, block: BlockId, user: InstructionId) -> Verdict {
        let module = self.module;
        let op = module[user].op;
        for (position, &operand) in module.operands(user).iter().enumerate() {
            match operand {
                Value::Instruction(definition) => {
                    let home = module.parent_block(definition);
                    if home != Some(block) || !self.is_visited[definition.index()] {
                        // A phi uses its value at the end of the block that it comes from.
                        let source = module[op.incoming_blocks()].get(position).copied();
                        self.distant_use(function, home, block, source)?;
                    }
                }
                Value::Argument(argument) => require(
                    self.owners[argument] == Some(function),
                    "it uses an argument of another function",
                )?,
                Value::Function(callee) => require(
                    (position == 0 && matches!(op, Op::Call { .. }))
                        || !module.is_intrinsic(callee),
                    "it takes the address of an intrinsic",
                )?,
                Value::Global(_) | Value::Constant(_) | Value::Metadata(_) => {}
            }
        }
        Ok(())
    }

    /// A use that does not follow its definition in the same block.
    fn distant_use(
        &self,
        function: FunctionId,
        defining_block: Option<BlockId>,
        using_block: BlockId,
        phi_source: Option<BlockId>,
    ) -> Verdict {
        let defining_block = defining_block
            .filter(|&block| self.module.parent_function(block) == Some(function))
            .ok_or("it uses an instruction that is not in the function")?;
        let below = &self.spans[phi_source.unwrap_or(using_block)];
        let comes_first = phi_source.is_some() || defining_block != using_block;
        require(
            below.is_empty() || (comes_first && self.spans[defining_block].contains(&below.start)),
            "it uses a value whose definition does not dominate it",
        )
    }
}

/// Equal constants can have different handles. Those with operands are taken to be equal.
fn differ(module: &Module, left: Value, right: Value) -> bool {
    match (left, right) {
        (Value::Constant(left), Value::Constant(right)) => {
            let (left, right) = (module[left], module[right]);
            left != right && (left.is_scalar() || right.is_scalar())
        }
        _ => left != right,
    }
}
