//! A call of an operation, as the rules for its family see it.

use std::fmt::Display;
use std::ops::Range;

use super::scope::{Caller, Scope};
use crate::ir::ops::Operand;
use crate::ir::{ConstantKind, DxCall, Module, Value};
use crate::validate::Rule;

pub(super) struct Call<'a> {
    pub(super) scope: &'a Scope<'a>,
    pub(super) caller: Caller<'a>,
    pub(super) dx: DxCall<'a>,
}

pub(super) fn is_undef(module: &Module, value: Value) -> bool {
    module.constant(value) == Some(ConstantKind::Undef)
}

impl Call<'_> {
    #[cold]
    pub(super) fn fault(&self, rule: Rule, message: impl Display) {
        self.scope.fault(rule, self.dx.id, message);
    }

    #[inline]
    pub(super) fn fault_if(&self, is_broken: bool, rule: Rule, message: impl Display) {
        if is_broken {
            self.fault(rule, message);
        }
    }

    /// Whether the operation has the operand, and the call passes something other than `undef`.
    pub(super) fn gives(&self, operand: Operand) -> bool {
        self.dx.operand(operand).is_some_and(|value| !is_undef(self.scope.module, value))
    }

    /// For each of a run of operands, whether it is something other than `undef`.
    pub(super) fn given(&self, operand: Operand) -> impl Iterator<Item = bool> {
        self.dx.operands(operand).iter().map(|&value| !is_undef(self.scope.module, value))
    }

    /// As listings name it.
    pub(super) fn name_of(&self, operand: Operand) -> &'static str {
        let definition = self.dx.op.definition();
        definition
            .position(operand)
            .map_or("operand", |position| definition.parameter_name(position))
    }

    /// The operand, which is a fault unless it is a constant integer.
    pub(super) fn constant(&self, operand: Operand) -> Option<u64> {
        let value = self.dx.integer(operand);
        if value.is_none() {
            let (op, name) = (self.dx.op, self.name_of(operand));
            self.fault(Rule::InstrOpConst, format_args!("the {name} of {op} is not a constant"));
        }
        value
    }

    /// Whether the operand is in the range. It is a fault if it is a constant that is not.
    pub(super) fn check_range(&self, operand: Operand, range: Range<u64>) -> bool {
        let Some(value) = self.dx.integer(operand).filter(|value| !range.contains(value)) else {
            return true;
        };
        let (name, end) = (self.name_of(operand), range.end);
        self.fault(
            Rule::InstrOperandRange,
            format_args!("{name} is {value}, and must be below {end}"),
        );
        false
    }

    /// `undef` is a fault in each argument from this position on.
    pub(super) fn require_defined_from(&self, first: usize) {
        let definition = self.dx.op.definition();
        let positions = 0..definition.parameters.len();
        for (position, &argument) in positions.zip(self.dx.arguments).skip(first) {
            if is_undef(self.scope.module, argument) {
                let name = definition.parameter_name(position);
                self.fault(Rule::InstrNoReadingUninitialized, format_args!("{name} is undef"));
            }
        }
    }
}
