//! The type table.

use super::fields::{Fields, impossible, in_range};
use super::{Reader, dangling, not_in_dxil};
use crate::ir::bitcode::stream::{Block, Record};
use crate::ir::codes::types as code;
use crate::ir::{List, Text, Type, TypeId};
use crate::support::limits::{TYPE_MEMBERS, TYPES};
use crate::support::wire::index;
use crate::{Error, Result};

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn type_numbered(&mut self, number: u64) -> Result<TypeId> {
        match self.types.get(index(number)) {
            Some(&ty) => Ok(ty),
            None => self.reach_type(number),
        }
    }

    #[inline]
    pub(super) fn take_type(&mut self, fields: &mut Fields<'_>) -> Result<TypeId> {
        self.type_numbered(fields.number()?)
    }

    /// A type that a record implies without naming it. An outline saves the look-up.
    #[inline]
    pub(super) fn implied_type(&mut self, ty: Type) -> TypeId {
        match self.module.is_outline {
            true => self.module.add(ty),
            false => self.module.intern_type(ty),
        }
    }

    pub(super) fn read_types(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        // So a type's number is its place in the arena, which forward references rely on.
        if self.module.types.len() != 0 {
            return Err(Error::malformed("the module has a second table of types"));
        }
        if self.module.is_outline {
            return self.index_types(block, record);
        }
        self.types.reserve(96);
        let mut name = Text::EMPTY;
        while self.next_record(block, record)? {
            match record.code {
                code::COUNT => {}
                code::STRUCT_NAME => name = self.add_text(record.operands()),
                code => {
                    let ty = self.read_type(code, Fields::of(record), &mut name)?;
                    self.define_type(ty)?;
                }
            }
        }
        let forward = std::mem::take(&mut self.unchecked_members);
        let is_named = |id: TypeId| id.index() < self.types.len() && self.module[id].is_named();
        match forward.into_iter().find(|&id| !is_named(id)) {
            Some(id) => Err(dangling("named struct", id.index())),
            None => Ok(()),
        }
    }

    fn define_type(&mut self, ty: Type) -> Result<()> {
        TYPES.check(self.types.len() + 1)?;
        let id = self.module.add(ty);
        let first = self.module.first_equal_type(ty, id);
        self.types.push(if ty.is_named() { id } else { first });
        Ok(())
    }

    pub(super) fn read_type(
        &mut self,
        code: u64,
        mut fields: Fields<'_>,
        name: &mut Text,
    ) -> Result<Type> {
        Ok(match code {
            code::VOID => Type::Void,
            code::HALF => Type::Half,
            code::FLOAT => Type::Float,
            code::DOUBLE => Type::Double,
            code::LABEL => Type::Label,
            code::METADATA => Type::Metadata,
            code::INTEGER => match fields.narrow("integer width")? {
                bits @ 1..=0x80_0000 => Type::Integer(bits),
                bits => return Err(impossible("integer width", bits.into())),
            },
            code::POINTER => Type::Pointer {
                pointee: self.member(fields.number()?),
                address_space: in_range(fields.or_zero(), "address space")?,
            },
            code::ARRAY => {
                let length = fields.number()?;
                Type::Array { length, element: self.member(fields.number()?) }
            }
            code::VECTOR => {
                let length = fields.narrow("vector length")?;
                Type::Vector { length, element: self.member(fields.number()?) }
            }
            code::LITERAL_STRUCT | code::NAMED_STRUCT => Type::Struct {
                name: (code == code::NAMED_STRUCT).then(|| std::mem::take(name)),
                packed: fields.flag()?,
                fields: self.members(fields)?,
            },
            code::FUNCTION => Type::Function {
                variadic: fields.flag()?,
                result: self.member(fields.number()?),
                parameters: self.members(fields)?,
            },
            _ if code == code::OPAQUE || self.module.is_modern => {
                Type::Opaque { name: std::mem::take(name) }
            }
            _ => return Err(not_in_dxil(format_args!("a type of kind {code}"))),
        })
    }

    #[inline]
    fn member(&mut self, number: u64) -> TypeId {
        self.types.get(index(number)).copied().unwrap_or_else(|| {
            let id = TypeId::new(index(number));
            self.unchecked_members.push(id);
            id
        })
    }

    fn members(&mut self, fields: Fields<'_>) -> Result<List<TypeId>> {
        let start = self.module.type_ids.len();
        TYPE_MEMBERS.check(start + fields.0.len())?;
        for &number in fields.0 {
            let member = self.member(number);
            self.module.type_ids.push(member);
        }
        Ok(self.module.type_ids.since(start))
    }
}
