//! Entry points.

use serde::{Deserialize, Serialize};

use super::{
    Dependencies, Domain, Geometry, Hull, Mesh, Node, SemanticKind, ShaderFlags, ShaderModel,
    ShaderStage, SignatureElement, SignatureKind, SignaturePoint, TessellatorDomain,
};
use crate::support::json::is_default;

/// The wave sizes that a compute or node shader accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct WaveSize {
    /// The fewest lanes.
    pub min: u32,
    /// The most lanes.
    pub max: u32,
    /// The best size within a range.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preferred: Option<u32>,
}

impl WaveSize {
    /// Exactly so many lanes. Needs shader model 6.6.
    pub fn exactly(lanes: u32) -> Self {
        Self::range(lanes, lanes, None)
    }

    /// From `min` to `max` lanes. Needs shader model 6.8.
    pub fn range(min: u32, max: u32, preferred: Option<u32>) -> Self {
        Self { min, max, preferred }
    }

    /// From the three numbers of metadata and attributes, where 0 means not given.
    pub(crate) fn from_fields([min, max, preferred]: [u32; 3]) -> Option<Self> {
        let max = if max == 0 { min } else { max };
        let says_nothing = preferred == 0 || (preferred == min && min == max);
        (min != 0).then(|| Self::range(min, max, (!says_nothing).then_some(preferred)))
    }

    pub(crate) fn is_range(self) -> bool {
        self.min != self.max
    }

    pub(crate) fn first_shader_model(self) -> ShaderModel {
        ShaderModel::new(6, if self.is_range() { 8 } else { 6 })
    }
}

/// One entry point. Fields that its stage does not have stay empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Entry {
    /// Its name. In a library this is the function's name in the bitcode, mangled or not.
    pub name: String,
    /// Its stage.
    pub stage: ShaderStage,
    /// The size of a compute, mesh, amplification or node shader's thread group.
    #[serde(default, skip_serializing_if = "is_default")]
    pub num_threads: Option<[u32; 3]>,
    /// The wave sizes that it accepts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wave_size: Option<WaveSize>,
    /// The size of a mesh or ray payload, or of a callable shader's parameter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub payload_bytes: u32,
    /// The size of a hit shader's attributes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attribute_bytes: u32,
    /// The most group-shared memory that it may use, from shader model 6.10.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group_shared_limit: Option<u32>,
    /// A geometry shader's properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub geometry: Option<Geometry>,
    /// A hull shader's properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hull: Option<Hull>,
    /// A domain shader's properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub domain: Option<Domain>,
    /// A mesh shader's properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mesh: Option<Mesh>,
    /// A node's properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub node: Option<Box<Node>>,
    /// The input signature. An element's place in it is its ID in the code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<SignatureElement>,
    /// The output signature.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<SignatureElement>,
    /// The patch constants of a hull or domain shader, or a mesh shader's primitive outputs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patch_constants: Vec<SignatureElement>,
    /// Which outputs depend on which inputs and on ViewID. `None` gives empty tables in PSV0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dependencies: Option<Dependencies>,
    /// Flags that a library declares for this entry alone, such as early depth and stencil.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: ShaderFlags,
    /// The serialized root signature that a library attaches to this entry.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "hex")]
    pub root_signature: Vec<u8>,
}

impl Entry {
    /// An entry of any stage, with no properties yet.
    pub fn new(name: impl Into<String>, stage: ShaderStage) -> Self {
        Self {
            name: name.into(),
            stage,
            num_threads: None,
            wave_size: None,
            payload_bytes: 0,
            attribute_bytes: 0,
            group_shared_limit: None,
            geometry: None,
            hull: None,
            domain: None,
            mesh: None,
            node: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            patch_constants: Vec::new(),
            dependencies: None,
            flags: ShaderFlags::empty(),
            root_signature: Vec::new(),
        }
    }

    fn grouped(name: impl Into<String>, stage: ShaderStage, num_threads: [u32; 3]) -> Self {
        Self { num_threads: Some(num_threads), ..Self::new(name, stage) }
    }

    /// A vertex shader.
    pub fn vertex(name: impl Into<String>) -> Self {
        Self::new(name, ShaderStage::Vertex)
    }

    /// A pixel shader.
    pub fn pixel(name: impl Into<String>) -> Self {
        Self::new(name, ShaderStage::Pixel)
    }

    /// A geometry shader.
    pub fn geometry(name: impl Into<String>, geometry: Geometry) -> Self {
        Self { geometry: Some(geometry), ..Self::new(name, ShaderStage::Geometry) }
    }

    /// A hull shader.
    pub fn hull(name: impl Into<String>, hull: Hull) -> Self {
        Self { hull: Some(hull), ..Self::new(name, ShaderStage::Hull) }
    }

    /// A domain shader.
    pub fn domain(name: impl Into<String>, domain: Domain) -> Self {
        Self { domain: Some(domain), ..Self::new(name, ShaderStage::Domain) }
    }

    /// A compute shader.
    pub fn compute(name: impl Into<String>, num_threads: [u32; 3]) -> Self {
        Self::grouped(name, ShaderStage::Compute, num_threads)
    }

    /// A mesh shader.
    pub fn mesh(name: impl Into<String>, num_threads: [u32; 3], mesh: Mesh) -> Self {
        Self { mesh: Some(mesh), ..Self::grouped(name, ShaderStage::Mesh, num_threads) }
    }

    /// An amplification shader.
    pub fn amplification(name: impl Into<String>, num_threads: [u32; 3]) -> Self {
        Self::grouped(name, ShaderStage::Amplification, num_threads)
    }

    /// A node of a work graph.
    pub fn node(name: impl Into<String>, num_threads: [u32; 3], node: Node) -> Self {
        Self { node: Some(Box::new(node)), ..Self::grouped(name, ShaderStage::Node, num_threads) }
    }

    /// Adds an input.
    #[must_use]
    pub fn with_input(mut self, element: SignatureElement) -> Self {
        self.inputs.push(element);
        self
    }

    /// Adds an output.
    #[must_use]
    pub fn with_output(mut self, element: SignatureElement) -> Self {
        self.outputs.push(element);
        self
    }

    /// Adds a patch constant, or a mesh shader's primitive output.
    #[must_use]
    pub fn with_patch_constant(mut self, element: SignatureElement) -> Self {
        self.patch_constants.push(element);
        self
    }

    /// Sets the wave size.
    #[must_use]
    pub fn with_wave_size(self, wave_size: WaveSize) -> Self {
        Self { wave_size: Some(wave_size), ..self }
    }

    /// Sets the payload's size in bytes.
    #[must_use]
    pub fn with_payload(self, payload_bytes: u32) -> Self {
        Self { payload_bytes, ..self }
    }

    /// Sets the size of the hit attributes in bytes.
    #[must_use]
    pub fn with_attributes(self, attribute_bytes: u32) -> Self {
        Self { attribute_bytes, ..self }
    }

    /// Sets the dependencies.
    #[must_use]
    pub fn with_dependencies(self, dependencies: Dependencies) -> Self {
        Self { dependencies: Some(dependencies), ..self }
    }

    pub(crate) fn signature(&self, kind: SignatureKind) -> &[SignatureElement] {
        match kind {
            SignatureKind::Input => &self.inputs,
            SignatureKind::Output => &self.outputs,
            SignatureKind::PatchConstant => &self.patch_constants,
        }
    }

    pub(crate) fn signature_mut(&mut self, kind: SignatureKind) -> &mut Vec<SignatureElement> {
        match kind {
            SignatureKind::Input => &mut self.inputs,
            SignatureKind::Output => &mut self.outputs,
            SignatureKind::PatchConstant => &mut self.patch_constants,
        }
    }

    /// Its own name, and that of a hull shader's patch constant function.
    pub(crate) fn function_names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(self.hull.as_ref().map(|hull| &hull.patch_constant_function))
    }

    pub(crate) fn point(&self, kind: SignatureKind) -> SignaturePoint {
        SignaturePoint { stage: self.stage, kind }
    }

    pub(crate) fn writes_position(&self) -> bool {
        self.outputs.iter().any(|output| output.kind == SemanticKind::Position)
    }

    pub(crate) fn writes_depth(&self) -> bool {
        self.outputs.iter().any(|output| output.kind.is_depth())
    }

    pub(crate) fn runs_per_sample(&self) -> bool {
        self.inputs.iter().any(SignatureElement::runs_per_sample)
    }

    pub(crate) fn tessellator_domain(&self) -> Option<TessellatorDomain> {
        self.hull.as_ref().map(|hull| hull.domain).or(self.domain.map(|domain| domain.domain))
    }

    /// The oldest shader model that has this stage and wave size.
    pub(crate) fn first_shader_model(&self) -> ShaderModel {
        let for_stage = self.stage.first_shader_model();
        self.wave_size.map_or(for_stage, |size| size.first_shader_model().max(for_stage))
    }
}
