//! An acceleration structure of two instances, neither of them opaque.
//!
//! | Instance | Holds | Moved by | Its ID | Its offset to the hit groups |
//! |---|---|---|---|---|
//! | 0 | The given triangles, whose corners are `float3`s | (0, 0, 2) | 70 | 5 |
//! | 1 | A box from (0, 0, 0) to (1, 1, 1) | (10, 0, 2) | 71 | 6 |

use std::slice;

use ash::vk;

use crate::Result;
use crate::gpu::Gpu;

const CORNER_BYTES: u32 = 12;

pub unsafe fn build(gpu: &Gpu, corners: &[u8]) -> Result<vk::AccelerationStructureKHR> {
    use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Kind};
    let corner_count = corners.len() as u32 / CORNER_BYTES;
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(upload(gpu, corners)?)
        .vertex_stride(CORNER_BYTES.into())
        .max_vertex(corner_count - 1)
        .index_type(vk::IndexType::NONE_KHR);
    let bounds = [0.0_f32, 0.0, 0.0, 1.0, 1.0, 1.0];
    let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
        .data(upload(gpu, &bounds)?)
        .stride(size_of_val(&bounds) as u64);
    let instances = [
        instance(gpu, level(gpu, Kind::TRIANGLES, Data { triangles }, corner_count / 3)?, 0),
        instance(gpu, level(gpu, Kind::AABBS, Data { aabbs }, 1)?, 1),
    ];
    let instances =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(upload(gpu, &instances)?);
    level(gpu, Kind::INSTANCES, Data { instances }, 2)
}

unsafe fn instance(
    gpu: &Gpu,
    structure: vk::AccelerationStructureKHR,
    index: u32,
) -> vk::AccelerationStructureInstanceKHR {
    let info =
        vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
    let device_handle = gpu.scenes.get_acceleration_structure_device_address(&info);
    let rows = [[1.0, 0.0, 0.0, 10.0 * index as f32], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 2.0]];
    vk::AccelerationStructureInstanceKHR {
        transform: vk::TransformMatrixKHR {
            matrix: std::array::from_fn(|at| rows[at / 4][at % 4]),
        },
        instance_custom_index_and_mask: vk::Packed24_8::new(70 + index, u8::MAX),
        instance_shader_binding_table_record_offset_and_flags: vk::Packed24_8::new(5 + index, 0),
        acceleration_structure_reference: vk::AccelerationStructureReferenceKHR { device_handle },
    }
}

/// Records the building of a structure with `count` triangles, boxes or instances.
unsafe fn level(
    gpu: &Gpu,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR,
    count: u32,
) -> Result<vk::AccelerationStructureKHR> {
    let ty = match kind {
        vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
    };
    let geometries =
        [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data)];
    let info =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(ty).geometries(&geometries);
    let (on_device, mut sizes) =
        (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
    gpu.scenes.get_acceleration_structure_build_sizes(on_device, &info, &[count], &mut sizes);

    let size = sizes.acceleration_structure_size;
    let (buffer, _) = gpu.buffer(&vec![0; size as usize])?;
    let storage =
        vk::AccelerationStructureCreateInfoKHR::default().ty(ty).buffer(buffer).size(size);
    let structure = gpu.scenes.create_acceleration_structure(&storage, None)?;
    let device_address =
        upload(gpu, &vec![0_u8; sizes.build_scratch_size as usize])?.device_address;
    let info = info
        .dst_acceleration_structure(structure)
        .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
    let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
    gpu.scenes.cmd_build_acceleration_structures(gpu.commands, &[info], &[&[range]]);

    let barriers = [vk::MemoryBarrier2::default()
        .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        .dst_access_mask(vk::AccessFlags2::MEMORY_READ)];
    let dependency = vk::DependencyInfo::default().memory_barriers(&barriers);
    gpu.device.cmd_pipeline_barrier2(gpu.commands, &dependency);
    Ok(structure)
}

unsafe fn upload<T>(gpu: &Gpu, items: &[T]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    let (buffer, _) =
        gpu.buffer(slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)))?;
    let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
    Ok(vk::DeviceOrHostAddressConstKHR {
        device_address: gpu.device.get_buffer_device_address(&info),
    })
}
