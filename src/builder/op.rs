//! What the public name of an operation tells about it.

use std::fmt::Write;

pub use crate::ir::ops::DxOp as Op;
use crate::support::code::Coded;

impl Op {
    /// The number that a call passes as its first argument.
    pub fn opcode(self) -> u32 {
        self.to_code()
    }

    /// Its operands and result, such as `(a: T, b: T) -> T`, where `T` is the overload.
    pub fn signature(self) -> String {
        let definition = self.definition();
        let mut text = String::from("(");
        for (position, parameter) in definition.parameters.iter().enumerate() {
            let separator = if position == 0 { "" } else { ", " };
            let constant = if parameter.is_constant { "const " } else { "" };
            _ = write!(
                text,
                "{separator}{}: {constant}{:?}",
                definition.parameter_name(position),
                parameter.ty
            );
        }
        _ = write!(text, ") -> {:?}", definition.result);
        text
    }
}
