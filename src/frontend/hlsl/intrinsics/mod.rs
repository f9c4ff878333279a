//! What HLSL has without a declaration: intrinsic functions, methods, constants and structs.
//!
//! `table` has one constant row for each form of a function or a method. The checker finds a name's
//! rows here, `matching` picks the first that fits the arguments, and `lower` writes its code.

mod built_ins;
pub(crate) mod fold;
mod lower;
mod matching;
mod objects;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::LazyLock;

pub(crate) use built_ins::{built_in_record, constant, is_built_in_type_name};
pub(crate) use lower::{Call, lower};
pub(crate) use matching::{Argument, Forms, Mismatch, Query, resolve};
pub(crate) use objects::{ObjectValue, ObjectVariable, select_object};

use super::types::Object;
use crate::support::FastMap;
use table::Row;

/// One form of a function or a method.
#[derive(Clone, Copy)]
pub(crate) struct IntrinsicId(&'static Row);

impl IntrinsicId {
    pub(crate) fn name(self) -> &'static str {
        self.0.name
    }

    /// Whether its result depends on its arguments alone.
    pub(crate) fn is_pure(self) -> bool {
        matches!(self.0.lowering, table::Lowering::Math(_) | table::Lowering::Bits)
    }
}

impl fmt::Debug for IntrinsicId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// All the forms of one name, in the order in which they are tried. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Family(&'static [Row]);

impl Family {
    fn named(rows: &'static [Row], name: &str) -> Option<Self> {
        let rows = &rows[rows.iter().position(|row| row.name == name)?..];
        Some(Self(&rows[..rows.iter().take_while(|row| row.name == name).count()]))
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0[0].name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Namespace {
    Global,
    Dx,
    /// The static methods of `dx::HitObject`.
    HitObject,
}

pub(crate) fn function(namespace: Namespace, name: &str) -> Option<Family> {
    /// Every call in a source asks for its name.
    static GLOBAL: LazyLock<FastMap<&str, Family>> = LazyLock::new(|| {
        let mut families = FastMap::default();
        for rows in table::functions(Namespace::Global) {
            for forms in rows.chunk_by(|first, second| first.name == second.name) {
                families.entry(forms[0].name).or_insert(Family(forms));
            }
        }
        families
    });
    match namespace {
        Namespace::Global => GLOBAL.get(name).copied(),
        _ => table::functions(namespace).iter().find_map(|rows| Family::named(rows, name)),
    }
}

/// A subscript is the method `operator[]`.
pub(crate) fn method(receiver: Object, name: &str) -> Option<Family> {
    table::methods(receiver.kind).find_map(|rows| Family::named(rows, name))
}

/// The methods of an object, or else the global functions. A name may come more than once.
pub(crate) fn names(receiver: Option<Object>) -> impl Iterator<Item = &'static str> {
    let functions = table::functions(Namespace::Global).iter().filter(move |_| receiver.is_none());
    let methods = receiver.into_iter().flat_map(|object| table::methods(object.kind));
    functions.copied().chain(methods).flatten().map(|row| row.name)
}
