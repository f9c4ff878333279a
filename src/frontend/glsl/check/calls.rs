//! Constructors, and calls of the source's own functions.

use super::conversions::{Distance, NoChoice};
use super::types::Opaque;
use super::{Checker, Entity, error};
use crate::frontend::glsl::operation::Operation;
use crate::frontend::hlsl::tree::{ExprId, ExprKind, FunctionId, Parameter, Passing, Use};
use crate::frontend::hlsl::types::{Numeric, Shape, Type, TypeId};
use crate::preprocess::Token;
use crate::{Error, Result, Span};

impl Checker<'_> {
    pub(super) fn construct(
        &mut self,
        ty: TypeId,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<ExprId> {
        let opaque = |argument: ExprId| self.opaque.get(&self.ty(argument)).copied();
        match (self.numeric(ty), self.opaque_in(ty), arguments) {
            (Some(numeric), ..) => self.construct_numeric(ty, numeric, arguments, span),
            (_, Some(Opaque::Sampled { image, .. }), &[texture, sampler])
                if opaque(texture) == Some(Opaque::Image(image))
                    && opaque(sampler) == Some(Opaque::Sampler)
                    && self.opaque.contains_key(&ty) =>
            {
                Ok(self.operate(Operation::Combine, arguments, 0b11, ty, span))
            }
            (_, None, [_, ..]) => self.aggregate(ty, arguments, span),
            _ => Err(self.cannot_make(ty, arguments, span)),
        }
    }

    fn cannot_make(&self, ty: TypeId, arguments: &[ExprId], span: Span) -> Error {
        error(span, format!("{} cannot be made from {}", self.display(ty), self.listed(arguments)))
    }

    pub(super) fn listed(&self, arguments: &[ExprId]) -> String {
        const MOST: usize = 16;
        let types = Vec::from_iter(
            arguments.iter().take(MOST).map(|&argument| self.display(self.ty(argument))),
        );
        format!(
            "({}{})",
            types.join(", ").replace('\'', ""),
            if arguments.len() > MOST { ", …" } else { "" }
        )
    }

    fn construct_numeric(
        &mut self,
        ty: TypeId,
        numeric: Numeric,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<ExprId> {
        let shapes: Option<Vec<_>> =
            arguments.iter().map(|&it| Some(self.numeric(self.ty(it))?.shape)).collect();
        let (wanted, shapes) = (numeric.shape.count() as usize, shapes.unwrap_or_default());
        let total =
            |shapes: &[Shape]| shapes.iter().map(|shape| shape.count() as usize).sum::<usize>();
        // The last argument may have more components than are needed, but no argument is spare.
        let fits = shapes
            .split_last()
            .is_some_and(|(_, before)| total(before) < wanted && wanted <= total(&shapes))
            && !(numeric.shape.is_matrix() && shapes.iter().any(|shape| shape.is_matrix()));
        let parts = Vec::from_iter(
            arguments.iter().map(|&argument| self.with_scalar(argument, numeric.scalar)),
        );
        match shapes[..] {
            [Shape::Scalar | Shape::Matrix { .. }] if numeric.shape.is_matrix() => {
                Ok(self.operate(Operation::Matrix, &parts, 0, ty, span))
            }
            [Shape::Scalar] => Ok(self.add(ExprKind::Convert(parts[0]), ty, span)),
            _ if fits => {
                let parts = self.tree.expr_lists.extend(parts);
                Ok(self.add(ExprKind::Construct(parts), ty, span))
            }
            _ => Err(self.cannot_make(ty, arguments, span)),
        }
    }

    /// A value from one part for each member, element, column or component.
    pub(super) fn aggregate(
        &mut self,
        mut ty: TypeId,
        parts: &[ExprId],
        span: Span,
    ) -> Result<ExprId> {
        if let (Type::Array { element, length }, Some(&first)) =
            (self.tree.types[ty], parts.first())
        {
            let length =
                if length == 0 { u32::try_from(parts.len()).unwrap_or(u32::MAX) } else { length };
            ty = self.tree.types.array(self.sized_like(element, self.ty(first)), length);
        }
        let types: Option<Vec<_>> =
            (0..parts.len()).map(|position| self.part_type(ty, position)).collect();
        let Some(types) = types.filter(|_| self.part_type(ty, parts.len()).is_none()) else {
            return Err(self.cannot_make(ty, parts, span));
        };
        let parts = parts
            .iter()
            .zip(types)
            .map(|(&part, ty)| self.implicit(part, ty))
            .collect::<Result<Vec<_>>>()?;
        let parts = self.tree.expr_lists.extend(parts);
        Ok(self.add(ExprKind::Construct(parts), ty, span))
    }

    /// An exact match among the source's functions comes first, then the built-in ones.
    pub(super) fn call(&mut self, name: Token, arguments: &[ExprId], span: Span) -> Result<ExprId> {
        let (text, overloads) = (
            self.text(name),
            match self.entity(name.symbol) {
                Some(Entity::Functions(overloads)) => overloads.clone(),
                Some(_) => {
                    return Err(error(
                        name.span,
                        format!("'{}' is no function here", self.text(name)),
                    ));
                }
                None => Vec::new(),
            },
        );
        let candidates = Vec::from_iter(overloads.iter().map(|&id| self.parameters(id)));
        let chosen = self.choose(candidates.iter().map(Vec::as_slice), arguments);
        let distances =
            chosen.as_ref().ok().and_then(|&index| self.distances(&candidates[index], arguments));
        let is_exact = distances.is_some_and(|all| all.iter().all(|&it| it == Distance::Exact));
        let built_in = if is_exact { None } else { self.built_in_call(text, arguments, span) };
        let index = match (built_in, chosen) {
            (Some(Ok(call)), _) => return Ok(call),
            (_, Ok(index)) => index,
            (Some(Err(failure)), _) if overloads.is_empty() => return Err(failure),
            (None, _) if overloads.is_empty() => return Err(self.undeclared(name, "function")),
            (_, Err(why)) => {
                let failure = self.no_choice(why, text, arguments, span);
                return Err(overloads.iter().take(8).fold(failure, |it, &id| {
                    it.with_label(self.tree[id].span, "this one is declared")
                }));
            }
        };
        let (function, arguments) = (overloads[index], self.pass(&candidates[index], arguments)?);
        self.uses.push(Use::Function(function));
        let arguments = self.tree.expr_lists.extend(arguments);
        Ok(self.add(
            ExprKind::Call { function, this: None, arguments },
            self.tree[function].result,
            span,
        ))
    }

    pub(super) fn no_choice(
        &self,
        why: NoChoice,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> Error {
        error(
            span,
            match why {
                NoChoice::NoneFits => format!("no '{name}' takes {}", self.listed(arguments)),
                NoChoice::Ambiguous => {
                    format!("several of '{name}' take {} equally well", self.listed(arguments))
                }
            },
        )
    }

    fn parameters(&self, function: FunctionId) -> Vec<Parameter> {
        let variables = self.tree[function].parameters.iter().map(|&id| &self.tree[id]);
        variables
            .map(|variable| Parameter { ty: variable.ty, passing: variable.passing() })
            .collect()
    }

    /// Converts the inputs, and checks the outputs.
    pub(super) fn pass(
        &mut self,
        parameters: &[Parameter],
        arguments: &[ExprId],
    ) -> Result<Vec<ExprId>> {
        let passed = parameters.iter().zip(arguments).map(|(parameter, &argument)| match parameter
            .passing
        {
            Passing::In => self.implicit(argument, parameter.ty),
            Passing::Out | Passing::InOut => self.mark_assigned(argument).map(|()| argument),
            Passing::Reference => Ok(argument),
        });
        passed.collect()
    }

    /// Calls an operation that has these parameters. It takes all but its inputs as places.
    pub(super) fn operation_call(
        &mut self,
        operation: Operation,
        parameters: &[Parameter],
        arguments: &[ExprId],
        result: TypeId,
        span: Span,
    ) -> Result<ExprId> {
        let arguments = self.pass(parameters, arguments)?;
        let places = parameters
            .iter()
            .rfold(0, |bits, parameter| bits << 1 | u32::from(parameter.passing != Passing::In));
        Ok(self.operate(operation, &arguments, places, result, span))
    }
}
