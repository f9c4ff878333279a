//! The rules for each stage's properties, beyond the ranges that `info::check` has.

use super::{Context, Rule};
use crate::info::check::Subject;
use crate::info::{
    Entry, Geometry, Hull, Mesh, SemanticKind, ShaderStage, SignatureElement, SignatureKind,
    StageMask, TessellatorDomain, TessellatorOutput, Topology, stages,
};
use crate::ir::{FunctionId, Layout};

const MAX_GEOMETRY_SCALARS: u64 = 1024;
const MAX_PASS_THROUGH_SCALARS: u64 = 3968;
const MAX_MESH_REGISTERS: u64 = 32;
const MAX_MESH_OUTPUT_BYTES: u64 = 32 * 1024;
const MAX_MESH_TOTAL_BYTES: u64 = 47 * 1024;

pub(super) fn check(cx: &Context<'_>) {
    let functions = &cx.analysis.entry_functions;
    let mut layout = None;
    for (index, (entry, &function)) in cx.info.entries.iter().zip(functions).enumerate() {
        let rules = EntryRules { cx, index, entry };
        match (entry.stage, entry) {
            (ShaderStage::Geometry, Entry { geometry: Some(geometry), .. }) => {
                rules.geometry(geometry)
            }
            (ShaderStage::Hull, Entry { hull: Some(hull), .. }) => rules.hull(hull),
            (ShaderStage::Domain, Entry { domain: Some(domain), .. }) => {
                rules.factors(domain.domain)
            }
            (ShaderStage::Mesh, Entry { mesh: Some(mesh), .. }) => rules.mesh(mesh),
            _ => {}
        }
        match function {
            Some(function) if !cx.module[function].is_definition => rules.without_body(),
            Some(function) if entry.stage.is_in(StageMask::RAY) => {
                rules.ray_sizes(function, layout.get_or_insert_with(|| cx.module.layout()));
            }
            _ => {}
        }
    }
}

struct EntryRules<'a> {
    cx: &'a Context<'a>,
    index: usize,
    entry: &'a Entry,
}

/// The number of scalars in a signature, with no gaps counted.
fn scalars(elements: &[SignatureElement]) -> u64 {
    elements.iter().map(|element| u64::from(element.rows()) * u64::from(element.columns)).sum()
}

impl EntryRules<'_> {
    fn fault(&self, rule: Rule, message: impl std::fmt::Display) {
        self.cx.fault(rule, Subject::Entry(self.index), message);
    }

    fn geometry(&self, geometry: &Geometry) {
        let topology = geometry.topology;
        if !matches!(topology, Topology::PointList | Topology::LineStrip | Topology::TriangleStrip)
        {
            let message = format!("its output topology is {topology}");
            self.fault(Rule::SmGSValidOutputPrimitiveTopology, message);
        }
        let (vertices, each) = (geometry.max_vertices, scalars(&self.entry.outputs));
        let total = each.saturating_mul(vertices.into());
        if total > MAX_GEOMETRY_SCALARS {
            let message = format!("it emits {vertices} vertices of {each} scalars, {total} in all");
            self.fault(Rule::SmGSTotalOutputVertexDataRange, message);
        }
    }

    fn hull(&self, hull: &Hull) {
        use TessellatorDomain::Isoline;
        use TessellatorOutput::{Line, Point};
        if hull.input_control_points == 0 && !self.entry.inputs.is_empty() {
            self.fault(
                Rule::SmZeroHSInputControlPointWithInput,
                "it has inputs, but no input control points",
            );
        }
        if self.has_stand_in_domain() {
            return;
        }
        let (domain, output) = (hull.domain, hull.output);
        if output != Point && (domain == Isoline) != (output == Line) {
            let rule = match domain {
                Isoline => Rule::SmIsoLineOutputPrimitiveMismatch,
                _ => Rule::SmTriOutputPrimitiveMismatch,
            };
            self.fault(rule, format_args!("its domain is {domain}, but its output is {output}"));
        }
        self.factors(domain);
        let mut needed = vec![SemanticKind::TessFactor];
        needed.extend((domain != Isoline).then_some(SemanticKind::InsideTessFactor));
        for kind in needed {
            if self.entry.patch_constants.iter().all(|element| element.kind != kind) {
                self.fault(Rule::SmTessFactorForDomain, format_args!("it does not output {kind}"));
            }
        }
    }

    /// An unknown domain has been reported, and nothing follows from its stand-in.
    fn has_stand_in_domain(&self) -> bool {
        self.cx.findings.has(Rule::SmValidDomain)
    }

    fn factors(&self, domain: TessellatorDomain) {
        let (edges, inside) = match domain {
            _ if self.has_stand_in_domain() => return,
            TessellatorDomain::Isoline => (2, 0),
            TessellatorDomain::Triangle => (3, 1),
            TessellatorDomain::Quad => (4, 2),
        };
        for (position, element) in self.entry.patch_constants.iter().enumerate() {
            let (expected, rule) = match element.kind {
                SemanticKind::TessFactor => (edges, Rule::SmTessFactorSizeMatchDomain),
                SemanticKind::InsideTessFactor => (inside, Rule::SmInsideTessFactorSizeMatchDomain),
                _ => continue,
            };
            let (rows, columns) = (element.rows(), element.columns);
            if rows != expected || columns > 1 {
                let signature = SignatureKind::PatchConstant;
                let subject = Subject::Element { entry: self.index, signature, element: position };
                let message = format!(
                    "it is {rows} by {columns}, but the domain {domain} has {expected} by 1"
                );
                self.cx.fault(rule, subject, message);
            }
        }
    }

    fn mesh(&self, mesh: &Mesh) {
        let Entry { outputs: vertices, patch_constants: primitives, payload_bytes, .. } =
            self.entry;
        let registers = |elements: &[SignatureElement]| {
            let end = |element: &SignatureElement| {
                Some(u64::from(element.location?.register) + u64::from(element.rows()))
            };
            elements.iter().filter_map(end).max().unwrap_or(0)
        };
        let (vertex_registers, primitive_registers) = (registers(vertices), registers(primitives));
        let counts = [
            (Rule::SmMeshVSigRowCount, "vertex", vertex_registers),
            (Rule::SmMeshPSigRowCount, "primitive", primitive_registers),
            (
                Rule::SmMeshTotalSigRowCount,
                "vertex and primitive",
                vertex_registers + primitive_registers,
            ),
        ];
        for (rule, what, count) in counts {
            if count > MAX_MESH_REGISTERS {
                self.fault(rule, format_args!("its {what} outputs take {count} registers"));
            }
        }

        let bytes = |elements, count: u32| {
            scalars(elements).saturating_mul(4 * u64::from(count).next_multiple_of(32))
        };
        let output = bytes(vertices, mesh.max_vertices)
            .saturating_add(bytes(primitives, mesh.max_primitives));
        if output > MAX_MESH_OUTPUT_BYTES {
            self.fault(
                Rule::SmMeshShaderOutputSize,
                format_args!("its outputs have {output} bytes"),
            );
        }
        if output.saturating_add((*payload_bytes).into()) > MAX_MESH_TOTAL_BYTES {
            let message =
                format!("its outputs have {output} bytes, and its payload {payload_bytes}");
            self.fault(Rule::SmMeshShaderInOutSize, message);
        }
    }

    /// Only a hull shader can do without code: it then passes its control points through.
    fn without_body(&self) {
        if self.entry.stage != ShaderStage::Hull {
            return self.fault(Rule::MetaEntryFunction, "its function has no body");
        }
        let Some(hull) = &self.entry.hull else { return };
        let (inputs, outputs) = (hull.input_control_points, hull.output_control_points);
        if inputs < outputs {
            let message = format!("it passes {inputs} control points through, but gives {outputs}");
            self.fault(Rule::SmHullPassThruControlPointCountMatch, message);
        }
        let total = scalars(&self.entry.outputs).saturating_mul(outputs.into());
        if total > MAX_PASS_THROUGH_SCALARS {
            let message = format!("its control points have {total} scalars");
            self.fault(Rule::SmOutputControlPointsTotalScalars, message);
        }
    }

    fn ray_sizes(&self, function: FunctionId, layout: &mut Layout<'_>) {
        let Self { cx, entry, .. } = *self;
        let Some((_, parameters)) = cx.module.signature(cx.module[function].ty) else { return };
        let declared = [
            ("payload", entry.payload_bytes, stages![ANY_HIT CLOSEST_HIT MISS CALLABLE]),
            ("attributes", entry.attribute_bytes, stages![ANY_HIT CLOSEST_HIT]),
        ];
        for (&parameter, (what, declared, stages)) in parameters.iter().zip(declared) {
            let ty = cx.module.pointee(parameter).unwrap_or(parameter);
            if entry.stage.is_in(stages)
                && let Ok(size) = layout.alloc_size(ty)
                && size > declared.into()
            {
                let message =
                    format!("it declares {declared} bytes of {what}, but their type has {size}");
                self.fault(Rule::SmRayShaderPayloadSize, message);
            }
        }
    }
}
