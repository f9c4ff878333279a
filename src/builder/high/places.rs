//! Narrows, reads and writes places of every kind.

use super::body::{Body, Parts, Stored};
use super::copies::CopyForm;
use super::expr::{Expr, Form, Place};
use super::lvalue::{Index, LValue, Root, Term};
use super::scalars::Scalars;
use super::shape::{self, expected};
use crate::Result;
use crate::builder::value::ValueList;
use crate::builder::{Binary, Compare, Value};
use crate::info::{DataType, ScalarType};

/// A larger array is filled or copied in a loop.
const UNROLLED_SCALARS: u32 = 64;
/// A loop keeps the copy in memory. So the six vertices that a geometry shader may get need none.
const UNROLLED_INPUT_SCALARS: u32 = 6 * 32 * 4;

/// Places.
impl Body<'_> {
    /// A vector's component, a matrix's row or an array's element, or by a constant a struct's
    /// member. Nothing checks an index at run time. What a constant past the end picks reads as
    /// zero and ignores writes, unless the index is a Rust literal, which is an error.
    #[track_caller]
    pub fn element(&self, whole: Place, index: impl Into<Expr>) -> Place {
        self.locate("element", || {
            let whole = self.lvalue(whole)?;
            self.narrowed(&whole, self.index_into(&whole.ty, index.into())?)
        })
    }

    /// The member of a struct that has this name.
    #[track_caller]
    pub fn field(&self, whole: Place, name: &str) -> Place {
        self.locate("field", || {
            let whole = self.lvalue(whole)?;
            whole.part(Index::Constant(shape::member_position(&whole.ty, name)?))
        })
    }

    /// One to four components of a scalar, a vector, a texel, or a matrix counted row by row.
    ///
    /// Writing it leaves the other components as they are. For a texel, that takes a read.
    #[track_caller]
    pub fn swizzled(&self, whole: Place, positions: &[u32]) -> Place {
        self.locate("swizzled", || self.lvalue(whole)?.swizzled(positions))
    }

    /// What a place holds now.
    #[track_caller]
    pub fn load(&self, place: Place) -> Expr {
        self.compute("load", || Ok(self.keep(self.read(&self.lvalue(place)?)?)))
    }

    /// Gives a place a value of its shape, or a scalar for each of its components.
    ///
    /// Padding in a buffer stays as it is. A large array is written in a loop if the value is a
    /// [`zero`](Self::zero), or another place that is no input of the entry.
    #[track_caller]
    pub fn store(&self, place: Place, value: impl Into<Expr>) {
        self.attempt("store", || self.assign(&self.lvalue(place)?, value.into()));
    }

    /// [`LValue::part`], which for a swizzle can take code.
    pub(super) fn narrowed(&self, whole: &LValue, at: Index) -> Result<LValue> {
        let (Some(_), Index::Dynamic(position)) = (whole.swizzle, at) else {
            return whole.part(at);
        };
        let stride = whole.in_units(whole.ty.alignment());
        let components = || whole.component_offsets().map(|offset| offset / stride);
        let choices = Vec::from_iter(components().map(Value::from));
        let component = self.chosen(position, &choices, 1)[0];
        let mut part = whole.inner(shape::part(&whole.ty, 0)?);
        part.bit_field = whole.bit_field;
        part.offset.advance(Index::Dynamic(component), stride, components().max().unwrap_or(0) + 1);
        Ok(part)
    }

    pub(super) fn read(&self, lvalue: &LValue) -> Result<Stored> {
        if let Some(field) = lvalue.bit_field {
            return self.read_bit_field(lvalue, field);
        }
        if let Some(variable) = lvalue.variable() {
            let parts = Parts::Scalars(Scalars::One(self.emit(|f| f.get(variable))));
            return Ok(Stored { ty: lvalue.ty.clone(), parts });
        }
        let value = self.read_scalars(lvalue)?;
        self.note_read(lvalue, &value);
        Ok(value)
    }

    fn read_scalars(&self, lvalue: &LValue) -> Result<Stored> {
        let mut scalars = ValueList::with_capacity(shape::value_size(&lvalue.ty)?);
        match &lvalue.root {
            Root::Buffer { handle, element } => {
                return self.read_buffer(lvalue, *handle, *element);
            }
            Root::Texel { .. } => return self.read_texel_part(lvalue),
            Root::Nowhere => return Ok(Stored { ty: lvalue.ty.clone(), parts: Parts::Zero }),
            _ => each_leaf(lvalue, &mut |leaf| {
                scalars.extend_from_slice(&match &leaf.root {
                    Root::Object { .. } => self.read_object(leaf)?,
                    Root::Signature { .. } => self.read_signature(leaf)?,
                    _ => self.read_storage(leaf)?,
                });
                Ok(())
            })?,
        }
        Ok(Stored { ty: lvalue.ty.clone(), parts: Parts::Scalars(scalars[..].into()) })
    }

    pub(super) fn assign(&self, lvalue: &LValue, value: Expr) -> Result<()> {
        let ty = &lvalue.ty;
        shape::check_sized(ty)?;
        if let Some(field) = lvalue.bit_field {
            return self.write_bit_field(lvalue, field, value);
        }
        if ty.scalar().is_none() && self.is_assigned_by_parts(ty.scalar_count(), value)? {
            let source = self.ty(value)?;
            if !shape::is_assignable(&source, ty) {
                return Err(expected(ty, &source));
            }
            return self.assign_by_parts(lvalue, value);
        }
        match &lvalue.root {
            Root::Buffer { handle, element } => self.write_buffer(lvalue, *handle, *element, value),
            Root::Texel { .. } => self.write_texel_part(lvalue, value),
            Root::Nowhere => self.assigned(value, ty).map(drop),
            _ => self.write(lvalue, &self.assigned(value, ty)?),
        }
    }

    /// Writes a variable, a global or an object.
    pub(super) fn write(&self, lvalue: &LValue, scalars: &[Value]) -> Result<()> {
        if let (Some(variable), &[scalar]) = (lvalue.variable(), scalars) {
            self.emit(|f| f.set(variable, scalar));
            return Ok(());
        }
        let mut rest = scalars;
        each_leaf(lvalue, &mut |leaf| {
            let own = rest.split_off(..shape::count(&leaf.ty)).unwrap_or_default();
            match &leaf.root {
                Root::Object { .. } => self.write_object(leaf, own),
                Root::Signature { .. } => self.write_signature(leaf, own),
                _ => self.write_storage(leaf, own),
            }
        })?;
        self.note_write(lvalue, scalars);
        Ok(())
    }

    /// Whether the value is large, and a part of it can be had without the rest.
    fn is_assigned_by_parts(&self, scalars: u32, value: Expr) -> Result<bool> {
        Ok(scalars > UNROLLED_SCALARS
            && match value.0 {
                Form::Place(place) => {
                    scalars > UNROLLED_INPUT_SCALARS
                        || !matches!(self.lvalue(place)?.root, Root::Signature { .. })
                }
                _ => matches!(self.stored(value, None)?.parts, Parts::Zero),
            })
    }

    fn assign_by_parts(&self, lvalue: &LValue, value: Expr) -> Result<()> {
        let assign_part = |at| {
            let source = match value.0 {
                Form::Place(place) => self.place(self.lvalue(place)?.part(at)?).into(),
                _ => self.part(value, at)?,
            };
            self.assign(&lvalue.part(at)?, source)
        };
        let count = shape::part_count(&lvalue.ty);
        if let DataType::Struct(_) = lvalue.ty {
            return (0..count).map(Index::Constant).try_for_each(assign_part);
        }
        let origins = match value.0 {
            Form::Place(place) => self.origins_of(&self.lvalue(place)?),
            _ => None,
        };
        let counter = self.variable_with(0u32);
        self.begin_loop();
        let position = self.load(counter);
        assign_part(Index::Dynamic(self.scalar(position, ScalarType::U32)?))?;
        self.store(counter, self.add(position, 1));
        self.break_if(self.compare(Compare::Eq, counter, count));
        self.end_loop();
        if let Some(origins) = origins {
            self.note_copy(lvalue, &origins, CopyForm::Loop);
        }
        Ok(())
    }

    /// The sum of the products, if there are any.
    pub(super) fn sum_of(&self, terms: impl IntoIterator<Item = Term>) -> Option<Value> {
        self.emit(|f| {
            terms.into_iter().fold(None, |sum, Term { index, stride, .. }| {
                let product = match stride {
                    1 => index,
                    _ if stride.is_power_of_two() => f.binary(Binary::Shl, index, stride.ilog2()),
                    _ => f.mul(index, stride),
                };
                Some(sum.map_or(product, |sum| f.add(sum, product)))
            })
        })
    }

    pub(super) fn offset_by(&self, base: Option<Value>, constant: u32) -> Value {
        match base {
            Some(base) if constant == 0 => base,
            Some(base) => self.emit(|f| f.add(base, constant)),
            None => constant.into(),
        }
    }
}

/// Visits each scalar, vector and matrix within a place, in the order of a value's scalars.
pub(super) fn each_leaf(
    lvalue: &LValue,
    visit: &mut dyn FnMut(&LValue) -> Result<()>,
) -> Result<()> {
    match lvalue.ty.scalar() {
        Some(_) => visit(lvalue),
        None if lvalue.ty.scalar_count() == 0 => Ok(()),
        None => (0..shape::part_count(&lvalue.ty))
            .try_for_each(|position| each_leaf(&lvalue.part(Index::Constant(position))?, visit)),
    }
}
