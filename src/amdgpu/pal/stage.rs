//! The hardware stages, and the keys of each.

use crate::amdgpu::Dialect;

coded_enum! {
    /// A hardware shader stage.
    pub enum Stage {
        /// A vertex shader ahead of tessellation.
        Ls = 0 as "ls",
        /// A hull shader.
        Hs = 1 as "hs",
        /// The shader ahead of a geometry shader.
        Es = 2 as "es",
        /// A geometry or primitive shader.
        Gs = 3 as "gs",
        /// The shader ahead of the rasterizer.
        Vs = 4 as "vs",
        /// A pixel shader.
        Ps = 5 as "ps",
        /// A compute shader or kernel.
        Cs = 6 as "cs",
    }
}

/// Legacy keys from here up are no registers. MsgPack has named fields in their place.
pub(super) const FIRST_PSEUDO_KEY: u32 = 0x1000_0000;

/// What legacy metadata holds for each stage. The number is that of LS in 2017.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    Vgprs = 0x15,
    Sgprs = 0x1C,
    Scratch = 0x38,
}

impl Stage {
    /// The dword index of RSRC1. RSRC2 follows it.
    pub(super) fn rsrc1(self) -> u32 {
        match self {
            Self::Ls => 0x2D4A,
            Self::Hs => 0x2D0A,
            Self::Es => 0x2CCA,
            Self::Gs => 0x2C8A,
            Self::Vs => 0x2C4A,
            Self::Ps => 0x2C0A,
            Self::Cs => 0x2E12,
        }
    }

    /// The register and the bit in it that choose waves of 32 lanes.
    pub(super) fn wave32(self) -> Option<(u32, u32)> {
        match self {
            Self::Ls | Self::Es => None,
            Self::Hs => Some((0xA2D5, 1 << 21)),
            Self::Gs => Some((0xA2D5, 1 << 22)),
            Self::Vs => Some((0xA2D5, 1 << 23)),
            Self::Ps => Some((0xA1B6, 1 << 15)),
            Self::Cs => Some((0x2E00, 1 << 15)),
        }
    }

    pub(super) fn key(self, usage: Usage, dialect: Dialect) -> u32 {
        let renumbering = if dialect == Dialect::Y2017 { 0 } else { 12 };
        FIRST_PSEUDO_KEY + usage as u32 + self as u32 + renumbering
    }
}

/// Whether a code generator's value for a legacy key replaces the front end's, and is not ORed.
pub(super) fn overwrites(key: u32, dialect: Dialect) -> bool {
    let counts = Stage::Ls.key(Usage::Vgprs, dialect)..=Stage::Cs.key(Usage::Sgprs, dialect);
    dialect == Dialect::Y2017 && counts.contains(&key)
}
