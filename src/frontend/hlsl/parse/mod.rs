//! Recursive descent from tokens to the syntax tree.
//!
//! HLSL has no pointers, so two names in a row always start a declaration. Only casts and `<` need
//! to know what a name is, and `names` tracks that much. Nothing is parsed twice: a name that turns
//! out to start an expression is left `pending`. After an error the parser skips to the next `;`
//! or `}`.

mod annotations;
mod declarations;
mod expressions;
mod literals;
mod names;
mod pitfalls;
mod statements;
mod types;
mod unused;

use super::Options;
use super::keywords as kw;
use super::pragmas::Pragmas;
use super::syntax::{Declaration, ExprId, Path, Segment, StatementId, Syntax};
use crate::preprocess::{Token, TokenKind};
use crate::support::limits::hlsl::{ERRORS, NESTING};
use crate::support::symbol::{Interner, Symbol};
use crate::{Diagnostic, Span};
use names::Names;

/// An error has been reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;

/// What has been parsed so far. A file can be parsed in pieces that are whole declarations.
#[derive(Clone, Default)]
pub(super) struct Parse {
    pub(super) syntax: Syntax,
    names: Names,
    /// Those of the latest piece.
    pub(super) functions: unused::Functions,
    /// How many tokens the earlier pieces had.
    passed: usize,
}

/// The tokens of a piece, and what decides how they are read.
pub(super) struct Input<'a> {
    /// They end with [`TokenKind::End`].
    pub(super) tokens: &'a [Token],
    pub(super) pragmas: &'a Pragmas,
    pub(super) interner: &'a mut Interner,
    pub(super) options: &'a Options,
    pub(super) diagnostics: &'a mut Vec<Diagnostic>,
}

impl Parse {
    /// Parses the next piece.
    pub(super) fn declarations(&mut self, input: Input<'_>) -> Vec<Declaration> {
        self.run(input, |parser| parser.file())
    }

    /// How many of the tokens that a file starts with can be its first piece.
    pub(super) fn first_piece(input: Input<'_>) -> usize {
        Self::default().run(input, |parser| parser.whole_declarations())
    }

    fn run<T: Default>(&mut self, input: Input<'_>, parse: fn(&mut Parser<'_>) -> T) -> T {
        let Input { tokens, pragmas, interner, options, diagnostics } = input;
        let Some(&token) = tokens.first() else { return T::default() };
        let Self { mut syntax, names, passed, .. } = std::mem::take(self);
        syntax.reserve(tokens.len());
        let mut parser = Parser {
            tokens,
            position: 0,
            passed,
            token,
            pragmas,
            interner,
            options,
            diagnostics,
            errors: 0,
            syntax,
            names,
            functions: unused::Functions::default(),
            pending: None,
            last_group: None,
            is_in_angles: false,
            depth: 0,
            exprs: Vec::new(),
            statements: Vec::new(),
            postponed: Vec::new(),
            member_start: 0,
        };
        let result = parse(&mut parser);
        let Parser { syntax, names, functions, .. } = parser;
        *self = Self { syntax, names, functions, passed: passed + tokens.len() - 1 };
        result
    }
}

struct Parser<'a> {
    tokens: &'a [Token],
    position: usize,
    /// The tokens before these, which the positions of `pragmas` count too.
    passed: usize,
    /// The token at `position`, or its second half if it is a `>>` that closed a template.
    token: Token,
    pragmas: &'a Pragmas,
    interner: &'a mut Interner,
    options: &'a Options,
    diagnostics: &'a mut Vec<Diagnostic>,
    errors: usize,
    syntax: Syntax,
    names: Names,
    functions: unused::Functions,
    /// A name that was read to see whether it is a type, and that starts the next expression.
    pending: Option<Path>,
    /// The latest expression in parentheses, which leave no node.
    last_group: Option<ExprId>,
    /// Whether a `>` ends the expression.
    is_in_angles: bool,
    depth: usize,
    /// The items of the lists that are open.
    exprs: Vec<ExprId>,
    statements: Vec<StatementId>,
    postponed: Vec<statements::Postponed>,
    /// The [`Names::mark`] at the start of this member of a struct.
    member_start: usize,
}

impl Parser<'_> {
    #[inline]
    fn peek(&self, ahead: usize) -> Token {
        self.tokens.get(self.position + ahead).copied().unwrap_or_else(|| self.end())
    }

    #[cold]
    fn end(&self) -> Token {
        self.tokens.last().copied().unwrap_or(self.token)
    }

    fn advance(&mut self) -> Token {
        let next = self.peek(1);
        self.position += 1;
        std::mem::replace(&mut self.token, next)
    }

    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        self.at(kind).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        match self.at(kind) {
            true => Ok(self.advance().span),
            false => self.expected(format_args!("'{}'", kind.spelling())),
        }
    }

    /// The name or keyword that comes next.
    fn word(&self) -> Option<Symbol> {
        self.at(TokenKind::Identifier).then_some(self.token.symbol)
    }

    fn eat_word(&mut self, word: Symbol) -> bool {
        (self.word() == Some(word)).then(|| self.advance()).is_some()
    }

    fn at_name(&self) -> bool {
        is_name(self.token)
    }

    fn name(&mut self) -> Parsed<Segment> {
        if !self.at_name() {
            return self.expected("a name");
        }
        let Token { symbol: name, span, .. } = self.advance();
        Ok(Segment { name, span, arguments: None })
    }

    #[cold]
    fn expected<T>(&mut self, wanted: impl std::fmt::Display) -> Parsed<T> {
        let Token { kind, symbol, span, .. } = self.token;
        let message = match kind {
            TokenKind::End => format!("expected {wanted} before the end of the file"),
            TokenKind::Identifier if kw::is_reserved(symbol) => {
                format!("'{}' is a reserved keyword in HLSL", self.interner.text(symbol))
            }
            TokenKind::Identifier
            | TokenKind::Number
            | TokenKind::String
            | TokenKind::Character
            | TokenKind::Unknown => {
                format!("expected {wanted}, found '{}'", self.interner.text(symbol))
            }
            _ => format!("expected {wanted}, found '{}'", kind.spelling()),
        };
        let last = self.tokens.get(self.position.wrapping_sub(1)).map(|token| token.span);
        let at = if kind == TokenKind::End { last.unwrap_or(span) } else { span };
        let error = Diagnostic::error("syntax", message).at(at);
        self.report(match last.filter(|_| wanted.to_string() == "';'") {
            Some(last) => error.with_fix(last.after(), ";"),
            None => error,
        });
        Err(Failed)
    }

    #[cold]
    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Parsed<T> {
        self.report(Diagnostic::error("syntax", message).at(span));
        Err(Failed)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let place = |it: &Diagnostic| (it.span, it.severity);
        let is_repeat = self.diagnostics.last().is_some_and(|it| place(it) == place(&diagnostic));
        self.errors += usize::from(diagnostic.is_error());
        if self.errors <= ERRORS && !is_repeat {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Counts a level of nesting, which `nested` or the caller takes back.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        NESTING
            .check(self.depth)
            .map(drop)
            .or_else(|error| self.fail(self.token.span, error.message()))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let result = self.descend().and_then(|()| parse(self));
        self.depth = depth;
        result
    }

    /// Parses what lies within brackets, where `>` is an operator again or is not.
    fn bracketed<T>(
        &mut self,
        is_in_angles: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.is_in_angles, is_in_angles);
        let result = parse(self);
        self.is_in_angles = outer;
        result
    }

    /// Skips the rest of a statement or a declaration, but not the `}` of the block around it.
    fn recover(&mut self) {
        self.pending = None;
        loop {
            match self.token.kind {
                TokenKind::End | TokenKind::RightBrace => return,
                TokenKind::Semicolon => {
                    self.advance();
                    return;
                }
                TokenKind::LeftBrace => {
                    self.skip_group(TokenKind::LeftBrace, TokenKind::RightBrace);
                    self.eat(TokenKind::Semicolon);
                    return;
                }
                _ => _ = self.advance(),
            }
        }
    }

    /// Skips from an opening bracket to the one that matches it.
    fn skip_group(&mut self, open: TokenKind, close: TokenKind) {
        let mut depth = 0usize;
        while !self.at(TokenKind::End) {
            let kind = self.advance().kind;
            depth = (depth + usize::from(kind == open)).saturating_sub((kind == close).into());
            if depth == 0 {
                return;
            }
        }
    }
}

fn is_name(token: Token) -> bool {
    token.kind == TokenKind::Identifier && !kw::is_keyword(token.symbol)
}
