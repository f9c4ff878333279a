//! The text that one macro stands for at the end of a file, and where each piece of it came from.

use std::ops::Range;

use super::directives::Preprocessor;
use super::expand::{Expander, Site};
use super::include::Files;
use super::lex::Kind;
use super::macros::{Definition, Macro};
use super::source::HlslSource;
use super::token::{Located, Location, Token};
use crate::support::decode::undecodable;
use crate::support::limits::ROOT_SOURCE_BYTES;
use crate::{Error, ErrorKind, Result};

const GIVE_A_RESOLVER: &str = "includes are read only through a resolver: give the source one";

/// A macro's tokens as DXC hands them to its root-signature parser: strings lose their quotes.
pub(crate) struct Expansion<'a> {
    text: String,
    pieces: Vec<Piece>,
    /// The macro's name in its `#define`.
    definition: Location,
    preprocessor: Preprocessor<'a>,
}

struct Piece {
    /// Where it starts in the text.
    start: usize,
    token: Token,
}

impl<'a> Expansion<'a> {
    pub(crate) fn of(source: &'a HlslSource<'a>, name: &str) -> Result<Self> {
        let mut preprocessor = Preprocessor::run(source)?;
        let Some(Macro::Defined(definition)) = preprocessor.macros.by_name.get(name).cloned()
        else {
            return Err(undefined(&preprocessor, name));
        };
        let tokens = expand(&mut preprocessor, &definition);
        let tokens = tokens.map_err(|error| preprocessor.files.explain(error))?;
        let definition = definition.name.location;
        let mut expansion =
            Self { text: String::new(), pieces: Vec::new(), definition, preprocessor };
        for token in tokens {
            expansion.push(token).map_err(|error| expansion.files().explain(error))?;
        }
        Ok(expansion)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Moves an error at some bytes of the text to the file that they came from.
    pub(crate) fn locate(&self, error: Error, bytes: Range<usize>) -> Error {
        let Some(first) = self.piece_at(bytes.start) else {
            return self.files().explain(self.definition.locate(error));
        };
        let mut location = first.origin(bytes.start);
        // The end may come from another macro, which is no help.
        let last = bytes.last().and_then(|last| Some(self.piece_at(last)?.origin(last)));
        if let Some(last) = last.filter(|last| last.inclusion == location.inclusion) {
            location.end = location.end.max(last.end);
        }
        let is_bare_word =
            first.token.kind == Kind::Identifier && error.kind() == ErrorKind::Malformed;
        let error = if is_bare_word { self.with_macro_hint(error, &first.token) } else { error };
        self.files().explain(location.locate(error))
    }

    /// A word outside the strings that the parser refuses was most likely meant as a macro.
    fn with_macro_hint(&self, error: Error, word: &Token) -> Error {
        let name = &word.text;
        let (message, help) = match self.preprocessor.macros.by_name.contains_key(name) {
            true if word.is_painted => {
                (format!("the macro {name} refers to itself"), "write its text out")
            }
            true => (format!("the macro {name} takes arguments"), "give them in parentheses"),
            false if self.preprocessor.missed_an_include => {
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

    fn files(&self) -> &Files<'a> {
        &self.preprocessor.files
    }

    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let begun = self.pieces.partition_point(|piece| piece.start <= offset);
        self.pieces[..begun].last().or(self.pieces.first())
    }

    /// DXC joins whatever follows a string to it, and keeps the spaces between other tokens.
    fn push(&mut self, token: Token) -> Located<()> {
        if token.kind == Kind::OpenQuote {
            let help = "add the closing quote, or end the line with a backslash";
            return Err(token.location.error("this string never ends", help));
        }
        if token.follows_space
            && self.pieces.last().is_some_and(|last| last.token.kind != Kind::String)
        {
            self.text.push(' ');
        }
        let piece = Piece { start: self.text.len(), token };
        let text = &piece.token.text;
        let text = &text[piece.quote_length()..text.len() - piece.quote_length()];
        if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
            return Err(piece.origin(piece.start + offset).locate(undecodable()));
        }
        self.text.push_str(text);
        ROOT_SOURCE_BYTES
            .check(self.text.len())
            .map_err(|error| piece.token.location.locate(error))?;
        self.pieces.push(piece);
        Ok(())
    }
}

impl Piece {
    fn quote_length(&self) -> usize {
        (self.token.kind == Kind::String).into()
    }

    /// Where one byte of the text was spelled. For a token that `#` or `##` made, only its start is known.
    fn origin(&self, offset: usize) -> Location {
        let whole = self.token.location;
        if whole.bytes().len() != self.token.text.len() {
            return whole;
        }
        let start = whole.start + self.quote_length() + offset.saturating_sub(self.start);
        Location { start: start.min(whole.end), end: (start + 1).min(whole.end), ..whole }
    }
}

fn expand(preprocessor: &mut Preprocessor<'_>, definition: &Definition) -> Located<Vec<Token>> {
    let name = &definition.name;
    if definition.parameters.is_some() {
        let message = format!("the macro {} takes arguments", name.text);
        return Err(name.location.error(message, "name a macro that calls it"));
    }
    let Preprocessor { files, macros, budget, .. } = preprocessor;
    let file = &files.found(name.location.inclusion).path;
    let include_level = files.chain(name.location).count() - 1;
    let mut expander =
        Expander::new(macros, budget, Site { file, line: definition.line, include_level });
    let tokens = expander.expand(vec![name.clone()])?;
    match expander.doubtful_name {
        None => Ok(tokens),
        Some(name) => {
            let message = format!(
                "the macro {} has different definitions, and an include may choose between them",
                name.text
            );
            Err(name.location.locate(Error::unsupported(message).with_help(GIVE_A_RESOLVER)))
        }
    }
}

fn undefined(preprocessor: &Preprocessor<'_>, name: &str) -> Error {
    const SHOWN: usize = 8;
    let mut candidates = preprocessor.macros.string_macros();
    candidates.truncate(SHOWN);
    let mut help = match candidates.is_empty() {
        true => "it has no string macro at all".into(),
        false => format!("its string macros include {}", candidates.join(", ")),
    };
    if preprocessor.missed_an_include {
        help += &format!("; {GIVE_A_RESOLVER}");
    }
    Error::invalid(format!("the file does not define the macro {name}")).with_help(help)
}
