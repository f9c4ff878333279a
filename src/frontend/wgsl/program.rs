//! A source that has been parsed, and the choice of one of its entries.

use std::borrow::Cow;

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::{Module, valid};

use super::failure::{Failure, Result};
use super::nesting::Depth;
use super::{parse, shader, standalone};
use crate::frontend::{Options, Source};

/// A parsed and validated source, whose entries can be compiled one by one, on any thread.
#[derive(Debug)]
pub(in crate::frontend) struct Program<'a> {
    text: Option<&'a str>,
    depth: Depth,
    module: Module,
    info: valid::ModuleInfo,
}

impl<'a> Program<'a> {
    /// Parses and validates a source.
    pub(in crate::frontend) fn parse(source: Source<'a>) -> crate::Result<Self> {
        let text = source.text();
        let program = parse::measure(source).and_then(|depth| {
            depth.run_naga(&|| {
                let module = parse::parse(source)?;
                let info = parse::validate(&module)?;
                Ok(Self { text, depth, module, info })
            })
        });
        program.map_err(|failure| failure.into_error(text))
    }

    /// The names of its entries, in the order of the source.
    pub(in crate::frontend) fn entries(&self) -> impl ExactSizeIterator<Item = &str> {
        self.module.entry_points.iter().map(|entry| entry.name.as_str())
    }

    /// Compiles the entry that the options name, or the only one.
    pub(in crate::frontend) fn compile(&self, options: &Options) -> crate::Result<Vec<u8>> {
        self.compile_entry(options).map_err(|failure| failure.into_error(self.text))
    }

    fn compile_entry(&self, options: &Options) -> Result<Vec<u8>> {
        let index = shader::find_entry(&self.module, None, options.entry.as_deref())?;
        if self.module.overrides.is_empty() && options.constants.is_empty() {
            return shader::compile(&self.module, &self.info, index, &standalone::target(options));
        }
        // What is left of the module has this entry alone.
        let (module, info) = self.depth.run_naga(&|| self.with_overrides_set(index, options))?;
        shader::compile(&module, &info, 0, &standalone::target(options))
    }

    fn with_overrides_set(
        &self,
        index: usize,
        options: &Options,
    ) -> Result<(Cow<'_, Module>, Cow<'_, valid::ModuleInfo>)> {
        let constants: PipelineConstants = (options.constants.iter())
            .map(|(name, value)| (self.override_key(name), *value))
            .collect();
        let entry = &self.module.entry_points[index];
        process_overrides(&self.module, &self.info, Some((entry.stage, &entry.name)), &constants)
            .map_err(|error| self.override_failure(&error))
    }

    /// naga knows an override that has an `@id` by that number alone. We take its name too.
    fn override_key(&self, name: &str) -> String {
        let mut overrides = self.module.overrides.iter();
        let named = overrides.find(|(_, constant)| constant.name.as_deref() == Some(name));
        named.and_then(|(_, constant)| constant.id).map_or(name.to_owned(), |id| id.to_string())
    }

    fn override_failure(&self, error: &PipelineConstantError) -> Failure {
        let overrides = &self.module.overrides;
        match error {
            PipelineConstantError::ValidationError(error) => parse::validation_failure(error),
            PipelineConstantError::MissingValue(key) => {
                let found = overrides.iter().find(|(_, constant)| {
                    constant.name.as_ref() == Some(key)
                        || constant.id.is_some_and(|id| id.to_string() == *key)
                });
                let name = found.and_then(|(_, constant)| constant.name.as_ref()).unwrap_or(key);
                Failure::invalid(format!("the override constant {name:?} has no value"))
                    .with_help("set it when compiling, or give it a default in the source")
                    .at(found.map(|(handle, _)| overrides.get_span(handle)).unwrap_or_default())
            }
            PipelineConstantError::NotFound(key) => {
                let names = overrides.iter().filter_map(|(_, constant)| constant.name.as_deref());
                Failure::invalid(format!("the source has no override constant {key:?}"))
                    .with_help(shader::choices(names))
            }
            _ => Failure::invalid(format!("the override constants cannot be set: {error}")),
        }
    }
}
