//! Structured control flow.
//!
//! The current block is always open: after a jump, code goes to a new block that nothing reaches,
//! which `finish` leaves out.

use super::body::{Body, Scope};
use super::expr::Expr;
use super::hints::{BranchHint, IterationLimit, LoopHint};
use super::shape::{self, expected};
use crate::builder::{Block, Value};
use crate::info::ScalarType;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Loop {
    header: Block,
    continuing: Block,
    exit: Block,
    pub(super) is_continuing: bool,
    /// How many wave operations the function had before the loop.
    earlier_waves: usize,
    pub(super) limit: Option<IterationLimit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Break,
    Return,
}

impl Scope {
    pub(super) fn ending(&self) -> &'static str {
        match self {
            Self::If { .. } => "end_if",
            Self::Loop(_) => "end_loop",
            Self::Switch { .. } => "end_switch",
            Self::Inline(_) => "end_inline",
        }
    }
}

/// Control flow. Each `begin_…` has its `end_…`.
///
/// A value can be used wherever every path has computed it. Others go through a variable.
impl Body<'_> {
    /// False if control certainly cannot get here, as after a jump. Code here would be dropped.
    pub fn is_reachable(&self) -> bool {
        self.emit(|f| !f.dominance.is_dead(f.current))
    }

    /// Starts code that runs only if a `bool` is true.
    #[track_caller]
    pub fn begin_if(&self, condition: impl Into<Expr>) {
        self.attempt("begin_if", || self.open_if(condition.into(), BranchHint::None));
    }

    /// Like [`begin_if`](Self::begin_if), with a hint for the optimiser and the driver.
    #[track_caller]
    pub fn begin_if_with(&self, condition: impl Into<Expr>, hint: BranchHint) {
        self.attempt("begin_if_with", || self.open_if(condition.into(), hint));
    }

    fn open_if(&self, condition: Expr, hint: BranchHint) -> Result<()> {
        let condition = self.scalar(condition, ScalarType::Bool)?;
        let [then, next] = self.blocks(["then", "else"]);
        let known = self.integer_constant(condition);
        self.emit(|f| {
            // Within a loop the dead arm may hold the only exit, which the validator demands.
            match known.filter(|_| !f.variables.is_in_loop()) {
                Some(known) => f.jump(if known == 0 { next } else { then }),
                None => f.branch(condition, then, next),
            }
            f.describe_branch(hint);
            f.switch_to_sealed(then);
        });
        self.open(Scope::If { then, next, has_else: false })
    }

    /// Starts the code that runs otherwise.
    #[track_caller]
    pub fn begin_else(&self) {
        self.attempt("begin_else", || match self.close() {
            Some(Scope::If { then, next, has_else: false }) => {
                let [end] = self.blocks(["end if"]);
                self.jump_then_switch_to(end, next);
                self.open(Scope::If { then, next: end, has_else: true })
            }
            other => Err(misplaced(other, "an `if` without an `else`")),
        });
    }

    /// Ends an `if`.
    #[track_caller]
    pub fn end_if(&self) {
        self.attempt("end_if", || match self.close() {
            Some(Scope::If { next, .. }) => {
                self.jump_then_switch_to(next, next);
                Ok(())
            }
            other => Err(misplaced(other, "an `if`")),
        });
    }

    /// Starts code that repeats until it breaks.
    #[track_caller]
    pub fn begin_loop(&self) {
        self.attempt("begin_loop", || self.open_loop(LoopHint::None));
    }

    /// Like [`begin_loop`](Self::begin_loop), and says whether to unroll the loop.
    #[track_caller]
    pub fn begin_loop_with(&self, hint: LoopHint) {
        self.attempt("begin_loop_with", || self.open_loop(hint));
    }

    fn open_loop(&self, hint: LoopHint) -> Result<()> {
        let limit = self.start_counting(hint)?;
        let [header, continuing, exit] = self.blocks(["loop", "continuing", "end loop"]);
        self.jump_then_switch_to(header, header);
        self.emit(|f| {
            f.describe_loop(hint);
            f.variables.begin_loop();
        });
        let earlier_waves = self.emit(|f| f.wave_operations);
        let is_continuing = false;
        self.open(Scope::Loop(Loop {
            header,
            continuing,
            exit,
            is_continuing,
            earlier_waves,
            limit,
        }))
    }

    /// Starts the last part of a loop, which [`continue_`](Self::continue_) goes to, like the step
    /// of a `for`.
    #[track_caller]
    pub fn begin_continuing(&self) {
        self.attempt("begin_continuing", || match self.close() {
            Some(Scope::Loop(open @ Loop { is_continuing: false, .. })) => {
                self.jump_then_switch_to(open.continuing, open.continuing);
                self.open(Scope::Loop(Loop { is_continuing: true, ..open }))
            }
            other => Err(misplaced(other, "the first part of a loop")),
        });
    }

    /// Ends a loop.
    #[track_caller]
    pub fn end_loop(&self) {
        self.attempt("end_loop", || match self.close() {
            Some(Scope::Loop(Loop { header, continuing, exit, is_continuing, limit, .. })) => {
                if !is_continuing {
                    self.jump_then_switch_to(continuing, continuing);
                }
                if let Some(limit) = limit {
                    self.count_iteration(limit, exit);
                }
                self.jump_then_switch_to(header, exit);
                self.emit(|f| f.variables.end_loop());
                Ok(())
            }
            other => Err(misplaced(other, "a loop")),
        });
    }

    /// Starts a choice by an integer's value.
    #[track_caller]
    pub fn begin_switch(&self, selector: impl Into<Expr>) {
        self.attempt("begin_switch", || self.open_switch(selector.into(), BranchHint::None));
    }

    /// Like [`begin_switch`](Self::begin_switch), with a hint for the optimiser and the driver.
    #[track_caller]
    pub fn begin_switch_with(&self, selector: impl Into<Expr>, hint: BranchHint) {
        self.attempt("begin_switch_with", || self.open_switch(selector.into(), hint));
    }

    fn open_switch(&self, selector: Expr, hint: BranchHint) -> Result<()> {
        let selector = self.data(selector, None)?;
        let (Some(true), &[value]) =
            (selector.ty.scalar().map(shape::is_integer), &*selector.scalars)
        else {
            return Err(expected("an integer", &selector.ty));
        };
        let [before_cases, exit] = self.blocks(["unreachable", "end switch"]);
        let head = self.leave_open(before_cases);
        self.open(Scope::Switch {
            head,
            selector: value,
            cases: Vec::new(),
            default: None,
            exit,
            falls_through: false,
            hint,
            source: self.emit(|f| f.module.ir.current_source),
        })
    }

    /// Starts the code for these values. The case before it ends with a break.
    #[track_caller]
    pub fn begin_case(&self, values: &[i64]) {
        self.attempt("begin_case", || self.case(values, false));
    }

    /// Starts the code for these values, if any, and for all that no case has.
    #[track_caller]
    pub fn begin_default(&self, values: &[i64]) {
        self.attempt("begin_default", || self.case(values, true));
    }

    /// Lets the end of this case lead into the next one.
    #[track_caller]
    pub fn fall_through(&self) {
        self.attempt("fall_through", || match self.scopes.borrow_mut().last_mut() {
            Some(Scope::Switch { falls_through, .. }) => {
                *falls_through = true;
                Ok(())
            }
            _ => Err(Error::invalid("it must be directly within a case")),
        });
    }

    /// Ends a `switch`.
    #[track_caller]
    pub fn end_switch(&self) {
        self.attempt("end_switch", || match self.close() {
            Some(Scope::Switch { head, selector, cases, default, exit, hint, source, .. }) => {
                self.jump_then_switch_to(exit, head);
                self.emit(|f| {
                    let end = std::mem::replace(&mut f.module.ir.current_source, source);
                    f.switch(selector, &cases, default.unwrap_or(exit));
                    f.describe_branch(hint);
                    f.module.ir.current_source = end;
                    f.switch_to_sealed(exit);
                });
                Ok(())
            }
            other => Err(misplaced(other, "a `switch`")),
        });
    }

    /// Leaves the innermost loop or `switch`.
    ///
    /// In a loop that has had a wave operation, the code after it still counts as a path, though
    /// it never runs. That keeps the operation among the lanes of its own iteration. A call counts as
    /// one too, unless the callee has been defined without any.
    #[track_caller]
    pub fn break_(&self) {
        self.attempt("break_", || {
            let exit = self.break_target()?;
            match self.leaves_loop_with_waves(Jump::Break) && !self.is_bare_loop_exit() {
                true => self.break_within_loop(exit),
                false => self.jump_away(exit),
            }
            Ok(())
        });
    }

    /// Leaves the innermost loop or `switch` if a `bool` is true.
    #[track_caller]
    pub fn break_if(&self, condition: impl Into<Expr>) {
        self.attempt("break_if", || {
            let condition = self.scalar(condition.into(), ScalarType::Bool)?;
            self.leave_if(self.or_at_limit(condition), self.break_target()?);
            Ok(())
        });
    }

    pub(super) fn leave_if(&self, condition: Value, exit: Block) {
        let [rest] = self.blocks(["no break"]);
        self.emit(|f| {
            f.branch(condition, exit, rest);
            f.switch_to_sealed(rest);
        });
    }

    /// Jumps to the innermost loop's continuing part, and then its next iteration.
    #[track_caller]
    pub fn continue_(&self) {
        self.attempt("continue_", || {
            let is_barrier = |scope: &&Scope| matches!(scope, Scope::Loop(_) | Scope::Inline(_));
            match self.scopes.borrow().iter().rfind(is_barrier) {
                Some(&Scope::Loop(Loop { continuing, is_continuing: false, .. })) => {
                    self.jump_away(continuing);
                    Ok(())
                }
                _ => Err(Error::invalid("it must be within a loop, before its continuing part")),
            }
        });
    }

    fn case(&self, values: &[i64], is_default: bool) -> Result<()> {
        let mut scopes = self.scopes.borrow_mut();
        let Some(Scope::Switch { head, cases, default, exit, falls_through, .. }) =
            scopes.last_mut()
        else {
            return Err(Error::invalid("it must be directly within a `switch`"));
        };
        let [block] = self.blocks(["case"]);
        if is_default && default.replace(block).is_some() {
            return Err(Error::invalid("the `switch` has a default already"));
        }
        self.emit(|f| f.promise_edge(*head, block));
        cases.extend(values.iter().map(|&value| (value, block)));
        self.jump_then_switch_to(if std::mem::take(falls_through) { block } else { *exit }, block);
        Ok(())
    }

    /// Whether the jump leaves a loop that has had a wave operation.
    pub(super) fn leaves_loop_with_waves(&self, jump: Jump) -> bool {
        let waves = self.emit(|f| f.wave_operations);
        let scopes = self.scopes.borrow();
        let innermost = scopes.iter().rfind(|scope| match scope {
            Scope::If { .. } => false,
            Scope::Switch { .. } => jump == Jump::Break,
            Scope::Loop(_) | Scope::Inline(_) => true,
        });
        matches!(innermost, Some(&Scope::Loop(Loop { earlier_waves, .. })) if earlier_waves < waves)
    }

    /// Whether this is `if (…) break;` directly within a loop, with no code that could leave it.
    fn is_bare_loop_exit(&self) -> bool {
        let [.., Scope::Loop(_), Scope::If { then, .. }] = self.scopes.borrow()[..] else {
            return false;
        };
        self.emit(|f| {
            f.current_block() == then
                && f.module.ir.first_instruction(f.blocks[f.current]).is_none()
        })
    }

    /// A block that only leads out of a loop is no part of it, so a driver would run it once, for
    /// the lanes of all iterations together. As DXC does, this branches on a constant that is not folded.
    pub(super) fn break_within_loop(&self, exit: Block) {
        self.leave_if(self.break_condition(), exit);
    }

    fn break_target(&self) -> Result<Block> {
        match self.scopes.borrow().iter().rfind(|scope| !matches!(scope, Scope::If { .. })) {
            Some(Scope::Loop(Loop { exit, .. }) | Scope::Switch { exit, .. }) => Ok(*exit),
            _ => Err(Error::invalid("it must be within a loop or a `switch`")),
        }
    }

    pub(super) fn open(&self, scope: Scope) -> Result<()> {
        self.scopes.borrow_mut().push(scope);
        Ok(())
    }

    pub(super) fn close(&self) -> Option<Scope> {
        self.scopes.borrow_mut().pop()
    }

    pub(super) fn blocks<const N: usize>(&self, names: [&str; N]) -> [Block; N] {
        self.emit(|f| names.map(|name| f.block(name)))
    }

    pub(super) fn jump_then_switch_to(&self, target: Block, next: Block) {
        self.emit(|f| {
            f.jump(target);
            f.switch_to_sealed(next);
        });
    }

    pub(super) fn jump_away(&self, target: Block) {
        self.emit(|f| f.jump(target));
        self.continue_in_dead_block();
    }

    pub(super) fn continue_in_dead_block(&self) {
        self.leave_open(self.blocks(["unreachable"])[0]);
    }

    /// Continues in another block, and returns the current one.
    pub(super) fn leave_open(&self, next: Block) -> Block {
        self.emit(|f| {
            let current = f.current_block();
            f.switch_to_sealed(next);
            current
        })
    }
}

pub(super) fn misplaced(innermost: Option<Scope>, wanted: &str) -> Error {
    let error = Error::invalid(format!("it must be directly within {wanted}"));
    match innermost {
        Some(scope) => {
            error.with_help(format!("the innermost scope ends with `{}`", scope.ending()))
        }
        None => error,
    }
}
