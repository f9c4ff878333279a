//! WGSL, GLSL and SPIR-V under DXC's flags, so that a cook or a build script takes them too.
//!
//! The flags for HLSL's language have no effect on them.

use std::path::Path;
use std::sync::Arc;

use super::flags::Flag;
use super::{Action, Arguments, Outputs};
use crate::frontend::{Options, Program, Source, glsl};
use crate::info::ShaderStage;
use crate::preprocess::IncludeResolver;
use crate::{Error, Result, TextSyntax, decode_text};

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Wgsl,
    Glsl,
    SpirV,
}

impl Language {
    fn of(path: &Path, input: &[u8]) -> Option<Self> {
        // Names such as `.vert` are given to HLSL too, which has no `#version`.
        let has_version = || {
            let text = decode_text(input, TextSyntax::Preprocessed).unwrap_or_default();
            glsl::version_line(&text).is_some()
        };
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "hlsl" => None,
            "wgsl" => Some(Self::Wgsl),
            "spv" => Some(Self::SpirV),
            _ => has_version().then_some(Self::Glsl),
        }
    }
}

pub(super) fn is_one(path: &Path, input: &[u8]) -> bool {
    Language::of(path, input).is_some()
}

impl Arguments {
    pub(super) fn run_on_other_language(
        &self,
        path: &Path,
        input: &[u8],
        resolver: &dyn IncludeResolver,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let (stage, mut options) = self.shared_options(path)?;
        let decoded = |syntax| decode_text(input, syntax).map_err(|it| it.within(path.display()));
        let container = match Language::of(path, input) {
            Some(Language::Glsl) => {
                let text = decoded(TextSyntax::Preprocessed)?;
                let source = self.source(&text, resolver);
                let program =
                    glsl::Program::parse(source, &text, stage, &options, &mut outputs.sources)?;
                outputs.diagnostics.clone_from(&program.warnings);
                outputs.dependencies.extend_from_slice(&program.includes);
                options.debug_sources =
                    options.has_debug_info.then(|| Arc::new(outputs.sources.clone()));
                self.options.generates_code.then(|| program.compile(&options)).transpose()?
            }
            Some(Language::Wgsl) => {
                self.with_constants(Source::Wgsl(&decoded(TextSyntax::Shader)?), options, outputs)?
            }
            _ => self.with_constants(Source::SpirV(input), options, outputs)?,
        };
        container.map_or(Ok(()), |container| self.package(&container, resolver, outputs))
    }

    fn shared_options(&self, path: &Path) -> Result<(ShaderStage, Options)> {
        let refused = |what: &str| {
            Error::unsupported(format!("{}: {what} only for HLSL", path.display()))
                .with_help("`dxpack compile` has the options for other languages")
        };
        let stage = match self.options.stage {
            _ if !matches!(self.action(), Action::Compile | Action::Check) => {
                return Err(refused("-P and -M are"));
            }
            _ if self.has(Flag::RootSignatureMacro) => return Err(refused("-rootsig-define is")),
            _ if self.has(Flag::BindingTableMacro) || self.has(Flag::BindingTableFile) => {
                return Err(refused("binding tables are"));
            }
            // Each tessellation stage of Vulkan's needs the other's source.
            None | Some(ShaderStage::Library | ShaderStage::Hull | ShaderStage::Domain) => {
                return Err(refused("this profile is"));
            }
            Some(stage) => stage,
        };
        let mut options =
            Options::new().with_path(path).with_stage(stage).with_shader_model(self.options.model);
        options.entry = self.value(Flag::Entry).map(Into::into);
        options.validator = self.options.validator;
        options.has_debug_info = self.options.has_debug_info;
        // Only for debug information to record.
        options = self.values(Flag::IncludeDir).fold(options, Options::with_include_dir);
        let macros = self.options.defines.iter().filter_map(|it| it.split_once('='));
        options = macros.fold(options, |options, (name, value)| options.with_macro(name, value));
        Ok((stage, options))
    }

    /// In a language with no macros, `-D` sets an override or a specialization constant.
    fn with_constants(
        &self,
        source: Source<'_>,
        mut options: Options,
        outputs: &mut Outputs,
    ) -> Result<Option<Vec<u8>>> {
        for definition in self.values(Flag::Define) {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            let number = value.parse().ok().or(value.parse::<bool>().ok().map(f64::from));
            let failed = || Error::invalid(format!("-D {name} must be a number, true or false"));
            options = options.with_constant(name, number.ok_or_else(failed)?);
        }
        let compiled = Program::parse_with(source, &options).and_then(|program| {
            self.options.generates_code.then(|| program.compile_with_warnings(&options)).transpose()
        });
        let compiled = compiled
            .inspect_err(|error| outputs.sources = error.sources().cloned().unwrap_or_default())?;
        Ok(compiled.map(|compiled| {
            outputs.diagnostics = compiled.warnings;
            outputs.sources = Arc::unwrap_or_clone(compiled.sources);
            compiled.container
        }))
    }
}
