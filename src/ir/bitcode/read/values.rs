//! Turns value numbers into values, including those that are defined later.

use super::{Reader, dangling};
use crate::ir::{GlobalId, Id, Metadata, MetadataId, TypeId, Value};
use crate::support::wire::index;
use crate::{Error, Result};

/// Where a value is to be stored.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Operand(Id<Value>),
    Metadata(MetadataId),
    Initializer(GlobalId),
}

/// A use of a value that comes before its definition.
pub(super) struct Forward {
    place: Place,
    number: u32,
    ty: Option<TypeId>,
}

impl Reader<'_> {
    /// The value of this number, which must have the type `ty` if that is given. If it is yet to
    /// be defined, this returns a stand-in that [`Self::resolve_forward_values`] replaces at `place`.
    #[inline]
    pub(super) fn value_for(
        &mut self,
        place: Place,
        number: u64,
        ty: Option<TypeId>,
    ) -> Result<Value> {
        match self.values.get(index(number)) {
            Some(&value) => self.check_use(value, ty).map(|()| value),
            None => {
                let number = u32::try_from(number).map_err(|_| dangling("value", number))?;
                self.forward.push(Forward { place, number, ty });
                Ok(Value::Metadata(Id::new(0)))
            }
        }
    }

    /// Appends an operand to those of the constant or instruction being read.
    #[inline]
    pub(super) fn push_operand(&mut self, number: u64, ty: Option<TypeId>) -> Result<()> {
        let value = self.value_for(Place::Operand(self.module.operands.next_id()), number, ty)?;
        self.module.operands.push(value);
        Ok(())
    }

    #[inline]
    fn check_use(&mut self, value: Value, ty: Option<TypeId>) -> Result<()> {
        if self.module.is_outline {
            return self.reach_value(value);
        }
        match self.module.is_modern || ty.is_none() || self.module.type_of(value) == ty {
            true => Ok(()),
            false => Err(Error::malformed("an operand does not have the type that its use needs")),
        }
    }

    pub(super) fn resolve_forward_values(&mut self) -> Result<()> {
        self.resolve_forward_values_from(0)
    }

    /// Resolves the uses noted since there were `first` of them.
    pub(super) fn resolve_forward_values_from(&mut self, first: usize) -> Result<()> {
        for at in first..self.forward.len() {
            let Forward { place, number, ty } = self.forward[at];
            let value = *self.values.get(index(number)).ok_or_else(|| dangling("value", number))?;
            self.check_use(value, ty)?;
            match place {
                Place::Operand(id) => self.module[id] = value,
                Place::Metadata(id) => self.module[id] = Metadata::Value(value),
                Place::Initializer(id) => self.module[id].initializer = Some(value),
            }
        }
        self.forward.truncate(first);
        Ok(())
    }
}
