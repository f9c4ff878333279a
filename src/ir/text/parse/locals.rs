//! The names of one function's values and blocks.
//!
//! Every use states its type, so a use before the definition can make the instruction or the
//! block at once, unplaced. The definition fills it in, and no operand needs patching.

use super::Parser;
use super::lexer::{Kind, Name, Token};
use crate::Result;
use crate::ir::{BlockId, FastMap, InstructionId, Op, Text, TypeId, Value};
use crate::support::wire::index;

#[derive(Clone, Copy)]
pub(super) enum Local {
    Value(Value),
    Block(BlockId),
}

#[derive(Default)]
pub(super) struct Locals<'t> {
    /// By their numbers, as far as those have few gaps.
    numbered: Vec<Option<Local>>,
    others: FastMap<Name<'t>, Local>,
    count: usize,
    /// The first use of each that is still to be defined.
    undefined: FastMap<Name<'t>, Token>,
    /// The number of the next value or block that the text gives none.
    next_number: u32,
}

impl<'t> Locals<'t> {
    #[inline]
    fn get(&self, name: &Name<'t>) -> Option<Local> {
        let numbered = match *name {
            Name::Number(number) => self.numbered(number),
            Name::Text(_) => None,
        };
        numbered.or_else(|| self.others.get(name).copied())
    }

    #[inline]
    fn numbered(&self, number: u32) -> Option<Local> {
        *self.numbered.get(index(number))?
    }

    fn insert(&mut self, name: Name<'t>, local: Local) {
        self.count += 1;
        match name {
            Name::Number(number) if index(number) <= 2 * self.count => {
                self.numbered.resize(self.numbered.len().max(index(number) + 1), None);
                self.numbered[index(number)] = Some(local);
            }
            _ => _ = self.others.insert(name, local),
        }
    }
}

/// A name that is being defined.
pub(super) struct Definition<'t> {
    name: Name<'t>,
    /// The name, or the start of what has none.
    token: Token,
    /// What uses have made for it already.
    earlier: Option<(Local, Token)>,
}

impl<'t> Parser<'t> {
    /// An operand of a known type.
    #[inline]
    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        if self.token.kind != Kind::Local {
            return self.constant(ty);
        }
        let token = self.advance();
        self.local_value(token, ty)
    }

    pub(super) fn local_value(&mut self, token: Token, ty: TypeId) -> Result<Value> {
        let local = self.local(token, |parser| {
            Local::Value(Value::Instruction(parser.module.add_instruction(Op::Unreachable, ty, [])))
        });
        match local {
            Local::Value(value) => match self.module.type_of(value).filter(|&found| found != ty) {
                Some(found) => Err(self.mistyped(token.range(), found, ty)),
                None => Ok(value),
            },
            Local::Block(_) => Err(self.misused(token, "a block", "a value")),
        }
    }

    pub(super) fn block(&mut self) -> Result<BlockId> {
        let token = self.take(Kind::Local, "a block, such as `%exit`")?;
        match self.local(token, |parser| Local::Block(parser.module.add_block())) {
            Local::Block(block) => Ok(block),
            Local::Value(_) => Err(self.misused(token, "a value", "a block")),
        }
    }

    #[inline]
    fn local(&mut self, token: Token, make: impl FnOnce(&mut Self) -> Local) -> Local {
        if let Some(known) = token.number(self.text).and_then(|at| self.locals.numbered(at)) {
            return known;
        }
        let name = token.name(self.text);
        if let Some(known) = self.locals.get(&name) {
            return known;
        }
        let local = make(self);
        self.locals.undefined.insert(name.clone(), token);
        self.locals.insert(name, local);
        local
    }

    #[cold]
    fn misused(&self, token: Token, actual: &str, needed: &str) -> crate::Error {
        let name = &self.text[token.range()];
        self.error(token.range(), format_args!("`{name}` is {actual}, but {needed} is expected"))
    }

    /// What has no `name` takes the number after the last one. Unlike LLVM this allows gaps, so
    /// that a line can be removed from a listing without renumbering the rest.
    pub(super) fn start_definition(&mut self, name: Option<Token>, place: Token) -> Definition<'t> {
        let token = name.unwrap_or(place);
        let name = name.map_or(Name::Number(self.locals.next_number), |name| name.name(self.text));
        if let Name::Number(number) = name {
            self.locals.next_number = number.wrapping_add(1);
        }
        let first_use = (!self.locals.undefined.is_empty())
            .then(|| self.locals.undefined.remove(&name))
            .flatten();
        let earlier = first_use.and_then(|first_use| Some((self.locals.get(&name)?, first_use)));
        Definition { name, token, earlier }
    }

    /// Returns the name to store.
    pub(super) fn finish_definition(
        &mut self,
        definition: Definition<'t>,
        local: Local,
    ) -> Result<Text> {
        let Definition { name, token, earlier } = definition;
        let stored = match &name {
            Name::Number(_) => Text::EMPTY,
            Name::Text(text) => self.module.add_text(text),
        };
        match (earlier, self.locals.get(&name), &name) {
            (Some(_), ..) => {}
            (None, None, _) => self.locals.insert(name, local),
            (None, Some(_), Name::Text(_)) => return Err(self.redefined(token)),
            (None, Some(_), Name::Number(number)) => {
                let message = format!("`%{number}` is defined twice");
                return Err(self.error(token.range(), message).with_help(NUMBERING));
            }
        }
        Ok(stored)
    }

    pub(super) fn define_block(&mut self, label: Option<Token>) -> Result<BlockId> {
        let definition = self.start_definition(label, self.token);
        let block = match definition.earlier {
            None => self.module.add_block(),
            Some((Local::Block(block), _)) => block,
            Some((Local::Value(_), used)) => return Err(self.misused(used, "a block", "a value")),
        };
        self.module[block].name = self.finish_definition(definition, Local::Block(block))?;
        Ok(block)
    }

    /// An unplaced instruction whose result has that name and type.
    pub(super) fn define_result(
        &mut self,
        name: Option<Token>,
        place: Token,
        ty: TypeId,
    ) -> Result<InstructionId> {
        let definition = self.start_definition(name, place);
        let id = match definition.earlier {
            None => self.module.add_instruction(Op::Unreachable, ty, []),
            Some((Local::Value(Value::Instruction(id)), _)) if self.module[id].ty == ty => id,
            Some((Local::Value(value), used)) => {
                return Err(self.mistyped(
                    used.range(),
                    ty,
                    self.module.type_of(value).unwrap_or(ty),
                ));
            }
            Some((Local::Block(_), used)) => return Err(self.misused(used, "a value", "a block")),
        };
        let name = self.finish_definition(definition, Local::Value(Value::Instruction(id)))?;
        if !name.is_empty() {
            self.module.notes_mut(id).name = name;
        }
        Ok(id)
    }

    /// Ends the function's scope.
    pub(super) fn finish_locals(&mut self) -> Result<()> {
        let locals = std::mem::take(&mut self.locals);
        let Some((name, &token)) = locals.undefined.iter().min_by_key(|(_, token)| token.start)
        else {
            return Ok(());
        };
        Err(match (locals.get(name), name) {
            (Some(Local::Block(_)), Name::Number(_)) => {
                self.undefined("the block", token).with_help(NUMBERING)
            }
            (Some(Local::Block(_)), _) => self.undefined("the block", token),
            _ => self.undefined("the value", token),
        })
    }
}

const NUMBERING: &str = "a block without a label takes the number after the last one before it; \
                         to give it its own, write a label such as `12:`";
