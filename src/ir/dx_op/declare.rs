//! Adds the function of an operation, and its types, to a module.

use smallvec::{SmallVec, smallvec};

use crate::info::ShaderFlags;
use crate::ir::ops::{DxOp, Effects, Slot};
use crate::ir::{Attribute, AttributeKind, FunctionId, Module, Type, TypeId};
use crate::{Error, Result};

impl Effects {
    /// Those of a declaration, in the order of their numbers, as LLVM keeps them.
    pub(crate) fn attribute_kinds(self) -> &'static [AttributeKind] {
        use AttributeKind as Kind;
        match self {
            Self::Pure => &[Kind::NO_UNWIND, Kind::READ_NONE],
            Self::Reads => &[Kind::NO_UNWIND, Kind::READ_ONLY],
            Self::Any => &[Kind::NO_UNWIND],
            Self::Synchronizes => &[Kind::NO_DUPLICATE, Kind::NO_UNWIND],
            Self::Exits => &[Kind::NO_RETURN, Kind::NO_UNWIND],
            Self::ArgumentMemory => &[Kind::NO_UNWIND, Kind::ARGUMENT_MEMORY_ONLY],
        }
    }
}

/// Of the module's shader `flags` only `NATIVE_LOW_PRECISION` matters.
impl Module {
    /// The function of an operation, which is declared if the module lacks it. This searches the
    /// module, so keep the result for further calls.
    pub(crate) fn declare_dx_op(
        &mut self,
        op: DxOp,
        overload: Option<TypeId>,
        flags: ShaderFlags,
    ) -> Result<FunctionId> {
        let ty = self.dx_op_function_type(op, overload, flags)?;
        let name = self.dx_op_name(op, overload);
        match self.functions.ids().find(|&id| self.function_name(id) == name.as_bytes()) {
            Some(function) if self[function].ty == ty => Ok(function),
            Some(_) => Err(Error::invalid(format!("{name} is declared with another type"))),
            None => {
                let kinds = op.definition().effects.attribute_kinds();
                let attributes: SmallVec<[_; 2]> =
                    kinds.iter().copied().map(Attribute::Flag).collect();
                let function = self.add_function(&name, ty);
                self[function].attributes = Some(self.add_function_attributes(&attributes));
                Ok(function)
            }
        }
    }

    /// The type of an operation's function, whose first parameter is the opcode.
    pub(crate) fn dx_op_function_type(
        &mut self,
        op: DxOp,
        overload: Option<TypeId>,
        flags: ShaderFlags,
    ) -> Result<TypeId> {
        let definition = op.definition();
        if !overload.map_or(definition.overloads.is_empty(), |ty| self.is_overload_of(op, ty)) {
            return Err(Error::invalid(format!("{op} has no such overload"))
                .with_help(format!("its overloads are [{}]", definition.overloads)));
        }
        let mut parameters: SmallVec<[_; 20]> = smallvec![self.intern_type(Type::Integer(32))];
        for parameter in definition.parameters {
            parameters.push(self.slot_type(parameter.ty, overload, flags)?);
        }
        let result = self.slot_type(definition.result, overload, flags)?;
        let parameters = self.add_list(parameters);
        Ok(self.intern_type(Type::Function { result, parameters, variadic: false }))
    }

    /// The type that a slot stands for, which is added if the module lacks it.
    pub(crate) fn slot_type(
        &mut self,
        slot: Slot,
        overload: Option<TypeId>,
        flags: ShaderFlags,
    ) -> Result<TypeId> {
        if let Some(scalar) = slot.scalar_type() {
            return Ok(self.intern_type(scalar));
        }
        if let Some(fixed) = slot.fixed_struct() {
            let fields = fixed.fields.iter().map(|&field| self.slot_type(field, None, flags));
            let fields = fields.collect::<Result<SmallVec<[_; 4]>>>()?;
            return Ok(self.dx_struct(fixed.name, &fields));
        }
        match (slot, overload) {
            (Slot::FloatPointer | Slot::BytePointer, _) => {
                let is_float = slot == Slot::FloatPointer;
                let pointee =
                    self.intern_type(if is_float { Type::Float } else { Type::Integer(8) });
                Ok(self.intern_type(Type::Pointer { pointee, address_space: 0 }))
            }
            (Slot::Unchecked, _) => Err(Error::invalid("the types of a preview are not known")),
            (_, None) => Err(Error::invalid("it needs an overload")),
            (_, Some(overload)) => Ok(self.overloaded_type(slot, overload, flags)),
        }
    }

    fn overloaded_type(&mut self, slot: Slot, overload: TypeId, flags: ShaderFlags) -> TypeId {
        let vector_length = match self[overload] {
            Type::Vector { length, .. } => Some(length),
            _ => None,
        };
        if let Some(name) =
            self.overloaded_struct_name(slot, overload, flags).map(|name| name.joined())
        {
            let count = match slot {
                Slot::CBufRet => self.constant_row_length(overload, flags),
                _ if vector_length.is_some() => 1,
                _ => 4,
            };
            let mut fields: SmallVec<[_; 8]> = smallvec![overload; count];
            if slot == Slot::ResRet {
                fields.push(self.intern_type(Type::Integer(32)));
            }
            return self.dx_struct(&name, &fields);
        }
        let element = match slot {
            Slot::BoolLikeT => self.intern_type(Type::Integer(1)),
            Slot::I32LikeT => self.intern_type(Type::Integer(32)),
            Slot::ElementOfT => return self.scalar_type(overload),
            _ => return overload,
        };
        vector_length.map_or(element, |length| self.intern_type(Type::Vector { element, length }))
    }

    fn dx_struct(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        let (name, fields) = (Some(self.add_text(name)), self.add_list(fields.iter().copied()));
        self.intern_type(Type::Struct { name, packed: false, fields })
    }
}
