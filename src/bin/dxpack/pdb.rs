//! `--pdb`: moves a container's debug information to a file of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use dxpack::parts::DebugName;
use dxpack::{Container, Editor, PartName};

use crate::report::{About, Failure, Outcome};
use crate::{files, overwrite, paths};

pub const NOTHING_TO_SAVE: &str = "it has no debug information, so no PDB was written";

/// Where the PDBs of one run go.
pub struct Destination {
    path: PathBuf,
    is_directory: bool,
    /// The hash of the shader that each name in the directory was taken for.
    taken: Mutex<HashMap<Box<str>, Option<[u8; 16]>>>,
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
            _ => Ok(Self { path: path.into(), is_directory, taken: Mutex::default() }),
        }
    }

    /// Writes the PDB of the shader that was read from `input`. Gives the container without its
    /// debug information and with the PDB's name, or `None` if there is nothing to move.
    pub fn save<'a>(&self, input: &Path, container: &Container<'a>) -> Outcome<Option<Editor<'a>>> {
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
        let named = editor.clone().finish().about(input)?;
        let pdb = Container::parse(&named).and_then(|named| named.to_pdb()).about(input)?;
        if overwrite::is_same_file(input, &path) {
            overwrite::Format::Other.admit(&path, &[])?;
        }
        files::write(&path, &pdb.unwrap_or_default())?;
        Ok(Some(editor.without(PartName::DEBUG)))
    }

    /// The name for ILDN, and the path. Shaders with one hash can share a PDB, as in DXC.
    fn place_in_directory(
        &self,
        input: &Path,
        container: &Container<'_>,
    ) -> Outcome<(String, PathBuf)> {
        let stored = dxpack::debug::relative_path(&container.pdb_name().about(input)?);
        let name = stored.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let hash = container.shader_hash().about(input)?.map(|hash| hash.md5).or_else(|| {
            let program = container.any_program().ok()??;
            Some(dxpack::parts::ShaderHash::of(&program.bitcode).md5)
        });
        let mut taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        if *taken.entry(name.to_lowercase().into()).or_insert(hash) != hash {
            let message = format!("another shader's PDB is called {name} too");
            let help = "give it a name of its own: `dxpack add FILE --debug-name NAME`";
            return Err(Failure::in_file(input, message, Some(help)));
        }
        files::create_directory(&self.path)?;
        let path = self.path.join(&name);
        Ok((name, path))
    }
}
