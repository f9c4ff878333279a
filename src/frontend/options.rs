//! What a caller can choose, and the default mapping of bindings to registers.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::hlsl::HlslVersion;
#[cfg(feature = "compile")]
use super::vulkan::wgpu::{DynamicOffset, Registers};
use crate::SourceMap;
use crate::container::root_signature::RootSignature;
use crate::info::{Binding, ShaderModel, ShaderStage, ValidatorVersion};
use crate::preprocess::{FileSystem, HlslSource, IncludeResolver};

/// How to compile. By default, group G and binding B become space G and register B.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "compile"), allow(dead_code, reason = "HLSL names its own registers"))]
pub struct Options {
    pub(super) entry: Option<String>,
    pub(super) stage: Option<ShaderStage>,
    pub(super) shader_model: Option<ShaderModel>,
    pub(super) validator: Option<ValidatorVersion>,
    pub(super) root_signature: Option<RootSignature>,
    path: Option<PathBuf>,
    macros: Vec<(String, String)>,
    include_dirs: Vec<PathBuf>,
    resolver: Option<Resolver>,
    pub(super) has_debug_info: bool,
    /// What the spans of a parsed program refer to, while it is compiled with debug information.
    pub(super) debug_sources: Option<Arc<SourceMap>>,
    pub(super) hlsl_version: HlslVersion,
    pub(super) has_16_bit_types: bool,
    pub(super) keeps_unused_resources: bool,
    pub(super) constants: Vec<(String, f64)>,
    moved: BTreeMap<(u32, u32), Binding>,
    pub(super) push_constants: Option<Binding>,
    pub(super) system_constants: Option<Binding>,
    pub(super) shader_record: Option<Binding>,
    pub(super) has_zero_starts: bool,
    #[cfg(feature = "compile")]
    pub(super) tessellation: super::vulkan::shader::Tessellation,
    #[cfg(feature = "compile")]
    pub(super) wgpu: Option<Arc<Registers>>,
    pub(super) patch_size: Option<u32>,
}

#[derive(Clone)]
struct Resolver(Arc<dyn IncludeResolver + Send + Sync>);

impl fmt::Debug for Resolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Resolver")
    }
}

/// For every language.
impl Options {
    /// The only entry, at the lowest shader model that it needs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses an entry of a source that has several.
    pub fn with_entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// Says which stage the entry is for, where the source does not, or has several.
    pub fn with_stage(self, stage: ShaderStage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// Compiles for this shader model. A shader that needs a later one is an error.
    pub fn with_shader_model(self, model: ShaderModel) -> Self {
        Self { shader_model: Some(model), ..self }
    }

    /// Writes the container for this version of Microsoft's validator.
    pub fn with_validator(self, version: ValidatorVersion) -> Self {
        Self { validator: Some(version), ..self }
    }

    /// Embeds a root signature, which must bind all that the shader uses. It replaces HLSL's
    /// `[RootSignature]`.
    pub fn with_root_signature(self, signature: RootSignature) -> Self {
        Self { root_signature: Some(signature), ..self }
    }

    /// Names the source's file, for messages and for the includes that are relative to it.
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Embeds debug information for PIX and RenderDoc, like `-Zi -Qembed_debug`: the sources, and the
    /// lines, scopes and variables of the code. The code is the same with and without it.
    pub fn with_debug_info(self) -> Self {
        Self { has_debug_info: true, ..self }
    }

    /// The macros, and DXC's flags for them and for the folders of includes.
    pub(super) fn recorded_arguments(&self) -> (Vec<String>, Vec<String>) {
        let defines = Vec::from_iter(self.macros.iter().map(|(name, it)| format!("{name}={it}")));
        let folders =
            self.include_dirs.iter().map(|folder| ["-I".into(), folder.display().to_string()]);
        let flags = defines.iter().map(|define| ["-D".into(), define.clone()]).chain(folders);
        let arguments =
            ["-Zi", "-Qembed_debug"].map(String::from).into_iter().chain(flags.flatten());
        let arguments = arguments.collect();
        (defines, arguments)
    }

    #[cfg(feature = "compile")]
    pub(super) fn debug_info(&self) -> Option<crate::debug::DebugInfo> {
        let mut info = crate::debug::DebugInfo::new(self.debug_sources.clone()?);
        (info.defines, info.arguments) = self.recorded_arguments();
        Some(info)
    }

    pub(super) fn source_name(&self) -> PathBuf {
        self.path.clone().unwrap_or_else(|| "<source>".into())
    }
}

/// For the preprocessor of HLSL and GLSL.
///
/// Includes are read from disk only once there is a [path](Self::with_path) or a folder for them.
impl Options {
    /// Defines a macro before the source is read, like `-D NAME=VALUE`.
    pub fn with_macro(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.macros.push((name.into(), value.into()));
        self
    }

    /// Also looks for includes in this folder, like `-I`.
    pub fn with_include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_dirs.push(folder.into());
        self
    }

    /// Asks this for each include, in place of the disk. It may serve files from memory.
    pub fn with_resolver(self, resolver: impl IncludeResolver + Send + Sync + 'static) -> Self {
        Self { resolver: Some(Resolver(Arc::new(resolver))), ..self }
    }

    /// The options under which a source must be read again, unless `earlier` read it alike. These
    /// keep the earlier macros and includes if they have none of their own.
    #[cfg(feature = "compile")]
    pub(super) fn for_reading_again(&self, earlier: &Self) -> Option<Self> {
        let reading =
            if self.macros.is_empty() && self.include_dirs.is_empty() && self.resolver.is_none() {
                earlier
            } else {
                self
            };
        let address =
            |options: &Self| options.resolver.as_ref().map(|it| Arc::as_ptr(&it.0).addr());
        let bits = |options: &Self| {
            Vec::from_iter(
                options.constants.iter().map(|(key, value)| (key.clone(), value.to_bits())),
            )
        };
        let is_same = (&reading.macros, &reading.include_dirs, address(reading), bits(self))
            == (&earlier.macros, &earlier.include_dirs, address(earlier), bits(earlier));
        (!is_same).then(|| Self {
            path: self.path.clone().or_else(|| earlier.path.clone()),
            macros: reading.macros.clone(),
            include_dirs: reading.include_dirs.clone(),
            resolver: reading.resolver.clone(),
            ..self.clone()
        })
    }

    pub(super) fn preprocessor_input<'a>(&'a self, text: &'a str) -> HlslSource<'a> {
        let mut source = HlslSource::new(self.source_name(), text);
        if let Some(Resolver(resolver)) = &self.resolver {
            source = source.with_resolver(&**resolver);
        } else if self.path.is_some() || !self.include_dirs.is_empty() {
            source = source.with_resolver(&FileSystem);
        }
        let source = self.include_dirs.iter().fold(source, HlslSource::with_include_dir);
        self.macros.iter().fold(source, |source, (name, value)| source.with_macro(name, value))
    }
}

/// For HLSL. [`dxc`](crate::dxc) takes all of DXC's flags.
impl Options {
    /// Chooses the version of the language, like `-HV`. It is 2021 at first.
    pub fn with_hlsl_version(self, hlsl_version: HlslVersion) -> Self {
        Self { hlsl_version, ..self }
    }

    /// Makes `half` a type of 16 bits, and adds the other such types, like `-enable-16bit-types`.
    pub fn with_16_bit_types(self) -> Self {
        Self { has_16_bit_types: true, ..self }
    }

    /// Keeps the resources that the entry does not use, so that every entry and permutation of a
    /// source has the same registers and the same reflection of them.
    pub fn with_unused_resources(self) -> Self {
        Self { keeps_unused_resources: true, ..self }
    }
}

/// For WGSL, GLSL and SPIR-V.
impl Options {
    /// Sets an override constant, or a specialization constant, by its name or its ID.
    ///
    /// The value is converted to the constant's type. For a `bool`, all but 0 is true.
    pub fn with_constant(mut self, name: impl Into<String>, value: f64) -> Self {
        self.constants.push((name.into(), value));
        self
    }

    /// Moves a group's binding to another register and space.
    ///
    /// A count other than 1 replaces the length of a binding array.
    pub fn with_binding(mut self, group: u32, binding: u32, place: Binding) -> Self {
        self.moved.insert((group, binding), place);
        self
    }

    /// Binds everything as wgpu's Direct3D 12 back end does for a pipeline with this layout, so that
    /// the container works as a passthrough shader. It replaces every other choice of a register.
    #[cfg(feature = "compile")]
    pub fn with_wgpu_layout(self, layout: &super::WgpuLayout) -> Self {
        Self { wgpu: Some(Arc::new(Registers::of(layout))), ..self }
    }

    /// Moves the constant buffer of the push constants, which is `b0` in space 255 at first.
    pub fn with_push_constants(self, place: Binding) -> Self {
        Self { push_constants: Some(place), ..self }
    }

    /// Moves the constant buffer that the host fills with a dispatch's three counts of workgroups,
    /// and then a draw's first vertex and first instance. It is `b1` in space 255 at first.
    pub fn with_system_constants(self, place: Binding) -> Self {
        Self { system_constants: Some(place), ..self }
    }

    /// Moves the constant buffer of a ray shader's record, which is `b2` in space 255 at first.
    /// A local root signature binds it as root constants.
    pub fn with_shader_record(self, place: Binding) -> Self {
        Self { shader_record: Some(place), ..self }
    }

    /// Promises that every draw starts at vertex 0 and instance 0, with a base vertex of 0.
    ///
    /// The indices of vertices and instances then need no constant buffer.
    pub fn with_zero_starts(self) -> Self {
        Self { has_zero_starts: true, ..self }
    }

    /// Names the pipeline's other tessellation stage.
    ///
    /// Vulkan takes the domain, the spacing, the vertex order and the number of control points from
    /// either stage, and Direct3D 12 needs them in both.
    #[cfg(feature = "compile")]
    pub fn with_pair(self, other: &super::Program<'_>) -> Self {
        Self { tessellation: other.tessellation(), ..self }
    }

    /// Says how many control points a tessellation control shader takes. At first, it takes as
    /// many as it outputs.
    pub fn with_patch_size(self, control_points: u32) -> Self {
        Self { patch_size: Some(control_points), ..self }
    }

    /// Where a group's binding goes, and where its offset is if it has a dynamic one.
    #[cfg(feature = "compile")]
    pub(super) fn place(
        &self,
        group: u32,
        binding: u32,
    ) -> crate::Result<(Binding, Option<DynamicOffset>)> {
        if let Some(wgpu) = &self.wgpu {
            return wgpu.slot(group, binding).map(|slot| (slot.place, slot.dynamic_offset));
        }
        let moved = self.moved.get(&(group, binding)).copied();
        Ok((moved.unwrap_or(Binding::single(group, binding)), None))
    }
}
