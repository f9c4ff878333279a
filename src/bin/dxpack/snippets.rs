//! Diagnostics for people: each above its source lines, with the places marked.

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use dxpack::{Diagnostic, SourceMap, Span};

use crate::message::{self, Origin};
use crate::report::{printable, printable_lines};

/// The renderer takes many times the memory of what it is given.
pub const LONGEST_QUOTED_LINE: usize = 1 << 16;

/// The text is in the chosen message format, is safe to show on a terminal, and does not end in a line break.
pub fn render(diagnostics: &[Diagnostic], sources: &SourceMap) -> String {
    let rendered = diagnostics
        .iter()
        .map(|it| message::formatted(it, Origin::Sources(sources), render_one(it, sources)));
    Vec::from_iter(rendered).join("\n")
}

#[cfg(feature = "hlsl")]
pub fn print(warnings: &[Diagnostic], sources: &SourceMap) {
    if !warnings.is_empty() {
        crate::report::to_stderr(&render(warnings, sources));
    }
}

fn render_one(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    let Some(primary) = quote(sources, diagnostic.span, None) else {
        return diagnostic.display(sources).to_string();
    };
    let title = match diagnostic.is_error() {
        true => Level::ERROR.primary_title(printable(&diagnostic.message)),
        false => Level::WARNING.primary_title(printable(&diagnostic.message)).id(diagnostic.code),
    };
    let labels = diagnostic.related(sources).into_iter();
    let labels = labels.filter_map(|label| quote(sources, label.span, Some(&label.text)));
    let includes = sources.include_trail(diagnostic.span).filter_map(|span| sources.resolve(span));
    let includes = includes.map(|at| format!("included from {}:{}", at.path, at.line));
    let notes = includes.chain(diagnostic.notes.iter().cloned());
    let report = title
        .element(primary)
        .elements(labels)
        .elements(notes.map(|note| Level::NOTE.message(printable(&note))))
        .elements(diagnostic.help().map(|help| Level::HELP.message(printable(help))));
    printable_lines(&Renderer::plain().render(&[report]))
}

fn quote<'a>(
    sources: &'a SourceMap,
    span: Span,
    label: Option<&str>,
) -> Option<Snippet<'a, Annotation<'a>>> {
    let at = sources.resolve(span).filter(|at| at.line_text.len() <= LONGEST_QUOTED_LINE)?;
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let snippet =
        Snippet::source(at.line_text).line_start(at.line as usize).path(printable(at.path));
    Some(snippet.annotation(kind.span(at.marked).label(label.map(printable))))
}
