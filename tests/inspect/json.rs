//! The lossless JSON form.

use dxpack::{ErrorKind, ModuleInfo, PartName as Name, assemble};
use serde_json::json;

use crate::inspect::*;

#[test]
fn every_golden_comes_back_from_named_fields() {
    for (name, bytes) in goldens().into_iter().chain(containers_in(data("root_signature"))) {
        let text = parse(&bytes).to_json().unwrap();
        assert!(!text.contains("\"hex\"") && !text.contains("\"kept_tables\""), "{name}");
        assert!(assemble(&text).unwrap() == bytes, "{name}");
    }
}

/// Release 0.1.0 (f675720) writes these files. They are never written again: they stand for what users have stored.
#[test]
fn stored_files_of_format_version_1_assemble() {
    let stored = |name| fs::read_to_string(data(&format!("json/{name}.json"))).unwrap();
    for name in [
        "cs_rootsig_embedded_debug",
        "hs_tri_patch_constants.v1_4",
        "lib_subobjects",
        "lib_node_coalescing",
        "gs_stream_gap",
        "ms_no_outputs_rootsig",
        "as_small_payload",
        "ds_isoline",
        "ds_tri_system_values.v1_0",
    ] {
        assert!(assemble(&stored(name)).unwrap() == golden(name), "{name}");
    }
    let signature = read("root_signature/two_samplers_1_2.dxil");
    assert!(assemble(&stored("two_samplers_1_2")).unwrap() == signature);
    for name in ["hs_isoline", "ms_payload_view_id", "lib_node_coalescing"] {
        let shader = without(&golden(name), &[Name::VERS]);
        let text = fs::read_to_string(data(&format!("json/{name}.module.json"))).unwrap();
        let (info, code) = (ModuleInfo::from_json(&text).unwrap(), bitcode(&shader));
        assert!(dxpack::ContainerBuilder::new(&info, &code).finish().unwrap() == shader, "{name}");
    }

    let mut expected = [&b"DXBC"[..], &[7; 16], &words(&[0x1_0002, 61, 3, 45, 45, 53])].concat();
    expected.extend(b"\xABA\x1B\\Z\x08\0\0\0NEST\0\0\0\0tail");
    assert_eq!(assemble(&stored("odd_layout")).unwrap(), expected);
}

#[test]
fn an_edited_file_is_signed_with_the_recorded_kind() {
    for kind in [DigestKind::Retail, DigestKind::Debug, DigestKind::Preview, DigestKind::None] {
        let bytes = parse(&golden("vs_empty")).signed_without_validation(kind);
        let edited = with_field(&bytes, "PSV0", "/entry_name", "a_longer_name");
        assert_eq!(parse(&edited).digest_kind(), Some(kind));
        assert_eq!(parse(&edited).psv().unwrap().unwrap().entry_name, "a_longer_name");
    }
}

#[test]
fn a_part_that_its_fields_would_change_is_hex() {
    for (name, data) in
        [(Name::SFI0, &[1; 12][..]), (Name::PSV0, b"x"), (Name::ILDN, b"\0\0\x01\0\xFF\0\0\0")]
    {
        let bytes = with_part(&golden("vs_empty"), name, data);
        assert_eq!(
            *fields(&mut document(&bytes)["container"], &name.to_string()),
            hex::encode(data)
        );
        assert_eq!(reassembled(&bytes, |_| {}).unwrap(), bytes);
    }
}

#[test]
fn a_error_names_its_path() {
    let psv = "/parts/3/contents/psv";
    for (pointer, value, cause) in [
        ("/digest".into(), json!("signed"), "container.digest: unknown name"),
        ("/parts/0/name".into(), json!("SFI"), "container.parts[0].name: "),
        ("/parts/0/contents".into(), json!({ "hex": "0" }), "container.parts[0].contents.hex: "),
        ("/parts/0/contents/features".into(), json!("TRIPLES"), "parts[0].contents.features: "),
        ("/parts/1/name".into(), json!("STAT"), "parts[1].contents: STAT is not a signature"),
        (format!("{psv}/bindings/1/space"), json!(-1), "parts[3].contents.psv.bindings[1].space: "),
        (format!("{psv}/bindings/0"), json!({ "spice": 0 }), "bindings[0].spice: unknown field"),
        (format!("{psv}/record_size"), json!(36), "parts[3].contents: a runtime record of 36"),
        (format!("{psv}/entry_name"), json!("a\0b"), "parts[3].contents: the name"),
        (format!("{psv}/input_registers"), json!(0), "parts[3].contents: dependencies name"),
    ] {
        let change = |container: &mut Value| *container.pointer_mut(&pointer).unwrap() = value;
        assert_says(reassembled(&golden("vs_rootsig_embedded"), change).unwrap_err(), cause);
    }
    let listed = reassembled(&golden("vs_empty"), |container| {
        container["directory"] = json!([{ "part": 0 }])
    });
    assert_says(listed.unwrap_err(), "container.directory: the directory leaves out part 1");
}

#[test]
fn a_huge_wrong_value_is_quoted_in_part() {
    let change = |container: &mut Value| container["digest"] = json!("é".repeat(100_000));
    let error = reassembled(&golden("vs_empty"), change).unwrap_err();
    assert_eq!(error.message().chars().count(), 4097);
    for piece in ["container.digest: unknown name", "é…é", "expected one of retail"] {
        assert_says(&error, piece);
    }
}

#[test]
fn another_document_is_named() {
    let module = dxpack::analyze(&golden("vs_empty")).unwrap().to_json().unwrap();
    assert_says(assemble(&module).unwrap_err(), "found `module` where `container` is needed");
    assert_says(assemble("{}").unwrap_err(), "format_version");
    assert_says(assemble("").unwrap_err(), "an empty file");
    assert_says(assemble("{\"format_version\": 1,").unwrap_err(), "line 1");
    let comma = assemble(r#"{ "format_version": 1, }"#).unwrap_err();
    assert_eq!(comma.to_string(), "trailing comma at line 1 column 24");
    let later = assemble(r#"{ "pieces": [], "format_version": 2 }"#).unwrap_err();
    assert_eq!(later.kind(), ErrorKind::Unsupported);
}

#[test]
fn a_flood_of_small_values_is_refused_before_it_is_read() {
    assert_refused(assemble(&"{},".repeat(300_000)), "more than 262144 objects");
    assert_refused(dxpack::ModuleInfo::from_json(&"0,".repeat(3_000_000)), "values in JSON");
}
