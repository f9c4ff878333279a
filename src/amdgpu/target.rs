//! Target names, such as `amdgcn-amd-amdhsa--gfx906:xnack-`, and the ELF header fields behind them.

use std::fmt;

use super::Content;
use super::value::Quoted;
use crate::{Error, Result};

/// A processor, and what its name and number do not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Processor {
    pub(super) name: &'static str,
    /// The ELF flags of code for any setting of its features: its number, and a bit for each.
    flags: u32,
}

const NUMBER: u32 = 0xFF;
/// A feature's name, the lowest of its two bits in the flags, and its one bit outside HSA v4+.
const FEATURES: [(&str, u32, u32); 2] = [("sramecc", 0x400, 0x200), ("xnack", 0x100, 0x100)];
const FEATURE_OFF: u32 = 2;
const FEATURE_ON: u32 = 3;
const GENERIC_VERSION_1: u32 = 1 << 24;

#[rustfmt::skip]
const PROCESSORS: &[(&str, u32)] = &[
    ("gfx600", 0x020), ("gfx601", 0x021), ("gfx602", 0x03A),
    ("gfx700", 0x022), ("gfx701", 0x023), ("gfx702", 0x024), ("gfx703", 0x025), ("gfx704", 0x026),
    ("gfx705", 0x03B),
    ("gfx801", 0x128), ("gfx802", 0x029), ("gfx803", 0x02A), ("gfx805", 0x03C), ("gfx810", 0x12B),
    ("gfx900", 0x12C), ("gfx902", 0x12D), ("gfx904", 0x12E), ("gfx906", 0x52F), ("gfx908", 0x530),
    ("gfx909", 0x131), ("gfx90a", 0x53F), ("gfx90c", 0x132), ("gfx942", 0x54C), ("gfx950", 0x54F),
    ("gfx1010", 0x133), ("gfx1011", 0x134), ("gfx1012", 0x135), ("gfx1013", 0x142),
    ("gfx1030", 0x036), ("gfx1031", 0x037), ("gfx1032", 0x038), ("gfx1033", 0x039),
    ("gfx1034", 0x03E), ("gfx1035", 0x03D), ("gfx1036", 0x045),
    ("gfx1100", 0x041), ("gfx1101", 0x046), ("gfx1102", 0x047), ("gfx1103", 0x044),
    ("gfx1150", 0x043), ("gfx1151", 0x04A), ("gfx1152", 0x055), ("gfx1153", 0x058),
    ("gfx1200", 0x048), ("gfx1201", 0x04E), ("gfx1250", 0x549), ("gfx1251", 0x55A),
    ("gfx9-generic", 0x151), ("gfx9-4-generic", 0x55F), ("gfx10-1-generic", 0x152),
    ("gfx10-3-generic", 0x053), ("gfx11-generic", 0x054), ("gfx12-generic", 0x059),
];

impl Processor {
    pub(super) fn find(wanted: impl Fn(Self) -> bool) -> Option<Self> {
        PROCESSORS.iter().map(|&(name, flags)| Self { name, flags }).find(|&found| wanted(found))
    }

    pub(super) fn is_generic(self) -> bool {
        self.name.ends_with("generic")
    }

    pub(super) fn isa_version(self) -> Content {
        let (vendor, architecture) = ("AMD".into(), "AMDGPU".into());
        Content::IsaVersion { version: self.version(), vendor, architecture }
    }

    /// Major version, minor version and stepping, which the name spells out.
    pub(super) fn version(self) -> [u32; 3] {
        let digits = self.name.trim_start_matches("gfx");
        let number = |digits, radix| u32::from_str_radix(digits, radix).unwrap_or(0);
        if let Some((major, rest)) = digits.split_once('-') {
            return [number(major, 10), number(&rest[..1], 10), 0];
        }
        let (major, rest) = digits.split_at(digits.len() - 2);
        [number(major, 10), number(&rest[..1], 16), number(&rest[1..], 16)]
    }
}

/// The runtime that loads an object. Its number is the ELF header's OS ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Os {
    Unknown = 0,
    Hsa = 64,
    Pal = 65,
    Mesa = 66,
}

impl Os {
    const ALL: [Self; 4] = [Self::Unknown, Self::Hsa, Self::Pal, Self::Mesa];

    fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Hsa => "amdhsa",
            Self::Pal => "amdpal",
            Self::Mesa => "mesa3d",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Target {
    pub(super) os: Os,
    pub(super) processor: Processor,
    /// Each of `FEATURES`, if it is fixed to on or off.
    features: [Option<bool>; 2],
}

/// What an ELF header says about the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Identity {
    pub(super) os_abi: u8,
    pub(super) abi_version: u8,
    pub(super) flags: u32,
}

impl Identity {
    pub(super) fn is_hsa(self) -> bool {
        self.os_abi == Os::Hsa as u8
    }

    pub(super) fn code_object_version(self) -> Option<u32> {
        self.is_hsa().then_some(u32::from(self.abi_version) + 2)
    }

    pub(super) fn target(self) -> Option<Target> {
        let os = Os::ALL.into_iter().find(|&os| os as u8 == self.os_abi)?;
        let processor = Processor::find(|known| known.flags & NUMBER == self.flags & NUMBER)?;
        let features = FEATURES.map(|(_, low_bit, old_bit)| match self.code_object_version() {
            _ if processor.flags & low_bit == 0 => None,
            None | Some(..4) => (self.flags & old_bit == 0).then_some(false),
            _ => match (self.flags / low_bit) & 3 {
                FEATURE_OFF => Some(false),
                FEATURE_ON => Some(true),
                _ => None,
            },
        });
        Some(Target { os, processor, features })
    }
}

impl Target {
    pub(super) fn new(os: Os, processor: Processor) -> Self {
        Self { os, processor, features: [None; 2] }
    }

    /// Reads a full name, or one that starts at the processor and so is for `default_os`.
    pub(super) fn parse(name: &str, default_os: Os) -> Result<Self> {
        let refusal = |what: &str| {
            Error::unsupported(format!("the target {} has {what}", Quoted(name)))
                .with_help("targets look like gfx1100 or amdgcn-amd-amdhsa--gfx906:xnack-")
        };
        let lower = name.to_ascii_lowercase();
        let (triple, id) = lower.split_at(lower.find("gfx").unwrap_or(lower.len()));
        let os = match triple.split('-').nth(2) {
            None => default_os,
            Some(os) => Os::ALL.into_iter().find(|known| known.name() == os).unwrap_or(Os::Unknown),
        };
        // Code objects v2 and v3 spell a feature `+xnack`.
        let id = id.replace("+xnack", ":xnack+").replace("+sram-ecc", ":sramecc+");
        let mut words = id.split(':');
        let processor = words.next().and_then(|word| Processor::find(|known| known.name == word));
        let mut target = Self::new(os, processor.ok_or_else(|| refusal("no known processor"))?);
        for word in words {
            let feature = FEATURES.iter().position(|&(feature, low_bit, _)| {
                word.strip_suffix(['+', '-']) == Some(feature)
                    && target.processor.flags & low_bit != 0
            });
            let feature = feature.ok_or_else(|| refusal("a feature that its processor lacks"))?;
            target.features[feature] = Some(word.ends_with('+'));
        }
        Ok(target)
    }

    /// The ELF header's flags. Only HSA has a code object version.
    pub(super) fn flags(self, code_object_version: Option<u32>) -> u32 {
        let mut flags = self.processor.flags & NUMBER;
        for ((_, low_bit, old_bit), setting) in FEATURES.into_iter().zip(self.features) {
            flags |= match (code_object_version, setting) {
                _ if self.processor.flags & low_bit == 0 => 0,
                (None | Some(..4), Some(false)) => 0,
                (None | Some(..4), _) => old_bit,
                (_, None) => low_bit,
                (_, Some(on)) => low_bit * if on { FEATURE_ON } else { FEATURE_OFF },
            };
        }
        let is_generic = self.processor.is_generic();
        flags | if is_generic && code_object_version >= Some(6) { GENERIC_VERSION_1 } else { 0 }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "amdgcn-amd-{}--{}", self.os.name(), self.processor.name)?;
        FEATURES.iter().zip(self.features).try_for_each(|((name, ..), setting)| match setting {
            Some(on) => write!(f, ":{name}{}", if on { '+' } else { '-' }),
            None => Ok(()),
        })
    }
}
