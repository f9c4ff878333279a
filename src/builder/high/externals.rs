//! Functions that libraries export and import, with DXC's calling convention.
//!
//! A scalar, a vector or a matrix is passed and returned whole. An array, a struct and any parameter
//! that is written go by their address, and a struct is returned through one. A matrix is a struct
//! that is bitcast to a vector: row by row as a value, and in its own order in memory.
//!
//! Both sides copy: a body works on variables, and a call passes copies of its arguments.

use super::body::{Argument, Body};
use super::expr::{Expr, Exprs, Form};
use super::objects::unique_struct;
use super::shape::{self, code_type};
use super::subroutines::Parameter;
use crate::builder::owner::{Id, expect_count};
use crate::builder::{AddressSpace, Function, Linkage, ModuleBuilder, Type, Value};
use crate::info::{DataType, MatrixOrder, MatrixType, ScalarType};
use crate::support::wire::index;
use crate::{Error, Result, ir};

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

fn in_memory(scalar: ScalarType) -> ScalarType {
    if scalar == ScalarType::Bool { ScalarType::U32 } else { scalar }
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
    match ty {
        DataType::Scalar(scalar) => code_type(in_memory(*scalar)),
        DataType::Vector(scalar, length) => {
            module.vector_type(code_type(in_memory(*scalar)), *length)
        }
        &DataType::Matrix(MatrixType { scalar, rows, columns, .. }) => {
            let row = module.vector_type(code_type(scalar), columns);
            let contents = module.array_type(row, rows);
            module.struct_type(&format!("class.matrix.{scalar}.{rows}.{columns}"), &[contents])
        }
        DataType::Array(array) => {
            let element = memory_type(module, &array.element);
            module.array_type(element, array.length)
        }
        DataType::Struct(structure) => {
            let members = structure.members.iter().filter(|member| !member.is_placeholder());
            let fields = Vec::from_iter(members.map(|member| memory_type(module, &member.ty)));
            unique_struct(module, &structure.name, &fields)
        }
    }
}

/// For each scalar of a value in turn, its position in memory.
fn positions(ty: &DataType) -> impl Iterator<Item = u32> + use<> {
    let transposed = match *ty {
        DataType::Matrix(matrix) if matrix.order == MatrixOrder::ColumnMajor => Some(matrix),
        _ => None,
    };
    (0..ty.scalar_count()).map(move |at| {
        transposed.map_or(at, |matrix| at % matrix.columns * matrix.rows + at / matrix.columns)
    })
}

/// Functions of libraries.
impl<'m> Body<'m> {
    /// Starts an exported function. It has its [`parameter`](Self::parameter)s as a subroutine
    /// does, and it ends with [`end_exported`](Self::end_exported) in place of a `ret`.
    #[track_caller]
    pub fn exported(module: &'m mut ModuleBuilder, function: &ExternalFunction) -> Self {
        let (mut body, signature) =
            (Self::from(module.define(function.function)), &function.signature);
        let received = body.attempt("exported", || {
            let each = signature.parameters.iter().enumerate().map(|(at, parameter)| {
                let passed = body.emit(|f| f.parameter(signature.position(at)));
                Ok(match (parameter, passing(parameter)?) {
                    (_, (ty, false)) => Argument::Value(body.unpacked(ty, passed)?),
                    (Parameter::In(_), (ty, _)) => Argument::Value(body.load_whole(ty, passed)?),
                    (Parameter::Out(_), (ty, _)) => Argument::Place(body.variable(ty)),
                    (_, (ty, _)) => {
                        Argument::Place(body.variable_with(body.load_whole(ty, passed)?))
                    }
                })
            });
            each.collect::<Result<Vec<_>>>()
        });
        body.parameters = received.unwrap_or_default();
        body
    }

    /// Gives the caller the function's outputs and its result, and returns.
    #[track_caller]
    pub fn end_exported(&self, function: &ExternalFunction, result: Option<Expr>) {
        self.attempt("end_exported", || {
            let signature = &function.signature;
            expect_count(result.iter().len(), signature.result.iter().len(), "results")?;
            for (at, parameter) in signature.parameters.iter().enumerate() {
                if let Parameter::Out(ty) | Parameter::InOut(ty) = parameter {
                    let address = self.emit(|f| f.parameter(signature.position(at)));
                    self.store_whole(ty, address, self.parameter(at))?;
                }
            }
            let returned = match signature.result.as_ref().zip(result) {
                Some((ty, result)) if ty.scalar().is_some() => vec![self.packed(ty, result)?],
                Some((ty, result)) => {
                    let address = self.emit(|f| f.parameter(signature.result_position));
                    self.store_whole(ty, address, result).map(|()| Vec::new())?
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
                let copy = self.memory_for(ty);
                passed.push(copy);
                match (parameter, argument.0) {
                    (Parameter::In(_), _) => {}
                    (_, Form::Place(place)) => outputs.push((place, ty, copy)),
                    _ => return Err(Error::invalid("an output must be a place")),
                }
                if !matches!(parameter, Parameter::Out(_)) {
                    self.store_whole(ty, copy, argument)?;
                }
            }
            let result = signature.result_in_memory().map(|ty| self.memory_for(ty));
            passed.splice(signature.result_position..signature.result_position, result);
            let returned = self.emit(|f| f.call(function.function, passed));
            for (place, ty, copy) in outputs {
                self.store(place, self.load_whole(ty, copy)?);
            }
            match (&signature.result, result) {
                (Some(ty), Some(address)) => self.load_whole(ty, address),
                (Some(ty), None) => self.unpacked(ty, returned),
                (None, _) => Ok(Expr(Form::Void)),
            }
        })
    }

    fn memory_for(&self, ty: &DataType) -> Value {
        self.emit(|f| {
            let ty = memory_type(f.module, ty);
            f.alloca(ty)
        })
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
        let (as_vector, pointer) = self.emit(|f| {
            let vector = f.module.vector_type(code_type(scalar), ty.scalar_count());
            (f.alloca(vector), address_type(f.module, ty))
        });
        Ok((as_vector, self.reinterpreted(as_vector, pointer)?))
    }

    fn reinterpreted(&self, address: Value, pointer: Type) -> Result<Value> {
        self.emit(|f| {
            let (address, ty) = (f.operand(address, None)?, f.module.ty(pointer)?);
            let cast = f.push(ir::Op::Cast(ir::CastOp::Bitcast), ty, &[address])?;
            Ok(f.value(cast))
        })
    }

    fn vector_of(
        &self,
        scalar: ScalarType,
        length: u32,
        components: impl IntoIterator<Item = (u32, Value)>,
    ) -> Value {
        self.emit(|f| {
            let empty = Value::undefined(f.module.vector_type(code_type(scalar), length));
            components.into_iter().fold(empty, |vector, (at, value)| f.insert(vector, at, value))
        })
    }

    fn load_whole(&self, ty: &DataType, address: Value) -> Result<Expr> {
        let mut scalars = Vec::with_capacity(shape::value_size(ty)?);
        self.each_in_memory(ty, address, &mut |leaf, scalar, address| {
            let loaded = self.emit(|f| f.load(address));
            scalars.extend(positions(leaf).map(|at| {
                let is_scalar = matches!(leaf, DataType::Scalar(_));
                let value = if is_scalar { loaded } else { self.emit(|f| f.extract(loaded, at)) };
                self.converted(value, in_memory(scalar), scalar)
            }));
        })?;
        Ok(self.define(ty.clone(), scalars.into()))
    }

    fn store_whole(&self, ty: &DataType, address: Value, value: Expr) -> Result<()> {
        let scalars = self.assigned(value, ty)?;
        let mut rest = &*scalars;
        self.each_in_memory(ty, address, &mut |leaf, scalar, address| {
            let own = rest.split_off(..index(leaf.scalar_count())).unwrap_or_default().iter();
            let own = Vec::from_iter(own.map(|&it| self.converted(it, scalar, in_memory(scalar))));
            let whole = match (leaf, &*own) {
                (DataType::Scalar(_), &[only]) => only,
                _ => {
                    self.vector_of(in_memory(scalar), leaf.scalar_count(), positions(leaf).zip(own))
                }
            };
            self.emit(|f| f.store(address, whole));
        })
    }

    /// Visits each scalar, vector and matrix with its address, which for a matrix is a vector's.
    fn each_in_memory(
        &self,
        ty: &DataType,
        address: Value,
        visit: &mut dyn FnMut(&DataType, ScalarType, Value),
    ) -> Result<()> {
        let mut visit_part = |(at, ty): (u32, &DataType)| {
            self.each_in_memory(ty, self.emit(|f| f.element_pointer(address, [at])), visit)
        };
        match ty {
            _ if ty.scalar_count() == 0 => {}
            DataType::Array(array) => {
                (0..array.length).map(|at| (at, &array.element)).try_for_each(visit_part)?;
            }
            DataType::Struct(structure) => {
                let members = structure.members.iter().filter(|member| !member.is_placeholder());
                (0..).zip(members).try_for_each(|(at, member)| visit_part((at, &member.ty)))?;
            }
            DataType::Matrix(matrix) => {
                let flat = DataType::Vector(matrix.scalar, ty.scalar_count());
                let pointer = self.emit(|f| address_type(f.module, &flat));
                visit(ty, matrix.scalar, self.reinterpreted(address, pointer)?);
            }
            DataType::Scalar(scalar) | DataType::Vector(scalar, _) => visit(ty, *scalar, address),
        }
        Ok(())
    }
}
