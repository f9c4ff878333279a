//! Function bodies: blocks, calls and control flow.

use super::Parser;
use super::attributes::Gathered;
use super::instruction::Form;
use super::lexer::{Kind, Token};
use super::locals::Local;
use super::source_map::Offset;
use crate::Result;
use crate::ir::text::keywords::call_bits;
use crate::ir::{
    BlockId, CallConvention, ConstantKind, FunctionId, InstructionId, Op, Type, TypeId, Value,
};

/// One argument of a call.
struct Passed {
    ty: TypeId,
    value: Value,
    place: std::ops::Range<usize>,
}

impl Parser<'_> {
    pub(super) fn body(
        &mut self,
        function: FunctionId,
        argument_names: &[Option<Token>],
    ) -> Result<()> {
        let mut attachments = Vec::new();
        while self.token.kind == Kind::MetadataName {
            self.attachment(&mut attachments)?;
        }
        self.module[function].attachments = self.module.add_list(attachments);
        self.module.start_body(function);
        let arguments = self.module[self.module[function].arguments].to_vec();
        for (argument, &name) in arguments.into_iter().zip(argument_names) {
            let definition = self.start_definition(name, self.token);
            let local = Local::Value(Value::Argument(argument));
            self.module[argument].name = self.finish_definition(definition, local)?;
        }
        self.expect('{')?;
        let mut operands = Vec::new();
        loop {
            self.basic_block(function, &mut operands)?;
            self.skip_use_list_orders()?;
            if self.eat('}') {
                return self.finish_locals();
            }
        }
    }

    /// These only say in which order LLVM keeps a value's uses in memory.
    fn skip_use_list_orders(&mut self) -> Result<()> {
        while self.eat_word("uselistorder") {
            if self.eat_word("label") {
                self.block()?;
            } else {
                let ty = self.value_type()?;
                self.value(ty)?;
            }
            self.expect(',')?;
            self.expect('{')?;
            self.list('}', |parser| parser.number::<u32>("an index"))?;
        }
        Ok(())
    }

    /// `operands` is only lent for its memory.
    fn basic_block(&mut self, function: FunctionId, operands: &mut Vec<Value>) -> Result<()> {
        let start = self.token.start;
        let label = (self.token.kind == Kind::Label).then(|| self.advance());
        let block = self.define_block(label)?;
        self.source_map.blocks[block] = Some(Offset::new(start));
        self.module.append_block(function, block);
        while self.module.terminator(block).is_none() {
            if self.token.kind == Kind::Label || self.is_at('}') {
                let help = "every block ends with `ret`, `br`, `switch` or `unreachable`";
                return Err(self.expected("an instruction").with_help(help));
            }
            let instruction = self.instruction(operands)?;
            self.module.append(block, instruction);
            self.watch_memory()?;
        }
        Ok(())
    }

    fn instruction(&mut self, operands: &mut Vec<Value>) -> Result<InstructionId> {
        let first = self.token;
        let name = (first.kind == Kind::Local).then(|| self.advance());
        if name.is_some() {
            self.expect('=')?;
        }
        let (op, ty) = match self.word() {
            "call" | "tail" | "musttail" => self.call(operands)?,
            "phi" => self.phi(operands)?,
            "ret" | "br" | "switch" | "unreachable" => {
                (self.terminator(operands)?, self.intern_type(Type::Void)?)
            }
            "alloca" | "load" | "store" | "cmpxchg" | "atomicrmw" | "fence" => {
                self.memory_operation(operands)?
            }
            "invoke" | "landingpad" | "resume" | "indirectbr" | "va_arg" => {
                return Err(self.not_in_dxil());
            }
            _ => self.computation(Form::Instruction, operands)?,
        };
        let id = match (self.module[ty], name) {
            (Type::Void, Some(name)) => {
                return Err(self.error(name.range(), "this instruction gives no value to name"));
            }
            (Type::Void, None) => self.module.add_instruction(op, ty, []),
            _ => self.define_result(name, first, ty)?,
        };
        self.module[id].op = op;
        self.module[id].operands = self.module.add_list(operands.drain(..));
        self.source_map.instructions[id] = Some(Offset::new(first.start));
        if self.is_at(',') {
            self.instruction_metadata(id)?;
        }
        Ok(id)
    }

    fn call(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let marks = match self.word() {
            "tail" => call_bits::TAIL,
            "musttail" => call_bits::TAIL | call_bits::MUST_TAIL,
            _ => 0,
        };
        if marks != 0 {
            self.advance();
        }
        self.expect_word("call")?;
        let convention =
            CallConvention(marks | self.calling_convention()? << call_bits::CONVENTION_SHIFT);
        let mut gathered = Gathered::default();
        self.slot_attributes(&mut gathered, 0)?;
        // The result's type, or that of the whole function.
        let (stated_start, stated) = (self.token.start, self.any_type()?);
        let stated_place = self.since(stated_start);

        let callee_token = self.token;
        let callee = match callee_token.kind {
            Kind::Global => {
                self.advance();
                Some(self.symbol(callee_token)?)
            }
            // Its type may follow only from the arguments.
            _ if callee_token.kind == Kind::Local || matches!(self.word(), "null" | "undef") => {
                self.advance();
                None
            }
            _ if self.is_at_expression() => Some(self.nested(Self::expression)?.1),
            _ => return Err(self.expected("a function, such as `@name`")),
        };
        let callee_place = self.since(callee_token.start);
        let arguments = self.arguments(&mut gathered)?;
        let callee = match callee {
            Some(callee) => callee,
            None => self.indirect_callee(callee_token, stated, &arguments)?,
        };

        let ty = self.module.type_of(callee).and_then(|pointer| self.module.pointee(pointer));
        let Some((ty, Type::Function { result, parameters, variadic })) =
            ty.map(|ty| (ty, self.module[ty]))
        else {
            return Err(self.error(callee_place, "this is not a function"));
        };
        let name = &self.text[callee_place.clone()];
        if stated != result && stated != ty {
            let (stated, ty) = (self.quoted_type(stated), self.quoted_type(ty));
            return Err(self.error(
                stated_place,
                format_args!("the call says {stated}, but `{name}` is {ty}"),
            ));
        }
        let (count, needed) = (arguments.len(), parameters.len());
        if count < needed || (count > needed && !variadic) {
            let message = format!("`{name}` takes {needed} arguments, but is given {count}");
            return Err(self.error(callee_place, message));
        }
        for (argument, &needed) in arguments.iter().zip(&self.module[parameters]) {
            if argument.ty != needed {
                return Err(self.mistyped(argument.place.clone(), argument.ty, needed));
            }
        }
        operands.push(callee);
        operands.extend(arguments.iter().map(|argument| argument.value));
        Ok((Op::Call { attributes: self.finish_attributes(gathered)?, convention }, result))
    }

    fn arguments(&mut self, gathered: &mut Gathered) -> Result<Vec<Passed>> {
        self.expect('(')?;
        let mut slot = 0;
        self.list(')', |parser| {
            let (start, ty) = (parser.token.start, parser.parameter_type()?);
            slot += 1;
            parser.slot_attributes(gathered, slot)?;
            let value = match parser.module[ty] {
                Type::Metadata => Value::Metadata(parser.metadata_argument()?),
                _ => parser.value(ty)?,
            };
            Ok(Passed { ty, value, place: parser.since(start) })
        })
    }

    fn indirect_callee(
        &mut self,
        name: Token,
        stated: TypeId,
        arguments: &[Passed],
    ) -> Result<Value> {
        let pointee = match self.module[stated] {
            Type::Function { .. } => stated,
            _ => {
                let parameters =
                    self.type_list(arguments.iter().map(|passed| passed.ty).collect())?;
                self.intern_type(Type::Function { result: stated, parameters, variadic: false })?
            }
        };
        let pointer = self.intern_type(Type::Pointer { pointee, address_space: 0 })?;
        match &self.text[name.range()] {
            "null" => Ok(self.module.intern_constant(pointer, ConstantKind::Null)),
            "undef" => Ok(self.module.undef(pointer)),
            _ => self.local_value(name, pointer),
        }
    }

    fn phi(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        self.advance();
        let (ty, mut blocks) = (self.value_type()?, Vec::new());
        // A block that nothing branches to has phis without entries.
        let mut has_entry = self.is_at('[');
        while has_entry {
            self.expect('[')?;
            operands.push(self.value(ty)?);
            self.expect(',')?;
            blocks.push(self.block()?);
            self.expect(']')?;
            self.watch_memory()?;
            has_entry = self.eat_comma_before_operand();
        }
        Ok((Op::Phi { blocks: self.module.add_list(blocks) }, ty))
    }

    fn terminator(&mut self, operands: &mut Vec<Value>) -> Result<Op> {
        let word = self.word();
        self.advance();
        Ok(match word {
            "ret" => {
                // `void ()*` starts alike.
                if self.word() == "void" && self.second().kind != Kind::Mark('(') {
                    self.advance();
                } else {
                    self.operand(Form::Instruction, operands)?;
                }
                Op::Return
            }
            "br" if self.word() == "label" => {
                let target = self.target_block()?;
                Op::Branch { targets: self.module.add_list([target]) }
            }
            "br" => {
                let boolean = self.intern_type(Type::Integer(1))?;
                self.operand_of_type(Form::Instruction, boolean, operands)?;
                let targets = [self.comma_and_target()?, self.comma_and_target()?];
                Op::Branch { targets: self.module.add_list(targets) }
            }
            "switch" => self.switch(operands)?,
            _ => Op::Unreachable,
        })
    }

    fn switch(&mut self, operands: &mut Vec<Value>) -> Result<Op> {
        let ty = self.operand(Form::Instruction, operands)?;
        let mut targets = vec![self.comma_and_target()?];
        self.expect('[')?;
        while !self.eat(']') {
            self.operand_of_type(Form::Constant, ty, operands)?;
            targets.push(self.comma_and_target()?);
            self.watch_memory()?;
        }
        Ok(Op::Switch { targets: self.module.add_list(targets) })
    }

    fn comma_and_target(&mut self) -> Result<BlockId> {
        self.expect(',')?;
        self.target_block()
    }

    fn target_block(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        self.block()
    }
}
