//! The rules for signatures, beyond the ranges and overlaps that `info::check` has.
//!
//! `element` looks at one element alone, and `registers` at those that share a register. This
//! file walks the signatures, and has the rules that relate elements by their meaning.

mod element;
mod registers;

use std::hash::{Hash, Hasher};

use element::Element;
use registers::Registers;

use super::{Context, Rule};
use crate::info::check::Subject;
use crate::info::{
    Entry, Interpolation, SemanticKind, ShaderFlags, ShaderStage, SignatureKind, StageMask,
};
use crate::ir::FastSet;
use crate::support::wire::index;

const MAX_DISTANCES: u32 = 8;
const MAX_DISTANCE_REGISTERS: usize = 2;

pub(super) fn check(cx: &Context<'_>) {
    for (index, entry) in cx.info.entries.iter().enumerate() {
        let has_elements = SignatureKind::ALL.iter().any(|&kind| !entry.signature(kind).is_empty());
        if !has_elements {
            continue;
        }
        let message = || format!("a {} shader has a signature", entry.stage);
        if entry.stage.is_in(StageMask::RAY) {
            cx.fault(Rule::SmRayShaderSignatures, Subject::Entry(index), message());
            continue;
        }
        if entry.stage == ShaderStage::Compute {
            cx.fault(Rule::SmCSNoSignatures, Subject::Entry(index), message());
        }
        for kind in SignatureKind::ALL {
            check_signature(cx, index, kind);
        }
        if entry.stage == ShaderStage::Pixel {
            check_conservative_depth(cx, index, entry);
        }
    }
}

fn check_signature(cx: &Context<'_>, entry: usize, kind: SignatureKind) {
    let has_streams = cx.info.profile == ShaderStage::Geometry && kind == SignatureKind::Output;
    let mut streams: Vec<Stream<'_>> = Vec::new();
    for element in Element::all(cx, entry, kind) {
        element.check();
        let stream = Some(index(element.stream)).filter(|&stream| has_streams && stream < 4);
        let stream = stream.unwrap_or(0);
        streams.resize_with(streams.len().max(stream + 1), Stream::default);
        streams[stream].add(&element);
    }
    let reads_view_id = cx.info.flags.contains(ShaderFlags::VIEW_ID);
    if cx.info.profile == ShaderStage::Pixel
        && kind == SignatureKind::Input
        && reads_view_id
        && streams.first().is_some_and(|stream| !stream.registers.has_room_for_view_id())
    {
        let message = "its inputs leave no room for SV_ViewID";
        cx.fault(Rule::SmViewIDNeedsSlot, Subject::Entry(entry), message);
    }
}

/// The semantic of one row. Letter case does not tell names apart.
#[derive(Eq)]
struct Semantic<'a> {
    name: &'a str,
    index: u32,
}

impl PartialEq for Semantic<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.name.eq_ignore_ascii_case(other.name)
    }
}

impl Hash for Semantic<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.index);
        self.name.bytes().for_each(|byte| state.write_u8(byte.to_ascii_uppercase()));
    }
}

/// What the elements so far have taken, in one stream of one signature.
#[derive(Default)]
struct Stream<'a> {
    registers: Registers,
    semantics: FastSet<Semantic<'a>>,
    system_values: Vec<SemanticKind>,
    distance_registers: Vec<u32>,
    distances: u32,
    /// For each element of barycentrics, whether it has perspective.
    barycentrics: Vec<bool>,
}

impl<'a> Stream<'a> {
    fn add(&mut self, element: &Element<'a>) {
        use SemanticKind as Kind;
        let name = element.name();
        let mut indices = element.indices.iter();
        if let Some(index) =
            indices.find(|&&index| !self.semantics.insert(Semantic { name, index }))
        {
            return element.fault(
                Rule::MetaNoSemanticOverlap,
                format_args!("an earlier element has the semantic {name}{index} too"),
            );
        }
        match element.meaning() {
            // A target's register is its index, so targets cannot share one.
            None | Some(Kind::Target) => return,
            Some(Kind::Arbitrary) => {}
            Some(Kind::ClipDistance | Kind::CullDistance) => self.add_distances(element),
            Some(Kind::Barycentrics) => self.add_barycentrics(element),
            Some(kind)
                if kind.is_depth() && self.system_values.iter().any(|kind| kind.is_depth()) =>
            {
                element.fault(Rule::SmPSMultipleDepthSemantic, "an earlier element is a depth too");
            }
            Some(kind) if self.system_values.contains(&kind) => {
                element.fault(
                    Rule::MetaDuplicateSysValue,
                    format_args!("an earlier element is {kind} too"),
                );
            }
            Some(kind) => self.system_values.push(kind),
        }
        self.registers.add(element);
    }

    fn add_distances(&mut self, element: &Element<'_>) {
        let first = element.location.map_or(u32::MAX, |location| location.register);
        for register in (0..element.rows()).map(|row| first.wrapping_add(row)) {
            let registers = &mut self.distance_registers;
            if registers.len() <= MAX_DISTANCE_REGISTERS && !registers.contains(&register) {
                registers.push(register);
            }
        }
        if self.distance_registers.len() > MAX_DISTANCE_REGISTERS {
            element.fault(
                Rule::MetaClipCullMaxRows,
                "with it the distances take more than two registers",
            );
        }
        self.distances = self.distances.saturating_add(element.columns);
        if self.distances > MAX_DISTANCES {
            let message = format!("with it there are {} distances", self.distances);
            element.fault(Rule::MetaClipCullMaxComponents, message);
        }
    }

    fn add_barycentrics(&mut self, element: &Element<'_>) {
        use Interpolation::{NoPerspective, NoPerspectiveCentroid, NoPerspectiveSample};
        let has_perspective = !matches!(
            element.interpolation,
            NoPerspective | NoPerspectiveCentroid | NoPerspectiveSample
        );
        if self.barycentrics.contains(&has_perspective) {
            let how = if has_perspective { "with" } else { "without" };
            let message = format!("an earlier element has barycentrics {how} perspective too");
            element.fault(Rule::MetaBarycentricsTwoPerspectives, message);
        } else {
            self.barycentrics.push(has_perspective);
        }
    }
}

/// A depth that only moves one way is compared with the rasterizer's, so the position that it is
/// computed from must lie within the primitive.
fn check_conservative_depth(cx: &Context<'_>, index: usize, entry: &Entry) {
    use Interpolation::{NoPerspectiveCentroid, NoPerspectiveSample, Undefined};
    let depth = entry.outputs.iter().map(|output| output.kind).find(|kind| kind.is_depth());
    let inputs = Element::all(cx, index, SignatureKind::Input);
    if let Some(depth) = depth.filter(|&depth| depth != SemanticKind::Depth)
        && !entry.runs_per_sample()
        && let Some(position) = inputs.filter(|input| input.kind == SemanticKind::Position).last()
        && !matches!(
            position.interpolation,
            Undefined | NoPerspectiveCentroid | NoPerspectiveSample
        )
    {
        let mode = position.interpolation;
        let message = format!("its interpolation is {mode}, but the shader writes {depth}");
        position.fault(Rule::SmPSConsistentInterp, message);
    }
}
