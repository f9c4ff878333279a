//! The instructions that deal with pointers and memory.

use super::fields::{Fields, alignment};
use super::function::Body;
use super::instruction::no_such_member;
use super::{Reader, not_in_dxil};
use crate::ir::codes::{explicit_type, function as code};
use crate::ir::{Access, Op, Ordering, Type, TypeId};
use crate::{Error, Result};

impl Reader<'_> {
    pub(super) fn read_memory_operation(
        &mut self,
        body: &mut Body,
        code: u64,
        fields: &mut Fields<'_>,
    ) -> Result<(Op, TypeId)> {
        let is_atomic = matches!(code, code::ATOMIC_LOAD | code::ATOMIC_STORE);
        let access = |fields: &mut Fields<'_>| -> Result<Access> {
            let (alignment, volatile) = (fields.alignment()?, fields.flag()?);
            let atomicity = is_atomic.then(|| fields.atomicity()).transpose()?;
            Ok(Access { alignment, volatile, atomicity })
        };
        Ok(match code {
            code::GEP => self.read_element_pointer(fields)?,
            code::ALLOCA => self.read_alloca(fields)?,
            code::LOAD | code::ATOMIC_LOAD => {
                let ty = self.pointer_operand(fields)?;
                // An odd operand out repeats that type.
                if fields.0.len() % 2 == 1 {
                    self.take_type(fields)?;
                }
                (Op::Load(access(fields)?), ty)
            }
            code::STORE | code::ATOMIC_STORE => {
                self.pointer_operand(fields)?;
                self.typed_operand(fields)?;
                (Op::Store(access(fields)?), body.void)
            }
            code::COMPARE_EXCHANGE | code::OLD_COMPARE_EXCHANGE => {
                self.read_compare_exchange(body, code, fields)?
            }
            code::ATOMIC_RMW => {
                let ty = self.pointer_operand(fields)?;
                self.operand(fields, Some(ty))?;
                let (op, volatile) = (fields.coded("atomic operation")?, fields.flag()?);
                (Op::AtomicRmw { op, volatile, atomicity: fields.atomicity()? }, ty)
            }
            code::FENCE => (Op::Fence(fields.atomicity()?), body.void),
            _ => return Err(not_in_dxil(format_args!("an instruction of kind {code}"))),
        })
    }

    fn read_element_pointer(&mut self, fields: &mut Fields<'_>) -> Result<(Op, TypeId)> {
        let in_bounds = fields.flag()?;
        self.take_type(fields)?;
        let base = self.typed_operand(fields)?;
        let Type::Pointer { mut pointee, address_space } = self.module[base] else {
            return Err(not_a_pointer());
        };
        // The first index steps over whole pointees.
        if !fields.is_empty() {
            self.typed_operand(fields)?;
        }
        while !fields.is_empty() {
            let operand = self.module.operands.next_id();
            self.typed_operand(fields)?;
            let member = self.module.integer(self.module[operand]).unwrap_or(u64::MAX);
            pointee = self.module.member_type(pointee, member).ok_or_else(no_such_member)?;
        }
        let ty = self.implied_type(Type::Pointer { pointee, address_space });
        Ok((Op::GetElementPtr { in_bounds }, ty))
    }

    fn read_alloca(&mut self, fields: &mut Fields<'_>) -> Result<(Op, TypeId)> {
        const ALIGNMENT_BITS: u64 = 0x1F;
        let named_type = self.take_type(fields)?;
        let count_type = self.take_type(fields)?;
        self.push_operand(fields.number()?, Some(count_type))?;
        let flags = fields.number()?;
        let pointee = match flags & explicit_type::ALLOCA {
            0 => self.pointee(named_type)?,
            _ => named_type,
        };
        let ty = self.implied_type(Type::Pointer { pointee, address_space: 0 });
        Ok((Op::Alloca { alignment: alignment(flags & ALIGNMENT_BITS)? }, ty))
    }

    /// Mesa writes the short record of older LLVMs, whose result is the old value alone.
    fn read_compare_exchange(
        &mut self,
        body: &mut Body,
        code: u64,
        fields: &mut Fields<'_>,
    ) -> Result<(Op, TypeId)> {
        let old = self.pointer_operand(fields)?;
        if code == code::COMPARE_EXCHANGE {
            self.typed_operand(fields)?;
        } else {
            self.operand(fields, Some(old))?;
        }
        self.operand(fields, Some(old))?;
        let (volatile, success) = (fields.flag()?, fields.atomicity()?);
        let failure = match success.ordering {
            _ if !fields.is_empty() => fields.coded("memory ordering")?,
            Ordering::Release => Ordering::Monotonic,
            Ordering::AcquireRelease => Ordering::Acquire,
            ordering => ordering,
        };
        let weak = fields.optional();
        let op = Op::CompareExchange { success, failure, volatile, weak: weak.unwrap_or(0) != 0 };
        let fields = self.module.add_list([old, body.boolean]);
        let pair = self.implied_type(Type::Struct { name: None, packed: false, fields });
        if weak.is_some() {
            return Ok((op, pair));
        }
        self.insert_instruction(body, op, pair);
        Ok((Op::ExtractValue { indices: self.module.add_list([0]) }, old))
    }

    /// Returns the type pointed to.
    fn pointer_operand(&mut self, fields: &mut Fields<'_>) -> Result<TypeId> {
        let pointer = self.typed_operand(fields)?;
        self.pointee(pointer)
    }

    pub(super) fn pointee(&self, pointer: TypeId) -> Result<TypeId> {
        self.module.pointee(pointer).ok_or_else(not_a_pointer)
    }
}

fn not_a_pointer() -> Error {
    Error::malformed("an operand that must be a pointer is not one")
}
