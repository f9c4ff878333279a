//! What is known of an integer from the few instructions before it. It removes masks and clamps,
//! such as those that keep an index inside its array, where they cannot matter.

use super::edit::all_ones;
use crate::dxop::DxOp;
use crate::ir::{BinaryOp, CastOp, Module, Op, Value};

/// How many instructions back to look.
const DEPTH: u32 = 4;

/// Of the value as an unsigned number.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) maximum: u64,
    /// The bits that may be set.
    pub(super) bits: u64,
}

impl Bounds {
    /// `width` is that of the value's type.
    pub(super) fn of(module: &Module, value: Value, width: u32) -> Self {
        Self::looking_back(module, value, width, DEPTH)
    }

    fn up_to(maximum: u64) -> Self {
        Self { maximum, bits: u64::MAX.checked_shr(maximum.leading_zeros()).unwrap_or(0) }
    }

    fn within(bits: u64) -> Self {
        Self { maximum: bits, bits }
    }

    fn looking_back(module: &Module, value: Value, width: u32, depth: u32) -> Self {
        if let Some(constant) = module.integer(value) {
            return Self::within(constant);
        }
        let known =
            depth.checked_sub(1).and_then(|depth| Self::derived(module, value, width, depth));
        let fits = |bounds: &Self| bounds.maximum <= all_ones(width);
        known.filter(fits).unwrap_or(Self::within(all_ones(width)))
    }

    /// It may exceed the width, in which case the value may have wrapped.
    fn derived(module: &Module, value: Value, width: u32, depth: u32) -> Option<Self> {
        let of = |operand| Self::looking_back(module, operand, width, depth);
        Some(match module.operation(value)? {
            (Op::Binary { op, .. }, &[left, right]) => {
                let constant = module.integer(right);
                let count = constant.filter(|&count| count < width.into());
                match op {
                    BinaryOp::And => {
                        let (left, right) = (of(left), of(right));
                        let bits = left.bits & right.bits;
                        Self { maximum: left.maximum.min(right.maximum).min(bits), bits }
                    }
                    BinaryOp::Or | BinaryOp::Xor => Self::within(of(left).bits | of(right).bits),
                    BinaryOp::Add => Self::up_to(of(left).maximum.checked_add(of(right).maximum)?),
                    BinaryOp::Mul => Self::up_to(of(left).maximum.checked_mul(of(right).maximum)?),
                    BinaryOp::UDiv => Self::up_to(of(left).maximum.checked_div(constant?)?),
                    BinaryOp::URem => Self::up_to(constant?.checked_sub(1)?),
                    BinaryOp::Shl => Self::within(of(left).bits << count? & all_ones(width)),
                    BinaryOp::LShr => {
                        let (count, left) = (count?, of(left));
                        Self { maximum: left.maximum >> count, bits: left.bits >> count }
                    }
                    _ => return None,
                }
            }
            (Op::Cast(CastOp::ZExt), &[narrow]) => {
                let width = module.integer_width(module.type_of(narrow)?)?;
                Self::looking_back(module, narrow, width, depth)
            }
            (Op::Select, &[_, first, second]) => {
                let (first, second) = (of(first), of(second));
                Self { maximum: first.maximum.max(second.maximum), bits: first.bits | second.bits }
            }
            _ => match module.dx_call_of(value).map(|call| (call.op, call.arguments))? {
                (DxOp::UMin, &[left, right]) => {
                    Self::up_to(of(left).maximum.min(of(right).maximum))
                }
                (DxOp::Countbits, _) => Self::up_to(64),
                (DxOp::LegacyF32ToF16, _) => Self::within(0xFFFF),
                _ => return None,
            },
        })
    }
}
