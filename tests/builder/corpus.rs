//! Packing, on containers that are not part of the repository.

use std::path::Path;

#[test]
#[ignore = "needs ../shared, or another directory of containers in DXPACK_CONTAINERS"]
fn the_registers_are_those_of_dxc() {
    let directory = std::env::var_os("DXPACK_CONTAINERS").unwrap_or("../shared/corpus/dxc".into());
    let compared =
        crate::builder::signatures::repack(&Path::new(env!("CARGO_MANIFEST_DIR")).join(directory));
    println!("{compared} modules");
    assert!(compared > 0);
}
