//! Microsoft's Windows validator judges the containers, and a software driver runs some.

use crate::builder::high::memory::{UNTOUCHED, cases, one_thread};
use crate::builder::{Built, everything, high};
use crate::judge::{Run, assert_valid, can_judge};

#[test]
#[ignore = "needs dxv-wine"]
fn the_windows_validator_accepts_the_shaders() {
    // The tests in `dxc` cover the others.
    let is_judged = |(_, container): &&Built| can_judge(container);
    assert_valid(&Vec::from_iter(everything().iter().filter(is_judged).cloned()));
}

#[test]
#[ignore = "needs dxrun"]
fn places_hold_what_their_layouts_say() {
    let counting = Vec::from_iter(0..256);
    let run =
        ["t0", "t1", "b0"].iter().fold(Run::new(), |run, register| run.words(register, &counting));
    let run = run.words("u0", &[UNTOUCHED; 256]);
    let mut differences = String::new();
    for case in cases() {
        for (minor, optimize) in [(0, false), (6, true)] {
            let shader = high::shader(one_thread(minor), optimize, case.write).unwrap();
            let written = run.dispatch(&shader.container().finish().unwrap(), [1; 3]);
            let found = written.map(|written| written.words("u0")[..case.expected.len()].to_vec());
            if found.as_deref() != Ok(case.expected) {
                differences += &format!("{} at 6.{minor}: {found:?}\n", case.name);
            }
        }
    }
    assert!(differences.is_empty(), "{differences}");
}
