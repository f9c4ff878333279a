//! Spreads jobs over threads, and shows their results in order.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::report::{self, Failure, Outcome};
use crate::{files, interrupt};

/// How many results wait in memory for their turn to be shown.
const WINDOW: usize = 1024;

pub struct Job {
    pub input: PathBuf,
    /// How many of the path's last components `--out-dir` keeps.
    pub(super) depth: usize,
    /// Why the input, which is a directory, could not be searched. It fails in its turn.
    pub(super) search_error: Option<Box<str>>,
}

impl Job {
    /// A path from the command line.
    pub(super) fn named(path: &Path) -> Self {
        Self { input: path.into(), depth: 1, search_error: None }
    }

    /// The input's bytes, or why there are none.
    pub fn read(&self) -> Result<Vec<u8>, String> {
        match &self.search_error {
            Some(cause) => Err(format!("cannot search: {cause}")),
            None => files::try_read(&self.input),
        }
    }
}

/// The files that the inputs name.
pub struct Batch {
    pub jobs: Vec<Job>,
    pub(super) threads: usize,
    /// One file was named, so that there is no progress or count to show.
    pub(super) is_single: bool,
    /// Whether the run ends with a count.
    pub is_counted: bool,
    /// Files in directories that are not of the wanted kind.
    pub(super) skipped: usize,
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

        let done = self.jobs.len() - failed;
        let skipped = match self.skipped {
            0 => String::new(),
            count => format!(", {} skipped", report::counted(count, "other file")),
        };
        if self.is_counted && !files::pipe_is_closed() {
            report::status(format!("{done} {verb}, {failed} failed{skipped}"));
        }
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
