//! The first Vulkan device, with one command buffer that is being recorded.

use ash::vk;

use crate::Result;

pub struct Gpu {
    pub device: ash::Device,
    pub meshes: ash::ext::mesh_shader::Device,
    pub scenes: ash::khr::acceleration_structure::Device,
    pub commands: vk::CommandBuffer,
    /// Keeps the Vulkan loader loaded.
    _entry: ash::Entry,
}

impl Gpu {
    pub unsafe fn open() -> Result<Self> {
        let entry = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = entry.create_instance(&instance, None)?;
        let adapter = *instance.enumerate_physical_devices()?.first().ok_or("no Vulkan device")?;

        // Turn on every feature that the device has.
        let mut vulkan_11 = vk::PhysicalDeviceVulkan11Features::default();
        let mut vulkan_12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut vulkan_13 = vk::PhysicalDeviceVulkan13Features::default();
        let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default();
        let mut meshes = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
        let mut scenes = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut vulkan_11)
            .push_next(&mut vulkan_12)
            .push_next(&mut vulkan_13)
            .push_next(&mut robustness)
            .push_next(&mut meshes)
            .push_next(&mut scenes)
            .push_next(&mut queries);
        instance.get_physical_device_features2(adapter, &mut features);

        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [
            ash::ext::robustness2::NAME,
            ash::ext::mesh_shader::NAME,
            ash::khr::acceleration_structure::NAME,
            ash::khr::deferred_host_operations::NAME,
            ash::khr::ray_query::NAME,
        ]
        .map(|name| name.as_ptr());
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions);
        info.p_next = (&raw const features).cast();
        let device = instance.create_device(adapter, &info, None)?;

        let pool = device.create_command_pool(&Default::default(), None)?;
        let one =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&one)?[0];
        device.begin_command_buffer(commands, &Default::default())?;
        let meshes = ash::ext::mesh_shader::Device::new(&instance, &device);
        let scenes = ash::khr::acceleration_structure::Device::new(&instance, &device);
        Ok(Self { device, meshes, scenes, commands, _entry: entry })
    }

    /// Mapped memory. Lavapipe has one type of memory, which the host sees.
    pub unsafe fn allocate(&self, size: u64) -> Result<(vk::DeviceMemory, *mut u8)> {
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(size).push_next(&mut flags);
        let memory = self.device.allocate_memory(&info, None)?;
        Ok((memory, self.device.map_memory(memory, 0, size, Default::default())?.cast()))
    }

    /// A buffer that holds `bytes`, and its address.
    pub unsafe fn buffer(&self, bytes: &[u8]) -> Result<(vk::Buffer, *mut u8)> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS
            | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
            | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let buffer = self.device.create_buffer(&info, None)?;
        let (memory, address) =
            self.allocate(self.device.get_buffer_memory_requirements(buffer).size)?;
        self.device.bind_buffer_memory(buffer, memory, 0)?;
        address.copy_from(bytes.as_ptr(), bytes.len());
        Ok((buffer, address))
    }

    pub unsafe fn submit_and_wait(&self) -> Result<()> {
        self.device.end_command_buffer(self.commands)?;
        let commands = [self.commands];
        let work = [vk::SubmitInfo::default().command_buffers(&commands)];
        self.device.queue_submit(self.device.get_device_queue(0, 0), &work, vk::Fence::null())?;
        Ok(self.device.device_wait_idle()?)
    }
}
