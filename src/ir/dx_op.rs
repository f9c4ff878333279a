//! Calls of `dx.op.*` functions: finding their operands, and declaring them from the table.

use super::{Attribute, AttributeKind, FunctionId, InstructionId, Module, Type, TypeId, Value};
use crate::code::Coded;
pub(crate) use crate::dxop::DxOp;
use crate::dxop::{Effects, FUNCTION_PREFIX, Operand, Overloads, Slot};
use crate::info::ShaderFlags;
use crate::{Error, Result};

/// A call of an operation that the table knows. Its arguments may be too few or of wrong types.
#[derive(Clone, Copy)]
pub(crate) struct DxCall<'m> {
    module: &'m Module,
    pub(crate) id: InstructionId,
    pub(crate) op: DxOp,
    pub(crate) callee: FunctionId,
    /// Those after the opcode, in the order of the definition's parameters.
    pub(crate) arguments: &'m [Value],
}

impl<'m> DxCall<'m> {
    /// The operand, or the first of several with that meaning.
    #[inline]
    pub(crate) fn operand(&self, operand: Operand) -> Option<Value> {
        self.arguments.get(self.op.definition().position(operand)?).copied()
    }

    /// All the operands with one meaning, such as the coordinates.
    pub(crate) fn operands(&self, operand: Operand) -> &'m [Value] {
        let definition = self.op.definition();
        let start = definition.position(operand).unwrap_or(0);
        let run = definition.parameters[start..].iter();
        let length = run.take_while(|parameter| parameter.operand == Some(operand)).count();
        self.arguments.get(start..start + length).unwrap_or_default()
    }

    /// The operand if it is a constant integer, zero-extended.
    #[inline]
    pub(crate) fn integer(&self, operand: Operand) -> Option<u64> {
        self.module.integer(self.operand(operand)?)
    }

    /// The type that stands for `T` in the callee's declaration.
    pub(crate) fn overload(&self) -> Option<TypeId> {
        self.module.dx_op_overload(self.op, self.callee)
    }
}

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

/// Reading.
impl Module {
    /// Whether it is named as the function of an operation, known or not.
    #[inline]
    pub(crate) fn is_dx_op_function(&self, function: FunctionId) -> bool {
        self.function_name(function).starts_with(FUNCTION_PREFIX.as_bytes())
    }

    /// Whether it can be called as an operation: it has that name, an opcode and no body.
    pub(crate) fn declares_dx_op(&self, function: FunctionId) -> bool {
        let takes_opcode = |(_, parameters): (_, &[TypeId])| !parameters.is_empty();
        !self[function].is_definition
            && self.is_dx_op_function(function)
            && self.signature(self[function].ty).is_some_and(takes_opcode)
    }

    /// A constant integer, sign-extended.
    pub(crate) fn signed_integer(&self, value: Value) -> Option<i64> {
        let Type::Integer(bits @ 1..=64) = self[self.type_of(value)?] else { return None };
        Some((self.integer(value)? << (64 - bits)).cast_signed() >> (64 - bits))
    }

    /// Whether it is one of LLVM's own functions.
    pub(crate) fn is_intrinsic(&self, function: FunctionId) -> bool {
        self.function_name(function).starts_with(b"llvm.")
    }

    /// Whether it marks where a variable's life starts or ends: the only intrinsics in DXIL.
    pub(crate) fn is_lifetime_marker(&self, function: FunctionId) -> bool {
        matches!(self.function_name(function), b"llvm.lifetime.start" | b"llvm.lifetime.end")
    }

    /// Whether it is `i8*`, which lifetime markers take.
    pub(crate) fn is_byte_pointer(&self, ty: TypeId) -> bool {
        let Type::Pointer { pointee, address_space: 0 } = self[ty] else { return false };
        self[pointee] == Type::Integer(8)
    }

    /// `None` for any other instruction, and for an opcode that the table lacks.
    #[inline]
    pub(crate) fn dx_call(&self, id: InstructionId) -> Option<DxCall<'_>> {
        let (callee, arguments) = self.call(id)?;
        let (&opcode, arguments) = arguments.split_first()?;
        let op = DxOp::with_code(self.integer(opcode)?.try_into().ok()?)?;
        self.is_dx_op_function(callee).then_some(DxCall { module: self, id, op, callee, arguments })
    }

    /// The call that computes a value, if a known operation does.
    #[inline]
    pub(crate) fn dx_call_of(&self, value: Value) -> Option<DxCall<'_>> {
        match value {
            Value::Instruction(id) => self.dx_call(id),
            _ => None,
        }
    }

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
    fn overload_name(&self, ty: TypeId) -> String {
        let scalar = |ty: TypeId| match self[ty] {
            Type::Half => "f16".into(),
            Type::Float => "f32".into(),
            Type::Double => "f64".into(),
            Type::Integer(bits) => format!("i{bits}"),
            _ => String::from_utf8_lossy(self.struct_name(ty).unwrap_or_default()).into_owned(),
        };
        match self[ty] {
            Type::Vector { element, length } => format!("v{length}{}", scalar(element)),
            Type::Pointer { pointee, .. } => scalar(pointee),
            _ => scalar(ty),
        }
    }

    /// Such as `dx.op.unary.f32`.
    pub(crate) fn dx_op_name(&self, op: DxOp, overload: Option<TypeId>) -> String {
        let class = op.definition().class;
        match overload {
            Some(ty) => [FUNCTION_PREFIX, class, ".", &self.overload_name(ty)].concat(),
            None => [FUNCTION_PREFIX, class].concat(),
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
        let lanes = |ty: TypeId| match self[ty] {
            Type::Vector { length, .. } => Some(length),
            _ => None,
        };
        let is_like = |bits: u32, overload: TypeId| {
            self[self.scalar_type(ty)] == Type::Integer(bits) && lanes(ty) == lanes(overload)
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
                .is_some_and(|name| self.struct_name(ty) == Some(name.as_bytes())),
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
    pub(crate) fn overloaded_struct_name(
        &self,
        slot: Slot,
        overload: TypeId,
        flags: ShaderFlags,
    ) -> Option<String> {
        let (prefix, suffix) = match slot {
            Slot::ResRet => ("dx.types.ResRet.", ""),
            Slot::CBufRet if self.constant_row_length(overload, flags) == 8 => {
                ("dx.types.CBufRet.", ".8")
            }
            Slot::CBufRet => ("dx.types.CBufRet.", ""),
            Slot::FourT => ("dx.types.four", ""),
            _ => return None,
        };
        Some([prefix, &self.overload_name(overload), suffix].concat())
    }
}

/// Declaring. Of the module's shader `flags` only `NATIVE_LOW_PRECISION` matters.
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
                let attributes: Vec<_> = kinds.iter().copied().map(Attribute::Flag).collect();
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
        let mut parameters = vec![self.intern_type(Type::Integer(32))];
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
            let fields = fields.collect::<Result<Vec<_>>>()?;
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
        if let Some(name) = self.overloaded_struct_name(slot, overload, flags) {
            let count = match slot {
                Slot::CBufRet => self.constant_row_length(overload, flags),
                _ if vector_length.is_some() => 1,
                _ => 4,
            };
            let mut fields = vec![overload; count];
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
