//! What is refused, and what the message says.

use dxpack::info::*;
use dxpack::{ContainerBuilder, ErrorKind};

use crate::build::assert_refused;
use crate::build::golden::Golden;

fn compute() -> ModuleInfo {
    ModuleInfo::new(ShaderModel::new(6, 6), Entry::compute("main", [8, 8, 1]))
}

fn shader(entry: Entry) -> ModuleInfo {
    ModuleInfo::new(ShaderModel::new(6, 6), entry)
}

/// Every way out of a description gives the same diagnosis.
#[track_caller]
fn assert_invalid(info: &ModuleInfo, causes: &[&str]) {
    assert_refused(ContainerBuilder::new(info, &[]).finish(), causes);
    assert_refused(info.to_metadata(), causes);
    assert_refused(info.psv(), causes);
}

#[test]
fn other_kinds_of_file_are_named_with_what_to_do() {
    let golden = Golden::named("ps_empty");
    let hlsl = "float4 main() : SV_Target { return 0; }\r\n";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{hlsl}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&[u8], &[&str]); 8] = [
        (b"", &["an empty file"]),
        (hlsl.as_bytes(), &["HLSL source", "compile it"]),
        (&utf16, &["HLSL source"]),
        (b"\x1B[1mdefine\x1B[0m void @main()", &["colour codes"]),
        (b"@compute fn main() {}", &["WGSL or GLSL source", "compile it"]),
        (&[3, 2, 0x23, 7, 0, 0, 1, 0], &["SPIR-V", "DXIL"]),
        (&golden.bytes, &["already a shader container", "extract"]),
        (&golden.bitcode[..golden.bitcode.len() / 2], &["truncated"]),
    ];
    for (file, causes) in files {
        assert_refused(dxpack::build(file), causes);
    }
}

#[test]
fn validator_versions() {
    let at = |minor| compute().with_validator(ValidatorVersion::new(1, minor));
    assert_invalid(&at(5), &["shader model 6.6 needs validator 1.6", "is for 1.5"]);
    assert_invalid(&at(11), &["1.11 is unknown", "from 1.6 to 1.10"]);
    assert_invalid(
        &at(6).with_flags(ShaderFlags::ADVANCED_TEXTURE_OPS),
        &["ADVANCED", "validator 1.7"],
    );
    assert_eq!(at(5).check().unwrap_err().kind(), ErrorKind::ValidatorVersion);

    let mut absent = compute();
    absent.validator_version = None;
    assert_invalid(&absent, &["is for 1.0", "no dx.valver"]);
    compute().with_validator(ValidatorVersion::UNVALIDATED).check().unwrap();
}

#[test]
fn entries() {
    let mut info = compute();
    assert_invalid(&compute().with_entry(Entry::compute("other", [1; 3])), &["has 2", "\"other\""]);
    info.profile = ShaderStage::Pixel;
    assert_invalid(&info, &["\"main\" is a compute shader", "profile is pixel"]);
    info.entries.clear();
    assert_invalid(&info, &["has none"]);
    assert_invalid(&shader(Entry::new("sky", ShaderStage::Miss)), &["an entry of a library"]);
}

#[test]
fn thread_counts() {
    assert_invalid(&shader(Entry::new("main", ShaderStage::Compute)), &["missing numthreads"]);
    assert_invalid(&shader(Entry::compute("main", [8, 0, 1])), &["numthreads Y is 0"]);
    assert_invalid(&shader(Entry::compute("main", [1, 1, 65])), &["numthreads Z", "to 64"]);
    assert_invalid(&shader(Entry::compute("main", [u32::MAX; 3])), &["numthreads X"]);
    assert_invalid(&shader(Entry::compute("main", [64, 32, 1])), &["is 2048", "to 1024"]);
    assert_invalid(&shader(Entry::amplification("main", [16, 16, 1])), &["is 256", "to 128"]);
}

#[test]
fn wave_sizes() {
    let with = |size| shader(Entry::compute("main", [1; 3]).with_wave_size(size));
    assert_invalid(&with(WaveSize::exactly(24)), &["24 is not a power of two"]);
    assert_invalid(&with(WaveSize::range(16, 64, None)), &["needs shader model 6.8"]);
}

#[test]
fn bindings() {
    let uav = |binding| Resource::uav(ResourceKind::RawBuffer).at(binding);
    let pair = |first, second| compute().with_resource(uav(first)).with_resource(uav(second));
    assert_invalid(
        &pair(Binding::single(1, 5), Binding::array(1, 3, 3)),
        &["overlap", "u3..u5, space 1"],
    );
    assert_invalid(&pair(Binding::unbounded(0, 2), Binding::single(0, 900)), &["overlap", "u900"]);
    assert_invalid(
        &compute().with_resource(uav(Binding::array(0, u32::MAX - 1, 3))),
        &["overflow"],
    );
    assert_invalid(&compute().with_resource(uav(Binding::array(0, 0, 0))), &["no registers"]);
    pair(Binding::array(1, 3, 3), Binding::single(1, 6)).check().unwrap();
    pair(Binding::unbounded(0, 0), Binding::unbounded(1, 0)).check().unwrap();
}

#[test]
fn names_that_hold_nul() {
    let input = SignatureElement::new("A\0B", ComponentType::F32, 1).at(0, 0);
    assert_invalid(&shader(Entry::pixel("ma\0in")), &["entry name", "NUL"]);
    assert_invalid(&shader(Entry::pixel("main").with_input(input)), &["semantic name", "NUL"]);
    let buffer = Resource::constant_buffer(16).named("\0");
    assert_invalid(&compute().with_resource(buffer), &["resource name", "NUL"]);
}

#[test]
fn values_too_wide_for_their_fields() {
    let mesh = Entry::mesh("main", [1; 3], Mesh::new(MeshTopology::Line, 65_536, 1));
    assert_invalid(&shader(mesh), &["vertex count is 65536"]);
    let input = |element| shader(Entry::pixel("main").with_input(element));
    let scalar = SignatureElement::new("A", ComponentType::F32, 1);
    assert_invalid(&input(scalar.clone().at(256, 0)), &["A0", "register is 256"]);
    assert_invalid(&input(SignatureElement::new("A", ComponentType::F32, 260).at(0, 0)), &["260"]);
    let mut crowded = Entry::pixel("main");
    crowded.inputs = vec![scalar.at(0, 0); 256];
    assert_invalid(&shader(crowded), &["256", "8-bit field"]);
}
