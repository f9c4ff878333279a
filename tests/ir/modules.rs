//! The modules that DXC wrote.

use std::fs;

use dxpack::ir::Module;
use dxpack::{Container, PartName};

use crate::common::data;

/// The name and bitcode of each module in `tests/data`, those with debug information included.
pub fn all() -> Vec<(String, Vec<u8>)> {
    let mut modules = Vec::new();
    for entry in ["dxc", "frontend"].iter().flat_map(|dir| fs::read_dir(data(dir)).unwrap()) {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let bytes = fs::read(&path).unwrap();
        if name.ends_with(".dxil") {
            let container = Container::parse(&bytes).unwrap();
            for part in [PartName::DXIL, PartName::ILDB] {
                let bitcode = container.part(part).map(|program| program[24..].to_vec());
                modules.extend(bitcode.map(|bitcode| (format!("{name} {part}"), bitcode)));
            }
        } else if name.ends_with(".bc") && !name.ends_with(".llvm22.bc") {
            modules.push((name.to_owned(), bytes));
        }
    }
    modules.sort();
    modules
}

pub fn rewritten(bitcode: &[u8]) -> Vec<u8> {
    Module::parse(bitcode).unwrap().to_bitcode().unwrap()
}
