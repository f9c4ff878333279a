//! Leaving a function, or a body that was written in place of a call.

use super::body::{Body, Inline, Scope};
use super::expr::{Expr, Exprs, Form};
use super::flow::{Jump, misplaced};
use crate::builder::Type;
use crate::builder::owner::expect_count;
use crate::info::DataType;
use crate::{Error, Result};

/// Returning.
impl Body<'_> {
    /// Starts a function's body in place of a call to it, so that [`ret`](Self::ret) leaves only
    /// that. It can use every value, place and handle that is at hand.
    #[track_caller]
    pub fn begin_inline(&self, result: Option<DataType>) {
        self.attempt("begin_inline", || {
            self.emit(|f| f.enter_frame());
            self.open(Scope::Inline(Inline { result_type: result, exit: None, only_return: None }))
        });
    }

    /// Ends such a body, and returns what it returned.
    #[track_caller]
    pub fn end_inline(&self) -> Expr {
        let result = self.compute("end_inline", || match self.close() {
            Some(Scope::Inline(Inline { only_return: Some((block, value)), .. })) => {
                self.emit(|f| {
                    f.unreachable();
                    f.switch_to_sealed(block);
                });
                Ok(value)
            }
            Some(Scope::Inline(Inline { exit: Some((exit, result)), .. })) => {
                self.jump_then_switch_to(exit, exit);
                Ok(result.map_or(Expr(Form::Void), |result| self.load(result)))
            }
            Some(Scope::Inline(Inline { result_type, .. })) => {
                Ok(result_type.map_or(Expr(Form::Void), |ty| self.zero(ty)))
            }
            other => Err(misplaced(other, "an inline body")),
        });
        self.emit(|f| f.leave_frame());
        result
    }

    /// Returns from the function or the inline body: `ret(())`, or `ret([value])`.
    ///
    /// In a loop that has had a wave operation it leaves as [`break_`](Self::break_) does.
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
            if self.leaves_loop_with_waves(Jump::Return) {
                let [exit] = self.blocks(["returned"]);
                self.break_within_loop(exit);
                let rest = self.leave_open(exit);
                self.emit(|f| {
                    f.ret(scalars);
                    f.switch_to(rest);
                });
            } else {
                self.emit(|f| f.ret(scalars));
                self.continue_in_dead_block();
            }
            Ok(())
        });
    }

    /// Ends the function, which returns here if it has not, and gives it to the module.
    ///
    /// # Errors
    ///
    /// The first error of any call so far, a scope that has not been ended, or what
    /// [`FunctionBuilder::finish`](crate::builder::FunctionBuilder::finish) finds.
    #[track_caller]
    pub fn finish(self) -> Result<()> {
        self.attempt("finish", || {
            if let Some(open) = self.close() {
                return Err(Error::invalid(format!("`{}` has not been called", open.ending())));
            }
            self.emit(|f| {
                let result = f.signature(f.symbol)?.0;
                // A function with a result stays open, which is an error only if its end can be reached.
                if f.module.public_type(result) == Type::VOID && !f.is_terminated() {
                    f.ret(());
                }
                Ok(())
            })
        });
        // They are as large as the code, and the peak of memory is still to come.
        drop(self.tables);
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
        match self.leaves_loop_with_waves(Jump::Return) {
            true => self.break_within_loop(exit),
            false => self.jump_away(exit),
        }
        self.inline_at(depth, |inline| inline.exit = Some((exit, result)))
    }

    fn inline_at<T>(&self, depth: usize, visit: impl FnOnce(&mut Inline) -> T) -> Result<T> {
        match self.scopes.borrow_mut().get_mut(depth) {
            Some(Scope::Inline(inline)) => Ok(visit(inline)),
            _ => Err(Error::invalid("it is not within an inline body")),
        }
    }
}
