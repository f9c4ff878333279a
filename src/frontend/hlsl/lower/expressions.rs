//! Expressions, in DXC's order of evaluation.

use super::{Lowerer, Place, Value};
use crate::builder::high::Expr;
use crate::builder::{Binary, Compare};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{
    BinaryOp, Category, Components, Effects, ExprId, ExprKind, Storage, UnaryOp,
};
use crate::frontend::hlsl::types::{ObjectKind, Scalar, TypeId};
use crate::info::ScalarType;
use crate::{Error, Result};

impl Lowerer<'_, '_> {
    pub(crate) fn value(&mut self, expr: ExprId) -> Result<Value> {
        let span = self.program[expr].span;
        self.nested(|this| this.evaluate(expr)).map_err(|error| error.at(span))
    }

    pub(super) fn data(&mut self, expr: ExprId) -> Result<Expr> {
        self.value(expr)?.data()
    }

    /// Like [`value`](Self::value), for one that is stored before anything else happens.
    pub(super) fn source(&mut self, expr: ExprId) -> Result<Value> {
        let ty = self.program[expr].ty;
        if !self.program.types.has_arrays(ty) {
            return self.value(expr);
        }
        let place = self.place(expr)?;
        self.contents(&place, ty)
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, expr: ExprId) -> Result<()> {
        match self.program[expr].kind {
            _ if self.program[expr].effects <= Effects::Reads => Ok(()),
            ExprKind::Assign { .. } | ExprKind::Update { .. } => {
                let span = self.program[expr].span;
                self.assignment(expr).map(drop).map_err(|error| error.at(span))
            }
            _ => self.value(expr).map(drop),
        }
    }

    fn evaluate(&mut self, expr: ExprId) -> Result<Value> {
        use ExprKind::*;
        let node = &self.program[expr];
        match node.kind {
            Error | String(_) | Heap => Ok(Value::Void),
            Constant(number) => Ok(Value::Data(self.constant(number, node.ty))),
            Swizzle { base, components } => self.swizzle(base, components),
            Unary(op, operand) => self.unary(op, operand, expr),
            Binary(..) | ShortCircuit { .. } | Comma(..) | Convert(_) => self.chain(expr),
            Select { condition, if_true, if_false } => {
                self.eager_choice(condition, [if_true, if_false], expr)
            }
            Conditional { condition, if_true, if_false } => {
                self.lazy_choice(condition, [if_true, if_false], node.ty)
            }
            Assign { .. } | Update { .. } => self.nested(|this| this.assigned_value(expr)),
            Construct(parts) => self.construct(&self.program[parts], node.ty),
            Call { function, this, arguments } => {
                self.call(function, this, &self.program[arguments], node.span)
            }
            Variable(_)
            | This
            | Member { .. }
            | BitField { .. }
            | Index { .. }
            | Contents(_)
            | Texel { .. }
            | Foreign { .. }
            | Intrinsic(_) => {
                let place = self.place(expr)?;
                self.f.set_location(node.span);
                self.load(&place, node.ty)
            }
        }
    }

    fn constant(&self, number: Number, ty: TypeId) -> Expr {
        let scalar = self.program.types.numeric(ty).map_or(Scalar::I32, |numeric| numeric.scalar);
        match number.converted(scalar, scalar.concrete()).unwrap_or(number) {
            Number::Integer(value) => Expr::int(scalar.lowered(), value),
            Number::Float(value) => Expr::float(scalar.lowered(), value),
        }
    }

    /// It reads the whole vector, so that reads of its other components share the load.
    fn swizzle(&mut self, base: ExprId, components: Components) -> Result<Value> {
        let mut positions = [0; 4];
        let count =
            positions.iter_mut().zip(components.iter()).map(|(to, from)| *to = from).count();
        Ok(Value::Data(self.f.shuffle(self.data(base)?, &positions[..count])))
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId, expr: ExprId) -> Result<Value> {
        let operand = self.data(operand)?;
        self.f.set_location(self.program[expr].span);
        Ok(Value::Data(match op {
            UnaryOp::Negate => self.f.neg(operand),
            UnaryOp::Not => self.f.not(operand),
        }))
    }

    /// `a + b + c + …` is as deep as it is long, so left operands are followed in a loop.
    fn chain(&mut self, mut expr: ExprId) -> Result<Value> {
        use ExprKind::*;
        let start = self.chain.len();
        while let Binary(_, left, _) | ShortCircuit { left, .. } | Comma(left, _) | Convert(left) =
            self.program[expr].kind
        {
            self.chain.push(expr);
            expr = left;
        }
        let mut value = self.value(expr)?;
        while let Some(link) = (self.chain.len() > start).then(|| self.chain.pop()).flatten() {
            let node = &self.program[link];
            value = match node.kind {
                Binary(op, _, right) => {
                    let right = self.data(right)?;
                    self.f.set_location(node.span);
                    Value::Data(self.binary(op, value.data()?, right))
                }
                ShortCircuit { is_and, right, .. } => {
                    Value::Data(self.short_circuit(is_and, value.data()?, right)?)
                }
                Convert(from) => {
                    self.f.set_location(node.span);
                    self.convert(value, self.program[from].ty, node.ty)?
                }
                Comma(_, second) => self.value(second)?,
                _ => value,
            };
        }
        Ok(value)
    }

    fn binary(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        let compute = |op| self.f.binary(op, left, right);
        let compare = |op| self.f.compare(op, left, right);
        match op {
            BinaryOp::Add => compute(Binary::Add),
            BinaryOp::Sub => compute(Binary::Sub),
            BinaryOp::Mul => compute(Binary::Mul),
            BinaryOp::Div => compute(Binary::Div),
            BinaryOp::Rem => compute(Binary::Rem),
            BinaryOp::Shl => compute(Binary::Shl),
            BinaryOp::Shr => compute(Binary::Shr),
            BinaryOp::And => compute(Binary::And),
            BinaryOp::Or => compute(Binary::Or),
            BinaryOp::Xor => compute(Binary::Xor),
            BinaryOp::Less => compare(Compare::Lt),
            BinaryOp::LessEqual => compare(Compare::Le),
            BinaryOp::Greater => compare(Compare::Gt),
            BinaryOp::GreaterEqual => compare(Compare::Ge),
            BinaryOp::Equal => compare(Compare::Eq),
            BinaryOp::NotEqual => compare(Compare::Ne),
        }
    }

    fn short_circuit(&mut self, is_and: bool, left: Expr, right: ExprId) -> Result<Expr> {
        let f = self.f;
        match f.integer_value(left) {
            Some(known) if (known != 0) == is_and => return self.data(right),
            Some(_) => return Ok(left),
            None => {}
        }
        if self.is_trivial(right, TRIVIAL_DEPTH) {
            let op = if is_and { Binary::And } else { Binary::Or };
            return Ok(f.binary(op, left, self.data(right)?));
        }
        let result = f.variable_with(!is_and);
        f.begin_if(left);
        if !is_and {
            f.begin_else();
        }
        f.store(result, self.data(right)?);
        f.end_if();
        Ok(f.load(result))
    }

    fn eager_choice(
        &mut self,
        condition: ExprId,
        arms: [ExprId; 2],
        expr: ExprId,
    ) -> Result<Value> {
        let condition = self.data(condition)?;
        let (if_true, if_false) = (self.value(arms[0])?, self.value(arms[1])?);
        self.f.set_location(self.program[expr].span);
        match self.f.integer_value(condition) {
            Some(known) => Ok(if known != 0 { if_true } else { if_false }),
            None => self.select(condition, if_true, if_false, self.program[expr].ty),
        }
    }

    fn lazy_choice(&mut self, condition: ExprId, arms: [ExprId; 2], ty: TypeId) -> Result<Value> {
        let (f, condition) = (self.f, self.data(condition)?);
        if let Some(known) = f.integer_value(condition) {
            return self.value(arms[usize::from(known == 0)]);
        }
        if arms.iter().all(|&arm| self.is_trivial(arm, TRIVIAL_DEPTH)) {
            let (if_true, if_false) = (self.value(arms[0])?, self.value(arms[1])?);
            return self.select(condition, if_true, if_false, ty);
        }
        if let Some(ObjectKind::Descriptor { .. }) = self.program.types.object(ty).map(|it| it.kind)
        {
            return self.lazy_descriptor(condition, arms);
        }
        let result = self.variable(ty)?;
        f.begin_if(condition);
        self.value(arms[0]).and_then(|value| self.store(&result, value, ty))?;
        f.begin_else();
        self.value(arms[1]).and_then(|value| self.store(&result, value, ty))?;
        f.end_if();
        self.load(&result, ty)
    }

    /// A descriptor has no type to be stored as yet, so its index is chosen.
    fn lazy_descriptor(&mut self, condition: Expr, arms: [ExprId; 2]) -> Result<Value> {
        let (f, chosen) = (self.f, self.f.variable(ScalarType::U32));
        let mut choose = |arm| {
            let Value::Descriptor(index) = self.value(arm)? else { return Ok(()) };
            f.store(chosen, index);
            Ok::<(), Error>(())
        };
        f.begin_if(condition);
        choose(arms[0])?;
        f.begin_else();
        choose(arms[1])?;
        f.end_if();
        Ok(Value::Descriptor(f.load(chosen)))
    }

    /// Whether an expression costs less than the branch that would skip it, and reads no memory.
    fn is_trivial(&self, expr: ExprId, depth: u32) -> bool {
        use ExprKind::*;
        let program = self.program;
        let all = |parts: &[ExprId]| {
            depth > 0 && parts.iter().all(|&part| self.is_trivial(part, depth - 1))
        };
        match program[expr].kind {
            Constant(_) => true,
            Variable(id) => {
                matches!(program[id].storage, Storage::Local | Storage::Parameter(_))
                    && !matches!(self.variables.get(&id), Some(Place::ConstData(_)))
                    && !program.types.has_arrays(program[id].ty)
            }
            Member { base, .. } | Swizzle { base, .. } | Unary(_, base) | Convert(base) => {
                all(&[base])
            }
            Binary(BinaryOp::Div | BinaryOp::Rem, ..) => false,
            Binary(_, left, right) => all(&[left, right]),
            Construct(parts) => all(&program[parts]),
            _ => false,
        }
    }

    fn assigned_value(&mut self, expr: ExprId) -> Result<Value> {
        let (program, (place, value)) = (self.program, self.assignment(expr)?);
        let node = &program[expr];
        let (ExprKind::Assign { target, .. } | ExprKind::Update { target, .. }) = node.kind else {
            return Ok(value);
        };
        // A bit-field may have cut the value short, and an array was copied without being loaded.
        let is_bit_field = matches!(program[target].kind, ExprKind::BitField { .. });
        match node.category != Category::Value
            && (is_bit_field || program.types.has_arrays(node.ty))
        {
            true => self.load(&place, node.ty),
            false => Ok(value),
        }
    }

    /// The place that an assignment writes, if that is found before its value is computed. In HLSL
    /// only that of a scalar or a vector is found after it.
    fn early_target(&mut self, target: ExprId) -> Result<Option<Place>> {
        let numeric = self.program.types.numeric(self.program[target].ty);
        let is_late = self.dialect.is_none() && numeric.is_some_and(|it| !it.shape.is_matrix());
        (!is_late).then(|| self.place(target)).transpose()
    }

    /// Returns the target, and the value of the whole.
    pub(super) fn assignment(&mut self, expr: ExprId) -> Result<(Place, Value)> {
        let program = self.program;
        let node = &program[expr];
        match node.kind {
            ExprKind::Assign { target, value } => {
                let early = self.early_target(target)?;
                // A target that is found late is no array, so its value is loaded here.
                let value = self.source(value)?;
                let place = early.map_or_else(|| self.place(target), Ok)?;
                self.f.set_location(node.span);
                self.store(&place, value.clone(), node.ty).map(|()| (place, value))
            }
            ExprKind::Update { op, target, value, returns_old } => {
                let working = program[value].ty;
                let (early, operand) = (self.early_target(target)?, self.data(value)?);
                let place = early.map_or_else(|| self.place(target), Ok)?;
                self.f.set_location(node.span);
                let old = self.load(&place, node.ty)?;
                let left = self.convert(old.clone(), node.ty, working)?.data()?;
                let new = Value::Data(self.binary(op, left, operand));
                let new = self.convert(new, working, node.ty)?;
                self.store(&place, new.clone(), node.ty)?;
                Ok((place, if returns_old { old } else { new }))
            }
            _ => Err(Error::invalid("this is no assignment")),
        }
    }
}

/// The levels of operators in an expression that is computed rather than branched around.
const TRIVIAL_DEPTH: u32 = 3;
