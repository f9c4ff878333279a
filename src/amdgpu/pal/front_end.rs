//! The PAL metadata that a front end leaves in an LLVM module, as bitcode or as text.

use std::collections::BTreeMap;

use super::merge::{Collected, front_end_pairs};
use super::module_text::{self, Operand};
use crate::amdgpu::{Dialect, Map};
use crate::ir::{Depth, Module};
use crate::{Error, FileKind, Result, TextSyntax, decode_text};

const PAIRS: &str = "amdgpu.pal.metadata";
const MSGPACK: &str = "amdgpu.pal.metadata.msgpack";

/// What a front end gives the code generator. The document wins over the pairs.
#[derive(Clone, Debug, Default)]
pub(in crate::amdgpu) struct FrontEnd {
    pub(super) pairs: Option<BTreeMap<u32, u32>>,
    pub(super) document: Option<Map>,
    /// What LLVM passes over without a word.
    pub(in crate::amdgpu) warnings: Vec<Error>,
}

pub(in crate::amdgpu) fn is_module(file: &[u8]) -> bool {
    const STATEMENTS: [&str; 4] = ["target triple", "target datalayout", "define ", "!amdgpu.pal."];
    let kind = FileKind::of(file);
    let is_module_text = |text: &str| {
        let has_line = |start: &str| text.lines().any(|line| line.trim_start().starts_with(start));
        // Assembly has the same comments, and a module may have nothing else.
        STATEMENTS.into_iter().any(has_line) || (kind == FileKind::TextualIr && !has_line("."))
    };
    kind == FileKind::Bitcode
        || decode_text(file, TextSyntax::Preprocessed).is_ok_and(|text| is_module_text(&text))
}

impl FrontEnd {
    pub(in crate::amdgpu) fn of_module(file: &[u8], dialect: Dialect) -> Result<Self> {
        let [pairs, msgpack] = match FileKind::of(file) {
            FileKind::Bitcode => {
                let module = Module::read(file, Depth::Outline)?;
                [PAIRS, MSGPACK].map(|name| first_tuple(&module, name))
            }
            kind if !is_module(file) => return Err(kind.instead_of("an LLVM module")),
            _ => {
                let text = decode_text(file, TextSyntax::LlvmIr)?;
                [module_text::first_tuple(&text, PAIRS)?, module_text::first_tuple(&text, MSGPACK)?]
            }
        };
        let mut front_end = Self::default();
        match msgpack.as_deref() {
            None => {}
            Some([Operand::String(bytes), ..]) => {
                front_end.document =
                    Some(Map::from_msgpack(bytes).map_err(|error| error.within(MSGPACK))?);
            }
            Some(_) => {
                return Err(Error::invalid(format!(
                    "the node of {MSGPACK} does not start with a string"
                )));
            }
        }
        if let Some(operands) = pairs {
            front_end.read_pairs(&operands, dialect)?;
        }
        Ok(front_end)
    }

    fn read_pairs(&mut self, operands: &[Operand], dialect: Dialect) -> Result<()> {
        let as_pair = |pair: &[Operand]| match *pair {
            [Operand::Word(key), Operand::Word(value)] => Some((key, value)),
            _ => None,
        };
        self.pairs = Some(front_end_pairs(operands.chunks(2).filter_map(as_pair), dialect)?);
        if self.document.is_some() {
            self.warnings.push(Error::invalid(format!(
                "{PAIRS} is passed over, since {MSGPACK} wins over it"
            )));
        } else if let Some(index) = operands.chunks(2).position(|pair| as_pair(pair).is_none()) {
            let message = format!(
                "operand {} of {PAIRS} starts no pair of integers, and is passed over",
                index * 2
            );
            self.warnings.push(Error::invalid(message));
        }
        Ok(())
    }

    /// `None` if the front end gave nothing.
    pub(in crate::amdgpu) fn take(&mut self) -> Option<Collected> {
        self.document.take().map(Collected::Document).or(self.pairs.take().map(Collected::Pairs))
    }
}

/// The operands of the first node of that name. LLVM reads no other.
fn first_tuple(module: &Module, name: &str) -> Option<Vec<Operand>> {
    let operands = module.metadata_tuple((*module.named_metadata(name)?.first()?)?)?;
    let operand = |position, id| match module.metadata_string(id) {
        // Only a first string is ever read, and the others could all share one long text.
        Some(bytes) if position == 0 => Some(Operand::String(bytes.into())),
        _ => module.metadata_integer(id).map(|number| Operand::word(number.into())),
    };
    let operands = operands.iter().enumerate().map(|(position, &id)| operand(position, id?));
    Some(operands.map(|operand| operand.unwrap_or(Operand::Other)).collect())
}
