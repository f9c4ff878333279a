//! Finds the object-like macros of one HLSL file.
//!
//! Simple conditions are decided as DXC does without `-D`. Under the others, a macro is usable if it
//! has one meaning in all branches that define it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::conditions::{self, Branch, Meaning};
use super::source::{Kind, Piece, Pieces};
use super::{TextError, TextResult, at};
use crate::Error;
use crate::limits::{MACRO_DEFINITIONS, NESTING};

pub(super) struct Definition {
    pub(super) name: Range<usize>,
    /// Starts with the parameter list, if there is one.
    pub(super) body: Range<usize>,
}

/// A name that the file defines or undefines.
struct Name {
    /// The definitions that may be in force, in the file's order.
    definitions: Vec<Definition>,
    meaning: Meaning,
}

pub(super) struct Macros<'a> {
    pub(super) source: &'a str,
    names: BTreeMap<&'a str, Name>,
    count: usize,
    branches: Vec<Branch>,
    /// After an `#include`, any name may be defined.
    included: bool,
}

impl<'a> Macros<'a> {
    pub(super) fn read(source: &'a str) -> TextResult<Self> {
        let mut macros = Self {
            source,
            names: BTreeMap::new(),
            count: 0,
            branches: Vec::new(),
            included: false,
        };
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

    pub(super) fn words(&self, bytes: Range<usize>) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        Pieces::new(self.source, bytes).filter(|piece| piece.kind != Kind::Blank)
    }

    fn line(&mut self, line: Range<usize>) -> TextResult<()> {
        let mut words = self.words(line.clone());
        let Some(hash) = words.next().filter(|word| word.text == "#") else { return Ok(()) };
        let Some(directive) = words.next() else { return Ok(()) };
        let current = self.branches.last().copied().unwrap_or_default();
        let after = directive.bytes().end..line.end;
        match directive.text {
            "if" | "ifdef" | "ifndef" => {
                NESTING.check(self.branches.len() + 1).map_err(at(&directive.bytes()))?;
                self.branches.push(current.open(hash.start, self.holds(directive.text, after)));
            }
            "elif" | "else" | "endif" => {
                if self.branches.pop().is_none() {
                    let message = format!("this #{} has no #if", directive.text);
                    return Err(TextError::new(directive.bytes(), message, "remove it"));
                }
                if directive.text != "endif" {
                    self.branches.push(current.next(hash.start, self.holds(directive.text, after)));
                }
            }
            _ if current.dead => {}
            "include" => self.included = true,
            "define" | "undef" => {
                let Some(name) = words.next() else { return Ok(()) };
                self.count = MACRO_DEFINITIONS.check(self.count + 1).map_err(at(&name.bytes()))?;
                let body = (directive.text == "define").then_some(name.bytes().end..line.end);
                self.set(name, body, current.doubt);
            }
            _ => {}
        }
        Ok(())
    }

    /// Defines a name, or undefines it if there is no body.
    fn set(&mut self, name: Piece<'a>, body: Option<Range<usize>>, doubt: Option<usize>) {
        let meaning = match body.clone().map(|body| self.words(body)) {
            _ if doubt.is_some() => Meaning::Unknown,
            None => Meaning::Undefined,
            Some(mut words) => {
                let alone = words.next().filter(|_| words.next().is_none());
                Meaning::Defined(alone.and_then(|word| word.text.parse().ok()))
            }
        };
        let mut definitions = self.names.remove(name.text).map_or(Vec::new(), |it| it.definitions);
        // What this branch defined earlier is replaced whenever the branch is taken.
        let kept = definitions.partition_point(|earlier| earlier.name.start < doubt.unwrap_or(0));
        definitions.truncate(kept);
        definitions.extend(body.map(|body| Definition { name: name.bytes(), body }));
        self.names.insert(name.text, Name { definitions, meaning });
    }

    fn holds(&self, directive: &str, condition: Range<usize>) -> Option<bool> {
        let meaning = |name: &str| match self.names.get(name) {
            Some(known) => known.meaning,
            None if self.included || conditions::is_predefined(name) => Meaning::Unknown,
            None => Meaning::Undefined,
        };
        let mut words = self.words(condition).map(|word| word.text);
        match directive {
            "else" => Some(true),
            "ifdef" => meaning(words.next()?).is_defined(),
            "ifndef" => meaning(words.next()?).is_defined().map(|defined| !defined),
            _ => conditions::holds(words, meaning),
        }
    }

    pub(super) fn definitions_of(&self, name: &str) -> &[Definition] {
        self.names.get(name).map_or(&[], |known| &known.definitions)
    }

    pub(super) fn missing(&self, name: &str) -> Error {
        let holds_string =
            |it: &Definition| self.words(it.body.clone()).any(|piece| piece.kind == Kind::String);
        let candidates =
            self.names.iter().filter(|(_, known)| known.definitions.iter().any(holds_string));
        let candidates: Vec<_> = candidates.map(|(&name, _)| name).take(8).collect();
        let help = match candidates.is_empty() {
            true => "it has no string macro at all, and #include is not followed".into(),
            false => format!("its string macros include {}", candidates.join(", ")),
        };
        Error::invalid(format!("the file does not define the macro {name}")).with_help(help)
    }
}
