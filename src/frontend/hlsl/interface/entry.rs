//! Finds a shader's entry and its stage, and describes it.

use super::attributes::{self, Attributes};
use super::flatten::flatten;
use super::ports::Ports;
use super::signature::Signatures;
use super::{nodes, properties, rays};
use crate::frontend::hlsl::lower::Reach;
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{
    Function, FunctionId, Modifiers, Passing, Program, Storage, VariableId,
};
use crate::frontend::hlsl::types::ObjectKind;
use crate::info::{Entry, SemanticKind, ShaderStage, StageMask};
use crate::{Diagnostic, Error, Result};

/// An entry, and what stands behind each parameter of its functions.
#[derive(Clone)]
pub(super) struct Shader {
    pub(super) entry: Entry,
    pub(super) main: Ports,
    pub(super) patch_constants: Option<Ports>,
}

impl Shader {
    pub(super) fn describe(
        program: &Program,
        options: &Options,
        function: FunctionId,
        stage: ShaderStage,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut entry = properties::describe(program, options, function, stage, diagnostics);
        if stage.is_in(StageMask::RAY) {
            let main = rays::describe(program, function, &mut entry, diagnostics);
            return Self { entry, main, patch_constants: None };
        }
        if stage == ShaderStage::Node {
            entry.node = Some(nodes::describe(program, &program[function], diagnostics).into());
        }
        let patch_function = (stage == ShaderStage::Hull)
            .then(|| patch_constant_function(program, function, diagnostics))
            .flatten();
        if let Some(id) = patch_function {
            check_pairing(program, function, id, &entry, diagnostics);
        }
        let mut signatures = Signatures::new(program, options, &mut entry, diagnostics);
        let main = signatures.add_entry(function);
        let patch_constants = patch_function.map(|id| signatures.add_patch_constant_function(id));
        Self { entry, main, patch_constants }
    }

    /// Its functions, with the names that the module has for them.
    pub(super) fn named_functions(&self) -> impl Iterator<Item = (&String, &Ports)> {
        let patch_name = self.entry.hull.as_ref().map(|hull| &hull.patch_constant_function);
        let patch_constants = patch_name.zip(self.patch_constants.as_ref());
        patch_constants.into_iter().chain([(&self.entry.name, &self.main)])
    }

    pub(super) fn functions(&self) -> Vec<FunctionId> {
        self.named_functions().map(|(_, ports)| ports.function).collect()
    }
}

/// The functions that could be an entry: defined, and no method or template.
pub(super) fn definitions(program: &Program) -> impl Iterator<Item = (FunctionId, &Function)> {
    program
        .functions
        .iter()
        .filter(|(_, it)| it.body.is_some() && it.this.is_none() && !it.is_instance)
}

fn named<'p>(
    program: &'p Program,
    name: &'p str,
) -> impl Iterator<Item = (FunctionId, &'p Function)> {
    definitions(program).filter(move |(_, function)| program.names.text(function.name) == name)
}

pub(super) fn find(program: &Program, options: &Options) -> Result<(FunctionId, ShaderStage)> {
    let name = match &options.entry {
        Some(name) => name,
        None => default_name(program, options.stage)?,
    };
    let mut found = named(program, name).filter(|(_, function)| function.qualifier.is_none());
    let Some((id, function)) = found.next() else {
        let error = Error::from(Diagnostic::error(
            "no-entry",
            format!("the entry point '{name}' is not defined"),
        ));
        return Err(match list(program, &marked(program, None)) {
            names if names.is_empty() => error,
            names => error.with_help(format!("the source's entry points are {names}")),
        });
    };
    if let Some((_, other)) = found.next() {
        let error = Diagnostic::error("entry", format!("the entry point '{name}' is overloaded"));
        return Err(error
            .at(other.span)
            .with_label(function.span, "it is also defined here")
            .into());
    }
    let attributes = Attributes(&function.attributes);
    match (options.stage.or_else(|| implied_stage(program, function)), attributes.stage()) {
        (Some(stage), Some(stated)) if stage != stated => {
            let span = attributes.get("shader").map_or(function.span, |it| it.span);
            let message =
                format!("'{name}' is a {stated} shader, but a {stage} shader is asked for");
            Err(attributes::error(span, message).into())
        }
        (Some(stage), _) if stage.profile_prefix().is_some() => Ok((id, stage)),
        (Some(stage), _) => {
            Err(Error::invalid(format!("a {stage} shader can only be in a library"))
                .at(function.span))
        }
        (None, _) => Err(Error::invalid(format!("nothing says what stage '{name}' is for"))
            .with_help("name the stage, or mark the function as in [shader(\"vertex\")]")
            .at(function.span)),
    }
}

/// `main`, or else the only function that looks like an entry.
fn default_name(program: &Program, stage: Option<ShaderStage>) -> Result<&str> {
    if named(program, "main").next().is_some() {
        return Ok("main");
    }
    match marked(program, stage)[..] {
        [] => Ok("main"),
        [only] => Ok(program.names.text(only.name)),
        ref several => Err(Error::invalid("the source has several entry points")
            .with_help(format!("choose one of {}", list(program, several)))),
    }
}

fn marked(program: &Program, stage: Option<ShaderStage>) -> Vec<&Function> {
    let functions = definitions(program).map(|(_, function)| function);
    let is_marked = |function: &&Function| {
        implied_stage(program, function).is_some_and(|it| stage.is_none_or(|stage| stage == it))
    };
    functions.filter(is_marked).collect()
}

fn list(program: &Program, functions: &[&Function]) -> String {
    let names = functions.iter().map(|it| format!("'{}'", program.names.text(it.name)));
    Vec::from_iter(names).join(", ")
}

/// The stage that a function's attributes, or else the semantics of its outputs, point to.
fn implied_stage(program: &Program, function: &Function) -> Option<ShaderStage> {
    let attributes = Attributes(&function.attributes);
    attributes.implied_stage().or_else(|| {
        if attributes.has("outputtopology") {
            return Some(ShaderStage::Mesh);
        }
        if attributes.has("numthreads") {
            let mut calls = program.intrinsic_calls.iter();
            let dispatches = calls.any(|(_, call)| call.id.name() == "DispatchMesh")
                && !definitions(program).any(|(_, other)| is_other_compute(function, other));
            return Some(if dispatches {
                ShaderStage::Amplification
            } else {
                ShaderStage::Compute
            });
        }
        output_kinds(program, function).into_iter().find_map(|kind| match kind {
            SemanticKind::Position => Some(ShaderStage::Vertex),
            _ => (kind == SemanticKind::Target || kind.is_depth()).then_some(ShaderStage::Pixel),
        })
    })
}

/// Whether another function than `function` could be the one that calls `DispatchMesh`.
fn is_other_compute(function: &Function, other: &Function) -> bool {
    let attributes = Attributes(&other.attributes);
    !std::ptr::eq(function, other)
        && attributes.has("numthreads")
        && !attributes.has("outputtopology")
}

fn output_kinds(program: &Program, function: &Function) -> Vec<SemanticKind> {
    let parameters = function.parameters.iter().map(|&id| &program[id]);
    let outputs = parameters
        .filter(|it| matches!(it.storage, Storage::Parameter(Passing::Out | Passing::InOut)))
        .map(|it| (it.ty, &it.annotations))
        .chain([(function.result, &function.annotations)]);
    let leaves = outputs.flat_map(|(ty, annotations)| {
        flatten(program, ty, annotations, Modifiers::empty(), function.span).unwrap_or_default()
    });
    leaves.filter_map(|leaf| leaf.semantic).map(|it| SemanticKind::of(&it.name)).collect()
}

/// Among the functions of the name that a hull shader gives, the last that writes factors.
fn patch_constant_function(
    program: &Program,
    entry: FunctionId,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<FunctionId> {
    let (name, span) = Attributes(&program[entry].attributes).string("patchconstantfunc")?;
    let writes_factors = |function: &Function| {
        let is_stream = |&id: &VariableId| {
            let object = program.types.object(program[id].ty);
            object.is_some_and(|object| matches!(object.kind, ObjectKind::Stream(_)))
        };
        !function.parameters.iter().any(is_stream)
            && output_kinds(program, function).contains(&SemanticKind::TessFactor)
    };
    let found = named(program, name).filter(|&(id, it)| id != entry && writes_factors(it)).last();
    if found.is_none() {
        let message = match named(program, name).next() {
            Some(_) => format!("the patch-constant function '{name}' has no SV_TessFactor output"),
            None => format!("the patch-constant function '{name}' is not defined"),
        };
        diagnostics.push(attributes::error(span, message));
    }
    found.map(|(id, _)| id)
}

/// A hull shader and its patch-constant function see the same patches, and run apart.
fn check_pairing(
    program: &Program,
    main: FunctionId,
    patch_function: FunctionId,
    entry: &Entry,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut error = |span, message| diagnostics.push(Diagnostic::error("entry", message).at(span));
    for (caller, callee) in [(main, patch_function), (patch_function, main)] {
        if Reach::of(program, &[caller]).is_ok_and(|reach| reach.functions.contains(&callee)) {
            let message = "a hull shader and its patch-constant function cannot call each other";
            error(program[caller].span, message.into());
        }
    }
    let Some(hull) = &entry.hull else { return };
    for parameter in program[patch_function].parameters.iter().map(|&id| &program[id]) {
        let Some(patch) = program.types.object(parameter.ty) else { continue };
        let points = match patch.kind {
            ObjectKind::InputPatch => hull.input_control_points,
            ObjectKind::OutputPatch => hull.output_control_points,
            _ => continue,
        };
        if patch.numbers[0] != points {
            error(parameter.span, format!("the hull shader's patch has {points} control points"));
        }
    }
}
