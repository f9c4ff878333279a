//! A root signature in the tokens that a macro expands to.

use std::ops::Range;

use super::{RootSignature, Version, parse};
use crate::preprocess::{
    Dialect, GIVE_A_RESOLVER, HlslSource, Language, Preprocessed, Token, TokenFlags, TokenKind,
    preprocess,
};
use crate::support::decode::undecodable;
use crate::support::limits::ROOT_SOURCE_BYTES;
use crate::{Diagnostic, Error, ErrorKind, Interner, Result, SourceMap, Span};

impl RootSignature {
    /// Compiles and checks the macro `name`, as it stands at the end of the source. An error has a
    /// span, unless there is no such macro.
    pub(crate) fn from_macro(
        preprocessed: &mut Preprocessed,
        name: &str,
        interner: &mut Interner,
        sources: &mut SourceMap,
        version: Version,
    ) -> Result<Self> {
        let (tokens, definition) = preprocessed.expand_macro(name, interner, sources)?;
        let line = Line::of(&tokens, interner)?;
        parse::compile(&line.text, version, |stop| {
            let error = match line.piece_at(stop.place.start).map(|piece| piece.token) {
                Some(word) if word.kind == TokenKind::Identifier => {
                    with_macro_hint(stop.error, word, preprocessed, interner)
                }
                _ => stop.error,
            };
            error.at(line.span(stop.place).or(definition))
        })
    }
}

pub(super) fn compile_source(
    source: &HlslSource<'_>,
    name: &str,
    version: Version,
) -> Result<RootSignature> {
    let (mut interner, mut sources, mut diagnostics) = Default::default();
    let dialect = Dialect { language: Language::RootSignature, ..Dialect::default() };
    let mut preprocessed =
        preprocess(source, dialect, &mut interner, &mut sources, &mut diagnostics);
    diagnostics.retain(Diagnostic::is_error);
    let compiled = match preprocessed.error_kind {
        Some(kind) => Err(Error::listing(kind, diagnostics)),
        None => {
            RootSignature::from_macro(&mut preprocessed, name, &mut interner, &mut sources, version)
        }
    };
    compiled.map_err(|error| {
        if error.diagnostic().span.is_none() {
            return error;
        }
        // No code calls the macro, so an error belongs where its text is written.
        let (kind, mut diagnostics) = (error.kind(), error.into_diagnostics());
        for Diagnostic { span, .. } in &mut diagnostics {
            *span = sources.spelling(*span);
        }
        Error::from_diagnostics(kind, diagnostics, sources)
    })
}

/// A word outside the strings that the parser refuses was most likely meant as a macro.
fn with_macro_hint(
    error: Error,
    word: Token,
    preprocessed: &Preprocessed,
    interner: &Interner,
) -> Error {
    if error.kind() != ErrorKind::Malformed {
        return error;
    }
    let name = interner.text(word.symbol);
    let (message, help) = match preprocessed.is_defined(word.symbol) {
        true if word.flags.contains(TokenFlags::PAINTED) => {
            (format!("the macro {name} refers to itself"), "write its text out")
        }
        true => (format!("the macro {name} takes arguments"), "give them in parentheses"),
        false if preprocessed.missed_an_include => {
            (format!("{name} is not a macro of this file"), GIVE_A_RESOLVER)
        }
        false => {
            let help = error.help().map_or(String::new(), |help| format!("; otherwise {help}"));
            return error
                .with_help(format!("if {name} is meant as a macro, it is not defined{help}"));
        }
    };
    Error::malformed(message).with_help(help)
}

/// Tokens as DXC hands them to its root-signature parser: strings lose their quotes.
struct Line {
    text: String,
    pieces: Vec<Piece>,
}

/// The part of the line that one token gives.
struct Piece {
    bytes: Range<usize>,
    token: Token,
}

impl Line {
    /// DXC joins whatever follows a string to it, and keeps the spaces between other tokens.
    fn of(tokens: &[Token], interner: &Interner) -> Result<Self> {
        let (mut line, mut pieces) = (String::new(), Vec::<Piece>::new());
        for &token in tokens {
            if token.kind == TokenKind::Unknown
                && let Some(error) = token.damage(interner)
            {
                return Err(error);
            }
            if token.follows_space()
                && pieces.last().is_some_and(|last| quote_length(last.token) == 0)
            {
                line.push(' ');
            }
            let (text, quote) = (interner.text(token.symbol), quote_length(token));
            let text = &text[quote..text.len() - quote];
            let piece = Piece { bytes: line.len()..line.len() + text.len(), token };
            if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
                let start = line.len() + offset;
                return Err(undecodable().at(piece.span(start..start + 1)));
            }
            line.push_str(text);
            ROOT_SOURCE_BYTES.check(line.len()).map_err(|error| error.at(token.span))?;
            pieces.push(piece);
        }
        Ok(Self { text: line, pieces })
    }

    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let begun = self.pieces.partition_point(|piece| piece.bytes.start <= offset);
        self.pieces[..begun].last().or(self.pieces.first())
    }

    /// Where some bytes of the line were written, as far as the token that they start in goes.
    fn span(&self, bytes: Range<usize>) -> Span {
        self.piece_at(bytes.start).map_or(Span::NONE, |piece| piece.span(bytes))
    }
}

fn quote_length(token: Token) -> usize {
    (token.kind == TokenKind::String).into()
}

impl Piece {
    /// For a token that `#` or `##` made, or that spans lines, it is the whole token's.
    fn span(&self, bytes: Range<usize>) -> Span {
        let (whole, quote) = (self.token.span, quote_length(self.token));
        if whole.end.saturating_sub(whole.start) as usize != self.bytes.len() + 2 * quote {
            return whole;
        }
        let offset =
            |at: usize| quote + at.clamp(self.bytes.start, self.bytes.end) - self.bytes.start;
        whole.slice(offset(bytes.start)..offset(bytes.end))
    }
}
