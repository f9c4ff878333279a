//! Constant folding of `dx.op` operations. It uses `libm`, since the host's own functions differ
//! between machines and the output must not.

use smallvec::SmallVec;

use super::constant_fold::{Accuracy, float_result, normal_float};
use crate::ir::ops::DxOp;
use crate::ir::{ConstantKind, FloatFormat, Module, TypeId, Value};
use crate::passes::edit::{all_ones, sign_extended};

/// `operands` start with the callee and the opcode, and are constants.
pub(super) fn fold_call(
    module: &Module,
    ty: TypeId,
    operands: &[Value],
    accuracy: Accuracy,
) -> Option<ConstantKind> {
    let (op, arguments) = module.dx_op_of(operands).filter(|(op, _)| !op.has_side_effects())?;
    let first = *arguments.first()?;
    if let Some(width) = module.integer_width(module.type_of(first)?) {
        let arguments = arguments.iter().map(|&argument| module.integer(argument));
        return match (op, &arguments.collect::<Option<SmallVec<[_; 8]>>>()?[..]) {
            (DxOp::LegacyF16ToF32, &[bits]) => {
                float_result(module, ty, FloatFormat::HALF.decode(bits & 0xFFFF))
            }
            (DxOp::MakeDouble, &[low, high]) => (module[ty] == crate::ir::Type::Double)
                .then_some(ConstantKind::Float(high << 32 | low)),
            (op, arguments) => {
                module.integer_width(ty)?;
                on_integers(op, arguments, width).map(ConstantKind::Integer)
            }
        };
    }
    let arguments = arguments.iter().map(|&argument| normal_float(module, argument));
    let arguments = arguments.collect::<Option<SmallVec<[_; 8]>>>()?;
    if module.integer_width(ty).is_some() {
        return float_to_integer(op, arguments[0]).map(ConstantKind::Integer);
    }
    let format = FloatFormat::of(module[ty])?;
    let result = match exact(op, &arguments) {
        Some(result) => result,
        None if accuracy == Accuracy::Exact && arguments[0].is_finite() => return None,
        None => approximate(op, &arguments, format)?,
    };
    float_result(module, ty, result)
}

fn on_integers(op: DxOp, arguments: &[u64], width: u32) -> Option<u64> {
    let signed = |value| sign_extended(value, width);
    // Counted from the highest bit. All ones means that there is none.
    let first_from_top = |value: u64| match value {
        0 => u64::MAX,
        _ => (value << (64 - width)).leading_zeros().into(),
    };
    Some(match (op, arguments) {
        (DxOp::Bfrev, &[value]) => value.reverse_bits() >> (64 - width),
        (DxOp::Countbits, &[value]) => value.count_ones().into(),
        (DxOp::FirstbitLo, &[0]) => u64::MAX,
        (DxOp::FirstbitLo, &[value]) => value.trailing_zeros().into(),
        (DxOp::FirstbitSHi, &[value]) if signed(value) < 0 => {
            first_from_top(value ^ all_ones(width))
        }
        (DxOp::FirstbitHi | DxOp::FirstbitSHi, &[value]) => first_from_top(value),
        (DxOp::IMax, &[left, right]) => signed(left).max(signed(right)).cast_unsigned(),
        (DxOp::IMin, &[left, right]) => signed(left).min(signed(right)).cast_unsigned(),
        (DxOp::UMax, &[left, right]) => left.max(right),
        (DxOp::UMin, &[left, right]) => left.min(right),
        (DxOp::IMad | DxOp::UMad, &[left, right, addend]) => {
            left.wrapping_mul(right).wrapping_add(addend)
        }
        (DxOp::Ubfe | DxOp::Ibfe, &[count, offset, value]) if width == 32 => {
            let (count, offset) = (u32::try_from(count & 31).ok()?, offset & 31);
            match op {
                _ if count == 0 => 0,
                DxOp::Ubfe => value >> offset & all_ones(count),
                _ => {
                    sign_extended((signed(value) >> offset).cast_unsigned(), count).cast_unsigned()
                }
            }
        }
        (DxOp::Bfi, &[count, offset, value, replaced]) if width == 32 => {
            let mask = ((1 << (count & 31)) - 1) << (offset & 31);
            (value << (offset & 31)) & mask | replaced & !mask
        }
        _ => return None,
    })
}

fn float_to_integer(op: DxOp, value: f64) -> Option<u64> {
    match op {
        DxOp::IsNaN => Some(value.is_nan().into()),
        DxOp::IsInf => Some(value.is_infinite().into()),
        DxOp::IsFinite => Some(value.is_finite().into()),
        DxOp::IsNormal => Some(value.is_normal().into()),
        // GPUs round in different ways, so only what needs no rounding folds.
        DxOp::LegacyF32ToF16 => Some(FloatFormat::HALF.encode(value))
            .filter(|&bits| FloatFormat::HALF.decode(bits) == value),
        _ => None,
    }
}

/// The operations that have one right answer.
fn exact(op: DxOp, arguments: &[f64]) -> Option<f64> {
    // Like Direct3D's, these give the other operand if one is NaN.
    let least = |left: f64, right: f64| if right < left || left.is_nan() { right } else { left };
    let greatest = |left: f64, right: f64| if right > left || left.is_nan() { right } else { left };
    Some(match (op, arguments) {
        (DxOp::FAbs, &[value]) => value.abs(),
        (DxOp::Saturate, &[value]) => least(1.0, greatest(0.0, value)),
        (DxOp::Round_ne, &[value]) => value.round_ties_even(),
        (DxOp::Round_ni, &[value]) => value.floor(),
        (DxOp::Round_pi, &[value]) => value.ceil(),
        (DxOp::Round_z, &[value]) => value.trunc(),
        (DxOp::FMax, &[left, right]) => greatest(left, right),
        (DxOp::FMin, &[left, right]) => least(left, right),
        (
            DxOp::DerivCoarseX | DxOp::DerivCoarseY | DxOp::DerivFineX | DxOp::DerivFineY,
            &[value],
        ) => {
            if value.is_finite() {
                0.0
            } else {
                f64::NAN
            }
        }
        _ => return None,
    })
}

/// The operations that a GPU computes only to within a tolerance, which `precise` code leaves to it.
fn approximate(op: DxOp, arguments: &[f64], format: FloatFormat) -> Option<f64> {
    let rounded = |value| format.decode(format.encode(value));
    Some(match (op, arguments) {
        (DxOp::Cos, &[value]) => libm::cos(value),
        (DxOp::Sin, &[value]) => libm::sin(value),
        (DxOp::Tan, &[value]) => libm::tan(value),
        (DxOp::Acos, &[value]) => libm::acos(value),
        (DxOp::Asin, &[value]) => libm::asin(value),
        (DxOp::Atan, &[value]) => libm::atan(value),
        (DxOp::Hcos, &[value]) => libm::cosh(value),
        (DxOp::Hsin, &[value]) => libm::sinh(value),
        (DxOp::Htan, &[value]) => libm::tanh(value),
        (DxOp::Exp, &[value]) => libm::exp2(value),
        (DxOp::Log, &[value]) => libm::log2(value),
        (DxOp::Sqrt, &[value]) => value.sqrt(),
        (DxOp::Rsqrt, &[value]) => value.sqrt().recip(),
        (DxOp::Frc, &[value]) => Some(value - value.floor()).filter(|&part| rounded(part) < 1.0)?,
        (DxOp::FMad, &[left, right, addend]) => rounded(left * right) + addend,
        (DxOp::Fma, &[left, right, addend]) => libm::fma(left, right, addend),
        (DxOp::Dot2 | DxOp::Dot3 | DxOp::Dot4, _) => {
            let (left, right) = arguments.split_at(arguments.len() / 2);
            let products = left.iter().zip(right).map(|(left, right)| rounded(left * right));
            products.reduce(|sum, product| rounded(sum + product))?
        }
        _ => return None,
    })
}
