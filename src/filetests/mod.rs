//! Runs the `.ll` files under `tests/filetests`, which state what they expect in comments.
//!
//! `docs/text.md` describes the directives. `FILETEST=part cargo test --lib filetests` runs only
//! the files whose path contains `part`. This is a unit test because the passes are private.

mod case;
mod checks;
mod passes;
mod validate;

use std::fs;
use std::path::{Path, PathBuf};

use self::case::Case;
use crate::ir::Module;

/// What went wrong in a case, for the person who reads the test's output.
type Outcome<T = ()> = Result<T, String>;

fn files_under(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files_under(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            files.push(path);
        }
    }
}

#[test]
fn every_file_meets_its_expectations() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let filter = std::env::var("FILETEST").unwrap_or_default();
    let mut files = Vec::new();
    files_under(&root.join("tests/filetests"), &mut files);
    files.retain(|path| path.to_string_lossy().contains(&filter));
    files.sort();
    assert!(!files.is_empty(), "no file's path contains {filter:?}");

    let mut failures = Vec::new();
    for path in &files {
        for case in Case::all_in(&fs::read_to_string(path).unwrap()) {
            if let Err(failure) = run(&case) {
                let path = path.strip_prefix(root).unwrap().display();
                failures.push(format!("{path}:{}: {failure}", case.first_line));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}\n\n{} cases failed", failures.join("\n\n"), failures.len());
}

fn run(case: &Case) -> Outcome {
    let command = case.directives("test").next().ok_or("it has no `; test:` line")?.text;
    match command.split_whitespace().collect::<Vec<_>>()[..] {
        ["print"] => print(case),
        ["parse-error"] => parse_error(case),
        ["validate"] => validate::run(case),
        ["pass", ref names @ ..] => passes::run(case, names),
        _ => Err(format!("there is no test {command:?}")),
    }
}

/// Without check lines, the case must be spelled as it is printed.
fn print(case: &Case) -> Outcome {
    let module = case.module()?;
    let printed = printed(&module)?;
    if checks::are_in(case) {
        checks::run(case, &printed)?;
    } else {
        checks::same_statements(&printed, &case.text)?;
    }
    let reparsed =
        Module::from_text(&printed).map_err(|error| format!("{error}, in\n{printed}"))?;
    checks::same_statements(&self::printed(&reparsed)?, &printed)?;
    let reread = module.to_bitcode().and_then(|bitcode| Module::parse(&bitcode));
    let reread = reread.map_err(|error| format!("through bitcode: {error}"))?;
    checks::same_statements(&self::printed(&reread)?, &printed)
}

fn printed(module: &Module) -> Outcome<String> {
    module.to_text().map_err(|error| error.to_string())
}

fn parse_error(case: &Case) -> Outcome {
    let expected = case.directives("error").next().ok_or("it has no `; error:` comment")?;
    let error = Module::from_text(&case.text).err().ok_or("it parses")?;
    let line = error.span().map(|span| span.line);
    match error.to_string().contains(expected.text) && expected.is_about(line) {
        true => Ok(()),
        false => Err(format!("expected {:?}, got {}", expected.text, case.describe(&error))),
    }
}

#[test]
fn a_wrong_expectation_fails() {
    let passes = |file: &str| Case::all_in(file).iter().all(|case| run(case).is_ok());
    let printed = "; test: print\n@a = global i8 255\n@b = global i8 0\n@c = global i8 0\n";
    assert!(passes(&format!("{printed}; check: @a ... -1\n; not: @a\n; check: @c")));
    for checks in
        ["", "; check: @d", "; check: @b\n; check: @a", "; next: @b", "; not: @b\n; check: @c"]
    {
        assert!(!passes(&format!("{printed}{checks}")), "{checks}");
    }
    assert!(passes("; test: parse-error\n@a = global i8 ? ; error: found `?`"));
    assert!(!passes("; test: parse-error\n@a = global i8 ; error: found `?`\n?"));
    assert!(!passes("; test: parse-error\n@a = global i8 0 ; error: found"));
}
