//! Turns each instruction on a vector, an array or a struct into one for each of its scalars.
//!
//! An instruction that has to keep such an operand, as a call does, gets it put together again.

use super::memory::{Memory, pointee_of};
use super::{Leaf, is_compound, leaves_of};
use crate::ir::{
    Access, Alignment, CastOp, Cfg, ConstantKind, FastMap, FunctionId, InstructionId, MathFlags,
    Module, Op, Position, Predicate, Type, TypeId, Value,
};
use crate::passes::optimize::constant_fold::constant_member;
use crate::{Error, Result};

struct Scalarizer<'a> {
    module: &'a mut Module,
    memory: &'a mut Memory,
    /// The scalars of each instruction that has been replaced.
    scalars: FastMap<Value, Vec<Value>>,
    /// Their operands may come later.
    phis: Vec<InstructionId>,
}

pub(super) fn scalarize_values(
    module: &mut Module,
    function: FunctionId,
    memory: &mut Memory,
) -> Result<()> {
    let cfg = Cfg::new(module, function);
    let code = Vec::from_iter(
        cfg.reverse_postorder().iter().flat_map(|&block| module.instructions_of(block)),
    );
    let mut scalarizer =
        Scalarizer { module, memory, scalars: FastMap::default(), phis: Vec::new() };
    code.iter().try_for_each(|&id| scalarizer.instruction(id))?;
    std::mem::take(&mut scalarizer.phis)
        .into_iter()
        .try_for_each(|phi| scalarizer.fill_phis(phi))?;
    for id in
        code.into_iter().filter(|&id| scalarizer.scalars.contains_key(&Value::Instruction(id)))
    {
        scalarizer.module.remove(id);
    }
    module.resolve_aliases(function);
    Ok(())
}

/// Only the accesses to the variables that `memory` replaces. What they load stays a vector.
pub(super) fn scalarize_accesses(
    module: &mut Module,
    function: FunctionId,
    memory: &mut Memory,
) -> Result<()> {
    let is_access = |&id: &InstructionId| {
        matches!(
            module[id].op,
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw { .. } | Op::CompareExchange { .. }
        ) && module.operands(id).first().is_some_and(|&pointer| memory.replaces(module, pointer))
    };
    let accesses = Vec::from_iter(module.body(function).filter(is_access));
    let mut scalarizer =
        Scalarizer { module, memory, scalars: FastMap::default(), phis: Vec::new() };
    for id in accesses {
        scalarizer.instruction(id)?;
        if let Some(scalars) = scalarizer.scalars.remove(&Value::Instruction(id)) {
            let whole = vector_of(scalarizer.module, id, Value::Instruction(id), &scalars)?;
            scalarizer.module.replace(id, whole);
        }
    }
    module.resolve_aliases(function);
    Ok(())
}

/// What stands for `old` before `user`.
fn vector_of(
    module: &mut Module,
    user: InstructionId,
    old: Value,
    scalars: &[Value],
) -> Result<Value> {
    let ty = module.type_of(old).filter(|&ty| matches!(module[ty], Type::Vector { .. }));
    let ty = ty.ok_or_else(malformed)?;
    Ok(scalars.iter().zip(0..).fold(module.undef(ty), |whole, (&scalar, index)| {
        let operands = [whole, scalar, module.intern_integer(32, index)];
        Value::Instruction(module.emit(Position::Before(user), Op::InsertElement, ty, operands))
    }))
}

fn malformed() -> Error {
    Error::unsupported(
        "a library uses a vector or a struct in a way that the linker cannot take apart",
    )
}

impl Scalarizer<'_> {
    fn type_of(&self, value: Value) -> Result<TypeId> {
        self.module.type_of(value).ok_or_else(malformed)
    }

    /// A value that stays whole is taken apart at `at`.
    fn scalars_of(&mut self, value: Value, at: Position) -> Result<Vec<Value>> {
        if let Some(known) = self.scalars.get(&value) {
            return Ok(known.clone());
        }
        let leaves = leaves_of(self.module, self.type_of(value)?)?;
        let member = |module: &mut Module, outer: Value, &index: &u64| {
            let whole = module.type_of(outer)?;
            let ty = module.member_type(whole, index)?;
            Some(constant_member(module, outer, index).unwrap_or_else(|| {
                let (op, position) = match module[whole] {
                    Type::Vector { .. } => {
                        (Op::ExtractElement, Some(module.intern_integer(32, index)))
                    }
                    _ => (Op::ExtractValue { indices: module.add_list([index]) }, None),
                };
                Value::Instruction(module.emit(at, op, ty, [outer].into_iter().chain(position)))
            }))
        };
        let scalar = |leaf: &Leaf| {
            leaf.path.iter().try_fold(value, |outer, index| member(self.module, outer, index))
        };
        leaves.iter().map(scalar).collect::<Option<_>>().ok_or_else(malformed)
    }

    fn instruction(&mut self, id: InstructionId) -> Result<()> {
        self.module.resolve_operands(id);
        let (op, ty, operands) =
            (self.module[id].op, self.module[id].ty, self.module.operands(id).to_vec());
        let (here, is_split) = (Position::Before(id), is_compound(self.module, ty));
        let has_parts =
            |value| self.module.type_of(value).is_some_and(|ty| is_compound(self.module, ty));
        let scalars = match (op, &operands[..]) {
            (Op::Load(access), &[pointer]) => {
                let leaves = leaves_of(self.module, ty)?;
                let addresses = self.memory.addresses(self.module, id, pointer, &leaves)?;
                let load = |(leaf, address): (&Leaf, Value)| {
                    let stored = pointee_of(self.module, address).unwrap_or(leaf.ty);
                    let op = Op::Load(scalar_access(self.module, access, stored));
                    let loaded = Value::Instruction(self.module.emit(here, op, stored, [address]));
                    self.cast(id, CastOp::Trunc, loaded, leaf.ty)
                };
                leaves.iter().zip(addresses).map(load).collect()
            }
            (Op::Store(access), &[pointer, value]) => {
                let leaves = leaves_of(self.module, self.type_of(value)?)?;
                let addresses = self.memory.addresses(self.module, id, pointer, &leaves)?;
                for ((leaf, address), scalar) in
                    leaves.iter().zip(addresses).zip(self.scalars_of(value, here)?)
                {
                    // What was never set may keep what it holds.
                    if !self.module.is_undef(scalar) {
                        let stored = pointee_of(self.module, address).unwrap_or(leaf.ty);
                        let scalar = self.cast(id, CastOp::ZExt, scalar, stored);
                        let op = Op::Store(scalar_access(self.module, access, leaf.ty));
                        self.module.emit(here, op, ty, [address, scalar]);
                    }
                }
                self.module.remove(id);
                return Ok(());
            }
            (Op::AtomicRmw { .. } | Op::CompareExchange { .. }, &[pointer, value, ..]) => {
                let leaf = Leaf { ty: self.type_of(value)?, path: Vec::new() };
                let address = self.memory.addresses(self.module, id, pointer, &[leaf])?;
                self.module.operands_mut(id)[..1].copy_from_slice(&address);
                return Ok(());
            }
            (Op::Phi { .. }, _) if is_split => {
                self.phis.push(id);
                let leaves = leaves_of(self.module, ty)?.into_iter();
                leaves
                    .map(|leaf| Value::Instruction(self.module.emit(here, op, leaf.ty, [])))
                    .collect()
            }
            (Op::ExtractValue { indices }, &[whole])
                if self.scalars.contains_key(&whole)
                    || (has_parts(whole) && whole.as_constant().is_some()) =>
            {
                let range = self.range_of(whole, &self.module[indices])?;
                self.scalars_of(whole, here)?[range].to_vec()
            }
            (Op::InsertValue { indices }, &[whole, member]) if is_split => {
                let (range, mut scalars) =
                    (self.range_of(whole, &self.module[indices])?, self.scalars_of(whole, here)?);
                scalars.splice(range, self.scalars_of(member, here)?);
                scalars
            }
            (Op::ExtractElement, &[vector, index]) => {
                let scalars = self.scalars_of(vector, here)?;
                let first = *scalars.first().ok_or_else(malformed)?;
                let others = scalars.into_iter().zip(0..).skip(1);
                vec![others.fold(first, |so_far, (scalar, at)| {
                    self.select_at(id, index, at, scalar, so_far)
                })]
            }
            (Op::InsertElement, &[vector, element, index]) => {
                let scalars = self.scalars_of(vector, here)?.into_iter().zip(0..);
                scalars.map(|(old, at)| self.select_at(id, index, at, element, old)).collect()
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                let both = [self.scalars_of(first, here)?, self.scalars_of(second, here)?].concat();
                let undef = self.module.undef(self.module.scalar_type(ty));
                let mask = self
                    .scalars_of(mask, here)?
                    .into_iter()
                    .map(|at| usize::try_from(self.module.integer(at)?).ok());
                mask.map(|at| at.and_then(|at| both.get(at).copied()).unwrap_or(undef)).collect()
            }
            (Op::Binary { .. } | Op::Compare { .. } | Op::Cast(_) | Op::Select, _) if is_split => {
                let columns = operands
                    .iter()
                    .map(|&operand| self.scalars_of(operand, here))
                    .collect::<Result<Vec<_>>>()?;
                let leaves = leaves_of(self.module, ty)?;
                // Only a select's condition may be one scalar for all.
                if columns.iter().any(|column| column.len() != leaves.len() && op != Op::Select) {
                    return Err(malformed());
                }
                let compute = |(at, leaf): (usize, Leaf)| {
                    let row = Vec::from_iter(
                        columns
                            .iter()
                            .filter_map(|column| column.get(at).or(column.first()))
                            .copied(),
                    );
                    self.module.emit_folded(here, op, leaf.ty, &row)
                };
                leaves.into_iter().enumerate().map(compute).collect()
            }
            _ => {
                return (0..operands.len())
                    .try_for_each(|position| self.put_together(id, position));
            }
        };
        match scalars[..] {
            [only] if !is_split => self.module.replace(id, only),
            _ => _ = self.scalars.insert(Value::Instruction(id), scalars),
        }
        Ok(())
    }

    fn cast(&mut self, user: InstructionId, op: CastOp, value: Value, ty: TypeId) -> Value {
        match self.module.type_of(value) == Some(ty) {
            true => value,
            false => self.module.emit_folded(Position::Before(user), Op::Cast(op), ty, &[value]),
        }
    }

    /// Where a member's scalars are among those of the whole.
    fn range_of(&self, whole: Value, path: &[u64]) -> Result<std::ops::Range<usize>> {
        let leaves = leaves_of(self.module, self.type_of(whole)?)?;
        let start = leaves.partition_point(|leaf| leaf.path[..] < *path);
        Ok(start
            ..start + leaves[start..].iter().take_while(|leaf| leaf.path.starts_with(path)).count())
    }

    /// `index == at ? if_there : otherwise`
    fn select_at(
        &mut self,
        user: InstructionId,
        index: Value,
        at: u64,
        if_there: Value,
        otherwise: Value,
    ) -> Value {
        let (module, here) = (&mut *self.module, Position::Before(user));
        let Some((index_type, ty)) = module.type_of(index).zip(module.type_of(if_there)) else {
            return otherwise;
        };
        let (at, boolean) = (
            module.intern_constant(index_type, ConstantKind::Integer(at)),
            module.intern_type(Type::Integer(1)),
        );
        let equal = Op::Compare { predicate: Predicate::Eq, flags: MathFlags::NONE };
        let is_there = module.emit_folded(here, equal, boolean, &[index, at]);
        module.emit_folded(here, Op::Select, ty, &[is_there, if_there, otherwise])
    }

    fn put_together(&mut self, user: InstructionId, position: usize) -> Result<()> {
        let module = &mut *self.module;
        let operand = module.operands(user)[position];
        let Some(scalars) = self.scalars.get(&operand) else { return Ok(()) };
        let whole = vector_of(module, user, operand, scalars)?;
        module.operands_mut(user)[position] = whole;
        Ok(())
    }

    fn fill_phis(&mut self, phi: InstructionId) -> Result<()> {
        self.module.resolve_operands(phi);
        let mut columns = Vec::new();
        for (source, value) in Vec::from_iter(self.module.incoming(phi)) {
            columns.push((source, self.scalars_of(value, self.module.end_of(source))?));
        }
        let scalars = self.scalars.get(&Value::Instruction(phi)).into_iter().flatten();
        for (at, scalar) in scalars.filter_map(|scalar| scalar.as_instruction()).enumerate() {
            let incoming =
                columns.iter().filter_map(|(source, column)| Some((*source, *column.get(at)?)));
            self.module.set_incoming(scalar, &Vec::from_iter(incoming));
        }
        Ok(())
    }
}

/// A vector's alignment can be more than its components have.
fn scalar_access(module: &Module, access: Access, ty: TypeId) -> Access {
    let bytes = match module[ty] {
        Type::Double | Type::Integer(64) => 8,
        Type::Half | Type::Integer(16) => 2,
        _ => 4,
    };
    Access { alignment: Alignment::of_bytes(bytes), ..access }
}
