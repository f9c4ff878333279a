//! `return` and `continue` from inside a loop or a switch.
//!
//! Drivers rebuild structured control flow from DXIL's branches, and some go wrong on an edge that
//! leaves several constructs at once. So such a jump only breaks out of the innermost construct,
//! with a flag set. A test of the flag after that construct takes the next step.

use naga::Function;

use super::Translator;
use crate::Result;
use crate::builder::high::{Expr, Place};

/// The jumps that are under way in one call of a function.
#[derive(Default)]
pub(super) struct Exits {
    /// The loops and switches around the current statement, the innermost last.
    open: Vec<Construct>,
    /// Only a function that returns from inside a construct has it.
    returning: Option<Returning>,
}

#[derive(Clone, Copy)]
struct Returning {
    flag: Place,
    result: Option<Place>,
}

#[derive(Clone, Copy)]
struct Construct {
    /// For a switch inside a loop, the flag that a `continue` sets.
    continuing: Option<Place>,
    is_loop: bool,
    is_left_by_return: bool,
    is_left_by_continue: bool,
}

impl Translator<'_> {
    /// At the start of a function that returns from inside a construct.
    pub(super) fn prepare_nested_returns(&mut self, function: &Function) -> Result<()> {
        let ty = function.result.as_ref().map(|result| self.cx.types.data(result.ty));
        let result = ty.transpose()?.map(|ty| self.f.variable_with(self.f.zero(ty)));
        self.frame.exits.returning = Some(Returning { flag: self.f.variable_with(false), result });
        Ok(())
    }

    /// Before the builder opens a loop or a switch.
    pub(super) fn enter_construct(&mut self, is_loop: bool) {
        let open = &mut self.frame.exits.open;
        let is_in_loop =
            open.last().is_some_and(|outer| outer.is_loop || outer.continuing.is_some());
        let continuing = (is_in_loop && !is_loop).then(|| self.f.variable_with(false));
        open.push(Construct {
            continuing,
            is_loop,
            is_left_by_return: false,
            is_left_by_continue: false,
        });
    }

    /// After the builder has closed it.
    pub(super) fn leave_construct(&mut self) {
        let Some(left) = self.frame.exits.open.pop() else { return };
        if let Some(returning) = self.frame.exits.returning.filter(|_| left.is_left_by_return) {
            self.f.begin_if(returning.flag);
            match self.frame.exits.open.last_mut() {
                Some(outer) => {
                    outer.is_left_by_return = true;
                    self.f.break_();
                }
                None => self.f.ret(Vec::from_iter(returning.result)),
            }
            self.f.end_if();
        }
        if let Some(flag) = left.continuing.filter(|_| left.is_left_by_continue) {
            self.f.begin_if(flag);
            self.continue_loop();
            self.f.end_if();
        }
    }

    pub(super) fn return_with(&mut self, value: Option<Expr>) {
        let Exits { open, returning } = &mut self.frame.exits;
        let (Some(innermost), Some(returning)) = (open.last_mut(), returning) else {
            return self.f.ret(Vec::from_iter(value));
        };
        innermost.is_left_by_return = true;
        if let Some((result, value)) = returning.result.zip(value) {
            self.f.store(result, value);
        }
        self.f.store(returning.flag, true);
        self.f.break_();
    }

    pub(super) fn continue_loop(&mut self) {
        match self.frame.exits.open.last_mut() {
            Some(Construct { continuing: Some(flag), is_left_by_continue, .. }) => {
                *is_left_by_continue = true;
                self.f.store(*flag, true);
                self.f.break_();
            }
            _ => self.f.continue_(),
        }
    }
}
