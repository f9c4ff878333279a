//! Finds what a name or a path stands for, by the rules of C++.

use smallvec::SmallVec;

use super::Checker;
use super::scopes::{Entity, Scope, ScopeId, ScopeKind, Wanted};
use crate::frontend::hlsl::intrinsics::{self, Family, Namespace};
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{Path, Segment};
use crate::support::symbol::Symbol;

type Scopes = SmallVec<[ScopeId; 8]>;

impl Checker<'_> {
    /// Looks in one scope, and in those that it imports.
    pub(super) fn find_in(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        let own = self.find_own(scope, name, wanted);
        if own.is_some() || self.scopes[scope].imports.is_empty() {
            return own;
        }
        // A scope that has the name hides those that it imports.
        let mut imported = Scopes::new();
        self.add_imports(&mut imported, scope, |it| self.find_own(it, name, wanted).is_none());
        imported.into_iter().fold(None, |found, it| self.find_beside(found, it, name, wanted))
    }

    /// Adds what a scope imports, and so on through those that are open, the nearest first.
    fn add_imports(&self, all: &mut Scopes, mut scope: ScopeId, is_open: impl Fn(ScopeId) -> bool) {
        let mut next = all.len();
        loop {
            for import in self.scopes[scope].imports.iter().filter(|_| is_open(scope)) {
                if import.position <= self.context.horizon && !all.contains(&import.scope) {
                    all.push(import.scope);
                }
            }
            let Some(&imported) = all.get(next) else { return };
            (scope, next) = (imported, next + 1);
        }
    }

    /// Adds a scope's functions to those that have been found.
    fn find_beside(
        &mut self,
        found: Option<Entity>,
        scope: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        match (found, self.find_own(scope, name, wanted)) {
            (Some(Entity::Functions(first)), Some(Entity::Functions(second))) => {
                let all = [&self.overloads[first][..], &self.overloads[second]].concat();
                Some(Entity::Functions(self.overloads.push(all.into())))
            }
            (found, more) => found.or(more),
        }
    }

    #[inline(always)]
    fn find_own(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        if let ScopeKind::BuiltIn(namespace) = self.scopes[scope].kind {
            return self.built_in_member(namespace, name);
        }
        let entity = self.entities.get_within(scope, name, self.context.horizon)?;
        match wanted == Wanted::Any || entity.is_type_or_namespace() {
            true => Some(entity),
            false => self.tags.get(&(scope, name)).copied().map(Entity::of_type),
        }
    }

    /// Looks in a scope, and then in each around it.
    #[inline]
    fn find_from(&mut self, start: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        self.find_latest(start, name, wanted).or_else(|| self.search_from(start, name, wanted))
    }

    /// Outside templates, a name nearly always means its latest declaration, with no `using` or base
    /// on the way there.
    #[inline]
    fn find_latest(&self, mut scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let (last, entity) =
            self.entities.latest(name).filter(|_| self.context.horizon == usize::MAX)?;
        loop {
            let Scope { parent, ref imports, .. } = self.scopes[scope];
            if !imports.is_empty() || scope < last {
                return None;
            }
            if scope == last {
                return Some(entity)
                    .filter(|it| wanted == Wanted::Any || it.is_type_or_namespace());
            }
            scope = parent?;
        }
    }

    fn search_from(&mut self, start: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let last = self.entities.latest(name).map(|(scope, _)| scope);
        let (mut next, mut opened) = (Some(start), Scopes::new());
        while let Some(scope) = next {
            let Scope { parent, kind, ref imports, has_dependent_base, .. } = self.scopes[scope];
            let mut found = match kind {
                _ if imports.is_empty() && Some(scope) > last => None,
                ScopeKind::Members(_) if has_dependent_base && self.context.instance_depth > 0 => {
                    imports.iter().skip(1).fold(self.find_own(scope, name, wanted), |found, it| {
                        found.or(self.find_own(it.scope, name, wanted))
                    })
                }
                ScopeKind::Members(_) | ScopeKind::Arguments => self.find_in(scope, name, wanted),
                _ => {
                    self.add_imports(&mut opened, scope, |_| true);
                    self.find_own(scope, name, wanted)
                }
            };
            // What `using namespace` opens counts as declared in the namespace around both.
            for &namespace in opened.iter().filter(|_| kind == ScopeKind::Namespace) {
                if self.enclosing(namespace).skip(1).any(|it| it == scope) {
                    found = self.find_beside(found, namespace, name, wanted);
                }
            }
            if found.is_some() {
                self.context.is_dependent |= self.context.instance_depth > 0
                    && kind != ScopeKind::Namespace
                    && !matches!(found, Some(Entity::Variable(id)) if self.independent.contains(&id));
                return found;
            }
            next = parent;
        }
        let entity = self.built_in(name)?;
        self.define(self.built_ins, name, entity);
        self.find_own(self.built_ins, name, wanted)
    }

    /// The scope that a path's qualifiers name, or `Some(None)` if it has none.
    #[inline]
    pub(super) fn qualifier_scope(&mut self, path: &Path) -> Option<Option<ScopeId>> {
        if path.is_qualified() { self.follow_qualifiers(path) } else { Some(None) }
    }

    fn follow_qualifiers(&mut self, path: &Path) -> Option<Option<ScopeId>> {
        let mut scope = path.is_global.then_some(self.global);
        for segment in &self.syntax[path.qualifiers] {
            scope = Some(match self.resolve_segment(scope, segment, Wanted::Type)? {
                Entity::Namespace(inner) => inner,
                entity => {
                    let ty = self.entity_type(entity, segment).0;
                    self.member_scope(ty, segment.span)?
                }
            });
        }
        Some(scope)
    }

    /// What a path names, without its last template arguments. An unknown name is reported.
    pub(super) fn resolve(&mut self, path: &Path, wanted: Wanted) -> Option<Entity> {
        let scope = self.qualifier_scope(path)?;
        self.resolve_segment(scope, &path.last, wanted)
    }

    pub(super) fn find(
        &mut self,
        scope: Option<ScopeId>,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        match scope {
            Some(scope) if scope != self.global => self.find_in(scope, name, wanted),
            _ => self.find_from(scope.unwrap_or(self.context.scope), name, wanted),
        }
    }

    #[inline]
    pub(super) fn find_segment(
        &mut self,
        scope: Option<ScopeId>,
        name: &Segment,
        wanted: Wanted,
    ) -> Option<Entity> {
        match name.name {
            kw::DECLTYPE => Some(self.decltype(name)),
            plain => self.find(scope, plain, wanted),
        }
    }

    fn resolve_segment(
        &mut self,
        scope: Option<ScopeId>,
        name: &Segment,
        wanted: Wanted,
    ) -> Option<Entity> {
        let found = self.find_segment(scope, name, wanted);
        if found.is_none() {
            self.unknown_name(scope, name.name, name.span, wanted);
        }
        found
    }

    pub(super) fn intrinsic_family(&self, namespace: Namespace, name: Symbol) -> Option<Family> {
        intrinsics::function(namespace, self.text(name))
    }
}
