//! Records a dispatch or a draw.

use std::slice;

use ash::vk;

use crate::Result;
use crate::gpu::Gpu;
use crate::resource::{Resource, TEXEL_FORMAT};
use crate::translate::{self, HEAP_BINDING};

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
        .stage(stage(gpu, shader, vk::ShaderStageFlags::COMPUTE)?);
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
    let (device, point) = (&gpu.device, vk::PipelineBindPoint::GRAPHICS);
    let target = resources.iter().find(|resource| resource.class == 'o').ok_or("no o0")?;
    let stages = [
        stage(gpu, vertex_shader, vk::ShaderStageFlags::VERTEX)?,
        stage(gpu, pixel_shader, vk::ShaderStageFlags::FRAGMENT)?,
    ];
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
        .stages(&stages)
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
    device.cmd_bind_vertex_buffers(gpu.commands, 0, &[gpu.buffer(vertices)?.0], &[0]);

    let colors = [vk::RenderingAttachmentInfo::default()
        .image_view(target.image.image_view)
        .image_layout(vk::ImageLayout::GENERAL)];
    let rendering =
        vk::RenderingInfo::default().render_area(area[0]).layer_count(1).color_attachments(&colors);
    device.cmd_begin_rendering(gpu.commands, &rendering);
    device.cmd_draw(gpu.commands, vertices.len() as u32 / VERTEX_BYTES, 1, 0, 0);
    device.cmd_end_rendering(gpu.commands);
    Ok(())
}

unsafe fn stage(
    gpu: &Gpu,
    path: &str,
    stage: vk::ShaderStageFlags,
) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let code = translate::to_spirv(path)?;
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
    let resources = resources.iter().filter(|resource| resource.class != 'o');
    let mut writes: Vec<_> = resources.map(descriptor_write).collect();
    writes.sort_by_key(|write| write.dst_binding);

    let binding = |write: &vk::WriteDescriptorSet| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(write.dst_binding)
            .descriptor_type(write.descriptor_type)
            .descriptor_count(if write.dst_binding == HEAP_BINDING { HEAP_SIZE } else { 1 })
            .stage_flags(vk::ShaderStageFlags::ALL)
    };
    let mut bindings: Vec<_> = writes.iter().map(binding).collect();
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
    for write in writes {
        device.update_descriptor_sets(&[write.dst_set(sets[0])], &[]);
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
        class => write.dst_binding(translate::first_binding(class) + resource.register),
    }
}
