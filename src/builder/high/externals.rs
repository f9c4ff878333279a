//! Functions that libraries export and import, with DXC's calling convention.
//!
//! A scalar, a vector or a matrix is passed and returned whole. An array, a struct and any parameter
//! that is written go by their address, and a struct is returned through one. A matrix is a struct
//! that is bitcast to a vector: row by row as a value, and in its own order in memory.

use super::body::{Argument, Body};
use super::expr::{Expr, Exprs, Form, Place};
use super::lvalue::{LValue, Root};
use super::object_types::ObjectForm;
use super::shape::{self, code_type};
use super::subroutines::Parameter;
use crate::builder::owner::{Id, expect_count};
use crate::builder::{AddressSpace, Function, Linkage, ModuleBuilder, Type, Value};
use crate::info::{DataType, Packing, ScalarType};
use crate::{Error, Result};

/// What an [`ExternalFunction`] takes and returns. It cannot take a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalSignature {
    parameters: Vec<Parameter>,
    result: Option<DataType>,
    /// Where the address of a result goes among the parameters.
    result_position: usize,
}

impl ExternalSignature {
    /// That of a plain function.
    pub fn new(parameters: Vec<Parameter>, result: Option<DataType>) -> Self {
        Self { parameters, result, result_position: 0 }
    }

    /// Makes the first parameter a method's object.
    #[must_use]
    pub fn of_method(self) -> Self {
        Self { result_position: self.parameters.len().min(1), ..self }
    }

    fn result_in_memory(&self) -> Option<&DataType> {
        self.result.as_ref().filter(|ty| ty.scalar().is_none())
    }

    /// Where a parameter is among those of LLVM's function.
    fn position(&self, parameter: usize) -> usize {
        parameter
            + usize::from(self.result_in_memory().is_some() && parameter >= self.result_position)
    }
}

/// A function that other libraries can call, or that another library defines.
///
/// It links with DXC's if it has the mangled name that DXC gives it.
#[derive(Clone, Debug)]
pub struct ExternalFunction {
    function: Function,
    signature: ExternalSignature,
}

impl ExternalFunction {
    /// Declares a function that [`Body::exported`] will define.
    #[track_caller]
    pub fn export(module: &mut ModuleBuilder, name: &str, signature: ExternalSignature) -> Self {
        Self::declare(module, "export", name, Linkage::Export, signature)
    }

    /// Like [`export`](Self::export), for a function that stays one, but that only this library calls.
    #[track_caller]
    pub fn no_inline(module: &mut ModuleBuilder, name: &str, signature: ExternalSignature) -> Self {
        Self::declare(module, "no_inline", name, Linkage::NoInline, signature)
    }

    /// Declares a function of another library.
    #[track_caller]
    pub fn import(module: &mut ModuleBuilder, name: &str, signature: ExternalSignature) -> Self {
        Self::declare(module, "import", name, Linkage::Import, signature)
    }

    #[track_caller]
    fn declare(
        module: &mut ModuleBuilder,
        method: &'static str,
        name: &str,
        linkage: Linkage,
        signature: ExternalSignature,
    ) -> Self {
        let function = module.attempt_outer(method, |module| {
            let mut types = Vec::new();
            for parameter in &signature.parameters {
                let (ty, is_in_memory) = passing(parameter)?;
                types.push(if is_in_memory {
                    address_type(module, ty)
                } else {
                    value_type(module, ty)
                });
            }
            let result = match (&signature.result, signature.result_in_memory()) {
                (Some(ty), None) => value_type(module, ty),
                (_, in_memory) => {
                    let address = in_memory.map(|ty| address_type(module, ty));
                    types.splice(signature.result_position..signature.result_position, address);
                    Type::VOID
                }
            };
            Ok(module.declare(name, linkage, result, &types))
        });
        Self { function: function.unwrap_or(Function(Id::NONE)), signature }
    }
}

/// A parameter's type, and whether it goes by its address.
fn passing(parameter: &Parameter) -> Result<(&DataType, bool)> {
    match parameter {
        Parameter::In(ty) => shape::check_sized(ty).map(|()| (ty, ty.scalar().is_none())),
        Parameter::Out(ty) | Parameter::InOut(ty) => shape::check_sized(ty).map(|()| (ty, true)),
        Parameter::Resource(_) => {
            Err(Error::invalid("a library's function cannot take a resource"))
        }
    }
}

fn value_type(module: &mut ModuleBuilder, ty: &DataType) -> Type {
    match *ty {
        DataType::Scalar(scalar) => code_type(scalar),
        DataType::Vector(scalar, length) => module.vector_type(code_type(scalar), length),
        _ => memory_type(module, ty),
    }
}

fn address_type(module: &mut ModuleBuilder, ty: &DataType) -> Type {
    let pointee = memory_type(module, ty);
    module.pointer_type(pointee, AddressSpace::Private)
}

fn memory_type(module: &mut ModuleBuilder, ty: &DataType) -> Type {
    ObjectForm::Vector.memory_type(module, ty)
}

/// Functions of libraries.
impl<'m> Body<'m> {
    /// Starts an exported function, which ends with [`end_exported`](Self::end_exported) in place of
    /// a `ret`. What goes by its address is a [`parameter_place`](Self::parameter_place).
    #[track_caller]
    pub fn exported(module: &'m mut ModuleBuilder, function: &ExternalFunction) -> Self {
        let (mut body, signature) =
            (Self::from(module.define(function.function)), &function.signature);
        let received = body.attempt("exported", || {
            let each = signature.parameters.iter().enumerate().map(|(at, parameter)| {
                let passed = body.emit(|f| f.parameter(signature.position(at)));
                Ok(match passing(parameter)? {
                    (ty, false) => Argument::Value(body.unpacked(ty, passed)?),
                    (ty, true) => Argument::Place(body.place_at(ty, passed)?),
                })
            });
            each.collect::<Result<Vec<_>>>()
        });
        body.parameters = received.unwrap_or_default();
        body
    }

    /// Returns from an exported function.
    #[track_caller]
    pub fn end_exported(&self, function: &ExternalFunction, result: Option<Expr>) {
        self.attempt("end_exported", || {
            let signature = &function.signature;
            expect_count(result.iter().len(), signature.result.iter().len(), "results")?;
            let returned = match signature.result.as_ref().zip(result) {
                Some((ty, result)) if ty.scalar().is_some() => vec![self.packed(ty, result)?],
                Some((ty, result)) => {
                    let address = self.emit(|f| f.parameter(signature.result_position));
                    self.store(self.place_at(ty, address)?, result);
                    Vec::new()
                }
                None => Vec::new(),
            };
            self.emit(|f| f.ret(returned));
            Ok(())
        });
    }

    /// Calls a library's function with values and places, and returns its result if it has one.
    #[track_caller]
    pub fn call_external(&self, function: &ExternalFunction, arguments: impl Exprs) -> Expr {
        self.compute("call_external", || {
            let (signature, arguments) = (&function.signature, arguments.into_exprs());
            expect_count(arguments.len(), signature.parameters.len(), "arguments")?;
            let (mut passed, mut outputs) = (Vec::new(), Vec::new());
            for (parameter, argument) in signature.parameters.iter().zip(arguments) {
                let (ty, true) = passing(parameter)? else {
                    passed.push(self.packed(passing(parameter)?.0, argument)?);
                    continue;
                };
                let address = self.memory_for(ty)?;
                let copy = self.place_at(ty, address)?;
                passed.push(address);
                match (parameter, argument.0) {
                    (Parameter::In(_), _) => {}
                    (_, Form::Place(place)) => outputs.push((place, copy)),
                    _ => return Err(Error::invalid("an output must be a place")),
                }
                if !matches!(parameter, Parameter::Out(_)) {
                    self.store(copy, argument);
                }
            }
            let result = signature.result_in_memory().map(|ty| self.memory_for(ty)).transpose()?;
            passed.splice(signature.result_position..signature.result_position, result);
            let returned = self.emit(|f| f.call(function.function, passed));
            outputs.into_iter().for_each(|(place, copy)| self.store(place, copy));
            match (&signature.result, result) {
                (Some(ty), Some(address)) => Ok(self.load(self.place_at(ty, address)?)),
                (Some(ty), None) => self.unpacked(ty, returned),
                (None, _) => Ok(Expr(Form::Void)),
            }
        })
    }

    /// No variable may be an array of arrays, so that is a flat one whose address is cast.
    fn memory_for(&self, ty: &DataType) -> Result<Value> {
        let (mut element, mut length, mut depth) = (ty, 1u32, 0);
        while let DataType::Array(array) = element {
            (element, length, depth) =
                (&array.element, length.saturating_mul(array.length), depth + 1);
        }
        let variable = self.emit(|f| {
            let element = memory_type(f.module, element);
            let flat = if depth == 0 { element } else { f.module.array_type(element, length) };
            f.alloca(flat)
        });
        if depth > 1 { self.reinterpreted(variable, ty) } else { Ok(variable) }
    }

    /// A scalar, a vector or a matrix as one value of LLVM.
    fn packed(&self, ty: &DataType, value: Expr) -> Result<Value> {
        let (scalar, scalars) = (shape::scalar_of(ty)?, self.assigned(value, ty)?);
        if let (DataType::Scalar(_), &[only]) = (ty, &*scalars) {
            return Ok(only);
        }
        let vector = self.vector_of(scalar, ty.scalar_count(), (0..).zip(scalars.iter().copied()));
        let DataType::Matrix(_) = ty else { return Ok(vector) };
        let (as_vector, as_struct) = self.matrix_memory(ty, scalar)?;
        Ok(self.emit(|f| {
            f.store(as_vector, vector);
            f.load(as_struct)
        }))
    }

    fn unpacked(&self, ty: &DataType, mut value: Value) -> Result<Expr> {
        match *ty {
            DataType::Scalar(scalar) => return Ok(self.define_scalar(scalar, value)),
            DataType::Matrix(matrix) => {
                let (as_vector, as_struct) = self.matrix_memory(ty, matrix.scalar)?;
                value = self.emit(|f| {
                    f.store(as_struct, value);
                    f.load(as_vector)
                });
            }
            _ => {}
        }
        let scalars =
            self.emit(|f| (0..ty.scalar_count()).map(|at| f.extract(value, at)).collect());
        Ok(self.define(ty.clone(), scalars))
    }

    /// One variable's address, as that of a vector and as that of a matrix's struct.
    fn matrix_memory(&self, ty: &DataType, scalar: ScalarType) -> Result<(Value, Value)> {
        let as_vector = self.emit(|f| {
            let vector = f.module.vector_type(code_type(scalar), ty.scalar_count());
            f.alloca(vector)
        });
        Ok((as_vector, self.reinterpreted(as_vector, ty)?))
    }

    fn place_at(&self, ty: &DataType, pointer: Value) -> Result<Place> {
        let root = Root::Object { pointer, path: Vec::new(), form: ObjectForm::Vector };
        Ok(self.place(LValue::new(ty.packed(Packing::Structured)?, root)))
    }
}
