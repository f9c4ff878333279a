//! What a command looks for in a directory, and what it calls the outputs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::paths::has_extension;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Bitcode, or LLVM IR as text.
    Bitcode,
    Container,
    /// HLSL, WGSL, GLSL or SPIR-V.
    Source,
}

/// GLSL files say their stage by the extension, and the stages of a pipeline often share a name.
const GLSL_EXTENSIONS: &[&str] = &[
    "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit",
    "rchit", "rmiss", "rcall",
];

impl Kind {
    /// The extension counts too, so that an empty or damaged shader fails and is not passed over.
    pub(super) fn matches(self, path: &Path) -> bool {
        let starts_with = |magic: &[u8; 4]| {
            let mut start = [0; 4];
            File::open(path)
                .map_or(true, |mut file| file.read_exact(&mut start).is_ok() && start == *magic)
        };
        match self {
            Self::Bitcode => has_extension(path, &["bc", "ll"]) || starts_with(b"BC\xC0\xDE"),
            Self::Container => {
                has_extension(path, &["dxil", "dxbc", "cso"]) || starts_with(b"DXBC")
            }
            Self::Source => {
                has_extension(path, &["hlsl", "wgsl", "spv"])
                    || has_extension(path, GLSL_EXTENSIONS)
            }
        }
    }

    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Bitcode => "bitcode files",
            Self::Container => "shader containers",
            Self::Source => "HLSL, WGSL, GLSL or SPIR-V files",
        }
    }

    /// The container that is made from an input of this kind.
    pub(super) fn output_name(self, mut input: PathBuf) -> PathBuf {
        match self {
            Self::Container => {}
            Self::Source if has_extension(&input, GLSL_EXTENSIONS) => {
                input.as_mut_os_string().push(".dxil");
            }
            Self::Bitcode | Self::Source => _ = input.set_extension("dxil"),
        }
        input
    }
}
