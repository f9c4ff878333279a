//! The types that the table of operations is written in.

use crate::builder::{AddressSpace, ModuleBuilder, Type};
use crate::code::Coded;
use crate::info::ShaderFlags;
use crate::ir::TypeId;
use crate::{Error, Result};

/// The type of a parameter, a result or an overload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::builder) enum Slot {
    Void,
    Bool,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
    ConstBool,
    ConstI8,
    ConstI32,
    /// The overload.
    T,
    /// As overloads: any struct, and any pointer to one.
    Struct,
    StructPointer,
    Handle,
    NodeHandle,
    NodeRecordHandle,
    ResBind,
    Properties,
    NodeInfo,
    NodeRecordInfo,
    /// Four `T`s and a status.
    ResRet,
    /// 16 bytes of `T`s.
    CBufRet,
    FourT,
    FourI32,
    TwoI32,
    I32AndCarry,
    SplitDouble,
    Dimensions,
    SamplePos,
}

impl Slot {
    pub(super) fn is_constant(self) -> bool {
        use Slot::*;
        matches!(self, ConstBool | ConstI8 | ConstI32 | NodeInfo | NodeRecordInfo)
    }

    pub(super) fn scalar(self) -> Option<Type> {
        Some(match self {
            Self::Void => Type::VOID,
            Self::Bool | Self::ConstBool => Type::BOOL,
            Self::I8 | Self::ConstI8 => Type::I8,
            Self::I16 => Type::I16,
            Self::I32 | Self::ConstI32 => Type::I32,
            Self::I64 => Type::I64,
            Self::F16 => Type::F16,
            Self::F32 => Type::F32,
            Self::F64 => Type::F64,
            _ => return None,
        })
    }
}

impl ModuleBuilder {
    /// The values in a row of a constant buffer.
    pub(in crate::builder) fn row_length(&self, ty: Type) -> u8 {
        match ty {
            Type::I64 | Type::F64 => 2,
            Type::I16 | Type::F16
                if self.info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION) =>
            {
                8
            }
            _ => 4,
        }
    }

    pub(super) fn fits_overload(&self, ty: TypeId, overload: Slot) -> bool {
        match overload {
            Slot::Struct => self.ir.struct_name(ty).is_some(),
            Slot::StructPointer => self.pointed_struct(ty).is_some(),
            _ => overload.scalar() == Some(self.public_type(ty)),
        }
    }

    pub(in crate::builder) fn slot_type(
        &mut self,
        slot: Slot,
        overload: Option<TypeId>,
    ) -> Result<TypeId> {
        const I32: Type = Type::I32;
        if let Some(scalar) = slot.scalar() {
            return self.ty(scalar);
        }
        let (name, fields): (&str, &[Type]) = match slot {
            Slot::Handle => return self.opaque("dx.types.Handle"),
            Slot::NodeHandle => return self.opaque("dx.types.NodeHandle"),
            Slot::NodeRecordHandle => return self.opaque("dx.types.NodeRecordHandle"),
            Slot::ResBind => ("dx.types.ResBind", &[I32, I32, I32, Type::I8]),
            Slot::Properties => ("dx.types.ResourceProperties", &[I32; 2]),
            Slot::NodeInfo => ("dx.types.NodeInfo", &[I32; 2]),
            Slot::NodeRecordInfo => ("dx.types.NodeRecordInfo", &[I32; 2]),
            Slot::FourI32 => ("dx.types.fouri32", &[I32; 4]),
            Slot::TwoI32 => ("dx.types.twoi32", &[I32; 2]),
            Slot::I32AndCarry => ("dx.types.i32c", &[I32, Type::BOOL]),
            Slot::SplitDouble => ("dx.types.splitdouble", &[I32; 2]),
            Slot::Dimensions => ("dx.types.Dimensions", &[I32; 4]),
            Slot::SamplePos => ("dx.types.SamplePos", &[Type::F32; 2]),
            _ => {
                let overload = overload.ok_or_else(|| Error::invalid("it needs an overload"))?;
                return self.overloaded(slot, overload);
            }
        };
        self.named_struct(name, fields)
    }

    fn overloaded(&mut self, slot: Slot, overload: TypeId) -> Result<TypeId> {
        let (ty, name) = (self.public_type(overload), self.name(overload));
        match slot {
            Slot::ResRet => {
                self.named_struct(&format!("dx.types.ResRet.{name}"), &[ty, ty, ty, ty, Type::I32])
            }
            Slot::CBufRet => {
                let fields = vec![ty; self.row_length(ty).into()];
                let suffix = if fields.len() == 8 { ".8" } else { "" };
                self.named_struct(&format!("dx.types.CBufRet.{name}{suffix}"), &fields)
            }
            Slot::FourT => self.named_struct(&format!("dx.types.four{name}"), &[ty; 4]),
            _ => Ok(overload),
        }
    }

    fn opaque(&mut self, name: &str) -> Result<TypeId> {
        let byte = self.ty(Type::I8)?;
        let pointer = self.pointer(byte, AddressSpace::Private.to_code());
        self.named_struct(name, &[self.public_type(pointer)])
    }
}
