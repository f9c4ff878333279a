//! Declarations of templates, of their specializations and of their members.

use super::Checker;
use super::functions::Callee;
use super::redeclarations::is_redeclaration;
use super::scopes::{Entity, ScopeId, ScopeKind, Wanted};
use crate::frontend::hlsl::syntax::{self, BaseType, Declaration, Path, Segment};
use crate::frontend::hlsl::tree::FunctionId;
pub(super) use crate::frontend::hlsl::types::TemplateArgument as Argument;
use crate::frontend::hlsl::types::TypeId;
use crate::support::FastMap;
use crate::support::arena::Id;

/// Its place among the checker's templates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TemplateId(usize);

impl Argument {
    pub(super) fn ty(self) -> Option<TypeId> {
        if let Self::Type(ty, _) = self { Some(ty) } else { None }
    }

    pub(super) fn count(self) -> Option<u32> {
        if let Self::Value(value) = self { value.try_into().ok() } else { None }
    }

    /// The bits of a negative `int`.
    pub(super) fn bits(self) -> Option<u32> {
        if let Self::Value(value) = self {
            i32::try_from(value).ok().map(i32::cast_unsigned)
        } else {
            None
        }
    }
}

/// A template's syntax, with where it was written.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'s> {
    pub(super) written: &'s syntax::Template,
    pub(super) scope: ScopeId,
    /// See [`Context::horizon`](super::Context::horizon).
    pub(super) horizon: usize,
}

#[derive(Clone)]
pub(super) struct Template<'s> {
    /// Its definition, or until then its declaration.
    pub(super) primary: Pattern<'s>,
    /// Its first declaration, which may have the defaults.
    pub(super) first: Pattern<'s>,
    pub(super) specializations: Vec<Pattern<'s>>,
    /// The definitions of its members that stand outside it.
    pub(super) members: Vec<Pattern<'s>>,
    pub(super) entities: FastMap<Vec<Argument>, Entity>,
    pub(super) functions: FastMap<Vec<Argument>, Option<FunctionId>>,
    /// What stands for it as the argument of another template.
    pub(super) as_argument: Option<TypeId>,
}

/// What a struct was made from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) template: TemplateId,
    /// The [`Checker::size`] of its arguments.
    pub(super) size: usize,
}

/// A struct that was made from a template.
#[derive(Clone)]
pub(super) struct Instance {
    pub(super) template: TemplateId,
    pub(super) arguments: Vec<Argument>,
}

impl<'s> Checker<'s> {
    pub(super) fn template_of(&mut self, id: TemplateId) -> &mut Template<'s> {
        &mut self.templates[id.0]
    }

    fn add_template(&mut self, pattern: Pattern<'s>) -> TemplateId {
        let template = Template {
            primary: pattern,
            first: pattern,
            specializations: Vec::new(),
            members: Vec::new(),
            entities: FastMap::default(),
            functions: FastMap::default(),
            as_argument: None,
        };
        self.templates.push(template);
        TemplateId(self.templates.len() - 1)
    }

    pub(super) fn instance(&self, ty: TypeId) -> Option<Instance> {
        let (template, record) =
            (self.instances.get(&ty)?.template, self.program.types.record(ty)?);
        Some(Instance { template, arguments: record.arguments.clone() })
    }

    /// The name that a declaration declares.
    pub(super) fn declared_name(&self, mut declaration: &Declaration) -> Option<Path> {
        while let Declaration::Template(inner) = declaration {
            declaration = &inner.declaration;
        }
        match declaration {
            Declaration::Function(function) => Some(function.name),
            Declaration::Alias { name, .. } => Some(Path::plain(name.name, name.span)),
            Declaration::Variables(variables) => {
                match (&self.syntax[variables.declarators], &self.syntax[variables.specifier].base)
                {
                    ([], BaseType::Record(record)) => record.name,
                    ([only], _) => Some(only.name),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn record_of(&self, pattern: Pattern<'s>) -> Option<&'s syntax::Record> {
        let Declaration::Variables(variables) = &pattern.written.declaration else { return None };
        match &self.syntax[variables.specifier].base {
            BaseType::Record(record) if variables.declarators.is_empty() => Some(record),
            _ => None,
        }
    }

    pub(super) fn template(&mut self, written: &'s syntax::Template) {
        let Some(name) = self.declared_name(&written.declaration) else {
            return self.error(
                written.span,
                "a template must declare one struct, function, alias or variable",
            );
        };
        let horizon = self.context.horizon.min(self.declared);
        let mut pattern = Pattern { written, scope: self.context.scope, horizon };
        let generic_owner =
            self.syntax[name.qualifiers].iter().position(|it| it.arguments.is_some());
        if let Some(position) =
            generic_owner.filter(|_| self.scopes[pattern.scope].kind != ScopeKind::Arguments)
        {
            return self.outside_member(pattern, name, position);
        }
        let Some(owner) = self.qualifier_scope(&name) else { return };
        pattern.scope = owner.map_or(pattern.scope, |owner| self.scope_of_definition(owner));
        self.in_scope(pattern.scope, |this| match &written.declaration {
            Declaration::Function(function) if written.parameters.is_empty() => {
                this.specialize_function(function)
            }
            Declaration::Function(function) => this.function_template(pattern, function),
            _ if name.last.arguments.is_some() => {
                match this.find(None, name.last.name, Wanted::Type) {
                    Some(Entity::Template(id)) => {
                        this.template_of(id).specializations.push(pattern)
                    }
                    _ => this.error(name.last.span, "only a template can be specialized"),
                }
            }
            _ => this.type_template(pattern, name.last),
        });
    }

    fn type_template(&mut self, pattern: Pattern<'s>, name: Segment) {
        let has_members =
            |this: &Self, pattern| this.record_of(pattern).map(|it| it.members.is_some());
        if let Some(Entity::Template(id)) = self.entities.get(self.owner(), name.name) {
            let primary = self.template_of(id).primary;
            match (has_members(self, primary), has_members(self, pattern)) {
                (Some(false), Some(true)) => return self.template_of(id).primary = pattern,
                (Some(_), Some(false)) => return,
                _ => {}
            }
        }
        let id = self.add_template(pattern);
        self.declare(name, Entity::Template(id));
    }

    fn function_template(&mut self, pattern: Pattern<'s>, function: &'s syntax::Function) {
        let set = self.overload_set(function.name.last);
        for overload in self.overloads[set].clone() {
            let Callee::Template(id) = overload.callee else { continue };
            let Some((earlier, first)) = self.function_pattern(id) else { continue };
            // Two definitions that are written alike may differ in what a name in them means.
            if (first.body.is_none() || function.body.is_none())
                && is_redeclaration(self.syntax, [earlier.written, pattern.written])
            {
                if function.body.is_some() {
                    self.template_of(id).primary = pattern;
                    self.define_early_instances(id, function);
                }
                return;
            }
        }
        let id = self.add_template(pattern);
        self.add_overload(set, Callee::Template(id));
    }

    fn define_early_instances(&mut self, id: TemplateId, function: &'s syntax::Function) {
        let template = self.template_of(id);
        let (pattern, mut instances) =
            (template.primary, Vec::from_iter(template.functions.clone()));
        instances.sort_unstable_by_key(|(_, instance)| instance.map(Id::index));
        for (arguments, instance) in instances {
            let Some(instance) = instance else { continue };
            self.in_instance(pattern, &arguments, function.name.last.span, |this| {
                this.define_function(instance, function)
            });
        }
    }

    /// `template<typename T> void S<T>::f() {}`, which each instance of `S` gets.
    fn outside_member(&mut self, pattern: Pattern<'s>, name: Path, position: usize) {
        if pattern.written.parameters.is_empty() {
            let scope = self.add_scope(pattern.scope, ScopeKind::Arguments);
            return self.in_scope(scope, |this| this.declaration(&pattern.written.declaration));
        }
        let qualifiers = name.qualifiers.part(0, position).unwrap_or_default();
        let owner = Path { qualifiers, last: self.syntax[name.qualifiers][position], ..name };
        let Some(Entity::Template(id)) = self.resolve(&owner, Wanted::Type) else {
            return self.error(owner.last.span, "expected the name of a template");
        };
        self.template_of(id).members.push(pattern);
        let entities = self.template_of(id).entities.values();
        let mut instances = Vec::from_iter(
            entities
                .filter_map(|it| if let Entity::Type { ty, .. } = it { Some(*ty) } else { None }),
        );
        instances.retain(|ty| self.member_scopes.contains_key(ty));
        instances.sort_unstable_by_key(|ty| ty.index());
        instances.into_iter().for_each(|ty| self.add_outside_member(pattern, ty));
    }

    pub(super) fn add_outside_member(&mut self, member: Pattern<'s>, ty: TypeId) {
        let name = self.declared_name(&member.written.declaration);
        let owner =
            name.and_then(|name| self.syntax[name.qualifiers].iter().find_map(|it| it.arguments));
        let (Some(owner), Some(instance)) = (owner, self.instance(ty)) else { return };
        if let Some(arguments) = self.match_arguments(
            instance.template,
            member,
            &self.syntax[owner],
            &instance.arguments,
        ) {
            self.in_instance(member, &arguments, member.written.span, |this| {
                this.declaration(&member.written.declaration)
            });
        }
    }
}
