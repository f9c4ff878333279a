//! The code around an entry's body: it reads the inputs, and writes the outputs at the end.

use super::attributes::Attributes;
use super::entry::Shader;
use super::ports::{ClipPlanes, Parameter, Port, Ports};
use super::{Interface, Unit, statics};
use crate::builder::ModuleBuilder;
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::frontend::hlsl::intrinsics::ObjectValue;
use crate::frontend::hlsl::lower::{Lowerer, Place, Reach, Value};
use crate::frontend::hlsl::options::{DenormalMode, Options};
use crate::frontend::hlsl::tree::Variable;
use crate::info::{ScalarType, ShaderStage, StageMask};
use crate::{Error, Result};

/// Writes the entry's function, or a hull shader's patch-constant function, under this name.
pub(super) fn write(
    module: &mut ModuleBuilder,
    unit: &Unit<'_>,
    shader: &Shader,
    name: &str,
    ports: &Ports,
) -> Result<()> {
    let (&Unit { program, options, .. }, entry) = (unit, &shader.entry);
    let function = &program[ports.function];
    let interface = Interface {
        partitioning: entry.hull.as_ref().map(|hull| hull.partitioning),
        streams: ports.streams.clone(),
        ..Interface::new(unit)
    };
    let f = if entry.stage.is_in(StageMask::RAY) {
        let types = function.parameters.iter().map(|&id| program.types.data_type(program[id].ty));
        Body::ray_entry(module, name, &types.collect::<Result<Vec<_>>>()?)
    } else {
        Body::entry(module, name)
    };
    configure(&f, options);
    if Attributes(&function.attributes).has("waveopsincludehelperlanes")
        && entry.stage == ShaderStage::Pixel
        && options.has_model(7)
    {
        f.set_attribute("waveops-include-helper-lanes", "");
    }
    f.set_location(function.span);
    let mut lowerer = Lowerer::new(&f, program, options, &interface);
    lowerer.describe_function(ports.function);
    lowerer.describe_globals();
    statics::start_entry(&mut lowerer, Reach::of(program, &[ports.function])?)?;
    run(&mut lowerer, ports)?;
    f.finish()
}

/// What the options say of every function.
pub(super) fn configure(f: &Body<'_>, options: &Options) {
    f.set_precise(options.is_precise);
    if let Some(mode) = options.denormals {
        let value = match mode {
            DenormalMode::Any => "any",
            DenormalMode::Preserve => "preserve",
            DenormalMode::FlushToZero => "ftz",
        };
        f.set_attribute("fp32-denorm-mode", value);
    }
}

fn run(lowerer: &mut Lowerer<'_, '_>, ports: &Ports) -> Result<()> {
    let (f, program) = (lowerer.f, lowerer.program);
    let function = &program[ports.function];
    // Outputs cannot be read, so they wait in variables. An array that is never read need not.
    let direct = function.parameters.iter().zip(&ports.parameters).map(|(&id, parameter)| {
        let Parameter::Data { input, output: Some(port) } = parameter else { return None };
        let is_array = input.is_none() && ports.clip_planes.is_none() && port.ty.has_arrays();
        (port.access.has_vertices() || is_array && program.is_only_assigned(id)).then_some(port)
    });
    let direct = Vec::from_iter(direct);
    let variables = function.parameters.iter().map(|&id| &program[id]);
    let places =
        variables.zip(&ports.parameters).zip(&direct).map(|((variable, parameter), direct)| {
            f.set_location(variable.span);
            match direct {
                Some(port) => Ok(Place::Data(port.place(f))),
                None => {
                    argument(lowerer, variable, parameter).map_err(|error| error.at(variable.span))
                }
            }
        });
    let places = places.collect::<Result<Vec<_>>>()?;
    f.set_location(function.span);
    let result = lowerer.inline(ports.function, None, places.clone())?;
    f.set_location(lowerer.end_of(ports.function));

    let mut outputs = Vec::new();
    if let Some(port) = &ports.result {
        outputs.push((port, result.data()?));
    }
    for ((parameter, place), direct) in ports.parameters.iter().zip(places).zip(direct) {
        if let (Parameter::Data { output: Some(port), .. }, None) = (parameter, direct) {
            outputs.push((port, f.load(place.data()?)));
        }
    }
    outputs.iter().for_each(|&(port, value)| f.store(port.place(f), value));
    ports.clip_planes.as_ref().map_or(Ok(()), |planes| clip(lowerer, planes, &outputs))
}

fn argument(
    lowerer: &mut Lowerer<'_, '_>,
    variable: &Variable,
    parameter: &Parameter,
) -> Result<Place> {
    let f = lowerer.f;
    let object = |object| Ok(Place::Value(Value::Object(object)));
    let input = match parameter {
        Parameter::Stream(stream) => return object(ObjectValue::Stream(*stream)),
        Parameter::NodeInput => return object(ObjectValue::Records(f.node_input())),
        Parameter::NodeOutput { position, is_array: true } => {
            return object(ObjectValue::NodeOutputs(*position));
        }
        Parameter::NodeOutput { position, .. } => {
            return object(ObjectValue::NodeOutput(f.node_output(*position)));
        }
        Parameter::RayObject(0) => return Ok(Place::Data(f.parameter_place(0))),
        Parameter::RayObject(position) if !variable.is_assigned => {
            return Ok(Place::ConstData(f.parameter_place(*position)));
        }
        Parameter::RayObject(position) => f.parameter_place(*position),

        Parameter::Data { input: None, .. } => return lowerer.variable(variable.ty),
        Parameter::Data { input: Some(port), output: None } if !variable.is_assigned => {
            // An array is read where it is used, since its index may be known only there.
            let place = port.place(f);
            return Ok(match port.ty.has_arrays() {
                true => Place::ConstData(place),
                false => Place::Value(Value::Data(f.load(place))),
            });
        }
        Parameter::Data { input: Some(port), .. } => port.place(f),
        Parameter::MeshPayload => {
            let payload = f.mesh_payload(lowerer.program.types.data_type(variable.ty)?);
            if !variable.is_assigned {
                return Ok(Place::ConstData(payload));
            }
            payload
        }
    };
    Ok(Place::Data(f.variable_with(input)))
}

/// Writes the position's distance from each plane.
fn clip(
    lowerer: &mut Lowerer<'_, '_>,
    planes: &ClipPlanes,
    outputs: &[(&Port, Expr)],
) -> Result<()> {
    let f = lowerer.f;
    let position =
        outputs.iter().find_map(|(port, value)| port.part_for(f, *value, planes.position));
    let position = position.ok_or_else(|| Error::invalid("SV_Position cannot be in an array"))?;
    for (plane, port) in &planes.planes {
        let vectors = [position, lowerer.value(*plane)?.data()?];
        let distance =
            f.intrinsic(Intrinsic::Dot, vectors.map(|it| f.convert(it, ScalarType::F32)));
        f.store(port.place(f), distance);
    }
    Ok(())
}
