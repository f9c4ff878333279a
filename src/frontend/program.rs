//! A source that has been parsed, in any language.

use std::sync::Arc;

use super::options::Options;
use super::source::Source;
#[cfg(feature = "compile")]
use super::wgsl;
use crate::{Result, SourceMap};

/// A parsed and validated source, whose entries can be compiled one by one, on any thread.
#[derive(Debug)]
pub struct Program<'a> {
    source: Source<'a>,
    /// What the parsed form's spans point into.
    sources: Arc<SourceMap>,
    parsed: Parsed,
}

#[derive(Debug)]
enum Parsed {
    #[cfg(feature = "compile")]
    Wgsl(Box<wgsl::Program>),
}

impl<'a> Program<'a> {
    /// Parses and validates a source.
    ///
    /// # Errors
    ///
    /// The first error in the source, with its place.
    pub fn parse(source: Source<'a>) -> Result<Self> {
        Self::parse_with(source, &Options::new())
    }

    /// Like [`parse`](Self::parse), with the options that concern the source: its path.
    ///
    /// # Errors
    ///
    /// The first error in the source, with its place.
    pub fn parse_with(source: Source<'a>, options: &Options) -> Result<Self> {
        source.check_size()?;
        let mut sources = SourceMap::new();
        if let Some(text) = source.text() {
            sources.add_file(options.source_name(), text)?;
        }
        let sources = Arc::new(sources);
        let parsed = wgsl::Program::parse(source)
            .map_err(|error| error.with_sources(Arc::clone(&sources)))?;
        Ok(Self { source, sources, parsed: Parsed::Wgsl(Box::new(parsed)) })
    }

    /// Whether it declares this binding, so that [`Options::with_binding`] has an effect.
    pub fn has_binding(&self, group: u32, binding: u32) -> bool {
        match &self.parsed {
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.has_binding(group, binding),
        }
    }

    /// Whether it has a constant with this name or ID for [`Options::with_constant`] to set.
    pub fn has_constant(&self, name: &str) -> bool {
        match &self.parsed {
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.has_constant(name),
        }
    }

    /// The names of its entries, in the order of the source.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &str> {
        match &self.parsed {
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.entries(),
        }
    }

    /// Compiles the entry that the options name, or the only one.
    ///
    /// # Errors
    ///
    /// As for [`compile`](super::compile).
    pub fn compile(&self, options: &Options) -> Result<Vec<u8>> {
        let compiled = match &self.parsed {
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.compile(options),
        };
        compiled.map_err(|error| match self.source.text() {
            Some(_) => error.with_sources(Arc::clone(&self.sources)),
            None => error,
        })
    }
}
