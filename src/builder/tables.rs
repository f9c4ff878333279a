//! What a module under construction keeps beside its IR.

use super::value::{AddressSpace, Operand};
use crate::info::{Resource, ResourceClass};
use crate::ir::{self, FastMap, TypeId};
use crate::support::code::Coded;
use crate::{Error, Result};

/// Who defines a function, and who may call it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Linkage {
    /// Defined here and seen from outside: an entry, or a function that a library offers.
    Export,
    /// Defined here, for this module alone.
    Local,
    /// Like `Local`, but its calls are never inlined.
    NoInline,
    /// Defined by a library that this library is linked with.
    Import,
}

pub(super) struct Symbol {
    pub(super) name: String,
    /// A function's type, or what a variable holds.
    pub(super) ty: TypeId,
    pub(super) kind: Kind,
    pub(super) placed: Option<ir::Value>,
    pub(super) is_defined: bool,
    /// It has a wave or quad operation, or has no body yet to show that it does not.
    pub(super) may_use_waves: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Function(Linkage),
    GroupShared(Linkage),
    /// A library's resource.
    Resource,
    Private {
        initial: ir::Value,
        is_constant: bool,
    },
}

#[derive(Default)]
pub(super) struct Symbols {
    pub(super) all: Vec<Symbol>,
    pub(super) by_name: FastMap<String, usize>,
}

impl Symbols {
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.by_name.get(name).is_some_and(|&index| self.all[index].is_defined)
    }

    pub(super) fn check_defined(&self) -> Result<()> {
        self.all.iter().filter(|symbol| symbol.needs_body()).try_for_each(
            |Symbol { name, .. }| {
                Err(Error::invalid(format!("function {name:?} has no body")).with_help(
                    "define it and call `finish` on its builder, or declare it as an import",
                ))
            },
        )
    }
}

impl Symbol {
    pub(super) fn needs_body(&self) -> bool {
        matches!(self.kind, Kind::Function(Linkage::Export | Linkage::Local | Linkage::NoInline))
            && !self.is_defined
    }

    pub(super) fn address_space(&self) -> u32 {
        match self.kind {
            Kind::GroupShared(_) => AddressSpace::GroupShared.to_code(),
            _ => AddressSpace::Private.to_code(),
        }
    }
}

/// What is kept of each array, vector and struct, so that none is walked twice.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) depth: usize,
    pub(super) alignment: u32,
}

pub(super) struct NamedStruct {
    pub(super) ty: TypeId,
    pub(super) fields: Vec<TypeId>,
}

/// The function of one operation and overload.
#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub(super) callee: ir::FunctionId,
    pub(super) opcode: Operand,
    /// The opcode's type comes first.
    pub(super) parameters: ir::List<TypeId>,
    pub(super) result: TypeId,
}

/// What the builder keeps beside the description's resources.
#[derive(Default)]
pub(super) struct Resources {
    /// Each one's place among those of its class.
    pub(super) range_ids: Vec<usize>,
    counts: FastMap<ResourceClass, usize>,
    by_identity: FastMap<Identity, usize>,
    /// The symbols of a library's resources that have had a handle.
    pub(super) variables: FastMap<usize, usize>,
    /// What handles from the heap, and those that are parameters, were said to be.
    pub(super) unbound_views: Vec<Resource>,
    /// The copies that mark values as non-uniform.
    pub(super) non_uniform: Vec<ir::InstructionId>,
}

/// What tells one resource from another.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    class: ResourceClass,
    space: u32,
    register: u32,
    name: String,
}

impl Identity {
    fn of(resource: &Resource) -> Self {
        let Resource { class, binding, ref name, .. } = *resource;
        Self { class, space: binding.space, register: binding.register, name: name.clone() }
    }
}

impl Resources {
    /// Notes the description's next resource. Only one that is `findable` can be asked for again.
    pub(super) fn add(&mut self, resource: &Resource, findable: bool) {
        if findable {
            self.by_identity.insert(Identity::of(resource), self.range_ids.len());
        }
        let count = self.counts.entry(resource.class).or_default();
        self.range_ids.push(*count);
        *count += 1;
    }

    pub(super) fn find(&self, resource: &Resource) -> Option<usize> {
        self.by_identity.get(&Identity::of(resource)).copied()
    }
}
