//! Microsoft's Windows validator judges the containers, and a software driver runs some.

use crate::high::memory::{CASES, UNTOUCHED, one_thread};
use crate::judge::{Run, assert_valid};
use crate::{everything, high};

#[test]
#[ignore = "needs dxv-wine"]
fn the_windows_validator_accepts_every_shader() {
    assert_valid(everything());
}

#[test]
#[ignore = "needs dxrun"]
fn places_hold_what_their_layouts_say() {
    let counting = Vec::from_iter(0..256);
    let run =
        ["t0", "t1", "b0"].iter().fold(Run::new(), |run, register| run.words(register, &counting));
    let run = run.words("u0", &[UNTOUCHED; 256]);
    let mut differences = String::new();
    for case in CASES {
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
