//! The four-character names of parts.

use std::fmt;
use std::str::FromStr;

use binrw::binrw;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Result};

/// The four bytes that name a part. They print as text, with other bytes than ASCII as `\xNN`.
#[binrw]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartName([u8; 4]);

macro_rules! known_parts {
    ($($name:ident: $purpose:literal,)+) => {
        impl PartName {
            $(
                #[doc = concat!("Holds the ", $purpose, ".")]
                pub const $name: Self = Self::spelled(stringify!($name));
            )+

            /// What the part holds, if the name is a known one.
            pub fn purpose(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some($purpose),)+
                    _ => None,
                }
            }
        }
    };
}

known_parts! {
    SFI0: "required features",
    ISG1: "input signature",
    OSG1: "output signature",
    PSG1: "patch-constant or primitive signature",
    PSV0: "pipeline-state validation",
    RTS0: "root signature",
    VERS: "compiler version",
    RDAT: "runtime data of a library",
    ILDB: "program with debug information",
    STAT: "reflection and statistics",
    ILDN: "debug name",
    SRCI: "shader sources",
    PDBI: "PDB information",
    HASH: "shader hash",
    DXIL: "program",
    PRIV: "private data",
    ISGN: "input signature (Shader Model 4 and 5)",
    OSGN: "output signature (Shader Model 4 and 5)",
    OSG5: "output signature with streams (Shader Model 5)",
    PCSG: "patch-constant signature (Shader Model 5)",
    RDEF: "reflection (Shader Model 4 and 5)",
    SHDR: "program (Shader Model 4)",
    SHEX: "program (Shader Model 5)",
    SDBG: "debug information (Shader Model 4)",
    SPDB: "debug information (Shader Model 5)",
}

impl PartName {
    /// The parts with debug information. ILDN is not one: tools find a separate PDB through it.
    pub const DEBUG: &[Self] = &[Self::ILDB, Self::SRCI, Self::PDBI, Self::SDBG, Self::SPDB];
    /// The parts with reflection data.
    pub const REFLECTION: &[Self] = &[Self::STAT, Self::RDEF];

    /// The name with these bytes.
    pub const fn new(bytes: [u8; 4]) -> Self {
        Self(bytes)
    }

    /// The name's bytes.
    pub const fn to_bytes(self) -> [u8; 4] {
        self.0
    }

    const fn spelled(name: &str) -> Self {
        let name = name.as_bytes();
        Self([name[0], name[1], name[2], name[3]])
    }
}

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |byte: u8| match byte {
            b' '..=b'~' if byte != b'\\' => char::from(byte).to_string(),
            _ => format!("\\x{byte:02x}"),
        };
        f.pad(&self.0.map(spell).concat())
    }
}

impl fmt::Debug for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for PartName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = || {
            Error::invalid(format!("{text:?} is not a part name")).with_help(
                "a name has four characters, such as PSV0, with \\xNN for any other byte",
            )
        };
        let mut pieces = text.split("\\x");
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for piece in pieces {
            let (digits, plain) = piece.split_at_checked(2).ok_or_else(wrong)?;
            bytes.extend(hex::decode(digits).map_err(|_| wrong())?);
            bytes.extend(plain.bytes());
        }
        bytes.try_into().map(Self).map_err(|_| wrong())
    }
}

impl Serialize for PartName {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for PartName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
