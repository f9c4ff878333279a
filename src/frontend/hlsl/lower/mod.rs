//! Writes the typed tree through the builder's higher layer.
//!
//! It makes no decision about types. It walks only what an entry reaches, and writes each callee in
//! place of its call, so resources, streams and patches pass as they are. A variable that is never
//! assigned is just its value, and the untaken side of a constant condition is never written.

mod calls;
mod conversions;
mod debug;
mod dialect;
mod expressions;
mod places;
mod reach;
mod statements;
mod value;
mod variables;

pub(crate) use dialect::{Dialect, Foreign};
pub(crate) use reach::Reach;
pub(crate) use value::{Place, Value};

use super::Options;
use super::interface::Interface;
use super::tree::{Modifiers, Program, VariableId};
use super::types::TypeId;
use crate::Result;
use crate::builder::high::{self, Body};
use crate::support::FastMap;
use crate::support::limits::hlsl::INLINED_NESTING;

/// Writes one function of the module.
pub(crate) struct Lowerer<'a, 'm> {
    pub(crate) f: &'a Body<'m>,
    pub(crate) program: &'a Program,
    pub(crate) options: &'a Options,
    pub(crate) interface: &'a Interface,
    dialect: Option<&'a dyn Dialect>,
    /// There is no recursion, so a variable has one place at a time. Most of those that headers
    /// declare never get one.
    variables: FastMap<VariableId, Place>,
    /// Whether each `static` of a function has run its initializer.
    guards: FastMap<VariableId, high::Place>,
    frame: Frame,
    /// The left operands that are waiting for theirs.
    chain: Vec<super::tree::ExprId>,
    depth: usize,
    has_precise_fields: bool,
    is_debugged: bool,
    source_types: FastMap<TypeId, crate::ir::debug::SourceTypeId>,
}

/// The call that is being written.
struct Frame {
    this: Option<Place>,
    body: Option<super::tree::StatementId>,
    result: TypeId,
    /// Where a result that holds objects is left. The builder carries any other.
    returned: Option<Place>,
    /// The branches and loops that are open within the call.
    nesting: u32,
}

impl<'a, 'm> Lowerer<'a, 'm> {
    pub(crate) fn new(
        f: &'a Body<'m>,
        program: &'a Program,
        options: &'a Options,
        interface: &'a Interface,
    ) -> Self {
        let mut fields = program.types.records.iter().flat_map(|(_, record)| &record.fields);
        Self {
            f,
            program,
            options,
            interface,
            dialect: None,
            variables: FastMap::default(),
            guards: FastMap::default(),
            frame: Frame {
                this: None,
                body: None,
                result: program.types.void,
                returned: None,
                nesting: 0,
            },
            chain: Vec::new(),
            depth: 0,
            is_debugged: f.has_debug_info(),
            source_types: FastMap::default(),
            has_precise_fields: fields.any(|field| field.modifiers.contains(Modifiers::PRECISE)),
        }
    }

    /// The parser bounds the nesting within a function, and this bounds it across calls. Arguments
    /// and assignments take the most stack, so they count twice.
    fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth = INLINED_NESTING.check(self.depth + 1)?;
        let result = write(self);
        self.depth -= 1;
        result
    }
}
