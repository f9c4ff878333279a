//! Blocks of constants, of the module or of a function.

use super::numbers::Twins;
use super::{Fields, Writer, fold_sign, wrong_operands};
use crate::code::Coded;
use crate::ir::codes::{block, constant as code};
use crate::ir::{ConstantId, ConstantKind, Op, Type, TypeId, Value};
use crate::{Error, Result};

/// A scalar constant as it is written. Sorted, those of one type are together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scalar {
    ty: u64,
    code: u64,
    operand: Option<u64>,
}

impl Writer<'_> {
    /// Numbers scalars first, so that no constant refers to a later one. Gives those to write.
    pub(super) fn number_module_constants(
        &mut self,
        all: &[ConstantId],
    ) -> Result<Vec<ConstantId>> {
        let module = self.module;
        let mut written = self.number_scalars(all.iter().copied(), self.module_values)?;
        self.shared_scalars = written.iter().map(|&id| self.scalar(id)).collect::<Result<_>>()?;
        let mut twins = Twins::new();
        for &id in all.iter().filter(|&&id| !module[id].is_scalar()) {
            let twin = twins.find(id, |id, fields| {
                fields.push(self.type_number(module[id].ty)?);
                self.constant_record(id, fields)
            })?;
            match twin {
                Some(twin) => self.constants.share(id, twin),
                None => {
                    self.constants.set(id, self.module_values + written.len());
                    written.push(id);
                }
            }
        }
        self.module_values += written.len();
        Ok(written)
    }

    /// Numbers the scalars among `used`. Gives those that the module lacks, numbered from `first`.
    pub(super) fn number_scalars(
        &mut self,
        used: impl Iterator<Item = ConstantId>,
        first: usize,
    ) -> Result<Vec<ConstantId>> {
        let module = self.module;
        let mut used: Vec<_> = used.filter(|&id| module[id].is_scalar()).collect();
        used.sort_unstable();
        used.dedup();
        let scalars = used.into_iter().map(|id| Ok((self.scalar(id)?, id)));
        let mut scalars = scalars.collect::<Result<Vec<_>>>()?;
        scalars.sort_unstable();
        let first_shared = module.globals.len() + module.functions.len();
        let mut written = Vec::new();
        for equal in scalars.chunk_by(|a, b| a.0 == b.0) {
            let (scalar, id) = equal[0];
            let number = match self.shared_scalars.binary_search(&scalar) {
                Ok(position) => first_shared + position,
                Err(_) => {
                    written.push(id);
                    first + written.len() - 1
                }
            };
            equal.iter().for_each(|&(_, id)| self.constants.set(id, number));
        }
        Ok(written)
    }

    pub(super) fn write_constants(&mut self, constants: &[ConstantId]) -> Result<()> {
        if constants.is_empty() {
            return Ok(());
        }
        self.stream.enter(block::CONSTANTS);
        let mut current_type = None;
        for &id in constants {
            let ty = self.module[id].ty;
            if current_type.replace(ty) != Some(ty) {
                self.stream.record(code::SET_TYPE, &[self.type_number(ty)?])?;
            }
            self.write(|writer, fields| writer.constant_record(id, fields))?;
        }
        self.stream.leave()
    }

    fn scalar(&self, id: ConstantId) -> Result<Scalar> {
        let constant = self.module[id];
        let (code, operand) = match (constant.kind, self.module[constant.ty]) {
            (ConstantKind::Undef, _) => (code::UNDEF, None),
            (ConstantKind::Integer(value @ 1..), Type::Integer(bits @ 1..64)) => {
                let sign = 1 << (bits - 1);
                (code::INTEGER, Some(fold_sign((value ^ sign).wrapping_sub(sign))))
            }
            (ConstantKind::Integer(value @ 1..), _) => (code::INTEGER, Some(fold_sign(value))),
            (ConstantKind::Float(bits @ 1..), _) => (code::FLOAT, Some(bits)),
            _ => (code::NULL, None),
        };
        Ok(Scalar { ty: self.type_number(constant.ty)?, code, operand })
    }

    fn constant_record(&self, id: ConstantId, fields: &mut Fields) -> Result<u64> {
        let (module, ty) = (self.module, self.module[id].ty);
        match module[id].kind {
            ConstantKind::WideInteger(words) => {
                fields.extend(&module[words]);
                Ok(code::WIDE_INTEGER)
            }
            ConstantKind::Data(elements) if !elements.is_empty() => {
                fields.extend(&module[elements]);
                match (module[ty], module.member_type(ty, 0).map(|element| module[element])) {
                    (Type::Array { .. }, Some(Type::Integer(8))) => Ok(code::STRING),
                    (_, Some(element)) if element.can_be_data() => Ok(code::DATA),
                    _ => Err(Error::invalid("LLVM 3.7 has no packed constant of this type")),
                }
            }
            ConstantKind::Aggregate(members) if !members.is_empty() => {
                self.push_values(&module[members], fields).map(|()| code::AGGREGATE)
            }
            ConstantKind::Expression { op, operands } => {
                self.expression_record(op, ty, &module[operands], fields)
            }
            _ => {
                let scalar = self.scalar(id)?;
                fields.extend(scalar.operand);
                Ok(scalar.code)
            }
        }
    }

    fn push_values(&self, values: &[Value], fields: &mut Fields) -> Result<()> {
        values.iter().try_for_each(|&value| self.value_number(value).map(|it| fields.push(it)))
    }

    fn push_typed_values(&self, values: &[Value], fields: &mut Fields) -> Result<()> {
        values.iter().try_for_each(|&value| self.typed_value(value).map(|it| fields.extend(it)))
    }

    fn expression_record(
        &self,
        op: Op,
        ty: TypeId,
        operands: &[Value],
        fields: &mut Fields,
    ) -> Result<u64> {
        Ok(match (op, operands) {
            (Op::Binary { op, flags }, [_, _]) => {
                fields.push(op.to_code().into());
                self.push_values(operands, fields)?;
                fields.extend(flags.field());
                code::BINARY
            }
            (Op::Cast(op), [_]) => {
                fields.push(op.to_code().into());
                self.push_typed_values(operands, fields)?;
                code::CAST
            }
            (Op::GetElementPtr { in_bounds }, &[pointer, ..]) => {
                fields.push(self.type_number(self.pointee_of(pointer)?)?);
                self.push_typed_values(operands, fields)?;
                if in_bounds { code::IN_BOUNDS_GEP } else { code::GEP }
            }
            (Op::Select, [_, _, _]) => self.push_values(operands, fields).map(|()| code::SELECT)?,
            (Op::ExtractElement, [_, _]) => {
                self.push_typed_values(operands, fields)?;
                code::EXTRACT_ELEMENT
            }
            (Op::InsertElement, &[vector, element, index]) => {
                self.push_values(&[vector, element], fields)?;
                fields.extend(self.typed_value(index)?);
                code::INSERT_ELEMENT
            }
            (Op::ShuffleVector, &[first, _, _]) if self.type_of(first)? == ty => {
                self.push_values(operands, fields)?;
                code::SHUFFLE
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                fields.extend(self.typed_value(first)?);
                self.push_values(&[second, mask], fields)?;
                code::RESIZING_SHUFFLE
            }
            (Op::Compare { predicate, .. }, &[left, right]) => {
                fields.extend(self.typed_value(left)?);
                fields.extend([self.value_number(right)?, predicate.to_code().into()]);
                code::COMPARE
            }
            _ => return Err(wrong_operands().within("a constant expression")),
        })
    }
}
