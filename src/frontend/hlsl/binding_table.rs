//! Registers that a table gives to the resources whose declarations state none.
//!
//! The table is comma-separated values, whose rows end at `;` or a line break. The first row names
//! the columns: `ResourceName, Binding, Space; albedo, t3, 1`.

use crate::info::{Binding, Resource, ResourceClass};
use crate::support::FastMap;
use crate::{Error, Result};

const COLUMNS: [&str; 3] = ["ResourceName", "Binding", "Space"];

#[derive(Clone, Debug, Default)]
pub(crate) struct BindingTable(FastMap<(String, ResourceClass), Slot>);

#[derive(Clone, Copy, Debug)]
struct Slot {
    space: u32,
    register: u32,
}

impl BindingTable {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let rows = text
            .split([';', '\n', '\r'])
            .filter(|row| row.contains(|it: char| it != ',' && !it.is_whitespace()));
        let mut rows =
            rows.map(|row| Vec::from_iter(row.split(',').map(|it| it.trim().trim_matches('"'))));
        let heading = rows.next().unwrap_or_default();
        let [name, binding, space] = COLUMNS.map(|column| {
            let mut found =
                (0..heading.len()).filter(|&at| heading[at].eq_ignore_ascii_case(column));
            found.next().filter(|_| found.next().is_none())
        });
        let (Some(name), Some(binding), Some(space)) = (name, binding, space) else {
            let columns = COLUMNS.join(", ");
            return Err(Error::malformed(format!(
                "the first row must name each of {columns} once, with commas between them"
            )));
        };
        let mut table = Self::default();
        for (number, cells) in (2usize..).zip(rows) {
            let added = match cells.len() == heading.len() {
                true => table.add(cells[name], cells[binding], cells[space]),
                false => Err(Error::malformed(format!("it must have {} cells", heading.len()))),
            };
            added.map_err(|error| error.within(format!("row {number}")))?;
        }
        Ok(table)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add(&mut self, name: &str, binding: &str, space: &str) -> Result<()> {
        let slot = ResourceClass::PART_ORDER.into_iter().find_map(|class| {
            Some((class, number(binding.strip_prefix(class.register_letter())?)?))
        });
        let (class, register) = slot.ok_or_else(|| {
            Error::malformed(format!("'{binding}' is not a register"))
                .with_help("write b, s, t or u, and a number of up to 32 bits")
        })?;
        let space = number(space).ok_or_else(|| {
            Error::malformed(format!("the space '{space}' is not a number of up to 32 bits"))
        })?;
        self.0.insert((name.into(), class), Slot { space, register });
        Ok(())
    }

    pub(super) fn apply(&self, resource: &mut Resource) {
        if !self.0.is_empty()
            && !resource.binding.is_assigned()
            && let Some(slot) = self.0.get(&(resource.name.clone(), resource.class))
        {
            resource.binding = Binding::array(slot.space, slot.register, resource.binding.count);
        }
    }
}

/// As C writes it.
fn number(text: &str) -> Option<u32> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text[2..], 16).ok(),
        [b'0', ..] => u32::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    }
}
