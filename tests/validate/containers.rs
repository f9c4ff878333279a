//! Containers that are damaged, or come from other producers.

use dxpack::validate::Rule;
use dxpack::{Fault, PartName, verify};

use crate::common::*;

/// A container that breaks each rule on parts.
fn with_bad_parts() -> Vec<(Rule, Vec<u8>)> {
    let (shader, library) = (golden("vs_rootsig_embedded"), golden("lib_subobjects"));
    let edited = |container: &[u8], name, edit: &dyn Fn(&mut Vec<u8>)| {
        let mut data = parse(container).part(name).unwrap().to_vec();
        edit(&mut data);
        with_part(container, name, &data)
    };
    let position = |data: &[u8], piece: &[u8]| {
        data.windows(piece.len()).position(|window| window == piece).unwrap()
    };
    let mut repeated = shader.clone();
    let hash = position(&shader, b"HASH");
    repeated[hash..][..4].copy_from_slice(b"SFI0");
    // The entry's name, which ends PSV0's first record, becomes the empty string.
    let forget_name = |psv: &mut Vec<u8>| psv[52] = 0;
    let no_bindings = dxpack::root_signature::RootSignature::default().to_bytes().unwrap();
    vec![
        (Rule::ContainerPartMatches, edited(&shader, PartName::SFI0, &|features| features[0] ^= 1)),
        (Rule::ContainerPartRepeated, repeated),
        (
            Rule::ContainerPartMissing,
            parse(&shader).edit().without(&[PartName::ISG1]).skip_validation().finish().unwrap(),
        ),
        (Rule::ContainerPartInvalid, with_part(&shader, PartName::new(*b"MINE"), b"data")),
        (Rule::ContainerPartInvalid, edited(&shader, PartName::HASH, &|hash| hash.extend([0; 4]))),
        (
            Rule::ContainerPartInvalid,
            edited(&library, PartName::VERS, &|version| version.extend([0; 4])),
        ),
        (
            Rule::ContainerRootSignatureIncompatible,
            with_part(&shader, PartName::RTS0, &no_bindings),
        ),
        (Rule::ContainerContentMatches, edited(&shader, PartName::PSV0, &|psv| psv[20] ^= 1)),
        (Rule::ContainerContentInvalid, edited(&shader, PartName::PSV0, &|psv| psv.truncate(60))),
        (Rule::ContainerContentInvalid, edited(&shader, PartName::PSV0, &|psv| psv.extend([0; 4]))),
        (Rule::ContainerUnusedItemInTable, edited(&shader, PartName::PSV0, &forget_name)),
        (Rule::SmProgramVersion, edited(&shader, PartName::DXIL, &|program| program[0] += 1)),
    ]
}

#[test]
fn each_rule_on_parts_is_raised() {
    for (rule, container) in with_bad_parts() {
        let validation = dxpack::validate(&container).unwrap();
        assert!(validation.faults.iter().any(|fault| fault.rule == rule), "{rule}: {validation}");
    }
}

#[test]
fn validation_ignores_the_digest_and_needs_a_program() {
    let unsigned = parse(&golden("vs_empty")).signed_without_validation(dxpack::DigestKind::None);
    assert!(dxpack::validate(&unsigned).unwrap().passed());
    assert_refused(dxpack::validate(&read("root_signature/rootsig_tables.dxil")), "no DXIL part");
    assert_refused(dxpack::validate(b"float4 main() : SV_Target;"), "HLSL");
}

mod wine {
    use super::*;

    #[test]
    #[ignore = "needs dxv-wine"]
    fn the_validator_refuses_each_bad_part() {
        let bad = with_bad_parts();
        let verdicts =
            crate::judge::verdicts(&Vec::from_iter(bad.iter().map(|(_, bytes)| &bytes[..])));
        for ((rule, _), verdict) in bad.iter().zip(verdicts) {
            assert!(verdict.is_err(), "{rule}");
        }
    }
}

#[track_caller]
fn only_warning(bytes: &[u8]) -> Fault {
    let report = verify(bytes);
    assert!(report.passed() && report.warnings.len() == 1, "{report}");
    report.warnings[0].clone()
}

#[test]
fn other_producers_and_previews_pass_with_a_warning() {
    assert_says(only_warning(include_bytes!("data/mesa_flat_ps.dxil")), "dxil_version");
    assert_says(only_warning(include_bytes!("data/short_size.dxil")), "but the bitcode ends at");
    let preview = verify(include_bytes!("data/bypass610.dxil"));
    assert!(preview.passed(), "{preview}");
    assert_says(&preview, "it is a bypass one, but the shader model is not released yet");
    assert_says(&preview, "6.10 is a preview");
}

#[test]
fn what_other_builds_of_dxc_wrote_passes() {
    let newest = read("faults/validator_1_10.dxil");
    assert_eq!(verify(&newest).to_string(), "ok (retail digest)");
    let rebuilt = dxpack::build(&bitcode(&newest)).unwrap();
    assert_eq!(parse(&rebuilt).part(PartName::PSV0), parse(&newest).part(PartName::PSV0));

    assert_says(only_warning(&read("faults/older_library.dxil")), "older builds of DXC");
    assert_says(only_warning(&read("faults/older_feedback.dxil")), "SAMPLER_FEEDBACK");
}

#[test]
fn valid_code_that_drivers_fail_on_gets_a_warning() {
    assert_says(only_warning(&read("faults/handle_array.dxil")), "handles are kept in memory");
    let report = verify(&read("faults/undef_ray_query.dxil"));
    assert!(report.passed(), "{report}");
    assert_says(report, "the ray query is undef");
}

#[test]
fn dependencies_that_differ_from_the_view_id_state_are_a_fault() {
    let report = verify(&read("faults/view_id.dxil"));
    assert_eq!(report.faults[0].rule, Some(Rule::ContainerContentMatches), "{report}");
}

#[test]
fn a_malformed_data_layout_is_a_fault() {
    let text = String::from_utf8(read("faults/datalayout.ll")).unwrap();
    let with = |entry| dxpack::validate(text.replace("i1:31", entry).as_bytes()).unwrap();
    for entry in
        ["i1:31", "i1:24", "i1:0", "i1", "i1:32:8", "i1:32:", "", "q", "p:0:32", "m:z", "n0"]
    {
        assert_says(with(entry), &format!("entry {entry:?} is malformed"));
    }
    for entry in ["i1:32", "i1:8:32", "a:0:64", "p3:32:32", "v128:128", "S64"] {
        assert!(with(entry).passed(), "{entry}");
    }
}

#[test]
fn damaged_code_must_come_from_its_source() {
    let report = verify(&read("faults/rotted.dxil"));
    assert_says(&report, "the code is damaged");
    for fault in &report.faults {
        assert_eq!(fault.remedy, None);
        assert_says(&fault.help, "from its source");
    }
}

#[test]
fn a_body_that_cannot_be_read_is_a_fault() {
    let bitcode = read("faults/zeroed_body.bc");
    let unchecked = dxpack::ContainerBuilder::from_bitcode(&bitcode).unwrap().skip_validation();
    assert_eq!(verify(&unchecked.finish().unwrap()).faults[0].rule, Some(Rule::BitcodeValid));
    assert_eq!(dxpack::validate(&bitcode).unwrap().faults[0].rule, Rule::BitcodeValid);
}
