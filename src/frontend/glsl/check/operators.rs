//! The types of operators and assignments.

use spirv::Op;

use super::conversions::common_scalar;
use super::expressions::Infix;
use super::{Checker, error};
use crate::frontend::glsl::operation::Operation;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{BinaryOp, Category, Effects, ExprId, ExprKind, UnaryOp};
use crate::frontend::hlsl::types::{Numeric, Scalar, Shape, TypeId};
use crate::preprocess::TokenKind;
use crate::{Error, Result, Span};

/// An arithmetic operator whose types are settled.
struct Arithmetic {
    /// What the operands are converted to.
    operands: [TypeId; 2],
    result: TypeId,
    /// SPIR-V's instruction, where HLSL's operator means something else.
    instruction: Option<Op>,
}

impl Checker<'_> {
    fn mismatch(&self, left: ExprId, right: ExprId, span: Span) -> Error {
        error(
            span,
            format!(
                "this operator does not take {} and {}",
                self.display(self.ty(left)),
                self.display(self.ty(right))
            ),
        )
    }

    pub(super) fn unary(&mut self, kind: TokenKind, operand: ExprId, span: Span) -> Result<ExprId> {
        let ty = self.ty(operand);
        let op = match (kind, self.numeric(ty).map(|numeric| numeric.scalar)) {
            (TokenKind::Bang, _) if ty == self.tree.types.bool => UnaryOp::Not,
            (TokenKind::Tilde, Some(scalar)) if scalar.is_integer() => UnaryOp::Not,
            (TokenKind::Minus, Some(scalar)) if scalar != Scalar::Bool => UnaryOp::Negate,
            (TokenKind::Plus, Some(scalar)) if scalar != Scalar::Bool => {
                return Ok(self.add(ExprKind::Convert(operand), ty, span));
            }
            _ => {
                return Err(error(
                    span,
                    format!("'{}' does not take {}", kind.spelling(), self.display(ty)),
                ));
            }
        };
        Ok(self.add(ExprKind::Unary(op, operand), ty, span))
    }

    pub(super) fn binary(&mut self, op: Infix, left: ExprId, right: ExprId) -> Result<ExprId> {
        use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        let (span, boolean) =
            (self.tree[left].span.to(self.tree[right].span), self.tree.types.bool);
        let Infix::Plain(op) = op else {
            let (left, right) = (self.implicit(left, boolean)?, self.implicit(right, boolean)?);
            return Ok(self.add(
                match op {
                    Infix::Xor => ExprKind::Binary(NotEqual, left, right),
                    _ => ExprKind::ShortCircuit { is_and: op == Infix::And, left, right },
                },
                boolean,
                span,
            ));
        };
        if !matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual) {
            let Arithmetic { operands, result, instruction } =
                self.arithmetic(op, left, right).ok_or_else(|| self.mismatch(left, right, span))?;
            let (left, right) = (self.convert(left, operands[0]), self.convert(right, operands[1]));
            return Ok(match instruction {
                Some(op) => self.operate(Operation::Core(op), &[left, right], 0, result, span),
                None => self.add(ExprKind::Binary(op, left, right), result, span),
            });
        }
        let [left, right] =
            self.balanced(left, right).ok_or_else(|| self.mismatch(left, right, span))?;
        let ty = self.ty(left);
        let is_scalar = self.numeric(ty).is_some_and(|numeric| numeric.shape == Shape::Scalar);
        match op {
            Equal | NotEqual if !is_scalar && ty != self.tree.types.void => {
                let equal = self.operate(Operation::Equal, &[left, right], 0, boolean, span);
                Ok(if op == Equal {
                    equal
                } else {
                    self.add(ExprKind::Unary(UnaryOp::Not, equal), boolean, span)
                })
            }
            _ if is_scalar && (ty != boolean || matches!(op, Equal | NotEqual)) => {
                Ok(self.add(ExprKind::Binary(op, left, right), boolean, span))
            }
            _ => Err(self.mismatch(left, right, span)),
        }
    }

    /// Two values as one type.
    fn balanced(&mut self, left: ExprId, right: ExprId) -> Option<[ExprId; 2]> {
        let ty = self.ty(left);
        if ty == self.ty(right) {
            return (self.opaque_in(ty).is_none() && !self.is_unsized(ty)).then_some([left, right]);
        }
        let (first, second) = self
            .numeric(ty)
            .zip(self.numeric(self.ty(right)))
            .filter(|(a, b)| a.shape == b.shape)?;
        let scalar = common_scalar(first.scalar, second.scalar)?;
        Some([left, right].map(|operand| self.with_scalar(operand, scalar)))
    }

    fn arithmetic(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<Arithmetic> {
        use BinaryOp::{Add, Div, Mul, Rem, Shl, Shr, Sub};
        let (first, second) = self.numeric(self.ty(left)).zip(self.numeric(self.ty(right)))?;
        if let Shl | Shr = op {
            let fits = first.scalar.is_integer()
                && second.scalar.is_integer()
                && [Shape::Scalar, first.shape].contains(&second.shape);
            let operands = [self.ty(left), self.tree.types.shaped(second.scalar, first.shape)];
            return fits.then_some(Arithmetic { operands, result: operands[0], instruction: None });
        }
        let scalar = common_scalar(first.scalar, second.scalar)?;
        if scalar == Scalar::Bool || scalar.is_float() && !matches!(op, Add | Sub | Mul | Div) {
            return None;
        }
        let shape = match (first.shape, second.shape) {
            (Shape::Scalar, shape) | (shape, Shape::Scalar) => shape,
            (a, b) if op == Mul && (a.is_matrix() || b.is_matrix()) => {
                return self.product(scalar, first, second);
            }
            (a, b) => Some(a).filter(|_| a == b)?,
        };
        // A constant may be an array's length, so it is left for folding.
        let is_constant =
            [left, right].iter().all(|&it| self.tree[it].effects == Effects::Constant);
        let divisor = self.tree.constant(right).and_then(Number::integer);
        let is_plain = divisor.is_some_and(|divisor| {
            divisor != 0 && is_constant || divisor > 0 && (op == Div || scalar.is_unsigned())
        });
        let instruction = match (op, scalar.is_unsigned()) {
            _ if scalar.is_float() || is_plain || is_constant && shape != Shape::Scalar => None,
            (Div, true) => Some(Op::UDiv),
            (Div, false) => Some(Op::SDiv),
            (Rem, true) => Some(Op::UMod),
            (Rem, false) => Some(Op::SMod),
            _ => None,
        };
        let result = self.tree.types.shaped(scalar, shape);
        Some(Arithmetic { operands: [result; 2], result, instruction })
    }

    /// In the tree, a matrix has a row for each of GLSL's columns.
    fn product(&mut self, scalar: Scalar, left: Numeric, right: Numeric) -> Option<Arithmetic> {
        let (shape, op) = match (left.shape, right.shape) {
            (Shape::Matrix { rows, columns }, Shape::Vector(length)) if rows == length => {
                (Shape::Vector(columns), Op::MatrixTimesVector)
            }
            (Shape::Vector(length), Shape::Matrix { rows, columns }) if columns == length => {
                (Shape::Vector(rows), Op::VectorTimesMatrix)
            }
            (Shape::Matrix { rows: inner, columns }, Shape::Matrix { rows, columns: other })
                if inner == other =>
            {
                (Shape::Matrix { rows, columns }, Op::MatrixTimesMatrix)
            }
            _ => return None,
        };
        let [first, second, result] =
            [left.shape, right.shape, shape].map(|shape| self.tree.types.shaped(scalar, shape));
        Some(Arithmetic { operands: [first, second], result, instruction: Some(op) })
    }

    pub(super) fn choice(
        &mut self,
        condition: ExprId,
        [if_true, if_false]: [ExprId; 2],
        span: Span,
    ) -> Result<ExprId> {
        let condition = self.implicit(condition, self.tree.types.bool)?;
        if [if_true, if_false].map(|arm| self.ty(arm)) == [self.tree.types.void; 2] {
            // The tree chooses between values, so each call gets one, which is then dropped.
            let zero = self.integer(0, span);
            let arms = [if_true, if_false]
                .map(|arm| self.add(ExprKind::Comma(arm, zero), self.ty(zero), span));
            let chosen = self.choice(condition, arms, span)?;
            return Ok(self.operate(Operation::Drop, &[chosen], 0, self.tree.types.void, span));
        }
        let [if_true, if_false] = self
            .balanced(if_true, if_false)
            .ok_or_else(|| self.mismatch(if_true, if_false, span))?;
        Ok(self.add(ExprKind::Conditional { condition, if_true, if_false }, self.ty(if_true), span))
    }

    /// Checks that a place can be written, and notes that its variable is.
    pub(super) fn mark_assigned(&mut self, target: ExprId) -> Result<()> {
        let node = self.tree[target];
        if node.category != Category::Place || self.opaque_in(node.ty).is_some() {
            let why = if node.category == Category::Value {
                "it is no variable"
            } else {
                "it is read-only"
            };
            return Err(error(node.span, format!("this cannot be assigned: {why}")));
        }
        if let ExprKind::Variable(id) = self.tree[self.tree.root(target)].kind {
            self.tree.variables[id].is_assigned = true;
        }
        Ok(())
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        self.mark_assigned(target)?;
        let ty = self.ty(target);
        let Some(op) = op else {
            let value = self.implicit(value, ty)?;
            return Ok(self.add(ExprKind::Assign { target, value }, ty, span));
        };
        let arithmetic =
            self.arithmetic(op, target, value).filter(|it| it.operands[0] == ty && it.result == ty);
        let Arithmetic { operands, instruction, .. } =
            arithmetic.ok_or_else(|| self.mismatch(target, value, span))?;
        // An update is computed in the type of its value, so a shift's count takes the target's.
        let value = self.convert(value, if instruction.is_some() { operands[1] } else { ty });
        Ok(match instruction {
            Some(op) => self.operate(Operation::Update(op), &[target, value], 1, ty, span),
            None => self.add(ExprKind::Update { op, target, value, returns_old: false }, ty, span),
        })
    }

    /// `++` or `--`
    pub(super) fn step(
        &mut self,
        kind: TokenKind,
        target: ExprId,
        returns_old: bool,
        span: Span,
    ) -> Result<ExprId> {
        self.mark_assigned(target)?;
        let ty = self.ty(target);
        if self.numeric(ty).is_none_or(|numeric| numeric.scalar == Scalar::Bool) {
            return Err(error(
                span,
                format!("'{}' does not take {}", kind.spelling(), self.display(ty)),
            ));
        }
        let (op, one) = (
            if kind == TokenKind::PlusPlus { BinaryOp::Add } else { BinaryOp::Sub },
            self.integer(1, span),
        );
        let value = self.convert(one, ty);
        Ok(self.add(ExprKind::Update { op, target, value, returns_old }, ty, span))
    }
}
