//! The instructions that allocate, read and write memory.

use super::Parser;
use super::instruction::Form::Instruction;
use crate::Result;
use crate::ir::text::keywords;
use crate::ir::{Access, Atomicity, Op, Type, TypeId, Value};

impl Parser<'_> {
    /// Appends the operands, and returns the operation and the type of its result.
    pub(super) fn memory_operation(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let word = self.word();
        self.advance();
        match word {
            "alloca" => self.alloca(operands),
            "load" => {
                let (is_atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
                let (ty, _) = self.pointee_and_pointer(Instruction, operands)?;
                Ok((Op::Load(self.access(is_atomic, volatile)?), ty))
            }
            "store" => {
                let (is_atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
                self.operand(Instruction, operands)?;
                self.expect(',')?;
                self.pointer_operand(operands)?;
                operands.reverse();
                Ok((Op::Store(self.access(is_atomic, volatile)?), self.intern_type(Type::Void)?))
            }
            "cmpxchg" => self.compare_exchange(operands),
            "atomicrmw" => {
                let volatile = self.eat_word("volatile");
                let op = self.expect_keyword(&keywords::ATOMIC_OPERATIONS)?;
                let ty = self.pointer_operand(operands)?;
                self.next_operand_of_type(Instruction, ty, operands)?;
                Ok((Op::AtomicRmw { op, atomicity: self.atomicity()?, volatile }, ty))
            }
            _ => Ok((Op::Fence(self.atomicity()?), self.intern_type(Type::Void)?)),
        }
    }

    fn alloca(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let pointee = self.value_type()?;
        if self.eat_comma_before_operand() {
            self.operand(Instruction, operands)?;
        } else {
            operands.push(self.module.intern_integer(32, 1));
        }
        let op = Op::Alloca { alignment: self.trailing_alignment()? };
        Ok((op, self.intern_type(Type::Pointer { pointee, address_space: 0 })?))
    }

    fn compare_exchange(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let (weak, volatile) = (self.eat_word("weak"), self.eat_word("volatile"));
        let ty = self.pointer_operand(operands)?;
        self.next_operand_of_type(Instruction, ty, operands)?;
        self.next_operand_of_type(Instruction, ty, operands)?;
        let (success, failure) = (self.atomicity()?, self.expect_keyword(&keywords::ORDERINGS)?);
        let fields = [ty, self.intern_type(Type::Integer(1))?];
        let fields = self.type_list(fields.into())?;
        let pair = self.intern_type(Type::Struct { name: None, packed: false, fields })?;
        Ok((Op::CompareExchange { success, failure, volatile, weak }, pair))
    }

    /// Returns the type pointed to.
    fn pointer_operand(&mut self, operands: &mut Vec<Value>) -> Result<TypeId> {
        let (start, ty) = (self.token.start, self.operand(Instruction, operands)?);
        self.module.pointee(ty).ok_or_else(|| self.unsuitable(start, "a pointer", ty))
    }

    fn access(&mut self, is_atomic: bool, volatile: bool) -> Result<Access> {
        let atomicity = is_atomic.then(|| self.atomicity()).transpose()?;
        Ok(Access { atomicity, volatile, alignment: self.trailing_alignment()? })
    }

    fn atomicity(&mut self) -> Result<Atomicity> {
        let single_thread = self.eat_word("singlethread");
        Ok(Atomicity { single_thread, ordering: self.expect_keyword(&keywords::ORDERINGS)? })
    }
}
