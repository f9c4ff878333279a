//! A file's reflection, and that of each shader or function in it.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::buffer::{BaseType, Buffer, TypeClass};
use super::limits::JSON_BYTES;
use super::resource::BoundResource;
use crate::container::parts::SignatureRow;
use crate::info::{
    Features, InputPrimitive, Interpolation, Partitioning, ShaderModel, ShaderStage,
    TessellatorDomain, TessellatorOutput, Topology,
};
use crate::support::json::is_default;
use crate::{Code, Result};

coded_enum! {
    /// Where a reflection was read from.
    pub enum Source {
        /// The STAT part of Shader Model 6, in a container or in the file that `dxc -Fre` writes.
        Stat = 0 as "STAT",
        /// The program itself: the DXIL or ILDB part, or bitcode.
        Dxil = 1 as "DXIL",
        /// The RDEF part of Shader Model 4 and 5.
        Rdef = 2 as "RDEF",
        /// The declarations in a program of Shader Model 4 or 5.
        Declarations = 3 as "declarations",
    }
}

/// All that a file says of its shaders. Its `Display` form is tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// Where it was read from.
    pub source: Source,
    /// The compiler's name and version, if the file has them.
    #[serde(skip_serializing_if = "is_default")]
    pub creator: String,
    /// FXC's `D3DCOMPILE_*` flags.
    #[serde(skip_serializing_if = "is_default")]
    pub compile_flags: u32,
    /// Whether names or layouts were stripped. The bindings are still there, and a library keeps
    /// its resources' names.
    pub stripped: bool,
    /// Whether `shaders` are the functions of a library.
    pub library: bool,
    /// The one shader, or a library's functions. Those of Shader Model 6 are sorted by name.
    pub shaders: Vec<Shader>,
}

impl Reflection {
    /// The buffers of all shaders, each once.
    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        let mut seen = HashSet::new();
        let all = self.shaders.iter().flat_map(Shader::all_buffers);
        all.filter(move |buffer| seen.insert(Arc::as_ptr(buffer))).map(Arc::as_ref)
    }

    /// The JSON form that `dxpack reflect --json` prints.
    pub fn to_json(&self) -> Result<String> {
        let mut bytes = 0;
        for buffer in self.shaders.iter().flat_map(Shader::all_buffers) {
            bytes = JSON_BYTES.check(bytes + buffer.printed_size())?;
        }
        crate::support::json::write("reflection", self)
    }
}

/// A shader, or a function of a library (`D3D12_SHADER_DESC`, `D3D12_FUNCTION_DESC`).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shader {
    /// The entry's name, or the function's, mangled or not. Shaders before model 6 have none.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// Its stage, which is `Library` for a function that is no entry.
    pub stage: ShaderStage,
    /// Its shader model.
    pub shader_model: ShaderModel,
    /// What it binds. A function has only what it uses.
    pub resources: Vec<BoundResource>,
    /// Its constant, texture and structured buffers. A library's functions share them.
    pub buffers: Vec<Arc<Buffer>>,
    /// Layouts that Direct3D leaves out: raw buffers whose contents dxpack was told, and a library
    /// function's arrays of structured buffers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_buffers: Vec<Arc<Buffer>>,
    /// The input signature, a row for each register.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<SignatureRow<'static>>,
    /// The output signature.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<SignatureRow<'static>>,
    /// The patch constants of a hull or domain shader, or a mesh shader's primitive outputs. In
    /// Shader Model 6 `read_write_mask` has the unused components, even for a domain shader.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub patch_constants: Vec<SignatureRow<'static>>,
    /// The result and then the parameters of a library function before Shader Model 6.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    /// The size of its thread group.
    #[serde(skip_serializing_if = "is_default")]
    pub num_threads: Option<[u32; 3]>,
    /// The optional features that it needs.
    pub features: Features,
    /// Whether depth and stencil are tested before it runs.
    #[serde(skip_serializing_if = "is_default")]
    pub early_depth_stencil: bool,
    /// Whether a pixel shader runs for each sample.
    #[serde(skip_serializing_if = "is_default")]
    pub sample_frequency: bool,
    /// The oldest `D3D_FEATURE_LEVEL` that runs it, such as `0xB100` for 11_1.
    pub min_feature_level: u32,
    /// The slots for class instances that a shader of model 5 has.
    #[serde(skip_serializing_if = "is_default")]
    pub interface_slots: u32,
    /// What a geometry or hull shader takes.
    #[serde(skip_serializing_if = "is_default")]
    pub input_primitive: Option<InputPrimitive>,
    /// What a geometry shader emits.
    #[serde(skip_serializing_if = "is_default")]
    pub output_topology: Option<Topology>,
    /// The most vertices that a geometry shader emits.
    #[serde(skip_serializing_if = "is_default")]
    pub max_output_vertices: u32,
    /// How often a geometry shader runs for each primitive.
    #[serde(skip_serializing_if = "is_default")]
    pub instances: u32,
    /// The control points that a hull shader outputs, or a domain shader takes.
    #[serde(skip_serializing_if = "is_default")]
    pub control_points: u32,
    /// The domain of a hull or domain shader.
    #[serde(skip_serializing_if = "is_default")]
    pub domain: Option<TessellatorDomain>,
    /// How a hull shader has its edges divided.
    #[serde(skip_serializing_if = "is_default")]
    pub partitioning: Option<Partitioning>,
    /// What a hull shader has the tessellator make.
    #[serde(skip_serializing_if = "is_default")]
    pub tessellator_output: Option<TessellatorOutput>,
    /// Its instructions, as the compiler counted them. 0 if it left no count.
    pub instructions: u32,
    /// The same by kind.
    pub counts: InstructionCounts,
}

impl Shader {
    pub(super) fn new(name: String, stage: ShaderStage, shader_model: ShaderModel) -> Self {
        Self {
            name,
            stage,
            shader_model,
            resources: Vec::new(),
            buffers: Vec::new(),
            other_buffers: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            patch_constants: Vec::new(),
            parameters: Vec::new(),
            num_threads: None,
            features: Features::empty(),
            early_depth_stencil: false,
            sample_frequency: false,
            min_feature_level: 0,
            interface_slots: 0,
            input_primitive: None,
            output_topology: None,
            max_output_vertices: 0,
            instances: 0,
            control_points: 0,
            domain: None,
            partitioning: None,
            tessellator_output: None,
            instructions: 0,
            counts: InstructionCounts::default(),
        }
    }

    /// The resource of this name.
    pub fn resource(&self, name: &str) -> Option<&BoundResource> {
        self.resources.iter().find(|resource| resource.name == name)
    }

    /// The buffer of this name. That of an array of structured buffers ends in `[0]`.
    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.all_buffers().map(Arc::as_ref).find(|buffer| buffer.name == name)
    }

    pub(super) fn all_buffers(&self) -> impl Iterator<Item = &Arc<Buffer>> {
        self.buffers.iter().chain(&self.other_buffers)
    }
}

/// A hull shader's input, as Direct3D names it.
pub(super) fn patch(control_points: u32) -> Option<InputPrimitive> {
    let first = InputPrimitive::Patch1 as u32;
    Code::<InputPrimitive>::new(control_points.checked_sub(1)?.checked_add(first)?).known()
}

/// The result or a parameter of a library function before Shader Model 6 (`D3D12_PARAMETER_DESC`).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name. The result has the function's.
    pub name: String,
    /// Its semantic, if it has one.
    #[serde(skip_serializing_if = "is_default")]
    pub semantic: String,
    /// The type of its components.
    pub base: Code<BaseType>,
    /// Its shape.
    pub class: Code<TypeClass>,
    /// Its rows.
    pub rows: u32,
    /// Its columns.
    pub columns: u32,
    /// How it is interpolated.
    pub interpolation: Code<Interpolation>,
    /// The register and component where it comes in, if it does.
    pub input: Option<[u32; 2]>,
    /// The register and component where it goes out, if it does.
    pub output: Option<[u32; 2]>,
}

macro_rules! instruction_counts {
    ($($field:ident: $doc:literal,)+) => {
        /// A compiler's statistics. Those marked FXC are 0 in Shader Model 6.
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct InstructionCounts {
            $(#[doc = $doc] pub $field: u32,)+
        }

        impl InstructionCounts {
            /// The counts that are not 0, each with its field's name.
            pub(super) fn named(&self) -> impl Iterator<Item = (&'static str, u32)> {
                [$((stringify!($field), self.$field),)+].into_iter().filter(|&(_, count)| count != 0)
            }
        }
    };
}

instruction_counts! {
    float: "Floating-point arithmetic.",
    int: "Signed arithmetic.",
    uint: "Unsigned arithmetic.",
    dynamic_flow: "Conditional branches.",
    temp_arrays: "The size of arrays: in bytes for DXC, in registers for FXC.",
    array: "Loads from arrays and stores to them.",
    texture_normal: "Samples and gathers of no other kind.",
    texture_load: "Loads from textures and buffers.",
    texture_compare: "Samples and gathers that compare.",
    texture_bias: "Samples with a bias.",
    texture_gradient: "Samples with gradients.",
    texture_store: "Stores to textures and buffers.",
    cut: "Cuts of a geometry shader's strip.",
    emit: "Emitted vertices.",
    barrier: "Barriers.",
    interlocked: "Atomic operations.",
    temp_registers: "Temporary registers (FXC).",
    definitions: "Defined constants (FXC).",
    declarations: "Declared inputs and outputs (FXC).",
    static_flow: "Unconditional flow control (FXC).",
    macros: "Macro instructions (FXC).",
    mov: "Moves (FXC).",
    movc: "Conditional moves (FXC).",
    conversion: "Conversions (FXC).",
    bitwise: "Bitwise operations (FXC).",
}

impl Serialize for InstructionCounts {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.named())
    }
}
