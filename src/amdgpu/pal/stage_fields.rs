//! A function's program information as the named fields of MsgPack metadata.

use super::document::{HARDWARE_STAGES, LDS_SIZE, REGISTERS};
use super::registers::Program;
use super::{Modes, Stage};
use crate::Result;
use crate::amdgpu::{Dialect, Map};

/// The major and minor version of PAL metadata.
pub(super) type Version = [u64; 2];

/// From here on, named fields take the place of registers.
const NAMED_FIELDS: Version = [3, 0];
const NO_ENTRY_POINT: Version = [3, 6];

/// The bits of `SPI_PS_INPUT_ENA` and `SPI_PS_INPUT_ADDR`, from the lowest.
const PS_INPUTS: &str = "persp_sample persp_center persp_centroid persp_pull_model linear_sample \
    linear_center linear_centroid line_stipple_tex pos_x_float pos_y_float pos_z_float pos_w_float \
    front_face ancillary sample_coverage pos_fixed_pt";

impl Program<'_> {
    /// What an entry point adds to its pipeline.
    pub(super) fn entry_fields(&self, name: &str, version: Version) -> Result<Map> {
        let mut pipeline = Map::new();
        let mut fields = self
            .counts()
            .with(".entry_point_symbol", name)
            .with(".scratch_memory_size", self.scratch_size()?);
        if version < NO_ENTRY_POINT {
            fields.insert(".entry_point", format!("_amdgpu_{}_main", self.stage));
        }
        if self.has_agprs() {
            fields.insert(".agpr_count", self.info.agpr_count);
        }
        if version < NAMED_FIELDS {
            pipeline.insert(REGISTERS, Map::from_iter(self.entry_registers(Dialect::Today)?));
        } else {
            fields.insert(".debug_mode", self.has(Modes::DEBUG));
            fields.insert(".scratch_en", self.uses_scratch());
            fields.extend(self.mode_fields().into_entries());
            if self.stage == Stage::Ps {
                pipeline.insert(".graphics_registers", self.pixel_fields());
            }
        }
        Ok(pipeline.with(HARDWARE_STAGES, self.in_stage(fields)))
    }

    /// What a callable function adds to the compute stage of its pipeline.
    pub(super) fn caller_fields(&self, version: Version) -> Result<Map> {
        Ok(if version < NAMED_FIELDS {
            Map::new().with(REGISTERS, Map::from_iter(self.resource_registers(Dialect::Today)?))
        } else {
            Map::new().with(HARDWARE_STAGES, self.in_stage(self.mode_fields()))
        })
    }

    /// A callable function's own entry in `.shader_functions`.
    pub(super) fn callable_fields(&self) -> Map {
        self.counts()
            .with(".stack_frame_size_in_bytes", self.info.scratch_size)
            .with(".backend_stack_size", self.info.scratch_size)
            .with(LDS_SIZE, self.info.lds_size)
    }

    fn in_stage(&self, fields: Map) -> Map {
        Map::new().with(format!(".{}", self.stage), fields)
    }

    fn counts(&self) -> Map {
        Map::new()
            .with(".vgpr_count", self.info.vgpr_count)
            .with(".sgpr_count", self.info.sgpr_count)
    }

    fn mode_fields(&self) -> Map {
        let mut fields = Map::new()
            .with(".wgp_mode", self.has(Modes::WGP))
            .with(".mem_ordered", self.has(Modes::MEM_ORDERED))
            .with(".forward_progress", self.has(Modes::FORWARD_PROGRESS))
            .with(LDS_SIZE, u64::from(self.lds_blocks()) * u64::from(self.lds_granule()));
        if self.supports(Modes::IEEE) {
            fields.insert(".ieee_mode", self.has(Modes::IEEE));
        }
        if self.stage == Stage::Cs {
            fields.insert(".trap_present", self.has(Modes::TRAP_HANDLER));
            fields.insert(".excp_en", u32::from(self.info.exception_enable));
        }
        fields
    }

    fn pixel_fields(&self) -> Map {
        let inputs = |bits: u32| {
            let names = PS_INPUTS.split(' ').zip(0..);
            Map::from_iter(names.map(|(name, bit)| (format!(".{name}_ena"), bits >> bit & 1 == 1)))
        };
        let granule = 512 * u64::from(self.extra_lds_scale());
        Map::new()
            .with(".ps_extra_lds_size", u64::from(self.extra_lds_blocks()) * granule)
            .with(".spi_ps_input_ena", inputs(self.info.ps_input_enable))
            .with(".spi_ps_input_addr", inputs(self.info.ps_input_address))
    }
}
