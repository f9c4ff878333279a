//! Records a function's scopes and variables for a debugger.
//!
//! Nothing here writes an instruction. While a function is written, a [`Log`] takes what happens to
//! variables, each at the time of the next instruction. When it is finished, `replay` turns the log
//! into the assignments of [`ir::debug`].

mod replay;

use super::function::FunctionBuilder;
use crate::Span;
use crate::ir::debug::{Piece, Role, Scope, ScopeId, SourceTypeId, StorageId, Target, VariableId};
use crate::ir::{self, BlockId, FastMap, InstructionId, SourceLoc};

/// The values of a larger variable are shown only while it is in memory.
pub(super) const MOST_TRACKED_SCALARS: u64 = 256;

/// A moment in the writing of a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Time {
    /// The handle that the next instruction got.
    next: InstructionId,
    /// How many events came before. It orders what happens between two instructions.
    events: usize,
}

impl Time {
    /// When an instruction is written, after the events before it.
    fn of(instruction: InstructionId) -> Self {
        Self { next: instruction, events: usize::MAX }
    }
}

#[derive(Default)]
pub(super) struct Log {
    events: Vec<Event>,
    /// When each block of statements or inline body ended, in the order that they began.
    ends: Vec<Option<Time>>,
    /// Those that are open: the position in `ends`, and the scope to return to.
    open: Vec<(usize, Option<ScopeId>)>,
    /// A function that is inlined twice has the same scopes both times.
    scopes: FastMap<(Option<ScopeId>, Span), ScopeId>,
    /// How many variables of each name each scope of each frame has. Statics count apart.
    names: FastMap<(ir::FrameId, Option<ScopeId>, bool, String), u32>,
}

#[derive(Clone, Copy)]
struct Event {
    block: BlockId,
    time: Time,
    action: Action,
}

#[derive(Clone, Copy)]
enum Action {
    /// A variable gets a value that never changes.
    Assign { variable: VariableId, target: Target, value: Option<ir::Value> },
    /// From here to the end of a scope, which is a position in `ends`, a holder is part of a variable.
    Bind { holder: Holder, variable: VariableId, part: Part, scope: Option<usize> },
    /// One of the builder's variables is set.
    Write { variable: usize, value: ir::Value },
}

/// What the builder keeps a changing value in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Variable(usize),
    Memory(ir::Value),
}

/// Which part of a source variable a [`Holder`] is.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Piece(Piece),
    Array(StorageId),
}

impl FunctionBuilder<'_> {
    fn log(&mut self, action: Action) {
        let (block, next) = (self.blocks[self.current], self.module.ir.instructions.next_id());
        if let Some(log) = &mut self.debug {
            let time = Time { next, events: log.events.len() };
            log.events.push(Event { block, time, action });
        }
    }

    #[inline]
    pub(super) fn log_write(&mut self, variable: usize, value: ir::Value) {
        if self.debug.is_some() {
            self.log(Action::Write { variable, value });
        }
    }

    pub(super) fn log_value(
        &mut self,
        variable: VariableId,
        target: Target,
        value: Option<ir::Value>,
    ) {
        self.log(Action::Assign { variable, target, value });
    }

    pub(super) fn log_holder(&mut self, variable: VariableId, part: Part, holder: Holder) {
        let scope = self.debug.as_ref().and_then(|log| Some(log.open.last()?.0));
        self.log(Action::Bind { holder, variable, part, scope });
    }

    /// Starts a block of statements, or without a span an inline body.
    pub(super) fn open_scope(&mut self, span: Option<Span>) {
        let (Some(log), Some(tables)) = (&mut self.debug, &mut self.module.ir.debug) else {
            return;
        };
        let parent = self.scope;
        log.open.push((log.ends.len(), parent));
        log.ends.push(None);
        self.scope = span.map(|span| {
            let add = || tables.scopes.push(Scope { parent, span });
            *log.scopes.entry((parent, span)).or_insert_with(add)
        });
    }

    pub(super) fn close_scope(&mut self) {
        if let Some(log) = &mut self.debug
            && let Some((position, outer)) = log.open.pop()
        {
            let next = self.module.ir.instructions.next_id();
            log.ends[position] = Some(Time { next, events: log.events.len() });
            self.scope = outer;
        }
    }

    /// Starts a variable's life in the current scope. `None` unless variables are recorded.
    pub(super) fn declare_for_debugger(
        &mut self,
        name: &str,
        ty: SourceTypeId,
        span: Span,
        role: Role,
    ) -> Option<VariableId> {
        // SPIR-V's variables have no scopes, and PIX shows none where two have one name.
        let earlier = self
            .debug
            .as_mut()?
            .names
            .entry((self.frame, self.scope, role == Role::Static, name.into()))
            .or_default();
        let name = if *earlier == 0 { name.into() } else { format!("{name}.{earlier}") };
        *earlier += 1;
        let ir = &mut self.module.ir;
        let declaration = ir.add(SourceLoc::new(span, self.frame, self.scope));
        let variable = ir::debug::Variable { name, ty, declaration, role };
        let variable = ir.debug.as_mut()?.variables.push(variable);
        self.log_value(variable, Target::Nothing, None);
        Some(variable)
    }
}
