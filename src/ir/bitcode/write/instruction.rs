//! The record of each instruction.

use super::{Fields, Writer, fold_sign, wrong_operands};
use crate::ir::codes::{explicit_type, function as code};
use crate::ir::{Access, Atomicity, BlockId, InstructionId, Op, Type, TypeId, Value};
use crate::support::code::Coded;
use crate::{Error, Result};

/// An instruction's record while it is gathered. Each method appends to it.
struct Record<'w> {
    writer: &'w Writer<'w>,
    fields: &'w mut Fields,
    /// The number that the instruction's result has or would have.
    next_value: u64,
}

impl Writer<'_> {
    pub(super) fn instruction_record(
        &self,
        id: InstructionId,
        next_value: u64,
        fields: &mut Fields,
    ) -> Result<u64> {
        let instruction = &self.module[id];
        let mut record = Record { writer: self, fields, next_value };
        record.computation(instruction.op, instruction.ty, self.module.operands(id))
    }
}

impl Record<'_> {
    /// Like the two that it falls back on, this returns the record's code.
    fn computation(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<u64> {
        let module = self.writer.module;
        Ok(match (op, operands) {
            (Op::Call { attributes, convention }, &[callee, ref arguments @ ..]) => {
                self.number(self.writer.attribute_list_number(attributes));
                self.number(u64::from(convention.0) | explicit_type::CALL);
                self.call(callee, arguments)?;
                code::CALL
            }
            (Op::Binary { op, flags }, &[left, right]) => {
                self.typed(left)?.operand(right)?.coded(op).fields.extend(flags.field());
                code::BINARY
            }
            (Op::Cast(op), &[value]) => {
                self.typed(value)?.ty(ty)?.coded(op);
                code::CAST
            }
            (Op::Compare { predicate, flags }, &[left, right]) => {
                self.typed(left)?.operand(right)?.coded(predicate).fields.extend(flags.field());
                code::COMPARE
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                self.typed(if_true)?.operand(if_false)?.typed(condition)?;
                code::SELECT
            }
            (Op::ExtractElement, &[vector, index]) => {
                self.typed(vector)?.typed(index)?;
                code::EXTRACT_ELEMENT
            }
            (Op::InsertElement, &[vector, element, index]) => {
                self.typed(vector)?.operand(element)?.typed(index)?;
                code::INSERT_ELEMENT
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                self.typed(first)?.operand(second)?.typed(mask)?;
                code::SHUFFLE
            }
            (Op::ExtractValue { indices }, &[aggregate]) => {
                self.typed(aggregate)?.fields.extend(&module[indices]);
                code::EXTRACT_VALUE
            }
            (Op::InsertValue { indices }, &[aggregate, member]) => {
                self.typed(aggregate)?.typed(member)?.fields.extend(&module[indices]);
                code::INSERT_VALUE
            }
            _ => return self.memory(op, ty, operands),
        })
    }

    fn memory(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<u64> {
        let writer = self.writer;
        Ok(match (op, operands) {
            (Op::GetElementPtr { in_bounds }, &[pointer, ..]) => {
                self.number(in_bounds).ty(writer.pointee_of(pointer)?)?.all_typed(operands)?;
                code::GEP
            }
            (Op::Alloca { alignment }, &[count]) => {
                let pointee = writer.module.pointee(ty);
                let pointee =
                    pointee.ok_or_else(|| Error::invalid("an alloca gives no pointer"))?;
                self.ty(pointee)?.fields.extend(writer.typed_value(count)?);
                self.number(u64::from(alignment.0) | explicit_type::ALLOCA);
                code::ALLOCA
            }
            (Op::Load(access), &[pointer]) => {
                self.typed(pointer)?.ty(ty)?.access(access);
                if access.atomicity.is_some() { code::ATOMIC_LOAD } else { code::LOAD }
            }
            (Op::Store(access), &[pointer, value]) => {
                self.typed(pointer)?.typed(value)?.access(access);
                if access.atomicity.is_some() { code::ATOMIC_STORE } else { code::STORE }
            }
            (Op::CompareExchange { success, failure, volatile, weak }, &[pointer, old, new]) => {
                self.typed(pointer)?.typed(old)?.operand(new)?;
                self.number(volatile).atomicity(success).coded(failure).number(weak);
                code::COMPARE_EXCHANGE
            }
            (Op::AtomicRmw { op, atomicity, volatile }, &[pointer, value]) => {
                self.typed(pointer)?
                    .operand(value)?
                    .coded(op)
                    .number(volatile)
                    .atomicity(atomicity);
                code::ATOMIC_RMW
            }
            (Op::Fence(atomicity), []) => {
                self.atomicity(atomicity);
                code::FENCE
            }
            _ => return self.control_flow(op, ty, operands),
        })
    }

    fn control_flow(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Result<u64> {
        let (writer, module) = (self.writer, self.writer.module);
        Ok(match (op, operands, &module[op.successors()]) {
            (Op::Phi { blocks }, _, _) if blocks.len() == operands.len() => {
                self.ty(ty)?;
                for (&value, &block) in operands.iter().zip(&module[blocks]) {
                    let distance = self.next_value.wrapping_sub(writer.value_number(value)?);
                    self.number(fold_sign(distance)).block(block)?;
                }
                code::PHI
            }
            (Op::Return, [] | [_], _) => self.all_typed(operands).map(|()| code::RETURN)?,
            (Op::Branch { .. }, [], &[target]) => self.block(target).map(|_| code::BRANCH)?,
            (Op::Branch { .. }, &[condition], &[if_true, if_false]) => {
                self.block(if_true)?.block(if_false)?.operand(condition)?;
                code::BRANCH
            }
            (Op::Switch { .. }, &[value, ref cases @ ..], &[default, ref targets @ ..])
                if cases.len() == targets.len() =>
            {
                self.ty(writer.type_of(value)?)?.operand(value)?.block(default)?;
                for (&case, &target) in cases.iter().zip(targets) {
                    self.number(writer.value_number(case)?).block(target)?;
                }
                code::SWITCH
            }
            (Op::Unreachable, [], _) => code::UNREACHABLE,
            _ => return Err(wrong_operands()),
        })
    }

    fn call(&mut self, callee: Value, arguments: &[Value]) -> Result<()> {
        let ty = self.writer.pointee_of(callee)?;
        let Type::Function { parameters, variadic, .. } = self.writer.module[ty] else {
            return Err(Error::invalid("a call's target is not a function"));
        };
        let split = arguments.split_at_checked(parameters.len());
        let (fixed, extra) =
            split.filter(|(_, extra)| variadic || extra.is_empty()).ok_or_else(wrong_operands)?;
        self.ty(ty)?.typed(callee)?;
        fixed.iter().try_for_each(|&argument| self.operand(argument).map(drop))?;
        self.all_typed(extra)
    }

    fn number(&mut self, number: impl Into<u64>) -> &mut Self {
        self.fields.push(number.into());
        self
    }

    fn coded(&mut self, variant: impl Coded) -> &mut Self {
        self.number(variant.to_code())
    }

    fn ty(&mut self, ty: TypeId) -> Result<&mut Self> {
        Ok(self.number(self.writer.type_number(ty)?))
    }

    fn block(&mut self, block: BlockId) -> Result<&mut Self> {
        let number = self.writer.blocks.get(block);
        Ok(self.number(number.ok_or_else(|| Error::invalid("it refers to a block that it lacks"))?))
    }

    #[inline]
    fn operand(&mut self, value: Value) -> Result<&mut Self> {
        Ok(self.distance_to(self.writer.value_number(value)?))
    }

    /// Operands count back from the next value, and wrap at 32 bits to count forward.
    #[inline]
    fn distance_to(&mut self, number: u64) -> &mut Self {
        self.number(self.next_value.wrapping_sub(number) & u64::from(u32::MAX))
    }

    /// An operand, and then its type if it is defined later.
    fn typed(&mut self, value: Value) -> Result<&mut Self> {
        let (ty, number) = (self.writer.type_of(value)?, self.writer.value_number(value)?);
        self.distance_to(number);
        if number < self.next_value { Ok(self) } else { self.ty(ty) }
    }

    fn all_typed(&mut self, values: &[Value]) -> Result<()> {
        values.iter().try_for_each(|&value| self.typed(value).map(drop))
    }

    fn atomicity(&mut self, atomicity: Atomicity) -> &mut Self {
        self.coded(atomicity.ordering).number(!atomicity.single_thread)
    }

    fn access(&mut self, access: Access) {
        self.number(access.alignment.0).number(access.volatile);
        if let Some(atomicity) = access.atomicity {
            self.atomicity(atomicity);
        }
    }
}
