//! Generates valid descriptions for property tests, in the form that an analysis gives them.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::support::code::Coded;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(0x5053_5630);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn variant<E: Coded + std::fmt::Debug>() -> impl Strategy<Value = E> {
    select(E::VARIANTS)
}

fn name() -> impl Strategy<Value = String> {
    "[a-zé\"\\\\ ]{1,9}"
}

prop_compose! {
    fn resource()(
        kind in variant::<ResourceKind>(),
        (is_uav, flags, is_unbounded) in any::<(bool, u32, bool)>(),
        (component_type, components) in (variant(), 1..=4_u32),
        (register, count, size) in (0..u32::MAX / 2, 1..1000_u32, 1..4096_u32),
        (name, sampler_kind, feedback_kind) in (name(), variant(), variant()),
    ) -> Resource {
        let flags = ResourceFlags::from_bits_truncate(flags) - ResourceFlags::ATOMIC64;
        let mut resource = match kind {
            ResourceKind::ConstantBuffer => Resource::constant_buffer(size),
            ResourceKind::Sampler => Resource::sampler(sampler_kind),
            _ if is_uav => Resource::uav(kind).with_flags(flags - ResourceFlags::REORDER_COHERENT),
            _ => Resource::srv(kind),
        };
        match kind {
            ResourceKind::StructuredBuffer => resource.size_bytes = size,
            _ if kind.is_typed() => resource = resource.with_element(component_type, components),
            _ if kind.is_feedback() => resource.feedback_kind = feedback_kind,
            _ => {}
        }
        let count = if is_unbounded { u32::MAX } else { count };
        resource.named(name).at(Binding::array(0, register, count))
    }
}

prop_compose! {
    fn element()(
        (name, index) in ("[A-Za-c]{1,3}", 0..100_u32),
        (component_type, interpolation) in (variant(), variant()),
        (rows, columns, stream) in (1..=3_u8, 1..=4_u32, 0..4_u32),
        masks in any::<[u8; 2]>(),
    ) -> SignatureElement {
        let [usage, dynamically_indexed] =
            masks.map(|bits| ComponentMask::from_bits_retain(bits) & ComponentMask::first(columns));
        let element = SignatureElement::new(&format!("{name}{index}"), component_type, columns);
        SignatureElement { usage, dynamically_indexed, stream, interpolation, ..element.with_rows(rows) }
    }
}

prop_compose! {
    fn node_io()(flags: u32, sizes in [1..99_u32, 0..9, 0..9, 0..9], target in option::of(name())) -> NodeIo {
        let [bytes, alignment, max_records, array_size] = sizes;
        let io = NodeIo::new(NodeIoFlags::from_bits_truncate(flags), bytes, alignment);
        NodeIo { max_records, array_size, target: target.map(|name| NodeId::new(name, bytes)), ..io }
    }
}

/// An entry with the properties of its stage, and no signatures yet.
fn bare_entry() -> impl Strategy<Value = Entry> {
    let threads = || [1..=8_u32, 1..=4, 1..=4];
    let wave_size =
        option::of(select(vec![WaveSize::exactly(32), WaveSize::range(8, 64, Some(16))]));
    let node = (variant(), vec(node_io(), 0..2), vec(node_io(), 0..3), option::of(threads()));
    prop_oneof![
        Just(Entry::vertex("")),
        Just(Entry::pixel("")),
        (variant(), 0..=1024_u32, 1..=32_u32).prop_map(|(input, vertices, instances)| {
            let geometry = Geometry::new(input, Topology::PointList, vertices);
            Entry::geometry("", Geometry { instances, streams: [true; 4], ..geometry })
        }),
        (variant(), variant(), variant(), 1..=32_u32).prop_map(
            |(domain, rounding, output, points)| {
                Entry::hull("", Hull::new("patch", domain, rounding, output, points))
            }
        ),
        (variant(), 1..=32_u32)
            .prop_map(|(shape, points)| Entry::domain("", Domain::new(shape, points))),
        (threads(), wave_size)
            .prop_map(|(threads, wave_size)| Entry { wave_size, ..Entry::compute("", threads) }),
        (threads(), variant(), 0..=256_u32, 0..=256_u32).prop_map(
            |(threads, topology, vertices, primitives)| {
                Entry::mesh("", threads, Mesh::new(topology, vertices, primitives))
            }
        ),
        (threads(), 0..16_384_u32)
            .prop_map(|(threads, size)| Entry::amplification("", threads).with_payload(size)),
        (0..99_u32, 0..32_u32).prop_map(|(payload, attributes)| {
            Entry::new("", ShaderStage::AnyHit).with_payload(payload).with_attributes(attributes)
        }),
        (threads(), node).prop_map(|(threads, (launch, inputs, outputs, dispatch_grid))| {
            Entry::node("", threads, Node { inputs, outputs, dispatch_grid, ..Node::new(launch) })
        }),
    ]
}

fn entry() -> impl Strategy<Value = Entry> {
    let signatures = [vec(element(), 0..6), vec(element(), 0..6), vec(element(), 0..6)];
    (bare_entry(), name(), signatures).prop_map(|(mut entry, name, signatures)| {
        for (kind, mut elements) in SignatureKind::ALL.into_iter().zip(signatures) {
            let point = entry.point(kind);
            if point.interpret(SemanticKind::Arbitrary).is_none() {
                elements.clear();
            }
            if entry.geometry.is_none() || kind != SignatureKind::Output {
                elements.iter_mut().for_each(|element| element.stream = 0);
            }
            if point.interpret(SemanticKind::Position) == Some(Interpretation::SystemValue) {
                elements.push(SignatureElement::new("SV_Position", ComponentType::F32, 4));
            }
            *entry.signature_mut(kind) = elements;
        }
        Entry { name, ..entry }
    })
}

/// Some of the dependencies that the entry could have.
fn dependencies(entry: &Entry, reads_view_id: bool, kept: u128) -> Option<Dependencies> {
    let mut all = Dependencies::conservative(entry, reads_view_id);
    for table in all.streams.iter_mut().chain([&mut all.patch_constants]) {
        for (turn, set) in (0..).zip(table.inputs.iter_mut().chain([&mut table.view_id])) {
            *set = ScalarSet::from_bits(set.bits() & kept.rotate_left(turn));
        }
        *table = std::mem::take(table).trimmed();
    }
    let mut elements = SignatureKind::ALL.into_iter().flat_map(|kind| entry.signature(kind));
    elements.next().map(|_| all)
}

prop_compose! {
    fn candidate()(
        entries in prop_oneof![3 => vec(entry(), 1), 1 => vec(entry(), 0..4)],
        resources in vec(resource(), 0..6),
        (minor, newer_by) in (0..=9_u32, 0..=4_u32),
        (flags, kept) in any::<(u32, u128)>(),
    ) -> ModuleInfo {
        let needed = entries.iter().map(Entry::first_shader_model);
        let model = needed.fold(ShaderModel::new(6, minor), ShaderModel::max);
        let validator = ValidatorVersion::new(1, (model.minor() + newer_by).min(10));
        let mut info = match &entries[..] {
            [only] if only.stage.profile_prefix().is_some() => ModuleInfo::new(model, only.clone()),
            _ => ModuleInfo { entries, ..ModuleInfo::library(model) },
        }
        .with_validator(validator);
        // The low bits are the flags of shader model 6.0, and ViewID.
        info.flags = ShaderFlags::from_bits_retain((flags % (1 << 22)).into());
        for (space, mut resource) in (0..).zip(resources) {
            resource.binding.space = space;
            info.resources.push(resource);
        }
        info.resources.sort_by_key(|resource| resource.class);
        info.pack_signatures().unwrap();
        let has_dependencies = !info.is_library() && validator.has(Behavior::PsvSignatures);
        for entry in &mut info.entries {
            if has_dependencies {
                entry.dependencies = dependencies(entry, info.flags.contains(ShaderFlags::VIEW_ID), kept);
            }
            for kind in SignatureKind::ALL.into_iter().filter(|_| !validator.has(Behavior::UsageMasks)) {
                entry.signature_mut(kind).iter_mut().for_each(|element| element.usage = ComponentMask::empty());
            }
        }
        info
    }
}

pub(crate) fn module_info() -> impl Strategy<Value = ModuleInfo> {
    candidate().prop_filter("invalid", |info| info.check().is_ok())
}
