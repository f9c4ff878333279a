//! The structs of `d3d12shader.h`, filled from dxpack's reflection.

use std::ffi::{CString, c_char};

use dxpack::parts::SignatureRow;
use dxpack::reflect::{BoundResource, Buffer, Reflection, Shader, Type, Variable};

use crate::abi::{Shared, narrow};

pub type Name = Shared<c_char>;

/// A string that descriptions point into.
pub fn owned(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// A description, with the name that it points to.
pub struct Named<T> {
    pub name: CString,
    pub description: T,
}

impl<T> Named<T> {
    fn new(name: &str, describe: impl FnOnce(Name) -> T) -> Self {
        let name = owned(name);
        Self { description: describe(Shared(name.as_ptr())), name }
    }
}

/// `D3D12_SHADER_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ShaderDescription {
    version: u32,
    creator: Name,
    flags: u32,
    buffers: u32,
    resources: u32,
    inputs: u32,
    outputs: u32,
    counts: Counts,
    cuts: u32,
    emits: u32,
    output_topology: u32,
    max_output_vertices: u32,
    input_primitive: u32,
    patch_constants: u32,
    instances: u32,
    control_points: u32,
    tessellator_output: u32,
    partitioning: u32,
    domain: u32,
    barriers: u32,
    interlocked: u32,
    texture_stores: u32,
}

/// From `InstructionCount` to `ArrayInstructionCount`, which shaders and functions share.
type Counts = [u32; 17];

fn counts(shader: &Shader) -> Counts {
    let it = &shader.counts;
    [
        shader.instructions,
        it.temp_registers,
        it.temp_arrays,
        it.definitions,
        it.declarations,
        it.texture_normal,
        it.texture_load,
        it.texture_compare,
        it.texture_bias,
        it.texture_gradient,
        it.float,
        it.int,
        it.uint,
        it.static_flow,
        it.dynamic_flow,
        it.macros,
        it.array,
    ]
}

fn version(shader: &Shader) -> u32 {
    (shader.stage as u32) << 16 | shader.shader_model.major() << 4 | shader.shader_model.minor()
}

/// `D3D_SHADER_REQUIRES_*`.
pub fn requirements(shader: &Shader) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;
    shader.features.bits() & !EARLY_DEPTH_STENCIL
        | if shader.early_depth_stencil { EARLY_DEPTH_STENCIL } else { 0 }
}

pub fn shader(shader: &Shader, reflection: &Reflection) -> Named<ShaderDescription> {
    Named::new(&reflection.creator, |creator| ShaderDescription {
        version: version(shader),
        creator,
        flags: reflection.compile_flags,
        buffers: narrow(shader.buffers.len()),
        resources: narrow(shader.resources.len()),
        inputs: narrow(shader.inputs.len()),
        outputs: narrow(shader.outputs.len()),
        counts: counts(shader),
        cuts: shader.counts.cut,
        emits: shader.counts.emit,
        output_topology: shader.output_topology.map_or(0, |it| it as u32),
        max_output_vertices: shader.max_output_vertices,
        input_primitive: shader.input_primitive.map_or(0, |it| it as u32),
        patch_constants: narrow(shader.patch_constants.len()),
        instances: shader.instances,
        control_points: shader.control_points,
        tessellator_output: shader.tessellator_output.map_or(0, |it| it as u32),
        partitioning: shader.partitioning.map_or(0, |it| it as u32),
        domain: shader.domain.map_or(0, |it| it as u32),
        barriers: shader.counts.barrier,
        interlocked: shader.counts.interlocked,
        texture_stores: shader.counts.texture_store,
    })
}

/// `D3D12_FUNCTION_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FunctionDescription {
    version: u32,
    creator: Name,
    flags: u32,
    buffers: u32,
    resources: u32,
    counts: Counts,
    /// Only FXC's libraries have these, and the feature level, the parameters and the last three.
    other_counts: [u32; 4],
    min_feature_level: u32,
    requirements: u64,
    name: Name,
    parameters: i32,
    booleans: [crate::abi::Bool; 3],
}

pub fn function(function: &Shader) -> Named<FunctionDescription> {
    Named::new(&function.name, |name| FunctionDescription {
        version: version(function),
        creator: Shared(std::ptr::null()),
        flags: 0,
        buffers: narrow(function.buffers.len()),
        resources: narrow(function.resources.len()),
        counts: counts(function),
        other_counts: [0; 4],
        min_feature_level: 0,
        requirements: requirements(function),
        name,
        parameters: 0,
        booleans: [0; 3],
    })
}

/// `D3D12_LIBRARY_DESC`.
#[repr(C)]
pub struct LibraryDescription {
    pub creator: Name,
    pub flags: u32,
    pub functions: u32,
}

/// `D3D12_SHADER_INPUT_BIND_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BindingDescription {
    name: Name,
    input_type: u32,
    register: u32,
    count: u32,
    flags: u32,
    return_type: u32,
    dimension: u32,
    samples: u32,
    space: u32,
    id: u32,
}

pub fn binding(resource: &BoundResource) -> Named<BindingDescription> {
    let BoundResource { register, count, samples, space, id, .. } = *resource;
    Named::new(&resource.name, |name| BindingDescription {
        name,
        input_type: resource.input_type as u32,
        register,
        count,
        flags: resource.flags.bits(),
        return_type: resource.return_type.number(),
        dimension: resource.dimension.number(),
        samples,
        space,
        id,
    })
}

/// `D3D12_SIGNATURE_PARAMETER_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RowDescription {
    semantic: Name,
    index: u32,
    register: u32,
    system_value: u32,
    component_type: u32,
    mask: u8,
    read_write_mask: u8,
    stream: u32,
    min_precision: u32,
}

pub fn row(row: &SignatureRow<'_>) -> Named<RowDescription> {
    Named::new(&row.semantic, |semantic| RowDescription {
        semantic,
        index: row.index,
        register: row.register.unwrap_or(u32::MAX),
        system_value: row.system_value.number(),
        component_type: row.component_type.number(),
        mask: row.mask.bits(),
        read_write_mask: row.read_write_mask.bits(),
        stream: row.stream,
        min_precision: row.min_precision.number(),
    })
}

/// `D3D12_SHADER_BUFFER_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BufferDescription {
    name: Name,
    kind: u32,
    variables: u32,
    size: u32,
    flags: u32,
}

pub fn buffer(buffer: &Buffer) -> Named<BufferDescription> {
    Named::new(&buffer.name, |name| BufferDescription {
        name,
        kind: buffer.kind as u32,
        variables: narrow(buffer.variables.len()),
        size: buffer.size,
        flags: buffer.user_packed.into(),
    })
}

/// `D3D12_SHADER_VARIABLE_DESC`. DXIL has no default values, and no textures in a variable.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VariableDescription {
    name: Name,
    offset: u32,
    size: u32,
    flags: u32,
    default_value: Shared<u8>,
    textures_and_samplers: [u32; 4],
}

pub fn variable(variable: &Variable) -> Named<VariableDescription> {
    const USED: u32 = 2;
    const NO_SLOT: u32 = u32::MAX;
    Named::new(&variable.name, |name| VariableDescription {
        name,
        offset: variable.offset,
        size: variable.size,
        flags: u32::from(variable.user_packed) | if variable.used { USED } else { 0 },
        default_value: Shared(std::ptr::null()),
        textures_and_samplers: [NO_SLOT, 0, NO_SLOT, 0],
    })
}

/// `D3D12_SHADER_TYPE_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TypeDescription {
    class: u32,
    base: u32,
    rows: u32,
    columns: u32,
    elements: u32,
    members: u32,
    offset: u32,
    name: Name,
}

pub fn ty(ty: &Type) -> Named<TypeDescription> {
    let Type { rows, columns, elements, offset, .. } = *ty;
    Named::new(&ty.type_name, |name| TypeDescription {
        class: ty.class.number(),
        base: ty.base.number(),
        rows,
        columns,
        elements,
        members: narrow(ty.members.len()),
        offset,
        name,
    })
}
