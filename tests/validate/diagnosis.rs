//! What a diagnostic says of where a fault is.

use dxpack::ir::Module;
use dxpack::validate::Rule;
use dxpack::{ContainerBuilder, PartName, validate, verify};

use crate::common::*;

const TWO_FAULTS: &str = r#"target triple = "dxil-ms-dx"
define void @main() {
  br label %work
work:
  %ratio = sdiv i32 7, 0
  ret void
}
!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 65}}}
"#;

#[test]
fn every_fault_is_reported_with_its_place_and_its_fix() {
    let validation = validate(TWO_FAULTS.as_bytes()).unwrap();
    let [threads, division] = &validation.faults[..] else { panic!("{validation}") };
    assert_eq!((threads.rule, threads.location.line), (Rule::SmThreadGroupChannelRange, Some(14)));
    assert_says(threads, "entry \"main\": numthreads Z is 65, but must be from 1 to 64");

    assert_eq!(division.rule, Rule::InstrNoIDivByZero);
    assert_eq!(division.help, Rule::InstrNoIDivByZero.help());
    assert_says(division, "at line 5, function main, block work\n      %ratio = sdiv i32 7, 0");
    let error = validation.into_result().unwrap_err();
    let codes: Vec<_> = error.diagnostics().iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(codes, ["Sm.ThreadGroupChannelRange", "Instr.NoIDivByZero"]);
    assert_refused::<()>(Err(error), "function main");
}

#[test]
fn text_is_judged_alike_as_users_save_it() {
    let windows = format!("\u{FEFF}{}", TWO_FAULTS.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.as_bytes(), &utf16] {
        assert_eq!(validate(saved), validate(TWO_FAULTS.as_bytes()));
    }
}

#[test]
fn a_report_holds_the_rule_and_the_place_as_json() {
    let text = TWO_FAULTS.replace("i32 65", "i32 1");
    let builder = ContainerBuilder::from_bitcode(text.as_bytes()).unwrap();
    let container = builder.skip_validation().finish().unwrap();
    let fault = serde_json::to_value(&verify(&container).faults[0]).unwrap();
    assert_eq!(fault["rule"], "Instr.NoIDivByZero");
    assert_eq!(fault["function"], "main");
    assert_eq!(fault["instruction"], "%ratio = sdiv i32 7, 0");
}

#[test]
fn debug_information_gives_the_source_line_in_bitcode_and_from_a_container() {
    let text = Module::parse(&read("faults/with_debug_info.bc")).unwrap().to_text().unwrap();
    let call = text
        .lines()
        .find(|line| line.contains("call") && line.contains("@dx.op.") && line.contains("!dbg"));
    let (start, rest) = call.unwrap().split_once("(i32 ").unwrap();
    let unknown_opcode = format!("{start}(i32 9999{}", rest.trim_start_matches(char::is_numeric));
    let module = Module::from_text(&text.replacen(call.unwrap(), &unknown_opcode, 1)).unwrap();
    let bitcode = module.to_bitcode().unwrap();
    let container =
        ContainerBuilder::from_bitcode(&bitcode).unwrap().skip_validation().finish().unwrap();
    assert!(parse(&container).part(PartName::ILDB).is_some());

    let source = |input: &[u8]| {
        let faults = validate(input).unwrap().faults;
        let fault = faults.into_iter().find(|fault| fault.rule == Rule::InstrIllegalDXILOpCode);
        fault.unwrap().location.source.unwrap()
    };
    let in_bitcode = source(&bitcode);
    assert!(in_bitcode.file.ends_with(".hlsl") && in_bitcode.line > 0, "{in_bitcode}");
    assert_eq!(source(&container), in_bitcode);
}

#[test]
fn faults_past_the_cap_are_counted_as_more() {
    let divisions: String = (0..300).map(|n| format!("  %r{n} = udiv i32 {n}, 0\n")).collect();
    let validation =
        validate(TWO_FAULTS.replace("work:\n", &format!("work:\n{divisions}")).as_bytes());
    assert_says(validation.unwrap(), "200 faults or more");
}
