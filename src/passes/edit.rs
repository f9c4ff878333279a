//! Small questions and edits that several passes share.

use super::optimize::constant_fold::{Accuracy, fold};
use crate::ir::ops::DxOp;
use crate::ir::{
    Alignment, BinaryOp, BlockId, Cfg, ConstantKind, FastMap, FastSet, FunctionId, InstructionId,
    List, MathFlags, Module, Op, Position, Type, TypeId, Value,
};

impl Module {
    /// Makes an instruction and places it. It takes its source line from the one beside it.
    pub(crate) fn emit(
        &mut self,
        position: Position,
        op: Op,
        ty: TypeId,
        operands: impl IntoIterator<Item = Value>,
    ) -> InstructionId {
        let instruction = self.add_instruction(op, ty, operands);
        self.insert(position, instruction);
        if let Position::Before(beside) | Position::After(beside) = position {
            self.copy_location(beside, instruction);
        }
        instruction
    }

    /// Like [`emit`](Self::emit), unless the result is known.
    pub(crate) fn emit_folded(
        &mut self,
        at: Position,
        op: Op,
        ty: TypeId,
        operands: &[Value],
    ) -> Value {
        let folded = fold(self, op, ty, operands, Accuracy::Exact);
        folded
            .unwrap_or_else(|| Value::Instruction(self.emit(at, op, ty, operands.iter().copied())))
    }

    pub(super) fn copy_location(&mut self, from: InstructionId, to: InstructionId) {
        self[to].source = self[from].source;
        if let Some(location) = self.notes(from).location {
            self.notes_mut(to).location = Some(location);
        }
    }

    pub(super) fn emit_alloca(&mut self, position: Position, pointee: TypeId) -> InstructionId {
        let ty = self.intern_type(Type::Pointer { pointee, address_space: 0 });
        let one = self.intern_integer(32, 1);
        self.emit(position, Op::Alloca { alignment: Alignment::default() }, ty, [one])
    }

    pub(super) fn emit_jump(&mut self, position: Position, target: BlockId) {
        let (targets, void) = (self.add_list([target]), self.intern_type(Type::Void));
        self.emit(position, Op::Branch { targets }, void, []);
    }

    /// `targets` are those for true and for false.
    pub(super) fn emit_branch(
        &mut self,
        position: Position,
        condition: Value,
        targets: [BlockId; 2],
    ) {
        let (targets, void) = (self.add_list(targets), self.intern_type(Type::Void));
        self.emit(position, Op::Branch { targets }, void, [condition]);
    }

    /// Makes a terminator go to one block alone. The phis of the others are left as they are.
    pub(super) fn make_jump(&mut self, terminator: InstructionId, target: BlockId) {
        self.emit_jump(Position::Before(terminator), target);
        self.remove(terminator);
    }

    /// Makes each edge from `source` to `old` go to `new`. Phis are left as they are.
    pub(super) fn redirect(&mut self, source: BlockId, old: BlockId, new: BlockId) {
        let Some(terminator) = self.terminator(source) else { return };
        let targets = self[terminator].op.successors();
        self[targets].iter_mut().filter(|target| **target == old).for_each(|target| *target = new);
    }

    /// Leads the edges from `sources` to `target` through one new block.
    pub(super) fn split_edges(
        &mut self,
        function: FunctionId,
        sources: &FastSet<BlockId>,
        target: BlockId,
    ) {
        let block = self.add_block();
        self.append_block(function, block);
        for phi in Vec::from_iter(self.phis(target)) {
            let (moved, mut kept): (Vec<_>, Vec<_>) =
                self.incoming(phi).partition(|(source, _)| sources.contains(source));
            let mut values = moved.iter().map(|&(_, value)| value);
            let only = values.next().filter(|&first| values.all(|other| other == first));
            let value = only.unwrap_or_else(|| {
                let op = Op::Phi { blocks: List::EMPTY };
                let joined = self.emit(Position::End(block), op, self[phi].ty, []);
                self.copy_location(phi, joined);
                self.set_incoming(joined, &moved);
                Value::Instruction(joined)
            });
            kept.push((block, value));
            self.set_incoming(phi, &kept);
        }
        self.emit_jump(Position::End(block), target);
        sources.iter().for_each(|&source| self.redirect(source, target, block));
    }

    /// Where a block goes if it ends in an unconditional branch.
    pub(super) fn jump_target(&self, block: BlockId) -> Option<BlockId> {
        match self[self.terminator(block)?].op {
            Op::Branch { targets } if targets.len() == 1 => Some(self[targets][0]),
            _ => None,
        }
    }

    /// The condition that a block ends in, with the targets for true and for false.
    pub(super) fn conditional_branch(&self, block: BlockId) -> Option<(Value, [BlockId; 2])> {
        match self.operation(Value::Instruction(self.terminator(block)?))? {
            (Op::Branch { targets }, &[condition]) => {
                Some((condition, self[targets].try_into().ok()?))
            }
            _ => None,
        }
    }

    /// The width of a scalar integer type of at most 64 bits.
    pub(crate) fn integer_width(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Integer(bits @ 1..=64) => Some(bits),
            _ => None,
        }
    }

    pub(super) fn is_number(&self, ty: TypeId) -> bool {
        self.integer_width(ty).is_some() || self[ty].is_floating_point()
    }

    /// The condition that this one is the opposite of.
    pub(super) fn negation_of(&self, condition: Value) -> Option<Value> {
        let (Op::Binary { op: BinaryOp::Xor, .. }, &[inner, one]) = self.operation(condition)?
        else {
            return None;
        };
        (self.integer(one)? == 1).then_some(inner)
    }

    /// The operands of a value that is this `fast` operation.
    pub(super) fn fast_operands(&self, value: Value, wanted: BinaryOp) -> Option<[Value; 2]> {
        match self.operation(value)? {
            (Op::Binary { op, flags: MathFlags::FAST }, &[left, right]) if op == wanted => {
                Some([left, right])
            }
            _ => None,
        }
    }

    /// The value that this one is the `fast` negation of.
    pub(super) fn fast_negation_of(&self, value: Value) -> Option<Value> {
        let [zero, inner] = self.fast_operands(value, BinaryOp::Sub)?;
        (self.float(zero)? == 0.0).then_some(inner)
    }

    pub(crate) fn is_undef(&self, value: Value) -> bool {
        self.constant(value) == Some(ConstantKind::Undef)
    }

    /// Whether it is one of DXIL's own structs, such as a handle, which code cannot take apart.
    pub(super) fn is_dx_struct(&self, ty: TypeId) -> bool {
        self.struct_name(ty).is_some_and(|name| name.starts_with(b"dx.types."))
    }

    /// Two such calls cannot be merged, but one can move, or go if its result is unused.
    pub(super) fn allocates_ray_query(&self, instruction: InstructionId) -> bool {
        let op = self.dx_call(instruction).map(|call| call.op);
        matches!(op, Some(DxOp::AllocateRayQuery | DxOp::AllocateRayQuery2))
    }

    /// Removes the blocks that control cannot reach, and from each phi the values of edges that
    /// are gone. Returns the graph of what is left.
    pub(crate) fn remove_unreachable_blocks(&mut self, function: FunctionId) -> Cfg {
        let mut cfg = Cfg::new(self, function);
        if !cfg.unreachable_blocks().is_empty() {
            cfg.unreachable_blocks().iter().for_each(|&block| self.remove_block(block));
            cfg = Cfg::new(self, function);
        }
        for &block in cfg.reverse_postorder() {
            let sources = cfg.predecessors(block);
            let stale = self.phis(block).filter(|&phi| self[phi].operands.len() != sources.len());
            for phi in Vec::from_iter(stale) {
                let values = FastMap::from_iter(self.incoming(phi));
                let kept = sources.iter().filter_map(|from| Some((*from, *values.get(from)?)));
                self.set_incoming(phi, &Vec::from_iter(kept));
            }
        }
        cfg
    }
}

/// The bits that an integer of this width has. The width is 1 to 64.
pub(super) fn all_ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

pub(super) fn sign_extended(value: u64, width: u32) -> i64 {
    (value << (64 - width)).cast_signed() >> (64 - width)
}
