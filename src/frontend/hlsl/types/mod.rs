//! HLSL's types, interned.
//!
//! A type keeps its qualifiers (a matrix's order, `unorm`, `globallycoherent`), since storage needs
//! them. The language ignores them, so compare types with [`Types::same`] and not with `==`.

mod anonymous;
mod layout;
mod numeric;
mod object;
mod record;
mod spelling;

use std::fmt;
use std::ops::Index;
use std::sync::OnceLock;

pub(crate) use anonymous::AnonymousNames;
pub(crate) use numeric::{Norm, Numeric, Scalar, Shape};
pub(crate) use object::{
    Access, Coherence, Object, ObjectKind, RecordKind, StreamTopology, SubobjectType, TemplateForm,
};
pub(crate) use record::{Bits, Enum, EnumId, Field, Record, RecordId, TemplateArgument};
pub(crate) use spelling::numeric_named;

use crate::Result;
use crate::info::{DataType, MatrixOrder};
use crate::support::FastMap;
use crate::support::arena::{Arena, Id};
use crate::support::shared_arena::SharedArena;
use crate::support::symbol::Interner;

pub(crate) type TypeId = Id<TypeEntry>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// The type of what has had an error. It silences later messages.
    Error,
    Void,
    String,
    Numeric(Numeric),
    /// A length of 0 stands for none.
    Array {
        element: TypeId,
        length: u32,
    },
    Record(RecordId),
    Enum(EnumId),
    Object(Object),
}

/// A type, and what is known of it without a walk.
#[derive(Clone, Debug)]
pub(crate) struct TypeEntry {
    ty: Type,
    /// The same type without qualifiers.
    plain: TypeId,
    summary: Summary,
    /// `None` if it is not data. Most of the structs that headers declare are never asked.
    data: OnceLock<Option<Result<DataType>>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    leaves: u32,
    depth: u32,
    has_objects: bool,
    has_arrays: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Types {
    entries: Arena<TypeEntry>,
    ids: FastMap<Type, TypeId>,
    /// By [`common_index`]. Nearly every expression has one of these, and needs no hashing.
    common: [Option<TypeId>; COMMON_TYPES],
    pub(crate) records: SharedArena<Record>,
    pub(crate) enums: Arena<Enum>,
    default_order: MatrixOrder,
    pub(crate) error: TypeId,
    pub(crate) void: TypeId,
    pub(crate) bool: TypeId,
    pub(crate) int: TypeId,
    pub(crate) uint: TypeId,
    pub(crate) float: TypeId,
}

/// A scalar, and vectors of one to four components.
const COMMON_SHAPES: usize = 5;
const COMMON_TYPES: usize = (Scalar::F64 as usize + 1) * COMMON_SHAPES;

/// Numbers the scalars and short vectors that have no qualifiers.
#[inline]
fn common_index(ty: Type) -> Option<usize> {
    let Type::Numeric(Numeric { scalar, shape, order: None, norm: None, promoted_from: None }) = ty
    else {
        return None;
    };
    let length = match shape {
        Shape::Scalar => 0,
        Shape::Vector(length @ 1..=4) => length as usize,
        _ => return None,
    };
    Some(scalar as usize * COMMON_SHAPES + length).filter(|&index| index < COMMON_TYPES)
}

impl Types {
    pub(crate) fn new(default_order: MatrixOrder) -> Self {
        let first = Id::new(0);
        let mut types = Self {
            entries: Arena::default(),
            ids: FastMap::with_capacity_and_hasher(56, Default::default()),
            common: [None; COMMON_TYPES],
            records: SharedArena::default(),
            enums: Arena::default(),
            default_order,
            error: first,
            void: first,
            bool: first,
            int: first,
            uint: first,
            float: first,
        };
        types.error = types.intern(Type::Error);
        types.void = types.intern(Type::Void);
        [types.bool, types.int, types.uint, types.float] =
            [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32].map(|it| types.scalar(it));
        types
    }

    #[inline]
    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        let Some(index) = common_index(ty) else { return self.find_or_add(ty) };
        self.common[index].unwrap_or_else(|| {
            let id = self.find_or_add(ty);
            *self.common[index].insert(id)
        })
    }

    fn find_or_add(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let unqualified = self.without_qualifiers(ty);
        let plain = (unqualified != ty).then(|| self.intern(unqualified));
        let plain = plain.unwrap_or(self.entries.next_id());
        let (summary, data) = (self.summarize(ty), OnceLock::new());
        let id = self.entries.push(TypeEntry { ty, plain, summary, data });
        self.ids.insert(ty, id);
        id
    }

    pub(crate) fn scalar(&mut self, scalar: Scalar) -> TypeId {
        self.shaped(scalar, Shape::Scalar)
    }

    /// A scalar for one component, and otherwise a vector.
    pub(crate) fn vector(&mut self, scalar: Scalar, length: u32) -> TypeId {
        self.shaped(scalar, Shape::of_length(length))
    }

    pub(crate) fn shaped(&mut self, scalar: Scalar, shape: Shape) -> TypeId {
        self.intern(Type::Numeric(Numeric::new(scalar, shape)))
    }

    pub(crate) fn reshaped(&mut self, numeric: Numeric, shape: Shape) -> TypeId {
        self.intern(Type::Numeric(numeric.reshaped(shape)))
    }

    pub(crate) fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array { element, length })
    }

    /// Ends the definition of a struct, once it has its fields and slots.
    pub(crate) fn complete(&mut self, record: RecordId, names: &Interner) -> TypeId {
        self.records[record].is_complete = true;
        let id = self.intern(Type::Record(record));
        self.entries[id].summary = self.summarize(Type::Record(record));
        self.entries[id].data = OnceLock::new();
        self.records[record].spell_fields(names);
        id
    }

    /// The type without its qualifiers.
    pub(crate) fn plain(&self, ty: TypeId) -> TypeId {
        self.entries[ty].plain
    }

    pub(crate) fn same(&self, first: TypeId, second: TypeId) -> bool {
        self.plain(first) == self.plain(second)
    }

    /// A scalar, vector or matrix. An enum counts as its underlying integer.
    pub(crate) fn numeric(&self, ty: TypeId) -> Option<Numeric> {
        match self[ty] {
            Type::Numeric(numeric) => Some(numeric),
            Type::Enum(id) => Some(Numeric::new(self.enums[id].underlying, Shape::Scalar)),
            _ => None,
        }
    }

    pub(crate) fn object(&self, ty: TypeId) -> Option<Object> {
        if let Type::Object(object) = self[ty] { Some(object) } else { None }
    }

    /// Whether it is an enum of at most 32 bits.
    pub(crate) fn is_narrow_enum(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Enum(id) if self.enums[id].underlying.bits() <= 32)
    }

    pub(crate) fn record(&self, ty: TypeId) -> Option<&Record> {
        if let Type::Record(id) = self[ty] { Some(&self.records[id]) } else { None }
    }

    /// The type within all the dimensions of an array, or else the type itself.
    pub(crate) fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        ty
    }

    pub(crate) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Array { .. } | Type::Record(_))
    }

    /// Whether it is or holds something that is not data. A patch is data.
    pub(crate) fn has_objects(&self, ty: TypeId) -> bool {
        self.entries[ty].summary.has_objects
    }

    /// Whether it is or holds an array, which takes memory and is costly to copy.
    pub(crate) fn has_arrays(&self, ty: TypeId) -> bool {
        self.entries[ty].summary.has_arrays
    }

    /// The scalars and objects that it holds, which an initializer list has to supply.
    pub(crate) fn leaf_count(&self, ty: TypeId) -> u32 {
        self.entries[ty].summary.leaves
    }

    /// The levels of arrays and structs. The checker bounds it, so a walk over a type may recurse.
    pub(crate) fn depth(&self, ty: TypeId) -> u32 {
        self.entries[ty].summary.depth
    }

    pub(crate) fn order_of(&self, matrix: Numeric) -> MatrixOrder {
        matrix.order.unwrap_or(self.default_order)
    }

    /// How many steps from `derived` to its bases reach `base`.
    pub(crate) fn base_distance(&self, derived: TypeId, base: TypeId) -> Option<usize> {
        std::iter::successors(Some(derived), |&ty| self.record(ty)?.base)
            .position(|ty| self.same(ty, base))
    }

    /// Appends the type of each scalar or object within a type, in the order of initializers.
    pub(crate) fn leaves(&self, ty: TypeId, leaves: &mut Vec<Leaf>) {
        match self[ty] {
            Type::Array { element, length } if self.leaf_count(element) > 0 => {
                (0..length).for_each(|_| self.leaves(element, leaves));
            }
            Type::Array { .. } => {}
            Type::Record(id) => {
                self.records[id].parts().for_each(|part| self.leaves(part, leaves));
            }
            _ => match self.numeric(ty) {
                Some(Numeric { scalar, shape, .. }) => {
                    leaves.extend((0..shape.count()).map(|_| Leaf::Scalar(scalar)));
                }
                None => leaves.push(Leaf::Object(ty)),
            },
        }
    }

    /// HLSL's spelling.
    pub(crate) fn display(&self, ty: TypeId) -> impl fmt::Display {
        Spelled(self, ty)
    }

    fn without_qualifiers(&self, ty: Type) -> Type {
        match ty {
            Type::Numeric(numeric) => Type::Numeric(numeric.reshaped(numeric.shape)),
            Type::Array { element, length } => Type::Array { element: self.plain(element), length },
            Type::Object(object) => Type::Object(Object {
                element: object.element.map(|element| self.plain(element)),
                coherence: Coherence::Group,
                ..object
            }),
            _ => ty,
        }
    }

    fn summarize(&self, ty: Type) -> Summary {
        let of = |part: TypeId| self.entries[part].summary;
        match ty {
            Type::Error | Type::Void => Summary::default(),
            Type::Numeric(numeric) => {
                Summary { leaves: numeric.shape.count(), ..Summary::default() }
            }
            Type::Enum(_) => Summary { leaves: 1, ..Summary::default() },
            Type::String => Summary { leaves: 1, has_objects: true, ..Summary::default() },
            Type::Object(object) => Summary {
                leaves: 1,
                depth: object.element.map_or(0, |element| of(element).depth + 1),
                has_objects: !object.kind.is_patch(),
                has_arrays: object.kind.is_patch(),
            },
            Type::Array { element, length } => Summary {
                leaves: of(element).leaves.saturating_mul(length),
                depth: of(element).depth + 1,
                has_arrays: true,
                ..of(element)
            },
            Type::Record(id) => {
                let empty = Summary { depth: 1, ..Summary::default() };
                self.records[id].parts().map(of).fold(empty, |whole, part| Summary {
                    leaves: whole.leaves.saturating_add(part.leaves),
                    depth: whole.depth.max(part.depth + 1),
                    has_objects: whole.has_objects || part.has_objects,
                    has_arrays: whole.has_arrays || part.has_arrays,
                })
            }
        }
    }
}

/// What one item of an initializer list fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leaf {
    Scalar(Scalar),
    Object(TypeId),
}

impl Record {
    /// The types of its base and of each of its fields.
    pub(crate) fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        self.base.into_iter().chain(self.fields.iter().map(|field| field.ty))
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id].ty
    }
}

struct Spelled<'a>(&'a Types, TypeId);

impl fmt::Display for Spelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(types, mut ty) = self;
        match types[types.innermost(ty)] {
            Type::Error | Type::Array { .. } => f.write_str("<error>")?,
            Type::Void => f.write_str("void")?,
            Type::String => f.write_str("string")?,
            Type::Numeric(Numeric { scalar, shape, .. }) => match (scalar.name(), shape) {
                (name, Shape::Scalar) => f.write_str(name)?,
                (name, Shape::Vector(length @ ..=4)) if !scalar.is_literal() => {
                    write!(f, "{name}{length}")?;
                }
                (name, Shape::Vector(length)) => write!(f, "vector<{name}, {length}>")?,
                (name, Shape::Matrix { rows, columns }) => write!(f, "{name}{rows}x{columns}")?,
            },
            Type::Record(id) if types.records[id].name.is_empty() => f.write_str("(anonymous)")?,
            Type::Record(id) => f.write_str(&types.records[id].name)?,
            Type::Enum(id) => f.write_str(&types.enums[id].name)?,
            Type::Object(object) => {
                f.write_str(&object.kind.name())?;
                match (object.element.map(|element| types.display(element)), object.numbers[0]) {
                    (Some(element), 0) => write!(f, "<{element}>")?,
                    (Some(element), count) => write!(f, "<{element}, {count}>")?,
                    (None, 0) => {}
                    (None, number) => write!(f, "<{number}>")?,
                }
            }
        }
        while let Type::Array { element, length } = types[ty] {
            if length == 0 {
                f.write_str("[]")?
            } else {
                write!(f, "[{length}]")?
            }
            ty = element;
        }
        Ok(())
    }
}
