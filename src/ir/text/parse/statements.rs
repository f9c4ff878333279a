//! Finds the top-level statements without parsing them.
//!
//! Outside braces, a statement starts at one of a few keywords, or at a name that `=` follows.

use memchr::{memchr3, memrchr3};

use super::Parser;
use super::lexer::{self, Kind};
use crate::Result;
use crate::support::limits::text::STATEMENTS;

pub(super) const ANY_STATEMENT: &str =
    "a statement such as `define`, `declare`, `target`, `@name =`, `%name =` or `!0 =`";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Target,
    Type,
    Comdat,
    Attributes,
    /// A global variable or a function.
    Symbol,
    Node,
    NamedMetadata,
}

pub(super) struct Statement {
    pub(super) subject: Subject,
    pub(super) start: usize,
    /// Where the next one starts.
    pub(super) end: usize,
}

impl Parser<'_> {
    pub(super) fn statements(&mut self) -> Result<Vec<Statement>> {
        let mut statements: Vec<Statement> = Vec::new();
        while self.token.kind != Kind::End {
            match self.subject() {
                Some(subject) => {
                    let start = self.token.start;
                    if let Some(previous) = statements.last_mut() {
                        previous.end = start;
                    }
                    statements.push(Statement { subject, start, end: self.text.len() });
                    self.check(STATEMENTS, statements.len())?;
                }
                None if self.word() == "module" => return Err(self.not_in_dxil()),
                None if statements.is_empty() => return Err(self.expected(ANY_STATEMENT)),
                None if self.is_at('{') => self.skip_to_closing_brace()?,
                None => {}
            }
            self.advance();
        }
        Ok(statements)
    }

    /// What the statement is about, if one starts at the next token.
    fn subject(&self) -> Option<Subject> {
        let subject = match (self.token.kind, self.word()) {
            (_, "define" | "declare") => return Some(Subject::Symbol),
            (_, "target" | "source_filename") => return Some(Subject::Target),
            (_, "attributes") => return Some(Subject::Attributes),
            (Kind::Local, _) => Subject::Type,
            (Kind::Global, _) => Subject::Symbol,
            (Kind::Comdat, _) => Subject::Comdat,
            (Kind::Node, _) => Subject::Node,
            (Kind::MetadataName, _) => Subject::NamedMetadata,
            _ => return None,
        };
        (self.second().kind == Kind::Mark('=')).then_some(subject)
    }

    fn skip_to_closing_brace(&mut self) -> Result<()> {
        let (bytes, opening) = (self.text.as_bytes(), self.token);
        let (mut at, mut depth) = (opening.end, 1_usize);
        loop {
            let Some(length) = memchr3(b'{', b'}', b'"', &bytes[at..]) else {
                let message = "expected a `}` to close this `{`, but the text ends";
                return Err(self.error(opening.range(), message));
            };
            let passed = &bytes[at..at + length];
            at += length;
            if memrchr3(b';', b'\n', b'\r', passed).is_some_and(|last| passed[last] == b';') {
                // It is within a comment.
                at = lexer::line_end(bytes, at);
                continue;
            }
            self.token = lexer::token_at(self.text, at);
            at = self.token.end;
            match self.token.kind {
                Kind::Mark('{') => depth += 1,
                Kind::Mark('}') if depth == 1 => return Ok(()),
                Kind::Mark('}') => depth -= 1,
                Kind::OpenString => return Err(self.expected("a string")),
                _ => {}
            }
        }
    }
}
