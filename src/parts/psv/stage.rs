//! The fields of PSV0 that differ from stage to stage.

use std::io::Cursor;

use binrw::{BinRead, BinWrite, binrw};
use serde::{Deserialize, Serialize};

use crate::info::{
    InputPrimitive, MeshTopology, ShaderStage, TessellatorDomain, TessellatorOutput, Topology,
};
use crate::{Code, Error, Result};

/// The record's 16-byte union followed by its 2-byte one, which a 24-byte record lacks.
pub(super) type Unions = [u8; 18];

fn is_set(byte: u8) -> bool {
    byte != 0
}

fn to_byte(flag: &bool) -> u8 {
    u8::from(*flag)
}

/// What PSV0 holds for one stage alone.
#[binrw]
#[br(import(stage: ShaderStage))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum PsvStage {
    /// For a vertex shader.
    #[br(pre_assert(stage == ShaderStage::Vertex))]
    #[non_exhaustive]
    Vertex {
        /// Whether `SV_Position` is an output.
        #[br(map = is_set)]
        #[bw(map = to_byte)]
        writes_position: bool,
    },
    /// For a hull shader.
    #[br(pre_assert(stage == ShaderStage::Hull))]
    #[non_exhaustive]
    Hull {
        /// The control points that it takes.
        input_control_points: u32,
        /// The control points that it gives.
        output_control_points: u32,
        /// The shape to divide.
        domain: Code<TessellatorDomain>,
        /// What the tessellator emits.
        output: Code<TessellatorOutput>,
        /// The registers that the patch constants take.
        patch_constant_registers: u8,
    },
    /// For a domain shader.
    #[br(pre_assert(stage == ShaderStage::Domain))]
    #[non_exhaustive]
    Domain {
        /// The control points that it takes.
        input_control_points: u32,
        /// Whether `SV_Position` is an output.
        #[br(map = is_set)]
        #[bw(map = to_byte)]
        writes_position: bool,
        /// The shape that was divided.
        #[brw(pad_before = 3)]
        domain: Code<TessellatorDomain>,
        /// The registers that the patch constants take.
        #[brw(pad_before = 4)]
        patch_constant_registers: u8,
    },
    /// For a geometry shader.
    #[br(pre_assert(stage == ShaderStage::Geometry))]
    #[non_exhaustive]
    Geometry {
        /// What it takes.
        input: Code<InputPrimitive>,
        /// What it emits.
        topology: Code<Topology>,
        /// One bit for each stream that it emits to.
        stream_mask: u32,
        /// Whether `SV_Position` is an output.
        #[br(map = is_set)]
        #[bw(map = to_byte)]
        writes_position: bool,
        /// The most vertices that one invocation emits.
        #[brw(pad_before = 3)]
        max_vertices: u16,
    },
    /// For a pixel shader.
    #[br(pre_assert(stage == ShaderStage::Pixel))]
    #[non_exhaustive]
    Pixel {
        /// Whether depth is an output.
        #[br(map = is_set)]
        #[bw(map = to_byte)]
        writes_depth: bool,
        /// Whether it runs for each sample.
        #[br(map = is_set)]
        #[bw(map = to_byte)]
        runs_per_sample: bool,
    },
    /// For a mesh shader.
    #[br(pre_assert(stage == ShaderStage::Mesh))]
    #[non_exhaustive]
    Mesh {
        /// The size of all group-shared memory.
        group_shared_bytes: u32,
        /// How much of it depends on ViewID. DXC writes 0.
        view_id_group_shared_bytes: u32,
        /// The size of its payload.
        payload_bytes: u32,
        /// The most vertices that a group emits.
        max_vertices: u16,
        /// The most primitives that a group emits.
        max_primitives: u16,
        /// The registers that the primitive outputs take.
        primitive_registers: u8,
        /// What it emits.
        topology: Code<MeshTopology, u8>,
    },
    /// For an amplification shader.
    #[br(pre_assert(stage == ShaderStage::Amplification))]
    #[non_exhaustive]
    Amplification {
        /// The size of its payload.
        payload_bytes: u32,
    },
    /// For a stage with nothing of its own.
    #[default]
    None,
    /// Bytes that the stage does not explain.
    #[non_exhaustive]
    Unknown {
        /// The record's first 16 bytes, then the two after its ViewID flag.
        #[serde(with = "hex")]
        bytes: [u8; 18],
    },
}

impl PsvStage {
    pub(super) fn decode(stage: Option<ShaderStage>, bytes: Unions) -> Self {
        let stage = stage.unwrap_or(ShaderStage::Library);
        let decoded = Self::read_le_args(&mut Cursor::new(bytes), (stage,)).ok();
        decoded.filter(|it| it.encode() == Ok(bytes)).unwrap_or(Self::Unknown { bytes })
    }

    pub(super) fn encode(&self) -> Result<Unions> {
        let mut cursor = Cursor::new(Unions::default());
        self.write_le(&mut cursor).map_err(|error| Error::invalid(error.to_string()))?;
        Ok(cursor.into_inner())
    }

    pub(super) fn patch_constant_registers(&self) -> u8 {
        match *self {
            Self::Hull { patch_constant_registers: count, .. }
            | Self::Domain { patch_constant_registers: count, .. }
            | Self::Mesh { primitive_registers: count, .. }
            | Self::Unknown { bytes: [.., count, _] } => count,
            _ => 0,
        }
    }
}
