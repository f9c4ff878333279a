//! Libraries: several entries, functions that others can call, and subobjects.

mod functions;
mod mangle;
mod subobjects;

use std::path::Path;

pub(crate) use functions::call_external;
pub(super) use mangle::mangled_variable;

use self::mangle::mangled;
use super::attributes::Attributes;
use super::entry::{Shader, definitions};
use super::globals::Globals;
use super::statics::SharedStatics;
use super::{Shared, Unit, in_root_signature, rays, reporting, start_module, wrapper};
use crate::builder::ModuleBuilder;
use crate::container::root_signature::RootSignature;
use crate::frontend::hlsl::lower::Reach;
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{Function, FunctionId, Modifiers, Program};
use crate::info::{Exports, ShaderModel, StageMask, stages};
use crate::support::{FastMap, FastSet};
use crate::{Diagnostic, ModuleInfo, Result};

/// What a library offers, each under the name that the module has for it.
#[derive(Default)]
struct Contents {
    shaders: Vec<Shader>,
    functions: Vec<(FunctionId, String)>,
}

pub(super) fn build(
    program: &Program,
    options: &Options,
    path: &Path,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<ModuleBuilder> {
    let mut exports = Exports::parse(&options.exports)?;
    let mut info = ModuleInfo::library(options.model);
    let contents = reporting(diagnostics, |found| {
        info.subobjects = subobjects::all(program, options, found);
        let contents = Contents::of(program, options, &mut exports, found);
        exports.check(&contents.names(), found);
        contents
    })?;
    info.entries = contents.shaders.iter().map(|shader| shader.entry.clone()).collect();
    let mut module = start_module(info, options)?;

    let mut exported = Vec::from_iter(contents.functions.iter().map(|&(id, _)| id));
    let entries = contents.shaders.iter().flat_map(Shader::functions);
    let roots = Vec::from_iter(entries.chain(exported.iter().copied()));
    let reach = Reach::of(program, &roots)?;
    // They share statics with their callers, as exported functions do.
    let local = functions::kept_local(program, &reach, &roots);
    exported.extend(&local);
    let shared = Shared {
        globals: Globals::declare(&mut module, program, options, &reach)?,
        statics: match exported.is_empty() {
            true => SharedStatics::default(),
            false => SharedStatics::among(program, &Reach::of(program, &exported)?)?,
        },
        externals: functions::declare_called(
            &mut module,
            program,
            &reach,
            &contents.functions,
            &local,
        )?,
    };
    let unit = Unit { program, options, shared: shared.into() };

    // Hull shaders can have one patch-constant function.
    let mut written = FastSet::default();
    for shader in &contents.shaders {
        for (name, ports) in shader.named_functions().filter(|&(name, _)| written.insert(name)) {
            wrapper::write(&mut module, &unit, shader, name, ports)?;
        }
    }
    for (id, name) in &contents.functions {
        functions::write_export(&mut module, &unit, *id, name)?;
    }
    for id in &local {
        functions::write_body(&mut module, &unit, *id, &unit.shared.externals[id])?;
    }
    if unit.shared.statics.are_computed(program) {
        functions::write_constructor(&mut module, &unit, path, Reach::of(program, &exported)?)?;
    }
    let mut seen = FastSet::default();
    let types = program.variables.iter().map(|(_, variable)| variable.ty);
    rays::annotate_payloads(&mut module, program, options, types.filter(|&ty| seen.insert(ty)))?;
    Ok(module)
}

impl Contents {
    fn of(
        program: &Program,
        options: &Options,
        exports: &mut Exports,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut contents = Self::default();
        let mut entry_spans = FastMap::default();
        for (id, function) in definitions(program) {
            let Some(stage) = Attributes(&function.attributes).implied_stage() else { continue };
            if let Some(earlier) = entry_spans.insert(function.name, function.span) {
                let error = Diagnostic::error("entry", "a library has two entries of this name");
                diagnostics.push(error.at(function.span).with_label(earlier, "the other is here"));
            }
            let mut shader = Shader::describe(program, options, id, stage, diagnostics);
            shader.entry.root_signature = root_signature(function, options, diagnostics);
            if let (Some(hull), Some(ports)) = (&mut shader.entry.hull, &shader.patch_constants) {
                hull.patch_constant_function = mangled(program, &program[ports.function]);
            }
            // DXC exports an entry that `-exports` names as a plain function too.
            if stage.is_in(stages![VERTEX HULL DOMAIN PIXEL COMPUTE])
                && !options.exports.is_empty()
                && !options.exports_shaders_only
            {
                let names = exports.names_of(&mangled(program, function));
                contents.functions.extend(names.into_iter().map(|name| (id, name)));
            }
            let name = match stage.is_in(StageMask::RAY) {
                true => mangled(program, function),
                false => shader.entry.name.clone(),
            };
            for name in exports.names_of(&name) {
                shader.entry.name = name;
                contents.shaders.push(shader.clone());
            }
        }
        let entries = FastSet::from_iter(contents.shaders.iter().flat_map(Shader::functions));
        for (id, function) in program.functions.iter().filter(|(id, _)| !entries.contains(id)) {
            if is_exported(program, function, options) {
                let names = exports.names_of(&mangled(program, function));
                contents.functions.extend(names.into_iter().map(|name| (id, name)));
            }
        }
        contents
    }

    fn names(&self) -> Vec<&str> {
        let entries = self.shaders.iter().map(|shader| shader.entry.name.as_str());
        entries.chain(self.functions.iter().map(|(_, name)| name.as_str())).collect()
    }
}

/// With `-exports`, any function that it names can be exported.
fn is_exported(program: &Program, function: &Function, options: &Options) -> bool {
    let has_objects = |ty| program.types.has_objects(ty);
    let mut passed = function.parameters.iter().map(|&id| program[id].ty).chain([function.result]);
    let is_internal = function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
        || function.is_instance
        || function.this.is_some_and(has_objects)
        // It cannot be exported here, as it is by DXC, but the library's own code can call it.
        || (options.model == ShaderModel::OFFLINE && passed.any(has_objects));
    let is_visible = function.modifiers.contains(Modifiers::EXPORT)
        || (!is_internal && (options.exports_by_default || !options.exports.is_empty()));
    is_visible
        && function.body.is_some()
        && !options.exports_shaders_only
        && Attributes(&function.attributes).implied_stage().is_none()
}

fn root_signature(
    function: &Function,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<u8> {
    let Some((text, span)) = Attributes(&function.attributes).string("RootSignature") else {
        return Vec::new();
    };
    let bytes = RootSignature::from_text(text, options.root_signature_version)
        .and_then(|signature| signature.to_bytes());
    bytes
        .map_err(|error| diagnostics.extend(in_root_signature(&error, span).into_diagnostics()))
        .ok()
        // As in DXC: what reads older models does not know the tag.
        .filter(|_| options.has_model(7))
        .unwrap_or_default()
}
