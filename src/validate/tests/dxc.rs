//! Mutants, judged by DXC's validator too.
//!
//! `SEEDS` names another folder of containers to start from, and `MUTANTS` other numbers, such as
//! `20000..40000`. `KEEP` names a folder that gets the mutants' bitcode in place of a comparison.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use super::{Mutant, goldens, mutants, seeds};

#[test]
#[ignore = "needs dxv"]
fn mutants_get_the_verdicts_of_dxv() {
    let seeds = seeds(&env::var_os("SEEDS").map_or_else(goldens, PathBuf::from));
    let numbers = env::var("MUTANTS").unwrap_or_else(|_| "0..2000".into());
    let (first, end) = numbers.split_once("..").unwrap();
    let mutants = mutants(&seeds, first.parse().unwrap()..end.parse().unwrap());
    if let Some(folder) = env::var_os("KEEP").map(PathBuf::from) {
        for Mutant { name, bitcode } in mutants {
            fs::write(folder.join(name + ".bc"), bitcode).unwrap();
        }
        return;
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mutant.bc");
    let (mut judged, mut differences) = (0, Vec::new());
    for Mutant { name, bitcode } in mutants {
        fs::write(&path, &bitcode).unwrap();
        let theirs = Command::new("dxv").arg(&path).output().unwrap().status;
        // A crash is no verdict.
        if theirs.code().is_some() {
            judged += 1;
            let ours = crate::validate(&bitcode).unwrap();
            if ours.passed() != theirs.success() {
                differences.push(format!("{name}: {ours}"));
            }
        }
    }
    assert!(differences.len() * 1000 <= judged, "of {judged}:\n{}", differences.join("\n"));
}
