//! Types, and what the module knows of each.

use super::module::ModuleBuilder;
use super::owner::ensure;
use super::tables::{Extent, NamedStruct};
use super::value::{AddressSpace, Primitive, Type, TypeForm};
use crate::ir::ops::Slot;
use crate::ir::{self, TypeId};
use crate::support::code::Coded;
use crate::support::limits::TYPE_NESTING;
use crate::{Error, Result};

impl ModuleBuilder {
    /// `[length x element]`. Outside a struct, the validator takes one dimension only.
    #[track_caller]
    pub fn array_type(&mut self, element: Type, length: u32) -> Type {
        self.make_type("array_type", |module| {
            let element = module.data_type(element)?;
            module.compound(ir::Type::Array { element, length: length.into() }, &[element])
        })
    }

    /// `<length x element>`, for libraries and for shader model 6.9 on. Other code is scalar.
    #[track_caller]
    pub fn vector_type(&mut self, element: Type, length: u32) -> Type {
        self.make_type("vector_type", |module| {
            let element = module.data_type(element)?;
            ensure(module.bits(element).is_some() && length != 0, || {
                format!(
                    "a vector holds one or more scalars, not {length} of {}",
                    module.name(element)
                )
            })?;
            module.compound(ir::Type::Vector { element, length }, &[element])
        })
    }

    /// The struct of this name. The same name and fields give the same type again.
    #[track_caller]
    pub fn struct_type(&mut self, name: &str, fields: &[Type]) -> Type {
        self.make_type("struct_type", |module| module.named_struct(name, fields))
    }

    /// A pointer, such as a ray shader's parameter is.
    #[track_caller]
    pub fn pointer_type(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.make_type("pointer_type", |module| {
            let pointee = match (pointee, space) {
                // The field of DXIL's opaque handle structs.
                (Type::I8, AddressSpace::Private) => module.ty(pointee)?,
                _ => module.data_type(pointee)?,
            };
            Ok(module.pointer(pointee, space.to_code()))
        })
    }

    #[track_caller]
    fn make_type(&mut self, call: &str, make: impl FnOnce(&mut Self) -> Result<TypeId>) -> Type {
        self.attempt(call, make).map_or(Type::VOID, |ty| self.public_type(ty))
    }

    pub(super) fn named_struct(&mut self, name: &str, fields: &[Type]) -> Result<TypeId> {
        ensure(!name.is_empty() && !name.contains('\0'), || format!("{name:?} is not a name"))?;
        let fields = fields.iter().map(|&field| match name.starts_with("dx.types.") {
            true if field != Type::VOID => self.ty(field),
            _ => self.data_type(field),
        });
        let fields = fields.collect::<Result<Vec<_>>>()?;
        if let Some(known) = self.structs.get(name) {
            ensure(known.fields == fields, || format!("struct {name:?} has other fields already"))?;
            return Ok(known.ty);
        }
        let (text, list) = (self.ir.add_text(name), self.ir.add_list(fields.iter().copied()));
        let shape = ir::Type::Struct { name: Some(text), packed: false, fields: list };
        let ty = self.compound(shape, &fields)?;
        self.structs.insert(name.to_owned(), NamedStruct { ty, fields });
        Ok(ty)
    }

    /// A type of the table of operations that does not depend on an overload.
    pub(super) fn slot_type(&mut self, slot: Slot) -> Result<TypeId> {
        self.ir.slot_type(slot, None, self.info.flags)
    }

    /// The values in a row of a constant buffer.
    pub(super) fn row_length(&mut self, ty: Type) -> usize {
        self.ty(ty).map_or(4, |ty| self.ir.constant_row_length(ty, self.info.flags))
    }

    pub(super) fn compound(&mut self, shape: ir::Type, members: &[TypeId]) -> Result<TypeId> {
        let extents = || members.iter().map(|&member| self.extent(member));
        let extent = Extent {
            depth: TYPE_NESTING
                .check(extents().map(|extent| extent.depth).max().unwrap_or(0) + 1)?,
            alignment: extents().map(|extent| extent.alignment).max().unwrap_or(1),
        };
        let ty = self.ir.intern_type(shape);
        self.extents.insert(ty, extent);
        Ok(ty)
    }

    fn extent(&self, ty: TypeId) -> Extent {
        let alignment = self.bits(ty).filter(|&bits| bits > 1).map_or(4, |bits| bits / 8);
        self.extents.get(&ty).copied().unwrap_or(Extent { depth: 0, alignment })
    }

    pub(super) fn alignment(&self, ty: TypeId) -> ir::Alignment {
        ir::Alignment::of_bytes(self.extent(ty).alignment)
    }

    pub(super) fn pointer(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        let intern = || self.ir.intern_type(ir::Type::Pointer { pointee, address_space });
        *self.pointer_types.entry((pointee, address_space)).or_insert_with(intern)
    }

    /// `scalar`, or a vector of it if `model` is a vector.
    pub(super) fn shaped_like(&mut self, model: TypeId, scalar: TypeId) -> Result<TypeId> {
        match self.ir[model] {
            ir::Type::Vector { length, .. } => {
                self.compound(ir::Type::Vector { element: scalar, length }, &[scalar])
            }
            _ => Ok(scalar),
        }
    }

    pub(super) fn ty(&mut self, ty: Type) -> Result<TypeId> {
        match ty.0 {
            TypeForm::Scalar(primitive) => {
                let known = &mut self.scalar_types[primitive as usize];
                Ok(*known.get_or_insert_with(|| self.ir.intern_type(primitive.shape())))
            }
            TypeForm::Made(owner, id) if owner == self.owner => Ok(id),
            TypeForm::Made(..) => Err(Error::invalid("the type belongs to another module")),
        }
    }

    /// A type that memory can hold.
    pub(super) fn data_type(&mut self, ty: Type) -> Result<TypeId> {
        let id = self.ty(ty)?;
        let is_data = !matches!(self.ir[id], ir::Type::Void | ir::Type::Pointer { .. });
        ensure(is_data && ty != Type::I8, || {
            format!("DXIL has no data of type {}", self.name(id))
        })?;
        Ok(id)
    }

    pub(super) fn public_type(&self, id: TypeId) -> Type {
        let primitive =
            Primitive::ALL.into_iter().find(|primitive| primitive.shape() == self.ir[id]);
        Type(primitive.map_or(TypeForm::Made(self.owner, id), TypeForm::Scalar))
    }

    /// The width of a scalar.
    pub(super) fn bits(&self, ty: TypeId) -> Option<u32> {
        match self.ir[ty] {
            ir::Type::Integer(bits) => Some(bits),
            ir::Type::Half => Some(16),
            ir::Type::Float => Some(32),
            ir::Type::Double => Some(64),
            _ => None,
        }
    }

    /// As messages write it.
    pub(super) fn name(&self, ty: TypeId) -> String {
        match (self.ir[ty], self.bits(ty)) {
            (ir::Type::Integer(bits), _) => format!("i{bits}"),
            (_, Some(bits)) => format!("f{bits}"),
            (ir::Type::Pointer { pointee, address_space: 0 }, _) => self.name(pointee) + "*",
            (ir::Type::Pointer { pointee, address_space }, _) => {
                format!("{} addrspace({address_space})*", self.name(pointee))
            }
            (ir::Type::Array { element, length }, _) => {
                format!("[{length} x {}]", self.name(element))
            }
            (ir::Type::Vector { element, length }, _) => {
                format!("<{length} x {}>", self.name(element))
            }
            (ir::Type::Struct { name: Some(name), .. }, _) => self.ir.text(name).into_owned(),
            _ => "void".to_owned(),
        }
    }
}
