//! SPIR-V's operations on values. GLSL's built-in functions are written with them too.
//!
//! An opcode says whether its integers are signed, whatever their type. The caller converts the
//! result to the type that it wants.

use spirv::{GlslStd450Op as Std, Op};

use super::bits::{self, BYTES, SIGNED_BYTES};
use super::invocation::Invocation;
use super::{halves, math, pair, scalar_of, unsupported};
use crate::Result;
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::info::ScalarType::{self, I16, I32, I64, U16, U32, U64};

pub(crate) fn signed(f: &Body<'_>, value: Expr) -> Expr {
    match scalar_of(f, value) {
        U16 => f.convert(value, I16),
        U32 => f.convert(value, I32),
        U64 => f.convert(value, I64),
        _ => value,
    }
}

pub(crate) fn unsigned(f: &Body<'_>, value: Expr) -> Expr {
    match scalar_of(f, value) {
        I16 => f.convert(value, U16),
        I32 => f.convert(value, U32),
        I64 => f.convert(value, U64),
        _ => value,
    }
}

/// A function of `GLSL.std.450`, with the signs that its name says.
pub(crate) fn standard(f: &Body<'_>, function: Std, arguments: &[Expr]) -> Result<Expr> {
    let with_sign = match function {
        Std::SAbs
        | Std::SSign
        | Std::SMin
        | Std::SMax
        | Std::SClamp
        | Std::FindSMsb
        | Std::Ldexp => signed,
        Std::UMin | Std::UMax | Std::UClamp | Std::FindUMsb => unsigned,
        _ => return math::call(f, function, arguments),
    };
    math::call(f, function, &Vec::from_iter(arguments.iter().map(|&value| with_sign(f, value))))
}

impl Invocation<'_, '_> {
    /// `result` is the type of the result's components.
    pub(crate) fn operation(&self, op: Op, result: ScalarType, arguments: &[Expr]) -> Result<Expr> {
        let f = self.f;
        match *arguments {
            [value] => self.unary(op, result, value),
            [left, right] => binary(f, op, left, right),
            [condition, if_true, if_false] if op == Op::Select => {
                Ok(f.select(condition, if_true, if_false))
            }
            [value, offset, count] if op == Op::BitFieldSExtract => {
                Ok(bits::extract(f, signed(f, value), [offset, count]))
            }
            [value, offset, count] if op == Op::BitFieldUExtract => {
                Ok(bits::extract(f, unsigned(f, value), [offset, count]))
            }
            [value, field, offset, count] if op == Op::BitFieldInsert => {
                Ok(bits::insert(f, value, field, [offset, count]))
            }
            _ => Err(unknown(op)),
        }
    }

    fn unary(&self, op: Op, result: ScalarType, value: Expr) -> Result<Expr> {
        let f = self.f;
        let intrinsic = |intrinsic| f.intrinsic(intrinsic, [value]);
        let derivative = |along| {
            self.require_derivatives();
            intrinsic(along)
        };
        let width = |axes: [Intrinsic; 2]| {
            let [across, down] = axes.map(|along| f.intrinsic(Intrinsic::Abs, [derivative(along)]));
            f.add(across, down)
        };
        let integer = || Expr::int(result, 0);
        Ok(match op {
            Op::SNegate | Op::FNegate => f.neg(value),
            Op::Not | Op::LogicalNot => f.not(value),
            Op::ConvertFToS => math::convert(f, value, scalar_of(f, signed(f, integer()))),
            Op::ConvertFToU => math::convert(f, value, scalar_of(f, unsigned(f, integer()))),
            Op::ConvertSToF | Op::SConvert => f.convert(signed(f, value), result),
            Op::ConvertUToF | Op::UConvert => f.convert(unsigned(f, value), result),
            Op::QuantizeToF16 => halves::quantize(f, value),
            Op::Bitcast => f.bitcast(value, result),
            Op::Transpose => intrinsic(Intrinsic::Transpose),
            Op::Any => intrinsic(Intrinsic::Any),
            Op::All => intrinsic(Intrinsic::All),
            Op::IsNan => intrinsic(Intrinsic::IsNan),
            Op::IsInf => intrinsic(Intrinsic::IsInf),
            Op::BitReverse => intrinsic(Intrinsic::ReverseBits),
            Op::BitCount => intrinsic(Intrinsic::CountBits),
            Op::DPdx | Op::DPdxCoarse => derivative(Intrinsic::DdxCoarse),
            Op::DPdy | Op::DPdyCoarse => derivative(Intrinsic::DdyCoarse),
            Op::DPdxFine => derivative(Intrinsic::DdxFine),
            Op::DPdyFine => derivative(Intrinsic::DdyFine),
            Op::Fwidth | Op::FwidthCoarse => width([Intrinsic::DdxCoarse, Intrinsic::DdyCoarse]),
            Op::FwidthFine => width([Intrinsic::DdxFine, Intrinsic::DdyFine]),
            Op::ImageSparseTexelsResident => f.convert(value, ScalarType::Bool),
            _ => return Err(unknown(op)),
        })
    }

    /// `OpSDot`, `OpUDot` or `OpSUDot`, of vectors or of four bytes in a word.
    pub(crate) fn integer_dot(&self, op: Op, result: ScalarType, operands: [Expr; 2]) -> Expr {
        let f = self.f;
        let is_packed = f.type_of(operands[0]).scalar_count() == 1;
        if is_packed && op != Op::SUDot && result.size() == 4 {
            let fields = if op == Op::SDot { SIGNED_BYTES } else { BYTES };
            return bits::packed_dot(
                f,
                operands.map(|word| unsigned(f, word)),
                fields,
                self.cx.model,
            );
        }
        let widened = |value, is_signed| {
            let vector = match (is_packed, is_signed) {
                (true, _) => bits::unpack(f, value, if is_signed { SIGNED_BYTES } else { BYTES }),
                (false, true) => signed(f, value),
                (false, false) => unsigned(f, value),
            };
            f.convert(vector, result)
        };
        f.intrinsic(
            Intrinsic::Dot,
            [widened(operands[0], op != Op::UDot), widened(operands[1], op == Op::SDot)],
        )
    }
}

fn unknown(op: Op) -> crate::Error {
    unsupported(format_args!("the instruction Op{op:?}"))
}

fn binary(f: &Body<'_>, op: Op, left: Expr, right: Expr) -> Result<Expr> {
    let as_signed = || [left, right].map(|value| signed(f, value));
    let as_unsigned = || [left, right].map(|value| unsigned(f, value));
    let alike = |op| match scalar_of(f, left).is_signed() {
        true => f.binary(op, left, signed(f, right)),
        false => f.binary(op, left, unsigned(f, right)),
    };
    let divided = |op, [left, right]: [Expr; 2]| f.binary(op, left, math::divisor(f, left, right));
    let compare = |op, [left, right]: [Expr; 2]| f.compare(op, left, right);
    let ordered = |op| f.compare(op, left, right);
    let differs = || f.binary(Binary::Or, ordered(Compare::Lt), ordered(Compare::Gt));
    Ok(match op {
        Op::IAdd | Op::FAdd => alike(Binary::Add),
        Op::ISub | Op::FSub => alike(Binary::Sub),
        Op::IMul | Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => alike(Binary::Mul),
        Op::FDiv => f.div(left, right),
        Op::SDiv => divided(Binary::Div, as_signed()),
        Op::UDiv => divided(Binary::Div, as_unsigned()),
        Op::SRem => divided(Binary::Rem, as_signed()),
        Op::UMod => divided(Binary::Rem, as_unsigned()),
        // The result has the divisor's sign.
        Op::SMod => {
            let (remainder, divisor) = (divided(Binary::Rem, as_signed()), signed(f, right));
            let is_opposed = f.compare(Compare::Lt, f.binary(Binary::Xor, remainder, divisor), 0);
            let is_off = f.binary(Binary::And, is_opposed, f.compare(Compare::Ne, remainder, 0));
            f.select(is_off, f.add(remainder, divisor), remainder)
        }
        Op::FRem => math::remainder(f, left, right, Std::Trunc)?,
        Op::FMod => math::remainder(f, left, right, Std::Floor)?,
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
            math::product(f, left, right)
        }
        Op::OuterProduct => math::outer_product(f, left, right),
        Op::Dot => f.intrinsic(Intrinsic::Dot, [left, right]),
        Op::BitwiseAnd | Op::LogicalAnd => alike(Binary::And),
        Op::BitwiseOr | Op::LogicalOr => alike(Binary::Or),
        Op::BitwiseXor => alike(Binary::Xor),
        Op::ShiftLeftLogical => f.binary(Binary::Shl, left, right),
        Op::ShiftRightLogical => f.binary(Binary::Shr, unsigned(f, left), right),
        Op::ShiftRightArithmetic => f.binary(Binary::Shr, signed(f, left), right),
        Op::IEqual | Op::LogicalEqual | Op::FOrdEqual => compare(Compare::Eq, as_unsigned()),
        Op::INotEqual | Op::LogicalNotEqual | Op::FUnordNotEqual => {
            compare(Compare::Ne, as_unsigned())
        }
        Op::SLessThan | Op::FOrdLessThan => compare(Compare::Lt, as_signed()),
        Op::SLessThanEqual | Op::FOrdLessThanEqual => compare(Compare::Le, as_signed()),
        Op::SGreaterThan | Op::FOrdGreaterThan => compare(Compare::Gt, as_signed()),
        Op::SGreaterThanEqual | Op::FOrdGreaterThanEqual => compare(Compare::Ge, as_signed()),
        Op::ULessThan => compare(Compare::Lt, as_unsigned()),
        Op::ULessThanEqual => compare(Compare::Le, as_unsigned()),
        Op::UGreaterThan => compare(Compare::Gt, as_unsigned()),
        Op::UGreaterThanEqual => compare(Compare::Ge, as_unsigned()),
        Op::FOrdNotEqual => differs(),
        Op::FUnordEqual => f.not(differs()),
        Op::FUnordLessThan => f.not(ordered(Compare::Ge)),
        Op::FUnordLessThanEqual => f.not(ordered(Compare::Gt)),
        Op::FUnordGreaterThan => f.not(ordered(Compare::Le)),
        Op::FUnordGreaterThanEqual => f.not(ordered(Compare::Lt)),
        Op::IAddCarry | Op::ISubBorrow => {
            let [left, right] = as_unsigned();
            let (result, wrapped) = match op {
                Op::IAddCarry => (f.add(left, right), f.compare(Compare::Gt, left, f.not(right))),
                _ => (f.sub(left, right), f.compare(Compare::Lt, left, right)),
            };
            pair(f, [result, f.convert(wrapped, scalar_of(f, left))])?
        }
        Op::UMulExtended | Op::SMulExtended => {
            let [left, right] = as_unsigned();
            let mut high = high_product(f, left, right);
            if op == Op::SMulExtended {
                for (sign, other) in [(left, right), (right, left)] {
                    let is_negative = f.compare(Compare::Lt, signed(f, sign), 0);
                    high = f.select(is_negative, f.sub(high, other), high);
                }
            }
            pair(f, [f.mul(left, right), high])?
        }
        _ => return Err(unknown(op)),
    })
}

/// The upper half of a product, from the halves of its factors: a wider type may not exist.
fn high_product(f: &Body<'_>, left: Expr, right: Expr) -> Expr {
    let scalar = scalar_of(f, left);
    let half = bits::width(scalar) / 2;
    let low = |value| f.binary(Binary::And, value, Expr::int(scalar, (1 << half) - 1));
    let high = |value| f.binary(Binary::Shr, value, half);
    let middle = f.add(f.mul(high(left), low(right)), high(f.mul(low(left), low(right))));
    let other = f.add(f.mul(low(left), high(right)), low(middle));
    f.add(f.add(f.mul(high(left), high(right)), high(middle)), high(other))
}
