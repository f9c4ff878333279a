//! The types of variables as a debugger shows them.
//!
//! A variable has no memory of its own, so its layout only gives its parts their addresses. It is
//! DXC's: each scalar at its natural alignment, a boolean in 32 bits, and a matrix row by row.

use std::ops::Index;

use super::Piece;
use crate::Span;
use crate::info::{DataType, ScalarType};
use crate::ir::{Arena, FastMap, Id};

pub(crate) type SourceTypeId = Id<TypeEntry>;

/// DXC's size for a resource that has no element type.
const OPAQUE_BITS: u64 = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SourceType {
    Scalar(ScalarType),
    Vector(ScalarType, u32),
    Matrix {
        scalar: ScalarType,
        rows: u32,
        columns: u32,
    },
    Array {
        element: SourceTypeId,
        length: u32,
    },
    /// A value is made of the `slots`. Each field names one, or some bits of one.
    Struct {
        name: String,
        slots: Vec<SourceTypeId>,
        fields: Vec<Field>,
    },
    Enum {
        name: String,
        underlying: ScalarType,
        enumerators: Vec<(String, i64)>,
    },
    /// A resource or another object, of which only the name is known.
    Opaque(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    /// `None` for a base class.
    pub(crate) name: Option<String>,
    pub(crate) declaration: Span,
    pub(crate) ty: SourceTypeId,
    pub(crate) slot: usize,
    /// The part of its slot that a bit-field has.
    pub(crate) bits: Option<Piece>,
}

/// A type with its layout, in bits.
#[derive(Clone)]
pub(crate) struct TypeEntry {
    pub(crate) ty: SourceType,
    pub(crate) size: u64,
    pub(crate) alignment: u64,
    /// Those of a struct's slots.
    pub(crate) offsets: Vec<u64>,
}

/// A scalar, vector or matrix within a type, for all the elements of the arrays around it.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub(crate) scalar: ScalarType,
    pub(crate) offset: u64,
    /// The arrays, the outermost first, and last the components.
    pub(crate) dimensions: Vec<Dimension>,
}

#[derive(Clone, Copy)]
pub(crate) struct Dimension {
    pub(crate) stride: u64,
    pub(crate) count: u64,
}

/// Interned, so equal types have equal handles.
#[derive(Clone, Default)]
pub(crate) struct SourceTypes {
    entries: Arena<TypeEntry>,
    ids: FastMap<SourceType, SourceTypeId>,
}

impl ScalarType {
    /// The bits that hold its value. One of minimum precision takes twice that room.
    pub(crate) fn value_bits(self) -> u64 {
        match self {
            Self::MinI16 | Self::MinU16 | Self::MinF16 => 16,
            _ => self.stride_bits(),
        }
    }

    pub(crate) fn stride_bits(self) -> u64 {
        u64::from(self.size()) * 8
    }
}

impl SourceTypes {
    pub(crate) fn intern(&mut self, ty: SourceType) -> SourceTypeId {
        if let Some(&known) = self.ids.get(&ty) {
            return known;
        }
        let (mut offsets, numbers) = (Vec::new(), |scalar: ScalarType, count: u32| {
            (scalar.stride_bits() * u64::from(count), scalar.stride_bits())
        });
        let (size, alignment) = match ty {
            SourceType::Scalar(scalar) | SourceType::Enum { underlying: scalar, .. } => {
                numbers(scalar, 1)
            }
            SourceType::Vector(scalar, length) => numbers(scalar, length),
            SourceType::Matrix { scalar, rows, columns } => numbers(scalar, rows * columns),
            SourceType::Array { element, length } => {
                (self[element].size.saturating_mul(length.into()), self[element].alignment)
            }
            SourceType::Struct { ref slots, .. } => {
                let aligned = |end: u64, to| end.checked_next_multiple_of(to).unwrap_or(u64::MAX);
                let (mut end, mut alignment) = (0, 8);
                for slot in slots.iter().map(|&slot| &self[slot]) {
                    let offset = aligned(end, slot.alignment);
                    offsets.push(offset);
                    end = offset.saturating_add(slot.size);
                    alignment = slot.alignment.max(alignment);
                }
                (aligned(end, alignment), alignment)
            }
            SourceType::Opaque(_) => (OPAQUE_BITS, OPAQUE_BITS),
        };
        let id = self.entries.push(TypeEntry { ty: ty.clone(), size, alignment, offsets });
        self.ids.insert(ty, id);
        id
    }

    pub(crate) fn of_data(&mut self, ty: &DataType) -> SourceTypeId {
        let ty = match ty {
            DataType::Scalar(scalar) => SourceType::Scalar(*scalar),
            DataType::Vector(scalar, length) => SourceType::Vector(*scalar, *length),
            DataType::Matrix(it) => {
                SourceType::Matrix { scalar: it.scalar, rows: it.rows, columns: it.columns }
            }
            DataType::Array(array) => {
                SourceType::Array { element: self.of_data(&array.element), length: array.length }
            }
            DataType::Struct(structure) => {
                let members = structure.members.iter().enumerate();
                let fields = Vec::from_iter(members.map(|(slot, member)| Field {
                    name: Some(member.name.clone()),
                    declaration: Span::NONE,
                    ty: self.of_data(&member.ty),
                    slot,
                    bits: None,
                }));
                let slots = fields.iter().map(|field| field.ty).collect();
                SourceType::Struct { name: structure.name.clone(), slots, fields }
            }
        };
        self.intern(ty)
    }

    /// The type and the offset of a struct's slot or an array's element.
    pub(crate) fn part(&self, whole: SourceTypeId, at: usize) -> Option<(SourceTypeId, u64)> {
        match self[whole].ty {
            SourceType::Array { element, .. } => {
                Some((element, self[element].size.checked_mul(at as u64)?))
            }
            SourceType::Struct { ref slots, .. } => {
                Some((*slots.get(at)?, self[whole].offsets[at]))
            }
            _ => None,
        }
    }

    /// The leaves of a type that is data and starts at `offset`, in the order of their declarations.
    pub(crate) fn leaves(&self, ty: SourceTypeId, offset: u64) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.append_leaves(ty, offset, &mut Vec::new(), &mut leaves);
        leaves
    }

    fn append_leaves(
        &self,
        ty: SourceTypeId,
        offset: u64,
        arrays: &mut Vec<Dimension>,
        leaves: &mut Vec<Leaf>,
    ) {
        let entry = &self[ty];
        match entry.ty {
            SourceType::Array { element, length } => {
                arrays.push(Dimension { stride: self[element].size, count: length.into() });
                self.append_leaves(element, offset, arrays, leaves);
                arrays.pop();
            }
            SourceType::Struct { ref slots, .. } => {
                for (&slot, &start) in slots.iter().zip(&entry.offsets) {
                    self.append_leaves(slot, offset.saturating_add(start), arrays, leaves);
                }
            }
            SourceType::Scalar(scalar)
            | SourceType::Vector(scalar, _)
            | SourceType::Matrix { scalar, .. }
            | SourceType::Enum { underlying: scalar, .. } => {
                let stride = scalar.stride_bits();
                let components = Dimension { stride, count: entry.size / stride };
                leaves.push(Leaf {
                    scalar,
                    offset,
                    dimensions: [arrays, &[components][..]].concat(),
                });
            }
            SourceType::Opaque(_) => {}
        }
    }
}

impl Index<SourceTypeId> for SourceTypes {
    type Output = TypeEntry;

    fn index(&self, id: SourceTypeId) -> &TypeEntry {
        &self.entries[id]
    }
}

impl Leaf {
    pub(crate) fn scalar_count(&self) -> u64 {
        self.dimensions.iter().fold(1, |product, each| product.saturating_mul(each.count))
    }

    /// The bits of the scalar at this position, if there is one.
    pub(crate) fn piece(&self, mut position: u64) -> Option<Piece> {
        let mut offset = self.offset;
        for Dimension { stride, count } in self.dimensions.iter().rev() {
            offset = offset.checked_add(position.checked_rem(*count)?.checked_mul(*stride)?)?;
            position /= count;
        }
        (position == 0).then_some(Piece { offset, bits: self.scalar.value_bits() })
    }
}
