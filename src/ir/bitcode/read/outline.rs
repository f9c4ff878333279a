//! The types and functions of an outline, which are only indexed until something reaches them.
//!
//! Most of a shader's type table describes the operations that its code calls, and most of its
//! functions are those operations. Its metadata reaches none of them. So an outline passes over
//! each type's record and notes where it is, and decodes it when a global variable, a constant or
//! metadata first names it. Until then the type is an opaque stand-in, to which nothing leads.
//!
//! Constants and metadata are not indexed: a stripped shader's metadata reaches nearly all of them,
//! and passing over a record costs about as much as reading it in place.

use super::fields::Fields;
use super::{Reader, dangling};
use crate::Result;
use crate::ir::bitcode::stream::{Block, Mark, Record};
use crate::ir::codes::types as code;
use crate::ir::{Function, FunctionId, GlobalSymbol, Text, Type, TypeId, Value};
use crate::support::limits::TYPES;
use crate::support::wire::index;

/// Where a type's records are, by its number.
#[derive(Default)]
pub(super) struct TypeIndex<'a> {
    entries: Vec<Entry>,
    /// The caller's record is in use when a type is reached.
    record: Record<'a>,
}

#[derive(Clone, Copy)]
struct Entry {
    record: Mark,
    name: Option<Mark>,
    is_named: bool,
    is_reached: bool,
}

impl TypeIndex<'_> {
    pub(super) fn memory(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>()
    }

    /// A type may use those before it, and named structs anywhere.
    pub(super) fn is_usable(&self, member: TypeId, user: TypeId) -> bool {
        self.entries.get(member.index()).is_some_and(|entry| member < user || entry.is_named)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn index_types(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        let entries = &mut self.type_index.entries;
        entries.reserve(32);
        let mut name = None;
        while let Some((code, mark)) = self.cursor.skip_record(block, record)? {
            match code {
                code::COUNT => {}
                code::STRUCT_NAME => name = Some(mark),
                _ => {
                    TYPES.check(entries.len() + 1)?;
                    let is_named = matches!(code, code::NAMED_STRUCT | code::OPAQUE);
                    let name = name.take_if(|_| is_named);
                    entries.push(Entry { record: mark, name, is_named, is_reached: false });
                }
            }
        }
        let stand_in = Type::Opaque { name: Text::EMPTY };
        self.module.types.extend(std::iter::repeat_n(stand_in, entries.len()));
        Ok(())
    }

    /// The type of this number, decoded with all that it is made of.
    #[inline(always)]
    pub(super) fn reach_type(&mut self, number: u64) -> Result<TypeId> {
        let entry = self.type_index.entries.get(index(number));
        let id = TypeId::new(index(number));
        if !entry.ok_or_else(|| dangling("type", number))?.is_reached {
            self.decode_types_from(id)?;
        }
        Ok(id)
    }

    #[inline(never)]
    fn decode_types_from(&mut self, root: TypeId) -> Result<()> {
        let mut record = std::mem::take(&mut self.type_index.record);
        let mut next = Some(root);
        while let Some(id) = next.take().or_else(|| self.unchecked_members.pop()) {
            let entry = self.type_index.entries[id.index()];
            if entry.is_reached {
                continue;
            }
            self.type_index.entries[id.index()].is_reached = true;
            let mut name = Text::EMPTY;
            if let Some(mark) = entry.name {
                self.cursor.read_marked(mark, &mut record)?;
                name = self.add_text(record.operands());
            }
            self.cursor.read_marked(entry.record, &mut record)?;
            let first_member = self.unchecked_members.len();
            self.module[id] = self.read_type(record.code, Fields::of(&record), &mut name)?;
            let mut members = self.unchecked_members[first_member..].iter();
            if let Some(member) = members.find(|&&member| !self.type_index.is_usable(member, id)) {
                return Err(dangling("named struct", member.index()));
            }
        }
        self.type_index.record = record;
        Ok(())
    }

    /// Declares a function from the first fields of its record. Until it is reached, both its
    /// types are the one that the record names.
    pub(super) fn index_function(
        &mut self,
        [ty, _convention, is_declaration]: [u64; 3],
    ) -> Result<()> {
        if index(ty) >= self.type_index.entries.len() {
            return Err(dangling("type", ty));
        }
        let ty = TypeId::new(index(ty));
        let mut function = Function::new(GlobalSymbol::default(), ty, ty);
        function.is_definition = is_declaration == 0;
        let value = self.add_function(function);
        self.values.push(value);
        Ok(())
    }

    #[inline]
    pub(super) fn reach_value(&mut self, value: Value) -> Result<()> {
        match value {
            Value::Function(id) if self.module[id].ty == self.module[id].pointer_type => {
                self.reach_function(id)
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn reach_function(&mut self, id: FunctionId) -> Result<()> {
        let named_type = self.reach_type(self.module[id].ty.index() as u64)?;
        (self.module[id].ty, self.module[id].pointer_type) = self.function_types(named_type)?;
        Ok(())
    }
}
