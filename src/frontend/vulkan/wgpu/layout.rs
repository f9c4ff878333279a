//! A pipeline layout of wgpu, as its user gives it.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::str::FromStr;

use crate::{Error, Result};

/// The most that wgpu allows are far below this, so no register can overflow.
const MAX_BINDINGS: u64 = 1 << 28;

/// The type of an entry of a bind group layout, as far as it decides the entry's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WgpuBinding {
    /// A uniform buffer.
    Uniform,
    /// A uniform buffer with `has_dynamic_offset`.
    DynamicUniform,
    /// A storage buffer that can be written.
    Storage,
    /// The same, with `has_dynamic_offset`.
    DynamicStorage,
    /// A storage buffer that is `read_only`.
    ReadOnlyStorage,
    /// The same, with `has_dynamic_offset`.
    DynamicReadOnlyStorage,
    /// A sampled or depth texture.
    Texture,
    /// A storage texture, with any access.
    StorageTexture,
    /// An external texture.
    ExternalTexture,
    /// A sampler of any kind.
    Sampler,
    /// An acceleration structure.
    AccelerationStructure,
}

const NAMES: [(&str, WgpuBinding); 11] = [
    ("uniform", WgpuBinding::Uniform),
    ("dynamic-uniform", WgpuBinding::DynamicUniform),
    ("storage", WgpuBinding::Storage),
    ("dynamic-storage", WgpuBinding::DynamicStorage),
    ("read-only-storage", WgpuBinding::ReadOnlyStorage),
    ("dynamic-read-only-storage", WgpuBinding::DynamicReadOnlyStorage),
    ("texture", WgpuBinding::Texture),
    ("storage-texture", WgpuBinding::StorageTexture),
    ("external-texture", WgpuBinding::ExternalTexture),
    ("sampler", WgpuBinding::Sampler),
    ("acceleration-structure", WgpuBinding::AccelerationStructure),
];

impl WgpuBinding {
    pub(super) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, ty)| *ty == self).map_or("", |(name, _)| name)
    }
}

/// The layout of the wgpu pipeline that a passthrough shader will be part of.
///
/// wgpu numbers registers through the whole layout, so it must list every entry of every group,
/// whether or not the shader uses it.
///
/// ```
/// use dxpack::compile::{WgpuBinding, WgpuLayout};
///
/// let layout = WgpuLayout::new()
///     .with_immediates()
///     .with_binding(0, 0, WgpuBinding::Uniform)
///     .with_array(1, 0, WgpuBinding::Texture, 8.try_into()?);
/// assert_eq!(layout, "immediates, 0:0=uniform, 1:0=texture[8]".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WgpuLayout {
    pub(super) has_immediates: bool,
    /// By group and binding, each with its count.
    pub(super) entries: BTreeMap<(u32, u32), (WgpuBinding, NonZeroU32)>,
}

impl WgpuLayout {
    /// A layout without groups or immediates.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that the layout's `immediate_size` is not 0.
    pub fn with_immediates(self) -> Self {
        Self { has_immediates: true, ..self }
    }

    /// Adds an entry to a group's layout.
    pub fn with_binding(self, group: u32, binding: u32, ty: WgpuBinding) -> Self {
        self.with_array(group, binding, ty, NonZeroU32::MIN)
    }

    /// Adds an entry that has a `count`.
    pub fn with_array(
        mut self,
        group: u32,
        binding: u32,
        ty: WgpuBinding,
        count: NonZeroU32,
    ) -> Self {
        self.entries.insert((group, binding), (ty, count));
        self
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.entries.values().map(|(_, count)| u64::from(count.get())).sum::<u64>() > MAX_BINDINGS
    }
}

/// `GROUP:BINDING=TYPE`, with `[COUNT]` after an array's type.
fn entry(text: &str) -> Option<((u32, u32), (WgpuBinding, NonZeroU32))> {
    let (place, ty) = text.split_once('=')?;
    let (group, binding) = place.split_once(':')?;
    let (ty, count) = ty.strip_suffix(']').and_then(|it| it.split_once('[')).unwrap_or((ty, "1"));
    let &(_, ty) = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(ty))?;
    Some(((group.parse().ok()?, binding.parse().ok()?), (ty, count.parse().ok()?)))
}

/// Reads entries such as `0:1=texture` or `1:0=texture[8]`, and the word `immediates`, between
/// commas or spaces.
impl FromStr for WgpuLayout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut layout = Self::new();
        for item in text.split(',').flat_map(str::split_whitespace) {
            if item.eq_ignore_ascii_case("immediates") {
                layout.has_immediates = true;
                continue;
            }
            let (place, entry) = entry(item).ok_or_else(|| {
                let types = NAMES.map(|(name, _)| name).join(", ");
                Error::invalid(format!("{item:?} is no entry of a layout")).with_help(format!(
                    "write `immediates`, GROUP:BINDING=TYPE or GROUP:BINDING=TYPE[COUNT], where TYPE is one of {types}"
                ))
            })?;
            if layout.entries.insert(place, entry).is_some() {
                return Err(Error::invalid(format!(
                    "the layout has {}:{} twice",
                    place.0, place.1
                )));
            }
        }
        Ok(layout)
    }
}
