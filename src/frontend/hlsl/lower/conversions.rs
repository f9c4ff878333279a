//! Conversions, constructors and initializer lists.
//!
//! Between numbers a conversion splats or truncates. Anything else goes leaf by leaf: the sources
//! wait on a stack, and are taken apart only as far as the target's parts need.

use std::rc::Rc;

use super::{Lowerer, Place, Value};
use crate::builder::high::Expr;
use crate::frontend::hlsl::interface;
use crate::frontend::hlsl::tree::ExprId;
use crate::frontend::hlsl::types::{Numeric, Record, Scalar, Shape, Type, TypeId};
use crate::support::limits::data::VALUE_SCALARS;
use crate::{Error, Result};

/// A value that is waiting to become part of another.
#[derive(Clone)]
enum Item {
    Whole(Value, TypeId),
    Scalar(Expr, Scalar),
}

struct Sources {
    /// The next one last.
    items: Vec<Item>,
    /// Whether the one item fills every leaf.
    repeats: bool,
    /// Whether bit-fields that share an integer count as that integer, as they do in a cast
    /// between a struct and a scalar.
    is_packed: bool,
}

impl Lowerer<'_, '_> {
    pub(crate) fn convert(&mut self, value: Value, from: TypeId, to: TypeId) -> Result<Value> {
        let (f, types) = (self.f, &self.program.types);
        match (&value, types.numeric(from), types.numeric(to)) {
            (&Value::Descriptor(index), ..) if from != to => {
                let object = types.object(to).ok_or_else(|| mismatch("a descriptor"))?;
                Ok(Value::Handle(f.heap_handle(
                    &interface::view(self.program, object)?,
                    index,
                    false,
                )))
            }
            _ if types.same(from, to) => Ok(value),
            _ if to == types.void => Ok(Value::Void),
            (&Value::Data(value), Some(from), Some(to)) => {
                Ok(Value::Data(self.convert_number(value, from, to)))
            }
            (&Value::Data(value), Some(_), None)
                if f.integer_value(value) == Some(0) && !types.has_objects(to) =>
            {
                Ok(Value::Data(f.zero(types.data_type(to)?)))
            }
            (_, source, target) => {
                let is_single = |it: Option<Numeric>| it.is_some_and(|it| it.shape.count() == 1);
                let (repeats, items) = (is_single(source), vec![Item::Whole(value, from)]);
                self.take(
                    to,
                    &mut Sources { items, repeats, is_packed: repeats || is_single(target) },
                )
            }
        }
    }

    fn convert_number(&self, mut value: Expr, from: Numeric, to: Numeric) -> Expr {
        let f = self.f;
        if to.shape.count() < from.shape.count() {
            // A smaller matrix is the upper left corner.
            let width = if to.shape.is_matrix() && from.shape.is_matrix() {
                from.shape.columns()
            } else {
                to.shape.columns()
            };
            let columns = to.shape.columns();
            let positions = (0..to.shape.count()).map(|at| at / columns * width + at % columns);
            value = f.shuffle(value, &Vec::from_iter(positions));
        } else if from.shape.count() == 1 && from.shape != Shape::Scalar {
            value = f.shuffle(value, &[0]);
        }
        if from.scalar.lowered() != to.scalar.lowered() {
            value = f.convert(value, to.scalar.lowered());
        }
        let ty = || self.program.types.numeric_data_type(to);
        match from.shape.count() {
            1 if to.shape != Shape::Scalar => f.splat(ty(), value),
            _ if from.shape != to.shape && to.shape != Shape::Scalar => f.construct(ty(), [value]),
            _ => value,
        }
    }

    pub(super) fn construct(&mut self, parts: &[ExprId], ty: TypeId) -> Result<Value> {
        if parts.is_empty() && self.program.types.object(ty).is_some() {
            let object = self.variable(ty)?;
            return self.clear(&object, ty, false).and_then(|()| self.load(&object, ty));
        }
        let mut items = Vec::with_capacity(parts.len());
        for &part in parts {
            items.push(Item::Whole(self.value(part)?, self.program[part].ty));
        }
        items.reverse();
        self.take(ty, &mut Sources { items, repeats: false, is_packed: false })
    }

    /// Makes a value of a type from the next sources.
    fn take(&mut self, ty: TypeId, sources: &mut Sources) -> Result<Value> {
        let types = &self.program.types;
        if let Some(Item::Whole(value, found)) = sources.items.last().filter(|_| !sources.repeats)
            && types.same(*found, ty)
        {
            let value = value.clone();
            sources.items.pop();
            return Ok(value);
        }
        if let Some(numeric) = types.numeric(ty) {
            let scalars =
                (0..numeric.shape.count()).map(|_| self.take_scalar(numeric.scalar, sources));
            let scalars = scalars.collect::<Result<Vec<_>>>()?;
            return Ok(Value::Data(self.f.construct(types.numeric_data_type(numeric), scalars)));
        }
        VALUE_SCALARS.check(types.leaf_count(ty))?;
        let parts = match types[ty] {
            Type::Record(id) if !sources.is_packed => {
                self.take_fields(&types.records[id], sources)?
            }
            Type::Record(_) | Type::Array { .. } => {
                self.part_types(ty).map(|part| self.take(part, sources)).collect::<Result<_>>()?
            }
            _ => {
                return match self.next_leaf(sources)? {
                    Item::Whole(value, found) => self.convert_object(value, found, ty),
                    Item::Scalar(..) => Err(mismatch("a number")),
                };
            }
        };
        self.joined(parts, ty)
    }

    fn convert_object(&mut self, value: Value, from: TypeId, to: TypeId) -> Result<Value> {
        match value {
            Value::Descriptor(_) => self.convert(value, from, to),
            _ => Ok(value),
        }
    }

    fn take_fields(&mut self, record: &Record, sources: &mut Sources) -> Result<Rc<[Value]>> {
        let mut slots = Vec::with_capacity(record.slots.len());
        if let Some(base) = record.base {
            slots.push(self.take(base, sources)?);
        }
        for run in record.fields.chunk_by(|first, second| first.slot == second.slot) {
            let (Some(first), Some(&slot_type)) = (run.first(), record.slots.get(slots.len()))
            else {
                continue;
            };
            if first.bits.is_none() {
                slots.push(self.take(first.ty, sources)?);
                continue;
            }
            let zero = self.f.zero(self.program.types.data_type(slot_type)?);
            let slot = Place::Data(self.f.variable_with(zero));
            for (field, bits) in run.iter().filter_map(|field| Some((field, field.bits?))) {
                let (value, place) =
                    (self.take(field.ty, sources)?, self.bit_field(&slot, bits, field.ty)?);
                self.store(&place, value, field.ty)?;
            }
            slots.push(self.load(&slot, slot_type)?);
        }
        Ok(slots.into())
    }

    fn take_scalar(&mut self, to: Scalar, sources: &mut Sources) -> Result<Expr> {
        match self.next_leaf(sources)? {
            Item::Scalar(value, from) if from.lowered() == to.lowered() => Ok(value),
            Item::Scalar(value, _) => Ok(self.f.convert(value, to.lowered())),
            Item::Whole(..) => Err(mismatch("an object")),
        }
    }

    fn next_leaf(&mut self, sources: &mut Sources) -> Result<Item> {
        let types = &self.program.types;
        loop {
            let item = sources.items.pop().ok_or_else(|| mismatch("too short a list"))?;
            let start = sources.items.len();
            match item {
                Item::Whole(value, ty) if types.numeric(ty).is_some() || types.is_aggregate(ty) => {
                    self.split(value, ty, sources)?;
                    sources.items[start..].reverse();
                }
                leaf => {
                    sources.items.extend(sources.repeats.then(|| leaf.clone()));
                    return Ok(leaf);
                }
            }
        }
    }

    /// Pushes the components, elements or fields of a value, in order.
    fn split(&mut self, value: Value, ty: TypeId, sources: &mut Sources) -> Result<()> {
        let (f, types) = (self.f, &self.program.types);
        if let Some(Numeric { scalar, shape, .. }) = types.numeric(ty) {
            let value = value.data()?;
            let component =
                |at| if shape == Shape::Scalar { value } else { f.shuffle(value, &[at]) };
            sources.items.extend((0..shape.count()).map(|at| Item::Scalar(component(at), scalar)));
            return Ok(());
        }
        VALUE_SCALARS.check(types.leaf_count(ty))?;
        let whole = Place::Value(value);
        let Some(record) = types.record(ty).filter(|_| !sources.is_packed) else {
            for (position, part_type) in (0..).zip(self.part_types(ty)) {
                let part = self.part(&whole, position, ty, part_type)?;
                sources.items.push(Item::Whole(part, part_type));
            }
            return Ok(());
        };
        let fields = record.fields.iter().map(|field| (field.slot, field.bits, field.ty));
        for (slot, bits, ty) in record.base.map(|base| (0, None, base)).into_iter().chain(fields) {
            let mut place = self.slot(&whole, slot)?;
            if let Some(bits) = bits {
                place = self.bit_field(&place, bits, ty)?;
            }
            sources.items.push(Item::Whole(self.load(&place, ty)?, ty));
        }
        Ok(())
    }
}

/// The checker lets no such program through.
fn mismatch(found: &str) -> Error {
    Error::invalid(format!("{found} cannot be converted to this type"))
}
