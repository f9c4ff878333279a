//! Calls of built-in functions: the choice of a form from `function_table`, and folding.

use spirv::{GlslStd450Op as Std, Op};

use super::Checker;
use super::conversions::NoChoice;
use super::function_table::{Meaning, rows};
use super::types::Opaque;
use crate::frontend::glsl::operation::Operation::{self, Core, Standard};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{ExprId, ExprKind, Parameter, Passing};
use crate::frontend::hlsl::types::Scalar::{self, Bool, F16, F32, F64, I32, U32, U64};
use crate::frontend::hlsl::types::{Shape, TypeId};
use crate::frontend::hlsl::{HlslVersion, intrinsics};
use crate::frontend::vulkan::math;
use crate::ir::with_canonical_nan;
use crate::{Result, Span};

/// A form, for one scalar type and one size.
struct Candidate {
    scalar: Scalar,
    form: &'static str,
    parameters: Vec<Parameter>,
    result: TypeId,
    meaning: Meaning,
}

impl Checker<'_> {
    /// `None` if no built-in function has the name.
    pub(super) fn built_in_call(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Result<ExprId>> {
        let Some(rows) = rows(name) else {
            return self
                .other_call(name, arguments, span)
                .or_else(|| self.ray_call(name, arguments, span))
                .or_else(|| self.image_call(name, arguments, span));
        };
        let mut candidates = Vec::new();
        for (scalars, form, meaning) in rows {
            candidates.extend(
                scalars
                    .iter()
                    .filter_map(|&scalar| self.candidate(scalar, form, meaning, arguments)),
            );
        }
        Some(match self.choose(candidates.iter().map(|it| it.parameters.as_slice()), arguments) {
            Ok(index) => self.apply(&candidates[index], arguments, span),
            Err(why) => Err(self.no_choice(why, name, arguments, span)),
        })
    }

    fn candidate(
        &mut self,
        scalar: Scalar,
        form: &'static str,
        meaning: Meaning,
        arguments: &[ExprId],
    ) -> Option<Candidate> {
        let (result, words) = form.split_once(':')?;
        let is_sized = |word: &str| {
            matches!(
                word.trim_start_matches(['>', '&', '@']),
                "T" | "V" | "B" | "I" | "U" | "F" | "D" | "H"
            )
        };
        let sized = words.split_whitespace().zip(arguments).find(|(word, _)| is_sized(word));
        let size = sized
            .and_then(|(_, &argument)| self.numeric(self.ty(argument)))
            .map_or(1, |it| it.shape.count().min(4));
        let mut ty = |word: &str| {
            let (scalar, size) = match word {
                "V" if size == 1 => return None,
                "T" | "V" => (scalar, size),
                "s" | "S" => (scalar, 1),
                "B" => (Bool, size),
                "I" => (I32, size),
                "U" => (U32, size),
                "F" => (F32, size),
                "D" => (F64, size),
                "H" => (F16, size),
                "query" => return self.opaque_type(Opaque::RayQuery),
                "scene" => return self.opaque_type(Opaque::AccelerationStructure),
                _ => return Some(self.spelled(word)),
            };
            Some(self.tree.types.vector(scalar, size))
        };
        let result = ty(result)?;
        let parameters = words.split_whitespace().map(|word| {
            let marks = [('>', Passing::Out), ('&', Passing::InOut), ('@', Passing::Reference)];
            let marked = marks
                .into_iter()
                .find_map(|(mark, passing)| Some((word.strip_prefix(mark)?, passing)));
            let (word, passing) = marked.unwrap_or((word, Passing::In));
            Some(Parameter { ty: ty(word)?, passing })
        });
        Some(Candidate {
            scalar,
            form,
            parameters: parameters.collect::<Option<_>>()?,
            result,
            meaning,
        })
    }

    fn apply(&mut self, candidate: &Candidate, arguments: &[ExprId], span: Span) -> Result<ExprId> {
        let &Candidate { scalar, form, result, meaning, .. } = candidate;
        if self.numeric(result).is_some_and(|numeric| numeric.scalar.bits() == 16) {
            self.interface.needs.require_16_bit_types(span);
        }
        let (mut parameters, mut arguments) =
            (candidate.parameters.clone(), self.pass(&candidate.parameters, arguments)?);
        for (position, _) in
            form.split_whitespace().skip(1).enumerate().filter(|(_, word)| *word == "S")
        {
            (arguments[position], parameters[position].ty) =
                (self.convert(arguments[position], result), result);
        }
        let operation = match meaning {
            Meaning::Operator(op) => {
                return Ok(self.add(
                    ExprKind::Binary(op, arguments[0], arguments[1]),
                    result,
                    span,
                ));
            }
            Meaning::Is(operation) => operation,
            Meaning::ByType([float, signed, unsigned, boolean], operation) => {
                operation(match scalar {
                    Bool => boolean,
                    _ if scalar.is_float() => float,
                    _ if scalar.is_unsigned() => unsigned,
                    _ => signed,
                })
            }
        };
        let constants: Option<Vec<_>> =
            arguments.iter().map(|&argument| self.tree.constant(argument)).collect();
        let folded = constants.filter(|_| scalar != U64).and_then(|it| fold(operation, &it));
        match folded.and_then(|number| number.converted(scalar, scalar)) {
            Some(number) => Ok(self.add(ExprKind::Constant(number), result, span)),
            None => self.operation_call(operation, &parameters, &arguments, result, span),
        }
    }

    /// The functions of matrices, and those that take any type.
    fn other_call(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Result<ExprId>> {
        if let ("nonuniformEXT", &[value]) = (name, arguments) {
            let (ty, places) = (self.ty(value), self.opaque_in(self.ty(value)).is_some().into());
            return Some(Ok(match self.numeric(ty).is_some() || places != 0 {
                true => self.operate(Operation::NonUniform, arguments, places, ty, span),
                false => value,
            }));
        }
        if !matches!(
            name,
            "matrixCompMult" | "outerProduct" | "transpose" | "determinant" | "inverse"
        ) {
            return None;
        }
        let numerics: Option<Vec<_>> =
            arguments.iter().map(|&argument| self.numeric(self.ty(argument))).collect();
        let numerics = numerics.unwrap_or_default();
        let scalar = numerics
            .iter()
            .try_fold(F16, |all, it| super::conversions::common_scalar(all, it.scalar));
        let (shape, operation) =
            match (name, &Vec::from_iter(numerics.iter().map(|it| it.shape))[..], scalar) {
                ("matrixCompMult", &[shape, other], Some(_))
                    if shape.is_matrix() && shape == other =>
                {
                    (shape, Core(Op::FMul))
                }
                ("outerProduct", &[Shape::Vector(columns), Shape::Vector(rows)], Some(_)) => {
                    (Shape::Matrix { rows, columns }, Core(Op::OuterProduct))
                }
                ("transpose", &[Shape::Matrix { rows, columns }], _) => {
                    (Shape::Matrix { rows: columns, columns: rows }, Core(Op::Transpose))
                }
                ("determinant", &[Shape::Matrix { rows, columns }], _) if rows == columns => {
                    (Shape::Scalar, Standard(Std::Determinant))
                }
                ("inverse", &[shape @ Shape::Matrix { rows, columns }], _) if rows == columns => {
                    (shape, Standard(Std::MatrixInverse))
                }
                _ => return Some(Err(self.no_choice(NoChoice::NoneFits, name, arguments, span))),
            };
        let scalar = scalar.unwrap_or(F32);
        let arguments =
            Vec::from_iter(arguments.iter().map(|&argument| self.with_scalar(argument, scalar)));
        let result = self.tree.types.shaped(scalar, shape);
        Some(Ok(self.operate(operation, &arguments, 0, result, span)))
    }
}

/// The functions of scalars that lengths and other constant integers are computed with. The builder
/// folds the rest.
fn fold(operation: Operation, arguments: &[Number]) -> Option<Number> {
    use Number::{Float, Integer};
    use Std::*;
    let float = |result| Some(Float(with_canonical_nan(result)));
    // Of 0 and -0 GLSL takes the first. HLSL's table does not, and `f64::min` leaves it to the host.
    let min = |x: f64, y: f64| if y < x || x.is_nan() { y } else { x };
    let max = |x: f64, y: f64| if x < y || x.is_nan() { y } else { x };
    match (operation, arguments) {
        (Core(Op::FMod), &[Float(x), Float(y)]) => float(x - y * (x / y).floor()),
        (Standard(FMin), &[Float(x), Float(y)]) => float(min(x, y)),
        (Standard(FMax), &[Float(x), Float(y)]) => float(max(x, y)),
        (Standard(FClamp), &[Float(x), Float(least), Float(most)]) => {
            float(min(max(x, least), most))
        }
        (Standard(FSign), &[Integer(x)]) => Some(Integer(x.signum())),
        (
            Standard(
                function @ (FAbs | FMin | FMax | FClamp | Floor | Ceil | Trunc | RoundEven | Sqrt
                | Pow | Exp | Exp2 | Log | Log2 | Sin | Cos | Radians),
            ),
            _,
        ) => intrinsics::fold::math(math::intrinsic(function)?, arguments, HlslVersion::V2021),
        _ => None,
    }
}
