//! PSV0: what Direct3D checks a pipeline against, without reading the bitcode.

mod audit;
mod read;
mod records;
mod stage;
mod write;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub(crate) use records::RecordSize;
pub use stage::PsvStage;

use super::{Pool, RegisterType};
use crate::Code;
use crate::info::{
    ComponentMask, Dependencies, Interpolation, Location, ResourceClass, ResourceKind,
    SemanticKind, ShaderStage, SignatureKind, TableShape,
};
use crate::support::json::is_default;

/// The PSV0 part. What its runtime record is too short to hold stays empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Psv<'a> {
    /// The size of the runtime record: 24, 36, 48, 52 or 56 bytes so far.
    pub record_size: u32,
    /// The stage. A 24-byte record does not store it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stage: Option<Code<ShaderStage, u8>>,
    /// What only that stage has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: PsvStage,
    /// The fewest lanes in a wave, or 0 for any.
    pub min_wave_size: u32,
    /// The most lanes in a wave, or `u32::MAX` for any.
    pub max_wave_size: u32,
    /// Whether the shader reads ViewID.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses_view_id: bool,
    /// The size of a thread group, or zeros for a stage that has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub num_threads: [u32; 3],
    /// The entry's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry_name: Cow<'a, str>,
    /// The size of all group-shared memory.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group_shared_bytes: u32,
    /// The constant buffers, samplers, SRVs and UAVs, in that order.
    #[serde(default)]
    pub bindings: Vec<PsvBinding>,
    /// The input signature.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<PsvElement<'a>>,
    /// The output signature.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<PsvElement<'a>>,
    /// The patch constants, or a mesh shader's primitive outputs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patch_constants: Vec<PsvElement<'a>>,
    /// The registers that the inputs take.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_registers: u8,
    /// The registers that the outputs of each stream take.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output_registers: [u8; 4],
    /// The ViewID masks and the dependency tables.
    #[serde(default, skip_serializing_if = "has_no_dependency")]
    pub dependencies: Cow<'a, Dependencies>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) kept: Kept,
}

fn has_no_dependency(tables: &Dependencies) -> bool {
    tables.streams.iter().chain([&tables.patch_constants]).all(is_default)
}

/// What a part holds beyond its fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Kept {
    /// The string and index tables, where they are not arranged as DXC does it.
    #[serde(skip_serializing_if = "is_default")]
    tables: Option<[Pool; 2]>,
    #[serde(skip_serializing_if = "is_default", with = "hex")]
    record_tail: Vec<u8>,
    #[serde(skip_serializing_if = "is_default", with = "hex")]
    part_tail: Vec<u8>,
}

coded_enum! {
    /// What kind of descriptor a binding needs.
    pub enum BindingType {
        Sampler = 1,
        ConstantBuffer = 2,
        SrvTyped = 3,
        SrvRaw = 4,
        SrvStructured = 5,
        UavTyped = 6,
        UavRaw = 7,
        UavStructured = 8,
        UavStructuredWithCounter = 9,
    }
}

impl BindingType {
    /// The kind of register that it binds to.
    pub fn class(self) -> ResourceClass {
        match self {
            Self::Sampler => ResourceClass::Sampler,
            Self::ConstantBuffer => ResourceClass::ConstantBuffer,
            Self::SrvTyped | Self::SrvRaw | Self::SrvStructured => ResourceClass::Srv,
            _ => ResourceClass::Uav,
        }
    }
}

coded_flags! {
    /// How a shader uses a binding.
    pub struct BindingFlags: u32 {
        const ATOMIC64 = 1;
    }
}

/// A run of registers that a shader uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PsvBinding {
    /// The descriptor that it needs.
    #[serde(rename = "type")]
    pub binding_type: Code<BindingType>,
    /// The register space.
    pub space: u32,
    /// The first register.
    pub first_register: u32,
    /// The last register, which is `u32::MAX` for an unbounded range.
    pub last_register: u32,
    /// The resource's shape, from validator 1.6.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<Code<ResourceKind>>,
    /// How it is used. Stored only with a kind.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: BindingFlags,
    #[serde(default, skip_serializing_if = "is_default", with = "hex")]
    pub(crate) tail: Vec<u8>,
}

/// An element of a signature, as PSV0 stores it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PsvElement<'a> {
    /// The semantic's name, which is empty for a system value.
    pub semantic: Cow<'a, str>,
    /// The semantic index of each row.
    pub indices: Cow<'a, [u32]>,
    /// The system value that it is.
    pub kind: Code<SemanticKind, u8>,
    /// The type of its components.
    pub component_type: Code<RegisterType, u8>,
    /// The components in each row.
    pub columns: u8,
    /// Its place, if it takes a register.
    pub location: Option<Location>,
    /// How it is interpolated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: Code<Interpolation, u8>,
    /// The stream that a geometry shader emits it to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stream: u8,
    /// The components whose row the code picks at run time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dynamically_indexed: ComponentMask,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reserved: u8,
    #[serde(default, skip_serializing_if = "is_default", with = "hex")]
    pub(crate) tail: Vec<u8>,
}

impl Psv<'_> {
    /// The size of a thread group, if the stage has one and the record holds it.
    pub fn num_threads(&self) -> Option<[u32; 3]> {
        Some(self.num_threads).filter(|threads| *threads != [0; 3])
    }

    fn has(&self, size: RecordSize) -> bool {
        self.record_size >= size.bytes()
    }

    /// The dependency tables of this stage, each with its input and output scalars.
    fn shapes(&self) -> impl Iterator<Item = (TableShape, u32, u32)> + Clone + use<> {
        let stage = self.stage.and_then(Code::known).unwrap_or(ShaderStage::Vertex);
        let (inputs, outputs) = (self.input_registers, self.output_registers);
        let patch_constants = self.properties.patch_constant_registers();
        let scalars = move |kind, stream| {
            4 * u32::from(match kind {
                SignatureKind::Input => inputs,
                SignatureKind::Output => outputs[crate::support::wire::index(stream)],
                SignatureKind::PatchConstant => patch_constants,
            })
        };
        TableShape::of(stage).map(move |shape| {
            // A mesh shader's outputs have ViewID masks, but no table from its inputs.
            let from = if stage == ShaderStage::Mesh { 0 } else { scalars(shape.from, 0) };
            (shape, from, scalars(shape.to, shape.stream))
        })
    }

    fn check_register_counts(&self) -> crate::Result<()> {
        match self.shapes().all(|(_, from, to)| from.max(to) <= crate::info::ScalarSet::CAPACITY) {
            true => Ok(()),
            false => Err(crate::Error::malformed("a signature has more than 32 registers")),
        }
    }
}
