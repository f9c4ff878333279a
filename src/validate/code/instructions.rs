//! LLVM's own instructions: which of them DXIL has, and on which operands.

use super::call::is_undef;
use super::memory::Memory;
use super::scope::Scope;
use super::types::Types;
use crate::info::{ShaderFlags, stages};
use crate::ir::{
    Attribute, AttributeKind, BinaryOp, CastOp, ConstantKind, InstructionId, Op, SideTable, Type,
    TypeId, Value,
};
use crate::validate::Rule;

pub(super) struct Instructions<'a> {
    scope: &'a Scope<'a>,
    pub(super) types: Types<'a>,
    memory: Memory<'a>,
    /// Whether `extractvalue` can take a type apart, once that has been asked.
    is_result: SideTable<Type, Option<bool>>,
}

impl<'a> Instructions<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        Self {
            scope,
            types: Types::new(scope),
            memory: Memory::new(scope),
            is_result: SideTable::default(),
        }
    }

    /// Not for calls.
    pub(super) fn check(&mut self, id: InstructionId) {
        let (scope, module) = (self.scope, self.scope.module);
        if let Err(reason) = self.is_allowed(id) {
            return scope.fault(Rule::InstrAllowed, id, reason);
        }
        self.check_operands(id);
        self.check_result(id);
        let ty = module[id].ty;
        let type_of = |value: Value| module.type_of(value).unwrap_or(ty);
        match (module[id].op, module.operands(id)) {
            (Op::Binary { op: op @ (BinaryOp::SDiv | BinaryOp::UDiv), .. }, &[_, divisor]) => {
                let rule = if op == BinaryOp::SDiv {
                    Rule::InstrNoIDivByZero
                } else {
                    Rule::InstrNoUDivByZero
                };
                if module.integer(divisor) == Some(0) {
                    scope.fault(rule, id, "the divisor is the constant 0");
                }
            }
            (Op::ExtractValue { .. }, &[aggregate]) => {
                self.check_extraction(id, aggregate, type_of(aggregate))
            }
            (Op::Alloca { .. } | Op::GetElementPtr { .. }, _) => {
                self.types.check_stored(module.pointee(ty).unwrap_or(ty), id.into());
                self.memory.check_bounds(id);
            }
            (Op::Load(_), _) => self.types.check_stored(ty, id.into()),
            (Op::Store(_), &[_, value]) => self.types.check_stored(type_of(value), id.into()),
            (Op::Cast(CastOp::Bitcast), &[value]) => self.check_bitcast(id, type_of(value), ty),
            (Op::Cast(CastOp::AddrSpaceCast), &[value]) => {
                self.memory.check_space_cast(id, type_of(value))
            }
            (Op::AtomicRmw { .. } | Op::CompareExchange { .. }, &[pointer, ..]) => {
                self.memory.check_atomic(id, pointer);
            }
            _ => {}
        }
        self.memory.check_group_shared_pointer(id);
    }

    #[inline]
    fn is_allowed(&self, id: InstructionId) -> Result<(), &'static str> {
        let scope = self.scope;
        let is_lenient = || scope.info.profile.is_in(stages![LIBRARY MESH AMPLIFICATION]);
        match scope.module[id].op {
            Op::Fence(_) => Err("DXIL has barriers in place of fence"),
            Op::InsertValue { .. } => Err("DXIL has no insertvalue"),
            Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => {
                Err("DXIL has no casts between pointers and integers")
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector
                if !scope.has_model(9) && !is_lenient() =>
            {
                Err("instructions on vectors need shader model 6.9")
            }
            Op::Unreachable if !(is_lenient() && self.follows_exit(id)) => {
                Err("unreachable can only follow an operation that does not return")
            }
            _ => Ok(()),
        }
    }

    fn follows_exit(&self, id: InstructionId) -> bool {
        let module = self.scope.module;
        let previous = module.previous_instruction(id).and_then(|previous| module.call(previous));
        previous.is_some_and(|(callee, _)| {
            let mut attributes = module.function_attributes(callee).iter();
            module.is_dx_op_function(callee)
                && attributes
                    .any(|attribute| matches!(attribute, Attribute::Flag(AttributeKind::NO_RETURN)))
        })
    }

    fn check_operands(&self, id: InstructionId) {
        let (scope, module) = (self.scope, self.scope.module);
        for (position, &operand) in module.operands(id).iter().enumerate() {
            let reads_undef = match module.constant(operand) {
                Some(ConstantKind::Undef) => !self.tolerates_undef(id, operand),
                Some(ConstantKind::Expression { operands, .. }) => {
                    module[operands].iter().any(|&inner| is_undef(module, inner))
                }
                _ => false,
            };
            if reads_undef {
                scope.fault(
                    Rule::InstrNoReadingUninitialized,
                    id,
                    format_args!("operand {position} is undef"),
                );
            }
            match module.type_of(operand).filter(|&ty| !self.types.is_ordinary(ty)) {
                Some(ty) if module[ty] == BYTE => {
                    scope.fault(Rule::TypesI8, id, format_args!("operand {position} is an i8"));
                }
                Some(ty) => self.types.check_width(ty, id.into()),
                None => {}
            }
        }
    }

    /// DXC goes by the value, so an `undef` of the same type passes in the other places too.
    fn tolerates_undef(&self, id: InstructionId, undef: Value) -> bool {
        let module = self.scope.module;
        match (module[id].op, module.operands(id)) {
            (Op::Phi { .. }, _) => true,
            (Op::InsertElement, &[unread, ..])
            | (Op::ShuffleVector | Op::Store(_), &[_, unread, ..]) => {
                is_undef(module, unread) && module.type_of(unread) == module.type_of(undef)
            }
            _ => false,
        }
    }

    fn check_result(&self, id: InstructionId) {
        let (scope, module) = (self.scope, self.scope.module);
        let ty = module[id].ty;
        if self.types.is_ordinary(ty) {
            return;
        }
        let leaf = self.types.leaf(module.pointee(ty).unwrap_or(ty));
        if module[leaf] != BYTE {
            return self.types.check_width(leaf, id.into());
        }
        let is_marker =
            |user| module.call(user).is_some_and(|(callee, _)| module.is_lifetime_marker(callee));
        let is_for_lifetimes = scope.has_model(6)
            && module[id].op == Op::Cast(CastOp::Bitcast)
            && scope.users().instructions(Value::Instruction(id)).all(is_marker);
        if !is_for_lifetimes {
            scope.fault(Rule::TypesI8, id, "the result is an i8, or points to one");
        }
    }

    fn check_extraction(&mut self, id: InstructionId, aggregate: Value, ty: TypeId) {
        let (scope, module) = (self.scope, self.scope.module);
        let is_result =
            *self.is_result[ty].get_or_insert_with(|| module.is_dx_op_result(ty, scope.info.flags));
        if !is_result
            && !matches!(module.operation(aggregate), Some((Op::CompareExchange { .. }, _)))
        {
            scope.fault(
                Rule::InstrExtractValue,
                id,
                "it takes apart something other than the result of an operation or of cmpxchg",
            );
        }
    }

    fn check_bitcast(&self, id: InstructionId, from: TypeId, to: TypeId) {
        let (scope, module) = (self.scope, self.scope.module);
        if scope.has_model(6) && module.is_byte_pointer(to) {
            return;
        }
        let mut sides = [from, to];
        if let (Some(from), Some(to)) = (module.pointee(from), module.pointee(to)) {
            if let (Some(from), Some(to)) = (scope.size_of(from, id), scope.size_of(to, id))
                && from != to
            {
                let message = format!("a pointer to {from} bytes becomes one to {to}");
                return scope.fault(Rule::InstrPtrBitCast, id, message);
            }
            sides = [from, to].map(|pointee| self.types.leaf(pointee));
        }
        let is_struct =
            |ty: TypeId| matches!(module[ty], Type::Struct { .. } | Type::Opaque { .. });
        let is_narrow = |ty: TypeId| match module[ty] {
            Type::Float | Type::Double => false,
            Type::Half => true,
            Type::Integer(bits) => bits <= 24,
            _ => scope.size_of(ty, id).is_some_and(|bytes| bytes < 4),
        };
        if !scope.info.is_library() && sides.into_iter().any(is_struct) {
            scope.fault(Rule::InstrStructBitCast, id, "it casts from or to a struct");
        } else if !scope.info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)
            && sides.into_iter().any(is_narrow)
        {
            scope.fault(
                Rule::InstrMinPrecisonBitCast,
                id,
                "it casts the bits of a type of minimum precision, whose width is not fixed",
            );
        }
    }
}

const BYTE: Type = Type::Integer(8);
