//! Instructions: their operands, and the result types that bitcode leaves implicit.

use super::fields::{Fields, in_range};
use super::function::Body;
use super::{Reader, not_in_dxil};
use crate::ir::bitcode::stream::unfold_sign;
use crate::ir::codes::{explicit_type, function as code};
use crate::ir::{CallConvention, List, Op, Type, TypeId, Value};
use crate::support::wire::index;
use crate::{Error, Result};

impl Reader<'_> {
    /// Appends the operands to the module, and returns the operation and the type of its result.
    pub(super) fn read_instruction(
        &mut self,
        body: &mut Body,
        code: u64,
        mut fields: Fields<'_>,
    ) -> Result<(Op, TypeId)> {
        let fields = &mut fields;
        Ok(match code {
            code::CALL => self.read_call(fields)?,
            code::BINARY => {
                let ty = self.pair(fields)?;
                (
                    Op::Binary {
                        op: fields.coded("binary operation")?,
                        flags: fields.math_flags()?,
                    },
                    ty,
                )
            }
            code::CAST => {
                self.typed_operand(fields)?;
                let ty = self.take_type(fields)?;
                (Op::Cast(fields.coded("cast")?), ty)
            }
            code::COMPARE | code::OLD_COMPARE => {
                let compared = self.pair(fields)?;
                let predicate = fields.coded("comparison")?;
                let ty = self.shaped_like(compared, body.boolean);
                (Op::Compare { predicate, flags: fields.math_flags()? }, ty)
            }
            code::SELECT => {
                // The record has the condition last.
                let mut choices = *fields;
                self.skip_typed_operand(fields)?;
                fields.number()?;
                self.typed_operand(fields)?;
                (Op::Select, self.pair(&mut choices)?)
            }
            code::EXTRACT_ELEMENT => {
                let vector = self.typed_operand(fields)?;
                self.typed_operand(fields)?;
                (Op::ExtractElement, self.vector_element(vector)?)
            }
            code::INSERT_ELEMENT => {
                let vector = self.typed_operand(fields)?;
                self.operand(fields, Some(self.vector_element(vector)?))?;
                self.typed_operand(fields)?;
                (Op::InsertElement, vector)
            }
            code::SHUFFLE => {
                let vector = self.pair(fields)?;
                let mask = self.typed_operand(fields)?;
                self.vector_element(mask)?;
                (Op::ShuffleVector, self.shaped_like(mask, self.vector_element(vector)?))
            }
            code::EXTRACT_VALUE => {
                let aggregate = self.typed_operand(fields)?;
                let (indices, member) = self.member_path(aggregate, fields)?;
                (Op::ExtractValue { indices }, member)
            }
            code::INSERT_VALUE => {
                let aggregate = self.typed_operand(fields)?;
                self.typed_operand(fields)?;
                (Op::InsertValue { indices: self.member_path(aggregate, fields)?.0 }, aggregate)
            }
            code::PHI => self.read_phi(body, fields)?,
            code::RETURN | code::BRANCH | code::SWITCH => {
                (self.read_jump(body, code, fields)?, body.void)
            }
            code::UNREACHABLE => (Op::Unreachable, body.void),
            _ => self.read_memory_operation(body, code, fields)?,
        })
    }

    fn read_call(&mut self, fields: &mut Fields<'_>) -> Result<(Op, TypeId)> {
        let attributes = self.attribute_list(fields.number()?)?;
        let flags = fields.number()?;
        let convention =
            CallConvention(in_range(flags & !explicit_type::CALL, "calling convention")?);
        if flags & explicit_type::CALL != 0 {
            self.take_type(fields)?;
        }
        let callee = self.typed_operand(fields)?;
        let Type::Function { result, parameters, variadic } = self.module[self.pointee(callee)?]
        else {
            return Err(Error::malformed("a call's target is not a function"));
        };
        for at in 0..parameters.len() {
            let ty = self.module[parameters][at];
            match self.module[ty] {
                Type::Metadata => {
                    let node = self.metadata_numbered(self.absolute(fields.number()?))?;
                    self.module.add(Value::Metadata(node));
                }
                Type::Label => return Err(not_in_dxil("a call that passes a label")),
                _ => self.operand(fields, Some(ty))?,
            }
        }
        while variadic && !fields.is_empty() {
            self.typed_operand(fields)?;
        }
        Ok((Op::Call { attributes, convention }, result))
    }

    fn read_phi(&mut self, body: &Body, fields: &mut Fields<'_>) -> Result<(Op, TypeId)> {
        let ty = self.take_type(fields)?;
        let start = self.module.block_ids.len();
        while let Some(distance) = fields.optional() {
            self.push_operand(self.absolute(unfold_sign(distance)), Some(ty))?;
            self.module.add(body.block_numbered(fields.number()?)?);
        }
        Ok((Op::Phi { blocks: self.module.block_ids.since(start) }, ty))
    }

    fn read_jump(&mut self, body: &Body, code: u64, fields: &mut Fields<'_>) -> Result<Op> {
        let start = self.module.block_ids.len();
        match code {
            code::BRANCH => {
                self.module.add(body.block_numbered(fields.number()?)?);
                if let Some(if_false) = fields.optional() {
                    self.module.add(body.block_numbered(if_false)?);
                    self.operand(fields, Some(body.boolean))?;
                }
                Ok(Op::Branch { targets: self.module.block_ids.since(start) })
            }
            code::SWITCH => {
                let ty = self.take_type(fields)?;
                self.operand(fields, Some(ty))?;
                self.module.add(body.block_numbered(fields.number()?)?);
                while let Some(case) = fields.optional() {
                    self.push_operand(case, Some(ty))?;
                    self.module.add(body.block_numbered(fields.number()?)?);
                }
                Ok(Op::Switch { targets: self.module.block_ids.since(start) })
            }
            _ if fields.is_empty() => Ok(Op::Return),
            _ => self.typed_operand(fields).map(|_| Op::Return),
        }
    }

    /// Operands count back from the next value, and wrap at 32 bits to count forward.
    #[inline]
    fn absolute(&self, distance: u64) -> u64 {
        (self.values.len() as u64).wrapping_sub(distance) & u64::from(u32::MAX)
    }

    /// An operand whose type the instruction implies.
    #[inline]
    pub(super) fn operand(&mut self, fields: &mut Fields<'_>, ty: Option<TypeId>) -> Result<()> {
        self.push_operand(self.absolute(fields.number()?), ty)
    }

    /// The number and type of an operand that is followed by its type if it is defined later.
    #[inline]
    fn skip_typed_operand(&mut self, fields: &mut Fields<'_>) -> Result<(u64, TypeId)> {
        let number = self.absolute(fields.number()?);
        match self.values.get(index(number)).and_then(|&value| self.module.type_of(value)) {
            Some(ty) => Ok((number, ty)),
            None => Ok((number, self.take_type(fields)?)),
        }
    }

    #[inline]
    pub(super) fn typed_operand(&mut self, fields: &mut Fields<'_>) -> Result<TypeId> {
        let (number, ty) = self.skip_typed_operand(fields)?;
        self.push_operand(number, Some(ty))?;
        Ok(ty)
    }

    /// Two operands of one type.
    pub(super) fn pair(&mut self, fields: &mut Fields<'_>) -> Result<TypeId> {
        let ty = self.typed_operand(fields)?;
        self.operand(fields, Some(ty))?;
        Ok(ty)
    }

    fn vector_element(&self, vector: TypeId) -> Result<TypeId> {
        match self.module[vector] {
            Type::Vector { element, .. } => Ok(element),
            _ => Err(Error::malformed("an operand that must be a vector is not one")),
        }
    }

    /// A vector of `element` as long as `model`, or `element` alone if that is no vector.
    fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match self.module[model] {
            Type::Vector { length, .. } => self.implied_type(Type::Vector { element, length }),
            _ => element,
        }
    }

    /// The remaining fields as indices into `aggregate`, and the type that they lead to.
    fn member_path(
        &mut self,
        aggregate: TypeId,
        fields: &Fields<'_>,
    ) -> Result<(List<u64>, TypeId)> {
        let step = |ty, &at| self.module.member_type(ty, at);
        let member = fields.0.iter().try_fold(aggregate, step).filter(|_| !fields.is_empty());
        let member = member.ok_or_else(no_such_member)?;
        Ok((self.module.add_list(fields.0.iter().copied()), member))
    }
}

pub(super) fn no_such_member() -> Error {
    Error::malformed("an index selects no member of its type")
}
