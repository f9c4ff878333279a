//! Assignments, `++` and `--`.

use super::Checker;
use crate::Span;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax;
use crate::frontend::hlsl::tree::{BinaryOp, Category, Components, ExprId, ExprKind, Storage};
use crate::frontend::hlsl::types::{Scalar, Shape, Type, TypeId};

impl Checker<'_> {
    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        target: syntax::ExprId,
        is_postfix: bool,
        span: Span,
    ) -> ExprId {
        let target = self.expr(target);
        if let Type::Enum(_) = self.program.types[self.type_of(target)] {
            return self.invalid(span, "an enum cannot be incremented or decremented");
        }
        let ty = self.program.types.scalar(Scalar::LiteralInt);
        let one = self.add_value(ExprKind::Constant(Number::Integer(1)), ty, span);
        self.update(op, target, one, is_postfix, span)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: syntax::ExprId,
        written: syntax::ExprId,
        span: Span,
    ) -> ExprId {
        let (target, value) = (self.expr(target), self.expr(written));
        if let Some(op) = op {
            return self.update(op, target, value, false, span);
        }
        if self.has_error(&[target]) || !self.require_assignable(target, false) {
            return self.error_expr(span);
        }
        let ty = self.type_of(target);
        self.check_fraction(written, ty);
        let value = self.convert(value, ty);
        self.program.add_expr(ExprKind::Assign { target, value }, ty, Category::Place, span)
    }

    fn update(
        &mut self,
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        returns_old: bool,
        span: Span,
    ) -> ExprId {
        if self.has_error(&[target, value]) || !self.require_assignable(target, true) {
            return self.error_expr(span);
        }
        let (ty, types) = (self.type_of(target), &self.program.types);
        let numeric = types.numeric(ty).filter(|it| it.scalar != Scalar::Bool || op.is_bitwise());
        let (Some(numeric), Some(_)) = (numeric, types.numeric(self.type_of(value))) else {
            let (first, second) = (self.spelled(ty), self.spelled(self.type_of(value)));
            return self.invalid(
                span,
                format!("'{}=' cannot be applied to '{first}' and '{second}'", op.spelling()),
            );
        };
        let Some(scalar) = self.working_scalar(op, target, value, span) else {
            return self.error_expr(span);
        };
        let working = if ty == self.type_of(value) {
            ty
        } else {
            self.program.types.shaped(scalar, numeric.shape)
        };
        let mut value = self.convert_right(op, value, working);
        // DXC divides a matrix in place with the matrix's sign, whatever the divisor's.
        if matches!((op, numeric.shape), (BinaryOp::Div | BinaryOp::Rem, Shape::Matrix { .. }))
            && !numeric.scalar.is_unsigned()
            && let Some(signed) = scalar.signed()
        {
            let working = self.program.types.shaped(signed, numeric.shape);
            value = self.convert(value, working);
        }
        let category = if returns_old { Category::Value } else { Category::Place };
        self.program.add_expr(
            ExprKind::Update { op, target, value, returns_old },
            ty,
            category,
            span,
        )
    }

    /// Notes that a place may be written. `is_read` says that it is read first.
    pub(super) fn mark_assigned(&mut self, place: ExprId, is_read: bool) {
        let root = self.program.root(place);
        match self.program[root].kind {
            ExprKind::This => self.context.assigns_this = true,
            ExprKind::Variable(id) => {
                self.program.variables[id].is_assigned = true;
                // In a loop, a read may follow a write that stands after it.
                let is_first = self.unset.get(&id).is_some_and(|&first| first == Some(root));
                let is_set_first = if is_first { !is_read } else { !self.context.exits.is_empty() };
                if is_set_first {
                    self.unset.remove(&id);
                }
            }
            _ => {}
        }
    }

    /// Whether it can be written. A cast that only shortens a place becomes one here, so that
    /// those which are only read stay values.
    fn make_place(&mut self, expr: ExprId) -> bool {
        let node = self.program[expr];
        let is_place = match node.kind {
            _ if node.category != Category::Value => return node.category == Category::Place,
            ExprKind::Member { base, .. } | ExprKind::Index { base, .. } => self.make_place(base),
            ExprKind::Convert(whole) => {
                let from = self.type_of(whole);
                from != node.ty && self.is_leading_part(node.ty, from) && self.make_place(whole)
            }
            _ => false,
        };
        if is_place {
            self.program.exprs[expr].category = Category::Place;
        }
        is_place
    }

    /// Whether `part` is the first components, elements or members of `whole`, or a matrix's corner.
    fn is_leading_part(&self, part: TypeId, whole: TypeId) -> bool {
        let types = &self.program.types;
        match (types[part], types[whole]) {
            _ if types.same(part, whole) => true,
            _ if types.has_objects(whole) => false,
            (Type::Numeric(part), Type::Numeric(whole)) => {
                part.scalar == whole.scalar
                    && part.shape.is_matrix() == whole.shape.is_matrix()
                    && part.shape.rows() <= whole.shape.rows()
                    && part.shape.columns() <= whole.shape.columns().min(Components::MOST)
            }
            (Type::Array { element, length }, Type::Array { element: other, length: most }) => {
                types.same(element, other) && length <= most
            }
            (Type::Record(part), Type::Record(whole)) => {
                let [part, whole] = [part, whole].map(|id| &types.records[id]);
                let mut pairs = part.slots.iter().zip(&whole.slots);
                part.fields.iter().chain(&whole.fields).all(|field| field.bits.is_none())
                    && part.slots.len() <= whole.slots.len()
                    && pairs
                        .next_back()
                        .is_some_and(|(&own, &other)| self.is_leading_part(own, other))
                    && pairs.all(|(&own, &other)| types.same(own, other))
            }
            _ => false,
        }
    }

    /// Reports a place that cannot be written, and marks one that can.
    pub(super) fn require_assignable(&mut self, place: ExprId, is_read: bool) -> bool {
        let node = self.program[place];
        if self.make_place(place) {
            self.mark_assigned(place, is_read);
            return true;
        }
        let diagnostic = match (node.kind, self.program[self.program.root(place)].kind) {
            (ExprKind::Swizzle { components, .. }, _) if components.has_repeats() => {
                super::error(node.span, "a swizzle that repeats a component cannot be assigned")
            }
            (_, ExprKind::Variable(id))
                if matches!(self.program[id].storage, Storage::Uniform(_)) =>
            {
                super::error(
                    node.span,
                    format!(
                        "'{}' is a uniform, and cannot be assigned",
                        self.text(self.program[id].name)
                    ),
                )
                .with_help("declare it 'static' to give each thread a variable")
            }
            _ if node.category == Category::ConstPlace => {
                super::error(node.span, "this is read-only, and cannot be assigned")
            }
            _ => super::error(node.span, "this is not a variable, and cannot be assigned"),
        };
        self.report(diagnostic);
        false
    }
}
