//! Runs an outside program as a filter.

use std::io::{Seek, Write};
use std::process::Command;

/// Gives what it prints. It must succeed.
pub fn run(command: &str, input: &[u8]) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    file.rewind().unwrap();
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).stdin(file).output();
    let output = output.unwrap_or_else(|error| panic!("{command}: {error}"));
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Checks that a disassembler sees no change when a module is read and written.
pub fn assert_same_disassembly(disassembler: &str, name: &str, bitcode: &[u8]) {
    let [before, after] = [bitcode, &crate::corpus::rewritten(bitcode)].map(|bitcode| {
        let text = String::from_utf8(run(disassembler, bitcode)).unwrap();
        // This comment follows the order of use lists, which is not kept.
        text.lines()
            .map(|line| line.split("; preds").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    });
    assert!(before.iter().any(|line| line.starts_with("target triple")), "{name}");
    before.iter().zip(&after).for_each(|(before, after)| assert_eq!(before, after, "{name}"));
    assert_eq!(before.len(), after.len(), "{name}");
}
