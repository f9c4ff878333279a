//! Overloads, their names, and whether a module's types are those of the table.

use std::borrow::Cow;

use crate::info::ShaderFlags;
use crate::ir::ops::{DxOp, FUNCTION_PREFIX, Overloads, Slot};
use crate::ir::{FunctionId, Module, Type, TypeId};

/// The scalars of the table, each with its type and its overload.
const SCALARS: [(Slot, Type, Overloads); 8] = [
    (Slot::F32, Type::Float, Overloads::F32),
    (Slot::I32, Type::Integer(32), Overloads::I32),
    (Slot::I8, Type::Integer(8), Overloads::I8),
    (Slot::I1, Type::Integer(1), Overloads::I1),
    (Slot::F16, Type::Half, Overloads::F16),
    (Slot::I16, Type::Integer(16), Overloads::I16),
    (Slot::F64, Type::Double, Overloads::F64),
    (Slot::I64, Type::Integer(64), Overloads::I64),
];

impl Slot {
    /// The type of a scalar or of `Void`.
    pub(crate) fn scalar_type(self) -> Option<Type> {
        let scalar = SCALARS.iter().find(|(slot, ..)| *slot == self).map(|&(_, ty, _)| ty);
        scalar.or((self == Self::Void).then_some(Type::Void))
    }
}

/// A name in pieces, since most are only compared.
pub(super) struct Spelling<'m> {
    before: [&'static str; 3],
    overload: Cow<'m, str>,
    after: &'static str,
}

impl Spelling<'_> {
    fn pieces(&self) -> impl Iterator<Item = &str> {
        self.before.into_iter().chain([&*self.overload, self.after])
    }

    fn is(&self, name: &[u8]) -> bool {
        let rest = self.pieces().try_fold(name, |rest, piece| rest.strip_prefix(piece.as_bytes()));
        rest.is_some_and(<[u8]>::is_empty)
    }

    pub(super) fn joined(&self) -> String {
        let [first, second, third] = self.before;
        [first, second, third, &self.overload, self.after].concat()
    }
}

impl Module {
    /// The type that stands for `T` in a declaration. `None` if the operation has no overloads,
    /// or the declaration lacks the place.
    pub(crate) fn dx_op_overload(&self, op: DxOp, function: FunctionId) -> Option<TypeId> {
        let definition = op.definition();
        let (result, parameters) = self.signature(self[function].ty)?;
        let generic = definition.parameters.iter().position(|parameter| parameter.ty == Slot::T);
        match (definition.result, generic) {
            (Slot::T, _) => Some(result),
            (Slot::ResRet | Slot::CBufRet | Slot::FourT, _) => self.member_type(result, 0),
            (_, Some(position)) => parameters.get(1 + position).copied(),
            (Slot::BoolLikeT, None) => Some(result),
            _ => None,
        }
    }

    pub(crate) fn is_overload_of(&self, op: DxOp, ty: TypeId) -> bool {
        let overloads = op.definition().overloads;
        let has_scalar = |ty: TypeId| {
            SCALARS.iter().any(|&(_, scalar, flag)| scalar == self[ty] && overloads.contains(flag))
        };
        match self[ty] {
            _ if overloads.contains(Overloads::UNCHECKED) => true,
            Type::Vector { element, .. } => {
                overloads.contains(Overloads::VECTOR) && has_scalar(element)
            }
            Type::Pointer { pointee, .. } => {
                overloads.contains(Overloads::STRUCT_POINTER)
                    && matches!(self[pointee], Type::Struct { .. } | Type::Opaque { .. })
            }
            _ if self.struct_name(ty).is_some() => overloads.contains(Overloads::OBJECT),
            _ => !overloads.contains(Overloads::NO_SCALAR) && has_scalar(ty),
        }
    }

    /// How the names of functions and structs spell an overload: `f32`, `v8i16`, `struct.Ray`.
    fn overload_name(&self, ty: TypeId) -> Cow<'_, str> {
        let scalar = |ty: TypeId| match self[ty] {
            Type::Half => "f16".into(),
            Type::Float => "f32".into(),
            Type::Double => "f64".into(),
            Type::Integer(32) => "i32".into(),
            Type::Integer(bits) => format!("i{bits}").into(),
            _ => String::from_utf8_lossy(self.struct_name(ty).unwrap_or_default()),
        };
        match self[ty] {
            Type::Vector { element, length } => format!("v{length}{}", scalar(element)).into(),
            Type::Pointer { pointee, .. } => scalar(pointee),
            _ => scalar(ty),
        }
    }

    /// Such as `dx.op.unary.f32`.
    pub(crate) fn dx_op_name(&self, op: DxOp, overload: Option<TypeId>) -> String {
        self.function_spelling(op, overload).joined()
    }

    pub(crate) fn has_dx_op_name(
        &self,
        function: FunctionId,
        op: DxOp,
        overload: Option<TypeId>,
    ) -> bool {
        self.function_spelling(op, overload).is(self.function_name(function))
    }

    fn function_spelling(&self, op: DxOp, overload: Option<TypeId>) -> Spelling<'_> {
        let separator = if overload.is_some() { "." } else { "" };
        let overload = overload.map(|ty| self.overload_name(ty)).unwrap_or_default();
        Spelling {
            before: [FUNCTION_PREFIX, op.definition().class, separator],
            overload,
            after: "",
        }
    }

    /// Whether a function has the type of an operation with this overload. As in DXC, a struct is
    /// known by its name alone.
    pub(crate) fn has_dx_op_type(
        &self,
        function: FunctionId,
        op: DxOp,
        overload: Option<TypeId>,
        flags: ShaderFlags,
    ) -> bool {
        let definition = op.definition();
        let Type::Function { result, parameters, variadic: false } = self[self[function].ty] else {
            return false;
        };
        let fits = |slot: Slot, ty: TypeId| self.fits_slot(ty, slot, overload, flags);
        let slots = definition.parameters.iter().map(|parameter| parameter.ty);
        parameters.len() == 1 + definition.parameters.len()
            && fits(definition.result, result)
            && [Slot::I32]
                .into_iter()
                .chain(slots)
                .zip(&self[parameters])
                .all(|(slot, &ty)| fits(slot, ty))
    }

    fn fits_slot(
        &self,
        ty: TypeId,
        slot: Slot,
        overload: Option<TypeId>,
        flags: ShaderFlags,
    ) -> bool {
        if let Some(scalar) = slot.scalar_type() {
            return self[ty] == scalar;
        }
        if let Some(fixed) = slot.fixed_struct() {
            return self.struct_name(ty) == Some(fixed.name.as_bytes());
        }
        let components = |ty: TypeId| match self[ty] {
            Type::Vector { length, .. } => Some(length),
            _ => None,
        };
        let is_like = |bits: u32, overload: TypeId| {
            self[self.scalar_type(ty)] == Type::Integer(bits)
                && components(ty) == components(overload)
        };
        match (slot, overload) {
            (Slot::Unchecked, _) => true,
            (Slot::FloatPointer, _) => {
                matches!(self[ty], Type::Pointer { pointee, address_space: 0 } if self[pointee] == Type::Float)
            }
            (_, None) => false,
            (Slot::T, Some(overload)) => ty == overload,
            (Slot::BoolLikeT, Some(overload)) => is_like(1, overload),
            (Slot::I32LikeT, Some(overload)) => is_like(32, overload),
            (Slot::ElementOfT, Some(overload)) => ty == self.scalar_type(overload),
            (_, Some(overload)) => self
                .overloaded_struct_name(slot, overload, flags)
                .zip(self.struct_name(ty))
                .is_some_and(|(spelling, name)| spelling.is(name)),
        }
    }

    /// Whether it is a struct that operations return and `extractvalue` takes apart.
    pub(crate) fn is_dx_op_result(&self, ty: TypeId, flags: ShaderFlags) -> bool {
        use Slot::{Dimensions, FourI32, Handle, I32AndCarry, SamplePos, SplitDouble, TwoI32};
        let overload = self.member_type(ty, 0);
        let overloaded = match (self.member_count(ty), overload.map(|first| self[first])) {
            (Some(5), _) | (Some(2), Some(Type::Vector { .. })) => Slot::ResRet,
            _ => Slot::CBufRet,
        };
        [
            overloaded,
            Dimensions,
            FourI32,
            Handle,
            I32AndCarry,
            SamplePos,
            SplitDouble,
            TwoI32,
            Slot::FourT,
        ]
        .into_iter()
        .any(|slot| self.fits_slot(ty, slot, overload, flags))
    }

    /// The values of type `ty` in a row of a constant buffer. Those of minimum precision take
    /// four bytes each.
    pub(crate) fn constant_row_length(&self, ty: TypeId, flags: ShaderFlags) -> usize {
        match self[ty] {
            Type::Integer(64) | Type::Double => 2,
            Type::Integer(16) | Type::Half if flags.contains(ShaderFlags::NATIVE_LOW_PRECISION) => {
                8
            }
            _ => 4,
        }
    }

    /// The name of a struct that depends on the overload.
    pub(super) fn overloaded_struct_name(
        &self,
        slot: Slot,
        overload: TypeId,
        flags: ShaderFlags,
    ) -> Option<Spelling<'_>> {
        let (prefix, suffix) = match slot {
            Slot::ResRet => ("dx.types.ResRet.", ""),
            Slot::CBufRet if self.constant_row_length(overload, flags) == 8 => {
                ("dx.types.CBufRet.", ".8")
            }
            Slot::CBufRet => ("dx.types.CBufRet.", ""),
            Slot::FourT => ("dx.types.four", ""),
            _ => return None,
        };
        Some(Spelling {
            before: [prefix, "", ""],
            overload: self.overload_name(overload),
            after: suffix,
        })
    }
}
