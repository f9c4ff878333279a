//! Root signatures: the RTS0 part, the language, the checks and the command line.

#[cfg(feature = "cli")]
mod cli;
mod convert;
#[cfg(feature = "cli")]
mod faults;
mod for_shaders;
mod generate;
mod goldens;
mod includes;
mod language;
mod llvm;
mod macros;
mod properties;
mod rules;
mod shader;
mod wine;

use std::fs;
use std::path::PathBuf;

use crate::common::{assert_refused, seeded};
use dxpack::root_signature::{RootSignature, Version};
use dxpack::{Container, PartName};

fn data(name: &str) -> PathBuf {
    crate::common::data("root_signature").join(name)
}

fn files_ending_in(extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(data("")).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == extension)).collect();
    assert!(!paths.is_empty());
    paths
}

fn rts0(container: &[u8]) -> Vec<u8> {
    Container::parse(container).unwrap().part(PartName::RTS0).unwrap().to_vec()
}

/// The RTS0 part that DXC or LLVM wrote into `NAME.dxil`.
fn golden(name: &str) -> Vec<u8> {
    rts0(&fs::read(data(&format!("{name}.dxil"))).unwrap())
}

#[track_caller]
fn compiled(text: &str) -> RootSignature {
    text.parse().unwrap()
}

/// Checks rows of text and a piece of the error that it gives as version 1.1.
#[track_caller]
fn assert_all_refused(rows: &[(&str, &str)]) {
    for (text, cause) in rows {
        assert_refused(RootSignature::from_text(text, Version::V1_1), cause);
    }
}
