//! Whole inputs and outputs, by semantic.

use super::body::Body;
use super::expr::{Expr, Place};
use super::intrinsic::Intrinsic;
use super::lvalue::Index;
use super::shape::{self, code_type, expected};
use crate::builder::{Binary, Compare, Op, Type, Value};
use crate::info::{
    ComponentType, DataType, ScalarType, SemanticKind, ShaderStage, SignatureElement,
    SignatureKind, TessellatorDomain,
};
use crate::support::wire::index;
use crate::{Error, Result, ir};

/// The rows of one element that a semantic names.
struct Rows {
    element: u32,
    rows: std::ops::Range<u32>,
    columns: u32,
    /// What the operations move.
    stored: ScalarType,
    /// What the caller sees.
    scalar: ScalarType,
}

impl Rows {
    fn components(&self) -> impl Iterator<Item = [Value; 3]> {
        let row = move |row| {
            (0..self.columns).map(move |column| [self.element, row, column].map(Value::from))
        };
        self.rows.clone().flat_map(row)
    }

    fn ty(&self) -> Result<DataType> {
        let row = shape::vector(self.scalar, index(self.columns));
        match self.rows.end - self.rows.start {
            1 => row.check().map(|()| row),
            rows => DataType::array(row, rows),
        }
    }
}

/// Inputs and outputs of an entry.
///
/// A semantic is spelled as in HLSL, in any letter case. It names the element of the
/// [`Entry`](crate::info::Entry) that starts with it, which is an array if it has several rows,
/// or else one later row of an element. An output takes any value with that many scalars.
impl Body<'_> {
    /// An input. System values that have an operation of their own need no element:
    /// `SV_DispatchThreadID`, `SV_GroupID`, `SV_GroupThreadID`, `SV_GroupIndex`, `SV_ViewID`,
    /// `SV_Coverage`, `SV_InnerCoverage`, `SV_SampleIndex`, `SV_DomainLocation`,
    /// `SV_OutputControlPointID`, `SV_GSInstanceID`, `SV_StartVertexLocation`,
    /// `SV_StartInstanceLocation`, and `SV_PrimitiveID` outside a pixel shader.
    #[track_caller]
    pub fn input(&self, semantic: &str) -> Expr {
        self.compute("input", || match self.system_value(SemanticKind::of(semantic)) {
            Some(value) => Ok(value),
            None => self.read_element(
                Op::LoadInput,
                SignatureKind::Input,
                semantic,
                &[Value::UNDEFINED],
            ),
        })
    }

    /// An input of one vertex or control point. In a pixel shader the vertex is a constant, and
    /// the input must not be interpolated.
    #[track_caller]
    pub fn input_at(&self, semantic: &str, vertex: impl Into<Expr>) -> Expr {
        self.compute("input_at", || {
            let op = if self.stage() == Some(ShaderStage::Pixel) {
                Op::AttributeAtVertex
            } else {
                Op::LoadInput
            };
            self.read_element(
                op,
                SignatureKind::Input,
                semantic,
                &[self.index_value(vertex.into())?.value()],
            )
        })
    }

    /// A pixel shader's input at the centroid of the covered samples.
    #[track_caller]
    pub fn input_at_centroid(&self, semantic: &str) -> Expr {
        self.compute("input_at_centroid", || {
            self.read_element(Op::EvalCentroid, SignatureKind::Input, semantic, &[])
        })
    }

    /// A pixel shader's input at one of its samples.
    #[track_caller]
    pub fn input_at_sample(&self, semantic: &str, sample: impl Into<Expr>) -> Expr {
        self.compute("input_at_sample", || {
            let sample = self.index_value(sample.into())?.value();
            self.read_element(Op::EvalSampleIndex, SignatureKind::Input, semantic, &[sample])
        })
    }

    /// A pixel shader's input at an `int2` of sixteenths of a pixel from its centre.
    #[track_caller]
    pub fn input_at_offset(&self, semantic: &str, offset: impl Into<Expr>) -> Expr {
        self.compute("input_at_offset", || {
            let offset = self.components(offset.into(), ScalarType::I32, 2)?;
            self.read_element(Op::EvalSnapped, SignatureKind::Input, semantic, &offset)
        })
    }

    /// Evaluates again the inputs that a value was read from, like HLSL's `EvaluateAttributeSnapped`.
    ///
    /// `op` is [`Op::EvalCentroid`], [`Op::EvalSampleIndex`] with a sample, [`Op::EvalSnapped`] with
    /// an `int2`, or [`Op::AttributeAtVertex`] with a vertex. The value may have gone through
    /// variables and calls, but through no arithmetic.
    #[track_caller]
    pub fn evaluate(&self, op: Op, value: impl Into<Expr>, argument: Option<Expr>) -> Expr {
        self.compute("evaluate", || {
            let rest = match argument {
                Some(vertex) if op == Op::AttributeAtVertex => vec![self.vertex_byte(vertex)?],
                Some(offset) if op == Op::EvalSnapped => {
                    self.components(offset, ScalarType::I32, 2)?.to_vec()
                }
                Some(sample) => vec![self.index_value(sample)?.value()],
                None => Vec::new(),
            };
            let data = self.data(value.into(), None)?;
            let scalar = shape::scalar_of(&data.ty)?;
            let stored = if scalar == ScalarType::Bool { ScalarType::U32 } else { scalar };
            let wide = if scalar.is_float() { ScalarType::F32 } else { ScalarType::U32 };
            let scalars = data.scalars.iter().map(|&original| {
                // Until a pass finds the element, the value stands in place of the row.
                let widened = self.define_scalar(wide, self.converted(original, scalar, wide));
                let row = self.scalar(self.bitcast(widened, ScalarType::U32), ScalarType::U32)?;
                let component = [Value::UNDEFINED, row, 0.into()];
                let arguments = [&component, &rest[..]].concat();
                let result = self.emit(|f| f.op_as(op, code_type(stored), arguments));
                Ok(self.converted(result, stored, scalar))
            });
            let scalars = scalars.collect::<Result<_>>()?;
            self.emit(|f| f.module.set_legalize(true));
            Ok(self.define(data.ty, scalars))
        })
    }

    /// Writes an output. In a geometry shader, that is each stream's output with this semantic.
    #[track_caller]
    pub fn set_output(&self, semantic: &str, value: impl Into<Expr>) {
        self.attempt("set_output", || {
            self.write_element(Op::StoreOutput, SignatureKind::Output, semantic, value.into(), None)
        });
    }

    /// Discards the pixel.
    #[track_caller]
    pub fn discard(&self) {
        self.attempt("discard", || {
            self.discard_if(true.into());
            Ok(())
        });
    }

    /// Discards the pixel if any component is negative, like HLSL's `clip`.
    #[track_caller]
    pub fn clip(&self, value: impl Into<Expr>) {
        self.attempt("clip", || {
            let is_negative = self.compare(Compare::Lt, value, 0);
            self.discard_if(self.intrinsic(Intrinsic::Any, [is_negative]));
            Ok(())
        });
    }

    /// Whether this lane runs only so that its quad has derivatives.
    ///
    /// Before shader model 6.6 that is a pixel without coverage, or one that this function has
    /// discarded by [`discard`](Self::discard) or [`clip`](Self::clip).
    #[track_caller]
    pub fn is_helper_lane(&self) -> Expr {
        self.compute("is_helper_lane", || {
            let stage = self.emit(|f| f.entry().map(|entry| entry.stage));
            Ok(match stage {
                Some(ShaderStage::Pixel) if !self.has_model(6) => {
                    let is_uncovered = self.compare(Compare::Eq, self.op(Op::Coverage, ()), 0);
                    self.binary(Binary::Or, is_uncovered, self.is_discarded())
                }
                None | Some(ShaderStage::Pixel) => self.op(Op::IsHelperLane, ()),
                Some(_) => false.into(),
            })
        })
    }

    fn discard_if(&self, condition: Expr) {
        if self.integer_value(condition) == Some(0) {
            return;
        }
        if !self.has_model(6) {
            let is_discarded = self.is_discarded();
            self.store(is_discarded, self.binary(Binary::Or, is_discarded, condition));
        }
        self.op(Op::Discard, [condition]);
    }

    /// It starts as false, and costs nothing unless it is read.
    fn is_discarded(&self) -> Place {
        let known = self.tables.borrow().is_discarded;
        let variable = known.unwrap_or_else(|| self.variable(ScalarType::Bool));
        self.tables.borrow_mut().is_discarded = Some(variable);
        variable
    }

    /// Adds a vertex with the outputs as they are to a geometry shader's stream.
    #[track_caller]
    pub fn emit_vertex(&self, stream: u32) {
        self.attempt("emit_vertex", || Ok(self.op(Op::EmitStream, [stream])));
    }

    /// Ends the strip of a geometry shader's stream.
    #[track_caller]
    pub fn restart_strip(&self, stream: u32) {
        self.attempt("restart_strip", || Ok(self.op(Op::CutStream, [stream])));
    }

    /// What the hull shader wrote for a control point, in its patch-constant function.
    #[track_caller]
    pub fn output_at(&self, semantic: &str, control_point: impl Into<Expr>) -> Expr {
        self.compute("output_at", || {
            let point = self.index_value(control_point.into())?.value();
            self.read_element(Op::LoadOutputControlPoint, SignatureKind::Output, semantic, &[point])
        })
    }

    /// A patch constant, in a domain shader.
    #[track_caller]
    pub fn patch_constant(&self, semantic: &str) -> Expr {
        self.compute("patch_constant", || {
            self.read_element(Op::LoadPatchConstant, SignatureKind::PatchConstant, semantic, &[])
        })
    }

    /// Writes a patch constant, in a hull shader's patch-constant function.
    #[track_caller]
    pub fn set_patch_constant(&self, semantic: &str, value: impl Into<Expr>) {
        self.attempt("set_patch_constant", || {
            self.write_element(
                Op::StorePatchConstant,
                SignatureKind::PatchConstant,
                semantic,
                value.into(),
                None,
            )
        });
    }

    /// Says how much a mesh shader gives. It comes once, before any output is written.
    #[track_caller]
    pub fn set_mesh_output_counts(&self, vertices: impl Into<Expr>, primitives: impl Into<Expr>) {
        self.attempt("set_mesh_output_counts", || {
            Ok(self.op(Op::SetMeshOutputCounts, (vertices, primitives)))
        });
    }

    /// Writes an output of one of a mesh shader's vertices.
    #[track_caller]
    pub fn set_vertex_output(
        &self,
        semantic: &str,
        vertex: impl Into<Expr>,
        value: impl Into<Expr>,
    ) {
        self.attempt("set_vertex_output", || {
            self.write_element(
                Op::StoreVertexOutput,
                SignatureKind::Output,
                semantic,
                value.into(),
                Some(vertex.into()),
            )
        });
    }

    /// Writes an output of one of a mesh shader's primitives.
    #[track_caller]
    pub fn set_primitive_output(
        &self,
        semantic: &str,
        primitive: impl Into<Expr>,
        value: impl Into<Expr>,
    ) {
        self.attempt("set_primitive_output", || {
            let (op, kind) = (Op::StorePrimitiveOutput, SignatureKind::PatchConstant);
            self.write_element(op, kind, semantic, value.into(), Some(primitive.into()))
        });
    }

    /// Gives a mesh shader's primitive its vertices: a `uint3` for a triangle, a `uint2` for a line.
    #[track_caller]
    pub fn set_indices(&self, primitive: impl Into<Expr>, vertices: impl Into<Expr>) {
        self.attempt("set_indices", || {
            let vertices = vertices.into();
            let count = shape::count(&self.ty(vertices)?).clamp(2, 3);
            let mut arguments = vec![self.index_value(primitive.into())?.value()];
            arguments.extend(self.components(vertices, ScalarType::U32, count)?.iter());
            arguments.resize(4, Value::UNDEFINED);
            Ok(self.emit(|f| f.op(Op::EmitIndices, arguments)))
        });
    }

    /// A vertex of a triangle, which may become a constant only once a loop is unrolled.
    fn vertex_byte(&self, vertex: Expr) -> Result<Value> {
        let vertex = self.index_value(vertex)?;
        let Index::Dynamic(vertex) = vertex else { return Ok(vertex.value()) };
        self.emit(|f| {
            let (vertex, byte) = (f.operand(vertex, None)?, f.module.ty(Type::I8)?);
            let narrowed = f.push(ir::Op::Cast(ir::CastOp::Trunc), byte, &[vertex])?;
            Ok(f.value(narrowed))
        })
    }

    fn stage(&self) -> Option<ShaderStage> {
        self.emit(|f| f.entry().map(|entry| entry.stage))
    }

    fn system_value(&self, kind: SemanticKind) -> Option<Expr> {
        let op = match kind {
            SemanticKind::DispatchThreadId => Op::ThreadId,
            SemanticKind::GroupId => Op::GroupId,
            SemanticKind::GroupThreadId => Op::ThreadIdInGroup,
            SemanticKind::GroupIndex => Op::FlattenedThreadIdInGroup,
            SemanticKind::ViewId => Op::ViewID,
            SemanticKind::Coverage => Op::Coverage,
            SemanticKind::InnerCoverage => Op::InnerCoverage,
            SemanticKind::SampleIndex => Op::SampleIndex,
            SemanticKind::OutputControlPointId => Op::OutputControlPointID,
            SemanticKind::GsInstanceId => Op::GSInstanceID,
            SemanticKind::StartVertexLocation => {
                return Some(self.op_as(Op::StartVertexLocation, ScalarType::I32, ()));
            }
            SemanticKind::StartInstanceLocation => Op::StartInstanceLocation,
            SemanticKind::PrimitiveId if self.stage() != Some(ShaderStage::Pixel) => {
                Op::PrimitiveID
            }
            SemanticKind::DomainLocation => {
                let domain = self.emit(|f| f.entry()?.tessellator_domain());
                let axes = if domain == Some(TessellatorDomain::Triangle) { 0..3 } else { 0..2 };
                return Some(self.vector(
                    axes.map(|axis| self.op(Op::DomainLocation, [axis])).collect::<Vec<_>>(),
                ));
            }
            _ => return None,
        };
        Some(self.op(op, ()))
    }

    /// There are several only where streams share a semantic, and never none.
    fn find_rows(&self, kind: SignatureKind, semantic: &str) -> Result<Vec<Rows>> {
        let wanted = SignatureElement::new(semantic, ComponentType::U32, 1);
        let is_native = self.is_native_16_bit();
        let found = self.emit(|f| {
            let elements = (0..).zip(f.entry()?.signature(kind));
            let rows = elements.filter_map(|(id, element)| {
                let is_named = element.semantic.eq_ignore_ascii_case(&wanted.semantic);
                let (row, _) = (0..)
                    .zip(&element.indices)
                    .find(|&(_, index)| is_named && wanted.indices.contains(index))?;
                let declared = shape::of_component(element.component_type, is_native);
                let is_bool = element.kind == SemanticKind::IsFrontFace;
                Some(Rows {
                    element: id,
                    rows: if row == 0 { 0..element.rows() } else { row..row + 1 },
                    columns: element.columns.min(4),
                    stored: if declared == ScalarType::Bool { ScalarType::U32 } else { declared },
                    scalar: if is_bool { ScalarType::Bool } else { declared },
                })
            });
            Some(rows.collect::<Vec<_>>())
        });
        match found {
            None => Err(Error::invalid(
                "only an entry or a patch-constant function can use a signature",
            )),
            Some(found) if found.is_empty() => {
                Err(Error::invalid(format!("the entry has no {kind} {wanted}"))
                    .with_help("add the element to the `Entry` before the module is started"))
            }
            Some(found) => Ok(found),
        }
    }

    fn read_element(
        &self,
        op: Op,
        kind: SignatureKind,
        semantic: &str,
        rest: &[Value],
    ) -> Result<Expr> {
        let rows = self.find_rows(kind, semantic)?.swap_remove(0);
        let scalars = rows.components().map(|component| {
            let value = self.emit(|f| f.op(op, [&component, rest].concat()));
            self.converted(value, rows.stored, rows.scalar)
        });
        Ok(self.define(rows.ty()?, scalars.collect()))
    }

    fn write_element(
        &self,
        op: Op,
        kind: SignatureKind,
        semantic: &str,
        value: Expr,
        at: Option<Expr>,
    ) -> Result<()> {
        let at = at.map(|at| self.index_value(at)).transpose()?.map(|at| at.value());
        for rows in self.find_rows(kind, semantic)? {
            let (ty, data) = (rows.ty()?, self.data(value, Some(rows.scalar))?);
            let types = shape::scalar_types(&data.ty)?;
            let fits = |&found: &ScalarType| {
                [rows.scalar, rows.stored].map(code_type).contains(&code_type(found))
            };
            if !types.iter().all(fits) || (types.len() != 1 && types.len() != shape::count(&ty)) {
                return Err(expected(ty, &data.ty));
            }
            for (component, (&scalar, &from)) in
                rows.components().zip(data.scalars.iter().zip(&types).cycle())
            {
                let scalar = self.converted(scalar, from, rows.stored);
                self.emit(|f| f.op(op, [&component[..], &[scalar], at.as_slice()].concat()));
            }
        }
        Ok(())
    }
}
