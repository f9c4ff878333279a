//! The rules for one element of a signature, by itself.

use std::fmt::Display;
use std::ops::Deref;

use crate::info::check::Subject;
use crate::info::{
    ComponentType, Interpolation, Interpretation, Location, SemanticKind, ShaderStage,
    SignatureElement, SignatureKind, SignaturePoint, Topology,
};
use crate::validate::{Context, Rule};

const MAX_NAME_BYTES: usize = 64;
const RENDER_TARGETS: u64 = 8;

/// An element, with where it stands.
pub(super) struct Element<'a> {
    pub(super) cx: &'a Context<'a>,
    subject: Subject,
    point: SignaturePoint,
    /// `None` if its system value does not exist in this signature.
    pub(super) role: Option<Interpretation>,
    declared: &'a SignatureElement,
}

impl Deref for Element<'_> {
    type Target = SignatureElement;

    fn deref(&self) -> &SignatureElement {
        self.declared
    }
}

impl ComponentType {
    pub(crate) fn is_float(self) -> bool {
        (Self::F16..=Self::UNormF64).contains(&self)
    }

    /// In bits. A boolean has one.
    pub(crate) fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::SNormF16 | Self::UNormF16 => 16,
            Self::I64 | Self::U64 | Self::F64 | Self::SNormF64 | Self::UNormF64 => 64,
            _ => 32,
        }
    }
}

impl<'a> Element<'a> {
    pub(super) fn all(
        cx: &'a Context<'a>,
        entry: usize,
        signature: SignatureKind,
    ) -> impl Iterator<Item = Self> {
        let point = cx.info.entries[entry].point(signature);
        let elements = cx.info.entries[entry].signature(signature).iter().enumerate();
        elements.map(move |(element, declared)| {
            let subject = Subject::Element { entry, signature, element };
            Self { cx, subject, point, role: point.interpret(declared.kind), declared }
        })
    }

    pub(super) fn fault(&self, rule: Rule, message: impl Display) {
        self.cx.fault(rule, self.subject, message);
    }

    /// The system value that it is in this signature, if that has it.
    pub(super) fn meaning(&self) -> Option<SemanticKind> {
        self.role.map(|_| self.point.effective(self.kind))
    }

    /// A system value goes by its standard name, whatever it is declared as.
    pub(super) fn name(&self) -> &'a str {
        if self.role.is_some() {
            self.declared.stored_name(self.point)
        } else {
            &self.declared.semantic
        }
    }

    pub(super) fn check(&self) {
        let length = self.name().len();
        if !(1..=MAX_NAME_BYTES).contains(&length) {
            self.fault(Rule::MetaSemanticLen, format_args!("its semantic has {length} bytes"));
        }
        self.check_interpolation();
        self.check_allocation();
        self.check_stream();
        let is_pixel_output = self.point.stage == ShaderStage::Pixel && !self.point.is_read();
        if is_pixel_output && self.point.kind == SignatureKind::Output && self.role.is_none() {
            self.fault(Rule::SmPSOutputSemantic, "a pixel shader cannot output it");
        }
        let Some(kind) = self.meaning().filter(|&kind| kind != SemanticKind::Arbitrary) else {
            return;
        };
        self.check_type(kind);
        match kind {
            SemanticKind::Target => self.check_target(),
            _ if self.role == Some(Interpretation::NotInSignature) => {}
            _ => self.check_index_and_rows(kind),
        }
    }

    fn is_interpolated(&self) -> bool {
        !matches!(self.interpolation, Interpolation::Undefined | Interpolation::Constant)
    }

    fn check_interpolation(&self) {
        use SignatureKind::{Input, Output, PatchConstant};
        let (mode, ty) = (self.interpolation, self.component_type);
        if !ty.is_float() && self.is_interpolated() {
            self.fault(Rule::MetaIntegerInterpMode, format_args!("it is of type {ty}, but {mode}"));
        }
        let (expected, rule) = match (self.point.stage, self.point.kind) {
            (ShaderStage::Mesh, PatchConstant) => {
                (Interpolation::Constant, Rule::SmConstantInterpMode)
            }
            (ShaderStage::Vertex, Input) | (ShaderStage::Pixel, Output) | (_, PatchConstant) => {
                (Interpolation::Undefined, Rule::SmNoInterpMode)
            }
            _ => return,
        };
        if mode != expected {
            self.fault(rule, format_args!("its interpolation is {mode}, not {expected}"));
        }
    }

    fn check_allocation(&self) {
        match (self.role, self.location) {
            (None | Some(Interpretation::NotInSignature), _) => {}
            (Some(Interpretation::NotPacked), Some(Location { register, .. })) => {
                let message = format!("it takes no register, but is given register {register}");
                self.fault(Rule::MetaSemanticShouldNotBeAllocated, message);
            }
            (Some(role), None) if role.takes_register() => {
                self.fault(Rule::MetaSemanticShouldBeAllocated, "it has no register");
            }
            _ => {}
        }
    }

    fn check_stream(&self) {
        let geometry = self.cx.info.entry().and_then(|entry| entry.geometry);
        if let Some(geometry) = geometry.filter(|_| self.cx.info.profile == ShaderStage::Geometry)
            && self.stream != 0
            && geometry.topology != Topology::PointList
        {
            let (stream, topology) = (self.stream, geometry.topology);
            let message = format!("it is in stream {stream}, but the topology is {topology}");
            self.fault(Rule::SmMultiStreamMustBePoint, message);
        }
    }

    fn check_type(&self, kind: SemanticKind) {
        use ComponentType::{Bool, I32, PackedI8, PackedU8, U16, U32};
        use SemanticKind as Kind;
        let columns = self.columns;
        let ty = if matches!(self.component_type, PackedI8 | PackedU8) {
            U32
        } else {
            self.component_type
        };
        let is_float = ty.is_float() && ty.width() <= 32;
        let (fits, expected) = match kind {
            Kind::Position => (is_float && columns == 4, "four floats"),
            Kind::Target => (ty.width() <= 32, "at most 32 bits wide"),
            Kind::Depth | Kind::DepthLessEqual | Kind::DepthGreaterEqual => {
                (is_float && columns == 1, "one float")
            }
            Kind::ClipDistance
            | Kind::CullDistance
            | Kind::TessFactor
            | Kind::InsideTessFactor
            | Kind::Barycentrics => (is_float, "floats"),
            Kind::Coverage | Kind::InnerCoverage => (ty == U32 && columns == 1, "one u32"),
            Kind::IsFrontFace => (matches!(ty, I32 | U32) && columns == 1, "one u32"),
            Kind::CullPrimitive => (ty == Bool && columns == 1, "one bool"),
            Kind::RenderTargetArrayIndex
            | Kind::ViewportArrayIndex
            | Kind::VertexId
            | Kind::InstanceId
            | Kind::PrimitiveId
            | Kind::SampleIndex
            | Kind::StencilRef
            | Kind::ShadingRate => (matches!(ty, U16 | U32) && columns == 1, "one u32"),
            Kind::DomainLocation => return,
            _ => {
                return self
                    .fault(Rule::MetaSemaKindValid, format_args!("no signature lists {kind}"));
            }
        };
        if !fits {
            let message = format!("it is {columns} of {ty}, but {kind} is {expected}");
            self.fault(Rule::MetaSemanticCompType, message);
        }
        if kind == Kind::Barycentrics {
            if !self.is_interpolated() {
                let message = format!("its interpolation is {}", self.interpolation);
                self.fault(Rule::MetaBarycentricsInterpolation, message);
            }
            if columns != 3 {
                self.fault(
                    Rule::MetaBarycentricsFloat3,
                    format_args!("it has {columns} components"),
                );
            }
        }
    }

    fn check_target(&self) {
        let rows = self.rows();
        if rows > 1 {
            self.fault(Rule::SmNoPSOutputIdx, format_args!("it has {rows} rows"));
        }
        let Some(Location { register, column }) = self.location else { return };
        if (register..=u32::MAX).zip(&self.indices).any(|(register, &index)| register != index) {
            self.fault(
                Rule::SmPSTargetIndexMatchesRow,
                format_args!("it is in register {register}"),
            );
        }
        if column != 0 {
            self.fault(Rule::SmPSTargetCol0, format_args!("it starts at column {column}"));
        }
        if u64::from(register) + u64::from(rows) > RENDER_TARGETS {
            self.fault(Rule::MetaSemanticIndexMax, "it reaches past the eighth render target");
        }
    }

    fn check_index_and_rows(&self, kind: SemanticKind) {
        if self.role == Some(Interpretation::ClipCull) {
            return;
        }
        let highest = u32::from(kind == SemanticKind::Barycentrics);
        if let Some(index) = self.indices.first().filter(|&&index| index > highest) {
            let message = format!("its index is {index}, but {kind} goes up to {highest}");
            self.fault(Rule::MetaSemanticIndexMax, message);
        }
        if self.rows() > 1 && self.role != Some(Interpretation::TessFactor) {
            self.fault(Rule::MetaSystemValueRows, format_args!("it has {} rows", self.rows()));
        }
    }
}
