//! Function bodies: their blocks, and what is attached to their instructions.

use super::fields::Fields;
use super::{Reader, dangling, not_in_dxil};
use crate::ir::bitcode::stream::{self, Entry, Record};
use crate::ir::codes::{block, function as code, metadata};
use crate::ir::{
    BlockId, DebugLoc, FunctionId, Instruction, InstructionId, Module, Op, Type, TypeId, Value,
};
use crate::support::wire::index;
use crate::{Error, Result};

/// What is known of the body being read.
pub(super) struct Body {
    function: FunctionId,
    pub(super) void: TypeId,
    pub(super) boolean: TypeId,
    /// The function's blocks and instructions are consecutive in their arenas.
    first_block: usize,
    block_count: usize,
    first_instruction: usize,
    /// The block whose terminator is still to come.
    open_block: Option<BlockId>,
    location: Option<DebugLoc>,
    /// Where the operands of the instruction being read start.
    first_operand: usize,
    /// One old record may stand for two instructions, and attachments count records. So this has,
    /// for each extra instruction, the number of records before it.
    inserted: Vec<usize>,
}

impl Body {
    fn is_complete(&self, module: &Module) -> bool {
        self.open_block.is_none() && module.blocks.len() - self.first_block == self.block_count
    }

    pub(super) fn block_numbered(&self, number: u64) -> Result<BlockId> {
        match index(number) {
            number if number < self.block_count => Ok(BlockId::new(self.first_block + number)),
            _ => Err(dangling("basic block", number)),
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn read_body(
        &mut self,
        function: FunctionId,
        block: &stream::Block,
        record: &mut Record<'a>,
    ) -> Result<()> {
        if self.version == 0 {
            return Err(not_in_dxil("instructions in the encoding of LLVM 3.2"));
        }
        self.resolve_forward_values()?;
        let module_values = self.values.len();
        self.local_metadata = self.module.metadata.len();
        if let Err(error) = self.read_body_entries(function, block, record) {
            return Err(match self.module.text(self.module[function].symbol.name) {
                name if name.is_empty() => error,
                name => error.within(format_args!("function {name:?}")),
            });
        }
        self.values.truncate(module_values);
        Ok(())
    }

    fn read_body_entries(
        &mut self,
        function: FunctionId,
        block: &stream::Block,
        record: &mut Record<'a>,
    ) -> Result<()> {
        let mut body = self.start_body(function)?;
        loop {
            match self.next(block, record)? {
                Entry::Record if record.code == code::BLOCK_COUNT && body.block_count == 0 => {
                    body.block_count = index(Fields::of(record).number()?);
                    if body.block_count > self.cursor.bits_left_in(block) {
                        return Err(Error::malformed(
                            "it declares more blocks than it has room for",
                        ));
                    }
                }
                Entry::Record => {
                    self.read_body_record(&mut body, record.code, Fields::of(record))?
                }
                Entry::Block(inner) => match inner.id {
                    block::CONSTANTS => self.read_constants(&inner, record)?,
                    block::METADATA => self.read_metadata(&inner, record)?,
                    block::SYMBOL_TABLE => {
                        let blocks: Vec<_> = self.module.blocks_of(function).collect();
                        self.read_names(&inner, record, Some(&blocks))?;
                    }
                    block::ATTACHMENTS => self.read_body_attachments(&body, &inner, record)?,
                    _ => self.cursor.leave(&inner),
                },
                Entry::End => break,
            }
        }
        if body.block_count == 0 || !body.is_complete(&self.module) {
            return Err(Error::malformed("its body ends before its last block does"));
        }
        self.resolve_forward_values()
    }

    fn start_body(&mut self, function: FunctionId) -> Result<Body> {
        let parameters = self
            .module
            .signature(self.module[function].ty)
            .map_or(0, |(_, parameters)| parameters.len());
        // An argument is in three tables.
        self.measure_memory(3 * parameters)?;
        self.module.start_body(function);
        let arguments = &self.module[self.module[function].arguments];
        self.values.extend(arguments.iter().copied().map(Value::Argument));
        Ok(Body {
            function,
            void: self.implied_type(Type::Void),
            boolean: self.implied_type(Type::Integer(1)),
            first_block: self.module.blocks.len(),
            block_count: 0,
            first_instruction: self.module.instructions.len(),
            open_block: None,
            location: None,
            first_operand: 0,
            inserted: Vec::new(),
        })
    }

    fn read_body_record(
        &mut self,
        body: &mut Body,
        code: u64,
        mut fields: Fields<'_>,
    ) -> Result<()> {
        match code {
            code::LOCATION => {
                let (line, column) = (fields.narrow("line")?, fields.narrow("column")?);
                let mut node = || {
                    let number = fields.number()?.checked_sub(1);
                    number.map(|number| self.metadata_numbered(number)).transpose()
                };
                let (scope, inlined_at) = (node()?, node()?);
                body.location = scope.map(|scope| DebugLoc { line, column, scope, inlined_at });
            }
            code::SAME_LOCATION => {}
            _ => return self.append_instruction(body, code, fields),
        }
        let last = self.module.instructions.ids().next_back();
        let last = last.filter(|last| last.index() >= body.first_instruction);
        let last = last.ok_or_else(|| Error::malformed("a location precedes every instruction"))?;
        self.module.notes_mut(last).location = body.location;
        Ok(())
    }

    fn append_instruction(&mut self, body: &mut Body, code: u64, fields: Fields<'_>) -> Result<()> {
        if body.is_complete(&self.module) {
            return Err(Error::malformed("an instruction is outside every block"));
        }
        body.first_operand = self.module.operands.len();
        let (op, ty) = self.read_instruction(body, code, fields)?;
        let id = self.place_instruction(body, op, ty);
        if ty != body.void {
            self.values.push(Value::Instruction(id));
        }
        if op.is_terminator() {
            body.open_block = None;
        }
        Ok(())
    }

    #[inline]
    fn place_instruction(&mut self, body: &mut Body, op: Op, ty: TypeId) -> InstructionId {
        let operands = self.module.operands.since(body.first_operand);
        let id = self.module.add(Instruction::new(op, ty, operands));
        let block = *body.open_block.get_or_insert_with(|| {
            let block = self.module.add_block();
            self.module.append_block(body.function, block);
            block
        });
        self.module.append(block, id);
        id
    }

    /// Gives the operands so far to an instruction that takes no number. Its result becomes the
    /// first operand of the instruction being read.
    pub(super) fn insert_instruction(&mut self, body: &mut Body, op: Op, ty: TypeId) {
        let id = self.place_instruction(body, op, ty);
        body.inserted.push(id.index() - body.first_instruction - body.inserted.len());
        body.first_operand = self.module.operands.len();
        self.module.add(Value::Instruction(id));
    }

    fn read_body_attachments(
        &mut self,
        body: &Body,
        block: &stream::Block,
        record: &mut Record<'a>,
    ) -> Result<()> {
        while self.next_record(block, record)? {
            let mut fields = Fields::of(record);
            if record.code != metadata::ATTACHMENT {
                continue;
            }
            // Pairs alone belong to the function; an odd operand out names an instruction.
            if fields.0.len().is_multiple_of(2) {
                self.module[body.function].attachments = self.read_attachments(fields)?;
                continue;
            }
            let number = fields.number()?;
            let inserted = body.inserted.partition_point(|&before| before <= index(number));
            let at = (body.first_instruction + inserted).saturating_add(index(number));
            if at >= self.module.instructions.len() {
                return Err(dangling("instruction", number));
            }
            self.module.notes_mut(InstructionId::new(at)).attachments =
                self.read_attachments(fields)?;
        }
        Ok(())
    }
}
