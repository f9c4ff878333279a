//! The value of `-T`.

use crate::info::{ShaderModel, ShaderStage};
use crate::root_signature::Version;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Profile {
    Shader(ShaderStage, ShaderModel),
    RootSignature(Version),
}

impl Profile {
    /// Shader Model 4 and 5 are returned as they are, for the caller to promote.
    pub(super) fn parse(text: &str) -> Result<Self> {
        Self::known(text).ok_or_else(|| {
            Error::invalid(format!("there is no profile {text:?}")).with_help(
                "give vs, hs, ds, gs, ps or cs with _6_0 to _6_9, as or ms from _6_5, \
                 lib from _6_3, rootsig_1_0 or rootsig_1_1",
            )
        })
    }

    fn known(text: &str) -> Option<Self> {
        match text {
            "rootsig_1_0" => return Some(Self::RootSignature(Version::V1_0)),
            "rootsig_1_1" => return Some(Self::RootSignature(Version::V1_1)),
            "lib_6_x" => return Some(Self::Shader(ShaderStage::Library, ShaderModel::OFFLINE)),
            _ => {}
        }
        let (prefix, model) = text.split_once('_')?;
        let (major, minor) = model.split_once('_')?;
        let stage = ShaderStage::with_profile_prefix(prefix)?;
        let model = ShaderModel::new(major.parse().ok()?, minor.parse().ok()?);
        let oldest = match stage {
            ShaderStage::Library => ShaderModel::new(6, 1),
            _ => stage.first_shader_model(),
        };
        let is_legacy = matches!((model.major(), model.minor()), (4 | 5, 0 | 1));
        let exists = (oldest..=ShaderModel::NEWEST_RELEASED).contains(&model)
            || (is_legacy && oldest == ShaderModel::OLDEST);
        exists.then_some(Self::Shader(stage, model))
    }
}
