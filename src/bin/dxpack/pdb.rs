//! `--pdb`: moves a container's debug information to a file of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use dxpack::parts::{DebugName, ShaderHash};
use dxpack::{Container, DigestKind, Editor, FileKind, PartName};

use crate::report::{About, Failure, Outcome};
use crate::{files, overwrite, paths};

pub const NOTHING_TO_SAVE: &str = "it has no debug information, so no PDB was written";

/// Where the PDBs of one run go.
pub struct Destination {
    path: PathBuf,
    is_directory: bool,
    /// Where the shader goes, if there is a single one.
    output: Option<PathBuf>,
    /// The hash of the shader that each name in the directory was taken for.
    taken: Mutex<HashMap<Box<str>, Option<[u8; 16]>>>,
}

/// A shader without its debug information and with its PDB's name, and that PDB.
pub struct Split<'a> {
    pub shader: Editor<'a>,
    pub pdb: Pdb,
}

pub struct Pdb {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Destination {
    /// `output` is the container's path, if there is a single one.
    pub fn new(path: &Path, output: Option<&Path>) -> Outcome<Self> {
        let is_directory = paths::is_spelled_as_directory(path) || path.is_dir();
        let real = |path| std::path::absolute(path).ok();
        match output {
            _ if paths::is_standard_stream(path) => {
                Err(Failure::usage("--pdb needs a file or a directory, for the shader to name"))
            }
            None if !is_directory => {
                Err(Failure::usage("several shaders need a directory: end --pdb with a slash"))
            }
            Some(output) if real(output) == real(path) || overwrite::is_same_file(output, path) => {
                Err(Failure::usage("the container and its PDB would be written to one file"))
            }
            _ => Ok(Self {
                path: path.into(),
                is_directory,
                output: output.map(Into::into),
                taken: Mutex::default(),
            }),
        }
    }

    /// Takes the debug information out of the shader that was read from `input`. Returns `None` if
    /// there is none.
    pub fn split<'a>(&self, input: &Path, container: &Container<'a>) -> Outcome<Option<Split<'a>>> {
        if PartName::DEBUG.iter().all(|&name| container.part(name).is_none()) {
            return Ok(None);
        }
        let (name, path) = match self.is_directory {
            true => self.place_in_directory(input, container)?,
            false => (self.path.to_string_lossy().into_owned(), self.path.clone()),
        };
        let mut editor = container.edit();
        if container.part(PartName::DXIL).is_some() {
            editor =
                editor.with_part(PartName::ILDN, DebugName::new(name).to_bytes().about(input)?);
        }
        let named = editor.clone().digest(DigestKind::None).finish().about(input)?;
        let bytes = Container::parse(&named).and_then(|named| named.to_pdb()).about(input)?;
        let pdb = Pdb { path, bytes: bytes.unwrap_or_default() };
        Ok(Some(Split { shader: editor.without(PartName::DEBUG), pdb }))
    }

    pub fn save(&self, input: &Path, Pdb { path, bytes }: &Pdb) -> Outcome {
        if overwrite::is_same_file(input, path) {
            return Err(overwrite::replaces_input(path));
        }
        if !overwrite::is_forced() && self.belongs_to_another(path, bytes) {
            let help = "name another PDB, or give --force to replace it";
            return Err(Failure::in_file(path, "this is the PDB of another shader", Some(help)));
        }
        if self.is_directory {
            files::create_directory(&self.path)?;
        }
        files::write(path, bytes)
    }

    /// Whether `path` holds a PDB that some shader may still need once this run is over.
    fn belongs_to_another(&self, path: &Path, new: &[u8]) -> bool {
        let read = |path: &Path| path.is_file().then(|| files::try_read(path).ok()).flatten();
        let Some(old) = read(path).filter(|old| FileKind::of(old) == FileKind::Pdb) else {
            return false;
        };
        let is_for =
            |shader: &[u8]| hash_in(&old).is_some_and(|hash| hash_in(shader) == Some(hash));
        let replaced_shader = self.output.as_deref().and_then(read);
        // A shader that still holds its debug information is not the one that was split.
        let was_split = |shader: &[u8]| {
            Container::parse(shader).is_ok_and(|shader| shader.part(PartName::ILDB).is_none())
        };
        !(old == new
            || (self.is_directory && is_for(new))
            || replaced_shader.is_some_and(|shader| was_split(&shader) && is_for(&shader)))
    }

    /// The name for ILDN, and the path. Shaders with one hash can share a PDB, as in DXC.
    fn place_in_directory(
        &self,
        input: &Path,
        container: &Container<'_>,
    ) -> Outcome<(String, PathBuf)> {
        let stored = dxpack::debug::relative_path(&container.pdb_name().about(input)?);
        let name = stored.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let hash = hash_of(container);
        let mut taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        if *taken.entry(name.to_lowercase().into()).or_insert(hash) != hash {
            let message = format!("another shader's PDB is called {name} too");
            let help = "give it a name of its own: `dxpack add FILE --debug-name NAME`";
            return Err(Failure::in_file(input, message, Some(help)));
        }
        let path = self.path.join(&name);
        Ok((name, path))
    }
}

fn hash_of(container: &Container<'_>) -> Option<[u8; 16]> {
    let of_code = || Some(ShaderHash::of(&container.any_program().ok()??.bitcode));
    container.shader_hash().ok().flatten().or_else(of_code).map(|hash| hash.md5)
}

/// The hash of the shader in a container or a PDB.
fn hash_in(file: &[u8]) -> Option<[u8; 16]> {
    hash_of(&Container::parse(&dxpack::unwrap_container(file).ok()?).ok()?)
}
