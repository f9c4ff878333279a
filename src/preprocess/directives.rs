//! Runs one directive.

use super::branches::{Branch, Branches, Decision};
use super::built_in_headers::BuiltInHeader;
use super::include::HeaderName;
use super::lex::{Lexer, Until, joined};
use super::limits::INCLUDE_DEPTH;
use super::macros::macro_name;
use super::token::spelling;
use super::{GIVE_A_RESOLVER, Language, Preprocessor, Token, TokenKind, condition};
use crate::support::source_map::SourceText;
use crate::{Diagnostic, Error, Result, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    Branch(Branch),
    Define,
    Undef,
    Include,
    Pragma,
    Error,
    Warning,
    Line,
    /// `# 12 "file"`, the short form of `#line` that many preprocessors write.
    LineMarker,
    Version,
    Extension,
    Unknown,
}

impl Directive {
    fn named(name: &str, language: Language) -> Self {
        match name {
            "if" => Self::Branch(Branch::If),
            "ifdef" => Self::Branch(Branch::Ifdef),
            "ifndef" => Self::Branch(Branch::Ifndef),
            "elif" => Self::Branch(Branch::Elif),
            "else" => Self::Branch(Branch::Else),
            "endif" => Self::Branch(Branch::Endif),
            "define" => Self::Define,
            "undef" => Self::Undef,
            "include" => Self::Include,
            "pragma" => Self::Pragma,
            "error" => Self::Error,
            "warning" => Self::Warning,
            "line" => Self::Line,
            "version" if language == Language::Glsl => Self::Version,
            "extension" if language == Language::Glsl => Self::Extension,
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => Self::LineMarker,
            _ => Self::Unknown,
        }
    }
}

impl Preprocessor<'_> {
    fn branches_are(&self, test: fn(&Branches) -> bool) -> bool {
        self.open_files.last().is_some_and(|open| test(&open.branches))
    }

    /// Reads and runs the line after a `#`. `hash` is the last `#` outside skipped branches.
    pub(super) fn directive(&mut self, hash: Token) -> Result<()> {
        if self.ends_at_doubt && self.doubtful_name.is_some() {
            self.open_files.clear();
        }
        let Some(keyword) = self.token_in_line() else { return Ok(()) };
        let directive = Directive::named(self.text(keyword), self.dialect.language);
        let is_guessing = self.branches_are(Branches::is_guessing);
        if let Directive::Branch(branch) = directive {
            return self.branch(branch, hash, keyword);
        }
        if self.branches_are(Branches::is_skipping) {
            if is_guessing
                && matches!(directive, Directive::Define | Directive::Undef)
                && let Some(name) = self.token_in_line()
            {
                self.macros.set_doubtful(name.symbol, true);
            }
            self.skip_line();
            return Ok(());
        }
        self.with_operands(|this, operands| match directive {
            Directive::Define | Directive::Undef => {
                let name = macro_name(keyword, operands, this.interner)?;
                if this.ends_at_doubt {
                    this.look_up(name);
                }
                if !is_guessing || this.macros.get(name.symbol).is_some() {
                    this.macros.set_doubtful(name.symbol, is_guessing);
                }
                if directive == Directive::Undef {
                    this.macros.undefine(name.symbol);
                    return Ok(());
                }
                this.define(name, &operands[1..])
            }
            Directive::Include => this.include(keyword, operands),
            Directive::Pragma => this.pragma(keyword, operands),
            Directive::Version => this.version(keyword, operands),
            Directive::Extension => {
                this.pass_on(keyword, operands);
                Ok(())
            }
            Directive::Error if is_guessing => Ok(()),
            Directive::Error => {
                let message = format!("#error {}", spelling(operands, this.interner));
                Err(Error::invalid(message.trim_end()).at(keyword.span))
            }
            Directive::Warning => {
                let message = spelling(operands, this.interner);
                this.warn(Diagnostic::warning("#warnings", message).at(keyword.span));
                Ok(())
            }
            Directive::Line => this.set_line(keyword, operands),
            Directive::LineMarker => this.set_line(keyword, &[&[keyword], operands].concat()),
            Directive::Branch(_) | Directive::Unknown => {
                Err(keyword.is_not("a directive such as `define` or `include`", this.interner))
            }
        })
    }

    fn define(&mut self, name: Token, rest: &[Token]) -> Result<()> {
        self.read_predefined(name.symbol);
        if let Some(previous) = self.macros.define(name, rest, self.interner)? {
            let message = format!("'{}' macro redefined", self.text(name));
            let warning = Diagnostic::warning("macro-redefined", message).at(name.span);
            self.warn(warning.with_label(previous.span, "previous definition is here"));
        }
        Ok(())
    }

    /// GLSL's `#version` is the parser's to judge, but it defines `__VERSION__`.
    fn version(&mut self, keyword: Token, operands: &[Token]) -> Result<()> {
        if let Some(&number) = operands.first().filter(|first| first.kind == TokenKind::Number) {
            let name = self.replaced(keyword, TokenKind::Identifier, "__VERSION__");
            self.macros.define(name, &[number], self.interner)?;
        }
        self.pass_on(keyword, operands);
        Ok(())
    }

    fn set_line(&mut self, keyword: Token, operands: &[Token]) -> Result<()> {
        let mut expanded = Vec::new();
        self.expand_into(operands, &mut expanded)?;
        let line = expanded.first().and_then(|&number| self.text(number).parse().ok());
        let line = line.ok_or_else(|| keyword.lacks("the number of a line", self.interner))?;
        let path = expanded.get(1).filter(|path| path.kind == TokenKind::String);
        let path = path.map(|&path| super::pragma::unquoted(self.text(path)));
        if let Some(open) = self.open_files.last()
            && !self.dialect.ignores_line_directives
        {
            let end = open.lexer.offset();
            self.sources.add_line_directive(open.span.slice(end..end), line, path.as_deref());
        }
        Ok(())
    }

    fn branch(&mut self, branch: Branch, hash: Token, keyword: Token) -> Result<()> {
        let Some(open) = self.open_files.last_mut() else { return Ok(()) };
        let starts_file = std::mem::take(&mut open.is_fresh) && {
            let first = Lexer::default().next(&open.text.text, Until::EndOfFile);
            open.span.slice(first.bytes) == hash.span
        };
        if open.branches.follow(branch, keyword, self.interner.text(keyword.symbol))? {
            let (decision, first) = self.with_operands(|this, operands| {
                Ok((this.decide(branch, keyword, operands)?, operands.first().copied()))
            })?;
            if let Some(open) = self.open_files.last_mut() {
                open.branches.decide(decision);
                if starts_file && branch == Branch::Ifndef {
                    open.branches.guard = first.map(|name| name.symbol);
                }
            }
            return Ok(());
        }
        open.lexer.skip_line(&open.text.text);
        // A file that is one `#ifndef` need not be read again while that macro is defined.
        if open.branches.is_outside()
            && let (Some(guard), Some(file)) = (open.branches.guard.take(), open.file)
            && open.peek() == TokenKind::End
        {
            self.files[file].guard = Some(guard);
        }
        Ok(())
    }

    fn decide(&mut self, branch: Branch, keyword: Token, operands: &[Token]) -> Result<Decision> {
        self.met_unknown_name = false;
        let holds = if matches!(branch, Branch::Ifdef | Branch::Ifndef) {
            let name = macro_name(keyword, operands, self.interner)?;
            Ok(self.look_up(name).is_some() == (branch == Branch::Ifdef))
        } else {
            let expression = self.expand_condition(operands)?;
            let expression = self.answer_has_include(expression)?;
            condition::holds(keyword, &expression, self.interner, self.dialect.language)
        };
        let is_guessed = self.missed_an_include && self.met_unknown_name;
        Ok(Decision { holds: if is_guessed { holds.unwrap_or(false) } else { holds? }, is_guessed })
    }

    /// Replaces each `__has_include(NAME)` by 0 or 1.
    fn answer_has_include(&mut self, expression: Vec<Token>) -> Result<Vec<Token>> {
        let mut answered = Vec::with_capacity(expression.len());
        let mut tokens = expression.into_iter();
        while let Some(token) = tokens.next() {
            if !self.macros.is_has_include(token.symbol) {
                answered.push(token);
                continue;
            }
            let operand = tokens.by_ref().skip(1);
            let operand: Vec<_> = operand.take_while(|t| t.kind != TokenKind::RightParen).collect();
            let name = HeaderName::parse(&spelling(&operand, self.interner));
            let name = name.map_err(|error| error.at(token.span))?;
            let found = self.files.find(&name, &self.open_files).map_err(|e| e.at(token.span))?;
            let is_built_in =
                matches!(name.built_in(self.dialect.language), Some(BuiltInHeader::Text(_)));
            answered.push(self.replaced_by_truth(token, found.is_some() || is_built_in));
        }
        Ok(answered)
    }

    fn include(&mut self, keyword: Token, operands: &[Token]) -> Result<()> {
        if !self.files.has_resolver() && self.dialect.language == Language::RootSignature {
            self.missed_an_include = true;
            return Ok(());
        }
        let (Some(first), Some(last)) = (operands.first(), operands.last()) else {
            return Err(keyword.lacks("the name of a file", self.interner));
        };
        let at = first.span.to(last.span);
        let included = self.header_name(operands).and_then(|name| self.enter(&name, at));
        self.must_stop |= included.is_err();
        included.map_err(|error| error.at(at))
    }

    /// A name that is written out is not made of tokens: it may hold `//`, or end in a backslash.
    fn header_name(&mut self, operands: &[Token]) -> Result<HeaderName> {
        if let (Some(open), Some(first)) = (self.open_files.last(), operands.first())
            && first.kind != TokenKind::Identifier
        {
            let start = (first.span.start - open.span.start) as usize;
            return HeaderName::parse(&joined(&open.text.text[start..open.lexer.offset()]));
        }
        let mut expanded = Vec::new();
        self.expand_into(operands, &mut expanded)?;
        HeaderName::parse(&spelling(&expanded, self.interner))
    }

    fn enter(&mut self, name: &HeaderName, at: Span) -> Result<()> {
        let Some((id, path)) = self.files.find(name, &self.open_files)? else {
            return match name.built_in(self.dialect.language) {
                Some(BuiltInHeader::Text(text)) => {
                    INCLUDE_DEPTH.check(self.open_files.len())?;
                    self.open(None, name.path.clone().into(), SourceText::new(text.into()), at)
                        .map(drop)
                }
                Some(BuiltInHeader::Unsupported) => Err(Error::unsupported(format!(
                    "DXC's built-in header <{}> is not built into dxpack",
                    name.path
                ))
                .with_help("it is for SPIR-V or shader model 6.10: include it only for those")),
                _ if self.files.has_resolver() => Err(self.files.not_found(name, &self.open_files)),
                _ => Err(Error::invalid(format!("cannot read the include {}", name.path))
                    .with_help(GIVE_A_RESOLVER)),
            };
        };
        let file = &self.files[id];
        if file.is_once || file.guard.is_some_and(|guard| self.macros.get(guard).is_some()) {
            return Ok(());
        }
        let text = file.shared_text();
        let depth = INCLUDE_DEPTH.check(self.open_files.len());
        depth.map_err(|error| super::include::cycle(id, &self.open_files).unwrap_or(error))?;
        self.open(Some(id), path, text, at).map(drop)
    }
}
