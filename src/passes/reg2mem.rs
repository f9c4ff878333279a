//! Moves values into variables, the reverse of `mem2reg`.
//!
//! A pass that changes which definitions reach a use stores each and loads the use. Promoting the
//! variables then places the phis.

use crate::ir::{Access, BlockId, FunctionId, InstructionId, Module, Op, Position, Type, TypeId};
use crate::ir::{Cfg, Loops, Use, Value};

impl Module {
    pub(super) fn add_variable(
        &mut self,
        function: FunctionId,
        ty: TypeId,
    ) -> Option<InstructionId> {
        Some(self.emit_alloca(Position::Start(self.entry_block(function)?), ty))
    }

    pub(super) fn emit_store(
        &mut self,
        at: Position,
        variable: InstructionId,
        value: Value,
    ) -> InstructionId {
        let void = self.intern_type(Type::Void);
        self.emit(at, Op::Store(Access::default()), void, [Value::Instruction(variable), value])
    }

    pub(super) fn emit_load(&mut self, at: Position, variable: InstructionId, ty: TypeId) -> Value {
        let load = self.emit(at, Op::Load(Access::default()), ty, [Value::Instruction(variable)]);
        Value::Instruction(load)
    }

    /// Before the terminator.
    pub(super) fn end_of(&self, block: BlockId) -> Position {
        self.terminator(block).map_or(Position::End(block), Position::Before)
    }

    /// The block in which an operand is read. A phi reads at the end of the block that it is from.
    pub(super) fn block_of_use(&self, Use { user, operand }: Use) -> Option<BlockId> {
        self[self[user].op.incoming_blocks()].get(operand).copied().or(self.parent_block(user))
    }

    /// Makes an operand a load of a variable.
    pub(super) fn load_operand(&mut self, place: Use, variable: InstructionId, ty: TypeId) {
        let at = match (self[place.user].op, self.block_of_use(place)) {
            (Op::Phi { .. }, Some(source)) => self.end_of(source),
            _ => Position::Before(place.user),
        };
        self.operands_mut(place.user)[place.operand] = self.emit_load(at, variable, ty);
    }

    /// Makes sure that no address, ray query or struct of DXIL's is used after the loop that computes
    /// it, since a phi may not hold those. A member is taken out within the loop, an address is
    /// computed again after it, and a query is allocated at the function's start.
    pub(super) fn make_loop_results_plain(&mut self, cfg: &Cfg, loops: &Loops<'_>) {
        for &block in cfg.reverse_postorder() {
            let mut next = self.first_instruction(block);
            while let Some(user) = next {
                next = self.next_instruction(user);
                for operand in 0..self[user].operands.len() {
                    let Value::Instruction(id) = self.operands(user)[operand] else { continue };
                    let home = self.parent_block(id).filter(|&home| home != block);
                    let around = home.and_then(|home| loops.innermost(home));
                    if around.is_none_or(|around| loops.contains(around, block)) {
                        continue;
                    }
                    match (self[id].op, self[user].op) {
                        (Op::Phi { .. }, _) | (_, Op::Phi { .. }) => {}
                        _ if self.allocates_ray_query(id) => {
                            self.insert(self.end_of(cfg.reverse_postorder()[0]), id);
                        }
                        (_, Op::ExtractValue { .. }) => self.insert(Position::After(id), user),
                        (op @ Op::GetElementPtr { .. }, _) => {
                            let operands = self.operands(id).to_vec();
                            let copy = self.emit(Position::Before(user), op, self[id].ty, operands);
                            self.notes_mut(copy).attachments = self.notes(id).attachments;
                            self.operands_mut(user)[operand] = Value::Instruction(copy);
                            next = Some(copy);
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    /// Replaces a block's phis by variables, which it returns. Resolve aliases afterwards.
    pub(super) fn demote_phis(
        &mut self,
        function: FunctionId,
        block: BlockId,
    ) -> Vec<InstructionId> {
        let mut variables = Vec::new();
        for phi in Vec::from_iter(self.phis(block)) {
            let Some(variable) = self.add_variable(function, self[phi].ty) else { break };
            for (source, value) in Vec::from_iter(self.incoming(phi)) {
                self.emit_store(self.end_of(source), variable, value);
            }
            let load = self.emit_load(Position::Before(phi), variable, self[phi].ty);
            self.replace(phi, load);
            variables.push(variable);
        }
        variables
    }
}
