//! Structured control flow.
//!
//! The current block is always open: after a jump, code goes to a new block that nothing reaches,
//! which `finish` leaves out.

use super::body::{Body, Inline, Scope};
use super::expr::{Expr, Exprs, Form};
use super::shape::{self, expected};
use crate::builder::owner::expect_count;
use crate::builder::{Block, Type};
use crate::info::{DataType, ScalarType};
use crate::{Error, Result};

impl Scope {
    fn ending(&self) -> &'static str {
        match self {
            Self::If { .. } => "end_if",
            Self::Loop { .. } => "end_loop",
            Self::Switch { .. } => "end_switch",
            Self::Inline(_) => "end_inline",
        }
    }
}

/// Control flow. Each `begin_…` has its `end_…`.
///
/// A value can be used wherever every path has computed it. Others go through a variable.
impl Body<'_> {
    /// Starts code that runs only if a `bool` is true.
    #[track_caller]
    pub fn begin_if(&self, condition: impl Into<Expr>) {
        self.attempt("begin_if", || {
            let condition = self.scalar(condition.into(), ScalarType::Bool)?;
            let [then, next] = self.blocks(["then", "else"]);
            self.emit(|f| {
                f.branch(condition, then, next);
                f.switch_to(then);
            });
            self.open(Scope::If { next, has_else: false })
        });
    }

    /// Starts the code that runs otherwise.
    #[track_caller]
    pub fn begin_else(&self) {
        self.attempt("begin_else", || match self.close() {
            Some(Scope::If { next, has_else: false }) => {
                let [end] = self.blocks(["end if"]);
                self.jump_and_go_on(end, next);
                self.open(Scope::If { next: end, has_else: true })
            }
            other => Err(misplaced(other, "an `if` without an `else`")),
        });
    }

    /// Ends an `if`.
    #[track_caller]
    pub fn end_if(&self) {
        self.attempt("end_if", || match self.close() {
            Some(Scope::If { next, .. }) => {
                self.jump_and_go_on(next, next);
                Ok(())
            }
            other => Err(misplaced(other, "an `if`")),
        });
    }

    /// Starts code that repeats until it breaks.
    #[track_caller]
    pub fn begin_loop(&self) {
        self.attempt("begin_loop", || {
            let [header, continuing, exit] = self.blocks(["loop", "continuing", "end loop"]);
            self.jump_and_go_on(header, header);
            self.open(Scope::Loop { header, continuing, exit, is_continuing: false })
        });
    }

    /// Starts the last part of a loop, which [`continue_`](Self::continue_) goes to, like the step
    /// of a `for`.
    #[track_caller]
    pub fn begin_continuing(&self) {
        self.attempt("begin_continuing", || match self.close() {
            Some(Scope::Loop { header, continuing, exit, is_continuing: false }) => {
                self.jump_and_go_on(continuing, continuing);
                self.open(Scope::Loop { header, continuing, exit, is_continuing: true })
            }
            other => Err(misplaced(other, "the first part of a loop")),
        });
    }

    /// Ends a loop.
    #[track_caller]
    pub fn end_loop(&self) {
        self.attempt("end_loop", || match self.close() {
            Some(Scope::Loop { header, continuing, exit, is_continuing }) => {
                if !is_continuing {
                    self.jump_and_go_on(continuing, continuing);
                }
                self.jump_and_go_on(header, exit);
                Ok(())
            }
            other => Err(misplaced(other, "a loop")),
        });
    }

    /// Starts a choice by an integer's value.
    #[track_caller]
    pub fn begin_switch(&self, selector: impl Into<Expr>) {
        self.attempt("begin_switch", || {
            let selector = self.data(selector.into(), None)?;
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
            })
        });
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
            Some(Scope::Switch { head, selector, cases, default, exit, .. }) => {
                self.jump_and_go_on(exit, head);
                self.emit(|f| {
                    f.switch(selector, &cases, default.unwrap_or(exit));
                    f.switch_to(exit);
                });
                Ok(())
            }
            other => Err(misplaced(other, "a `switch`")),
        });
    }

    /// Leaves the innermost loop or `switch`.
    #[track_caller]
    pub fn break_(&self) {
        self.attempt("break_", || self.break_target().map(|exit| self.jump_away(exit)));
    }

    /// Leaves the innermost loop or `switch` if a `bool` is true.
    #[track_caller]
    pub fn break_if(&self, condition: impl Into<Expr>) {
        self.attempt("break_if", || {
            let condition = self.scalar(condition.into(), ScalarType::Bool)?;
            let (exit, [rest]) = (self.break_target()?, self.blocks(["no break"]));
            self.emit(|f| {
                f.branch(condition, exit, rest);
                f.switch_to(rest);
            });
            Ok(())
        });
    }

    /// Goes on to the innermost loop's continuing part, and then its next round.
    #[track_caller]
    pub fn continue_(&self) {
        self.attempt("continue_", || {
            let is_barrier =
                |scope: &&Scope| matches!(scope, Scope::Loop { .. } | Scope::Inline(_));
            match self.scopes.borrow().iter().rfind(is_barrier) {
                Some(&Scope::Loop { continuing, is_continuing: false, .. }) => {
                    self.jump_away(continuing);
                    Ok(())
                }
                _ => Err(Error::invalid("it must be within a loop, before its continuing part")),
            }
        });
    }

    /// Starts a function's body in place of a call to it, so that [`ret`](Self::ret) leaves only
    /// that. It can use every value, place and handle that is at hand.
    #[track_caller]
    pub fn begin_inline(&self, result: Option<DataType>) {
        self.attempt("begin_inline", || {
            self.open(Scope::Inline(Inline { result_type: result, exit: None, only_return: None }))
        });
    }

    /// Ends such a body, and gives what it returned.
    #[track_caller]
    pub fn end_inline(&self) -> Expr {
        self.compute("end_inline", || match self.close() {
            Some(Scope::Inline(Inline { only_return: Some((block, value)), .. })) => {
                self.emit(|f| {
                    f.unreachable();
                    f.switch_to(block);
                });
                Ok(value)
            }
            Some(Scope::Inline(Inline { exit: Some((exit, result)), .. })) => {
                self.jump_and_go_on(exit, exit);
                Ok(result.map_or(Expr(Form::Void), |result| self.load(result)))
            }
            Some(Scope::Inline(Inline { result_type, .. })) => {
                Ok(result_type.map_or(Expr(Form::Void), |ty| self.zero(ty)))
            }
            other => Err(misplaced(other, "an inline body")),
        })
    }

    /// Returns from the function or the inline body: `ret(())`, or `ret([value])`.
    #[track_caller]
    pub fn ret(&self, result: impl Exprs) {
        self.attempt("ret", || {
            let values = result.into_exprs();
            let depth =
                self.scopes.borrow().iter().rposition(|scope| matches!(scope, Scope::Inline(_)));
            if let Some(depth) = depth {
                return self.leave_inline(depth, &values);
            }
            let mut scalars = Vec::new();
            match self.result {
                Some(result) => {
                    expect_count(values.len(), 1, "results")?;
                    self.store(result, values[0]);
                }
                None => values.iter().for_each(|&value| scalars.extend(self.scalars(value))),
            }
            self.emit(|f| f.ret(scalars));
            self.go_on_unreached();
            Ok(())
        });
    }

    /// Ends the function, which returns here if it has not, and gives it to the module.
    ///
    /// # Errors
    ///
    /// The first mistake of any call so far, a scope that has not been ended, or what
    /// [`FunctionBuilder::finish`](crate::builder::FunctionBuilder::finish) finds.
    #[track_caller]
    pub fn finish(self) -> Result<()> {
        self.attempt("finish", || {
            if let Some(open) = self.close() {
                return Err(Error::invalid(format!("`{}` has not been called", open.ending())));
            }
            self.emit(|f| {
                let result = f.signature(f.symbol)?.0;
                match f.module.public_type(result) {
                    _ if f.is_terminated() => {}
                    Type::VOID => f.ret(()),
                    _ => f.unreachable(),
                }
                Ok(())
            })
        });
        self.low.into_inner().finish()
    }

    fn leave_inline(&self, depth: usize, values: &[Expr]) -> Result<()> {
        let is_innermost = depth + 1 == self.scopes.borrow().len();
        let (result_type, exit, has_returned) = self.inline_at(depth, |inline| {
            (inline.result_type.clone(), inline.exit, inline.only_return.is_some())
        })?;
        expect_count(values.len(), result_type.iter().len(), "results")?;
        if has_returned {
            return Ok(());
        }
        if is_innermost && exit.is_none() {
            let value = match result_type {
                Some(ty) => self.splat(ty, values[0]),
                None => Expr(Form::Void),
            };
            let block = self.leave_open(self.blocks(["unreachable"])[0]);
            return self.inline_at(depth, |inline| inline.only_return = Some((block, value)));
        }
        let (exit, result) = exit.unwrap_or_else(|| {
            (self.blocks(["returned"])[0], result_type.map(|ty| self.variable(ty)))
        });
        result.into_iter().for_each(|result| self.store(result, values[0]));
        self.jump_away(exit);
        self.inline_at(depth, |inline| inline.exit = Some((exit, result)))
    }

    fn inline_at<T>(&self, depth: usize, visit: impl FnOnce(&mut Inline) -> T) -> Result<T> {
        match self.scopes.borrow_mut().get_mut(depth) {
            Some(Scope::Inline(inline)) => Ok(visit(inline)),
            _ => Err(Error::invalid("it is not within an inline body")),
        }
    }

    fn case(&self, values: &[i64], is_default: bool) -> Result<()> {
        let mut scopes = self.scopes.borrow_mut();
        let Some(Scope::Switch { cases, default, exit, falls_through, .. }) = scopes.last_mut()
        else {
            return Err(Error::invalid("it must be directly within a `switch`"));
        };
        let [block] = self.blocks(["case"]);
        if is_default && default.replace(block).is_some() {
            return Err(Error::invalid("the `switch` has a default already"));
        }
        cases.extend(values.iter().map(|&value| (value, block)));
        self.jump_and_go_on(if std::mem::take(falls_through) { block } else { *exit }, block);
        Ok(())
    }

    fn break_target(&self) -> Result<Block> {
        match self.scopes.borrow().iter().rfind(|scope| !matches!(scope, Scope::If { .. })) {
            Some(Scope::Loop { exit, .. } | Scope::Switch { exit, .. }) => Ok(*exit),
            _ => Err(Error::invalid("it must be within a loop or a `switch`")),
        }
    }

    fn open(&self, scope: Scope) -> Result<()> {
        self.scopes.borrow_mut().push(scope);
        Ok(())
    }

    fn close(&self) -> Option<Scope> {
        self.scopes.borrow_mut().pop()
    }

    fn blocks<const N: usize>(&self, names: [&str; N]) -> [Block; N] {
        self.emit(|f| names.map(|name| f.block(name)))
    }

    fn jump_and_go_on(&self, target: Block, next: Block) {
        self.emit(|f| {
            f.jump(target);
            f.switch_to(next);
        });
    }

    fn jump_away(&self, target: Block) {
        self.emit(|f| f.jump(target));
        self.go_on_unreached();
    }

    pub(super) fn go_on_unreached(&self) {
        self.leave_open(self.blocks(["unreachable"])[0]);
    }

    /// Goes on in another block, and gives the current one.
    fn leave_open(&self, next: Block) -> Block {
        self.emit(|f| {
            let current = f.current_block();
            f.switch_to(next);
            current
        })
    }
}

fn misplaced(innermost: Option<Scope>, wanted: &str) -> Error {
    let error = Error::invalid(format!("it must be directly within {wanted}"));
    match innermost {
        Some(scope) => {
            error.with_help(format!("the innermost scope ends with `{}`", scope.ending()))
        }
        None => error,
    }
}
