//! The lowest shader model that a shader needs.

use crate::info::{ShaderFlags, ShaderModel};
use crate::{Error, Result, Span};

/// What the features that a shader uses ask of the device.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    /// The feature that needs the latest shader model, 6.`minor`.
    feature: &'static str,
    minor: u32,
    span: Span,
    has_16_bit_types: bool,
}

impl Default for Needs {
    fn default() -> Self {
        Self::NONE
    }
}

impl Needs {
    pub(crate) const NONE: Self =
        Self { feature: "DXIL", minor: 0, span: Span::NONE, has_16_bit_types: false };

    pub(crate) fn require(&mut self, minor: u32, feature: &'static str, span: Span) {
        if minor > self.minor {
            *self = Self { feature, minor, span, ..*self };
        }
    }

    pub(crate) fn require_16_bit_types(&mut self, span: Span) {
        self.has_16_bit_types = true;
        self.require(2, "a 16-bit type", span);
    }

    pub(crate) fn flags(self) -> ShaderFlags {
        match self.has_16_bit_types {
            true => ShaderFlags::NATIVE_LOW_PRECISION,
            false => ShaderFlags::empty(),
        }
    }

    /// The model that was asked for if it suffices, or else the lowest that does.
    pub(crate) fn shader_model(self, asked: Option<ShaderModel>) -> Result<ShaderModel> {
        let Self { feature, minor, span, .. } = self;
        let needed = ShaderModel::new(6, minor);
        match asked {
            Some(asked) if asked < needed => {
                Err(Error::invalid(format!("{feature} needs shader model {needed}, not {asked}"))
                    .with_help("choose a later shader model, or leave the choice to the compiler")
                    .at(span))
            }
            _ => Ok(asked.unwrap_or(needed)),
        }
    }
}
