//! The structs that `to_rust` prints compile without a warning, so all their assertions hold.

use std::process::Command;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::reflect::*;

/// Compiles each source as a module of a program with this `main`, and runs it.
pub fn compile_and_run(modules: &[(String, String)], main: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut program = String::from("#![deny(warnings)]\n#![allow(dead_code)]\n");
    for (name, source) in modules {
        fs::write(folder.path().join(format!("{name}.rs")), source).unwrap();
        program += &format!("mod {name};\n");
    }
    fs::write(folder.path().join("main.rs"), format!("{program}fn main() {{{main}}}")).unwrap();
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let arguments = ["--edition", "2024", "main.rs", "-o", "program.exe"];
    let built = Command::new(rustc).args(arguments).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    assert!(Command::new(folder.path().join("program.exe")).status().unwrap().success());
}

/// The numbers are those of DXC's listings.
#[test]
fn the_samples_structs_have_dxcs_offsets() {
    let source = |name: &str| reflected(&format!("{name}.dxil")).to_rust().unwrap();
    let main = "
        fn at<W, F>(whole: &W, field: &F) -> usize { field as *const F as usize - whole as *const W as usize }
        let frame = ps_material::Frame::ZERO;
        assert_eq!((size_of_val(&frame), at(&frame, &frame.lights[2].value)), (352, 224));
        assert_eq!((at(&frame, &frame.weights[3]), at(&frame, &frame.weights[4])), (320, 336));
        let mut corners = ps_corners::Corners::ZERO;
        corners.weights[2] = 1.0;
        assert_eq!((corners.weights.last, at(&corners, &corners.after)), (1.0, 28));
        assert_eq!((at(&corners, &corners.type_), at(&corners, &corners.foo_bar_2)), (68, 260));
        assert_eq!(corners.flags.low_high, 0);
        let odd = vs_skinning::Odd::ZERO;
        assert_eq!(at(&odd, &odd.e[1][2][1].value[1]), 212);
        assert_eq!(size_of::<cs_structures::AfterElement>(), 80);
    ";
    compile_and_run(&SAMPLES.map(|name| (name.to_owned(), source(name))), main);
}

#[test]
fn any_layout_with_any_names_compiles() {
    let mut runner = TestRunner::new(seeded(1));
    let modules = (0..24).map(|nth| {
        let info = layouts::shaders().new_tree(&mut runner).unwrap().current();
        let reflection = dxpack::reflect(&write::described(&info).unwrap()).unwrap();
        (format!("shader{nth}"), reflection.to_rust().unwrap())
    });
    compile_and_run(&Vec::from_iter(modules), "");
}
