//! The rules for elements that share a register.
//!
//! The validator places the elements in their order, and checks each against what its registers
//! hold so far. The outcome depends on that order, so the same is done here.

use super::element::Element;
use crate::info::{ComponentMask, Interpolation, Interpretation, Location, ShaderFlags};
use crate::support::wire::index;
use crate::validate::Rule;

bitflags::bitflags! {
    /// The directions in which an array goes on from a register.
    #[derive(Clone, Copy, Default, PartialEq)]
    struct Indexing: u8 {
        const UP = 1;
        const DOWN = 2;
    }
}

/// From left to right in a register, ranks never fall.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    Data,
    SystemValue,
    Generated,
}

/// One row of an element.
#[derive(Clone, Copy)]
struct Row {
    role: Interpretation,
    components: ComponentMask,
    indexing: Indexing,
    interpolation: Interpolation,
    /// `None` for 64 bits, which the validator takes for no width in particular.
    width: Option<u32>,
}

impl Row {
    fn rank(self) -> Rank {
        match self.role {
            Interpretation::Arbitrary => Rank::Data,
            Interpretation::Generated => Rank::Generated,
            _ => Rank::SystemValue,
        }
    }

    fn forbids_indexing(self) -> bool {
        matches!(self.role, Interpretation::SystemValue | Interpretation::Generated)
    }
}

#[derive(Clone, Copy, Default)]
struct Register {
    components: [Option<Rank>; 4],
    indexing: Indexing,
    /// A system value or a factor allows no more indexing than there is.
    is_indexing_fixed: bool,
    interpolation: Interpolation,
    width: Option<u32>,
}

/// Why a row does not suit a register.
struct Conflict {
    rule: Rule,
    cause: &'static str,
}

impl Register {
    /// What speaks against the row in any column.
    fn conflict_of_kind(&self, row: Row) -> Option<Conflict> {
        let is_factor = row.role == Interpretation::TessFactor;
        let (rule, cause) = if (row.forbids_indexing() && !self.indexing.is_empty())
            || (is_factor && !row.indexing.contains(self.indexing))
        {
            (Rule::MetaSignatureIndexConflict, "is part of an array")
        } else if self.is_indexing_fixed && !self.indexing.contains(row.indexing) {
            (Rule::MetaSignatureIndexConflict, "holds a system value, which cannot be indexed")
        } else if ![Interpolation::Undefined, row.interpolation].contains(&self.interpolation) {
            (Rule::MetaInterpModeInOneRow, "is interpolated in another way")
        } else if self.width.is_some() && self.width != row.width {
            (Rule::MetaSignatureDataWidth, "holds data of another width")
        } else {
            return None;
        };
        Some(Conflict { rule, cause })
    }

    /// Whether the column is free, but has a higher rank to its left or a lower one to its right.
    fn is_out_of_order(&self, column: usize, rank: Rank) -> bool {
        let (left, right) = self.components.split_at(column);
        self.components[column].is_none()
            && (left.iter().flatten().any(|&other| other > rank)
                || right.iter().flatten().any(|&other| other < rank))
    }

    fn takes(&self, column: usize, rank: Rank) -> bool {
        self.components[column].is_none() && !self.is_out_of_order(column, rank)
    }

    /// Whether so many adjacent columns would take the rank.
    fn has_room(&self, columns: usize, rank: Rank) -> bool {
        (0..=4 - columns)
            .any(|first| (first..first + columns).all(|column| self.takes(column, rank)))
    }

    fn place(&mut self, row: Row) {
        columns(row.components).for_each(|column| self.components[column] = Some(row.rank()));
        self.indexing |= row.indexing;
        self.is_indexing_fixed |= row.forbids_indexing() || row.role == Interpretation::TessFactor;
        (self.interpolation, self.width) = (row.interpolation, row.width);
    }
}

fn columns(mask: ComponentMask) -> impl Iterator<Item = usize> {
    (0..4).filter(move |column| mask.bits() >> column & 1 == 1)
}

/// The registers of one stream.
#[derive(Default)]
pub(super) struct Registers([Register; 32]);

impl Registers {
    /// Places the element, unless it conflicts. Overlaps and elements that lie outside the
    /// registers are passed over, since `info::check` reports those.
    pub(super) fn add(&mut self, element: &Element<'_>) {
        let role = element.role.filter(|role| role.takes_register());
        let (Some(role), Some(Location { register: first, column })) = (role, element.location)
        else {
            return;
        };
        let count = index(element.rows());
        let registers = self.0.get_mut(index(first)..).and_then(|rest| rest.get_mut(..count));
        let Some(registers) = registers.filter(|_| column.saturating_add(element.columns) <= 4)
        else {
            return;
        };
        let has_16_bits = element.cx.info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        let width = match element.component_type.width() {
            64 => None,
            16 if has_16_bits => Some(16),
            _ => Some(32),
        };
        let row = |row: usize| {
            let mut indexing = Indexing::empty();
            indexing.set(Indexing::UP, row > 0);
            indexing.set(Indexing::DOWN, row + 1 < count);
            let (components, interpolation) = (element.register_mask(), element.interpolation);
            Row { role, components, indexing, interpolation, width }
        };
        let report = |offset: usize, Conflict { rule, cause }| {
            element.fault(rule, format_args!("register {} {cause}", index(first) + offset));
        };

        for (offset, register) in registers.iter().enumerate() {
            if let Some(conflict) = register.conflict_of_kind(row(offset)) {
                return report(offset, conflict);
            }
            if !register.has_room(index(element.columns), row(offset).rank()) {
                break;
            }
        }
        for (offset, register) in registers.iter().enumerate() {
            let rank = row(offset).rank();
            match columns(element.register_mask()).find(|&column| !register.takes(column, rank)) {
                Some(column) if register.is_out_of_order(column, rank) => {
                    let rule = Rule::MetaSignatureIllegalComponentOrder;
                    return report(
                        offset,
                        Conflict { rule, cause: "would be out of order with it" },
                    );
                }
                Some(_) => return,
                None => {}
            }
        }
        registers.iter_mut().enumerate().for_each(|(offset, register)| register.place(row(offset)));
    }

    /// The runtime passes SV_ViewID to a pixel shader as one more generated value.
    pub(super) fn has_room_for_view_id(&self) -> bool {
        let view_id = Row {
            role: Interpretation::Generated,
            components: ComponentMask::X,
            indexing: Indexing::empty(),
            interpolation: Interpolation::Constant,
            // With no width it shares a register with nothing but 64-bit data.
            width: None,
        };
        let fits = |register: &Register| {
            register.conflict_of_kind(view_id).is_none() && register.has_room(1, view_id.rank())
        };
        self.0.iter().any(fits)
    }
}
