//! The table of what each scope declares.

use super::scopes::{Entity, ScopeId};
use crate::support::FastMap;
use crate::support::arena::{Arena, Id};
use crate::support::symbol::Symbol;

/// Most lookups are for the newest scope that has the name, and those need no hashing.
#[derive(Clone, Default)]
pub(super) struct Entities {
    /// By symbol, its binding in the last one made of the scopes that have it.
    latest: Vec<Option<Id<Binding>>>,
    bindings: Arena<Binding>,
    /// Every other binding.
    earlier: FastMap<(ScopeId, Symbol), Id<Binding>>,
}

#[derive(Clone, Copy)]
struct Binding {
    scope: ScopeId,
    name: Symbol,
    entity: Entity,
    /// It is hidden from a template whose horizon is less.
    position: usize,
}

impl Entities {
    pub(super) fn reserve(&mut self, symbols: usize, declarations: usize) {
        self.latest.resize(symbols.max(self.latest.len()), None);
        self.bindings.reserve(declarations);
        self.earlier.reserve(declarations / 2);
    }

    #[inline(always)]
    fn binding(&self, scope: ScopeId, name: Symbol) -> Option<Id<Binding>> {
        let latest = (*self.latest.get(name.index())?)?;
        match self.bindings[latest].scope {
            newest if newest < scope => None,
            newest if newest == scope => Some(latest),
            _ => self.earlier.get(&(scope, name)).copied(),
        }
    }

    /// The last scope that has the name, and what it stands for there.
    #[inline]
    pub(super) fn latest(&self, name: Symbol) -> Option<(ScopeId, Entity)> {
        let binding = &self.bindings[(*self.latest.get(name.index())?)?];
        Some((binding.scope, binding.entity))
    }

    #[inline]
    pub(super) fn get(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.binding(scope, name).map(|id| self.bindings[id].entity)
    }

    #[inline]
    pub(super) fn get_within(
        &self,
        scope: ScopeId,
        name: Symbol,
        horizon: usize,
    ) -> Option<Entity> {
        let binding = &self.bindings[self.binding(scope, name)?];
        (binding.position <= horizon).then_some(binding.entity)
    }

    /// Returns what the name stood for in that scope until now.
    pub(super) fn insert(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        entity: Entity,
        position: usize,
    ) -> Option<Entity> {
        if let Some(id) = self.binding(scope, name) {
            return Some(std::mem::replace(&mut self.bindings[id].entity, entity));
        }
        if self.latest.len() <= name.index() {
            self.latest.resize(name.index() + 1, None);
        }
        let new = self.bindings.push(Binding { scope, name, entity, position });
        let latest = &mut self.latest[name.index()];
        let displaced = match *latest {
            Some(old) if self.bindings[old].scope > scope => new,
            _ => latest.replace(new)?,
        };
        self.earlier.insert((self.bindings[displaced].scope, name), displaced);
        None
    }

    pub(super) fn names_in(&self, scopes: &[ScopeId]) -> impl Iterator<Item = Symbol> {
        let bindings = self.bindings.iter().map(|(_, binding)| binding);
        bindings.filter(|binding| scopes.contains(&binding.scope)).map(|binding| binding.name)
    }
}
