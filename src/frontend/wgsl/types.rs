//! naga's types as the builder's, with the offsets and strides of the source.

use naga::proc::{Alignment, IndexableLength};
use naga::{ArraySize, Handle, Module, Scalar, ScalarKind, StructMember, Type, TypeInner};

use super::locate;
use crate::frontend::vulkan::unsupported;
use crate::info::{DataType, MatrixOrder, Member, ScalarType};
use crate::{Error, Result};

/// The translation of each of a module's types, by handle.
pub(super) struct Types(Vec<Option<Result<Translated>>>);

#[derive(Clone)]
struct Translated {
    ty: DataType,
    /// False for a type that no buffer can hold, such as one with a one-byte `bool`.
    has_source_layout: bool,
    has_16_bit_scalars: bool,
}

impl Types {
    /// A type follows its parts in naga's arena, so one pass suffices. A type that cannot be
    /// translated is an error only when it is used.
    pub(super) fn of(module: &Module) -> Self {
        let mut types = Self(Vec::with_capacity(module.types.len()));
        for (handle, ty) in module.types.iter() {
            let at_type = |error: Error| error.at(locate(module.types.get_span(handle)));
            types.0.push(types.translate(module, ty).map_err(at_type).transpose());
        }
        types
    }

    pub(super) fn data(&self, ty: Handle<Type>) -> Result<DataType> {
        Ok(self.get(ty)?.ty.clone())
    }

    /// The type of a buffer's contents, whose layout the host relies on.
    pub(super) fn contents(&self, ty: Handle<Type>) -> Result<DataType> {
        match self.get(ty)? {
            Translated { ty, has_source_layout: true, .. } => Ok(ty.clone()),
            Translated { ty, .. } => Err(unsupported(format_args!("the layout of {ty}"))),
        }
    }

    /// 0 for what is no data.
    pub(super) fn scalar_count(&self, ty: Handle<Type>) -> u32 {
        match &self.0[ty.index()] {
            Some(Ok(translated)) => translated.ty.scalar_count(),
            _ => 0,
        }
    }

    pub(super) fn has_16_bit_scalars(&self, ty: Handle<Type>) -> bool {
        matches!(self.0[ty.index()], Some(Ok(Translated { has_16_bit_scalars: true, .. })))
    }

    fn get(&self, ty: Handle<Type>) -> Result<&Translated> {
        match self.0.get(ty.index()) {
            Some(Some(translated)) => translated.as_ref().map_err(Error::clone),
            _ => Err(unsupported("a resource or a pointer that is stored as data")),
        }
    }

    /// `None` for resources and pointers.
    fn translate(&self, module: &Module, ty: &Type) -> Result<Option<Translated>> {
        let numeric = |ty, of: Scalar| Translated {
            ty,
            has_source_layout: of.kind != ScalarKind::Bool,
            has_16_bit_scalars: of.width == 2,
        };
        Ok(Some(match ty.inner {
            TypeInner::Scalar(of) | TypeInner::Atomic(of) => numeric(scalar(of)?.into(), of),
            TypeInner::Vector { size, scalar: of } => {
                numeric(DataType::Vector(scalar(of)?, size.into()), of)
            }
            TypeInner::Matrix { columns, rows, scalar: of } => {
                let stride = Alignment::from(rows) * u32::from(of.width);
                let (columns, rows, order) = (columns.into(), rows.into(), MatrixOrder::RowMajor);
                numeric(DataType::matrix_with_stride(scalar(of)?, columns, rows, order, stride), of)
            }
            TypeInner::Array { base, size, stride } => {
                let (element, length) = (self.get(base)?, length(module, size)?.unwrap_or(0));
                let ty = match element.has_source_layout {
                    true => DataType::array_with_stride(element.ty.clone(), length, stride)?,
                    false => DataType::array(element.ty.clone(), length)?,
                };
                Translated { ty, ..*element }
            }
            TypeInner::Struct { ref members, span } => {
                self.structure(ty.name.as_deref().unwrap_or("Struct"), members, span)?
            }
            TypeInner::CooperativeMatrix { .. } => {
                return Err(unsupported("a cooperative matrix"));
            }
            TypeInner::HitObject => return Err(unsupported("a hit object")),
            _ => return Ok(None),
        }))
    }

    fn structure(&self, name: &str, members: &[StructMember], size: u32) -> Result<Translated> {
        let (mut has_source_layout, mut has_16_bit_scalars) = (true, false);
        let mut placed = Vec::with_capacity(members.len());
        for (index, member) in members.iter().enumerate() {
            let part = self.get(member.ty)?;
            has_source_layout &= part.has_source_layout;
            has_16_bit_scalars |= part.has_16_bit_scalars;
            let name = member.name.clone().unwrap_or_else(|| format!("member{index}"));
            placed.push(Member::new(name, part.ty.clone(), member.offset));
        }
        // The structs that front ends make up for inputs and outputs have no true offsets.
        let exact = has_source_layout
            .then(|| DataType::structure_with_offsets(name, placed.iter().cloned(), size).ok())
            .flatten();
        let has_source_layout = exact.is_some();
        let members = placed.into_iter().map(|member| (member.name, member.ty));
        let ty = exact.map_or_else(|| DataType::structure(name, members), Ok)?;
        Ok(Translated { ty, has_source_layout, has_16_bit_scalars })
    }
}

pub(super) fn scalar(scalar: Scalar) -> Result<ScalarType> {
    Ok(match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => ScalarType::Bool,
        (ScalarKind::Sint, 2) => ScalarType::I16,
        (ScalarKind::Sint, 4) => ScalarType::I32,
        (ScalarKind::Sint, 8) => ScalarType::I64,
        (ScalarKind::Uint, 2) => ScalarType::U16,
        (ScalarKind::Uint, 4) => ScalarType::U32,
        (ScalarKind::Uint, 8) => ScalarType::U64,
        (ScalarKind::Float, 2) => ScalarType::F16,
        (ScalarKind::Float, 4) => ScalarType::F32,
        (ScalarKind::Float, 8) => ScalarType::F64,
        (kind, width) => {
            return Err(unsupported(format_args!("a {kind:?} of {width} bytes")));
        }
    })
}

/// `None` for an array whose length is known only at run time.
pub(super) fn length(module: &Module, size: ArraySize) -> Result<Option<u32>> {
    match size.resolve(module.to_ctx()) {
        Ok(IndexableLength::Known(length)) => Ok(Some(length)),
        Ok(IndexableLength::Dynamic) => Ok(None),
        Err(error) => Err(Error::invalid(format!("an array has no length: {error}"))),
    }
}

/// The members of a struct. Other types have none.
pub(super) fn members(module: &Module, ty: Handle<Type>) -> &[StructMember] {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members,
        _ => &[],
    }
}
