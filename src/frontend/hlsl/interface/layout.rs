//! Where the members of a buffer are, and what reflection calls them.
//!
//! A struct's members are its slots. One that reflection does not list, such as a resource or an
//! empty base, has no name and a type of no size.

use super::names::{reported_name, simple_name};
use super::registers::{self, ROW_BYTES};
use crate::frontend::hlsl::Options;
use crate::frontend::hlsl::tree::{Program, VariableId};
use crate::frontend::hlsl::types::{Field, Numeric, ObjectKind, Record, RecordId, Type, TypeId};
use crate::info::{BitField, DataType, MatrixOrder, Member, Packing, ResourceKind, ScalarType};
use crate::support::FastMap;
use crate::{Error, Result};

/// A type with its layout.
#[derive(Clone)]
struct Placed {
    ty: DataType,
    /// The bytes that it keeps from what follows, which can be more than it has.
    size: u32,
}

pub(super) struct Layouts<'p> {
    program: &'p Program,
    packing: Packing,
    known: FastMap<TypeId, Placed>,
}

impl<'p> Layouts<'p> {
    pub(super) fn new(program: &'p Program, packing: Packing) -> Self {
        Self { program, packing, known: FastMap::default() }
    }

    pub(super) fn of(&mut self, ty: TypeId) -> Result<DataType> {
        self.place(ty).map(|placed| placed.ty)
    }

    /// A `cbuffer`, a `tbuffer` or `$Globals`. Members without a stated offset follow the others.
    pub(super) fn block(
        &mut self,
        name: &str,
        variables: &[VariableId],
        is_block: bool,
        options: &Options,
    ) -> Result<DataType> {
        let program = self.program;
        let mut parts = Vec::with_capacity(variables.len());
        let mut end = 0u32;
        for variable in variables.iter().map(|&id| &program[id]) {
            let placed = self.place(variable.ty).map_err(|error| error.at(variable.span))?;
            let stated = registers::stated_offset(&variable.annotations, is_block);
            end = stated.map_or(end, |offset| end.max(offset.saturating_add(placed.size)));
            parts.push((variable, placed, stated));
        }
        let mut row_is_min_precision = false;
        let mut members = Vec::with_capacity(parts.len());
        for (variable, Placed { ty, size }, stated) in parts {
            let offset = match stated {
                Some(offset) => offset,
                None if size == 0 => end,
                None => {
                    if !options.has_16_bit_types
                        && !matches!(program.types[variable.ty], Type::Array { .. })
                        && changes_precision(&ty, &mut row_is_min_precision)
                    {
                        end = self.packing.stride(end, ROW_BYTES)?;
                    }
                    let offset = self.offset_after(end, &ty, size)?;
                    end = offset.saturating_add(size);
                    offset
                }
            };
            let is_resource = program.types.object(program.types.innermost(variable.ty)).is_some();
            let name = match is_resource {
                true => String::new(),
                false => program.uniform_name(variable),
            };
            members.push(Member::new(name, ty, offset));
        }
        // Sources from Direct3D 9 give the globals of different entries the same registers. In a
        // block, DXC lets members overlap only from one offset.
        let may_overlap = |first, second| !is_block || first == second;
        DataType::structure_with_overlaps(name.into(), members, end, may_overlap)
    }

    fn place(&mut self, ty: TypeId) -> Result<Placed> {
        if let Some(known) = self.known.get(&ty) {
            return Ok(known.clone());
        }
        let types = &self.program.types;
        let placed = match types[ty] {
            Type::Record(id) => self.record(id)?,
            Type::Object(_) | Type::String => Placed {
                ty: DataType::structure_with_offsets("", [], 0)?,
                size: self.object_size(ty)?,
            },
            Type::Array { element, length } => {
                let Placed { ty: element, size } = self.place(element)?;
                let stride = self.packing.stride(size, element.alignment())?;
                let size = match length.checked_sub(1) {
                    Some(rest) => rest.checked_mul(stride).and_then(|it| it.checked_add(size)),
                    None => Some(0),
                };
                let ty = match (types[types.innermost(ty)], element.size()) {
                    (Type::Object(_) | Type::String, _) => element,
                    (_, 0) => DataType::array_with_stride(element, length, 0)?,
                    _ => DataType::array_with_stride(element, length, stride)?,
                };
                Placed { ty, size: size.ok_or_else(too_large)? }
            }
            _ => {
                let ty = types.data_type(ty)?.packed(self.packing)?;
                Placed { size: ty.size() + self.padding_after(&ty), ty }
            }
        };
        self.known.insert(ty, placed.clone());
        Ok(placed)
    }

    /// DXC gives a structured buffer the bytes of one element, and any other resource none.
    fn object_size(&mut self, ty: TypeId) -> Result<u32> {
        match self.program.types.object(ty).map(|object| (object.kind, object.element)) {
            Some((ObjectKind::View(ResourceKind::StructuredBuffer, _), Some(element))) => {
                self.place(element).map(|placed| placed.size)
            }
            _ => Ok(0),
        }
    }

    /// In a constant buffer DXC counts four bytes for each 16-bit component of a matrix's last row.
    fn padding_after(&self, ty: &DataType) -> u32 {
        match *ty {
            DataType::Matrix(matrix)
                if self.packing == Packing::ConstantBuffer && matrix.scalar.size() == 2 =>
            {
                2 * if matrix.order == MatrixOrder::RowMajor { matrix.columns } else { matrix.rows }
            }
            _ => 0,
        }
    }

    fn offset_after(&self, end: u32, ty: &DataType, size: u32) -> Result<u32> {
        let spills = self.packing == Packing::ConstantBuffer && size > ROW_BYTES - end % ROW_BYTES;
        if spills {
            self.packing.stride(end, ROW_BYTES)
        } else {
            self.packing.offset_after(end, ty)
        }
    }

    /// Within a struct, DXC decides whether a matrix starts a row as if it had the default order. In
    /// a constant buffer it aligns an enum and a minimum precision to 32 bits, even if they have 16.
    fn member_offset(&self, mut end: u32, declared: TypeId, ty: &DataType) -> Result<u32> {
        let types = &self.program.types;
        let starts_word = matches!(types[declared], Type::Enum(_))
            || types.numeric(declared).is_some_and(|it| it.promoted_from.is_some());
        if self.packing == Packing::ConstantBuffer && starts_word {
            let word = ScalarType::U32.size();
            end = end.checked_next_multiple_of(word).unwrap_or(end);
        }
        match types.numeric(declared).filter(|numeric| numeric.order.is_some()) {
            Some(matrix) => {
                let unordered = types.numeric_data_type(Numeric { order: None, ..matrix });
                self.packing.offset_after(end, &unordered)
            }
            None => self.packing.offset_after(end, ty),
        }
    }

    fn record(&mut self, id: RecordId) -> Result<Placed> {
        let record = &self.program.types.records[id];
        let mut members = Vec::with_capacity(record.slots.len());
        let mut end = 0u32;
        for (ty, fields) in slots(record) {
            let placed = self.place(ty)?;
            let is_resource = self.program.types.object(ty).is_some();
            let stated = fields.first().and_then(|field| field.annotations.pack_offset());
            let offset = match stated.filter(|_| self.packing == Packing::ConstantBuffer) {
                Some(offset) => registers::byte_offset(offset),
                None if is_resource => end,
                None => self.member_offset(end, ty, &placed.ty)?,
            };
            if let Some(register) = fields.iter().find_map(|it| it.annotations.registers().first())
            {
                return Err(registers::error(register.span, "a member has no register").into());
            }
            end = end.max(offset.checked_add(placed.size).ok_or_else(too_large)?);
            members.push(self.member(ty, fields, placed.ty, offset));
        }
        if self.packing == Packing::Structured {
            let alignment = members.iter().map(|member| member.ty.alignment()).max();
            end = self.packing.stride(end, alignment.unwrap_or(1))?;
        }
        let numbered = record.name.is_empty().then(|| self.program.anonymous_names().numbered(id));
        let name = numbered.flatten().unwrap_or_else(|| reported_name(&self.program.types, record));
        // DXC reflects a struct of resources as empty, whatever bytes it keeps.
        let size = if members.iter().all(|member| member.ty.size() == 0) { 0 } else { end };
        members.iter_mut().for_each(|member| member.offset = member.offset.min(size));
        Ok(Placed { ty: DataType::structure_with_offsets(name, members, size)?, size: end })
    }

    fn member(&self, slot: TypeId, fields: &[Field], ty: DataType, offset: u32) -> Member {
        let (types, names) = (&self.program.types, &self.program.names);
        let name = match fields.first() {
            None if types.leaf_count(slot) > 0 => types.record(slot).map_or("", simple_name),
            Some(field)
                if field.bits.is_none() && types.object(types.innermost(slot)).is_none() =>
            {
                names.text(field.name)
            }
            _ => "",
        };
        let bit_fields = fields.iter().filter_map(|field| {
            let bits = field.bits.filter(|bits| bits.count > 0)?;
            Some(BitField::new(names.text(field.name), bits.count))
        });
        Member::new(name, ty, offset).with_bit_fields(bit_fields)
    }
}

fn too_large() -> Error {
    Error::invalid("the type takes 4 GiB or more")
}

/// Each slot of a struct, with the fields in it. Its base has none.
pub(super) fn slots(record: &Record) -> impl Iterator<Item = (TypeId, &[Field])> {
    let mut rest = record.fields.as_slice();
    (0..).zip(&record.slots).map(move |(slot, &ty)| {
        let count = rest.iter().take_while(|field| field.slot == slot).count();
        (ty, rest.split_off(..count).unwrap_or_default())
    })
}

/// Among a block's own members, minimum and full precision do not share a row. An array does not
/// count, and a struct resets the state. DXC counts a matrix of `bool` as minimum precision.
fn changes_precision(ty: &DataType, row_is_min_precision: &mut bool) -> bool {
    use ScalarType::{Bool, MinF16, MinI16, MinU16};
    let is_min_precision = matches!(ty.scalar(), Some(MinF16 | MinI16 | MinU16))
        || matches!(ty, DataType::Matrix(matrix) if matrix.scalar == Bool);
    std::mem::replace(row_is_min_precision, is_min_precision) != is_min_precision
}
