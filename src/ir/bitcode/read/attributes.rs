//! Attribute groups, and the lists that are made of them.

use super::fields::{Fields, impossible, in_range};
use super::{Reader, dangling, not_in_dxil};
use crate::ir::bitcode::stream::{Block, Record};
use crate::ir::codes::attribute as code;
use crate::ir::{Attribute, AttributeKind, Attributes, AttributesId, List, SlotAttributes, Text};
use crate::support::limits::{ATTRIBUTE_GROUPS, ATTRIBUTES};
use crate::support::wire::index;
use crate::{Error, Result};

/// The forms in which today's LLVM gives a function an attribute without and with a type.
const TYPE_FLAG: u64 = 5;
const TYPE: u64 = 6;

/// The attributes of a function, of its result or of one parameter.
#[derive(Clone, Copy)]
pub(super) struct Group {
    slot: u64,
    attributes: List<Attribute>,
}

impl<'a> Reader<'a> {
    /// Lists are numbered from 1.
    #[inline]
    pub(super) fn attribute_list(&self, number: u64) -> Result<Option<AttributesId>> {
        match number.checked_sub(1).map(index).filter(|_| !self.module.is_outline) {
            Some(at) if at >= self.module.attribute_lists.len() => {
                Err(dangling("attribute list", number))
            }
            at => Ok(at.map(AttributesId::new)),
        }
    }

    pub(super) fn read_attribute_groups(
        &mut self,
        block: &Block,
        record: &mut Record<'a>,
    ) -> Result<()> {
        while self.next_record(block, record)? {
            if record.code != code::GROUP {
                continue;
            }
            let mut fields = Fields::of(record);
            let (number, slot) = (fields.number()?, fields.number()?);
            // Today's parameters have attributes of forms that no analysis needs.
            let attributes = match self.module.is_modern && slot != code::FUNCTION_SLOT {
                true => List::EMPTY,
                false => self.read_attributes(fields)?,
            };
            self.attribute_groups.insert(number, Group { slot, attributes });
            ATTRIBUTE_GROUPS.check(self.attribute_groups.len())?;
        }
        Ok(())
    }

    fn read_attributes(&mut self, mut fields: Fields<'_>) -> Result<List<Attribute>> {
        let start = self.module.attributes.len();
        while let Some(form) = fields.optional() {
            let kind = |fields: &mut Fields<'_>| fields.narrow("attribute").map(AttributeKind);
            let attribute = match form {
                code::FLAG => Attribute::Flag(kind(&mut fields)?),
                code::NUMBER => Attribute::Number(kind(&mut fields)?, fields.number()?),
                code::KEY => {
                    Attribute::String { key: self.add_text(fields.c_string()?), value: Text::EMPTY }
                }
                code::KEY_AND_VALUE => Attribute::String {
                    key: self.add_text(fields.c_string()?),
                    value: self.add_text(fields.c_string()?),
                },
                TYPE_FLAG if self.module.is_modern => Attribute::Flag(kind(&mut fields)?),
                TYPE if self.module.is_modern => {
                    Attribute::Number(kind(&mut fields)?, fields.number()?)
                }
                _ => return Err(impossible("form of attribute", form)),
            };
            ATTRIBUTES.check(self.module.attributes.len() - start + 1)?;
            self.module.add(attribute);
        }
        Ok(self.module.attributes.since(start))
    }

    pub(super) fn read_attribute_lists(
        &mut self,
        block: &Block,
        record: &mut Record<'a>,
    ) -> Result<()> {
        while self.next_record(block, record)? {
            if record.code != code::LIST {
                return Err(not_in_dxil("attributes in the encoding of LLVM 3.2"));
            }
            ATTRIBUTE_GROUPS.check(record.operands().len())?;
            let start = self.module.slot_attributes.len();
            let mut function = None;
            for number in record.operands() {
                let group = self.attribute_groups.get(number).copied();
                let Group { slot, attributes } =
                    group.ok_or_else(|| dangling("attribute group", number))?;
                if slot != code::FUNCTION_SLOT {
                    self.module
                        .add(SlotAttributes { slot: in_range(slot, "parameter")?, attributes });
                } else if function.replace(attributes).is_some() {
                    return Err(Error::malformed("a function has two groups of attributes"));
                }
            }
            let slots = self.module.slot_attributes.since(start);
            self.module[slots].sort_by_key(|group| group.slot);
            self.module.add(Attributes { function: function.unwrap_or_default(), slots });
        }
        Ok(())
    }
}
