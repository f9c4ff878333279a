//! Comparisons with naga's HLSL through DXC. They need the judges on the PATH.

use dxpack::compile::naga_31::{Compiler, naga};
use dxpack::compile::{Options, Source, compile};
use dxpack::info::Features;
use naga::back::hlsl;

use crate::compile::interface::wgpu_options;
use crate::compile::judges::{computed, drawn};
use crate::compile::peer::{self, Hlsl, Outcome, Parsed};
use crate::compile::{File, all_files, random, wgsl};
use crate::judge;

/// DXC's container for each text that naga wrote.
fn dxc(written: &[Outcome<Hlsl>]) -> Vec<Result<Vec<u8>, String>> {
    let jobs = written.iter().flatten().map(|Hlsl { text, entry, profile, arguments }| {
        (format!("-T {profile} -E {entry} {}", arguments.join(" ")), text)
    });
    let mut compiled = judge::dxc_outputs(&Vec::from_iter(jobs)).into_iter();
    let outcome = |hlsl: &Outcome<Hlsl>| match hlsl {
        Ok(_) => compiled.next().unwrap(),
        Err(error) => Err(error.to_string()),
    };
    written.iter().map(outcome).collect()
}

/// naga has no error for some of what it cannot write.
fn try_hlsl(entry: &Parsed, options: &hlsl::Options) -> Outcome<Hlsl> {
    let written = std::panic::catch_unwind(|| entry.hlsl(options, None).map_err(|e| e.to_string()));
    Ok(written.map_err(|_| "naga panicked")??)
}

fn instructions(container: &[u8]) -> usize {
    let listing = dxpack::disassemble(container).unwrap();
    let is_instruction = |line: &&str| {
        line.strip_prefix("  ")
            .is_some_and(|rest| rest.starts_with(|c: char| c == '%' || c.is_lowercase()))
    };
    listing.lines().filter(is_instruction).count()
}

/// What a root signature and a pipeline depend on.
fn interface(container: &[u8]) -> Vec<String> {
    let info = dxpack::analyze(container).unwrap();
    let entry = info.entry().unwrap();
    let mut lines = Vec::from_iter(info.resources.iter().map(|resource| {
        format!("{:?}", (resource.class, resource.kind, resource.binding, resource.sampler_kind))
    }));
    lines.sort();
    for element in [&entry.inputs, &entry.outputs, &entry.patch_constants].into_iter().flatten() {
        let shape = (element.component_type, element.columns, element.interpolation);
        lines.push(format!("{element} {shape:?} {:?}", element.location));
    }
    lines.push(format!("{:?}", (entry.stage, entry.num_threads, &entry.mesh)));
    lines
}

fn features(container: &[u8]) -> Features {
    crate::common::parse(container).features().unwrap().unwrap_or_default()
}

#[test]
#[ignore = "needs tests/judges"]
fn under_the_options_of_wgpu_the_interface_is_that_of_naga_and_dxc() {
    let (mut containers, mut written) = (Vec::new(), Vec::new());
    // naga's HLSL has no arrays of buffers, and gives each clip distance a register of its own.
    let is_comparable = |file: &File| {
        matches!(file.source(), Source::Wgsl(_))
            && !["buffer_arrays.wgsl", "clipping.wgsl"].contains(&&*file.name())
    };
    for file in all_files().filter(is_comparable) {
        let parsed = Parsed::of(file.source()).unwrap();
        for name in parsed.module.entry_points.iter().map(|entry| &entry.name) {
            let entry = parsed.only(name).unwrap();
            let (options, pipeline) = (wgpu_options(&entry.module), <_>::default());
            let ours =
                Compiler::new(&options, &pipeline).compile(&entry.module, &entry.info).unwrap();
            containers.push((format!("{} {name}", file.name()), ours));
            written.push(try_hlsl(&entry, &options));
        }
    }
    judge::assert_valid(&containers);

    let (mut compared, mut differences) = (0, Vec::new());
    for ((name, ours), theirs) in containers.iter().zip(dxc(&written)) {
        let Ok(theirs) =
            theirs.inspect_err(|error| println!("naga and DXC refuse {name}: {error}"))
        else {
            continue;
        };
        // naga gives every per-primitive location the semantic `primitive`.
        let (got, wanted) = (interface(ours), interface(&theirs));
        if wanted.iter().any(|line| line.starts_with("primitive")) {
            continue;
        }
        compared += 1;
        let extra = features(ours) - features(&theirs);
        if got != wanted || !extra.is_empty() {
            differences.push(format!("{name}: {extra:?}\n{got:?}\n{wanted:?}"));
        }
    }
    assert!(compared > 35 && differences.is_empty(), "{compared}\n{}", differences.join("\n"));
}

#[test]
#[ignore = "needs tests/judges"]
fn random_programs_compute_the_same_on_both_paths() {
    let count = std::env::var("DXPACK_PROGRAMS").map_or(40, |count| count.parse().unwrap());
    let texts = Vec::from_iter((0..count).map(random::program));
    let write = |text: &String| Parsed::of(Source::Wgsl(text))?.hlsl(&peer::options(0), None);
    let compiled = dxc(&Vec::from_iter(texts.iter().map(write)));
    let (mut compared, mut differing) = (0, Vec::new());
    for ((seed, text), theirs) in texts.iter().enumerate().zip(compiled) {
        // naga refuses the few that divide by a vector with a constant zero, and dxrun's
        // translator fails on a few of DXC's shaders.
        let Ok(wanted) = theirs.and_then(|theirs| computed(&theirs)) else { continue };
        compared += 1;
        if computed(&wgsl(text)) != Ok(wanted) {
            std::fs::write(format!("{}/random_{seed}.wgsl", env!("CARGO_TARGET_TMPDIR")), text)
                .unwrap();
            differing.push(seed);
        }
    }
    println!("{compared} of {count} programs compared");
    assert!(
        differing.is_empty() && compared * 10 >= count * 9,
        "seeds {differing:?} of {compared}"
    );
}

/// dxrun binds no arrays of samplers, so the one sampler comes from `s2` and not from the heap.
fn without_sampler_heap(mut hlsl: Hlsl) -> Hlsl {
    let direct = |line: &str| match line.strip_prefix("static const SamplerState ") {
        Some(rest) => format!("SamplerState {} : register(s2);\n", rest.split(' ').next().unwrap()),
        None if line.contains("SamplerHeap[2048]") => String::new(),
        None => format!("{line}\n"),
    };
    hlsl.text = hlsl.text.lines().map(direct).collect();
    hlsl
}

#[test]
#[ignore = "needs tests/judges"]
fn both_paths_draw_the_same_pixels() {
    for file in [File::read("samples/wgsl/textured.wgsl"), crate::compile::shader("drawing.wgsl")] {
        let parsed = Parsed::of(file.source()).unwrap();
        let options = hlsl::Options { special_constants_binding: None, ..peer::options(0) };
        for name in parsed.module.entry_points[1..].iter().map(|entry| &entry.name) {
            let fragment = hlsl::FragmentEntryPoint::new(&parsed.module, name);
            let [vertex, pixel] = ["vertex", name].map(|entry| {
                let hlsl = parsed.only(entry).unwrap().hlsl(&options, fragment.as_ref()).unwrap();
                dxc(&[Ok(without_sampler_heap(hlsl))]).remove(0).unwrap()
            });
            let from_zero = Options::new().with_entry("vertex").with_zero_starts();
            let our_vertex = compile(file.source(), &from_zero).unwrap();
            let (wanted, got) = (drawn(&vertex, &pixel), drawn(&our_vertex, &file.entry(name)));
            assert!(wanted.iter().any(|&channel| channel != wanted[0]), "{name} draws nothing");
            for (at, (got, wanted)) in got.iter().zip(wanted).enumerate() {
                assert!((got - wanted).abs() < 1e-5, "{name}: channel {at} is {got}, not {wanted}");
            }
        }
    }
}

/// Prints a line for each entry of the sources in the folder that `DXPACK_SOURCES` names.
#[test]
#[ignore = "needs tests/judges"]
fn every_entry_that_naga_and_dxc_compile_compiles_and_is_valid() {
    let folder = std::env::var("DXPACK_SOURCES").unwrap_or("tests/compile/results".into());
    let (mut entries, mut written) = (Vec::new(), Vec::new());
    for file in File::all_in(&folder) {
        let Ok(parsed) = Parsed::of(file.source()) else { continue };
        for name in parsed.module.entry_points.iter().map(|entry| &entry.name) {
            let Ok(entry) = parsed.only(name) else { continue };
            let ours = compile(file.source(), &Options::new().with_entry(name));
            let model =
                ours.as_ref().map_or(8, |ours| dxpack::analyze(ours).unwrap().shader_model.minor());
            entries.push((format!("{} {name}", file.name()), ours));
            written.push(try_hlsl(&entry, &peer::options(model)));
        }
    }
    let compiled =
        entries.iter().filter_map(|(name, ours)| Some((name.clone(), ours.clone().ok()?)));
    judge::assert_valid(&Vec::from_iter(compiled));

    let (mut ratios, mut failures) = (Vec::new(), Vec::new());
    for ((name, ours), theirs) in entries.into_iter().zip(dxc(&written)) {
        let ours = ours.map(|ours| instructions(&ours)).map_err(|error| error.to_string());
        let theirs = theirs.ok().map(|theirs| instructions(&theirs));
        let line = format!("{name}: ours {ours:?}, DXC's {theirs:?}");
        println!("{line}");
        match (ours, theirs) {
            (Ok(ours), Some(theirs)) => ratios.push((ours as f64 / theirs as f64).ln()),
            (Err(_), Some(_)) => failures.push(line),
            (_, None) => {}
        }
    }
    let mean = (ratios.iter().sum::<f64>() / ratios.len() as f64).exp();
    println!("{} entries on both paths, with {mean:.3} times DXC's instructions", ratios.len());
    assert!(failures.is_empty() && mean <= 1.15, "{}", failures.join("\n"));
}
