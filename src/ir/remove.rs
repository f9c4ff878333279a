//! Removing global variables and functions, which renumbers those that stay.

use super::{Arena, FastMap, Id, Metadata, Module, TypeId, Value};

/// What each symbol became when some were removed.
#[derive(Default)]
pub(crate) struct Renumbering(FastMap<Value, Value>);

impl Renumbering {
    /// A symbol's new handle, or `undef` if it is gone. Other values are as they were.
    #[inline]
    pub(crate) fn of(&self, value: Value) -> Value {
        match value {
            Value::Global(_) | Value::Function(_) => self.0.get(&value).copied().unwrap_or(value),
            _ => value,
        }
    }
}

impl Module {
    /// Keeps the globals and functions for which `keep` holds. Code that still names another gets
    /// `undef`, and metadata `null`. Handles of symbols from before the call must be renumbered.
    pub(crate) fn retain_symbols(&mut self, keep: impl Fn(&Self, Value) -> bool) -> Renumbering {
        let mut changes = Vec::new();
        let globals = kept(&self.globals, Value::Global, |value| keep(self, value), &mut changes);
        let functions =
            kept(&self.functions, Value::Function, |value| keep(self, value), &mut changes);
        let mut renumbering = Renumbering::default();
        if changes.is_empty() {
            return renumbering;
        }
        for Change { old, new } in changes {
            let ty: Option<TypeId> = self.type_of(old);
            renumbering.0.extend(new.or_else(|| Some(self.undef(ty?))).map(|new| (old, new)));
        }
        (self.globals, self.functions) = (globals, functions);
        self.renumber(&renumbering);
        renumbering
    }

    fn renumber(&mut self, renumbering: &Renumbering) {
        self.forget_interned_symbols();
        for id in self.operands.ids() {
            self[id] = renumbering.of(self[id]);
        }
        for id in self.globals.ids() {
            self[id].initializer = self[id].initializer.map(|value| renumbering.of(value));
        }
        for function in self.functions.ids() {
            self.adopt_blocks(function);
        }
        let mut is_gone = vec![false; self.metadata.len()];
        for id in self.metadata.ids() {
            if let Metadata::Value(old) = self[id] {
                let new = renumbering.of(old);
                is_gone[id.index()] = new != old && new.as_constant().is_some();
                self[id] = Metadata::Value(new);
            }
        }
        for id in self.metadata_operands.ids() {
            self[id] = self[id].filter(|node| !is_gone[node.index()]);
        }
    }
}

struct Change {
    old: Value,
    new: Option<Value>,
}

fn kept<T: Copy>(
    arena: &Arena<T>,
    as_value: fn(Id<T>) -> Value,
    keep: impl Fn(Value) -> bool,
    changes: &mut Vec<Change>,
) -> Arena<T> {
    let mut kept = Arena::default();
    for (id, &symbol) in arena.iter() {
        let old = as_value(id);
        let new = keep(old).then(|| as_value(kept.push(symbol)));
        changes.extend((new != Some(old)).then_some(Change { old, new }));
    }
    kept
}
