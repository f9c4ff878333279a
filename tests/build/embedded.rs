//! Bitcode that still holds what DXC moves into parts: a root signature, or subobjects.

use dxpack::{Container, PartName};

use crate::build::golden::Golden;
use crate::common::{data, read};

/// Builds `NAME.bc`, expects the parts that DXC's assembler made of it, and gives the container.
pub fn built(name: &str) -> Vec<u8> {
    let golden = Golden::read(&data(&format!("ir/{name}.dxil")));
    let built = dxpack::build(&read(&format!("ir/{name}.bc"))).unwrap();
    golden.assert_same_derived_parts(&built);
    golden.assert_same_parts(&built, |name| name == PartName::RTS0);

    let found = Container::parse(&built).unwrap();
    let left = dxpack::analyze(&found.program().unwrap().unwrap().bitcode).unwrap();
    assert_eq!(left, dxpack::analyze(&golden.bitcode).unwrap());
    built
}

#[test]
fn a_root_signature_moves_into_its_part() {
    assert!(Container::parse(&built("root_signature")).unwrap().part(PartName::RTS0).is_some());
}

#[test]
fn subobjects_move_into_the_runtime_data() {
    assert_eq!(dxpack::analyze(&built("subobjects")).unwrap().subobjects.len(), 8);
}
