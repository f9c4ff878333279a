//! Writes a module as LLVM 3.7 bitcode.
//!
//! Drivers and translators that are not built on LLVM read only the encodings that DXC writes,
//! so this writes DXC's blocks, abbreviations and records, in DXC's order. It leaves out only the
//! blocks that keep the order of use lists. Constants are numbered by first use, which is one of
//! DXC's two orders.
//!
//! `reach` lists what the module uses, `numbers` holds the number that each item gets in the
//! file, and the other files write one kind of block each. So the order in which a module was
//! made is free.

mod abbreviations;
mod attributes;
mod constants;
mod function;
mod instruction;
mod metadata;
mod numbers;
mod reach;
mod symbols;
mod types;

use self::constants::ConstantScope;
use self::numbers::Numbers;
use self::reach::Reachable;
use crate::ir::bitcode::stream::{Stream, fold_sign};
use crate::ir::codes::{block, module as code};
use crate::ir::{
    Argument, Attributes, Block, Constant, Instruction, Metadata, MetadataKind, Module, Type,
    TypeId, Value,
};
use crate::{Error, Result};

/// The encoding in which an instruction's operands count back from the instruction.
const RELATIVE_OPERANDS: u64 = 1;

impl Module {
    /// Writes LLVM 3.7 bitcode. The same module always gives the same bytes.
    ///
    /// Types, constants and metadata that nothing refers to are left out, and so is the order of
    /// LLVM's use lists. Everything else is kept, debug information included.
    ///
    /// # Errors
    ///
    /// If the module holds something that LLVM 3.7 cannot encode, or is past a limit.
    pub fn to_bitcode(&self) -> Result<Vec<u8>> {
        self.require_llvm_3_7()?;
        if self.is_outline {
            return Err(Error::unsupported("a module that was read in outline cannot be written"));
        }
        let mut writer = Writer::new(self);
        writer.write_module(&Reachable::of(self)?)?;
        Ok(writer.stream.finish())
    }
}

/// A record's operands while they are gathered.
type Fields = Vec<u64>;

/// The tables that turn handles into the file's numbers.
struct Writer<'m> {
    module: &'m Module,
    stream: Stream,
    /// One buffer serves all records.
    spare: Fields,
    types: Numbers<Type>,
    attribute_lists: Numbers<Attributes>,
    constants: Numbers<Constant>,
    metadata: Numbers<Metadata>,
    metadata_kinds: Numbers<MetadataKind>,
    constant_scope: Option<ConstantScope>,
    /// Whether metadata nodes with different handles are known to have different records.
    has_unique_metadata: bool,
    /// How many values and metadata nodes belong to no function.
    module_values: usize,
    module_metadata: usize,
    // These have numbers only while their function is written.
    arguments: Numbers<Argument>,
    instructions: Numbers<Instruction>,
    blocks: Numbers<Block>,
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module) -> Self {
        Self {
            module,
            stream: Stream::new(abbreviations::id_width),
            spare: Fields::with_capacity(128),
            types: Numbers::none(&module.types),
            attribute_lists: Numbers::none(&module.attribute_lists),
            constants: Numbers::none(&module.constants),
            metadata: Numbers::none(&module.metadata),
            metadata_kinds: Numbers::none(&module.metadata_kinds),
            constant_scope: None,
            has_unique_metadata: module.has_unique_metadata(),
            module_values: module.globals.len() + module.functions.len(),
            module_metadata: 0,
            arguments: Numbers::none(&module.arguments),
            instructions: Numbers::none(&module.instructions),
            blocks: Numbers::none(&module.blocks),
        }
    }

    fn write_module(&mut self, reachable: &Reachable) -> Result<()> {
        let module = self.module;
        self.stream.enter(block::MODULE);
        self.stream.record(code::VERSION, &[RELATIVE_OPERANDS])?;
        let type_field = abbreviations::up_to(reachable.types.len() as u64);
        self.stream.share(abbreviations::shared(type_field))?;
        self.write_attributes(&reachable.attribute_lists)?;
        self.write_types(&reachable.types)?;
        let constants = self.number_module_constants(&reachable.constants)?;
        self.write_symbols()?;
        self.write_module_constants(&constants)?;
        self.write_module_metadata(&reachable.metadata)?;
        self.write_metadata_kinds()?;
        self.write_symbol_names()?;
        for (id, function) in module.functions.iter().filter(|(_, function)| function.is_definition)
        {
            self.write_body(id).map_err(|error| {
                error.within(format_args!("function {:?}", module.text(function.symbol.name)))
            })?;
        }
        self.stream.leave()
    }

    /// Writes the record whose operands `gather` appends and whose code it gives.
    fn write(&mut self, gather: impl FnOnce(&Self, &mut Fields) -> Result<u64>) -> Result<()> {
        let mut fields = std::mem::take(&mut self.spare);
        fields.clear();
        let code = gather(self, &mut fields)?;
        self.stream.record(code, &fields)?;
        self.spare = fields;
        Ok(())
    }

    fn write_text(&mut self, code: u64, leading: &[u64], text: &[u8]) -> Result<()> {
        self.write(|_, fields| {
            fields.extend_from_slice(leading);
            fields.extend(characters(text));
            Ok(code)
        })
    }

    fn type_number(&self, ty: TypeId) -> Result<u64> {
        self.types.get(ty).ok_or_else(|| Error::invalid("a type is missing from the module"))
    }

    fn type_of(&self, value: Value) -> Result<TypeId> {
        self.module.type_of(value).ok_or_else(|| Error::invalid("metadata is used as a value"))
    }

    fn pointee_of(&self, pointer: Value) -> Result<TypeId> {
        let pointee = self.module.pointee(self.type_of(pointer)?);
        pointee.ok_or_else(|| Error::invalid("an operand that must be a pointer is not one"))
    }

    #[inline]
    fn value_number(&self, value: Value) -> Result<u64> {
        let number = match value {
            Value::Global(id) => Some(id.index() as u64),
            Value::Function(id) => Some((self.module.globals.len() + id.index()) as u64),
            Value::Constant(id) => self.constants.get(id),
            Value::Argument(id) => self.arguments.get(id),
            Value::Instruction(id) => self.instructions.get(id),
            Value::Metadata(id) => self.metadata.get(id),
        };
        number.ok_or_else(|| Error::invalid("a value is used where it is not defined"))
    }

    /// A value's type and then its number.
    fn typed_value(&self, value: Value) -> Result<[u64; 2]> {
        Ok([self.type_number(self.type_of(value)?)?, self.value_number(value)?])
    }
}

fn characters(text: &[u8]) -> impl Iterator<Item = u64> {
    text.iter().copied().map(u64::from)
}

fn wrong_operands() -> Error {
    Error::invalid("an operation has the wrong number of operands")
}
