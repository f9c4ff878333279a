//! Reads each input of a batch, has a command make its containers, and writes them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::inputs::Inputs;
use super::kind::Kind;
use super::outputs::{Outputs, RealNames};
use super::run::Job;
use crate::overwrite::{self, Format};
use crate::report::{self, About, Failure, Outcome};
use crate::{files, paths};

/// One of the containers that an input gives.
pub struct Made {
    /// The entry point, if the input has several. It becomes part of the file's name.
    pub entry: Option<String>,
    pub bytes: Vec<u8>,
}

impl Inputs {
    /// Writes what `make` returns for each file's path and bytes. Its warnings go in the list.
    pub fn convert(
        &self,
        kind: Kind,
        outputs: &Outputs,
        verb: &str,
        make: impl Fn(&Path, &[u8], &mut Vec<String>) -> Outcome<Vec<u8>> + Sync,
    ) -> Outcome {
        self.convert_each(kind, outputs, verb, |path, bytes, warnings| {
            Ok(vec![Made { entry: None, bytes: make(path, bytes, warnings)? }])
        })
    }

    /// The same where an input can give several containers.
    pub fn convert_each(
        &self,
        kind: Kind,
        outputs: &Outputs,
        verb: &str,
        make: impl Fn(&Path, &[u8], &mut Vec<String>) -> Outcome<Vec<Made>> + Sync,
    ) -> Outcome {
        self.run_conversion(
            Conversion { kind, outputs, make: &make, planned: HashSet::new() },
            verb,
        )
    }

    /// Not generic, so that the thread pool's code is compiled once for all commands.
    fn run_conversion(&self, mut conversion: Conversion<'_>, verb: &str) -> Outcome {
        let Conversion { kind, outputs, .. } = conversion;
        let batch = self.find(kind, Some(outputs))?;
        outputs.check(&batch, kind)?;
        if kind == Kind::Source {
            let mut names = RealNames::default();
            let planned = batch.jobs.iter().map(|job| names.of(&outputs.path(job, kind)));
            conversion.planned = planned.collect();
        }
        let work = |job: &Job| {
            let mut warnings = Vec::new();
            (conversion.run(job, &mut warnings), warnings)
        };
        batch.run(verb, work, |job, (outcome, warnings)| {
            warnings.iter().for_each(|warning| report::warn(&job.input, warning));
            outcome
        })
    }
}

type Make<'a> = dyn Fn(&Path, &[u8], &mut Vec<String>) -> Outcome<Vec<Made>> + Sync + 'a;

struct Conversion<'a> {
    kind: Kind,
    outputs: &'a Outputs,
    make: &'a Make<'a>,
    /// The real names of the outputs that are known before any work. No entry may take one.
    planned: HashSet<PathBuf>,
}

impl Conversion<'_> {
    fn run(&self, job: &Job, warnings: &mut Vec<String>) -> Outcome {
        let file = job.read().map_err(|cause| Failure::in_file(&job.input, cause, None))?;
        let path = self.outputs.path(job, self.kind);
        let replaces_input = !paths::is_standard_stream(&path)
            && (path == job.input
                || self.outputs.may_name_input(self.kind)
                    && overwrite::is_same_file(&path, &job.input));
        let input = match self.kind {
            Kind::Source => file.as_slice().into(),
            _ => dxpack::unwrap_container(&file).about_input(&job.input, &file)?,
        };
        if replaces_input && *input != *file {
            // Before any work, since that may write other files.
            return Err(overwrite::replaces_input(&path));
        }
        let made = (self.make)(&job.input, &input, warnings)?;
        let paths = self.paths_of(job, &path, &made)?;
        for (Made { entry, bytes }, path) in made.iter().zip(paths) {
            if replaces_input && entry.is_none() {
                if *bytes == file {
                    continue;
                }
                Format::of(&file).admit(&path, bytes)?;
            }
            if let Some(folder) = path.parent().filter(|_| self.outputs.is_tree()) {
                files::create_directory(folder)?;
            }
            files::write(&path, bytes)?;
        }
        Ok(())
    }

    /// `NAME.dxil` becomes `NAME.ENTRY.dxil` for each entry.
    fn paths_of(&self, job: &Job, path: &Path, made: &[Made]) -> Outcome<Vec<PathBuf>> {
        if self.outputs.is_one_file() || paths::is_standard_stream(path) {
            return match made {
                [_] => Ok(vec![path.into()]),
                _ => Err(Failure::usage(format!(
                    "{} has {} entry points: choose one with --entry, or use --out-dir",
                    paths::label(&job.input),
                    made.len()
                ))),
            };
        }
        let (mut names, mut taken) = (RealNames::default(), HashSet::new());
        let path_of = |made: &Made| {
            let Some(entry) = &made.entry else { return Ok(path.into()) };
            let entry = entry.replace(|character: char| !character.is_alphanumeric(), "_");
            let path = path.with_extension(format!("{entry}.dxil"));
            let real = names.of(&path);
            if self.planned.contains(&real) || !taken.insert(real) {
                let message = format!("{} would be written twice", path.display());
                let help = "compile that entry on its own, with --entry and -o";
                return Err(Failure::in_file(&job.input, message, Some(help)));
            }
            Ok(path)
        };
        made.iter().map(path_of).collect()
    }
}
