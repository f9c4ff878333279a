//! Promotion of variables to SSA values, by the method of Cytron and others.
//!
//! Phis are planned where stores meet. One walk down the dominator tree then tracks what each
//! variable holds, replaces the loads, and gives the phis their operands. Only phis that some
//! load needs, and that join different values, are placed.

use smallvec::SmallVec;

use super::phi_placement::PhiPlacer;
use crate::Result;
use crate::ir::debug::Join;
use crate::ir::{
    BlockId, ConstantKind, Dominators, FastMap, FunctionId, InstructionId, List, Module, Op,
    Position, Type, TypeId, Value,
};

/// Removing a trivial phi can make others trivial, before it or after it.
const TRIVIAL_PHI_SWEEPS: usize = 4;

struct Variable {
    address: Value,
    ty: TypeId,
    /// What it holds at the point that the walk has come to.
    value: Value,
    /// The blocks that store it.
    stores: SmallVec<[BlockId; 4]>,
    /// The block of its first access, while that is a store which dominates all the others.
    scope: Option<BlockId>,
    is_accessed: bool,
    is_read: bool,
}

struct Phi {
    id: InstructionId,
    variable: usize,
    block: BlockId,
    incoming: SmallVec<[(BlockId, Value); 2]>,
}

struct Promotion<'m> {
    module: &'m mut Module,
    variables: Vec<Variable>,
    by_address: FastMap<Value, usize>,
    phis: Vec<Phi>,
    phis_at: FastMap<BlockId, SmallVec<[usize; 4]>>,
}

/// Removes `allocas`, which must only be loaded and stored whole. A number is zero until it is
/// stored. Blocks that control cannot reach are removed too.
pub(crate) fn promote_variables(
    module: &mut Module,
    function: FunctionId,
    allocas: &[InstructionId],
) -> Result<()> {
    let cfg = module.remove_unreachable_blocks(function);
    let dominators = Dominators::new(&cfg);
    let order = dominators.preorder();
    let size = module.body(function).count();
    let mut promotion = Promotion::new(module, allocas);
    promotion.find_accesses(&order, &dominators);
    promotion.plan_phis(PhiPlacer::new(&cfg, &dominators, size)?)?;
    promotion.rename(&order, &dominators);
    promotion.place_needed_phis(function);
    if remove_trivial_phis(module, &order) {
        module.resolve_aliases(function);
    }
    Ok(())
}

impl<'m> Promotion<'m> {
    fn new(module: &'m mut Module, allocas: &[InstructionId]) -> Self {
        let (mut variables, mut by_address) =
            (Vec::with_capacity(allocas.len()), FastMap::default());
        by_address.reserve(allocas.len());
        for &alloca in allocas {
            let Some(ty) = module.pointee(module[alloca].ty) else { continue };
            by_address.insert(Value::Instruction(alloca), variables.len());
            variables.push(Variable {
                address: Value::Instruction(alloca),
                ty,
                value: unset_value(module, ty),
                stores: SmallVec::new(),
                scope: None,
                is_accessed: false,
                is_read: false,
            });
            module.remove(alloca);
        }
        Self { module, variables, by_address, phis: Vec::new(), phis_at: FastMap::default() }
    }

    /// The variable that an instruction loads or stores, and the value if it stores.
    fn access(&self, instruction: InstructionId) -> Option<(usize, Option<Value>)> {
        let (address, stored) =
            match (self.module[instruction].op, self.module.operands(instruction)) {
                (Op::Load(_), [address]) => (address, None),
                (Op::Store(_), [address, value]) => (address, Some(*value)),
                _ => return None,
            };
        Some((*self.by_address.get(address)?, stored))
    }

    fn find_accesses(&mut self, order: &[BlockId], dominators: &Dominators<'_>) {
        for &block in order {
            for instruction in self.module.instructions_of(block) {
                let Some((index, stored)) = self.access(instruction) else { continue };
                let variable = &mut self.variables[index];
                variable.scope = match std::mem::replace(&mut variable.is_accessed, true) {
                    false => stored.map(|_| block),
                    true => variable.scope.filter(|&top| dominators.dominates(top, block)),
                };
                variable.is_read |= stored.is_none();
                if stored.is_some() && variable.stores.last() != Some(&block) {
                    variable.stores.push(block);
                }
            }
        }
    }

    fn plan_phis(&mut self, mut placer: PhiPlacer<'_>) -> Result<()> {
        for (index, variable) in self.variables.iter().enumerate().filter(|(_, each)| each.is_read)
        {
            for block in placer.blocks_for(&variable.stores, variable.scope)? {
                let id =
                    self.module.add_instruction(Op::Phi { blocks: List::EMPTY }, variable.ty, []);
                self.phis_at.entry(block).or_default().push(self.phis.len());
                self.phis.push(Phi { id, variable: index, block, incoming: SmallVec::new() });
            }
        }
        Ok(())
    }

    fn rename(&mut self, order: &[BlockId], dominators: &Dominators<'_>) {
        /// What to restore when the walk leaves the blocks that a store dominates.
        struct Undo {
            until: usize,
            variable: usize,
            value: Value,
        }
        let mut undo = Vec::<Undo>::new();
        for &block in order {
            let span = dominators.span(block);
            while let Some(entry) = undo.pop_if(|entry| entry.until <= span.start) {
                self.variables[entry.variable].value = entry.value;
            }
            let mut set = |variables: &mut [Variable], variable: usize, value| {
                let value = std::mem::replace(&mut variables[variable].value, value);
                undo.push(Undo { until: span.end, variable, value });
            };
            for &phi in self.phis_at.get(&block).into_iter().flatten() {
                let phi = &self.phis[phi];
                set(&mut self.variables, phi.variable, Value::Instruction(phi.id));
            }
            let mut next = self.module.first_instruction(block);
            while let Some(instruction) = next {
                next = self.module.next_instruction(instruction);
                let access = self.access(instruction);
                if let Some((_, stored)) = access {
                    let address = self.module.operands(instruction)[0];
                    let value =
                        self.module.resolved(stored.unwrap_or(Value::Instruction(instruction)));
                    self.module.copy_precise_mark(address, value);
                }
                match access {
                    Some((variable, Some(stored))) => {
                        set(&mut self.variables, variable, self.module.resolved(stored));
                        self.module.remove(instruction);
                    }
                    Some((variable, None)) => {
                        self.module.replace(instruction, self.variables[variable].value);
                    }
                    None => {}
                }
            }
            for successor in self.module.successors(block) {
                for &phi in self.phis_at.get(successor).into_iter().flatten() {
                    let phi = &mut self.phis[phi];
                    phi.incoming.push((block, self.variables[phi.variable].value));
                }
            }
        }
    }

    fn place_needed_phis(self, function: FunctionId) {
        let module = self.module;
        module.resolve_aliases(function);
        if self.phis.is_empty() {
            return;
        }
        // Their handles were made one after the other.
        let first = self.phis[0].id.index();
        let planned =
            |value: &Value| self.phis.get(value.as_instruction()?.index().checked_sub(first)?);
        let operands = module.body(function).flat_map(|user| module.operands(user));
        let mut pending = Vec::from_iter(operands.filter_map(planned));
        let mut is_needed = vec![false; self.phis.len()];
        while let Some(phi) = pending.pop() {
            if !std::mem::replace(&mut is_needed[phi.id.index() - first], true) {
                pending.extend(phi.incoming.iter().filter_map(|(_, value)| planned(value)));
            }
        }
        for phi in self.phis.iter().rev().filter(|phi| is_needed[phi.id.index() - first]) {
            module.set_incoming(phi.id, &phi.incoming);
            module[phi.id].source =
                module.first_instruction(phi.block).and_then(|first| module[first].source);
            module.insert(Position::Start(phi.block), phi.id);
            let address = self.variables[phi.variable].address;
            module.note_join(Join { address, block: phi.block, phi: phi.id });
        }
    }
}

/// What a variable holds until it is stored.
pub(super) fn unset_value(module: &mut Module, ty: TypeId) -> Value {
    let has_zero = !module.is_dx_struct(ty) && !matches!(module[ty], Type::Pointer { .. });
    module.intern_constant(ty, if has_zero { ConstantKind::Null } else { ConstantKind::Undef })
}

/// Returns whether there were any.
fn remove_trivial_phis(module: &mut Module, order: &[BlockId]) -> bool {
    let mut phis = Vec::from_iter(order.iter().flat_map(|&block| module.phis(block)));
    let all = phis.len();
    for _ in 0..TRIVIAL_PHI_SWEEPS {
        let count = phis.len();
        phis.retain(|&phi| {
            module.resolve_operands(phi);
            let only = only_value(phi, module.operands(phi).iter().copied());
            only.map(|value| module.replace(phi, value)).is_none()
        });
        if phis.len() == count {
            break;
        }
        phis.reverse();
    }
    phis.len() < all
}

/// The value of a phi that joins nothing but it and the phi itself.
pub(crate) fn only_value(phi: InstructionId, values: impl Iterator<Item = Value>) -> Option<Value> {
    let mut others = values.filter(|&value| value != Value::Instruction(phi));
    others.next().filter(|&first| others.all(|other| other == first))
}
