//! Warns of syntax that is legal, but likely a mistake. A build with `-WX` must pass here if it
//! passes DXC, so each rule is DXC's or a narrower one.

use super::Parser;
use crate::frontend::hlsl::syntax::{Expr, ExprId, ExprKind, InfixOp};
use crate::frontend::hlsl::tree::BinaryOp;
use crate::preprocess::{Token, TokenFlags};
use crate::{Diagnostic, Span};

/// An operand, as it was written.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    expr: ExprId,
    is_parenthesized: bool,
}

impl Parser<'_> {
    /// `expr` must be what was parsed last.
    pub(super) fn as_written(&self, expr: ExprId) -> Operand {
        Operand { expr, is_parenthesized: self.last_group == Some(expr) }
    }

    #[cold]
    fn warn(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: &str) {
        self.report(Diagnostic::warning(code, message).at(span).with_help(help));
    }

    /// The operator that an operand has outside any parentheses.
    fn bare_operator(&self, operand: Operand) -> Option<(BinaryOp, Span)> {
        match self.syntax[operand.expr] {
            Expr { kind: ExprKind::Infix(InfixOp::Binary(op), ..), span } => {
                (!operand.is_parenthesized).then_some((op, span))
            }
            _ => None,
        }
    }

    /// Only the checker could tell whether the operands at hand use the overload.
    fn may_be_overloaded(&self, op: BinaryOp) -> bool {
        self.interner.get(&format!("operator{}", op.spelling())).is_some()
    }

    /// `flags & MASK == 0`, and `1 << n - 1`.
    pub(super) fn check_precedence(&mut self, op: BinaryOp, span: Span, operands: [Operand; 2]) {
        use BinaryOp::{Add, Shl, Shr, Sub};
        if !op.is_bitwise() && !op.is_shift() {
            return;
        }
        let inner = operands.map(|operand| self.bare_operator(operand));
        let suspect = match op {
            // DXC warns only of a scalar there, and a literal is known to be one.
            Shl if !matches!(self.syntax[operands[0].expr].kind, ExprKind::Literal(_)) => None,
            Shl | Shr => inner.into_iter().flatten().find(|(inner, _)| matches!(inner, Add | Sub)),
            // `a == b & c == d` is how `&&` is written for vectors.
            _ if operands.iter().all(|it| self.is_truth(*it)) => None,
            _ => inner
                .into_iter()
                .flatten()
                .find(|(inner, _)| inner.is_comparison())
                .map(|(inner, _)| (inner, span)),
        };
        if let Some((inner, span)) = suspect.filter(|&(inner, _)| !self.may_be_overloaded(inner)) {
            let code = if inner.is_comparison() { "parentheses" } else { "shift-op-parentheses" };
            let message = format!("'{}' is evaluated before '{}'", inner.spelling(), op.spelling());
            self.warn(code, span, message, "add parentheses");
        }
    }

    fn is_truth(&self, operand: Operand) -> bool {
        self.bare_operator(operand).is_some_and(|(op, _)| op.is_comparison() || op.is_bitwise())
    }

    /// Whether the checker is to look for an effect in the statement that was parsed last, from
    /// `start` on. An assignment has one, and a macro or parentheses may discard a value on purpose.
    pub(super) fn expects_effect(&self, expr: ExprId, start: usize) -> bool {
        let is_expanded = |token: &Token| token.flags.contains(TokenFlags::EXPANDED);
        !matches!(self.syntax[expr].kind, ExprKind::Assign(..))
            && !self.as_written(expr).is_parenthesized
            && !self.tokens[start..self.position].iter().any(is_expanded)
    }

    /// `if (a = b)`.
    pub(super) fn check_condition(&mut self, condition: ExprId) {
        if let Expr { kind: ExprKind::Assign(None, ..), span } = self.syntax[condition]
            && !self.as_written(condition).is_parenthesized
        {
            let help = "compare with '==', or put the assignment in parentheses";
            self.warn("parentheses", span, "the condition is an assignment", help);
        }
    }

    /// `float3 v = (1, 2, 3)`.
    pub(super) fn check_initializer(&mut self, value: ExprId) {
        if let Expr { kind: ExprKind::Infix(InfixOp::Comma, ..), span } = self.syntax[value] {
            let message = "these are comma operators, so only the last value is used";
            self.warn("comma-in-init", span, message, "name the type before '(', or use braces");
        }
    }
}
