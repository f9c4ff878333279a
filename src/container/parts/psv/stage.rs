//! The fields of PSV0 that differ from stage to stage.

use std::io::{Cursor, Read, Seek};

use binrw::{BinRead, BinResult, BinWrite, Endian};
use serde::{Deserialize, Serialize};

use crate::info::{
    InputPrimitive, MeshTopology, ShaderStage, TessellatorDomain, TessellatorOutput, Topology,
};
use crate::{Code, Error, Result};

/// The record's 16-byte union followed by its 2-byte one, which a 24-byte record lacks.
pub(super) type Unions = [u8; 18];

fn to_byte(flag: &bool) -> u8 {
    u8::from(*flag)
}

/// What PSV0 holds for one stage alone.
#[derive(BinWrite, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum PsvStage {
    /// For a vertex shader.
    #[non_exhaustive]
    Vertex {
        /// Whether `SV_Position` is an output.
        #[bw(map = to_byte)]
        writes_position: bool,
    },
    /// For a hull shader.
    #[non_exhaustive]
    Hull {
        /// The control points that it takes.
        input_control_points: u32,
        /// The control points that it outputs.
        output_control_points: u32,
        /// The shape to divide.
        domain: Code<TessellatorDomain>,
        /// What the tessellator emits.
        output: Code<TessellatorOutput>,
        /// The registers that the patch constants take.
        patch_constant_registers: u8,
    },
    /// For a domain shader.
    #[non_exhaustive]
    Domain {
        /// The control points that it takes.
        input_control_points: u32,
        /// Whether `SV_Position` is an output.
        #[bw(map = to_byte)]
        writes_position: bool,
        /// The shape that was divided.
        #[bw(pad_before = 3)]
        domain: Code<TessellatorDomain>,
        /// The registers that the patch constants take.
        #[bw(pad_before = 4)]
        patch_constant_registers: u8,
    },
    /// For a geometry shader.
    #[non_exhaustive]
    Geometry {
        /// What it takes.
        input: Code<InputPrimitive>,
        /// What it emits.
        topology: Code<Topology>,
        /// One bit for each stream that it emits to.
        stream_mask: u32,
        /// Whether `SV_Position` is an output.
        #[bw(map = to_byte)]
        writes_position: bool,
        /// The most vertices that one invocation emits.
        #[bw(pad_before = 3)]
        max_vertices: u16,
    },
    /// For a pixel shader.
    #[non_exhaustive]
    Pixel {
        /// Whether depth is an output.
        #[bw(map = to_byte)]
        writes_depth: bool,
        /// Whether it runs for each sample.
        #[bw(map = to_byte)]
        runs_per_sample: bool,
    },
    /// For a mesh shader.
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

/// Written out, because a derived reader builds an error for each variant that it passes over.
impl BinRead for PsvStage {
    type Args<'a> = (ShaderStage,);

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        endian: Endian,
        (stage,): (ShaderStage,),
    ) -> BinResult<Self> {
        let mut fields = Fields { reader, endian };
        Ok(match stage {
            ShaderStage::Vertex => Self::Vertex { writes_position: fields.flag()? },
            ShaderStage::Hull => Self::Hull {
                input_control_points: fields.next()?,
                output_control_points: fields.next()?,
                domain: fields.next()?,
                output: fields.next()?,
                patch_constant_registers: fields.next()?,
            },
            ShaderStage::Domain => Self::Domain {
                input_control_points: fields.next()?,
                writes_position: fields.flag()?,
                domain: fields.after_padding(3)?,
                patch_constant_registers: fields.after_padding(4)?,
            },
            ShaderStage::Geometry => Self::Geometry {
                input: fields.next()?,
                topology: fields.next()?,
                stream_mask: fields.next()?,
                writes_position: fields.flag()?,
                max_vertices: fields.after_padding(3)?,
            },
            ShaderStage::Pixel => {
                Self::Pixel { writes_depth: fields.flag()?, runs_per_sample: fields.flag()? }
            }
            ShaderStage::Mesh => Self::Mesh {
                group_shared_bytes: fields.next()?,
                view_id_group_shared_bytes: fields.next()?,
                payload_bytes: fields.next()?,
                max_vertices: fields.next()?,
                max_primitives: fields.next()?,
                primitive_registers: fields.next()?,
                topology: fields.next()?,
            },
            ShaderStage::Amplification => Self::Amplification { payload_bytes: fields.next()? },
            _ => Self::None,
        })
    }
}

struct Fields<'a, R> {
    reader: &'a mut R,
    endian: Endian,
}

impl<R: Read + Seek> Fields<'_, R> {
    fn next<T: for<'a> BinRead<Args<'a> = ()>>(&mut self) -> BinResult<T> {
        T::read_options(self.reader, self.endian, ())
    }

    fn flag(&mut self) -> BinResult<bool> {
        Ok(self.next::<u8>()? != 0)
    }

    fn after_padding<T: for<'a> BinRead<Args<'a> = ()>>(&mut self, bytes: i64) -> BinResult<T> {
        self.reader.seek_relative(bytes)?;
        self.next()
    }
}

impl PsvStage {
    /// The fields, if they give these very bytes back.
    pub(super) fn decode(stage: Option<ShaderStage>, bytes: Unions) -> Self {
        let stage = stage.unwrap_or(ShaderStage::Library);
        let decoded = Self::read_le_args(&mut Cursor::new(bytes), (stage,)).ok();
        decoded.filter(|fields| fields.encode() == Ok(bytes)).unwrap_or(Self::Unknown { bytes })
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
