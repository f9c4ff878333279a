//! Runs an outside program.

use std::fs;
use std::process::Command;

/// Runs a command among these files. Gives the file `out` if it writes one, else what it prints.
pub fn run(command: &str, files: &[(&str, &[u8])]) -> Result<Vec<u8>, String> {
    let directory = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(directory.path().join(name), bytes).unwrap());
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(&directory).output();
    let output = output.unwrap_or_else(|error| panic!("{command}: {error}"));
    match output.status.success() {
        true => Ok(fs::read(directory.path().join("out")).unwrap_or(output.stdout)),
        false => Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()),
    }
}
