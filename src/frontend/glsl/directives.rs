//! `#version`, `#extension` and `#pragma`.
//!
//! What a known extension adds is always there, enabled or not: a name of the source's own hides it.

use crate::frontend::vulkan::unsupported;
use crate::info::ShaderStage;
use crate::preprocess::{HlslSource, Token, TokenKind};
use crate::{Error, Interner, Result, Span};

/// The oldest versions that Vulkan takes.
const FIRST_DESKTOP_VERSION: u32 = 140;
const FIRST_ES_VERSION: u32 = 310;
const LAST_VERSION: u32 = 460;

const EXTENSIONS: &str = "
    GL_ARB_compute_shader GL_ARB_derivative_control GL_ARB_enhanced_layouts GL_ARB_explicit_attrib_location
    GL_ARB_gpu_shader5 GL_ARB_gpu_shader_fp64 GL_ARB_gpu_shader_int64 GL_ARB_separate_shader_objects
    GL_ARB_shader_draw_parameters GL_ARB_shader_group_vote GL_ARB_shader_image_load_store GL_ARB_shader_stencil_export
    GL_ARB_shader_storage_buffer_object GL_ARB_shader_texture_image_samples GL_ARB_shader_viewport_layer_array
    GL_ARB_shading_language_420pack GL_ARB_shading_language_include GL_ARB_sparse_texture2 GL_ARB_sparse_texture_clamp
    GL_ARB_tessellation_shader GL_ARB_texture_cube_map_array GL_ARB_texture_gather GL_ARB_viewport_array
    GL_AMD_gpu_shader_half_float GL_AMD_gpu_shader_int16 GL_EXT_clip_cull_distance GL_EXT_control_flow_attributes
    GL_EXT_demote_to_helper_invocation GL_EXT_device_group GL_EXT_fragment_shader_barycentric GL_EXT_fragment_shading_rate
    GL_EXT_geometry_shader GL_EXT_gpu_shader5 GL_EXT_maximal_reconvergence GL_EXT_mesh_shader GL_EXT_multiview
    GL_EXT_nonuniform_qualifier GL_EXT_ray_flags_primitive_culling GL_EXT_ray_query GL_EXT_ray_tracing
    GL_EXT_samplerless_texture_functions GL_EXT_scalar_block_layout GL_EXT_shader_16bit_storage
    GL_EXT_shader_atomic_int64 GL_EXT_shader_explicit_arithmetic_types GL_EXT_shader_explicit_arithmetic_types_float16
    GL_EXT_shader_explicit_arithmetic_types_float32 GL_EXT_shader_explicit_arithmetic_types_float64
    GL_EXT_shader_explicit_arithmetic_types_int16 GL_EXT_shader_explicit_arithmetic_types_int32
    GL_EXT_shader_explicit_arithmetic_types_int64 GL_EXT_shader_image_load_formatted GL_EXT_shader_implicit_conversions
    GL_EXT_shader_integer_mix GL_EXT_shader_io_blocks GL_EXT_shader_quad_control GL_EXT_shader_subgroup_extended_types_float16
    GL_EXT_shader_subgroup_extended_types_int16 GL_EXT_shader_subgroup_extended_types_int64
    GL_EXT_subgroup_uniform_control_flow GL_EXT_terminate_invocation GL_EXT_tessellation_shader GL_EXT_texture_buffer
    GL_EXT_texture_cube_map_array GL_EXT_texture_shadow_lod GL_GOOGLE_cpp_style_line_directive GL_GOOGLE_include_directive
    GL_KHR_compute_shader_derivatives GL_KHR_shader_subgroup_arithmetic GL_KHR_shader_subgroup_ballot
    GL_KHR_shader_subgroup_basic GL_KHR_shader_subgroup_clustered GL_KHR_shader_subgroup_quad GL_KHR_shader_subgroup_rotate
    GL_KHR_shader_subgroup_shuffle GL_KHR_shader_subgroup_shuffle_relative GL_KHR_shader_subgroup_vote
    GL_NV_compute_shader_derivatives GL_OES_geometry_shader GL_OES_sample_variables GL_OES_shader_image_atomic
    GL_OES_shader_io_blocks GL_OES_shader_multisample_interpolation GL_OES_standard_derivatives
    GL_OES_tessellation_shader GL_OES_texture_buffer GL_OES_texture_cube_map_array";

pub(super) struct Directives {
    /// The extensions that the source asks for, and that are not known.
    unknown: Vec<(String, Span)>,
    /// `#pragma STDGL invariant(all)`
    pub(super) is_invariant: bool,
}

/// Adds glslang's macros of the version and the stage, and of the extensions if the source can name
/// one.
pub(super) fn with_predefined<'a>(
    source: HlslSource<'a>,
    text: &str,
    stage: ShaderStage,
) -> HlslSource<'a> {
    let version = version_line(text);
    let mut words = version.unwrap_or_default().split([' ', '\t', '/']).filter(|it| !it.is_empty());
    let number = words.next().and_then(|number| number.parse().ok()).unwrap_or(LAST_VERSION);
    let profile = words.next();
    let is_desktop = profile != Some("es");
    let flags = [
        ("GL_ES", !is_desktop),
        ("GL_FRAGMENT_PRECISION_HIGH", true),
        ("GL_core_profile", is_desktop && number > FIRST_DESKTOP_VERSION),
        ("GL_compatibility_profile", profile == Some("compatibility")),
        (stage_macro(stage), is_desktop),
    ];
    let source = flags
        .iter()
        .filter(|(_, is_defined)| *is_defined)
        .fold(source.with_macro("__VERSION__", &number.to_string()), |source, (name, _)| {
            source.with_macro(name, "1")
        });
    // They add over a quarter to a small shader's work. A name is spelled out, included, pasted, or
    // continued over two lines.
    let may_name_one =
        |text: &str| ["GL_", "include", "##", "\\"].iter().any(|it| text.contains(it));
    if !may_name_one(text) && !source.definitions.iter().any(|it| may_name_one(it)) {
        return source;
    }
    EXTENSIONS.split_whitespace().fold(source, |source, name| source.with_macro(name, "1"))
}

fn stage_macro(stage: ShaderStage) -> &'static str {
    match stage {
        ShaderStage::Vertex => "GL_VERTEX_SHADER",
        ShaderStage::Hull => "GL_TESSELLATION_CONTROL_SHADER",
        ShaderStage::Domain => "GL_TESSELLATION_EVALUATION_SHADER",
        ShaderStage::Geometry => "GL_GEOMETRY_SHADER",
        ShaderStage::Pixel => "GL_FRAGMENT_SHADER",
        ShaderStage::Amplification => "GL_TASK_SHADER_EXT",
        ShaderStage::Mesh => "GL_MESH_SHADER_EXT",
        ShaderStage::RayGeneration => "GL_RAY_GENERATION_SHADER_EXT",
        ShaderStage::Intersection => "GL_INTERSECTION_SHADER_EXT",
        ShaderStage::AnyHit => "GL_ANY_HIT_SHADER_EXT",
        ShaderStage::ClosestHit => "GL_CLOSEST_HIT_SHADER_EXT",
        ShaderStage::Miss => "GL_MISS_SHADER_EXT",
        ShaderStage::Callable => "GL_CALLABLE_SHADER_EXT",
        ShaderStage::Compute | ShaderStage::Library | ShaderStage::Node => "GL_COMPUTE_SHADER",
    }
}

/// What follows `#version`, if the text starts with that.
pub(in crate::frontend) fn version_line(text: &str) -> Option<&str> {
    after_comments(text).lines().next()?.strip_prefix('#')?.trim_start().strip_prefix("version")
}

/// Only comments may come before `#version`.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, after)| after);
    }
}

/// Checks the directives, and takes them out of the tokens.
pub(super) fn extract(tokens: &mut Vec<Token>, names: &Interner) -> Result<Directives> {
    let mut directives = Directives { unknown: Vec::new(), is_invariant: false };
    let (mut has_version, mut code, mut rest) =
        (false, Vec::with_capacity(tokens.len()), &tokens[..]);
    while let [first, after @ ..] = rest {
        rest = after;
        if first.kind != TokenKind::Pragma {
            code.push(*first);
            continue;
        }
        let length = after
            .iter()
            .position(|it| matches!(it.kind, TokenKind::PragmaEnd | TokenKind::End))
            .unwrap_or(0);
        let words = Vec::from_iter(after[..length].iter().map(|token| names.text(token.symbol)));
        rest = &after[length
            + usize::from(after.get(length).is_some_and(|it| it.kind == TokenKind::PragmaEnd))..];
        match (names.text(first.symbol), &words[..]) {
            ("version", [number, profile @ ..]) => {
                let oldest =
                    if profile == ["es"] { FIRST_ES_VERSION } else { FIRST_DESKTOP_VERSION };
                if !number.parse().is_ok_and(|number| (oldest..=LAST_VERSION).contains(&number)) {
                    return Err(Error::unsupported(format!(
                        "Vulkan has no GLSL {}",
                        words.join(" ")
                    ))
                    .with_help("use a version from 140 to 460, or from 310 es")
                    .at(first.span));
                }
                has_version = true;
            }
            ("extension", [name, ":", "require" | "enable" | "warn"]) => {
                if *name != "all" && !EXTENSIONS.split_whitespace().any(|known| known == *name) {
                    directives.unknown.push(((*name).into(), after[0].span));
                }
            }
            ("extension", [_, ":", "disable"]) => {}
            ("pragma", words) => {
                directives.is_invariant |= words == ["STDGL", "invariant", "(", "all", ")"]
            }
            (directive, _) => {
                return Err(
                    Error::invalid(format!("this #{directive} is not valid")).at(first.span)
                );
            }
        }
    }
    if !has_version {
        let start = code.first().map_or(Span::NONE, |token| token.span);
        return Err(Error::invalid("the source has no #version")
            .with_help("start it with `#version 460`")
            .at(start));
    }
    *tokens = code;
    Ok(directives)
}

impl Directives {
    /// An unknown extension is harmless until it is used, and then it is the likely cause of any
    /// error. So it comes first.
    pub(super) fn explain(&self, error: Error) -> Error {
        let Some((name, span)) =
            self.unknown.first().filter(|_| error.kind() == crate::ErrorKind::Invalid)
        else {
            return error;
        };
        let cause = unsupported(format_args!("the extension {name}")).at(*span);
        Error::listing(
            cause.kind(),
            [cause, error].into_iter().flat_map(Error::into_diagnostics).collect(),
        )
    }
}
