//! The types of the keys that AMD's PAL library reads. LLVM takes any value for any key.

use crate::amdgpu::value::ValueError;
use crate::amdgpu::{Key, Map, Value};
use crate::support::limits::amdgpu::WARNINGS;

#[derive(Clone, Copy)]
enum Type {
    /// PAL converts between integers, floats and booleans.
    Number,
    Text,
    Array {
        of: &'static Type,
        most: usize,
    },
    /// Its known fields. Others may be there too.
    Record(&'static [Fields]),
    /// A map with any keys.
    Table(&'static Type),
}

/// Keys of one type, with spaces between them.
type Fields = (Type, &'static str);

use Type::{Number, Record, Table, Text};

const fn array(of: &'static Type, most: usize) -> Type {
    Type::Array { of, most }
}

const fn numbers(most: usize) -> Type {
    array(&Number, most)
}

const ANY_LENGTH: usize = usize::MAX;
/// A hardware register, whose fields are all numbers.
const BIT_FIELDS: Type = Table(&Number);

const ROOT: Type =
    Record(&[(numbers(2), "amdpal.version"), (array(&PIPELINE, ANY_LENGTH), "amdpal.pipelines")]);

const PIPELINE: Type = Record(&[
    (Text, ".name .type .api"),
    (numbers(2), ".internal_pipeline_hash"),
    (numbers(4), ".streamout_vertex_strides"),
    (
        Number,
        ".resource_hash .unified_rgs_name_hash .user_data_limit .spill_threshold .es_gs_lds_size \
         .nggSubgroupSize .num_interpolants .mesh_scratch_memory_size .uses_viewport_array_index \
         .gs_outputs_lines .ps_dummy_export .ps_sample_mask .uses_cps .cps_global",
    ),
    (Table(&SHADER), ".shaders"),
    (Table(&HARDWARE_STAGE), ".hardware_stages"),
    (Table(&FUNCTION), ".shader_functions"),
    (Table(&Number), ".registers"),
    (COMPUTE_REGISTERS, ".compute_registers"),
    (GRAPHICS_REGISTERS, ".graphics_registers"),
    (
        array(&Record(&[(Number, ".semantic .index")]), 32),
        ".ps_input_semantic .preraster_output_semantic",
    ),
]);

const SHADER: Type = Record(&[
    (numbers(2), ".api_shader_hash"),
    (array(&Text, ANY_LENGTH), ".hardware_mapping"),
    (Text, ".shader_subtype"),
]);

const FUNCTION: Type = Record(&[
    (numbers(2), ".api_shader_hash"),
    (Text, ".shader_subtype"),
    (
        Number,
        ".stack_frame_size_in_bytes .backend_stack_size .frontend_stack_size .lds_size .vgpr_count .sgpr_count",
    ),
]);

const HARDWARE_STAGE: Type = Record(&[
    (Text, ".entry_point .entry_point_symbol"),
    (numbers(3), ".threadgroup_dimensions .orig_threadgroup_dimensions"),
    (numbers(4), ".unused_imm_const"),
    (numbers(32), ".user_data_reg_map"),
    (
        array(&Record(&[(Number, ".buffer_id .buffer_index .elem .chan"), (Text, ".usage")]), 16),
        ".cb_const_usages",
    ),
    (
        Number,
        ".scratch_memory_size .backend_stack_size .frontend_stack_size .lds_size \
         .perf_data_buffer_size .vgpr_count .agpr_count .dynamic_vgpr_saved_count .sgpr_count \
         .vgpr_limit .sgpr_limit .outgoing_vgpr_count .num_cb_const_usages .wavefront_size \
         .checksum_value .float_mode .user_sgprs .excp_en .shared_vgpr_cnt .waves_per_se \
         .fp16_overflow .ieee_mode .wgp_mode .mem_ordered .forward_progress .debug_mode \
         .scratch_en .trap_present .offchip_lds_en .uses_uavs .uses_rovs .writes_uavs \
         .writes_depth .uses_append_consume .uses_prim_id .wg_round_robin",
    ),
]);

const COMPUTE_REGISTERS: Type = Record(&[(
    Number,
    ".tgid_x_en .tgid_y_en .tgid_z_en .tg_size_en .dynamic_vgpr_en .x_interleave .y_interleave \
     .tidig_comp_cnt",
)]);

const GRAPHICS_REGISTERS: Type = Record(&[
    (Text, ".aa_coverage_to_shader_select"),
    (numbers(3), ".vgt_gsvs_ring_offset"),
    (numbers(4), ".vgt_gs_vert_itemsize"),
    (numbers(5), ".spi_shader_pos_format"),
    (array(&BIT_FIELDS, 32), ".spi_ps_input_cntl"),
    (OUTPUT_PRIMITIVE, ".vgt_gs_out_prim_type"),
    (INTERPOLATION, ".spi_interp_control"),
    (
        Number,
        ".ngg_culling_data_reg .ls_vgpr_comp_cnt .es_vgpr_comp_cnt .gs_vgpr_comp_cnt \
         .vs_vgpr_comp_cnt .ps_extra_lds_size .vgt_gs_max_vert_out .vgt_esgs_ring_itemsize \
         .vgt_gsvs_ring_itemsize .vgt_es_per_gs .vgt_gs_per_es .vgt_gs_per_vs \
         .max_verts_per_subgroup .spi_shader_idx_format .spi_shader_z_format .hs_tg_size_en \
         .vs_so_base0_en .vs_so_base1_en .vs_so_base2_en .vs_so_base3_en .vs_streamout_en \
         .vs_pc_base_en .ps_load_provoking_vtx .ps_wave_cnt_en .ps_iter_sample .vgt_reuse_off \
         .mesh_linear_dispatch_from_task .vgt_draw_prim_payload_en .vgt_primitive_id_en \
         .ngg_disable_provok_reuse .vgt_hos_min_tess_level .vgt_hos_max_tess_level",
    ),
    (
        BIT_FIELDS,
        ".pa_cl_clip_cntl .pa_cl_vte_cntl .pa_su_vtx_cntl .vgt_shader_stages_en .vgt_gs_mode \
         .vgt_tf_param .vgt_ls_hs_config .ia_multi_vgt_param .spi_shader_gs_meshlet_dim \
         .spi_shader_gs_meshlet_exp_alloc .spi_shader_gs_meshlet_ctrl .vgt_gs_instance_cnt \
         .ge_ngg_subgrp_cntl .vgt_gs_onchip_cntl .pa_cl_vs_out_cntl .spi_vs_out_config \
         .vgt_strmout_config .vgt_strmout_buffer_config .cb_shader_mask .db_shader_control \
         .spi_ps_in_control .pa_sc_shader_control .spi_baryc_cntl .spi_ps_input_ena \
         .spi_ps_input_addr .spi_shader_col_format",
    ),
]);

const OUTPUT_PRIMITIVE: Type = Record(&[
    (Text, ".outprim_type .outprim_type_1 .outprim_type_2 .outprim_type_3"),
    (Number, ".unique_type_per_stream"),
]);

const INTERPOLATION: Type = Record(&[
    (Number, ".point_sprite_ena"),
    (
        Text,
        ".point_sprite_override_x .point_sprite_override_y .point_sprite_override_z \
         .point_sprite_override_w",
    ),
]);

/// The first values whose types PAL does not take.
pub(in crate::amdgpu) fn wrong_types(root: &Map) -> Vec<ValueError> {
    ROOT.check_entries(root)
}

impl Type {
    /// The recursion is only as deep as the schema.
    fn check(self, value: &Value) -> Vec<ValueError> {
        let wanted = match (self, value) {
            (Number, Value::UInt(_) | Value::Int(_) | Value::Float(_) | Value::Bool(_))
            | (Text, Value::String(_)) => return Vec::new(),
            (Record(_) | Table(_), Value::Map(map)) => return self.check_entries(map),
            // A YAML key with no value gives an empty array.
            (Record(_) | Table(_), Value::Array(items)) if items.is_empty() => return Vec::new(),
            (Self::Array { of, most }, Value::Array(items)) if items.len() <= most => {
                return gather(
                    (0_u64..).zip(items).map(|(index, item)| (index.into(), of.check(item))),
                );
            }
            (Number, _) => "a number or a boolean".into(),
            (Text, _) => "a string".into(),
            (Record(_) | Table(_), _) => "a map".into(),
            (Self::Array { most: ANY_LENGTH, .. }, _) => "an array".into(),
            (Self::Array { most, .. }, _) => format!("an array of up to {most}"),
        };
        let help = "LLVM accepts it, but PAL defines the key with that type";
        vec![value.instead_of(&wanted).with_help(help).into()]
    }

    fn check_entries(self, map: &Map) -> Vec<ValueError> {
        gather(
            map.iter()
                .filter_map(|(key, value)| Some((key.clone(), self.of_key(key)?.check(value)))),
        )
    }

    fn of_key(self, key: &Key) -> Option<Self> {
        match self {
            Table(&of) => Some(of),
            Record(fields) => {
                let key = key.as_str()?;
                fields
                    .iter()
                    .find(|(_, names)| names.split(' ').any(|name| name == key))
                    .map(|&(of, _)| of)
            }
            _ => None,
        }
    }
}

/// Puts each child's faults under its key.
fn gather(children: impl Iterator<Item = (Key, Vec<ValueError>)>) -> Vec<ValueError> {
    let placed = children
        .flat_map(|(key, faults)| faults.into_iter().map(move |fault| fault.under(key.clone())));
    placed.take(WARNINGS).collect()
}
