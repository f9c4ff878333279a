//! All that an engine sees of a shader: its entry, signatures, resources and buffer layouts.
//!
//! [`check`] reports the errors that any declaration can have, reached or not. [`build`] then
//! describes the entry (`entry`, `properties`, `signature`), declares what it reaches (`globals`,
//! `views`, `layout`), and writes the code around its body (`wrapper`). `library` does the same for
//! each entry and exported function of a library.

mod attributes;
mod declarations;
mod entry;
mod flatten;
mod globals;
mod layout;
mod library;
mod names;
mod nodes;
mod ports;
mod properties;
mod rays;
mod registers;
mod semantics;
mod signature;
mod statics;
mod views;
mod wrapper;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

pub(crate) use attributes::attribute_name;
pub(crate) use declarations::check;
pub(crate) use library::call_external;
pub(crate) use views::view;

use self::attributes::Attributes;
use self::entry::Shader;
use self::globals::Globals;
use self::ports::Port;
use super::lower::{Place, Reach};
use super::options::{HlslVersion, Optimization, Options};
use super::tree::{FunctionId, Program, VariableId};
use crate::builder::ModuleBuilder;
use crate::builder::high::{Body, Expr, ExternalFunction};
use crate::info::{Partitioning, ShaderFlags, ShaderStage};
use crate::support::FastMap;
use crate::support::wire::index;
use crate::{Diagnostic, Error, ErrorKind, ModuleInfo, Result, Span};

/// A module with all its code and settings, which is yet to be finished.
pub(crate) struct Built {
    pub(crate) module: ModuleBuilder,
    /// The text of the entry's `[RootSignature]`.
    pub(crate) root_signature: Option<(String, Span)>,
    /// The entry, for errors about the whole shader.
    pub(crate) span: Span,
}

/// What is being compiled.
struct Unit<'a> {
    program: &'a Program,
    options: &'a Options,
    shared: Rc<Shared>,
}

/// What the functions of a module have in common.
#[derive(Default)]
struct Shared {
    globals: Globals,
    statics: statics::SharedStatics,
    /// The functions that a library calls and does not write in place.
    externals: FastMap<FunctionId, ExternalFunction>,
}

/// What the code of one function needs to know of the shader around it.
#[derive(Default)]
pub(crate) struct Interface {
    shared: Rc<Shared>,
    partitioning: Option<Partitioning>,
    /// The outputs of each of a geometry shader's streams.
    streams: Vec<Port>,
    /// The globals that the function has used so far.
    places: RefCell<FastMap<VariableId, Place>>,
}

impl Interface {
    fn new(unit: &Unit<'_>) -> Self {
        let shared = Rc::clone(&unit.shared);
        Self { shared, partitioning: None, streams: Vec::new(), places: RefCell::default() }
    }

    /// The place of a uniform or group-shared global. It is good anywhere in the function.
    pub(crate) fn global(
        &self,
        f: &Body<'_>,
        program: &Program,
        variable: VariableId,
    ) -> Result<Place> {
        if let Some(place) = self.places.borrow().get(&variable) {
            return Ok(place.clone());
        }
        let place = self.shared.globals.place(f, program, variable)?;
        self.places.borrow_mut().insert(variable, place.clone());
        Ok(place)
    }

    /// Writes a vertex to the outputs of a geometry shader's stream, and emits it.
    pub(crate) fn append(&self, f: &Body<'_>, stream: u32, vertex: Expr) -> Result<()> {
        let port = self.streams.get(index(stream));
        let port = port.ok_or_else(|| Error::invalid("only a geometry shader has streams"))?;
        f.store(port.place(f), vertex);
        f.emit_vertex(stream);
        Ok(())
    }

    /// How a hull shader's tessellation factors are rounded.
    pub(crate) fn partitioning(&self) -> Option<Partitioning> {
        self.partitioning
    }
}

/// Writes the shader or library that the options ask for. Warnings go to `diagnostics`.
pub(crate) fn build(
    program: &Program,
    options: &Options,
    path: &Path,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Built> {
    if options.stage == Some(ShaderStage::Library) {
        let module = library::build(program, options, path, diagnostics)?;
        return Ok(Built { module, root_signature: None, span: Span::NONE });
    }
    let (function, stage) = entry::find(program, options)?;
    let shader =
        reporting(diagnostics, |found| Shader::describe(program, options, function, stage, found))?;

    let mut entry = shader.entry.clone();
    let flags = std::mem::take(&mut entry.flags);
    let mut module =
        start_module(ModuleInfo::new(options.model, entry).with_flags(flags), options)?;
    let reach = Reach::of(program, &shader.functions())?;
    let globals = Globals::declare(&mut module, program, options, &reach)?;
    let shared = Shared { globals, statics: Default::default(), externals: FastMap::default() };
    let unit = Unit { program, options, shared: shared.into() };
    for (name, ports) in shader.named_functions() {
        wrapper::write(&mut module, &unit, &shader, name, ports)?;
    }

    let function = &program[function];
    let root_signature = Attributes(&function.attributes).string("RootSignature");
    let root_signature = root_signature.map(|(text, span)| (text.into(), span));
    Ok(Built { module, root_signature, span: function.span })
}

/// Moves an error to the string of a root signature. Its own place is within that, which is no file.
pub(crate) fn in_root_signature(error: &Error, string: Span) -> Error {
    let located =
        Error::new(error.kind(), format!("root signature: {}", error.message())).at(string);
    error.help().into_iter().fold(located, Error::with_help)
}

/// Runs a step that can find several errors, and fails with all of them.
fn reporting<T>(
    warnings: &mut Vec<Diagnostic>,
    step: impl FnOnce(&mut Vec<Diagnostic>) -> T,
) -> Result<T> {
    let mut found = Vec::new();
    let result = step(&mut found);
    if found.iter().any(Diagnostic::is_error) {
        return Err(Error::listing(ErrorKind::Invalid, found));
    }
    warnings.append(&mut found);
    Ok(result)
}

fn start_module(mut info: ModuleInfo, options: &Options) -> Result<ModuleBuilder> {
    info.validator_version = options.validator.or(info.validator_version);
    info.auto_binding_space = options.auto_binding_space;
    info.flags.set(ShaderFlags::NATIVE_LOW_PRECISION, options.has_16_bit_types);
    info.flags
        .set(ShaderFlags::DISABLE_OPTIMIZATIONS, options.optimization == Optimization::Disabled);
    info.flags.set(ShaderFlags::ALL_RESOURCES_BOUND, options.all_resources_bound);
    if options.packs_tightly {
        info.pack_signatures_tightly()?;
    }
    let mut module = ModuleBuilder::new(info);
    if options.has_debug_info {
        module.record_variables();
    }
    module.set_legalize(true);
    module.set_optimize(options.optimization == Optimization::Full);
    module.set_validate(options.validates);
    module.set_may_alias(options.resources_may_alias);
    module.set_remove_unused_resources(!options.keeps_unused_resources);
    module.set_reserve_unused_registers(options.reserves_unused_registers);
    module.set_reflection(true);
    if options.version == HlslVersion::V2016 {
        module.tolerate_failed_unrolling();
    }
    module.make_comparisons_fast();
    module.strip_resource_names();
    module.set_check_availability(false);
    Ok(module)
}
