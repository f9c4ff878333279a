//! What `verify` finds in one container.

use dxpack::parts::CompilerVersion;
use dxpack::root_signature::RootSignature;
use dxpack::validate::Rule;
use dxpack::{DigestKind, Editor, Fault, FaultKind as Kind, PartName as Name, Remedy, verify};
use serde_json::{Value, json};

use crate::inspect::*;

/// Each fault's kind and part.
fn found(bytes: &[u8]) -> Vec<(Kind, Option<Name>)> {
    verify(bytes).faults.iter().map(|fault| (fault.kind, fault.part)).collect()
}

#[track_caller]
fn only_fault(bytes: &[u8]) -> Fault {
    let report = verify(bytes);
    assert_eq!(report.faults.len(), 1, "{report}");
    report.faults[0].clone()
}

fn change_parts(bytes: &[u8], change: impl FnOnce(&mut Vec<Value>)) -> Vec<u8> {
    reassembled(bytes, |json| change(json["parts"].as_array_mut().unwrap())).unwrap()
}

#[test]
fn what_dxc_signed_has_no_fault_and_what_it_did_not_is_unsigned_and_unvalidated() {
    for (name, bytes) in goldens() {
        let report = verify(&bytes);
        assert!(report.checked_against_bitcode && report.warnings.is_empty(), "{name}: {report}");
        let unvalidated = [(Kind::Unsigned, None), (Kind::Bitcode, Some(Name::DXIL))];
        let expected = if name.contains("v0_0") { &unvalidated[..] } else { &[] };
        if name.contains("v0_0") {
            assert_eq!(report.faults[1].rule, Some(Rule::MetaVersionSupported));
        }
        assert_eq!(found(&bytes), expected, "{name}");
    }
    assert!(verify(&fs::read(data("root_signature/rootsig_tables.dxil")).unwrap()).passed());
}

#[test]
fn the_kinds_of_digest_are_told_apart() {
    let bytes = golden("vs_empty");
    for kind in [DigestKind::Retail, DigestKind::Debug, DigestKind::Bypass, DigestKind::Preview] {
        let report = verify(&parse(&bytes).signed_without_validation(kind));
        assert_eq!(report.digest, Some(kind));
        assert_says(report, &format!("ok ({kind} digest"));
    }
    assert_says(only_fault(&parse(&bytes).signed_without_validation(DigestKind::None)), "unsigned");

    let mut wrong = bytes.clone();
    wrong[4..20].fill(7);
    let fault = only_fault(&wrong);
    assert_eq!(fault.kind, Kind::Digest);
    assert_eq!(fault.expected, Some(hex::encode(&bytes[4..20])));
    assert_eq!(fault.found, Some("07".repeat(16)));
}

#[test]
fn a_changed_field_is_named_with_both_values() {
    let shader = "vs_rootsig_embedded";
    for (shader, part, pointer, value, field, expected) in [
        (shader, "SFI0", "", json!("DOUBLES"), "features", "\"\""),
        (shader, "ISG1", "/rows/0/register", json!(5), "rows[0].register", "0"),
        (shader, "OSG1", "/rows/0/mask", json!("X"), "rows[0].mask", "X | Y | Z | W"),
        (shader, "PSV0", "/bindings/1/space", json!(4), "bindings[1].space", "3"),
        (shader, "PSV0", "/entry_name", json!("other"), "entry_name", "main"),
        (shader, "PSV0", "/inputs/0/semantic", json!("UV"), "inputs[0].semantic", "INDEX"),
        (shader, "DXIL", "/shader_model", json!("6.1"), "shader_model", "6.0"),
        ("hs_isoline", "PSG1", "/rows/1/index", json!(7), "rows[1].index", "1"),
        ("lib_debug_info", "ILDB", "/shader_model", json!("6.0"), "shader_model", "6.3"),
        (
            "lib_subobjects",
            "RDAT",
            "/functions/0/payload_bytes",
            json!(4),
            "functions[0].payload_bytes",
            "16",
        ),
    ] {
        let fault = only_fault(&with_field(&golden(shader), part, pointer, value.clone()));
        assert_eq!((fault.kind, fault.part), (Kind::Mismatch, part.parse().ok()));
        assert_eq!(fault.field.as_deref(), Some(field));
        assert_eq!(fault.expected.as_deref(), Some(expected));
        assert_eq!(fault.found.as_deref(), Some(value.to_string().trim_matches('"')));
        let remedy = if part == "ILDB" { Remedy::StripDebugInfo } else { Remedy::RebuildParts };
        assert_eq!(fault.remedy, Some(remedy));
        let rule = match part {
            "DXIL" | "ILDB" => Rule::SmProgramVersion,
            "PSV0" => Rule::ContainerContentMatches,
            _ => Rule::ContainerPartMatches,
        };
        assert_eq!(fault.rule, Some(rule));
    }
}

#[track_caller]
fn only_warning(bytes: &[u8]) -> Fault {
    let report = verify(bytes);
    assert!(report.passed() && report.warnings.len() == 1, "{report}");
    report.warnings[0].clone()
}

#[test]
fn what_the_validator_does_not_read_only_warns() {
    let shader = golden("vs_rootsig_embedded");
    for (part, pointer, value) in [
        ("DXIL", "/dxil_version", json!("1.5")),
        ("DXIL", "/stage", json!("pixel")),
        ("HASH", "/md5", json!("00".repeat(16))),
    ] {
        let warning = only_warning(&with_field(&shader, part, pointer, value));
        assert_eq!(warning.field.as_deref(), Some(&pointer[1..]));
    }
    assert_eq!(only_warning(&with_part(&shader, Name::ILDN, &[1, 0])).part, Some(Name::ILDN));
}

#[test]
fn every_fault_is_reported_at_once() {
    let bytes = flipped(&flipped(&golden("vs_clip_cull"), Name::SFI0, 0), Name::PSV0, 20);
    let bytes = parse(&without(&bytes, &[Name::OSG1])).signed_without_validation(DigestKind::None);
    let expected = [
        (Kind::Unsigned, None),
        (Kind::Mismatch, Some(Name::SFI0)),
        (Kind::MissingPart, Some(Name::OSG1)),
        (Kind::Mismatch, Some(Name::PSV0)),
    ];
    assert_eq!(found(&bytes), expected);
}

#[test]
fn no_flipped_bit_of_a_derived_part_goes_unnoticed() {
    for (shader, name) in [
        ("hs_isoline", Name::SFI0),
        ("hs_isoline", Name::PSG1),
        ("cs_rootsig_embedded_debug", Name::PSV0),
        ("lib_node_thread", Name::RDAT),
    ] {
        let bytes = golden(shader);
        for at in 0..part(&bytes, name).len() {
            let faults = found(&flipped(&bytes, name, at));
            assert!(faults.iter().any(|fault| fault.1 == Some(name)), "{name}[{at}]: {faults:?}");
        }
    }
}

#[test]
fn a_record_of_another_validator_is_one_fault() {
    let old = golden("cs_all_uav_kinds.v1_5");
    let bytes = with_part(&golden("cs_all_uav_kinds.v1_6"), Name::PSV0, part(&old, Name::PSV0));
    assert_says(
        only_fault(&bytes),
        "36 bytes, but the bitcode is for validator 1.6, which needs 48",
    );
}

#[test]
fn psv0_may_arrange_its_tables_freely_but_not_leave_names_unused() {
    let arranged = |strings: &[u8], offsets: [u32; 3]| {
        let strings = json!({ "table": hex::encode(strings), "offsets": offsets });
        let tables = json!([strings, { "table": "00000000", "offsets": [0, 0] }]);
        let change = |json: &mut Value| fields(json, "PSV0")["kept"] = json!({ "tables": tables });
        reassembled(&golden("vs_rootsig_embedded"), change).unwrap()
    };
    let reordered = arranged(b"\0main\0INDEX\0", [6, 0, 1]);
    assert_ne!(reordered, golden("vs_rootsig_embedded"));
    assert_eq!(found(&reordered), []);
    assert_says(only_fault(&arranged(b"\0main\0INDEX\0old\0", [6, 0, 1])), "nothing uses the name");
}

#[test]
fn only_rows_that_tie_may_change_places() {
    let swapped = |first: usize, second: usize| {
        let bytes = golden("gs_four_streams_view_id");
        let mut data = part(&bytes, Name::OSG1).to_vec();
        (0..32).for_each(|at| data.swap(8 + 32 * first + at, 8 + 32 * second + at));
        with_part(&bytes, Name::OSG1, &data)
    };
    assert!(!verify(&swapped(0, 1)).passed());

    let ties = goldens().into_iter().filter_map(|(_, bytes)| {
        let mut data = parse(&bytes).part(Name::ISG1)?.to_vec();
        let rows = parse(&bytes).input_signature().unwrap()?.rows.len();
        // The stream, the name's offset and the register.
        let key = |row: usize| [0, 4, 20].map(|at| data[8 + 32 * row + at..][..4].to_vec());
        let row = (1..rows).find(|&row| key(row - 1) == key(row))?;
        data[8 + 32 * (row - 1)..][..64].rotate_left(32);
        Some(with_part(&bytes, Name::ISG1, &data))
    });
    assert!(ties.inspect(|bytes| assert_eq!(found(bytes), [])).count() > 0);
}

#[test]
fn missing_parts_are_named() {
    for (shader, name) in [
        ("hs_isoline", Name::SFI0),
        ("hs_isoline", Name::ISG1),
        ("hs_isoline", Name::PSG1),
        ("hs_isoline", Name::PSV0),
        ("hs_isoline", Name::DXIL),
        ("lib_subobjects", Name::RDAT),
    ] {
        assert_eq!(found(&without(&golden(shader), &[name])), [(Kind::MissingPart, Some(name))]);
    }
    assert_eq!(found(&without(&golden("hs_isoline"), &[Name::HASH])), []);
    assert_eq!(found(&without(&golden("lib_empty"), &[Name::SFI0])), []);
    assert_eq!(only_fault(&Editor::new().finish().unwrap()).kind, Kind::MissingPart);
}

#[test]
fn repeated_and_misplaced_parts_are_named() {
    let (shader, library) = (golden("vs_rootsig_embedded"), golden("lib_empty"));
    let repeated = change_parts(&shader, |parts| parts.push(parts[0].clone()));
    assert_eq!(found(&repeated), [(Kind::RepeatedPart, Some(Name::SFI0))]);

    let private = json!({ "name": "PRIV", "contents": { "hex": "00000000" } });
    let early = change_parts(&shader, |parts| parts.insert(0, private));
    assert_eq!(only_warning(&early).part, Some(Name::PRIV));
    let version = CompilerVersion::new(1, 9, "").to_bytes().unwrap();
    for (bytes, name) in [
        (with_part(&shader, Name::VERS, &version), Name::VERS),
        (with_part(&shader, Name::RDAT, part(&library, Name::RDAT)), Name::RDAT),
        (with_part(&shader, Name::PSG1, part(&shader, Name::ISG1)), Name::PSG1),
        (with_part(&library, Name::PSV0, part(&shader, Name::PSV0)), Name::PSV0),
        (with_part(&library, Name::RTS0, part(&shader, Name::RTS0)), Name::RTS0),
    ] {
        assert_eq!(found(&bytes), [(Kind::MisplacedPart, Some(name))]);
    }
    let unknown = only_fault(&with_part(&shader, Name::new(*b"MINE"), b"data"));
    assert_eq!(unknown.rule, Some(Rule::ContainerPartInvalid));
    assert_says(unknown, "MINE: the part is unknown");
}

#[test]
fn faults_of_structure_are_named() {
    let bytes = golden("vs_empty");
    let changed = |change: fn(&mut Value)| reassembled(&bytes, change).unwrap();
    for (bytes, cause) in [
        (bytes[..100].to_vec(), "truncated"),
        (bitcode(&bytes), "LLVM bitcode"),
        (changed(|json| json["version"] = json!([2, 0])), "version is 2.0"),
        (changed(|json| json["trailing"] = json!("0000")), "but the file has"),
        (changed(|json| json["gap_at_end"] = json!("0000")), "the last part ends"),
        (
            changed(|json| json["parts"][1]["gap_before"] = json!("00")),
            "ISG1: the part leaves a gap",
        ),
    ] {
        let fault = only_fault(&bytes);
        assert_eq!(fault.kind, Kind::Structure);
        assert_says(fault, cause);
    }
}

#[test]
fn damaged_parts_are_named() {
    let bytes = golden("cs_rootsig_embedded_debug");
    let is_read = |name: &Name| ![Name::STAT, Name::ILDN].contains(name);
    for name in parse(&bytes).parts().iter().map(|part| part.name()).filter(is_read) {
        assert_eq!(found(&with_part(&bytes, name, &[1, 0])), [(Kind::DamagedPart, Some(name))]);
    }
    assert_says(only_fault(&flipped(&bytes, Name::DXIL, 6)), "the program header says");
}

#[test]
fn bitcode_that_is_not_dxil_is_named() {
    let shader = without(&golden("cs_empty_max_x"), &[Name::HASH]);
    let front_end = |name: &str| fs::read(data("frontend").join(name)).unwrap();
    for (code, cause) in [
        (bitcode(&shader)[..400].to_vec(), "DXIL: "),
        (front_end("compute.bc"), "not DXIL yet"),
        (front_end("compute.llvm22.bc"), "a recent LLVM"),
    ] {
        let fault = only_fault(&with_field(&shader, "DXIL", "/bitcode", hex::encode(code)));
        assert_eq!(fault.kind, Kind::Bitcode);
        assert_says(fault, cause);
    }
}

#[test]
fn the_root_signature_is_checked_alone_and_against_each_binding() {
    let shader = golden("vs_rootsig_embedded");
    let empty = RootSignature::default().to_bytes().unwrap();
    let report = verify(&with_part(&shader, Name::RTS0, &empty));
    assert_eq!(report.faults.len(), 2);
    assert_says(&report, "b2");
    assert_says(&report, "SRV(t1, space=3)");

    let twice = reassembled(&shader, |json| {
        let parameters = fields(json, "RTS0")["parameters"].as_array_mut().unwrap();
        parameters.push(parameters[0].clone());
    });
    assert_eq!(found(&twice.unwrap()), [(Kind::RootSignature, Some(Name::RTS0))]);
}

#[test]
fn shader_model_5_is_checked_for_structure_and_digest() {
    let program = words(&[0x0001_0050, 2]);
    let editor =
        Editor::new().with_part(Name::SHEX, program).with_part(Name::new(*b"Aon9"), b"1234");
    let bytes = editor.with_part(Name::ISGN, words(&[0, 8])).finish().unwrap();
    assert_eq!(verify(&bytes).to_string(), "ok (retail digest; no DXIL to check)");
    assert_eq!(
        found(&parse(&bytes).signed_without_validation(DigestKind::None)),
        [(Kind::Unsigned, None)]
    );
    let cut = with_part(&bytes, Name::ISGN, &words(&[1, 8]));
    assert_eq!(found(&cut), [(Kind::DamagedPart, Some(Name::ISGN))]);
}
