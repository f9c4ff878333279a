//! Statements.

use super::{Lowerer, Place, Value};
use crate::Result;
use crate::builder::high::BranchHint;
use crate::frontend::hlsl::options::FlowControl;
use crate::frontend::hlsl::tree::{Arm, Case, ExprId, Loop, StatementId, StatementKind};

/// Whether control can reach the end of a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Continues,
    Leaves,
}

impl Lowerer<'_, '_> {
    pub(super) fn statement(&mut self, id: StatementId) -> Result<Flow> {
        let span = self.program[id].span;
        let opens_scope = self.is_debugged && self.opens_scope(id);
        if opens_scope {
            self.f.begin_scope(span);
        }
        self.f.set_location(span);
        let flow = self.nested(|this| this.execute(id)).map_err(|error| error.at(span));
        if opens_scope {
            self.f.end_scope();
        }
        flow
    }

    fn execute(&mut self, id: StatementId) -> Result<Flow> {
        let (f, program) = (self.f, self.program);
        match &program[id].kind {
            StatementKind::Block(statements) => return self.sequence(&program[*statements]),
            StatementKind::If { arms, otherwise } => return self.branches(arms, *otherwise),
            StatementKind::Expr(expr) => self.discard(*expr)?,
            StatementKind::Declare(variable) => self.declare(*variable)?,
            StatementKind::Loop(repeated) => self.repeat(repeated)?,
            StatementKind::Switch { selector, hint, cases } => {
                self.switch(*selector, *hint, cases)?
            }
            StatementKind::Discard => f.discard(),
            StatementKind::Dropped => {
                return Err(crate::Error::invalid("a bug in dxpack: this function seemed unused"));
            }
            StatementKind::Break => {
                f.break_();
                return Ok(Flow::Leaves);
            }
            StatementKind::Continue => {
                f.continue_();
                return Ok(Flow::Leaves);
            }
            StatementKind::Return(value) => return self.leave(*value).map(|()| Flow::Leaves),
        }
        Ok(Flow::Continues)
    }

    fn sequence(&mut self, statements: &[StatementId]) -> Result<Flow> {
        for &statement in statements {
            // After an error the builder writes nothing, and `finish` reports it.
            if self.statement(statement)? == Flow::Leaves || self.f.has_failed() {
                return Ok(Flow::Leaves);
            }
        }
        Ok(Flow::Continues)
    }

    fn branches(&mut self, arms: &[Arm], mut last: Option<StatementId>) -> Result<Flow> {
        let (f, outer) = (self.f, self.frame.nesting);
        let mut flows = Vec::new();
        for (position, arm) in arms.iter().enumerate() {
            let condition = self.data(arm.condition)?;
            match f.integer_value(condition) {
                Some(0) => continue,
                Some(_) => {
                    last = Some(arm.body);
                    break;
                }
                None => f.begin_if_with(condition, self.branch_hint(arm.hint)),
            }
            self.frame.nesting += 1;
            flows.push(self.statement(arm.body)?);
            if position + 1 < arms.len() || last.is_some() {
                f.begin_else();
            }
        }
        let flow = last.map_or(Ok(Flow::Continues), |last| self.statement(last))?;
        flows.iter().for_each(|_| f.end_if());
        self.frame.nesting = outer;
        Ok(if flows.contains(&Flow::Continues) { Flow::Continues } else { flow })
    }

    fn branch_hint(&self, written: BranchHint) -> BranchHint {
        match (written, self.options.flow_control) {
            (BranchHint::None, FlowControl::Avoid) => BranchHint::Flatten,
            (BranchHint::None, FlowControl::Prefer) => BranchHint::Branch,
            _ => written,
        }
    }

    fn repeat(&mut self, repeated: &Loop) -> Result<()> {
        let (first_test, last_test) = match repeated.tests_last {
            true => (None, repeated.condition),
            false => (repeated.condition, None),
        };
        self.f.begin_loop_with(repeated.hint);
        self.frame.nesting += 1;
        first_test.map_or(Ok(()), |condition| self.leave_unless(condition))?;
        self.statement(repeated.body)?;
        self.f.begin_continuing();
        repeated.step.map_or(Ok(()), |step| self.discard(step))?;
        last_test.map_or(Ok(()), |condition| self.leave_unless(condition))?;
        self.frame.nesting -= 1;
        self.f.end_loop();
        Ok(())
    }

    fn leave_unless(&mut self, condition: ExprId) -> Result<()> {
        let condition = self.data(condition)?;
        if self.f.integer_value(condition).is_none_or(|known| known == 0) {
            self.f.break_if(self.f.not(condition));
        }
        Ok(())
    }

    fn switch(&mut self, selector: ExprId, hint: BranchHint, cases: &[Case]) -> Result<()> {
        let numeric = self.program.types.numeric(self.program[selector].ty);
        let unused_bits = 64 - numeric.map_or(64, |numeric| numeric.scalar.bits());
        let (f, selector) = (self.f, self.data(selector)?);
        // Of a constant selector's cases, only those that it runs through are written.
        let known = f.integer_value(selector);
        let start = known.map_or(Some(0), |known| {
            let is_known = |value: &i64| (value ^ known) << unused_bits == 0;
            let named = cases.iter().position(|case| case.values.iter().any(is_known));
            named.or_else(|| cases.iter().position(|case| case.is_default))
        });
        let Some(start) = start else { return Ok(()) };
        f.begin_switch_with(selector, self.branch_hint(hint));
        self.frame.nesting += 1;
        for case in &cases[start..] {
            if case.is_default {
                f.begin_default(&case.values)
            } else {
                f.begin_case(&case.values)
            }
            match self.sequence(&case.body)? {
                Flow::Continues => f.fall_through(),
                Flow::Leaves if known.is_some() => break,
                Flow::Leaves => {}
            }
        }
        self.frame.nesting -= 1;
        f.end_switch();
        Ok(())
    }

    fn leave(&mut self, result: Option<ExprId>) -> Result<()> {
        let (f, ty) = (self.f, self.frame.result);
        match result.map(|result| self.value(result)).transpose()? {
            None | Some(Value::Void) => {}
            Some(Value::Data(value)) => {
                f.ret([value]);
                return Ok(());
            }
            Some(value) if self.frame.nesting == 0 && self.frame.returned.is_none() => {
                self.frame.returned = Some(Place::Value(value));
            }
            Some(value) => {
                let returned = self.frame.returned.take().map_or_else(|| self.variable(ty), Ok)?;
                self.store(&returned, value, ty)?;
                self.frame.returned = Some(returned);
            }
        }
        f.ret(());
        Ok(())
    }
}
