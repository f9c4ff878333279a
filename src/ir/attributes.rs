//! Attributes of functions, calls and their parameters.

use smallvec::SmallVec;

use super::{FastMap, FunctionId, Id, List, Module, Text};

pub(crate) type AttributesId = Id<Attributes>;

/// All the attributes of a function or a call. Many may share one, and a change reaches them all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attributes {
    pub(crate) function: List<Attribute>,
    /// In order of their slots.
    pub(crate) slots: List<SlotAttributes>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotAttributes {
    /// 0 is the result, and 1 the first parameter.
    pub(crate) slot: u32,
    pub(crate) attributes: List<Attribute>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Attribute {
    Flag(AttributeKind),
    Number(AttributeKind, u64),
    /// The value may be empty.
    String {
        key: Text,
        value: Text,
    },
}

/// The number that bitcode stores for a built-in attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct AttributeKind(pub(crate) u32);

impl AttributeKind {
    pub(crate) const NO_DUPLICATE: Self = Self(12);
    pub(crate) const NO_INLINE: Self = Self(14);
    pub(crate) const NO_RETURN: Self = Self(17);
    pub(crate) const NO_UNWIND: Self = Self(18);
    pub(crate) const READ_NONE: Self = Self(20);
    pub(crate) const READ_ONLY: Self = Self(21);
    pub(crate) const ARGUMENT_MEMORY_ONLY: Self = Self(45);
    /// The last one that LLVM 3.7 reads.
    pub(crate) const LAST: Self = Self::ARGUMENT_MEMORY_ONLY;
}

impl Module {
    /// Those on the function itself, not on its result or parameters.
    pub(crate) fn function_attributes(&self, function: FunctionId) -> &[Attribute] {
        self[function].attributes.map_or(&[], |list| &self[self[list].function])
    }

    pub(crate) fn has_function_flag(&self, function: FunctionId, kind: AttributeKind) -> bool {
        let mut attributes = self.function_attributes(function).iter();
        attributes.any(|attribute| matches!(*attribute, Attribute::Flag(flag) if flag == kind))
    }

    /// The value of an attribute such as `"hlsl.shader"="compute"`.
    pub(crate) fn string_attribute(&self, function: FunctionId, name: &str) -> Option<&[u8]> {
        self.function_attributes(function).iter().find_map(|attribute| match *attribute {
            Attribute::String { key, value } if &self[key] == name.as_bytes() => Some(&self[value]),
            _ => None,
        })
    }

    /// A list with attributes on the function alone. The writer merges equal lists.
    pub(crate) fn add_function_attributes(&mut self, attributes: &[Attribute]) -> AttributesId {
        let function = self.add_list(attributes.iter().copied());
        self.add(Attributes { function, slots: List::EMPTY })
    }

    /// Removes attributes from every function, call, result and parameter.
    pub(crate) fn retain_attributes(&mut self, keep: impl Fn(&Self, Attribute) -> bool) {
        // Lists share their groups, so each group is filtered once.
        let mut filtered = FastMap::default();
        let mut filter = |module: &mut Self, group: List<Attribute>| {
            *filtered.entry(group).or_insert_with(|| {
                let mut kept = SmallVec::<[_; 4]>::from_slice(&module[group]);
                kept.retain(|&mut attribute| keep(module, attribute));
                module.add_list(kept)
            })
        };
        for id in self.attribute_lists.ids() {
            self[id].function = filter(self, self[id].function);
        }
        for id in self.slot_attributes.ids() {
            self[id].attributes = filter(self, self[id].attributes);
        }
    }
}
