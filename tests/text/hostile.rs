//! Text and modules that are deep, huge or damaged.

use std::fmt::Write;

use dxpack::ErrorKind;
use proptest::prelude::*;

use crate::text::*;

#[test]
fn deep_nesting_is_refused() {
    let deep = |piece: &str| piece.repeat(100_000);
    for text in [
        format!("@a = external global {}", deep("[1 x ")),
        format!("@a = external global i8{}", deep("*")),
        format!("declare void @f({}", deep("void (")),
        format!("@a = global i32 {}", deep("add (i32 ")),
        format!("!0 = {}{}", deep("!{"), deep("}")),
        format!("!0 = {}", deep("!DIModule(scope: ")),
    ] {
        let error = Module::from_text(&text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
        assert!(error.span().is_some());
    }
}

#[test]
fn long_chains_of_numbered_nodes_and_structs_have_no_limit() {
    const LENGTH: usize = 20_000;
    let mut text = String::from("@a = external global %s0\n!a = !{!0}\n");
    for link in 0..LENGTH {
        let next = (link + 1) % LENGTH;
        writeln!(text, "%s{link} = type {{ %s{next}* }}\n!{link} = distinct !{{!{next}}}").unwrap();
    }
    let printed = Module::from_text(&text).unwrap().to_text().unwrap();
    assert_eq!(statements(&printed).len(), 2 * LENGTH + 2);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn edited_text_is_refused_at_a_place_or_survives_printing(
        edits in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 1..3),
    ) {
        let text = fs::read_to_string(in_package("tests/filetests/text/instructions.ll")).unwrap();
        let mut words: Vec<_> = text.split_inclusive([' ', '(', ')', ',', '\n']).collect();
        for [from, to] in edits {
            *to.get_mut(&mut words) = *from.get(&words);
        }
        match Module::from_text(&words.concat()) {
            Ok(module) => {
                let printed = module.to_text().unwrap();
                prop_assert_eq!(through_bitcode(&printed), printed);
            }
            Err(error) => prop_assert!(error.span().is_some()),
        }
    }
}
