//! Which types convert to which, and the choice among overloads that follows from it.

use spirv::Op;

use super::{Checker, error};
use crate::Result;
use crate::frontend::glsl::operation::Operation;
use crate::frontend::hlsl::tree::{Effects, ExprId, ExprKind, Parameter, Passing};
use crate::frontend::hlsl::types::{Scalar, TypeId};

/// How far an implicit conversion goes. The nearer is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    Exact,
    Promotion,
    Conversion,
    ToDouble,
}

fn distance(from: Scalar, to: Scalar) -> Option<Distance> {
    use Scalar::{Bool, F16, F32, F64, I16, I32, U16, U32};
    let is_allowed = match (from.is_float(), to.is_float()) {
        _ if from == to => return Some(Distance::Exact),
        _ if from == Bool || to == Bool => false,
        (true, false) => false,
        (_, true) => from.bits() <= to.bits(),
        (false, false) => from.bits() < to.bits() || from.bits() == to.bits() && to.is_unsigned(),
    };
    is_allowed.then_some(match (from, to) {
        (F32, F64) | (F16, F32) | (I16, I32) | (U16, U32) => Distance::Promotion,
        (_, F64) => Distance::ToDouble,
        _ => Distance::Conversion,
    })
}

/// The type that an operator works in, for operands of these two.
pub(super) fn common_scalar(left: Scalar, right: Scalar) -> Option<Scalar> {
    let candidates = [left, right, Scalar::F32, Scalar::F64];
    candidates.into_iter().find(|&to| distance(left, to).is_some() && distance(right, to).is_some())
}

/// Why no overload was chosen.
pub(super) enum NoChoice {
    NoneFits,
    Ambiguous,
}

impl Checker<'_> {
    fn distance(&self, from: TypeId, to: TypeId) -> Option<Distance> {
        match (self.numeric(from), self.numeric(to)) {
            _ if from == to => Some(Distance::Exact),
            (Some(from), Some(to)) if from.shape == to.shape => distance(from.scalar, to.scalar),
            _ => None,
        }
    }

    pub(super) fn implicit(&mut self, expr: ExprId, to: TypeId) -> Result<ExprId> {
        let (from, span) = (self.ty(expr), self.tree[expr].span);
        match self.distance(from, to) {
            _ if self.is_unsized(from) && self.opaque_in(from).is_none() => {
                Err(error(span, "an array without a length is no value"))
            }
            Some(_) => Ok(self.convert(expr, to)),
            None => Err(error(
                span,
                format!("expected {}, found {}", self.display(to), self.display(from)),
            )),
        }
    }

    /// Converts each component, or a scalar to all of them.
    pub(super) fn convert(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        let node = self.tree[expr];
        match self.numeric(node.ty).zip(self.numeric(to)) {
            _ if node.ty == to => expr,
            // SPIR-V's conversion keeps a float within the integer's range.
            Some((from, target))
                if from.scalar.is_float()
                    && target.scalar.is_integer()
                    && node.effects != Effects::Constant =>
            {
                let op =
                    if target.scalar.is_unsigned() { Op::ConvertFToU } else { Op::ConvertFToS };
                let same_shape = self.tree.types.shaped(target.scalar, from.shape);
                let converted =
                    self.operate(Operation::Core(op), &[expr], 0, same_shape, node.span);
                self.convert(converted, to)
            }
            _ => self.add(ExprKind::Convert(expr), to, node.span),
        }
    }

    /// The same shape with other components.
    pub(super) fn with_scalar(&mut self, expr: ExprId, scalar: Scalar) -> ExprId {
        let Some(numeric) = self.numeric(self.ty(expr)) else { return expr };
        let to = self.tree.types.shaped(scalar, numeric.shape);
        self.convert(expr, to)
    }

    pub(super) fn distances(
        &self,
        parameters: &[Parameter],
        arguments: &[ExprId],
    ) -> Option<Vec<Distance>> {
        let each = parameters.iter().zip(arguments).map(|(parameter, &argument)| {
            match parameter.passing {
                Passing::In => self.distance(self.ty(argument), parameter.ty),
                Passing::Out => self.distance(parameter.ty, self.ty(argument)),
                Passing::InOut | Passing::Reference => {
                    (parameter.ty == self.ty(argument)).then_some(Distance::Exact)
                }
            }
        });
        each.collect::<Option<_>>().filter(|_| parameters.len() == arguments.len())
    }

    /// The index of the candidate that fits no argument worse than any other does.
    pub(super) fn choose<'p>(
        &self,
        candidates: impl Iterator<Item = &'p [Parameter]>,
        arguments: &[ExprId],
    ) -> std::result::Result<usize, NoChoice> {
        let fitting = Vec::from_iter(
            candidates
                .enumerate()
                .filter_map(|(index, it)| Some((index, self.distances(it, arguments)?))),
        );
        let (index, best) = fitting
            .iter()
            .min_by(|first, second| first.1.cmp(&second.1))
            .ok_or(NoChoice::NoneFits)?;
        let is_beaten = |(other, distances): &(usize, Vec<Distance>)| {
            other == index
                || distances != best
                    && best.iter().zip(distances).all(|(best, other)| best <= other)
        };
        if fitting.iter().all(is_beaten) { Ok(*index) } else { Err(NoChoice::Ambiguous) }
    }
}
