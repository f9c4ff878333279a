//! Binds resources as the Direct3D 12 back end of wgpu 31 does, for passthrough shaders.
//!
//! Its root signature numbers `b`, `t` and `u` registers through all groups in turn. Samplers have
//! no registers: a buffer in each group holds their indices in one heap. A dynamic storage
//! buffer's offset is a root constant, which the shader adds.

mod layout;

use std::collections::BTreeMap;

pub use self::layout::{WgpuBinding, WgpuLayout};
use super::{system, uint};
use crate::builder::ResourceId;
use crate::builder::high::{Body, Expr, Place};
use crate::info::{
    Binding, DataType, Resource, ResourceClass, ResourceKind, SamplerKind, ScalarType,
};
use crate::{Error, Result};

/// The most samplers that a heap of Direct3D 12 holds.
pub(crate) const HEAP_SAMPLERS: u32 = 2048;
/// Half of what a byte offset can reach is left for a dynamic offset, and half for an index.
pub(crate) const MAX_DYNAMIC_OFFSET: u32 = 1 << 31;

/// The registers of a layout.
#[derive(Debug)]
pub(crate) struct Registers {
    slots: BTreeMap<(u32, u32), Slot>,
    /// For each group that has samplers, the buffer of their indices.
    sampler_indices: BTreeMap<u32, Binding>,
    immediates: Option<Binding>,
    /// A draw's first vertex and instance, or a dispatch's counts.
    pub(super) special_constants: Binding,
    is_too_large: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    ty: WgpuBinding,
    /// For a sampler, the register is its position in the group's indices. For an external texture,
    /// it is that of the first of three planes.
    pub(crate) place: Binding,
    pub(crate) dynamic_offset: Option<DynamicOffset>,
    /// The constant buffer of an external texture.
    parameters: Option<Binding>,
}

/// A word of a constant buffer that holds where a storage buffer's data starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DynamicOffset {
    pub(crate) buffer: Binding,
    pub(crate) words: u32,
    pub(crate) index: u32,
}

/// An array of all samplers, and a buffer that holds the index in it of each sampler of a group.
#[derive(Clone, Copy)]
pub(crate) struct SamplerHeap {
    pub(crate) samplers: Binding,
    pub(crate) indices: Binding,
}

/// Takes the next `count` registers of a class.
fn take(next: &mut Binding, count: u32) -> Binding {
    let taken = Binding::array(next.space, next.register, count);
    next.register = next.register.saturating_add(count);
    taken
}

impl Registers {
    pub(crate) fn of(layout: &WgpuLayout) -> Self {
        use WgpuBinding::*;
        let [mut b, mut t, mut u] = [Binding::single(0, 0); 3];
        let immediates = layout.has_immediates.then(|| take(&mut b, 1));
        // The constant buffers after the immediates are in the next space, and go on counting.
        b.space += u32::from(layout.has_immediates);
        let (mut slots, mut sampler_indices) = (BTreeMap::new(), BTreeMap::new());
        let entries = Vec::from_iter(&layout.entries);
        for group in entries.chunk_by(|left, right| left.0.0 == right.0.0) {
            let mut samplers = Binding::single(0, 0);
            // The descriptor table comes first, then root descriptors, and then root constants.
            let mut group = Vec::from(group);
            group.sort_by_key(|(_, (ty, _))| *ty == DynamicUniform);
            for &(&key, &(ty, count)) in &group {
                let next = match ty {
                    Uniform | DynamicUniform => &mut b,
                    Storage | DynamicStorage | StorageTexture => &mut u,
                    Sampler => &mut samplers,
                    _ => &mut t,
                };
                let place = take(next, count.get());
                let parameters = (ty == ExternalTexture).then(|| {
                    take(&mut t, count.get().saturating_mul(2));
                    take(&mut b, count.get())
                });
                slots.insert(key, Slot { ty, place, dynamic_offset: None, parameters });
            }
            if samplers.register > 0 {
                sampler_indices.insert(group[0].0.0, take(&mut t, 1));
            }
            group.retain(|(_, (ty, _))| matches!(ty, DynamicStorage | DynamicReadOnlyStorage));
            let words = u32::try_from(group.len()).unwrap_or(u32::MAX);
            let buffer = take(&mut b, words.min(1));
            for (index, (key, _)) in (0..).zip(group) {
                let offset = Some(DynamicOffset { buffer, words, index });
                slots.entry(*key).and_modify(|slot| slot.dynamic_offset = offset);
            }
        }
        let is_too_large = layout.is_too_large();
        Self { slots, sampler_indices, immediates, special_constants: b, is_too_large }
    }

    pub(crate) fn slot(&self, group: u32, binding: u32) -> Result<Slot> {
        if self.is_too_large {
            return Err(Error::invalid("wgpu's layout has more bindings than any device"));
        }
        self.slots.get(&(group, binding)).copied().ok_or_else(|| {
            Error::invalid(format!("wgpu's layout has no group {group}, binding {binding}"))
        })
    }

    pub(crate) fn immediates(&self) -> Result<Binding> {
        self.immediates.ok_or_else(|| Error::invalid("wgpu's layout has no immediates"))
    }

    pub(crate) fn sampler_heap(&self, group: u32, is_comparison: bool) -> Result<SamplerHeap> {
        let indices = *self.sampler_indices.get(&group).ok_or_else(|| {
            Error::invalid(format!("wgpu's layout has no sampler in group {group}"))
        })?;
        let first = if is_comparison { HEAP_SAMPLERS } else { 0 };
        Ok(SamplerHeap { samplers: Binding::array(0, first, HEAP_SAMPLERS), indices })
    }
}

impl Slot {
    /// The resource in the class that wgpu binds it as. One that is only read may be a UAV.
    pub(crate) fn fit(&self, mut resource: Resource) -> Result<Resource> {
        use WgpuBinding::*;
        let (wanted, is_buffer) = (resource.class, resource.kind == ResourceKind::RawBuffer);
        let needed = match wanted {
            ResourceClass::Sampler => Sampler,
            ResourceClass::Uav if is_buffer => Storage,
            ResourceClass::Uav => StorageTexture,
            ResourceClass::Srv if is_buffer => ReadOnlyStorage,
            ResourceClass::Srv if resource.kind == ResourceKind::AccelerationStructure => {
                AccelerationStructure
            }
            ResourceClass::Srv => Texture,
            _ => Uniform,
        };
        match (needed, self.ty) {
            (ReadOnlyStorage, Storage | DynamicStorage) | (Texture, StorageTexture) => {
                resource.class = ResourceClass::Uav;
            }
            (Uniform, DynamicUniform)
            | (Storage, DynamicStorage)
            | (ReadOnlyStorage, DynamicReadOnlyStorage) => {}
            _ if needed == self.ty => {}
            _ => return Err(self.mismatch(needed)),
        }
        Ok(resource)
    }

    /// The three planes and the constant buffer of an external texture.
    pub(crate) fn external_texture(&self) -> Result<([Binding; 3], Binding)> {
        let parameters =
            self.parameters.ok_or_else(|| self.mismatch(WgpuBinding::ExternalTexture))?;
        let Binding { space, register, count, .. } = self.place;
        Ok(([0, 1, 2].map(|plane| Binding::single(space, register + plane * count)), parameters))
    }

    fn mismatch(&self, needed: WgpuBinding) -> Error {
        let (name, found) = (needed.name(), self.ty.name());
        let error =
            Error::invalid(format!("this binding needs `{name}`, and wgpu's layout has `{found}`"));
        match (needed, self.ty) {
            (WgpuBinding::Sampler, WgpuBinding::Texture) => {
                error.with_help("wgpu has no combined samplers: declare a texture and a sampler")
            }
            _ => error,
        }
    }
}

impl DynamicOffset {
    pub(crate) fn load(self, f: &Body<'_>, group: u32) -> Result<Expr> {
        let words = (0..self.words.min(1 << 16)).map(|at| (format!("_{at}"), ScalarType::U32));
        let contents = DataType::structure(format!("__dynamic_buffer_offsetsTy{group}"), words)?;
        let name = format!("__dynamic_buffer_offsets{group}");
        let offsets = system::constant_buffer(f, &name, contents, self.buffer);
        Ok(f.load(f.element(offsets, uint(self.index))))
    }
}

impl SamplerHeap {
    /// The array of samplers like this one, and the group's indices into it.
    pub(crate) fn declare(
        self,
        f: &Body<'_>,
        group: u32,
        sampler: Resource,
    ) -> (ResourceId, Place) {
        let table = Resource::srv(ResourceKind::StructuredBuffer).with_type(ScalarType::U32);
        let table = table.named(format!("nagaGroup{group}SamplerIndexArray")).at(self.indices);
        let indices = f.buffer(f.handle(f.resource(table)));
        let name = match sampler.sampler_kind {
            SamplerKind::Comparison => "nagaComparisonSamplerHeap",
            _ => "nagaSamplerHeap",
        };
        (f.resource(sampler.named(name).at(self.samplers)), indices)
    }
}
