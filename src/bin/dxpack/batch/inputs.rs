//! Turns the paths on the command line into a list of files.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::kind::Kind;
use super::outputs::Outputs;
use super::run::{Batch, Job};
use crate::paths::{self, has_extension};
use crate::report::{self, Failure, Outcome};

#[derive(clap::Args)]
pub struct Inputs {
    /// Files, directories to search, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// How many files to work on at once [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

fn is_directory(path: &Path) -> bool {
    !paths::is_standard_stream(path) && path.is_dir()
}

impl Inputs {
    /// The input, if it is one file and so no batch.
    pub fn single(&self) -> Option<&Path> {
        match self.paths.as_slice() {
            [path] if !is_directory(path) => Some(path),
            _ => None,
        }
    }

    pub fn is_single(&self) -> bool {
        self.single().is_some()
    }

    /// Whether the command line names this file itself, and not a directory around it.
    #[cfg(feature = "hlsl")]
    pub fn names(&self, file: &Path) -> bool {
        self.paths.iter().any(|path| path == file)
    }

    /// Where the output goes, if the input is one file.
    pub fn single_output(&self, kind: Kind, outputs: &Outputs) -> Option<PathBuf> {
        self.single().map(|path| outputs.path(&Job::named(path), kind))
    }

    /// Finds the files. A command that only reads them has no `outputs`.
    pub fn find(&self, kind: Kind, outputs: Option<&Outputs>) -> Outcome<Batch> {
        if self.paths.iter().filter(|path| paths::is_standard_stream(path)).count() > 1 {
            return Err(Failure::usage("standard input can be read only once"));
        }
        let is_single = self.is_single();
        let cores = || std::thread::available_parallelism().ok().filter(|_| !is_single);
        let threads = self.jobs.or_else(cores).map_or(1, NonZeroUsize::get);
        let mut batch =
            Batch { jobs: Vec::new(), threads, is_single, is_counted: true, skipped: 0 };
        for path in &self.paths {
            match is_directory(path) {
                true => search(path, kind, outputs, &mut batch),
                false => batch.jobs.push(Job::named(path)),
            }
        }
        if batch.jobs.is_empty() {
            let message = format!("found no {}", kind.plural());
            return Err(Failure::in_file(&self.paths[0], message, None));
        }
        Ok(batch)
    }
}

fn search(root: &Path, kind: Kind, outputs: Option<&Outputs>, batch: &mut Batch) {
    // What an earlier run wrote inside the tree is no input.
    let out_dir = outputs.and_then(|outputs| fs::canonicalize(outputs.out_dir.as_ref()?).ok());
    let is_out_dir = |entry: &DirEntry| {
        let could_be = out_dir.is_some() && entry.depth() > 0 && entry.file_type().is_dir();
        could_be && fs::canonicalize(entry.path()).ok() == out_dir
    };
    // Writing through a link could change a file outside the tree.
    let reads_links = !outputs.is_some_and(|outputs| outputs.is_in_place(kind));
    let is_input = |entry: &DirEntry| {
        let is_file = match entry.file_type().is_symlink() {
            true => reads_links && entry.path().is_file(),
            false => entry.file_type().is_file(),
        };
        is_file && kind.matches(entry.path()) && !yields_to_bitcode(entry.path())
    };
    let entries = WalkDir::new(root).min_depth(1).sort_by(|first, second| {
        // Siblings share all but their names, and whole paths compare faster than names.
        first.path().as_os_str().cmp(second.path().as_os_str())
    });
    for entry in entries.into_iter().filter_entry(|entry| !is_out_dir(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_input(&entry) => {
                let depth = entry.depth();
                batch.jobs.push(Job { input: entry.into_path(), depth, search_error: None });
            }
            Ok(_) => batch.skipped += 1,
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                let job = Job::named(error.path().unwrap_or(root));
                batch.jobs.push(Job { search_error: Some(cause.into()), ..job });
            }
        }
    }
}

/// A listing often lies beside its bitcode, and both would give one output.
fn yields_to_bitcode(path: &Path) -> bool {
    let yields = has_extension(path, &["ll"]) && path.with_extension("bc").is_file();
    if yields {
        report::warn(path, "skipped for the .bc file beside it: name it to build it");
    }
    yields
}
