//! Turns the paths on the command line into a list of files.

use std::fs::{self, File};
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::{Batch, Inputs, Job, Outputs};
use crate::files;
use crate::report::{Failure, Outcome};

/// What a command looks for in a directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bitcode,
    Container,
}

impl Kind {
    /// The extension counts too, so that an empty or damaged shader fails and is not passed over.
    fn matches(self, path: &Path) -> bool {
        let (magic, extensions): (_, &[_]) = match self {
            Self::Bitcode => (b"BC\xC0\xDE", &["bc"]),
            Self::Container => (b"DXBC", &["dxil", "dxbc", "cso"]),
        };
        let extension = path.extension().unwrap_or_default();
        let mut start = [0; 4];
        extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
            || File::open(path)
                .map_or(true, |mut file| file.read_exact(&mut start).is_ok() && start == *magic)
    }
}

pub(super) fn is_directory(path: &Path) -> bool {
    !files::is_standard_stream(path) && path.is_dir()
}

pub(super) fn batch(inputs: &Inputs, kind: Kind, outputs: Option<&Outputs>) -> Outcome<Batch> {
    if inputs.paths.iter().filter(|path| files::is_standard_stream(path)).count() > 1 {
        return Err(Failure::usage("standard input can be read only once"));
    }
    let is_single = inputs.is_single();
    let cores = || std::thread::available_parallelism().ok().filter(|_| !is_single);
    let threads = inputs.jobs.or_else(cores).map_or(1, NonZeroUsize::get);
    let mut batch =
        Batch { jobs: Vec::new(), threads, is_single, is_counted: true, skipped: 0, unreadable: 0 };
    for path in &inputs.paths {
        if is_directory(path) {
            batch.search(path, kind, outputs);
        } else {
            batch.jobs.push(Job { input: path.clone(), depth: 1 });
        }
    }
    if batch.jobs.is_empty() {
        let wanted = if kind == Kind::Bitcode { "bitcode files" } else { "shader containers" };
        return Err(Failure::in_file(&inputs.paths[0], format!("found no {wanted}"), None));
    }
    Ok(batch)
}

impl Batch {
    fn search(&mut self, root: &Path, kind: Kind, outputs: Option<&Outputs>) {
        // What an earlier run wrote inside the tree is no input.
        let out_dir = outputs.and_then(|it| fs::canonicalize(it.out_dir.as_ref()?).ok());
        let is_out_dir = |entry: &DirEntry| {
            let could_be = out_dir.is_some() && entry.depth() > 0 && entry.file_type().is_dir();
            could_be && fs::canonicalize(entry.path()).ok() == out_dir
        };
        // Writing through a link could change a file outside the tree.
        let reads_links = !outputs.is_some_and(|outputs| outputs.is_in_place(kind));
        let is_file = |entry: &DirEntry| match entry.file_type().is_symlink() {
            true => reads_links && entry.path().is_file(),
            false => entry.file_type().is_file(),
        };
        let entries = WalkDir::new(root).min_depth(1).sort_by(|a, b| {
            // Siblings share all but their names, and whole paths compare faster than names.
            a.path().as_os_str().cmp(b.path().as_os_str())
        });
        for entry in entries.into_iter().filter_entry(|entry| !is_out_dir(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if is_file(&entry) && kind.matches(entry.path()) => {
                    self.jobs.push(Job { depth: entry.depth(), input: entry.into_path() });
                }
                Ok(_) => self.skipped += 1,
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    let path = error.path().unwrap_or(root);
                    Failure::in_file(path, format!("cannot search: {cause}"), None).report();
                    self.unreadable += 1;
                }
            }
        }
    }
}
