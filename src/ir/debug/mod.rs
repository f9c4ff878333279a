//! What is known of the source's scopes and variables while the passes run.
//!
//! No instruction stands for a variable, so no pass can make other code because of one. Instead,
//! an instruction's [`SourceLoc`] names the latest [`Assignment`] before it, and each assignment
//! names the one before that. They form a tree that follows the dominator tree as the builder wrote
//! it. After the last pass, `dxil::debug` follows each assigned value through the aliases that
//! replaced it, and writes the assignments that each surviving instruction comes after.
//!
//! So passes have only two duties, both in `copies`: to report code that they copy, and code that
//! they move to where its assignments have not happened yet.

mod copies;
mod types;

pub(crate) use types::{Dimension, Field, Leaf, SourceType, SourceTypeId, SourceTypes, TypeEntry};

use super::{
    Arena, BlockId, FastMap, FastSet, Id, InstructionId, Module, SourceLoc, SourceLocId, Value,
};
use crate::Span;
use crate::support::limits::debug::ASSIGNMENTS;

pub(crate) type ScopeId = Id<Scope>;
pub(crate) type VariableId = Id<Variable>;
pub(crate) type AssignmentId = Id<Assignment>;
pub(crate) type StorageId = Id<Storage>;
pub(crate) type PrototypeId = Id<Prototype>;

/// Only a module that is built for debugging has these.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub(crate) types: SourceTypes,
    pub(crate) scopes: Arena<Scope>,
    pub(crate) prototypes: Arena<Prototype>,
    pub(crate) variables: Arena<Variable>,
    pub(crate) globals: Vec<GlobalVariable>,
    /// Where each is in `globals`, by its name and its declaration.
    pub(crate) global_positions: FastMap<(String, Span), usize>,
    pub(crate) storage: Arena<Storage>,
    pub(crate) assignments: Arena<Assignment>,
    /// The instructions that the builder put at a function's start, away from their lines.
    pub(crate) hoisted: FastSet<InstructionId>,
    /// The phis of the promotions so far.
    pub(crate) joins: Vec<Join>,
    /// What each value of an unrolled loop is after it.
    loop_results: FastMap<Value, Value>,
}

/// A block of statements.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// `None` directly within a function.
    pub(crate) parent: Option<ScopeId>,
    pub(crate) span: Span,
}

/// The types of a function.
#[derive(Clone)]
pub(crate) struct Prototype {
    pub(crate) result: Option<SourceTypeId>,
    pub(crate) parameters: Vec<SourceTypeId>,
}

/// A local variable or a parameter, once for each place where its function is inlined.
#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) ty: SourceTypeId,
    pub(crate) declaration: SourceLocId,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Local,
    /// Counted from 0.
    Parameter(u32),
    /// A thread's own global, which the entry holds.
    Static,
}

#[derive(Clone)]
pub(crate) struct GlobalVariable {
    pub(crate) name: String,
    pub(crate) ty: SourceTypeId,
    pub(crate) declaration: Span,
    pub(crate) is_static: bool,
    /// The name of each of the module's globals that holds a part of it, and that part's bits.
    pub(crate) symbols: Vec<(String, Piece)>,
}

/// Some of a variable's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    pub(crate) offset: u64,
    pub(crate) bits: u64,
}

/// How an array of scalars in memory holds part of a variable.
#[derive(Clone)]
pub(crate) struct Storage {
    pub(crate) leaf: Leaf,
    /// The position in the array of the leaf's first scalar.
    pub(crate) first: u64,
    /// Whether the array holds nothing else.
    pub(crate) is_whole: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Assignment {
    pub(crate) previous: Option<AssignmentId>,
    /// `None` marks the start of a loop.
    pub(crate) variable: Option<VariableId>,
    pub(crate) target: Target,
    /// `None` if no instruction computes it.
    pub(crate) value: Option<Value>,
}

/// What an assignment sets.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// Nothing: the variable only starts to exist.
    Nothing,
    Piece(Piece),
    /// The value is the address of all of the variable.
    Object,
    /// The value is the address of the array.
    Array(StorageId),
    /// An element of the array. It matters once the array has been promoted, when the index is a
    /// constant.
    Element {
        storage: StorageId,
        index: Value,
    },
}

/// The phi that holds what a promoted `alloca` held at the start of a block.
#[derive(Clone, Copy)]
pub(crate) struct Join {
    pub(crate) address: Value,
    pub(crate) block: BlockId,
    pub(crate) phi: InstructionId,
}

impl Tables {
    /// Past the limit nothing more is kept, and the module cannot be written.
    pub(crate) fn is_full(&self) -> bool {
        self.assignments.len() > ASSIGNMENTS.max
    }

    /// What a value stands for now.
    pub(crate) fn current(&self, module: &mut Module, value: Value) -> Value {
        let mut value = module.resolved(value);
        while let Some(&result) = self.loop_results.get(&value) {
            value = module.resolved(result);
        }
        value
    }
}

impl Module {
    #[inline]
    pub(crate) fn note_join(&mut self, join: Join) {
        if let Some(tables) = &mut self.debug {
            tables.joins.push(join);
        }
    }

    /// A location like this one that comes after another assignment.
    pub(crate) fn location_after(
        &mut self,
        location: SourceLocId,
        after: Option<AssignmentId>,
    ) -> SourceLocId {
        match self[location] {
            same if same.after == after => location,
            other => self.add(SourceLoc { after, ..other }),
        }
    }

    /// The latest assignment before an instruction, if that is known.
    pub(crate) fn assignment_before(&self, instruction: InstructionId) -> Option<AssignmentId> {
        self[self[instruction].source?].after
    }
}
