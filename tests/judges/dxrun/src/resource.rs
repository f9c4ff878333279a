//! Buffers, textures, samplers and scenes, made from the command line's arguments.

use std::{fs, ptr};

use ash::vk;

use crate::gpu::Gpu;
use crate::{Result, scene};

pub const TEXEL_FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const TEXEL_BYTES: usize = 16;

#[derive(Default)]
pub struct Resource {
    /// The register's letter.
    pub class: char,
    pub register: u32,
    /// Its place in an array.
    pub element: u32,
    pub descriptor_type: vk::DescriptorType,
    pub buffer: vk::DescriptorBufferInfo,
    pub image: vk::DescriptorImageInfo,
    pub scene: vk::AccelerationStructureKHR,
    pub extent: vk::Extent2D,
    path: String,
    /// The mapped contents: a texture's rows, or a whole buffer.
    rows: Vec<*const [u8]>,
}

impl Resource {
    pub unsafe fn create(gpu: &Gpu, argument: &str) -> Result<Self> {
        let (name, source) = argument.split_once('=').unwrap_or((argument, ""));
        let (path, size) = source.split_once(':').unwrap_or((source, ""));
        let mut name = name.chars();
        let class = name.next().ok_or("a resource needs a register")?;
        let (register, element) = name.as_str().split_once('.').unwrap_or((name.as_str(), "0"));
        let (register, element) = (register.parse()?, element.parse()?);
        let mut resource = Self { class, register, element, path: path.into(), ..Self::default() };
        if class == 's' {
            resource.create_sampler(gpu)?;
        } else if size == "scene" {
            resource.scene = scene::build(gpu, &fs::read(path)?)?;
            resource.descriptor_type = vk::DescriptorType::ACCELERATION_STRUCTURE_KHR;
        } else if let Some((width, height)) = size.split_once('x') {
            resource.extent = vk::Extent2D { width: width.parse()?, height: height.parse()? };
            resource.create_texture(gpu, &fs::read(path)?)?;
        } else {
            resource.create_buffer(gpu, &fs::read(path)?)?;
        }
        Ok(resource)
    }

    /// Writes the contents to `FILE.out`, if a shader can change them.
    pub unsafe fn save(&self) -> Result<()> {
        if "uho".contains(self.class) {
            let bytes: Vec<u8> = self.rows.iter().flat_map(|&row| &*row).copied().collect();
            fs::write(format!("{}.out", self.path), bytes)?;
        }
        Ok(())
    }

    unsafe fn create_sampler(&mut self, gpu: &Gpu) -> Result<()> {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default().address_mode_u(clamp).address_mode_v(clamp);
        self.image.sampler = gpu.device.create_sampler(&info, None)?;
        self.descriptor_type = vk::DescriptorType::SAMPLER;
        Ok(())
    }

    unsafe fn create_buffer(&mut self, gpu: &Gpu, bytes: &[u8]) -> Result<()> {
        let (buffer, address) = gpu.buffer(bytes)?;
        self.buffer = self.buffer.buffer(buffer).range(vk::WHOLE_SIZE);
        self.rows.push(ptr::slice_from_raw_parts(address, bytes.len()));
        self.descriptor_type = match self.class {
            'b' => vk::DescriptorType::UNIFORM_BUFFER,
            _ => vk::DescriptorType::STORAGE_BUFFER,
        };
        Ok(())
    }

    unsafe fn create_texture(&mut self, gpu: &Gpu, texels: &[u8]) -> Result<()> {
        use vk::ImageUsageFlags as Usage;
        let device = &gpu.device;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(TEXEL_FORMAT)
            .extent(self.extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::LINEAR)
            .usage(Usage::SAMPLED | Usage::STORAGE | Usage::COLOR_ATTACHMENT)
            .initial_layout(vk::ImageLayout::PREINITIALIZED);
        let image = device.create_image(&info, None)?;
        let (memory, address) = gpu.allocate(device.get_image_memory_requirements(image).size)?;
        device.bind_image_memory(image, memory, 0)?;

        let color = vk::ImageAspectFlags::COLOR;
        let layout = device.get_image_subresource_layout(
            image,
            vk::ImageSubresource::default().aspect_mask(color),
        );
        let rows = texels.chunks(self.extent.width as usize * TEXEL_BYTES);
        for (y, row) in rows.take(self.extent.height as usize).enumerate() {
            let start = address.add(layout.offset as usize + y * layout.row_pitch as usize);
            start.copy_from(row.as_ptr(), row.len());
            self.rows.push(ptr::slice_from_raw_parts(start, row.len()));
        }

        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(color).level_count(1).layer_count(1);
        let barriers = [vk::ImageMemoryBarrier2::default()
            .image(image)
            .subresource_range(whole)
            .old_layout(vk::ImageLayout::PREINITIALIZED)
            .new_layout(vk::ImageLayout::GENERAL)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        device.cmd_pipeline_barrier2(gpu.commands, &dependency);

        let view = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(TEXEL_FORMAT)
            .subresource_range(whole);
        self.image.image_view = device.create_image_view(&view, None)?;
        self.image.image_layout = vk::ImageLayout::GENERAL;
        self.descriptor_type = match self.class {
            't' => vk::DescriptorType::SAMPLED_IMAGE,
            _ => vk::DescriptorType::STORAGE_IMAGE,
        };
        Ok(())
    }
}
