//! `dx.typeAnnotations`: what HLSL knows of a struct's fields, and its LLVM type does not.

use crate::dxil::analysis::Operand;
use crate::info::{ComponentType, MatrixOrder};
use crate::ir::{FastMap, Module, TypeId};
use crate::support::limits::Budget;
use crate::{Code, Error, Result};

/// The named metadata that only reflection has a use for.
pub(crate) mod metadata_names {
    pub(crate) const TYPE_ANNOTATIONS: &str = "dx.typeAnnotations";
    pub(crate) const COUNTERS: &str = "dx.counters";
    pub(crate) const IDENTITY: &str = "llvm.ident";
}

/// Leads the list that pairs structs with annotations. The other list is that of functions.
pub(crate) const STRUCT_ANNOTATIONS: u32 = 0;

coded_enum! {
    /// A property of a field.
    pub(crate) enum FieldTag {
        Matrix = 2,
        Offset = 3,
        Name = 6,
        ComponentType = 7,
        Used = 9,
        BitFields = 11,
        BitWidth = 12,
        VectorLength = 13,
    }
}

/// The annotation of each struct. It is decoded, and paid for, at each use.
pub(super) struct Annotations<'m>(FastMap<TypeId, Operand<'m>>);

pub(super) struct StructAnnotation<'m> {
    /// Its bytes in a constant buffer.
    pub(super) size: u32,
    pub(super) fields: Vec<Field<'m>>,
}

#[derive(Default)]
pub(super) struct Field<'m> {
    pub(super) name: &'m str,
    /// Its first byte in a constant buffer. Elsewhere the LLVM type decides.
    pub(super) offset: u32,
    pub(super) component_type: Option<ComponentType>,
    pub(super) matrix: Option<Matrix>,
    /// Stated from validator 1.8, since a library may hold a vector as an array.
    pub(super) vector_length: u32,
    pub(super) is_used: bool,
    pub(super) bit_fields: Option<Operand<'m>>,
    pub(super) bit_width: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Matrix {
    pub(super) rows: u32,
    pub(super) columns: u32,
    pub(super) order: MatrixOrder,
}

impl<'m> Annotations<'m> {
    pub(super) fn read(module: &'m Module, budget: &'m Budget) -> Result<Self> {
        let mut by_type = FastMap::default();
        for list in Operand::named(module, budget, metadata_names::TYPE_ANNOTATIONS) {
            let mut items = list.items("a list of annotations")?;
            let tag = items.next().map(|tag| tag.number("the tag of a list of annotations"));
            if tag.transpose()? != Some(STRUCT_ANNOTATIONS) {
                continue;
            }
            while let Some(sample) = items.next() {
                let ty = sample.value().and_then(|value| module.type_of(value));
                let (ty, annotation) = ty.zip(items.next()).ok_or_else(|| {
                    Error::malformed("the annotations are not pairs of a struct and its fields")
                })?;
                by_type.insert(ty, annotation);
            }
        }
        Ok(Self(by_type))
    }

    /// `None` for a struct that is empty, or whose annotation was stripped.
    pub(super) fn of(&self, ty: TypeId, fields: usize) -> Result<Option<StructAnnotation<'m>>> {
        let Some(node) = self.0.get(&ty) else { return Ok(None) };
        let mut items = node.items("a struct's annotation")?;
        let size = match items.next() {
            Some(size) if items.len() >= fields => size.number("a struct's size")?,
            Some(_) if items.len() == 0 => return Ok(None),
            _ => {
                return Err(Error::malformed(format!(
                    "a struct has {fields} fields, but {} are annotated",
                    items.len()
                )));
            }
        };
        // A template's arguments may follow the fields.
        let fields = items.take(fields).map(Field::read).collect::<Result<_>>()?;
        Ok(Some(StructAnnotation { size, fields }))
    }
}

impl<'m> Field<'m> {
    pub(super) fn read(node: Operand<'m>) -> Result<Self> {
        let mut field = Self::default();
        node.tagged("a field's annotation", |tag, value| {
            match tag {
                FieldTag::Name => field.name = value.text("a field's name")?,
                FieldTag::Offset => field.offset = value.number("a field's offset")?,
                FieldTag::Used => field.is_used = value.boolean("a field's use")?,
                FieldTag::BitFields => field.bit_fields = Some(value),
                FieldTag::BitWidth => field.bit_width = value.number("a bit field's width")?,
                FieldTag::VectorLength => {
                    field.vector_length = value.number("a vector's length")?
                }
                FieldTag::ComponentType => {
                    let number = value.number("a field's component type")?;
                    field.component_type = Code::<ComponentType>::new(number).known();
                }
                FieldTag::Matrix => {
                    let [rows, columns, order] = value.numbers("a matrix's shape")?;
                    let order = Code::<MatrixOrder>::new(order).known();
                    let order = order.unwrap_or(MatrixOrder::ColumnMajor);
                    field.matrix = Some(Matrix { rows, columns, order });
                }
            }
            Ok(())
        })?;
        Ok(field)
    }
}
