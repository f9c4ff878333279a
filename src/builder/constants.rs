//! Turns literals into the module's constants.

use super::body::{Operand, Source};
use super::value::{Form, Literal};
use super::{ModuleBuilder, Type, Value, Values, ensure};
use crate::ir::{self, ConstantKind, TypeId};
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
            constant.map(|it| it.0).map_err(|error| error.within(format!("member {at}")))
        });
        let members = members.collect::<Result<Vec<_>>>()?;
        let kind = ConstantKind::Aggregate(self.ir.add_list(members));
        Ok(Value(Form::Interned(self.owner, self.ir.intern_constant(ty, kind), ty)))
    }

    pub(super) fn constant(
        &mut self,
        value: Value,
        wanted: Option<TypeId>,
    ) -> Result<(ir::Value, TypeId)> {
        let (constant, ty) = match value.0 {
            Form::Literal(literal, own) => {
                let ty = match (own, wanted, literal) {
                    (Some(own), ..) => self.ty(own)?,
                    (None, Some(wanted), _) => wanted,
                    (None, None, Literal::Float(_)) => self.ty(Type::F32)?,
                    (None, None, _) => self.ty(Type::I32)?,
                };
                let kind = self.literal(literal, ty)?;
                (self.ir.intern_constant(ty, kind), ty)
            }
            Form::Interned(owner, constant, ty) => {
                ensure(owner == self.owner, || "the constant belongs to another module".into())?;
                (constant, ty)
            }
            _ => return Err(Error::invalid("it must be a constant")),
        };
        self.expect_type(ty, wanted).map(|()| (constant, ty))
    }

    pub(super) fn constant_operand(&mut self, value: Value, ty: Option<TypeId>) -> Result<Operand> {
        let (constant, ty) = self.constant(value, ty)?;
        Ok(Operand { source: Source::Constant(constant), ty })
    }

    pub(super) fn expect_type(&self, ty: TypeId, wanted: Option<TypeId>) -> Result<()> {
        let wanted = wanted.unwrap_or(ty);
        ensure(ty == wanted, || format!("expected {}, found {}", self.name(wanted), self.name(ty)))
    }

    fn literal(&self, literal: Literal, ty: TypeId) -> Result<ConstantKind> {
        let mismatch = |found| Error::invalid(format!("expected {}, found {found}", self.name(ty)));
        Ok(match (literal, self.ir[ty]) {
            (_, ir::Type::Void | ir::Type::Pointer { .. }) => return Err(mismatch("a constant")),
            (Literal::Undefined, _) => ConstantKind::Undef,
            (Literal::Zero, _) => ConstantKind::Null,
            (Literal::Integer(value), ir::Type::Integer(bits)) => {
                let fits = (-(1i128 << (bits - 1))..1 << bits).contains(&value.into());
                ensure(fits, || format!("{value} does not fit in i{bits}"))?;
                ConstantKind::Integer(value.cast_unsigned())
            }
            (Literal::Float(bits), ir::Type::Double) => ConstantKind::Float(bits),
            (Literal::Float(bits), ir::Type::Float) => ConstantKind::Float(narrowed(bits, 8, 23)),
            (Literal::Float(bits), ir::Type::Half) => ConstantKind::Float(narrowed(bits, 5, 10)),
            (Literal::Integer(_), _) => return Err(mismatch("an integer literal")),
            (Literal::Float(_), _) => return Err(mismatch("a floating-point literal")),
        })
    }
}

/// The bits of an `f64` in a narrower IEEE format, rounded to nearest with ties to even.
fn narrowed(double: u64, exponent_bits: u64, fraction_bits: u64) -> u64 {
    const FRACTION_BITS: u64 = 52;
    const BIAS: u64 = 1023;
    let sign = double >> 63 << (exponent_bits + fraction_bits);
    let infinity = ((1 << exponent_bits) - 1) << fraction_bits;
    let (exponent, fraction) = (double << 1 >> 53, double & ((1 << FRACTION_BITS) - 1));
    if f64::from_bits(double).is_nan() {
        let quiet = 1 << (fraction_bits - 1);
        return sign | infinity | quiet | fraction >> (FRACTION_BITS - fraction_bits);
    }
    let least_normal = BIAS + 2 - (1 << (exponent_bits - 1));
    let dropped = (FRACTION_BITS - fraction_bits + least_normal.saturating_sub(exponent)).min(63);
    let significand = fraction | 1 << FRACTION_BITS;
    let rounded =
        (significand + (1 << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    // The leading bit, and any carry out of the fraction, add to the exponent.
    sign | ((exponent.saturating_sub(least_normal) << fraction_bits) + rounded).min(infinity)
}

#[cfg(test)]
mod tests {
    use super::narrowed;

    #[test]
    fn halves_round_to_even() {
        let step = 2f64.powi(-24);
        let cases = [
            (0.0, 0),
            (-2.0, 0xC000),
            (0.1, 0x2E66),
            (2049.0, 0x6800),
            (2051.0, 0x6802),
            (65519.0, 0x7BFF),
            (65520.0, 0x7C00),
            (f64::NEG_INFINITY, 0xFC00),
            (f64::NAN, 0x7E00),
            (step, 1),
            (step * 0.5, 0),
            (step * 1.5, 2),
            (step * 1023.5, 0x400),
        ];
        for (value, bits) in cases {
            assert_eq!(narrowed(f64::to_bits(value), 5, 10), bits, "{value}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::info::arbitrary::seeded(256))]

        #[test]
        #[allow(clippy::cast_possible_truncation, reason = "Rust's rounding is the reference")]
        fn floats_round_as_rust_does(significand in -2f64..2.0, exponent in -160..140) {
            let value = significand * 2f64.powi(exponent);
            assert_eq!(narrowed(value.to_bits(), 8, 23), u64::from((value as f32).to_bits()));
        }
    }
}
