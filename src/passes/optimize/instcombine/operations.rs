//! Identities of `dx.op` operations.

use super::{Outcome, Rules, integer_op};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{BinaryOp, MathFlags, Op};

impl Rules<'_> {
    pub(super) fn operation(&mut self) -> Option<Outcome> {
        use DxOp::{FAbs, FMad, FMax, FMin, IMad, IMax, IMin, Saturate, UMad, UMax, UMin};
        let module = &*self.module;
        let call = module.dx_call(self.id)?;
        let maximum = |value| Some(self.bounds(value, module.integer_width(self.ty)?).maximum);
        let never_exceeds = |value, limit| maximum(value) <= module.integer(limit);
        let is_scalar = module.member_count(self.ty).is_none();
        let result = match (call.op, call.arguments) {
            _ if !is_scalar => return None,
            (IMax | IMin | UMax | UMin | FMax | FMin, &[left, right]) if left == right => left,
            (UMin, &[value, limit]) if never_exceeds(value, limit) => value,
            (UMin, &[limit, value]) if never_exceeds(value, limit) => value,
            (UMax, &[value, zero]) if module.integer(zero) == Some(0) => value,
            (FAbs | Saturate, &[value])
                if module.dx_call_of(value).is_some_and(|inner| inner.op == call.op) =>
            {
                value
            }
            (FAbs, &[value]) => {
                let positive = module.fast_negation_of(value)?;
                self.module.set_dx_operand(self.id, Operand::Value, positive);
                return Some(Outcome::Changed);
            }
            (IMad | UMad, &[left, right, zero]) if module.integer(zero) == Some(0) => {
                return self.becomes(integer_op(BinaryOp::Mul), &[left, right]);
            }
            (FMad, &[left, right, addend]) if !module.is_precise_call(self.id) => {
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
