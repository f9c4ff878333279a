//! Constant folding.
//!
//! It computes what the GPU would. Where that depends on the GPU or on the shader's mode, as with
//! subnormal numbers and a float that is too large for an integer, the instruction stays.

use super::constant_fold_calls::fold_call;
use super::constant_fold_vectors::{fold_components, fold_reduction, is_componentwise};
use crate::info::names::BREAK_MARKER;
use crate::ir::{
    BinaryOp, BlockId, CastOp, ConstantKind, FloatFormat, InstructionId, Module, Op, Predicate,
    Type, TypeId, Value, with_canonical_nan,
};
use crate::passes::edit::{all_ones, sign_extended};
use crate::support::code::Coded;

/// Whether what a GPU computes only to within a tolerance, such as `sin`, may fold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Accuracy {
    /// For code that is, or may yet become, `precise`.
    Exact,
    Approximate,
}

impl Accuracy {
    /// Once the pass `precise` has run.
    pub(crate) fn of(module: &Module, instruction: InstructionId) -> Self {
        let is_precise = module.has_notes(instruction) && module.is_precise_call(instruction);
        if is_precise { Self::Exact } else { Self::Approximate }
    }
}

pub(super) fn is_computed(value: &Value) -> bool {
    matches!(value, Value::Instruction(_) | Value::Argument(_))
}

/// A quick test that rules out most of what [`fold`] would leave as it is.
#[inline]
pub(crate) fn may_fold(
    module: &Module,
    op: Op,
    ty: TypeId,
    mut operands: impl Iterator<Item = Value>,
) -> bool {
    match op {
        Op::Select | Op::GetElementPtr { .. } => true,
        Op::Binary { .. } if module.integer_width(ty).is_some() => true,
        _ => !operands.any(|operand| is_computed(&operand)) || is_componentwise(module, op, ty),
    }
}

/// What an instruction would return, if that is a constant or one of its operands.
///
/// No identity of floating-point arithmetic is used, so `precise` code keeps its results.
pub(crate) fn fold(
    module: &mut Module,
    op: Op,
    ty: TypeId,
    operands: &[Value],
    accuracy: Accuracy,
) -> Option<Value> {
    if is_componentwise(module, op, ty)
        && let Some(vector) = fold_components(module, op, ty, operands, accuracy)
    {
        return Some(vector);
    }
    match (op, operands) {
        (Op::Select, &[condition, if_true, if_false]) => match module.integer(condition) {
            Some(bit) => Some(if bit == 0 { if_false } else { if_true }),
            None => (if_true == if_false).then_some(if_true),
        },
        _ if !operands.iter().any(is_computed) => {
            fold_constants(module, op, ty, operands, accuracy)
        }
        (Op::Binary { op, .. }, &[left, right]) => integer_identity(module, op, ty, left, right),
        _ => None,
    }
}

/// The cases in which one constant operand decides, as in `x & 0` and `x + 0`.
fn integer_identity(
    module: &mut Module,
    op: BinaryOp,
    ty: TypeId,
    left: Value,
    right: Value,
) -> Option<Value> {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let ones = all_ones(module.integer_width(ty)?);
    let (value, constant) = match module.integer(right) {
        Some(constant) => (left, constant),
        None if matches!(op, Add | Mul | And | Or | Xor) => (right, module.integer(left)?),
        None => return None,
    };
    let result = match (op, constant) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) => {
            return Some(value);
        }
        (And, _) if constant == ones => return Some(value),
        (Mul | And, 0) | (URem | SRem, 1) => 0,
        (Or, _) if constant == ones => ones,
        // The validator refuses a constant zero divisor, even in code that never runs.
        (UDiv | SDiv | URem | SRem, 0) => ones,
        _ => return None,
    };
    Some(module.intern_constant(ty, ConstantKind::Integer(result)))
}

fn fold_constants(
    module: &mut Module,
    op: Op,
    ty: TypeId,
    operands: &[Value],
    accuracy: Accuracy,
) -> Option<Value> {
    let kind = match (op, operands) {
        (Op::Binary { op, .. }, &[left, right]) => match module.integer_width(ty) {
            Some(width) => {
                let (left, right) = (module.integer(left)?, module.integer(right)?);
                ConstantKind::Integer(integer_binary(op, left, right, width))
            }
            None => {
                let (left, right) = (normal_float(module, left)?, normal_float(module, right)?);
                float_result(module, ty, float_binary(op, left, right)?)?
            }
        },
        (Op::Compare { predicate, .. }, &[left, right]) => {
            ConstantKind::Integer(compare(module, predicate, left, right)?.into())
        }
        (Op::Cast(cast), &[value]) => convert(module, cast, value, ty)?,
        (Op::ExtractValue { indices }, &[aggregate]) => {
            let mut indices = Vec::from(&module[indices]).into_iter();
            return indices
                .try_fold(aggregate, |outer, index| constant_member(module, outer, index));
        }
        (Op::ExtractElement, &[vector, index]) => {
            return constant_member(module, vector, module.integer(index)?);
        }
        (Op::GetElementPtr { .. }, [Value::Global(_), ..])
            if index_out_of_bounds(module, operands).is_none() =>
        {
            ConstantKind::Expression { op, operands: module.add_list(operands.iter().copied()) }
        }
        (Op::Load(access), &[pointer]) if access.is_plain() => return load(module, pointer),
        (Op::Call { .. }, _) => fold_call(module, ty, operands, accuracy)
            .or_else(|| fold_reduction(module, operands))?,
        _ => return None,
    };
    Some(module.intern_constant(ty, kind))
}

/// The one block that a branch or a switch with these operands can go to.
pub(crate) fn taken_target(module: &Module, op: Op, operands: &[Value]) -> Option<BlockId> {
    match (op, operands, &module[op.successors()]) {
        (_, _, &[only]) => Some(only),
        (Op::Branch { .. }, &[condition], &[if_true, if_false]) => {
            Some(if module.integer(condition)? == 0 { if_false } else { if_true })
        }
        (Op::Switch { .. }, [selector, cases @ ..], [default, targets @ ..]) => {
            let selector = module.integer(*selector)?;
            let case = cases.iter().position(|&case| module.integer(case) == Some(selector));
            Some(*case.and_then(|case| targets.get(case)).unwrap_or(default))
        }
        _ => None,
    }
}

/// The position of an operand of `getelementptr` that is a constant past the end of its array.
pub(crate) fn index_out_of_bounds(module: &Module, operands: &[Value]) -> Option<usize> {
    let mut ty = module.pointee(module.type_of(*operands.first()?)?)?;
    for (position, &index) in operands.iter().enumerate().skip(2) {
        let index = module.integer(index).unwrap_or(0);
        // An unbounded array of resources has the length 0.
        if matches!(module[ty], Type::Array { length, .. } if (1..=index).contains(&length)) {
            return Some(position);
        }
        ty = module.member_type(ty, index)?;
    }
    None
}

/// Dividing by zero gives all ones, as in Direct3D, and a shift takes its count modulo the width.
pub(crate) fn integer_binary(op: BinaryOp, left: u64, right: u64, width: u32) -> u64 {
    let (signed_left, signed_right) = (sign_extended(left, width), sign_extended(right, width));
    let count = right % u64::from(width);
    let result = match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem if right == 0 => u64::MAX,
        BinaryOp::UDiv => left / right,
        BinaryOp::URem => left % right,
        BinaryOp::SDiv => signed_left.wrapping_div(signed_right).cast_unsigned(),
        BinaryOp::SRem => signed_left.wrapping_rem(signed_right).cast_unsigned(),
        BinaryOp::Shl => left << count,
        BinaryOp::LShr => left >> count,
        BinaryOp::AShr => (signed_left >> count).cast_unsigned(),
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
    };
    result & all_ones(width)
}

/// A double has over twice a float's digits, so rounding this again gives the float's own result.
fn float_binary(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Sub => Some(left - right),
        BinaryOp::Mul => Some(left * right),
        BinaryOp::SDiv => Some(left / right),
        BinaryOp::SRem => Some(left % right),
        _ => None,
    }
}

fn is_subnormal(format: FloatFormat, value: f64) -> bool {
    value != 0.0 && value.abs() < format.least_normal()
}

/// A floating-point constant, unless the GPU may take it for zero.
pub(crate) fn normal_float(module: &Module, value: Value) -> Option<f64> {
    let format = FloatFormat::of(module[module.type_of(value)?])?;
    module.float(value).filter(|&number| !is_subnormal(format, number))
}

/// The result rounded to `ty`, unless the GPU may flush it to zero.
pub(crate) fn float_result(module: &Module, ty: TypeId, result: f64) -> Option<ConstantKind> {
    let format = FloatFormat::of(module[ty]).filter(|&format| !is_subnormal(format, result))?;
    Some(ConstantKind::Float(format.encode(with_canonical_nan(result))))
}

/// A new factor or term, unless it is too large or too small for `ty`.
pub(crate) fn float_constant(module: &mut Module, ty: TypeId, number: f64) -> Option<Value> {
    let format = FloatFormat::of(module[ty])?;
    let kind = float_result(module, ty, number)
        .filter(|_| format.decode(format.encode(number)).is_finite())?;
    Some(module.intern_constant(ty, kind))
}

fn compare(module: &Module, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
    let Some(width) = module.integer_width(module.type_of(left)?) else {
        let outcome = match normal_float(module, left)?.partial_cmp(&normal_float(module, right)?) {
            Some(std::cmp::Ordering::Equal) => Predicate::FOeq,
            Some(std::cmp::Ordering::Greater) => Predicate::FOgt,
            Some(std::cmp::Ordering::Less) => Predicate::FOlt,
            None => Predicate::FUno,
        };
        return Some(accepts(predicate, outcome));
    };
    compare_integers(predicate, module.integer(left)?, module.integer(right)?, width)
}

/// The code of a floating-point predicate has a bit for each outcome that it accepts.
pub(super) fn accepts(predicate: Predicate, outcome: Predicate) -> bool {
    predicate.to_code() & outcome.to_code() != 0
}

pub(crate) fn compare_integers(
    predicate: Predicate,
    left: u64,
    right: u64,
    width: u32,
) -> Option<bool> {
    let signed = sign_extended(left, width).cmp(&sign_extended(right, width));
    Some(match predicate {
        Predicate::Eq => left == right,
        Predicate::Ne => left != right,
        Predicate::Ugt => left > right,
        Predicate::Uge => left >= right,
        Predicate::Ult => left < right,
        Predicate::Ule => left <= right,
        Predicate::Sgt => signed.is_gt(),
        Predicate::Sge => signed.is_ge(),
        Predicate::Slt => signed.is_lt(),
        Predicate::Sle => signed.is_le(),
        _ => return None,
    })
}

fn convert(module: &Module, cast: CastOp, value: Value, ty: TypeId) -> Option<ConstantKind> {
    let signed = || {
        let width = module.integer_width(module.type_of(value)?)?;
        Some(sign_extended(module.integer(value)?, width))
    };
    let integer = |result| module.integer_width(ty).map(|_| ConstantKind::Integer(result));
    match cast {
        CastOp::Trunc | CastOp::ZExt => integer(module.integer(value)?),
        CastOp::SExt => integer(signed()?.cast_unsigned()),
        CastOp::UiToFp => {
            float_result(module, ty, rounded(module.integer(value)?.into(), module[ty]))
        }
        CastOp::SiToFp => float_result(module, ty, rounded(signed()?.into(), module[ty])),
        CastOp::FpToUi | CastOp::FpToSi => {
            let width = module.integer_width(ty)?;
            let whole = truncated(module.float(value)?)?;
            let bits = whole.cast_unsigned() & all_ones(width);
            let fits = match cast {
                CastOp::FpToUi => u64::try_from(whole) == Ok(bits),
                _ => sign_extended(bits, width) == whole,
            };
            fits.then_some(ConstantKind::Integer(bits))
        }
        CastOp::FpTrunc | CastOp::FpExt => float_result(module, ty, normal_float(module, value)?),
        CastOp::Bitcast => match module.constant(value)? {
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => {
                FloatFormat::of(module[ty]).map(|_| ConstantKind::Float(bits)).or(integer(bits))
            }
            _ => None,
        },
        CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast => None,
    }
}

/// A float is not made by way of a double, which would round twice. A half overflows before that.
fn rounded(value: i128, ty: Type) -> f64 {
    if ty == Type::Float { f64::from(value as f32) } else { value as f64 }
}

#[expect(clippy::cast_possible_truncation, reason = "the range is checked")]
fn truncated(value: f64) -> Option<i64> {
    (value.abs() < -(i64::MIN as f64)).then_some(value as i64)
}

/// One field or element of a constant.
pub(crate) fn constant_member(module: &mut Module, aggregate: Value, index: u64) -> Option<Value> {
    let (kind, outer) = (module.constant(aggregate)?, module.type_of(aggregate)?);
    let ty =
        module.member_type(outer, index).filter(|_| Some(index) < module.member_count(outer))?;
    let position = usize::try_from(index).ok()?;
    let kind = match kind {
        ConstantKind::Undef | ConstantKind::Null => kind,
        ConstantKind::Data(elements) => match *module[elements].get(position)? {
            bits if module[ty].is_floating_point() => ConstantKind::Float(bits),
            bits => ConstantKind::Integer(bits),
        },
        ConstantKind::Aggregate(members) => match *module[members].get(position)? {
            Value::Constant(member) if module[member].is_scalar() => module[member].kind,
            member => return Some(member),
        },
        _ => return None,
    };
    Some(module.intern_constant(ty, kind))
}

fn load(module: &mut Module, pointer: Value) -> Option<Value> {
    let (base, indices) = match module.operation(pointer) {
        Some((Op::GetElementPtr { .. }, [base, first, indices @ ..])) => {
            (module.integer(*first) == Some(0)).then(|| (*base, indices.to_vec()))?
        }
        _ => (pointer, Vec::new()),
    };
    let Value::Global(global) = base else { return None };
    let global = module[global];
    let is_known = global.is_constant && &module[global.symbol.name] != BREAK_MARKER.as_bytes();
    let mut value = global.initializer.filter(|_| is_known)?;
    for index in indices {
        value = constant_member(module, value, module.integer(index)?)?;
    }
    // The validator refuses arithmetic on `undef`.
    let scalar = module[value.as_constant()?];
    let is_number = matches!(scalar.kind, ConstantKind::Integer(_) | ConstantKind::Float(_));
    is_number.then(|| module.intern_constant(scalar.ty, scalar.kind))
}
