//! Places that are some of the bits of an integer.

use super::body::{Body, Stored};
use super::expr::{Expr, Place};
use super::lvalue::{BitField, LValue};
use super::shape::{self, expected};
use crate::Result;
use crate::builder::Binary;
use crate::builder::owner::ensure;
use crate::info::{DataType, ScalarType};

/// Bit-fields.
impl Body<'_> {
    /// Some bits of an integer, counted from its lowest, as an integer or a boolean of type `ty`.
    ///
    /// A signed one extends its sign when it is read. Writing it keeps the integer's other bits.
    #[track_caller]
    pub fn bit_field(&self, whole: Place, first_bit: u32, bits: u32, ty: ScalarType) -> Place {
        self.locate("bit_field", || {
            let whole = self.lvalue(whole)?;
            let unit = match whole.ty {
                DataType::Scalar(unit) if shape::is_integer(unit) => unit,
                _ => return Err(expected("an integer", &whole.ty)),
            };
            ensure(whole.bit_field.is_none(), || "the place is a bit-field already".into())?;
            ensure(!ty.is_float(), || format!("a bit-field cannot be a {ty}"))?;
            ensure(bits != 0 && first_bit.saturating_add(bits) <= shape::bits(unit), || {
                format!("{unit} has no {bits} bits from bit {first_bit} on")
            })?;
            let mut field = whole.inner(ty.into());
            field.bit_field = Some(BitField { unit, first_bit, bits });
            Ok(field)
        })
    }

    pub(super) fn read_bit_field(&self, lvalue: &LValue, field: BitField) -> Result<Stored> {
        let BitField { unit, first_bit, bits } = field;
        let (ty, width) = (shape::scalar_of(&lvalue.ty)?, shape::bits(unit));
        let word = self.scalar(self.keep(self.read(&lvalue.inner(unit.into()))?), unit)?;
        let mask = self.scalar(field.mask(0), unit)?;
        let value = self.emit(|f| match ty.is_signed() {
            true => {
                let at_top = f.binary(Binary::Shl, word, width - first_bit - bits);
                f.binary(Binary::Shr, at_top, width - bits)
            }
            false => {
                let at_bottom = f.binary(Binary::UShr, word, first_bit);
                f.binary(Binary::And, at_bottom, mask)
            }
        });
        let value = self.converted(value, shape::with_sign(unit, ty.is_signed()), ty);
        // A swizzle can repeat it.
        self.stored(self.splat(&lvalue.ty, self.define_scalar(ty, value)), None)
    }

    pub(super) fn write_bit_field(
        &self,
        lvalue: &LValue,
        field: BitField,
        value: Expr,
    ) -> Result<()> {
        let (ty, unit) = (shape::scalar_of(&lvalue.ty)?, field.unit);
        let value = self.converted(self.scalar(value, ty)?, ty, unit);
        let whole = lvalue.inner(unit.into());
        let old = self.keep(self.read(&whole)?);
        let kept = self.binary(Binary::And, old, self.not(field.mask(field.first_bit)));
        let cut = self.binary(Binary::And, self.define_scalar(unit, value), field.mask(0));
        let placed = self.binary(Binary::Shl, cut, field.first_bit);
        self.assign(&whole, self.binary(Binary::Or, kept, placed))
    }
}

impl BitField {
    /// As many ones as it has bits, from this bit on.
    fn mask(self, first_bit: u32) -> Expr {
        Expr::int(self.unit, (u64::MAX >> (u64::BITS - self.bits) << first_bit).cast_signed())
    }
}
