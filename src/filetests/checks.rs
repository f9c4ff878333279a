//! Compares printed text with a case's `check`, `next` and `not` lines.

use super::Outcome;
use super::case::{Case, split_comment};

const NAMES: [&str; 3] = ["check", "next", "not"];

pub(super) fn are_in(case: &Case) -> bool {
    case.all_directives().any(|directive| NAMES.contains(&directive.name))
}

/// The lines that hold code, without their comments.
fn statements(text: &str) -> Vec<&str> {
    text.lines().map(|line| split_comment(line).0.trim()).filter(|code| !code.is_empty()).collect()
}

/// `check` finds its text on a later line than the last match, and `next` on the very next.
/// `not` forbids its text between the matches around it. `...` stands for anything in a line.
pub(super) fn run(case: &Case, printed: &str) -> Outcome {
    let lines = statements(printed);
    let fail = |name, text| Err(format!("`{name}: {text}` fails on\n{printed}"));
    let (mut rest, mut forbidden) = (&lines[..], Vec::new());
    let found_in = |forbidden: &[&str], lines: &[&str]| {
        let is_found = |text: &&&str| lines.iter().any(|line| matches(line, text));
        forbidden.iter().find(is_found).map(|&text| text.to_owned())
    };
    for directive in case.all_directives().filter(|directive| NAMES.contains(&directive.name)) {
        if directive.name == "not" {
            forbidden.push(directive.text);
            continue;
        }
        let found = rest.iter().position(|line| matches(line, directive.text));
        let Some(skipped) = found.filter(|&skipped| skipped == 0 || directive.name == "check")
        else {
            return fail(directive.name, directive.text.to_owned());
        };
        if let Some(text) = found_in(&std::mem::take(&mut forbidden), &rest[..skipped]) {
            return fail("not", text);
        }
        rest = &rest[skipped + 1..];
    }
    found_in(&forbidden, rest).map_or(Ok(()), |text| fail("not", text))
}

fn matches(line: &str, pattern: &str) -> bool {
    pattern.split("...").try_fold(line, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

pub(super) fn same_statements(printed: &str, expected: &str) -> Outcome {
    let (got, wanted) = (statements(printed), statements(expected));
    match (0..got.len().max(wanted.len())).find(|&at| got.get(at) != wanted.get(at)) {
        Some(at) => {
            Err(format!("printed {:?} for {:?}, in\n{printed}", got.get(at), wanted.get(at)))
        }
        None => Ok(()),
    }
}
