//! DXC's `-pack-optimized`: elements are placed kind by kind, and the largest of a kind first.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Grid, Piece, REGISTERS, interpolation, no_room, role};
use crate::Result;
use crate::info::{Interpretation, Location, SignatureElement, SignaturePoint};

/// The kinds, in the order in which they are placed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    WholeRegisters,
    FactorArrays,
    Arbitrary,
    SystemValues,
    Distances,
    Generated,
}

#[derive(Clone, Copy)]
struct Item {
    stream: u32,
    group: Group,
    piece: Piece,
    element: usize,
}

pub(super) fn pack(
    point: SignaturePoint,
    elements: &mut [SignatureElement],
    native_16_bit: bool,
) -> Result<()> {
    let mut items = Vec::new();
    for (position, element) in elements.iter_mut().enumerate() {
        element.location = None;
        element.interpolation = interpolation(point, element);
        let Some(role) = role(point, element) else { continue };
        let piece =
            Piece { reserves_registers: false, ..Piece::new(point, element, role, native_16_bit) };
        let group = match role {
            _ if piece.is_alone => continue,
            Interpretation::Target => continue,
            Interpretation::ClipCull => Group::Distances,
            Interpretation::Generated => Group::Generated,
            Interpretation::TessFactor if piece.rows > 1 => Group::FactorArrays,
            _ if piece.columns == 4 => Group::WholeRegisters,
            Interpretation::Arbitrary => Group::Arbitrary,
            _ => Group::SystemValues,
        };
        items.push(Item { stream: element.stream, group, piece, element: position });
    }
    if items.is_empty() {
        // Vertex inputs and render targets have only one packing.
        return super::pack(point, elements, native_16_bit);
    }
    items.sort_by_key(|&Item { stream, group, piece, .. }| {
        (stream, group, piece.interpolation, Reverse((piece.rows, piece.columns)))
    });
    for stream in items.chunk_by(|a, b| a.stream == b.stream) {
        let mut grid = Grid::default();
        for group in stream.chunk_by(|a, b| a.group == b.group) {
            let locations = match group[0].group {
                Group::Distances => distances(&grid, group),
                _ => greedily(grid.clone(), group, 0..REGISTERS),
            };
            if let Some(left_over) = group.get(locations.len()) {
                return Err(no_room(point, &elements[left_over.element], left_over.piece.role));
            }
            for (item, location) in group.iter().zip(locations) {
                grid.place(item.piece, location);
                elements[item.element].location = Some(location);
            }
        }
    }
    Ok(())
}

/// The locations of as many as fit.
fn greedily(mut grid: Grid, items: &[Item], registers: Range<u32>) -> Vec<Location> {
    let place = |item: &Item| {
        let location = grid.first_fit_within(item.piece, registers.clone())?;
        grid.place(item.piece, location);
        Some(location)
    };
    items.iter().map_while(place).collect()
}

/// Distances may take only two registers, so they are packed among themselves first.
fn distances(grid: &Grid, items: &[Item]) -> Vec<Location> {
    if items.iter().any(|item| item.piece.rows > 1) {
        let mut tries = (0..REGISTERS - 1).map(|at| greedily(grid.clone(), items, at..at + 2));
        return tries.find(|locations| locations.len() == items.len()).unwrap_or_default();
    }
    let among_themselves = greedily(Grid::default(), items, 0..2);
    let (mut grid, mut locations) = (grid.clone(), among_themselves.clone());
    for register in 0..2 {
        let members =
            || (0..locations.len()).filter(|&at| among_themselves[at].register == register);
        let members = Vec::from_iter(members());
        let Some(&first) = members.first() else { continue };
        let columns = members.iter().map(|&at| items[at].piece.columns).sum();
        let whole = Piece { columns, ..items[first].piece };
        let Some(start) = grid.first_fit(whole) else { return Vec::new() };
        grid.place(whole, start);
        for at in members {
            locations[at] = Location { column: start.column + locations[at].column, ..start };
        }
    }
    locations
}
