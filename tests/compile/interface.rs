//! What the host sees of a compiled shader: its model, bindings, signatures and reflection.

use dxpack::compile::naga_31::{Compiler, naga};
use dxpack::compile::{Options, Source, compile};
use dxpack::info::{Binding, ShaderModel, ValidatorVersion};
use dxpack::root_signature::{RootSignature, Version};
use dxpack::{PartName, analyze, verify_pipeline};
use naga::back::hlsl;

use crate::common::{assert_refused, assert_says, parse};
use crate::compile::peer::{self, Parsed};
use crate::compile::{File, shader, wgsl};

/// Options with everything that wgpu sets: each binding in space 0, one after another.
pub fn wgpu_options(module: &naga::Module) -> hlsl::Options {
    let at = |space, register| hlsl::BindTarget { space, register, ..<_>::default() };
    let mut options = hlsl::Options {
        fake_missing_bindings: false,
        force_loop_bounding: true,
        task_dispatch_limits: Some(naga::back::TaskDispatchLimits {
            max_mesh_workgroups_per_dim: 256,
            max_mesh_workgroups_total: 1024,
        }),
        ..peer::options(6)
    };
    for (index, (_, global)) in (0..).zip(module.global_variables.iter()) {
        let Some(binding) = global.binding else { continue };
        let mut target = hlsl::BindTarget { restrict_indexing: true, ..at(0, index * 10) };
        if let naga::TypeInner::BindingArray { .. } = module.types[global.ty].inner {
            target.binding_array_size = Some(10);
        } else if let naga::AddressSpace::Storage { .. } = global.space {
            target.dynamic_storage_buffer_offsets_index = Some(index % 2);
            let offsets = hlsl::OffsetsBindTarget { space: 2, register: binding.group, size: 2 };
            options.dynamic_storage_buffer_offsets_targets.insert(binding.group, offsets);
        }
        options.binding_map.insert(binding, target);
        let planes = [1, 2, 3].map(|plane| at(0, index * 10 + plane));
        let external = hlsl::ExternalTextureBindTarget { planes, params: target };
        options.external_texture_binding_map.insert(binding, external);
        let group = hlsl::SamplerIndexBufferKey { group: binding.group };
        options.sampler_buffer_binding_map.insert(group, at(3, binding.group));
    }
    options
}

pub fn bindings(container: &[u8]) -> Vec<String> {
    let places = analyze(container).unwrap().resources.into_iter().map(|resource| {
        resource.to_string().split_once(" at ").unwrap().1.replace(", space ", "/")
    });
    let mut places = Vec::from_iter(places);
    places.sort();
    places
}

#[test]
fn group_and_binding_become_space_and_register() {
    let sampling = bindings(&File::read("samples/wgsl/textured.wgsl").entry("fragment"));
    assert_eq!(sampling, ["s2/0", "t1/0"]);
    let storing = bindings(&shader("textures.wgsl").entry("storing"));
    assert!(["t2/2", "u0/2", "u1/2"].iter().all(|place| storing.iter().any(|own| own == place)));
    let arrays = bindings(&shader("binding_arrays.wgsl").entry("main"));
    assert_eq!(arrays, ["b0/0", "s0..s2/3", "s0/4", "t0../2", "t0..t4/1", "u0..u1/5"]);
    let video = bindings(&shader("external.wgsl").entry("main"));
    assert_eq!(video, ["b0/0", "s1/0", "t0/0", "t0/256", "t0/512"]);
    assert_eq!(bindings(&shader("stages.wgsl").entry("vertex")), ["b0/255", "b1/255"]);
}

#[test]
fn a_binding_can_be_moved() {
    let options = Options::new().with_binding(0, 1, Binding::single(4, 9));
    let container = compile(File::read("samples/wgsl/histogram.wgsl").source(), &options);
    assert_eq!(bindings(&container.unwrap()), ["t0/0", "u9/4"]);
}

#[test]
fn the_model_is_the_lowest_that_the_entry_needs() {
    let cases = [
        ("stages.wgsl", "whole", 0),
        ("subgroups.wgsl", "main", 0),
        ("widths.wgsl", "wide", 0),
        ("stages.wgsl", "multiview", 1),
        ("stages.wgsl", "barycentric", 1),
        ("widths.wgsl", "narrow", 2),
        ("ray_query.wgsl", "main", 5),
        ("mesh.wgsl", "task", 5),
        ("mesh.wgsl", "fragment", 0),
        ("widths.wgsl", "wide_atomics", 6),
    ];
    for (file, entry, minor) in cases {
        let file = shader(file);
        assert_eq!(analyze(&file.entry(entry)).unwrap().shader_model.minor(), minor, "{entry}");
        if minor > 0 {
            let lower =
                Options::new().with_entry(entry).with_shader_model(ShaderModel::new(6, minor - 1));
            assert_refused(
                compile(file.source(), &lower),
                &format!("needs shader model 6.{minor}"),
            );
        }
    }
}

#[track_caller]
fn assert_links(stages: [&[u8]; 2]) {
    let report = verify_pipeline(&stages.map(parse));
    assert!(report.passed(), "{report:?}");
}

#[test]
fn stages_that_were_compiled_apart_link() {
    let drawing = shader("drawing.wgsl");
    for fragment in ["interpolated", "derivatives", "discarding", "sampling"] {
        assert_links([&drawing.entry("vertex"), &drawing.entry(fragment)]);
    }
    let stages = shader("stages.wgsl");
    assert_links([&stages.entry("vertex"), &stages.entry("whole")]);
    assert_links([&stages.entry("vertex"), &stages.entry("dual_source")]);
    assert_links([&shader("lit.vert").entry("main"), &shader("lit.frag").entry("main")]);
    let mesh = shader("mesh.wgsl");
    assert_links([&mesh.entry("triangle_mesh"), &mesh.entry("fragment")]);
}

#[test]
fn under_the_options_of_naga_a_vertex_shader_is_fitted_to_its_fragment_shader() {
    let Parsed { module, info } = Parsed::of(shader("drawing.wgsl").source()).unwrap();
    let options = wgpu_options(&module);
    let stage = |stage, name: &str, fragment| {
        let pipeline =
            hlsl::PipelineOptions { entry_point: Some((stage, name.into())), ..<_>::default() };
        let compiler = Compiler::new(&options, &pipeline).with_fragment_entry(&module, fragment);
        compiler.compile(&module, &info).unwrap()
    };
    for name in ["interpolated", "derivatives", "sampling"] {
        let vertex = stage(naga::ShaderStage::Vertex, "vertex", name);
        assert_eq!(bindings(&vertex).contains(&"b1/255".into()), name == "interpolated");
        assert_links([&vertex, &stage(naga::ShaderStage::Fragment, name, name)]);
    }
    let sampling = stage(naga::ShaderStage::Fragment, "sampling", "sampling");
    assert_eq!(bindings(&sampling), ["s0..s2047/0", "t0/3", "t10/0"]);
}

#[test]
fn a_binding_that_the_options_of_naga_lack_is_named() {
    let Parsed { module, info } =
        Parsed::of(File::read("samples/wgsl/histogram.wgsl").source()).unwrap();
    let options = hlsl::Options { fake_missing_bindings: false, ..<_>::default() };
    let compiled = Compiler::new(&options, &<_>::default()).compile(&module, &info);
    assert_refused(compiled, "`binding_map` has no place for group 0, binding 0");
}

#[test]
fn reflection_has_the_names_of_the_source() {
    let container = File::read("tests/compile/results/uniform_layout.wgsl").entry("main");
    let reflection = dxpack::reflect::reflect(&container).unwrap().to_string();
    ["src", "dst", "scene", "Light", "cone"].iter().for_each(|name| assert_says(&reflection, name));
}

#[test]
fn overrides_are_set_by_name_or_by_id() {
    let text = "@id(7) override width: u32; override is_tall = false;
                @compute @workgroup_size(width, 1 + u32(is_tall)) fn main() {}";
    let threads = |options: Options| {
        let container = compile(Source::Wgsl(text), &options)?;
        dxpack::Result::Ok(analyze(&container)?.entries[0].num_threads.unwrap())
    };
    assert_eq!(threads(Options::new().with_constant("7", 3.0)), Ok([3, 1, 1]));
    let both = Options::new().with_constant("width", 5.0).with_constant("is_tall", 1.0);
    assert_eq!(threads(both), Ok([5, 2, 1]));
    assert_refused(threads(Options::new()), "the override constant \"width\" has no value");
    assert_refused(
        threads(Options::new().with_constant("depth", 1.0)),
        "it has \"width\", \"is_tall\"",
    );
}

#[test]
fn a_root_signature_is_embedded_if_it_binds_everything() {
    let with = |text| {
        let signature = RootSignature::from_text(text, Version::default()).unwrap();
        compile(shader("collatz.comp").source(), &Options::new().with_root_signature(signature))
    };
    assert!(parse(&with("UAV(u0)").unwrap()).part(PartName::RTS0).is_some());
    assert_refused(with("UAV(u1)"), "u0");
}

#[test]
fn the_validator_version_can_be_chosen() {
    let options = Options::new().with_validator(ValidatorVersion::new(1, 6));
    let container = compile(shader("collatz.comp").source(), &options).unwrap();
    assert_eq!(analyze(&container).unwrap().validator(), ValidatorVersion::new(1, 6));
}

#[test]
fn a_byte_order_mark_and_line_endings_do_not_change_the_result() {
    let text = String::from_utf8(File::read("samples/wgsl/histogram.wgsl").bytes).unwrap();
    assert!(wgsl(&format!("\u{FEFF}{}", text.replace('\n', "\r\n"))) == wgsl(&text));
}
