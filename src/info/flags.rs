//! Shader flags, as metadata declares them, and the features that they ask of a device.

use super::ShaderModel;

coded_flags! {
    /// The flags in a module's metadata.
    pub struct ShaderFlags: u64 {
        const DISABLE_OPTIMIZATIONS = 1 << 0;
        const DISABLE_MATH_REFACTORING = 1 << 1;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        /// The code has 16-bit values.
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const ARRAY_INDEX_FROM_ANY_STAGE = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        const LEVEL_9_COMPARISON_FILTERING = 1 << 14;
        const UAVS_64 = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const COMPUTE_BUFFERS_IN_SHADER_4 = 1 << 17;
        const ROVS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64_OPS = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        /// 16-bit values are exactly that, not minimum precision.
        const NATIVE_LOW_PRECISION = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAYTRACING_TIER_1_1 = 1 << 25;
        const SAMPLER_FEEDBACK = 1 << 26;
        const ATOMIC64_ON_TYPED_RESOURCE = 1 << 27;
        const ATOMIC64_ON_GROUP_SHARED = 1 << 28;
        const DERIVATIVES_IN_MESH_SHADERS = 1 << 29;
        const RESOURCE_HEAP_INDEXING = 1 << 30;
        const SAMPLER_HEAP_INDEXING = 1 << 31;
        const ATOMIC64_ON_HEAP_RESOURCE = 1 << 32;
        const RESOURCES_MAY_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MSAA_TEXTURES = 1 << 35;
        const SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 37;
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// Set on functions only, never on a module.
        const USES_DERIVATIVES = 1 << 39;
        /// Set on functions only, never on a module.
        const REQUIRES_GROUP = 1 << 40;
    }
}

coded_flags! {
    /// The optional features that a shader needs, as SFI0 and RDAT store them.
    pub struct Features: u64 {
        const DOUBLES = 1 << 0;
        const COMPUTE_BUFFERS_IN_SHADER_4 = 1 << 1;
        const UAVS_AT_EVERY_STAGE = 1 << 2;
        const UAVS_64 = 1 << 3;
        const MINIMUM_PRECISION = 1 << 4;
        const DOUBLE_EXTENSIONS = 1 << 5;
        const MSAD = 1 << 6;
        const LEVEL_9_COMPARISON_FILTERING = 1 << 7;
        const TILED_RESOURCES = 1 << 8;
        const STENCIL_REF = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const TYPED_UAV_LOAD_FORMATS = 1 << 11;
        const ROVS = 1 << 12;
        const ARRAY_INDEX_FROM_ANY_STAGE = 1 << 13;
        const WAVE_OPS = 1 << 14;
        const INT64_OPS = 1 << 15;
        const VIEW_ID = 1 << 16;
        const BARYCENTRICS = 1 << 17;
        const NATIVE_16_BIT = 1 << 18;
        const SHADING_RATE = 1 << 19;
        const RAYTRACING_TIER_1_1 = 1 << 20;
        const SAMPLER_FEEDBACK = 1 << 21;
        const ATOMIC64_ON_TYPED_RESOURCE = 1 << 22;
        const ATOMIC64_ON_GROUP_SHARED = 1 << 23;
        const DERIVATIVES_IN_MESH_SHADERS = 1 << 24;
        const RESOURCE_HEAP_INDEXING = 1 << 25;
        const SAMPLER_HEAP_INDEXING = 1 << 26;
        const ATOMIC64_ON_HEAP_RESOURCE = 1 << 28;
        const ADVANCED_TEXTURE_OPS = 1 << 29;
        const WRITABLE_MSAA_TEXTURES = 1 << 30;
        const SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 31;
        const EXTENDED_COMMAND_INFO = 1 << 32;
        const USES_DERIVATIVES = 1 << 40;
        const REQUIRES_GROUP = 1 << 41;
    }
}

/// Each flag that is a feature of the same name, with the shader model 6.N that brought it.
macro_rules! flag_table {
    ($($minor:literal: $($flag:ident)+;)+) => {
        &[$($((ShaderFlags::$flag, Features::$flag, ShaderModel::new(6, $minor)),)+)+]
    };
}

const FEATURE_FLAGS: &[(ShaderFlags, Features, ShaderModel)] = flag_table! {
    0: DOUBLES COMPUTE_BUFFERS_IN_SHADER_4 UAVS_AT_EVERY_STAGE UAVS_64 DOUBLE_EXTENSIONS MSAD
       LEVEL_9_COMPARISON_FILTERING TILED_RESOURCES STENCIL_REF INNER_COVERAGE
       TYPED_UAV_LOAD_FORMATS ROVS ARRAY_INDEX_FROM_ANY_STAGE WAVE_OPS INT64_OPS
       USES_DERIVATIVES REQUIRES_GROUP;
    1: VIEW_ID BARYCENTRICS;
    4: SHADING_RATE;
    5: RAYTRACING_TIER_1_1 SAMPLER_FEEDBACK;
    6: ATOMIC64_ON_TYPED_RESOURCE ATOMIC64_ON_GROUP_SHARED ATOMIC64_ON_HEAP_RESOURCE
       RESOURCE_HEAP_INDEXING SAMPLER_HEAP_INDEXING DERIVATIVES_IN_MESH_SHADERS;
    7: ADVANCED_TEXTURE_OPS WRITABLE_MSAA_TEXTURES;
    8: SAMPLE_CMP_GRADIENT_OR_BIAS EXTENDED_COMMAND_INFO;
};

impl ShaderFlags {
    /// The features that these flags ask of a device.
    pub fn features(self) -> Features {
        let precision = match self.contains(Self::NATIVE_LOW_PRECISION) {
            _ if !self.contains(Self::LOW_PRECISION) => Features::empty(),
            true => Features::NATIVE_16_BIT,
            false => Features::MINIMUM_PRECISION,
        };
        let set = FEATURE_FLAGS.iter().filter(|row| self.contains(row.0));
        set.fold(precision, |features, row| features | row.1)
    }
}

impl Features {
    /// The feature that needs the newest shader model, with that model.
    pub(crate) fn newest(self) -> (Self, ShaderModel) {
        let rows = FEATURE_FLAGS.iter().map(|row| (row.1, row.2));
        let rows = rows.chain([(Self::NATIVE_16_BIT, ShaderModel::new(6, 2))]);
        let newest = rows.filter(|row| self.contains(row.0)).max_by_key(|row| row.1);
        newest.unwrap_or((Self::empty(), ShaderModel::OLDEST))
    }
}
