//! Modules that have only a triple and `hlsl.*` attributes, and the translation into metadata.

use std::fs;

use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel, ValidatorVersion};
use dxpack::metadata::{Node, Symbol};
use dxpack::{Container, DigestKind, ModuleInfo};

use crate::build::assert_refused;
use crate::build::golden::Golden;
use crate::common::data;

const BUILT_BY_DXC: [&str; 4] = ["compute", "compute_validator_1_6", "library", "pixel"];
const FAULTY: [(&str, &str); 3] = [
    ("bad_stage_differs", "profile is pixel"),
    ("bad_two_entries", "has 2"),
    ("bad_validator_too_old", "needs validator 1.6"),
];

pub fn file(name: &str, extension: &str) -> Vec<u8> {
    fs::read(data(&format!("frontend/{name}.{extension}"))).unwrap()
}

#[test]
fn the_analysis_starts_with_llvm_s_text_in_both_encodings() {
    for name in
        BUILT_BY_DXC.into_iter().chain(FAULTY.map(|(name, _)| name)).chain(["skip_validation"])
    {
        let wanted = String::from_utf8(file(name, "analysis.txt")).unwrap();
        for extension in ["bc", "llvm22.bc"] {
            let found = dxpack::analyze(&file(name, extension)).unwrap().to_string();
            assert!(found.starts_with(&wanted), "{name}.{extension}:\n{found}");
        }
    }
}

#[test]
fn building_lowers_first_and_derives_dxc_s_parts() {
    for name in BUILT_BY_DXC {
        let built = dxpack::build(&file(name, "bc")).unwrap();
        Golden::read(&data(&format!("frontend/{name}.dxil"))).assert_same_derived_parts(&built);
        let lowered = dxpack::lower(&file(name, "bc"), None).unwrap();
        assert!(dxpack::build(&lowered).unwrap() == built, "{name}");
    }
}

#[test]
fn faults_are_those_of_the_typed_route() {
    for (name, cause) in FAULTY {
        assert_refused(dxpack::lower(&file(name, "bc"), None), &[cause]);
        assert_refused(dxpack::build(&file(name, "bc")), &[cause]);
    }
}

#[test]
fn today_s_bitcode_is_only_analysed() {
    assert_refused(dxpack::build(&file("compute", "llvm22.bc")), &["not DXIL", "analysed"]);
    assert_refused(dxpack::lower(&file("compute", "llvm22.bc"), None), &["not DXIL"]);
}

#[test]
fn the_validator_version_can_be_replaced() {
    let version = ValidatorVersion::new(1, 7);
    let lowered = dxpack::lower(&file("bad_validator_too_old", "bc"), Some(version)).unwrap();
    assert_eq!(dxpack::analyze(&lowered).unwrap().validator(), version);
}

#[test]
fn validator_0_0_leaves_the_container_unsigned() {
    let built = dxpack::build(&file("skip_validation", "bc")).unwrap();
    assert_eq!(Container::parse(&built).unwrap().digest_kind(), Some(DigestKind::None));
}

fn blur(name: &str) -> ModuleInfo {
    ModuleInfo::new(ShaderModel::new(6, 6), Entry::compute(name, [8, 4, 1]))
        .with_resource(Resource::uav(ResourceKind::RawBuffer).at(Binding::single(2, 3)))
}

#[test]
fn metadata_as_assembly() {
    let spell =
        |symbol: &Symbol| matches!(symbol, Symbol::Resource(0)).then(|| "%Raw* @out".into());
    let wanted = r#"!dx.version = !{!10}
!dx.valver = !{!11}
!dx.shaderModel = !{!12}
!dx.resources = !{!13}
!dx.entryPoints = !{!16}

!10 = !{i32 1, i32 6}
!11 = !{i32 1, i32 9}
!12 = !{!"cs", i32 6, i32 6}
!13 = !{null, !14, null, null}
!14 = !{!15}
!15 = !{i32 0, %Raw* @out, !"", i32 2, i32 3, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!16 = !{void ()* @"a\22\0Ab", !"a\22\0Ab", null, !13, !17}
!17 = !{i32 4, !18}
!18 = !{i32 8, i32 4, i32 1}
"#;
    // Two resources of one element type share a stand-in struct, which the text defines once.
    let second = Resource::uav(ResourceKind::RawBuffer).at(Binding::single(2, 4));
    let alone = blur("main").with_resource(second).to_metadata().unwrap().to_string();
    assert_eq!(alone.matches(" = type ").count(), 1, "{alone}");
    dxpack::ir::Module::from_text(&format!("declare void @main()\n{alone}")).unwrap();
    assert_eq!(blur("a\"\nb").to_metadata().unwrap().to_assembly(10, spell), wanted);
}

#[test]
fn a_library_s_entries_are_led_by_an_empty_one() {
    let metadata = dxpack::analyze(&file("library", "bc")).unwrap().to_metadata().unwrap();
    let (_, entries) = metadata.named().find(|(name, _)| *name == "dx.entryPoints").unwrap();
    let functions = entries.iter().map(|entry| match entry {
        Node::Tuple(fields) => fields[0].clone(),
        other => panic!("{other:?}"),
    });
    let [first, second] =
        ["first", "second"].map(|name| Node::Symbol(Symbol::Function(name.into())));
    assert_eq!(functions.collect::<Vec<_>>(), [Node::Null, first, second]);
}
