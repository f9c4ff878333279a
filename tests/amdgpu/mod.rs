//! AMDGPU notes. In `tests/data/amdgpu`, LLVM made `NAME.o` and `NAME.out.s` from `NAME.ll` or
//! `NAME.s`, with the commands on that file's first line.

#[cfg(feature = "cli")]
mod cli;
mod directives;
mod edit;
mod faults;
mod generate;
mod goldens;
mod hostile;
mod hsa;
mod listing;
mod llvm;
mod pal;
mod properties;

use std::fs;
use std::path::PathBuf;

use crate::common::{assert_refused, seeded};
use dxpack::amdgpu::{Content, Map, Notes, Syntax};

fn data(name: &str) -> PathBuf {
    crate::common::data("amdgpu").join(name)
}

fn bytes(name: &str) -> Vec<u8> {
    fs::read(data(name)).unwrap()
}

fn text(name: &str) -> String {
    fs::read_to_string(data(name)).unwrap()
}

/// The names, without the ending, of the data files that have it.
fn cases(ending: &str) -> Vec<String> {
    let files = fs::read_dir(data("")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = files.filter_map(|file| Some(file.to_str()?.strip_suffix(ending)?.to_owned()));
    names.filter(|name| !name.contains('.')).collect()
}

fn golden(name: &str) -> Notes {
    Notes::from_elf(&bytes(&format!("{name}.o"))).unwrap()
}

/// The place of each section header of a type, found without dxpack's reader.
fn section_headers(object: &[u8], section_type: usize) -> Vec<usize> {
    let headers = (0..number(object, 0x3C, 2)).map(|index| number(object, 0x28, 8) + index * 64);
    headers.filter(|header| number(object, header + 4, 4) == section_type).collect()
}

fn number(object: &[u8], at: usize, size: usize) -> usize {
    object[at..at + size].iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

fn sections(object: &[u8], section_type: usize) -> Vec<&[u8]> {
    let data = |at| &object[number(object, at + 24, 8)..][..number(object, at + 32, 8)];
    section_headers(object, section_type).into_iter().map(data).collect()
}

const SHT_NOTE: usize = 7;

fn note_bytes(object: &[u8]) -> Vec<u8> {
    sections(object, SHT_NOTE).concat()
}

/// The OS ABI, its version, and the flags.
fn target_fields(object: &[u8]) -> [usize; 3] {
    [number(object, 7, 1), number(object, 8, 1), number(object, 0x30, 4)]
}

fn assemble(text: &str) -> dxpack::Result<Notes> {
    Notes::from_directives(text, Syntax::default())
}

fn dump(notes: &Notes) -> String {
    notes.to_directives(Syntax::default()).unwrap()
}

fn holding(content: Content) -> Notes {
    Notes::new([content.encode().unwrap()])
}

fn contents(notes: &Notes) -> Vec<Content> {
    notes.notes.iter().map(|note| note.decode().unwrap().unwrap()).collect()
}

/// The MsgPack of the last note.
fn metadata(notes: &Notes) -> Map {
    Map::from_msgpack(notes.notes.last().unwrap().payload()).unwrap()
}

fn pal_block(yaml: &str) -> String {
    format!(".amdgpu_pal_metadata\n{yaml}\n.end_amdgpu_pal_metadata\n")
}
