//! Evaluates one expression, whose operands have been evaluated.

use naga::{
    DerivativeAxis, DerivativeControl, Expression, RelationalFunction, Statement, UnaryOperator,
};

use super::{Node, Operand, Translator, misplaced, uint};
use crate::Result;
use crate::builder::high::{Expr, Intrinsic};
use crate::frontend::vulkan::{math, unsupported};
use crate::frontend::wgsl::locate;
use crate::frontend::wgsl::types;

impl Translator<'_> {
    /// `next` is the statement after the one that emits it.
    pub(super) fn emit(&self, node: Node, next: Option<&Statement>) -> Result<()> {
        let expressions = &self.frame.function.expressions;
        self.f.set_location(locate(expressions.get_span(node)));
        let operand = match expressions[node] {
            Expression::Access { base, index } => self.access(base, index),
            Expression::AccessIndex { base, index } => {
                self.operand(base).and_then(|whole| self.part(whole, uint(index), false))
            }
            Expression::FunctionArgument(_)
            | Expression::GlobalVariable(_)
            | Expression::LocalVariable(_) => self.operand(node),
            Expression::Load { pointer } if self.is_copied_by(node, next) => {
                self.place(pointer).map(|place| Operand::Value(place.into()))
            }
            _ => self.evaluate(node).map(Operand::Value),
        };
        self.define(node, operand.map_err(|error| error.at(locate(expressions.get_span(node))))?);
        Ok(())
    }

    fn evaluate(&self, node: Node) -> Result<Expr> {
        let f = &self.f;
        let expression = &self.frame.function.expressions[node];
        Ok(match *expression {
            Expression::Compose { ty, ref components } => {
                let parts: Result<Vec<_>> =
                    components.iter().map(|&part| self.value(part)).collect();
                f.construct(&self.cx.types.data(ty)?, parts?)
            }
            Expression::Splat { size, value } => {
                f.vector(&[self.value(value)?; 4][..size as usize])
            }
            Expression::Swizzle { size, vector, pattern } => {
                let pattern = pattern.map(|component| component.index());
                f.shuffle(self.value(vector)?, &pattern[..size as usize])
            }
            Expression::Load { pointer } => self.load(pointer)?,
            Expression::ArrayLength(array) => f.array_length(self.place(array)?),
            Expression::Unary { op: UnaryOperator::Negate, expr } => f.neg(self.value(expr)?),
            Expression::Unary { expr, .. } => f.not(self.value(expr)?),
            Expression::Binary { op, left, right } => self.binary(op, left, right)?,
            Expression::Select { condition, accept, reject } => {
                f.select(self.value(condition)?, self.value(accept)?, self.value(reject)?)
            }
            Expression::As { expr, target } => {
                math::convert(f, self.value(expr)?, types::scalar(target)?)
            }
            Expression::Bitcast { expr, .. } => f.bitcast(self.value(expr)?, self.scalar_of(node)?),
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let nodes = [Some(arg), arg1, arg2, arg3].into_iter().flatten();
                let arguments: Result<Vec<_>> = nodes.map(|node| self.value(node)).collect();
                self.math(fun, &arguments?, self.scalar_of(arg)?)?
            }
            Expression::Relational { fun, argument } => {
                let intrinsic = match fun {
                    RelationalFunction::All => Intrinsic::All,
                    RelationalFunction::Any => Intrinsic::Any,
                    RelationalFunction::IsNan => Intrinsic::IsNan,
                    RelationalFunction::IsInf => Intrinsic::IsInf,
                };
                f.intrinsic(intrinsic, [self.value(argument)?])
            }
            Expression::Derivative { axis, ctrl, expr } => {
                self.derivative(axis, ctrl, self.value(expr)?)
            }
            Expression::ImageSample { .. } => self.sample(expression)?,
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.load_texel(image, coordinate, array_index, sample, level)?
            }
            Expression::ImageQuery { image, query } => self.query_image(image, query)?,
            Expression::RayQueryGetIntersection { query, committed } => {
                self.intersection(query, committed)?
            }
            Expression::RayQueryVertexPositions { .. } => {
                return Err(unsupported("a query for the vertex positions of a hit"));
            }
            Expression::HitObjectQuery { .. } => return Err(unsupported("a hit object")),
            Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
                return Err(unsupported("a cooperative matrix"));
            }
            Expression::Literal(_)
            | Expression::Constant(_)
            | Expression::Override(_)
            | Expression::ZeroValue(_) => self.local_constant(node)?,
            _ => return Err(misplaced("the result of a statement")),
        })
    }

    fn derivative(&self, axis: DerivativeAxis, control: DerivativeControl, of: Expr) -> Expr {
        let f = &self.f;
        let [across, down] = match control {
            DerivativeControl::Fine => [Intrinsic::DdxFine, Intrinsic::DdyFine],
            _ => [Intrinsic::DdxCoarse, Intrinsic::DdyCoarse],
        };
        let magnitude = |along| f.intrinsic(Intrinsic::Abs, [f.intrinsic(along, [of])]);
        match axis {
            DerivativeAxis::X => f.intrinsic(across, [of]),
            DerivativeAxis::Y => f.intrinsic(down, [of]),
            DerivativeAxis::Width => f.add(magnitude(across), magnitude(down)),
        }
    }
}
