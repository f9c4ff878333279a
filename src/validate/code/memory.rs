//! Pointers: where they point, and which memory they can be used on.

use super::scope::Scope;
use crate::dxil::analysis::GROUP_SHARED;
use crate::ir::{CastOp, FastMap, InstructionId, Op, Type, TypeId, Value};
use crate::validate::Rule;

// Address spaces.
const GENERIC: u32 = 4;
const NODE_RECORD: u32 = 6;

/// The pointer that another is made from by indexing and casting.
#[derive(Clone, Copy)]
struct Base {
    pointer: Value,
    is_behind_constant_cast: bool,
}

pub(super) struct Memory<'a> {
    scope: &'a Scope<'a>,
    /// Where long chains of indexing and casts start, so that each is walked once.
    bases: FastMap<Value, Base>,
    field_offsets: FastMap<TypeId, Vec<u64>>,
}

impl<'a> Memory<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        Self { scope, bases: FastMap::default(), field_offsets: FastMap::default() }
    }

    #[inline]
    fn address_space(&self, pointer: TypeId) -> Option<u32> {
        match self.scope.module[pointer] {
            Type::Pointer { address_space, .. } => Some(address_space),
            _ => None,
        }
    }

    fn base(&mut self, pointer: Value) -> Base {
        let module = self.scope.module;
        let (mut base, mut chain) = (Base { pointer, is_behind_constant_cast: false }, Vec::new());
        while let Some((
            op @ (Op::GetElementPtr { .. } | Op::Cast(CastOp::Bitcast)),
            &[inner, ..],
        )) = module.operation(base.pointer)
        {
            // The usual chain has one link, and is not worth remembering.
            if matches!((op, inner), (Op::GetElementPtr { .. }, Value::Global(_))) {
                base.pointer = inner;
                break;
            }
            if let Some(&known) = self.bases.get(&base.pointer) {
                base = known;
                break;
            }
            // A value stands for itself while it is being walked, which ends a cycle.
            self.bases.insert(base.pointer, base);
            chain.push(base.pointer);
            base.pointer = inner;
        }
        for link in chain.into_iter().rev() {
            base.is_behind_constant_cast |= self.is_constant_cast(link);
            self.bases.insert(link, base);
        }
        base
    }

    /// LLVM's reader folds a cast to the first member, however deep, into a `getelementptr`.
    fn is_constant_cast(&self, pointer: Value) -> bool {
        let module = self.scope.module;
        let (Value::Constant(_), Some((Op::Cast(_), &[source]))) =
            (pointer, module.operation(pointer))
        else {
            return false;
        };
        let pointee = |value| module.pointee(module.type_of(value)?);
        let first_members = std::iter::successors(pointee(source), |&ty| module.member_type(ty, 0));
        !first_members
            .take(crate::support::limits::TYPE_NESTING.max)
            .any(|ty| Some(ty) == pointee(pointer))
    }

    /// A driver must be able to tell which group-shared variable each pointer is in.
    #[inline]
    pub(super) fn check_group_shared_pointer(&mut self, id: InstructionId) {
        if self.address_space(self.scope.module[id].ty) == Some(GROUP_SHARED)
            && !matches!(self.base(Value::Instruction(id)).pointer, Value::Global(_))
        {
            let message =
                "this pointer is not made from one group-shared variable by indexing and casting";
            self.scope.fault(Rule::InstrFailToResloveTGSMPointer, id, message);
        }
    }

    pub(super) fn check_space_cast(&self, id: InstructionId, from: TypeId) {
        let module = self.scope.module;
        let spaces = [from, module[id].ty].map(|ty| self.address_space(module.scalar_type(ty)));
        if !spaces.contains(&Some(GENERIC)) {
            let message = "neither side of the cast is in the generic address space, 4";
            self.scope.fault(Rule::InstrNoGenericPtrAddrSpaceCast, id, message);
        }
    }

    pub(super) fn check_atomic(&mut self, id: InstructionId, pointer: Value) {
        let (scope, module) = (self.scope, self.scope.module);
        let Some(Type::Pointer { pointee, address_space }) =
            module.type_of(pointer).map(|ty| module[ty])
        else {
            return;
        };
        if module[pointee] == Type::Integer(64) && !scope.has_model(6) {
            scope.fault(
                Rule::SmOpcodeInInvalidFunction,
                id,
                "64-bit atomics need shader model 6.6",
            );
        }
        if !matches!(address_space, GROUP_SHARED | NODE_RECORD) {
            let message = "the memory is neither group-shared nor a node's record";
            scope.fault(Rule::InstrAtomicOpNonGroupsharedOrRecord, id, message);
        }
        // Here DXC does not look through the cast of a constant.
        if let Base { pointer: Value::Global(global), is_behind_constant_cast: false } =
            self.base(pointer)
            && module[global].is_constant
        {
            scope.fault(Rule::InstrAtomicConst, id, "the variable is constant");
        }
    }

    /// A `getelementptr` whose indices are all constants must stay within what its base points to.
    pub(super) fn check_bounds(&mut self, id: InstructionId) {
        let (scope, module) = (self.scope, self.scope.module);
        let (Op::GetElementPtr { .. }, [base, indices @ ..]) = (module[id].op, module.operands(id))
        else {
            return;
        };
        let Some(whole) = module.type_of(*base).and_then(|pointer| module.pointee(pointer)) else {
            return;
        };
        if indices.iter().any(|&index| module.integer(index).is_none())
            || self.selects_member(whole, indices)
        {
            return;
        }
        if let (Some(end), Some(size)) = (self.end_of_access(id, whole, indices), scope.size_of(whole, id))
            // DXC reckons in 32 bits, so the element just before the start passes.
            && end & u64::from(u32::MAX) > size
        {
            let message =
                format!("the indices lead outside of the {size} bytes that the base points to");
            scope.fault(Rule::InstrInBoundsAccess, id, message);
        }
    }

    /// The usual case, which needs no sizes: each index is within its own array.
    fn selects_member(&self, whole: TypeId, indices: &[Value]) -> bool {
        let module = self.scope.module;
        let Some((&first, path)) = indices.split_first() else { return true };
        let step = |outer: TypeId, &index: &Value| {
            let index = u64::try_from(module.signed_integer(index)?).ok()?;
            module.member_type(outer, index).filter(|_| Some(index) < module.member_count(outer))
        };
        module.integer(first) == Some(0) && path.iter().try_fold(whole, step).is_some()
    }

    /// The offset of the byte after those that the indices select.
    fn end_of_access(
        &mut self,
        id: InstructionId,
        whole: TypeId,
        indices: &[Value],
    ) -> Option<u64> {
        let (scope, module) = (self.scope, self.scope.module);
        let (mut ty, mut offset) = (whole, 0u64);
        for (position, &index) in indices.iter().enumerate() {
            let (outer, index) = (ty, module.signed_integer(index)?.cast_unsigned());
            if position > 0 {
                ty = module.member_type(outer, index)?;
            }
            offset = offset.wrapping_add(match module[outer] {
                Type::Struct { .. } if position > 0 => {
                    let compute = || scope.layout().field_offsets(outer).unwrap_or_default();
                    *self
                        .field_offsets
                        .entry(outer)
                        .or_insert_with(compute)
                        .get(crate::support::wire::index(index))?
                }
                _ => index.wrapping_mul(scope.size_of(ty, id)?),
            });
        }
        Some(offset.wrapping_add(scope.size_of(ty, id)?))
    }
}
