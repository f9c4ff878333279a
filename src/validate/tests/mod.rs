//! Validation of mutants: shaders from DXC with a random change each.

mod dxc;
mod mutate;

use std::fs;
use std::path::{Path, PathBuf};

use crate::Container;
use crate::ir::Module;
use mutate::{Random, mutate};

/// Larger shaders add time, and no other rules.
const MAX_SEED_BYTES: usize = 12_000;

/// A shader to start from.
struct Seed {
    name: String,
    module: Module,
}

struct Mutant {
    name: String,
    bitcode: Vec<u8>,
}

fn goldens() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/dxc")
}

/// The small shaders among the containers in a folder, in the order of their names.
fn seeds(folder: &Path) -> Vec<Seed> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let seed = |path: PathBuf| {
        let bytes = fs::read(&path).ok()?;
        let bitcode = Container::parse(&bytes).ok()?.program().ok()??.bitcode.into_owned();
        let name = path.file_stem()?.to_str()?.to_owned();
        let is_suitable = bitcode.len() <= MAX_SEED_BYTES && !name.ends_with("v0_0");
        let module = is_suitable.then(|| Module::parse(&bitcode))?.ok()?;
        Some(Seed { name, module })
    };
    paths.into_iter().filter_map(seed).collect()
}

/// One mutant for each number, unless it cannot be written.
fn mutants(seeds: &[Seed], numbers: std::ops::Range<u64>) -> impl Iterator<Item = Mutant> {
    numbers.filter_map(|number| {
        let mut random = Random(number);
        let seed = &seeds[random.below(seeds.len())];
        let mut module = seed.module.clone();
        let kind = mutate(&mut module, &mut random);
        Some(Mutant {
            name: format!("{}.{kind}.{number}", seed.name),
            bitcode: module.to_bitcode().ok()?,
        })
    })
}

#[test]
fn a_mutant_has_one_verdict_as_bitcode_and_in_its_container() {
    let (mut valid, mut invalid) = (0, 0);
    for Mutant { name, bitcode } in mutants(&seeds(&goldens()), 0..200) {
        let validation = super::bitcode(&bitcode).unwrap();
        *(if validation.passed() { &mut valid } else { &mut invalid }) += 1;
        let builder = crate::ContainerBuilder::from_bitcode(&bitcode);
        if let Ok(container) = builder.and_then(|builder| builder.skip_validation().finish()) {
            let report = crate::verify(&container);
            assert_eq!(report.passed(), validation.passed(), "{name}: {report}\n{validation}");
        }
    }
    assert!(valid > 40 && invalid > 40, "{valid} valid, {invalid} invalid");
}
