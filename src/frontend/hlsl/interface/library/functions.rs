//! The functions that a library exports, and those that it calls without defining them.

use std::path::Path;

use super::mangle::mangled;
use crate::builder::ModuleBuilder;
use crate::builder::high::{Body, ExternalFunction, ExternalSignature, Parameter};
use crate::frontend::hlsl::interface::attributes::Attributes;
use crate::frontend::hlsl::interface::statics::SharedStatics;
use crate::frontend::hlsl::interface::{Interface, Unit, statics, wrapper};
use crate::frontend::hlsl::lower::{Lowerer, Place, Reach, Value};
use crate::frontend::hlsl::tree::{Function, FunctionId, Passing, Program};
use crate::frontend::hlsl::types::TypeId;
use crate::support::FastMap;
use crate::{Error, Result};

/// The type of each parameter and how it is passed, with a method's object first.
fn parameters<'p>(
    program: &'p Program,
    function: &'p Function,
) -> impl Iterator<Item = (TypeId, Passing)> + 'p {
    let this = function.this.map(|ty| (ty, Passing::InOut));
    this.into_iter()
        .chain(function.parameters.iter().map(|&id| (program[id].ty, program[id].passing())))
}

fn signature(program: &Program, function: &Function) -> Result<ExternalSignature> {
    let types = &program.types;
    let data = |ty| match types.has_objects(ty) {
        true => Err(Error::invalid(format!(
            "'{}' is exported or undefined, so it cannot take or return a '{}'",
            program.names.text(function.name),
            types.display(ty)
        ))),
        false => types.data_type(ty),
    };
    let describe = || {
        let parameters = parameters(program, function).map(|(ty, passing)| {
            // What a function leaves unwritten keeps its value, as in DXC.
            data(ty).map(if passing == Passing::In { Parameter::In } else { Parameter::InOut })
        });
        let result = (function.result != types.void).then(|| data(function.result)).transpose()?;
        let signature = ExternalSignature::new(parameters.collect::<Result<Vec<_>>>()?, result);
        Ok(if function.this.is_some() { signature.of_method() } else { signature })
    };
    describe().map_err(|error: Error| error.at(function.span))
}

/// The `[noinline]` functions that are not exported. One that takes or keeps an object is inlined.
pub(super) fn kept_local(
    program: &Program,
    reach: &Reach,
    taken: &[FunctionId],
) -> Vec<FunctionId> {
    let stays = |&id: &FunctionId| {
        let function = &program[id];
        Attributes(&function.attributes).has("noinline")
            && function.body.is_some()
            && !taken.contains(&id)
            && parameters(program, function).all(|(_, passing)| passing != Passing::Reference)
            && signature(program, function).is_ok()
            && Reach::of(program, &[id]).and_then(|it| SharedStatics::among(program, &it)).is_ok()
    };
    reach.functions.iter().copied().filter(stays).collect()
}

/// Calls stay calls if the function is undefined or `[noinline]`.
pub(super) fn declare_called(
    module: &mut ModuleBuilder,
    program: &Program,
    reach: &Reach,
    exported: &[(FunctionId, String)],
    local: &[FunctionId],
) -> Result<FastMap<FunctionId, ExternalFunction>> {
    let mut called = FastMap::default();
    for &id in reach.functions.iter().filter(|&&id| program[id].body.is_none()) {
        let (name, signature) = (mangled(program, &program[id]), signature(program, &program[id])?);
        called.insert(id, ExternalFunction::import(module, &name, signature));
    }
    for (id, name) in exported {
        let function = &program[*id];
        if Attributes(&function.attributes).has("noinline") {
            called
                .insert(*id, ExternalFunction::export(module, name, signature(program, function)?));
        }
    }
    for &id in local {
        let (name, signature) = (mangled(program, &program[id]), signature(program, &program[id])?);
        called.insert(id, ExternalFunction::no_inline(module, &name, signature));
    }
    Ok(called)
}

/// `None` for a function that is to be written in place of its call.
pub(crate) fn call_external(
    lowerer: &mut Lowerer<'_, '_>,
    id: FunctionId,
    this: Option<&Place>,
    places: &[Place],
) -> Option<Result<Value>> {
    let (f, program) = (lowerer.f, lowerer.program);
    let (import, function) = (lowerer.interface.shared.externals.get(&id)?, &program[id]);
    let arguments = parameters(program, function).zip(this.into_iter().chain(places));
    let arguments = arguments.map(|((ty, passing), place)| match place {
        Place::Data(place) => Ok((*place).into()),
        _ => {
            let value = lowerer.load(place, ty)?.data()?;
            Ok(if passing == Passing::In { value } else { f.variable_with(value).into() })
        }
    });
    Some(arguments.collect::<Result<Vec<_>>>().map(|arguments| {
        let result = f.call_external(import, arguments);
        if function.result == program.types.void { Value::Void } else { Value::Data(result) }
    }))
}

pub(super) fn write_export(
    module: &mut ModuleBuilder,
    unit: &Unit<'_>,
    id: FunctionId,
    name: &str,
) -> Result<()> {
    let external =
        ExternalFunction::export(module, name, signature(unit.program, &unit.program[id])?);
    write_body(module, unit, id, &external)
}

pub(super) fn write_body(
    module: &mut ModuleBuilder,
    unit: &Unit<'_>,
    id: FunctionId,
    external: &ExternalFunction,
) -> Result<()> {
    let (&Unit { program, options, .. }, interface) = (unit, Interface::new(unit));
    let function = &program[id];
    let f = Body::exported(module, external);
    wrapper::configure(&f, options);
    f.set_location(function.span);
    let mut lowerer = Lowerer::new(&f, program, options, &interface);
    lowerer.describe_function(id);
    lowerer.describe_globals();
    statics::start_export(&mut lowerer, Reach::of(program, &[id])?)?;

    let variables = function.parameters.iter().map(|&id| Some(&program[id]));
    let variables = function.this.map(|_| None).into_iter().chain(variables);
    let mut places = variables.enumerate().map(|(at, variable)| match variable {
        Some(it) if it.passing() == Passing::In && it.is_assigned => {
            Place::Data(f.variable_with(f.parameter(at)))
        }
        Some(it) if it.passing() == Passing::In && program.types.numeric(it.ty).is_none() => {
            Place::ConstData(f.parameter_place(at))
        }
        Some(it) if it.passing() == Passing::In => Place::Value(Value::Data(f.parameter(at))),
        _ => Place::Data(f.parameter_place(at)),
    });
    let this = function.this.and_then(|_| places.next());
    let result = lowerer.inline(id, this, places.collect())?;
    f.set_location(lowerer.end_of(id));
    f.end_exported(external, result.data().ok());
    f.finish()
}

/// Runs the initializers of the statics that exported functions use.
pub(super) fn write_constructor(
    module: &mut ModuleBuilder,
    unit: &Unit<'_>,
    path: &Path,
    reach: Reach,
) -> Result<()> {
    let (&Unit { program, options, .. }, interface) = (unit, Interface::new(unit));
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let file = file.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    let name = format!("_GLOBAL__sub_I_{file}");
    let f = Body::from(module.define_constructor(&name));
    wrapper::configure(&f, options);
    statics::start_entry(&mut Lowerer::new(&f, program, options, &interface), reach)?;
    f.finish()
}
