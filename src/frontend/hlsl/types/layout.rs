//! The builder's type for each type that is data, laid out as in a structured buffer.

use super::{Numeric, Record, Shape, Type, TypeId, Types};
use crate::info::DataType;
use crate::support::symbol::Interner;
use crate::{Error, Result};

impl Types {
    /// A struct's members are its slots, and a patch is an array.
    ///
    /// # Errors
    ///
    /// If the type holds objects, or is too large.
    pub(crate) fn data_type(&self, ty: TypeId) -> Result<DataType> {
        self.data(ty).unwrap_or_else(|| {
            Err(Error::invalid(format!("'{}' cannot be stored as data", self.display(ty))))
        })
    }

    pub(crate) fn numeric_data_type(&self, numeric: Numeric) -> DataType {
        let scalar = numeric.scalar.lowered();
        match numeric.shape {
            Shape::Scalar => DataType::Scalar(scalar),
            Shape::Vector(length) => DataType::Vector(scalar, length),
            Shape::Matrix { rows, columns } => {
                DataType::matrix(scalar, rows, columns, self.order_of(numeric))
            }
        }
    }

    fn data(&self, ty: TypeId) -> Option<Result<DataType>> {
        self.entries[ty].data.get_or_init(|| self.lay_out(self[ty])).clone()
    }

    fn lay_out(&self, ty: Type) -> Option<Result<DataType>> {
        let array = |element: TypeId, length| {
            let element = self.data(element)?;
            Some(element.and_then(|element| DataType::array(element, length)))
        };
        match ty {
            Type::Numeric(numeric) => Some(Ok(self.numeric_data_type(numeric))),
            Type::Enum(id) => Some(Ok(self.enums[id].underlying.lowered().into())),
            Type::Array { element, length } => array(element, length),
            Type::Record(id) if self.records[id].is_complete => {
                self.lay_out_record(&self.records[id])
            }
            Type::Object(object) if object.kind.is_patch() => {
                array(object.element?, object.numbers[0])
            }
            _ => None,
        }
    }

    fn lay_out_record(&self, record: &Record) -> Option<Result<DataType>> {
        let mut slot_names = vec![""; record.slots.len()];
        let fields = record.fields.iter().zip(record.field_names.split(' '));
        for (field, name) in fields.filter(|(field, _)| field.bits.is_none()) {
            *slot_names.get_mut(usize::try_from(field.slot).ok()?)? = name;
        }
        let members = slot_names
            .into_iter()
            .zip(&record.slots)
            .map(|(name, &slot)| Some(self.data(slot)?.map(|ty| (name, ty))));
        let members = members.collect::<Option<Result<Vec<_>>>>()?;
        Some(members.and_then(|members| DataType::structure(&record.name, members)))
    }
}

impl Record {
    /// Keeps the text that a later layout needs.
    pub(super) fn spell_fields(&mut self, names: &Interner) {
        let parts = self.fields.iter().flat_map(|field| [names.text(field.name), " "]);
        self.field_names = String::with_capacity(parts.clone().map(str::len).sum());
        self.field_names.extend(parts);
    }
}
