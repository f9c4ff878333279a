//! The command line: each subcommand's output, errors and exit status.

mod batches;
mod build;
#[cfg(feature = "hlsl")]
mod cook;
mod debug;
mod describe;
#[cfg(feature = "hlsl")]
mod dxc;
mod editing;
#[cfg(feature = "hlsl")]
mod editors;
mod general;
mod inputs;
mod outputs;
mod root_signatures;
mod signing;
mod text;
mod verify;

use std::fs;
use std::path::PathBuf;

use crate::common::*;
use dxpack::{DigestKind, PartName};
use snapbox::cmd::{Command, OutputAssert, cargo_bin};

fn unsigned(container: &[u8]) -> Vec<u8> {
    parse(container).signed_without_validation(DigestKind::None)
}

/// A scratch folder that commands run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The sorted names of everything directly in a subfolder.
    fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(cargo_bin!("dxpack"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    fn run(&self, arguments: &str) -> OutputAssert {
        self.pipe(arguments, b"")
    }

    fn pipe(&self, arguments: &str, input: &[u8]) -> OutputAssert {
        Command::from_std(self.command(arguments)).stdin(input).assert()
    }

    /// Runs a command that must succeed without a word, and gives its standard output.
    #[track_caller]
    fn output(&self, arguments: &str) -> Vec<u8> {
        self.run(arguments).success().stderr_eq("").get_output().stdout.clone()
    }

    /// Checks the exit status, and a piece of what standard error says.
    #[track_caller]
    fn says(&self, arguments: &str, status: i32, piece: &str) {
        let outcome = self.run(arguments).code(status);
        let text = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert!(text.contains(piece), "{arguments}: {text}does not say {piece:?}");
    }
}
