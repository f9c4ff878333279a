//! The abbreviations for the records that DXIL has most of.

use crate::bitstream::Abbreviations;
use crate::bitstream::Field::{self, Array, Char6, Fixed, Literal, Variable};
use crate::ir::codes::{block, constant, explicit_type, function, metadata, symbol, types};

/// The number of a type or a value, or the distance to a value.
const NUMBER: Field = Variable(6);
const FLAG: Field = Fixed(1);
const BYTE: Field = Fixed(8);

pub(super) const BY_BLOCK: &[(u64, Abbreviations)] = &[
    (
        block::TYPES,
        &[
            &[Literal(types::POINTER), NUMBER, Literal(0)],
            &[Literal(types::FUNCTION), FLAG, Array, NUMBER],
            &[Literal(types::STRUCT_NAME), Array, Char6],
            &[Literal(types::STRUCT_NAME), Array, BYTE],
        ],
    ),
    (
        block::CONSTANTS,
        &[
            &[Literal(constant::SET_TYPE), NUMBER],
            &[Literal(constant::INTEGER), Variable(8)],
            &[Literal(constant::FLOAT), Fixed(32)],
            &[Literal(constant::STRING), Array, BYTE],
        ],
    ),
    (
        block::METADATA,
        &[
            &[Literal(metadata::STRING), Array, BYTE],
            &[Literal(metadata::NAME), Array, BYTE],
            &[Literal(metadata::VALUE), NUMBER, NUMBER],
        ],
    ),
    (
        block::SYMBOL_TABLE,
        &[
            &[Literal(symbol::VALUE), Variable(8), Array, Char6],
            &[Literal(symbol::VALUE), Variable(8), Array, BYTE],
            &[Literal(symbol::BLOCK), Variable(8), Array, Char6],
        ],
    ),
    (
        block::FUNCTION,
        &[
            &[Literal(function::CALL), NUMBER, Literal(explicit_type::CALL), Array, NUMBER],
            &[Literal(function::BINARY), NUMBER, NUMBER, Fixed(4)],
            &[Literal(function::BINARY), NUMBER, NUMBER, Fixed(4), Fixed(5)],
            &[Literal(function::CAST), NUMBER, NUMBER, Fixed(4)],
            &[Literal(function::EXTRACT_VALUE), NUMBER, Fixed(2)],
            &[Literal(function::GEP), FLAG, Array, NUMBER],
            &[Literal(function::LOAD), NUMBER, NUMBER, Variable(4), FLAG],
            &[Literal(function::SAME_LOCATION)],
        ],
    ),
];
