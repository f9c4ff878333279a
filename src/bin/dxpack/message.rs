//! `--message-format json`: each message on standard error as one line of JSON.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use dxpack::{Diagnostic, SourceMap, Span, TextSpan};
use serde_json::{Value, json};

use crate::{paths, report};

static IS_JSON: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn set_format(format: Format) {
    IS_JSON.store(format == Format::Json, Ordering::Relaxed);
}

pub fn is_json() -> bool {
    IS_JSON.load(Ordering::Relaxed)
}

/// What is known of where a diagnostic is.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Unknown,
    File(&'a Path),
    /// A place in a file whose text this is. The text may be empty.
    Text(&'a Path, &'a str, &'a TextSpan),
    /// The files that its own spans point into.
    Sources(&'a SourceMap),
}

/// A diagnostic in the chosen format. `rendered` is its form for people.
pub fn formatted(diagnostic: &Diagnostic, origin: Origin<'_>, rendered: String) -> String {
    if !is_json() {
        return rendered;
    }
    let Diagnostic { severity, code, message, notes, .. } = diagnostic;
    let mut object = json!({
        "severity": severity.to_string(), "code": code, "message": message, "span": null,
        "included_from": [], "labels": [], "notes": notes, "help": diagnostic.help(), "fixes": [],
        "rendered": rendered,
    });
    match origin {
        Origin::Unknown => {}
        Origin::File(path) => object["span"] = json!({ "file": paths::label(path) }),
        Origin::Text(path, text, TextSpan { line, column, bytes, .. }) => {
            let covered = text.get(bytes.clone()).unwrap_or_default();
            object["span"] = range(&paths::label(path), *line, *column, covered);
        }
        Origin::Sources(sources) => add_spans(&mut object, diagnostic, sources),
    }
    line(&object)
}

/// A count or a remark, which is about no fault.
pub fn status(text: String) -> String {
    if is_json() { line(&json!({ "severity": "status", "message": text })) } else { text }
}

fn add_spans(object: &mut Value, diagnostic: &Diagnostic, sources: &SourceMap) {
    let place = |span: Span| {
        let (at, covered) = sources.resolve(span).zip(sources.text(span))?;
        Some(range(at.path, at.line as usize, at.column as usize, covered))
    };
    object["span"] = place(diagnostic.span).into();
    object["included_from"] = sources.include_trail(diagnostic.span).filter_map(place).collect();
    let labels = diagnostic.related(sources).into_iter();
    object["labels"] =
        labels.map(|label| json!({ "span": place(label.span), "message": label.text })).collect();
    // The place of a macro's expansion is the whole call, which a fix must not replace.
    let fixes = diagnostic.fixes.iter().filter(|fix| sources.macro_trail(fix.span).count() == 0);
    object["fixes"] = fixes
        .filter_map(|fix| Some(json!({ "span": place(fix.span)?, "replacement": fix.replacement })))
        .collect();
}

/// The end is the place after the last character.
fn range(file: &str, line: usize, column: usize, covered: &str) -> Value {
    let (end_line, end_column) = match covered.rsplit_once('\n') {
        Some((_, last)) => (line + covered.matches('\n').count(), 1 + last.chars().count()),
        None => (line, column + covered.chars().count()),
    };
    json!({
        "file": file, "line": line, "column": column, "end_line": end_line, "end_column": end_column,
    })
}

/// JSON lets direction overrides and some controls stand unescaped, but a terminal may show this.
fn line(object: &Value) -> String {
    report::escaped(&object.to_string(), |character| format!("\\u{:04x}", u32::from(character)))
}
