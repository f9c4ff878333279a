//! Turns literals into the module's constants.

use super::module::ModuleBuilder;
use super::owner::ensure;
use super::value::{Form, Literal, Operand, Type, Value, Values};
use crate::ir::{self, ConstantKind, FloatFormat, TypeId};
use crate::{Error, Result};

impl ModuleBuilder {
    /// A constant array, vector or struct of these constants.
    #[track_caller]
    pub fn aggregate(&mut self, ty: Type, members: impl Values) -> Value {
        let made = self.attempt("aggregate", |module| {
            let ty = module.data_type(ty)?;
            module.constant_aggregate(ty, &members.into_values())
        });
        made.unwrap_or(Value::NONE)
    }

    pub(super) fn constant_aggregate(&mut self, ty: TypeId, members: &[Value]) -> Result<Value> {
        ensure(self.ir.member_count(ty) == Some(members.len() as u64), || {
            format!("{} does not have {} members", self.name(ty), members.len())
        })?;
        let members = (0..).zip(members).map(|(at, &member)| {
            let constant = self.constant(member, self.ir.member_type(ty, at));
            constant
                .map(|constant| constant.value)
                .map_err(|error| error.within(format!("member {at}")))
        });
        let members = members.collect::<Result<Vec<_>>>()?;
        let kind = ConstantKind::Aggregate(self.ir.add_list(members));
        let value = self.ir.intern_constant(ty, kind);
        Ok(Value(Form::OfModule(self.owner, Operand { value, ty })))
    }

    pub(super) fn constant(&mut self, value: Value, wanted: Option<TypeId>) -> Result<Operand> {
        let constant = match value.0 {
            Form::Literal(literal, own) => {
                let ty = match (own, wanted, literal) {
                    (Some(own), ..) => self.ty(own)?,
                    (None, Some(wanted), _) => wanted,
                    (None, None, Literal::Float(_)) => self.ty(Type::F32)?,
                    (None, None, _) => self.ty(Type::I32)?,
                };
                Operand { value: self.interned_literal(literal, ty)?, ty }
            }
            Form::OfModule(owner, constant @ Operand { value: ir::Value::Constant(_), .. }) => {
                ensure(owner == self.owner, || "the constant belongs to another module".into())?;
                constant
            }
            _ => return Err(Error::invalid("it must be a constant")),
        };
        self.expect_type(constant.ty, wanted).map(|()| constant)
    }

    #[inline]
    pub(super) fn expect_type(&self, ty: TypeId, wanted: Option<TypeId>) -> Result<()> {
        let wanted = wanted.unwrap_or(ty);
        ensure(ty == wanted, || format!("expected {}, found {}", self.name(wanted), self.name(ty)))
    }

    fn interned_literal(&mut self, literal: Literal, ty: TypeId) -> Result<ir::Value> {
        if let (Literal::Integer([small, 0, 0, 0, 0, 0, 0, 0]), ir::Type::Integer(32)) =
            (literal, self.ir[ty])
        {
            return Ok(self.ir.intern_integer(32, small.into()));
        }
        if let Some(&known) = self.literals.get(&(ty, literal)) {
            return Ok(known);
        }
        let value = self.ir.intern_constant(ty, self.literal(literal, ty)?);
        self.literals.insert((ty, literal), value);
        Ok(value)
    }

    fn literal(&self, literal: Literal, ty: TypeId) -> Result<ConstantKind> {
        let mismatch = |found| Error::invalid(format!("expected {}, found {found}", self.name(ty)));
        Ok(match (literal, self.ir[ty]) {
            (_, ir::Type::Void | ir::Type::Pointer { .. }) => return Err(mismatch("a constant")),
            (Literal::Undefined, _) => ConstantKind::Undef,
            (Literal::Zero, _) => ConstantKind::Null,
            (Literal::Integer(bytes), ir::Type::Integer(bits)) => {
                let value = i64::from_le_bytes(bytes);
                let fits = (-(1i128 << (bits - 1))..1 << bits).contains(&value.into());
                ensure(fits, || format!("{value} does not fit in i{bits}"))?;
                ConstantKind::Integer(value.cast_unsigned())
            }
            (Literal::Float(bytes), ir::Type::Double) => {
                ConstantKind::Float(u64::from_le_bytes(bytes))
            }
            (Literal::Float(bytes), ir::Type::Float) => {
                ConstantKind::Float(FloatFormat::FLOAT.encode(f64::from_le_bytes(bytes)))
            }
            (Literal::Float(bytes), ir::Type::Half) => {
                ConstantKind::Float(FloatFormat::HALF.encode(f64::from_le_bytes(bytes)))
            }
            (Literal::Integer(_), _) => return Err(mismatch("an integer literal")),
            (Literal::Float(_), _) => return Err(mismatch("a floating-point literal")),
        })
    }
}
