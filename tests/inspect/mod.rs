//! Reading, describing, verifying and editing containers through the library.

mod base;
mod corpus;
mod describe;
mod editing;
mod faults;
mod json;
mod parts;
mod pipeline;
mod properties;
mod wine;

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::*;
use dxpack::{DigestKind, PartName};
use serde_json::Value;

/// The name and bytes of each container in a folder.
fn containers_in(folder: PathBuf) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.is_file());
    let files = paths.map(|path| (path.file_name().unwrap().display().to_string(), fs::read(path)));
    let files = files.map(|(name, bytes)| (name, bytes.unwrap()));
    let mut containers: Vec<_> = files.filter(|file| file.1.starts_with(b"DXBC")).collect();
    assert!(!containers.is_empty());
    containers.sort();
    containers
}

fn goldens() -> Vec<(String, Vec<u8>)> {
    containers_in(data("dxc"))
}

fn names(bytes: &[u8]) -> String {
    let names: Vec<_> = parse(bytes).parts().iter().map(|part| part.name().to_string()).collect();
    names.join(" ")
}

fn part(bytes: &[u8], name: PartName) -> &[u8] {
    parse(bytes).part(name).unwrap()
}

fn without(bytes: &[u8], names: &[PartName]) -> Vec<u8> {
    parse(bytes).edit().without(names).skip_validation().finish().unwrap()
}

/// A signed copy with one bit of a part flipped.
fn flipped(bytes: &[u8], name: PartName, at: usize) -> Vec<u8> {
    let mut data = part(bytes, name).to_vec();
    data[at] ^= 4;
    with_part(bytes, name, &data)
}

fn resigned(bytes: &[u8]) -> Vec<u8> {
    parse(bytes).signed_without_validation(DigestKind::Retail)
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn document(bytes: &[u8]) -> Value {
    serde_json::from_str(&parse(bytes).to_json().unwrap()).unwrap()
}

/// Assembles the JSON form after a change to its `container` object.
fn reassembled(bytes: &[u8], change: impl FnOnce(&mut Value)) -> dxpack::Result<Vec<u8>> {
    let mut document = document(bytes);
    change(&mut document["container"]);
    dxpack::assemble_without_validation(&document.to_string())
}

/// The fields of a part in a `container` object.
fn fields<'a>(container: &'a mut Value, name: &str) -> &'a mut Value {
    let part =
        container["parts"].as_array_mut().unwrap().iter_mut().find(|part| part["name"] == name);
    part.unwrap()["contents"].as_object_mut().unwrap().values_mut().next().unwrap()
}

/// A signed copy with one field of a part, named by a JSON pointer, set to a value.
fn with_field(bytes: &[u8], name: &str, pointer: &str, value: impl Into<Value>) -> Vec<u8> {
    let change = |container: &mut Value| {
        *fields(container, name).pointer_mut(pointer).unwrap() = value.into()
    };
    reassembled(bytes, change).unwrap()
}
