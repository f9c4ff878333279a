//! Prints a module as DXC does.
//!
//! [`Numbering`] first gives a number to everything that has no name. The [`Printer`] then
//! appends to one string. Its methods return nothing: the first limit that is passed is noted,
//! all nested printing stops at once from then on, and the error is given at the end.

mod attributes;
mod constants;
mod instruction;
mod metadata;
mod numbering;
mod remarks;
mod structs;
mod symbols;
#[cfg(test)]
mod tests;
mod types;

use self::numbering::{Label, Numbering};
use crate::ir::{
    BlockId, ConstantId, ConstantKind, FastMap, FastSet, InstructionId, MetadataId, Module, Text,
    TypeId,
};
use crate::support::limits::Limit;
use crate::support::limits::text::{EXCERPT_BYTES, LISTING_BYTES, NESTING};
use crate::{Error, Result};

/// Prints a module, or single items of it for messages.
pub(crate) struct Printer<'m> {
    module: &'m Module,
    numbering: Numbering,
    /// Of aggregates. Finding one takes a look at each member, which is too much for every use.
    simplest_forms: FastMap<ConstantId, ConstantKind>,
    out: String,
    /// How long `out` may become.
    room: Limit,
    depth: usize,
    /// Whether instructions get the comments of a listing.
    has_remarks: bool,
    /// What is added to the number of each metadata node.
    first_node: u64,
    /// Metadata strings that stand for an operand which is already spelled.
    verbatim: FastSet<MetadataId>,
    failure: Option<Error>,
}

/// A type as the text spells it, for a message.
pub(crate) fn type_name(module: &Module, ty: TypeId) -> String {
    Printer::with(module, Numbering::default()).excerpt(|printer| printer.write_type(ty))
}

impl<'m> Printer<'m> {
    /// Takes time for the whole module, so keep the printer for all the items to print.
    pub(crate) fn new(module: &'m Module) -> Self {
        Self::with(module, Numbering::of(module))
    }

    fn with(module: &'m Module, numbering: Numbering) -> Self {
        Self {
            module,
            numbering,
            simplest_forms: FastMap::default(),
            out: String::new(),
            room: LISTING_BYTES,
            depth: 0,
            has_remarks: false,
            first_node: 0,
            verbatim: FastSet::default(),
            failure: None,
        }
    }

    pub(super) fn module(mut self) -> Result<String> {
        /// Few lines are shorter.
        const LINE_BYTES: usize = 40;
        self.out.reserve(self.module.instructions.len() * LINE_BYTES);
        self.write_module();
        self.has_room();
        self.failure.map_or(Ok(self.out), Err)
    }

    /// The metadata and the types that it needs, to append to another module's text.
    pub(crate) fn metadata_alone(
        mut self,
        first_node: u32,
        verbatim: FastSet<MetadataId>,
    ) -> String {
        // Metadata made from a description prints in step with that description's size.
        self.room = Limit::new("bytes of metadata", usize::MAX);
        (self.first_node, self.verbatim) = (first_node.into(), verbatim);
        self.write_structs();
        self.write_all_metadata();
        self.out.trim_start().into()
    }

    /// The module after `heading`, with comments that explain its instructions.
    pub(crate) fn listing(self, heading: String) -> Result<String> {
        Self { out: heading, has_remarks: true, ..self }.module()
    }

    /// Such as `%3 = add i32 %1, %2`, on one line.
    pub(crate) fn instruction(&mut self, instruction: InstructionId) -> String {
        let text = self.excerpt(|printer| printer.write_instruction(instruction));
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// Such as `%12` or `%entry`.
    pub(crate) fn block(&mut self, block: BlockId) -> String {
        self.excerpt(|printer| printer.write_block_name(block))
    }

    /// Such as `!5 = !{i32 1, !6}`, or `!"text"` for what is not a node.
    pub(crate) fn metadata(&mut self, metadata: MetadataId) -> String {
        self.excerpt(|printer| printer.write_metadata_definition(metadata))
    }

    /// What `write` prints, cut short if it is too long or too deep for a message.
    fn excerpt(&mut self, write: impl FnOnce(&mut Self)) -> String {
        self.room = Limit::new("bytes", EXCERPT_BYTES);
        write(self);
        self.has_room();
        self.room = LISTING_BYTES;
        let mut text = std::mem::take(&mut self.out);
        if self.failure.take().is_some() {
            text.truncate(EXCERPT_BYTES);
            text.push('…');
        }
        text
    }

    /// Whether printing goes on.
    #[inline]
    fn has_room(&mut self) -> bool {
        if self.out.len() > self.room.max && self.failure.is_none() {
            self.failure = self.room.check(self.out.len()).err();
        }
        self.failure.is_none()
    }

    /// Prints something that lies within another thing of its kind.
    #[inline]
    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if let Err(error) = NESTING.check(self.depth) {
            self.failure.get_or_insert(error);
        } else if self.has_room() {
            write(self);
        }
        self.depth -= 1;
    }

    #[inline]
    fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// A space and then the word, if there is one.
    fn write_word(&mut self, word: Option<&str>) {
        if let Some(word) = word {
            self.out.push(' ');
            self.write(word);
        }
    }

    /// Items with commas between them.
    #[inline]
    fn write_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if !self.has_room() {
                return;
            }
            if position > 0 {
                self.write(", ");
            }
            write(self, item);
        }
    }

    /// Numbers are most of a listing, and `fmt` takes several times as long.
    fn write_number(&mut self, number: impl Into<u64>) {
        self.out.push_str(itoa::Buffer::new().format(number.into()));
    }

    fn write_signed(&mut self, number: i64) {
        self.out.push_str(itoa::Buffer::new().format(number));
    }

    /// Each byte as it is if `is_plain`, which only ASCII may be, and else as `\` and two digits.
    fn write_escaped(&mut self, bytes: &[u8], is_plain: impl Fn(u8) -> bool) {
        if !self.has_room() {
            return;
        }
        for &byte in bytes {
            if is_plain(byte) {
                self.out.push(char::from(byte));
            } else {
                let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
                self.out.extend(['\\', digit(byte >> 4), digit(byte & 0xF)]);
            }
        }
    }

    fn write_string(&mut self, bytes: &[u8]) {
        self.out.push('"');
        self.write_escaped(bytes, |byte| matches!(byte, b' '..=b'~') && !b"\\\"".contains(&byte));
        self.out.push('"');
    }

    /// In quotes if it needs them.
    fn write_name(&mut self, name: Text) {
        if !self.has_room() {
            return;
        }
        let name = &self.module[name];
        let is_plain =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
        let is_bare = name.first().is_some_and(|first| !first.is_ascii_digit());
        match str::from_utf8(name) {
            Ok(text) if is_bare && name.iter().all(is_plain) => self.write(text),
            _ => self.write_string(name),
        }
    }

    fn write_label(&mut self, sigil: char, label: Label) {
        self.out.push(sigil);
        match label {
            Label::Number(number) => self.write_number(number),
            Label::Name(name) => self.write_name(name),
            Label::Unplaced => self.write("<badref>"),
        }
    }

    fn write_block_name(&mut self, block: BlockId) {
        self.write_label('%', self.numbering.blocks[block]);
    }
}
