//! Joins a field's LLVM type with its annotation to make the type that Direct3D reports.
//!
//! Sums and products wrap, as Direct3D's do: they are only reported, never used to index.

use super::annotations::{Annotations, Field, StructAnnotation};
use super::struct_names::{declared_name, object_type, reported_name};
use crate::Result;
use crate::dxil::reflect::buffer::{BaseType, Type, TypeClass};
use crate::dxil::reflect::limits::{TYPE_DEPTH, check_nesting, type_cost};
use crate::info::{ComponentType, MatrixOrder, Packing};
use crate::ir::{self, Layout, Module, TypeId};
use crate::support::code::name_of;
use crate::support::limits::Budget;
use crate::support::wire::narrow;

const ROW_BYTES: u32 = 16;

pub(super) struct Types<'m> {
    module: &'m Module,
    annotations: Annotations<'m>,
    /// Made when a structured buffer first needs it.
    layout: Option<Layout<'m>>,
    has_native_16_bits: bool,
    budget: &'m Budget,
}

pub(super) struct Described {
    pub(super) ty: Type,
    /// Its bytes in a constant buffer.
    pub(super) size: u32,
}

/// An LLVM type without the arrays around it.
pub(super) struct Unwrapped {
    pub(super) element: TypeId,
    pub(super) dimensions: Vec<u32>,
}

impl<'m> Types<'m> {
    pub(super) fn new(
        module: &'m Module,
        has_native_16_bits: bool,
        budget: &'m Budget,
    ) -> Result<Self> {
        let annotations = Annotations::read(module, budget)?;
        Ok(Self { module, annotations, layout: None, has_native_16_bits, budget })
    }

    fn layout(&mut self) -> &mut Layout<'m> {
        self.layout.get_or_insert_with(|| self.module.layout())
    }

    /// Its bytes in a structured buffer.
    pub(super) fn alloc_size(&mut self, ty: TypeId) -> Result<u32> {
        narrow(self.layout().alloc_size(ty)?, "the size of a type")
    }

    pub(super) fn fields(&self, ty: TypeId) -> &'m [TypeId] {
        match self.module[ty] {
            ir::Type::Struct { fields, .. } => &self.module[fields],
            _ => &[],
        }
    }

    pub(super) fn annotation(&self, ty: TypeId) -> Result<Option<StructAnnotation<'m>>> {
        self.annotations.of(ty, self.fields(ty).len())
    }

    /// Takes off arrays until `is_element` holds.
    pub(super) fn unwrap_arrays(
        &self,
        mut ty: TypeId,
        is_element: impl Fn(TypeId) -> bool,
    ) -> Result<Unwrapped> {
        let mut dimensions = Vec::new();
        while let ir::Type::Array { element, length } = self.module[ty]
            && !is_element(ty)
        {
            dimensions.push(narrow(length, "an array's length")?);
            TYPE_DEPTH.check(dimensions.len())?;
            ty = element;
        }
        Ok(Unwrapped { element: ty, dimensions })
    }

    /// The caller sets the name and offset. `depth` counts the structs around it.
    pub(super) fn describe(
        &mut self,
        ty: TypeId,
        field: &Field<'m>,
        packing: Packing,
        depth: usize,
    ) -> Result<Described> {
        check_nesting(field.name, depth)?;
        self.budget.spend(type_cost(depth))?;
        let stated = Shape::stated(field);
        let Unwrapped { element, dimensions } =
            self.unwrap_arrays(ty, |ty| stated.is_some_and(|shape| shape.fills(self.module, ty)))?;
        let elements = dimensions.iter().copied().reduce(u32::wrapping_mul).unwrap_or(0);
        let mut described = match (stated, self.module[element]) {
            (Some(shape), _) => self.numbers(shape, field),
            (None, ir::Type::Vector { length, .. }) => self.numbers(Shape::vector(length), field),
            (None, ir::Type::Struct { .. } | ir::Type::Opaque { .. }) => {
                self.structure(element, packing, depth)?
            }
            (None, _) => self.numbers(Shape::SCALAR, field),
        };
        let stride = round_to_row(described.size);
        described.size =
            described.size.wrapping_add(stride.wrapping_mul(elements.saturating_sub(1)));
        (described.ty.elements, described.ty.dimensions) = (elements, dimensions);
        Ok(described)
    }

    fn numbers(&self, shape: Shape, field: &Field<'m>) -> Described {
        let Shape { class, rows, columns } = shape;
        let base = base_type(field.component_type, self.has_native_16_bits);
        let word = if base == BaseType::Void { "" } else { name_of(base) };
        let type_name = match class {
            TypeClass::Scalar if base == BaseType::U32 => "dword".into(),
            TypeClass::Scalar => word.into(),
            TypeClass::Vector => format!("{word}{columns}"),
            _ => format!("{word}{rows}x{columns}"),
        };
        let (vectors, length) = shape.in_memory();
        let vector_size = length.wrapping_mul(base.scalar().map_or(4, |scalar| scalar.size()));
        let leading = round_to_row(vector_size).wrapping_mul(vectors.saturating_sub(1));
        let (class, base) = (class.into(), base.into());
        let ty = Type { type_name, class, base, rows, columns, ..Type::default() };
        Described { ty, size: leading.wrapping_add(vector_size) }
    }

    fn structure(&mut self, ty: TypeId, packing: Packing, depth: usize) -> Result<Described> {
        let name = String::from_utf8_lossy(self.module.struct_name(ty).unwrap_or_default());
        self.budget.spend(name.len())?;
        if let Some(object) = object_type(&name) {
            let (class, base) = (TypeClass::Object.into(), object.into());
            return Ok(Described { ty: Type { class, base, ..Type::default() }, size: 0 });
        }
        let (reported, declared) = (reported_name(&name), declared_name(&name));
        let mut whole = Type {
            type_name: reported.to_owned(),
            declared_name: (declared != reported).then(|| declared.to_owned()),
            class: TypeClass::Struct.into(),
            rows: 1,
            ..Type::default()
        };
        // A struct of size 0 holds only resources.
        let annotation = self.annotation(ty)?.filter(|annotation| annotation.size != 0);
        let Some(annotation) = annotation else { return Ok(Described { ty: whole, size: 0 }) };

        let offsets = match packing {
            Packing::Structured => {
                whole.struct_size = self.alloc_size(ty)?;
                let offsets = self.layout().field_offsets(ty)?.into_iter();
                offsets.map(|offset| narrow(offset, "a field's offset")).collect::<Result<_>>()?
            }
            _ => {
                whole.struct_size = annotation.size;
                Vec::from_iter(annotation.fields.iter().map(|field| field.offset))
            }
        };
        let mut size = 0;
        whole.members.reserve_exact(offsets.len());
        for ((&field_type, field), offset) in
            self.fields(ty).iter().zip(&annotation.fields).zip(offsets)
        {
            let Described { ty: mut member, size: member_size } =
                self.describe(field_type, field, packing, depth + 1)?;
            if member.class == TypeClass::Object {
                continue;
            }
            member.members.extend(self.bit_fields(&member, field, depth + 2)?);
            whole.columns = whole.columns.wrapping_add(scalar_count(&member));
            size = offset.wrapping_add(member_size);
            whole.members.push(Type { name: field.name.to_owned(), offset, ..member });
        }
        Ok(Described { ty: whole, size })
    }

    fn bit_fields(&self, integer: &Type, field: &Field<'m>, depth: usize) -> Result<Vec<Type>> {
        let Some(list) = field.bit_fields else { return Ok(Vec::new()) };
        let mut next_bit = 0u32;
        let bit_fields = list.items("a list of bit fields")?.map(|node| {
            self.budget.spend(type_cost(depth) + integer.type_name.len())?;
            let Field { name, bit_width, .. } = Field::read(node)?;
            let offset = next_bit;
            next_bit = next_bit.wrapping_add(bit_width);
            Ok(Type {
                name: name.to_owned(),
                type_name: integer.type_name.clone(),
                class: TypeClass::BitField.into(),
                base: integer.base,
                rows: integer.rows,
                columns: bit_width,
                offset,
                ..Type::default()
            })
        });
        bit_fields.collect()
    }
}

pub(super) fn round_to_row(size: u32) -> u32 {
    size.wrapping_add(ROW_BYTES - 1) & !(ROW_BYTES - 1)
}

/// What a member adds to its struct's `columns`. An array of empty structs counts its elements.
fn scalar_count(member: &Type) -> u32 {
    if member.columns == 0 && member.dimensions.is_empty() {
        return 0;
    }
    let factors = [member.rows, member.columns, member.elements];
    factors.into_iter().fold(1, |product, factor| product.wrapping_mul(factor.max(1)))
}

/// A scalar, vector or matrix.
#[derive(Clone, Copy)]
struct Shape {
    class: TypeClass,
    rows: u32,
    columns: u32,
}

impl Shape {
    const SCALAR: Self = Self { class: TypeClass::Scalar, rows: 1, columns: 1 };

    fn vector(length: u32) -> Self {
        Self { class: TypeClass::Vector, rows: 1, columns: length }
    }

    fn stated(field: &Field<'_>) -> Option<Self> {
        let Some(matrix) = field.matrix else {
            return (field.vector_length != 0).then(|| Self::vector(field.vector_length));
        };
        let class = match matrix.order {
            MatrixOrder::RowMajor => TypeClass::RowMajorMatrix,
            MatrixOrder::ColumnMajor => TypeClass::ColumnMajorMatrix,
        };
        Some(Self { class, rows: matrix.rows, columns: matrix.columns })
    }

    /// How many vectors memory holds it as, and their length.
    fn in_memory(self) -> (u32, u32) {
        match self.class {
            TypeClass::ColumnMajorMatrix => (self.columns, self.rows),
            _ => (self.rows, self.columns),
        }
    }

    /// Whether `ty` is this vector or matrix itself, which DXC may store as up to two levels of
    /// arrays and vectors, and not an array of them.
    fn fills(self, module: &Module, mut ty: TypeId) -> bool {
        let (vectors, length) = self.in_memory();
        let mut scalars = 1u64;
        for _ in 0..if vectors == 1 { 1 } else { 2 } {
            (ty, scalars) = match module[ty] {
                ir::Type::Array { element, length } => (element, scalars.saturating_mul(length)),
                ir::Type::Vector { element, length } => {
                    (element, scalars.saturating_mul(length.into()))
                }
                _ => break,
            };
        }
        module.member_count(ty).is_none() && scalars == u64::from(vectors) * u64::from(length)
    }
}

fn base_type(component: Option<ComponentType>, has_native_16_bits: bool) -> BaseType {
    use ComponentType as C;
    let narrow = |native, minimum| if has_native_16_bits { native } else { minimum };
    match component {
        Some(C::Bool) => BaseType::Bool,
        Some(C::I16) => narrow(BaseType::I16, BaseType::MinI16),
        Some(C::U16) => narrow(BaseType::U16, BaseType::MinU16),
        Some(C::F16 | C::SNormF16 | C::UNormF16) => narrow(BaseType::F16, BaseType::MinF16),
        Some(C::I32) => BaseType::I32,
        Some(C::U32) => BaseType::U32,
        Some(C::F32 | C::SNormF32 | C::UNormF32) => BaseType::F32,
        Some(C::I64) => BaseType::I64,
        Some(C::U64) => BaseType::U64,
        Some(C::F64 | C::SNormF64 | C::UNormF64) => BaseType::F64,
        Some(C::PackedI8 | C::PackedU8) | None => BaseType::Void,
    }
}
