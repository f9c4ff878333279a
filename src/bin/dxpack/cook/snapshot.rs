//! The input files as one cook sees them.
//!
//! Each is read once, so the digest that the state records is that of the bytes that were
//! compiled, even if the file is saved in the middle of a cook.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use dxpack::root_signature::{FileSystem, IncludeResolver};

/// The paths that a compilation tried, each with the digest of what it found there. A path where
/// there was nothing counts too, since a new file there would hide the one that was used.
pub type Inputs = BTreeMap<PathBuf, Option<String>>;

#[derive(Default)]
pub struct Snapshot(Mutex<HashMap<PathBuf, Arc<File>>>);

pub struct File {
    stamp: Option<(SystemTime, u64)>,
    contents: io::Result<Vec<u8>>,
    digest: Option<String>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl File {
    pub fn bytes(&self) -> io::Result<&[u8]> {
        self.contents.as_deref().map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }
}

impl Snapshot {
    pub fn file(&self, path: &Path) -> Arc<File> {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let (stamp, contents) = (stamp(path), FileSystem.read(path));
            let digest = match &contents {
                Ok(bytes) => Some(super::digest(bytes)),
                // A new file in another letter case would be found too.
                Err(_) => FileSystem.in_another_case(path).ok().map(|it| it.display().to_string()),
            };
            Arc::new(File { stamp, digest, contents })
        };
        Arc::clone(files.entry(path.into()).or_insert_with(read))
    }

    /// Whether every one of the files has the contents that it had.
    pub fn matches(&self, inputs: &Inputs) -> bool {
        // Not `all`, so that `--watch` learns of every file.
        inputs.iter().filter(|&(path, digest)| self.file(path).digest != *digest).count() == 0
    }

    /// Whether a file has been touched since it was read.
    pub fn is_outdated(&self) -> bool {
        let files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.iter().any(|(path, file)| stamp(path) != file.stamp)
    }
}

/// Serves one compilation from a snapshot, and notes what it asks for.
pub struct Recorder<'a> {
    snapshot: &'a Snapshot,
    inputs: RefCell<Inputs>,
    /// The path as the source spells it, for each real one. The state holds only those, so that it
    /// outlives a move of the project, and notices a link that leads elsewhere.
    spellings: RefCell<HashMap<PathBuf, PathBuf>>,
}

impl<'a> Recorder<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, inputs: RefCell::default(), spellings: RefCell::default() }
    }

    /// For a compilation that builds on work which has read `inputs`.
    pub fn after(snapshot: &'a Snapshot, inputs: &Inputs) -> Self {
        Self { inputs: inputs.clone().into(), ..Self::new(snapshot) }
    }

    pub fn inputs(&self) -> Inputs {
        self.inputs.borrow().clone()
    }

    fn note(&self, path: &Path) -> Arc<File> {
        let file = self.snapshot.file(path);
        self.inputs.borrow_mut().insert(path.into(), file.digest.clone());
        file
    }
}

impl IncludeResolver for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let spellings = self.spellings.borrow();
        self.note(spellings.get(path).map_or(path, PathBuf::as_path)).bytes().map(Into::into)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.note(path).bytes()?;
        let real = FileSystem.canonical(path)?;
        self.spellings.borrow_mut().insert(real.clone(), path.into());
        Ok(real)
    }

    fn in_another_case(&self, path: &Path) -> io::Result<PathBuf> {
        FileSystem.in_another_case(path)
    }
}
