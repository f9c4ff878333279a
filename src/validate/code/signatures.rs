//! Operations on an entry's signatures: each must name a component that exists, and together they
//! must write the system values among the outputs.

use super::call::Call;
use super::scope::Scope;
use crate::Result;
use crate::dxil::analysis::signature_of;
use crate::info::{
    Entry, InputPrimitive, Interpolation, Interpretation, SemanticKind, ShaderStage,
    SignatureElement, SignatureKind, TessellatorDomain, stages,
};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{Function, FunctionId, InstructionId, SideTable};
use crate::support::code::Coded;
use crate::support::limits::Budget;
use crate::support::terminal::Escaped;
use crate::support::wire::index;
use crate::validate::Rule;

pub(super) struct Signatures<'a> {
    scope: &'a Scope<'a>,
    /// By the entries' places.
    usage: Vec<Usage>,
    /// The calls of `loadOutputControlPoint`, each after its function.
    control_point_loads: Vec<(FunctionId, InstructionId)>,
    /// Many hull shaders can share one long patch-constant function.
    budget: Budget,
}

/// What an entry's code does with its signatures.
#[derive(Default)]
struct Usage {
    /// For each element of the signature that must be written, a bit for each column that is.
    written: Vec<u32>,
    reads_coverage: bool,
    reads_inner_coverage: bool,
}

/// The signature whose system values must be written in full.
fn required_signature(entry: &Entry) -> SignatureKind {
    match entry.stage {
        ShaderStage::Hull => SignatureKind::PatchConstant,
        _ => SignatureKind::Output,
    }
}

impl<'a> Signatures<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        let unused = |entry: &Entry| Usage {
            written: vec![0; entry.signature(required_signature(entry)).len()],
            ..Usage::default()
        };
        let usage = scope.info.entries.iter().map(unused).collect();
        let budget = Budget::for_input(scope.module.instructions.len());
        Self { scope, usage, control_point_loads: Vec::new(), budget }
    }

    /// DXC does not check `loadPatchConstant`.
    pub(super) fn handles(op: DxOp) -> bool {
        use DxOp as O;
        (signature_of(op).is_some() && op != O::LoadPatchConstant)
            || matches!(
                op,
                O::DomainLocation | O::OutputControlPointID | O::Coverage | O::InnerCoverage
            )
            || matches!(op, O::ViewID | O::EmitStream | O::CutStream | O::EmitThenCutStream)
    }

    pub(super) fn check(&mut self, call: &Call<'a>) -> Result<()> {
        use DxOp as O;
        let (scope, op, function) = (self.scope, call.dx.op, call.caller.function);
        let own_place = scope.entry_place(function);
        let Some(place) = own_place.or_else(|| scope.hulls_of(function).first().copied()) else {
            let message =
                format!("{op} is in a function that is no entry, and so has no signature");
            call.fault(Rule::InstrSignatureOperationNotInEntry, message);
            return Ok(());
        };
        let entry = &scope.info.entries[place];
        match op {
            O::StorePatchConstant if own_place.is_none() => {
                self.budget.spend(scope.hulls_of(function).len())?;
                for &hull in scope.hulls_of(function) {
                    self.access(call, hull);
                }
            }
            O::StorePatchConstant => {
                call.fault(Rule::SmOpcodeInInvalidFunction, ONLY_FOR_PATCH_CONSTANTS)
            }
            O::OutputControlPointID => call.fault_if(
                own_place.is_none(),
                Rule::SmOpcodeInInvalidFunction,
                "a patch-constant function has no OutputControlPointID",
            ),
            O::DomainLocation => check_domain_location(call, entry),
            O::EmitStream | O::CutStream | O::EmitThenCutStream => check_stream(call, entry),
            O::Coverage | O::InnerCoverage => {
                let usage = &mut self.usage[place];
                usage.reads_coverage |= op == O::Coverage;
                usage.reads_inner_coverage |= op == O::InnerCoverage;
                let message = "the shader reads both SV_Coverage and SV_InnerCoverage";
                call.fault_if(
                    usage.reads_coverage && usage.reads_inner_coverage,
                    Rule::SmPSCoverageAndInnerCoverage,
                    message,
                );
            }
            _ => match (op, self.access(call, place)) {
                (O::LoadInput, _) => check_vertex(call, entry),
                (O::LoadOutputControlPoint, _) => {
                    self.control_point_loads.push((function, call.dx.id))
                }
                (O::EvalCentroid | O::EvalSampleIndex | O::EvalSnapped, Some(element)) => {
                    check_evaluation(call, entry, element);
                }
                (O::AttributeAtVertex, Some(element)) => call.fault_if(
                    element.interpolation != Interpolation::Constant,
                    Rule::InstrAttributeAtVertexNoInterpolation,
                    format_args!("{} is interpolated", Escaped(&element.semantic)),
                ),
                _ => {}
            },
        }
        Ok(())
    }

    /// Checks the element, the row and the column, and notes what is written.
    fn access(&mut self, call: &Call<'_>, place: usize) -> Option<&'a SignatureElement> {
        let (entry, kind) = (&self.scope.info.entries[place], signature_of(call.dx.op)?);
        let (id, elements) = (index(call.constant(Operand::Element)?), entry.signature(kind));
        let Some(element) = elements.get(id) else {
            let count = elements.len();
            call.fault(
                Rule::InstrOpConstRange,
                format_args!("it names element {id} of a signature that has {count}"),
            );
            return None;
        };
        call.check_range(Operand::Row, 0..element.rows().into());
        let column = call.constant(Operand::Column);
        // DXC lets the column just past the last one pass.
        let is_tolerated = column == Some(element.columns.into());
        if let Some(column) = column
            && (is_tolerated || call.check_range(Operand::Column, 0..element.columns.into()))
            && kind == required_signature(entry)
        {
            self.usage[place].written[id] |= 1 << column.min(31);
        }
        Some(element)
    }

    /// `reached` says which functions an entry calls, itself included.
    pub(super) fn finish(&self, reached: &SideTable<Function, bool>) {
        let scope = self.scope;
        for &(_, load) in
            self.control_point_loads.iter().filter(|&&(function, _)| reached[function])
        {
            scope.fault(Rule::SmOpcodeInInvalidFunction, load, ONLY_FOR_PATCH_CONSTANTS);
        }
        let entries = scope.info.entries.iter().zip(&scope.analysis.entry_functions);
        for ((entry, &function), usage) in entries.zip(&self.usage) {
            check_written(scope, entry, function, &usage.written);
        }
    }
}

const ONLY_FOR_PATCH_CONSTANTS: &str = "only a patch-constant function can use this operation";

fn check_written(scope: &Scope<'_>, entry: &Entry, function: Option<FunctionId>, written: &[u32]) {
    const ALL_FOUR: u32 = 0b1111;
    let kind = required_signature(entry);
    // For each stream that has a position, the columns that are written.
    let mut positions = [None; 4];
    for (element, &columns) in entry.signature(kind).iter().zip(written) {
        let semantic = entry.point(kind).effective(element.kind);
        let interpretation = entry.point(kind).interpret(element.kind);
        let is_optional =
            matches!(interpretation, Some(Interpretation::Arbitrary | Interpretation::Target));
        if !is_optional && u64::from(columns) + 1 != 1 << element.columns.min(32) {
            let name = Escaped(&element.semantic);
            scope.fault(
                Rule::SmUndefinedOutput,
                function,
                format_args!("the code does not write exactly the components of {name}"),
            );
        }
        if let (SemanticKind::Position, Some(position)) =
            (semantic, positions.get_mut(index(element.stream)))
        {
            *position = Some(position.unwrap_or(0) | columns);
        }
    }
    let streams = entry
        .geometry
        .map_or([kind == SignatureKind::Output, false, false, false], |geometry| geometry.streams);
    if streams
        .into_iter()
        .zip(positions)
        .any(|(is_active, columns)| is_active && columns.is_some_and(|columns| columns != ALL_FOUR))
    {
        scope.fault(
            Rule::SmCompletePosition,
            function,
            "the code does not write all four components of SV_Position",
        );
    }
}

fn check_vertex(call: &Call<'_>, entry: &Entry) {
    if entry.stage.is_in(stages![VERTEX PIXEL]) {
        return call.fault_if(
            call.gives(Operand::Vertex),
            Rule::SmOperand,
            format_args!(
                "a vertex is given, and a {} shader's inputs are not per vertex",
                entry.stage
            ),
        );
    }
    let vertices = match entry.stage {
        ShaderStage::Geometry => entry.geometry.map(|geometry| vertex_count(geometry.input)),
        ShaderStage::Hull => entry.hull.as_ref().map(|hull| hull.input_control_points),
        ShaderStage::Domain => entry.domain.map(|domain| domain.input_control_points),
        _ => None,
    };
    call.check_range(Operand::Vertex, 0..vertices.unwrap_or(0).into());
}

fn vertex_count(primitive: InputPrimitive) -> u32 {
    match primitive {
        InputPrimitive::LineWithAdjacency => 4,
        InputPrimitive::TriangleWithAdjacency => 6,
        _ if primitive >= InputPrimitive::Patch1 => {
            1 + primitive.to_code() - InputPrimitive::Patch1.to_code()
        }
        _ => primitive.to_code(),
    }
}

fn check_domain_location(call: &Call<'_>, entry: &Entry) {
    let axes = match entry.tessellator_domain() {
        Some(TessellatorDomain::Quad) => 2,
        // DXC allows an isoline three as well.
        Some(TessellatorDomain::Triangle | TessellatorDomain::Isoline) => 3,
        None => 0,
    };
    if let Some(axis) = call.constant(Operand::Component).filter(|&axis| axis >= axes) {
        call.fault(
            Rule::SmDomainLocationIdxOOB,
            format_args!("it reads component {axis} of a location that has {axes}"),
        );
    }
}

fn check_stream(call: &Call<'_>, entry: &Entry) {
    let streams = entry.geometry.map_or([false; 4], |geometry| geometry.streams);
    if let Some(stream) = call.constant(Operand::Stream) {
        call.fault_if(
            streams.get(index(stream)) != Some(&true),
            Rule::InstrOperandRange,
            format_args!("the shader does not declare stream {stream}"),
        );
    }
}

fn check_evaluation(call: &Call<'_>, entry: &Entry, element: &SignatureElement) {
    call.fault_if(
        matches!(element.interpolation, Interpolation::Undefined | Interpolation::Constant),
        Rule::InstrEvalInterpolationMode,
        format_args!("{} is not interpolated", Escaped(&element.semantic)),
    );
    let is_position =
        entry.point(SignatureKind::Input).effective(element.kind) == SemanticKind::Position;
    call.fault_if(is_position, Rule::InstrCannotPullPosition, "SV_Position cannot be evaluated");
}
