//! Copies a checked body into the IR.

use crate::builder::FunctionBuilder;
use crate::builder::body::Source;
use crate::ir::{self, Attachment, Attribute, AttributeKind, FunctionId, InstructionId};
use crate::{Error, Result};

pub(super) fn emit(f: &mut FunctionBuilder<'_>, order: &[usize]) -> Result<()> {
    let (module, body) = (&mut *f.module, &f.body);
    let lost = || Error::invalid("it refers to code that was left out");
    let ir::Value::Function(function) = module.place(f.symbol) else { return Err(lost()) };
    module.symbols.all[f.symbol].is_defined = true;
    module.ir.start_body(function);
    set_attributes(&mut module.ir, function, &mut f.attributes);

    // Phis and branches refer ahead, so everything gets its handle before its operands.
    let (mut blocks, mut ids) =
        (vec![None; body.blocks.len()], vec![None; body.instructions.len()]);
    for &block in order {
        let placed = *blocks[block].insert(module.ir.add_block());
        module.ir.append_block(function, placed);
        for index in body.contents(block) {
            let instruction = &body.instructions[index];
            let id =
                *ids[index].insert(module.ir.add_instruction(instruction.op, instruction.ty, []));
            module.ir.append(placed, id);
        }
    }

    for (instruction, id) in body.instructions.iter().zip(&ids) {
        let Some(id) = *id else { continue };
        let operands = instruction.operands.iter().map(|operand| match operand.source {
            Source::Constant(constant) => Some(constant),
            Source::Symbol(index) => Some(module.place(index)),
            Source::Parameter(index) => module.ir[module.ir[function].arguments]
                .get(index)
                .copied()
                .map(ir::Value::Argument),
            Source::Instruction(index) => ids[index].map(ir::Value::Instruction),
        });
        let operands: Vec<_> = operands.collect::<Option<_>>().ok_or_else(lost)?;
        module.ir[id].operands = module.ir.add_list(operands);
        let list = module.ir.add_list(instruction.blocks.iter().filter_map(|&it| blocks[it]));
        if let ir::Op::Phi { blocks }
        | ir::Op::Branch { targets: blocks }
        | ir::Op::Switch { targets: blocks } = &mut module.ir[id].op
        {
            *blocks = list;
        }
        instruction.mark.into_iter().for_each(|kind| mark(&mut module.ir, id, kind));
    }
    Ok(())
}

fn set_attributes(module: &mut ir::Module, function: FunctionId, strings: &mut [(&str, &str)]) {
    strings.sort_unstable();
    let mut attributes = vec![Attribute::Flag(AttributeKind::NO_UNWIND)];
    for (key, value) in strings {
        attributes
            .push(Attribute::String { key: module.add_text(key), value: module.add_text(value) });
    }
    module[function].attributes = Some(module.add_function_attributes(&attributes));
}

fn mark(module: &mut ir::Module, instruction: InstructionId, kind: &str) {
    let one = module.intern_integer(32, 1);
    let one = module.intern_metadata_value(one);
    let (kind, node) =
        (module.intern_metadata_kind(kind), module.intern_metadata_tuple(&[Some(one)]));
    module.notes_mut(instruction).attachments = module.add_list([Attachment { kind, node }]);
}
