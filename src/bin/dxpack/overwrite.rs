//! Keeps an output from replacing a file that the command reads, unless it is a new version of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use dxpack::{Container, PartName};

use crate::report::{Failure, Outcome};

/// The files that options and includes have named so far, by their real paths.
static SOURCES: Mutex<BTreeMap<PathBuf, Format>> = Mutex::new(BTreeMap::new());

/// What a file holds, as far as it takes to tell a new version from something else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Shader,
    RootSignature,
    Bitcode,
    Elf,
    /// Text, a PDB, or the contents of a part. No command edits these.
    Other,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Self {
        let is_root_signature = |container: Container<'_>| {
            container.part(PartName::RTS0).is_some()
                && container.part(PartName::SFI0).is_none()
                && container.stage().is_none()
        };
        match bytes.get(..4).unwrap_or_default() {
            b"DXBC" if Container::parse(bytes).is_ok_and(is_root_signature) => Self::RootSignature,
            b"DXBC" => Self::Shader,
            b"BC\xC0\xDE" => Self::Bitcode,
            b"\x7FELF" => Self::Elf,
            _ => Self::Other,
        }
    }

    /// Refuses to put `output` in the place of the source at `path`, which has this format.
    pub fn admit(self, path: &Path, output: &[u8]) -> Outcome {
        if self != Self::Other && self == Self::of(output) {
            return Ok(());
        }
        Err(Failure::usage(format!(
            "{} is read by this command, and would be replaced by another kind of file: \
             name another output",
            path.display()
        )))
    }
}

/// The real path of a file. A device, such as a terminal, has nothing to lose.
fn real_file(path: &Path) -> Option<PathBuf> {
    path.is_file().then(|| fs::canonicalize(path).ok()).flatten()
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    real_file(first).is_some_and(|first| real_file(second) == Some(first))
}

pub fn note_source(path: &Path, bytes: &[u8]) {
    if let Some(real) = real_file(path) {
        SOURCES.lock().unwrap_or_else(PoisonError::into_inner).insert(real, Format::of(bytes));
    }
}

pub fn check(path: &Path, output: &[u8]) -> Outcome {
    let sources = || SOURCES.lock().unwrap_or_else(PoisonError::into_inner);
    // Most batches have no sources, and are spared a look at the disk for each file.
    if sources().is_empty() {
        return Ok(());
    }
    let format = real_file(path).and_then(|real| sources().get(&real).copied());
    format.map_or(Ok(()), |format| format.admit(path, output))
}
