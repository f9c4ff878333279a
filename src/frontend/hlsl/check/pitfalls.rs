//! Warns of code that is well typed, but likely a mistake. A build with `-WX` must pass here if it
//! passes DXC, so each rule is DXC's or a narrower one. Templates get none of these warnings.

use super::Checker;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::interface::attribute_name;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{self, ExprKind as Written, PrefixOp, StatementKind};
use crate::frontend::hlsl::tree::{
    BinaryOp, ExprId, ExprKind, FunctionId, Modifiers, Passing, Storage, VariableId,
};
use crate::frontend::hlsl::types::{Numeric, Shape, Type, TypeId};
use crate::support::FastSet;
use crate::{Diagnostic, Span};

impl Checker<'_> {
    #[cold]
    fn suspect(&mut self, code: &'static str, span: Span, message: String, help: &str) {
        if self.context.instance_depth == 0 {
            self.report(Diagnostic::warning(code, message).at(span).with_help(help));
        }
    }

    /// `a == b;`, and `normalize(v);`.
    pub(super) fn check_discarded(&mut self, expr: ExprId) {
        let span = self.program[expr].span;
        match self.program[expr].kind {
            ExprKind::Binary(op, ..) if op.is_comparison() => {
                let message = format!("the result of '{}' is not used", op.spelling());
                let help = if op == BinaryOp::Equal { "assign with '='" } else { "remove it" };
                self.suspect("unused-comparison", span, message, help);
            }
            ExprKind::Intrinsic(call) if self.program[call].id.is_pure() => {
                let call = &self.program[call];
                if call.parameters.iter().all(|it| it.passing == Passing::In) {
                    let message = format!("the result of '{}' is not used", call.id.name());
                    let help = "it does not change its arguments, so assign the result";
                    self.suspect("unused-value", span, message, help);
                }
            }
            _ => {}
        }
    }

    /// `int middle = 0.5`, and the same in an assignment or a `return`.
    pub(super) fn check_fraction(&mut self, mut written: syntax::ExprId, to: TypeId) {
        if let Written::Prefix(PrefixOp::Minus, magnitude) = self.syntax[written].kind {
            written = magnitude;
        }
        if let syntax::Expr { kind: Written::Literal(literal), span } = self.syntax[written]
            && let Number::Float(number) = self.syntax[literal].value
            && let Type::Numeric(Numeric { scalar, shape: Shape::Scalar, .. }) =
                self.program.types[to]
            && scalar.is_integer()
            && number.fract() > 0.0
        {
            let message = format!("the literal loses its fraction as '{}'", self.spelled(to));
            self.suspect("literal-conversion", span, message, "use a floating-point type");
        }
    }

    /// `const float scale = 2` outside any function.
    pub(super) fn check_initialized(&mut self, id: VariableId) {
        let variable = &self.program[id];
        let help = match variable.storage {
            _ if variable.modifiers.contains(Modifiers::STATIC) => return,
            Storage::Uniform(None) => "without 'static' it is read from the buffer $Globals",
            Storage::GroupShared => "assign group-shared memory in the shader",
            _ => return,
        };
        if self.context.block.is_none() && !self.program.types.has_objects(variable.ty) {
            let message = format!("the initializer of '{}' is ignored", self.text(variable.name));
            self.suspect("ignored-initializer", variable.span, message, help);
        }
    }

    /// An `out` parameter that the function's body does not assign anywhere.
    pub(super) fn check_outputs(&mut self, function: FunctionId) {
        for position in 0..self.program[function].parameters.len() {
            let parameter = &self.program[self.program[function].parameters[position]];
            if parameter.storage == Storage::Parameter(Passing::Out)
                && !parameter.is_assigned
                && self.is_scalar(parameter.ty)
                && parameter.name != kw::EMPTY
            {
                let message = format!("the output '{}' is never set", self.text(parameter.name));
                let help = "assign it, or declare it 'inout'";
                self.suspect("parameter-usage", parameter.span, message, help);
            }
        }
    }

    /// A switch that has no `default`.
    pub(super) fn check_enumerators(&mut self, selector: ExprId, labels: &FastSet<Option<i64>>) {
        if let Type::Enum(id) = self.program.types[self.type_of(selector)]
            && self.constant(selector).is_none()
            && let enumerators = &self.program.types.enums[id].enumerators
            && let Some(missing) = enumerators.iter().find(|it| !labels.contains(&Some(it.1)))
        {
            let message = format!("the switch has no case for '{}'", self.text(missing.0));
            self.suspect("switch", self.program[selector].span, message, "add it, or 'default'");
        }
    }

    /// `[unroll] if`, `[branch] for`, and `[unrol]`. A declaration checks its own attributes.
    pub(super) fn check_hints(&mut self, statement: &syntax::Statement) {
        use StatementKind::{Declaration, Do, For, If, Switch, Variables};
        let kind = &statement.kind;
        if matches!(kind, Variables(_) | Declaration(_)) {
            return;
        }
        for attribute in &self.syntax[statement.attributes] {
            let (name, span) = (attribute_name(self.text(attribute.name)), attribute.span);
            let (subjects, applies) = match name.as_str() {
                "loop" | "unroll" | "fastopt" | "allow_uav_condition" => {
                    ("a loop", matches!(kind, For { .. } | Do { .. }))
                }
                "branch" | "flatten" => {
                    ("an 'if' or a 'switch'", matches!(kind, If { .. } | Switch { .. }))
                }
                "forcecase" | "call" => ("a 'switch'", matches!(kind, Switch { .. })),
                _ => {
                    let message = format!("unknown attribute '{name}' ignored");
                    self.suspect("unknown-attributes", span, message, "check its spelling");
                    continue;
                }
            };
            if !applies {
                let help = format!("put it before {subjects}");
                self.suspect(
                    "attribute-statement",
                    span,
                    format!("[{name}] is ignored here"),
                    &help,
                );
            }
        }
    }
}
