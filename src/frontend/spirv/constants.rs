//! Constants, and the operations on specialization constants. Lengths of arrays and sizes of
//! workgroups depend on them, so they are evaluated before there is a builder.

use std::ops::Range;
use std::rc::Rc;

use spirv::{Decoration, Op};

use super::declarations::Declarations;
use super::instruction::{Id, Instruction, not_a};
use crate::builder::high::{Body, Expr};
use crate::frontend::vulkan::{Specialized, bits, scalars, specialized, unsupported};
use crate::info::{DataType, ScalarType};
use crate::support::limits::vulkan::CONSTANT_SCALARS;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Constant {
    ty: DataType,
    /// In order, or `None` if all are zero. An integer is kept without its sign extended, and a
    /// float of any width as the bits of an `f64`.
    scalars: Option<Rc<[u64]>>,
}

impl Constant {
    pub(super) fn value(&self, f: &Body<'_>) -> Expr {
        let literal = |scalar: ScalarType, bits: u64| match scalar.is_float() {
            true => Expr::float(scalar, f64::from_bits(bits)),
            false if scalar.is_signed() => Expr::int(scalar, extended(bits, scalar)),
            false => Expr::int(scalar, bits.cast_signed()),
        };
        match (&self.ty, &self.scalars) {
            (DataType::Scalar(scalar), _) => literal(*scalar, self.at(0)),
            (ty, None) => f.zero(ty),
            (ty, Some(all)) => {
                let parts = scalars(ty).into_iter().zip(all.iter());
                f.construct(ty, Vec::from_iter(parts.map(|(scalar, &bits)| literal(scalar, bits))))
            }
        }
    }

    /// A scalar stands for each component.
    pub(super) fn at(&self, index: usize) -> u64 {
        self.scalars.as_ref().and_then(|all| all.get(index).or(all.last()).copied()).unwrap_or(0)
    }

    fn all(&self) -> impl Iterator<Item = u64> {
        (0..self.ty.scalar_count() as usize).map(|index| self.at(index))
    }

    fn scalar(&self) -> ScalarType {
        self.ty.scalar().unwrap_or(ScalarType::U64)
    }

    /// The scalars of the part that these indices lead to.
    fn part(&self, indices: &[u32]) -> Result<Range<usize>> {
        let (mut ty, mut first) = (self.ty.clone(), 0);
        for &index in indices {
            let (part, before) = crate::frontend::vulkan::constant_part(&ty, index)
                .ok_or_else(|| Error::invalid(format!("{ty} has no part {index}")))?;
            (ty, first) = (part, first + before);
        }
        Ok(first..first + ty.scalar_count() as usize)
    }
}

fn unused_bits(scalar: ScalarType) -> u32 {
    u64::BITS - if scalar == ScalarType::Bool { 1 } else { bits::width(scalar) }
}

fn extended(bits: u64, scalar: ScalarType) -> i64 {
    bits.cast_signed() << unused_bits(scalar) >> unused_bits(scalar)
}

fn from_half(bits: u32) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 0x1F, f64::from(bits & 0x3FF));
    let magnitude = match exponent {
        0x1F if fraction == 0.0 => f64::INFINITY,
        0x1F => f64::NAN,
        0 => libm::ldexp(fraction, -24),
        _ => libm::ldexp(fraction + 1024.0, exponent.cast_signed() - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

impl Declarations<'_> {
    pub(super) fn constant(&self, id: Id) -> Result<&Constant> {
        self.constants.get(&id).ok_or_else(|| not_a("a value", id))?.as_ref().map_err(Clone::clone)
    }

    pub(super) fn integer(&self, id: Id) -> Result<u32> {
        u32::try_from(self.constant(id)?.at(0)).map_err(|_| not_a("a small integer", id))
    }

    pub(super) fn declared_constant(&self, instruction: Instruction<'_>) -> Result<Constant> {
        let [ty, id] = instruction.array()?;
        let ty = self.data(ty)?.clone();
        if matches!(instruction.op, Op::ConstantNull | Op::Undef) {
            return Ok(Constant { ty, scalars: None });
        }
        let count = ty.scalar_count() as usize;
        self.constant_scalars.set(CONSTANT_SCALARS.check(self.constant_scalars.get() + count)?);
        let scalar = ty.scalar().unwrap_or(ScalarType::U64);
        let mut all = match (instruction.op, instruction.rest(2)) {
            (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, _)
                if self.given(id).is_some() =>
            {
                vec![match specialized(self.given(id).unwrap_or(0.0), scalar)? {
                    Specialized::Integer(number) => number.cast_unsigned(),
                    Specialized::Float(number) => number.to_bits(),
                }]
            }
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => vec![1],
            (Op::ConstantFalse | Op::SpecConstantFalse, _) => vec![0],
            (Op::Constant | Op::SpecConstant, &[word]) => vec![match scalar {
                ScalarType::F16 => from_half(word).to_bits(),
                ScalarType::F32 => f64::from(f32::from_bits(word)).to_bits(),
                _ => word.into(),
            }],
            (Op::Constant | Op::SpecConstant, &[low, high]) => {
                vec![u64::from(high) << 32 | u64::from(low)]
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, parts) => {
                let parts =
                    parts.iter().map(|&part| self.constant(part)).collect::<Result<Vec<_>>>()?;
                parts.into_iter().flat_map(Constant::all).take(count + 1).collect()
            }
            (
                Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT,
                &[part],
            ) => Vec::from_iter(self.constant(part)?.all().take(count))
                .into_iter()
                .cycle()
                .take(count)
                .collect(),
            (Op::SpecConstantOp, [_, operands @ ..]) => {
                self.evaluate(instruction.named(2, Op::from_u32)?, operands, count)?
            }
            (op, _) => return Err(unsupported(format_args!("the instruction Op{op:?}"))),
        };
        if all.len() != count {
            return Err(instruction.malformed("its parts do not fit its type"));
        }
        if ty.scalar().is_some_and(|scalar| !scalar.is_float()) {
            all.iter_mut().for_each(|bits| *bits &= u64::MAX >> unused_bits(scalar));
        }
        Ok(Constant { ty, scalars: Some(all.into()) })
    }

    /// The value that the options give a specialization constant.
    fn given(&self, id: Id) -> Option<f64> {
        self.module.decoration(id, None, Decoration::SpecId)?;
        let mut constants = self.options.constants.iter();
        constants.rfind(|(key, _)| self.module.is_constant_named(id, key)).map(|(_, value)| *value)
    }

    fn evaluate(&self, op: Op, operands: &[u32], count: usize) -> Result<Vec<u64>> {
        let constant = |id| self.constant(id);
        match (op, operands) {
            (Op::CompositeExtract, &[whole, ref indices @ ..]) => {
                let whole = constant(whole)?;
                Ok(whole.part(indices)?.take(count + 1).map(|index| whole.at(index)).collect())
            }
            (Op::CompositeInsert, &[part, whole, ref indices @ ..]) => {
                let (part, whole) = (constant(part)?, constant(whole)?);
                let range = whole.part(indices)?;
                let at = |index| {
                    if range.contains(&index) {
                        part.at(index - range.start)
                    } else {
                        whole.at(index)
                    }
                };
                Ok((0..count).map(at).collect())
            }
            (Op::VectorShuffle, &[first, second, ref positions @ ..]) => {
                let both = Vec::from_iter(
                    constant(first)?.all().take(4).chain(constant(second)?.all().take(4)),
                );
                Ok(positions
                    .iter()
                    .map(|&at| both.get(at as usize).copied().unwrap_or(0))
                    .collect())
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                let [condition, if_true, if_false] =
                    [constant(condition)?, constant(if_true)?, constant(if_false)?];
                Ok((0..count)
                    .map(|at| if condition.at(at) != 0 { if_true } else { if_false }.at(at))
                    .collect())
            }
            (_, &[first] | &[first, _]) => {
                let (left, right) = (constant(first)?, constant(operands[operands.len() - 1])?);
                let each =
                    (0..count).map(|at| arithmetic(op, [left.at(at), right.at(at)], left.scalar()));
                each.collect::<Option<_>>().ok_or_else(|| {
                    unsupported(format_args!("Op{op:?} on specialization constants"))
                })
            }
            _ => Err(unsupported(format_args!("Op{op:?} on specialization constants"))),
        }
    }
}

/// `scalar` is the type of the operands. The caller cuts the result to its own width.
fn arithmetic(op: Op, [a, b]: [u64; 2], scalar: ScalarType) -> Option<u64> {
    let [x, y] = [a, b].map(|bits| extended(bits, scalar));
    let count = b % u64::from(u64::BITS - unused_bits(scalar));
    let remainder = x.checked_rem(y).unwrap_or(0);
    Some(match op {
        // The builder rounds a float to its type.
        Op::UConvert | Op::FConvert => a,
        Op::SConvert => x.cast_unsigned(),
        Op::SNegate => a.wrapping_neg(),
        Op::Not | Op::LogicalNot => !a,
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a / b.max(1),
        Op::UMod => a % b.max(1),
        Op::SDiv => x.checked_div(y).unwrap_or(x).cast_unsigned(),
        Op::SMod if remainder != 0 && (remainder < 0) != (y < 0) => (remainder + y).cast_unsigned(),
        Op::SRem | Op::SMod => remainder.cast_unsigned(),
        Op::ShiftLeftLogical => a << count,
        Op::ShiftRightLogical => a >> count,
        Op::ShiftRightArithmetic => (x >> count).cast_unsigned(),
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (x < y).into(),
        Op::SLessThanEqual => (x <= y).into(),
        Op::SGreaterThan => (x > y).into(),
        Op::SGreaterThanEqual => (x >= y).into(),
        _ => return None,
    })
}
