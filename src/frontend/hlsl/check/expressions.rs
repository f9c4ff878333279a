//! Expressions, and names within them.

use super::scopes::{Entity, Wanted};
use super::{Checker, Exprs};
use crate::Span;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax::{self, ExprKind as Written, Path, TemplateArgument};
use crate::frontend::hlsl::tree::{
    Category, ExprId, ExprKind, Modifiers, Storage, Use, VariableId,
};
use crate::frontend::hlsl::types::{Numeric, Object, ObjectKind, Shape, Type, TypeId};
use crate::support::arena::List;

impl Checker<'_> {
    pub(super) fn expr(&mut self, id: syntax::ExprId) -> ExprId {
        let span = self.syntax[id].span;
        self.nested(span, |this| this.expression(id)).unwrap_or_else(|| self.error_expr(span))
    }

    fn expression(&mut self, id: syntax::ExprId) -> ExprId {
        let syntax::Expr { ref kind, span } = self.syntax[id];
        match *kind {
            Written::Literal(id) => {
                let syntax::Literal { value, ty } = self.syntax[id];
                let ty = self.program.types.scalar(ty);
                self.add_value(ExprKind::Constant(value), ty, span)
            }
            Written::String(text) => {
                let ty = self.program.types.intern(Type::String);
                self.add_value(ExprKind::String(text), ty, span)
            }
            Written::Name(name) => self.name(&self.syntax.path(name, span)),
            Written::This => {
                self.context.is_dependent = true;
                self.this(span)
            }
            Written::Prefix(op, operand) => self.prefix(op, operand, span),
            Written::Step { op, operand, is_postfix } => self.step(op, operand, is_postfix, span),
            Written::Infix(..) => self.infix_chain(id),
            Written::Assign(op, target, value) => self.assignment(op, target, value, span),
            Written::Conditional { condition, if_true, if_false } => {
                self.conditional(condition, [if_true, if_false], span)
            }
            Written::Cast(ty, operand) => self.explicit_cast(ty, operand, span),
            Written::Call { callee, arguments } => self.call(callee, arguments, span),
            Written::Construct(specifier, arguments) => {
                let (ty, arguments) = (self.specifier(specifier).ty, self.exprs(arguments));
                self.constructor(ty, arguments, span)
            }
            Written::Member(base, name) => {
                let base = self.accessed(base);
                self.member_access(base, &self.syntax.path(name, span))
            }
            Written::Index(base, index) => {
                let element = self.subscript(base, index, span);
                self.require_in_bounds(element)
            }
            Written::List(_) => {
                self.invalid(span, "a list in braces can only initialize a variable")
            }
            Written::SizeOf(operand) => self.size_of(operand, span),
            Written::IsSame(types) => self.is_same(types, span),
        }
    }

    pub(super) fn exprs(&mut self, list: List<syntax::ExprId>) -> Exprs {
        let mut exprs = Exprs::new();
        self.syntax[list].iter().for_each(|&expr| exprs.push(self.expr(expr)));
        exprs
    }

    /// An expression of which only the type matters.
    pub(super) fn unevaluated(&mut self, id: syntax::ExprId) -> ExprId {
        self.without_uses(|this| this.expr(id))
    }

    /// Checks something that never runs.
    pub(super) fn without_uses(&mut self, check: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let (uses, unset) = (self.context.uses.len(), std::mem::take(&mut self.unset));
        let outer = std::mem::replace(&mut self.context.is_unevaluated, true);
        let expr = check(self);
        self.context.is_unevaluated = outer;
        self.context.uses.truncate(uses);
        self.unset = unset;
        expr
    }

    fn explicit_cast(
        &mut self,
        ty: syntax::TypeName,
        operand: syntax::ExprId,
        span: Span,
    ) -> ExprId {
        // The parser goes by the outermost scopes, which a member can hide.
        if let Some(path) =
            self.bare_name(TemplateArgument::Type(ty)).filter(|it| !it.is_qualified())
            && let Some(Entity::Variable(_) | Entity::Field { .. } | Entity::Constant(..)) =
                self.find(None, path.last.name, Wanted::Any)
            && self.syntax[ty.specifier].qualifiers.modifiers.is_empty()
        {
            return self.invalid(
                span,
                format!(
                    "'{}' is both a type and a value here: remove the parentheses",
                    self.text(path.last.name)
                ),
            );
        }
        let (ty, operand) = (self.type_name(ty).0, self.expr(operand));
        self.cast(operand, ty, span)
    }

    fn is_same(&mut self, types: List<TemplateArgument>, span: Span) -> ExprId {
        let [first, second] = self.syntax[types] else {
            return self.error_expr(span);
        };
        let [first, second] =
            [first, second].map(|it| self.template_argument(it).map(|it| self.plain_argument(it)));
        let truth = Number::Integer((first == second).into());
        self.add_value(ExprKind::Constant(truth), self.program.types.bool, span)
    }

    fn name(&mut self, path: &Path) -> ExprId {
        match self.resolve(path, Wanted::Any) {
            Some(entity) => self.entity_value(entity, path),
            None => self.error_expr(path.last.span),
        }
    }

    pub(super) fn entity_value(&mut self, entity: Entity, path: &Path) -> ExprId {
        let span = path.last.span;
        match entity {
            Entity::Variable(id) => self.variable_use(id, span),
            Entity::Constant(number, ty) => self.add_value(ExprKind::Constant(number), ty, span),
            Entity::Field { record, index } => {
                let this = self.this(span);
                self.field_access(this, record, index, span)
            }
            Entity::Heap { is_sampler } => {
                let ty = self
                    .program
                    .types
                    .intern(Type::Object(Object::new(ObjectKind::Heap { is_sampler })));
                self.add_value(ExprKind::Heap, ty, span)
            }
            Entity::Template(id) if !self.names_type(entity) => {
                let arguments = self.template_arguments(&path.last);
                match arguments.and_then(|arguments| self.instantiate(id, &arguments, span)) {
                    Some(Entity::Variable(id)) => self.variable_use(id, span),
                    _ => self.error_expr(span),
                }
            }
            Entity::Functions(_) | Entity::Intrinsic(_) => self.invalid(
                span,
                format!("'{}' is a function, and can only be called", self.text(path.last.name)),
            ),
            _ => self.invalid(span, format!("'{}' is not a value", self.text(path.last.name))),
        }
    }

    fn variable_use(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.program[id];
        let (ty, storage) = (variable.ty, variable.storage);
        if let Some(value) = variable.initializer.filter(|_| variable.is_constant())
            && let kind @ (ExprKind::Constant(_) | ExprKind::String(_)) = self.program[value].kind
        {
            return self.add_value(kind, ty, span);
        }

        match storage {
            Storage::Local | Storage::Parameter(_)
                if self.context.function.is_none() && !variable.is_constant() =>
            {
                return self
                    .invalid(span, format!("'{}' is not a constant", self.text(variable.name)));
            }
            Storage::Local | Storage::Parameter(_) => self.context.uses_locals = true,
            _ => self.context.uses.push(Use::Global(id)),
        }
        let category = if self.is_read_only(id) { Category::ConstPlace } else { Category::Place };
        let expr = self.program.add_expr(ExprKind::Variable(id), ty, category, span);
        if let Some(first_use) = self.unset.get_mut(&id) {
            first_use.get_or_insert(expr);
        }
        expr
    }

    pub(super) fn is_read_only(&self, id: VariableId) -> bool {
        let variable = &self.program[id];
        match variable.storage {
            Storage::Uniform(_) => {
                !self.options.is_backward_compatible && !self.program.types.has_objects(variable.ty)
            }
            _ => variable.modifiers.contains(Modifiers::CONST),
        }
    }

    pub(super) fn this(&mut self, span: Span) -> ExprId {
        match self
            .context
            .function
            .map(|function| &self.program[function])
            .and_then(|it| Some((it.this?, it.is_const)))
        {
            Some((ty, is_const)) => {
                let category = if is_const { Category::ConstPlace } else { Category::Place };
                self.program.add_expr(ExprKind::This, ty, category, span)
            }
            None => self.invalid(span, "only a method that is not static has an object"),
        }
    }

    fn size_of(&mut self, operand: TemplateArgument, span: Span) -> ExprId {
        let ty = self.as_type(operand).map_or_else(|value| self.type_of(value), |it| it.0);
        if !self.require_complete(ty, span) {
            return self.error_expr(span);
        }
        let types = &self.program.types;
        let size = match types.numeric(ty) {
            Some(Numeric { scalar, .. }) if scalar.is_literal() => None,
            // A scalar of minimum precision counts as 16 bits here, though a buffer gives it 32.
            Some(Numeric { scalar, shape: Shape::Scalar, .. }) if scalar.is_min_precision() => {
                Some(2)
            }
            _ if types.object(ty).is_some() => None,
            _ => types.data_type(ty).ok().map(|ty| ty.size()),
        };
        match size {
            Some(size) => {
                self.add_value(ExprKind::Constant(Number::Integer(size.into())), types.uint, span)
            }
            None => self.invalid(span, format!("'{}' has no size", self.spelled(ty))),
        }
    }

    pub(super) fn object_kind(&self, ty: TypeId) -> Option<ObjectKind> {
        self.program.types.object(ty).map(|object| object.kind)
    }

    pub(super) fn is_scalar(&self, ty: TypeId) -> bool {
        self.program.types.numeric(ty).is_some_and(|numeric| numeric.shape == Shape::Scalar)
    }
}
