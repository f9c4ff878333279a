//! Variables and choices for what only operations take: hit objects, and the handles of nodes.

use super::body::Body;
use super::expr::{Expr, Form};
use crate::Result;
use crate::builder::{Value, Variable};
use crate::info::ScalarType;
use crate::ir;

/// Holds such an operand, or the `uint` that names a ray query.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OperandVariable(Variable);

impl Body<'_> {
    /// A variable that is given this operand here.
    #[track_caller]
    pub(crate) fn operand_variable(&self, initial: Expr) -> OperandVariable {
        let variable = self.attempt("operand_variable", || {
            let initial = self.opaque(initial)?;
            self.emit(|f| {
                let ty = f.operand(initial, None)?.ty;
                let is_number = f.module.bits(ty).is_some();
                let variable =
                    f.add_variable(ty, if is_number { 0.into() } else { Value::UNDEFINED })?;
                f.set(variable, initial);
                Ok(variable)
            })
        });
        OperandVariable(variable.unwrap_or(Variable::NONE))
    }

    #[track_caller]
    pub(crate) fn set_operand(&self, variable: OperandVariable, operand: Expr) {
        self.attempt("set_operand", || {
            self.opaque(operand).map(|operand| self.emit(|f| f.set(variable.0, operand)))
        });
    }

    #[track_caller]
    pub(crate) fn get_operand(&self, variable: OperandVariable) -> Expr {
        self.compute("get_operand", || Ok(Expr(Form::Opaque(self.emit(|f| f.get(variable.0))))))
    }

    #[track_caller]
    pub(crate) fn select_operand(&self, condition: Expr, if_true: Expr, if_false: Expr) -> Expr {
        self.compute("select_operand", || {
            let condition = self.scalar(condition, ScalarType::Bool)?;
            let (if_true, if_false) = (self.opaque(if_true)?, self.opaque(if_false)?);
            self.emit(|f| {
                let (condition, [first, second]) =
                    (f.operand(condition, None)?, f.pair(if_true, if_false)?);
                let chosen = f.push(ir::Op::Select, first.ty, &[condition, first, second])?;
                Ok(Expr(Form::Opaque(f.value(chosen))))
            })
        })
    }

    fn opaque(&self, operand: Expr) -> Result<Value> {
        match operand.0 {
            Form::Opaque(value) => Ok(value),
            _ => self.scalar(operand, ScalarType::U32),
        }
    }
}
