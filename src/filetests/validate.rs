//! `; test: validate` expects exactly the faults that the `; error: Rule.Name` comments name.

use std::fs;
use std::path::Path;

use super::case::Case;
use super::{Outcome, files_under};
use crate::validate::{Fault, Rule};

fn faults(case: &Case) -> Outcome<Vec<Fault<Rule>>> {
    Ok(crate::validate::text(&case.text).map_err(|error| case.describe(&error))?.faults)
}

pub(super) fn run(case: &Case) -> Outcome {
    let faults = faults(case)?;
    let expected = case
        .directives("error")
        .flat_map(|directive| directive.text.split_whitespace().map(move |rule| (rule, directive)));
    let expected: Vec<_> = expected.collect();
    let at = |line: Option<usize>| {
        line.map(|line| format!(" at line {}", case.line_in_file(line))).unwrap_or_default()
    };
    let mut problems = Vec::new();
    for (rule, directive) in &expected {
        if !faults
            .iter()
            .any(|fault| fault.rule.name() == *rule && directive.is_about(fault.location.line))
        {
            problems.push(format!("missing {rule}{}", at(directive.line)));
        }
    }
    for fault in &faults {
        let (rule, line, message) = (fault.rule.name(), fault.location.line, &fault.message);
        if !expected.iter().any(|(named, directive)| *named == rule && directive.is_about(line)) {
            problems.push(format!("unexpected {rule}{}: {message}", at(line)));
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\n    ")) }
}

/// Every case about validation, with its file's name and its line.
fn all_cases() -> Vec<(String, Case)> {
    let mut files = Vec::new();
    files_under(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/filetests/validate"),
        &mut files,
    );
    let cases = files.iter().flat_map(|path| {
        let cases = Case::all_in(&fs::read_to_string(path).unwrap());
        cases.into_iter().map(|case| (format!("{}:{}", path.display(), case.first_line), case))
    });
    let is_validation = |case: &Case| case.directives("test").all(|test| test.text == "validate");
    cases.filter(|(_, case)| is_validation(case)).collect()
}

#[test]
fn every_rule_on_a_module_has_a_case() {
    let cases = all_cases();
    let errors = cases.iter().flat_map(|(_, case)| case.directives("error"));
    let raised: Vec<Rule> = errors
        .flat_map(|error| error.text.split_whitespace())
        .map(|name| name.parse().unwrap())
        .collect();
    for rule in Rule::ALL {
        // Text has no parts. `tests/validate/containers.rs` raises these.
        let is_about_parts = rule.family() == "Container" || *rule == Rule::SmProgramVersion;
        assert!(is_about_parts || raised.contains(rule) == rule.is_raised(), "{rule}");
    }
}

mod dxc {
    use std::process::Command;

    use super::*;

    #[test]
    #[ignore = "needs dxv"]
    fn dxv_gives_each_case_its_verdict() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("case.ll");
        let mut differences = Vec::new();
        for (place, case) in all_cases() {
            fs::write(&path, &case.text).unwrap();
            let theirs = Command::new("dxv").arg(&path).output().unwrap();
            let is_valid = case.directives("error").next().is_none();
            // This DXC cannot judge the preview, of which there is a warning.
            let is_preview = !crate::validate::text(&case.text).unwrap().warnings.is_empty();
            if theirs.status.success() != is_valid && !is_preview {
                differences.push(format!("{place}: {}", String::from_utf8_lossy(&theirs.stderr)));
            }
        }
        assert!(differences.is_empty(), "{}", differences.join("\n"));
    }
}
