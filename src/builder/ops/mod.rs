//! Calls `dx.op.*` functions, declaring each from the table.

mod elements;
mod slot;
mod table;
#[cfg(test)]
mod tests;

pub(super) use slot::Slot;
pub use table::Op;
pub(super) use table::{
    ANNOTATE_HANDLE, CREATE_HANDLE, CREATE_HANDLE_FOR_LIB, CREATE_HANDLE_FROM_BINDING,
    CREATE_HANDLE_FROM_HEAP,
};

use super::body::Operand;
use super::function::expect_count;
use super::symbols::Kind;
use super::{FunctionBuilder, Type, Value, Values, ensure};
use crate::analysis::OPERATIONS;
use crate::info::{ShaderModel, StageMask};
use crate::ir::{AttributeKind, DxOp, TypeId};
use crate::terminal::joined;
use crate::{Error, Result};

/// What an operation does besides giving its result. It sets the attributes of its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effects {
    /// Nothing: `readnone`.
    Pure,
    /// It reads memory: `readonly`.
    Reads,
    /// Anything.
    Any,
    /// Threads meet at it: `noduplicate`.
    Synchronizes,
    /// It ends the shader: `noreturn`.
    Exits,
}

impl Effects {
    pub(super) fn attributes(self) -> impl Iterator<Item = AttributeKind> {
        let [before, after] = match self {
            Self::Pure => [None, Some(AttributeKind::READ_NONE)],
            Self::Reads => [None, Some(AttributeKind::READ_ONLY)],
            Self::Any => [None, None],
            Self::Synchronizes => [Some(AttributeKind::NO_DUPLICATE), None],
            Self::Exits => [Some(AttributeKind::NO_RETURN), None],
        };
        // In the order of their numbers, as LLVM keeps them.
        [before, Some(AttributeKind::NO_UNWIND), after].into_iter().flatten()
    }
}

/// One row of the table.
pub(super) struct Declaration {
    opcode: DxOp,
    /// The function's name between `dx.op.` and the overload.
    class: &'static str,
    effects: Effects,
    overloads: &'static [Slot],
    /// Each name and type, with how many times it repeats. The opcode is not listed.
    parameters: &'static [(&'static str, Slot, usize)],
    result: Slot,
}

impl Declaration {
    fn slots(&self) -> impl Iterator<Item = (&'static str, Slot)> + Clone {
        self.parameters
            .iter()
            .flat_map(|&(name, slot, count)| std::iter::repeat_n((name, slot), count))
    }
}

/// DXIL's operations.
impl FunctionBuilder<'_> {
    /// Calls an operation with the arguments that [`Op`] lists, and gives its result if any.
    ///
    /// The overload is that of the arguments or of the signature element. Where neither tells,
    /// as for a load from a resource, use [`op_as`](Self::op_as).
    #[track_caller]
    pub fn op(&mut self, op: Op, arguments: impl Values) -> Value {
        self.compute(format_args!("op({op:?})"), |f| {
            f.operation(op, None, &arguments.into_values())
        })
    }

    /// Like [`op`](Self::op), with the overload given.
    #[track_caller]
    pub fn op_as(&mut self, op: Op, overload: Type, arguments: impl Values) -> Value {
        self.compute(format_args!("op_as({op:?})"), |f| {
            let overload = f.module.ty(overload)?;
            f.operation(op, Some(overload), &arguments.into_values())
        })
    }

    /// Calls an operation that [`Op`] lacks. Only Microsoft's validator can check such a call.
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
            let arguments = arguments.into_values().into_iter().map(|it| f.operand(it, None));
            let (arguments, result) = (arguments.collect::<Result<_>>()?, f.module.ty(result)?);
            f.call_operation(opcode, name, effects, result, arguments)
        })
    }

    pub(super) fn operation(
        &mut self,
        op: Op,
        overload: Option<TypeId>,
        arguments: &[Value],
    ) -> Result<Operand> {
        self.declared(op.declaration(), overload, arguments)
    }

    pub(super) fn declared(
        &mut self,
        row: &Declaration,
        overload: Option<TypeId>,
        arguments: &[Value],
    ) -> Result<Operand> {
        expect_count(arguments.len(), row.slots().count(), "arguments")?;
        let overload = overload.or(self.element_type(row.opcode, arguments)?);
        let overload = self.overload(row, overload, arguments)?;
        self.check_available(row.opcode, overload)?;
        let operands = row.slots().zip(arguments).map(|((name, slot), &argument)| {
            let ty = Some(self.module.slot_type(slot, overload)?);
            let operand = match slot.is_constant() {
                true => self.module.constant_operand(argument, ty),
                false => self.operand(argument, ty),
            };
            operand.map_err(|error| error.within(format!("argument `{name}`")))
        });
        let operands = operands.collect::<Result<_>>()?;
        let mut name = format!("dx.op.{}", row.class);
        if let Some(ty) = overload {
            name = format!("{name}.{}", self.module.name(self.module.ir.pointee(ty).unwrap_or(ty)));
        }
        let result = self.module.slot_type(row.result, overload)?;
        self.call_operation(row.opcode as u32, &name, row.effects, result, operands)
    }

    fn overload(
        &mut self,
        row: &Declaration,
        given: Option<TypeId>,
        arguments: &[Value],
    ) -> Result<Option<TypeId>> {
        let generic = row.slots().zip(arguments).filter(|(it, _)| it.1 == Slot::T).map(|it| *it.1);
        let only = row.overloads.first().filter(|_| row.overloads.len() == 1);
        let ty = match (given, only.and_then(|it| it.scalar())) {
            (None, Some(only)) => Some(self.module.ty(only)?),
            (None, None) => self.common_type(generic)?,
            (given, _) => given,
        };
        let choices = || joined(row.overloads.iter().map(|it| format!("{it:?}")), ", ");
        match ty {
            None if row.overloads.is_empty() => Ok(None),
            None => Err(Error::invalid("its arguments do not tell its overload")
                .with_help(format!("call `op_as` with one of {}", choices()))),
            Some(ty) if row.overloads.iter().any(|&it| self.module.fits_overload(ty, it)) => {
                Ok(Some(ty))
            }
            Some(ty) => {
                Err(Error::invalid(format!("it has no overload for {}", self.module.name(ty)))
                    .with_help(format!("its overloads are [{}]", choices())))
            }
        }
    }

    fn check_available(&self, op: DxOp, overload: Option<TypeId>) -> Result<()> {
        use DxOp::{AtomicBinOp, AtomicCompareExchange, RawBufferLoad, RawBufferStore};
        let (model, stages) = needs(op);
        let model = match (op, overload.and_then(|ty| self.module.bits(ty))) {
            (RawBufferLoad | RawBufferStore, Some(64)) => ShaderModel::new(6, 3),
            (AtomicBinOp | AtomicCompareExchange, Some(64)) => ShaderModel::new(6, 6),
            (_, Some(16)) if (DxOp::IsNaN..=DxOp::IsNormal).contains(&op) => ShaderModel::new(6, 9),
            _ => model,
        };
        if op == DxOp::GetMeshPayload && self.entry().is_some_and(|it| it.payload_bytes == 0) {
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

    fn call_operation(
        &mut self,
        opcode: u32,
        name: &str,
        effects: Effects,
        result: TypeId,
        mut arguments: Vec<Operand>,
    ) -> Result<Operand> {
        arguments.insert(0, self.operand(opcode.into(), None)?);
        let ty = self.module.function_type(result, arguments.iter().map(|it| it.ty).collect());
        let callee = self.module.symbol(name, ty, Kind::Operation(effects))?;
        self.push_call(callee, result, arguments)
    }
}

/// The first shader model that has an operation, and the stages that have it.
fn needs(op: DxOp) -> (ShaderModel, StageMask) {
    let run = OPERATIONS.iter().find(|run| (run.0..=run.1).contains(&op));
    // A linker rewrites some for older models, so the table for libraries counts them as 6.0.
    let minor = match op {
        DxOp::RawBufferLoad | DxOp::RawBufferStore => 2,
        DxOp::QuadVote => 7,
        DxOp::BarrierByMemoryType => 8,
        _ => run.map_or(0, |run| run.2),
    };
    (ShaderModel::new(6, minor), run.map_or(StageMask::all(), |run| run.3))
}
