//! Records a dispatch or a draw.

use std::cmp::Reverse;
use std::slice;

use ash::vk;

use crate::Result;
use crate::gpu::Gpu;
use crate::resource::{Resource, TEXEL_FORMAT};
use crate::translate::{self, HEAP_BINDING, Links};

const HEAP_SIZE: u32 = 16;
const VERTEX_BYTES: u32 = 20;

pub unsafe fn dispatch(
    gpu: &Gpu,
    resources: &[Resource],
    shader: &str,
    [x, y, z]: [u32; 3],
) -> Result<()> {
    let point = vk::PipelineBindPoint::COMPUTE;
    let info = vk::ComputePipelineCreateInfo::default()
        .layout(bind(gpu, resources, point)?)
        .stage(stage(gpu, shader, vk::ShaderStageFlags::COMPUTE, None)?);
    let created = gpu.device.create_compute_pipelines(Default::default(), &[info], None);
    gpu.device.cmd_bind_pipeline(gpu.commands, point, created.map_err(|(_, error)| error)?[0]);
    gpu.device.cmd_dispatch(gpu.commands, x, y, z);
    Ok(())
}

pub unsafe fn draw(
    gpu: &Gpu,
    resources: &[Resource],
    vertex_shader: &str,
    pixel_shader: &str,
    vertices: &[u8],
) -> Result<()> {
    let stages = [
        stage(gpu, vertex_shader, vk::ShaderStageFlags::VERTEX, None)?,
        stage(gpu, pixel_shader, vk::ShaderStageFlags::FRAGMENT, None)?,
    ];
    gpu.device.cmd_bind_vertex_buffers(gpu.commands, 0, &[gpu.buffer(vertices)?.0], &[0]);
    begin_rendering(gpu, resources, &stages)?;
    gpu.device.cmd_draw(gpu.commands, vertices.len() as u32 / VERTEX_BYTES, 1, 0, 0);
    gpu.device.cmd_end_rendering(gpu.commands);
    Ok(())
}

pub unsafe fn draw_mesh(
    gpu: &Gpu,
    resources: &[Resource],
    task_shader: Option<&str>,
    mesh_shader: &str,
    pixel_shader: &str,
) -> Result<()> {
    let mut links = Links::new();
    let mut stages = vec![
        stage(gpu, mesh_shader, vk::ShaderStageFlags::MESH_EXT, Some(&mut links))?,
        stage(gpu, pixel_shader, vk::ShaderStageFlags::FRAGMENT, Some(&mut links))?,
    ];
    if let Some(task_shader) = task_shader {
        stages.push(stage(gpu, task_shader, vk::ShaderStageFlags::TASK_EXT, None)?);
    }
    begin_rendering(gpu, resources, &stages)?;
    gpu.meshes.cmd_draw_mesh_tasks(gpu.commands, 1, 1, 1);
    gpu.device.cmd_end_rendering(gpu.commands);
    Ok(())
}

/// Binds a pipeline of these stages, and starts to draw into `o0`.
unsafe fn begin_rendering(
    gpu: &Gpu,
    resources: &[Resource],
    stages: &[vk::PipelineShaderStageCreateInfo],
) -> Result<()> {
    let (device, point) = (&gpu.device, vk::PipelineBindPoint::GRAPHICS);
    let target = resources.iter().find(|resource| resource.class == 'o').ok_or("no o0")?;
    let streams = [vk::VertexInputBindingDescription::default().stride(VERTEX_BYTES)];
    let attribute = vk::VertexInputAttributeDescription::default();
    let attributes = [
        attribute.location(0).format(vk::Format::R32G32B32_SFLOAT).offset(0),
        attribute.location(1).format(vk::Format::R32G32_SFLOAT).offset(12),
    ];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&streams)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    // A negative height makes y point up, as in Direct3D.
    let (width, height) = (target.extent.width as f32, target.extent.height as f32);
    let viewports = [vk::Viewport::default().y(height).width(width).height(-height).max_depth(1.0)];
    let area = [target.extent.into()];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&area);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let masks = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&masks);
    let mut formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[TEXEL_FORMAT]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .layout(bind(gpu, resources, point)?)
        .push_next(&mut formats);
    let created = device.create_graphics_pipelines(Default::default(), &[info], None);
    device.cmd_bind_pipeline(gpu.commands, point, created.map_err(|(_, error)| error)?[0]);

    let colors = [vk::RenderingAttachmentInfo::default()
        .image_view(target.image.image_view)
        .image_layout(vk::ImageLayout::GENERAL)];
    let rendering =
        vk::RenderingInfo::default().render_area(area[0]).layer_count(1).color_attachments(&colors);
    device.cmd_begin_rendering(gpu.commands, &rendering);
    Ok(())
}

unsafe fn stage(
    gpu: &Gpu,
    path: &str,
    stage: vk::ShaderStageFlags,
    links: Option<&mut Links>,
) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let code = translate::to_spirv(path, links)?;
    let module = gpu
        .device
        .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
    Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
}

/// Binds one descriptor set with every resource but the render target.
unsafe fn bind(
    gpu: &Gpu,
    resources: &[Resource],
    point: vk::PipelineBindPoint,
) -> Result<vk::PipelineLayout> {
    let device = &gpu.device;
    let resources = Vec::from_iter(resources.iter().filter(|resource| resource.class != 'o'));
    let binding = |write: vk::WriteDescriptorSet| {
        let is_heap = write.dst_binding == HEAP_BINDING;
        vk::DescriptorSetLayoutBinding::default()
            .binding(write.dst_binding)
            .descriptor_type(write.descriptor_type)
            .descriptor_count(if is_heap { HEAP_SIZE } else { write.dst_array_element + 1 })
            .stage_flags(vk::ShaderStageFlags::ALL)
    };
    let mut bindings = Vec::from_iter(resources.iter().copied().map(descriptor_write).map(binding));
    // An array is as long as its last element needs.
    bindings.sort_by_key(|binding| (binding.binding, Reverse(binding.descriptor_count)));
    bindings.dedup_by_key(|binding| binding.binding);
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    let layouts = [device.create_descriptor_set_layout(&info, None)?];

    let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
        ty: binding.descriptor_type,
        descriptor_count: binding.descriptor_count,
    };
    let sizes: Vec<_> = bindings.iter().map(size).collect();
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
    let pool = device.create_descriptor_pool(&info, None)?;
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
    let sets = device.allocate_descriptor_sets(&info)?;
    for resource in resources {
        let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(slice::from_ref(&resource.scene));
        let write = descriptor_write(resource).dst_set(sets[0]).push_next(&mut scenes);
        device.update_descriptor_sets(&[write], &[]);
    }

    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
    let layout = device.create_pipeline_layout(&info, None)?;
    device.cmd_bind_descriptor_sets(gpu.commands, point, layout, 0, &sets, &[]);
    Ok(layout)
}

fn descriptor_write(resource: &Resource) -> vk::WriteDescriptorSet<'_> {
    let write = vk::WriteDescriptorSet::default()
        .descriptor_type(resource.descriptor_type)
        .buffer_info(slice::from_ref(&resource.buffer))
        .image_info(slice::from_ref(&resource.image));
    match resource.class {
        'h' => write.dst_binding(HEAP_BINDING).dst_array_element(resource.register),
        class => write
            .dst_binding(translate::first_binding(class) + resource.register)
            .dst_array_element(resource.element),
    }
}
