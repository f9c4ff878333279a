//! Runs the directives of a file and of all that it includes.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use super::branches::{Branches, Decision};
use super::expand::{Expander, Site};
use super::file::{Directive, Line};
use super::include::{FileId, Files, Found, HeaderName};
use super::lex::{Kind, Lexemes, is_line_end};
use super::limits::{INCLUDE_DEPTH, LINES, Meter, TokenBudget};
use super::macros::{Definition, Macro, Macros, macro_name};
use super::source::HlslSource;
use super::token::{InclusionId, Located, Location, Token, spelling};
use super::{condition, predefined};
use crate::{Error, ErrorKind, Result};

pub(super) struct Preprocessor<'a> {
    pub(super) files: Files<'a>,
    pub(super) macros: Macros,
    pub(super) budget: TokenBudget,
    source: &'a HlslSource<'a>,
    lines: Meter,
    include_once: HashSet<FileId>,
    /// There is no resolver and an include was passed over, so any name might be a macro.
    pub(super) missed_an_include: bool,
    /// A macro's body has `__COUNTER__`, so that any code may advance it.
    has_counting_macro: bool,
}

/// A file that is being read.
struct OpenFile {
    inclusion: InclusionId,
    next_line: usize,
    include_level: usize,
    branches: Branches,
    /// What `#line` has added to the numbers of lines, modulo the size of the type.
    line_shift: usize,
}

impl<'a> Preprocessor<'a> {
    /// Reads DXC's own macros, then the caller's, and then the file.
    pub(super) fn run(source: &'a HlslSource<'a>) -> Result<Self> {
        let mut this = Self {
            files: Files::new(source)?,
            macros: Macros::new(),
            budget: TokenBudget::new(),
            source,
            lines: Meter::new(LINES),
            include_once: HashSet::new(),
            missed_an_include: false,
            has_counting_macro: false,
        };
        let file = this.files.add(predefined::header(source.target));
        this.read(Found { file, path: "a predefined macro".into() })?;
        for definition in &source.definitions {
            let definition = definition.split(is_line_end).next().unwrap_or_default();
            let file = this.files.add(format!("#define {definition}"));
            this.read(Found { file, path: format!("the given macro `{definition}`").into() })?;
        }
        this.read(Found { file: Files::MAIN, path: source.path.clone() })?;
        Ok(this)
    }

    fn read(&mut self, found: Found) -> Result<()> {
        let mut stack = vec![self.open(found, None, 0)];
        while let Some(open) = stack.last_mut() {
            match self.read_to_include(open).map_err(|error| self.files.explain(error))? {
                Some(included) => stack.push(included),
                None => drop(stack.pop()),
            }
        }
        Ok(())
    }

    fn open(&mut self, found: Found, at: Option<Location>, include_level: usize) -> OpenFile {
        let inclusion = self.files.enter(found, at);
        OpenFile {
            inclusion,
            next_line: 0,
            include_level,
            branches: Branches::default(),
            line_shift: 0,
        }
    }

    /// Goes on with a file until it includes another, which is returned, or ends.
    fn read_to_include(&mut self, open: &mut OpenFile) -> Located<Option<OpenFile>> {
        let file = Rc::clone(self.files.text_of(open.inclusion));
        while let Some(line) = file.lines.get(open.next_line) {
            open.next_line += 1;
            match line {
                Line::Directive(directive) => {
                    let at = Location::new(open.inclusion, directive.name.clone());
                    self.lines.add(1).map_err(|error| at.locate(error))?;
                    if let Some(included) = self.directive(open, &file.text, directive)? {
                        return Ok(Some(included));
                    }
                }
                Line::Code { .. } if open.branches.is_skipping() => {}
                Line::Code { bytes, counts } if *counts || self.has_counting_macro => {
                    // Expanding code matters only for what it does to `__COUNTER__`.
                    let tokens = self.tokens(open, bytes.clone())?;
                    let expanded = self.expander(open, 0).expand(tokens);
                    if let Some(stop) =
                        expanded.err().filter(|stop| stop.error.kind() == ErrorKind::LimitExceeded)
                    {
                        return Err(stop);
                    }
                }
                Line::Code { .. } => {}
                Line::Broken(error, bytes) => {
                    return Err(Location::new(open.inclusion, bytes.clone()).locate(error.clone()));
                }
            }
        }
        open.branches.finish().map(|()| None)
    }

    fn directive(
        &mut self,
        open: &mut OpenFile,
        text: &str,
        directive: &Directive,
    ) -> Located<Option<OpenFile>> {
        let name = &text[directive.name.clone()];
        if matches!(name, "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif") {
            if open.branches.follow(name, Location::new(open.inclusion, directive.name.clone()))? {
                let decision = self.decide(open, directive)?;
                open.branches.decide(decision);
            }
            return Ok(None);
        }
        let is_definition = matches!(name, "define" | "undef");
        if open.branches.is_skipping() && !(is_definition && open.branches.is_guessing()) {
            return Ok(None);
        }
        let tokens = self.tokens(open, directive.name.start..directive.end)?;
        let Some((keyword, operands)) = tokens.split_first() else { return Ok(None) };
        match name {
            _ if open.branches.is_skipping() => {
                self.macros.doubtful.extend(operands.first().map(|name| name.text.clone()));
            }
            "define" | "undef" => self.define(open, keyword, operands, directive.number)?,
            "include" => return self.include(open, keyword, operands, text, directive),
            "pragma" if operands.first().is_some_and(|word| word.is("once")) => {
                self.include_once.insert(self.files.found(open.inclusion).file);
            }
            "error" if !open.branches.is_guessing() => {
                return Err(keyword
                    .location
                    .locate(Error::invalid(format!("#{}", spelling(&tokens)))));
            }
            "pragma" | "warning" | "error" => {}
            // `# 12 "file"` is the short form that `dxc -P` and others write.
            _ if name == "line" || keyword.kind == Kind::Number => {
                let operands = if name == "line" { operands } else { &tokens };
                let operands = self.expander(open, directive.number).expand(operands.into())?;
                let next: Option<usize> =
                    operands.first().and_then(|number| number.text.parse().ok());
                let next = next.ok_or_else(|| keyword.lacks("the number of a line"))?;
                open.line_shift = next.wrapping_sub(directive.number + 1);
            }
            _ => return Err(keyword.is_not("a directive such as `define` or `include`")),
        }
        Ok(None)
    }

    fn define(
        &mut self,
        open: &OpenFile,
        keyword: &Token,
        operands: &[Token],
        line: usize,
    ) -> Located<()> {
        let name = macro_name(keyword, operands)?;
        if !open.branches.is_guessing() {
            self.macros.doubtful.remove(&name.text);
        } else if self.macros.by_name.contains_key(&name.text) {
            self.macros.doubtful.insert(name.text.clone());
        }
        if keyword.is("undef") {
            self.macros.by_name.remove(&name.text);
            return Ok(());
        }
        self.has_counting_macro |= operands.iter().any(|token| token.is("__COUNTER__"));
        let definition =
            Definition::parse(name, &operands[1..], line.wrapping_add(open.line_shift))?;
        self.macros.by_name.insert(name.text.clone(), Macro::Defined(definition.into()));
        Ok(())
    }

    fn decide(&mut self, open: &OpenFile, directive: &Directive) -> Located<Decision> {
        let tokens = self.tokens(open, directive.name.start..directive.end)?;
        let Some((keyword, operands)) = tokens.split_first() else {
            return Ok(Decision::default());
        };
        let missed_an_include = self.missed_an_include;
        let mut expander = self.expander(open, directive.number);
        let expression = if keyword.is("ifdef") || keyword.is("ifndef") {
            let is_defined = expander.look_up(macro_name(keyword, operands)?).is_some();
            vec![keyword.replaced_by_truth(is_defined == keyword.is("ifdef"))]
        } else {
            expander.expand_condition(operands.into())?
        };
        let is_guessed = missed_an_include && expander.met_unknown_name;
        match condition::holds(keyword, &self.answer_has_include(&expression)?) {
            Err(_) if is_guessed => Ok(Decision { holds: false, is_guessed }),
            holds => Ok(Decision { holds: holds?, is_guessed }),
        }
    }

    /// Replaces each `__has_include(NAME)` by 0 or 1.
    fn answer_has_include(&mut self, expression: &[Token]) -> Located<Vec<Token>> {
        let mut answered = Vec::new();
        let mut tokens = expression.iter();
        while let Some(token) = tokens.next() {
            if !token.is("__has_include") {
                answered.push(token.clone());
                continue;
            }
            let operand = tokens.by_ref().skip(1).take_while(|token| !token.is(")"));
            let operand = spelling(&operand.cloned().collect::<Vec<_>>());
            let here = token.location;
            let name = HeaderName::parse(&operand).map_err(|error| here.locate(error))?;
            let found = self.files.find(&name, here).map_err(|error| here.locate(error))?;
            answered.push(token.replaced_by_truth(found.is_some() || name.is_built_in()));
        }
        Ok(answered)
    }

    fn include(
        &mut self,
        open: &OpenFile,
        keyword: &Token,
        operands: &[Token],
        text: &str,
        directive: &Directive,
    ) -> Located<Option<OpenFile>> {
        if self.source.resolver.is_none() {
            self.missed_an_include = true;
            return Ok(None);
        }
        let (Some(first), Some(last)) = (operands.first(), operands.last()) else {
            return Err(keyword.lacks("the name of a file"));
        };
        let at = Location { end: last.location.end, ..first.location };
        let name = match first.kind {
            Kind::Identifier => {
                let expanded = self.expander(open, directive.number).expand(operands.into())?;
                HeaderName::parse(&spelling(&expanded))
            }
            _ => HeaderName::parse(&text[at.start..directive.end]),
        };
        let name = name.map_err(|error| at.locate(error))?;
        let found = match self.files.find(&name, at).map_err(|error| at.locate(error))? {
            Some(found) if self.include_once.contains(&found.file) => return Ok(None),
            Some(found) => found,
            None if name.is_built_in() => return Ok(None),
            None => return Err(at.locate(self.files.not_found(&name, at))),
        };
        let level = INCLUDE_DEPTH.check(open.include_level + 1);
        let level =
            level.map_err(|error| self.files.cycle(found.file, at).unwrap_or(at.locate(error)))?;
        Ok(Some(self.open(found, Some(at), level)))
    }

    fn tokens(&mut self, open: &OpenFile, bytes: Range<usize>) -> Located<Vec<Token>> {
        let text = &self.files.text_of(open.inclusion).text;
        let mut tokens = Vec::new();
        let mut follows_space = false;
        for lexeme in Lexemes::new(text, bytes) {
            let location = Location::new(open.inclusion, lexeme.bytes());
            let is_blank = matches!(lexeme.kind, Kind::Blank | Kind::LineEnd);
            self.budget
                .spend((!is_blank).into(), lexeme.text.len())
                .map_err(|error| location.locate(error))?;
            if !is_blank {
                let (kind, text) = (lexeme.kind, lexeme.text.into());
                tokens.push(Token { kind, text, location, follows_space, is_painted: false });
            }
            follows_space = is_blank;
        }
        Ok(tokens)
    }

    fn expander(&mut self, open: &OpenFile, line: usize) -> Expander<'_> {
        let site = Site {
            file: &self.files.found(open.inclusion).path,
            line: line.wrapping_add(open.line_shift),
            include_level: open.include_level,
        };
        Expander::new(&mut self.macros, &mut self.budget, site)
    }
}
