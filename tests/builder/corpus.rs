//! Packing, on containers that are not part of the repository.

use std::path::Path;

use dxpack::{Container, ContainerBuilder};

use crate::common::{files_in, in_package};

#[test]
#[ignore = "needs ../shared, or another directory of containers in DXPACK_CONTAINERS"]
fn the_registers_are_those_of_dxc() {
    let directory = std::env::var_os("DXPACK_CONTAINERS").unwrap_or("../shared/corpus/dxc".into());
    let compared =
        crate::builder::signatures::repack(&Path::new(env!("CARGO_MANIFEST_DIR")).join(directory));
    println!("{compared} modules");
    assert!(compared > 0);
}

/// `build` reads valid DXIL once, and the container builder twice.
#[test]
#[ignore = "needs ../shared"]
fn both_ways_of_packing_give_the_same_result() {
    for path in files_in(in_package("../shared/corpus/dxc"), "dxil") {
        let bytes = std::fs::read(&path).unwrap();
        let Some(program) = Container::parse(&bytes).unwrap().program().unwrap() else { continue };
        let code = program.bitcode;
        let expected = ContainerBuilder::from_bitcode(&code).and_then(|it| it.finish());
        assert!(dxpack::build(&code) == expected, "{}", path.display());
    }
}
