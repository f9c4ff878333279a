//! Any operation of the table, with typed arguments and results.

use smallvec::{SmallVec, smallvec};

use super::body::Body;
use super::expr::{Expr, Exprs, Form, Number};
use super::shape::{self, code_type};
use crate::builder::value::ValueList;
use crate::builder::{FunctionBuilder, Op, Type, Value};
use crate::info::{DataType, ScalarType};
use crate::ir::ops::{Effects, Operand, Overloads, Parameter, Slot};
use crate::{Error, Result};

/// The arguments of an operation as scalars.
#[derive(Default)]
struct Arguments {
    scalars: ValueList,
    /// The type of the first one that has the overload's.
    overload: Option<ScalarType>,
}

/// DXIL's operations.
impl Body<'_> {
    /// Calls an operation with the scalars of these arguments, in order.
    ///
    /// - A handle, and a place or value that the operation takes by pointer, is one argument.
    /// - An integer result has the type of the overloaded argument, and is unsigned without one.
    /// - A struct of scalars comes as a vector, without a load's status.
    /// - If the last operands pick a component of a vector or a matrix and are left out, the result
    ///   is all of it: `op(Op::WorldRayOrigin, ())` is a `float3`.
    #[track_caller]
    pub fn op(&self, op: Op, arguments: impl Exprs) -> Expr {
        self.compute("op", || self.operation(op, None, &arguments.into_exprs()))
    }

    /// Like [`op`](Self::op), with the overload given.
    #[track_caller]
    pub fn op_as(&self, op: Op, overload: ScalarType, arguments: impl Exprs) -> Expr {
        self.compute("op_as", || self.operation(op, Some(overload), &arguments.into_exprs()))
    }

    /// Calls an operation on scalars once for each component of its arguments.
    #[track_caller]
    pub fn map(&self, op: Op, arguments: impl Exprs) -> Expr {
        self.compute("map", || self.mapped(op, &arguments.into_exprs()))
    }

    pub(super) fn mapped(&self, op: Op, arguments: &[Expr]) -> Result<Expr> {
        let definition = op.definition();
        let is_generic = |position: usize| {
            definition.parameters.get(position).is_some_and(|parameter| parameter.ty == Slot::T)
        };
        // Without an overload, the first operand is the one that has components.
        let has_overload = (0..arguments.len()).any(is_generic);
        let varies = |position| if has_overload { is_generic(position) } else { position == 0 };
        let (varying, fixed): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
            (0..arguments.len()).partition(|&position| varies(position));
        let operands = self.operands(
            &varying.iter().map(|&position| arguments[position]).collect::<SmallVec<[_; 4]>>(),
        )?;
        let mut template: ValueList = smallvec![Value::UNDEFINED; arguments.len()];
        for position in fixed {
            let mut single = Arguments::default();
            self.flatten(arguments[position], definition.parameters.get(position), &mut single)?;
            let [scalar] = single.scalars[..] else {
                return Err(Error::invalid(format!("argument {position} must be a scalar")));
            };
            template[position] = scalar;
        }
        let scalar = match definition.result {
            Slot::T => operands.scalar,
            Slot::BoolLikeT => ScalarType::Bool,
            Slot::I32LikeT => ScalarType::U32,
            slot => self
                .slot_scalar(slot)
                .ok_or_else(|| Error::invalid(format!("{op:?} returns no scalar")))?,
        };
        let write = |f: &mut FunctionBuilder<'_>, inputs: &[Value], _| {
            let mut arguments = ValueList::from_slice(&template);
            varying.iter().zip(inputs).for_each(|(&position, &value)| arguments[position] = value);
            f.op(op, &arguments[..])
        };
        let ty = shape::with_scalar(&operands.shape, scalar);
        match definition.overloads.contains(Overloads::VECTOR) {
            true => self.componentwise(ty, operands.values, &write),
            false => self.scalarwise(ty, operands.values, &write),
        }
    }

    fn operation(&self, op: Op, overload: Option<ScalarType>, given: &[Expr]) -> Result<Expr> {
        let definition = op.definition();
        if definition.overloads.contains(Overloads::NO_SCALAR) {
            return self.reduction(op, given);
        }
        let (mut arguments, mut copies) =
            (Arguments { overload, ..Arguments::default() }, Vec::new());
        for &argument in given {
            let parameter = definition.parameters.get(arguments.scalars.len());
            let is_pointer = definition.overloads.contains(Overloads::STRUCT_POINTER);
            if is_pointer && parameter.is_some_and(|parameter| parameter.ty == Slot::T) {
                let (pointer, copy) = self.as_object(op, argument)?;
                arguments.scalars.push(pointer);
                copies.extend(copy.map(|copy| (argument, copy)));
            } else {
                self.flatten(argument, parameter, &mut arguments)?;
            }
        }
        let overload = overload.map(|ty| self.code_type(ty)).transpose()?;
        let call = |rest: &[Value]| {
            let all = &ValueList::from_iter(arguments.scalars.iter().chain(rest).copied())[..];
            self.emit(|f| match overload {
                Some(overload) => f.op_as(op, overload, all),
                None => f.op(op, all),
            })
        };
        let missing = definition.parameters.get(arguments.scalars.len()..).unwrap_or_default();
        let result = match whole_result(op, missing) {
            Some(ty) => {
                let (rows, columns) =
                    (shape::part_count(&ty), ty.scalar_count() / shape::part_count(&ty));
                let selectors =
                    (0..rows).flat_map(|row| (0..columns).map(move |column| [row, column]));
                let scalars =
                    selectors.map(|selector| call(&selector.map(Value::from)[..missing.len()]));
                self.define(ty, scalars.collect())
            }
            None => self.typed_result(call(&[]), definition.result, arguments.overload)?,
        };
        let only_reads =
            matches!(op, Op::DispatchMesh | Op::ReportHit) || definition.effects == Effects::Reads;
        for (argument, copy) in copies.into_iter().filter(|_| !only_reads) {
            if let Form::Place(place) = argument.0 {
                self.store(place, self.place(copy));
            }
        }
        if definition.effects == Effects::Exits {
            self.emit(|f| f.unreachable());
            self.continue_in_dead_block();
        }
        Ok(result)
    }

    /// An operation of shader model 6.9 that makes a scalar of whole vectors.
    fn reduction(&self, op: Op, arguments: &[Expr]) -> Result<Expr> {
        let operands = self.operands(arguments)?;
        let DataType::Vector(scalar, length @ 2..) = operands.shape else {
            return Err(shape::expected("a vector", &operands.shape));
        };
        let vectors = operands.values.into_iter().map(|value| self.native(value, length));
        let vectors = vectors.collect::<Result<Vec<_>>>()?;
        Ok(self.define_scalar(scalar, self.emit(|f| f.op(op, vectors))))
    }

    fn flatten(
        &self,
        argument: Expr,
        parameter: Option<&Parameter>,
        arguments: &mut Arguments,
    ) -> Result<()> {
        let slot = parameter.map_or(Slot::Void, |parameter| parameter.ty);
        match argument.0 {
            Form::Opaque(value) => arguments.scalars.push(value),
            Form::Literal { number: Number::Integer(number), .. } if slot == Slot::I8 => {
                arguments.scalars.push(Value::int(Type::I8, number));
            }
            _ => {
                let wanted =
                    if slot == Slot::T { arguments.overload } else { self.slot_scalar(slot) };
                match argument.0 {
                    // A later argument may yet tell the overload.
                    Form::Literal { number, is_typed: false, .. } if wanted.is_none() => {
                        arguments.scalars.push(number.untyped());
                    }
                    _ => {
                        let data = self.data(argument, wanted)?;
                        arguments.overload =
                            arguments.overload.or(data.ty.scalar().filter(|_| slot == Slot::T));
                        arguments.scalars.extend_from_slice(&data.scalars);
                    }
                }
            }
        }
        Ok(())
    }

    fn typed_result(
        &self,
        result: Value,
        slot: Slot,
        overload: Option<ScalarType>,
    ) -> Result<Expr> {
        let count = match slot {
            Slot::Void => return Ok(Expr(Form::Void)),
            Slot::Handle | Slot::NodeHandle | Slot::NodeRecordHandle | Slot::HitObject => {
                return Ok(Expr(Form::Opaque(result)));
            }
            Slot::ResRet | Slot::FourT | Slot::FourI32 | Slot::Dimensions => 4,
            Slot::TwoI32 | Slot::I32AndCarry | Slot::SplitDouble | Slot::SamplePos => 2,
            Slot::CBufRet => 16 / overload.map_or(4, ScalarType::size),
            _ => 0,
        };
        let mut scalars: ValueList =
            self.emit(|f| (0..count).map(|field| f.extract(result, field)).collect());
        if let (Slot::I32AndCarry, [_, carry]) = (slot, &mut scalars[..]) {
            *carry = self.converted(*carry, ScalarType::Bool, ScalarType::U32);
        }
        if scalars.is_empty() {
            scalars.push(result);
        }
        let ty = self.emit(|f| f.type_of(scalars[0]));
        let follows_overload =
            matches!(slot, Slot::T | Slot::ResRet | Slot::CBufRet | Slot::FourT | Slot::TwoI32);
        let scalar = overload
            .filter(|&scalar| follows_overload && code_type(scalar) == ty)
            .or(self.scalar_for(ty));
        let scalar = scalar.ok_or_else(|| {
            Error::invalid("its result is no value").with_help("call it through `low`")
        })?;
        Ok(self.define_vector(scalar, &scalars))
    }

    fn slot_scalar(&self, slot: Slot) -> Option<ScalarType> {
        self.scalar_for(match slot {
            Slot::I1 => Type::BOOL,
            Slot::I16 => Type::I16,
            Slot::I32 => Type::I32,
            Slot::I64 => Type::I64,
            Slot::F16 => Type::F16,
            Slot::F32 => Type::F32,
            Slot::F64 => Type::F64,
            _ => return None,
        })
    }

    /// An integer is taken to be unsigned.
    fn scalar_for(&self, ty: Type) -> Option<ScalarType> {
        use ScalarType::{Bool, F16, F32, F64, MinF16, MinU16, U16, U32, U64};
        let short = if self.is_native_16_bit() { [U16, F16] } else { [MinU16, MinF16] };
        [U32, F32, Bool, U64, F64].into_iter().chain(short).find(|&scalar| code_type(scalar) == ty)
    }
}

/// The vector or matrix whose components an operation returns, if only its selectors are missing.
fn whole_result(op: Op, missing: &[Parameter]) -> Option<DataType> {
    let definition = op.definition();
    let scalar = match definition.overloads {
        Overloads::F32 if definition.result == Slot::T => ScalarType::F32,
        Overloads::I32 if definition.result == Slot::T => ScalarType::U32,
        _ => return None,
    };
    let is_pair = matches!(
        op,
        Op::RayQuery_CandidateTriangleBarycentrics | Op::RayQuery_CommittedTriangleBarycentrics
    );
    match missing {
        [Parameter { operand: Some(Operand::Component | Operand::Column), .. }]
            if definition.position(Operand::Row).is_none() =>
        {
            Some(DataType::Vector(scalar, if is_pair { 2 } else { 3 }))
        }
        [Parameter { operand: Some(Operand::Row), .. }, _] => Some(shape::matrix(scalar, 3, 4)),
        _ => None,
    }
}
