//! Variables, which become SSA values.
//!
//! Most reads are answered at once: the latest write returns the value if its block dominates the
//! current one and no loop has begun since, whose later code could write again. Any other read
//! leaves a placeholder. When the function is finished, only the variables that have placeholders
//! get memory, with their accesses replayed from a log, and `mem2reg` places their phis.

use super::dominance::FIRST_BLOCK;
use super::function::FunctionBuilder;
use super::owner::Id;
use super::value::{Operand, Type, Value};
use crate::ir::{self, InstructionId, Position, TypeId};
use crate::{Error, Result};

/// A scalar or vector that code may set many times. The builder places the phis for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(Id);

impl Variable {
    /// What a call returns after an error.
    pub(super) const NONE: Self = Self(Id::NONE);
}

#[derive(Default)]
pub(super) struct Variables {
    states: Vec<State>,
    /// Its length is the time.
    log: Vec<Access>,
    /// When each open loop began, the innermost last.
    loop_starts: Vec<usize>,
    /// When the lower layer last chose a block. Nothing is known of the paths to that.
    horizon: usize,
}

struct State {
    ty: TypeId,
    written: Known,
    /// The latest placeholder, if it came after the latest write.
    read: Option<Known>,
    /// Its `alloca`, from its first placeholder on.
    address: Option<Operand>,
    is_precise: bool,
}

#[derive(Clone, Copy)]
struct Known {
    value: ir::Value,
    since: Moment,
}

/// A point in the code that has been written.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    block: usize,
    time: usize,
}

enum Access {
    Write {
        variable: usize,
        block: usize,
        value: ir::Value,
    },
    Read(InstructionId),
    /// It only makes time pass.
    Boundary,
}

impl Variables {
    pub(super) fn begin_loop(&mut self) {
        let now = self.record(Access::Boundary);
        self.loop_starts.push(now);
    }

    pub(super) fn end_loop(&mut self) {
        self.loop_starts.pop();
    }

    pub(super) fn is_in_loop(&self) -> bool {
        !self.loop_starts.is_empty()
    }

    pub(super) fn forget(&mut self) {
        self.horizon = self.record(Access::Boundary);
    }

    /// The `alloca` and the index of each variable that has memory.
    pub(super) fn addresses(&self) -> impl Iterator<Item = (ir::Value, usize)> {
        self.states.iter().zip(0..).filter_map(|(state, at)| Some((state.address?.value, at)))
    }

    fn record(&mut self, access: Access) -> usize {
        self.log.push(access);
        self.log.len()
    }
}

/// Variables.
impl FunctionBuilder<'_> {
    /// Makes a variable, which is zero until it is set.
    #[track_caller]
    pub fn variable(&mut self, ty: Type) -> Variable {
        let id = self.attempt("variable", |f| {
            let id = f.module.data_type(ty)?;
            if f.module.bits(f.module.ir.scalar_type(id)).is_none() {
                return Err(Error::invalid(format!("it cannot hold {}", f.module.name(id)))
                    .with_help("keep arrays and structs in memory, with `alloca`"));
            }
            f.add_variable(id, Value::zero(ty))
        });
        id.unwrap_or(Variable::NONE)
    }

    /// Gives a variable a value from here on.
    #[track_caller]
    pub fn set(&mut self, variable: Variable, value: impl Into<Value>) {
        self.attempt("set", |f| {
            let variable = f.owner.index_of(variable.0, "variable", "function")?;
            let value = f.operand(value.into(), Some(f.variables.states[variable].ty))?.value;
            f.expect_open()?;
            f.log_write(variable, value);
            let block = f.current;
            let time = f.variables.record(Access::Write { variable, block, value });
            let state = &mut f.variables.states[variable];
            (state.written, state.read) = (Known { value, since: Moment { block, time } }, None);
            if state.is_precise {
                f.module.ir.mark_precise(value);
            }
            Ok(())
        });
    }

    /// What a variable holds here.
    #[track_caller]
    pub fn get(&mut self, variable: Variable) -> Value {
        self.compute("get", |f| {
            let variable = f.owner.index_of(variable.0, "variable", "function")?;
            let State { ty, written, read, .. } = f.variables.states[variable];
            let value =
                match [Some(written), read].into_iter().flatten().find(|it| f.follows(it.since)) {
                    Some(known) => known.value,
                    None => f.placeholder(variable)?,
                };
            Ok(Operand { value, ty })
        })
    }

    /// `unset` must be what `mem2reg` takes memory of this type to start as.
    pub(super) fn add_variable(&mut self, ty: TypeId, unset: Value) -> Result<Variable> {
        let value = self.operand(unset, Some(ty))?.value;
        let written = Known { value, since: Moment { block: FIRST_BLOCK, time: 0 } };
        let states = &mut self.variables.states;
        states.push(State { ty, written, read: None, address: None, is_precise: false });
        Ok(Variable(self.owner.id(states.len() - 1)))
    }

    /// [Marks](Self::mark_precise) every value that a variable has from here on.
    pub(super) fn mark_precise_variable(&mut self, variable: Variable) {
        if let Ok(variable) = self.owner.index_of(variable.0, "variable", "function") {
            self.variables.states[variable].is_precise = true;
        }
    }

    pub(super) fn variable_index(&self, variable: Variable) -> Option<usize> {
        self.owner.index_of(variable.0, "variable", "function").ok()
    }

    pub(super) fn moment(&mut self) -> Moment {
        Moment { block: self.current, time: self.variables.record(Access::Boundary) }
    }

    /// Whether control gets here only through that moment, and only through code that has been written.
    pub(super) fn follows(&self, known: Moment) -> bool {
        let Variables { loop_starts, horizon, .. } = &self.variables;
        let is_recent = known.time >= *horizon.max(loop_starts.last().unwrap_or(&0));
        known.block == self.current || (is_recent && self.dominance.dominates_current(known.block))
    }

    /// Whether control gets here only through that moment, though perhaps around a loop that is open.
    pub(super) fn is_after(&self, known: Moment) -> bool {
        known.time >= self.variables.horizon && self.dominance.dominates_current(known.block)
    }

    /// A value that is `likely`, unless later code calls for [`retract`](Self::retract).
    pub(super) fn guess(&mut self, likely: Value, otherwise: Value) -> Value {
        self.compute("load", |f| {
            let [likely, otherwise] = f.pair(likely, otherwise)?;
            let holds = f.operand(true.into(), None)?;
            f.push_unfolded(ir::Op::Select, likely.ty, &[holds, likely, otherwise])
        })
    }

    /// Makes a [`guess`](Self::guess) take its other value.
    pub(super) fn retract(&mut self, guess: Value) {
        if let Ok(Operand { value: ir::Value::Instruction(select), .. }) = self.operand(guess, None)
        {
            self.module.ir.operands_mut(select)[0] = self.module.ir.intern_integer(1, 0);
        }
    }

    fn placeholder(&mut self, variable: usize) -> Result<ir::Value> {
        let State { ty, address, is_precise, .. } = self.variables.states[variable];
        let address = address.map_or_else(|| self.allocate(ty), Ok)?;
        let op = ir::Op::Load(self.access(ty));
        let load = self.module.ir.add_instruction(op, ty, [address.value]);
        append_before_terminator(&mut self.module.ir, self.blocks[self.current], load);
        let (value, time) =
            (ir::Value::Instruction(load), self.variables.record(Access::Read(load)));
        let state = &mut self.variables.states[variable];
        (state.address, state.read) =
            (Some(address), Some(Known { value, since: Moment { block: self.current, time } }));
        if is_precise {
            self.module.ir.mark_precise(value);
        }
        Ok(value)
    }

    /// Puts the accesses of the variables that have memory at the end of their blocks, in order,
    /// which is all that their promotion depends on. Returns their `alloca`s.
    pub(super) fn replay_accesses(&mut self) -> Result<Vec<InstructionId>> {
        let (void, states) = (self.module.ty(Type::VOID)?, &self.variables.states);
        for access in &self.variables.log {
            match *access {
                Access::Write { variable, block, value } => {
                    let State { ty, address: Some(address), .. } = states[variable] else {
                        continue;
                    };
                    let op = ir::Op::Store(self.access(ty));
                    let store = self.module.ir.add_instruction(op, void, [address.value, value]);
                    append_before_terminator(&mut self.module.ir, self.blocks[block], store);
                }
                Access::Read(load) => {
                    if let Some(block) = self.module.ir.parent_block(load) {
                        append_before_terminator(&mut self.module.ir, block, load);
                    }
                }
                Access::Boundary => {}
            }
        }
        Ok(states.iter().filter_map(|state| state.address?.value.as_instruction()).collect())
    }
}

fn append_before_terminator(ir: &mut ir::Module, block: ir::BlockId, instruction: InstructionId) {
    ir.insert(ir.terminator(block).map_or(Position::End(block), Position::Before), instruction);
}
