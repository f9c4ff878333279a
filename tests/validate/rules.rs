//! The table of rules, and the page that is made from it.

use std::fmt::Write;
use std::fs;

use dxpack::validate::Rule;

use crate::common::*;

const INTRODUCTION: &str = "\
# Rules

These are the rules that DXC 1.9.2607 lists, under Microsoft's names. `dxpack explain RULE` prints
one, and [validation.md](validation.md) says where they are checked.

The page is made from `src/info/check/rule/table.rs`: run `UPDATE=1 cargo test --test all validate::`.
";

fn page() -> String {
    let mut page = String::from(INTRODUCTION);
    let mut families: Vec<_> = Rule::ALL.iter().map(|rule| rule.family()).collect();
    families.sort_unstable();
    families.dedup();
    let mut table = |title: &str, column: &str, belongs: &dyn Fn(Rule) -> bool| {
        let rules: Vec<_> = Rule::ALL.iter().filter(|&&rule| belongs(rule)).collect();
        if !rules.is_empty() {
            writeln!(page, "\n## {title}\n\n| Rule | Demands | {column} |\n|---|---|---|").unwrap();
        }
        for rule in rules {
            writeln!(page, "| `{rule}` | {} | {} |", rule.demand(), rule.help()).unwrap();
        }
    };
    for family in families {
        table(family, "What to do", &|rule| rule.is_raised() && rule.family() == family);
    }
    table("Declared and never raised", "Why it is not raised", &|rule| !rule.is_raised());
    page
}

#[test]
fn the_page_holds_the_table() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(path, page()).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(stored == page(), "docs/rules.md is out of date: run this test with UPDATE=1");
}

#[test]
fn names_parse_as_they_print_and_as_microsoft_documents_them() {
    assert_eq!(Rule::ALL.len(), 293);
    for &rule in Rule::ALL {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
    assert_eq!(Rule::InstrNoIDivByZero.to_string(), "Instr.NoIDivByZero");
    assert_eq!("INSTR.NOIDIVBYZERO".parse(), Ok(Rule::InstrNoIDivByZero));
    assert_eq!("NoIDivByZero".parse(), Ok(Rule::InstrNoIDivByZero));
    assert_refused("DivByZero".parse::<Rule>(), "Instr.NoIDivByZero, Instr.NoUDivByZero");
}
