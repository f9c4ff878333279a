//! Algebraic simplification: identities that need no constant result, such as `x + 0`.
//!
//! Constants go to the right of commutative operations, so each rule looks on one side only.
//! Rules on floating-point numbers apply only to `fast` instructions, which promise that there is
//! no NaN or infinity and that the sign of a zero does not matter.

use super::bounds::Bounds;
use super::edit::all_ones;
use super::fold::{compare_integers, float_result, index_out_of_bounds, integer_binary};
use super::fold_operations::is_precise;
use crate::code::Coded;
use crate::dxop::DxOp;
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, InstructionId, MathFlags, Module, Op, Position, Predicate,
    TypeId, Value,
};

pub(super) enum Outcome {
    Unchanged,
    /// The instruction was rewritten in place.
    Changed,
    /// It was rewritten to use a new instruction, which stands just before it.
    Expanded,
    Replaced(Value),
}

pub(super) fn simplify(module: &mut Module, id: InstructionId) -> Outcome {
    let (op, ty) = (module[id].op, module[id].ty);
    let mut operands = [None; 3];
    operands.iter_mut().zip(module.operands(id)).for_each(|(slot, &value)| *slot = Some(value));
    let mut rules = Rules { module, id, ty };
    let outcome = match (op, operands) {
        (Op::Binary { op, flags }, [Some(left), Some(right), _]) => {
            rules.binary(op, flags, left, right)
        }
        (Op::Compare { predicate, .. }, [Some(left), Some(right), _]) => {
            rules.compare(predicate, left, right)
        }
        (Op::Select, [Some(condition), Some(if_true), Some(if_false)]) => {
            rules.select(condition, if_true, if_false)
        }
        (Op::Cast(cast), [Some(value), ..]) => rules.cast(cast, value),
        (Op::ExtractValue { .. } | Op::ExtractElement, [Some(whole), ..]) => rules.extract(whole),
        (Op::GetElementPtr { .. }, _) => rules.address(),
        (Op::Branch { .. }, [Some(condition), ..]) => rules.branch(condition),
        (Op::Call { .. }, _) => rules.operation(),
        _ => None,
    };
    outcome.unwrap_or(Outcome::Unchanged)
}

struct Rules<'m> {
    module: &'m mut Module,
    id: InstructionId,
    ty: TypeId,
}

/// An integer instruction whose right operand is a constant.
struct WithConstant {
    op: BinaryOp,
    value: Value,
    constant: u64,
}

fn integer_op(op: BinaryOp) -> Op {
    Op::Binary { op, flags: MathFlags::NONE }
}

impl Rules<'_> {
    fn integer(&mut self, value: u64) -> Value {
        self.module.intern_constant(self.ty, ConstantKind::Integer(value))
    }

    fn gives(&mut self, value: u64) -> Option<Outcome> {
        Some(Outcome::Replaced(self.integer(value)))
    }

    fn becomes(&mut self, op: Op, operands: &[Value]) -> Option<Outcome> {
        self.module[self.id].op = op;
        self.module[self.id].operands = self.module.add_list(operands.iter().copied());
        Some(Outcome::Changed)
    }

    fn becomes_binary(&mut self, op: BinaryOp, value: Value, constant: u64) -> Option<Outcome> {
        let constant = self.integer(constant);
        self.becomes(integer_op(op), &[value, constant])
    }

    fn with_constant(&self, value: Value) -> Option<WithConstant> {
        let (Op::Binary { op, .. }, &[value, constant]) = self.module.operation(value)? else {
            return None;
        };
        Some(WithConstant { op, value, constant: self.module.integer(constant)? })
    }

    /// The condition that this one is the opposite of.
    fn negated(&self, condition: Value) -> Option<Value> {
        let inner = self.with_constant(condition)?;
        (inner.op == BinaryOp::Xor && inner.constant == 1).then_some(inner.value)
    }

    /// Constants last, and other values by their handles, so that `a + b` and `b + a` merge.
    fn is_out_of_order(left: Value, right: Value) -> bool {
        (left.as_constant().is_some(), left) > (right.as_constant().is_some(), right)
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        flags: MathFlags,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        use BinaryOp::{Add, And, Mul, Or, Sub, Xor};
        if matches!(op, Add | Mul | And | Or | Xor) && Self::is_out_of_order(left, right) {
            self.module.operands_mut(self.id).swap(0, 1);
            return Some(Outcome::Changed);
        }
        let Some(width) = self.module.integer_width(self.ty) else {
            return self.fast_float(op, left, right).filter(|_| flags == MathFlags::FAST);
        };
        if let Some(constant) = self.module.integer(right) {
            return self.by_constant(op, left, constant, width);
        }
        match op {
            Sub | Xor if left == right => self.gives(0),
            And | Or if left == right => Some(Outcome::Replaced(left)),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr
                if self.module.integer(left) == Some(0) =>
            {
                self.gives(0)
            }
            _ => None,
        }
    }

    fn by_constant(
        &mut self,
        op: BinaryOp,
        value: Value,
        constant: u64,
        width: u32,
    ) -> Option<Outcome> {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
        let (ones, unchanged) = (all_ones(width), Some(Outcome::Replaced(value)));
        let bounds = || Bounds::of(self.module, value, width);
        let logarithm = u64::from(constant.trailing_zeros());
        match (op, constant) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) => unchanged,
            (Mul, 0) | (URem | SRem, 1) => self.gives(0),
            // The validator refuses a constant zero divisor, even in code that never runs.
            (UDiv | SDiv | URem | SRem, 0) => self.gives(ones),
            (Or, _) if constant == ones => self.gives(ones),
            (Sub, _) => self.becomes_binary(Add, value, constant.wrapping_neg()),
            (Mul, _) if constant.is_power_of_two() => self.becomes_binary(Shl, value, logarithm),
            (UDiv, _) if constant.is_power_of_two() => self.becomes_binary(LShr, value, logarithm),
            (URem, _) if constant.is_power_of_two() => {
                self.becomes_binary(And, value, constant - 1)
            }
            (URem, _) if bounds().maximum < constant => unchanged,
            (And, _) => match bounds().bits {
                bits if bits & !constant == 0 => unchanged,
                bits if bits & constant == 0 => self.gives(0),
                _ => self.reassociate(op, value, constant, width),
            },
            (Xor, 1) if width == 1 => match self.module.operation(value)? {
                (Op::Compare { predicate, flags }, &[left, right]) => self.becomes(
                    Op::Compare { predicate: opposite(predicate)?, flags },
                    &[left, right],
                ),
                _ => self.reassociate(op, value, constant, width),
            },
            _ => self.reassociate(op, value, constant, width),
        }
    }

    /// Joins the constant with that of the instruction before.
    fn reassociate(
        &mut self,
        op: BinaryOp,
        value: Value,
        constant: u64,
        width: u32,
    ) -> Option<Outcome> {
        use BinaryOp::{Add, And, LShr, Mul, Or, Shl, Xor};
        let inner = self.with_constant(value)?;
        let joined = integer_binary(op, inner.constant, constant, width);
        let is_count = |count: u64| count < width.into();
        match (inner.op, op) {
            (Add, Add) | (Mul, Mul | Shl) | (And, And) | (Or, Or) | (Xor, Xor) => {
                self.becomes_binary(inner.op, inner.value, joined)
            }
            (Shl, Mul) => {
                let factor = integer_binary(Shl, constant, inner.constant, width);
                self.becomes_binary(Mul, inner.value, factor)
            }
            (Shl, Shl) | (LShr, LShr) if is_count(inner.constant) && is_count(constant) => {
                match inner.constant + constant {
                    count if is_count(count) => self.becomes_binary(op, inner.value, count),
                    _ => self.gives(0),
                }
            }
            // The addresses of neighbouring elements then share one product.
            (Add, Mul | Shl) => {
                let operands = [inner.value, self.integer(constant)];
                let product =
                    self.module.emit(Position::Before(self.id), integer_op(op), self.ty, operands);
                self.becomes_binary(Add, Value::Instruction(product), joined);
                Some(Outcome::Expanded)
            }
            _ => None,
        }
    }

    /// It only replaces, so that its caller can drop the outcome.
    fn fast_float(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Outcome> {
        let negated = |value| match self.module.operation(value)? {
            (Op::Binary { op: BinaryOp::Sub, flags: MathFlags::FAST }, &[zero, inner]) => {
                (self.module.float(zero)? == 0.0).then_some(inner)
            }
            _ => None,
        };
        let result = match (op, self.module.float(right)) {
            (BinaryOp::Add | BinaryOp::Sub, Some(0.0)) => left,
            (BinaryOp::Mul | BinaryOp::SDiv, Some(1.0)) => left,
            (BinaryOp::Mul, Some(0.0)) => right,
            (BinaryOp::Sub, _) if left == right => {
                let zero = float_result(self.module, self.ty, 0.0)?;
                self.module.intern_constant(self.ty, zero)
            }
            (BinaryOp::Sub, _) if self.module.float(left) == Some(0.0) => negated(right)?,
            _ => return None,
        };
        Some(Outcome::Replaced(result))
    }

    fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Option<Outcome> {
        use Predicate::{Eq, Ne, Uge, Ugt, Ule, Ult};
        let operand_type = self.module.type_of(left)?;
        let width = self.module.integer_width(operand_type)?;
        let compare = |predicate| Op::Compare { predicate, flags: MathFlags::NONE };
        if left == right {
            return self.gives(compare_integers(predicate, 0, 0, width)?.into());
        }
        if Self::is_out_of_order(left, right) {
            return self.becomes(compare(mirrored(predicate)), &[right, left]);
        }
        let constant = self.module.integer(right)?;
        let holds = |value| compare_integers(predicate, value, constant, width);

        let Bounds { maximum, bits } = Bounds::of(self.module, left, width);
        let is_ordered_as_unsigned =
            matches!(predicate, Ult | Ule | Ugt | Uge) || maximum <= all_ones(width) >> 1;
        let is_decided = match predicate {
            Eq | Ne => constant > maximum || constant & !bits != 0,
            _ => is_ordered_as_unsigned && holds(0) == holds(maximum),
        };
        if is_decided {
            return self.gives(holds(0)?.into());
        }

        // A value that a condition picks from two constants stands for that condition.
        let (condition, if_true, if_false) = match self.module.operation(left) {
            _ if width == 1 => (left, 1, 0),
            Some((Op::Cast(CastOp::ZExt), &[bit])) if self.module.type_of(bit) == Some(self.ty) => {
                (bit, 1, 0)
            }
            Some((Op::Select, &[condition, first, second])) => {
                (condition, self.module.integer(first)?, self.module.integer(second)?)
            }
            _ => {
                let inner = self.with_constant(left).filter(|_| matches!(predicate, Eq | Ne))?;
                let undone = match inner.op {
                    BinaryOp::Add => constant.wrapping_sub(inner.constant),
                    BinaryOp::Xor => constant ^ inner.constant,
                    _ => return None,
                };
                let undone =
                    self.module.intern_constant(operand_type, ConstantKind::Integer(undone));
                return self.becomes(compare(predicate), &[inner.value, undone]);
            }
        };
        match (holds(if_true)?, holds(if_false)?) {
            (true, false) => Some(Outcome::Replaced(condition)),
            (false, true) => self.becomes_binary(BinaryOp::Xor, condition, 1),
            (either, _) => self.gives(either.into()),
        }
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Outcome> {
        if if_true == if_false || self.module.is_undef(if_false) {
            return Some(Outcome::Replaced(if_true));
        }
        if self.module.is_undef(if_true) {
            return Some(Outcome::Replaced(if_false));
        }
        if let Some(opposite) = self.negated(condition) {
            return self.becomes(Op::Select, &[opposite, if_false, if_true]);
        }
        let is_boolean = self.module.integer_width(self.ty)? == 1;
        match (self.module.integer(if_true), self.module.integer(if_false)) {
            (Some(0), Some(1)) if is_boolean => self.becomes_binary(BinaryOp::Xor, condition, 1),
            (Some(1), _) if is_boolean => {
                self.becomes(integer_op(BinaryOp::Or), &[condition, if_false])
            }
            (_, Some(0)) if is_boolean => {
                self.becomes(integer_op(BinaryOp::And), &[condition, if_true])
            }
            (Some(1), Some(0)) => self.becomes(Op::Cast(CastOp::ZExt), &[condition]),
            _ => None,
        }
    }

    fn cast(&mut self, cast: CastOp, value: Value) -> Option<Outcome> {
        use CastOp::{Bitcast, FpExt, FpTrunc, SExt, Trunc, ZExt};
        if self.module.type_of(value) == Some(self.ty) {
            return Some(Outcome::Replaced(value));
        }
        let (Op::Cast(first), &[original]) = self.module.operation(value)? else { return None };
        let is_round_trip = self.module.type_of(original) == Some(self.ty);
        match (first, cast) {
            (Bitcast, Bitcast) | (ZExt | SExt, Trunc) | (FpExt, FpTrunc) if is_round_trip => {
                Some(Outcome::Replaced(original))
            }
            (ZExt, ZExt | SExt) | (SExt, SExt) | (Trunc, Trunc) => {
                self.becomes(Op::Cast(first), &[original])
            }
            _ => None,
        }
    }

    /// Looks for the member among those that were inserted just before.
    fn extract(&mut self, mut whole: Value) -> Option<Outcome> {
        const MOST_INSERTS: usize = 64;
        let module = &*self.module;
        let wanted = match (module[self.id].op, module.operands(self.id)) {
            (Op::ExtractValue { indices }, _) => module[indices].to_vec(),
            (_, &[_, index]) => vec![module.integer(index)?],
            _ => return None,
        };
        let mut skipped = 0;
        while skipped < MOST_INSERTS {
            let (before, member, path) = match module.operation(whole) {
                Some((Op::InsertValue { indices }, &[before, member])) => {
                    (before, member, module[indices].to_vec())
                }
                Some((Op::InsertElement, &[before, member, index])) => {
                    (before, member, vec![module.integer(index)?])
                }
                _ => break,
            };
            match wanted.strip_prefix(&path[..]).map(<[u64]>::to_vec) {
                Some(rest) if rest.is_empty() => return Some(Outcome::Replaced(member)),
                Some(rest) => {
                    let indices = self.module.add_list(rest);
                    return self.becomes(Op::ExtractValue { indices }, &[member]);
                }
                None if path.starts_with(&wanted) => break,
                None => (whole, skipped) = (before, skipped + 1),
            }
        }
        self.module.operands_mut(self.id)[0] = whole;
        (skipped > 0).then_some(Outcome::Changed)
    }

    /// An access past the end is undefined, and the validator refuses one at a constant index even
    /// in code that never runs.
    fn address(&mut self) -> Option<Outcome> {
        let operands = self.module.operands(self.id);
        let position = index_out_of_bounds(self.module, operands)?;
        let ty = self.module.type_of(operands[position])?;
        self.module.operands_mut(self.id)[position] =
            self.module.intern_constant(ty, ConstantKind::Integer(0));
        Some(Outcome::Changed)
    }

    fn branch(&mut self, condition: Value) -> Option<Outcome> {
        self.module.operands_mut(self.id)[0] = self.negated(condition)?;
        let targets = self.module[self.id].op.successors();
        self.module[targets].reverse();
        Some(Outcome::Changed)
    }

    fn operation(&mut self) -> Option<Outcome> {
        use DxOp::{FAbs, FMad, FMax, FMin, IMad, IMax, IMin, Saturate, UMad, UMax, UMin};
        let module = &*self.module;
        let call = module.dx_call(self.id)?;
        let maximum =
            |value| Some(Bounds::of(module, value, module.integer_width(self.ty)?).maximum);
        let never_exceeds = |value, limit| maximum(value) <= module.integer(limit);
        let is_scalar = module.member_count(self.ty).is_none();
        let result = match (call.op, call.arguments) {
            _ if !is_scalar => return None,
            (IMax | IMin | UMax | UMin | FMax | FMin, &[left, right]) if left == right => left,
            (UMin, &[value, limit]) if never_exceeds(value, limit) => value,
            (UMin, &[limit, value]) if never_exceeds(value, limit) => value,
            (UMax, &[value, zero]) if module.integer(zero) == Some(0) => value,
            (FAbs | Saturate, &[value]) if module.dx_call_of(value)?.op == call.op => value,
            (IMad | UMad, &[left, right, zero]) if module.integer(zero) == Some(0) => {
                return self.becomes(integer_op(BinaryOp::Mul), &[left, right]);
            }
            (FMad, &[left, right, addend]) if !is_precise(module, self.id) => {
                let fast = |op| Op::Binary { op, flags: MathFlags::FAST };
                return match [left, right, addend].map(|value| module.float(value)) {
                    [Some(0.0), ..] | [_, Some(0.0), _] => Some(Outcome::Replaced(addend)),
                    [Some(1.0), ..] => self.becomes(fast(BinaryOp::Add), &[right, addend]),
                    [_, Some(1.0), _] => self.becomes(fast(BinaryOp::Add), &[left, addend]),
                    [.., Some(0.0)] => self.becomes(fast(BinaryOp::Mul), &[left, right]),
                    _ => None,
                };
            }
            _ => return None,
        };
        Some(Outcome::Replaced(result))
    }
}

/// The predicate that holds exactly when this one does not, NaN included.
fn opposite(predicate: Predicate) -> Option<Predicate> {
    use Predicate::{Eq, FTrue, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    const PAIRS: [[Predicate; 2]; 5] = [[Eq, Ne], [Ugt, Ule], [Uge, Ult], [Sgt, Sle], [Sge, Slt]];
    partner(&PAIRS, predicate).or(Predicate::with_code(predicate.to_code() ^ FTrue.to_code()))
}

/// The integer predicate for swapped operands.
fn mirrored(predicate: Predicate) -> Predicate {
    use Predicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    partner(&[[Ugt, Ult], [Uge, Ule], [Sgt, Slt], [Sge, Sle]], predicate).unwrap_or(predicate)
}

fn partner(pairs: &[[Predicate; 2]], predicate: Predicate) -> Option<Predicate> {
    let pair = pairs.iter().find(|pair| pair.contains(&predicate))?;
    pair.iter().copied().find(|&other| other != predicate)
}
