//! Blocks of constants, of the module or of a function.

use super::fields::Fields;
use super::{Reader, not_in_dxil};
use crate::ir::bitcode::stream::{Block, Opened, Record, unfold_sign};
use crate::ir::codes::constant as code;
use crate::ir::{Constant, ConstantId, ConstantKind, MathFlags, Op, Type, TypeId, Value};
use crate::{Error, Result};

impl<'a> Reader<'a> {
    pub(super) fn read_constants(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        let (first, first_forward) = (self.module.constants.len(), self.forward.len());
        let first_operand = self.module.operands.len();
        let mut current_type = None;
        loop {
            self.read_integers_in_place(block, &mut current_type)?;
            if !self.next_record(block, record)? {
                break;
            }
            let mut fields = Fields::of(record);
            if record.code == code::SET_TYPE {
                current_type = Some(self.take_type(&mut fields)?);
                continue;
            }
            let ty = *current_type.get_or_insert_with(|| self.implied_type(Type::Integer(32)));
            let kind = self.read_constant(record.code, ty, fields)?;
            self.add_constant(ty, kind);
        }
        if self.forward.len() > first_forward {
            self.resolve_forward_values_from(first_forward)?;
            self.refuse_cycles(first)?;
        }
        let operands = &self.module[self.module.operands.since(first_operand)];
        match operands
            .iter()
            .any(|operand| matches!(operand, Value::Argument(_) | Value::Instruction(_)))
        {
            true => Err(Error::malformed("a constant has an operand that is not constant")),
            false => Ok(()),
        }
    }

    /// Reads as many of the next records as are short integers, or say which type follows.
    #[inline(always)]
    fn read_integers_in_place(
        &mut self,
        block: &Block,
        current_type: &mut Option<TypeId>,
    ) -> Result<()> {
        while let Opened::Scalar { code, operand, end } = self.cursor.open(block) {
            match (code, *current_type) {
                (code::SET_TYPE, _) => {
                    self.close(end, block)?;
                    *current_type = Some(self.type_numbered(operand)?);
                }
                (code::INTEGER, Some(ty)) if matches!(self.module[ty], Type::Integer(_)) => {
                    self.add_constant(ty, ConstantKind::Integer(unfold_sign(operand)));
                    self.close(end, block)?;
                }
                _ => break,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_constant(&mut self, ty: TypeId, kind: ConstantKind) {
        let id = self.module.add(Constant::new(self.module[ty], ty, kind));
        self.values.push(Value::Constant(id));
    }

    #[inline]
    fn read_constant(
        &mut self,
        code: u64,
        ty: TypeId,
        mut fields: Fields<'_>,
    ) -> Result<ConstantKind> {
        let shape = self.module[ty];
        let count = fields.0.len() as u64;
        let length = || self.module.member_count(ty);
        let is_sequence = matches!(shape, Type::Array { .. } | Type::Vector { .. });
        Ok(match (code, shape) {
            (code::NULL, _) => ConstantKind::Null,
            (code::UNDEF, _) => ConstantKind::Undef,
            (code::INTEGER, Type::Integer(_)) => {
                ConstantKind::Integer(unfold_sign(fields.number()?))
            }
            (code::FLOAT, _) if shape.is_floating_point() => ConstantKind::Float(fields.number()?),
            (code::WIDE_INTEGER, Type::Integer(_)) => {
                ConstantKind::WideInteger(self.module.add_list(fields.0.iter().copied()))
            }
            (code::DATA | code::STRING, _) if is_sequence && length() == Some(count) => {
                ConstantKind::Data(self.module.add_list(fields.0.iter().copied()))
            }
            (code::C_STRING, _) if is_sequence && length() == Some(count + 1) => {
                ConstantKind::Data(self.module.add_list(fields.0.iter().copied().chain([0])))
            }
            (code::AGGREGATE, _) if length() == Some(count) => {
                let start = self.module.operands.len();
                for (member, &number) in (0..).zip(fields.0) {
                    self.push_operand(number, self.module.member_type(ty, member))?;
                }
                ConstantKind::Aggregate(self.module.operands.since(start))
            }
            // Expressions have changed, and no analysis of today's modules looks into them.
            _ if self.module.is_modern => ConstantKind::Undef,
            (..=code::C_STRING | code::DATA, _) => {
                return Err(Error::malformed("a constant does not fit its type"));
            }
            _ => {
                let start = self.module.operands.len();
                let op = self.read_expression(code, ty, fields)?;
                ConstantKind::Expression { op, operands: self.module.operands.since(start) }
            }
        })
    }

    fn read_expression(&mut self, code: u64, ty: TypeId, mut fields: Fields<'_>) -> Result<Op> {
        let fields = &mut fields;
        Ok(match code {
            code::BINARY => {
                let op = fields.coded("binary operation")?;
                self.push_operand(fields.number()?, Some(ty))?;
                self.push_operand(fields.number()?, Some(ty))?;
                Op::Binary { op, flags: fields.math_flags()? }
            }
            code::CAST => {
                let op = fields.coded("cast")?;
                self.push_typed_constant(fields)?;
                Op::Cast(op)
            }
            code::GEP | code::IN_BOUNDS_GEP => {
                // An odd operand out is the type pointed to, which the pointer's type repeats.
                if fields.0.len() % 2 == 1 {
                    self.take_type(fields)?;
                }
                let pointer = self.push_typed_constant(fields)?;
                self.pointee(pointer)?;
                while !fields.is_empty() {
                    self.push_typed_constant(fields)?;
                }
                Op::GetElementPtr { in_bounds: code == code::IN_BOUNDS_GEP }
            }
            code::SELECT => {
                for ty in [None, Some(ty), Some(ty)] {
                    self.push_operand(fields.number()?, ty)?;
                }
                Op::Select
            }
            code::EXTRACT_ELEMENT => {
                self.push_typed_constant(fields)?;
                self.push_element_index(fields)?;
                Op::ExtractElement
            }
            code::INSERT_ELEMENT => {
                self.push_operand(fields.number()?, Some(ty))?;
                self.push_operand(fields.number()?, Some(self.module.scalar_type(ty)))?;
                self.push_element_index(fields)?;
                Op::InsertElement
            }
            code::SHUFFLE | code::RESIZING_SHUFFLE => {
                let source = if code == code::SHUFFLE { ty } else { self.take_type(fields)? };
                for ty in [Some(source), Some(source), None] {
                    self.push_operand(fields.number()?, ty)?;
                }
                Op::ShuffleVector
            }
            code::COMPARE => {
                let compared = self.push_typed_constant(fields)?;
                self.push_operand(fields.number()?, Some(compared))?;
                Op::Compare { predicate: fields.coded("comparison")?, flags: MathFlags::NONE }
            }
            _ => return Err(not_in_dxil(format_args!("a constant of kind {code}"))),
        })
    }

    fn push_typed_constant(&mut self, fields: &mut Fields<'_>) -> Result<TypeId> {
        let ty = self.take_type(fields)?;
        self.push_operand(fields.number()?, Some(ty))?;
        Ok(ty)
    }

    /// Older writers leave out the type of the index.
    fn push_element_index(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        match fields.0 {
            &[number] => self.push_operand(number, None),
            _ => self.push_typed_constant(fields).map(drop),
        }
    }

    /// Searches the constants from `first` on, depth first. Earlier ones cannot refer to them.
    fn refuse_cycles(&self, first: usize) -> Result<()> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        let module = &self.module;
        let mut visits = vec![Visit::New; module.constants.len() - first];
        // Each open constant, with how many of its operands have been followed.
        let mut path: Vec<(ConstantId, u32)> = Vec::new();
        for root in (first..module.constants.len()).map(ConstantId::new) {
            let mut next = Some(root);
            loop {
                if let Some(id) = next.filter(|id| id.index() >= first) {
                    let visit = &mut visits[id.index() - first];
                    match visit {
                        Visit::Open => return Err(Error::malformed("a constant contains itself")),
                        Visit::Done => {}
                        Visit::New => {
                            *visit = Visit::Open;
                            path.push((id, 0));
                        }
                    }
                }
                let Some((id, followed)) = path.last_mut() else { break };
                let operand = module[module[*id].operands()].get(*followed as usize);
                *followed += 1;
                next = match operand {
                    Some(&Value::Constant(operand)) => Some(operand),
                    Some(_) => None,
                    None => {
                        visits[id.index() - first] = Visit::Done;
                        path.pop();
                        None
                    }
                };
            }
        }
        Ok(())
    }
}
