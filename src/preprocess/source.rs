//! What the caller gives the preprocessor.

use std::fmt;
use std::path::PathBuf;

use super::resolver::IncludeResolver;
use crate::info::{ModuleInfo, ShaderFlags, ShaderModel, ShaderStage};

/// An HLSL file, with the options of DXC that decide what its macros stand for.
///
/// ```
/// use dxpack::root_signature::{HlslSource, RootSignature, Version};
/// use std::{io, path::Path};
///
/// let headers = |path: &Path| match path == Path::new("common/layout.hlsli") {
///     true => Ok(b"#define TEXT(x) #x\n#define VIEW(n) TEXT(CBV(b##n))".to_vec()),
///     false => Err(io::ErrorKind::NotFound.into()),
/// };
/// let text = "#include <layout.hlsli>\n#if SKINNED\n#define RS VIEW(2)\n#endif";
/// let source = HlslSource::new("scene.hlsl", text)
///     .with_resolver(&headers) // or `&FileSystem`
///     .with_include_dir("common")
///     .with_macro("SKINNED", "1");
/// assert_eq!(RootSignature::from_source(&source, "RS", Version::V1_1)?.to_text()?, "CBV(b2)");
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone)]
pub struct HlslSource<'a> {
    pub(crate) path: PathBuf,
    pub(crate) text: &'a str,
    pub(super) resolver: Option<&'a dyn IncludeResolver>,
    pub(super) include_dirs: Vec<PathBuf>,
    /// Each as what follows a `#define`.
    pub(crate) definitions: Vec<String>,
    pub(super) target: Option<Target>,
}

/// What DXC's `-T` and `-enable-16bit-types` tell the preprocessor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) stage: ShaderStage,
    pub(crate) model: ShaderModel,
    pub(crate) has_16_bit_types: bool,
}

/// What the source is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Hlsl,
    /// It has `#version` and `#extension`, and none of DXC's macros.
    Glsl,
    /// HLSL, of which only the macros are wanted. Its code is neither checked nor returned, and
    /// with no resolver its includes are passed over.
    RootSignature,
}

/// The options of a compiler that change how its source is preprocessed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub(crate) language: Language,
    /// The value of `__HLSL_VERSION`.
    pub(crate) hlsl_version: u32,
    /// It takes the place of the source's own. With neither, it is that of `-T rootsig_1_1`.
    pub(crate) target: Option<Target>,
    /// `-flegacy-macro-expansion`.
    pub(crate) expands_paste_operands: bool,
    /// `-ignore-line-directives`.
    pub(crate) ignores_line_directives: bool,
}

impl Default for Dialect {
    fn default() -> Self {
        Self {
            language: Language::Hlsl,
            hlsl_version: 2021,
            target: None,
            expands_paste_operands: false,
            ignores_line_directives: false,
        }
    }
}

impl<'a> HlslSource<'a> {
    /// The text of the file at `path`. The path is for messages, and for includes beside the file.
    pub fn new(path: impl Into<PathBuf>, text: &'a str) -> Self {
        let (include_dirs, definitions) = (Vec::new(), Vec::new());
        Self { path: path.into(), text, resolver: None, include_dirs, definitions, target: None }
    }

    /// Reads includes through this. Without a resolver an include is an error in a shader. For a
    /// root signature it is passed over, unless the signature is seen to depend on it.
    #[must_use]
    pub fn with_resolver(self, resolver: &'a dyn IncludeResolver) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    /// Also looks for includes in this folder, as with `-I`.
    #[must_use]
    pub fn with_include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_dirs.push(folder.into());
        self
    }

    /// Defines a macro before the file is read, as with `-D name=value`. The name may be followed
    /// by parameters, and the value ends with its first line.
    #[must_use]
    pub fn with_macro(mut self, name: &str, value: &str) -> Self {
        self.definitions.push(format!("{name} {value}"));
        self
    }

    /// Sets the `__SHADER_TARGET_` macros and `__HLSL_ENABLE_16_BIT` as they were for this shader.
    /// By default they are those of `dxc -T rootsig_1_1`: shader model 0.0, and no stage.
    #[must_use]
    pub fn for_shader(self, shader: &ModuleInfo) -> Self {
        let has_16_bit_types = shader.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        let target = Target { stage: shader.profile, model: shader.shader_model, has_16_bit_types };
        Self { target: Some(target), ..self }
    }
}

impl fmt::Debug for HlslSource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HlslSource")
            .field("path", &self.path)
            .field("include_dirs", &self.include_dirs)
            .field("definitions", &self.definitions)
            .field("target", &self.target)
            .finish_non_exhaustive()
    }
}
