//! Replaces casts of a vector to one wide integer, which DXIL does not have.
//!
//! DXC's optimiser leaves them in libraries that keep vectors whole: it truncates a component by
//! such a cast, a shift and a `trunc`.

use crate::ir::{
    BinaryOp, CastOp, FastSet, FunctionId, InstructionId, MathFlags, Module, Op, Position, Type,
    Value,
};

pub(super) fn expand(module: &mut Module, function: FunctionId) {
    for id in Vec::from_iter(module.body(function)).into_iter().rev() {
        if let Some(bits) = expanded(module, id) {
            module.replace(id, bits);
        }
    }
    module.resolve_aliases(function);
}

/// For vectors of minimum precision DXC counts 32 bits a component, and so writes casts that LLVM
/// does not have. This drops them, and returns their functions, which can then not be linked.
pub(super) fn drop_malformed(module: &mut Module) -> FastSet<FunctionId> {
    let is_malformed = |module: &Module, id: InstructionId| {
        let (Op::Cast(CastOp::Bitcast), &[vector]) = (module[id].op, module.operands(id)) else {
            return false;
        };
        let Some(Type::Vector { element, length }) = module.type_of(vector).map(|ty| module[ty])
        else {
            return false;
        };
        matches!(module[element], Type::Half | Type::Integer(16))
            && module[module[id].ty] == Type::Integer(length.saturating_mul(32))
    };
    let mut functions = FastSet::default();
    for function in module.functions.ids() {
        for id in Vec::from_iter(module.body(function).filter(|&id| is_malformed(module, id))) {
            let undef = module.undef(module[id].ty);
            module.replace(id, undef);
            functions.insert(function);
        }
        if functions.contains(&function) {
            module.resolve_aliases(function);
        }
    }
    functions
}

fn expanded(module: &mut Module, id: InstructionId) -> Option<Value> {
    let (mut wide, mut shift) = (Value::Instruction(id), 0);
    if let (Op::Cast(CastOp::Trunc), &[operand]) = module.operation(wide)? {
        wide = operand;
    }
    if let (Op::Binary { op: BinaryOp::LShr, .. }, &[operand, count]) = module.operation(wide)? {
        (wide, shift) = (operand, module.integer(count)?);
    }
    let (Op::Cast(CastOp::Bitcast), &[vector]) = module.operation(wide)? else { return None };
    let Type::Vector { element, length } = module[module.type_of(vector)?] else { return None };
    let (ty, here) = (module[id].ty, Position::Before(id));
    let wanted = u64::from(module.integer_width(ty).filter(|width| width.is_power_of_two())?);
    let Type::Integer(all) = module[module.type_of(wide)?] else { return None };
    let width = all.checked_div(length)?;
    let (integer, width) = (module.intern_type(Type::Integer(width)), u64::from(width));
    let binary = |module: &mut Module, op, operands: [Value; 2]| {
        module.emit_folded(here, Op::Binary { op, flags: MathFlags::NONE }, ty, &operands)
    };
    let first = shift.checked_div(width).filter(|_| shift % width == 0)?;
    let mut bits = None;
    for (at, start) in (first..length.into()).zip((0..wanted.div_ceil(width)).map(|it| it * width))
    {
        let operands = [vector, module.intern_integer(32, at)];
        let mut part = module.emit_folded(here, Op::ExtractElement, element, &operands);
        let resize = if width > wanted { CastOp::Trunc } else { CastOp::ZExt };
        for (cast, to) in [(CastOp::Bitcast, integer), (resize, ty)] {
            if module.type_of(part) != Some(to) {
                part = module.emit_folded(here, Op::Cast(cast), to, &[part]);
            }
        }
        if let Some(lower) = bits {
            let start = module.intern_integer(wanted.try_into().ok()?, start);
            let shifted = binary(module, BinaryOp::Shl, [part, start]);
            part = binary(module, BinaryOp::Or, [lower, shifted]);
        }
        bits = Some(part);
    }
    bits
}
