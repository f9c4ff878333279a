//! What a semantic means where it stands, and the signature element that it makes.

use super::flatten::{Leaf, Semantic};
use super::ports::Source;
use super::signature::Signatures;
use super::views::component_type;
use crate::Diagnostic;
use crate::builder::high::SignatureAccess;
use crate::frontend::hlsl::tree::Modifiers;
use crate::info::{
    ComponentType, Interpolation, Interpretation, NodeLaunch, SemanticKind, ShaderStage,
    SignatureElement,
};

impl Signatures<'_> {
    /// `None` after an error.
    pub(super) fn source(&mut self, access: SignatureAccess, mut leaf: Leaf) -> Option<Source> {
        let Some(mut semantic) = leaf.semantic.take() else {
            let what = if access.is_written() { "output" } else { "input" };
            self.error(leaf.span, format!("each {what} of a shader needs a semantic"));
            return None;
        };
        if self.options.is_backward_compatible {
            self.modernize(access, &mut semantic);
        }
        let kind = SemanticKind::of(&semantic.name);
        let Some(role) = self.interpret(access, kind, &semantic.name) else {
            let (name, stage, model) = (&semantic.name, self.entry.stage, self.options.model);
            let what = if access.is_written() { "output" } else { "input" };
            let message =
                format!("'{name}' cannot be this {what} of a {stage} shader in model {model}");
            self.diagnostics.push(Diagnostic::error("semantic", message).at(semantic.span));
            return None;
        };
        if self.is_patch_constant_function && access.has_vertices() {
            return self.existing(access, &semantic, &leaf);
        }
        let may_repeat = self.is_patch_constant_function
            || matches!(self.entry.stage, ShaderStage::Compute | ShaderStage::Node);
        if !(may_repeat && role == Interpretation::NotInSignature) {
            self.claim(access, &semantic)?;
        }
        let has_operation = role == Interpretation::NotInSignature
            || (role == Interpretation::NotPacked
                && matches!(kind, SemanticKind::SampleIndex | SemanticKind::PrimitiveId));
        if has_operation {
            self.check_operation(kind, &semantic, &leaf)?;
        }
        let is_precise =
            leaf.modifiers.contains(Modifiers::PRECISE) || self.is_made_precise(&semantic);
        let id = match role {
            Interpretation::NotInSignature => 0,
            _ => self.add_elements(access, role, semantic, &leaf)?,
        };
        Some(match has_operation {
            true => Source::Operation(kind, leaf.numeric),
            false => Source::Element { id, is_precise },
        })
    }

    fn is_made_precise(&self, semantic: &Semantic) -> bool {
        self.options.precise_outputs.iter().any(|it| it.eq_ignore_ascii_case(&semantic.name))
    }

    /// Direct3D 9's names for system values.
    fn modernize(&self, access: SignatureAccess, semantic: &mut Semantic) {
        let name = semantic.name.to_ascii_uppercase();
        semantic.name = String::from(match (self.entry.stage, access.is_written(), &*name) {
            (ShaderStage::Pixel, true, "COLOR") => "SV_Target",
            (ShaderStage::Pixel, true, "DEPTH") => "SV_Depth",
            (ShaderStage::Vertex, true, "POSITION") | (ShaderStage::Pixel, false, "VPOS") => {
                "SV_Position"
            }
            _ => return,
        });
    }

    /// `None` if the semantic is not available there.
    fn interpret(
        &self,
        access: SignatureAccess,
        kind: SemanticKind,
        name: &str,
    ) -> Option<Interpretation> {
        use {Interpretation as I, SemanticKind as K, ShaderStage as S};
        let first_model = match kind {
            K::Arbitrary if name.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("SV_")) => {
                return None;
            }
            K::ViewId | K::Barycentrics => 1,
            K::ShadingRate => 4,
            K::StartVertexLocation | K::StartInstanceLocation => 8,
            _ => 0,
        };
        let role = match (self.entry.stage, access, kind) {
            // Beside their vertices, these stages take only a few system values.
            (S::Hull, SignatureAccess::Input, K::PrimitiveId | K::ViewId)
            | (S::Geometry, SignatureAccess::Input, K::GsInstanceId | K::ViewId) => {
                I::NotInSignature
            }
            (S::Hull, SignatureAccess::Input, K::OutputControlPointId)
                if !self.is_patch_constant_function =>
            {
                I::NotInSignature
            }
            (S::Geometry, SignatureAccess::Input, K::PrimitiveId) => I::NotPacked,
            (S::Hull | S::Geometry, SignatureAccess::Input, _)
            | (S::Geometry, SignatureAccess::VertexInputs, K::PrimitiveId)
            | (S::Mesh, SignatureAccess::Output, _) => return None,
            (S::Node, SignatureAccess::Input, _) => {
                self.node_has(kind).then_some(I::NotInSignature)?
            }
            _ => self.entry.point(access.kind()).interpret(kind)?,
        };
        self.options.has_model(first_model).then_some(role)
    }

    fn node_has(&self, kind: SemanticKind) -> bool {
        use SemanticKind as K;
        match self.entry.node.as_ref().map(|node| node.launch) {
            Some(NodeLaunch::Broadcasting) if matches!(kind, K::DispatchThreadId | K::GroupId) => {
                true
            }
            Some(NodeLaunch::Thread) => false,
            _ => matches!(kind, K::GroupIndex | K::GroupThreadId),
        }
    }

    /// Reports a semantic that the signature has already.
    fn claim(&mut self, access: SignatureAccess, semantic: &Semantic) -> Option<()> {
        let name = semantic.name.to_ascii_lowercase();
        let key = |name: &str, index| (access.kind(), self.stream, name.to_owned(), index);
        let rival = match &*name {
            "sv_coverage" => self.used.get(&key("sv_innercoverage", 0)),
            "sv_innercoverage" => self.used.get(&key("sv_coverage", 0)),
            _ => None,
        };
        let clash = match rival {
            Some(&earlier) => {
                Some(("SV_Coverage and SV_InnerCoverage exclude each other".into(), earlier))
            }
            None => semantic.indices.iter().find_map(|&index| {
                let earlier = self.used.insert(key(&name, index), semantic.span)?;
                Some((format!("the semantic '{}{index}' is used twice", semantic.name), earlier))
            }),
        };
        let Some((message, earlier)) = clash else { return Some(()) };
        let error = Diagnostic::error("semantic", message).at(semantic.span);
        self.diagnostics.push(error.with_label(earlier, "the other is here"));
        None
    }

    fn check_operation(
        &mut self,
        kind: SemanticKind,
        semantic: &Semantic,
        leaf: &Leaf,
    ) -> Option<()> {
        use SemanticKind as K;
        let most = match kind {
            K::DispatchThreadId | K::GroupId | K::GroupThreadId | K::DomainLocation => 3,
            _ => 1,
        };
        let is_float = kind == K::DomainLocation;
        if semantic.indices.len() == 1
            && leaf.columns <= most
            && leaf.numeric.scalar.is_float() == is_float
        {
            return Some(());
        }
        let expected = match (is_float, most) {
            (true, _) => "up to three floats",
            (_, 1) => "one integer",
            _ => "up to three integers",
        };
        self.error(leaf.span, format!("'{}' must be {expected}", semantic.name));
        None
    }

    /// The element of the hull shader that its patch-constant function reads.
    fn existing(
        &mut self,
        access: SignatureAccess,
        semantic: &Semantic,
        leaf: &Leaf,
    ) -> Option<Source> {
        let own = component_type(leaf.numeric);
        let found = (0..).zip(self.entry.signature(access.kind())).find(|(_, element)| {
            element.semantic.eq_ignore_ascii_case(&semantic.name)
                && element.indices.first() == semantic.indices.first()
        });
        let problem = match found {
            Some((id, it))
                if it.columns >= leaf.columns
                    && it.indices.len() >= semantic.indices.len()
                    && is_read_as(it.component_type, own) =>
            {
                return Some(Source::Element { id, is_precise: false });
            }
            Some(_) => "has another type in",
            None => "is not in",
        };
        let message = format!("'{}' {problem} the hull shader's {}", semantic.name, access.kind());
        self.error(semantic.span, message);
        None
    }

    /// Returns the ID of the first row. Only an array of targets makes several, the last first.
    fn add_elements(
        &mut self,
        access: SignatureAccess,
        role: Interpretation,
        semantic: Semantic,
        leaf: &Leaf,
    ) -> Option<u32> {
        let interpolation = interpolation(leaf.modifiers);
        let problem = match access {
            _ if leaf.numeric.scalar.bits() == 64 => Some("a signature has no 64-bit types"),
            _ if leaf.columns > 4 => {
                Some("a signature has no vectors of more than four components")
            }
            SignatureAccess::MeshPrimitives if interpolation > Interpolation::Constant => {
                Some("a primitive's outputs are not interpolated")
            }
            _ => None,
        };
        if let Some(message) = problem {
            self.error(leaf.span, message);
            return None;
        }
        let component = component_type(leaf.numeric);
        let mut element = SignatureElement::new(&semantic.name, component, leaf.columns);
        element.stream = self.stream;
        if self.entry.point(access.kind()).is_interpolated(element.kind) {
            element.interpolation = interpolation;
        }
        let elements = self.entry.signature_mut(access.kind());
        let rows = if role == Interpretation::Target { 1 } else { semantic.indices.len().max(1) };
        for indices in semantic.indices.chunks(rows).rev() {
            element.indices = indices.into();
            elements.push(element.clone());
        }
        elements.len().checked_sub(1)?.try_into().ok()
    }
}

fn interpolation(modifiers: Modifiers) -> Interpolation {
    use Interpolation as I;
    let has = |modifier| modifiers.contains(modifier);
    let [center, centroid, sample] = match has(Modifiers::NO_PERSPECTIVE) {
        true => [I::NoPerspective, I::NoPerspectiveCentroid, I::NoPerspectiveSample],
        false => [I::Linear, I::LinearCentroid, I::LinearSample],
    };
    match () {
        () if has(Modifiers::NO_INTERPOLATION) => I::Constant,
        () if has(Modifiers::SAMPLE) => sample,
        () if has(Modifiers::CENTROID) => centroid,
        () if modifiers.intersects(Modifiers::INTERPOLATION) => center,
        () => I::Undefined,
    }
}

/// Whether two types differ in no more than their sign or their range.
fn is_read_as(declared: ComponentType, read: ComponentType) -> bool {
    use ComponentType as C;
    let plain = |ty| match ty {
        C::Bool | C::I32 => C::U32,
        C::I16 => C::U16,
        C::SNormF16 | C::UNormF16 => C::F16,
        C::SNormF32 | C::UNormF32 => C::F32,
        other => other,
    };
    plain(declared) == plain(read)
}
