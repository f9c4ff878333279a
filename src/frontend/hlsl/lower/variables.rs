//! Gives variables their places.

use super::{Lowerer, Place, Reach, Value};
use crate::frontend::hlsl::interface;
use crate::frontend::hlsl::intrinsics::ObjectVariable;
use crate::frontend::hlsl::tree::{Effects, ExprId, ExprKind, Modifiers, Storage, VariableId};
use crate::frontend::hlsl::types::{Type, TypeId};
use crate::support::limits::hlsl::LOCAL_OBJECTS;
use crate::{Error, Result};

impl<'a> Lowerer<'a, '_> {
    /// Makes each `static` a variable of this function, and runs the initializers.
    pub(crate) fn initialize_statics(&mut self, reach: &Reach) -> Result<()> {
        let program = self.program;
        for &id in &reach.globals {
            let variable = &program[id];
            let is_late = variable.storage == Storage::StaticLocal
                && variable.initializer.is_some_and(|it| program[it].effects > Effects::Constant);
            self.f.set_location(variable.span);
            if is_late {
                self.guards.insert(id, self.f.variable_with(false));
                self.variable_place(id)?;
            } else if matches!(variable.storage, Storage::Static | Storage::StaticLocal) {
                self.define(id).map_err(|error| error.at(variable.span))?;
            }
        }
        Ok(())
    }

    pub(super) fn declare(&mut self, id: VariableId) -> Result<()> {
        let variable = &self.program[id];
        match (self.guards.get(&id), variable.initializer) {
            (Some(&has_run), Some(initializer)) => {
                self.f.begin_if(self.f.not(has_run));
                self.f.store(has_run, true);
                let (value, place) = (self.source(initializer)?, self.variable_place(id)?);
                self.store(&place, value, variable.ty)?;
                self.f.end_if();
                Ok(())
            }
            _ if variable.storage == Storage::Local => self.define(id),
            _ => Ok(()),
        }
    }

    fn define(&mut self, id: VariableId) -> Result<()> {
        let variable = &self.program[id];
        self.variables.remove(&id);
        let place = match variable.initializer {
            Some(initializer) => self.copy_of(initializer, variable.is_assigned)?,
            None => {
                let place = self.variable(variable.ty)?;
                let fills_arrays = variable.storage != Storage::Local || !variable.is_assigned;
                self.clear(&place, variable.ty, fills_arrays)?;
                place
            }
        };
        self.bind(id, place)
    }

    pub(crate) fn bind(&mut self, id: VariableId, place: Place) -> Result<()> {
        let variable = &self.program[id];
        self.mark_precise(&place, variable.ty, variable.modifiers)?;
        if self.is_debugged {
            self.describe_variable(id, &place);
        }
        self.variables.insert(id, place);
        Ok(())
    }

    /// A place that holds what an expression is now.
    pub(super) fn copy_of(&mut self, expr: ExprId, is_assigned: bool) -> Result<Place> {
        let (types, node) = (&self.program.types, &self.program[expr]);
        if let Some(members) = self.listed_members(expr).filter(|_| !is_assigned) {
            return members
                .iter()
                .map(|&member| self.copy_of(member, false))
                .collect::<Result<_>>()
                .map(Place::Parts);
        }
        let is_patch = types.object(node.ty).is_some_and(|object| object.kind.is_patch());
        let value = match types.is_aggregate(node.ty) || is_patch {
            false => self.value(expr)?,
            true => match self.place(expr)? {
                place if !is_assigned && place.is_immutable() => {
                    if !matches!(place, Place::Value(Value::Data(_))) {
                        return Ok(place);
                    }
                    self.load(&place, node.ty)?
                }
                place => self.contents(&place, node.ty)?,
            },
        };
        // An array that is no constant goes to memory once, and not wherever it is indexed.
        let needs_memory = types.has_arrays(node.ty)
            && node.effects > Effects::Constant
            && !matches!(value, Value::Resources { .. });
        if !is_assigned && !needs_memory {
            return Ok(Place::Value(value));
        }
        let place = self.variable(node.ty)?;
        self.store(&place, value, node.ty).map(|()| place)
    }

    /// The items of a list that gives each member of a struct whole, as in `{ bones, count }`. Kept
    /// apart, an array among them can stay in its constant buffer.
    fn listed_members(&self, expr: ExprId) -> Option<&'a [ExprId]> {
        let (program, node) = (self.program, &self.program[expr]);
        let (ExprKind::Construct(items), Some(record)) = (node.kind, program.types.record(node.ty))
        else {
            return None;
        };
        let items = &program[items];
        let is_whole = items.len() == record.slots.len()
            && record.fields.iter().all(|field| field.bits.is_none())
            && items
                .iter()
                .zip(&record.slots)
                .all(|(&item, &slot)| program.types.same(program[item].ty, slot));
        (is_whole && program.types.has_arrays(node.ty) && node.effects > Effects::Constant)
            .then_some(items)
    }

    pub(super) fn variable_place(&mut self, id: VariableId) -> Result<Place> {
        let variable = &self.program[id];
        if let Some(place) = self.variables.get(&id) {
            return Ok(place.clone());
        }
        if let Storage::Uniform(_) | Storage::GroupShared = variable.storage {
            let place = match self.dialect {
                Some(dialect) => Place::Foreign(dialect.global(id)?),
                None => self.interface.global(self.f, self.program, id)?,
            };
            if self.is_debugged {
                self.describe_global(id, Some(&place));
            }
            return Ok(place);
        }
        // Control has jumped over its declaration, or this is its own initializer.
        let place = self.variable(variable.ty)?;
        self.bind(id, place.clone()).map(|()| place)
    }

    /// New storage for any type. It is not set.
    pub(crate) fn variable(&mut self, ty: TypeId) -> Result<Place> {
        let types = &self.program.types;
        if !types.has_objects(ty) {
            return Ok(Place::Data(self.f.variable(types.data_type(ty)?)));
        }
        match types[ty] {
            Type::Object(object) if object.kind.class().is_some() => {
                Ok(Place::Handle(self.f.handle_variable(&interface::view(self.program, object)?)))
            }
            Type::Object(_) => ObjectVariable::new(self, ty).map(Place::Object),
            Type::Array { length: 0, .. } => {
                Err(Error::invalid("an array of resources without a length cannot be copied"))
            }
            Type::Array { element, length } => {
                LOCAL_OBJECTS.check(types.leaf_count(ty))?;
                (0..length).map(|_| self.variable(element)).collect::<Result<_>>().map(Place::Parts)
            }
            Type::Record(id) => {
                let slots = types.records[id].slots.iter();
                slots.map(|&slot| self.variable(slot)).collect::<Result<_>>().map(Place::Parts)
            }
            _ => Ok(Place::Value(Value::Void)),
        }
    }

    /// Gives a variable without an initializer its first value. The passes fill a local array
    /// where they must, and a resource has no zero.
    pub(super) fn clear(&mut self, place: &Place, ty: TypeId, fills_arrays: bool) -> Result<()> {
        let types = &self.program.types;
        match place {
            Place::Data(place) if fills_arrays || !types.has_arrays(ty) => {
                self.f.store(*place, self.f.zero(types.data_type(ty)?));
            }
            Place::Data(place) => self.f.unset(*place),
            Place::Object(variable) => variable.default_construct(self, ty)?,
            Place::Parts(parts) => {
                for (part, part_type) in parts.iter().zip(self.part_types(ty)) {
                    self.clear(part, part_type, fills_arrays)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn holds_precise(&self, ty: TypeId) -> bool {
        let record = self.program.types.record(self.program.types.innermost(ty));
        record.is_some_and(|record| {
            record.fields.iter().any(|field| field.modifiers.contains(Modifiers::PRECISE))
                || record.parts().any(|part| self.holds_precise(part))
        })
    }

    /// Marks a `precise` variable, or the `precise` fields of any.
    pub(super) fn mark_precise(
        &mut self,
        place: &Place,
        ty: TypeId,
        modifiers: Modifiers,
    ) -> Result<()> {
        // The fields of an array's elements cannot be marked one by one, so all of it is.
        let is_array = self.program.types.innermost(ty) != ty;
        let is_precise = modifiers.contains(Modifiers::PRECISE)
            || self.has_precise_fields && is_array && self.holds_precise(ty);
        match place {
            Place::Data(place) if is_precise => self.f.mark_precise_place(*place),
            Place::Value(Value::Data(value)) if is_precise => self.f.mark_precise(*value),
            _ if is_precise || self.has_precise_fields && self.holds_precise(ty) => {
                let Some(record) = self.program.types.record(ty) else { return Ok(()) };
                let base = record.base.map(|base| (0, base, Modifiers::empty()));
                let fields = record.fields.iter().map(|it| (it.slot, it.ty, it.modifiers));
                for (slot, ty, own) in base.into_iter().chain(fields) {
                    let part = self.slot(place, slot)?;
                    self.mark_precise(&part, ty, modifiers | own)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
