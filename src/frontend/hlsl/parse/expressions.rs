//! Expressions, by precedence climbing.

use super::{Parsed, Parser};
use crate::Span;

use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    BaseType, Expr, ExprId, ExprKind, InfixOp, Name, Path, PrefixOp, TemplateArgument, TypeName,
};
use crate::frontend::hlsl::tree::BinaryOp;
use crate::frontend::hlsl::types::Scalar;
use crate::preprocess::TokenKind;
use crate::support::arena::List;

/// How tightly an infix operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Lowest,
    LogicalOr,
    LogicalAnd,
    Or,
    Xor,
    And,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
}

fn infix(kind: TokenKind) -> Option<(InfixOp, Precedence)> {
    use {BinaryOp as B, Precedence as P, TokenKind as T};
    let (op, precedence) = match kind {
        T::PipePipe => return Some((InfixOp::Or, P::LogicalOr)),
        T::AmpAmp => return Some((InfixOp::And, P::LogicalAnd)),
        T::Pipe => (B::Or, P::Or),
        T::Caret => (B::Xor, P::Xor),
        T::Amp => (B::And, P::And),
        T::EqualEqual => (B::Equal, P::Equality),
        T::BangEqual => (B::NotEqual, P::Equality),
        T::Less => (B::Less, P::Relation),
        T::LessEqual => (B::LessEqual, P::Relation),
        T::Greater => (B::Greater, P::Relation),
        T::GreaterEqual => (B::GreaterEqual, P::Relation),
        T::Shl => (B::Shl, P::Shift),
        T::Shr => (B::Shr, P::Shift),
        T::Plus => (B::Add, P::Sum),
        T::Minus => (B::Sub, P::Sum),
        T::Star => (B::Mul, P::Product),
        T::Slash => (B::Div, P::Product),
        T::Percent => (B::Rem, P::Product),
        _ => return None,
    };
    Some((InfixOp::Binary(op), precedence))
}

fn compound_assignment(kind: TokenKind) -> Option<BinaryOp> {
    use {BinaryOp as B, TokenKind as T};
    Some(match kind {
        T::PlusEqual => B::Add,
        T::MinusEqual => B::Sub,
        T::StarEqual => B::Mul,
        T::SlashEqual => B::Div,
        T::PercentEqual => B::Rem,
        T::AmpEqual => B::And,
        T::PipeEqual => B::Or,
        T::CaretEqual => B::Xor,
        T::ShlEqual => B::Shl,
        T::ShrEqual => B::Shr,
        _ => return None,
    })
}

fn step(kind: TokenKind) -> BinaryOp {
    if kind == TokenKind::PlusPlus { BinaryOp::Add } else { BinaryOp::Sub }
}

impl Parser<'_> {
    pub(super) fn add_expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.syntax.exprs.push(Expr { kind, span })
    }

    #[inline]
    pub(super) fn add_name(&mut self, path: Path) -> ExprId {
        let name = self.syntax.add_name(path);
        self.add_expr(ExprKind::Name(name), path.last.span)
    }

    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment()?;
        while self.at(TokenKind::Comma) {
            let (span, right) = (self.advance().span, self.assignment()?);
            left = self.add_expr(ExprKind::Infix(InfixOp::Comma, left, right), span);
        }
        Ok(left)
    }

    pub(super) fn parenthesized(&mut self) -> Parsed<ExprId> {
        self.expect(TokenKind::LeftParen)?;
        let expr = self.bracketed(false, Self::expression)?;
        self.expect(TokenKind::RightParen).map(|_| expr)
    }

    pub(super) fn initializer(&mut self) -> Parsed<ExprId> {
        if !self.at(TokenKind::LeftBrace) {
            return self.assignment();
        }
        let span = self.token.span;
        let items = self.nested(|this| this.list(TokenKind::RightBrace, Self::initializer))?;
        Ok(self.add_expr(ExprKind::List(items), span))
    }

    pub(super) fn arguments(&mut self) -> Parsed<List<ExprId>> {
        self.list(TokenKind::RightParen, Self::assignment)
    }

    fn list(
        &mut self,
        close: TokenKind,
        item: fn(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<List<ExprId>> {
        self.advance();
        let start = self.exprs.len();
        let result = self.bracketed(false, |this| {
            // Only a list in braces may end with a comma.
            while !((this.exprs.len() == start || close == TokenKind::RightBrace) && this.at(close))
            {
                let expr = item(this)?;
                this.exprs.push(expr);
                if !this.eat(TokenKind::Comma) {
                    break;
                }
            }
            this.expect(close)
        });
        let items = self.syntax.expr_lists.extend(self.exprs.drain(start..));
        result.map(|_| items)
    }

    fn assignment(&mut self) -> Parsed<ExprId> {
        let target = self.conditional()?;
        let op = compound_assignment(self.token.kind);
        if op.is_none() && !self.at(TokenKind::Equal) {
            return Ok(target);
        }
        let (span, value) = (self.advance().span, self.nested(Self::assignment)?);
        Ok(self.add_expr(ExprKind::Assign(op, target, value), span))
    }

    pub(super) fn conditional(&mut self) -> Parsed<ExprId> {
        self.nested(|this| {
            let condition = this.binary(Precedence::Lowest)?;
            if !this.at(TokenKind::Question) {
                return Ok(condition);
            }
            let (span, if_true) = (this.advance().span, this.expression()?);
            this.expect(TokenKind::Colon)?;
            let if_false = this.assignment()?;
            Ok(this.add_expr(ExprKind::Conditional { condition, if_true, if_false }, span))
        })
    }

    fn binary(&mut self, outer: Precedence) -> Parsed<ExprId> {
        let mut left = self.unary()?;
        while let Some((op, precedence)) = infix(self.token.kind).filter(|found| found.1 > outer) {
            if self.is_in_angles && matches!(self.token.kind, TokenKind::Greater | TokenKind::Shr) {
                break;
            }
            let (first, span) = (self.as_written(left), self.advance().span);
            let right = self.nested(|this| this.binary(precedence))?;
            if let InfixOp::Binary(op) = op {
                self.check_precedence(op, span, [first, self.as_written(right)]);
            }
            left = self.add_expr(ExprKind::Infix(op, left, right), span);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let span = self.token.span;
        let op = match self.token.kind {
            _ if self.pending.is_some() => return self.postfix_expression(),
            TokenKind::Plus => PrefixOp::Plus,
            TokenKind::Minus => PrefixOp::Minus,
            TokenKind::Bang => PrefixOp::Not,
            TokenKind::Tilde => PrefixOp::Complement,
            TokenKind::PlusPlus | TokenKind::MinusMinus => {
                let (op, operand) = (step(self.advance().kind), self.nested(Self::unary)?);
                return Ok(self.add_expr(ExprKind::Step { op, operand, is_postfix: false }, span));
            }
            TokenKind::Star | TokenKind::Amp => return self.fail(span, "HLSL has no pointers"),
            TokenKind::LeftParen => return self.cast_or_group(),
            _ if self.word() == Some(kw::SIZEOF) => return self.size_of(),
            _ => return self.postfix_expression(),
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(self.add_expr(ExprKind::Prefix(op, operand), span))
    }

    /// A type or an expression, with its parentheses.
    fn group(&mut self) -> Parsed<TemplateArgument> {
        self.advance();
        let inner = self.bracketed(false, |this| match this.nested(Self::type_name_if_any)? {
            Some(ty) => Ok(TemplateArgument::Type(ty)),
            None => this.expression().map(TemplateArgument::Value),
        })?;
        self.expect(TokenKind::RightParen).map(|_| inner)
    }

    fn cast_or_group(&mut self) -> Parsed<ExprId> {
        let span = self.token.span;
        let inner = match self.group()? {
            TemplateArgument::Value(inner) => inner,
            TemplateArgument::Type(ty) => match self.misread_name(ty) {
                Some(name) => name,
                None => {
                    let operand = self.nested(Self::unary)?;
                    return Ok(self.add_expr(ExprKind::Cast(ty, operand), span));
                }
            },
        };
        self.last_group = Some(inner);
        self.postfixes(inner)
    }

    /// A name that is a type elsewhere is not one here, if nothing follows that could be cast.
    fn misread_name(&mut self, ty: TypeName) -> Option<ExprId> {
        use TokenKind::*;
        let has_operand = matches!(
            self.token.kind,
            Identifier
                | Number
                | String
                | Character
                | LeftParen
                | ColonColon
                | Plus
                | Minus
                | Bang
                | Tilde
                | PlusPlus
                | MinusMinus
        );
        let BaseType::Named(path) = self.syntax[ty.specifier].base else { return None };
        let is_sum = matches!(self.token.kind, Plus | Minus) && self.can_be_value(&path);
        ((!has_operand || is_sum) && ty.dimensions.is_empty()).then(|| self.add_name(path))
    }

    fn size_of(&mut self) -> Parsed<ExprId> {
        let span = self.advance().span;
        let operand = match self.at(TokenKind::LeftParen) {
            true => self.group()?,
            false => TemplateArgument::Value(self.nested(Self::unary)?),
        };
        Ok(self.add_expr(ExprKind::SizeOf(operand), span))
    }

    fn postfix_expression(&mut self) -> Parsed<ExprId> {
        let primary = self.primary()?;
        self.postfixes(primary)
    }

    /// Each one is a level of the tree, so it counts as nesting.
    fn postfixes(&mut self, mut expr: ExprId) -> Parsed<ExprId> {
        let depth = self.depth;
        loop {
            let mut span = self.token.span;
            let kind = match self.token.kind {
                TokenKind::LeftParen => {
                    span = self.syntax[expr].span;
                    ExprKind::Call { callee: expr, arguments: self.arguments()? }
                }
                TokenKind::LeftBracket => {
                    self.advance();
                    let index = self.bracketed(false, Self::expression)?;
                    self.expect(TokenKind::RightBracket)?;
                    ExprKind::Index(expr, index)
                }
                TokenKind::Dot => {
                    self.advance();
                    let member = self.member_path()?;
                    span = member.last.span;
                    ExprKind::Member(expr, self.syntax.add_name(member))
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => ExprKind::Step {
                    op: step(self.advance().kind),
                    operand: expr,
                    is_postfix: true,
                },
                TokenKind::Arrow => return self.fail(span, "HLSL has no pointers: use '.'"),
                _ => {
                    self.depth = depth;
                    return Ok(expr);
                }
            };
            self.descend()?;
            expr = self.add_expr(kind, span);
        }
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let span = self.token.span;

        let kind = match self.token.kind {
            _ if self.pending.is_none()
                && self.at_plain_name()
                && self.token.symbol != kw::IS_SAME =>
            {
                ExprKind::Name(Name::Plain(self.advance().symbol))
            }
            _ if self.pending.is_some() || self.at_path() => {
                let path = self.pending.take().map_or_else(|| self.path(), Ok)?;
                match path.last.name {
                    kw::IS_SAME => self.is_same()?,
                    _ => return Ok(self.add_name(path)),
                }
            }
            TokenKind::Number => self.number()?,
            TokenKind::Character => self.character()?,
            TokenKind::String => self.string(),
            _ if matches!(self.word(), Some(kw::TRUE | kw::FALSE | kw::THIS)) => {
                match self.advance().symbol {
                    kw::THIS => ExprKind::This,
                    word => self.integer_literal((word == kw::TRUE).into(), Scalar::Bool),
                }
            }
            _ if self.word() == Some(kw::OPERATOR) => {
                return self.path().map(|path| self.add_name(path));
            }
            _ if matches!(self.word(), Some(kw::UNSIGNED | kw::TYPENAME)) => {
                let specifier = self.specifier(false)?;
                if !self.at(TokenKind::LeftParen) {
                    return self.expected("'('");
                }
                ExprKind::Construct(specifier, self.arguments()?)
            }
            _ => return self.expected("an expression"),
        };
        Ok(self.add_expr(kind, span))
    }

    fn is_same(&mut self) -> Parsed<ExprKind> {
        self.expect(TokenKind::LeftParen)?;
        let first = self.type_name()?;
        self.expect(TokenKind::Comma)?;
        let second = self.type_name()?;
        let types =
            self.syntax.template_arguments.extend([first, second].map(TemplateArgument::Type));
        self.expect(TokenKind::RightParen).map(|_| ExprKind::IsSame(types))
    }
}
