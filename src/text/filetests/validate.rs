//! `; test: validate` expects exactly the faults that the `; error: Rule.Name` comments name.

use super::Outcome;
use super::case::Case;
use crate::validate::Diagnostic;

/// A broken rule, and the line of the case's text that it is reported at.
struct Fault {
    rule: String,
    line: Option<usize>,
    message: String,
}

fn faults(case: &Case) -> Outcome<Vec<Fault>> {
    let validation = crate::validate::text(&case.text).map_err(|error| case.describe(&error))?;
    let fault = |Diagnostic { rule, message, location, .. }| Fault {
        rule: rule.to_string(),
        line: location.line,
        message,
    };
    Ok(validation.faults.into_iter().map(fault).collect())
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
        if !faults.iter().any(|fault| fault.rule == *rule && directive.is_about(fault.line)) {
            problems.push(format!("missing {rule}{}", at(directive.line)));
        }
    }
    for Fault { rule, line, message } in &faults {
        if !expected.iter().any(|(named, directive)| named == rule && directive.is_about(*line)) {
            problems.push(format!("unexpected {rule}{}: {message}", at(*line)));
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\n    ")) }
}
