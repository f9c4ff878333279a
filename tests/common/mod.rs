//! What the tests share.

pub mod samples;
pub mod tool;

use std::fs;
use std::path::{Path, PathBuf};

use dxpack::{Container, PartName};
use proptest::test_runner::{Config, RngSeed};

/// A path in `tests/data`.
pub fn data(path: &str) -> PathBuf {
    in_package("tests/data").join(path)
}

pub fn read(path: &str) -> Vec<u8> {
    fs::read(data(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// What DXC made of a shader, for validator 1.9 unless the name has a version.
pub fn golden(name: &str) -> Vec<u8> {
    let version = if name.contains('.') { "" } else { ".v1_9" };
    read(&format!("dxc/{name}{version}.dxil"))
}

pub fn parse(bytes: &[u8]) -> Container<'_> {
    Container::parse(bytes).unwrap()
}

pub fn bitcode(container: &[u8]) -> Vec<u8> {
    parse(container).program().unwrap().unwrap().bitcode.into_owned()
}

/// A signed copy with one part replaced, valid or not.
pub fn with_part(container: &[u8], name: PartName, data: &[u8]) -> Vec<u8> {
    parse(container).edit().with_part(name, data).skip_validation().finish().unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_says(text: impl ToString, piece: &str) {
    let text = text.to_string();
    assert!(text.contains(piece), "{text}\ndoes not say {piece:?}");
}

#[track_caller]
pub fn assert_refused<T>(result: dxpack::Result<T>, cause: &str) {
    let Err(error) = result else { panic!("accepted, though {cause:?} was expected") };
    assert_says(error, cause);
}

pub fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn files_in(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    assert!(!paths.is_empty());
    paths
}
