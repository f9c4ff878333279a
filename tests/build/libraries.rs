//! Libraries: RDAT from the code, and from a typed description.

use dxpack::info::*;
use dxpack::root_signature::RootSignature;
use dxpack::{Container, ContainerBuilder, PartName};

use crate::build::assert_refused;
use crate::build::golden::Golden;
use crate::build::typed::assert_describes;

#[test]
fn every_table_is_derived_as_dxc_does() {
    for golden in Golden::starting_with("lib_") {
        // DXC took the subobjects out of the bitcode.
        let info = dxpack::analyze(&golden.bytes).unwrap();
        let builder = ContainerBuilder::from_bitcode(&golden.bitcode).unwrap();
        let subobjects = info.subobjects.iter().cloned();
        golden.assert_built_by(subobjects.fold(builder, ContainerBuilder::subobject));

        let stored = ModuleInfo::from_json(&info.to_json().unwrap()).unwrap();
        golden.assert_built_by(ContainerBuilder::new(&stored, &golden.bitcode));
    }
}

#[test]
fn vers_is_written_only_when_given() {
    let golden = Golden::named("lib_empty");
    assert!(golden.container().part(PartName::VERS).is_some());
    let built = dxpack::build(&golden.bitcode).unwrap();
    assert_eq!(Container::parse(&built).unwrap().part(PartName::VERS), None);
}

fn subobjects() -> Vec<Subobject> {
    use SubobjectKind as Kind;
    let signature = |text: &str| text.parse::<RootSignature>().unwrap();
    let association = |subobject: &str, exports: &[&str]| Kind::Association {
        subobject: subobject.into(),
        exports: exports.iter().map(|&export| export.into()).collect(),
    };
    let hit_group = |kind, any_hit: &str, intersection: &str| Kind::HitGroup {
        kind,
        any_hit: any_hit.into(),
        closest_hit: "on_hit".into(),
        intersection: intersection.into(),
    };
    let global = signature("DescriptorTable(UAV(u0)), SRV(t0), StaticSampler(s0)");
    let local = signature("RootConstants(num32BitConstants=3, b1)");
    let config = StateObjectFlags::ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS;
    vec![
        Subobject::new("config", Kind::StateObjectConfig(config)),
        Subobject::global_root_signature("global_layout", &global).unwrap(),
        Subobject::local_root_signature("local_layout", &local).unwrap(),
        Subobject::new("bind_local", association("local_layout", &["solid", "fuzzy", "on_miss"])),
        Subobject::new("bind_default", association("global_layout", &[])),
        Subobject::new(
            "sizes",
            Kind::ShaderConfig { max_payload_bytes: 16, max_attribute_bytes: 8 },
        ),
        Subobject::new("depth", Kind::PipelineConfig { max_recursion_depth: 2 }),
        Subobject::new("solid", hit_group(HitGroupKind::Triangles, "", "")),
        Subobject::new("fuzzy", hit_group(HitGroupKind::Procedural, "on_any", "on_box")),
    ]
}

fn ray_shaders() -> ModuleInfo {
    let hit = |name, stage| Entry::new(name, stage).with_payload(16).with_attributes(8);
    ModuleInfo::library(ShaderModel::new(6, 3))
        .with_entry(hit("\x01?on_hit@@YAXULoad@@UAttr@@@Z", ShaderStage::ClosestHit))
        .with_entry(hit("\x01?on_any@@YAXULoad@@UAttr@@@Z", ShaderStage::AnyHit))
        .with_entry(Entry::new("\x01?on_box@@YAXXZ", ShaderStage::Intersection))
        .with_entry(Entry::new("\x01?on_miss@@YAXULoad@@@Z", ShaderStage::Miss).with_payload(16))
}

#[test]
fn typed_subobjects_give_dxc_s_bytes_and_read_back() {
    let golden = Golden::named("lib_subobjects");
    let info = subobjects().into_iter().fold(ray_shaders(), ModuleInfo::with_subobject);
    golden.assert_built_by(ContainerBuilder::new(&info, &golden.bitcode));
    assert_eq!(golden.container().runtime_data().unwrap().unwrap().subobjects, subobjects());

    let too_old = info.with_validator(ValidatorVersion::new(1, 3));
    assert_refused(too_old.check(), &["a subobject needs validator 1.4"]);
}

#[test]
fn typed_nodes_give_dxc_s_bytes() {
    use NodeIoFlags as Io;
    let step = |flags| NodeIo::new(flags, 4, 4);
    let thread = |name: &str, input| {
        let mut node = Node::new(NodeLaunch::Thread);
        node.id = Some(NodeId::new(name, 0));
        node.inputs.push(step(Io::INPUT | Io::THREAD | input));
        node
    };
    let (mut walk, mut next) = (thread("walk", Io::empty()), step(Io::OUTPUT | Io::READ_WRITE));
    (next.max_records, next.target) = (1, walk.id.clone());
    (walk.max_recursion_depth, walk.local_root_arguments_index) = (12, Some(0));
    walk.outputs.push(next);
    let mut watch = thread("watch", Io::empty());
    watch.shares_input_of = Some(NodeId::new("owner", 2));
    watch.local_root_arguments_index = Some(5);

    let sink = Resource::uav(ResourceKind::TypedBuffer).named("sink");
    let mut info = ModuleInfo::library(ShaderModel::new(6, 8))
        .with_resource(sink.at(Binding::single(u32::MAX, u32::MAX)))
        .with_entry(Entry::node("walk", [1; 3], walk))
        .with_entry(Entry::node("watch", [1; 3], watch))
        .with_entry(Entry::node("scratch", [1; 3], thread("scratch", Io::READ_WRITE)));
    info.functions = info.entries.iter().map(LibraryFunction::for_entry).collect();
    info.functions[1].resources.push(0);
    assert_describes("lib_node_thread", info);
}

#[test]
fn the_analysis_shows_exports_hit_groups_and_nodes() {
    let text = |name| dxpack::analyze(&Golden::named(name).bytes).unwrap().to_string();
    assert!(text("lib_subobjects").contains("hit group: Triangles, closest hit on_hit"));
    assert!(text("lib_unresolved_externals").contains("noise"));
    assert!(text("lib_node_thread").contains("owner[2]"));
}

#[test]
fn dangling_and_repeated_names_are_refused() {
    let mut function = LibraryFunction::new("f");
    function.resources.push(3);
    assert_refused(ray_shaders().with_function(function).check(), &["\"f\" uses resource 3"]);
    let twice = ray_shaders().with_entry(ray_shaders().entries.remove(2));
    assert_refused(twice.check(), &["on_box", "used twice"]);
}
