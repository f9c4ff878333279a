//! Where each built-in attribute can stand, and which exclude each other.

use super::verifier::{Verdict, Verifier, require};
use crate::ir::{Attribute, AttributesId, Function, InstructionId, Module, Type, TypeId};

bitflags::bitflags! {
    /// A set of attributes. Each bit's position is the number that bitcode stores. Those without
    /// a name here belong on functions, and go with any other.
    #[derive(Clone, Copy)]
    struct Kinds: u64 {
        const ALIGN = 1 << 1;
        const ALWAYS_INLINE = 1 << 2;
        const BY_VALUE = 1 << 3;
        const IN_REGISTER = 1 << 5;
        const MINIMUM_SIZE = 1 << 6;
        const NEST = 1 << 8;
        const NO_ALIAS = 1 << 9;
        const NO_CAPTURE = 1 << 11;
        const NO_INLINE = 1 << 14;
        const OPTIMIZE_FOR_SIZE = 1 << 19;
        const READ_NONE = 1 << 20;
        const READ_ONLY = 1 << 21;
        const RETURNED = 1 << 22;
        const SIGN_EXTEND = 1 << 24;
        const STRUCT_RETURN = 1 << 29;
        const ZERO_EXTEND = 1 << 34;
        const BUILTIN = 1 << 35;
        const OPTIMIZE_NONE = 1 << 37;
        const IN_ALLOCA = 1 << 38;
        const NON_NULL = 1 << 39;
        const JUMP_TABLE = 1 << 40;
        const DEREFERENCEABLE = 1 << 41 | 1 << 42;
    }
}

macro_rules! kinds {
    ($($kind:ident)+) => { Kinds::empty()$(.union(Kinds::$kind))+ };
}

const MEMORY: Kinds = kinds![READ_NONE READ_ONLY];
const FOR_INTEGERS: Kinds = kinds![SIGN_EXTEND ZERO_EXTEND];
/// How an argument is passed.
const PASSING: Kinds = kinds![BY_VALUE IN_ALLOCA NEST STRUCT_RETURN];
const FOR_POINTERS: Kinds =
    kinds![NO_ALIAS NO_CAPTURE NON_NULL DEREFERENCEABLE].union(PASSING).union(MEMORY);
const FOR_VALUES: Kinds =
    kinds![ALIGN IN_REGISTER RETURNED].union(FOR_INTEGERS).union(FOR_POINTERS);
const NOT_FOR_RESULTS: Kinds = kinds![NO_CAPTURE RETURNED].union(PASSING).union(MEMORY);
/// At most one parameter can have each of these.
const UNIQUE: Kinds = kinds![NEST RETURNED STRUCT_RETURN];
const EXCLUSIVE_PAIRS: [Kinds; 10] = [
    MEMORY,
    FOR_INTEGERS,
    kinds![NO_INLINE ALWAYS_INLINE],
    kinds![OPTIMIZE_NONE OPTIMIZE_FOR_SIZE],
    kinds![OPTIMIZE_NONE MINIMUM_SIZE],
    kinds![IN_ALLOCA READ_ONLY],
    kinds![STRUCT_RETURN RETURNED],
    kinds![IN_REGISTER BY_VALUE],
    kinds![IN_REGISTER IN_ALLOCA],
    kinds![IN_REGISTER NEST],
];

impl Kinds {
    fn of(attributes: &[Attribute]) -> Self {
        let bit = |attribute: &Attribute| match *attribute {
            Attribute::Flag(kind) | Attribute::Number(kind, _) => 1u64.checked_shl(kind.0),
            Attribute::String { .. } => None,
        };
        Self::from_bits_retain(attributes.iter().filter_map(bit).fold(0, |all, bit| all | bit))
    }

    fn are_compatible(self) -> Verdict {
        let conflict = (self & PASSING).bits().count_ones() > 1
            || EXCLUSIVE_PAIRS.iter().any(|&pair| self.contains(pair));
        require(!conflict, "two of its attributes exclude each other")
    }
}

pub(super) fn check_function(verifier: &Verifier<'_>, function: &Function) -> Verdict {
    let module = verifier.module;
    let (Some(list), Some((result, parameters))) =
        (function.attributes, module.signature(function.ty))
    else {
        return Ok(());
    };
    let own = Kinds::of(&module[module[list].function]);
    require(!own.contains(Kinds::BUILTIN), "only a call can have the attribute builtin")?;
    let has_address = !function.symbol.unnamed_address;
    require(!(own.contains(Kinds::JUMP_TABLE) && has_address), "jumptable needs unnamed_addr")?;
    let of_parameters =
        check_list(verifier, list, result, &|position| parameters.get(position).copied())?;
    require(
        !of_parameters.contains(Kinds::STRUCT_RETURN) || module[result] == Type::Void,
        "a function with an sret parameter must return void",
    )
}

pub(super) fn check_call(
    verifier: &Verifier<'_>,
    call: InstructionId,
    list: AttributesId,
) -> Verdict {
    let module = verifier.module;
    let argument_type = |position: usize| module.type_of(*module.operands(call).get(1 + position)?);
    check_list(verifier, list, module[call].ty, &argument_type).map(drop)
}

/// Returns the attributes that any parameter has.
fn check_list(
    verifier: &Verifier<'_>,
    list: AttributesId,
    result: TypeId,
    parameter_type: &dyn Fn(usize) -> Option<TypeId>,
) -> Result<Kinds, &'static str> {
    let module = verifier.module;
    let own = Kinds::of(&module[module[list].function]);
    require(!own.intersects(FOR_VALUES - MEMORY), "a value's attribute is on a function")?;
    own.are_compatible()?;
    let can_inline = !own.contains(Kinds::NO_INLINE);
    require(!(own.contains(Kinds::OPTIMIZE_NONE) && can_inline), "optnone needs noinline")?;

    let mut seen = Kinds::empty();
    for slot in &module[module[list].slots] {
        let kinds = Kinds::of(&module[slot.attributes]);
        let Some(position) = crate::support::wire::index(slot.slot).checked_sub(1) else {
            require(
                !kinds.intersects(NOT_FOR_RESULTS),
                "a parameter's attribute is on the result",
            )?;
            check_value(verifier, kinds, result)?;
            continue;
        };
        let ty = parameter_type(position).ok_or("an attribute is past the last parameter")?;
        check_value(verifier, kinds, ty)?;
        require(!seen.intersects(kinds & UNIQUE), "two parameters are nest, returned or sret")?;
        let is_misplaced = (kinds.contains(Kinds::STRUCT_RETURN) && position > 1)
            || (kinds.contains(Kinds::IN_ALLOCA) && parameter_type(position + 1).is_some());
        require(!is_misplaced, "sret is after the second parameter, or inalloca before the last")?;
        let can_return = ty == result || (is_pointer(module, ty) && is_pointer(module, result));
        require(!kinds.contains(Kinds::RETURNED) || can_return, "returned is on another type")?;
        seen |= kinds;
    }
    Ok(seen)
}

fn is_pointer(module: &Module, ty: TypeId) -> bool {
    module.pointee(ty).is_some()
}

fn check_value(verifier: &Verifier<'_>, kinds: Kinds, ty: TypeId) -> Verdict {
    require(FOR_VALUES.contains(kinds), "a function's attribute is on a parameter or a result")?;
    kinds.are_compatible()?;
    let fits = match verifier.module[ty] {
        Type::Integer(_) => !kinds.intersects(FOR_POINTERS),
        Type::Pointer { pointee, .. } => {
            !kinds.intersects(FOR_INTEGERS)
                && (!kinds.intersects(kinds![BY_VALUE IN_ALLOCA]) || verifier.is_sized(pointee))
        }
        _ => !kinds.intersects(FOR_INTEGERS | FOR_POINTERS),
    };
    require(fits, "an attribute is on a value of a type that it does not apply to")
}
