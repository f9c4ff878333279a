//! Splitting a debug module into ILDB, STAT, ILDN and DXIL, beside DXC's own split of it.

use dxpack::ir::Module;
use dxpack::{ContainerBuilder, PartName};

use crate::build::golden::Golden;
use crate::common::{assert_refused, bitcode, parse, read};

fn debug_goldens() -> impl Iterator<Item = (Golden, Vec<u8>)> {
    Golden::starting_with("").into_iter().filter_map(|golden| {
        let module = golden.container().debug_program().unwrap()?.bitcode.into_owned();
        Some((golden, module))
    })
}

#[test]
fn the_code_that_is_left_is_dxc_s() {
    let mut count = 0;
    for (golden, module) in debug_goldens() {
        let built = ContainerBuilder::from_bitcode(&module).unwrap().reflection().finish().unwrap();
        let [ours, theirs] = [&bitcode(&built), &golden.bitcode].map(|code| Module::parse(code));
        assert_eq!(ours.unwrap().diff(&theirs.unwrap()).unwrap(), [], "{}", golden.name);
        for name in [PartName::SFI0, PartName::PSV0, PartName::ILDB] {
            assert!(parse(&built).part(name) == golden.container().part(name), "{}", golden.name);
        }
        let has_name = |container: dxpack::Container<'_>| container.part(PartName::ILDN).is_some();
        assert_eq!(has_name(parse(&built)), has_name(golden.container()), "{}", golden.name);
        assert_eq!(dxpack::verify(&built).faults, [], "{}", golden.name);
        count += 1;
    }
    assert_eq!(count, 10);
}

#[test]
fn parts_come_in_dxc_s_order() {
    let module = read("faults/with_debug_info.bc");
    let builder = ContainerBuilder::from_bitcode(&module).unwrap();
    let built = builder.validate().reflection().debug_name("lit.pdb").finish().unwrap();
    let names = Vec::from_iter(parse(&built).parts().iter().map(|part| part.name().to_string()));
    assert_eq!(names.join(" "), "SFI0 ISG1 OSG1 PSV0 ILDB STAT ILDN HASH DXIL");
    assert_eq!(parse(&built).pdb_name().unwrap(), "lit.pdb");
}

#[test]
fn only_a_builder_that_validates_reads_the_bodies() {
    let code = read("faults/zeroed_body.bc");
    let builder = ContainerBuilder::from_bitcode(&code).unwrap();
    assert_refused(builder.finish(), "Bitcode.Valid");
    assert_eq!(bitcode(&builder.clone().skip_validation().finish().unwrap()), code);
    let unsigned = builder.digest(dxpack::DigestKind::None);
    assert_eq!(bitcode(&unsigned.finish().unwrap()), code);
    assert_refused(unsigned.validate().finish(), "Bitcode.Valid");
}
