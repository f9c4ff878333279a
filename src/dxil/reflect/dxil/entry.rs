//! An entry's properties, signatures and instruction counts in Direct3D's terms.

use super::annotations::metadata_names;
use crate::container::generate::system_value;
use crate::container::parts::{MinPrecision, RegisterType, SignatureRow};
use crate::dxil::analysis::Operand;
use crate::dxil::reflect::limits::type_cost;
use crate::dxil::reflect::shader::{Shader, patch};
use crate::info::{
    Behavior, ComponentMask, ComponentType, Entry, SemanticKind, ShaderFlags, ShaderStage,
    SignatureElement, SignatureKind,
};
use crate::ir::Module;
use crate::support::code::name_of;
use crate::support::limits::Budget;
use crate::{Error, ModuleInfo, Result};

/// `D3D_FEATURE_LEVEL_12_0`, which Direct3D reports for all of Shader Model 6.
pub(super) const FEATURE_LEVEL: u32 = 0xC000;

coded_enum! {
    /// What `dx.counters` counts, in its order.
    pub(crate) enum Counter {
        LocalArrayBytes = 0 as "array_local_bytes",
        LocalArrayAccesses = 1 as "array_local_ldst",
        StaticArrayBytes = 2 as "array_static_bytes",
        StaticArrayAccesses = 3 as "array_static_ldst",
        SharedArrayBytes = 4 as "array_tgsm_bytes",
        SharedArrayAccesses = 5 as "array_tgsm_ldst",
        Atomics = 6 as "atomic",
        Barriers = 7 as "barrier",
        Branches = 8 as "branches",
        Fences = 9 as "fence",
        Floats = 10 as "floats",
        Cuts = 11 as "gs_cut",
        Emits = 12 as "gs_emit",
        Instructions = 13 as "insts",
        Ints = 14 as "ints",
        SignatureLoads = 15 as "sig_ld",
        SignatureStores = 16 as "sig_st",
        BiasedSamples = 17 as "tex_bias",
        Comparisons = 18 as "tex_cmp",
        GradientSamples = 19 as "tex_grad",
        Loads = 20 as "tex_load",
        Samples = 21 as "tex_norm",
        Stores = 22 as "tex_store",
        Uints = 23 as "uints",
    }
}

/// All but its resources, buffers and counts.
pub(super) fn shader(info: &ModuleInfo, entry: &Entry, budget: &Budget) -> Result<Shader> {
    // Each row of an element gets a copy of its name.
    for element in SignatureKind::ALL.into_iter().flat_map(|kind| entry.signature(kind)) {
        budget
            .spend(element.indices.len().saturating_mul(type_cost(0) + element.semantic.len()))?;
    }
    let (geometry, hull) = (entry.geometry, entry.hull.as_ref());
    let control_points = hull
        .map(|hull| hull.output_control_points)
        .or(entry.domain.map(|domain| domain.input_control_points));
    let flags = if info.is_library() { entry.flags } else { info.flags };
    Ok(Shader {
        inputs: signature(info, entry, SignatureKind::Input),
        outputs: signature(info, entry, SignatureKind::Output),
        patch_constants: signature(info, entry, SignatureKind::PatchConstant),
        num_threads: entry.num_threads,
        features: flags.features(),
        early_depth_stencil: flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL),
        sample_frequency: entry.stage == ShaderStage::Pixel && entry.runs_per_sample(),
        min_feature_level: FEATURE_LEVEL,
        input_primitive: geometry
            .map(|geometry| geometry.input)
            .or_else(|| patch(hull?.input_control_points)),
        output_topology: geometry.map(|geometry| geometry.topology),
        max_output_vertices: geometry.map_or(0, |geometry| geometry.max_vertices),
        instances: geometry.map_or(0, |geometry| geometry.instances),
        control_points: control_points.unwrap_or(0),
        domain: entry.tessellator_domain(),
        partitioning: hull.map(|hull| hull.partitioning),
        tessellator_output: hull.map(|hull| hull.output),
        ..Shader::new(entry.name.clone(), entry.stage, info.shader_model)
    })
}

/// Unlike ISG1, this keeps the order of declaration, and has every type as one of 32 bits.
fn signature(info: &ModuleInfo, entry: &Entry, kind: SignatureKind) -> Vec<SignatureRow<'static>> {
    let is_read = kind == SignatureKind::Input;
    let mut rows = Vec::with_capacity(entry.signature(kind).len());
    for element in entry.signature(kind) {
        let semantic = match element.kind {
            SemanticKind::Arbitrary => element.semantic.clone(),
            system_value => name_of(system_value).to_ascii_uppercase(),
        };
        let (component_type, min_precision) = register_type(element.component_type);
        // Direct3D calls both of an isoline's factors the detail, which is the second.
        let system_value = system_value(element.kind, entry.tessellator_domain(), 1);
        rows.extend((0..).zip(&element.indices).map(|(row, &index)| SignatureRow {
            semantic: semantic.clone().into(),
            index,
            system_value: system_value.into(),
            component_type: component_type.into(),
            register: element.location.map(|start| start.register.wrapping_add(row)),
            mask: element.register_mask(),
            read_write_mask: read_write_mask(info, element, is_read),
            stream: element.stream,
            min_precision: min_precision.into(),
            padding: 0,
        }));
    }
    rows
}

fn register_type(component: ComponentType) -> (RegisterType, MinPrecision) {
    match component {
        ComponentType::F16 => (RegisterType::F32, MinPrecision::F16),
        ComponentType::I16 => (RegisterType::I32, MinPrecision::I16),
        ComponentType::U16 => (RegisterType::U32, MinPrecision::U16),
        ComponentType::F32 => (RegisterType::F32, MinPrecision::Default),
        ComponentType::I32 => (RegisterType::I32, MinPrecision::Default),
        ComponentType::U32 | ComponentType::Bool => (RegisterType::U32, MinPrecision::Default),
        _ => (RegisterType::Unknown, MinPrecision::Default),
    }
}

/// Before validator 1.5 an element counts as used in full, or not at all.
fn read_write_mask(info: &ModuleInfo, element: &SignatureElement, is_read: bool) -> ComponentMask {
    let used = match (info.validator().has(Behavior::UsageMasks), element.usage.is_empty()) {
        (true, _) => element.usage.shifted(element.start_column()),
        (false, false) => element.register_mask(),
        (false, true) if is_read => ComponentMask::empty(),
        (false, true) => return element.register_mask(),
    };
    if is_read { used } else { used.complement() }
}

pub(super) fn add_counts(shader: &mut Shader, module: &Module, budget: &Budget) -> Result<()> {
    let decode = |list: Operand<'_>| {
        let mut items = list.items("the counters")?;
        while let (Some(name), Some(count)) = (items.next(), items.next()) {
            let counter = name.text("a counter's name")?.parse().ok();
            if let Some(total) = counter.and_then(|counter| total_for(shader, counter)) {
                *total = total.wrapping_add(count.number("a count")?);
            }
        }
        Ok(())
    };
    let list = Operand::named(module, budget, metadata_names::COUNTERS).next();
    list.map_or(Ok(()), decode).map_err(|error: Error| error.within(metadata_names::COUNTERS))
}

fn total_for(shader: &mut Shader, counter: Counter) -> Option<&mut u32> {
    use Counter as C;
    let counts = &mut shader.counts;
    Some(match counter {
        C::Instructions => &mut shader.instructions,
        C::LocalArrayBytes | C::StaticArrayBytes | C::SharedArrayBytes => &mut counts.temp_arrays,
        C::LocalArrayAccesses | C::StaticArrayAccesses | C::SharedArrayAccesses => {
            &mut counts.array
        }
        C::Atomics => &mut counts.interlocked,
        C::Barriers => &mut counts.barrier,
        C::Branches => &mut counts.dynamic_flow,
        C::Floats => &mut counts.float,
        C::Ints => &mut counts.int,
        C::Uints => &mut counts.uint,
        C::Cuts => &mut counts.cut,
        C::Emits => &mut counts.emit,
        C::Samples => &mut counts.texture_normal,
        C::BiasedSamples => &mut counts.texture_bias,
        C::Comparisons => &mut counts.texture_compare,
        C::GradientSamples => &mut counts.texture_gradient,
        C::Loads => &mut counts.texture_load,
        C::Stores => &mut counts.texture_store,
        C::Fences | C::SignatureLoads | C::SignatureStores => return None,
    })
}
