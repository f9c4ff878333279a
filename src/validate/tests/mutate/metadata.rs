//! Changes to what a module declares.

use super::Mutator;
use crate::info::{SemanticKind, names};
use crate::ir::{ConstantKind, FastSet, Metadata, MetadataId, Type};
use crate::support::code::{Coded, name_of};

const ENTRY_PROPERTIES: usize = 4;
const ELEMENT_FIELDS: usize = 11;

impl Mutator<'_> {
    /// The tuples that named metadata leads to, but for the compiler's identification.
    fn tuples(&self) -> Vec<MetadataId> {
        let module = &*self.module;
        let roots =
            module.named_metadata.iter().filter(|named| module[named.name].starts_with(b"dx."));
        let mut pending: Vec<_> =
            roots.flat_map(|named| &module[named.nodes]).flatten().copied().collect();
        let (mut seen, mut tuples) = (FastSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            if let Some(operands) = module.metadata_tuple(id).filter(|_| seen.insert(id)) {
                tuples.push(id);
                pending.extend(operands.iter().flatten());
            }
        }
        tuples
    }

    fn edit(
        &mut self,
        tuple: MetadataId,
        edit: impl FnOnce(&mut Vec<Option<MetadataId>>),
    ) -> Option<()> {
        let mut operands = self.module.metadata_tuple(tuple)?.to_vec();
        edit(&mut operands);
        let operands = self.module.add_list(operands);
        self.module[tuple] = Metadata::Tuple { distinct: false, operands };
        Some(())
    }

    pub(super) fn number(&mut self, bits: u32, number: u64) -> Option<MetadataId> {
        let value = self.module.intern_integer(bits, number);
        Some(self.module.intern_metadata_value(value))
    }

    pub(super) fn change_metadata_number(&mut self) -> Option<()> {
        let module = &*self.module;
        let numbers = self.tuples().into_iter().flat_map(|tuple| {
            let operands = module[module[tuple].operands()].iter().enumerate();
            operands.filter_map(move |(position, &operand)| {
                let value = module.metadata_value(operand?)?;
                Some((tuple, position, module.type_of(value)?, module.constant(value)?))
            })
        });
        let (tuple, position, ty, old) = self.random.pick(numbers)?;
        let new = match (old, module[ty]) {
            (ConstantKind::Integer(old), _) => ConstantKind::Integer(self.random.near(old)),
            (ConstantKind::Float(_), Type::Float) => self.float()?,
            _ => return None,
        };
        let value = self.module.intern_constant(ty, new);
        let operand = Some(self.module.intern_metadata_value(value));
        self.edit(tuple, |operands| operands[position] = operand)
    }

    /// Makes an element another system value, in name, in kind or in both.
    pub(super) fn change_semantic(&mut self) -> Option<()> {
        let is_element = |&tuple: &MetadataId| {
            matches!(self.module.metadata_tuple(tuple), Some(fields) if fields.len() == ELEMENT_FIELDS
                && fields[1].is_some_and(|name| self.module.metadata_string(name).is_some()))
        };
        let elements: Vec<_> = self.tuples().into_iter().filter(is_element).collect();
        let element = self.random.pick(elements)?;
        let &kind = self.random.pick(SemanticKind::VARIANTS)?;
        let long = "A".repeat(64 + self.random.below(2));
        let name =
            self.random.pick([name_of(kind), name_of(kind), "", "TEXCOORD", "sv_x", &long])?;
        let name = Some(self.module.intern_metadata_string(name));
        let (kind, keeps_kind) = (self.number(8, kind.to_code().into()), self.random.one_in(4));
        self.edit(element, |fields| {
            fields[1] = name;
            fields[3] = if keeps_kind { fields[3] } else { kind };
        })
    }

    pub(super) fn change_tuple_shape(&mut self) -> Option<()> {
        let tuples = self.tuples();
        let tuple = self.random.pick(tuples)?;
        let length =
            self.module.metadata_tuple(tuple).filter(|operands| !operands.is_empty())?.len();
        let (first, second) = (self.random.below(length), self.random.below(length));
        let how = self.random.below(6);
        self.edit(tuple, |operands| match how {
            0 => _ = operands.remove(first),
            1 => _ = operands.drain(first & !1..length.min((first & !1) + 2)),
            2 => operands.push(operands[first]),
            3 => operands.swap(first, second),
            4 => operands[first] = operands[second],
            _ => operands[first] = None,
        })
    }

    fn set_named(
        &mut self,
        name: &str,
        position: usize,
        operand: Option<MetadataId>,
    ) -> Option<()> {
        let node = (*self.module.named_metadata(name)?.first()?)?;
        let mut operands = self.module.metadata_tuple(node)?.to_vec();
        *operands.get_mut(position)? = operand;
        // The old node may serve as both versions, so it is left as it is.
        let node = self.module.intern_metadata_tuple(&operands);
        self.module.set_named_metadata(name, &[node]);
        Some(())
    }

    /// Another validator version, or another shader model with its DXIL version.
    pub(super) fn change_version(&mut self) -> Option<()> {
        let minor = self.random.below(10) as u64;
        let minor = self.number(32, minor);
        if self.random.one_in(3) {
            return self.set_named(names::VALIDATOR_VERSION, 1, minor);
        }
        self.set_named(names::SHADER_MODEL, 2, minor)?;
        self.set_named(names::DXIL_VERSION, 1, minor)
    }

    pub(super) fn change_profile(&mut self) -> Option<()> {
        let profile = self.random.pick(["ps", "vs", "gs", "hs", "ds", "cs", "lib", "ms", "as"])?;
        let profile = Some(self.module.intern_metadata_string(profile));
        self.set_named(names::SHADER_MODEL, 0, profile)
    }

    /// The first entry, its properties, and where among them the value of the flags stands.
    fn flags_property(&self) -> Option<(MetadataId, Vec<Option<MetadataId>>, Option<usize>)> {
        let module = &*self.module;
        let entry = (*module.named_metadata(names::ENTRY_POINTS)?.first()?)?;
        let properties = *module.metadata_tuple(entry)?.get(ENTRY_PROPERTIES)?;
        let properties = properties.map_or(Some(&[][..]), |list| module.metadata_tuple(list))?;
        let is_flags = |pair: &[Option<MetadataId>]| {
            pair[0].and_then(|tag| module.metadata_integer(tag)) == Some(0)
        };
        let position = properties.chunks_exact(2).position(is_flags).map(|pair| 2 * pair + 1);
        Some((entry, properties.to_vec(), position))
    }

    pub(super) fn set_flags(&mut self, flags: u64) -> Option<()> {
        let (entry, mut properties, position) = self.flags_property()?;
        let flags = self.number(64, flags);
        match position {
            Some(position) => properties[position] = flags,
            None => properties.extend([self.number(32, 0), flags]),
        }
        let properties = Some(self.module.intern_metadata_tuple(&properties));
        self.edit(entry, |fields| fields[ENTRY_PROPERTIES] = properties)
    }

    pub(super) fn flip_flag(&mut self) -> Option<()> {
        let (_, properties, position) = self.flags_property()?;
        let old = position.and_then(|position| self.module.metadata_integer(properties[position]?));
        let flag = 1 << self.random.below(42);
        self.set_flags(old.unwrap_or(0) ^ flag)
    }
}
