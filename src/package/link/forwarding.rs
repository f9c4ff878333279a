//! Functions that only call another one. The inliner later puts the callee's code in their place.

use crate::ir::{CastOp, FastSet, FunctionId, Module, Op, Type, TypeId, Value};

/// Whether two types differ in no more than the names of the structs that they point to.
/// Compilers spell those differently, and number them when they clash.
pub(super) fn have_one_shape(module: &Module, first: TypeId, second: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![(first, second, false)], FastSet::default());
    while let Some(pair @ (first, second, is_in_memory)) = pending.pop() {
        if first == second || !seen.insert(pair) {
            continue;
        }
        let lists = match (module[first], module[second]) {
            (
                Type::Pointer { pointee: first, address_space },
                Type::Pointer { pointee: second, address_space: other },
            ) if address_space == other => {
                pending.push((first, second, true));
                continue;
            }
            (
                Type::Array { element: first, length },
                Type::Array { element: second, length: other },
            ) if is_in_memory && length == other => {
                pending.push((first, second, true));
                continue;
            }
            (Type::Struct { fields, .. }, Type::Struct { fields: others, .. }) if is_in_memory => {
                [fields, others]
            }
            (
                Type::Function { result, parameters, .. },
                Type::Function { result: other, parameters: others, .. },
            ) if result == other => [parameters, others],
            _ => return false,
        };
        let [first, second] = lists.map(|list| &module[list]);
        if first.len() != second.len() {
            return false;
        }
        pending.extend(first.iter().zip(second).map(|(&one, &other)| (one, other, is_in_memory)));
    }
    true
}

/// `ty` has the shape of the callee's type.
pub(super) fn add_caller(
    module: &mut Module,
    callee: FunctionId,
    name: &str,
    ty: TypeId,
) -> FunctionId {
    let (function, void) = (module.add_function(name, ty), module.intern_type(Type::Void));
    let signature = module.signature(module[callee].ty);
    let (result, parameters) = signature.map_or((void, Vec::new()), |it| (it.0, it.1.to_vec()));
    module.start_body(function);
    let block = module.add_block();
    module.append_block(function, block);
    let append = |module: &mut Module, op, ty, operands: &[Value]| {
        let id = module.add_instruction(op, ty, operands.iter().copied());
        module.append(block, id);
        Value::Instruction(id)
    };
    let mut operands = vec![Value::Function(callee)];
    let arguments = module[module[function].arguments].to_vec();
    for (argument, wanted) in arguments.into_iter().zip(parameters) {
        let argument = Value::Argument(argument);
        operands.push(match module.type_of(argument) == Some(wanted) {
            true => argument,
            false => append(module, Op::Cast(CastOp::Bitcast), wanted, &[argument]),
        });
    }
    let returned = [append(module, Op::PLAIN_CALL, result, &operands)];
    append(module, Op::Return, void, if result == void { &[] } else { &returned });
    function
}
