//! The elements of input, output and patch-constant signatures.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{SemanticKind, SignaturePoint};
use crate::support::code;
use crate::support::json::is_default;

coded_enum! {
    /// The type of one component of a signature element or a typed resource.
    pub enum ComponentType {
        Bool = 1 as "bool",
        I16 = 2 as "i16",
        U16 = 3 as "u16",
        I32 = 4 as "i32",
        U32 = 5 as "u32",
        I64 = 6 as "i64",
        U64 = 7 as "u64",
        F16 = 8 as "f16",
        F32 = 9 as "f32",
        F64 = 10 as "f64",
        SNormF16 = 11 as "snorm_f16",
        UNormF16 = 12 as "unorm_f16",
        SNormF32 = 13 as "snorm_f32",
        UNormF32 = 14 as "unorm_f32",
        SNormF64 = 15 as "snorm_f64",
        UNormF64 = 16 as "unorm_f64",
        PackedI8 = 17 as "packed_i8",
        PackedU8 = 18 as "packed_u8",
    }
}

impl ComponentType {
    /// What a view holds a texel's component as. Booleans and 64-bit types are made of `uint`s.
    pub(crate) fn in_view(self) -> Self {
        use ComponentType::*;
        match self {
            Bool | I64 | U64 | F64 | SNormF64 | UNormF64 | PackedI8 | PackedU8 => U32,
            _ => self,
        }
    }
}

coded_enum! {
    /// How the rasterizer interpolates an element.
    #[derive(Default)]
    pub enum Interpolation {
        /// For an element that is not interpolated.
        #[default]
        Undefined = 0,
        Constant = 1,
        Linear = 2,
        LinearCentroid = 3,
        NoPerspective = 4,
        NoPerspectiveCentroid = 5,
        LinearSample = 6,
        NoPerspectiveSample = 7,
    }
}

coded_flags! {
    /// A set of a register's four components.
    pub struct ComponentMask: u8 {
        const X = 1;
        const Y = 2;
        const Z = 4;
        const W = 8;
    }
}

impl ComponentMask {
    /// The first `count` components.
    pub(crate) fn first(count: u32) -> Self {
        Self::from_bits_retain(0xF >> (4 - count.min(4)))
    }

    pub(crate) fn shifted(self, columns: u32) -> Self {
        Self::from_bits_retain(self.bits() << columns.min(4))
    }

    /// The HLSL spelling, such as `xyw`, or `-` for none.
    pub(crate) fn swizzle(self) -> String {
        let set = Self::all().iter().zip("xyzw".chars()).filter(|(bit, _)| self.contains(*bit));
        let letters: String = set.map(|(_, letter)| letter).collect();
        if letters.is_empty() { "-".into() } else { letters }
    }
}

/// Where an element starts among the 32 registers of four components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Location {
    /// The first register.
    pub register: u32,
    /// The first component, from 0 to 3.
    pub column: u32,
}

/// A value that a shader reads or writes: one or more rows of up to four components.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SignatureElement {
    /// The semantic's name, without its index.
    pub semantic: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// The system value that it is.
    pub kind: SemanticKind,
    /// The type of its components.
    pub component_type: ComponentType,
    /// The components in each row.
    pub columns: u32,
    /// How it is interpolated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: Interpolation,
    /// Its place. `None` if it takes no register, or is yet to be packed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<Location>,
    /// The stream that a geometry shader emits it to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stream: u32,
    /// The components that the code reads or writes, counted from the element's first.
    #[serde(default)]
    pub usage: ComponentMask,
    /// The components whose row the code picks at run time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dynamically_indexed: ComponentMask,
}

impl SignatureElement {
    /// One fully used row. The semantic is spelled as in HLSL, such as `TEXCOORD1` or `SV_Target`.
    pub fn new(semantic: &str, component_type: ComponentType, columns: u32) -> Self {
        let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
        let (name, index) =
            semantic[name.len()..].parse().map_or((semantic, 0), |index| (name, index));
        let kind = SemanticKind::of(name);
        Self {
            semantic: name.to_owned(),
            indices: vec![index],
            kind,
            component_type,
            columns,
            interpolation: Interpolation::Undefined,
            location: None,
            stream: 0,
            usage: ComponentMask::first(columns),
            dynamically_indexed: ComponentMask::empty(),
        }
    }

    /// Makes it an array or matrix of up to 32 rows, with consecutive semantic indices.
    #[must_use]
    pub fn with_rows(self, rows: u8) -> Self {
        let first = self.indices.first().copied().unwrap_or(0);
        Self { indices: (0..rows).map(|row| first.saturating_add(row.into())).collect(), ..self }
    }

    /// Places it.
    #[must_use]
    pub fn at(self, register: u32, column: u32) -> Self {
        Self { location: Some(Location { register, column }), ..self }
    }

    /// Sets how it is interpolated.
    #[must_use]
    pub fn with_interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// Sets its stream.
    #[must_use]
    pub fn with_stream(self, stream: u32) -> Self {
        Self { stream, ..self }
    }

    /// Sets the components that the code uses.
    #[must_use]
    pub fn with_usage(self, usage: ComponentMask) -> Self {
        Self { usage, ..self }
    }

    pub(crate) fn rows(&self) -> u32 {
        self.indices.len().try_into().unwrap_or(u32::MAX)
    }

    pub(crate) fn start_column(&self) -> u32 {
        self.location.map_or(0, |location| location.column)
    }

    /// The components of its registers that it takes up.
    pub(crate) fn register_mask(&self) -> ComponentMask {
        ComponentMask::first(self.columns).shifted(self.start_column())
    }

    /// A system value is stored in its standard spelling, whatever the source's letter case.
    pub(crate) fn stored_name(&self, point: SignaturePoint) -> &str {
        match point.effective(self.kind) {
            SemanticKind::Arbitrary => &self.semantic,
            system_value => code::name_of(system_value),
        }
    }

    pub(crate) fn runs_per_sample(&self) -> bool {
        use Interpolation::{LinearSample, NoPerspectiveSample};
        self.kind == SemanticKind::SampleIndex
            || matches!(self.interpolation, LinearSample | NoPerspectiveSample)
    }
}

/// The semantic with its first index, such as `TEXCOORD1`.
impl fmt::Display for SignatureElement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            crate::support::terminal::Escaped(&self.semantic),
            self.indices.first().unwrap_or(&0)
        )
    }
}

/// How far a stream's elements reach, in scalars of four to a register.
pub(crate) fn scalar_count(elements: &[SignatureElement], stream: u32) -> u32 {
    let ends = elements.iter().filter(|element| element.stream == stream).filter_map(|element| {
        let Location { register, column } = element.location?;
        let last_register = register.saturating_add(element.rows().saturating_sub(1));
        Some(last_register.saturating_mul(4).saturating_add(column).saturating_add(element.columns))
    });
    ends.max().unwrap_or(0)
}

pub(crate) fn register_count(elements: &[SignatureElement], stream: u32) -> u32 {
    scalar_count(elements, stream).div_ceil(4)
}
