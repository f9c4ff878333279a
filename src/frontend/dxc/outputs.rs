//! What one run gives.

use std::path::PathBuf;

use crate::{Diagnostic, Error, ErrorKind, Result, SourceMap};

/// The results of [`Arguments::run`](super::Arguments::run). After an error, only the diagnostics
/// and the dependencies are set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outputs {
    /// The container, as `-Fo` writes it.
    pub object: Option<Vec<u8>>,
    /// The debug information, with `-Zi`.
    pub pdb: Option<Pdb>,
    /// What `-Fre` writes, even if the container was stripped of it.
    pub reflection: Option<Vec<u8>>,
    /// The root signature as a container of its own, even if the shader was stripped of it.
    pub root_signature: Option<Vec<u8>>,
    /// The HASH part.
    pub hash: Option<Vec<u8>>,
    /// The private data that the input had.
    pub private_data: Option<Vec<u8>>,
    /// The text that `-P` writes.
    pub preprocessed: Option<String>,
    /// The input, and then every other file that was read.
    pub dependencies: Vec<PathBuf>,
    /// The errors and warnings, after the flags have filtered them.
    pub diagnostics: Vec<Diagnostic>,
    /// The texts that those refer to.
    pub sources: SourceMap,
}

/// A PDB file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pdb {
    /// The name by which the shader refers to it.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl Outputs {
    /// Whether there is no error.
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The diagnostics as DXC prints them: `file:line:column: error: message`.
    pub fn messages(&self) -> String {
        self.diagnostics.iter().map(|it| format!("{}\n", it.display(&self.sources))).collect()
    }

    /// The container, or an error with every diagnostic.
    pub fn into_object(self) -> Result<Vec<u8>> {
        match self.object {
            Some(object) => Ok(object),
            None if self.succeeded() => Err(Error::invalid("these flags make no container")),
            None => {
                Err(Error::from_diagnostics(ErrorKind::Invalid, self.diagnostics, self.sources))
            }
        }
    }
}
