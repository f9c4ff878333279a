//! Statements.

use super::{Checker, Entity, error};
use crate::builder::high::{BranchHint, LoopHint};
use crate::frontend::glsl::operation::Operation;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{
    Arm, Case, ExprId, Loop, Modifiers, Statement, StatementId, StatementKind, Storage,
};
use crate::frontend::hlsl::types::Shape;
use crate::info::ShaderStage;
use crate::preprocess::TokenKind;
use crate::support::FastSet;
use crate::{Result, Span};

#[derive(Clone, Copy)]
pub(super) struct Hints {
    branch: BranchHint,
    repeat: LoopHint,
}

impl Checker<'_> {
    pub(super) fn statement_of(&mut self, kind: StatementKind, span: Span) -> StatementId {
        self.tree.statements.push(Statement { kind, span })
    }

    fn sequence(&mut self, statements: Vec<StatementId>) -> StatementKind {
        StatementKind::Block(self.tree.statement_lists.extend(statements))
    }

    fn action(&mut self, operation: Operation, span: Span) -> StatementKind {
        StatementKind::Expr(self.operate(operation, &[], 0, self.tree.types.void, span))
    }

    /// `[[…]]`. Those that Direct3D has no hint for only allow something.
    pub(super) fn attributes(&mut self) -> Result<Hints> {
        let mut hints = Hints { branch: BranchHint::None, repeat: LoopHint::None };
        while self.is(TokenKind::LeftBracket) && self.peek(1).kind == TokenKind::LeftBracket {
            while !self.eat(TokenKind::RightBracket) {
                match self.word() {
                    "flatten" => hints.branch = BranchHint::Flatten,
                    "branch" | "dont_flatten" => hints.branch = BranchHint::Branch,
                    "loop" | "dont_unroll" => hints.repeat = LoopHint::DontUnroll,
                    _ if self.is(TokenKind::End) => return Err(self.expected("']]'")),
                    _ => {}
                }
                self.advance();
            }
            self.expect(TokenKind::RightBracket)?;
        }
        Ok(hints)
    }

    /// `{ … }`, in the scope that is open.
    pub(super) fn braced_statements(&mut self) -> Result<StatementId> {
        let (span, mut statements) = (self.expect(TokenKind::LeftBrace)?.span, Vec::new());
        while !self.is(TokenKind::RightBrace) && !self.is(TokenKind::End) && !self.has_given_up() {
            statements.extend(self.recovering(Self::statement));
        }
        self.expect(TokenKind::RightBrace)?;
        let kind = self.sequence(statements);
        Ok(self.statement_of(kind, span))
    }

    fn statement(&mut self) -> Result<StatementId> {
        self.nested(|this| {
            if this.is(TokenKind::LeftBrace) {
                return this.scoped(Self::braced_statements);
            }
            let (hints, span) = (this.attributes()?, this.peek(0).span);
            let kind = match this.word() {
                "if" => this.branches(hints.branch)?,
                "for" | "while" | "do" => this.scoped(|this| this.repetition(hints.repeat))?,
                "switch" => this.scoped(|this| this.switch(hints.branch))?,
                _ => this.simple_statement()?,
            };
            Ok(this.statement_of(kind, span))
        })
    }

    fn simple_statement(&mut self) -> Result<StatementKind> {
        let (word, span) = (self.word(), self.peek(0).span);
        let is_keyword = matches!(
            word,
            "break"
                | "continue"
                | "return"
                | "discard"
                | "demote"
                | "terminateInvocation"
                | "ignoreIntersectionEXT"
                | "terminateRayEXT"
        );
        if !is_keyword || self.entity(self.peek(0).symbol).is_some() {
            return self.declaration_or_expression();
        }
        self.advance();
        let kind = match word {
            "break" if self.loops + self.switches > 0 => StatementKind::Break,
            "continue" if self.loops > 0 => StatementKind::Continue,
            "break" | "continue" => {
                return Err(error(span, format!("this '{word}' is in no loop")));
            }
            "return" => {
                let (void, result) =
                    (self.tree.types.void, self.function.map(|id| self.tree[id].result));
                match (self.is(TokenKind::Semicolon), result.unwrap_or(void)) {
                    (true, result) if result == void => StatementKind::Return(None),
                    (true, result) => {
                        return Err(error(
                            span,
                            format!("the function must return {}", self.display(result)),
                        ));
                    }
                    (false, result) => StatementKind::Return(Some(
                        self.expression().and_then(|value| self.implicit(value, result))?,
                    )),
                }
            }
            "ignoreIntersectionEXT" | "terminateRayEXT" => {
                if self.stage != ShaderStage::AnyHit {
                    return Err(error(span, format!("only an any-hit shader can have '{word}'")));
                }
                self.action(Operation::EndHit { is_accepted: word == "terminateRayEXT" }, span)
            }
            _ if self.stage != ShaderStage::Pixel => {
                return Err(error(span, format!("only a fragment shader can have '{word}'")));
            }
            "demote" => self.action(Operation::Demote, span),
            _ => self.action(Operation::Kill, span),
        };
        self.expect(TokenKind::Semicolon).map(|_| kind)
    }

    fn declaration_or_expression(&mut self) -> Result<StatementKind> {
        if self.eat(TokenKind::Semicolon) {
            return Ok(self.sequence(Vec::new()));
        }
        if self.starts_declaration()? {
            return self.declaration().map(|statements| self.sequence(statements));
        }
        let expr = self.expression()?;
        self.expect(TokenKind::Semicolon).map(|_| StatementKind::Expr(expr))
    }

    fn condition(&mut self) -> Result<ExprId> {
        let condition = self.expression()?;
        self.implicit(condition, self.tree.types.bool)
    }

    /// It may declare a variable, which each test sets again. The declaration joins `before`.
    fn loop_condition(&mut self, before: &mut Vec<StatementId>) -> Result<ExprId> {
        if self.word() != "bool" || self.peek(1).kind != TokenKind::Identifier {
            return self.condition();
        }
        let (ty, name) = (self.type_specifier()?, self.advance());
        self.expect(TokenKind::Equal)?;
        let value = self.assignment()?;
        let id = self.new_variable(name, ty, Storage::Local, Modifiers::empty());
        self.declare(name, Entity::Variable(id))?;
        before.push(self.statement_of(StatementKind::Declare(id), name.span));
        let target = self.variable_expression(id, name.span);
        self.assign(None, target, value, name.span)
    }

    fn parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(TokenKind::LeftParen)?;
        let parsed = parse(self)?;
        self.expect(TokenKind::RightParen).map(|_| parsed)
    }

    /// A chain of `else if` is a loop, and no nesting.
    fn branches(&mut self, hint: BranchHint) -> Result<StatementKind> {
        let mut arms = Vec::new();
        while self.eat_word("if") {
            let condition = self.parenthesized(Self::condition)?;
            arms.push(Arm { condition, hint, body: self.scoped(Self::statement)? });
            if !self.eat_word("else") {
                return Ok(StatementKind::If { arms: arms.into(), otherwise: None });
            }
        }
        Ok(StatementKind::If { arms: arms.into(), otherwise: Some(self.scoped(Self::statement)?) })
    }

    fn repetition(&mut self, hint: LoopHint) -> Result<StatementKind> {
        let (word, span) = (self.word(), self.advance().span);
        let (mut statements, mut condition, mut step) = (Vec::new(), None, None);
        if word == "while" {
            condition = Some(self.parenthesized(|this| this.loop_condition(&mut statements))?);
        } else if word == "for" {
            self.expect(TokenKind::LeftParen)?;
            let start = self.declaration_or_expression()?;
            statements.push(self.statement_of(start, span));
            condition = (!self.is(TokenKind::Semicolon))
                .then(|| self.loop_condition(&mut statements))
                .transpose()?;
            self.expect(TokenKind::Semicolon)?;
            step = (!self.is(TokenKind::RightParen)).then(|| self.expression()).transpose()?;
            self.expect(TokenKind::RightParen)?;
        }
        self.loops += 1;
        let body = self.scoped(Self::statement);
        self.loops -= 1;
        let count = self.action(Operation::CountIteration, span);
        let body = vec![self.statement_of(count, span), body?];
        let body = self.sequence(body);
        let body = self.statement_of(body, span);
        if word == "do" {
            if !self.eat_word("while") {
                return Err(self.expected("'while'"));
            }
            condition = Some(self.parenthesized(Self::condition)?);
            self.expect(TokenKind::Semicolon)?;
        }
        let repeated = Loop { hint, condition, tests_last: word == "do", step, body };
        statements.push(self.statement_of(StatementKind::Loop(repeated), span));
        Ok(self.sequence(statements))
    }

    fn switch(&mut self, hint: BranchHint) -> Result<StatementKind> {
        self.advance();
        let selector = self.parenthesized(Self::expression)?;
        if !self
            .numeric(self.ty(selector))
            .is_some_and(|it| it.shape == Shape::Scalar && it.scalar.is_integer())
        {
            return Err(error(self.tree[selector].span, "a switch needs an integer"));
        }
        self.expect(TokenKind::LeftBrace)?;
        self.switches += 1;
        let cases = self.cases(selector);
        self.switches -= 1;
        let cases = cases?;
        self.expect(TokenKind::RightBrace).map(|_| StatementKind::Switch { selector, hint, cases })
    }

    fn cases(&mut self, selector: ExprId) -> Result<Vec<Case>> {
        // `None` stands for `default`.
        let (mut cases, mut labels) = (Vec::<Case>::new(), FastSet::default());
        while !self.is(TokenKind::RightBrace) && !self.is(TokenKind::End) && !self.has_given_up() {
            let span = self.peek(0).span;
            let label = match self.word() {
                "default" => self.expect(TokenKind::Identifier).map(|_| None)?,
                "case" => self
                    .expect(TokenKind::Identifier)
                    .and_then(|_| self.case_value(selector))
                    .map(Some)?,
                _ => {
                    let statement = self.recovering(Self::statement);
                    cases
                        .last_mut()
                        .ok_or_else(|| error(span, "a switch must start with a label"))?
                        .body
                        .extend(statement);
                    continue;
                }
            };
            self.expect(TokenKind::Colon)?;
            if !labels.insert(label) {
                return Err(error(span, "the switch already has this label"));
            }
            let mut case = cases.pop_if(|case| case.body.is_empty()).unwrap_or_default();
            case.values.extend(label);
            case.is_default |= label.is_none();
            cases.push(case);
        }
        Ok(cases)
    }

    fn case_value(&mut self, selector: ExprId) -> Result<i64> {
        let value = self.expression()?;
        let is_integer = matches!(self.tree.constant(value), Some(Number::Integer(_)))
            && self.ty(value) != self.tree.types.bool;
        let converted = is_integer.then(|| self.convert(value, self.ty(selector)));
        let known = converted.and_then(|value| self.tree.constant(value)?.integer());
        known.ok_or_else(|| error(self.tree[value].span, "a label must be a constant integer"))
    }
}
