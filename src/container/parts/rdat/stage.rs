//! RDAT's tables for graphics and compute entries, which only preview shader models have.

use binrw::binrw;
use serde::{Deserialize, Serialize};

use super::records;
use super::sink::Sink;
use super::source::Source;
use super::tables::TableKind;
use crate::info::{
    ComponentMask, ComponentType, InputPrimitive, Interpolation, Location, MeshTopology,
    SemanticKind, ShaderStage, TessellatorDomain, TessellatorOutput, Topology, stages,
};
use crate::support::json::is_default;
use crate::support::wire::narrow;
use crate::{Code, Error, Result};

/// A graphics or compute entry of a library. What its stage does not have stays empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RdatStage {
    /// The input signature.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<RdatElement>,
    /// The output signature.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<RdatElement>,
    /// The patch constants, or a mesh shader's primitive outputs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub patch_constants: Vec<RdatElement>,
    /// The size of its thread group.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub num_threads: Vec<u32>,
    /// Its other properties.
    pub facts: StageFacts,
    /// Runs of raw bytes for dependency masks, which DXC leaves empty.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) mask_runs: [[u32; 2]; 4],
}

/// The numbers at the end of an entry's record. Those that its stage does not have are zero.
#[binrw]
#[brw(import(stage: ShaderStage))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StageFacts {
    /// The group-shared memory that it and its callees use.
    #[brw(if(stage.is_in(stages![COMPUTE MESH AMPLIFICATION])))]
    pub group_shared_bytes: u32,
    /// How much of it depends on ViewID. DXC writes 0.
    #[brw(if(stage == ShaderStage::Mesh))]
    pub view_id_group_shared_bytes: u32,
    /// The size of its payload.
    #[brw(if(stage.is_in(stages![MESH AMPLIFICATION])))]
    pub payload_bytes: u32,
    /// The most vertices that a mesh shader emits.
    #[brw(if(stage == ShaderStage::Mesh))]
    pub max_vertices: u16,
    /// The most primitives that a mesh shader emits.
    #[brw(if(stage == ShaderStage::Mesh))]
    pub max_primitives: u16,
    /// What a mesh shader emits.
    #[brw(if(stage == ShaderStage::Mesh))]
    pub mesh_topology: Code<MeshTopology, u8>,
    /// The control points that a hull or domain shader takes.
    #[brw(if(stage.is_in(stages![HULL DOMAIN])))]
    pub input_control_points: u8,
    /// The control points that a hull shader outputs.
    #[brw(if(stage == ShaderStage::Hull))]
    pub output_control_points: u8,
    /// The shape that the tessellator divides.
    #[brw(if(stage.is_in(stages![HULL DOMAIN])))]
    pub domain: Code<TessellatorDomain, u8>,
    /// What the tessellator emits.
    #[brw(if(stage == ShaderStage::Hull))]
    pub tessellator_output: Code<TessellatorOutput, u8>,
    /// What a geometry shader takes.
    #[brw(if(stage == ShaderStage::Geometry))]
    pub input_primitive: Code<InputPrimitive, u8>,
    /// What a geometry shader emits to stream 0.
    #[brw(if(stage == ShaderStage::Geometry))]
    pub topology: Code<Topology, u8>,
    /// The low byte of the most vertices that a geometry shader emits.
    #[brw(if(stage == ShaderStage::Geometry))]
    pub max_vertices_low_byte: u8,
    /// One bit for each stream that has outputs.
    #[brw(if(stage == ShaderStage::Geometry))]
    pub stream_mask: u8,
}

/// An element of a signature, as RDAT stores it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RdatElement {
    /// The semantic's name.
    pub semantic: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// The system value that it is.
    pub kind: Code<SemanticKind, u8>,
    /// The type of its components.
    pub component_type: Code<ComponentType, u8>,
    /// How it is interpolated.
    pub interpolation: Code<Interpolation, u8>,
    /// The components in each row.
    pub columns: u8,
    /// Its place, if it takes a register.
    pub location: Option<Location>,
    /// The stream that a geometry shader emits it to.
    pub stream: u8,
    /// The components that the code reads or writes.
    pub usage: ComponentMask,
    /// The components whose row the code picks at run time.
    pub dynamically_indexed: ComponentMask,
}

/// The records of all stages have their fields in this order.
#[binrw]
#[brw(import(stage: ShaderStage))]
struct Record {
    #[br(if(stage.is_in(stages![VERTEX PIXEL HULL DOMAIN GEOMETRY])))]
    inputs: Option<u32>,
    #[br(if(!stage.is_in(stages![COMPUTE AMPLIFICATION])))]
    outputs: Option<u32>,
    #[br(if(stage.is_in(stages![HULL DOMAIN MESH])))]
    patch_constants: Option<u32>,
    #[br(count = layout(stage).map_or(0, |(_, runs)| runs))]
    mask_runs: Vec<[u32; 2]>,
    #[br(if(stage.is_in(stages![COMPUTE MESH AMPLIFICATION])))]
    num_threads: Option<u32>,
    #[brw(args(stage))]
    facts: StageFacts,
}

/// A stage's table, and how many runs of raw bytes its record has.
fn layout(stage: ShaderStage) -> Option<(TableKind, usize)> {
    Some(match stage {
        ShaderStage::Vertex => (TableKind::VertexShaders, 1),
        ShaderStage::Pixel => (TableKind::PixelShaders, 0),
        ShaderStage::Hull => (TableKind::HullShaders, 4),
        ShaderStage::Domain => (TableKind::DomainShaders, 3),
        ShaderStage::Geometry => (TableKind::GeometryShaders, 2),
        ShaderStage::Compute => (TableKind::ComputeShaders, 0),
        ShaderStage::Mesh => (TableKind::MeshShaders, 2),
        ShaderStage::Amplification => (TableKind::AmplificationShaders, 0),
        _ => return None,
    })
}

impl RdatStage {
    pub(crate) fn exists_for(stage: ShaderStage) -> bool {
        layout(stage).is_some()
    }

    pub(super) fn read(from: &Source<'_>, stage: ShaderStage, row: u32) -> Result<Option<Self>> {
        let Some((table, _)) = layout(stage) else { return Ok(None) };
        let stored: Record = from.record(table, row, (stage,))?;
        let elements =
            |list: Option<u32>| from.each(list.unwrap_or(records::NULL), RdatElement::read);
        Ok(Some(Self {
            inputs: elements(stored.inputs)?,
            outputs: elements(stored.outputs)?,
            patch_constants: elements(stored.patch_constants)?,
            num_threads: from.list(stored.num_threads.unwrap_or(records::NULL))?,
            facts: stored.facts,
            mask_runs: std::array::from_fn(|n| {
                stored.mask_runs.get(n).copied().unwrap_or_default()
            }),
        }))
    }

    pub(super) fn write(&self, to: &mut Sink<'_>, stage: ShaderStage) -> Result<u32> {
        let (table, runs) = layout(stage)
            .ok_or_else(|| Error::invalid(format!("a {stage} shader has no stage details")))?;
        let mut elements = |elements: &[RdatElement], of| {
            stage.is_in(of).then(|| to.each(elements, |to, element| element.write(to))).transpose()
        };
        let stored = Record {
            inputs: elements(&self.inputs, stages![VERTEX PIXEL HULL DOMAIN GEOMETRY])?,
            outputs: elements(&self.outputs, stages![VERTEX PIXEL HULL DOMAIN GEOMETRY MESH])?,
            patch_constants: elements(&self.patch_constants, stages![HULL DOMAIN MESH])?,
            mask_runs: self.mask_runs.into_iter().take(runs).collect(),
            num_threads: stage
                .is_in(stages![COMPUTE MESH AMPLIFICATION])
                .then(|| to.list(&self.num_threads))
                .transpose()?,
            facts: self.facts,
        };
        to.record(table, &stored, (stage,))
    }
}

const NO_REGISTER: u8 = u8::MAX;

impl RdatElement {
    fn read(from: &Source<'_>, row: u32) -> Result<Self> {
        let stored: records::Element = from.record(TableKind::SignatureElements, row, ())?;
        let packed = stored.columns_and_stream;
        let location =
            Location { register: stored.register.into(), column: (packed >> 2 & 3).into() };
        Ok(Self {
            semantic: from.string(stored.semantic)?,
            indices: from.list(stored.indices)?,
            kind: stored.kind,
            component_type: stored.component_type,
            interpolation: stored.interpolation,
            columns: (packed & 3) + 1,
            location: (stored.register != NO_REGISTER).then_some(location),
            stream: packed >> 4,
            usage: ComponentMask::from_bits_truncate(stored.masks),
            dynamically_indexed: ComponentMask::from_bits_truncate(stored.masks >> 4),
        })
    }

    fn write(&self, to: &mut Sink<'_>) -> Result<u32> {
        // An element without a place stores -1 for both its register and its column.
        let (register, column): (u8, u8) = match self.location {
            Some(at) => (narrow(at.register, "a register")?, narrow(at.column, "a column")?),
            None => (NO_REGISTER, 3),
        };
        let masks = self.usage | self.dynamically_indexed;
        if !(1..=4).contains(&self.columns) || column > 3 || self.stream > 15 || masks.bits() > 15 {
            return Err(Error::invalid(format!(
                "element {:?}: its columns, stream or masks are too wide for their fields",
                self.semantic
            )));
        }
        let stored = records::Element {
            semantic: to.string(&self.semantic)?,
            indices: to.list(&self.indices)?,
            kind: self.kind,
            component_type: self.component_type,
            interpolation: self.interpolation,
            register,
            columns_and_stream: (self.columns - 1) | column << 2 | self.stream << 4,
            masks: self.usage.bits() | self.dynamically_indexed.bits() << 4,
        };
        to.record(TableKind::SignatureElements, &stored, ())
    }
}
