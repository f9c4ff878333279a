//! Printing and parsing LLVM assembly. The language's details are in `tests/filetests/text`.

mod corpus;
mod hostile;
mod listings;
mod wine;

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::*;
use dxpack::ir::Module;

/// A listing's lines that hold code, without their comments.
fn statements(listing: &str) -> Vec<&str> {
    let code = listing.lines().map(|line| {
        let mut is_quoted = false;
        let starts_comment = |character| {
            is_quoted ^= character == '"';
            character == ';' && !is_quoted
        };
        line.split(starts_comment).next().unwrap().trim_end()
    });
    code.filter(|code| !code.is_empty()).collect()
}

/// All lines but the buffers' layouts, which dxpack shows in its own way.
fn without_buffers(listing: &str) -> Vec<&str> {
    let mut is_within = false;
    let lines = listing.trim_end().lines().filter(|&line| {
        is_within = line == "; Buffer Definitions:" || is_within && line != "; Resource Bindings:";
        !is_within
    });
    lines.collect()
}

#[track_caller]
fn assert_same_lines(ours: &[&str], theirs: &[&str], path: &Path) {
    for at in 0..ours.len().max(theirs.len()) {
        assert_eq!(ours.get(at), theirs.get(at), "{}", path.display());
    }
}

/// Parses a listing, and prints what its bitcode holds.
fn through_bitcode(listing: &str) -> String {
    let bitcode = Module::from_text(listing).unwrap().to_bitcode().unwrap();
    Module::parse(&bitcode).unwrap().to_text().unwrap()
}

#[track_caller]
fn assert_matches_listing(container: &[u8], path: &Path) {
    let (ours, theirs) =
        (dxpack::disassemble(container).unwrap(), fs::read_to_string(path).unwrap());
    assert_same_lines(&without_buffers(&ours), &without_buffers(&theirs), path);
    assert_same_lines(&statements(&through_bitcode(&theirs)), &statements(&theirs), path);
}
