//! Runs outside programs.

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

/// Runs a command that must succeed, on files that hold `inputs`.
#[track_caller]
pub fn filter(command: &str, inputs: &[&[u8]]) -> Vec<u8> {
    let names = Vec::from_iter((0..inputs.len()).map(|index| format!("in{index}")));
    let files = Vec::from_iter(names.iter().map(String::as_str).zip(inputs.iter().copied()));
    let output = run(&format!("{command} {}", names.join(" ")), &files);
    output.unwrap_or_else(|error| panic!("{command}: {error}"))
}

#[track_caller]
pub fn filter_to_text(command: &str, input: &[u8]) -> String {
    String::from_utf8(filter(command, &[input])).unwrap()
}

/// The verdict of Microsoft's validator. It does not look at the digest.
pub fn dxv(container: &[u8]) -> Result<(), String> {
    run("dxv in", &[("in", container)]).map(drop)
}
