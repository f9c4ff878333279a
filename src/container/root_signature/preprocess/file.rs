//! One source file: its continued lines joined, and its directives found.

use std::ops::Range;

use super::lex::{Kind, Lexemes, is_line_end, open_comment};
use super::limits::Meter;
use crate::Error;

pub(super) struct SourceFile {
    pub(super) original: String,
    /// The text with each continued line joined to the next. All offsets count in this one.
    pub(super) text: String,
    joins: Vec<Join>,
    pub(super) lines: Vec<Line>,
}

/// The text goes on at `joined` with what was at `original`.
struct Join {
    joined: usize,
    original: usize,
}

pub(super) enum Line {
    Directive(Directive),
    /// All that lies between two directives.
    Code {
        bytes: Range<usize>,
        /// It mentions `__COUNTER__`.
        counts: bool,
    },
    /// The file cannot be read past these bytes.
    Broken(Error, Range<usize>),
}

pub(super) struct Directive {
    /// The word after the `#`.
    pub(super) name: Range<usize>,
    /// Where the line ends.
    pub(super) end: usize,
    /// The number of its last line in the original text.
    pub(super) number: usize,
}

impl SourceFile {
    pub(super) fn new(original: String, stored_lines: &mut Meter) -> Self {
        let mut file = Self { original, text: String::new(), joins: Vec::new(), lines: Vec::new() };
        file.join_lines();
        file.lines = file.split(stored_lines);
        file
    }

    /// The bytes of the original text that these came from.
    pub(super) fn original_bytes(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.original_offset(bytes.start);
        start..bytes.last().map_or(start, |last| self.original_offset(last) + 1)
    }

    fn original_offset(&self, offset: usize) -> usize {
        let passed = self.joins.partition_point(|join| join.joined <= offset);
        self.joins[..passed].last().map_or(offset, |join| join.original + (offset - join.joined))
    }

    /// As in DXC, blanks may stand between the backslash and the end of the line.
    fn join_lines(&mut self) {
        let mut kept_from = 0;
        for (backslash, _) in self.original.match_indices('\\') {
            let rest = self.original[backslash + 1..].trim_start_matches([' ', '\t']);
            if let Some(next) = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(is_line_end))
            {
                self.text.push_str(&self.original[kept_from..backslash]);
                kept_from = self.original.len() - next.len();
                self.joins.push(Join { joined: self.text.len(), original: kept_from });
            }
        }
        self.text.push_str(&self.original[kept_from..]);
    }

    fn split(&self, stored_lines: &mut Meter) -> Vec<Line> {
        let mut lexemes = Lexemes::new(&self.text, 0..self.text.len());
        let mut lines = Vec::new();
        let (mut number, mut counted_to) = (1, 0);
        while let Some(first) =
            lexemes.find(|lexeme| !matches!(lexeme.kind, Kind::Blank | Kind::LineEnd))
        {
            let (mut second, mut last) = (None, first);
            for lexeme in lexemes.by_ref().take_while(|lexeme| lexeme.kind != Kind::LineEnd) {
                second = second.or((lexeme.kind != Kind::Blank).then_some(lexeme));
                last = lexeme;
            }
            if last.kind == Kind::OpenComment {
                lines.push(Line::Broken(open_comment(), last.start..last.start + 2));
                break;
            }
            let end = last.bytes().end;
            let line_counts = self.text[first.start..end].contains("__COUNTER__");
            let line = match (first.text, second, lines.last_mut()) {
                ("#", None, _) => continue,
                ("#", Some(name), _) => {
                    let original_end = self.original_offset(end);
                    let passed = &self.original.as_bytes()[counted_to..original_end];
                    number += passed.iter().filter(|&&byte| byte == b'\n').count();
                    counted_to = original_end;
                    Line::Directive(Directive { name: name.bytes(), end, number })
                }
                (_, _, Some(Line::Code { bytes, counts })) => {
                    bytes.end = end;
                    *counts |= line_counts;
                    continue;
                }
                _ => Line::Code { bytes: first.start..end, counts: line_counts },
            };
            if let Err(error) = stored_lines.add(1) {
                lines.push(Line::Broken(error, first.bytes()));
                break;
            }
            lines.push(line);
        }
        lines
    }
}
