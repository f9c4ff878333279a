//! Scalar replacement of aggregates.
//!
//! A struct or array variable whose members are only reached by constant indices becomes one
//! variable for each member that is used, and so on inwards. An array that is indexed at run
//! time stays whole. What is then only loaded and stored is promoted.
//!
//! The members of an array start as zero wherever it is [reset](is_reset). So if it is declared
//! within a loop, they need no phi at the loop's header.

use super::mem2reg::promote_variables;
use crate::Result;
use crate::ir::{
    Access, ConstantKind, FastMap, FunctionId, InstructionId, Module, Op, Position, Type, TypeId,
    Uses, Value,
};
use crate::passes::optimize::constant_fold::constant_member;
use crate::passes::pointers::{Usage, allocas, is_reset, scan_usage};

/// Each store of a whole aggregate becomes one for every member. This caps their number, unless
/// the code has as many uses of members.
const MOST_MEMBER_STORES: usize = 1 << 12;

/// Returns whether any variable was promoted.
pub(crate) fn split_and_promote(module: &mut Module, function: FunctionId) -> Result<bool> {
    if allocas(module, function).next().is_none() {
        return Ok(false);
    }
    let mut usages = scan_usage(module, function);
    let usage = |usages: &FastMap<Value, Usage>, alloca| {
        usages.get(&Value::Instruction(alloca)).copied().unwrap_or_default()
    };
    let indexed = Vec::from_iter(allocas(module, function).filter(|&alloca| {
        let usage = usage(&usages, alloca);
        usage & (Usage::INDEXED | Usage::ESCAPES) == Usage::INDEXED
            && !(usage.contains(Usage::INDEXED_AT_RUN_TIME) && is_flat_array(module, alloca))
    }));
    if !indexed.is_empty() && Splitter::new(module, function).split_all(indexed) {
        module.resolve_aliases(function);
        usages = scan_usage(module, function);
    }
    let whole = Vec::from_iter(
        allocas(module, function)
            .filter(|&alloca| !usage(&usages, alloca).intersects(Usage::INDEXED | Usage::ESCAPES)),
    );
    match whole.is_empty() {
        true => Ok(false),
        false => promote_variables(module, function, &whole).map(|()| true),
    }
}

/// Whether it holds an array of scalars, which has nothing to split once an index is not constant.
fn is_flat_array(module: &Module, alloca: InstructionId) -> bool {
    module.pointee(module[alloca].ty).is_some_and(|ty| match module[ty] {
        Type::Array { element, .. } => module.member_count(element).is_none(),
        _ => false,
    })
}

/// A use of one member: a `getelementptr`, or an `extractvalue` from a load of the whole.
struct MemberUse {
    user: InstructionId,
    member: u64,
    load: Option<InstructionId>,
}

struct Splitter<'m> {
    module: &'m mut Module,
    uses: Uses,
}

impl<'m> Splitter<'m> {
    fn new(module: &'m mut Module, function: FunctionId) -> Self {
        // The struct that a call returns is no variable's, and most structs are such.
        let is_address_or_aggregate = |operand: &Value| {
            operand.as_instruction().is_some_and(|id| match module[module[id].ty] {
                Type::Pointer { .. } => true,
                Type::Array { .. } | Type::Struct { .. } => {
                    !matches!(module[id].op, Op::Call { .. })
                }
                _ => false,
            })
        };
        let users = module
            .body(function)
            .filter(|&user| module.operands(user).iter().any(is_address_or_aggregate));
        Self { uses: Uses::among(module, users), module }
    }

    /// Tells whether any was split.
    fn split_all(mut self, mut pending: Vec<InstructionId>) -> bool {
        let mut is_any_split = false;
        while let Some(alloca) = pending.pop() {
            is_any_split |= self.split(alloca, &mut pending).is_some();
        }
        is_any_split
    }

    fn users(&self, instruction: InstructionId) -> impl Iterator<Item = InstructionId> {
        let users = self.uses.of(Value::Instruction(instruction)).map(|place| place.user);
        users.filter(|&user| self.module.parent_block(user).is_some())
    }

    /// The uses of members and the stores of the whole, if the variable has no other use.
    fn classify(&self, alloca: InstructionId) -> Option<(Vec<MemberUse>, Vec<InstructionId>)> {
        let module = &*self.module;
        let (mut members, mut stores) = (Vec::new(), Vec::new());
        for user in self.users(alloca) {
            match (module[user].op, module.operands(user)) {
                (Op::GetElementPtr { .. }, &[_, _, index, ..]) => {
                    members.push(MemberUse { user, member: module.integer(index)?, load: None });
                }
                (Op::Store(_), _) => stores.push(user),
                (Op::Load(_), _) => {
                    for reader in self.users(user) {
                        let Op::ExtractValue { indices } = module[reader].op else { return None };
                        let member = *module[indices].first()?;
                        members.push(MemberUse { user: reader, member, load: Some(user) });
                    }
                }
                _ => return None,
            }
        }
        Some((members, stores))
    }

    /// Adds the new variables to `pending`.
    fn split(&mut self, alloca: InstructionId, pending: &mut Vec<InstructionId>) -> Option<()> {
        let ty = self.module.pointee(self.module[alloca].ty)?;
        let is_aggregate = matches!(self.module[ty], Type::Array { .. } | Type::Struct { .. });
        let count = self.module.member_count(ty).filter(|_| is_aggregate)?;
        let (member_uses, stores) = self.classify(alloca)?;
        let mut members = Vec::from_iter(member_uses.iter().map(|each| each.member));
        members.sort_unstable();
        members.dedup();
        let are_too_many = members.len().saturating_mul(stores.len().saturating_sub(1))
            > MOST_MEMBER_STORES.max(member_uses.len());
        if *members.last()? >= count || are_too_many || self.module.is_dx_struct(ty) {
            return None;
        }

        let mut variables = FastMap::default();
        for member in members {
            let member_type = self.module.member_type(ty, member)?;
            let variable = self.module.emit_alloca(Position::Before(alloca), member_type);
            self.module[variable].op = self.module[alloca].op;
            self.module.copy_precise_mark(Value::Instruction(alloca), Value::Instruction(variable));
            variables.insert(member, variable);
            pending.push(variable);
            for &store in &stores {
                self.store_member(store, member, member_type, variable);
            }
        }
        for member_use in &member_uses {
            self.redirect(member_use, *variables.get(&member_use.member)?)?;
        }
        for instruction in Vec::from_iter(self.users(alloca).chain([alloca])) {
            self.module.remove(instruction);
        }
        Some(())
    }

    fn emit(&mut self, before: InstructionId, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let instruction =
            self.module.emit(Position::Before(before), op, ty, operands.iter().copied());
        self.uses.add_user(self.module, instruction);
        Value::Instruction(instruction)
    }

    fn store_member(&mut self, store: InstructionId, member: u64, ty: TypeId, to: InstructionId) {
        let &[_, whole] = self.module.operands(store) else { return };
        let constant = match self.module.is_number(ty) && is_reset(self.module, store) {
            true => Some(self.module.intern_constant(ty, ConstantKind::Null)),
            false => constant_member(self.module, whole, member),
        };
        let value = constant.unwrap_or_else(|| {
            let indices = self.module.add_list([member]);
            self.emit(store, Op::ExtractValue { indices }, ty, &[whole])
        });
        let void = self.module[store].ty;
        self.emit(store, Op::Store(Access::default()), void, &[Value::Instruction(to), value]);
    }

    fn redirect(&mut self, member_use: &MemberUse, variable: InstructionId) -> Option<()> {
        let (user, address) = (member_use.user, Value::Instruction(variable));
        let (op, ty) = (self.module[user].op, self.module[user].ty);
        let new = match (op, member_use.load) {
            (Op::ExtractValue { indices }, Some(load)) => {
                let member_type = self.module.pointee(self.module[variable].ty)?;
                let member = self.emit(load, Op::Load(Access::default()), member_type, &[address]);
                match indices.part(1, indices.len() - 1)? {
                    indices if indices.is_empty() => member,
                    indices => self.emit(user, Op::ExtractValue { indices }, ty, &[member]),
                }
            }
            _ => match self.module.operands(user) {
                [_, zero, _, rest @ ..] if !rest.is_empty() => {
                    let operands = [&[address, *zero], rest].concat();
                    self.emit(user, op, ty, &operands)
                }
                _ => address,
            },
        };
        self.uses.replace(self.module, Value::Instruction(user), new);
        // Scalars have no lists of uses.
        self.module.replace(user, new);
        Some(())
    }
}
