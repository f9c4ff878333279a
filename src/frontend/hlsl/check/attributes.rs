//! Evaluates the arguments of attributes, and reads those of statements.

use super::Checker;
use super::scopes::{Entity, Wanted};
use crate::builder::high::{BranchHint, LoopHint};
use crate::frontend::hlsl::interface::attribute_name;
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
            let name = attribute_name(self.text(attribute.name));
            Attribute { name, span: attribute.span, arguments }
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
        // Of two counts, the first is taken.
        for attribute in self.syntax[attributes].iter().rev() {
            let new = match attribute_name(self.text(attribute.name)).as_str() {
                "loop" => LoopHint::DontUnroll,
                "fastopt" if hint == LoopHint::None => LoopHint::FastOpt,
                "unroll" => LoopHint::Unroll(self.unroll_count(attribute)),
                _ => continue,
            };
            use LoopHint::{DontUnroll, Unroll};
            if let (Unroll(_), DontUnroll) | (DontUnroll, Unroll(_)) = (hint, new) {
                self.error(attribute.span, "[loop] and [unroll] cannot be used together");
            }
            hint = new;
        }
        hint
    }

    /// A name gives DXC a count only if it is a variable, `const` or not, that starts as an integer.
    /// Since a count ends the loop, taking more than DXC does would change results.
    fn unroll_count(&mut self, attribute: &syntax::Attribute) -> Option<u32> {
        let argument = *self.syntax[attribute.arguments].first()?;
        let path = self.syntax.as_path(argument);
        let value = match path.filter(|path| !path.is_qualified() && !attribute.is_parenthesized) {
            None => Some(self.unevaluated(argument)),
            Some(path) => match self.find(None, path.last.name, Wanted::Any) {
                Some(Entity::Variable(id)) => self.program[id].initializer,
                _ => None,
            },
        };
        let is_integer = |value: &tree::ExprId| {
            let numeric = self.program.types.numeric(self.type_of(*value));
            numeric.is_none_or(|it| !it.scalar.is_float())
        };
        let span = self.syntax[argument].span;
        let Some(value) = value.filter(is_integer) else {
            let message = "the count of [unroll] is ignored: it must be an integer or a variable that starts as one";
            self.warn("attribute-type", span, message);
            return None;
        };
        let count = self.constant(value).and_then(|it| u32::try_from(it.integer()?).ok());
        if count.is_none() && !self.has_error(&[value]) {
            self.error(span, "the count of [unroll] must be a constant that is not negative");
        }
        count.filter(|&count| count > 0)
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
