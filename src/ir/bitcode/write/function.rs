//! Function bodies: their numbers, their blocks, and what is attached to their instructions.

use super::Writer;
use crate::ir::codes::{block, function as code, symbol};
use crate::ir::{
    ConstantId, DebugLoc, Function, FunctionId, InstructionId, MetadataId, Module, Type, Value,
};
use crate::{Error, Result};

const TYPICAL_INSTRUCTIONS: usize = 1024;

/// What a body holds and uses, in order.
#[derive(Default)]
struct Contents {
    instructions: Vec<InstructionId>,
    /// Once for each use.
    constants: Vec<ConstantId>,
    local_nodes: Vec<MetadataId>,
}

impl Contents {
    fn of(module: &Module, function: FunctionId) -> Self {
        let mut contents = Self::default();
        let room = module.instructions.len().min(TYPICAL_INSTRUCTIONS);
        contents.instructions.reserve(room);
        contents.constants.reserve(2 * room);
        module.body(function).for_each(|instruction| {
            contents.instructions.push(instruction);
            for &operand in module.operands(instruction) {
                match operand {
                    Value::Constant(constant) => contents.constants.push(constant),
                    Value::Metadata(node) if module.is_local_metadata(node) => {
                        contents.local_nodes.push(node);
                    }
                    _ => {}
                }
            }
        });
        contents
    }
}

impl Writer<'_> {
    pub(super) fn write_body(&mut self, id: FunctionId) -> Result<()> {
        let (module, function) = (self.module, &self.module[id]);
        let block_count = self.number_blocks(id)?;
        let Contents { instructions, constants, local_nodes } = Contents::of(module, id);
        let first_constant = self.number_arguments(function)?;
        let constants = self.number_local_constants(constants.into_iter(), first_constant)?;
        let first_result = first_constant + constants.len();
        let results =
            instructions.iter().filter(|&&id| !matches!(module[module[id].ty], Type::Void));
        (first_result..).zip(results).for_each(|(number, &id)| self.instructions.set(id, number));

        self.stream.enter(block::FUNCTION);
        self.stream.record(code::BLOCK_COUNT, &[block_count as u64])?;
        self.write_constants(&constants)?;
        self.write_local_metadata(&local_nodes)?;
        self.write_instructions(&instructions, first_result as u64)?;
        self.write_local_names(id, &instructions)?;
        self.write_body_attachments(id, &instructions)?;

        // So that a use in another function is found out.
        module.blocks_of(id).for_each(|id| self.blocks.clear(id));
        module[function.arguments].iter().for_each(|&id| self.arguments.clear(id));
        instructions.into_iter().for_each(|id| self.instructions.clear(id));
        local_nodes.into_iter().for_each(|id| self.metadata.clear(id));
        self.stream.leave()
    }

    /// Bitcode does not mark where a block ends, other than by its terminator.
    fn number_blocks(&mut self, function: FunctionId) -> Result<usize> {
        let module = self.module;
        let mut count = 0;
        for block in module.blocks_of(function) {
            let first = module.instructions_of(block).find(|&id| module[id].op.is_terminator());
            if first.is_none() || first != module.terminator(block) {
                return Err(Error::invalid(format!(
                    "block {count} does not end at its terminator"
                )));
            }
            self.blocks.set(block, count);
            count += 1;
        }
        if count == 0 {
            return Err(Error::invalid("it is defined, but has no blocks"));
        }
        Ok(count)
    }

    /// Returns the number that follows theirs.
    fn number_arguments(&mut self, function: &Function) -> Result<usize> {
        let arguments = &self.module[function.arguments];
        if self
            .module
            .signature(function.ty)
            .is_none_or(|(_, parameters)| parameters.len() != arguments.len())
        {
            return Err(Error::invalid("its arguments do not match its type"));
        }
        let numbered = (self.module_values..).zip(arguments);
        numbered.for_each(|(number, &id)| self.arguments.set(id, number));
        Ok(self.module_values + arguments.len())
    }

    fn write_instructions(&mut self, body: &[InstructionId], mut next_value: u64) -> Result<()> {
        let mut previous = None;
        for &id in body {
            self.write(|writer, fields| writer.instruction_record(id, next_value, fields))?;
            match self.instructions.get(id) {
                Some(number) if number != next_value => {
                    return Err(Error::invalid("an instruction is in two places"));
                }
                number => next_value += u64::from(number.is_some()),
            }
            match self.module.notes(id).location {
                None => {}
                location if location == previous => self.stream.record(code::SAME_LOCATION, &[])?,
                location @ Some(DebugLoc { line, column, scope, inlined_at }) => {
                    let (scope, inlined_at) =
                        (self.nullable_node(Some(scope))?, self.nullable_node(inlined_at)?);
                    self.stream
                        .record(code::LOCATION, &[line.into(), column.into(), scope, inlined_at])?;
                    previous = location;
                }
            }
        }
        Ok(())
    }

    fn write_local_names(&mut self, id: FunctionId, body: &[InstructionId]) -> Result<()> {
        let (module, function) = (self.module, &self.module[id]);
        let arguments =
            module[function.arguments].iter().map(|&id| (self.arguments.get(id), module[id].name));
        let named = body.iter().filter(|&&id| !module.notes(id).name.is_empty());
        let results = named.map(|&id| (self.instructions.get(id), module.notes(id).name));
        let values = arguments.chain(results).filter(|(_, name)| !name.is_empty());
        let values = values.filter_map(|(number, name)| Some((symbol::VALUE, number?, name)));
        let values: Vec<_> = values.collect();
        let blocks = (0..).zip(module.blocks_of(id));
        let blocks = blocks.map(|(number, id)| (symbol::BLOCK, number, module[id].name));
        self.write_names(values.into_iter().chain(blocks))
    }

    fn write_body_attachments(&mut self, id: FunctionId, body: &[InstructionId]) -> Result<()> {
        let module = self.module;
        let of_instructions =
            (0..).zip(body).map(|(at, &id)| (Some(at), module.notes(id).attachments));
        let all = [(None, module[id].attachments)].into_iter().chain(of_instructions);
        let mut all = all.filter(|(_, attachments)| !attachments.is_empty()).peekable();
        if all.peek().is_none() {
            return Ok(());
        }
        self.stream.enter(block::ATTACHMENTS);
        for (position, attachments) in all {
            self.write_attachments(position, &module[attachments])?;
        }
        self.stream.leave()
    }
}
