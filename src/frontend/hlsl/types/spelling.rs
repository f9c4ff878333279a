//! Recognizes the names of scalars, vectors and matrices, so that none has to be declared.

use super::{Scalar, Shape};

const NAMES: &[(&str, Scalar)] = &[
    ("float", Scalar::F32),
    ("uint", Scalar::U32),
    ("int", Scalar::I32),
    ("bool", Scalar::Bool),
    ("half", Scalar::Half),
    ("double", Scalar::F64),
    ("dword", Scalar::U32),
    ("min16float", Scalar::MinF16),
    ("min16int", Scalar::MinI16),
    ("min16uint", Scalar::MinU16),
    ("min10float", Scalar::MinF10),
    ("min12int", Scalar::MinI12),
    ("int16_t", Scalar::I16),
    ("uint16_t", Scalar::U16),
    ("int32_t", Scalar::I32),
    ("uint32_t", Scalar::U32),
    ("int64_t", Scalar::I64),
    ("uint64_t", Scalar::U64),
    ("float16_t", Scalar::F16),
    ("float32_t", Scalar::F32),
    ("float64_t", Scalar::F64),
    ("int8_t4_packed", Scalar::PackedI8),
    ("uint8_t4_packed", Scalar::PackedU8),
];

/// The type that a name such as `float4x3` spells, before the options change its precision.
pub(crate) fn numeric_named(name: &str) -> Option<(Scalar, Shape)> {
    let length = |digit: u8| matches!(digit, b'1'..=b'4').then(|| u32::from(digit - b'0'));
    let first = name.as_bytes().first();
    NAMES.iter().filter(|row| row.0.as_bytes().first() == first).find_map(|&(prefix, scalar)| {
        let shape = match *name.strip_prefix(prefix)?.as_bytes() {
            [] => Shape::Scalar,
            [count] => Shape::Vector(length(count)?),
            [rows, b'x', columns] => {
                Shape::Matrix { rows: length(rows)?, columns: length(columns)? }
            }
            _ => return None,
        };
        Some((scalar, shape))
    })
}
