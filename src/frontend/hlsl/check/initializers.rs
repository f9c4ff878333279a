//! Initializer lists and constructors. Both are flattened, and must give each leaf one value.

use smallvec::{SmallVec, smallvec};

use super::{Checker, Exprs};
use crate::Span;
use crate::frontend::hlsl::syntax::{self, ExprKind as Written};
use crate::frontend::hlsl::tree::{ExprId, ExprKind};
use crate::frontend::hlsl::types::{Leaf, Numeric, ObjectKind, Shape, Type, TypeId};
use crate::support::arena::List;
use crate::support::limits::data::VALUE_SCALARS;

impl Checker<'_> {
    /// An array without a length gets that of its initializer.
    pub(super) fn initializer(&mut self, written: syntax::ExprId, ty: TypeId) -> ExprId {
        let span = self.syntax[written].span;
        let Written::List(_) = self.syntax[written].kind else {
            let value = self.expr(written);
            let types = &mut self.program.types;
            let ty = match (types[ty], types[self.program.exprs[value].ty]) {
                (Type::Array { element, length: 0 }, Type::Array { length, .. }) => {
                    types.array(element, length)
                }
                _ => ty,
            };
            self.check_fraction(written, ty);
            return self.convert(value, ty);
        };
        let mut parts = Exprs::new();
        self.flatten_list(written, &mut parts);
        if let Some(ObjectKind::Subobject(_)) = self.object_kind(ty) {
            let parts = self.program.expr_lists.extend(parts);
            return self.add_value(ExprKind::Construct(parts), ty, span);
        }
        self.construct(ty, parts, span)
    }

    fn flatten_list(&mut self, written: syntax::ExprId, parts: &mut Exprs) {
        match self.syntax[written].kind {
            Written::List(items) => {
                self.syntax[items].iter().for_each(|&item| self.flatten_list(item, parts))
            }
            _ => parts.push(self.expr(written)),
        }
    }

    pub(super) fn constructor(&mut self, ty: TypeId, arguments: Exprs, span: Span) -> ExprId {
        match (self.program.types.numeric(ty), &arguments[..]) {
            _ if self.is_error(ty) => self.error_expr(span),
            (Some(Numeric { shape: Shape::Scalar, .. }), &[only])
                if self.program.types.leaf_count(self.type_of(only)) == 1 =>
            {
                self.cast(only, ty, span)
            }
            (None, &[only]) => self.cast(only, ty, span),
            (None, [])
                if matches!(
                    self.object_kind(ty),
                    Some(ObjectKind::RayQuery | ObjectKind::HitObject)
                ) =>
            {
                self.add_value(ExprKind::Construct(List::EMPTY), ty, span)
            }
            (Some(_), _) => self.construct(ty, arguments, span),
            (None, _) => {
                let message = format!("'{}' has no constructor", self.spelled(ty));
                self.report(
                    super::error(span, message).with_help("use a list in braces, or a cast"),
                );
                self.error_expr(span)
            }
        }
    }

    fn construct(&mut self, mut ty: TypeId, mut parts: Exprs, span: Span) -> ExprId {
        if self.is_error(ty) || self.has_error(&parts) {
            return self.error_expr(span);
        }
        if !self.program.types.has_objects(ty) {
            parts.iter_mut().for_each(|part| *part = self.contents(*part));
        }
        let types = &mut self.program.types;
        let counts = parts.iter().map(|&part| types.leaf_count(self.program.exprs[part].ty));
        let given = counts.fold(0, u32::saturating_add);
        if let Type::Array { element, length: 0 } = types[ty] {
            ty = types.array(element, given.div_ceil(types.leaf_count(element).max(1)).max(1));
        }
        let wanted = types.leaf_count(ty);
        if given != wanted {
            return self.invalid(
                span,
                format!("'{}' takes {wanted} values, and this has {given}", self.spelled(ty)),
            );
        }
        if let Err(error) = VALUE_SCALARS.check(wanted) {
            return self.invalid(span, error.message());
        }
        // The elements of an array, and the components of a vector, all have the same leaves.
        let unit = self.program.types.innermost(ty);
        let leaves: SmallVec<[_; 1]> = self
            .program
            .types
            .numeric(unit)
            .map_or_else(|| self.leaves(unit).into(), |it| smallvec![Leaf::Scalar(it.scalar)]);
        let mut targets = leaves.iter().copied().cycle();
        for part in &mut parts {
            let (part_type, first) = (self.type_of(*part), targets.clone().next());
            let fits = match self.program.types.numeric(part_type) {
                Some(numeric) => (0..numeric.shape.count())
                    .all(|_| matches!(targets.next(), Some(Leaf::Scalar(_)))),
                None if part_type == self.program.types.void => false,
                None => self
                    .leaves(part_type)
                    .into_iter()
                    .all(|it| targets.next().is_some_and(|to| self.leaf_converts(it, to))),
            };
            if !fits {
                let message = format!(
                    "'{}' cannot be this part of '{}'",
                    self.spelled(part_type),
                    self.spelled(ty)
                );
                return self.invalid(self.program[*part].span, message);
            }
            if let (Some(source), Some(Leaf::Scalar(target))) =
                (self.program.types.numeric(part_type), first)
                && (source.shape.count() == 1 || leaves.len() == 1)
            {
                *part = self.with_components(*part, source, Numeric::new(target, source.shape));
            }
        }
        let parts = self.program.expr_lists.extend(parts);
        self.add_value(ExprKind::Construct(parts), ty, span)
    }
}
