//! Statements.

use std::sync::Arc;

use smallvec::SmallVec;

use super::declarations::Context;
use super::names::Class;
use super::{Parsed, Parser};
use crate::Span;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    Arm, Attribute, Condition, Declaration, Statement, StatementId, StatementKind, Variables,
};
use crate::preprocess::TokenKind::*;
use crate::support::arena::List;
use crate::support::symbol::Symbol;

/// The body of a method, which waits for the end of its struct.
pub(super) struct Postponed {
    position: usize,
    body: StatementId,
    /// Its parameters, and those of its template.
    names: Vec<(Symbol, Class)>,
}

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Parsed<StatementId> {
        let attributes = self.attributes()?;
        self.statement_with(attributes)
    }

    fn statement_with(&mut self, attributes: List<Attribute>) -> Parsed<StatementId> {
        let span = self.token.span;
        let kind = self.nested(|this| this.statement_kind(attributes))?;
        Ok(self.add_statement(kind, attributes, span))
    }

    fn add_statement(
        &mut self,
        kind: StatementKind,
        attributes: List<Attribute>,
        span: Span,
    ) -> StatementId {
        self.syntax.statements.push(Statement { kind, attributes, span })
    }

    fn statement_kind(&mut self, attributes: List<Attribute>) -> Parsed<StatementKind> {
        let kind = match self.word() {
            None if self.at(LeftBrace) => return self.scoped(Self::block),
            Some(kw::IF) => return self.scoped(|this| this.branches(attributes)),
            Some(kw::FOR) => return self.scoped(Self::for_loop),
            Some(kw::WHILE) => {
                let (condition, body) = (Some(self.test()?), self.body()?);
                return Ok(StatementKind::For { start: None, condition, step: None, body });
            }
            Some(kw::SWITCH) => {
                let (selector, body) = (self.keyword_and_condition()?, self.scoped(Self::cases)?);
                return Ok(StatementKind::Switch { selector, body });
            }
            Some(word @ (kw::CASE | kw::DEFAULT)) => {
                self.advance();
                let value = (word == kw::CASE).then(|| self.conditional()).transpose()?;
                return self.expect(Colon).map(|_| StatementKind::Label(value));
            }
            Some(kw::DO) => {
                self.advance();
                let body = self.body()?;
                if !self.eat_word(kw::WHILE) {
                    return self.expected("'while'");
                }
                StatementKind::Do { body, condition: self.parenthesized()? }
            }
            Some(kw::RETURN) => {
                self.advance();
                StatementKind::Return((!self.at(Semicolon)).then(|| self.expression()).transpose()?)
            }
            _ if self.eat_word(kw::BREAK) => StatementKind::Break,
            _ if self.eat_word(kw::CONTINUE) => StatementKind::Continue,
            _ if self.eat_word(kw::DISCARD) => StatementKind::Discard,
            _ => return self.simple_statement(attributes),
        };
        self.expect(Semicolon).map(|_| kind)
    }

    /// A declaration or an expression, with its semicolon.
    fn simple_statement(&mut self, attributes: List<Attribute>) -> Parsed<StatementKind> {
        let start = self.position;
        if self.at(Semicolon) || self.at_declaration()? || self.at_parenthesized_declarator() {
            return Ok(match self.declaration(attributes, Context::Function, false)? {
                Some(Declaration::Variables(variables)) => StatementKind::Variables(variables),
                Some(declaration) => StatementKind::Declaration(Arc::new(declaration)),
                None => StatementKind::Block(List::EMPTY),
            });
        }
        let expr = self.expression()?;
        let expects_effect = self.expects_effect(expr, start);
        self.expect(Semicolon).map(|_| StatementKind::Expr { expr, expects_effect })
    }

    fn at_declaration(&mut self) -> Parsed<bool> {
        if self.at_specifier_keyword() || matches!(self.word(), Some(kw::USING | kw::STATIC_ASSERT))
        {
            return Ok(true);
        }
        if self.at_path() {
            self.pending = Some(self.path()?);
        }
        Ok(self.pending.is_some() && self.at(Identifier))
    }

    /// As in C++, `float (x) = 1` declares `x`, though it reads as a constructor too.
    fn at_parenthesized_declarator(&mut self) -> bool {
        let pairs = self.parentheses_around_name();
        pairs > 0
            && matches!(self.peek(2 * pairs + 1).kind, Semicolon | Equal | Comma | LeftBracket)
            && self.pending.is_some_and(|path| self.is_only_type(&path))
    }

    fn body(&mut self) -> Parsed<StatementId> {
        self.scoped(Self::statement)
    }

    /// The body of a switch. Without braces, it goes on past its labels.
    fn cases(&mut self) -> Parsed<StatementId> {
        let (span, mut all) = (self.token.span, Vec::new());
        while matches!(self.word(), Some(kw::CASE | kw::DEFAULT)) {
            all.push(self.statement()?);
        }
        let last = self.statement()?;
        if all.is_empty() {
            return Ok(last);
        }
        let all = self.syntax.statement_lists.extend(all.into_iter().chain([last]));
        Ok(self.add_statement(StatementKind::Block(all), List::EMPTY, span))
    }

    /// Skips the body of a method, which may use members that are declared after it.
    pub(super) fn postpone_body(&mut self) -> StatementId {
        let body =
            self.add_statement(StatementKind::Block(List::EMPTY), List::EMPTY, self.token.span);
        let names = self.names.declared_since(self.member_start);
        self.postponed.push(Postponed { position: self.position, body, names });
        self.skip_group(LeftBrace, RightBrace);
        body
    }

    /// Parses the bodies that were skipped, from the one with this index on.
    pub(super) fn postponed_bodies(&mut self, first: usize) {
        let resume = (self.position, self.token);
        for Postponed { position, body, names } in self.postponed.split_off(first) {
            (self.position, self.token) = (position, self.tokens[position]);
            self.scoped(|this| {
                names.into_iter().for_each(|(name, class)| this.names.declare_here(name, class));
                if let Ok(block) = this.nested(Self::block) {
                    this.syntax.statements[body].kind = block;
                }
            });
        }
        (self.position, self.token) = resume;
    }

    fn block(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let start = self.statements.len();
        while !self.at(RightBrace) && !self.at(End) {
            match self.statement() {
                Ok(statement) => self.statements.push(statement),
                Err(_) => self.recover(),
            }
        }
        if self.options.has_debug_info {
            // A debugger stops at the closing brace.
            let end = StatementKind::Block(List::EMPTY);
            let end = self.add_statement(end, List::EMPTY, self.token.span);
            self.statements.push(end);
        }
        let statements = self.syntax.statement_lists.extend(self.statements.drain(start..));
        self.expect(RightBrace).map(|_| StatementKind::Block(statements))
    }

    fn branches(&mut self, mut attributes: List<Attribute>) -> Parsed<StatementKind> {
        let mut arms = SmallVec::<[Arm; 2]>::new();
        let otherwise = loop {
            let (condition, body) = (self.test()?, self.body()?);
            arms.push(Arm { attributes, condition, body });
            if !self.eat_word(kw::ELSE) {
                break None;
            }
            attributes = self.attributes()?;
            if self.word() != Some(kw::IF) {
                break Some(self.statement_with(attributes)?);
            }
        };
        Ok(StatementKind::If { arms: self.syntax.arms.extend(arms), otherwise })
    }

    fn for_loop(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let span = self.expect(LeftParen)?;
        let start = self.simple_statement(List::EMPTY)?;
        let start = Some(self.add_statement(start, List::EMPTY, span));
        let condition = (!self.at(Semicolon)).then(|| self.condition()).transpose()?;
        self.expect(Semicolon)?;
        let step = (!self.at(RightParen)).then(|| self.expression()).transpose()?;
        self.expect(RightParen)?;
        Ok(StatementKind::For { start, condition, step, body: self.body()? })
    }

    /// The head of an `if` or a `while`.
    fn test(&mut self) -> Parsed<Condition> {
        self.keyword_and_condition().inspect(|condition| self.check_condition(condition.value))
    }

    fn keyword_and_condition(&mut self) -> Parsed<Condition> {
        self.advance();
        self.expect(LeftParen)?;
        let condition = self.condition()?;
        self.expect(RightParen).map(|_| condition)
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if !self.at_declaration()? {
            return Ok(Condition { declaration: None, value: self.expression()? });
        }
        let (specifier, name) = (self.specifier(false)?, self.path()?);
        if !self.at(Equal) {
            return self.expected("'='");
        }
        self.names.declare_here(name.last.name, Class::VALUE);
        let declarator = self.declarator(name, Context::Function)?;
        let declarators = self.syntax.declarators.extend([declarator]);
        let variables = Variables { attributes: List::EMPTY, specifier, declarators };
        let kind = StatementKind::Variables(variables);
        let declaration = Some(self.add_statement(kind, List::EMPTY, name.last.span));
        Ok(Condition { declaration, value: self.add_name(name) })
    }
}
