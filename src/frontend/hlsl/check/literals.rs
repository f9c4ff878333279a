//! Gives a type to an expression that is made of literals but is no constant, such as `c ? 1 : 2`.
//!
//! DXC computes it in 64 bits. This takes the narrowest type that gives the same result.

use super::Checker;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{BinaryOp, Expr, ExprId, ExprKind};
use crate::frontend::hlsl::types::{Numeric, Scalar};

/// What the literal part of an expression does.
#[derive(Default)]
struct Scan {
    nodes: Vec<(ExprId, Numeric)>,
    computes: bool,
    /// Whether the low bits of a result depend on high bits.
    needs_high_bits: bool,
    has_wide_integer: bool,
}

impl Checker<'_> {
    /// A string that code indexes, or passes to a template, is an array of its bytes and a zero.
    pub(super) fn characters_of(&mut self, expr: ExprId) -> ExprId {
        let Expr { kind: ExprKind::String(text), span, .. } = self.program[expr] else {
            return expr;
        };
        let (int, bytes) = (self.program.types.int, [self.text(text).as_bytes(), &[0]].concat());
        let constant = |byte: u8| ExprKind::Constant(Number::Integer(byte.into()));
        let parts =
            Vec::from_iter(bytes.into_iter().map(|byte| self.add_value(constant(byte), int, span)));
        let ty = self.program.types.array(int, parts.len().try_into().unwrap_or(u32::MAX));
        let parts = self.program.expr_lists.extend(parts);
        self.add_value(ExprKind::Construct(parts), ty, span)
    }

    fn scan_literals(&self, roots: &[ExprId]) -> Scan {
        use ExprKind::*;
        let (mut scan, mut waiting) = (Scan::default(), roots.to_vec());
        while let Some(id) = waiting.pop() {
            let numeric = self.program.types.numeric(self.type_of(id));
            let Some(numeric) = numeric.filter(|numeric| numeric.scalar.is_literal()) else {
                continue;
            };
            scan.nodes.push((id, numeric));
            match self.program[id].kind {
                Constant(Number::Integer(value)) => {
                    scan.has_wide_integer |= i32::try_from(value).is_err()
                }
                Swizzle { base, .. } | Index { base, .. } | Convert(base) | Comma(_, base) => {
                    waiting.push(base)
                }
                Select { if_true, if_false, .. } | Conditional { if_true, if_false, .. } => {
                    waiting.extend([if_true, if_false])
                }
                Unary(_, operand) => {
                    scan.computes = true;
                    waiting.push(operand);
                }
                Binary(op, left, right) => {
                    scan.computes = true;
                    scan.needs_high_bits |=
                        matches!(op, BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shl | BinaryOp::Shr);
                    waiting.extend([left, right]);
                }
                _ => {}
            }
        }
        scan
    }

    /// The type in which to compare two such expressions. Constants are compared as they are.
    pub(super) fn literal_scalar(&self, literal: Scalar, operands: &[ExprId]) -> Scalar {
        if operands.iter().all(|&it| matches!(self.program[it].kind, ExprKind::Constant(_))) {
            return literal;
        }
        let is_wide =
            literal == Scalar::LiteralInt && self.scan_literals(operands).has_wide_integer;
        if is_wide { Scalar::I64 } else { literal.concrete() }
    }

    /// Retypes the literal part of an expression that is about to become a `target`.
    pub(super) fn settle_literals(&mut self, expr: ExprId, target: Scalar) {
        let scan = self.scan_literals(&[expr]);
        let has_floats = scan.nodes.iter().any(|node| node.1.scalar.is_float());
        let is_wide = scan.has_wide_integer || target.is_integer() && target.bits() == 64;
        for (id, Numeric { scalar, shape, .. }) in scan.nodes {
            let settled = match scalar {
                _ if !scan.computes => target,
                Scalar::LiteralFloat if target.is_float() && target.bits() >= 32 => target,
                Scalar::LiteralFloat => Scalar::F32,
                _ if target.is_integer() && !has_floats && !scan.needs_high_bits => target,
                _ if is_wide => Scalar::I64,
                _ => Scalar::I32,
            };
            let ty = self.program.types.shaped(settled, shape);
            let node = &mut self.program.exprs[id];
            node.ty = ty;
            if let ExprKind::Constant(number) = &mut node.kind {
                *number = number.converted(scalar, settled).unwrap_or(*number);
            }
        }
    }
}
