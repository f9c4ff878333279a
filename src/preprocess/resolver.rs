//! Where included files come from. The library reads no file in any other way.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::MAX_TEXT_BYTES;

/// Supplies the files that HLSL source includes.
///
/// The preprocessor asks for each path at which DXC would look, in order. An error of the kind
/// [`NotFound`](io::ErrorKind::NotFound) makes it try the next one. A closure from a path to the
/// file's bytes is a resolver, and so is [`FileSystem`].
pub trait IncludeResolver {
    /// The bytes of the file at a path that [`canonical`](Self::canonical) gave.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The one name that all paths to a file share, which `#pragma once` goes by. By default, the
    /// path without its `.` and `..` steps.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let mut plain = PathBuf::new();
        for step in path.components() {
            match step {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
                _ => plain.push(step),
            }
        }
        Ok(plain)
    }

    /// The path of a file that differs from this one only in letter case. It is asked for when
    /// there is none at the path itself. By default, there is none.
    fn in_another_case(&self, path: &Path) -> io::Result<PathBuf> {
        let _ = path;
        Err(io::ErrorKind::NotFound.into())
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> IncludeResolver for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// Reads any regular file that the source names, and finds one whose letter case differs, as
/// Windows does. For source that you do not trust, give a resolver that keeps to one folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl IncludeResolver for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::NotFound.into());
        }
        // A pipe or a device might never end.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let size = usize::try_from(metadata.len()).map_or(0, |size| size.min(MAX_TEXT_BYTES));
        let mut bytes = Vec::with_capacity(size + 1);
        File::open(path)?.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn in_another_case(&self, path: &Path) -> io::Result<PathBuf> {
        let mut found = PathBuf::new();
        for step in path.components() {
            match step {
                Component::Normal(name) if !found.join(name).exists() => {
                    found = entry_in_another_case(&found, name)?;
                }
                _ => found.push(step),
            }
        }
        Ok(found)
    }
}

fn entry_in_another_case(folder: &Path, name: &OsStr) -> io::Result<PathBuf> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let wanted = folded(name);
    let entries = fs::read_dir(Path::new(".").join(folder))?.flatten();
    let mut matches: Vec<_> =
        (entries.map(|entry| entry.file_name())).filter(|entry| folded(entry) == wanted).collect();
    matches.sort();
    match &matches[..] {
        [] => Err(io::ErrorKind::NotFound.into()),
        [only] => Ok(folder.join(only)),
        [first, second, ..] => Err(io::Error::other(format!(
            "both {} and {} differ from it only in letter case",
            first.display(),
            second.display()
        ))),
    }
}
