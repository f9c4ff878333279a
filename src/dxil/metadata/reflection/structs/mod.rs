//! Turns layouts into LLVM types with annotations, so that Direct3D reports every offset right.
//!
//! An annotation states a field's offset in a constant buffer, but in a structured buffer the LLVM
//! type decides, and strides are never stated. So `values` rewrites an array or matrix whose stride
//! is not HLSL's, and this file pads a struct whose offsets are not LLVM's, with the names in
//! [`spelling`]. A type that follows HLSL's rules is written as DXC writes it.

mod values;

use std::sync::Arc;

use smallvec::SmallVec;

use crate::dxil::reflect::{FieldTag, STRUCT_ANNOTATIONS, metadata_names, spelling};
use crate::info::{BitField, DataType, Member, Packing, ScalarType, StructType};
use crate::ir::{FastMap, FastSet, MetadataId, Module, Type, TypeId};
use crate::support::code::Coded;
use crate::support::limits::reflection::FIELDS;
use crate::{Error, Result};

const ROW_BYTES: u32 = 16;

/// A module's annotated structs, while they are made.
pub(super) struct Structs<'m> {
    module: &'m mut Module,
    has_native_16_bits: bool,
    /// For each struct a value of its type, then its annotation.
    annotations: Vec<Option<MetadataId>>,
    known: FastMap<(Arc<StructType>, Packing), Lowered>,
    /// LLVM wants them all different, and numbers the repeats with one counter.
    names: FastSet<String>,
    renamed: u32,
    fields: usize,
}

/// A type in LLVM's terms.
#[derive(Clone, Copy)]
struct Lowered {
    ty: TypeId,
    /// Its bytes as Direct3D computes them.
    size: u32,
    /// LLVM's.
    alignment: u32,
    /// What its annotation says, or its element's if it is an array.
    shape: Shape,
}

#[derive(Clone, Copy, Default)]
struct Shape {
    scalar: Option<ScalarType>,
    vector_length: Option<u32>,
    /// Its rows, columns and order.
    matrix: Option<[u32; 3]>,
}

struct Field {
    name: String,
    offset: u32,
    value: Lowered,
    is_used: bool,
    bit_fields: Vec<BitField>,
}

impl Field {
    fn new(name: impl Into<String>, offset: u32, value: Lowered) -> Self {
        Self { name: name.into(), offset, value, is_used: false, bit_fields: Vec::new() }
    }

    fn end(&self) -> u32 {
        self.offset.saturating_add(self.value.size)
    }
}

impl<'m> Structs<'m> {
    pub(super) fn new(module: &'m mut Module, has_native_16_bits: bool) -> Self {
        let (known, names, renamed) = Default::default();
        Self {
            module,
            has_native_16_bits,
            annotations: Vec::new(),
            known,
            names,
            renamed,
            fields: 0,
        }
    }

    pub(super) fn module(&mut self) -> &mut Module {
        self.module
    }

    /// Gives the module its annotations.
    pub(super) fn finish(mut self) {
        if !self.annotations.is_empty() {
            let tag = self.number(STRUCT_ANNOTATIONS);
            self.annotations.insert(0, tag);
            let list = self.module.intern_metadata_tuple(&self.annotations);
            self.module.set_named_metadata(metadata_names::TYPE_ANNOTATIONS, &[list]);
        }
    }

    /// The struct of a buffer's variables. `is_used` takes an offset and a size.
    pub(super) fn buffer(
        &mut self,
        variables: &[Member],
        size: u32,
        packing: Packing,
        is_used: &dyn Fn(u32, u32) -> bool,
    ) -> Result<TypeId> {
        let mut fields = self.fields(variables, size, packing)?;
        if packing == Packing::Structured {
            return Ok(self.assemble("buffer", fields, size, packing)?.ty);
        }
        for (field, variable) in fields.iter_mut().zip(listed(variables)) {
            field.is_used = is_used(variable.offset, variable.ty.size());
        }
        self.define("buffer", &fields, size, false)
    }

    /// The struct of a structured buffer whose element is not described.
    pub(super) fn opaque_buffer(&mut self, stride: u32) -> Result<TypeId> {
        let element = self.padding(0, stride)?.value.ty;
        let fields = self.module.add_list([element]);
        Ok(self.module.intern_type(Type::Struct { name: None, packed: false, fields }))
    }

    /// Each member has room up to the next one.
    fn fields(&mut self, members: &[Member], size: u32, packing: Packing) -> Result<Vec<Field>> {
        let mut starts = Vec::from_iter(listed(members).map(|member| member.offset));
        starts.sort_unstable();
        let fields = listed(members).map(|Member { name, offset, ty, bit_fields, .. }| {
            let next = starts.get(starts.partition_point(|start| start <= offset));
            let room = next.unwrap_or(&size).saturating_sub(*offset).max(ty.size());
            let field = Field::new(name, *offset, self.lower(ty, packing, room)?);
            Ok(Field { bit_fields: bit_fields.clone(), ..field })
        });
        fields.collect()
    }

    fn structure(&mut self, structure: &Arc<StructType>, packing: Packing) -> Result<Lowered> {
        let key = (structure.clone(), packing);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let fields = self.fields(&structure.members, structure.size, packing)?;
        let lowered = self.named(&structure.name, fields, structure.size, packing)?;
        self.known.insert(key, lowered);
        Ok(lowered)
    }

    /// Direct3D strips both prefixes. With either it never takes `BufferInfo` for a `Buffer`, and
    /// with two a struct that both kinds of buffer hold keeps its name.
    fn named(
        &mut self,
        name: &str,
        fields: Vec<Field>,
        size: u32,
        packing: Packing,
    ) -> Result<Lowered> {
        let prefix = match packing {
            Packing::ConstantBuffer => "hostlayout.struct.",
            Packing::Structured => "dx.alignment.legacy.struct.",
        };
        self.assemble(&[prefix, name].concat(), fields, size, packing)
            .map_err(|error| error.within(format!("struct {name:?}")))
    }

    /// A struct of `size` bytes, with any padding that Direct3D needs to see the same.
    fn assemble(
        &mut self,
        name: &str,
        mut fields: Vec<Field>,
        size: u32,
        packing: Packing,
    ) -> Result<Lowered> {
        fields.sort_by_key(|field| (field.offset, field.value.size));
        let end = |fields: &[Field]| fields.last().map_or(0, Field::end);
        let lowered =
            |ty, size, alignment| Lowered { ty, size, alignment, shape: Shape::default() };
        if packing == Packing::ConstantBuffer {
            // Direct3D goes by the last field, and only whole rows matter to an array's stride.
            let rows = size.div_ceil(ROW_BYTES);
            if end(&fields).div_ceil(ROW_BYTES) < rows {
                fields.push(self.padding((rows - 1) * ROW_BYTES, 4)?);
            }
            return Ok(lowered(self.define(name, &fields, size, false)?, end(&fields), 1));
        }

        let alignment = fields.iter().map(|field| field.value.alignment).max().unwrap_or(1);
        let is_natural = end(&fields).checked_next_multiple_of(alignment) == Some(size)
            && fields.iter().enumerate().all(|(nth, field)| {
                let start = end(&fields[..nth]).checked_next_multiple_of(field.value.alignment);
                start == Some(field.offset)
            });
        if is_natural {
            return Ok(lowered(self.define(name, &fields, size, false)?, size, alignment));
        }
        let mut padded = Vec::with_capacity(2 * fields.len() + 1);
        for field in fields.into_iter().map(Some).chain([None]) {
            let (start, next) = (end(&padded), field.as_ref().map_or(size, |field| field.offset));
            if next > start {
                padded.push(self.padding(start, next - start)?);
            }
            padded.extend(field);
        }
        Ok(lowered(self.define(name, &padded, size, true)?, size, 1))
    }

    fn padding(&mut self, offset: u32, size: u32) -> Result<Field> {
        let unit = match size % 4 {
            0 => ScalarType::U32,
            2 if self.has_native_16_bits => ScalarType::U16,
            _ => {
                return Err(Error::unsupported(format!(
                    "reflection has no type for {size} bytes of padding"
                ))
                .with_help("make the size a multiple of 4"));
            }
        };
        let ty = if size == unit.size() {
            unit.into()
        } else {
            DataType::array(unit, size / unit.size())?
        };
        Ok(Field::new(spelling::PADDING, offset, self.lower(&ty, Packing::Structured, size)?))
    }

    /// Adds a struct and its annotation.
    fn define(&mut self, name: &str, fields: &[Field], size: u32, packed: bool) -> Result<TypeId> {
        self.fields = FIELDS.check(self.fields + fields.len())?;
        let name = self.unique(name);
        let name = Some(self.module.add_text(name));
        let types = self.module.add_list(fields.iter().map(|field| field.value.ty));
        let ty = self.module.intern_type(Type::Struct { name, packed, fields: types });

        // DXC forgets the fields of a struct whose size is 0.
        let mut annotation = vec![self.number(size.max(u32::from(!fields.is_empty())))];
        annotation.extend(fields.iter().map(|field| Some(self.annotate(field))));
        let sample = self.module.undef(ty);
        self.annotations.push(Some(self.module.intern_metadata_value(sample)));
        self.annotations.push(Some(self.module.intern_metadata_tuple(&annotation)));
        Ok(ty)
    }

    fn unique(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while !self.names.insert(candidate.clone()) {
            candidate = format!("{name}.{}", self.renamed);
            self.renamed += 1;
        }
        candidate
    }

    fn annotate(&mut self, field: &Field) -> MetadataId {
        let Shape { scalar, vector_length, matrix } = field.value.shape;
        let matrix = matrix.map(|shape| shape.map(|number| self.number(number)));
        let is_used = field.is_used.then(|| self.module.intern_integer(1, 1));
        let component = scalar.and_then(|scalar| self.number(scalar.component_type().to_code()));
        let properties = [
            (FieldTag::Name, Some(self.module.intern_metadata_string(&field.name))),
            (FieldTag::Matrix, matrix.map(|shape| self.module.intern_metadata_tuple(&shape))),
            (FieldTag::Offset, self.number(field.offset)),
            (FieldTag::ComponentType, component),
            (FieldTag::Used, is_used.map(|yes| self.module.intern_metadata_value(yes))),
            (FieldTag::BitFields, self.annotate_bits(&field.bit_fields, component)),
            (FieldTag::VectorLength, vector_length.and_then(|length| self.number(length))),
        ];
        self.properties(properties)
    }

    fn annotate_bits(&mut self, fields: &[BitField], ty: Option<MetadataId>) -> Option<MetadataId> {
        let mut next_bit = 0u32;
        let annotations = Vec::from_iter(fields.iter().map(|field| {
            let properties = [
                (FieldTag::Name, Some(self.module.intern_metadata_string(&field.name))),
                (FieldTag::Offset, self.number(next_bit)),
                (FieldTag::ComponentType, ty),
                (FieldTag::BitWidth, self.number(field.bits)),
            ];
            next_bit = next_bit.saturating_add(field.bits);
            Some(self.properties(properties))
        }));
        (!fields.is_empty()).then(|| self.module.intern_metadata_tuple(&annotations))
    }

    fn properties<const N: usize>(
        &mut self,
        properties: [(FieldTag, Option<MetadataId>); N],
    ) -> MetadataId {
        let mut list = SmallVec::<[_; 14]>::new();
        for (tag, value) in properties.into_iter().filter(|(_, value)| value.is_some()) {
            list.push(self.number(tag.to_code()));
            list.push(value);
        }
        self.module.intern_metadata_tuple(&list)
    }

    /// An `i32` as the operand of a tuple.
    fn number(&mut self, number: u32) -> Option<MetadataId> {
        let value = self.module.intern_integer(32, number.into());
        Some(self.module.intern_metadata_value(value))
    }
}

fn listed(members: &[Member]) -> impl Iterator<Item = &Member> {
    members.iter().filter(|member| !member.is_placeholder())
}
