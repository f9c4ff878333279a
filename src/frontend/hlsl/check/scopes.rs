//! What each name stands for.

use smallvec::SmallVec;

use super::functions::Overloads;
use super::templates::TemplateId;
use super::{Checker, error};
use crate::Span;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::intrinsics::{self, Family, Namespace};
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{Path, Segment};
use crate::frontend::hlsl::tree::{Modifiers, VariableId};
use crate::frontend::hlsl::types::{ObjectKind, TypeId};
use crate::support::arena::Id;
use crate::support::symbol::Symbol;

pub(super) type ScopeId = Id<Scope>;
pub(super) type OverloadsId = Id<Overloads>;
type Scopes = SmallVec<[ScopeId; 8]>;

/// Only the first errors are worth a search for a near name.
const SUGGESTIONS: usize = 16;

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

    fn is_type_or_namespace(self) -> bool {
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
    pub(super) fn find_from(
        &mut self,
        start: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        let (mut next, last, mut opened) =
            (Some(start), self.entities.last_scope_with(name), Scopes::new());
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
                _ if imports.is_empty() => self.find_own(scope, name, wanted),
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

    #[cold]
    pub(super) fn unknown_name(
        &mut self,
        scope: Option<ScopeId>,
        name: Symbol,
        span: Span,
        wanted: Wanted,
    ) {
        if self.has_syntax_errors {
            self.errors += 1;
            return;
        }
        let (text, qualifier) =
            (self.text(name), scope.and_then(|scope| self.scopes[scope].qualifier));
        let message = match (qualifier, wanted) {
            (Some(owner), _) => {
                format!("no member named '{text}' in '{}'", self.text(owner).trim_end_matches(':'))
            }
            (None, Wanted::Type) => format!("unknown type name '{text}'"),
            (None, Wanted::Any) => format!("use of undeclared identifier '{text}'"),
        };
        let visible = match scope {
            Some(scope) => {
                Vec::from_iter(self.scopes[scope].imports.iter().map(|it| it.scope).chain([scope]))
            }
            None => Vec::from_iter(self.enclosing(self.context.scope)),
        };
        let declared = self.entities.names_in(&visible).map(|name| self.text(name));
        let built_in = intrinsics::names(None).filter(|_| scope.is_none() && wanted == Wanted::Any);
        let candidates = declared.chain(built_in.map(|name| name as &str));
        let mut diagnostic = self.with_near_name(error(span, message), text, candidates);
        let mut owners = visible.into_iter().filter(|_| scope.is_none());
        if owners.any(|it| {
            self.scopes[it].has_dependent_base && self.find_in(it, name, wanted).is_some()
        }) {
            let help = format!(
                "the base depends on the template's arguments: write 'this.{0}' or 'Base::{0}'",
                self.text(name)
            );
            diagnostic = error(span, diagnostic.message).with_help(help);
        }
        self.report(diagnostic);
    }

    /// Offers the candidate which takes the fewest edits, if it takes few.
    pub(super) fn with_near_name<'a>(
        &self,
        error: crate::Diagnostic,
        name: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> crate::Diagnostic {
        const LONGEST: usize = 64;
        if self.errors >= SUGGESTIONS || self.is_muted || name.len() > LONGEST {
            return error;
        }
        let limit = name.len().div_ceil(3);
        let close = candidates.filter(|it| *it != name && it.len().abs_diff(name.len()) <= limit);
        match close.map(|it| (edit_distance(name, it), it)).min() {
            Some((edits, best)) if edits <= limit && edits < name.len() => {
                let span = error.span;
                error.with_help(format!("did you mean '{best}'?")).with_fix(span, best)
            }
            _ => error,
        }
    }

    pub(super) fn intrinsic_family(&self, namespace: Namespace, name: Symbol) -> Option<Family> {
        intrinsics::function(namespace, self.text(name))
    }
}

/// Letter case does not count.
fn edit_distance(first: &str, second: &str) -> usize {
    let mut row = Vec::from_iter(0..=second.len());
    for letter in first.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, other) in second.bytes().enumerate() {
            let replaced = diagonal + usize::from(!letter.eq_ignore_ascii_case(&other));
            diagonal = row[at + 1];
            row[at + 1] = replaced.min(diagonal + 1).min(row[at] + 1);
        }
    }
    row[second.len()]
}
