//! One instruction, and checked access to its operands.

use spirv::Op;

use crate::{Error, Result, Span};

pub(super) type Id = u32;

#[derive(Clone, Copy)]
pub(super) struct Instruction<'m> {
    pub(super) op: Op,
    /// The words after the opcode, with any result type and result.
    pub(super) words: &'m [u32],
    /// Where it starts in the file.
    pub(super) offset: usize,
    pub(super) span: Span,
}

impl<'m> Instruction<'m> {
    pub(super) fn word(self, index: usize) -> Result<u32> {
        self.words.get(index).copied().ok_or_else(|| self.malformed("it has too few operands"))
    }

    pub(super) fn array<const N: usize>(self) -> Result<[u32; N]> {
        self.words.first_chunk().copied().ok_or_else(|| self.malformed("it has too few operands"))
    }

    pub(super) fn rest(self, first: usize) -> &'m [u32] {
        self.words.get(first..).unwrap_or_default()
    }

    /// An operand that is a member of one of SPIR-V's enumerations.
    pub(super) fn named<T>(self, index: usize, from: fn(u32) -> Option<T>) -> Result<T> {
        let number = self.word(index)?;
        from(number).ok_or_else(|| {
            Error::unsupported(format!(
                "Op{:?} has the operand {number}, which is newer than dxpack",
                self.op
            ))
            .at_offset(self.offset)
        })
    }

    /// The string that starts at an operand, and the operands after it.
    pub(super) fn string(self, first: usize) -> (String, &'m [u32]) {
        let bytes = self.rest(first).iter().flat_map(|word| word.to_le_bytes());
        let bytes = Vec::from_iter(bytes.take_while(|&byte| byte != 0));
        (String::from_utf8_lossy(&bytes).into_owned(), self.rest(first + bytes.len() / 4 + 1))
    }

    #[cold]
    pub(super) fn malformed(self, cause: impl std::fmt::Display) -> Error {
        self.blame(Error::malformed(format!("the SPIR-V is not valid: Op{:?}: {cause}", self.op)))
    }

    /// Places an error at this instruction's line, or else at its bytes.
    pub(super) fn blame(self, error: Error) -> Error {
        error.at(self.span).at_offset(self.offset)
    }
}

#[cold]
pub(super) fn not_a(what: &str, id: Id) -> Error {
    Error::malformed(format!("the SPIR-V is not valid: %{id} is used as {what}, and is none here"))
}
