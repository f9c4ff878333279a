//! Resolves a [`Span`] to a file, a line and a column, and to the includes and macros behind it.
//!
//! Each reading of a file and each expansion of a macro takes the next free range of offsets. An
//! expansion's range mirrors the macro's definition byte for byte, so one offset says both where a
//! token was spelled and which call produced it. A macro's arguments keep their own spans.

use std::fmt;
use std::iter::successors;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::support::limits::SOURCE_OFFSETS;
use crate::support::terminal::Escaped;
use crate::{Result, Span};

const RECENT_EXPANSIONS: usize = 8;

/// The texts of one compilation, which its [`Span`]s refer to.
///
/// ```
/// let mut sources = dxpack::SourceMap::new();
/// let file = sources.add_file("sum.calc", "1 +\n  x")?;
/// let position = sources.resolve(file.slice(6..7)).map(|position| position.to_string());
/// assert_eq!(position.as_deref(), Some("sum.calc:2:3"));
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// This list and the next are sorted by offset.
    inclusions: Vec<Inclusion>,
    expansions: Vec<Expansion>,
    /// The last offset that is taken.
    end: u32,
}

/// One reading of a file. A header that is included twice has two.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Inclusion {
    span: Span,
    path: Arc<str>,
    text: Arc<SourceText>,
    included_at: Span,
    line_directives: Vec<LineDirective>,
}

/// The effect of a `#line`: the file's line with this index is shown as `line` of `path`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct LineDirective {
    index: usize,
    line: u32,
    path: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Expansion {
    start: u32,
    /// In a file, from the macro's name to the end of its body.
    definition: Span,
    call: Span,
    /// The outermost call, which is in a file. Resolving then takes one step at any depth.
    call_in_file: Span,
}

impl Inclusion {
    /// The path and the number that the line with this index is shown with.
    fn presumed(&self, index: usize) -> (&str, u32) {
        let passed = self.line_directives.partition_point(|directive| directive.index <= index);
        match self.line_directives[..passed].last() {
            Some(last) => (&last.path, last.line.saturating_add(narrow(index - last.index))),
            None => (&self.path, narrow(index + 1)),
        }
    }
}

impl Expansion {
    fn spelling(&self, span: Span) -> Span {
        let offset = |at: u32| at.saturating_sub(self.start) as usize;
        self.definition.slice(offset(span.start)..offset(span.end.max(span.start)))
    }
}

fn narrow(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

/// A file's text. Its lines are found only when a message or debug information needs them.
#[derive(Debug)]
pub(crate) struct SourceText {
    pub(crate) text: String,
    lines: OnceLock<Lines>,
}

#[derive(Debug)]
struct Lines {
    starts: Vec<usize>,
    /// Columns then need no counting, which matters in a file that is one long line.
    is_ascii: bool,
}

impl PartialEq for SourceText {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for SourceText {}

impl SourceText {
    pub(crate) fn new(text: String) -> Arc<Self> {
        Arc::new(Self { text, lines: OnceLock::new() })
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            let starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
            Lines { starts, is_ascii: bytes.is_ascii() }
        })
    }

    fn line_index(&self, offset: usize) -> usize {
        self.lines().starts.partition_point(|&start| start <= offset) - 1
    }

    fn boundary(&self, offset: usize) -> usize {
        (0..=offset.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0)
    }
}

/// Where a [`Span`] is. It prints as `path:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourcePosition<'a> {
    /// The file's path, or the name that a `#line` gave it.
    pub path: &'a str,
    /// The line, counted from 1 or from the last `#line`.
    pub line: u32,
    /// The character within the line, counted from 1.
    pub column: u32,
    /// The text of that line, without its line break.
    pub line_text: &'a str,
    /// The bytes of `line_text` that the span covers.
    pub marked: Range<usize>,
}

impl fmt::Display for SourcePosition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", Escaped(self.path), self.line, self.column)
    }
}

impl SourceMap {
    /// A map with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, and returns the span of its whole text. [`Span::slice`] gives its parts.
    pub fn add_file(&mut self, path: impl AsRef<str>, text: impl Into<String>) -> Result<Span> {
        self.add_inclusion(path.as_ref().into(), SourceText::new(text.into()), Span::NONE)
    }

    pub(crate) fn add_inclusion(
        &mut self,
        path: Arc<str>,
        text: Arc<SourceText>,
        included_at: Span,
    ) -> Result<Span> {
        let span = self.allocate(text.text.len())?;
        self.inclusions.push(Inclusion { span, path, text, included_at, line_directives: vec![] });
        Ok(span)
    }

    /// Records a call of a macro, and returns the span that mirrors `definition` for this call.
    pub(crate) fn add_expansion(&mut self, definition: Span, call: Span) -> Result<Span> {
        let span = self.allocate(definition.end.saturating_sub(definition.start) as usize)?;
        let call_in_file = self.outside_macros(call);
        self.expansions.push(Expansion { start: span.start, definition, call, call_in_file });
        Ok(span)
    }

    /// Numbers the line after `directive` as `line`, and renames the file from there on.
    pub(crate) fn add_line_directive(&mut self, directive: Span, line: u32, path: Option<&str>) {
        let Some(index) = self.inclusion_index(directive.end) else { return };
        let file = &mut self.inclusions[index];
        let index = file.text.line_index((directive.end - file.span.start) as usize) + 1;
        let current = file.line_directives.last().map_or(&file.path, |last| &last.path);
        let path = path.map_or_else(|| Arc::clone(current), Arc::from);
        file.line_directives.push(LineDirective { index, line, path });
    }

    /// A range includes the offset after its last byte, so that every `end` has one owner.
    fn allocate(&mut self, length: usize) -> Result<Span> {
        let end = SOURCE_OFFSETS.check(u64::from(self.end) + 1 + length as u64)?;
        let span = Span { start: self.end + 1, end: u32::try_from(end).unwrap_or(u32::MAX) };
        self.end = span.end;
        Ok(span)
    }

    /// The path and text of each file, once for each time that it was read.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.inclusions.iter().map(|file| (&*file.path, file.text.text.as_str()))
    }

    /// Where a span starts. For the expansion of a macro, that is the outermost call.
    pub fn resolve(&self, span: Span) -> Option<SourcePosition<'_>> {
        let (file, bytes) = self.in_file(span)?;
        let (text, lines) = (&file.text.text, file.text.lines());
        let index = file.text.line_index(bytes.start);
        let start = lines.starts[index];
        let end = lines.starts.get(index + 1).copied().unwrap_or(text.len());
        let line_text = text[start..end].trim_end_matches(['\r', '\n']);
        let in_line = |offset: usize| (offset - start).min(line_text.len());
        let marked = in_line(bytes.start)..in_line(bytes.end);
        let before = &line_text[..marked.start];
        let column = if lines.is_ascii { before.len() } else { before.chars().count() };
        let (path, line) = file.presumed(index);
        Some(SourcePosition { path, line, column: narrow(column + 1), line_text, marked })
    }

    /// The path and the line of [`resolve`](Self::resolve), with no time spent on the column.
    pub(crate) fn line(&self, span: Span) -> Option<(&str, u32)> {
        self.in_file(span).map(|(file, bytes)| file.presumed(file.text.line_index(bytes.start)))
    }

    /// The line on which a span ends. For the expansion of a macro, that is where the call does.
    pub(crate) fn last_line(&self, span: Span) -> Option<u32> {
        self.in_file(span).map(|(file, bytes)| file.presumed(file.text.line_index(bytes.end)).1)
    }

    /// Where a span is written: for the expansion of a macro, in that macro's definition.
    pub(crate) fn spelling(&self, span: Span) -> Span {
        self.expansion(span.start).map_or(span, |expansion| expansion.spelling(span))
    }

    /// The text that a span covers in its file. For the expansion of a macro, that is the call.
    pub fn text(&self, span: Span) -> Option<&str> {
        self.in_file(span).map(|(file, bytes)| &file.text.text[bytes])
    }

    /// Each `#include` that led to a span's file, innermost first.
    pub fn include_trail(&self, span: Span) -> impl Iterator<Item = Span> {
        let included_at = |span: &Span| {
            self.in_file(*span).map(|(file, _)| file.included_at).filter(|at| !at.is_none())
        };
        successors(included_at(&span), included_at)
    }

    /// Each macro whose expansion led to a span, innermost first: its name, and the place in its
    /// definition.
    pub fn macro_trail(&self, span: Span) -> impl Iterator<Item = (&str, Span)> {
        let step = |span: Span| Some((span, self.expansion(span.start)?));
        successors(step(span), move |(_, inner)| step(inner.call)).map(|(span, expansion)| {
            let definition = self.text(expansion.definition).unwrap_or_default();
            let mut words = definition.split(|c: char| !c.is_alphanumeric() && c != '_');
            (words.next().unwrap_or_default(), expansion.spelling(span))
        })
    }

    /// The first file's text, and the bytes in it that hold the span or the `#include` that leads
    /// to it. `None` for a span that the first file does not lead to.
    pub(crate) fn in_main_file(&self, span: Span) -> Option<(&str, Range<usize>)> {
        let (file, bytes) = self.in_file(self.include_trail(span).last().unwrap_or(span))?;
        (file.span == self.inclusions.first()?.span).then_some((&file.text.text, bytes))
    }

    fn inclusion_index(&self, offset: u32) -> Option<usize> {
        let index = self.inclusions.partition_point(|file| file.span.start <= offset);
        index.checked_sub(1).filter(|&index| offset <= self.inclusions[index].span.end)
    }

    fn expansion(&self, offset: u32) -> Option<&Expansion> {
        // While macros expand, an offset is nearly always in a file or in a recent expansion.
        let is_passed = |expansion: &Expansion| expansion.start <= offset;
        let older = self.expansions.len().saturating_sub(RECENT_EXPANSIONS);
        let passed = if self.expansions.get(older).is_some_and(is_passed) {
            older + self.expansions[older..].partition_point(is_passed)
        } else if self.inclusion_index(offset).is_some() {
            return None;
        } else {
            self.expansions[..older].partition_point(is_passed)
        };
        self.expansions[..passed].last().filter(|expansion| {
            offset - expansion.start <= expansion.definition.end - expansion.definition.start
        })
    }

    /// Replaces each end of a span that lies in an expansion by that end of the outermost call.
    fn outside_macros(&self, Span { start, end }: Span) -> Span {
        Span {
            start: self.expansion(start).map_or(start, |expansion| expansion.call_in_file.start),
            end: self.expansion(end).map_or(end, |expansion| expansion.call_in_file.end),
        }
    }

    fn in_file(&self, span: Span) -> Option<(&Inclusion, Range<usize>)> {
        let Span { start, end } = self.outside_macros(span);
        let file = &self.inclusions[self.inclusion_index(start)?];
        let end = if (start..=file.span.end).contains(&end) { end } else { start };
        let offset = |at: u32| file.text.boundary((at - file.span.start) as usize);
        Some((file, offset(start)..offset(end)))
    }
}
