//! `?:`.

use super::{Checker, error};
use crate::Span;
use crate::frontend::hlsl::tree::{ExprId, ExprKind};
use crate::frontend::hlsl::types::{Scalar, Shape, Type, TypeId};
use crate::frontend::hlsl::{HlslVersion, syntax};

impl Checker<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: syntax::ExprId,
        arms: [syntax::ExprId; 2],
        span: Span,
    ) -> ExprId {
        let condition = self.expr(condition);
        let truth = self.truth(condition);
        let if_true = self.expr_unless(truth == Some(false), arms[0]);
        let if_false = self.expr_unless(truth == Some(true), arms[1]);
        if self.has_error(&[condition, if_true, if_false]) {
            return self.error_expr(span);
        }
        let short_circuits = self.options.version >= HlslVersion::V2021;
        let shape = self
            .program
            .types
            .numeric(self.type_of(condition))
            .map_or(Shape::Scalar, |it| it.shape);
        if short_circuits && shape != Shape::Scalar {
            let message = "the condition of '?:' must be a scalar from HLSL 2021 on";
            self.report(
                error(span, message)
                    .with_help("use select(condition, a, b) for vectors and matrices"),
            );
            return self.error_expr(span);
        }
        let (first, second) = (self.type_of(if_true), self.type_of(if_false));
        let Some(ty) = self.choice_type(shape, first, second) else {
            let (first, second) = (self.spelled(first), self.spelled(second));
            let message = format!(
                "'?:' cannot choose between '{first}' and '{second}' by '{}'",
                self.spelled(self.type_of(condition))
            );
            return self.invalid(span, message);
        };
        let result_shape =
            self.program.types.numeric(ty).map(|it| it.shape).filter(|_| shape.count() > 1);
        let truths = self.program.types.shaped(Scalar::Bool, result_shape.unwrap_or(Shape::Scalar));
        let (condition, if_true, if_false) = (
            self.convert(condition, truths),
            self.convert(if_true, ty),
            self.convert(if_false, ty),
        );
        let kind = match truth.map(|truth| if truth { if_true } else { if_false }) {
            Some(taken) if matches!(self.program[taken].kind, ExprKind::Constant(_)) => {
                return taken;
            }
            // Before 2021 too, a constant condition leaves the other scalar out.
            taken if short_circuits || taken.is_some() && self.is_scalar(ty) => {
                ExprKind::Conditional { condition, if_true, if_false }
            }
            _ => ExprKind::Select { condition, if_true, if_false },
        };
        self.add_value(kind, ty, span)
    }

    fn choice_type(&mut self, condition: Shape, left: TypeId, right: TypeId) -> Option<TypeId> {
        let types = &self.program.types;
        if types.same(left, right)
            && matches!(types[left], Type::Object(_) | Type::Enum(_))
            && condition.count() == 1
        {
            return Some(left);
        }
        let (first, second) = (types.numeric(left)?, types.numeric(right)?);
        let shape = match first.shape.common(second.shape)? {
            shape if shape.count() == 1 && condition.count() == 1 => Shape::Scalar,
            shape if shape.count() == 1 => condition,
            shape
                if condition.count() == 1
                    || (shape.rows(), shape.columns())
                        == (condition.rows(), condition.columns()) =>
            {
                shape
            }
            _ => return None,
        };
        let is_as_in_c = self.options.version >= HlslVersion::V202x
            && types.is_narrow_enum(left) == types.is_narrow_enum(right)
            && [first, second].iter().all(|it| it.shape == Shape::Scalar && !it.scalar.is_float());
        let scalar = match is_as_in_c {
            true => common_in_c(first.scalar, second.scalar),
            false => self.common_scalar(left, right)?,
        };
        Some(self.working_type(scalar.within_new(shape), shape, [left, right]))
    }
}

/// C's usual conversions of two integers: a narrow one becomes an `int`, and the wider one's sign wins.
fn common_in_c(first: Scalar, second: Scalar) -> Scalar {
    let promoted = |it: Scalar| if it.bits() < Scalar::I32.bits() { Scalar::I32 } else { it };
    match (promoted(first), promoted(second)) {
        _ if first == second => first,
        (first, second) if first.bits() == second.bits() => first.common(second),
        (first, second) => std::cmp::max_by_key(first, second, |it| it.bits()),
    }
}
