//! Makes a root signature that covers a pipeline's shaders.
//!
//! The shaders' bindings become *spans* of registers, each with the narrowest visibility that
//! serves its users. Spans then become root descriptors and tables, within the budget of DWORDs.

use std::collections::BTreeMap;

use super::registers::{RegisterMap, Registers};
use super::shader::{HEAP_FLAGS, StageControls};
use super::warnings::MAX_DWORDS;
use super::{
    DescriptorRange, DescriptorTable, RangeFlags, RootDescriptor, RootFlags, RootParameter,
    RootSignature, Visibility,
};
use crate::info::{
    ModuleInfo, Resource, ResourceClass, ResourceFlags, SemanticKind, ShaderStage, SubobjectKind,
};
use crate::support::limits;
use crate::{Error, Result};

/// One resource of one shader.
struct Use<'a> {
    span: VisibleRange,
    resource: &'a Resource,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct VisibleRange {
    visibility: Visibility,
    registers: Registers,
}

impl RootSignature {
    /// A version 1.1 signature that binds all that these shaders use, to use as it is or to adjust.
    ///
    /// - Constant buffers are root descriptors while the 64 DWORDs last. All else is in tables: for
    ///   each visibility one of views, one of samplers, and one for each unbounded array.
    /// - A register is visible only to the stage that uses it, or to all if several stages declare
    ///   the same resource there. Stages that declare different ones each get their own.
    /// - The flags allow the input assembler and the heaps where they are used, and deny the graphics
    ///   stages that bind nothing.
    /// - Of a library it leaves out what the library's own local root signatures bind.
    ///
    /// ```
    /// use dxpack::root_signature::RootSignature;
    ///
    /// let shader = dxpack::analyze(include_bytes!("../../../samples/blur.bc"))?;
    /// let text = RootSignature::for_shaders([&shader])?.to_text()?;
    /// assert_eq!(text, "CBV(b0),\nDescriptorTable(\n    SRV(t0),\n    UAV(u0))");
    /// # Ok::<(), dxpack::Error>(())
    /// ```
    pub fn for_shaders<'a>(shaders: impl IntoIterator<Item = &'a ModuleInfo>) -> Result<Self> {
        let shaders: Vec<_> = shaders.into_iter().collect();
        let mut uses = Vec::new();
        for shader in &shaders {
            add_uses(shader, &mut uses)?;
        }
        let parameters = parameters(&spans(uses));
        let signature = Self { flags: flags(&shaders), parameters, ..Self::default() };
        signature.check().map(|()| signature)
    }
}

fn add_uses<'a>(shader: &'a ModuleInfo, uses: &mut Vec<Use<'a>>) -> Result<()> {
    let mut local_signatures = Vec::new();
    for subobject in &shader.subobjects {
        if let SubobjectKind::LocalRootSignature(bytes) = &subobject.kind {
            local_signatures
                .push(RootSignature::parse(bytes).map_err(|error| error.within(&subobject.name))?);
        }
    }
    let local_entries: Vec<_> = local_signatures.iter().flat_map(RootSignature::entries).collect();
    let bound_locally = RegisterMap::new(&local_entries);
    let visibility = StageControls::of(shader.profile).visibility;
    for resource in &shader.resources {
        let Resource { class, binding, .. } = *resource;
        if !binding.is_assigned() {
            return Err(Error::invalid(format!("the {class} {:?} has no register", resource.name))
                .with_help("give it one, or compile the library with -auto-binding-space"));
        }
        let registers = Registers {
            class,
            space: binding.space,
            first: binding.register,
            last: binding.last(),
        };
        if bound_locally.holding_first(registers).next().is_none() {
            uses.push(Use { span: VisibleRange { visibility, registers }, resource });
            limits::ROOT_ENTRIES.check(uses.len())?;
        }
    }
    Ok(())
}

/// Spans that do not overlap for any stage, in the order of visibility, class, space and register.
fn spans(mut uses: Vec<Use<'_>>) -> Vec<VisibleRange> {
    uses.sort_by_key(|used| used.span.registers);
    let mut spans = Vec::new();
    let mut rest = &uses[..];
    while let Some(first) = rest.first() {
        let mut extent = first.span.registers;
        let overlapping = rest.iter().take_while(|used| extent.absorb(used.span.registers)).count();
        let (group, later) = rest.split_at(overlapping);
        let is_shared = group.iter().any(|used| used.span.visibility == Visibility::All)
            || (group.iter().any(|used| used.span.visibility != first.span.visibility)
                && group.iter().all(|used| is_same_resource(used.resource, first.resource)));
        match is_shared {
            true => spans.push(VisibleRange { visibility: Visibility::All, registers: extent }),
            false => spans.extend(group.iter().map(|used| used.span)),
        }
        rest = later;
    }
    // Two shaders of one stage may overlap.
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        kept.visibility == next.visibility && kept.registers.absorb(next.registers)
    });
    spans
}

/// Whether one descriptor can be meant to serve both. A stripped shader has no names to go by.
fn is_same_resource(a: &Resource, b: &Resource) -> bool {
    (a.name == b.name || a.name.is_empty() || b.name.is_empty())
        && (a.kind, a.binding, a.size_bytes) == (b.kind, b.binding, b.size_bytes)
        && (a.component_type, a.sampler_kind) == (b.component_type, b.sampler_kind)
        && !(a.flags ^ b.flags).contains(ResourceFlags::RASTERIZER_ORDERED)
}

/// Root descriptors first, since applications change those most often.
fn parameters(spans: &[VisibleRange]) -> Vec<RootParameter> {
    const DESCRIPTOR_DWORDS: usize = 2;
    let budget = usize::from(MAX_DWORDS);
    let is_candidate = |span: &VisibleRange| {
        let Registers { class, first, last, .. } = span.registers;
        class == ResourceClass::ConstantBuffer && first == last
    };
    let mut count =
        spans.iter().filter(|span| is_candidate(span)).count().min(budget / DESCRIPTOR_DWORDS);
    let shares_tables = tables(spans, false).len() > budget;
    loop {
        let (mut parameters, mut tabled) = (Vec::new(), Vec::new());
        for &span in spans {
            if is_candidate(&span) && parameters.len() < count {
                let descriptor =
                    RootDescriptor::new(span.registers.first).in_space(span.registers.space);
                parameters.push(RootParameter::Cbv(descriptor.visible_to(span.visibility)));
            } else {
                tabled.push(span);
            }
        }
        let tables = tables(&tabled, shares_tables);
        if count == 0 || count * DESCRIPTOR_DWORDS + tables.len() <= budget {
            parameters.extend(tables.into_iter().map(RootParameter::Table));
            return parameters;
        }
        count -= 1;
    }
}

/// An unbounded range has to end its table. With `shares_tables`, all those of a table start at the
/// same offset and so alias each other, as bindless arrays usually do.
fn tables(spans: &[VisibleRange], shares_tables: bool) -> Vec<DescriptorTable> {
    let (unbounded, bounded): (Vec<VisibleRange>, Vec<VisibleRange>) =
        spans.iter().partition(|span| span.registers.last == u32::MAX);
    let table_of =
        |span: VisibleRange| (span.registers.class == ResourceClass::Sampler, span.visibility);
    let mut shared: BTreeMap<_, Vec<DescriptorRange>> = BTreeMap::new();
    for span in bounded {
        let (ranges, range) =
            (shared.entry(table_of(span)).or_default(), span.registers.to_range());
        match ranges.last_mut() {
            Some(last) if continues(last, &range) => last.count += range.count,
            _ => ranges.push(range),
        }
    }
    let mut own_tables = Vec::new();
    for span in unbounded {
        // An application seldom fills such an array, and static descriptors would all have to be set.
        let range = span.registers.to_range().with_flags(RangeFlags::DESCRIPTORS_VOLATILE);
        if !shares_tables {
            own_tables.push(DescriptorTable::new([range]).visible_to(span.visibility));
            continue;
        }
        let ranges = shared.entry(table_of(span)).or_default();
        let offset = match ranges.last() {
            Some(last) if last.count == DescriptorRange::UNBOUNDED => last.offset,
            _ => ranges.iter().map(|range| range.count).fold(0, u32::saturating_add),
        };
        ranges.push(range.at_offset(offset));
    }
    let shared =
        shared.into_iter().map(|((_, visibility), ranges)| DescriptorTable { ranges, visibility });
    shared.chain(own_tables).collect()
}

fn continues(range: &DescriptorRange, next: &DescriptorRange) -> bool {
    (range.class, range.space) == (next.class, next.space)
        && range.register + range.count == next.register
}

fn flags(shaders: &[&ModuleInfo]) -> RootFlags {
    use ShaderStage::{Amplification, Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    let denial = |stage| StageControls::of(stage).denial;
    let (mut flags, mut denied, mut allowed) =
        (RootFlags::empty(), RootFlags::empty(), RootFlags::empty());
    for shader in shaders {
        let mut binds = !shader.resources.is_empty();
        for heap in HEAP_FLAGS.iter().filter(|heap| shader.flags.features().contains(heap.feature))
        {
            flags |= heap.flag;
            binds = true;
        }
        if binds {
            allowed |= denial(shader.profile);
        }
        if reads_vertex_buffers(shader) {
            flags |= RootFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT;
        }
        if !denial(shader.profile).is_empty() {
            denied.extend([Vertex, Hull, Domain, Geometry, Pixel].map(denial));
        }
        // A runtime from before mesh shaders does not know these two flags.
        if matches!(shader.profile, Amplification | Mesh) {
            denied.extend([Amplification, Mesh].map(denial));
        }
    }
    flags | denied.difference(allowed)
}

fn reads_vertex_buffers(shader: &ModuleInfo) -> bool {
    use SemanticKind::{InstanceId, StartInstanceLocation, StartVertexLocation, VertexId, ViewId};
    let is_generated = |kind| {
        matches!(kind, VertexId | InstanceId | ViewId | StartVertexLocation | StartInstanceLocation)
    };
    let mut inputs = shader.entries.iter().flat_map(|entry| &entry.inputs);
    shader.profile == ShaderStage::Vertex && inputs.any(|input| !is_generated(input.kind))
}
