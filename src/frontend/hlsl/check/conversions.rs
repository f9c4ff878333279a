//! Which types convert to which, with and without a cast.

use super::{Checker, error};
use crate::Span;
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{BinaryOp, ExprId, ExprKind};
use crate::frontend::hlsl::types::{Leaf, Numeric, ObjectKind, Scalar, Shape, Type, TypeId};
use crate::info::ResourceClass;
use crate::support::limits::data::VALUE_SCALARS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conversion {
    Identity,
    Numeric(Numeric, Numeric),
    /// From a struct to the base that is so many steps away.
    Base(usize),
    /// From a `ConstantBuffer` to its struct.
    Contents,
    /// Leaf by leaf, from a descriptor, or to `void`.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Implicit,
    Cast,
}

impl Checker<'_> {
    pub(super) fn conversion(&self, from: TypeId, to: TypeId, mode: Mode) -> Option<Conversion> {
        let types = &self.program.types;
        let is_scoped =
            |ty: TypeId| matches!(types[ty], Type::Enum(id) if types.enums[id].is_scoped);
        if types.same(from, to) {
            return Some(Conversion::Identity);
        }
        if let (Some(source), Some(target)) = (types.numeric(from), types.numeric(to)) {
            let needs_cast = matches!(types[to], Type::Enum(_)) || is_scoped(from);
            let is_allowed =
                source.shape.converts_to(target.shape) && (mode == Mode::Cast || !needs_cast);
            return is_allowed.then_some(Conversion::Numeric(source, target));
        }
        match (types[from], types[to]) {
            (_, Type::Void) => (mode == Mode::Cast).then_some(Conversion::Other),
            (Type::Object(source), Type::Object(target)) => {
                let is_sampler = target.kind.class()? == ResourceClass::Sampler;
                (source.kind == ObjectKind::Descriptor { is_sampler }).then_some(Conversion::Other)
            }
            (Type::Object(_), Type::Record(_)) if self.buffer_struct(from).is_some() => {
                types.base_distance(self.buffer_struct(from)?, to).map(|_| Conversion::Contents)
            }
            // An array of resources without a length stands for any array of them.
            (
                Type::Array { element: source, length: given },
                Type::Array { element: target, length: wanted },
            ) if given == 0 || wanted == 0 => (types.same(source, target)
                && types.has_objects(target))
            .then_some(Conversion::Identity),
            _ => match types.base_distance(from, to) {
                Some(steps) => Some(Conversion::Base(steps)),
                None => self.converts_by_leaves(from, to, mode).then_some(Conversion::Other),
            },
        }
    }

    fn converts_by_leaves(&self, from: TypeId, to: TypeId, mode: Mode) -> bool {
        let types = &self.program.types;
        let (source_count, target_count) = (types.leaf_count(from), types.leaf_count(to));
        let is_named = |ty| types.record(ty).is_some_and(|record| !record.name.is_empty());
        let fits = match mode {
            _ if from == types.void || !types.is_aggregate(from) && !types.is_aggregate(to) => {
                false
            }
            Mode::Cast if source_count == 1 && types.numeric(from).is_some() => {
                return !types.has_objects(to);
            }
            Mode::Cast => source_count >= target_count,
            Mode::Implicit => {
                let has_struct =
                    is_named(to) || types.record(from).is_some() && types.record(to).is_none();
                source_count == target_count
                    && types.is_aggregate(from) == types.is_aggregate(to)
                    && (self.options.version < HlslVersion::V2021 || !has_struct)
            }
        };
        if !fits || VALUE_SCALARS.check(source_count).is_err() {
            return false;
        }
        let [source, target] = [from, to].map(|ty| self.leaves(ty));
        source.iter().zip(&target).all(|(&source, &target)| match (source, target) {
            (Leaf::Scalar(source), Leaf::Scalar(target)) => {
                mode == Mode::Cast || source.lowered() == target.lowered()
            }
            _ => self.leaf_converts(source, target),
        })
    }

    pub(super) fn leaves(&self, ty: TypeId) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.program.types.leaves(ty, &mut leaves);
        leaves
    }

    pub(super) fn leaf_converts(&self, from: Leaf, to: Leaf) -> bool {
        match (from, to) {
            (Leaf::Scalar(_), Leaf::Scalar(_)) => true,
            (Leaf::Object(from), Leaf::Object(to)) => {
                self.is_error(from)
                    || self.is_error(to)
                    || self.conversion(from, to, Mode::Implicit).is_some()
            }
            _ => false,
        }
    }

    /// An implicit conversion.
    pub(super) fn convert(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        match self.type_of(expr) == to {
            true => expr,
            false => self.converted(expr, to, Mode::Implicit, self.program[expr].span),
        }
    }

    /// An operator's right operand. DXC shortens the count of a shift without a warning.
    pub(super) fn convert_right(&mut self, op: BinaryOp, expr: ExprId, to: TypeId) -> ExprId {
        match op.is_shift() && self.conversion(self.type_of(expr), to, Mode::Implicit).is_some() {
            true => self.converted(expr, to, Mode::Cast, self.program[expr].span),
            false => self.convert(expr, to),
        }
    }

    pub(super) fn cast(&mut self, expr: ExprId, to: TypeId, span: Span) -> ExprId {
        let expr = if self.program.types.object(to).is_none() { self.contents(expr) } else { expr };
        if let Some(components) = self.leading_components(expr, to) {
            return components;
        }
        match to == self.program.types.void || self.require_complete(to, span) {
            true => self.converted(expr, to, Mode::Cast, span),
            false => self.error_expr(span),
        }
    }

    fn converted(&mut self, mut expr: ExprId, to: TypeId, mode: Mode, span: Span) -> ExprId {
        let from = self.type_of(expr);
        if self.is_error(from) || self.is_error(to) {
            return self.error_expr(span);
        }
        match self.conversion(from, to, mode) {
            Some(Conversion::Identity) => return expr,
            Some(Conversion::Base(_) | Conversion::Contents) => {
                let derived = self.contents(expr);
                return self.base_part(derived, to);
            }
            Some(Conversion::Numeric(source, target)) => {
                if mode == Mode::Implicit && target.shape.count() < source.shape.count() {
                    let message = format!(
                        "implicit truncation of '{}' to '{}'",
                        self.spelled(from),
                        self.spelled(to)
                    );
                    self.warn("conversion", span, message);
                }
                expr = self.with_components(expr, source, target);
                if self.type_of(expr) == to {
                    return expr;
                }
                if let (kind @ ExprKind::Constant(_), Shape::Scalar) =
                    (self.program[expr].kind, target.shape)
                    && self
                        .program
                        .types
                        .numeric(self.type_of(expr))
                        .is_some_and(|it| it.scalar == target.scalar)
                {
                    return self.add_value(kind, to, span);
                }
            }
            Some(Conversion::Other) => expr = self.with_whole_literal(expr, to),
            None => {
                let mut diagnostic = error(
                    span,
                    format!("cannot convert '{}' to '{}'", self.spelled(from), self.spelled(to)),
                );
                if mode == Mode::Implicit && self.conversion(from, to, Mode::Cast).is_some() {
                    diagnostic =
                        diagnostic.with_help(format!("cast it with ({})", self.spelled(to)));
                } else if let Some(ObjectKind::Descriptor { .. }) = self.object_kind(from) {
                    diagnostic = diagnostic.with_help(
                        "take a sampler from SamplerDescriptorHeap, and any other resource from \
                         ResourceDescriptorHeap",
                    );
                }
                self.report(diagnostic);
                return self.error_expr(span);
            }
        }
        self.add_value(ExprKind::Convert(expr), to, span)
    }

    /// Converts the components now if they are constants or literals. The shape stays.
    pub(super) fn with_components(
        &mut self,
        expr: ExprId,
        source: Numeric,
        target: Numeric,
    ) -> ExprId {
        if let ExprKind::Constant(number) = self.program[expr].kind {
            let Some(number) = number.converted(source.scalar, target.scalar) else { return expr };
            let ty = self.program.types.scalar(target.scalar);
            return self.add_value(ExprKind::Constant(number), ty, self.program[expr].span);
        }
        if source.scalar.is_literal() && !target.scalar.is_literal() {
            self.settle_literals(expr, target.scalar);
        }
        expr
    }

    /// A literal that fills leaves of several types keeps all its bits until each has its own.
    fn with_whole_literal(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        let source =
            self.program.types.numeric(self.type_of(expr)).filter(|it| it.scalar.is_literal());
        let (Some(source), ExprKind::Constant(number)) = (source, self.program[expr].kind) else {
            return expr;
        };
        let scalar = match number {
            _ if to == self.program.types.void
                || number.converted(source.scalar, source.scalar.concrete()) == Some(number) =>
            {
                source.scalar.concrete()
            }
            Number::Integer(_) => Scalar::I64,
            Number::Float(_) => Scalar::F64,
        };
        self.with_components(expr, source, Numeric::new(scalar, Shape::Scalar))
    }
}
