//! Evaluates the arguments of attributes, and reads those of statements.

use super::Checker;
use super::scopes::Wanted;
use crate::builder::high::{BranchHint, LoopHint};
use crate::frontend::hlsl::syntax;
use crate::frontend::hlsl::tree::{self, Attribute, AttributeArgument};
use crate::support::arena::List;

impl Checker<'_> {
    #[inline]
    pub(super) fn attributes(&mut self, attributes: List<syntax::Attribute>) -> Vec<Attribute> {
        if attributes.is_empty() { Vec::new() } else { self.evaluated(attributes) }
    }

    fn evaluated(&mut self, attributes: List<syntax::Attribute>) -> Vec<Attribute> {
        let syntax = self.syntax;
        let checked = syntax[attributes].iter().map(|attribute| {
            let arguments = syntax[attribute.arguments].iter();
            let arguments =
                arguments.map(|&it| (self.attribute_argument(it), syntax[it].span)).collect();
            Attribute {
                name: self.text(attribute.name).to_ascii_lowercase(),
                span: attribute.span,
                arguments,
            }
        });
        checked.collect()
    }

    fn attribute_argument(&mut self, argument: syntax::ExprId) -> AttributeArgument {
        if let Some(path) = self.syntax.as_path(argument)
            && !path.is_qualified()
            && self.find(None, path.last.name, Wanted::Any).is_none()
        {
            return AttributeArgument::Name(path.last.name);
        }
        let expr = self.expr(argument);
        match (self.program[expr].kind, self.constant(expr)) {
            (tree::ExprKind::String(text), _) => AttributeArgument::String(self.text(text).into()),
            (_, Some(number)) => AttributeArgument::Number(number),
            _ => AttributeArgument::Expr(expr),
        }
    }

    pub(super) fn loop_hint(&mut self, attributes: List<syntax::Attribute>) -> LoopHint {
        let mut hint = LoopHint::None;
        for Attribute { name, span, arguments } in self.attributes(attributes) {
            let new = match (name.as_str(), &arguments[..]) {
                ("loop", _) => LoopHint::DontUnroll,
                ("fastopt", _) if hint == LoopHint::None => LoopHint::FastOpt,
                ("unroll", []) => LoopHint::Unroll(None),
                ("unroll", [(count, _), ..]) => {
                    let count = match count {
                        // DXC takes a fraction for no count.
                        AttributeArgument::Number(it) => Some(it.integer().unwrap_or(0)),
                        _ => None,
                    };
                    match count.and_then(|count| u32::try_from(count).ok()) {
                        Some(count) => LoopHint::Unroll((count > 0).then_some(count)),
                        None => {
                            self.error(
                                span,
                                "the count of [unroll] must be a constant that is not negative",
                            );
                            continue;
                        }
                    }
                }
                _ => continue,
            };
            use LoopHint::{DontUnroll, Unroll};
            if let (Unroll(_), DontUnroll) | (DontUnroll, Unroll(_)) = (hint, new) {
                self.error(span, "[loop] and [unroll] cannot be used together");
            }
            hint = new;
        }
        hint
    }

    pub(super) fn branch_hint(&mut self, attributes: List<syntax::Attribute>) -> BranchHint {
        let mut hint = BranchHint::None;
        for Attribute { name, span, .. } in self.attributes(attributes) {
            let new = match name.as_str() {
                "branch" => BranchHint::Branch,
                "flatten" => BranchHint::Flatten,
                "forcecase" if hint == BranchHint::None => BranchHint::ForceCase,
                _ => continue,
            };
            if let (BranchHint::Branch, BranchHint::Flatten)
            | (BranchHint::Flatten, BranchHint::Branch) = (hint, new)
            {
                self.error(span, "[branch] and [flatten] cannot be used together");
            }
            hint = new;
        }
        hint
    }
}
