//! A function's program information in one processor's units and registers.

use super::{Modes, ProgramInfo, Stage};
use crate::amdgpu::Dialect;
use crate::amdgpu::target::Processor;
use crate::{Error, Result};

const SPI_PS_INPUT_ENA: u32 = 0xA1B3;
const SPI_PS_INPUT_ADDR: u32 = 0xA1B4;

pub(super) struct Program<'a> {
    pub(super) info: &'a ProgramInfo,
    pub(super) stage: Stage,
    /// The processor's major version, minor version and stepping.
    version: [u32; 3],
}

/// Places a value in the bits `first..first + width` of a register.
fn field(value: impl Into<u32>, first: u32, width: u32, what: &str) -> Result<u32> {
    match value.into() {
        value if value >> width == 0 => Ok(value << first),
        _ => Err(Error::invalid(format!("{what} is too large for its {width}-bit register field"))),
    }
}

impl<'a> Program<'a> {
    pub(super) fn new(info: &'a ProgramInfo, stage: Stage, processor: Processor) -> Self {
        Self { info, stage, version: processor.version() }
    }

    pub(super) fn supports(&self, mode: Modes) -> bool {
        let from_gfx10 = Modes::WGP | Modes::MEM_ORDERED | Modes::FORWARD_PROGRESS | Modes::WAVE32;
        let lacking = match self.version {
            [..10, ..] => from_gfx10,
            [..12, ..] => Modes::empty(),
            [12, 5, _] => Modes::IEEE | Modes::DX10_CLAMP | Modes::WGP,
            _ => Modes::IEEE | Modes::DX10_CLAMP,
        };
        !lacking.contains(mode)
    }

    pub(super) fn has(&self, mode: Modes) -> bool {
        self.info.modes.contains(mode) && self.supports(mode)
    }

    fn bits(&self, modes: &[(Modes, u32)]) -> u32 {
        modes.iter().filter(|(mode, _)| self.has(*mode)).map(|(_, bit)| 1 << bit).sum()
    }

    pub(super) fn has_agprs(&self) -> bool {
        matches!(self.version, [9, 0, 8 | 10] | [9, 4 | 5, _])
    }

    pub(super) fn uses_scratch(&self) -> bool {
        self.info.scratch_size > 0 || self.has(Modes::DYNAMIC_STACK)
    }

    pub(super) fn scratch_size(&self) -> Result<u32> {
        let rounded = self.info.scratch_size.checked_next_multiple_of(16);
        rounded.ok_or_else(|| Error::invalid("scratch_size is too large to round up to 16"))
    }

    pub(super) fn lds_granule(&self) -> u32 {
        match self.version {
            [6, ..] => 256,
            [9, 5, _] => 1280,
            [12, 5, _] => 2048,
            _ => 512,
        }
    }

    pub(super) fn lds_blocks(&self) -> u32 {
        self.info.lds_size.div_ceil(self.lds_granule())
    }

    /// How many LDS blocks make one block of a pixel shader's extra LDS.
    pub(super) fn extra_lds_scale(&self) -> u32 {
        if self.version[0] >= 11 { 2 } else { 1 }
    }

    pub(super) fn extra_lds_blocks(&self) -> u32 {
        self.lds_blocks().div_ceil(self.extra_lds_scale())
    }

    fn register_blocks(&self) -> Result<u32> {
        let vgpr_granule = match self.version {
            [9, 0, 10] | [9, 4 | 5, _] => 8,
            [12, 5, _] => 8 << u32::from(self.has(Modes::WAVE32)),
            _ => 4 << u32::from(self.has(Modes::WAVE32)),
        };
        // From gfx10 on, every wave gets all the scalar registers.
        let sgprs = if self.version[0] < 10 { self.info.sgpr_count } else { 0 };
        Ok(field(self.info.vgpr_count.saturating_sub(1) / vgpr_granule, 0, 6, "vgpr_count")?
            | field(sgprs.saturating_sub(1) / 8, 6, 4, "sgpr_count")?)
    }

    fn rsrc1(&self, dialect: Dialect) -> Result<u32> {
        if dialect == Dialect::Y2017 && self.stage != Stage::Cs {
            return self.register_blocks();
        }
        let of_stage: &[_] = match self.stage {
            Stage::Ls | Stage::Es => &[],
            Stage::Hs => &[(Modes::MEM_ORDERED, 24), (Modes::WGP, 26)],
            Stage::Gs => &[(Modes::MEM_ORDERED, 25), (Modes::WGP, 27)],
            Stage::Vs => &[(Modes::MEM_ORDERED, 27)],
            Stage::Ps => &[(Modes::MEM_ORDERED, 25)],
            Stage::Cs => {
                &[(Modes::WGP, 29), (Modes::MEM_ORDERED, 30), (Modes::FORWARD_PROGRESS, 31)]
            }
        };
        Ok(self.register_blocks()?
            | field(self.info.priority, 10, 2, "priority")?
            | field(self.info.float_mode, 12, 8, "float_mode")?
            | self.bits(&[(Modes::PRIVILEGED, 20), (Modes::DX10_CLAMP, 21)])
            | self.bits(&[(Modes::DEBUG, 22), (Modes::IEEE, 23)])
            | self.bits(of_stage))
    }

    fn rsrc2(&self) -> Result<u32> {
        // A graphics stage goes by the fixed size alone, as in LLVM.
        let fixed_scratch = u32::from(self.info.scratch_size > 0);
        Ok(match self.stage {
            Stage::Cs => {
                let user_sgpr_bits = if matches!(self.version, [12, 5, _]) { 6 } else { 5 };
                u32::from(self.uses_scratch())
                    | field(self.info.user_sgpr_count, 1, user_sgpr_bits, "user_sgpr_count")?
                    | self.bits(&[(Modes::TRAP_HANDLER, 6), (Modes::GROUP_SIZE, 10)])
                    | self.bits(&[
                        (Modes::GROUP_ID_X, 7),
                        (Modes::GROUP_ID_Y, 8),
                        (Modes::GROUP_ID_Z, 9),
                    ])
                    | field(self.info.last_thread_id, 11, 2, "last_thread_id")?
                    | field(self.lds_blocks(), 15, 9, "lds_size")?
                    | field(self.info.exception_enable, 24, 7, "exception_enable")?
            }
            Stage::Ps => fixed_scratch | field(self.extra_lds_blocks(), 8, 8, "lds_size")?,
            _ => fixed_scratch,
        })
    }

    /// RSRC1 and RSRC2, which are all that a callable function sets.
    pub(super) fn resource_registers(&self, dialect: Dialect) -> Result<Vec<(u32, u32)>> {
        let (key, rsrc2) = (self.stage.rsrc1(), self.rsrc2()?);
        let mut registers = vec![(key, self.rsrc1(dialect)?)];
        if dialect != Dialect::Y2017 || rsrc2 != 0 || matches!(self.stage, Stage::Ps | Stage::Cs) {
            registers.push((key + 1, rsrc2));
        }
        Ok(registers)
    }

    pub(super) fn entry_registers(&self, dialect: Dialect) -> Result<Vec<(u32, u32)>> {
        let mut registers = self.resource_registers(dialect)?;
        if self.stage == Stage::Ps {
            registers.push((SPI_PS_INPUT_ENA, self.info.ps_input_enable));
            registers.push((SPI_PS_INPUT_ADDR, self.info.ps_input_address));
        }
        registers.extend(self.stage.wave32().filter(|_| self.has(Modes::WAVE32)));
        Ok(registers)
    }
}
