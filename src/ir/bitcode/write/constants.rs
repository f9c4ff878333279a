//! Blocks of constants, of the module or of a function.

use super::numbers::{PostOrder, Twins};
use super::reach::constant_part;
use super::{Fields, Writer, abbreviations, fold_sign, wrong_operands};
use crate::ir::codes::{block, constant as code};
use crate::ir::{Constant, ConstantId, ConstantKind, Module, Op, Type, TypeId, Value};
use crate::support::code::Coded;
use crate::{Error, Result};

/// What numbering the constants of one function after another needs to remember.
pub(super) struct ConstantScope {
    twins: Twins<ConstantId>,
    /// How many of the twins belong to the module.
    module_twins: usize,
    /// The constants of the latest function.
    local: PostOrder<Constant>,
}

impl ConstantScope {
    pub(super) fn new(module: &Module) -> Self {
        let twins = Twins::new(if module.has_unique_constants() {
            0
        } else {
            module.constants.len().min(1 << 10)
        });
        Self { twins, module_twins: 0, local: PostOrder::new(&module.constants) }
    }
}

impl Writer<'_> {
    /// Returns those to write.
    pub(super) fn number_module_constants(
        &mut self,
        all: &[ConstantId],
    ) -> Result<Vec<ConstantId>> {
        let mut scope = ConstantScope::new(self.module);
        let written = self.number_constants(all, self.module_values, &mut scope.twins)?;
        scope.module_twins = scope.twins.len();
        self.constant_scope = Some(scope);
        self.module_values += written.len();
        Ok(written)
    }

    /// Numbers those among `used` that the module lacks, from `first`. Returns those to write.
    pub(super) fn number_local_constants(
        &mut self,
        used: impl Iterator<Item = ConstantId>,
        first: usize,
    ) -> Result<Vec<ConstantId>> {
        let module = self.module;
        let mut scope = self.constant_scope.take().unwrap_or_else(|| ConstantScope::new(module));
        scope.local.order.iter().for_each(|&id| self.constants.clear(id));
        scope.local.forget();
        scope.twins.truncate(scope.module_twins);
        let is_new = |id: &ConstantId| self.constants.get(*id).is_none();
        for root in used.filter(is_new) {
            let new_part = |id, at| constant_part(module, id, at).map(|part| part.filter(is_new));
            scope.local.visit(root, new_part);
        }
        let written = self.number_constants(&scope.local.order, first, &mut scope.twins);
        self.constant_scope = Some(scope);
        written
    }

    /// Gives equal constants one number, as LLVM does.
    fn number_constants(
        &mut self,
        constants: &[ConstantId],
        first: usize,
        twins: &mut Twins<ConstantId>,
    ) -> Result<Vec<ConstantId>> {
        let mut written = Vec::with_capacity(constants.len());
        let is_interned = self.module.has_unique_constants();
        for &id in constants {
            let twin = match self.module[id].kind {
                // These have one form each.
                ConstantKind::Integer(_) | ConstantKind::Float(_) | ConstantKind::Undef
                    if is_interned =>
                {
                    None
                }
                _ => twins.find(id, |id, fields| {
                    fields.push(self.type_number(self.module[id].ty)?);
                    self.constant_record(id, fields)
                })?,
            };
            self.has_unique_metadata &= twin.is_none();
            match twin {
                Some(twin) => self.constants.share(id, twin),
                None => {
                    self.constants.set(id, first + written.len());
                    written.push(id);
                }
            }
        }
        Ok(written)
    }

    pub(super) fn write_module_constants(&mut self, constants: &[ConstantId]) -> Result<()> {
        if constants.is_empty() {
            return Ok(());
        }
        self.stream.enter(block::CONSTANTS);
        self.stream.define(abbreviations::of_module_constants(self.module_values as u64));
        self.finish_constants(constants)
    }

    pub(super) fn write_constants(&mut self, constants: &[ConstantId]) -> Result<()> {
        if constants.is_empty() {
            return Ok(());
        }
        self.stream.enter(block::CONSTANTS);
        self.finish_constants(constants)
    }

    fn finish_constants(&mut self, constants: &[ConstantId]) -> Result<()> {
        let (mut current_type, mut fields) = (None, std::mem::take(&mut self.spare));
        for &id in constants {
            let ty = self.module[id].ty;
            if current_type.replace(ty) != Some(ty) {
                self.stream.record(code::SET_TYPE, &[self.type_number(ty)?])?;
            }
            fields.clear();
            match self.constant_record(id, &mut fields)? {
                // DXC defines an abbreviation for this record, and never uses it.
                code::NULL => self.stream.unabbreviated(code::NULL, &[])?,
                code => self.stream.record(code, &fields)?,
            }
        }
        self.spare = fields;
        self.stream.leave()
    }

    fn constant_record(&self, id: ConstantId, fields: &mut Fields) -> Result<u64> {
        let (module, ty) = (self.module, self.module[id].ty);
        let mut record = |code, operand| {
            fields.push(operand);
            Ok(code)
        };
        match (module[id].kind, module[ty]) {
            (ConstantKind::Null, _) => Ok(code::NULL),
            _ if is_zero(module, id) => Ok(code::NULL),
            (ConstantKind::Undef, _) => Ok(code::UNDEF),
            (ConstantKind::Integer(value), Type::Integer(bits @ 1..64)) => {
                let sign = 1 << (bits - 1);
                record(code::INTEGER, fold_sign((value ^ sign).wrapping_sub(sign)))
            }
            (ConstantKind::Integer(value), _) => record(code::INTEGER, fold_sign(value)),
            (ConstantKind::Float(bits), _) => record(code::FLOAT, bits),
            (ConstantKind::WideInteger(words), _) => {
                fields.extend(&module[words]);
                Ok(code::WIDE_INTEGER)
            }
            (ConstantKind::Data(elements), _) => {
                self.data_record(ty, module[elements].iter().copied(), fields)
            }
            (ConstantKind::Aggregate(members), _) if is_self_contained(module, id) => {
                let elements = module[members].iter().filter_map(|&member| bits_of(module, member));
                self.data_record(ty, elements, fields)
            }
            (ConstantKind::Aggregate(members), _) => {
                self.push_values(&module[members], fields).map(|()| code::AGGREGATE)
            }
            (ConstantKind::Expression { op, operands }, _) => {
                self.expression_record(op, ty, &module[operands], fields)
            }
        }
    }

    fn data_record(
        &self,
        ty: TypeId,
        elements: impl Iterator<Item = u64>,
        fields: &mut Fields,
    ) -> Result<u64> {
        let module = self.module;
        let start = fields.len();
        fields.extend(elements);
        match (module[ty], module.member_type(ty, 0).map(|element| module[element])) {
            (Type::Array { .. }, Some(Type::Integer(8))) => match &fields[start..] {
                [text @ .., 0] if !text.contains(&0) => {
                    fields.pop();
                    Ok(code::C_STRING)
                }
                _ => Ok(code::STRING),
            },
            (_, Some(element)) if element.can_be_data() => Ok(code::DATA),
            _ => Err(Error::invalid("LLVM 3.7 has no packed constant of this type")),
        }
    }

    fn push_values(&self, values: &[Value], fields: &mut Fields) -> Result<()> {
        for &value in values {
            fields.push(self.value_number(value)?);
        }
        Ok(())
    }

    fn push_typed_values(&self, values: &[Value], fields: &mut Fields) -> Result<()> {
        for &value in values {
            fields.extend(self.typed_value(value)?);
        }
        Ok(())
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

/// Whether it is an aggregate that LLVM stores with no references to its members: one of
/// zeros, or an array or a vector of plain numbers.
pub(super) fn is_self_contained(module: &Module, id: ConstantId) -> bool {
    let Constant { ty, kind: ConstantKind::Aggregate(members) } = module[id] else { return false };
    let can_be_data = match module[ty] {
        Type::Array { element, .. } | Type::Vector { element, .. } => module[element].can_be_data(),
        _ => false,
    };
    is_zero(module, id)
        || can_be_data && module[members].iter().all(|&member| bits_of(module, member).is_some())
}

fn is_zero(module: &Module, id: ConstantId) -> bool {
    let is_null = |&member: &Value| {
        bits_of(module, member) == Some(0) || module.constant(member) == Some(ConstantKind::Null)
    };
    match module[id].kind {
        ConstantKind::Data(elements) => module[elements].iter().all(|&element| element == 0),
        ConstantKind::Aggregate(members) => module[members].iter().all(is_null),
        _ => is_null(&Value::Constant(id)),
    }
}

fn bits_of(module: &Module, scalar: Value) -> Option<u64> {
    match module.constant(scalar)? {
        ConstantKind::Integer(bits) | ConstantKind::Float(bits) => Some(bits),
        _ => None,
    }
}
