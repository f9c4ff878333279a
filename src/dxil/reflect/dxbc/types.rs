//! The types in RDEF. Each is stored once, and its users give its offset.

use crate::container::parts::name_at;
use crate::dxil::reflect::buffer::Type;
use crate::dxil::reflect::limits::{check_nesting, type_cost};
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index};
use crate::{Code, Result};

/// Where a type of Shader Model 5 has the offset of its name.
const NAME_FIELD: usize = 32;

pub(super) struct TypeReader<'a> {
    pub(super) part: &'a [u8],
    /// Shader Model 5 adds a name and what a class derives from.
    pub(super) is_extended: bool,
    pub(super) budget: &'a Budget,
}

impl TypeReader<'_> {
    /// `depth` counts the structs around it.
    pub(super) fn read(&self, offset: u32, depth: usize) -> Result<Type> {
        self.budget.spend(type_cost(depth))?;
        let mut reader = Reader::at(self.part, index(offset));
        let [class, base, rows, columns, elements, member_count] =
            reader.record::<[u16; 6]>("a type")?.map(u32::from);
        let mut members = Reader::at(self.part, index(reader.record::<u32>("a type")?));
        let mut ty = Type {
            class: Code::new(class),
            base: Code::new(base),
            rows,
            columns,
            elements,
            dimensions: Vec::from_iter((elements != 0).then_some(elements)),
            ..Type::default()
        };
        if self.is_extended {
            let [_subtype, base_class, interface_count, interfaces]: [u32; 4] =
                reader.record("a type")?;
            ty.type_name = self.type_name(offset)?;
            ty.base_class = (base_class != 0).then(|| self.type_name(base_class)).transpose()?;
            let mut interfaces = Reader::at(self.part, index(interfaces));
            for _ in 0..interface_count {
                self.budget.spend(type_cost(depth))?;
                ty.interfaces.push(self.type_name(interfaces.record("an interface")?)?);
            }
        }
        for _ in 0..member_count {
            let [name, member_type, offset]: [u32; 3] = members.record("a member")?;
            let name = self.name(name)?;
            check_nesting(&name, depth + 1)?;
            ty.members.push(Type { name, offset, ..self.read(member_type, depth + 1)? });
        }
        Ok(ty)
    }

    fn name(&self, offset: u32) -> Result<String> {
        name_at(self.part, index(offset), self.budget).map(Into::into)
    }

    fn type_name(&self, ty: u32) -> Result<String> {
        match Reader::at(self.part, index(ty).saturating_add(NAME_FIELD)).record("a type")? {
            0 => Ok(String::new()),
            name => self.name(name),
        }
    }
}
