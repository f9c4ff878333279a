//! Takes tokens one by one, and words the error when the next is not what was expected.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use super::Parser;
use super::lexer::{self, Kind, Name, Token};
use crate::ir::TypeId;
use crate::ir::text::keywords::Keywords;
use crate::ir::text::print::type_name;
use crate::support::limits::text::NESTING;
use crate::support::limits::{Limit, MODULE_MEMORY};
use crate::support::terminal::Escaped;
use crate::{Error, Result};

/// No stretch of text this long takes more than a few megabytes in the module.
const BYTES_BETWEEN_MEASURES: usize = 1 << 12;

impl<'t> Parser<'t> {
    pub(super) fn seek(&mut self, offset: usize) -> Result<()> {
        self.token = lexer::token_at(self.text, offset);
        self.watch_memory()
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) -> Token {
        self.taken_end = self.token.end;
        let next = self.second();
        std::mem::replace(&mut self.token, next)
    }

    /// The token after the next.
    #[inline]
    pub(super) fn second(&self) -> Token {
        lexer::token_at(self.text, self.token.end)
    }

    #[inline]
    pub(super) fn spelling(&self) -> &'t str {
        &self.text[self.token.range()]
    }

    /// The next token if it is a word, and otherwise nothing.
    #[inline]
    pub(super) fn word(&self) -> &'t str {
        if self.token.kind == Kind::Word { self.spelling() } else { "" }
    }

    #[inline]
    pub(super) fn is_at(&self, mark: char) -> bool {
        self.token.kind == Kind::Mark(mark)
    }

    #[inline]
    fn advance_if(&mut self, is_wanted: bool) -> bool {
        if is_wanted {
            self.advance();
        }
        is_wanted
    }

    #[inline]
    pub(super) fn eat(&mut self, mark: char) -> bool {
        self.advance_if(self.is_at(mark))
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.word() == word)
    }

    #[inline(always)]
    pub(super) fn eat_keyword<T: Copy + PartialEq>(&mut self, known: &Keywords<T>) -> Option<T> {
        let value = (self.token.kind == Kind::Word).then(|| known.value(self.spelling()))??;
        self.advance();
        Some(value)
    }

    /// Takes a comma that an operand follows, but not one before an alignment or metadata.
    pub(super) fn eat_comma_before_operand(&mut self) -> bool {
        let is_trailer =
            |next: Token| next.kind == Kind::MetadataName || &self.text[next.range()] == "align";
        self.advance_if(self.is_at(',') && !is_trailer(self.second()))
    }

    #[inline]
    pub(super) fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(format_args!("`{mark}`"))) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("`{word}`"))) }
    }

    pub(super) fn expect_keyword<T: Copy + PartialEq>(&mut self, known: &Keywords<T>) -> Result<T> {
        let value = self.eat_keyword(known);
        value.ok_or_else(|| self.expected(format_args!("one of {}", known.list())))
    }

    #[inline]
    pub(super) fn take(&mut self, kind: Kind, what: &str) -> Result<Token> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// The name that a statement defines, and the `=` after it.
    pub(super) fn defined_name(&mut self) -> Result<(Name<'t>, Token)> {
        let token = self.advance();
        self.expect('=')?;
        Ok((token.name(self.text), token))
    }

    pub(super) fn string(&mut self) -> Result<Cow<'t, [u8]>> {
        let token = self.take(Kind::String, "a string in quotes")?;
        Ok(lexer::unescape(&self.text.as_bytes()[token.start + 1..token.end - 1]))
    }

    pub(super) fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let token = self.take(Kind::Integer, what)?;
        let out_of_range =
            |_| self.error(token.range(), format_args!("this is out of range for {what}"));
        self.text[token.range()].parse().map_err(out_of_range)
    }

    /// Items with commas between them, and the mark that closes the list.
    pub(super) fn list<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(',') {
                return Err(self.expected(format_args!("`,` or `{close}`")));
            }
            items.push(item(self)?);
            self.watch_memory()?;
        }
        Ok(items)
    }

    /// Reads something that lies within another thing of its kind.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check(NESTING, self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub(super) fn check(&self, limit: Limit, count: usize) -> Result<()> {
        limit.check(count).map(drop).map_err(|error| error.at_text(self.text, self.token.range()))
    }

    #[inline]
    pub(super) fn watch_memory(&mut self) -> Result<()> {
        // With its key, an entry in a table of interned items takes about this much.
        const INTERNED: usize = 128;
        if self.token.start.abs_diff(self.measured_at) < BYTES_BETWEEN_MEASURES {
            return Ok(());
        }
        self.measured_at = self.token.start;
        let module = &self.module;
        let interned = module.types.len()
            + module.constants.len()
            + module.metadata.len()
            + self.literals.len();
        self.check(MODULE_MEMORY, module.memory() + interned * INTERNED)
    }

    /// From `start` to the end of the last token that was taken.
    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.taken_end
    }

    #[cold]
    pub(super) fn error(&self, place: Range<usize>, message: impl Display) -> Error {
        Error::malformed(Escaped(&message.to_string()).to_string()).at_text(self.text, place)
    }

    #[cold]
    pub(super) fn expected(&self, what: impl Display) -> Error {
        let place = self.token.range();
        match self.token.kind {
            Kind::End => {
                let end = self.text.trim_end().len();
                self.error(end..end, format_args!("expected {what}, but the text ends"))
            }
            Kind::OpenString => self.error(place, "this string has no closing quote").with_help(
                "a string ends on its line; write a line break as \\0A, and a quote as \\22",
            ),
            _ => self.error(place, format_args!("expected {what}, found `{}`", self.spelling())),
        }
    }

    #[cold]
    pub(super) fn undefined(&self, what: &str, name: Token) -> Error {
        self.error(
            name.range(),
            format_args!("{what} `{}` is not defined", &self.text[name.range()]),
        )
    }

    #[cold]
    pub(super) fn redefined(&self, name: Token) -> Error {
        let spelling = self.text[name.range()].trim_end_matches(':');
        self.error(name.range(), format_args!("`{spelling}` is defined twice"))
    }

    /// Something that LLVM has, and that a module here cannot hold.
    #[cold]
    pub(super) fn not_in_dxil(&self) -> Error {
        let message = format!("DXIL does not use `{}`", self.spelling());
        Error::unsupported(message).at_text(self.text, self.token.range())
    }

    /// Refuses what was read from `start` on, unless it has the type that its use needs.
    #[inline]
    pub(super) fn check_type(&self, start: usize, found: TypeId, needed: TypeId) -> Result<()> {
        if found == needed { Ok(()) } else { Err(self.mistyped(self.since(start), found, needed)) }
    }

    #[cold]
    pub(super) fn mistyped(&self, place: Range<usize>, found: TypeId, needed: TypeId) -> Error {
        let (found, needed) = (self.quoted_type(found), self.quoted_type(needed));
        let spelling = &self.text[place.clone()];
        self.error(place, format_args!("`{spelling}` has type {found}, but {needed} is expected"))
    }

    /// The type that was read from `start` on is not of the right kind.
    #[cold]
    pub(super) fn unsuitable(&self, start: usize, what: &str, found: TypeId) -> Error {
        self.error(
            self.since(start),
            format_args!("expected {what}, found {}", self.quoted_type(found)),
        )
    }

    pub(super) fn quoted_type(&self, ty: TypeId) -> String {
        format!("`{}`", type_name(&self.module, ty))
    }
}
