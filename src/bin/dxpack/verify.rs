//! `dxpack verify`.

use dxpack::{Container, ErrorKind, Fault, Report};
use serde::Serialize;

use crate::batch::{Batch, Inputs, Job, Kind};
use crate::overwrite::Format;
use crate::report::{self, Failure, Outcome};
use crate::{files, remedy};

/// The seven graphics stages and a root signature.
const MOST_PIPELINE_FILES: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "A FILE is a container, or bitcode or .ll text, whose code is validated.\n\
                        Exits with 1 if there is a fault.")]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,
    /// Also check that the files fit together as the stages of one pipeline
    #[arg(long)]
    pipeline: bool,
    /// Print one JSON document, for scripts
    #[arg(long)]
    json: bool,
    /// Leave out the files that have neither a fault nor a warning
    #[arg(short, long)]
    quiet: bool,
}

/// A report as JSON has it.
#[derive(Serialize)]
struct Verdict<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    passed: bool,
    #[serde(flatten)]
    report: Option<&'a Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unreadable: Option<&'a str>,
}

struct Checked {
    report: Report,
    /// Kept only for a pipeline.
    container: Option<Vec<u8>>,
}

/// Why a file has no report: in a line for JSON, and in full for people.
struct Unreadable {
    cause: String,
    failure: Failure,
}

impl Command {
    pub fn run(self) -> Outcome {
        let mut batch = self.inputs.find(Kind::Container, None)?;
        // A pipeline ends with its own verdict.
        batch.is_counted = !self.pipeline;
        if self.pipeline && batch.jobs.len() > MOST_PIPELINE_FILES {
            let count = batch.jobs.len();
            return Err(Failure::usage(format!("{count} files cannot be one pipeline's stages")));
        }
        self.print_json("{\"format_version\": 1, \"verification\": {\"files\": [")?;
        let mut stages = Vec::new();
        let mut outcome = self.check_files(&batch, &mut stages);
        if let Err(Failure::Stdout(_)) = outcome {
            return outcome;
        }
        self.print_json("\n]")?;
        if self.pipeline {
            outcome = outcome.and(self.check_pipeline(&stages, batch.jobs.len()));
        }
        self.print_json("}}\n").and(outcome)
    }

    /// For a pipeline, it keeps each file's container in `stages`.
    fn check_files(&self, batch: &Batch, stages: &mut Vec<Vec<u8>>) -> Outcome {
        let mut separator = "\n";
        batch.run(
            "passed",
            |job| self.check_file(job),
            |job, checked| {
                let checked = checked.map(|Checked { report, container }| {
                    stages.extend(container);
                    report
                });
                let report = checked.as_ref().ok();
                let file = files::label(&job.input);
                let passed = report.is_some_and(Report::passed);
                if self.quiet && passed && report.is_some_and(|report| report.warnings.is_empty()) {
                    return Ok(());
                } else if self.json {
                    let unreadable = checked.as_ref().err().map(|error| error.cause.as_str());
                    let verdict = Verdict { file: Some(&file), passed, report, unreadable };
                    print_verdict(std::mem::replace(&mut separator, ",\n"), &verdict)?;
                } else if let Some(report) = report {
                    files::print(format!("{}: {report}\n", report::printable(&file)))?;
                }
                match checked {
                    Err(Unreadable { failure, .. }) => Err(failure),
                    Ok(_) => passed.then_some(()).ok_or(Failure::Reported),
                }
            },
        )
    }

    fn check_file(&self, job: &Job) -> Result<Checked, Unreadable> {
        let path = &job.input;
        let bytes = job
            .read()
            .map_err(|cause| Unreadable { failure: Failure::in_file(path, &cause, None), cause })?;
        let unreadable = |error: dxpack::Error| Unreadable {
            cause: error.to_string(),
            failure: Failure::in_input(path, &bytes, &error),
        };
        let input = files::as_container(&bytes).map_err(unreadable)?;
        let mut report = match Format::of(&input) {
            Format::Bitcode | Format::Other => check_code(&input).map_err(unreadable)?,
            _ => dxpack::verify(&input),
        };
        add_commands(&mut report);
        Ok(Checked { report, container: self.pipeline.then(|| input.into_owned()) })
    }

    fn check_pipeline(&self, files: &[Vec<u8>], file_count: usize) -> Outcome {
        let stages: Vec<_> = files.iter().filter_map(|file| Container::parse(file).ok()).collect();
        let unreadable = (stages.len() < file_count).then_some("a stage could not be read");
        let mut report = dxpack::verify_pipeline(&stages);
        add_commands(&mut report);
        let passed = report.passed() && unreadable.is_none();
        if self.json {
            let verdict = Verdict { file: None, passed, report: Some(&report), unreadable };
            print_verdict(", \"pipeline\":\n", &verdict)?;
        } else if let Some(cause) = unreadable.filter(|_| report.passed()) {
            files::print(format!("pipeline: not checked, because {cause}\n"))?;
        } else if !(self.quiet && passed && report.warnings.is_empty()) {
            files::print(format!("pipeline: {report}\n"))?;
        }
        passed.then_some(()).ok_or(Failure::Reported)
    }

    /// The document goes out in pieces, so that memory does not grow with the files.
    fn print_json(&self, piece: &str) -> Outcome {
        if self.json { files::print(piece) } else { Ok(()) }
    }
}

/// Validates bitcode or `.ll` text. Any other kind of file gets the fault that says what it is.
fn check_code(input: &[u8]) -> dxpack::Result<Report> {
    let found = match dxpack::validate(input) {
        Err(error) if error.kind() == ErrorKind::WrongFormat && error.span().is_none() => {
            return Ok(dxpack::verify(input));
        }
        found => found?,
    };
    let mut report = Report::default();
    report.faults.extend(found.faults.into_iter().map(Fault::from));
    report.warnings.extend(found.warnings.into_iter().map(Fault::from));
    Ok(report)
}

fn add_commands(report: &mut Report) {
    for fault in report.faults.iter_mut().chain(&mut report.warnings) {
        fault.help = remedy::with_command(&fault.help, fault.remedy, fault.part);
    }
}

fn print_verdict(before: &str, verdict: &Verdict<'_>) -> Outcome {
    let json = serde_json::to_string(verdict).map_err(Failure::stdout)?;
    files::print(
        before.to_owned() + &report::escaped(&json, |c| format!("\\u{:04x}", u32::from(c))),
    )
}
