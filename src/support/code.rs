//! Enums that a file stores as numbers, and the wrapper that keeps numbers we do not know.

use std::fmt;
use std::io::{Read, Seek, Write};
use std::marker::PhantomData;

use binrw::{BinRead, BinResult, BinWrite, Endian};
use serde::de::{Error as _, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::strings::Strings;

/// The table behind an enum made by `coded_enum!`. Not exported, so users cannot implement it.
pub trait Coded: Copy + Eq + 'static {
    /// In the order of their declaration.
    const VARIANTS: &'static [Self];
    /// Those of the variants.
    const NAMES: Strings;
    /// The variant's number.
    fn to_code(self) -> u32;
    /// The variant with this number.
    fn with_code(code: u32) -> Option<Self>;
}

pub(crate) fn name_of<E: Coded>(value: E) -> &'static str {
    // Most enums count from 0.
    let usual = Some(value.to_code() as usize).filter(|&at| E::VARIANTS.get(at) == Some(&value));
    let position = usual.or_else(|| E::VARIANTS.iter().position(|&variant| variant == value));
    position.map_or("", |at| E::NAMES.get(at))
}

/// The variant with exactly this name.
pub(crate) fn with_exact_name<E: Coded>(name: &str) -> Option<E> {
    E::NAMES.iter().position(|own| own == name).map(|at| E::VARIANTS[at])
}

/// Letter case is ignored, since people type these names.
pub(crate) fn with_name<E: Coded>(name: &str) -> Option<E> {
    E::NAMES.iter().position(|own| own.eq_ignore_ascii_case(name)).map(|at| E::VARIANTS[at])
}

/// [`with_name`], or else a message that lists the names.
pub(crate) fn by_name<E: Coded>(name: &str) -> Result<E, String> {
    with_name(name).ok_or_else(|| unknown_name(name, E::NAMES))
}

/// It is not generic, so that its code exists once and not for each enum.
#[cold]
fn unknown_name(name: &str, names: Strings) -> String {
    format!("unknown name {name:?}, expected one of {}", Vec::from_iter(names.iter()).join(", "))
}

/// Declares an enum from one table that feeds its numbers, names, printing, parsing and JSON.
///
/// A row is `Variant = number` or `Variant = number as "name"`. The name is also its rustdoc,
/// after any doc comment.
macro_rules! coded_enum {
    (@name $variant:ident) => { stringify!($variant) };
    (@name $variant:ident $name:literal) => { $name };
    (
        $(#[$meta:meta])*
        $vis:vis enum $type:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $code:literal $(as $name:literal)?,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $vis enum $type {
            $(
                $(#[$variant_meta])*
                #[doc = concat!("Written `", coded_enum!(@name $variant $($name)?), "`.")]
                $variant = $code,
            )+
        }

        impl $crate::support::code::Coded for $type {
            const VARIANTS: &'static [Self] = &[$(Self::$variant,)+];
            const NAMES: $crate::support::strings::Strings =
                strings![$(coded_enum!(@name $variant $($name)?),)+];

            fn to_code(self) -> u32 {
                self as u32
            }

            fn with_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::support::code::name_of(*self))
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                $crate::support::code::by_name(name).map_err($crate::Error::invalid)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                to.serialize_str($crate::support::code::name_of(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(from)?;
                $crate::support::code::by_name(&name).map_err(serde::de::Error::custom)
            }
        }
    };
}

/// A value of the enum `E` as a file stores it, in an integer of type `R`.
///
/// It may be a number that this release has no name for. It compares equal to an `E`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Code<E, R = u32>(R, PhantomData<E>);

impl<E: Coded, R: Copy + Into<u32>> Code<E, R> {
    /// Wraps a stored number.
    pub const fn new(number: R) -> Self {
        Self(number, PhantomData)
    }

    /// The stored number.
    pub fn number(self) -> R {
        self.0
    }

    /// The variant, if the number has one.
    pub fn known(self) -> Option<E> {
        E::with_code(self.0.into())
    }
}

impl<E: Coded, R: Copy + TryFrom<u32>> Code<E, R> {
    pub(crate) fn narrowed(value: E) -> crate::Result<Self> {
        crate::support::wire::narrow(value.to_code(), name_of(value))
            .map(|code| Self(code, PhantomData))
    }
}

impl<E: Coded> From<E> for Code<E> {
    fn from(value: E) -> Self {
        Self::new(value.to_code())
    }
}

impl<E, R: Default> Default for Code<E, R> {
    fn default() -> Self {
        Self(R::default(), PhantomData)
    }
}

impl<E: Coded, R: Copy + Into<u32>> PartialEq<E> for Code<E, R> {
    fn eq(&self, other: &E) -> bool {
        self.0.into() == other.to_code()
    }
}

impl<E: Coded, R: Copy + Into<u32>> fmt::Display for Code<E, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.known() {
            Some(value) => f.pad(name_of(value)),
            None => fmt::Display::fmt(&self.0.into(), f),
        }
    }
}

impl<E: Coded, R: Copy + Into<u32>> fmt::Debug for Code<E, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<E, R: for<'a> BinRead<Args<'a> = ()>> BinRead for Code<E, R> {
    type Args<'a> = ();

    fn read_options<T: Read + Seek>(from: &mut T, endian: Endian, (): ()) -> BinResult<Self> {
        R::read_options(from, endian, ()).map(|number| Self(number, PhantomData))
    }
}

impl<E, R: for<'a> BinWrite<Args<'a> = ()>> BinWrite for Code<E, R> {
    type Args<'a> = ();

    fn write_options<T: Write + Seek>(&self, to: &mut T, endian: Endian, (): ()) -> BinResult<()> {
        self.0.write_options(to, endian, ())
    }
}

/// A name where there is one, else the number.
impl<E: Coded, R: Copy + Into<u32>> Serialize for Code<E, R> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.known() {
            Some(value) => to.serialize_str(name_of(value)),
            None => to.serialize_u32(self.0.into()),
        }
    }
}

impl<'de, E: Coded, R: TryFrom<u64>> Deserialize<'de> for Code<E, R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct NameOrNumber<E>(PhantomData<E>);

        impl<E: Coded> Visitor<'_> for NameOrNumber<E> {
            type Value = u64;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name or a number")
            }

            fn visit_u64<F>(self, number: u64) -> Result<u64, F> {
                Ok(number)
            }

            fn visit_str<F: serde::de::Error>(self, name: &str) -> Result<u64, F> {
                by_name::<E>(name).map(|value| value.to_code().into()).map_err(F::custom)
            }
        }

        let number = from.deserialize_any(NameOrNumber::<E>(PhantomData))?;
        let too_wide = |_| D::Error::custom(format!("{number} is too wide for this field"));
        R::try_from(number).map(|number| Self(number, PhantomData)).map_err(too_wide)
    }
}

/// Declares a bitflags type that binrw and JSON read and write with unknown bits kept.
macro_rules! coded_flags {
    (
        $(#[$meta:meta])*
        $vis:vis struct $type:ident: $bits:ty {
            $($(#[doc = $doc:literal])* const $flag:ident = $value:expr;)+
        }
    ) => {
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(transparent)]
            $vis struct $type: $bits {
                $(
                    $(#[doc = $doc])*
                    #[doc = concat!("Has the value `", stringify!($value), "`.")]
                    const $flag = $value;
                )+
            }
        }

        impl binrw::BinRead for $type {
            type Args<'a> = ();

            fn read_options<R: std::io::Read + std::io::Seek>(
                from: &mut R,
                endian: binrw::Endian,
                (): (),
            ) -> binrw::BinResult<Self> {
                <$bits>::read_options(from, endian, ()).map(Self::from_bits_retain)
            }
        }

        impl binrw::BinWrite for $type {
            type Args<'a> = ();

            fn write_options<W: std::io::Write + std::io::Seek>(
                &self,
                to: &mut W,
                endian: binrw::Endian,
                (): (),
            ) -> binrw::BinResult<()> {
                self.bits().write_options(to, endian, ())
            }
        }

        /// The names of the set flags, joined by ` | `, or `none`.
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.is_empty() {
                    true => f.write_str("none"),
                    false => bitflags::parser::to_writer(self, f),
                }
            }
        }
    };
}
