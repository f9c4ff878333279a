//! A source that has been parsed, in any language.

use super::options::Options;
use super::source::Source;
#[cfg(feature = "compile")]
use super::wgsl;
use crate::Result;

/// A parsed and validated source, whose entries can be compiled one by one, on any thread.
#[derive(Debug)]
pub struct Program<'a>(Parsed<'a>);

#[derive(Debug)]
enum Parsed<'a> {
    #[cfg(feature = "compile")]
    Wgsl(Box<wgsl::Program<'a>>),
}

impl<'a> Program<'a> {
    /// Parses and validates a source.
    ///
    /// # Errors
    ///
    /// The first error in the source, with its place.
    pub fn parse(source: Source<'a>) -> Result<Self> {
        source.check_size()?;
        Ok(Self(Parsed::Wgsl(Box::new(wgsl::Program::parse(source)?))))
    }

    /// The names of its entries, in the order of the source.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &str> {
        match &self.0 {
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
        match &self.0 {
            #[cfg(feature = "compile")]
            Parsed::Wgsl(program) => program.compile(options),
        }
    }
}
