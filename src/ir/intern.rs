//! Adds types, constants and metadata so that equal ones share a handle.

use std::hash::{BuildHasher, Hash};

use super::{
    Constant, ConstantId, ConstantKind, FastMap, List, Metadata, MetadataId, Module, SideTable,
    Text, Type, TypeId, Value,
};

/// Every type is here. Constants and metadata that were read are not: the writer merges those.
#[derive(Clone, Default)]
pub(crate) struct Interned {
    /// Those with no name and no list of members, which are quicker to compare.
    simple_types: FastMap<Type, TypeId>,
    /// The types that are asked for most, by [`common_type`].
    common_types: [Option<TypeId>; COMMON_TYPES],
    /// The smallest constants of type `i32`, by value. Metadata is mostly made of them.
    small_words: Vec<Option<ConstantId>>,

    scalars: FastMap<Constant, ConstantId>,
    constants: FastMap<(Constant, Vec<u64>, Vec<Value>), ConstantId>,
    wrapped_constants: SideTable<Constant, Option<MetadataId>>,
    wrapped_values: FastMap<Value, MetadataId>,
    /// These three go by a hash of the contents, so that no key needs an allocation.
    types: FastMap<u64, (Type, TypeId)>,
    strings: FastMap<u64, MetadataId>,
    tuples: FastMap<u64, MetadataId>,
    /// How many of the metadata nodes are in these tables.
    nodes: usize,
}

const COMMON_TYPES: usize = 5;
const SMALL_WORDS: usize = 256;

#[inline]
fn common_type(ty: Type) -> Option<usize> {
    match ty {
        Type::Integer(32) => Some(0),
        Type::Float => Some(1),
        Type::Integer(1) => Some(2),
        Type::Integer(8) => Some(3),
        Type::Void => Some(4),
        _ => None,
    }
}

/// The item with these contents, or else a free key for it.
#[inline]
fn find_by_hash<T: Copy>(
    table: &FastMap<u64, T>,
    contents: impl Hash,
    has_contents: impl Fn(T) -> bool,
) -> Result<T, u64> {
    let mut key = table.hasher().hash_one(contents);
    loop {
        match table.get(&key) {
            None => return Err(key),
            Some(&item) if has_contents(item) => return Ok(item),
            Some(_) => key = key.wrapping_add(1),
        }
    }
}

/// Gives a table room for a small shader at its first use, so that it need not grow step by step.
fn roomy<K: Eq + Hash, V>(table: &mut FastMap<K, V>) -> &mut FastMap<K, V> {
    const TYPICAL_ENTRIES: usize = 56;
    if table.capacity() == 0 {
        table.reserve(TYPICAL_ENTRIES);
    }
    table
}

impl Module {
    #[inline]
    fn interned(&mut self) -> &mut Interned {
        #[cold]
        fn empty() -> Box<Interned> {
            Box::default()
        }
        self.interned.get_or_insert_with(empty)
    }

    /// Whether equal constants have one handle, as they do if none was read from a file.
    pub(crate) fn has_unique_constants(&self) -> bool {
        let count = |tables: &Interned| tables.scalars.len() + tables.constants.len();
        self.interned.as_deref().map_or(0, count) == self.constants.len()
    }

    /// Whether equal metadata nodes have one handle, if the constants in them do.
    pub(crate) fn has_unique_metadata(&self) -> bool {
        self.interned.as_deref().map_or(0, |tables| tables.nodes) == self.metadata.len()
    }

    /// Drops the keys that may hold the handle of a global or a function.
    pub(super) fn forget_interned_symbols(&mut self) {
        let interned = self.interned();
        interned.constants.retain(|(_, _, operands), _| operands.is_empty());
        interned.wrapped_constants = SideTable::default();
        interned.wrapped_values.clear();
        interned.tuples.clear();
        interned.nodes = 0;
    }

    /// The handle of the first type that is equal to `ty`, which is `id` if there is none yet.
    pub(crate) fn first_equal_type(&mut self, ty: Type, id: TypeId) -> TypeId {
        if !matches!(ty, Type::Struct { .. } | Type::Opaque { .. } | Type::Function { .. }) {
            return *roomy(&mut self.interned().simple_types).entry(ty).or_insert(id);
        }
        roomy(&mut self.interned().types);
        let contents = self.contents_of(ty);
        let is_equal = |(other, _)| self.contents_of(other) == contents;
        match self.interned.as_deref().map(|tables| find_by_hash(&tables.types, contents, is_equal))
        {
            Some(Ok((_, first))) => return first,
            Some(Err(key)) => _ = self.interned().types.insert(key, (ty, id)),
            None => {}
        }
        id
    }

    /// A type with its name and its members taken out, so that it compares by content.
    fn contents_of(&self, mut ty: Type) -> (Type, &[u8], &[TypeId]) {
        let (name, members) = match &mut ty {
            Type::Struct { name, fields, .. } => {
                (name.as_mut().map(std::mem::take), std::mem::take(fields))
            }
            Type::Opaque { name } => (Some(std::mem::take(name)), List::EMPTY),
            Type::Function { parameters, .. } => (None, std::mem::take(parameters)),
            _ => (None, List::EMPTY),
        };
        (ty, &self[name.unwrap_or(Text::EMPTY)], &self[members])
    }

    /// Types are equal exactly if their handles are, except in an outline.
    #[inline]
    pub(crate) fn intern_type(&mut self, ty: Type) -> TypeId {
        let known = common_type(ty).and_then(|index| self.interned().common_types[index]);
        known.unwrap_or_else(|| self.find_or_add_type(ty))
    }

    fn find_or_add_type(&mut self, ty: Type) -> TypeId {
        let next = self.types.next_id();
        let id = match self.first_equal_type(ty, next) {
            id if id == next => self.add(ty),
            id => id,
        };
        if let Some(index) = common_type(ty) {
            self.interned().common_types[index] = Some(id);
        }
        id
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
    #[inline]
    pub(crate) fn intern_integer(&mut self, bits: u32, value: u64) -> Value {
        let small = usize::try_from(value).ok().filter(|&value| bits == 32 && value < SMALL_WORDS);
        if let Some(&Some(known)) = small.and_then(|value| self.interned().small_words.get(value)) {
            return Value::Constant(known);
        }
        self.find_or_add_integer(bits, value, small)
    }

    #[inline(never)]
    fn find_or_add_integer(&mut self, bits: u32, value: u64, small: Option<usize>) -> Value {
        let ty = self.intern_type(Type::Integer(bits));
        let constant = self.intern_constant(ty, ConstantKind::Integer(value));
        if let Some(value) = small {
            let words = &mut self.interned().small_words;
            words.resize(SMALL_WORDS, None);
            words[value] = constant.as_constant();
        }
        constant
    }

    pub(crate) fn undef(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, ConstantKind::Undef)
    }

    pub(crate) fn intern_metadata_string(&mut self, text: impl AsRef<[u8]>) -> MetadataId {
        let text = text.as_ref();
        let tables = self.interned.get_or_insert_default();
        let is_equal =
            |node| matches!(self.metadata[node], Metadata::String(own) if self.bytes[own] == *text);
        find_by_hash(&tables.strings, text, is_equal).unwrap_or_else(|key| {
            let text = self.bytes.extend(text.iter().copied());
            let node = self.metadata.push(Metadata::String(text));
            roomy(&mut tables.strings).insert(key, node);
            tables.nodes += 1;
            node
        })
    }

    pub(crate) fn intern_metadata_value(&mut self, value: Value) -> MetadataId {
        let next = self.metadata.next_id();
        let id = match value {
            Value::Constant(id) => *self.interned().wrapped_constants[id].get_or_insert(next),
            _ => *self.interned().wrapped_values.entry(value).or_insert(next),
        };
        self.interned().nodes += usize::from(id == next);
        if id == next { self.add(Metadata::Value(value)) } else { id }
    }

    pub(crate) fn intern_metadata_tuple(&mut self, operands: &[Option<MetadataId>]) -> MetadataId {
        let tables = self.interned.get_or_insert_default();
        let is_equal = |node| match self.metadata[node] {
            Metadata::Tuple { operands: own, .. } => self.metadata_operands[own] == *operands,
            _ => false,
        };
        find_by_hash(&tables.tuples, operands, is_equal).unwrap_or_else(|key| {
            let operands = self.metadata_operands.extend(operands.iter().copied());
            let node = self.metadata.push(Metadata::Tuple { distinct: false, operands });
            roomy(&mut tables.tuples).insert(key, node);
            tables.nodes += 1;
            node
        })
    }
}
