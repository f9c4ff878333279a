//! Optimised shaders stay valid, and compute the same values.

use dxpack::builder::ModuleBuilder;
use dxpack::info::{Entry, ShaderModel};
use dxpack::ir::Module;
use dxpack::{ContainerBuilder, ErrorKind, ModuleInfo};

use crate::common::{assert_says, bitcode, data};
use crate::run::judges::random::program::THREADS;
use crate::run::judges::random::{Writer, generate, high, interpret, low};

fn instruction_count(bitcode: &[u8]) -> usize {
    let text = Module::parse(bitcode).unwrap().to_text().unwrap();
    text.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   ")).count()
}

/// Optimises each shader that `judge` accepts, and has it judge the result.
fn check(containers: Vec<(String, Vec<u8>)>, judge: fn(&[u8]) -> Result<(), String>) {
    let (mut count, mut before, mut after, mut failures) = (0, 0, 0, Vec::new());
    for (name, container) in containers {
        let original = bitcode(&container);
        let verdict = dxpack::optimize(&original, None).map_err(|error| error.to_string());
        let verdict = verdict.and_then(|optimized| {
            before += instruction_count(&original);
            after += instruction_count(&optimized);
            let packed =
                ContainerBuilder::from_bitcode(&optimized).and_then(|builder| builder.finish());
            judge(&packed.map_err(|error| error.to_string())?)
        });
        match verdict {
            Ok(()) => count += 1,
            Err(fault) if judge(&container).is_ok() => failures.push(format!("{name}: {fault}")),
            Err(_) => {}
        }
    }
    println!("{count} shaders are valid, with {after} instructions for {before}");
    assert!(failures.is_empty(), "{}\n{} failed", failures.join("\n"), failures.len());
    assert!(count > 0 && after <= before);
}

#[test]
fn the_goldens_stay_valid() {
    let mut newest = crate::passes::containers(data("dxc"));
    newest.retain(|(name, _)| name.contains("v1_9"));
    check(newest, |container| {
        let validation = dxpack::validate(container).and_then(|result| result.into_result());
        validation.map(drop).map_err(|error| error.to_string())
    });
}

/// The expected words come from interpreting the program's syntax tree. Set `DXPACK_PROGRAMS` to
/// try more seeds.
#[test]
fn random_programs_keep_their_values() {
    let count = std::env::var("DXPACK_PROGRAMS").map_or(24, |count| count.parse().unwrap());
    let ways: [(&str, Writer, bool); 3] =
        [("low", low::write, true), ("high", high::write, true), ("high", high::write, false)];
    for seed in 0..count {
        let program = generate::program(seed);
        let expected = interpret::output(&program);
        for (layer, write, optimize) in ways {
            let case = format!("seed {seed}, {layer} layer, optimize {optimize}");
            let model = ShaderModel::new(6, seed % 2 * 6);
            let mut module =
                ModuleBuilder::new(ModuleInfo::new(model, Entry::compute("main", [THREADS, 1, 1])));
            module.set_optimize(optimize);
            let shader = write(&mut module, &program).and_then(|()| module.finish());
            let shader = shader.unwrap_or_else(|error| panic!("{case}: {error}"));
            let listing = Module::parse(shader.bitcode()).unwrap().to_text().unwrap();
            let words = super::machine::run(&listing, THREADS, &program.input, expected.len());
            assert!(words == expected, "{case}: {words:?}, not {expected:?}, from\n{listing}");
        }
    }
}

#[test]
fn inlining_that_would_blow_up_is_refused() {
    let mut text = String::from(
        r#"target triple = "dxil-pc-shadermodel6.0-compute"
        define void @main() #0 { call void @f0() ret void }
        define internal void @f64() { ret void }
        attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }"#,
    );
    for level in 0..64 {
        let call = format!("call void @f{}()", level + 1);
        text += &format!("\ndefine internal void @f{level}() {{ {call} {call} ret void }}");
    }
    let error = dxpack::optimize(text.as_bytes(), None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
    assert_says(error, "instructions from inlining");
}

mod dxc {
    #[test]
    #[ignore = "needs dxv, and a folder of DXC's containers in DXPACK_CONTAINERS"]
    fn shaders_stay_valid() {
        super::check(crate::passes::chosen_containers(), crate::common::tool::dxv);
    }
}
