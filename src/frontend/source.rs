//! A shader's source, and its language.

#[cfg(feature = "compile")]
use crate::info::ShaderStage;
use crate::{Error, ErrorKind, MAX_TEXT_BYTES, Result};

/// A shader's source.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// HLSL.
    Hlsl(&'a str),
    /// WGSL.
    #[cfg(feature = "compile")]
    Wgsl(&'a str),
    /// Vulkan's GLSL, for one stage. Its tessellation stages are `Hull` and `Domain`, and its task
    /// stage is `Amplification`. A ray tracing stage gives a library.
    #[cfg(feature = "compile")]
    Glsl(&'a str, ShaderStage),
    /// A SPIR-V module.
    #[cfg(feature = "compile")]
    SpirV(&'a [u8]),
}

impl<'a> Source<'a> {
    /// The text, without a byte-order mark. SPIR-V has none.
    pub(super) fn text(self) -> Option<&'a str> {
        let text = match self {
            Self::Hlsl(text) => text,
            #[cfg(feature = "compile")]
            Self::Wgsl(text) | Self::Glsl(text, _) => text,
            #[cfg(feature = "compile")]
            Self::SpirV(_) => return None,
        };
        Some(text.strip_prefix('\u{FEFF}').unwrap_or(text))
    }

    pub(super) fn check_size(self) -> Result<()> {
        let size = match self {
            #[cfg(feature = "compile")]
            Self::SpirV(bytes) => bytes.len(),
            _ => self.text().map_or(0, str::len),
        };
        if size > MAX_TEXT_BYTES {
            let message = format!("more than {MAX_TEXT_BYTES} bytes of source");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        if size == 0 {
            return Err(Error::new(ErrorKind::WrongFormat, "the source is empty"));
        }
        Ok(())
    }
}
