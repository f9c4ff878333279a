//! Drops the components that nothing reads from a local array of vectors or matrices.
//!
//! Such an array is one of scalars by now, in which the low bits of an index pick the component.
//! Where those bits are known at every access, each component that is read gets an array of its
//! own. The stores to the others go, and with them whatever computed their values.

use std::collections::BTreeSet;

use super::indexed_arrays::{ElementAccess, IndexedArray};
use crate::ir::{BinaryOp, FastMap, MathFlags, Module, Op, Position, Type, Value};

/// A `float4x4` has the most components.
const MOST_COMPONENT_BITS: u32 = 4;
/// How many instructions back to look for the low bits of an index.
const DEPTH: u32 = 4;

/// `None` if it leaves the array as it is.
pub(super) fn drop_unread_components(module: &mut Module, array: &IndexedArray) -> Option<()> {
    let &IndexedArray { alloca, ref accesses, ref resets } = array;
    let Type::Array { element, length } = module[module.pointee(module[alloca].ty)?] else {
        return None;
    };
    let known = Vec::from_iter(accesses.iter().map(|it| LowBits::of(module, it.index, DEPTH)));
    let bits = known.iter().map(|low| low.count).min()?;
    let bits = bits.min(length.trailing_zeros()).min(MOST_COMPONENT_BITS);
    let count = 1 << bits;
    let components = || accesses.iter().zip(known.iter().map(|low| low.value % count));
    let loads = components().filter(|(access, _)| access.stored.is_none());
    let read = BTreeSet::from_iter(loads.map(|(_, component)| component));
    if components().all(|(_, component)| read.contains(&component)) {
        return None;
    }

    let ty = module.intern_type(Type::Array { element, length: length / count });
    let arrays = FastMap::from_iter(read.into_iter().map(|component| {
        let array = module.emit_alloca(Position::Before(alloca), ty);
        module[array].op = module[alloca].op;
        module.copy_precise_mark(Value::Instruction(alloca), Value::Instruction(array));
        for &reset in resets {
            let (old, operands) = (module[reset], [Value::Instruction(array), module.undef(ty)]);
            module.emit(Position::Before(reset), old.op, old.ty, operands);
        }
        (component, Value::Instruction(array))
    }));
    for (access, component) in components() {
        match arrays.get(&component) {
            Some(&array) => redirect(module, access, array, component, bits),
            None => module.remove(access.instruction),
        }
    }
    Some(())
}

/// Has an access go to the array of its component.
fn redirect(module: &mut Module, access: &ElementAccess, array: Value, component: u64, bits: u32) {
    let at = Position::Before(access.instruction);
    let [component, bits, zero] =
        [component, bits.into(), 0].map(|number| module.intern_integer(32, number));
    let mut index = access.index;
    // Without its component, the index is the same for all of an element's accesses.
    for (op, constant) in [(BinaryOp::Sub, component), (BinaryOp::LShr, bits)] {
        let ty = module.intern_type(Type::Integer(32));
        let op = Op::Binary { op, flags: MathFlags::NONE };
        index = module.emit_folded(at, op, ty, &[index, constant]);
    }
    let old = module[access.pointer];
    let pointer = module.emit(at, old.op, old.ty, [array, zero, index]);
    module.operands_mut(access.instruction)[0] = Value::Instruction(pointer);
}

/// The last `count` bits of an integer are those of `value`. That holds even if it has wrapped.
#[derive(Clone, Copy)]
struct LowBits {
    count: u32,
    value: u64,
}

impl LowBits {
    const UNKNOWN: Self = Self { count: 0, value: 0 };

    fn of(module: &Module, index: Value, depth: u32) -> Self {
        if let Some(value) = module.integer(index) {
            return Self { count: MOST_COMPONENT_BITS, value };
        }
        let (Some((Op::Binary { op, .. }, &[left, right])), Some(depth)) =
            (module.operation(index), depth.checked_sub(1))
        else {
            return Self::UNKNOWN;
        };
        let of = |operand| Self::of(module, operand, depth);
        let times = |factor: u64| {
            let Self { count, value } = of(left);
            Self { count: count + factor.trailing_zeros(), value: value.wrapping_mul(factor) }
        };
        let joined = |join: fn(u64, u64) -> u64| {
            let (left, right) = (of(left), of(right));
            Self { count: left.count.min(right.count), value: join(left.value, right.value) }
        };
        match (op, module.integer(right)) {
            (BinaryOp::Mul, Some(factor)) => times(factor),
            (BinaryOp::Shl, Some(count @ ..32)) => times(1 << count),
            (BinaryOp::Add, _) => joined(u64::wrapping_add),
            (BinaryOp::Or, _) => joined(|left, right| left | right),
            _ => Self::UNKNOWN,
        }
    }
}
