//! The modules that DXC wrote.

use std::fs;
use std::path::{Path, PathBuf};

use dxpack::ir::Module;
use dxpack::{Container, PartName};

/// The name and bitcode of each module in `tests/data`, those with debug information included.
pub fn modules() -> Vec<(String, Vec<u8>)> {
    let mut modules = Vec::new();
    for entry in ["dxc", "frontend"].iter().flat_map(|dir| fs::read_dir(data().join(dir)).unwrap())
    {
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

pub fn frontend(file: &str) -> Vec<u8> {
    fs::read(data().join("frontend").join(file)).unwrap()
}

pub fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data")
}
