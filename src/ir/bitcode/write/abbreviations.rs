//! DXC's abbreviations, in its order. No other is ever defined: readers that are not built on
//! LLVM misread some that are just as valid.

use smallvec::smallvec;

use crate::ir::bitcode::stream::Field::{Array, Char6, Fixed, Literal, Variable};
use crate::ir::bitcode::stream::{Abbreviations, Field};
use crate::ir::codes::{block, constant, function, metadata, module, symbol, types};

/// The distance to an operand.
const OPERAND: Field = Variable(6);
const VALUE: Field = Variable(8);
const OPCODE: Field = Fixed(4);
const FLAG: Field = Fixed(1);
const ASCII: Field = Fixed(7);
const BYTE: Field = Fixed(8);

/// The record of a `GenericDINode`.
pub(super) const GENERIC_DEBUG_NODE: u64 = 12;

/// The bits of an abbreviation id in a block.
pub(super) fn id_width(block: u64) -> u8 {
    match block {
        block::TYPES | block::CONSTANTS | block::SYMBOL_TABLE | block::FUNCTION => 4,
        _ => 3,
    }
}

/// A field that is just wide enough for `largest`.
pub(super) fn up_to(largest: u64) -> Field {
    Fixed(u8::try_from(u64::BITS - largest.leading_zeros()).unwrap_or(u8::MAX))
}

/// Those of the blocks that a module can have many of. `ty` holds a type's number.
pub(super) fn shared(ty: Field) -> Vec<(u64, Abbreviations)> {
    let symbols = vec![
        smallvec![Fixed(3), VALUE, Array, BYTE],
        smallvec![Literal(symbol::VALUE), VALUE, Array, ASCII],
        smallvec![Literal(symbol::VALUE), VALUE, Array, Char6],
        smallvec![Literal(symbol::BLOCK), VALUE, Array, Char6],
    ];
    let constants = vec![
        smallvec![Literal(constant::SET_TYPE), ty],
        smallvec![Literal(constant::INTEGER), Variable(8)],
        smallvec![Literal(constant::CAST), OPCODE, ty, VALUE],
        smallvec![Literal(constant::NULL)],
    ];
    let instructions = vec![
        smallvec![Literal(function::LOAD), OPERAND, ty, Variable(4), FLAG],
        smallvec![Literal(function::BINARY), OPERAND, OPERAND, OPCODE],
        smallvec![Literal(function::BINARY), OPERAND, OPERAND, OPCODE, Fixed(7)],
        smallvec![Literal(function::CAST), OPERAND, ty, OPCODE],
        smallvec![Literal(function::RETURN)],
        smallvec![Literal(function::RETURN), OPERAND],
        smallvec![Literal(function::UNREACHABLE)],
        smallvec![Literal(function::GEP), FLAG, ty, Array, OPERAND],
    ];
    vec![
        (block::SYMBOL_TABLE, symbols),
        (block::CONSTANTS, constants),
        (block::FUNCTION, instructions),
    ]
}

pub(super) fn of_types(ty: Field) -> Abbreviations {
    vec![
        smallvec![Literal(types::POINTER), ty, Literal(0)],
        smallvec![Literal(types::FUNCTION), FLAG, Array, ty],
        smallvec![Literal(types::LITERAL_STRUCT), FLAG, Array, ty],
        smallvec![Literal(types::STRUCT_NAME), Array, Char6],
        smallvec![Literal(types::NAMED_STRUCT), FLAG, Array, ty],
        smallvec![Literal(types::ARRAY), Variable(8), ty],
    ]
}

/// The largest value of each field of a global's record whose width depends on the module.
pub(super) struct GlobalFields {
    pub(super) ty: u64,
    pub(super) alignment: u64,
    pub(super) section: u64,
}

pub(super) fn of_globals(largest: &GlobalFields) -> Abbreviations {
    let optional = |largest| if largest == 0 { Literal(0) } else { up_to(largest) };
    let (kind, initializer, linkage) = (Variable(6), Variable(6), Fixed(5));
    let [alignment, section] = [largest.alignment, largest.section].map(optional);
    let ty = up_to(largest.ty);
    vec![smallvec![Literal(module::GLOBAL), ty, kind, initializer, linkage, alignment, section]]
}

pub(super) fn of_module_constants(value_count: u64) -> Abbreviations {
    vec![
        smallvec![Literal(constant::AGGREGATE), Array, up_to(value_count)],
        smallvec![Literal(constant::STRING), Array, BYTE],
        smallvec![Literal(constant::C_STRING), Array, ASCII],
        smallvec![Literal(constant::C_STRING), Array, Char6],
    ]
}

/// Each is defined only if the module `has` a record with its code.
pub(super) fn of_module_metadata(has: impl Fn(u64) -> bool) -> Abbreviations {
    let number = Variable(6);
    let mut all: Abbreviations = vec![
        smallvec![Literal(metadata::STRING), Array, BYTE],
        smallvec![Literal(metadata::LOCATION), FLAG, number, Variable(8), number, number],
        smallvec![Literal(GENERIC_DEBUG_NODE), FLAG, number, FLAG, number, Array, number],
        smallvec![Literal(metadata::NAME), Array, BYTE],
    ];
    all.retain(|fields| matches!(fields[0], Literal(code) if has(code)));
    all
}
