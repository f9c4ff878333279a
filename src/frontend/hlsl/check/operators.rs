//! Prefix and infix operators.

use smallvec::smallvec;

use super::scopes::Wanted;
use super::{Checker, Exprs, error};
use crate::Span;
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::syntax::{self, ExprKind as Written, InfixOp, PrefixOp};
use crate::frontend::hlsl::tree::{BinaryOp, Category, ExprId, ExprKind, UnaryOp};
use crate::frontend::hlsl::types::{Numeric, Scalar, Shape, Type, TypeId};
use crate::support::symbol::Symbol;

impl Checker<'_> {
    /// `a + b + c + …` is as deep as it is long, so left operands are followed in a loop.
    pub(super) fn infix_chain(&mut self, mut id: syntax::ExprId) -> ExprId {
        let start = self.chain.len();
        while let Written::Infix(_, left, _) = self.syntax[id].kind {
            self.chain.push(id);
            id = left;
        }
        let mut value = self.expr(id);
        while let Some(link) = (self.chain.len() > start).then(|| self.chain.pop()).flatten() {
            let syntax::Expr { kind: Written::Infix(op, _, right), span } = self.syntax[link]
            else {
                break;
            };
            let is_skipped = matches!(op, InfixOp::And | InfixOp::Or)
                && self.truth(value) == Some(op == InfixOp::Or);
            let right = self.expr_unless(is_skipped, right);
            value = self.infix(op, value, right, span);
        }
        value
    }

    /// Checks an operand that may never run, where an index out of bounds is no error.
    pub(super) fn expr_unless(&mut self, is_skipped: bool, id: syntax::ExprId) -> ExprId {
        let is_reachable = self.context.is_reachable;
        self.context.is_reachable &= !is_skipped;
        let expr = self.expr(id);
        self.context.is_reachable = is_reachable;
        expr
    }

    fn infix(&mut self, op: InfixOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let spelling = match op {
            _ if self.has_error(&[left, right]) => return self.error_expr(span),
            InfixOp::Comma if self.find_operator(",", left, span).is_some() => ",",
            InfixOp::Comma => return self.comma(left, right, span),
            InfixOp::Binary(op) => op.spelling(),
            InfixOp::And => "&&",
            InfixOp::Or => "||",
        };
        let types = &self.program.types;
        let (Some(first), Some(second)) =
            (types.numeric(self.type_of(left)), types.numeric(self.type_of(right)))
        else {
            return self.overloaded(spelling, smallvec![left, right], span);
        };
        // If the shapes do not combine, converting the right operand says so.
        let shape = first.shape.common(second.shape).unwrap_or(first.shape);
        match op {
            // It is computed on the bools, but its type is that of C's promotion.
            InfixOp::Binary(op)
                if op.is_bitwise() && [first.scalar, second.scalar] == [Scalar::Bool; 2] =>
            {
                let (bits, ty) = (
                    self.binary(op, left, right, shape, span),
                    self.program.types.shaped(Scalar::I32, shape),
                );
                self.convert(bits, ty)
            }
            InfixOp::Binary(op) => self.binary(op, left, right, shape, span),
            _ => self.logical(op == InfixOp::And, left, right, shape, span),
        }
    }

    pub(super) fn comma(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let node = self.program[right];
        self.program.add_expr(ExprKind::Comma(left, right), node.ty, node.category, span)
    }

    /// The name of the method that overloads an operator, if the operand has one.
    fn find_operator(&mut self, spelling: &str, operand: ExprId, span: Span) -> Option<Symbol> {
        self.program.types.record(self.type_of(operand))?;
        let name = self.program.names.intern(&format!("operator{spelling}"));
        let scope = self.member_scope(self.type_of(operand), span)?;
        self.find_in(scope, name, Wanted::Any).map(|_| name)
    }

    /// An operator on a struct.
    fn overloaded(&mut self, spelling: &str, mut operands: Exprs, span: Span) -> ExprId {
        operands[0] = self.contents(operands[0]);
        if let Some(name) = self.find_operator(spelling, operands[0], span) {
            return self.call_operator(operands[0], name, operands[1..].into(), span);
        }

        let types = Vec::from_iter(operands.iter().map(|&it| self.spelled(self.type_of(it))));
        self.invalid(span, format!("'{spelling}' cannot be applied to '{}'", types.join("' and '")))
    }

    /// The type of components that an operator works in. `None` after an error.
    pub(super) fn working_scalar(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<Scalar> {
        let types = &self.program.types;
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        let (first, second) = (types.numeric(left_type)?.scalar, types.numeric(right_type)?.scalar);
        let scalar = match first {
            _ if !op.is_shift() => self.common_scalar(left_type, right_type)?,
            Scalar::LiteralInt if second == Scalar::U32 && !types.is_narrow_enum(right_type) => {
                second
            }
            Scalar::LiteralInt if !second.is_literal() => Scalar::I32,
            _ => first,
        };
        let keeps_bool = op.is_bitwise() || matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        let problem = match (op, scalar) {
            _ if (op.is_shift() || op.is_bitwise()) && (first.is_float() || second.is_float()) => {
                "takes only integers"
            }
            (BinaryOp::Div | BinaryOp::Rem, Scalar::MinI12 | Scalar::MinI16) => {
                "cannot take signed integers of minimum precision: cast them to int"
            }
            (BinaryOp::Rem, Scalar::F64) => "cannot take doubles: cast them to float",
            (_, Scalar::Bool) if !keeps_bool => return Some(Scalar::I32),
            (_, Scalar::LiteralInt | Scalar::LiteralFloat) if op.is_comparison() => {
                return Some(self.literal_scalar(scalar, &[left, right]));
            }
            _ => return Some(scalar),
        };
        self.error(span, format!("'{}' {problem}", op.spelling()));
        None
    }

    pub(super) fn working_type(
        &mut self,
        scalar: Scalar,
        shape: Shape,
        operands: [TypeId; 2],
    ) -> TypeId {
        let types = &mut self.program.types;
        let [left, right] =
            operands.map(|ty| types.numeric(ty).map_or(scalar, Numeric::declared_scalar));
        types.intern(Type::Numeric(Numeric::new(scalar, shape).computed_from(left.common(right))))
    }

    /// An enum gives way to any other number, and makes an `int` with a `bool` or a literal integer.
    pub(super) fn common_scalar(&self, left: TypeId, right: TypeId) -> Option<Scalar> {
        let types = &self.program.types;
        let (first, second) = (types.numeric(left)?.scalar, types.numeric(right)?.scalar);
        let beside_enum = |other: Scalar| match other {
            Scalar::Bool | Scalar::LiteralInt => Scalar::I32,
            _ => other.concrete(),
        };
        Some(match (types.is_narrow_enum(left), types.is_narrow_enum(right)) {
            (true, false) => beside_enum(second),
            (false, true) => beside_enum(first),
            _ => first.common(second),
        })
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        shape: Shape,
        span: Span,
    ) -> ExprId {
        let Some(scalar) = self.working_scalar(op, left, right, span) else {
            return self.error_expr(span);
        };
        let first = self.type_of(left);
        let second = self.type_of(right);
        let is_one_enum = matches!(self.program.types[first], Type::Enum(_)) && first == second;
        let working =
            if is_one_enum { first } else { self.working_type(scalar, shape, [first, second]) };
        let ty = if op.is_comparison() {
            self.program.types.shaped(Scalar::Bool, shape)
        } else {
            working
        };
        let (left, right) = (self.convert(left, working), self.convert_right(op, right, working));
        if let (ExprKind::Constant(first), ExprKind::Constant(second)) =
            (self.program[left].kind, self.program[right].kind)
            && let Some(result) = first.binary(op, second, scalar)
        {
            return self.add_value(ExprKind::Constant(result), ty, span);
        }
        match self.has_error(&[left, right]) {
            true => self.error_expr(span),
            false => self.add_value(ExprKind::Binary(op, left, right), ty, span),
        }
    }

    fn logical(
        &mut self,
        is_and: bool,
        left: ExprId,
        right: ExprId,
        shape: Shape,
        span: Span,
    ) -> ExprId {
        let short_circuits = self.options.version >= HlslVersion::V2021;
        if short_circuits && shape != Shape::Scalar {
            let (op, function) = if is_and { ("&&", "and") } else { ("||", "or") };
            let message = format!("the operands of '{op}' must be scalars from HLSL 2021 on");
            self.report(
                error(span, message)
                    .with_help(format!("use {function}(a, b) for vectors and matrices")),
            );
            return self.error_expr(span);
        }
        let ty = self.program.types.shaped(Scalar::Bool, shape);
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        match self.program[left].kind {
            _ if !short_circuits => self.binary(
                if is_and { BinaryOp::And } else { BinaryOp::Or },
                left,
                right,
                shape,
                span,
            ),
            ExprKind::Constant(known) if known.is_true() != is_and => left,
            ExprKind::Constant(_) if self.program[right].category == Category::Value => right,
            _ => self.add_value(ExprKind::ShortCircuit { is_and, left, right }, ty, span),
        }
    }

    pub(super) fn prefix(&mut self, op: PrefixOp, operand: syntax::ExprId, span: Span) -> ExprId {
        let operand = self.expr(operand);
        let (spelling, unary) = match op {
            PrefixOp::Plus => ("+", None),
            PrefixOp::Minus => ("-", Some(UnaryOp::Negate)),
            PrefixOp::Not => ("!", Some(UnaryOp::Not)),
            PrefixOp::Complement => ("~", Some(UnaryOp::Not)),
        };
        let (scalar, ty) = match self.program.types.numeric(self.type_of(operand)) {
            _ if self.has_error(&[operand]) => return operand,
            None => return self.overloaded(spelling, smallvec![operand], span),
            Some(Numeric { shape, .. }) if op == PrefixOp::Not => {
                (Scalar::Bool, self.program.types.shaped(Scalar::Bool, shape))
            }
            Some(Numeric { scalar: Scalar::Bool, shape, .. }) => {
                (Scalar::I32, self.program.types.shaped(Scalar::I32, shape))
            }
            Some(Numeric { scalar, .. }) if op == PrefixOp::Complement && scalar.is_float() => {
                return self.invalid(span, "'~' takes only integers");
            }
            Some(Numeric { scalar, .. }) => (scalar, self.type_of(operand)),
        };
        let operand = self.convert(operand, ty);
        let kind = match (unary, self.program[operand].kind) {
            (None, kind @ ExprKind::Constant(_)) => kind,
            (None, _) => ExprKind::Convert(operand),
            (Some(op), ExprKind::Constant(number)) => {
                number.unary(op, scalar).map_or(ExprKind::Error, ExprKind::Constant)
            }
            (Some(op), _) => ExprKind::Unary(op, operand),
        };
        self.add_value(kind, ty, span)
    }
}
