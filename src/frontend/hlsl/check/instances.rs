//! The arguments of templates, and the instances that they give.

use super::scopes::{Entity, ScopeId, ScopeKind, Wanted};
use super::templates::{Argument, Origin, Pattern, Template, TemplateId};
use super::{Checker, Context};
use crate::Span;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    Declaration, ParameterKind, Segment, TemplateArgument, TemplateParameter,
};
use crate::frontend::hlsl::tree::{ExprId, Modifiers};
use crate::frontend::hlsl::types::{Scalar, Type, TypeId};
use crate::support::limits::hlsl::{INSTANCES, TEMPLATE_DEPTH};

impl<'s> Checker<'s> {
    /// Those after a name, or none. `None` after an error.
    #[inline]
    pub(super) fn template_arguments(&mut self, name: &Segment) -> Option<Vec<Argument>> {
        let Some(written) = name.arguments else { return Some(Vec::new()) };
        self.syntax[written].iter().map(|&argument| self.template_argument(argument)).collect()
    }

    pub(super) fn template_argument(&mut self, argument: TemplateArgument) -> Option<Argument> {
        match self.as_type(argument) {
            Ok((ty, qualifiers)) => (!self.is_error(ty)).then_some(Argument::Type(ty, qualifiers)),
            Err(value) => self.require_integer(value).map(Argument::Value),
        }
    }

    /// Whether a template's name is no type without arguments.
    fn needs_arguments(&mut self, id: TemplateId) -> bool {
        self.template_of(id).first.written.parameters.first().is_some_and(|it| it.default.is_none())
    }

    /// What stands for a template as the argument of another.
    pub(super) fn as_argument(&mut self, id: TemplateId) -> TypeId {
        let Template { first, as_argument, .. } = *self.template_of(id);
        as_argument.unwrap_or_else(|| {
            let name =
                self.declared_name(&first.written.declaration).map_or(kw::EMPTY, |it| it.last.name);
            let ty =
                self.new_record(self.program.qualified(self.scopes[first.scope].qualifier, name));
            self.instances.insert(ty, Origin { template: id, size: 0 });
            *self.template_of(id).as_argument.insert(ty)
        })
    }

    /// Without what does not tell instances apart, such as `row_major`.
    pub(super) fn plain_argument(&self, argument: Argument) -> Argument {
        match argument {
            Argument::Type(ty, qualifiers) => {
                Argument::Type(self.program.types.plain(ty), qualifiers)
            }
            value => value,
        }
    }

    /// The parser can only guess whether a name is a type. If not, this returns the checked value.
    pub(super) fn as_type(
        &mut self,
        argument: TemplateArgument,
    ) -> Result<(TypeId, Modifiers), ExprId> {
        match argument {
            TemplateArgument::Type(name) => Ok(self.type_name(name)),
            TemplateArgument::Value(value) => {
                let path = self.syntax.as_path(value).ok_or_else(|| self.unevaluated(value))?;
                match self.resolve(&path, Wanted::Any) {
                    None => Ok((self.program.types.error, Modifiers::empty())),
                    Some(Entity::Template(id))
                        if path.last.arguments.is_none() && self.needs_arguments(id) =>
                    {
                        Ok((self.as_argument(id), Modifiers::empty()))
                    }
                    Some(entity) if self.names_type(entity) => {
                        Ok(self.entity_type(entity, &path.last))
                    }
                    Some(entity) => Err(self.without_uses(|this| this.entity_value(entity, &path))),
                }
            }
        }
    }

    pub(super) fn names_type(&mut self, entity: Entity) -> bool {
        match entity {
            Entity::Type { .. } | Entity::Vector | Entity::Matrix | Entity::Object(_) => true,
            Entity::Template(id) => {
                let primary = self.template_of(id).primary;
                matches!(primary.written.declaration, Declaration::Alias { .. })
                    || self.record_of(primary).is_some()
            }
            _ => false,
        }
    }

    /// Binds a template's parameters in a new scope, taking defaults for those without an argument.
    /// Returns the scope and all the arguments.
    pub(super) fn bind_arguments(
        &mut self,
        pattern: Pattern<'s>,
        defaults: Pattern<'s>,
        given: &[Option<Argument>],
        span: Span,
    ) -> Option<(ScopeId, Vec<Argument>)> {
        let parameters = &pattern.written.parameters;
        if given.len() > parameters.len() {
            self.error(span, "too many template arguments");
            return None;
        }
        let scope = self.add_scope(pattern.scope, ScopeKind::Arguments);
        let arguments = self.in_pattern(Pattern { scope, ..pattern }, |this| {
            let bound = parameters.iter().enumerate().map(|(position, parameter)| {
                let default = parameter.default.or(defaults
                    .written
                    .parameters
                    .get(position)
                    .and_then(|it| it.default));
                let argument = match (given.get(position).copied().flatten(), default) {
                    (Some(argument), _) => argument,
                    (None, Some(default)) => this.template_argument(default)?,
                    (None, None) => {
                        this.error(
                            span,
                            format!(
                                "no argument for the template's '{}'",
                                this.text(parameter.name.name)
                            ),
                        );
                        return None;
                    }
                };
                let (argument, entity) = this.bind_argument(parameter, argument, span)?;
                this.define(scope, parameter.name.name, entity);
                Some(argument)
            });
            bound.collect::<Option<Vec<_>>>()
        });
        Some((scope, arguments?))
    }

    fn bind_argument(
        &mut self,
        parameter: &TemplateParameter,
        argument: Argument,
        span: Span,
    ) -> Option<(Argument, Entity)> {
        let wanted = match (parameter.kind, self.plain_argument(argument)) {
            (ParameterKind::Type, plain @ Argument::Type(ty, qualifiers)) => {
                return Some((plain, Entity::Type { ty, qualifiers }));
            }
            (ParameterKind::Template, Argument::Type(ty, _))
                if self.instances.contains_key(&ty) =>
            {
                let id = self.instances[&ty].template;
                return Some((Argument::of_type(self.as_argument(id)), Entity::Template(id)));
            }
            (ParameterKind::Value(ty), Argument::Value(value)) => {
                let ty = self.specifier(ty).ty;
                let scalar =
                    self.program.types.numeric(ty).map(|it| it.scalar).filter(|it| !it.is_float());
                let value = scalar
                    .and_then(|to| Number::Integer(value).converted(Scalar::I64, to)?.integer());
                if let Some(value) = value {
                    return Some((
                        Argument::Value(value),
                        Entity::Constant(Number::Integer(value), ty),
                    ));
                }
                "of an integer type"
            }
            (ParameterKind::Type, _) => "a type",
            (ParameterKind::Value(_), _) => "a value",
            (ParameterKind::Template, _) => "a template of the source's own",
        };
        self.error(
            span,
            format!("the template's '{}' must be {wanted}", self.text(parameter.name.name)),
        );
        None
    }

    /// All the arguments of an instance.
    pub(super) fn complete_arguments(
        &mut self,
        id: TemplateId,
        given: &[Option<Argument>],
        span: Span,
    ) -> Option<Vec<Argument>> {
        let Template { primary, first, .. } = *self.template_of(id);
        self.bind_arguments(primary, first, given, span).map(|bound| bound.1)
    }

    /// Returns the depth of a new instance, if the limits allow one.
    pub(super) fn count_instance(&mut self, span: Span) -> Option<usize> {
        self.instance_count += 1;
        let limits = INSTANCES
            .check(self.instance_count)
            .and(TEMPLATE_DEPTH.check(self.context.instance_depth + 1));
        limits.map_err(|error| self.error(span, error.message())).ok()
    }

    /// Runs a check where a template was written, with its parameters bound.
    pub(super) fn in_instance<T>(
        &mut self,
        pattern: Pattern<'s>,
        arguments: &[Argument],
        span: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let instance_depth = self.count_instance(span)?;
        let given = Vec::from_iter(arguments.iter().copied().map(Some));
        let (scope, _) = self.bind_arguments(pattern, pattern, &given, span)?;
        let context = Context { instance_depth, horizon: pattern.horizon, ..Context::new(scope) };
        self.within(context, |this| this.nested(span, check)).0
    }

    /// The struct, the type or the variable that a template gives for these arguments. A struct
    /// gets its members only when they are needed.
    pub(super) fn instantiate(
        &mut self,
        id: TemplateId,
        given: &[Argument],
        span: Span,
    ) -> Option<Entity> {
        let given = Vec::from_iter(given.iter().copied().map(Some));
        let arguments = self.complete_arguments(id, &given, span)?;
        if let Some(&entity) = self.template_of(id).entities.get(&arguments) {
            return Some(entity);
        }
        let primary = self.template_of(id).primary;
        let entity = match self.record_of(primary) {
            Some(record) => {
                let name = self.instance_name(primary, record.name?.last, &arguments);
                let ty = self.new_record(name);
                if let Type::Record(record) = self.program.types[ty] {
                    self.program.types.records[record].arguments.clone_from(&arguments);
                }
                self.instances.insert(ty, Origin { template: id, size: self.size(&arguments) });
                Entity::of_type(ty)
            }
            None => {
                let (pattern, bound) = self.choose_pattern(id, &arguments);
                self.in_instance(pattern, &bound, span, |this| this.alias_or_variable(pattern))??
            }
        };
        self.template_of(id).entities.insert(arguments, entity);
        Some(entity)
    }

    fn alias_or_variable(&mut self, pattern: Pattern<'s>) -> Option<Entity> {
        match &pattern.written.declaration {
            Declaration::Alias { ty, .. } => {
                // Unlike a plain alias, it does not obey `pack_matrix`.
                let (ty, qualifiers) = self.type_name(*ty);
                (!self.is_error(ty)).then_some(Entity::Type { ty, qualifiers })
            }
            Declaration::Variables(variables) => {
                let (specified, declarator) = (
                    self.specifier(variables.specifier),
                    self.syntax[variables.declarators].first()?,
                );
                let ty =
                    self.declared_type(specified, declarator.dimensions, declarator.name.last.span);
                let id = self.new_variable(ty, specified.modifiers, declarator, Vec::new());
                self.initialize(id, ty, declarator);
                Some(Entity::Variable(id))
            }
            _ => None,
        }
    }

    fn instance_name(&self, pattern: Pattern<'s>, name: Segment, arguments: &[Argument]) -> String {
        /// Names of instances within instances would otherwise double at each level.
        const LONGEST: usize = 1024;
        let mut name =
            self.program.qualified(self.scopes[pattern.scope].qualifier, name.name) + "<";
        for (position, argument) in arguments.iter().enumerate() {
            name += if position > 0 { ", " } else { "" };
            match *argument {
                Argument::Type(ty, qualifiers) => name.extend(
                    qualifiers.prefix().chars().chain(self.spelled(ty).chars().take(LONGEST)),
                ),
                Argument::Value(value) => name += itoa::Buffer::new().format(value),
            }
        }
        name + ">"
    }

    /// The specialization that matches and is most specific, with its own arguments.
    fn choose_pattern(
        &mut self,
        id: TemplateId,
        arguments: &[Argument],
    ) -> (Pattern<'s>, Vec<Argument>) {
        let template = self.template_of(id);
        let (primary, specializations) = (template.primary, template.specializations.clone());
        let matching = specializations.into_iter().filter_map(|pattern| {
            let written =
                &self.syntax[self.declared_name(&pattern.written.declaration)?.last.arguments?];
            let bound = self.match_arguments(id, pattern, written, arguments)?;
            let is_declaration =
                self.record_of(pattern).is_some_and(|record| record.members.is_none());
            Some(((self.size(&bound), is_declaration), pattern, bound))
        });
        matching
            .min_by_key(|found| found.0)
            .map_or((primary, arguments.to_vec()), |found| (found.1, found.2))
    }

    pub(super) fn complete_instance(&mut self, ty: TypeId, span: Span) {
        let Some(instance) = self.instance(ty).filter(|_| !self.member_scopes.contains_key(&ty))
        else {
            return;
        };
        let (pattern, arguments) = self.choose_pattern(instance.template, &instance.arguments);
        let Some(record) = self.record_of(pattern).filter(|record| record.members.is_some()) else {
            return;
        };
        // An error in a struct's members is one, whatever asked for them.
        let was_muted = std::mem::replace(&mut self.is_muted, false);
        let first = self.diagnostics.len();
        self.in_instance(pattern, &arguments, span, |this| {
            this.define_record(ty, record, this.context.scope)
        });
        for member in self.template_of(instance.template).members.clone() {
            self.add_outside_member(member, ty);
        }
        if let Some(diagnostic) = self.diagnostics.get(first).filter(|it| it.labels.is_empty()) {
            self.diagnostics[first] = diagnostic
                .clone()
                .with_label(span, format!("in '{}', which is needed here", self.spelled(ty)));
        }
        self.is_muted = was_muted;
    }
}
