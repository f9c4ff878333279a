//! Calls `dx.op.*` functions, declaring each from the table.

use smallvec::SmallVec;

use super::function::FunctionBuilder;
use super::op::Op;
use super::owner::{ensure, expect_count};
use super::tables::Declaration;
use super::value::{Operand, Type, Value, Values};
use crate::info::ShaderModel;
use crate::ir::ops::{Definition, DxOp, Effects, Overloads, Slot, Traits};
use crate::ir::{self, Attribute, FunctionId, TypeId};
use crate::support::code::Coded;
use crate::{Error, Result, passes};

/// DXIL's operations.
impl FunctionBuilder<'_> {
    /// Calls an operation with the arguments that [`Op`] lists, and returns its result if any.
    ///
    /// The overload is that of the arguments or of the signature element. Where neither tells,
    /// as for a load from a resource, use [`op_as`](Self::op_as).
    #[track_caller]
    pub fn op(&mut self, op: Op, arguments: impl Values) -> Value {
        self.compute(format_args!("op({op:?})"), |f| f.operation(op, None, &arguments.into_list()))
    }

    /// Like [`op`](Self::op), with the overload given.
    #[track_caller]
    pub fn op_as(&mut self, op: Op, overload: Type, arguments: impl Values) -> Value {
        self.compute(format_args!("op_as({op:?})"), |f| {
            let overload = f.module.ty(overload)?;
            f.operation(op, Some(overload), &arguments.into_list())
        })
    }

    /// Calls an operation that [`Op`] lacks, or whose types it does not know, as those of a preview.
    ///
    /// `name` is the function's whole name, such as `dx.op.unary.v8f32`. It is declared with the
    /// types of the opcode and of these arguments. Make the `dx.types.*` structs that it needs
    /// with [`struct_type`](super::ModuleBuilder::struct_type).
    #[track_caller]
    pub fn op_by_opcode(
        &mut self,
        opcode: u32,
        name: &str,
        effects: Effects,
        result: Type,
        arguments: impl Values,
    ) -> Value {
        self.compute("op_by_opcode", |f| {
            ensure(name.starts_with("dx.op."), || {
                format!("{name:?} does not start with \"dx.op.\"")
            })?;
            let result = f.module.ty(result)?;
            let values = [opcode.into()].into_iter().chain(arguments.into_values());
            let mut operands =
                values.map(|value| f.operand(value, None)).collect::<Result<Vec<_>>>()?;
            let ty =
                f.module.function_type(result, operands.iter().map(|operand| operand.ty).collect());
            let callee = f.declare_by_name(name, ty, effects)?;
            operands.insert(0, f.callee(callee));
            f.push_call(result, &operands)
        })
    }

    pub(super) fn operation(
        &mut self,
        op: DxOp,
        overload: Option<TypeId>,
        arguments: &[Value],
    ) -> Result<Operand> {
        let parameters = op.definition().parameters;
        expect_count(arguments.len(), parameters.len(), "arguments")?;
        let overload = match overload.or(self.element_type(op, arguments)?) {
            None => self.inferred_overload(op, arguments)?,
            given => given,
        };
        let declaration = self.declaration(op, overload)?;
        if self.module.settings.check_availability {
            self.check_available(op, overload)?;
        }
        self.wave_operations += usize::from(op.is(Traits::WAVE));
        let mut operands = SmallVec::<[_; 20]>::new();
        operands.extend([self.callee(declaration.callee), declaration.opcode]);
        for (position, (parameter, &argument)) in parameters.iter().zip(arguments).enumerate() {
            let ty = Some(self.module.ir[declaration.parameters][1 + position]);
            let operand = match parameter.is_constant {
                true => self.module.constant(argument, ty),
                false => self.operand(argument, ty),
            };
            operands.push(operand.map_err(|error| {
                error.within(format!("argument `{}`", op.definition().parameter_name(position)))
            })?);
        }
        self.push_call(declaration.result, &operands)
    }

    /// The only overload, or else the type of the arguments that have the overload's.
    fn inferred_overload(&mut self, op: DxOp, arguments: &[Value]) -> Result<Option<TypeId>> {
        let Definition { overloads, parameters, .. } = *op.definition();
        let only = match overloads {
            _ if overloads.is_empty() || overloads == Overloads::UNCHECKED => return Ok(None),
            Overloads::I1 => Some(Type::BOOL),
            Overloads::I32 => Some(Type::I32),
            Overloads::F32 => Some(Type::F32),
            Overloads::F64 => Some(Type::F64),
            _ => None,
        };
        if let Some(only) = only {
            return self.module.ty(only).map(Some);
        }
        let generic =
            parameters.iter().zip(arguments).filter(|(parameter, _)| parameter.ty == Slot::T);
        let generic = generic.map(|(_, &argument)| argument);
        if overloads - Overloads::VECTOR == Overloads::F64
            && !generic.clone().any(Value::has_own_type)
        {
            return self.module.ty(Type::F64).map(Some);
        }
        let ty = self.common_type(generic)?.ok_or_else(|| {
            Error::invalid("its arguments do not tell its overload")
                .with_help(format!("call `op_as` with one of {overloads}"))
        })?;
        Ok(Some(ty))
    }

    fn declaration(&mut self, op: DxOp, overload: Option<TypeId>) -> Result<Declaration> {
        if let Some(&known) = self.module.declarations.get(&(op, overload)) {
            return Ok(known);
        }
        let overloads = op.definition().overloads;
        if overloads.contains(Overloads::UNCHECKED) {
            return Err(Error::unsupported(format!(
                "{op} is a preview, whose types are not known"
            ))
            .with_help("call it with `op_by_opcode`"));
        }
        if let Some(ty) = overload.filter(|&ty| !self.module.ir.is_overload_of(op, ty)) {
            return Err(Error::invalid(format!("it has no overload for {}", self.module.name(ty)))
                .with_help(format!("its overloads are [{overloads}]")));
        }
        let callee = self.module.ir.declare_dx_op(op, overload, self.module.info.flags)?;
        let ir::Type::Function { result, parameters, .. } =
            self.module.ir[self.module.ir[callee].ty]
        else {
            return Err(Error::invalid(format!("{op} is not a function")));
        };
        let opcode = self.operand(op.to_code().into(), None)?;
        let declaration = Declaration { callee, opcode, parameters, result };
        self.module.declarations.insert((op, overload), declaration);
        Ok(declaration)
    }

    fn declare_by_name(&mut self, name: &str, ty: TypeId, effects: Effects) -> Result<FunctionId> {
        ensure(!name.contains('\0'), || format!("{name:?} is not a name"))?;
        let ir = &mut self.module.ir;
        if let Some(known) = ir.functions.ids().find(|&id| ir.function_name(id) == name.as_bytes())
        {
            ensure(ir[known].ty == ty, || {
                format!("the name {name:?} is taken by another declaration")
            })?;
            return Ok(known);
        }
        let attributes: Vec<_> =
            effects.attribute_kinds().iter().copied().map(Attribute::Flag).collect();
        let function = ir.add_function(name, ty);
        ir[function].attributes = Some(ir.add_function_attributes(&attributes));
        Ok(function)
    }

    /// Calls a new function whose calls must all be optimised away.
    pub(super) fn call_dontcall(&mut self, result: Type, message: &str) -> Result<Value> {
        let result = self.module.ty(result)?;
        let callee = passes::declare_dontcall(&mut self.module.ir, result, message);
        self.push_call(result, &[self.callee(callee)]).map(|call| self.value(call))
    }

    fn callee(&self, function: FunctionId) -> Operand {
        Operand { value: ir::Value::Function(function), ty: self.module.ir[function].pointer_type }
    }

    fn check_available(&self, op: DxOp, overload: Option<TypeId>) -> Result<()> {
        use DxOp::{AtomicBinOp, AtomicCompareExchange, RawBufferLoad, RawBufferStore};
        let Definition { model, stages, .. } = *op.definition();
        let model = match (op, overload.and_then(|ty| self.module.bits(ty))) {
            (RawBufferLoad | RawBufferStore, Some(64)) => ShaderModel::new(6, 3),
            (AtomicBinOp | AtomicCompareExchange, Some(64)) => ShaderModel::new(6, 6),
            (_, Some(16)) if (DxOp::IsNaN..=DxOp::IsNormal).contains(&op) => ShaderModel::new(6, 9),
            // A library's resources have handles from its first shader model.
            _ if op == DxOp::CreateHandleForLib => ShaderModel::OLDEST,
            _ => model,
        };
        if op == DxOp::GetMeshPayload && self.entry().is_some_and(|entry| entry.payload_bytes == 0)
        {
            return Err(Error::invalid("the entry has no payload")
                .with_help("give its size with `Entry::with_payload`"));
        }
        let current = self.module.info.shader_model;
        ensure(current >= model, || {
            let of = overload.map(|ty| format!(" of {}", self.module.name(ty))).unwrap_or_default();
            format!("{op}{of} needs shader model {model}, not {current}")
        })?;
        match self.entry().or(self.module.info.entry()).map(|entry| entry.stage) {
            Some(stage) => ensure(stage.is_in(stages), || format!("a {stage} shader has no {op}")),
            None => Ok(()),
        }
    }
}
