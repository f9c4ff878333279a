//! Adds types, constants and metadata so that equal ones share a handle.

use std::hash::Hash;

use super::{
    Constant, ConstantId, ConstantKind, FastMap, List, Metadata, MetadataId, Module, Text, Type,
    TypeId, Value,
};

/// A type with its lists taken out of the module and blanked, so that it compares by content.
type TypeKey = (Type, Vec<u8>, Vec<TypeId>);

/// Every type is here. Constants and metadata that were read are not: the writer merges those.
#[derive(Clone, Default)]
pub(crate) struct Interned {
    /// Those with no name and no list of members, which are quicker to compare.
    simple_types: FastMap<Type, TypeId>,
    /// `i32`, which most constants have.
    word_type: Option<TypeId>,
    types: FastMap<TypeKey, TypeId>,
    scalars: FastMap<Constant, ConstantId>,
    constants: FastMap<(Constant, Vec<u64>, Vec<Value>), ConstantId>,
    strings: FastMap<Box<[u8]>, MetadataId>,
    wrapped_values: FastMap<Value, MetadataId>,
    tuples: FastMap<Box<[Option<MetadataId>]>, MetadataId>,
}

/// Gives a table room for a small shader at its first use, so that it need not grow step by step.
fn roomy<K: Eq + Hash, V>(table: &mut FastMap<K, V>) -> &mut FastMap<K, V> {
    const TYPICAL_ENTRIES: usize = 28;
    if table.capacity() == 0 {
        table.reserve(TYPICAL_ENTRIES);
    }
    table
}

impl Module {
    #[inline]
    fn interned(&mut self) -> &mut Interned {
        self.interned.get_or_insert_default()
    }

    /// Drops the keys that may hold the handle of a global or a function.
    pub(super) fn forget_interned_symbols(&mut self) {
        let interned = self.interned();
        interned.constants.retain(|(_, _, operands), _| operands.is_empty());
        interned.wrapped_values.clear();
        interned.tuples.clear();
    }

    /// The handle of the first type that is equal to `ty`, which is `id` if there is none yet.
    pub(crate) fn first_equal_type(&mut self, mut ty: Type, id: TypeId) -> TypeId {
        let (name, members) = match &mut ty {
            Type::Struct { name, fields, .. } => {
                (name.as_mut().map(std::mem::take), std::mem::take(fields))
            }
            Type::Opaque { name } => (Some(std::mem::take(name)), List::EMPTY),
            Type::Function { parameters, .. } => (None, std::mem::take(parameters)),
            _ => return *roomy(&mut self.interned().simple_types).entry(ty).or_insert(id),
        };
        let key = (ty, self[name.unwrap_or(Text::EMPTY)].to_vec(), self[members].to_vec());
        *roomy(&mut self.interned().types).entry(key).or_insert(id)
    }

    /// Types are equal exactly if their handles are, except in an outline.
    pub(crate) fn intern_type(&mut self, ty: Type) -> TypeId {
        let next = self.types.next_id();
        match self.first_equal_type(ty, next) {
            id if id == next => self.add(ty),
            id => id,
        }
    }

    pub(crate) fn intern_constant(&mut self, ty: TypeId, kind: ConstantKind) -> Value {
        let kind = self.in_encodable_form(ty, kind);
        let constant = Constant::new(self[ty], ty, kind);
        let next = self.constants.next_id();
        if constant.is_scalar() {
            let id = *roomy(&mut self.interned().scalars).entry(constant).or_insert(next);
            return Value::Constant(if id == next { self.add(constant) } else { id });
        }
        let mut blank = constant;
        let (numbers, operands) = match &mut blank.kind {
            ConstantKind::Data(numbers) | ConstantKind::WideInteger(numbers) => {
                (std::mem::take(numbers), List::EMPTY)
            }
            ConstantKind::Aggregate(operands) | ConstantKind::Expression { operands, .. } => {
                (List::EMPTY, std::mem::take(operands))
            }
            _ => (List::EMPTY, List::EMPTY),
        };
        let key = (blank, self[numbers].to_vec(), self[operands].to_vec());
        let id = *self.interned().constants.entry(key).or_insert(next);
        Value::Constant(if id == next { self.add(constant) } else { id })
    }

    /// Halves and booleans cannot be stored as plain numbers, so each becomes a constant.
    fn in_encodable_form(&mut self, ty: TypeId, kind: ConstantKind) -> ConstantKind {
        let (ConstantKind::Data(numbers), Some(element)) = (kind, self.member_type(ty, 0)) else {
            return kind;
        };
        let scalar = match self[element] {
            shape if shape.can_be_data() => return kind,
            Type::Half => ConstantKind::Float,
            _ => ConstantKind::Integer,
        };
        let members =
            (0..numbers.len()).map(|at| self.intern_constant(element, scalar(self[numbers][at])));
        let members: Vec<_> = members.collect();
        ConstantKind::Aggregate(self.add_list(members))
    }

    /// The constant of type `iN`. Bits of `value` above the width are dropped.
    pub(crate) fn intern_integer(&mut self, bits: u32, value: u64) -> Value {
        let ty = match self.interned().word_type {
            Some(known) if bits == 32 => known,
            _ => self.intern_type(Type::Integer(bits)),
        };
        if bits == 32 {
            self.interned().word_type = Some(ty);
        }
        self.intern_constant(ty, ConstantKind::Integer(value))
    }

    pub(crate) fn undef(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, ConstantKind::Undef)
    }

    pub(crate) fn intern_metadata_string(&mut self, text: impl AsRef<[u8]>) -> MetadataId {
        let (text, next) = (text.as_ref(), self.metadata.next_id());
        let id = *roomy(&mut self.interned().strings).entry(text.into()).or_insert(next);
        if id == next {
            let text = self.add_text(text);
            self.add(Metadata::String(text));
        }
        id
    }

    pub(crate) fn intern_metadata_value(&mut self, value: Value) -> MetadataId {
        let next = self.metadata.next_id();
        let id = *roomy(&mut self.interned().wrapped_values).entry(value).or_insert(next);
        if id == next { self.add(Metadata::Value(value)) } else { id }
    }

    pub(crate) fn intern_metadata_tuple(&mut self, operands: &[Option<MetadataId>]) -> MetadataId {
        let next = self.metadata.next_id();
        let id = *roomy(&mut self.interned().tuples).entry(operands.into()).or_insert(next);
        if id == next {
            let operands = self.add_list(operands.iter().copied());
            self.add(Metadata::Tuple { distinct: false, operands });
        }
        id
    }
}
