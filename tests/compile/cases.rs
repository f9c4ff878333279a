//! The shaders of `cases/`, each of which stands for a rule of GLSL and SPIR-V.
//!
//! `NAME.spv` is glslang's SPIR-V for `NAME`, and must do the same. The first lines say what:
//!
//! | Line | Expects |
//! |---|---|
//! | `listing: TEXT` | The listing has this text |
//! | `words: …`, `floats: …` | `u1` starts with these, when `t0` and `b2` count from 0 |
//! | `changes: INDEX=VALUE …` | `u0`, which counted from 0, has these integers |

use dxpack::compile::{Options, Program, compile};
use dxpack::info::{Binding, ShaderModel, ShaderStage};
use dxpack::{analyze, disassemble};

use crate::common::assert_says;
use crate::compile::File;

fn case(name: &str) -> File {
    File::read(format!("tests/compile/cases/{name}"))
}

fn compiled(file: &File) -> Vec<u8> {
    let (name, mut options) = (file.name(), Options::new());
    for [own, other] in [[".tesc", ".tese"], [".tese", ".tesc"]] {
        if name.contains(own) {
            let pair = case(&name.replace(own, other));
            options = options.with_pair(&Program::parse(pair.source()).unwrap());
        }
    }
    compile(file.source(), &options).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// What follows each `// KEY:` in a case, or in the source of one that is SPIR-V.
fn expectations(file: &File, key: &str) -> Vec<String> {
    let text = String::from_utf8(case(file.name().trim_end_matches(".spv")).bytes).unwrap();
    let prefix = format!("// {key}: ");
    text.lines().filter_map(|line| line.strip_prefix(&prefix)).map(String::from).collect()
}

#[test]
fn each_case_verifies_and_has_its_listing() {
    for file in File::all_in("tests/compile/cases") {
        let container = compiled(&file);
        assert!(dxpack::verify(&container).passed(), "{}", file.name());
        let listing = disassemble(&container).unwrap();
        for piece in expectations(&file, "listing") {
            assert!(listing.contains(&piece), "{} lacks {piece}:\n{listing}", file.name());
        }
    }
}

#[test]
fn a_ray_shader_is_a_library_that_states_its_sizes() {
    let cases = [
        ("trace.rgen", ShaderStage::RayGeneration, 3, [0, 0]),
        ("shade.rchit", ShaderStage::ClosestHit, 5, [20, 8]),
        ("sky.rmiss", ShaderStage::Miss, 3, [20, 0]),
        ("halve.rcall", ShaderStage::Callable, 3, [4, 0]),
    ];
    for (name, stage, minor, sizes) in cases {
        for file in [name, &format!("{name}.spv")].map(case) {
            let library = analyze(&compiled(&file)).unwrap();
            let entry = &library.entries[0];
            assert!(library.is_library());
            assert_eq!((entry.stage, library.shader_model), (stage, ShaderModel::new(6, minor)));
            assert_eq!([entry.payload_bytes, entry.attribute_bytes], sizes, "{}", file.name());
        }
    }
}

#[test]
fn a_shader_record_is_a_constant_buffer_that_can_be_moved() {
    let (file, moved) = (case("trace.rgen"), Binding::single(1, 4));
    for (options, place) in [
        (Options::new(), Binding::single(255, 2)),
        (Options::new().with_shader_record(moved), moved),
    ] {
        let library = analyze(&compile(file.source(), &options).unwrap()).unwrap();
        assert!(library.resources.iter().any(|it| (it.binding, it.size_bytes) == (place, 16)));
    }
}

#[test]
fn a_tessellation_stage_asks_for_its_pair() {
    for name in ["patch.tesc", "patch.tese.spv"] {
        assert_says(compile(case(name).source(), &Options::new()).unwrap_err(), "with_pair");
    }
}

mod judges {
    use super::{File, case, compiled, expectations};
    use crate::judge::{self, Run};

    #[test]
    #[ignore = "needs the judges"]
    fn each_case_is_valid_and_leaves_its_numbers() {
        let words = Vec::from_iter(0..256);
        let floats = Vec::from_iter((0..=u8::MAX).map(|number| f32::from(number).to_bits()));
        let mut containers = Vec::new();
        for file in File::all_in("tests/compile/cases") {
            let (name, container) = (file.name(), compiled(&file));
            let results = |input: &[u32]| {
                let run = Run::new().words("t0", input).words("b2", input).words("u1", &[0; 256]);
                run.dispatch(&container, [1, 1, 1]).unwrap()
            };
            for line in expectations(&file, "words") {
                let wanted = Vec::from_iter(line.split(' ').map(|it| it.parse::<u32>().unwrap()));
                assert_eq!(results(&words).words("u1")[..wanted.len()], wanted, "{name}");
            }
            for line in expectations(&file, "floats") {
                let wanted = Vec::from_iter(line.split(' ').map(|it| it.parse::<f32>().unwrap()));
                assert_eq!(results(&floats).floats("u1")[..wanted.len()], wanted, "{name}");
            }
            for line in expectations(&file, "changes") {
                let written = Run::new().words("u0", &words).dispatch(&container, [1, 1, 1]);
                let written = written.unwrap().words("u0");
                for (at, wanted) in line.split(' ').map(|it| it.split_once('=').unwrap()) {
                    let got = written[at.parse::<usize>().unwrap()].cast_signed();
                    assert_eq!(got.to_string(), wanted, "{name}: item {at}");
                }
            }
            containers.push((name, container));
        }
        judge::assert_valid(&containers);
    }

    #[test]
    #[ignore = "needs the judges"]
    fn staged_mesh_outputs_are_drawn() {
        for name in ["staged.mesh", "staged.mesh.spv"] {
            let [mesh, pixel] = [name, "staged.frag"].map(|name| compiled(&case(name)));
            let run = Run::new().texture("o0", 2, &[[0.0; 4]; 2]);
            let pixels = run.draw_mesh(None, &mesh, &pixel).unwrap().floats("o0");
            let rounded = Vec::from_iter(pixels.into_iter().map(f32::round));
            assert_eq!(rounded, [1., 6., 3., 4., 0., 0., 0., 0.], "{name}");
        }
    }
}
