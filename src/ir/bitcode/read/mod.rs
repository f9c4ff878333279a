//! Reads bitcode into a module, checking every reference.
//!
//! A [`Reader`] walks the file once. Records refer to each other by number, and its tables turn
//! those numbers into handles; a use that comes before its definition is patched later
//! ([`values`]). Each kind of block has its file. Packing a shader needs only what it declares,
//! and reads an [`outline`]: bodies are jumped over, and types are decoded only where reached.

mod attributes;
mod constants;
mod fields;
mod function;
mod instruction;
mod memory;
mod metadata;
mod outline;
mod symbols;
mod types;
mod values;

use std::collections::VecDeque;

use self::attributes::Group;
use self::fields::Fields;
use self::outline::TypeIndex;
use self::symbols::TableName;
use self::values::Forward;
use crate::ir::bitcode::stream::{Block, Cursor, Entry, MAGIC, Numbers, Record, RecordEnd};
use crate::ir::codes::block;
use crate::ir::{FastMap, FunctionId, Id, MetadataKind, Module, Text, TypeId, Value};
use crate::support::file_kind::FileKind;
use crate::support::limits::{BITCODE_BYTES, MODULE_MEMORY};
use crate::support::wire::{self, index};
use crate::{Error, Result};

/// Starts a header that some of LLVM's targets put first: a version, an offset and a size follow.
const WRAPPER_MAGIC: [u8; 4] = [0xDE, 0xC0, 0x17, 0x0B];

/// No record stores more than a few small items for each of its bits, bodies' arguments aside.
const BITS_BETWEEN_MEASURES: usize = 1 << 16;

/// How much of a module to decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// The triple, data layout, globals, module-level constants and metadata, and the types that
    /// these reach. Of a function there is only its type, if it is reached, and whether it is
    /// defined. There are no names of symbols, and equal types may differ in handle.
    /// Bitcode of today's LLVM gives the same at both depths.
    Outline,
    Full,
}

impl Module {
    /// Reads bitcode of LLVM 3.7 or of today's LLVM: see [`is_modern`](Self::is_modern).
    pub(crate) fn read(bitcode: &[u8], depth: Depth) -> Result<Self> {
        if !bitcode.starts_with(&WRAPPER_MAGIC) {
            return Self::read_bare(bitcode, depth);
        }
        let mut header = wire::Reader::at(bitcode, 8);
        let [offset, size]: [u32; 2] = header.record("the bitcode's wrapper")?;
        let wrapped = wire::Reader::at(bitcode, index(offset)).take(index(size), "the bitcode")?;
        if !wrapped.starts_with(&MAGIC) {
            return Err(ends_early());
        }
        let module = Self::read_bare(wrapped, depth)?;
        match module.is_modern {
            true => Ok(module),
            false => Err(not_in_dxil("a wrapper around its bitcode")),
        }
    }

    fn read_bare(bitcode: &[u8], depth: Depth) -> Result<Self> {
        if !bitcode.starts_with(&MAGIC) {
            return Err(match !bitcode.is_empty() && MAGIC.starts_with(bitcode) {
                true => ends_early(),
                false => FileKind::of(bitcode).instead_of("DXIL bitcode"),
            });
        }
        BITCODE_BYTES.check(bitcode.len())?;
        let mut reader = Reader::new(bitcode, depth);
        match reader.read_file(&mut Record::default()) {
            Ok(()) => Ok(reader.module),
            Err(error) => Err(error.at_offset(reader.cursor.offset())),
        }
    }
}

fn ends_early() -> Error {
    Error::malformed("the bitcode is truncated or damaged: it holds no module")
        .with_help("copy or generate the file again")
}

/// The tables that turn the file's numbers into handles.
struct Reader<'a> {
    cursor: Cursor<'a>,
    module: Module,
    /// The version of the module's encoding: 1 has relative operands, 2 also a string table.
    version: u64,
    /// Empty in an outline, which has the index instead.
    types: Vec<TypeId>,
    type_index: TypeIndex<'a>,
    /// The types that others are made of, and that were not in `types` at the time.
    unchecked_members: Vec<TypeId>,
    /// The module's values, then those of the function being read.
    values: Vec<Value>,
    forward: Vec<Forward>,
    attribute_groups: FastMap<u64, Group>,
    metadata_kinds: FastMap<u64, Id<MetadataKind>>,
    /// How many metadata nodes belong to no function.
    module_metadata: usize,
    /// Where the nodes of the function being read start in the module's arena.
    local_metadata: usize,
    sections: Vec<Text>,
    /// The definitions whose bodies are still to come, in order.
    bodiless: VecDeque<FunctionId>,
    table_names: Vec<TableName>,
    /// The position in the file at which memory is measured next.
    next_measure: usize,
}

impl<'a> Reader<'a> {
    fn new(bitcode: &'a [u8], depth: Depth) -> Self {
        let unread_blocks = match depth {
            Depth::Outline => &[block::FUNCTION, block::SYMBOL_TABLE][..],
            Depth::Full => &[],
        };
        Self {
            cursor: Cursor::new(bitcode, unread_blocks),
            module: Module { is_outline: depth == Depth::Outline, ..Module::empty() },
            version: 0,
            types: Vec::new(),
            type_index: TypeIndex::default(),
            unchecked_members: Vec::new(),
            values: Vec::with_capacity(104),
            forward: Vec::new(),
            attribute_groups: FastMap::default(),
            metadata_kinds: FastMap::default(),
            module_metadata: 0,
            local_metadata: 0,
            sections: Vec::new(),
            bodiless: VecDeque::new(),
            table_names: Vec::new(),
            next_measure: BITS_BETWEEN_MEASURES,
        }
    }

    fn read_file(&mut self, record: &mut Record<'a>) -> Result<()> {
        let mut has_module = false;
        while let Some(block) = self.cursor.next_top_level_block()? {
            match block.id {
                block::MODULE if !has_module => {
                    self.read_module(&block, record)?;
                    has_module = true;
                    // Whatever follows the module of a DXIL part is padding.
                    if self.version < 2 {
                        return Ok(());
                    }
                }
                block::STRING_TABLE if has_module => return self.read_string_table(&block, record),
                block::IDENTIFICATION => {
                    self.note_modern();
                    self.cursor.leave(&block);
                }
                _ => self.cursor.leave(&block),
            }
        }
        Err(match has_module {
            true => Error::malformed("the bitcode is truncated: its string table is missing"),
            false => ends_early(),
        })
    }

    /// Such a module cannot be built, so it is read in one way, whatever depth was asked for.
    fn note_modern(&mut self) {
        self.module.is_modern = true;
        self.module.is_outline = false;
    }

    fn read_module(&mut self, module: &Block, record: &mut Record<'a>) -> Result<()> {
        loop {
            while self.read_module_record_in_place(module)? {}
            match self.next(module, record)? {
                Entry::Record => self.read_module_record(record.code, Fields::of(record))?,
                Entry::Block(block) => self.read_module_block(&block, record)?,
                Entry::End => break,
            }
        }
        if !self.bodiless.is_empty() {
            return Err(Error::malformed("a function is defined, but its body is missing"));
        }
        self.resolve_forward_values()
    }

    fn read_module_block(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        let is_full = !self.module.is_outline;
        match block.id {
            block::TYPES => return self.read_types(block, record),
            block::CONSTANTS => return self.read_constants(block, record),
            block::METADATA => return self.read_module_metadata(block, record),
            block::ATTRIBUTE_GROUPS if is_full => return self.read_attribute_groups(block, record),
            block::ATTRIBUTE_LISTS if is_full => return self.read_attribute_lists(block, record),
            block::SYMBOL_TABLE if is_full && !self.module.is_modern => {
                return self.read_names(block, record, None);
            }
            block::FUNCTION => {
                let function = self.bodiless.pop_front();
                let function =
                    function.ok_or_else(|| Error::malformed("a body has no function"))?;
                if is_full && !self.module.is_modern {
                    return self.read_body(function, block, record);
                }
            }
            _ => {}
        }
        self.cursor.leave(block);
        Ok(())
    }

    #[inline(always)]
    fn next(&mut self, block: &Block, record: &mut Record<'a>) -> Result<Entry> {
        let entry = self.cursor.next(block, record)?;
        self.watch_memory(record.operand_count())?;
        Ok(entry)
    }

    #[inline(always)]
    fn next_record(&mut self, block: &Block, record: &mut Record<'a>) -> Result<bool> {
        let found = self.cursor.next_record(block, record)?;
        self.watch_memory(record.operand_count())?;
        Ok(found)
    }

    /// Moves past a record that was read in place.
    #[inline(always)]
    fn close(&mut self, end: RecordEnd, block: &Block) -> Result<()> {
        self.cursor.close(end, block)?;
        self.watch_memory(0)
    }

    #[inline(always)]
    fn watch_memory(&mut self, upcoming: usize) -> Result<()> {
        match self.cursor.position() < self.next_measure {
            true => Ok(()),
            false => self.measure_memory(upcoming),
        }
    }

    /// Checks that there is room for about this many small items more.
    #[cold]
    fn measure_memory(&mut self, upcoming: usize) -> Result<()> {
        /// A vector may double before the next measure.
        fn doubled<T>(items: &[T]) -> usize {
            2 * size_of_val(items)
        }
        // With its key, an entry in the table of interned types takes about this much.
        const INTERNED_TYPE: usize = 256;
        let tables = doubled(&self.values)
            + doubled(&self.forward)
            + doubled(&self.sections)
            + doubled(&self.table_names)
            + self.type_index.memory()
            + self.module.types.len() * INTERNED_TYPE;
        self.next_measure = self.cursor.position() + BITS_BETWEEN_MEASURES;
        MODULE_MEMORY.check(self.module.memory() + tables + upcoming * size_of::<Value>()).map(drop)
    }

    #[inline]
    fn add_text(&mut self, characters: &[u64]) -> Text {
        // LLVM also keeps only the low byte.
        self.module.bytes.extend(characters.iter().map(|character| character.to_le_bytes()[0]))
    }

    #[inline(always)]
    fn add_text_in_place(&mut self, characters: Numbers<'a>, block: &Block) -> Result<Text> {
        let text = self.module.bytes.extend(std::iter::repeat_n(0, characters.left()));
        let end = characters.fill_text(&mut self.module[text]);
        self.close(end, block).map(|()| text)
    }
}

#[cold]
fn dangling(what: &str, number: impl std::fmt::Display) -> Error {
    Error::malformed(format!("a record refers to {what} {number}, which does not exist"))
}

#[cold]
fn not_in_dxil(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("the module has {what}, which DXIL does not use"))
}
