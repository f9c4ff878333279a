//! The registers between two stages.
//!
//! Direct3D 12 links stages by register, and each is compiled without knowing the other. So a
//! register depends only on what it holds: the position takes the first, and location N the
//! (N + 1)th. Other system values take the last ones, out of the way of locations that only the
//! other stage has.

use super::unsupported;
use crate::info::{ComponentType, SemanticKind, SignatureElement};
use crate::{Error, Result};

/// The semantic of a location, whose number is the semantic's index.
pub(crate) const LOCATION: &str = "LOC";

const REGISTERS: u32 = 32;
const COLUMNS: u32 = 4;
const MAX_DISTANCES: u32 = 8;
/// The registers of a patch before its first location: four outer factors and two inner ones.
const OUTER_FACTORS: u32 = 4;
const FACTORS: u32 = 6;

/// Where the system values go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SystemValues {
    Last,
    /// A mesh shader may use only 32 registers for its vertices and primitives together.
    AfterLocations,
}

pub(crate) fn component_type(
    scalar: crate::info::ScalarType,
    semantic: &str,
) -> Result<ComponentType> {
    if scalar.size() == 8 {
        return Err(unsupported(format_args!("the 64-bit type of {semantic}")));
    }
    Ok(scalar.component_type())
}

/// Splits an array of clip or cull distances into elements. The two kinds share two registers, of
/// which `taken` columns are in use.
pub(crate) fn distances(
    is_clip: bool,
    length: u32,
    taken: &mut u32,
) -> Result<Vec<SignatureElement>> {
    if length > MAX_DISTANCES - *taken {
        return Err(unsupported("a shader with more than 8 clip and cull distances"));
    }
    let name = if is_clip { "SV_ClipDistance" } else { "SV_CullDistance" };
    let (mut elements, end) = (Vec::new(), *taken + length);
    while *taken < end {
        let columns = (end - *taken).min(COLUMNS - *taken % COLUMNS);
        let semantic = format!("{name}{}", elements.len());
        elements.push(SignatureElement::new(&semantic, ComponentType::F32, columns));
        *taken += columns;
    }
    Ok(elements)
}

/// Places the elements of a vertex, or of a fragment shader's input.
pub(crate) fn place_vertex(
    elements: &mut [SignatureElement],
    system_values: SystemValues,
) -> Result<()> {
    let mut taken = 1_u32;
    for element in elements.iter_mut().filter(|element| element.semantic == LOCATION) {
        taken |= 1 << place_location(element, 1)?;
    }
    // Each group of system values has its register whether or not it is used, so that it does not
    // depend on the others.
    let is_free = |register: &u32| taken & (1 << register) == 0;
    let free: Vec<_> = match system_values {
        SystemValues::Last => (0..REGISTERS).rev().filter(is_free).collect(),
        SystemValues::AfterLocations => (taken.ilog2() + 1..REGISTERS).collect(),
    };
    let (integers, first_distances, shading_rate) = match system_values {
        SystemValues::Last => (0, 1, 3),
        SystemValues::AfterLocations => (2, 0, 3),
    };
    let mut distances = 0;
    for element in elements {
        let (group, column) = match element.kind {
            SemanticKind::Position => {
                *element = element.clone().at(0, 0);
                continue;
            }
            SemanticKind::ClipDistance | SemanticKind::CullDistance => {
                let first = distances;
                distances += element.columns;
                (first_distances + first / COLUMNS, first % COLUMNS)
            }
            SemanticKind::RenderTargetArrayIndex => (integers, 0),
            SemanticKind::ViewportArrayIndex => (integers, 1),
            SemanticKind::PrimitiveId => (integers, 2),
            SemanticKind::IsFrontFace => (integers, 3),
            SemanticKind::ShadingRate => (shading_rate, 0),
            _ => continue,
        };
        let register = free.get(group as usize).ok_or_else(|| {
            Error::invalid(format!("the locations leave no register for {element}"))
                .with_help(format!("use fewer locations: there are {REGISTERS} registers"))
        })?;
        *element = element.clone().at(*register, column);
    }
    Ok(())
}

/// Places the elements of a patch. Direct3D wants the factors in the last column.
pub(crate) fn place_patch(elements: &mut [SignatureElement]) -> Result<()> {
    for element in elements {
        match element.kind {
            SemanticKind::TessFactor => *element = element.clone().at(0, COLUMNS - 1),
            SemanticKind::InsideTessFactor => {
                *element = element.clone().at(OUTER_FACTORS, COLUMNS - 1);
            }
            _ => _ = place_location(element, FACTORS)?,
        }
    }
    Ok(())
}

/// Returns the register. Location 0 takes register `first`.
fn place_location(element: &mut SignatureElement, first: u32) -> Result<u32> {
    let register = element.indices.first().map_or(first, |index| index.saturating_add(first));
    if register >= REGISTERS {
        return Err(Error::invalid(format!(
            "{element} would take register {register}, and there are {REGISTERS} between stages"
        ))
        .with_help(format!("use lower locations: location N takes register N + {first}")));
    }
    *element = element.clone().at(register, 0);
    Ok(register)
}
