//! Finds the input that each `EvaluateAttribute…` and `GetAttributeAtVertex` means.
//!
//! HLSL passes them a value, but DXIL's operations name an element. So the builder writes the call
//! without an element, and with the value's bits in place of the row. Once variables are promoted,
//! that value is a `loadInput`, or a choice among several.

use crate::ir::ops::DxOp;
use crate::ir::{CastOp, FunctionId, InstructionId, Module, Op, Position, Predicate, Value};
use crate::{Error, Result};

/// The selects that one value may have gone through: enough to index a matrix.
const MOST_CHOICES: u32 = 64;
/// The callee and the opcode come before the element, the row and the column.
const COMPONENT: std::ops::Range<usize> = 2..5;

/// Returns whether there were any.
pub(crate) fn trace_evaluated_inputs(module: &mut Module, function: FunctionId) -> Result<bool> {
    let open = Vec::from_iter(module.body(function).filter_map(|id| {
        let call = module.dx_call(id).filter(|call| call.op.evaluates_attribute())?;
        let &[element, value, ..] = call.arguments else { return None };
        module.is_undef(element).then_some((id, value))
    }));
    for &(call, value) in &open {
        let traced =
            evaluation_of(module, call, value, &mut { MOST_CHOICES }).ok_or_else(|| {
                let error =
                    Error::invalid("only a value taken directly from an input can be evaluated")
                        .with_help("evaluate the input first, and compute with the result");
                module.locate(error, module[call].source)
            })?;
        module.replace(call, traced);
    }
    if !open.is_empty() {
        module.resolve_aliases(function);
    }
    Ok(!open.is_empty())
}

/// A copy of `call` that evaluates the input behind `value`.
fn evaluation_of(
    module: &mut Module,
    call: InstructionId,
    value: Value,
    choices_left: &mut u32,
) -> Option<Value> {
    let source = without_widening(module, value)?;
    let (here, ty) = (Position::Before(call), module[call].ty);
    if let (Op::Select, &[condition, if_true, if_false]) =
        (module[source].op, module.operands(source))
    {
        *choices_left = choices_left.checked_sub(1)?;
        let if_true = evaluation_of(module, call, if_true, choices_left)?;
        let if_false = evaluation_of(module, call, if_false, choices_left)?;
        let select = module.emit(here, Op::Select, ty, [condition, if_true, if_false]);
        return Some(Value::Instruction(select));
    }
    module.dx_call(source).filter(|load| load.op == DxOp::LoadInput && module[source].ty == ty)?;
    let mut operands = module.operands(call).to_vec();
    operands.get_mut(COMPONENT)?.copy_from_slice(module.operands(source).get(COMPONENT)?);
    Some(Value::Instruction(module.emit(here, module[call].op, ty, operands)))
}

/// Looks through what makes 32 bits of a value, and a `bool` of an input.
fn without_widening(module: &Module, mut value: Value) -> Option<InstructionId> {
    loop {
        let id = value.as_instruction()?;
        value = match (module[id].op, module.operands(id)) {
            (Op::Cast(CastOp::Bitcast | CastOp::FpExt | CastOp::ZExt | CastOp::SExt), &[inner]) => {
                inner
            }
            (Op::Compare { predicate: Predicate::Ne, .. }, &[inner, zero])
                if module.integer(zero) == Some(0) =>
            {
                inner
            }
            _ => return Some(id),
        };
    }
}
