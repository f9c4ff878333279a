//! The signature elements of built-in variables.

use spirv::BuiltIn;

use super::{Cell, Key, Lister};
use crate::Result;
use crate::frontend::vulkan::shader::{Depth, VaryingFlags as Flags};
use crate::frontend::vulkan::{built_ins, registers, unsupported};
use crate::info::{
    ComponentType, Interpolation, ShaderStage, SignatureElement, SignatureKind, TessellatorDomain,
};

impl Lister<'_> {
    /// The cells of its first scalars. Any others are dropped.
    pub(super) fn built_in(
        &mut self,
        built_in: BuiltIn,
        is_output: bool,
        flags: Flags,
        count: u32,
    ) -> Result<Vec<Cell>> {
        let keeps_position =
            built_in == BuiltIn::Position && self.shader.stage == ShaderStage::Domain && !is_output;
        if flags.contains(Flags::UNUSED) && !keeps_position {
            return Ok(Vec::new());
        }
        self.is_invariant |= is_output && flags.contains(Flags::INVARIANT);
        Ok(match (built_in, self.domain) {
            (BuiltIn::PointSize, _) => Vec::new(),
            // With early tests, Vulkan ignores the depth that the shader writes.
            (BuiltIn::FragDepth, _) if self.shader.modes.has_early_tests => Vec::new(),
            (BuiltIn::PrimitiveLineIndicesEXT | BuiltIn::PrimitiveTriangleIndicesEXT, _) => {
                vec![Cell::Indices; count as usize]
            }
            (BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner, Some(domain)) => {
                self.factors(built_in, domain)
            }
            (BuiltIn::ClipDistance | BuiltIn::CullDistance, _) => {
                self.distances(built_in, is_output, count)?
            }
            _ => self.system_value(built_in, is_output, flags, count)?,
        })
    }

    pub(super) fn factors(&mut self, built_in: BuiltIn, domain: TessellatorDomain) -> Vec<Cell> {
        let (outer, inner) = match domain {
            TessellatorDomain::Isoline => (2, 0),
            TessellatorDomain::Triangle => (3, 1),
            _ => (4, 2),
        };
        let (semantic, rows): (_, u8) = match built_in {
            BuiltIn::TessLevelOuter => ("SV_TessFactor", outer),
            _ => ("SV_InsideTessFactor", inner),
        };
        let signature = SignatureKind::PatchConstant;
        let cells = (0..rows.into()).map(|row| {
            let element = SignatureElement::new(semantic, ComponentType::F32, 1).with_rows(rows);
            let id = self.add(signature, Key::Factor(built_in as u32), element);
            Cell::Element { signature, id, row, column: 0 }
        });
        cells.collect()
    }

    fn distances(&mut self, built_in: BuiltIn, is_output: bool, count: u32) -> Result<Vec<Cell>> {
        let signature = self.signature(is_output, Flags::empty());
        let taken = &mut self.distances[usize::from(is_output)];
        let first = *taken;
        let elements = registers::distances(built_in == BuiltIn::ClipDistance, count, taken)?;
        let mut cells = Vec::new();
        for (position, element) in (first..).zip(elements) {
            let (columns, key) =
                (element.columns, Key::BuiltIn(BuiltIn::ClipDistance as u32, position));
            let id = self.add(signature, key, element.with_interpolation(Interpolation::Linear));
            cells.extend((0..columns).map(|column| Cell::Element {
                signature,
                id,
                row: 0,
                column,
            }));
        }
        Ok(cells)
    }

    pub(super) fn system_value(
        &mut self,
        built_in: BuiltIn,
        is_output: bool,
        mut flags: Flags,
        count: u32,
    ) -> Result<Vec<Cell>> {
        let shader = self.shader;
        let computed =
            || Vec::from_iter((0..count).map(|component| Cell::BuiltIn(built_in, component)));
        let Some(value) = built_ins::system_value(shader, built_in, is_output) else {
            return match is_output {
                true => Err(unsupported(format_args!("the built-in output {built_in:?}"))),
                false => Ok(computed()),
            };
        };
        if let Some((minor, feature)) = value.need {
            self.require(minor, feature);
        }
        flags.set(Flags::NO_PERSPECTIVE, built_in != BuiltIn::BaryCoordKHR);
        flags.set(
            Flags::PER_PRIMITIVE,
            built_in != BuiltIn::Position && shader.stage == ShaderStage::Mesh,
        );
        if built_in == BuiltIn::FragCoord {
            flags.set(Flags::SAMPLE, built_ins::runs_per_sample(shader));
            // Direct3D demands this of a shader whose depth only moves one way.
            flags.set(
                Flags::CENTROID,
                shader.modes.depth != Depth::Any && built_ins::writes_depth(shader),
            );
        }
        let signature = self.signature(is_output, flags);
        let is_float = value.component == ComponentType::F32;
        let element = SignatureElement::new(value.semantic, value.component, value.columns)
            .with_interpolation(self.interpolation(signature, is_float, flags));
        let key = match built_in {
            BuiltIn::SamplePosition => BuiltIn::SampleId,
            _ => built_in,
        };
        let id = self.add(signature, Key::BuiltIn(key as u32, 0), element);
        Ok(match value.is_computed {
            true => computed(),
            false => Vec::from_iter((0..value.columns).map(|column| Cell::Element {
                signature,
                id,
                row: 0,
                column,
            })),
        })
    }
}
