//! Where the items of a module stand in its text.

use crate::ir::{
    Block, BlockId, Function, FunctionId, Global, GlobalId, Instruction, InstructionId, Metadata,
    MetadataId, SideTable,
};

/// Returns the line, counted from 1, on which an item starts.
#[derive(Default)]
pub(crate) struct TextLines {
    line_breaks: Vec<Offset>,
    pub(super) instructions: SideTable<Instruction, Option<Offset>>,
    pub(super) blocks: SideTable<Block, Option<Offset>>,
    pub(super) globals: SideTable<Global, Option<Offset>>,
    pub(super) functions: SideTable<Function, Option<Offset>>,
    pub(super) nodes: SideTable<Metadata, Option<Offset>>,
}

/// A byte of the text, whose limit keeps this within 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offset(u32);

impl Offset {
    pub(super) fn new(offset: usize) -> Self {
        Self(u32::try_from(offset).unwrap_or(u32::MAX))
    }
}

impl TextLines {
    pub(super) fn find_lines(&mut self, text: &str) {
        self.line_breaks = text.match_indices('\n').map(|(at, _)| Offset::new(at)).collect();
    }

    fn line(&self, offset: Option<Offset>) -> Option<usize> {
        offset.map(|offset| self.line_breaks.partition_point(|&line_break| line_break < offset) + 1)
    }

    pub(crate) fn instruction(&self, id: InstructionId) -> Option<usize> {
        self.line(self.instructions[id])
    }

    pub(crate) fn block(&self, id: BlockId) -> Option<usize> {
        self.line(self.blocks[id])
    }

    pub(crate) fn global(&self, id: GlobalId) -> Option<usize> {
        self.line(self.globals[id])
    }

    pub(crate) fn function(&self, id: FunctionId) -> Option<usize> {
        self.line(self.functions[id])
    }

    /// Only nodes have a line: strings and values are shared by all their uses.
    pub(crate) fn metadata(&self, id: MetadataId) -> Option<usize> {
        self.line(self.nodes[id])
    }
}
