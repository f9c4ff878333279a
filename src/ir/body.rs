//! The order of a function's blocks and instructions, and the edits to it.
//!
//! What an instruction does is apart from where it stands. Blocks and instructions are made
//! unplaced, and are then put into doubly linked chains, so that each edit takes constant time
//! and no handle ever changes.

use std::iter::successors;

use super::module::Stored;
use super::{
    Block, BlockId, FastMap, Function, FunctionId, Id, Instruction, InstructionId, Module, Op,
    TypeId, Value,
};

/// The ends of a linked list of blocks or instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chain<T> {
    first: Option<Id<T>>,
    last: Option<Id<T>>,
}

/// The place of a `T` in the chain of a `Parent`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Links<T, Parent> {
    parent: Option<Id<Parent>>,
    previous: Option<Id<T>>,
    next: Option<Id<T>>,
}

impl<T> Default for Chain<T> {
    fn default() -> Self {
        Self { first: None, last: None }
    }
}

impl<T, Parent> Default for Links<T, Parent> {
    fn default() -> Self {
        Self { parent: None, previous: None, next: None }
    }
}

/// A block in a function, or an instruction in a block.
trait Linked: Stored {
    type Parent: Stored;

    fn links(&mut self) -> &mut Links<Self, Self::Parent>;
    fn chain(parent: &mut Self::Parent) -> &mut Chain<Self>;
}

impl Linked for Block {
    type Parent = Function;

    fn links(&mut self) -> &mut Links<Self, Function> {
        &mut self.links
    }

    fn chain(function: &mut Function) -> &mut Chain<Self> {
        &mut function.blocks
    }
}

impl Linked for Instruction {
    type Parent = Block;

    fn links(&mut self) -> &mut Links<Self, Block> {
        &mut self.links
    }

    fn chain(block: &mut Block) -> &mut Chain<Self> {
        &mut block.instructions
    }
}

/// Where to insert an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Position {
    Start(BlockId),
    End(BlockId),
    Before(InstructionId),
    After(InstructionId),
}

/// Walks a function's instructions. Every pass does, and `flat_map` is much slower at it.
struct Body<'m> {
    module: &'m Module,
    next: Option<InstructionId>,
    next_block: Option<BlockId>,
}

impl Iterator for Body<'_> {
    type Item = InstructionId;

    #[inline]
    fn next(&mut self) -> Option<InstructionId> {
        loop {
            if let Some(instruction) = self.next {
                self.next = self.module.next_instruction(instruction);
                return Some(instruction);
            }
            let block = &self.module[self.next_block?];
            (self.next, self.next_block) = (block.instructions.first, block.links.next);
        }
    }
}

// Walking.
impl Module {
    /// The entry block first. There are none unless the body was read.
    pub(crate) fn blocks_of(&self, function: FunctionId) -> impl Iterator<Item = BlockId> {
        successors(self.entry_block(function), |&block| self.next_block(block))
    }

    pub(crate) fn instructions_of(&self, block: BlockId) -> impl Iterator<Item = InstructionId> {
        successors(self.first_instruction(block), |&id| self.next_instruction(id))
    }

    /// The instructions of a function, block after block.
    pub(crate) fn body(&self, function: FunctionId) -> impl Iterator<Item = InstructionId> {
        Body { module: self, next: None, next_block: self.entry_block(function) }
    }

    /// The phis that a block starts with.
    pub(crate) fn phis(&self, block: BlockId) -> impl Iterator<Item = InstructionId> {
        self.instructions_of(block).take_while(|&id| matches!(self[id].op, Op::Phi { .. }))
    }

    pub(crate) fn entry_block(&self, function: FunctionId) -> Option<BlockId> {
        self[function].blocks.first
    }

    pub(crate) fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self[block].links.next
    }

    /// `None` if the block is not placed.
    pub(crate) fn parent_function(&self, block: BlockId) -> Option<FunctionId> {
        self[block].links.parent
    }

    #[inline]
    pub(crate) fn first_instruction(&self, block: BlockId) -> Option<InstructionId> {
        self[block].instructions.first
    }

    #[inline]
    pub(crate) fn next_instruction(&self, instruction: InstructionId) -> Option<InstructionId> {
        self[instruction].links.next
    }

    pub(crate) fn previous_instruction(&self, instruction: InstructionId) -> Option<InstructionId> {
        self[instruction].links.previous
    }

    /// `None` if the instruction is not placed.
    #[inline]
    pub(crate) fn parent_block(&self, instruction: InstructionId) -> Option<BlockId> {
        self[instruction].links.parent
    }

    /// `None` while the block is open.
    #[inline]
    pub(crate) fn terminator(&self, block: BlockId) -> Option<InstructionId> {
        self[block].instructions.last.filter(|&last| self[last].op.is_terminator())
    }

    /// The target of each edge that leaves the block, so a target may repeat.
    #[inline]
    pub(crate) fn successors(&self, block: BlockId) -> &[BlockId] {
        self.terminator(block).map_or(&[], |terminator| &self[self[terminator].op.successors()])
    }

    /// Each value of a phi, after the block that it comes from.
    pub(crate) fn incoming(&self, phi: InstructionId) -> impl Iterator<Item = (BlockId, Value)> {
        let blocks = self[self[phi].op.incoming_blocks()].iter().copied();
        blocks.zip(self.operands(phi).iter().copied())
    }
}

// Editing. Inserting something that is placed already moves it.
impl Module {
    /// An empty block that is in no function yet.
    pub(crate) fn add_block(&mut self) -> BlockId {
        self.add(Block::default())
    }

    pub(crate) fn append_block(&mut self, function: FunctionId, block: BlockId) {
        self.unlink(block);
        self.link(block, function, self[function].blocks.last);
    }

    pub(crate) fn insert_block_after(&mut self, anchor: BlockId, block: BlockId) {
        self.unlink(block);
        if let Some(function) = self.parent_function(anchor) {
            self.link(block, function, Some(anchor));
        }
    }

    /// Takes a block out of its function. Branches and phis that name it are left as they are.
    pub(crate) fn remove_block(&mut self, block: BlockId) {
        self.unlink(block);
    }

    /// Tells a function's blocks that it has a new handle.
    pub(super) fn adopt_blocks(&mut self, function: FunctionId) {
        for block in Vec::from_iter(self.blocks_of(function)) {
            self[block].links.parent = Some(function);
        }
    }

    /// An instruction that is in no block yet.
    #[inline]
    pub(crate) fn add_instruction(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: impl IntoIterator<Item = Value>,
    ) -> InstructionId {
        let operands = self.add_list(operands);
        let mut instruction = Instruction::new(op, ty, operands);
        instruction.source = self.current_source;
        self.add(instruction)
    }

    #[inline]
    pub(crate) fn append(&mut self, block: BlockId, instruction: InstructionId) {
        self.unlink(instruction);
        self.link(instruction, block, self[block].instructions.last);
    }

    /// An instruction that is inserted beside an unplaced one stays unplaced.
    pub(crate) fn insert(&mut self, position: Position, instruction: InstructionId) {
        if self.debug.is_some() {
            self.note_move(instruction);
        }
        self.unlink(instruction);
        let (block, previous) = match position {
            Position::Start(block) => (Some(block), None),
            Position::End(block) => (Some(block), self[block].instructions.last),
            Position::Before(next) => (self.parent_block(next), self.previous_instruction(next)),
            Position::After(previous) => (self.parent_block(previous), Some(previous)),
        };
        if let Some(block) = block {
            self.link(instruction, block, previous);
        }
    }

    /// Takes an instruction out of its block. Its users are left as they are.
    pub(crate) fn remove(&mut self, instruction: InstructionId) {
        self.unlink(instruction);
    }

    /// Moves `first` and all that follows it to a new block, which comes next in the function.
    /// The old block is left open. It takes time for each instruction that moves, so split a
    /// block from its end backwards. Phis still name the old block: give all of a pass's splits
    /// to [`rename_incoming`](Self::rename_incoming) at once.
    pub(crate) fn split_block(&mut self, first: InstructionId) -> BlockId {
        let tail = self.add_block();
        if let Some(head) = self.parent_block(first) {
            self.insert_block_after(head, tail);
            self.move_rest(first, tail);
        }
        tail
    }

    /// Moves `first` and all that follows it to the end of another block.
    pub(crate) fn move_rest(&mut self, first: InstructionId, destination: BlockId) {
        let mut next = Some(first);
        while let Some(instruction) = next {
            next = self.next_instruction(instruction);
            self.append(destination, instruction);
        }
    }

    /// Renames the blocks that the function's phis come from.
    pub(crate) fn rename_incoming(
        &mut self,
        function: FunctionId,
        new: &FastMap<BlockId, BlockId>,
    ) {
        let phis = self.blocks_of(function).flat_map(|block| self.phis(block));
        for list in Vec::from_iter(phis.map(|phi| self[phi].op.incoming_blocks())) {
            for block in &mut self[list] {
                *block = new.get(block).copied().unwrap_or(*block);
            }
        }
    }

    /// No two placed instructions may share a list of operands or blocks, as edits are in place.
    pub(crate) fn operands_mut(&mut self, instruction: InstructionId) -> &mut [Value] {
        let operands = self[instruction].operands;
        &mut self[operands]
    }

    pub(crate) fn set_incoming(&mut self, phi: InstructionId, incoming: &[(BlockId, Value)]) {
        let blocks = self.add_list(incoming.iter().map(|&(block, _)| block));
        self[phi].operands = self.add_list(incoming.iter().map(|&(_, value)| value));
        self[phi].op = Op::Phi { blocks };
    }

    #[inline]
    fn link<T: Linked>(&mut self, item: Id<T>, parent: Id<T::Parent>, previous: Option<Id<T>>) {
        let next = match previous {
            Some(previous) => self[previous].links().next.replace(item),
            None => T::chain(&mut self[parent]).first.replace(item),
        };
        match next {
            Some(next) => self[next].links().previous = Some(item),
            None => T::chain(&mut self[parent]).last = Some(item),
        }
        *self[item].links() = Links { parent: Some(parent), previous, next };
    }

    #[inline]
    fn unlink<T: Linked>(&mut self, item: Id<T>) {
        let Links { parent, previous, next } = std::mem::take(self[item].links());
        let Some(parent) = parent else { return };
        match previous {
            Some(previous) => self[previous].links().next = next,
            None => T::chain(&mut self[parent]).first = next,
        }
        match next {
            Some(next) => self[next].links().previous = previous,
            None => T::chain(&mut self[parent]).last = previous,
        }
    }
}
