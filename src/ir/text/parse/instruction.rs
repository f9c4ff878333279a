//! The operations that only compute a value, as instructions or as constant expressions.
//!
//! Only what bitcode could not hold otherwise is checked here. The rest is for the validator.

use super::Parser;
use crate::Result;
use crate::ir::text::keywords::{self, Keywords};
use crate::ir::{List, MathFlags, Op, Type, TypeId, Value};

/// A constant expression has its operands in parentheses, and repeats the type on each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Instruction,
    Constant,
}

impl Parser<'_> {
    /// Appends the operands, and returns the operation and the type of its result. A constant
    /// expression's closing parenthesis is left.
    pub(super) fn computation(
        &mut self,
        form: Form,
        operands: &mut Vec<Value>,
    ) -> Result<(Op, TypeId)> {
        let word = self.word();
        let read = match word {
            "extractvalue" | "insertvalue" => Self::member_access,
            "icmp" | "fcmp" => Self::comparison,
            "getelementptr" => Self::element_pointer,
            "select" => Self::select,
            "extractelement" | "insertelement" | "shufflevector" => Self::vector_operation,
            _ => Self::arithmetic,
        };
        read(self, form, operands)
    }

    fn open(&mut self, form: Form) -> Result<()> {
        if form == Form::Constant { self.expect('(') } else { Ok(()) }
    }

    /// Appends an operand that its type precedes, and returns that type.
    pub(super) fn operand(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<TypeId> {
        let ty = self.value_type()?;
        operands.push(if form == Form::Constant { self.constant(ty)? } else { self.value(ty)? });
        Ok(ty)
    }

    pub(super) fn next_operand(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<TypeId> {
        self.expect(',')?;
        self.operand(form, operands)
    }

    pub(super) fn operand_of_type(
        &mut self,
        form: Form,
        ty: TypeId,
        operands: &mut Vec<Value>,
    ) -> Result<()> {
        let (start, found) = (self.token.start, self.operand(form, operands)?);
        self.check_type(start, found, ty)
    }

    pub(super) fn next_operand_of_type(
        &mut self,
        form: Form,
        ty: TypeId,
        operands: &mut Vec<Value>,
    ) -> Result<()> {
        self.expect(',')?;
        self.operand_of_type(form, ty, operands)
    }

    /// Two operands of one type, which must be floating-point exactly if `is_float`.
    fn pair(&mut self, form: Form, is_float: bool, operands: &mut Vec<Value>) -> Result<TypeId> {
        self.open(form)?;
        let (start, ty) = (self.token.start, self.operand(form, operands)?);
        if self.module[self.module.scalar_type(ty)].is_floating_point() != is_float {
            let help =
                "operations on floating-point values start with `f`, such as `fadd` and `fcmp`";
            let needed = if is_float { "a floating-point type" } else { "an integer type" };
            return Err(self.unsuitable(start, needed, ty).with_help(help));
        }
        if form == Form::Constant {
            self.next_operand_of_type(form, ty, operands)?;
        } else {
            self.expect(',')?;
            operands.push(self.value(ty)?);
        }
        Ok(ty)
    }

    #[inline(always)]
    fn flags(&mut self, known: &Keywords<u8>) -> MathFlags {
        let mut all = 0;
        while let Some(bits) = self.eat_keyword(known) {
            all |= bits;
        }
        MathFlags(all)
    }

    /// A binary operation or a cast.
    fn arithmetic(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        if let Some(op) = self.eat_keyword(&keywords::FLOAT_OPERATIONS) {
            let flags = self.flags(&keywords::FLOAT_FLAGS);
            Ok((Op::Binary { op, flags }, self.pair(form, true, operands)?))
        } else if let Some(op) = self.eat_keyword(&keywords::INTEGER_OPERATIONS) {
            let flags = self.flags(&keywords::integer_flags(op));
            Ok((Op::Binary { op, flags }, self.pair(form, false, operands)?))
        } else if let Some(op) = self.eat_keyword(&keywords::CASTS) {
            self.open(form)?;
            self.operand(form, operands)?;
            self.expect_word("to")?;
            Ok((Op::Cast(op), self.value_type()?))
        } else {
            Err(self.expected("an instruction"))
        }
    }

    fn comparison(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let is_float = self.word() == "fcmp";
        self.advance();
        let has_flags = is_float && form == Form::Instruction;
        let flags = if has_flags { self.flags(&keywords::FLOAT_FLAGS) } else { MathFlags::NONE };
        let predicates =
            if is_float { keywords::FLOAT_PREDICATES } else { keywords::INTEGER_PREDICATES };
        let predicate = self.expect_keyword(&predicates)?;
        let compared = self.pair(form, is_float, operands)?;
        let boolean = self.intern_type(Type::Integer(1))?;
        Ok((Op::Compare { predicate, flags }, self.shaped_like(compared, boolean)?))
    }

    /// A vector of `element` as long as `model`, or `element` alone if that is no vector.
    fn shaped_like(&mut self, model: TypeId, element: TypeId) -> Result<TypeId> {
        match self.module[model] {
            Type::Vector { length, .. } => self.intern_type(Type::Vector { element, length }),
            _ => Ok(element),
        }
    }

    fn select(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        self.advance();
        self.open(form)?;
        self.operand(form, operands)?;
        let ty = self.next_operand(form, operands)?;
        self.next_operand_of_type(form, ty, operands)?;
        Ok((Op::Select, ty))
    }

    fn vector_operation(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let word = self.word();
        self.advance();
        self.open(form)?;
        let vector = self.vector_operand(form, operands)?;
        let element = self.module.scalar_type(vector);
        if word == "shufflevector" {
            self.next_operand_of_type(form, vector, operands)?;
            self.expect(',')?;
            let mask = self.vector_operand(form, operands)?;
            return Ok((Op::ShuffleVector, self.shaped_like(mask, element)?));
        }
        let is_insertion = word == "insertelement";
        if is_insertion {
            self.next_operand_of_type(form, element, operands)?;
        }
        self.next_operand(form, operands)?;
        Ok(if is_insertion { (Op::InsertElement, vector) } else { (Op::ExtractElement, element) })
    }

    fn vector_operand(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<TypeId> {
        let (start, ty) = (self.token.start, self.operand(form, operands)?);
        match self.module[ty] {
            Type::Vector { .. } => Ok(ty),
            _ => Err(self.unsuitable(start, "a vector", ty)),
        }
    }

    fn member_access(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let is_insertion = self.word() == "insertvalue";
        self.advance();
        let aggregate = self.operand(form, operands)?;
        if is_insertion {
            self.next_operand(form, operands)?;
        }
        let (indices, member) = self.member_path(aggregate)?;
        Ok(match is_insertion {
            true => (Op::InsertValue { indices }, aggregate),
            false => (Op::ExtractValue { indices }, member),
        })
    }

    /// Indices into an aggregate, and the type that they lead to.
    fn member_path(&mut self, aggregate: TypeId) -> Result<(List<u64>, TypeId)> {
        let (mut indices, mut ty) = (Vec::new(), aggregate);
        self.expect(',')?;
        while indices.is_empty() || self.eat_comma_before_operand() {
            let (start, index) = (self.token.start, self.number::<u32>("an index")?.into());
            let is_vector = matches!(self.module[ty], Type::Vector { .. });
            let is_within = self.module.member_count(ty).is_some_and(|count| index < count);
            let member = self.module.member_type(ty, index).filter(|_| is_within && !is_vector);
            ty = member.ok_or_else(|| self.no_such_member(start, ty))?;
            indices.push(index);
        }
        Ok((self.module.add_list(indices), ty))
    }

    fn element_pointer(&mut self, form: Form, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        self.advance();
        let in_bounds = self.eat_word("inbounds");
        self.open(form)?;
        let (mut pointee, address_space) = self.pointee_and_pointer(form, operands)?;
        // The first index steps over whole pointees.
        if self.eat_comma_before_operand() {
            self.operand(form, operands)?;
        }
        while self.eat_comma_before_operand() {
            let start = self.token.start;
            self.operand(form, operands)?;
            let index = operands.last().and_then(|&index| self.module.integer(index));
            let member = self.module.member_type(pointee, index.unwrap_or(u64::MAX));
            pointee = member.ok_or_else(|| self.no_such_member(start, pointee))?;
        }
        let ty = self.intern_type(Type::Pointer { pointee, address_space })?;
        Ok((Op::GetElementPtr { in_bounds }, ty))
    }

    /// `T, T* %pointer`. Returns `T` and the address space.
    pub(super) fn pointee_and_pointer(
        &mut self,
        form: Form,
        operands: &mut Vec<Value>,
    ) -> Result<(TypeId, u32)> {
        let stated = self.value_type()?;
        self.expect(',')?;
        let (start, pointer) = (self.token.start, self.operand(form, operands)?);
        match self.module[pointer] {
            Type::Pointer { pointee, address_space } if pointee == stated => {
                Ok((pointee, address_space))
            }
            _ => Err(self.unsuitable(
                start,
                &format!("a pointer to {}", self.quoted_type(stated)),
                pointer,
            )),
        }
    }

    #[cold]
    fn no_such_member(&self, start: usize, aggregate: TypeId) -> crate::Error {
        let message = format!("this index selects no member of {}", self.quoted_type(aggregate));
        self.error(self.since(start), message)
    }
}
