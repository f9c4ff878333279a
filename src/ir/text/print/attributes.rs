//! Attributes, and the numbered groups in which functions and calls have them.

use super::Printer;
use crate::ir::text::keywords::{ALIGN, FLAG_ATTRIBUTES, NUMBER_ATTRIBUTES};
use crate::ir::{Attribute, AttributeKind, AttributesId, FastMap, List, Module};

/// An attribute by its content. They sort in the order in which LLVM prints them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Sorted {
    Flag { rank: Option<usize>, kind: AttributeKind },
    Number { value: u64, kind: AttributeKind },
    String { key: Vec<u8>, value: Vec<u8> },
}

fn sorted(module: &Module, attributes: &[Attribute]) -> Vec<Sorted> {
    let content = |attribute: &Attribute| match *attribute {
        Attribute::Flag(kind) => {
            let rank = FLAG_ATTRIBUTES.0.iter().position(|&(known, _)| known == kind);
            Sorted::Flag { rank, kind }
        }
        Attribute::Number(kind, value) => Sorted::Number { value, kind },
        Attribute::String { key, value } => {
            Sorted::String { key: module[key].to_vec(), value: module[value].to_vec() }
        }
    };
    let mut attributes: Vec<_> = attributes.iter().map(content).collect();
    attributes.sort_unstable();
    attributes.dedup();
    attributes
}

/// The sets that the text defines as `attributes #N`. Equal sets are one group.
#[derive(Default)]
pub(super) struct AttributeGroups {
    /// By their numbers.
    groups: Vec<List<Attribute>>,
    by_content: FastMap<Vec<Sorted>, usize>,
    by_list: FastMap<List<Attribute>, usize>,
}

impl AttributeGroups {
    pub(super) fn add(&mut self, module: &Module, attributes: Option<AttributesId>) {
        let list = attributes.map_or(List::EMPTY, |id| module[id].function);
        if list.is_empty() || self.by_list.contains_key(&list) {
            return;
        }
        let number =
            *self.by_content.entry(sorted(module, &module[list])).or_insert(self.groups.len());
        if number == self.groups.len() {
            self.groups.push(list);
        }
        self.by_list.insert(list, number);
    }
}

/// A number is spelled `align=4` in a group, and `align 4` or `dereferenceable(4)` elsewhere.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Group,
    Inline,
}

impl Printer<'_> {
    pub(super) fn write_attribute_groups(&mut self) {
        for number in 0..self.numbering.groups.groups.len() {
            self.write(if number == 0 { "\nattributes #" } else { "attributes #" });
            self.write_number(number as u64);
            self.write(" = {");
            for attribute in sorted(self.module, &self.module[self.numbering.groups.groups[number]])
            {
                self.write_attribute(&attribute, Place::Group);
            }
            self.write(" }\n");
        }
    }

    /// Such as ` #2`.
    pub(super) fn write_group_number(&mut self, attributes: Option<AttributesId>) {
        let list = attributes.map(|id| self.module[id].function);
        if let Some(&number) = list.and_then(|list| self.numbering.groups.by_list.get(&list)) {
            self.write(" #");
            self.write_number(number as u64);
        }
    }

    /// The comment above a function, which spares the reader a look at its group.
    pub(super) fn write_attributes_comment(&mut self, attributes: Option<AttributesId>) {
        let Some(attributes) = attributes else { return };
        let mut built_in = self.module[self.module[attributes].function].to_vec();
        built_in.retain(|attribute| !matches!(attribute, Attribute::String { .. }));
        if !built_in.is_empty() && self.has_room() {
            self.write("; Function Attrs:");
            for attribute in sorted(self.module, &built_in) {
                self.write_attribute(&attribute, Place::Inline);
            }
            self.write("\n");
        }
    }

    /// Those of the result, which is slot 0, or of a parameter. Each follows a space.
    #[inline]
    pub(super) fn write_slot_attributes(&mut self, attributes: Option<AttributesId>, slot: usize) {
        let module = self.module;
        let slots = attributes.map_or(&[][..], |id| &module[module[id].slots]);
        if let Ok(found) = slots.binary_search_by_key(&slot, |group| group.slot as usize)
            && self.has_room()
        {
            for attribute in sorted(module, &module[slots[found].attributes]) {
                self.write_attribute(&attribute, Place::Inline);
            }
        }
    }

    fn write_attribute(&mut self, attribute: &Sorted, place: Place) {
        const UNKNOWN: &str = "<unknown attribute>";
        self.write(" ");
        match *attribute {
            Sorted::Flag { kind, .. } => self.write(FLAG_ATTRIBUTES.word(kind).unwrap_or(UNKNOWN)),
            Sorted::Number { value, kind } => {
                self.write(NUMBER_ATTRIBUTES.word(kind).unwrap_or(UNKNOWN));
                let (before, after) = match (place, kind) {
                    (Place::Group, _) => ("=", ""),
                    (Place::Inline, ALIGN) => (" ", ""),
                    (Place::Inline, _) => ("(", ")"),
                };
                self.write(before);
                self.write_number(value);
                self.write(after);
            }
            Sorted::String { ref key, ref value } => {
                self.write_string(key);
                if !value.is_empty() {
                    self.write("=");
                    self.write_string(value);
                }
            }
        }
    }
}
