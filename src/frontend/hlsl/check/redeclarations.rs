//! Tells whether two function templates are one, declared twice.
//!
//! Their types mean nothing until they have arguments, so they are compared as they are written,
//! but for the names of the parameters.

use super::deduction::parameter_types;
use crate::frontend::hlsl::syntax::{
    BaseType, Declaration, ExprId, ExprKind, ParameterKind, Path, Segment, Syntax, Template,
    TemplateArgument, TypeName,
};
use crate::support::arena::List;

struct Comparison<'s> {
    syntax: &'s Syntax,
    templates: [&'s Template; 2],
    /// The parts that are still to be compared.
    waiting: Vec<[TemplateArgument; 2]>,
}

pub(super) fn is_redeclaration(syntax: &Syntax, templates: [&Template; 2]) -> bool {
    let [Declaration::Function(first), Declaration::Function(second)] =
        templates.map(|it| &it.declaration)
    else {
        return false;
    };
    let signatures = [first, second].map(|function| {
        let types = parameter_types(&syntax[function.parameters]);
        Vec::from_iter(types.chain([TemplateArgument::Type(function.result)]))
    });
    let mut comparison = Comparison { syntax, templates, waiting: Vec::new() };
    let mut is_same = first.is_const == second.is_const
        && comparison.template_parameters()
        && comparison.push(&signatures[0], &signatures[1]);
    while let Some(pair) = comparison.waiting.pop().filter(|_| is_same) {
        is_same = match pair {
            [TemplateArgument::Type(first), TemplateArgument::Type(second)] => {
                comparison.types(first, second)
            }
            [TemplateArgument::Value(first), TemplateArgument::Value(second)] => {
                comparison.values(first, second)
            }
            _ => false,
        };
    }
    is_same
}

impl Comparison<'_> {
    fn push(&mut self, first: &[TemplateArgument], second: &[TemplateArgument]) -> bool {
        self.waiting.extend(first.iter().zip(second).map(|(&first, &second)| [first, second]));
        first.len() == second.len()
    }

    fn push_values(&mut self, first: ExprId, second: ExprId) -> bool {
        self.push(&[TemplateArgument::Value(first)], &[TemplateArgument::Value(second)])
    }

    fn template_parameters(&mut self) -> bool {
        let [first, second] = self.templates.map(|it| &it.parameters);
        first.len() == second.len()
            && first.iter().zip(second).all(|(first, second)| match (first.kind, second.kind) {
                (ParameterKind::Value(first), ParameterKind::Value(second)) => {
                    let named = |specifier| TypeName { specifier, dimensions: List::EMPTY };
                    self.types(named(first), named(second))
                }
                (first, second) => first == second,
            })
    }

    fn types(&mut self, first: TypeName, second: TypeName) -> bool {
        let syntax = self.syntax;
        let (lengths, others) = (&syntax[first.dimensions], &syntax[second.dimensions]);
        let (BaseType::Named(first), BaseType::Named(second)) =
            (&syntax[first.specifier].base, &syntax[second.specifier].base)
        else {
            return false;
        };
        lengths.len() == others.len()
            && lengths.iter().zip(others).all(|pair| match pair {
                (&Some(first), &Some(second)) => self.push_values(first, second),
                (first, second) => first == second,
            })
            && self.paths(*first, *second)
    }

    fn values(&mut self, first: ExprId, second: ExprId) -> bool {
        use ExprKind::*;
        let syntax = self.syntax;
        match (syntax[first].kind, syntax[second].kind) {
            (Literal(first), Literal(second)) => first == second,
            (Name(_), Name(_)) => {
                let paths = syntax.as_path(first).zip(syntax.as_path(second));
                paths.is_some_and(|(first, second)| self.paths(first, second))
            }
            (Prefix(op, first), Prefix(other, second)) => {
                op == other && self.push_values(first, second)
            }
            (Infix(op, a, b), Infix(other, c, d)) => {
                op == other && self.push_values(a, c) && self.push_values(b, d)
            }
            (SizeOf(first), SizeOf(second)) => self.push(&[first], &[second]),
            _ => false,
        }
    }

    fn paths(&mut self, first: Path, second: Path) -> bool {
        let syntax = self.syntax;
        let segments = |path: Path| syntax[path.qualifiers].iter().copied().chain([path.last]);
        first.qualifiers.len() == second.qualifiers.len()
            && segments(first).zip(segments(second)).all(|pair| self.segments(pair.into()))
    }

    fn segments(&mut self, segments: [Segment; 2]) -> bool {
        let [first, second] = [0, 1].map(|side| {
            let (name, parameters) = (segments[side].name, &self.templates[side].parameters);
            parameters.iter().position(|it| it.name.name == name).ok_or(name)
        });
        let syntax = self.syntax;
        let [arguments, others] = segments.map(|it| &syntax[it.arguments.unwrap_or_default()]);
        first == second && self.push(arguments, others)
    }
}
