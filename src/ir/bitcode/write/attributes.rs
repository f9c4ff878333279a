//! Attribute groups, and the lists that are made of them.

use super::numbers::Twins;
use super::{Fields, Writer, characters};
use crate::ir::codes::{attribute as code, block};
use crate::ir::{Attribute, AttributesId, FastMap, List, Module, Text};
use crate::{Error, Result};

/// A slot and its attributes.
type Group = (u64, List<Attribute>);

impl Writer<'_> {
    /// Equal groups and equal lists are written once, and empty ones not at all.
    pub(super) fn write_attributes(&mut self, lists: &[AttributesId]) -> Result<()> {
        let module = self.module;
        let lists = lists.iter().copied().filter(|&list| groups_of(module, list).next().is_some());
        if lists.clone().next().is_none() {
            return Ok(());
        }
        let groups = self.write_groups(lists.clone().flat_map(|list| groups_of(module, list)))?;
        let list_record = |list, fields: &mut Fields| {
            fields.extend(groups_of(module, list).filter_map(|group| groups.get(&group)));
            Ok(code::LIST)
        };
        let (mut twins, mut written) = (Twins::new(8), 0);
        self.stream.enter(block::ATTRIBUTE_LISTS);
        for list in lists {
            if let Some(twin) = twins.find(list, list_record)? {
                self.attribute_lists.share(list, twin);
                continue;
            }
            written += 1;
            self.attribute_lists.set(list, written);
            self.write(|_, fields| list_record(list, fields))?;
        }
        self.stream.leave()
    }

    /// Lists are numbered from 1.
    pub(super) fn attribute_list_number(&self, list: Option<AttributesId>) -> u64 {
        list.and_then(|list| self.attribute_lists.get(list)).unwrap_or(0)
    }

    fn write_groups(&mut self, groups: impl Iterator<Item = Group>) -> Result<FastMap<Group, u64>> {
        let module = self.module;
        let (mut numbers, mut twins, mut written) = (FastMap::default(), Twins::new(8), 0);
        self.stream.enter(block::ATTRIBUTE_GROUPS);
        for group in groups {
            if numbers.contains_key(&group) {
                continue;
            }
            let twin = twins.find(group, |group, fields| group_record(module, group, fields))?;
            if let Some(&number) = twin.and_then(|twin| numbers.get(&twin)) {
                numbers.insert(group, number);
                continue;
            }
            written += 1;
            numbers.insert(group, written);
            self.write(|_, fields| {
                fields.push(written);
                group_record(module, group, fields)
            })?;
        }
        self.stream.leave()?;
        Ok(numbers)
    }
}

fn groups_of(module: &Module, list: AttributesId) -> impl Iterator<Item = Group> {
    let slots =
        module[module[list].slots].iter().map(|group| (group.slot.into(), group.attributes));
    let groups = slots.chain([(code::FUNCTION_SLOT, module[list].function)]);
    groups.filter(|(_, attributes)| !attributes.is_empty())
}

/// All of the record but the group's number.
fn group_record(module: &Module, (slot, attributes): Group, fields: &mut Fields) -> Result<u64> {
    let c_string = |text: Text| match module[text].contains(&0) {
        true => Err(Error::invalid(format!("the attribute {:?} holds NUL", module.text(text)))),
        false => Ok(characters(&module[text]).chain([0])),
    };
    fields.push(slot);
    for &attribute in &module[attributes] {
        match attribute {
            Attribute::Flag(kind) => fields.extend([code::FLAG, kind.0.into()]),
            Attribute::Number(kind, number) => fields.extend([code::NUMBER, kind.0.into(), number]),
            Attribute::String { key, value } if value.is_empty() => {
                fields.push(code::KEY);
                fields.extend(c_string(key)?);
            }
            Attribute::String { key, value } => {
                fields.push(code::KEY_AND_VALUE);
                fields.extend(c_string(key)?.chain(c_string(value)?));
            }
        }
    }
    Ok(code::GROUP)
}
