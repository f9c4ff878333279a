//! Reflection: read from every source, printed as Rust, and written.

#[cfg(feature = "cli")]
mod cli;
mod corpus;
mod damaged;
mod dump;
mod dxc;
mod fxc;
mod layouts;
mod read;
mod rust;
mod write;

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::*;
use dxpack::reflect::{Reflection, Shader};

/// Shaders that DXC compiled with their reflection. `NAME.txt` is `dxa -dumpreflection`'s output.
const SAMPLES: [&str; 5] =
    ["cs_structures", "lib_tracing", "ps_corners", "ps_material", "vs_skinning"];

fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reflect/data").join(name)
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(sample_path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn reflected(name: &str) -> Reflection {
    dxpack::reflect(&sample(name)).unwrap()
}

fn only_shader(file: &[u8]) -> Shader {
    let [shader] = dxpack::reflect(file).unwrap().shaders.try_into().unwrap();
    shader
}

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let files = paths.iter().map(|path| (path.display().to_string(), fs::read(path).unwrap()));
    files.filter(|(_, bytes)| bytes.starts_with(b"DXBC")).collect()
}

fn shipped() -> Vec<(String, Vec<u8>)> {
    files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/wild"))
}
