//! Links libraries into a shader or into another library.
//!
//! `library` reads each input. `import` copies what the entry or the `exports` reach into a new
//! module, and resolves symbols by name. Once calls are inlined, `resources` merges resources by
//! name, and has each handle made in the way that the target makes them. The usual passes then run.

mod constructors;
mod exports;
mod forwarding;
mod group_shared;
mod handles;
mod import;
mod library;
mod older_models;
mod operations;
mod resources;
mod vector_casts;

use super::{Choices, ContainerBuilder, lower_with};
use crate::dxil::metadata;
use crate::info::{
    Behavior, ComponentType, Entry, Exports, SemanticKind, ShaderFlags, ShaderModel, ShaderStage,
    ValidatorVersion, unmangled,
};
use crate::ir::{FunctionId, Module};
use crate::passes::{self, Passes, ResourceRules};
use crate::support::terminal::joined;
use crate::{Error, ModuleInfo, Result, validate};
use exports::Offered;
use import::Importer;
use library::Library;
use operations::Operations;

/// Links DXIL libraries, DXC's or dxpack's, into a shader or a library. The result is optimised,
/// validated and signed.
///
/// ```no_run
/// let (lighting, material) = (std::fs::read("lighting.dxil")?, std::fs::read("material.dxil")?);
/// let shader = dxpack::Linker::new()
///     .library("lighting.dxil", &lighting)
///     .library("material.dxil", &material)
///     .entry("main")
///     .finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Linker<'a> {
    libraries: Vec<(&'a str, &'a [u8])>,
    entry: Option<&'a str>,
    stage: Option<ShaderStage>,
    exports: Vec<String>,
    exports_only_shaders: bool,
    auto_binding_space: Option<u32>,
    shader_model: Option<ShaderModel>,
    validator: Option<ValidatorVersion>,
}

impl<'a> Linker<'a> {
    /// With no libraries yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a library's container. Only messages use its name.
    pub fn library(mut self, name: &'a str, container: &'a [u8]) -> Self {
        self.libraries.push((name, container));
        self
    }

    /// Makes a shader of this entry. Without one, the result is a library of all that the
    /// libraries export, in which a function that none defines stays an import.
    pub fn entry(self, name: &'a str) -> Self {
        Self { entry: Some(name), ..self }
    }

    /// Refuses an entry of any other stage.
    pub fn stage(self, stage: ShaderStage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// Keeps only these in a library, as DXC's `-exports` does: `function` or `name,other=function`,
    /// with `;` between several. Each call adds to the list.
    pub fn exports(mut self, list: &str) -> Self {
        self.exports.push(list.into());
        self
    }

    /// Whether a library keeps only its entries.
    pub fn export_only_shaders(self, only_shaders: bool) -> Self {
        Self { exports_only_shaders: only_shaders, ..self }
    }

    /// The space for resources that state none. Without it a shader takes space 0, and a library
    /// assigns no registers.
    pub fn auto_binding_space(self, space: u32) -> Self {
        Self { auto_binding_space: Some(space), ..self }
    }

    /// By default it is the latest of the libraries'.
    pub fn shader_model(self, model: ShaderModel) -> Self {
        Self { shader_model: Some(model), ..self }
    }

    /// By default it is that of [`ModuleInfo::new`].
    pub fn validator(self, version: ValidatorVersion) -> Self {
        Self { validator: Some(version), ..self }
    }

    /// Returns the container.
    ///
    /// # Errors
    ///
    /// If a symbol is missing or defined twice, if two libraries disagree on a function's type or
    /// on a resource, or if the result breaks a rule of DXIL.
    pub fn finish(self) -> Result<Vec<u8>> {
        let read = |&(name, bytes): &(&'a str, &[u8])| {
            Library::read(name, bytes).map_err(|error| error.within(name))
        };
        let libraries = self.libraries.iter().map(read).collect::<Result<Vec<_>>>()?;
        let (mut module, mut info) = self.start(&libraries)?;
        let mut importer = Importer::new(&libraries, &mut module, info.is_library());
        let (imported, entries) = if let Some(name) = self.entry {
            let entries = self.import_entry(&libraries, &mut importer, &mut info, name)?;
            let imported = importer.finish()?;
            constructors::call_from(&mut module, &imported, &entries);
            (imported, entries)
        } else {
            let (exports, only_shaders) =
                (Exports::parse(&self.exports)?, self.exports_only_shaders);
            let offered =
                Offered::import(&libraries, &mut importer, &mut info, exports, only_shaders)?;
            let imported = importer.finish()?;
            constructors::call_from(&mut module, &imported, &offered.entries);
            if offered.has_functions {
                constructors::list(&mut module, &imported);
            }
            offered.publish(&mut module);
            (imported, Vec::new())
        };
        let functions = passes::inline_linked(&mut module, &entries, info.is_library())?;
        let symbols = resources::merge(&libraries, &imported, &functions, &mut module, &mut info)?;
        let mut operations = Operations::new(info.flags);
        for &function in &functions {
            vector_casts::expand(&mut module, function);
            older_models::downgrade(&mut module, &mut operations, function, info.shader_model)?;
        }
        adapt_entries(&mut info);
        match info.is_library() {
            true => passes::flatten_for_library(&mut module, &functions)?,
            false => passes::scalarize(&mut module, &functions)?,
        }
        metadata::annotate_functions(&mut module);

        let resources = ResourceRules { remove_unused: true, reserve_unused: false };
        let choices = Choices { may_alias: false, passes: Passes::Optimize, resources };
        lower_with(&mut module, &mut info, &symbols, choices)?;
        if info.validator() != ValidatorVersion::UNVALIDATED {
            validate::module(&module)?.into_result()?;
        }
        let bitcode = module.to_bitcode()?;
        let reflection = metadata::reflection::describe(&info, Some(&module))?;
        ContainerBuilder::new(&info, &bitcode)
            .skip_validation()
            .given_reflection(Some(&reflection))
            .finish()
    }

    /// An empty module and its description.
    fn start(&self, libraries: &[Library<'_>]) -> Result<(Module, ModuleInfo)> {
        let first =
            libraries.first().ok_or_else(|| Error::invalid("there is no library to link"))?;
        if let Some(other) =
            libraries.iter().find(|it| it.has_16_bit_types != first.has_16_bit_types)
        {
            let message = format!("only one of {} and {} has 16-bit types", first.name, other.name);
            return Err(Error::invalid(message)
                .with_help("compile both with -enable-16bit-types, or neither"));
        }
        if self.entry.is_some() && (!self.exports.is_empty() || self.exports_only_shaders) {
            return Err(
                Error::invalid("a shader has no exports").with_help("link without an entry")
            );
        }
        let models = libraries.iter().map(|library| library.analysis.info.shader_model);
        let model =
            self.shader_model.or(models.filter(|&model| model != ShaderModel::OFFLINE).max());
        let model = model.ok_or_else(|| {
            Error::invalid("libraries of lib_6_x do not say which shader model to link for")
        })?;
        let mut info = ModuleInfo::library(model);
        info.validator_version = self.validator.or(info.validator_version);
        info.auto_binding_space = self.auto_binding_space;
        info.flags.set(ShaderFlags::NATIVE_LOW_PRECISION, first.has_16_bit_types);
        let are_all_bound =
            |it: &Library<'_>| it.analysis.info.flags.contains(ShaderFlags::ALL_RESOURCES_BOUND);
        info.flags.set(ShaderFlags::ALL_RESOURCES_BOUND, libraries.iter().all(are_all_bound));
        if self.entry.is_some() {
            // The entry's own stage replaces it.
            info.profile = ShaderStage::Compute;
        }
        Ok((Module::empty(), info))
    }

    /// Returns the entry's function, and a hull shader's patch-constant function.
    fn import_entry(
        &self,
        libraries: &[Library<'_>],
        importer: &mut Importer<'_>,
        info: &mut ModuleInfo,
        name: &str,
    ) -> Result<Vec<FunctionId>> {
        let all = || {
            libraries
                .iter()
                .enumerate()
                .flat_map(|(at, it)| it.entries().map(move |entry| (at, entry)))
        };
        let Some((library, (entry, function))) =
            all().find(|(_, (entry, _))| unmangled(&entry.name) == name)
        else {
            let names = joined(libraries.iter().map(|library| library.name), ", ");
            let error = Error::invalid(format!("there is no entry {name:?} in {names}"));
            return Err(
                error.with_help("give the function an attribute such as [shader(\"pixel\")]")
            );
        };
        if let Some(stage) = self.stage.filter(|&stage| stage != entry.stage) {
            return Err(Error::invalid(format!(
                "{name:?} is a {} shader, not a {stage} shader",
                entry.stage
            )));
        }
        if !is_standalone(entry.stage) {
            let error = Error::invalid(format!(
                "{name:?} is a {} shader, which only a library can hold",
                entry.stage
            ));
            return Err(error.with_help("link without an entry"));
        }
        let functions = [function].into_iter().chain(libraries[library].patch_function(entry));
        let functions =
            functions.map(|it| importer.function(library, it)).collect::<Result<_>>()?;
        let mut entry = Entry { dependencies: None, ..entry.clone() };
        info.profile = entry.stage;
        info.flags |= std::mem::take(&mut entry.flags);
        info.root_signature = std::mem::take(&mut entry.root_signature);
        info.entries.push(entry);
        info.pack_signatures()?;
        Ok(functions)
    }
}

/// Undoes what `lib_6_x` has from being for the newest model, and for no validator.
fn adapt_entries(info: &mut ModuleInfo) {
    let has_limits = info.shader_model >= ShaderModel::new(6, 10);
    let has_no_booleans = info.validator().has(Behavior::TypedBooleans);
    for entry in &mut info.entries {
        entry.group_shared_limit = entry.group_shared_limit.filter(|_| has_limits);
        let elements =
            entry.inputs.iter_mut().chain(&mut entry.outputs).chain(&mut entry.patch_constants);
        for element in elements.filter(|it| {
            has_no_booleans
                && it.component_type == ComponentType::Bool
                && it.kind != SemanticKind::CullPrimitive
        }) {
            element.component_type = ComponentType::U32;
        }
    }
}

fn is_standalone(stage: ShaderStage) -> bool {
    use ShaderStage::{Amplification, Compute, Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    matches!(stage, Vertex | Hull | Domain | Geometry | Pixel | Compute | Amplification | Mesh)
}
