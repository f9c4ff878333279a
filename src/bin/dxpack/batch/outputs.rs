//! Where each file's output goes, and the clashes that are refused before any work.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::kind::Kind;
use super::run::{Batch, Job};
use crate::paths::{self, has_extension};
use crate::report::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Outputs {
    /// Where to write the output of a single file, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write the outputs here, in the same tree as the inputs
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub(super) out_dir: Option<PathBuf>,
}

impl Outputs {
    pub(super) fn is_tree(&self) -> bool {
        self.out_dir.is_some()
    }

    pub(super) fn is_one_file(&self) -> bool {
        self.output.is_some()
    }

    /// Whether an output can be its own input under another spelling, which `check` lets pass.
    pub(super) fn may_name_input(&self, kind: Kind) -> bool {
        self.is_one_file() || kind == Kind::Container && self.is_tree()
    }

    pub(super) fn is_in_place(&self, kind: Kind) -> bool {
        kind == Kind::Container && self.output.is_none() && !self.is_tree()
    }

    pub(super) fn path(&self, job: &Job, kind: Kind) -> PathBuf {
        let path = match (&self.output, &self.out_dir) {
            (Some(output), _) => return output.clone(),
            (None, None) => job.input.clone(),
            (None, Some(folder)) => {
                let outside = job.input.iter().count().saturating_sub(job.depth);
                let path: PathBuf = folder.iter().chain(job.input.iter().skip(outside)).collect();
                // What is made of a C header or a PDB is a plain container.
                let was_wrapped = has_extension(&path, &["h", "hpp", "inc", "pdb"]);
                if was_wrapped { path.with_extension("dxil") } else { path }
            }
        };
        if paths::is_standard_stream(&path) { path } else { kind.output_name(path) }
    }

    pub(super) fn check(&self, batch: &Batch, kind: Kind) -> Outcome {
        let reads_stdin = batch.jobs.iter().any(|job| paths::is_standard_stream(&job.input));
        if self.output.is_some() && !batch.is_single {
            Err(Failure::usage("-o names one file: use --out-dir for a directory or several files"))
        } else if reads_stdin && (self.is_tree() || !batch.is_single) {
            Err(Failure::usage("standard input has no name in a tree: give it alone, with -o"))
        } else if reads_stdin || self.output.is_some() {
            Ok(())
        } else {
            self.refuse_clashes(&batch.jobs, kind)
        }
    }

    fn refuse_clashes(&self, jobs: &[Job], kind: Kind) -> Outcome {
        let mut names = RealNames::default();
        let clash = |first: &Job, second: &Job, what: &str| {
            let (output, first, second) =
                (self.path(first, kind), first.input.display(), second.input.display());
            Err(Failure::usage(format!(
                "{first} would be written to {}, {what} {second}; nothing was written",
                output.display()
            )))
        };
        let mut writers = HashMap::with_capacity(jobs.len());
        let jobs = || jobs.iter().filter(|job| job.search_error.is_none());
        for job in jobs() {
            if let Some(first) = writers.insert(names.of(&self.path(job, kind)), job) {
                return clash(first, job, "and so would");
            }
        }
        for job in jobs().filter(|_| !self.is_in_place(kind)) {
            let is_other = |writer: &&&Job| kind != Kind::Container || !std::ptr::eq(**writer, job);
            if let Some(writer) = writers.get(&names.of(&job.input)).filter(is_other) {
                if std::ptr::eq(*writer, job) {
                    let input = job.input.display();
                    return Err(Failure::usage(format!(
                        "{input} would be replaced by its own output: use -o or --out-dir"
                    )));
                }
                return clash(writer, job, "which is the input");
            }
        }
        // Only the directories below --out-dir may not exist yet.
        for job in jobs().filter(|job| self.is_tree() && job.depth > 1) {
            let output = names.of(&self.path(job, kind));
            let mut folders = output.ancestors().take(job.depth).skip(1);
            if let Some(writer) = folders.find_map(|folder| writers.get(folder)) {
                return clash(writer, job, "which must be a directory for");
            }
        }
        Ok(())
    }
}

/// Gives a file one name however its path is spelled, and whether or not it exists yet.
#[derive(Default)]
pub(super) struct RealNames {
    /// The last directory and its real name, since neighbours in a batch share it.
    folder: Option<(PathBuf, PathBuf)>,
}

impl RealNames {
    pub(super) fn of(&mut self, path: &Path) -> PathBuf {
        let real = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_symlink() => {
                self.folder.take_if(|(last, _)| last != folder);
                self.folder.get_or_insert_with(|| (folder.into(), resolve(folder))).1.join(name)
            }
            _ => resolve(path),
        };
        match cfg!(any(windows, target_os = "macos")) {
            true => real.as_os_str().to_ascii_lowercase().into(),
            false => real,
        }
    }
}

fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(Path::new(".").join(path)).unwrap_or_else(|_| {
        let mut components = path.components();
        let Some(last) = components.next_back() else { return path.into() };
        let mut real = resolve(components.as_path());
        match last {
            Component::ParentDir => _ = real.pop(),
            other => real.push(other),
        }
        real
    })
}
