//! DXIL to SPIR-V, and the Vulkan binding that each Direct3D register gets.

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_void};
use std::ptr::null_mut;
use std::{fs, mem, slice};

use dxil_spirv_sys::*;

use crate::Result;

const SPIRV_MAGIC: u32 = 0x0723_0203;
const BINDINGS_PER_CLASS: u32 = 1000;
const BINDINGS_PER_SPACE: u32 = 5 * BINDINGS_PER_CLASS;
/// The array that stands for the heap's SRVs and UAVs.
pub const HEAP_BINDING: u32 = 4 * BINDINGS_PER_CLASS;

/// The binding of register 0 of the class with this letter.
pub fn first_binding(class: char) -> u32 {
    "tubs".find(class).map_or(HEAP_BINDING, |index| index as u32 * BINDINGS_PER_CLASS)
}

fn remap(class: char, from: &dxil_spv_d3d_binding, to: &mut dxil_spv_vulkan_binding) -> u8 {
    *to = Default::default();
    if from.register_space == u32::MAX && from.register_index == u32::MAX {
        to.binding = HEAP_BINDING + if "bs".contains(class) { first_binding(class) } else { 0 };
        to.bindless.use_heap = 1;
    } else {
        to.binding =
            first_binding(class) + from.register_space * BINDINGS_PER_SPACE + from.register_index;
    }
    let untyped = [
        dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_RAW_BUFFER,
        dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER,
    ];
    if untyped.contains(&from.kind) {
        to.descriptor_type = dxil_spv_vulkan_descriptor_type_DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    }
    1
}

unsafe extern "C" fn remap_srv(
    _: *mut c_void,
    from: *const dxil_spv_d3d_binding,
    to: *mut dxil_spv_srv_vulkan_binding,
) -> u8 {
    remap('t', &*from, &mut (*to).buffer_binding)
}

unsafe extern "C" fn remap_uav(
    _: *mut c_void,
    from: *const dxil_spv_uav_d3d_binding,
    to: *mut dxil_spv_uav_vulkan_binding,
) -> u8 {
    (*to).counter_binding.set = 1;
    (*to).counter_binding.binding = (*from).d3d_binding.resource_index;
    remap('u', &(*from).d3d_binding, &mut (*to).buffer_binding)
}

unsafe extern "C" fn remap_cbv(
    _: *mut c_void,
    from: *const dxil_spv_d3d_binding,
    to: *mut dxil_spv_cbv_vulkan_binding,
) -> u8 {
    (*to).push_constant = 0;
    remap('b', &*from, &mut (*to).vulkan.uniform_binding)
}

unsafe extern "C" fn remap_sampler(
    _: *mut c_void,
    from: *const dxil_spv_d3d_binding,
    to: *mut dxil_spv_vulkan_binding,
) -> u8 {
    remap('s', &*from, &mut *to)
}

/// Where each output of a mesh shader went, by its semantic. Direct3D links that stage to the pixel
/// shader by semantics, and the others by registers.
pub type Links = HashMap<(CString, u32), dxil_spv_vulkan_shader_stage_io>;

/// Notes the place of an output, and gives that place to the input of the same semantic.
unsafe extern "C" fn link(
    links: *mut c_void,
    from: *const dxil_spv_d3d_shader_stage_io,
    to: *mut dxil_spv_vulkan_shader_stage_io,
) -> u8 {
    let semantic = (CStr::from_ptr((*from).semantic).to_owned(), (*from).semantic_index);
    *to = *(*links.cast::<Links>()).entry(semantic).or_insert(*to);
    1
}

pub unsafe fn to_spirv(path: &str, links: Option<&mut Links>) -> Result<Vec<u32>> {
    let check = |step: &str, code: i32| match code {
        0 => Ok(()),
        _ => Err(format!("{path}: {step} failed: {code}")),
    };
    let bytes = fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    if bytes.starts_with(&SPIRV_MAGIC.to_le_bytes()) {
        return Ok(ash::util::read_spv(&mut std::io::Cursor::new(bytes))?);
    }
    let (mut blob, mut converter, mut spirv) = (null_mut(), null_mut(), mem::zeroed());
    check("parse", dxil_spv_parse_dxil_blob(bytes.as_ptr().cast(), bytes.len(), &mut blob))?;
    check("create", dxil_spv_create_converter(blob, &mut converter))?;
    dxil_spv_converter_set_srv_remapper(converter, Some(remap_srv), null_mut());
    dxil_spv_converter_set_uav_remapper(converter, Some(remap_uav), null_mut());
    dxil_spv_converter_set_cbv_remapper(converter, Some(remap_cbv), null_mut());
    dxil_spv_converter_set_sampler_remapper(converter, Some(remap_sampler), null_mut());
    if let Some(links) = links.map(|links| std::ptr::from_mut(links).cast()) {
        dxil_spv_converter_set_stage_input_remapper(converter, Some(link), links);
        dxil_spv_converter_set_stage_output_remapper(converter, Some(link), links);
    }

    macro_rules! option {
        ($record:ident, $id:ident, $($field:ident = $value:expr),*) => {{
            let option = $record { base: dxil_spv_option_base { type_: $id }, $($field: $value),* };
            check("option", dxil_spv_converter_add_option(converter, (&raw const option).cast()))?;
        }};
    }
    option!(
        dxil_spv_option_ssbo_alignment,
        dxil_spv_option_DXIL_SPV_OPTION_SSBO_ALIGNMENT,
        alignment = 1
    );
    option!(
        dxil_spv_option_typed_uav_read_without_format,
        dxil_spv_option_DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT,
        supported = 1
    );
    option!(
        dxil_spv_option_shader_demote_to_helper,
        dxil_spv_option_DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER,
        supported = 1
    );
    option!(
        dxil_spv_option_scalar_block_layout,
        dxil_spv_option_DXIL_SPV_OPTION_SCALAR_BLOCK_LAYOUT,
        supported = 1,
        supports_per_component_robustness = 0
    );
    option!(
        dxil_spv_option_compute_shader_derivatives,
        dxil_spv_option_DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES,
        supports_nv = 0,
        supports_khr = 1
    );

    check("convert", dxil_spv_converter_run(converter))?;
    check("output", dxil_spv_converter_get_compiled_spirv(converter, &mut spirv))?;
    Ok(slice::from_raw_parts(spirv.data.cast(), spirv.size / 4).to_vec())
}
