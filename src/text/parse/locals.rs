//! The names of one function's values and blocks.
//!
//! Every use states its type, so a use before the definition can make the instruction or the
//! block at once, unplaced. The definition fills it in, and no operand needs patching.

use std::collections::hash_map::Entry;

use super::Parser;
use super::lexer::{Kind, Name, Token};
use crate::Result;
use crate::ir::{BlockId, FastMap, InstructionId, Op, Text, TypeId, Value};

#[derive(Clone, Copy)]
pub(super) enum Local {
    Value(Value),
    Block(BlockId),
}

#[derive(Default)]
pub(super) struct Locals<'t> {
    known: FastMap<Name<'t>, Local>,
    /// The first use of each that is still to be defined.
    undefined: FastMap<Name<'t>, Token>,
    /// The number of the next value or block that the text gives none.
    next_number: u32,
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
        let name = token.name(self.text);
        if let Some(&known) = self.locals.known.get(&name) {
            return known;
        }
        let local = make(self);
        self.locals.undefined.insert(name.clone(), token);
        self.locals.known.insert(name, local);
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
        let first_use = self.locals.undefined.remove(&name);
        let earlier =
            first_use.and_then(|first_use| Some((*self.locals.known.get(&name)?, first_use)));
        Definition { name, token, earlier }
    }

    /// Gives the name to store.
    pub(super) fn finish_definition(
        &mut self,
        definition: Definition<'t>,
        local: Local,
    ) -> Result<Text> {
        let stored = self.module.add_text(definition.name.stored());
        match self.locals.known.entry(definition.name) {
            Entry::Vacant(entry) => _ = entry.insert(local),
            Entry::Occupied(_) if definition.earlier.is_some() => {}
            Entry::Occupied(_)
                if matches!(definition.token.kind, Kind::Local | Kind::Label)
                    && stored.is_empty() =>
            {
                return Err(self.redefined(definition.token).with_help(NUMBERING));
            }
            Entry::Occupied(_) if stored.is_empty() => {
                let message = "the number that this would take is in use";
                return Err(self.error(definition.token.range(), message).with_help(NUMBERING));
            }
            Entry::Occupied(_) => return Err(self.redefined(definition.token)),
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
        Err(match (locals.known.get(name), name) {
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
