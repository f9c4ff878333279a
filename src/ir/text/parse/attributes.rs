//! Attributes, calling conventions and alignments.

use super::Parser;
use super::lexer::Kind;
use crate::Result;
use crate::ir::text::keywords::{self, call_bits};
use crate::ir::{Alignment, Attribute, Attributes, AttributesId, List, SlotAttributes, Text};
use crate::support::limits::{ATTRIBUTE_GROUPS, ATTRIBUTES};

const LARGEST_ALIGNMENT: u32 = 1 << 29;

/// The attributes of a function or a call, while they are gathered.
#[derive(Default)]
pub(super) struct Gathered {
    slots: Vec<SlotAttributes>,
}

impl Parser<'_> {
    /// `attributes #0 = { nounwind }`
    pub(super) fn define_attribute_group(&mut self) -> Result<()> {
        self.advance();
        if self.token.kind != Kind::Group {
            return Err(self.expected("the number of a group, such as `#0`"));
        }
        let (name, token) = self.defined_name()?;
        self.check(ATTRIBUTE_GROUPS, self.groups.len() + 1)?;
        self.expect('{')?;
        let attributes = self.attributes()?;
        if !self.eat('}') {
            return Err(self.expected("an attribute of LLVM 3.7, or `}`"));
        }
        let group = self.module.add_function_attributes(&attributes);
        self.groups.insert(name, group).map_or(Ok(()), |_| Err(self.redefined(token)))
    }

    fn attributes(&mut self) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while let Some(attribute) = self.attribute()? {
            attributes.push(attribute);
            self.check(ATTRIBUTES, attributes.len())?;
        }
        Ok(attributes)
    }

    fn attribute(&mut self) -> Result<Option<Attribute>> {
        if self.token.kind == Kind::String {
            let key = self.attribute_text()?;
            let value = if self.eat('=') { self.attribute_text()? } else { Text::EMPTY };
            return Ok(Some(Attribute::String { key, value }));
        }
        if let Some(kind) = self.eat_keyword(&keywords::FLAG_ATTRIBUTES) {
            return Ok(Some(Attribute::Flag(kind)));
        }
        let Some(kind) = self.eat_keyword(&keywords::NUMBER_ATTRIBUTES) else { return Ok(None) };
        let is_parenthesized = !self.eat('=') && self.eat('(');
        let number = self.number("a number of bytes")?;
        if is_parenthesized {
            self.expect(')')?;
        }
        Ok(Some(Attribute::Number(kind, number)))
    }

    fn attribute_text(&mut self) -> Result<Text> {
        let (start, text) = (self.token.start, self.string()?);
        if text.contains(&0) {
            return Err(self.error(self.since(start), "an attribute cannot hold a zero byte"));
        }
        Ok(self.module.add_text(text))
    }

    /// Those of the result, which is slot 0, or of a parameter.
    #[inline]
    pub(super) fn slot_attributes(&mut self, gathered: &mut Gathered, slot: u32) -> Result<()> {
        // Calls pass `undef` so often that it is not looked up among the attributes.
        if matches!(self.token.kind, Kind::Word | Kind::String) && self.spelling() != "undef" {
            let attributes = self.attributes()?;
            if !attributes.is_empty() {
                let attributes = self.module.add_list(attributes);
                gathered.slots.push(SlotAttributes { slot, attributes });
            }
        }
        Ok(())
    }

    /// Reads the attributes and groups that follow the parameters, and stores all that was gathered.
    pub(super) fn finish_attributes(&mut self, gathered: Gathered) -> Result<Option<AttributesId>> {
        let (mut groups, mut own) = (Vec::new(), Vec::new());
        // Here `align` is not an attribute, but the function's own alignment.
        while self.word() != "align" {
            if self.token.kind == Kind::Group {
                // As in DXC, a group that is never defined is empty.
                let name = self.advance().name(self.text);
                groups.extend(self.groups.get(&name).copied());
            } else if let Some(attribute) = self.attribute()? {
                own.push(attribute);
            } else {
                break;
            }
            self.check(ATTRIBUTES, groups.len() + own.len())?;
        }
        let function = match (&groups[..], &own[..]) {
            ([] | [_], []) if gathered.slots.is_empty() => return Ok(groups.pop()),
            ([], []) => List::EMPTY,
            (&[group], []) => self.module[group].function,
            _ => {
                own.extend(groups.iter().flat_map(|&id| &self.module[self.module[id].function]));
                self.check(ATTRIBUTES, own.len())?;
                self.module.add_list(own)
            }
        };
        let slots = self.module.add_list(gathered.slots);
        Ok(Some(self.module.add(Attributes { function, slots })))
    }

    pub(super) fn calling_convention(&mut self) -> Result<u16> {
        if let Some(convention) = self.eat_keyword(&keywords::CALLING_CONVENTIONS) {
            return Ok(convention);
        }
        let start = self.token.start;
        let convention = match self.word().strip_prefix("cc").map(str::parse) {
            Some(Ok(number)) => {
                self.advance();
                number
            }
            _ if self.eat_word("cc") => self.number("a calling convention")?,
            _ => 0,
        };
        if convention > call_bits::LAST_CONVENTION {
            return Err(
                self.error(self.since(start), "this is out of range for a calling convention")
            );
        }
        Ok(convention)
    }

    /// What follows `align`.
    pub(super) fn alignment(&mut self) -> Result<Alignment> {
        let (start, bytes): (_, u32) = (self.token.start, self.number("an alignment")?);
        if bytes.count_ones() > 1 || bytes > LARGEST_ALIGNMENT {
            return Err(self.error(self.since(start), "expected a power of two, up to 2^29"));
        }
        Ok(Alignment::of_bytes(bytes))
    }

    /// `, align N`, or nothing.
    pub(super) fn trailing_alignment(&mut self) -> Result<Alignment> {
        if !self.is_at(',') || &self.text[self.second().range()] != "align" {
            return Ok(Alignment::default());
        }
        self.advance();
        self.advance();
        self.alignment()
    }
}
