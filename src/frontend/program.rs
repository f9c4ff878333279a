//! A source that has been parsed, in any language.

use std::path::PathBuf;
use std::sync::Arc;

use super::hlsl_program;
use super::options::Options;
use super::source::Source;
#[cfg(feature = "compile")]
use super::{glsl, spirv, vulkan::shader::Tessellation, wgsl};
use crate::{Diagnostic, Error, Result, SourceMap};

/// A parsed and validated source, whose entries can be compiled one by one, on any thread.
///
/// What HLSL means depends on the entry's stage and shader model, so it is parsed only when it is
/// compiled, and lists no entries.
#[derive(Debug)]
pub struct Program<'a> {
    /// What the parsed form's spans point into.
    sources: Arc<SourceMap>,
    parsed: Parsed<'a>,
}

#[derive(Debug)]
enum Parsed<'a> {
    Hlsl(&'a str),
    #[cfg(feature = "compile")]
    Wgsl(Box<wgsl::Program>),
    #[cfg(feature = "compile")]
    SpirV(Box<spirv::Program>),
    #[cfg(feature = "compile")]
    Glsl(Box<Glsl<'a>>),
}

/// GLSL is checked under given macros and constants, and again if those change.
#[cfg(feature = "compile")]
#[derive(Debug)]
struct Glsl<'a> {
    source: Source<'a>,
    options: Options,
    program: glsl::Program,
}

/// A container, and what else its compilation found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The optimised, validated and signed shader.
    pub container: Vec<u8>,
    /// [`Diagnostic::display`] prints one, given the `sources`.
    pub warnings: Vec<Diagnostic>,
    /// The files that the warnings point into.
    pub sources: Arc<SourceMap>,
    /// The files that the source includes, for a [`depfile`](super::depfile).
    pub includes: Vec<PathBuf>,
}

/// What [`Program::check`] found in a source that has no error.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// [`Diagnostic::display`] prints one, given the `sources`.
    pub warnings: Vec<Diagnostic>,
    /// The files that the warnings point into.
    pub sources: Arc<SourceMap>,
}

impl<'a> Program<'a> {
    /// Parses and validates a source.
    ///
    /// # Errors
    ///
    /// What is wrong with the source, and where.
    pub fn parse(source: Source<'a>) -> Result<Self> {
        Self::parse_with(source, &Options::new())
    }

    /// Like [`parse`](Self::parse), with the path, macros and includes of these options.
    ///
    /// # Errors
    ///
    /// What is wrong with the source, and where.
    #[cfg_attr(not(feature = "compile"), expect(unused, reason = "HLSL has no parsed form"))]
    pub fn parse_with(source: Source<'a>, options: &Options) -> Result<Self> {
        source.check_size()?;
        let (mut sources, text) = (SourceMap::new(), source.text().unwrap_or_default());
        let parsed: Result<_> = match source {
            Source::Hlsl(_) => Ok(Parsed::Hlsl(text)),
            #[cfg(feature = "compile")]
            Source::SpirV(bytes) => spirv::Program::parse(bytes, &mut sources)
                .map(|program| Parsed::SpirV(program.into())),
            #[cfg(feature = "compile")]
            Source::Glsl(_, stage) => {
                let input = options.preprocessor_input(text);
                glsl::Program::parse(input, text, stage, options, &mut sources).map(|program| {
                    Parsed::Glsl(Glsl { source, options: options.clone(), program }.into())
                })
            }
            #[cfg(feature = "compile")]
            Source::Wgsl(_) => {
                sources.add_file(options.source_name().to_string_lossy(), text)?;
                wgsl::Program::parse(text).map(|program| Parsed::Wgsl(program.into()))
            }
        };
        let sources = Arc::new(sources);
        Ok(Self { parsed: parsed.map_err(|error| located(error, &sources))?, sources })
    }

    /// The names of its entries, in the order of the source.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &str> {
        let names: Vec<&str> = match &self.parsed {
            Parsed::Hlsl(_) => Vec::new(),
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.entries().collect(),
            #[cfg(feature = "compile")]
            Parsed::SpirV(program) => program.entries().collect(),
            #[cfg(feature = "compile")]
            Parsed::Glsl(glsl) => glsl.program.entries().collect(),
        };
        names.into_iter()
    }

    /// Whether it declares this binding, so that [`Options::with_binding`] has an effect.
    #[cfg_attr(not(feature = "compile"), expect(unused, reason = "HLSL has none"))]
    pub fn has_binding(&self, group: u32, binding: u32) -> bool {
        match &self.parsed {
            Parsed::Hlsl(_) => false,
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.has_binding(group, binding),
            #[cfg(feature = "compile")]
            Parsed::SpirV(program) => program.has_binding(group, binding),
            #[cfg(feature = "compile")]
            Parsed::Glsl(glsl) => glsl.program.has_binding(group, binding),
        }
    }

    /// Whether it has a constant with this name or ID for [`Options::with_constant`] to set.
    #[cfg_attr(not(feature = "compile"), expect(unused, reason = "HLSL has none"))]
    pub fn has_constant(&self, name: &str) -> bool {
        match &self.parsed {
            Parsed::Hlsl(_) => false,
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.has_constant(name),
            #[cfg(feature = "compile")]
            Parsed::SpirV(program) => program.has_constant(name),
            #[cfg(feature = "compile")]
            Parsed::Glsl(glsl) => glsl.program.has_constant(name),
        }
    }

    #[cfg(feature = "compile")]
    pub(super) fn tessellation(&self) -> Tessellation {
        match &self.parsed {
            Parsed::SpirV(program) => program.tessellation(),
            Parsed::Glsl(glsl) => glsl.program.tessellation(),
            _ => Tessellation::default(),
        }
    }

    /// Finds the errors of syntax, names and types, and generates no code. The source need have no
    /// entry. What only the code shows, such as a loop that cannot be unrolled, is not found.
    ///
    /// # Errors
    ///
    /// What is wrong with the source, and where.
    pub fn check(&self, options: &Options) -> Result<Checked> {
        #[cfg(feature = "compile")]
        let parsed = |warnings| Ok(Checked { warnings, sources: Arc::clone(&self.sources) });
        match &self.parsed {
            Parsed::Hlsl(text) => hlsl_program::check(text, options),
            #[cfg(feature = "compile")]
            Parsed::Glsl(glsl) => parsed(glsl.program.warnings.clone()),
            #[cfg(feature = "compile")]
            Parsed::Wgsl(_) | Parsed::SpirV(_) => parsed(Vec::new()),
        }
    }

    /// Compiles the entry that the options name, or the only one.
    ///
    /// # Errors
    ///
    /// As for [`compile`](super::compile).
    pub fn compile(&self, options: &Options) -> Result<Vec<u8>> {
        self.compile_with_warnings(options).map(|compiled| compiled.container)
    }

    /// Like [`compile`](Self::compile), and also returns the warnings and the included files.
    ///
    /// # Errors
    ///
    /// As for [`compile`](super::compile).
    pub fn compile_with_warnings(&self, options: &Options) -> Result<Compiled> {
        let debugged = options.has_debug_info.then(|| {
            let mut options = options.clone();
            options.debug_sources = Some(Arc::clone(&self.sources));
            options
        });
        let options = debugged.as_ref().unwrap_or(options);
        match &self.parsed {
            Parsed::Hlsl(text) => hlsl_program::compile(text, options),
            #[cfg(feature = "compile")]
            Parsed::Glsl(glsl) => self.compile_glsl(glsl, options),
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => self.without_warnings(program.compile(options)),
            #[cfg(feature = "compile")]
            Parsed::SpirV(program) => self.without_warnings(program.compile(options)),
        }
    }

    #[cfg(feature = "compile")]
    fn compile_glsl(&self, glsl: &Glsl<'a>, options: &Options) -> Result<Compiled> {
        if let Some(changed) = options.for_reading_again(&glsl.options) {
            return Self::parse_with(glsl.source, &changed)?.compile_with_warnings(&changed);
        }
        let (warnings, includes) = (glsl.program.warnings.clone(), glsl.program.includes.clone());
        Ok(Compiled { warnings, includes, ..self.without_warnings(glsl.program.compile(options))? })
    }

    #[cfg(feature = "compile")]
    fn without_warnings(&self, container: Result<Vec<u8>>) -> Result<Compiled> {
        let sources = Arc::clone(&self.sources);
        match container {
            Ok(container) => {
                Ok(Compiled { container, warnings: Vec::new(), sources, includes: Vec::new() })
            }
            Err(error) => Err(located(error, &sources)),
        }
    }
}

/// Lets an error that has a place show its line.
fn located(error: Error, sources: &Arc<SourceMap>) -> Error {
    match error.diagnostics().iter().all(|diagnostic| diagnostic.span.is_none()) {
        true => error,
        false => error.with_sources(Arc::clone(sources)),
    }
}
