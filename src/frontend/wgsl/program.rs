//! A source that has been parsed, and the choice of one of its entries.

use std::sync::{Arc, Mutex};

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::{Module, valid};

use super::nesting::Depth;
use super::{locate, parse, shader, standalone};
use crate::frontend::Options;
use crate::frontend::vulkan::choices;
use crate::{Error, Result};

/// A parsed and validated source.
#[derive(Debug)]
pub(in crate::frontend) struct Program {
    depth: Depth,
    module: Module,
    info: valid::ModuleInfo,
    /// What the last constants made of all entries together, if that worked. Setting them for
    /// each entry in turn would take time quadratic in the source.
    specialized: Mutex<Option<(Constants, Option<Arc<Specialized>>)>>,
}

type Constants = Vec<(String, f64)>;

/// A module whose overrides have been replaced.
#[derive(Debug)]
struct Specialized {
    module: Module,
    info: valid::ModuleInfo,
}

impl Program {
    pub(in crate::frontend) fn parse(text: &str) -> Result<Self> {
        let depth = Depth::of(text)?;
        depth.run_naga(&|| {
            let module = parse::parse(text)?;
            let info = parse::validate(&module)?;
            Ok(Self { depth, module, info, specialized: Mutex::default() })
        })
    }

    pub(in crate::frontend) fn has_binding(&self, group: u32, binding: u32) -> bool {
        let wanted = Some(naga::ResourceBinding { group, binding });
        self.module.global_variables.iter().any(|(_, global)| global.binding == wanted)
    }

    pub(in crate::frontend) fn has_constant(&self, key: &str) -> bool {
        self.module.overrides.iter().any(|(_, constant)| is_named(constant, key))
    }

    /// The names of its entries, in the order of the source.
    pub(in crate::frontend) fn entries(&self) -> impl ExactSizeIterator<Item = &str> {
        self.module.entry_points.iter().map(|entry| entry.name.as_str())
    }

    /// Compiles the entry that the options name, or the only one.
    pub(in crate::frontend) fn compile(&self, options: &Options) -> Result<Vec<u8>> {
        let index = shader::find_entry(
            &self.module,
            options.stage.map(shader::naga_stage).transpose()?,
            options.entry.as_deref(),
        )?;
        let target = standalone::target(options);
        if self.module.overrides.is_empty() && options.constants.is_empty() {
            return shader::compile(&self.module, &self.info, index, &target);
        }
        if let Some(all) = self.all_specialized(options) {
            return shader::compile(&all.module, &all.info, index, &target);
        }
        // What is left of the module has this entry alone.
        let alone = self.specialize(Some(&self.module.entry_points[index]), options)?;
        shader::compile(&alone.module, &alone.info, 0, &target)
    }

    /// `None` if an override that only some entries use has no value.
    fn all_specialized(&self, options: &Options) -> Option<Arc<Specialized>> {
        let mut last =
            self.specialized.lock().ok().filter(|_| self.module.entry_points.len() > 1)?;
        last.take_if(|(constants, _)| *constants != options.constants);
        let specialize =
            || (options.constants.clone(), self.specialize(None, options).ok().map(Arc::new));
        last.get_or_insert_with(specialize).1.clone()
    }

    fn specialize(
        &self,
        entry: Option<&naga::EntryPoint>,
        options: &Options,
    ) -> Result<Specialized> {
        let constants: PipelineConstants = (options.constants.iter())
            .map(|(name, value)| (self.override_key(name), *value))
            .collect();
        let entry = entry.map(|entry| (entry.stage, entry.name.as_str()));
        self.depth.run_naga(&|| {
            let (module, info) = process_overrides(&self.module, &self.info, entry, &constants)
                .map_err(|error| self.override_error(&error))?;
            Ok(Specialized { module: module.into_owned(), info: info.into_owned() })
        })
    }

    /// naga knows an override that has an `@id` by that number alone. We take its name too.
    fn override_key(&self, name: &str) -> String {
        let mut overrides = self.module.overrides.iter();
        let named = overrides.find(|(_, constant)| constant.name.as_deref() == Some(name));
        named.and_then(|(_, constant)| constant.id).map_or(name.to_owned(), |id| id.to_string())
    }

    fn override_error(&self, error: &PipelineConstantError) -> Error {
        let overrides = &self.module.overrides;
        match error {
            PipelineConstantError::ValidationError(error) => parse::validation_error(error),
            PipelineConstantError::MissingValue(key) => {
                let found = overrides.iter().find(|(_, constant)| is_named(constant, key));
                let name = found.and_then(|(_, constant)| constant.name.as_ref()).unwrap_or(key);
                Error::invalid(format!("the override constant {name:?} has no value"))
                    .with_help("set it when compiling, or give it a default in the source")
                    .at(locate(
                        found.map(|(handle, _)| overrides.get_span(handle)).unwrap_or_default(),
                    ))
            }
            PipelineConstantError::NotFound(key) => {
                let names = overrides.iter().filter_map(|(_, constant)| constant.name.as_deref());
                Error::invalid(format!("the source has no override constant {key:?}"))
                    .with_help(choices(names))
            }
            _ => Error::invalid(format!("the override constants cannot be set: {error}")),
        }
    }
}

fn is_named(constant: &naga::Override, key: &str) -> bool {
    constant.name.as_deref() == Some(key) || constant.id.is_some_and(|id| id.to_string() == key)
}
