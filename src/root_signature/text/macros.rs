//! Finds and expands the object-like macros of one HLSL file.
//!
//! Conditions other than a plain `0` or `1` may depend on the command line or on included files, so
//! they are not evaluated. A macro is usable if it has one meaning in all branches that define it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::excerpt::Excerpt;
use super::source::{Kind, Piece, Pieces, is_identifier};
use super::{TextError, TextResult, at};
use crate::limits::{MACRO_DEFINITIONS, MACRO_EXPANSION_BYTES, NESTING};
use crate::{Error, ErrorKind};

const PREPROCESS: &str = "dxpack has no full preprocessor: compile this file with DXC, or give \
                          the root signature a macro of plain strings";

struct Definition {
    name: Range<usize>,
    /// Starts with the parameter list, if there is one.
    body: Range<usize>,
}

/// An open `#if`, `#elif` or `#else`.
#[derive(Clone, Copy, Default)]
struct Branch {
    start: usize,
    /// No compiler takes it.
    dead: bool,
    /// No compiler takes the branches after it.
    last: bool,
}

pub(super) struct Macros<'a> {
    source: &'a str,
    /// The definitions that may be in force at the end of the file, in its order.
    definitions: BTreeMap<&'a str, Vec<Definition>>,
    count: usize,
    branches: Vec<Branch>,
}

impl<'a> Macros<'a> {
    pub(super) fn read(source: &'a str) -> TextResult<Self> {
        let mut macros =
            Self { source, definitions: BTreeMap::new(), count: 0, branches: Vec::new() };
        let mut line_start = 0;
        for piece in Pieces::new(source, 0..source.len()) {
            piece.refuse_open_comment()?;
            if piece.kind == Kind::LineEnd {
                macros.line(line_start..piece.start)?;
                line_start = piece.bytes().end;
            }
        }
        macros.line(line_start..source.len())?;
        match macros.branches.last() {
            Some(&Branch { start, .. }) => {
                Err(TextError::new(start..start + 1, "this condition never ends", "add #endif"))
            }
            None => Ok(macros),
        }
    }

    fn words(&self, bytes: Range<usize>) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        Pieces::new(self.source, bytes).filter(|piece| piece.kind != Kind::Blank)
    }

    fn line(&mut self, line: Range<usize>) -> TextResult<()> {
        let mut words = self.words(line.clone());
        let Some(hash) = words.next().filter(|word| word.text == "#") else { return Ok(()) };
        let Some(directive) = words.next() else { return Ok(()) };
        let operand = words.next();
        let alone = operand.filter(|_| words.next().is_none()).map(|operand| operand.text);
        let current = self.branches.last().copied().unwrap_or_default();
        let branch = |ruled_out: bool| Branch {
            start: hash.start,
            dead: ruled_out || alone == Some("0"),
            last: ruled_out || alone == Some("1"),
        };
        match (directive.text, operand) {
            ("if" | "ifdef" | "ifndef", _) => {
                NESTING.check(self.branches.len() + 1).map_err(at(&directive.bytes()))?;
                self.branches.push(branch(current.dead));
            }
            ("elif" | "else" | "endif", _) => {
                if self.branches.pop().is_none() {
                    let message = format!("this #{} has no #if", directive.text);
                    return Err(TextError::new(directive.bytes(), message, "remove it"));
                }
                if directive.text != "endif" {
                    self.branches.push(branch(current.last));
                }
            }
            ("define" | "undef", Some(name)) if !current.dead => {
                self.count = MACRO_DEFINITIONS.check(self.count + 1).map_err(at(&name.bytes()))?;
                let known = self.definitions.entry(name.text).or_default();
                // What this branch defined earlier is replaced whenever the branch is taken.
                known.truncate(known.partition_point(|earlier| earlier.name.start < current.start));
                if directive.text == "define" {
                    known.push(Definition { name: name.bytes(), body: name.bytes().end..line.end });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn definitions_of(&self, name: &str) -> &[Definition] {
        self.definitions.get(name).map_or(&[], Vec::as_slice)
    }

    /// The text that the macro stands for, without quotes, or `None` if there is no such macro.
    pub(super) fn expand(&self, name: &str) -> Option<TextResult<Expansion>> {
        let used_at = &self.definitions_of(name).first()?.name;
        let mut expansion = Expansion::default();
        Some(expansion.add_macro(self, name, used_at, 0).map(|()| expansion))
    }

    pub(super) fn missing(&self, name: &str) -> Error {
        let holds_string =
            |it: &Definition| self.words(it.body.clone()).any(|piece| piece.kind == Kind::String);
        let candidates =
            self.definitions.iter().filter(|(_, known)| known.iter().any(holds_string));
        let candidates: Vec<_> = candidates.map(|(&name, _)| name).take(8).collect();
        let help = match candidates.is_empty() {
            true => "it has no string macro at all, and #include is not followed".into(),
            false => format!("its string macros include {}", candidates.join(", ")),
        };
        Error::invalid(format!("the file does not define the macro {name}")).with_help(help)
    }
}

#[derive(Default)]
pub(super) struct Expansion {
    text: Excerpt,
    /// Bytes of definitions read so far, which bounds both the time and the result.
    cost: usize,
    after_string: bool,
    after_blank: bool,
    /// Identifiers outside strings that are no macro here. DXC passes them on as text.
    bare_words: Vec<Range<usize>>,
}

impl Expansion {
    pub(super) fn text(&self) -> &str {
        self.text.text()
    }

    /// Moves an error to the file. One at a bare word is most likely a macro from another file.
    pub(super) fn trace(&self, mut error: TextError) -> TextError {
        let Range { start, end } = error.bytes;
        let word = self.bare_words.iter().find(|word| word.start < end && start < word.end);
        if let Some(word) = word.filter(|_| error.error.kind() == ErrorKind::Malformed) {
            let message = format!("{} is not a macro of this file", &self.text()[word.clone()]);
            let help = "#include is not followed: copy its definition here";
            error = TextError::new(word.clone(), message, help);
        }
        self.text.trace(error)
    }

    fn add_macro(
        &mut self,
        macros: &Macros<'_>,
        name: &str,
        used_at: &Range<usize>,
        depth: usize,
    ) -> TextResult<()> {
        let unsupported = |bytes: &Range<usize>, message: String| {
            at(bytes)(Error::new(ErrorKind::Unsupported, message).with_help(PREPROCESS))
        };
        let [definition, rivals @ ..] = macros.definitions_of(name) else { return Ok(()) };
        if depth >= NESTING.max {
            let message = format!("the macro {name} refers to itself, or is nested too deeply");
            return Err(TextError::new(used_at.clone(), message, "write its text out"));
        }
        let spelling = |it: &Definition| macros.words(it.body.clone()).map(|word| word.text);
        for rival in std::iter::once(definition).chain(rivals) {
            self.cost += rival.body.len() + 1;
            MACRO_EXPANSION_BYTES.check(self.cost).map_err(at(used_at))?;
            if macros.source[rival.body.clone()].starts_with('(') {
                return Err(unsupported(used_at, format!("the macro {name} takes arguments")));
            }
            if !spelling(rival).eq(spelling(definition)) {
                let message = format!("the macro {name} has different definitions under #if");
                return Err(unsupported(&rival.name, message));
            }
        }
        let body = Pieces::new(macros.source, definition.body.clone());
        for piece in body.skip_while(|piece| piece.kind == Kind::Blank) {
            match piece.kind {
                Kind::Blank => self.after_blank = true,
                Kind::OpenString => {
                    let help = "add the closing quote, or end the line with a backslash";
                    return Err(TextError::new(piece.bytes(), "this string never ends", help));
                }
                Kind::Word if !macros.definitions_of(piece.text).is_empty() => {
                    self.add_macro(macros, piece.text, &piece.bytes(), depth + 1)?;
                }
                _ => self.add(piece),
            }
        }
        // Blanks at the end of a definition are no part of it.
        if spelling(definition).next().is_some() {
            self.after_blank = false;
        }
        Ok(())
    }

    /// DXC joins whatever follows a string to it, and keeps the spaces between other tokens.
    fn add(&mut self, piece: Piece<'_>) {
        if self.after_blank && !self.after_string {
            self.text.push(" ", piece.start);
        }
        if is_identifier(piece.text) {
            let start = self.text.text().len();
            self.bare_words.push(start..start + piece.text.len());
        }
        self.after_blank = false;
        self.after_string = piece.kind == Kind::String;
        match self.after_string {
            true => self.text.push(&piece.text[1..piece.text.len() - 1], piece.start + 1),
            false => self.text.push(piece.text, piece.start),
        }
    }
}
