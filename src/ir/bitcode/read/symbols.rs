//! The module's own records, which declare its globals and functions, and the tables of names.

use super::fields::{Fields, impossible, in_range};
use super::values::Place;
use super::{Reader, dangling, not_in_dxil};
use crate::ir::bitcode::stream::{Block, Opened, Record};
use crate::ir::codes::{explicit_type, module as code, symbol};
use crate::ir::{
    BlockId, Comdat, Constant, ConstantKind, Function, Global, GlobalSymbol, Id, Linkage, Text,
    Type, TypeId, Value,
};
use crate::support::code::Coded;
use crate::support::wire::index;
use crate::{Error, Result};

/// Where today's LLVM keeps a symbol's name, in the string table that follows the module.
pub(super) struct TableName {
    value: Value,
    offset: u64,
    size: u64,
}

impl<'a> Reader<'a> {
    /// Reads the next record if it is of a kind and form that makes this quicker.
    pub(super) fn read_module_record_in_place(&mut self, block: &Block) -> Result<bool> {
        let Opened::Numbers { code, operands } = self.cursor.open(block) else { return Ok(false) };
        match code {
            code::TRIPLE => self.module.triple = self.add_text_in_place(operands, block)?,
            code::DATA_LAYOUT => {
                self.module.data_layout = self.add_text_in_place(operands, block)?
            }
            code::FUNCTION if self.module.is_outline => {
                let Some((fields, end)) = operands.first() else { return Ok(false) };
                self.close(end, block)?;
                self.index_function(fields)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn read_module_record(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let is_modern = self.module.is_modern;
        match code {
            code::VERSION => {
                self.version = fields.number()?;
                if self.version >= 2 {
                    self.note_modern();
                }
            }
            code::TRIPLE => self.module.triple = self.add_text(fields.0),
            code::DATA_LAYOUT => self.module.data_layout = self.add_text(fields.0),
            code::GLOBAL | code::FUNCTION => self.read_symbol(code, fields)?,
            code::SECTION_NAME => {
                let name = self.add_text(fields.0);
                self.sections.push(name);
            }
            code::COMDAT if !is_modern => {
                let selection = fields.narrow("kind of comdat")?;
                let _length = fields.number()?;
                let name = self.add_text(fields.0);
                self.module.add(Comdat { name, selection });
            }
            // It takes a value number, which is all that matters here.
            code::OLD_ALIAS | code::ALIAS | code::INDIRECT_FUNCTION if is_modern => {
                let ty = self.implied_type(Type::Void);
                let stand_in = self.module.add(Constant { ty, kind: ConstantKind::Undef });
                self.values.push(Value::Constant(stand_in));
            }
            code::OLD_ALIAS | code::ALIAS | code::INDIRECT_FUNCTION => {
                return Err(not_in_dxil("an alias"));
            }
            code::ASSEMBLY if !is_modern => return Err(not_in_dxil("inline assembly")),
            _ => {}
        }
        Ok(())
    }

    fn read_symbol(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let name =
            if self.version >= 2 { Some((fields.number()?, fields.number()?)) } else { None };
        let value = match code {
            code::GLOBAL => self.read_global(fields)?,
            _ => self.read_function(fields)?,
        };
        self.table_names.extend(name.map(|(offset, size)| TableName { value, offset, size }));
        self.values.push(value);
        Ok(())
    }

    fn read_global(&mut self, mut fields: Fields<'_>) -> Result<Value> {
        let named_type = self.take_type(&mut fields)?;
        let flags = fields.number()?;
        let (ty, address_space) = match self.module[named_type] {
            _ if flags & explicit_type::GLOBAL != 0 => {
                (named_type, in_range(flags >> 2, "address space")?)
            }
            Type::Pointer { pointee, address_space } => (pointee, address_space),
            _ => return Err(Error::malformed("a global variable's type is not a pointer")),
        };
        let pointer_type = self.implied_type(Type::Pointer { pointee: ty, address_space });
        let mut global = Global::new(GlobalSymbol::default(), ty, pointer_type, address_space);
        global.is_constant = flags & 1 != 0;
        if let Some(number) = fields.number()?.checked_sub(1) {
            let place = Place::Initializer(self.module.globals.next_id());
            global.initializer = Some(self.value_for(place, number, Some(ty))?);
        }
        global.symbol.linkage = linkage(fields.number()?)?;
        self.read_placement(&mut fields, &mut global.symbol)?;
        global.thread_local_mode = in_range(fields.or_zero(), "thread-local mode")?;
        global.symbol.unnamed_address = fields.or_zero() != 0;
        global.externally_initialized = fields.or_zero() != 0;
        self.read_linking(&mut fields, &mut global.symbol)?;
        Ok(Value::Global(self.module.add(global)))
    }

    fn read_function(&mut self, mut fields: Fields<'_>) -> Result<Value> {
        let named_type = self.take_type(&mut fields)?;
        let (ty, pointer_type) = self.function_types(named_type)?;
        let mut function = Function::new(GlobalSymbol::default(), ty, pointer_type);
        function.calling_convention = fields.narrow("calling convention")?;
        function.is_definition = !fields.flag()?;
        function.symbol.linkage = linkage(fields.number()?)?;
        function.attributes = self.attribute_list(fields.number()?)?;
        self.read_placement(&mut fields, &mut function.symbol)?;
        let collector = fields.or_zero();
        function.symbol.unnamed_address = fields.or_zero() != 0;
        let prologue = fields.or_zero();
        self.read_linking(&mut fields, &mut function.symbol)?;
        let (prefix, personality) = (fields.or_zero(), fields.or_zero());
        if collector | prologue | prefix | personality != 0 && !self.module.is_modern {
            return Err(not_in_dxil("a garbage collector, prologue, prefix or personality"));
        }
        Ok(self.add_function(function))
    }

    /// A function's type and the pointer to it, given that its record may name either.
    pub(super) fn function_types(&mut self, named_type: TypeId) -> Result<(TypeId, TypeId)> {
        let ty = self.module.pointee(named_type).unwrap_or(named_type);
        if self.module.signature(ty).is_none() {
            return Err(Error::malformed("a function's type is not a function type"));
        }
        Ok((ty, self.implied_type(Type::Pointer { pointee: ty, address_space: 0 })))
    }

    #[inline]
    pub(super) fn add_function(&mut self, function: Function) -> Value {
        let id = self.module.add(function);
        if function.is_definition {
            self.bodiless.push_back(id);
        }
        Value::Function(id)
    }

    #[inline]
    fn read_placement(&self, fields: &mut Fields<'_>, symbol: &mut GlobalSymbol) -> Result<()> {
        symbol.alignment = fields.alignment()?;
        if let Some(number) = fields.number()?.checked_sub(1) {
            let section = self.sections.get(index(number));
            symbol.section = *section.ok_or_else(|| dangling("section", number))?;
        }
        symbol.visibility = in_range(fields.or_zero(), "visibility")?;
        Ok(())
    }

    #[inline]
    fn read_linking(&self, fields: &mut Fields<'_>, symbol: &mut GlobalSymbol) -> Result<()> {
        symbol.dll_storage = in_range(fields.or_zero(), "DLL storage class")?;
        symbol.comdat = match fields.or_zero().checked_sub(1).map(index) {
            Some(number) if number < self.module.comdats.len() => Some(Id::new(number)),
            Some(number) if !self.module.is_modern => return Err(dangling("comdat", number)),
            _ => None,
        };
        Ok(())
    }

    /// Reads the names of the module's symbols or, given its blocks, of a function's values.
    pub(super) fn read_names(
        &mut self,
        block: &Block,
        record: &mut Record<'a>,
        blocks: Option<&[BlockId]>,
    ) -> Result<()> {
        while self.next_record(block, record)? {
            let mut fields = Fields::of(record);
            match (record.code, blocks) {
                (symbol::VALUE, _) => {
                    let number = fields.number()?;
                    let value = self.values.get(index(number)).copied();
                    let name = self.add_text(fields.0);
                    self.set_name(value.ok_or_else(|| dangling("value", number))?, name);
                }
                (symbol::BLOCK, Some(blocks)) => {
                    let number = fields.number()?;
                    let id = blocks.get(index(number)).copied();
                    let id = id.ok_or_else(|| dangling("basic block", number))?;
                    self.module[id].name = self.add_text(fields.0);
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn read_string_table(
        &mut self,
        block: &Block,
        record: &mut Record<'a>,
    ) -> Result<()> {
        self.next_record(block, record)?;
        let table = self.module.add_text(record.blob);
        // Names may overlap, so that a small table would stand for any amount of text.
        let mut unclaimed = table.len().saturating_mul(2);
        for TableName { value, offset, size } in std::mem::take(&mut self.table_names) {
            let name =
                table.part(index(offset), index(size)).filter(|name| name.len() <= unclaimed);
            let name =
                name.ok_or_else(|| Error::malformed("the names do not fit the string table"))?;
            unclaimed -= name.len();
            self.set_name(value, name);
        }
        Ok(())
    }

    fn set_name(&mut self, value: Value, name: Text) {
        match value {
            Value::Global(id) => self.module[id].symbol.name = name,
            Value::Function(id) => self.module[id].symbol.name = name,
            Value::Argument(id) => self.module[id].name = name,
            Value::Instruction(id) => self.module.notes_mut(id).name = name,
            Value::Constant(_) | Value::Metadata(_) => {}
        }
    }
}

/// Maps the numbers that LLVM has retired as LLVM does.
#[inline]
fn linkage(number: u64) -> Result<Linkage> {
    let linkage = match number {
        1 => Some(Linkage::WeakAny),
        4 => Some(Linkage::LinkOnceAny),
        5 | 6 | 15 => Some(Linkage::External),
        10 => Some(Linkage::WeakOdr),
        11 => Some(Linkage::LinkOnceOdr),
        13 | 14 => Some(Linkage::Private),
        _ => number.try_into().ok().and_then(Linkage::with_code),
    };
    linkage.ok_or_else(|| impossible("linkage", number))
}
