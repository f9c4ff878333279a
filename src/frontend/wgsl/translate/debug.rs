//! Tells a debugger the names of functions and variables. It writes no code.
//!
//! naga keeps a function's variables in one list, with no blocks. So each is named at the first
//! statement that comes after its declaration, which puts it in the block that it was declared in.

use naga::{Block, Expression, Function, Statement};

use super::{Node, Operand, Translator};
use crate::Span;
use crate::builder::high::Expr;
use crate::frontend::wgsl::locate;

impl Operand {
    fn data(self) -> Option<Expr> {
        match self {
            Self::Value(value) => Some(value),
            Self::Pointer(place, _) => Some(place.into()),
            _ => None,
        }
    }
}

impl Translator<'_> {
    /// naga keeps no span for an entry, so its first parameter or statement stands in.
    fn declaration(&self, handle: Option<naga::Handle<Function>>) -> Span {
        let function = self.frame.function;
        let first_parameter = || {
            let node =
                function.expressions.fetch_if(|it| matches!(it, Expression::FunctionArgument(_)));
            node.map(|node| function.expressions.get_span(node))
        };
        let first_statement = || function.body.span_iter().next().map(|(_, &span)| span);
        let span = handle.map(|handle| self.cx.module.functions.get_span(handle));
        span.or_else(first_parameter).or_else(first_statement).map_or(Span::NONE, locate)
    }

    /// Names the entry and the globals. The code for inputs and outputs is at its declaration.
    pub(super) fn describe_entry(&self) {
        let declaration = self.declaration(None);
        self.f.set_source_name(&self.cx.entry.name, declaration);
        self.f.set_location(declaration);
        let globals = &self.cx.module.global_variables;
        for ((handle, global), operand) in globals.iter().zip(&self.globals) {
            if let Some((name, value)) = global.name.as_ref().zip(operand.data()) {
                self.f.name_global(name, locate(globals.get_span(handle)), value);
            }
        }
    }

    /// Names the function of the current frame, whose inline body has begun, and its parameters.
    pub(super) fn describe_function(&self, handle: Option<naga::Handle<Function>>) {
        let (function, declaration) = (self.frame.function, self.declaration(handle));
        self.f.set_source_name(function.name.as_ref().unwrap_or(&self.cx.entry.name), declaration);
        for ((argument, operand), position) in
            function.arguments.iter().zip(&self.frame.arguments).zip(0..)
        {
            if let Some((name, value)) = argument.name.as_ref().zip(operand.data()) {
                self.f.name_parameter(position, name, declaration, value);
            }
        }
    }

    /// Comes before a block's statement at this position, and once more after its last.
    pub(super) fn describe_statement(&mut self, block: &Block, position: usize) {
        let is_scope = !std::ptr::eq(block, &self.frame.function.body);
        let Some((statement, &span)) = block.span_iter().nth(position) else {
            if is_scope && position > 0 {
                self.f.end_scope();
            }
            return;
        };
        if is_scope && position == 0 {
            self.f.begin_scope(locate(span));
        }
        // What is declared within a compound statement waits for its own block.
        let span = locate(span);
        let reached = match statement {
            Statement::Block(_)
            | Statement::If { .. }
            | Statement::Loop { .. }
            | Statement::Switch { .. } => span.start,
            _ => span.end,
        };
        let variables = &self.frame.function.local_variables;
        for (handle, variable) in variables.iter().skip(self.frame.named_locals) {
            let declaration = locate(variables.get_span(handle));
            if declaration.start > reached {
                break;
            }
            self.frame.named_locals += 1;
            if let Some((name, value)) =
                variable.name.as_ref().zip(self.frame.locals[handle.index()].data())
            {
                self.f.name_variable(name, declaration, value);
            }
        }
    }

    /// Names a value that a `let` has bound.
    pub(super) fn describe_value(&self, node: Node, operand: Operand) {
        let function = self.frame.function;
        if let (Some(name), Operand::Value(value)) =
            (function.named_expressions.get(&node), operand)
            && !matches!(function.expressions[node], Expression::FunctionArgument(_))
        {
            self.f.name_variable(name, locate(function.expressions.get_span(node)), value);
        }
    }
}
