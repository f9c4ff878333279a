//! Narrows, reads and writes places of every type.

use std::rc::Rc;

use super::{Lowerer, Place, Value};
use crate::builder::Compare;
use crate::builder::high::{self, Expr, Lookup};
use crate::frontend::hlsl::intrinsics;
use crate::frontend::hlsl::tree::{Category, Components, ExprId, ExprKind, Storage};
use crate::frontend::hlsl::types::{Bits, Numeric, ObjectKind, Shape, Type, TypeId};
use crate::info::{ResourceKind, ScalarType};
use crate::support::wire::index;
use crate::{Error, Result};

impl<'a> Lowerer<'a, '_> {
    /// Where an expression is. One that is only a value returns a [`Place::Value`].
    pub(crate) fn place(&mut self, expr: ExprId) -> Result<Place> {
        let span = self.program[expr].span;
        self.nested(|this| this.locate(expr)).map_err(|error| error.at(span))
    }

    fn locate(&mut self, expr: ExprId) -> Result<Place> {
        let node = &self.program[expr];
        match node.kind {
            ExprKind::Variable(id) => self.variable_place(id),
            ExprKind::This => self.frame.this.clone().ok_or_else(|| not_a("method")),
            ExprKind::Member { base, slot } => {
                let base = self.place(base)?;
                self.slot(&base, slot)
            }
            ExprKind::BitField { slot, bits } => {
                let slot = self.place(slot)?;
                self.bit_field(&slot, bits, node.ty)
            }
            ExprKind::Swizzle { base, components } => self.swizzle_place(base, components),
            ExprKind::Index { base, index } => self.index_place(base, index),
            ExprKind::Contents(buffer) => self.buffer_place(buffer),
            ExprKind::Texel { view, coordinates, level } => {
                self.texel_place(view, coordinates, level)
            }
            ExprKind::Assign { .. } | ExprKind::Update { returns_old: false, .. } => {
                self.assignment(expr).map(|(place, _)| place)
            }
            ExprKind::Comma(first, second) => self.discard(first).and_then(|()| self.place(second)),
            ExprKind::Convert(whole) if node.category == Category::Place => {
                let place = self.place(whole)?;
                self.leading_part(&place, self.program[whole].ty, node.ty)
            }
            ExprKind::Intrinsic(call) => self.intrinsic(call, node),
            ExprKind::Foreign { id, arguments, .. } => {
                self.dialect()?.evaluate(self, id, &self.program[arguments], node)
            }
            _ => self.value(expr).map(Place::Value),
        }
    }

    /// What a cast that is assigned leaves of a place of type `from`.
    fn leading_part(&mut self, whole: &Place, from: TypeId, to: TypeId) -> Result<Place> {
        let (f, types) = (self.f, &self.program.types);
        if types.same(from, to) {
            return Ok(whole.clone());
        }
        self.narrowed(whole, &mut |this, whole| {
            let Some(Numeric { shape, .. }) = types.numeric(to) else {
                let pairs = (0..).zip(this.part_types(from).zip(this.part_types(to)));
                let parts = pairs.map(|(position, (from, to))| {
                    this.slot(whole, position).and_then(|part| this.leading_part(&part, from, to))
                });
                return parts.collect::<Result<_>>().map(Place::Parts);
            };
            let (whole, columns) = (whole.data()?, Vec::from_iter(0..shape.columns()));
            let leading = |vector| Place::Data(f.swizzled(vector, &columns));
            Ok(match shape {
                Shape::Matrix { rows, .. } => {
                    Place::Parts((0..rows).map(|row| leading(f.element(whole, row))).collect())
                }
                _ => leading(whole),
            })
        })
    }

    fn swizzle_place(&mut self, base: ExprId, components: Components) -> Result<Place> {
        let (f, positions) = (self.f, Vec::from_iter(components.iter()));
        let ty = self.program[base].ty;
        let base = self.place(base)?;
        self.narrowed(&base, &mut |this, base| match base {
            &Place::Foreign(place) if !components.has_repeats() => {
                this.dialect()?.swizzled(place, &positions).map(Place::Foreign)
            }
            Place::Data(place) if !components.has_repeats() => {
                Ok(Place::Data(f.swizzled(*place, &positions)))
            }
            _ => Ok(Place::Value(Value::Data(f.shuffle(this.load(base, ty)?.data()?, &positions)))),
        })
    }

    fn index_place(&mut self, base: ExprId, position: ExprId) -> Result<Place> {
        if let ExprKind::Heap = self.program[base].kind {
            let is_available = self.options.require_model(6, "a descriptor heap");
            is_available.map_err(|error| error.at(self.program[base].span))?;
            return Ok(Place::Value(Value::Descriptor(self.data(position)?)));
        }
        // DXC evaluates an array's index before the array. Any other subscript is a method.
        let is_early = self.dialect.is_none()
            && matches!(self.program.types[self.program[base].ty], Type::Array { .. })
            && !matches!(self.program[base].kind, ExprKind::Contents(_));
        let early = is_early.then(|| self.position(base, position)).transpose()?;
        let whole = self.place(base)?;
        let position = early.map_or_else(|| self.position(base, position), Ok)?;
        self.f.set_location(self.program[base].span);
        match self.constant_out_of_bounds(base, position) {
            Some(refused) => Ok(Place::Value(Value::Data(refused))),
            None => self.element(&whole, position, self.program[base].ty),
        }
    }

    fn position(&mut self, base: ExprId, index: ExprId) -> Result<Expr> {
        let Some(message) = self.program.bounds_error(base, index) else { return self.data(index) };
        self.f.set_location(self.program[index].span);
        Ok(self.f.error_if_used(ScalarType::U32, &message))
    }

    /// DXC refuses a component past the end of a constant buffer's vector, unless it is never used.
    fn constant_out_of_bounds(&self, vector: ExprId, position: Expr) -> Option<Expr> {
        let (program, node) = (self.program, &self.program[vector]);
        let Numeric { scalar, shape: Shape::Vector(_), .. } = program.types.numeric(node.ty)?
        else {
            return None;
        };
        let variable = &program[program.root_variable(vector)?];
        let is_uniform = matches!(variable.storage, Storage::Uniform(_)) && !variable.is_assigned;
        let position = is_uniform.then(|| self.f.integer_value(position))??;
        let message = program.bounds_error_at(vector, position)?;
        Some(self.f.error_if_used(scalar.lowered(), &message))
    }

    fn buffer_place(&mut self, buffer: ExprId) -> Result<Place> {
        let place = match self.place(buffer)? {
            // A constant buffer whose struct holds resources is split already.
            contents @ Place::Parts(_) => return Ok(contents),
            buffer_place => self.load(&buffer_place, self.program[buffer].ty)?,
        };
        let place = self.f.buffer(place.handle()?);
        Ok(match self.program.types.object(self.program[buffer].ty).map(|object| object.kind) {
            Some(ObjectKind::View(ResourceKind::StructuredBuffer, _)) => Place::Data(place),
            _ => Place::ConstData(place),
        })
    }

    fn texel_place(
        &mut self,
        view: ExprId,
        coordinates: ExprId,
        level: Option<ExprId>,
    ) -> Result<Place> {
        let (f, handle) = (self.f, self.value(view)?.handle()?);
        let level = level.map(|level| self.data(level)).transpose()?;
        let coordinates = self.data(coordinates)?;
        f.set_location(self.program[view].span);
        let kind = self.program.types.object(self.program[view].ty).map(|object| object.kind);
        Ok(match (kind, level) {
            (Some(ObjectKind::View(kind, _)), _) if kind.is_multisampled() => {
                Place::Data(f.sample_texel(handle, coordinates, level.unwrap_or(0u32.into())))
            }
            (_, Some(level)) => {
                let texel = f.load_texel(handle, coordinates, Lookup::new().level(level));
                Place::Value(Value::Data(texel))
            }
            (_, None) => Place::Data(f.texel(handle, coordinates)),
        })
    }

    /// One of a struct's slots, or an array's element at a constant index.
    pub(crate) fn slot(&mut self, whole: &Place, slot: u32) -> Result<Place> {
        let f = self.f;
        self.narrowed(whole, &mut |this, whole| {
            let part = match whole {
                Place::Data(place) => Some(Place::Data(f.element(*place, slot))),
                Place::ConstData(place) => Some(Place::ConstData(f.element(*place, slot))),
                &Place::Foreign(place) => {
                    Some(Place::Foreign(this.dialect()?.element(place, slot.into())?))
                }
                Place::Parts(parts) => parts.get(index(slot)).cloned(),
                Place::Value(Value::Data(value)) => {
                    Some(Place::Value(Value::Data(f.index(*value, slot))))
                }
                Place::Value(Value::Parts(parts)) => {
                    parts.get(index(slot)).cloned().map(Place::Value)
                }
                _ => None,
            };
            part.ok_or_else(|| Error::invalid(format!("index {slot} is out of bounds")))
        })
    }

    /// A component, a row or an element of a place that has the type `ty`.
    pub(crate) fn element(&mut self, whole: &Place, position: Expr, ty: TypeId) -> Result<Place> {
        let (f, types) = (self.f, &self.program.types);
        let constant = f.integer_value(position);
        let choice = |options: Rc<[Place]>| {
            let known = constant.and_then(|at| options.get(usize::try_from(at).ok()?).cloned());
            known.unwrap_or(Place::Choice { index: position, options })
        };
        self.narrowed(whole, &mut |this, whole| {
            Ok(match whole {
                Place::Data(place) => Place::Data(f.element(*place, position)),
                Place::ConstData(place) => Place::ConstData(f.element(*place, position)),
                Place::Value(Value::Data(value)) if constant.is_none() && types.has_arrays(ty) => {
                    Place::ConstData(f.element(f.indexable(*value), position))
                }
                Place::Value(Value::Data(value)) => {
                    Place::Value(Value::Data(f.index(*value, position)))
                }
                &Place::Foreign(place) => Place::Foreign(this.dialect()?.element(place, position)?),
                Place::Parts(parts) => choice(Rc::clone(parts)),
                Place::Value(Value::Parts(parts)) => {
                    choice(parts.iter().cloned().map(Place::Value).collect())
                }
                &Place::Value(Value::Resources { resource, first }) => {
                    let Type::Array { element, .. } = types[ty] else { return Err(not_a("array")) };
                    let offset =
                        match (f.convert(position, ScalarType::U32), types.leaf_count(element)) {
                            (position, 1) => position,
                            (position, stride) => f.mul(position, stride),
                        };
                    let is_whole = f.integer_value(first) == Some(0);
                    let first = if is_whole { offset } else { f.add(first, offset) };
                    Place::Value(match types.is_aggregate(element) {
                        true => Value::Resources { resource, first },
                        false => Value::Handle(f.handle_at(resource, first, false)),
                    })
                }
                _ => return Err(not_a("array")),
            })
        })
    }

    pub(super) fn bit_field(&mut self, slot: &Place, bits: Bits, ty: TypeId) -> Result<Place> {
        let (f, numeric) = (self.f, self.program.types.numeric(ty));
        let scalar = numeric.ok_or_else(|| not_a("number"))?.scalar.lowered();
        let field = |slot: high::Place| f.bit_field(slot, bits.first, bits.count, scalar);
        self.narrowed(slot, &mut |_, slot| match slot {
            Place::Data(slot) => Ok(Place::Data(field(*slot))),
            Place::ConstData(slot) => Ok(Place::ConstData(field(*slot))),
            Place::Value(slot) => Ok(Place::ConstData(field(f.variable_with(slot.data()?)))),
            _ => Err(not_a("number")),
        })
    }

    /// Applies `narrow` to a place, or to each that a choice may pick.
    fn narrowed(
        &mut self,
        whole: &Place,
        narrow: &mut dyn FnMut(&mut Self, &Place) -> Result<Place>,
    ) -> Result<Place> {
        let Place::Choice { index, options } = whole else { return narrow(self, whole) };
        let options = options.iter().map(|option| self.narrowed(option, narrow));
        Ok(Place::Choice { index: *index, options: options.collect::<Result<_>>()? })
    }

    /// The types of a struct's slots, or of an array's elements. A matrix stands for its rows.
    pub(super) fn part_types(&self, ty: TypeId) -> impl Iterator<Item = TypeId> + use<'a> {
        let types = &self.program.types;
        let (element, length) = match types[ty] {
            Type::Array { element, length } => (element, length),
            Type::Numeric(Numeric { shape: Shape::Matrix { rows, .. }, .. }) => (ty, rows),
            _ => (ty, 0),
        };
        let slots = types.record(ty).map_or(&[][..], |record| &record.slots);
        slots.iter().copied().chain(std::iter::repeat_n(element, index(length)))
    }

    pub(crate) fn load(&mut self, place: &Place, ty: TypeId) -> Result<Value> {
        let f = self.f;
        Ok(match place {
            Place::Data(place) | Place::ConstData(place) => Value::Data(f.load(*place)),
            Place::Handle(variable) => Value::Handle(f.get_handle(*variable)),
            Place::Object(variable) => Value::Object(variable.get(self)?),
            &Place::Foreign(place) => Value::Data(self.dialect()?.load(place)?),
            Place::Value(value) => value.clone(),
            Place::Resource(resource) => Value::Handle(f.handle(*resource)),
            Place::Parts(parts) => {
                let typed = parts.iter().zip(self.part_types(ty));
                let parts =
                    typed.map(|(part, ty)| self.load(part, ty)).collect::<Result<Rc<_>>>()?;
                self.joined(parts, ty)?
            }
            Place::Choice { index, options } => {
                // An index past the end leaves a resource unset, which is an error if it is certain.
                let is_resource =
                    self.program.types.object(ty).is_some_and(|it| it.kind.class().is_some());
                let unset =
                    is_resource.then(|| self.variable(ty).and_then(|it| self.load(&it, ty)));
                let mut chosen = unset.transpose()?;
                for (position, option) in (0u32..).zip(options.iter()) {
                    let value = self.load(option, ty)?;
                    let is_picked = f.compare(Compare::Eq, *index, position);
                    chosen = Some(match chosen {
                        Some(other) => self.select(is_picked, value, other, ty)?,
                        None => value,
                    });
                }
                chosen.unwrap_or(Value::Void)
            }
        })
    }

    /// The struct or array that has these parts.
    pub(super) fn joined(&self, parts: Rc<[Value]>, ty: TypeId) -> Result<Value> {
        let types = &self.program.types;
        if types.has_objects(ty) {
            return Ok(Value::Parts(parts));
        }
        let parts = parts.iter().map(Value::data).collect::<Result<Vec<_>>>()?;
        Ok(Value::Data(self.f.construct(types.data_type(ty)?, parts)))
    }

    /// Like [`load`](Self::load), for a value that is stored at once: a large array is then copied
    /// in a loop.
    pub(super) fn contents(&mut self, place: &Place, ty: TypeId) -> Result<Value> {
        match place {
            Place::Data(place) | Place::ConstData(place) if self.program.types.has_arrays(ty) => {
                Ok(Value::Data((*place).into()))
            }
            _ => self.load(place, ty),
        }
    }

    pub(crate) fn store(&mut self, place: &Place, value: Value, ty: TypeId) -> Result<()> {
        let f = self.f;
        match (place, value) {
            (_, Value::Void) => {}
            (Place::Data(place), value) => f.store(*place, value.data()?),
            (&Place::Foreign(place), value) => self.dialect()?.store(place, value.data()?)?,
            (Place::Handle(variable), value) => f.set_handle(*variable, value.handle()?),
            (Place::Object(variable), Value::Object(value)) => variable.set(self, value)?,
            (Place::Parts(parts), value) => {
                let whole = Place::Value(value);
                for (position, (part, part_type)) in
                    (0..).zip(parts.iter().zip(self.part_types(ty)))
                {
                    let value = self.part(&whole, position, ty, part_type)?;
                    self.store(part, value, part_type)?;
                }
            }
            (Place::Choice { index, options }, value) => {
                for (position, option) in (0u32..).zip(options.iter()) {
                    f.begin_if(f.compare(Compare::Eq, *index, position));
                    self.store(option, value.clone(), ty)?;
                    f.end_if();
                }
            }
            _ => {
                return Err(Error::invalid("a global resource or a constant cannot be assigned")
                    .with_help("copy it to a local variable first"));
            }
        }
        Ok(())
    }

    /// The value of a slot or an element.
    pub(super) fn part(
        &mut self,
        whole: &Place,
        position: u32,
        ty: TypeId,
        part_type: TypeId,
    ) -> Result<Value> {
        let part = match self.program.types[ty] {
            Type::Record(_) => self.slot(whole, position)?,
            _ => self.element(whole, position.into(), ty)?,
        };
        self.load(&part, part_type)
    }

    /// One of two values of any type.
    pub(super) fn select(
        &mut self,
        condition: Expr,
        if_true: Value,
        if_false: Value,
        ty: TypeId,
    ) -> Result<Value> {
        let f = self.f;
        Ok(match (if_true, if_false) {
            (Value::Void, _) | (_, Value::Void) => Value::Void,
            (Value::Data(first), Value::Data(second)) => {
                Value::Data(f.select(condition, first, second))
            }
            (Value::Descriptor(first), Value::Descriptor(second)) => {
                Value::Descriptor(f.select(condition, first, second))
            }
            (Value::Handle(first), Value::Handle(second)) => {
                Value::Handle(f.select_handle(condition, first, second))
            }
            (Value::Object(first), Value::Object(second)) => {
                Value::Object(intrinsics::select_object(self, condition, first, second)?)
            }
            (first, second) => {
                let (first, second) = (Place::Value(first), Place::Value(second));
                let parts = (0..).zip(self.part_types(ty)).map(|(position, part_type)| {
                    let if_true = self.part(&first, position, ty, part_type)?;
                    let if_false = self.part(&second, position, ty, part_type)?;
                    self.select(condition, if_true, if_false, part_type)
                });
                Value::Parts(parts.collect::<Result<_>>()?)
            }
        })
    }
}

/// The checker lets no such program through.
fn not_a(what: &str) -> Error {
    Error::invalid(format!("this is no {what}"))
}
