//! What a code generator knows about one function.

bitflags::bitflags! {
    /// A function's switches. One that the processor or the stage lacks has no effect.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Modes: u32 {
        /// Float operations quiet signalling NaNs. Before gfx12.
        const IEEE = 1 << 0;
        /// Clamping turns NaN into zero. Before gfx12.
        const DX10_CLAMP = 1 << 1;
        /// Waves start in single-step mode.
        const DEBUG = 1 << 2;
        /// Waves start with privileges.
        const PRIVILEGED = 1 << 3;
        /// A group may spread over a work-group processor. From gfx10, except gfx125x.
        const WGP = 1 << 4;
        /// Memory operations report their completion in order. From gfx10.
        const MEM_ORDERED = 1 << 5;
        /// Every wave gets its turn. From gfx10.
        const FORWARD_PROGRESS = 1 << 6;
        /// Waves have 32 lanes, not 64. From gfx10.
        const WAVE32 = 1 << 7;
        /// The stack can grow at run time, so scratch is needed even if its size is 0.
        const DYNAMIC_STACK = 1 << 8;
        /// Compute: there is a trap handler.
        const TRAP_HANDLER = 1 << 9;
        /// Compute: the function reads its group's X.
        const GROUP_ID_X = 1 << 10;
        /// Compute: the function reads its group's Y.
        const GROUP_ID_Y = 1 << 11;
        /// Compute: the function reads its group's Z.
        const GROUP_ID_Z = 1 << 12;
        /// Compute: the function reads its group's size.
        const GROUP_SIZE = 1 << 13;
    }
}

/// The resources and modes of one compiled function.
///
/// Counts and sizes are plain numbers and bytes. The builder rounds them to the processor's blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramInfo {
    /// Vector registers to allocate. LLVM prints this as `NumVGPRsForWavesPerEU`.
    pub vgpr_count: u32,
    /// Scalar registers to allocate. LLVM prints this as `NumSGPRsForWavesPerEU`.
    pub sgpr_count: u32,
    /// Accumulation registers, on the processors that have them.
    pub agpr_count: u32,
    /// Bytes of scratch memory for each lane. For a callable function, its stack frame.
    pub scratch_size: u32,
    /// Bytes of LDS. A pixel shader's is recorded as its extra LDS size.
    pub lds_size: u32,
    /// The rounding modes in bits 0 to 3, and the denormal modes in bits 4 to 7.
    pub float_mode: u8,
    /// The priority that waves start with, from 0 to 3.
    pub priority: u8,
    /// The switches.
    pub modes: Modes,
    /// Compute: scalar registers that hold user data.
    pub user_sgpr_count: u8,
    /// Compute: the last thread ID that the function reads: 0 for X, 1 for Y, 2 for Z.
    pub last_thread_id: u8,
    /// Compute: the seven bits that enable exceptions.
    pub exception_enable: u8,
    /// Pixel: the value of `SPI_PS_INPUT_ENA`.
    pub ps_input_enable: u32,
    /// Pixel: the value of `SPI_PS_INPUT_ADDR`.
    pub ps_input_address: u32,
}

impl ProgramInfo {
    /// A function with these registers, no memory, and the modes that LLVM gives a shader.
    ///
    /// Those are float mode `0xF0`, `DX10_CLAMP`, `WGP`, `MEM_ORDERED`, `FORWARD_PROGRESS` and `WAVE32`.
    pub fn new(vgpr_count: u32, sgpr_count: u32) -> Self {
        Self {
            vgpr_count,
            sgpr_count,
            agpr_count: 0,
            scratch_size: 0,
            lds_size: 0,
            float_mode: 0xF0,
            priority: 0,
            modes: Modes::DX10_CLAMP
                | Modes::WGP
                | Modes::MEM_ORDERED
                | Modes::FORWARD_PROGRESS
                | Modes::WAVE32,
            user_sgpr_count: 0,
            last_thread_id: 0,
            exception_enable: 0,
            ps_input_enable: 0,
            ps_input_address: 0,
        }
    }
}
