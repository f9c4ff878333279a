//! Runs one command over many files: in parallel, with output in the order of the inputs.

mod find;
mod outputs;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;

pub use find::Kind;
pub use outputs::Outputs;

use crate::report::{self, Failure, Outcome};
use crate::{files, interrupt};

/// How many results wait in memory for their turn to be shown.
const WINDOW: usize = 1024;

#[derive(clap::Args)]
pub struct Inputs {
    /// Files, directories to search, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// How many files to work on at once [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub struct Job {
    pub input: PathBuf,
    /// How many of the path's last components `--out-dir` keeps.
    depth: usize,
}

/// The files that the inputs name.
pub struct Batch {
    pub jobs: Vec<Job>,
    threads: usize,
    /// One file was named, so that there is no progress or count to show.
    is_single: bool,
    /// Whether the run ends with a count.
    pub is_counted: bool,
    /// Files in directories that are not of the wanted kind.
    skipped: usize,
    /// Directories that could not be searched.
    unreadable: usize,
}

impl Inputs {
    pub fn is_single(&self) -> bool {
        matches!(self.paths.as_slice(), [path] if !find::is_directory(path))
    }

    /// Finds the files for a command that only reads them.
    pub fn find(&self, kind: Kind) -> Outcome<Batch> {
        find::batch(self, kind, None)
    }

    /// Writes what `make` gives for each file's path and bytes. Its warnings go in the list.
    pub fn convert(
        &self,
        kind: Kind,
        outputs: &Outputs,
        verb: &str,
        make: impl Fn(&Path, &[u8], &mut Vec<String>) -> Outcome<Vec<u8>> + Sync,
    ) -> Outcome {
        let batch = find::batch(self, kind, Some(outputs))?;
        outputs.check(&batch, kind)?;
        let convert = |job: &Job, warnings: &mut Vec<String>| {
            let input = files::read(&job.input)?;
            let made = make(&job.input, &input, warnings)?;
            let path = outputs.path(job, kind);
            if path == job.input && made == input && !files::is_standard_stream(&path) {
                return Ok(());
            }
            if let Some(folder) = path.parent().filter(|it| outputs.is_tree() && !it.is_dir()) {
                let failed = |e| Failure::in_file(folder, format!("cannot create: {e}"), None);
                fs::create_dir_all(folder).map_err(failed)?;
            }
            files::write(&path, &made)
        };
        let work = |job: &Job| {
            let mut warnings = Vec::new();
            (convert(job, &mut warnings), warnings)
        };
        batch.run(verb, work, |job, (outcome, warnings)| {
            warnings.iter().for_each(|warning| report::warn(&job.input, warning));
            outcome
        })
    }
}

impl Batch {
    /// Does `work` for each file on any thread, then has `show` report the results in order.
    pub fn run<T: Send>(
        &self,
        verb: &str,
        work: impl Fn(&Job) -> T + Sync,
        mut show: impl FnMut(&Job, T) -> Outcome,
    ) -> Outcome {
        if self.is_single {
            return self.jobs.iter().try_for_each(|job| show(job, work(job)));
        }
        interrupt::watch();
        let threads = self.threads.min(self.jobs.len()).clamp(1, WINDOW);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|e| Failure::usage(format!("cannot start {threads} jobs: {e}")))?;
        // The bar draws itself only if standard error is a terminal.
        let bar = ProgressBar::new(self.jobs.len() as u64);
        let mut failed = 0;
        for window in self.jobs.chunks(WINDOW) {
            let results = window.par_iter().with_max_len(1).map(&work).inspect(|_| bar.inc(1));
            let results: Vec<T> = pool.install(|| results.collect());
            bar.suspend(|| {
                window.iter().zip(results).try_for_each(|(job, result)| match show(job, result) {
                    Err(failure) if !matches!(failure, Failure::Stdout(_)) => {
                        failure.report();
                        failed += 1;
                        Ok(())
                    }
                    outcome => outcome,
                })
            })?;
        }
        bar.finish_and_clear();

        let (done, failed) = (self.jobs.len() - failed, failed + self.unreadable);
        let skipped = match self.skipped {
            0 => String::new(),
            count => format!(", {} skipped", report::counted(count, "other file")),
        };
        if self.is_counted && !files::pipe_is_closed() {
            report::to_stderr(&format!("{done} {verb}, {failed} failed{skipped}"));
        }
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
