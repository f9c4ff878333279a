//! Scopes, and what each name in them stands for.

use super::functions::Overloads;
use super::templates::TemplateId;
use super::{Checker, error};

use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::intrinsics::Namespace;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::Segment;
use crate::frontend::hlsl::tree::{Modifiers, VariableId};
use crate::frontend::hlsl::types::{ObjectKind, TypeId};
use crate::support::arena::Id;
use crate::support::symbol::Symbol;

pub(super) type ScopeId = Id<Scope>;
pub(super) type OverloadsId = Id<Overloads>;

#[derive(Clone)]
pub(super) struct Scope {
    pub(super) parent: Option<ScopeId>,
    pub(super) kind: ScopeKind,
    /// A struct's base, and the namespaces that a `using` has opened.
    pub(super) imports: Vec<Import>,
    /// Whether its base depends on a template's arguments, and so is searched only after `this.`.
    pub(super) has_dependent_base: bool,
    /// As in `outer::inner::`.
    pub(super) qualifier: Option<Symbol>,
}

#[derive(Clone, Copy)]
pub(super) struct Import {
    pub(super) scope: ScopeId,
    /// It is hidden from a template whose horizon is less.
    pub(super) position: usize,
}

impl Import {
    pub(super) fn always(scope: ScopeId) -> Self {
        Self { scope, position: 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Namespace,
    /// One of the namespaces that the language defines.
    BuiltIn(Namespace),
    /// The members of a struct or an enum.
    Members(TypeId),
    Local,
    /// The arguments of a template. What is declared here belongs to the scope around it.
    Arguments,
}

impl Scope {
    pub(super) fn namespace(parent: Option<ScopeId>, qualifier: Option<Symbol>) -> Self {
        Self {
            parent,
            kind: ScopeKind::Namespace,
            imports: Vec::new(),
            has_dependent_base: false,
            qualifier,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entity {
    Variable(VariableId),
    /// An enumerator, or an argument of a template.
    Constant(Number, TypeId),
    Field {
        record: TypeId,
        index: usize,
    },
    Functions(OverloadsId),
    /// With its `const` and `volatile`.
    Type {
        ty: TypeId,
        qualifiers: Modifiers,
    },
    /// A template of a struct, an alias or a variable.
    Template(TemplateId),
    Namespace(ScopeId),
    Intrinsic(Namespace),
    Vector,
    Matrix,
    Object(ObjectKind),
    Heap {
        is_sampler: bool,
    },
}

impl Entity {
    pub(super) fn of_type(ty: TypeId) -> Self {
        Self::Type { ty, qualifiers: Modifiers::empty() }
    }

    pub(super) fn is_type_or_namespace(self) -> bool {
        use Entity::*;
        matches!(self, Type { .. } | Template(_) | Namespace(_) | Vector | Matrix | Object(_))
    }
}

/// Which entities a lookup can find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Any,
    Type,
}

impl Checker<'_> {
    pub(super) fn add_scope(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        let qualifier = self.scopes[parent].qualifier;
        self.scopes.push(Scope { kind, ..Scope::namespace(Some(parent), qualifier) })
    }

    /// A scope whose members have `name::` before their names.
    pub(super) fn add_named_scope(
        &mut self,
        parent: ScopeId,
        kind: ScopeKind,
        name: &str,
    ) -> ScopeId {
        let scope = self.add_scope(parent, kind);
        self.scopes[scope].qualifier = Some(self.program.names.intern(&[name, "::"].concat()));
        scope
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.scope, scope);
        let result = check(self);
        self.context.scope = outer;
        result
    }

    pub(super) fn in_local_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.add_scope(self.context.scope, ScopeKind::Local);
        self.in_scope(scope, check)
    }

    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The scope that a declaration here goes into.
    pub(super) fn owner(&self) -> ScopeId {
        let mut scopes = self.enclosing(self.context.scope);
        scopes.find(|&scope| self.scopes[scope].kind != ScopeKind::Arguments).unwrap_or(self.global)
    }

    pub(super) fn qualified(&self, name: Symbol) -> String {
        self.program.qualified(self.scopes[self.context.scope].qualifier, name)
    }

    pub(super) fn define(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        entity: Entity,
    ) -> Option<Entity> {
        let is_ordered = self.scopes[scope].kind == ScopeKind::Namespace && scope != self.built_ins;
        self.entities.insert(scope, name, entity, if is_ordered { self.declared } else { 0 })
    }

    /// Gives a name its meaning in the current scope, which must not have one for it.
    pub(super) fn declare(&mut self, name: Segment, entity: Entity) {
        if name.name == kw::EMPTY {
            return;
        }
        let scope = self.owner();
        // DXC makes a `cbuffer`'s variables global, whatever namespace is around it.
        if let (Some(block), Entity::Variable(_)) = (self.context.block, entity)
            && scope != self.global
            && self.scopes[scope].kind == ScopeKind::Namespace
            && self.scopes[scope].qualifier == self.program[block].qualifier
        {
            self.in_scope(self.global, |this| this.declare(name, entity));
        }
        let Some(earlier) = self.define(scope, name.name, entity) else { return };
        let is_tag =
            self.tags.get(&(scope, name.name)).is_some_and(|&ty| earlier == Entity::of_type(ty));
        let message = format!("redefinition of '{}'", self.text(name.name));
        match (earlier, entity) {
            (Entity::Type { ty: first, .. }, Entity::Type { ty: second, .. })
                if self.program.types.same(first, second) => {}
            _ if earlier == entity || (is_tag && !entity.is_type_or_namespace()) => {}
            (Entity::Variable(first), Entity::Variable(second))
                if [first, second].iter().any(|id| self.loop_variables.contains(id)) =>
            {
                self.warn(
                    "for-redefinition",
                    name.span,
                    message + " hides the earlier one from here on",
                );
            }
            (Entity::Variable(first), _) => {
                self.report(
                    error(name.span, message)
                        .with_label(self.program[first].span, "first defined here"),
                );
            }
            _ => self.error(name.span, message),
        }
    }
}
