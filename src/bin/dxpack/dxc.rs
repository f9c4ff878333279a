//! `dxpack dxc`, which is also the whole program when that is named `dxc`.

use std::ffi::OsString;
use std::path::Path;

use dxpack::TextSyntax;
use dxpack::dxc::{self, Action, Arguments, Destination, OutputFile};
use dxpack::root_signature::FileSystem;

use crate::report::{self, Failure, Outcome};
use crate::{files, message, overwrite, snippets};

/// The words of a command line in DXC's syntax, if this is one. clap never sees them.
pub fn command_line() -> Option<Vec<OsString>> {
    let mut words = std::env::args_os();
    let is_named_dxc = Path::new(&words.next()?).file_stem()?.eq_ignore_ascii_case("dxc");
    (is_named_dxc || words.next()? == "dxc").then(|| words.collect())
}

pub fn run(words: &[OsString]) -> Outcome {
    let arguments = Arguments::parse(expand(words)?).map_err(Failure::usage)?;
    match arguments.action() {
        Action::ShowHelp => return files::print(dxc::help()),
        Action::ShowVersion => {
            return files::print(concat!("dxpack ", env!("CARGO_PKG_VERSION"), "\n"));
        }
        _ if arguments.is_forced() => overwrite::force(),
        _ => {}
    }
    if arguments.wants_json_messages() {
        message::set_format(message::Format::Json);
    }
    let input = arguments.input().ok_or_else(|| Failure::usage("name the file to compile"))?;
    let is_linked = arguments.action() == Action::Link;
    let bytes = if is_linked { Vec::new() } else { files::read(input)? };
    let outputs = arguments.run(&bytes, &FileSystem);
    for included in outputs.dependencies.iter().skip(usize::from(!is_linked)) {
        overwrite::note_source(included, &[]);
    }
    let mut messages = arguments.message_file(&outputs);
    if message::is_json() && !outputs.diagnostics.is_empty() {
        messages.bytes = (snippets::render(&outputs.diagnostics, &outputs.sources) + "\n").into();
    }
    write(&messages)?;
    if !outputs.succeeded() {
        return Err(Failure::Reported);
    }
    if arguments.action() == Action::Check {
        return Ok(());
    }
    let failed = |error| Failure::in_input(input, &[], &error);
    let output_files = arguments.output_files(&outputs).map_err(failed)?;
    if output_files.len() > 1 {
        refuse_clashes(&output_files)?;
    }
    if let Some(folder) = arguments.pdb_directory() {
        files::create_directory(folder)?;
    }
    output_files.iter().try_for_each(write)
}

/// Puts the words of each response file in its place.
fn expand(words: &[OsString]) -> Outcome<Vec<String>> {
    let mut expanded = Vec::with_capacity(words.len());
    for word in words {
        let word =
            word.to_str().ok_or_else(|| Failure::usage(format!("{word:?} is not Unicode")))?;
        match word.strip_prefix('@') {
            Some(path) => {
                let text = files::read_text_as(path.as_ref(), TextSyntax::Json)?;
                expanded.extend(dxc::split_response_file(&text));
            }
            None => expanded.push(word.into()),
        }
    }
    Ok(expanded)
}

/// Checks every file before any is written.
fn refuse_clashes(output_files: &[OutputFile]) -> Outcome {
    let mut seen = Vec::new();
    for OutputFile { destination, bytes, .. } in output_files {
        let Destination::File(path) = destination else { continue };
        let is_device = path.exists() && !path.is_file();
        let absolute = std::path::absolute(path).ok();
        if seen.contains(&absolute) && !is_device {
            return Err(Failure::usage(format!("{} would be written twice", path.display())));
        }
        seen.push(absolute);
        overwrite::check(path, bytes)?;
    }
    Ok(())
}

fn write(OutputFile { destination, bytes, .. }: &OutputFile) -> Outcome {
    match destination {
        Destination::File(path) => files::write(path, bytes),
        Destination::Output => files::print(bytes),
        Destination::Error if bytes.is_empty() => Ok(()),
        Destination::Error => {
            report::to_stderr(String::from_utf8_lossy(bytes).trim_end());
            Ok(())
        }
    }
}
