//! Typed HSA metadata.

use dxpack::amdgpu::hsa::{AddressSpace, Argument, Kernel, Language, Metadata, ValueKind};
use dxpack::amdgpu::{Content, Notes, Value};

use crate::amdgpu::*;

#[test]
fn typed_metadata_keeps_every_byte_of_llvms() {
    let names = ["hsa_v3_kernel", "hsa_v4_kernel", "hsa_v6_kernel", "hsa_empty_module"];
    for notes in names.map(golden) {
        let typed = notes.hsa_metadata().unwrap().remove(0);
        assert_eq!([typed.into_note().unwrap()], notes.notes[..]);
    }
    let blend = golden("hsa_v4_kernel").hsa_kernels().unwrap().remove(0);
    assert_eq!(blend.language, Some(Language::OpenClC));
    assert_eq!(blend.reqd_workgroup_size, Some([32, 4, 1]));
    assert_eq!(blend.args.unwrap()[2].value_kind, ValueKind::DynamicSharedPointer);
    assert!(golden("pal_v2_merge").hsa_kernels().unwrap().is_empty());
}

#[test]
fn metadata_built_from_nothing_is_llvms_note() {
    let mut buffer = Argument::new(ValueKind::GlobalBuffer, 0, 8);
    (buffer.name, buffer.is_const) = (Some("10".into()), Some(true));
    buffer.address_space = Some(AddressSpace::Global);
    let mut count = Argument::new(ValueKind::ByValue, 8, 4);
    (count.name, count.type_name) = (Some("false".into()), Some("unsigned int".into()));
    let mut kernel = Kernel::new("poke").with_argument(buffer).with_argument(count);
    (kernel.vgpr_count, kernel.sgpr_count, kernel.kernarg_segment_align) = (2, 8, 8);
    let mut metadata = Metadata::new(5, "gfx900").unwrap();
    metadata.kernels.push(kernel);
    metadata.other.insert("vendor.extra", [Value::from("kept"), Value::from(-1)]);
    let object = Notes::new([metadata.into_note().unwrap()]).to_elf().unwrap();
    assert_eq!(Notes::from_elf(&object).unwrap(), golden("asm_hsa_metadata"));
}

#[test]
fn each_code_object_has_llvms_version_and_target() {
    for name in ["hsa_v3_kernel", "hsa_v4_kernel", "hsa_linked", "hsa_v6_kernel"] {
        let notes = golden(name);
        let theirs = notes.hsa_metadata().unwrap().remove(0);
        let ours =
            Metadata::new(notes.code_object_version.unwrap(), &notes.target.unwrap()).unwrap();
        assert_eq!((ours.version, ours.target), (theirs.version, theirs.target));
    }
    assert_refused(Metadata::new(2, "gfx803"), "v3 to v6");
}

#[test]
fn several_notes_give_all_their_kernels() {
    let notes = ["hsa_linked", "hsa_empty_module", "hsa_v4_kernel"].map(|name| golden(name).notes);
    let kernels = Notes::new(notes.concat()).hsa_kernels().unwrap();
    assert_eq!(Vec::from_iter(kernels.iter().map(|k| k.name.as_str())), ["nudge", "blend", "idle"]);
}

#[test]
fn a_fault_has_its_key_path_and_its_place() {
    let source = text("asm_hsa_metadata.s");
    for (old, new, message) in [
        (
            ".vgpr_count: 2",
            ".vgpr_count: two",
            "line 24, column 18: amdhsa.kernels[0].vgpr_count: expected an unsigned 32-bit integer, found the string `two`",
        ),
        (
            ".vgpr_count: 2",
            ".vgprs: 2",
            "line 21, column 5: amdhsa.kernels[0]: the required key `.vgpr_count` is missing",
        ),
        (".size: 4", ".size: -4", "amdhsa.kernels[0].args[1].size: expected an unsigned integer"),
        (
            "!str 10",
            "'10'",
            "args[0].name: expected a string, found the integer 10; in YAML, put `!str`",
        ),
        ("by_value", "BY_VALUE", "args[1].value_kind: expected a known name"),
        (".is_const: true", ".is_const: 1", "args[0].is_const: expected true or false"),
        ("[1, 2]", "[1]", "amdhsa.version: expected an array of 2 integers, found an array of 1"),
        ("amdhsa.version", "version", "the required key `amdhsa.version` is missing"),
    ] {
        assert_refused(assemble(&source.replace(old, new)), message);
    }
    let coerced = source.replace(".vgpr_count: 2", ".vgpr_count: !str 2");
    assert_eq!(assemble(&coerced).unwrap().notes, golden("asm_hsa_metadata").notes);

    let wrong = metadata(&golden("hsa_linked")).with("amdhsa.kernels", [7]);
    assert_refused(
        holding(Content::MsgPack(wrong)).hsa_kernels(),
        "amdhsa.kernels[0]: expected a map",
    );
}
