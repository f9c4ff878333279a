//! Statements, and whether control can get past them.

use smallvec::{SmallVec, smallvec};

use super::Checker;
use crate::Span;
use crate::builder::high::BranchHint;
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax::{self, Condition, StatementKind as Written};
use crate::frontend::hlsl::tree::{Arm, Case, ExprId, Loop, Statement, StatementId, StatementKind};
use crate::frontend::hlsl::types::{Scalar, Type, TypeId};
use crate::support::FastSet;

type Statements = SmallVec<[StatementId; 16]>;

/// A loop or a switch that is open.
#[derive(Clone, Copy, Default)]
pub(super) struct Exit {
    is_loop: bool,
    /// Whether this is the first clause of a `for` whose variables outlive it.
    pub(super) is_starting: bool,
    has_break: bool,
    has_continue: bool,
}

/// The cases of a switch so far.
struct Cases {
    selector: TypeId,
    is_reachable: bool,
    all: Vec<Case>,
    /// `None` stands for `default`.
    labels: FastSet<Option<i64>>,
}

impl<'s> Checker<'s> {
    fn add_statement(&mut self, kind: StatementKind, span: Span) -> StatementId {
        self.program.statements.push(Statement { kind, span })
    }

    fn add_block(&mut self, statements: Statements, span: Span) -> StatementId {
        if let [only] = statements[..] {
            return only;
        }
        let list = self.program.statement_lists.extend(statements);
        self.add_statement(StatementKind::Block(list), span)
    }

    /// A statement with a scope of its own.
    fn scoped_statement(&mut self, id: syntax::StatementId) -> StatementId {
        self.in_local_scope(|this| this.statement_in_scope(id))
    }

    /// If it is a block, it declares its names in the current scope.
    pub(super) fn statement_in_scope(&mut self, id: syntax::StatementId) -> StatementId {
        let (syntax, mut all) = (self.syntax, Statements::new());
        match syntax[id].kind {
            Written::Block(statements) => {
                syntax[statements].iter().for_each(|&it| self.statement(it, &mut all))
            }
            _ => self.statement(id, &mut all),
        }
        self.add_block(all, syntax[id].span)
    }

    /// Appends what a statement becomes.
    fn statement(&mut self, id: syntax::StatementId, all: &mut Statements) {
        let written = &self.syntax[id];
        let (span, first) = (written.span, all.len());
        if !written.attributes.is_empty() {
            self.check_hints(written);
        }
        let kind = match &written.kind {
            Written::Block(_) => return all.push(self.scoped_statement(id)),
            &Written::Expr { expr, expects_effect } => {
                let expr = self.expr(expr);
                if expects_effect {
                    self.check_discarded(expr);
                }
                StatementKind::Expr(expr)
            }
            Written::Declaration(declaration) => return self.declaration(declaration),
            Written::Variables(variables) => {
                for variable in self.variables(variables) {
                    all.push(self.add_statement(
                        StatementKind::Declare(variable),
                        self.program[variable].span,
                    ));
                }
                return;
            }
            Written::If { arms, otherwise } => {
                self.in_local_scope(|this| this.branches(&this.syntax[*arms], *otherwise, all))
            }
            Written::For { .. } if self.options.version < HlslVersion::V2021 => {
                self.repeat(written, all)
            }
            Written::For { .. } | Written::Do { .. } => {
                self.in_local_scope(|this| this.repeat(written, all))
            }
            Written::Switch { selector, body } => {
                self.in_local_scope(|this| this.switch(written, *selector, *body, all))
            }
            Written::Label(_) => {
                return self.error(span, "a case must be directly within its switch");
            }
            Written::Break => self.jump(false, span),
            Written::Continue => self.jump(true, span),
            Written::Discard => StatementKind::Discard,
            Written::Return(value) => self.leave(*value, span),
        };
        all.push(self.add_statement(kind, span));
        if self.options.has_debug_info && matches!(written.kind, Written::For { .. }) {
            self.enclose_counters(all, first, span);
        }
    }

    /// Makes a block of a `for` and its declarations, which are `all` from `first` on, so that a
    /// debugger can tell two loops' counters apart. One that is never assigned stays where a
    /// switch can find it.
    fn enclose_counters(&mut self, all: &mut Statements, first: usize, span: Span) {
        let is_assigned = |&id: &StatementId| match self.program[id].kind {
            StatementKind::Declare(variable) => self.program[variable].is_assigned,
            _ => true,
        };
        if all[first..].iter().all(is_assigned) {
            let own = all.drain(first..).collect();
            all.push(self.add_block(own, span));
        }
    }

    fn jump(&mut self, is_continue: bool, span: Span) -> StatementKind {
        let is_reachable = std::mem::replace(&mut self.context.is_reachable, false);
        match self.context.exits.iter_mut().rfind(|exit| exit.is_loop || !is_continue) {
            Some(exit) if is_continue => exit.has_continue |= is_reachable,
            Some(exit) => exit.has_break |= is_reachable,
            None if is_continue => self.error(span, "'continue' must be within a loop"),
            None => self.error(span, "'break' must be within a loop or a switch"),
        }
        if is_continue { StatementKind::Continue } else { StatementKind::Break }
    }

    fn leave(&mut self, written: Option<syntax::ExprId>, span: Span) -> StatementKind {
        let void = self.program.types.void;
        let result = self.context.function.map_or(void, |function| self.program[function].result);
        written.into_iter().for_each(|value| self.check_fraction(value, result));
        let value = written.map(|value| self.expr(value));
        let value = match value {
            Some(value)
                if result == void && self.type_of(value) != void && !self.has_error(&[value]) =>
            {
                Some(self.invalid(span, "a void function cannot return a value"))
            }
            None if result != void && !self.is_error(result) => {
                Some(self.invalid(span, "this function must return a value"))
            }
            _ => value.map(|value| self.convert(value, result)),
        };
        self.context.is_reachable = false;
        StatementKind::Return(value)
    }

    /// A declaration in the condition goes to `before`.
    fn condition(&mut self, condition: Condition, before: &mut Statements) -> ExprId {
        condition.declaration.into_iter().for_each(|it| self.statement(it, before));
        let value = self.expr(condition.value);
        match self.program.types.numeric(self.type_of(value)) {
            Some(numeric) if numeric.shape.count() > 1 => {
                let message = format!(
                    "a condition must be a scalar, not '{}'",
                    self.spelled(self.type_of(value))
                );
                self.report(
                    super::error(self.program[value].span, message).with_help("use any() or all()"),
                );
                self.error_expr(self.program[value].span)
            }
            _ => self.convert(value, self.program.types.bool),
        }
    }

    pub(super) fn truth(&mut self, condition: ExprId) -> Option<bool> {
        self.constant(condition).map(Number::is_true)
    }

    fn branches(
        &mut self,
        written: &'s [syntax::Arm],
        otherwise: Option<syntax::StatementId>,
        before: &mut Statements,
    ) -> StatementKind {
        let (mut arms, mut ends, mut last) = (SmallVec::new(), false, None);
        for (position, arm) in written.iter().enumerate() {
            // A later condition's variable is declared only once the earlier ones have failed.
            if position > 0 && arm.condition.declaration.is_some() {
                let (span, mut rest) = (self.syntax[arm.body].span, Statements::new());
                let inner = self.nested(span, |this| {
                    this.in_local_scope(|this| {
                        this.branches(&written[position..], otherwise, &mut rest)
                    })
                });
                rest.extend(inner.map(|inner| self.add_statement(inner, span)));
                last = Some(self.add_block(rest, span));
                break;
            }
            let (hint, condition) =
                (self.branch_hint(arm.attributes), self.condition(arm.condition, before));
            let (is_reachable, truth) = (self.context.is_reachable, self.truth(condition));
            self.context.is_reachable &= truth != Some(false);
            arms.push(Arm { condition, hint, body: self.scoped_statement(arm.body) });
            ends |= std::mem::replace(
                &mut self.context.is_reachable,
                is_reachable && truth != Some(true),
            );
        }
        let otherwise = last.or_else(|| otherwise.map(|it| self.scoped_statement(it)));
        self.context.is_reachable |= ends;
        StatementKind::If { arms, otherwise }
    }

    fn repeat(&mut self, written: &'s syntax::Statement, before: &mut Statements) -> StatementKind {
        let (start, first_test, step, body, last_test) = match written.kind {
            Written::For { start, condition, step, body } => (start, condition, step, body, None),
            Written::Do { body, condition } => {
                (None, None, None, body, Some(Condition { declaration: None, value: condition }))
            }
            _ => return StatementKind::Break,
        };
        let hint = self.loop_hint(written.attributes);
        let is_starting = self.options.version < HlslVersion::V2021;
        self.context.exits.push(Exit { is_loop: true, is_starting, ..Exit::default() });
        start.into_iter().for_each(|start| self.statement(start, before));
        let mut head = Statements::new();
        let mut condition = first_test.map(|test| self.condition(test, &mut head));
        self.context.exits.last_mut().into_iter().for_each(|exit| exit.is_starting = false);
        let mut reaches_test = self.context.is_reachable;
        let step = step.map(|step| self.expr(step));
        let mut body = self.scoped_statement(body);
        let exit = self.context.exits.pop().unwrap_or_default();
        if let Some(test) = last_test {
            reaches_test = self.context.is_reachable || exit.has_continue;
            condition = Some(self.condition(test, &mut head));
        }
        let can_fail = condition.is_some_and(|condition| self.truth(condition) != Some(true));
        self.context.is_reachable = exit.has_break || reaches_test && can_fail;
        if let Some(test) = condition.take_if(|_| !head.is_empty()) {
            // The condition declares a variable in each iteration, so it is tested within the body.
            let (span, hint) = (written.span, BranchHint::None);
            let otherwise = Some(self.add_statement(StatementKind::Break, span));
            let arms = smallvec![Arm { condition: test, hint, body }];
            head.push(self.add_statement(StatementKind::If { arms, otherwise }, span));
            body = self.add_block(head, span);
        }
        StatementKind::Loop(Loop { hint, condition, tests_last: last_test.is_some(), step, body })
    }

    fn switch(
        &mut self,
        written: &syntax::Statement,
        selector: Condition,
        body: syntax::StatementId,
        before: &mut Statements,
    ) -> StatementKind {
        let hint = self.branch_hint(written.attributes);
        selector.declaration.into_iter().for_each(|it| self.statement(it, before));
        let value = self.expr(selector.value);
        let is_enum = matches!(self.program.types[self.type_of(value)], Type::Enum(_));
        let numeric = self.program.types.numeric(self.type_of(value));
        if numeric.is_some_and(|it| it.shape.count() > 1) {
            self.error(self.program[value].span, "the selector of a switch must be a scalar");
        }
        let ty = match numeric.map(|it| it.scalar) {
            Some(scalar) if scalar.is_integer() => self.program.types.scalar(scalar.concrete()),
            _ => self.program.types.int,
        };
        let selector =
            if is_enum { self.cast(value, ty, written.span) } else { self.convert(value, ty) };
        let is_reachable = std::mem::replace(&mut self.context.is_reachable, false);
        let mut cases =
            Cases { selector: ty, is_reachable, all: Vec::new(), labels: FastSet::default() };
        self.context.exits.push(Exit::default());
        self.cases(body, &mut cases, true);
        let has_break = self.context.exits.pop().is_some_and(|exit| exit.has_break);
        let has_default = cases.labels.contains(&None);
        if !has_default {
            self.check_enumerators(value, &cases.labels);
        }
        // A switch over an enum is taken to name every enumerator.
        self.context.is_reachable |= has_break || is_reachable && !is_enum && !has_default;
        StatementKind::Switch { selector, hint, cases: cases.all }
    }

    /// Sorts statements into cases, looking into the blocks that have labels.
    fn cases(&mut self, id: syntax::StatementId, cases: &mut Cases, is_body: bool) {
        let syntax = self.syntax;
        let is_label = |id: &syntax::StatementId| matches!(syntax[*id].kind, Written::Label(_));
        match syntax[id].kind {
            Written::Block(inner) if is_body || syntax[inner].iter().any(is_label) => {
                self.in_local_scope(|this| {
                    syntax[inner].iter().for_each(|&it| this.cases(it, cases, false))
                });
            }
            Written::Label(value) => self.label(value, syntax[id].span, cases),
            _ => {
                let mut statements = Statements::new();
                self.statement(id, &mut statements);
                // Another case can reach such a variable, so it needs storage.
                for &statement in &statements {
                    if let StatementKind::Declare(variable) = self.program[statement].kind {
                        self.program.variables[variable].is_assigned = true;
                    }
                }
                cases.all.last_mut().into_iter().for_each(|case| case.body.extend(&statements));
            }
        }
    }

    fn label(&mut self, value: Option<syntax::ExprId>, span: Span, cases: &mut Cases) {
        self.context.is_reachable |= cases.is_reachable;
        let scalar = self.program.types.numeric(cases.selector).map_or(Scalar::I32, |it| it.scalar);
        let value = match value.map(|value| self.integer_constant(value)) {
            Some(None) => return,
            value => value
                .flatten()
                .and_then(|it| Number::Integer(it).converted(Scalar::I64, scalar)?.integer()),
        };
        if !cases.labels.insert(value) {
            return self.error(span, "the switch has this case already");
        }
        if cases.all.last().is_none_or(|case| !case.body.is_empty()) {
            cases.all.push(Case::default());
        }
        if let Some(case) = cases.all.last_mut() {
            case.values.extend(value);
            case.is_default |= value.is_none();
        }
    }
}
