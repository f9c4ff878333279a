//! Turns what the caller passes into values of the type and shape that a method needs.

use super::body::{Body, Data, Parts, Stored};
use super::expr::{Expr, Form, Number};
use super::lvalue::Index;
use super::scalars::Scalars;
use super::shape::{self, code_type, expected};
use crate::builder::owner::ensure;
use crate::builder::{Type, Value};
use crate::info::{DataType, ScalarType};
use crate::{Error, Result};

/// Looking at values.
impl Body<'_> {
    /// The type of a value or of a place. After an error it is `bool`.
    #[track_caller]
    pub fn type_of(&self, value: impl Into<Expr>) -> DataType {
        self.attempt("type_of", || self.ty(value.into())).unwrap_or(ScalarType::Bool.into())
    }

    /// The number that a value is, if it is an integer or a boolean that is known to be constant.
    ///
    /// Arithmetic on constants is known, and so is a variable that was last given a constant on
    /// every path to here, outside any loop that has begun since.
    #[track_caller]
    pub fn integer_value(&self, value: impl Into<Expr>) -> Option<i64> {
        self.attempt("integer_value", || match value.into() {
            Expr(Form::Place(place)) if self.lvalue(place)?.variable().is_none() => Ok(None),
            value => Ok(self.constant_of(&self.stored(value, None)?)),
        })?
    }

    /// The scalars of a value, for [`low`](Self::low): members and elements in order, and a
    /// matrix row by row. After an error there are none.
    #[track_caller]
    pub fn scalars(&self, value: impl Into<Expr>) -> Vec<Value> {
        let data = self.attempt("scalars", || self.data(value.into(), None));
        data.map(|data| data.scalars.to_vec()).unwrap_or_default()
    }

    /// The value that has these [`scalars`](Self::scalars).
    #[track_caller]
    pub fn from_scalars(&self, ty: impl Into<DataType>, scalars: &[Value]) -> Expr {
        self.compute("from_scalars", || {
            let ty = ty.into();
            let types = shape::scalar_types(&ty)?;
            ensure(types.len() == scalars.len(), || {
                format!("{ty} does not have {} scalars", scalars.len())
            })?;
            let checked = scalars.iter().zip(types).map(|(&scalar, ty)| {
                let ty = self.code_type(ty)?;
                self.emit(|f| f.typed(scalar, ty).map(|operand| f.value(operand)))
            });
            Ok(self.define(ty, checked.collect::<Result<_>>()?))
        })
    }

    /// It reads no place.
    pub(super) fn ty(&self, value: Expr) -> Result<DataType> {
        match value.0 {
            Form::Place(place) => self.place_type(place),
            Form::Literal { ty, .. } => Ok(ty.into()),
            Form::Computed(id) => self.computed_type(id),
            _ => Ok(self.stored(value, None)?.ty),
        }
    }

    /// A literal without a type takes `wanted`, if that can hold its kind of number.
    pub(super) fn stored(&self, value: Expr, wanted: Option<ScalarType>) -> Result<Stored> {
        match value.0 {
            Form::Computed(id) => self.computed(id),
            Form::Literal { number, ty, is_typed } => {
                let fits = |ty: &ScalarType| match number {
                    Number::Integer(_) => *ty != ScalarType::Bool,
                    Number::Float(_) => ty.is_float(),
                };
                let ty = wanted.filter(|ty| !is_typed && fits(ty)).unwrap_or(ty);
                Ok(Stored {
                    ty: ty.into(),
                    parts: Parts::Scalars(Scalars::One(self.literal(number, ty)?)),
                })
            }
            Form::Place(place) => self.read(&self.lvalue(place)?),
            Form::Opaque(_) => Err(Error::invalid("expected a value, found a handle")),
            Form::Void => Err(Error::invalid("the value comes from a call that returns nothing")),
        }
    }

    #[allow(clippy::cast_precision_loss, reason = "it rounds to the nearest")]
    fn literal(&self, number: Number, ty: ScalarType) -> Result<Value> {
        let code_type = self.code_type(ty)?;
        let literal = match number {
            Number::Integer(number) if ty.is_float() => Value::float(code_type, number as f64),
            Number::Integer(number) => Value::int(code_type, number),
            Number::Float(number) => Value::float(code_type, number),
        };
        self.emit(|f| f.operand(literal, None).map(|operand| f.value(operand)))
    }

    pub(super) fn data(&self, value: Expr, wanted: Option<ScalarType>) -> Result<Data> {
        self.split(self.stored(value, wanted)?)
    }

    pub(super) fn split(&self, Stored { ty, parts }: Stored) -> Result<Data> {
        let scalars = match parts {
            Parts::Scalars(scalars) => scalars,
            Parts::Native(vector) => self.emit(|f| {
                (0..ty.scalar_count()).map(|component| f.extract(vector, component)).collect()
            }),
            Parts::Zero => {
                let types = shape::scalar_types(&ty)?.into_iter();
                types.map(|ty| self.code_type(ty).map(Value::zero)).collect::<Result<_>>()?
            }
        };
        Ok(Data { ty, scalars })
    }

    /// The scalars of a value that is given to a place of type `ty`. One scalar fills a vector or
    /// a matrix.
    pub(super) fn assigned(&self, value: Expr, ty: &DataType) -> Result<Scalars> {
        let data = self.data(value, ty.scalar())?;
        match (&data.ty, ty.scalar(), &*data.scalars) {
            _ if shape::is_assignable(&data.ty, ty) => Ok(data.scalars),
            (DataType::Scalar(from), Some(to), &[scalar]) if code_type(*from) == code_type(to) => {
                Ok(std::iter::repeat_n(scalar, shape::value_size(ty)?).collect())
            }
            _ => Err(expected(ty, &data.ty)),
        }
    }

    /// The components of a vector of this length and type, whatever its sign.
    pub(super) fn components(&self, value: Expr, ty: ScalarType, length: usize) -> Result<Scalars> {
        let (data, wanted) = (self.data(value, Some(ty))?, shape::vector(ty, length));
        if shape::is_assignable(&data.ty, &wanted) {
            Ok(data.scalars)
        } else {
            Err(expected(wanted, &data.ty))
        }
    }

    pub(super) fn scalar(&self, value: Expr, ty: ScalarType) -> Result<Value> {
        Ok(self.components(value, ty, 1)?[0])
    }

    /// An integer of any type as an index.
    pub(super) fn index_value(&self, index: Expr) -> Result<Index> {
        let stored = self.stored(index, None)?;
        let scalar =
            stored.ty.scalar().filter(|&ty| shape::is_integer(ty) && stored.ty.scalar_count() == 1);
        let scalar = scalar.ok_or_else(|| expected("an integer", &stored.ty))?;
        if let Some(constant) = self.constant_of(&stored) {
            ensure(constant >= 0 || !index.is_untyped(), || format!("{constant} is no index"))?;
            // It wraps, as it would at run time.
            let position = u32::try_from(constant & i64::from(u32::MAX)).unwrap_or_default();
            return Ok(Index::Constant(position));
        }
        let value = self.split(stored)?.scalars[0];
        Ok(Index::Dynamic(self.converted(value, scalar, ScalarType::U32)))
    }

    /// An index into a value or a place of this type. Only a Rust literal must be in range: any
    /// other constant may be in code that never runs.
    pub(super) fn index_into(&self, whole: &DataType, index: Expr) -> Result<Index> {
        let at = self.index_value(index)?;
        if let (Index::Constant(position), true) = (at, index.is_untyped()) {
            shape::part(whole, position)?;
        }
        Ok(at)
    }

    pub(super) fn constant_of(&self, value: &Stored) -> Option<i64> {
        let ty = value.ty.scalar().filter(|ty| !ty.is_float() && value.ty.scalar_count() == 1)?;
        let number = match &value.parts {
            Parts::Zero => 0,
            Parts::Scalars(scalars) => self.integer_constant(*scalars.first()?)?,
            Parts::Native(_) => return None,
        };
        let unused_bits = if ty.is_signed() { 64 - shape::bits(ty) } else { 0 };
        Some((number << unused_bits).cast_signed() >> unused_bits)
    }

    /// Zero-extended.
    pub(super) fn integer_constant(&self, scalar: Value) -> Option<u64> {
        self.emit(|f| f.operand(scalar, None).ok().and_then(|operand| f.integer(operand)))
    }

    /// Whether the module's 16-bit types are those that the scalar needs is checked here.
    pub(super) fn code_type(&self, scalar: ScalarType) -> Result<Type> {
        if shape::bits(scalar) == 16 && (scalar.size() == 2) != self.is_native_16_bit() {
            let needs = if scalar.size() == 2 { "needs" } else { "cannot be in a module with" };
            return Err(Error::invalid(format!("{scalar} {needs} the flag NATIVE_LOW_PRECISION")));
        }
        Ok(code_type(scalar))
    }
}
