//! Calls. Arguments are evaluated in the order of [`Turn`], and outputs are copied back left to right.

use smallvec::SmallVec;

use super::{Frame, Lowerer, Place, Value};
use crate::frontend::hlsl::interface;
use crate::frontend::hlsl::intrinsics::{self, Call};
use crate::frontend::hlsl::tree::{
    Effects, Expr, ExprId, ExprKind, FunctionId, IntrinsicCall, Parameter, Passing, Storage,
    VariableId,
};
use crate::support::arena::Id;
use crate::{Error, Result, Span};

/// A parameter's copy, and the argument that gets it when the call returns.
struct Output {
    position: usize,
    copy: Place,
    parameter: Parameter,
    target: Place,
    argument: ExprId,
}

/// When DXC evaluates an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// Left to right: outputs, structs and arrays, which it passes in temporaries.
    First,
    /// Right to left.
    Usual,
    /// A local variable among the first, which it passes itself. So the callee sees what the other
    /// arguments have done to it.
    Last,
}

/// The positions of `count` arguments, each in its turn.
fn evaluation_order(count: usize, turn: impl Fn(usize) -> Turn) -> SmallVec<[usize; 8]> {
    let turns = SmallVec::<[_; 8]>::from_iter((0..count).map(turn));
    let mut order = SmallVec::from_iter((0..count).filter(|&at| turns[at] == Turn::First));
    for turn in [Turn::Usual, Turn::Last] {
        order.extend((0..count).rev().filter(|&at| turns[at] == turn));
    }
    order
}

impl Lowerer<'_, '_> {
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<Value> {
        let program = self.program;
        let this = object.map(|object| self.this_argument(object, id)).transpose()?;
        let mut places = vec![Place::Value(Value::Void); arguments.len()];
        let mut outputs = Vec::new();
        let parameters = &program[id].parameters;
        let parameter_at = |at: usize| {
            let variable = &program[parameters[at]];
            Parameter { ty: variable.ty, passing: variable.passing() }
        };
        let turn = |at| match self.dialect {
            Some(_) => Turn::First,
            None => self.turn(arguments[at], parameter_at(at)),
        };
        for position in evaluation_order(arguments.len(), turn) {
            let (argument, parameter) = (arguments[position], parameter_at(position));
            let variable = &program[parameters[position]];
            // No one can tell a local variable from a copy of it, unless the call has it twice.
            let is_shared = || {
                let others = arguments.iter().zip(parameters);
                let others = others.filter(|&(&other, &it)| {
                    other != argument
                        && (program[it].passing() != Passing::In
                            || program[other].effects == Effects::Assigns)
                });
                let local = self.local_root(argument);
                let mut others = others.map(|(&other, _)| other).chain(object);
                local.is_none()
                    || others.any(|other| {
                        self.local_root(other) == local
                            || program[other].effects == Effects::Assigns
                    })
            };
            places[position] = match parameter.passing {
                Passing::In => {
                    let is_costly = !variable.is_assigned && program.types.has_arrays(variable.ty);
                    match is_costly && !is_shared() {
                        true => self.place(argument)?,
                        false => self.nested(|it| it.copy_of(argument, variable.is_assigned))?,
                    }
                }
                Passing::Reference => self.place(argument)?,
                _ if program.types.same(program[argument].ty, parameter.ty) && !is_shared() => {
                    self.place(argument)?
                }
                _ => self.output_argument(position, argument, parameter, &mut outputs)?,
            };
        }
        self.f.set_location(span);
        let result = match interface::call_external(self, id, this.as_ref(), &places) {
            Some(result) => result?,
            None => self.inline(id, this, places)?,
        };
        self.f.set_location(span);
        self.copy_back(outputs).map(|()| result)
    }

    pub(super) fn intrinsic(&mut self, id: Id<IntrinsicCall>, node: &Expr) -> Result<Place> {
        let program = self.program;
        let IntrinsicCall { id, receiver, arguments, ref parameters } = program[id];
        let receiver = receiver.map(|it| self.place(it).map(|place| (place, program[it].ty)));
        let receiver = receiver.transpose()?;
        let (arguments, mut outputs) = (&program[arguments], Vec::new());
        let mut places = SmallVec::<[_; 4]>::from_elem(Place::Value(Value::Void), arguments.len());
        let turn = |at: usize| match parameters[at].passing {
            Passing::In => Turn::Usual,
            _ => self.turn(arguments[at], parameters[at]),
        };
        for position in evaluation_order(arguments.len(), turn) {
            let (argument, parameter) = (arguments[position], parameters[position]);
            places[position] = match parameter.passing {
                Passing::In => Place::Value(self.value(argument)?),
                Passing::Reference => self.place(argument)?,
                _ => self.output_argument(position, argument, parameter, &mut outputs)?,
            };
        }
        self.f.set_location(node.span);
        let call =
            Call { id, receiver, arguments: &places, parameters, result: node.ty, span: node.span };
        let result = intrinsics::lower(self, &call)?;
        self.copy_back(outputs).map(|()| result)
    }

    /// Writes a function's body here. Each parameter is the place that is given for it.
    pub(crate) fn inline(
        &mut self,
        id: FunctionId,
        this: Option<Place>,
        parameters: Vec<Place>,
    ) -> Result<Value> {
        let (f, program) = (self.f, self.program);
        let function = &program[id];
        let body = function.body.ok_or_else(|| {
            let name = program.qualified(function.qualifier, function.name);
            Error::invalid(format!("'{name}' is declared, but never defined"))
        })?;
        let is_data =
            function.result != program.types.void && !program.types.has_objects(function.result);
        f.begin_inline(is_data.then(|| program.types.data_type(function.result)).transpose()?);
        self.describe_function(id);
        for (&parameter, place) in function.parameters.iter().zip(parameters) {
            self.bind(parameter, place)?;
        }
        if self.is_debugged {
            self.describe_parameters(function, this.as_ref());
        }
        let frame =
            Frame { this, body: Some(body), result: function.result, returned: None, nesting: 0 };
        let caller = std::mem::replace(&mut self.frame, frame);
        self.statement(body)?;
        let returned = std::mem::replace(&mut self.frame, caller).returned;
        let data = f.end_inline();
        let result = match returned {
            _ if is_data => Place::Value(Value::Data(data)),
            Some(place) => place,
            None if function.result == program.types.void => return Ok(Value::Void),
            None => self.variable(function.result)?,
        };
        self.mark_precise(&result, function.result, function.modifiers)?;
        self.load(&result, function.result)
    }

    fn turn(&self, argument: ExprId, Parameter { ty, passing }: Parameter) -> Turn {
        let (types, node) = (&self.program.types, &self.program[argument]);
        let is_local = || {
            self.local_root(argument).is_some()
                && types.same(node.ty, ty)
                && !matches!(node.kind, ExprKind::Swizzle { .. })
        };
        match passing {
            Passing::Reference => Turn::Usual,
            Passing::In if !types.is_aggregate(ty) => Turn::Usual,
            _ if is_local() => Turn::Last,
            _ => Turn::First,
        }
    }

    /// `this` is the object itself, unless that cannot be written and the method writes it.
    fn this_argument(&mut self, object: ExprId, method: FunctionId) -> Result<Place> {
        let (place, ty) = (self.place(object)?, self.program[object].ty);
        if !self.program[method].assigns_this || !place.is_immutable() {
            return Ok(place);
        }
        let (value, copy) = (self.contents(&place, ty)?, self.variable(ty)?);
        self.store(&copy, value, ty).map(|()| copy)
    }

    /// The local variable or the parameter that a place is part of.
    fn local_root(&self, place: ExprId) -> Option<VariableId> {
        let id = self.program.root_variable(place)?;
        match self.program[id].storage {
            Storage::Parameter(Passing::Reference) => None,
            Storage::Local | Storage::Parameter(_) => Some(id),
            _ => None,
        }
    }

    fn output_argument(
        &mut self,
        position: usize,
        argument: ExprId,
        parameter: Parameter,
        outputs: &mut Vec<Output>,
    ) -> Result<Place> {
        let (types, ty) = (&self.program.types, self.program[argument].ty);
        let (target, copy) = (self.place(argument)?, self.variable(parameter.ty)?);
        // DXC passes a local variable itself, so an output that is not written keeps its value.
        let is_local = types.same(ty, parameter.ty) && self.local_root(argument).is_some();
        if parameter.passing == Passing::InOut || is_local {
            let value = self.contents(&target, ty)?;
            let value = self.convert(value, ty, parameter.ty)?;
            self.store(&copy, value, parameter.ty)?;
        } else if let Place::Data(copy) = copy {
            self.f.unset(copy);
        }
        outputs.push(Output { position, copy: copy.clone(), parameter, target, argument });
        Ok(copy)
    }

    fn copy_back(&mut self, mut outputs: Vec<Output>) -> Result<()> {
        outputs.sort_by_key(|output| output.position);
        for Output { copy, parameter, target, argument, .. } in outputs {
            let ty = self.program[argument].ty;
            let value = self.contents(&copy, parameter.ty)?;
            let value = self.convert(value, parameter.ty, ty)?;
            // A global resource can be passed `inout`, as long as it comes back unchanged.
            if !target.is_immutable() {
                self.store(&target, value, ty)?;
            }
        }
        Ok(())
    }
}
