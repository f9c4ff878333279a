//! The fields of HSA metadata that hold one of a few names. Only the names are stored.

coded_enum! {
    /// What a kernel argument is. The runtime fills in the hidden ones.
    #[derive(Default)]
    pub enum ValueKind {
        #[default]
        ByValue = 0 as "by_value",
        GlobalBuffer = 1 as "global_buffer",
        DynamicSharedPointer = 2 as "dynamic_shared_pointer",
        Sampler = 3 as "sampler",
        Image = 4 as "image",
        Pipe = 5 as "pipe",
        Queue = 6 as "queue",
        HiddenNone = 7 as "hidden_none",
        HiddenGlobalOffsetX = 8 as "hidden_global_offset_x",
        HiddenGlobalOffsetY = 9 as "hidden_global_offset_y",
        HiddenGlobalOffsetZ = 10 as "hidden_global_offset_z",
        HiddenPrintfBuffer = 11 as "hidden_printf_buffer",
        HiddenHostcallBuffer = 12 as "hidden_hostcall_buffer",
        HiddenDefaultQueue = 13 as "hidden_default_queue",
        HiddenCompletionAction = 14 as "hidden_completion_action",
        HiddenMultigridSyncArg = 15 as "hidden_multigrid_sync_arg",
        HiddenBlockCountX = 16 as "hidden_block_count_x",
        HiddenBlockCountY = 17 as "hidden_block_count_y",
        HiddenBlockCountZ = 18 as "hidden_block_count_z",
        HiddenGroupSizeX = 19 as "hidden_group_size_x",
        HiddenGroupSizeY = 20 as "hidden_group_size_y",
        HiddenGroupSizeZ = 21 as "hidden_group_size_z",
        HiddenRemainderX = 22 as "hidden_remainder_x",
        HiddenRemainderY = 23 as "hidden_remainder_y",
        HiddenRemainderZ = 24 as "hidden_remainder_z",
        HiddenGridDims = 25 as "hidden_grid_dims",
        HiddenHeapV1 = 26 as "hidden_heap_v1",
        HiddenDynamicLdsSize = 27 as "hidden_dynamic_lds_size",
        HiddenPrivateBase = 28 as "hidden_private_base",
        HiddenSharedBase = 29 as "hidden_shared_base",
        HiddenQueuePtr = 30 as "hidden_queue_ptr",
    }
}

coded_enum! {
    /// Where a pointer argument points.
    pub enum AddressSpace {
        Private = 0 as "private",
        Global = 1 as "global",
        Constant = 2 as "constant",
        Local = 3 as "local",
        Generic = 4 as "generic",
        Region = 5 as "region",
    }
}

coded_enum! {
    /// How a kernel may use an image, pipe or buffer.
    pub enum Access {
        ReadOnly = 0 as "read_only",
        WriteOnly = 1 as "write_only",
        ReadWrite = 2 as "read_write",
    }
}

coded_enum! {
    /// A kernel's source language.
    pub enum Language {
        OpenClC = 0 as "OpenCL C",
        OpenClCpp = 1 as "OpenCL C++",
        Hcc = 2 as "HCC",
        Hip = 3 as "HIP",
        OpenMp = 4 as "OpenMP",
        Assembler = 5 as "Assembler",
    }
}
