//! Where every byte of a container lies, in a form that is linear in its size.

use serde::{Deserialize, Serialize};

use super::{Container, PartName};

/// The header's major and minor version in every known container.
pub(crate) const VERSION: [u16; 2] = [1, 0];

/// All of a container but its digest.
pub(crate) struct Layout<'a, D: ?Sized = [u8]> {
    pub(crate) version: [u16; 2],
    /// In the order of the file. A part that starts inside an earlier one is only a [`Slot`].
    pub(crate) parts: Vec<Placed<'a, D>>,
    /// Absent when it lists each part once, in order.
    pub(crate) directory: Option<Vec<Slot>>,
    /// Between the last part and the size that the header states.
    pub(crate) gap_at_end: &'a [u8],
    /// Past the size that the header states, and so outside the digest.
    pub(crate) trailing: &'a [u8],
}

pub(crate) struct Placed<'a, D: ?Sized = [u8]> {
    pub(crate) gap_before: &'a [u8],
    pub(crate) name: PartName,
    pub(crate) data: &'a D,
}

/// An entry of the directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Slot {
    /// An index into the layout's parts.
    Part(usize),
    /// The place of a part that overlaps what comes before it.
    Offset(usize),
}

impl<'a, D> Layout<'a, D> {
    /// Parts back to back.
    pub(crate) fn packed(parts: &'a [(PartName, D)]) -> Self {
        let parts = parts.iter().map(|(name, data)| Placed { gap_before: &[], name: *name, data });
        let parts = parts.collect();
        Self { version: VERSION, parts, directory: None, gap_at_end: &[], trailing: &[] }
    }
}

impl<'a> Container<'a> {
    pub(crate) fn layout(&self) -> Layout<'a> {
        let declared = self.declared_bytes();
        let mut in_file_order = self.parts.clone();
        in_file_order.sort_by_key(|part| part.offset);

        let mut end = self.directory_end();
        let (mut parts, mut offsets) = (Vec::new(), Vec::new());
        for part in in_file_order {
            if let Some(gap_before) = declared.get(end..part.offset) {
                parts.push(Placed { gap_before, name: part.name, data: part.data });
                offsets.push(part.offset);
                end = part.end();
            }
        }
        let slot = |at| offsets.binary_search(&at).map_or(Slot::Offset(at), Slot::Part);
        let directory: Vec<_> = self.parts.iter().map(|part| slot(part.offset)).collect();
        let is_plain = directory.iter().enumerate().all(|(nth, slot)| *slot == Slot::Part(nth));
        Layout {
            version: self.version(),
            parts,
            directory: (!is_plain).then_some(directory),
            gap_at_end: declared.get(end..).unwrap_or_default(),
            trailing: self.bytes.get(declared.len()..).unwrap_or_default(),
        }
    }
}
