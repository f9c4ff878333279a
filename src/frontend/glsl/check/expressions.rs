//! The grammar of expressions, and those that name a place or a part of one.

use super::{Checker, Entity, error};
use crate::frontend::glsl::operation::Operation;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{
    BinaryOp, Category, Components, ExprId, ExprKind, Modifiers, Storage, Use, VariableId,
};
use crate::frontend::hlsl::types::{Shape, Type};
use crate::frontend::vulkan::shader::GlobalKind;
use crate::preprocess::{Token, TokenKind};
use crate::{Result, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Infix {
    Plain(BinaryOp),
    And,
    Or,
    Xor,
}

impl Checker<'_> {
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let (start, mut expr) = (self.next, self.assignment()?);
        while self.eat(TokenKind::Comma) {
            let second = self.assignment()?;
            expr = self.add(ExprKind::Comma(expr, second), self.ty(second), self.since(start));
        }
        Ok(expr)
    }

    pub(super) fn unsigned_constant(&mut self) -> Result<u32> {
        let (uses, expr) = (self.uses.len(), self.nested(Self::conditional)?);
        self.uses.truncate(uses);
        let known = self
            .tree
            .constant(expr)
            .filter(|_| self.ty(expr) != self.tree.types.bool)
            .and_then(Number::integer);
        let known = known.and_then(|value| u32::try_from(value).ok());
        known.ok_or_else(|| {
            error(self.tree[expr].span, "this must be a constant integer, and not negative")
        })
    }

    pub(super) fn assignment(&mut self) -> Result<ExprId> {
        use {BinaryOp as Op, TokenKind as Kind};
        let (start, target) = (self.next, self.conditional()?);
        let op = match self.peek(0).kind {
            Kind::Equal => None,
            Kind::PlusEqual => Some(Op::Add),
            Kind::MinusEqual => Some(Op::Sub),
            Kind::StarEqual => Some(Op::Mul),
            Kind::SlashEqual => Some(Op::Div),
            Kind::PercentEqual => Some(Op::Rem),
            Kind::ShlEqual => Some(Op::Shl),
            Kind::ShrEqual => Some(Op::Shr),
            Kind::AmpEqual => Some(Op::And),
            Kind::PipeEqual => Some(Op::Or),
            Kind::CaretEqual => Some(Op::Xor),
            _ => return Ok(target),
        };
        self.advance();
        let value = self.nested(Self::assignment)?;
        self.assign(op, target, value, self.since(start))
    }

    fn conditional(&mut self) -> Result<ExprId> {
        let (start, condition) = (self.next, self.infix_chain()?);
        if !self.eat(TokenKind::Question) {
            return Ok(condition);
        }
        let if_true = self.nested(Self::expression)?;
        self.expect(TokenKind::Colon)?;
        let if_false = self.nested(Self::assignment)?;
        self.choice(condition, [if_true, if_false], self.since(start))
    }

    /// The next operator, with its precedence.
    fn infix(&self) -> Option<(Infix, u8)> {
        use {BinaryOp as Op, TokenKind as Kind};
        let (op, precedence) = match self.peek(0).kind {
            Kind::PipePipe => return Some((Infix::Or, 1)),
            Kind::Caret if self.peek(1).kind == Kind::Caret && !self.peek(1).follows_space() => {
                return Some((Infix::Xor, 2));
            }
            Kind::AmpAmp => return Some((Infix::And, 3)),
            Kind::Pipe => (Op::Or, 4),
            Kind::Caret => (Op::Xor, 5),
            Kind::Amp => (Op::And, 6),
            Kind::EqualEqual => (Op::Equal, 7),
            Kind::BangEqual => (Op::NotEqual, 7),
            Kind::Less => (Op::Less, 8),
            Kind::LessEqual => (Op::LessEqual, 8),
            Kind::Greater => (Op::Greater, 8),
            Kind::GreaterEqual => (Op::GreaterEqual, 8),
            Kind::Shl => (Op::Shl, 9),
            Kind::Shr => (Op::Shr, 9),
            Kind::Plus => (Op::Add, 10),
            Kind::Minus => (Op::Sub, 10),
            Kind::Star => (Op::Mul, 11),
            Kind::Slash => (Op::Div, 11),
            Kind::Percent => (Op::Rem, 11),
            _ => return None,
        };
        Some((Infix::Plain(op), precedence))
    }

    /// Operators wait on a stack for their right operands, so a chain is no nesting.
    fn infix_chain(&mut self) -> Result<ExprId> {
        let (mut waiting, mut right) = (Vec::<(ExprId, Infix, u8)>::new(), self.prefixed()?);
        loop {
            let next = self.infix();
            while let Some((left, op, _)) =
                waiting.pop_if(|top| next.is_none_or(|next| top.2 >= next.1))
            {
                right = self.binary(op, left, right)?;
            }
            let Some((op, precedence)) = next else { return Ok(right) };
            self.next += if op == Infix::Xor { 2 } else { 1 };
            waiting.push((right, op, precedence));
            right = self.prefixed()?;
        }
    }

    fn prefixed(&mut self) -> Result<ExprId> {
        use TokenKind::{Bang, Minus, MinusMinus, Plus, PlusPlus, Tilde};
        let start = self.next;
        let kind @ (Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus) = self.peek(0).kind else {
            let primary = self.primary()?;
            return self.suffixed(primary, start);
        };
        self.advance();
        let operand = self.nested(Self::prefixed)?;
        match kind {
            PlusPlus | MinusMinus => self.step(kind, operand, false, self.since(start)),
            _ => self.unary(kind, operand, self.since(start)),
        }
    }

    fn suffixed(&mut self, mut expr: ExprId, start: usize) -> Result<ExprId> {
        loop {
            expr = match self.peek(0).kind {
                TokenKind::LeftBracket => {
                    self.advance();
                    let index = self.nested(Self::expression)?;
                    self.expect(TokenKind::RightBracket)?;
                    self.index(expr, index, self.since(start))?
                }
                TokenKind::Dot => {
                    self.advance();
                    let name = self.expect(TokenKind::Identifier)?;
                    match self.text(name) == "length" && self.eat(TokenKind::LeftParen) {
                        true => self
                            .expect(TokenKind::RightParen)
                            .and_then(|_| self.length(expr, self.since(start)))?,
                        false => self.select(expr, name, self.since(start))?,
                    }
                }
                kind @ (TokenKind::PlusPlus | TokenKind::MinusMinus) => {
                    self.advance();
                    self.step(kind, expr, true, self.since(start))?
                }
                _ => return Ok(expr),
            };
        }
    }

    fn primary(&mut self) -> Result<ExprId> {
        let (start, token) = (self.next, self.peek(0));
        if self.type_named(token).is_some() {
            let ty = self.type_specifier()?;
            let arguments = self.arguments()?;
            return self.construct(ty, &arguments, self.since(start));
        }
        match token.kind {
            TokenKind::Number => self.expect(token.kind).and_then(|_| self.number(token)),
            TokenKind::LeftParen => {
                self.advance();
                let inner = self.nested(Self::expression)?;
                self.expect(TokenKind::RightParen).map(|_| inner)
            }
            TokenKind::Identifier if self.peek(1).kind == TokenKind::LeftParen => {
                if self.word() == "debugPrintfEXT" {
                    return Err(crate::frontend::vulkan::unsupported("debugPrintf").at(token.span));
                }
                self.advance();
                let arguments = self.arguments()?;
                self.call(token, &arguments, self.since(start))
            }
            TokenKind::Identifier => self.expect(token.kind).and_then(|_| self.name(token)),
            _ => Err(self.expected("an expression")),
        }
    }

    fn arguments(&mut self) -> Result<Vec<ExprId>> {
        self.expect(TokenKind::LeftParen)?;
        if self.peek(1).kind == TokenKind::RightParen {
            self.eat_word("void");
        }
        let mut arguments = Vec::new();
        while !self.eat(TokenKind::RightParen) {
            if !arguments.is_empty() && !self.eat(TokenKind::Comma) {
                return Err(self.expected("',' or ')'"));
            }
            arguments.push(self.nested(Self::assignment)?);
        }
        Ok(arguments)
    }

    fn name(&mut self, name: Token) -> Result<ExprId> {
        match (self.entity(name.symbol), self.text(name)) {
            (Some(&Entity::Variable(id)), _) => Ok(self.variable_expression(id, name.span)),
            (Some(&Entity::Member(block, slot)), _) => {
                let block = self.variable_expression(block, name.span);
                Ok(self.member(block, slot, name.span))
            }
            (Some(_), text) => Err(error(name.span, format!("'{text}' is a function"))),
            (None, text @ ("true" | "false")) => Ok(self.add(
                ExprKind::Constant(Number::Integer((text == "true").into())),
                self.tree.types.bool,
                name.span,
            )),
            (None, _) => self.built_in_variable(name),
        }
    }

    pub(super) fn variable_expression(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.tree[id];
        if !matches!(variable.storage, Storage::Local | Storage::Parameter(_)) {
            self.uses.push(Use::Global(id));
        }
        let category = if variable.modifiers.contains(Modifiers::CONST) {
            Category::ConstPlace
        } else {
            Category::Place
        };
        let expr = self.tree.add_expr(ExprKind::Variable(id), variable.ty, category, span);
        self.folded(expr)
    }

    fn member(&mut self, base: ExprId, slot: u32, span: Span) -> ExprId {
        let node = self.tree[base];
        let ty = self.part_type(node.ty, slot as usize).unwrap_or(self.tree.types.void);
        let is_read_only = self.interface.read_only_members.contains(&(node.ty, slot));
        let category = if is_read_only { Category::ConstPlace } else { node.category };
        let expr = self.tree.add_expr(ExprKind::Member { base, slot }, ty, category, span);
        self.folded(expr)
    }

    /// `base.name`: a member, or components of a vector or a scalar.
    fn select(&mut self, base: ExprId, name: Token, span: Span) -> Result<ExprId> {
        let (node, text) = (self.tree[base], self.text(name));
        let fields = self.tree.types.record(node.ty).map_or(&[][..], |record| &record.fields);
        if let Some(field) = fields.iter().find(|field| field.name == name.symbol) {
            return Ok(self.member(base, field.slot, span));
        }
        let numeric = self.numeric(node.ty).filter(|numeric| !numeric.shape.is_matrix());
        let components = numeric.and_then(|numeric| {
            ["xyzw", "rgba", "stpq"].into_iter().find_map(|letters| {
                text.chars().try_fold(Components::default(), |all, letter| {
                    let position = letters.find(letter).and_then(|at| u8::try_from(at).ok());
                    all.with(position.filter(|&at| u32::from(at) < numeric.shape.count())?)
                })
            })
        });
        let (Some(numeric), Some(components)) = (numeric, components) else {
            return Err(error(
                name.span,
                format!("{} has no member '{text}'", self.display(node.ty)),
            ));
        };
        let ty = self.tree.types.vector(numeric.scalar, components.len());
        let category = if components.has_repeats() { Category::Value } else { node.category };
        let expr = self.tree.add_expr(ExprKind::Swizzle { base, components }, ty, category, span);
        Ok(self.folded(expr))
    }

    /// The elements, columns or components of a type. 0 stands for an array without a length.
    fn count(&self, expr: ExprId) -> Result<u32> {
        match (
            self.tree.types[self.ty(expr)],
            self.numeric(self.ty(expr)).map(|numeric| numeric.shape),
        ) {
            (Type::Array { length, .. }, _)
            | (_, Some(Shape::Vector(length) | Shape::Matrix { rows: length, .. })) => Ok(length),
            _ => Err(error(
                self.tree[expr].span,
                format!("{} is no array, matrix or vector", self.display(self.ty(expr))),
            )),
        }
    }

    fn length(&mut self, base: ExprId, span: Span) -> Result<ExprId> {
        match (self.count(base)?, self.tree[base].kind) {
            (0, ExprKind::Member { .. }) => {
                Ok(self.operate(Operation::Length, &[base], 1, self.tree.types.int, span))
            }
            (0, _) => Err(error(span, "the array has no length yet")),
            (length, _) => Ok(self.integer(length.into(), span)),
        }
    }

    pub(super) fn index(&mut self, base: ExprId, mut index: ExprId, span: Span) -> Result<ExprId> {
        let (node, count, index_span) = (self.tree[base], self.count(base)?, self.tree[index].span);
        if !self
            .numeric(self.ty(index))
            .is_some_and(|it| it.shape == Shape::Scalar && it.scalar.is_integer())
        {
            return Err(error(
                index_span,
                format!(
                    "an index must be an integer, and this is {}",
                    self.display(self.ty(index))
                ),
            ));
        }
        let known = self.tree.constant(index).and_then(Number::integer);
        if let Some(known) = known.filter(|&known| known < 0 || count > 0 && known >= count.into())
        {
            return Err(error(index_span, format!("index {known} is out of bounds")));
        }
        let global = match self.tree[self.tree.root(base)].kind {
            ExprKind::Variable(id) => self.interface.globals.get(&id).map(|&global| (id, global)),
            _ => None,
        };
        if let (0, Some((id, global))) = (count, global) {
            self.imply_length(id, global, base, known);
        }
        // The mark is always safe, so a variable that is declared with it gives it to every descriptor.
        let is_descriptor = global.is_some() && matches!(node.kind, ExprKind::Variable(_))
            || self.opaque_in(node.ty).is_some();
        if self.interface.has_non_uniform_variables && is_descriptor && known.is_none() {
            index = self.operate(Operation::NonUniform, &[index], 0, self.ty(index), index_span);
        }
        // A place of the interface clamps its own indices, unless it has become a value.
        if known.is_none()
            && count > 0
            && (global.is_none() || node.category == Category::Value)
            && self.opaque_in(node.ty).is_none()
        {
            index = self.operate(
                Operation::Clamp(count - 1),
                &[index],
                0,
                self.tree.types.uint,
                index_span,
            );
        }
        let ty = self.part_type(node.ty, 0).unwrap_or(node.ty);
        let expr = self.tree.add_expr(ExprKind::Index { base, index }, ty, node.category, span);
        Ok(self.folded(expr))
    }

    /// An array of resources or of distances without a length is as long as its indices need.
    fn imply_length(&mut self, id: VariableId, global: usize, array: ExprId, index: Option<i64>) {
        let is_whole = matches!(self.tree[array].kind, ExprKind::Variable(_));
        let is_implied = match &self.interface.all[global].kind {
            GlobalKind::Varying(varying) => is_whole != varying.is_arrayed(self.stage),
            _ => is_whole,
        };
        if is_implied {
            let needed = index.and_then(|index| u32::try_from(index).ok()?.checked_add(1));
            let length = self.interface.implied_lengths.entry(id).or_insert(needed);
            *length = length.zip(needed).map(|(length, needed)| length.max(needed));
        }
    }
}
