//! The types that each instruction's operands and result must have.

use super::shape::{Shape, is_integer, is_valid_cast};
use super::verifier::{Shared, Verdict, Verifier, require};
use crate::ir::{
    Access, Atomicity, BinaryOp, ConstantKind, FunctionId, InstructionId, Module, Op, Ordering,
    Predicate, Type, TypeId, Value,
};
use crate::validate::Place;

const WRONG_OPERANDS: &str = "it has the wrong number or kinds of operands";

/// A constant expression has the types of the instruction that it stands for. The reader of
/// bitcode has checked all but casts.
pub(super) fn check_constants(verifier: &Verifier<'_>) {
    let module = verifier.module;
    for (_, constant) in module.constants.iter() {
        if let ConstantKind::Expression { op: Op::Cast(op), operands } = constant.kind {
            let from = module[operands].first().and_then(|&value| module.type_of(value));
            let is_valid = from.is_some_and(|from| is_valid_cast(module, op, from, constant.ty));
            let message = "a constant is cast between types that its cast does not convert";
            verifier.report(Place::Module, require(is_valid, message));
        }
    }
}

pub(super) fn check_instruction(
    verifier: &Verifier<'_>,
    function: FunctionId,
    id: InstructionId,
) -> Verdict {
    let module = verifier.module;
    let (result, operands) = (module[id].ty, module.operands(id));
    let type_of = |value: Value| module.type_of(value).ok_or("it uses metadata as a value");
    let has_type = |value: Value, ty: TypeId| module.type_of(value) == Some(ty);
    match (module[id].op, operands) {
        (Op::Call { .. }, &[callee, ref arguments @ ..]) => call(module, callee, arguments, result),
        (Op::Binary { op, .. }, &[left, right]) => {
            let agree = has_type(left, result) && has_type(right, result);
            require(agree, "the operands and the result are not all of one type")?;
            binary(op, Shape::of(module, result).scalar)
        }
        (Op::Cast(op), &[value]) => require(
            is_valid_cast(module, op, type_of(value)?, result),
            "this cast does not convert between these types",
        ),
        (Op::Compare { predicate, .. }, &[left, right]) => {
            require(has_type(right, type_of(left)?), "the operands are of different types")?;
            compare(predicate, Shape::of(module, type_of(left)?), Shape::of(module, result))
        }
        (Op::Select, &[condition, if_true, if_false]) => {
            let agree = has_type(if_true, result) && has_type(if_false, result);
            require(agree, "the choices and the result are not all of one type")?;
            let Shape { scalar, components } = Shape::of(module, type_of(condition)?);
            let fits = components.is_none() || components == Shape::of(module, result).components;
            require(
                scalar == BOOLEAN && fits,
                "the condition is not an i1, or one for each element",
            )
        }
        (Op::ExtractElement, &[vector, index]) => {
            element(module, type_of(vector)?, result, type_of(index)?)
        }
        (Op::InsertElement, &[vector, value, index]) => {
            require(has_type(vector, result), "the result is not of the vector's type")?;
            element(module, result, type_of(value)?, type_of(index)?)
        }
        (Op::ShuffleVector, &[first, second, mask]) => {
            require(has_type(second, type_of(first)?), "the vectors are of different types")?;
            shuffle(verifier, type_of(first)?, mask, result)
        }
        (Op::ExtractValue { indices }, &[aggregate]) => {
            member(module, type_of(aggregate)?, &module[indices], result)
        }
        (Op::InsertValue { indices }, &[aggregate, value]) => {
            require(has_type(aggregate, result), "the result is not of the aggregate's type")?;
            member(module, result, &module[indices], type_of(value)?)
        }
        (Op::GetElementPtr { .. }, &[base, ref indices @ ..]) => {
            element_pointer(verifier, type_of(base)?, indices, result)
        }
        (Op::Alloca { .. }, &[count]) => {
            require(is_integer(module[type_of(count)?]), "the count is not an integer")?;
            let is_sized = module.pointee(result).is_some_and(|ty| verifier.is_sized(ty));
            require(is_sized, "it allocates a type that has no size")
        }
        (Op::Load(access), &[pointer]) => {
            points_to(module, pointer, result)?;
            atomic_access(access, Ordering::Release, module[result])
        }
        (Op::Store(access), &[pointer, value]) => {
            points_to(module, pointer, type_of(value)?)?;
            atomic_access(access, Ordering::Acquire, module[type_of(value)?])
        }
        (Op::CompareExchange { success, failure, .. }, &[pointer, expected, new]) => {
            points_to(module, pointer, type_of(expected)?)?;
            points_to(module, pointer, type_of(new)?)?;
            atomic_update(success, module[type_of(new)?])?;
            let only_reads = !matches!(failure, Ordering::Release | Ordering::AcquireRelease);
            require(
                only_reads && (Ordering::Monotonic..=success.ordering).contains(&failure),
                "the ordering on failure is unordered, releases, or is stronger than on success",
            )
        }
        (Op::AtomicRmw { atomicity, .. }, &[pointer, value]) => {
            points_to(module, pointer, type_of(value)?)?;
            points_to(module, pointer, result)?;
            atomic_update(atomicity, module[result])
        }
        (Op::Fence(atomicity), []) => {
            require(atomicity.ordering >= Ordering::Acquire, "a fence must acquire or release")
        }
        (Op::Phi { .. }, values) => require(
            values.iter().all(|&value| has_type(value, result)),
            "a value of the phi is not of its type",
        ),
        (Op::Return, [] | [_]) => {
            let declared = module.signature(module[function].ty).map(|(result, _)| result);
            let expected = declared.filter(|&ty| module[ty] != Type::Void);
            let returned = operands.first().map(|&value| type_of(value)).transpose()?;
            require(returned == expected, "it does not return the function's result type")
        }
        (Op::Branch { targets }, []) if targets.len() == 1 => Ok(()),
        (Op::Branch { targets }, &[condition]) if targets.len() == 2 => {
            require(module[type_of(condition)?] == BOOLEAN, "the condition is not an i1")
        }
        (Op::Switch { targets }, &[value, ref cases @ ..]) if targets.len() == operands.len() => {
            switch(module, type_of(value)?, cases)
        }
        (Op::Unreachable, []) => Ok(()),
        _ => Err(WRONG_OPERANDS),
    }
}

const BOOLEAN: Type = Type::Integer(1);

fn call(module: &Module, callee: Value, arguments: &[Value], ty: TypeId) -> Verdict {
    let signature = module.type_of(callee).and_then(|pointer| module.pointee(pointer));
    let Some(Type::Function { result, parameters, variadic }) = signature.map(|ty| module[ty])
    else {
        return Err("what it calls is not a function");
    };
    require(result == ty, "its result is not of the type that the function returns")?;
    require(
        arguments.len() == parameters.len() || (variadic && arguments.len() > parameters.len()),
        "it does not pass as many arguments as the function takes",
    )?;
    for (&argument, &parameter) in arguments.iter().zip(&module[parameters]) {
        let fits = module
            .type_of(argument)
            .map_or_else(|| module[parameter] == Type::Metadata, |ty| ty == parameter);
        require(fits, "an argument is not of its parameter's type")?;
    }
    match (callee, arguments) {
        (Value::Function(callee), &[size, ..]) if module.is_lifetime_marker(callee) => {
            require(module.integer(size).is_some(), "the size of a lifetime is not a constant")
        }
        _ => Ok(()),
    }
}

fn binary(op: BinaryOp, scalar: Type) -> Verdict {
    use BinaryOp::{Add, Mul, SDiv, SRem, Sub};
    let takes_floats = matches!(op, Add | Sub | Mul | SDiv | SRem);
    let fits = is_integer(scalar) || (takes_floats && scalar.is_floating_point());
    require(fits, "the operation does not take operands of this type")
}

fn compare(predicate: Predicate, operand: Shape, result: Shape) -> Verdict {
    let fits = match predicate <= Predicate::FTrue {
        true => operand.scalar.is_floating_point(),
        false => is_integer(operand.scalar) || operand.address_space().is_some(),
    };
    require(fits, "the predicate does not compare operands of this type")?;
    let is_boolean = result.scalar == BOOLEAN && result.components == operand.components;
    require(is_boolean, "the result is not an i1, or one for each element")
}

fn element(module: &Module, vector: TypeId, value: TypeId, index: TypeId) -> Verdict {
    let fits = matches!(module[vector], Type::Vector { element, .. } if element == value);
    require(fits, "the operand is not a vector of the element's type")?;
    require(is_integer(module[index]), "the index is not an integer")
}

fn shuffle(verifier: &Verifier<'_>, vector: TypeId, mask: Value, result: TypeId) -> Verdict {
    let module = verifier.module;
    let source = Shape::of(module, vector);
    let choices = 2 * u64::from(source.components.ok_or("the operands are not vectors")?);
    let mask_shape = Shape::of(module, module.type_of(mask).ok_or(WRONG_OPERANDS)?);
    let is_vector = mask_shape.components.is_some() && mask_shape.scalar == Type::Integer(32);
    require(is_vector, "the mask is not a vector of i32")?;
    let result = Shape::of(module, result);
    let fits = result.scalar == source.scalar && result.components == mask_shape.components;
    require(fits, "the result does not have an element for each of the mask's")?;
    let selects = |index: &Value| match module.constant(*index) {
        Some(ConstantKind::Integer(index)) => index < choices,
        other => other == Some(ConstantKind::Undef),
    };
    let is_in_range = match module.constant(mask) {
        _ if !verifier.is_first_use(Shared::Mask(mask, vector)) => true,
        Some(ConstantKind::Undef | ConstantKind::Null) => true,
        Some(ConstantKind::Data(indices)) => module[indices].iter().all(|&index| index < choices),
        Some(ConstantKind::Aggregate(indices)) => module[indices].iter().all(selects),
        _ => false,
    };
    require(is_in_range, "the mask is not a constant that selects elements of the two vectors")
}

fn member(module: &Module, aggregate: TypeId, indices: &[u64], ty: TypeId) -> Verdict {
    let step = |outer: TypeId, &index: &u64| {
        let is_aggregate = !matches!(module[outer], Type::Vector { .. });
        module
            .member_type(outer, index)
            .filter(|_| is_aggregate && Some(index) < module.member_count(outer))
    };
    let reached = indices.iter().try_fold(aggregate, step).filter(|_| !indices.is_empty());
    require(reached == Some(ty), "the indices do not lead to a member of the value's type")
}

fn element_pointer(
    verifier: &Verifier<'_>,
    base: TypeId,
    indices: &[Value],
    result: TypeId,
) -> Verdict {
    let module = verifier.module;
    let Type::Pointer { mut pointee, address_space } = module[base] else {
        return Err("the base is not a pointer");
    };
    require(verifier.is_sized(pointee), "the base points to a type that has no size")?;
    for (position, &index) in indices.iter().enumerate() {
        let ty = module[module.type_of(index).ok_or(WRONG_OPERANDS)?];
        require(is_integer(ty), "an index is not an integer")?;
        // The first index steps over whole pointees.
        if position > 0 {
            let field = module.integer(index).filter(|_| ty == Type::Integer(32));
            pointee = module
                .member_type(pointee, field.unwrap_or(u64::MAX))
                .ok_or("an index selects no member; that of a field must be a constant i32")?;
        }
    }
    let fits = module[result] == Type::Pointer { pointee, address_space };
    require(fits, "the result does not point to what the indices select")
}

fn points_to(module: &Module, pointer: Value, ty: TypeId) -> Verdict {
    let pointee = module.type_of(pointer).and_then(|pointer| module.pointee(pointer));
    require(pointee == Some(ty), "the pointer does not point to the value's type")
}

/// `forbidden` is the half of acquire-release that belongs to the opposite access.
fn atomic_access(access: Access, forbidden: Ordering, ty: Type) -> Verdict {
    let Some(Atomicity { ordering, .. }) = access.atomicity else { return Ok(()) };
    let is_possible = ordering != forbidden && ordering != Ordering::AcquireRelease;
    require(is_possible, "a load cannot release, and a store cannot acquire")?;
    require(access.alignment != Default::default(), "an atomic access needs an alignment")?;
    if matches!(ty, Type::Pointer { .. }) { Ok(()) } else { atomic_integer(ty) }
}

fn atomic_update(atomicity: Atomicity, ty: Type) -> Verdict {
    require(atomicity.ordering != Ordering::Unordered, "an atomic update cannot be unordered")?;
    atomic_integer(ty)
}

fn atomic_integer(ty: Type) -> Verdict {
    let fits = matches!(ty, Type::Integer(bits @ 8..) if bits.is_power_of_two());
    require(fits, "an atomic value must be an integer of 1, 2, 4 or 8 bytes")
}

fn switch(module: &Module, ty: TypeId, cases: &[Value]) -> Verdict {
    require(is_integer(module[ty]), "the value is not an integer")?;
    let number = |&case: &Value| module.integer(case).filter(|_| module.type_of(case) == Some(ty));
    let numbers: Option<Vec<_>> = cases.iter().map(number).collect();
    let mut numbers = numbers.ok_or("a case is not a constant of the value's type")?;
    numbers.sort_unstable();
    require(numbers.windows(2).all(|pair| pair[0] != pair[1]), "two cases have the same value")
}
