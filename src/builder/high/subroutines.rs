//! Functions that take values, places and resources of any type.
//!
//! A value is passed as its scalars, and a place as the address of each leaf of a copy. DXIL has
//! no such calls, so the module inlines them when it is finished.

use super::body::{Argument, Body};
use super::expr::{Expr, Exprs, Form, Place};
use super::lvalue::{Cells, LValue, Root};
use super::shape::{self, code_type};
use super::storage::{LeafType, Memory};
use crate::builder::owner::{Id, expect_count};
use crate::builder::{AddressSpace, Function, Handle, Linkage, ModuleBuilder, Type, Value};
use crate::info::{DataType, Resource};
use crate::ir::ops::Slot;
use crate::{Error, Result};

/// What a [`Subroutine`] takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parameter {
    /// A value.
    In(DataType),
    /// A place that gets a copy of the parameter when the call returns.
    Out(DataType),
    /// Like `Out`, and the parameter starts as a copy of the place.
    InOut(DataType),
    /// A handle to a resource like this one, whose name and binding do not matter.
    Resource(Resource),
}

/// A function of the module, to [define](Body::subroutine) and to [call](Body::call).
///
/// Calls are inlined when the module is finished, and recursion is an error that names the cycle.
#[derive(Clone, Debug)]
pub struct Subroutine {
    function: Function,
    parameters: Vec<Parameter>,
    result: Option<DataType>,
}

impl Subroutine {
    /// Declares a function, which can be called before it is defined.
    #[track_caller]
    pub fn declare(
        module: &mut ModuleBuilder,
        name: &str,
        parameters: &[Parameter],
        result: Option<DataType>,
    ) -> Self {
        let function = module.attempt_outer("declare", |module| {
            let mut types = Vec::new();
            for parameter in parameters.iter().chain(&result.clone().map(Parameter::Out)) {
                append_types(module, parameter, &mut types)?;
            }
            module.settings.legalize = true;
            Ok(module.declare(name, Linkage::Local, Type::VOID, &types))
        });
        Self {
            function: function.unwrap_or(Function(Id::NONE)),
            parameters: parameters.to_vec(),
            result,
        }
    }
}

fn append_types(
    module: &mut ModuleBuilder,
    parameter: &Parameter,
    types: &mut Vec<Type>,
) -> Result<()> {
    match parameter {
        Parameter::In(ty) => types.extend(shape::scalar_types(ty)?.into_iter().map(code_type)),
        Parameter::Out(ty) | Parameter::InOut(ty) => {
            for leaf in LeafType::all_of(ty)? {
                let pointee = leaf.memory_type(module);
                types.push(module.pointer_type(pointee, AddressSpace::Private));
            }
        }
        Parameter::Resource(_) => {
            let handle = module.slot_type(Slot::Handle)?;
            types.push(module.public_type(handle));
        }
    }
    Ok(())
}

/// Functions.
impl<'m> Body<'m> {
    /// Starts the body of a subroutine. It cannot use inputs and outputs, as an entry can.
    #[track_caller]
    pub fn subroutine(module: &'m mut ModuleBuilder, subroutine: &Subroutine) -> Self {
        let mut body = Self::from(module.define(subroutine.function));
        let result = subroutine.result.clone().map(Parameter::Out);
        let received = body.attempt("subroutine", || {
            let mut positions = 0..;
            let mut next = || body.emit(|f| f.parameter(positions.next().unwrap_or_default()));
            let all = subroutine.parameters.iter().chain(&result);
            all.map(|parameter| body.receive(parameter, &mut next)).collect::<Result<Vec<_>>>()
        });
        body.parameters = received.unwrap_or_default();
        if let Some(Argument::Place(place)) = body.parameters.pop_if(|_| result.is_some()) {
            body.result = Some(place);
        }
        body
    }

    /// The value of a parameter, counted from 0.
    #[track_caller]
    pub fn parameter(&self, index: usize) -> Expr {
        self.compute("parameter", || match self.argument(index)? {
            Argument::Value(value) => Ok(value),
            Argument::Place(place) => Ok(self.load(place)),
            Argument::Handle(handle) => Ok(handle.into()),
        })
    }

    /// The place of an `Out` or `InOut` parameter, or of a ray shader's payload or attributes.
    #[track_caller]
    pub fn parameter_place(&self, index: usize) -> Place {
        self.locate("parameter_place", || match self.argument(index)? {
            Argument::Place(place) => self.lvalue(place),
            _ => Err(Error::invalid(format!("parameter {index} is not a place"))),
        })
    }

    /// The handle of a `Resource` parameter.
    #[track_caller]
    pub fn parameter_handle(&self, index: usize) -> Handle {
        let handle = self.attempt("parameter_handle", || match self.argument(index)? {
            Argument::Handle(handle) => Ok(handle),
            _ => Err(Error::invalid(format!("parameter {index} is not a resource"))),
        });
        handle.unwrap_or(Handle::NONE)
    }

    /// Calls a subroutine with values, places and handles, and returns its result if it has one.
    #[track_caller]
    pub fn call(&self, subroutine: &Subroutine, arguments: impl Exprs) -> Expr {
        self.compute("call", || self.call_with(subroutine, &arguments.into_exprs()))
    }

    fn call_with(&self, subroutine: &Subroutine, arguments: &[Expr]) -> Result<Expr> {
        expect_count(arguments.len(), subroutine.parameters.len(), "arguments")?;
        let (mut passed, mut outputs) = (Vec::new(), Vec::new());
        for (position, (parameter, &argument)) in
            subroutine.parameters.iter().zip(arguments).enumerate()
        {
            let output = self.pass(parameter, argument, &mut passed);
            outputs.extend(output.map_err(|error| error.within(format!("argument {position}")))?);
        }
        let result =
            subroutine.result.clone().map(|ty| self.pass_copy(ty, &mut passed)).transpose()?;
        self.emit(|f| f.call(subroutine.function, passed));
        outputs.into_iter().for_each(|(place, copy)| self.store(place, copy));
        Ok(result.map_or(Expr(Form::Void), |result| self.load(result)))
    }

    /// Returns the place and its copy, if the call writes to the argument.
    fn pass(
        &self,
        parameter: &Parameter,
        argument: Expr,
        passed: &mut Vec<Value>,
    ) -> Result<Option<(Place, Place)>> {
        match (parameter, argument.0) {
            (Parameter::In(ty), _) => passed.extend(self.assigned(argument, ty)?.iter()),
            (Parameter::Resource(_), Form::Opaque(handle)) => passed.push(handle),
            (Parameter::Resource(_), _) => return Err(Error::invalid("it must be a handle")),
            (Parameter::Out(ty) | Parameter::InOut(ty), Form::Place(place)) => {
                let copy = self.pass_copy(ty.clone(), passed)?;
                if let Parameter::InOut(_) = parameter {
                    self.assign(&self.lvalue(copy)?, argument)?;
                }
                return Ok(Some((place, copy)));
            }
            _ => return Err(Error::invalid("it must be a place")),
        }
        Ok(None)
    }

    fn pass_copy(&self, ty: DataType, passed: &mut Vec<Value>) -> Result<Place> {
        let copy = self.allocate(ty, Memory::Passed)?;
        if let Root::Storage { leaves, .. } = &copy.root {
            passed.extend(leaves.iter().filter_map(|leaf| match leaf.cells {
                Cells::Array(address) | Cells::Single(address) => Some(address),
                Cells::Variables(_) => None,
            }));
        }
        Ok(self.place(copy))
    }

    fn receive(&self, parameter: &Parameter, next: &mut dyn FnMut() -> Value) -> Result<Argument> {
        Ok(match parameter {
            Parameter::In(ty) => Argument::Value(
                self.define(ty.clone(), (0..ty.scalar_count()).map(|_| next()).collect()),
            ),
            Parameter::Out(ty) | Parameter::InOut(ty) => {
                let leaves =
                    LeafType::all_of(ty)?.into_iter().map(|leaf| leaf.at(next())).collect();
                Argument::Place(self.place(LValue::of_leaves(ty.clone(), leaves)))
            }
            Parameter::Resource(view) => {
                Argument::Handle(Handle::new(next(), view, self.emit(|f| f.unbound(view))))
            }
        })
    }

    fn argument(&self, index: usize) -> Result<Argument> {
        self.parameters.get(index).copied().ok_or_else(|| {
            Error::invalid(format!("there is no parameter {index} among {}", self.parameters.len()))
        })
    }
}
