//! The library as hassle-rs, an unmodified client of DXC, loads and calls it.

#![allow(clippy::unwrap_used)]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use hassle_rs::{Dxc, DxcIncludeHandler, DxcOperationResult, Dxil};

const SOURCE: &str = "#include \"common/size.hlsli\"
RWByteAddressBuffer sums;
[numthreads(SIZE, HEIGHT, 1)] void größe(uint id : SV_GroupIndex) { sums.Store(4 * id, id); }";

/// Cargo builds it beside this test.
fn library() -> Option<PathBuf> {
    Some(
        std::env::current_exe()
            .unwrap()
            .with_file_name(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}")),
    )
}

struct Headers;

impl DxcIncludeHandler for Headers {
    fn load_source(&mut self, path: String) -> Option<String> {
        (path.replace('\\', "/") == "./shäders/common/size.hlsli").then(|| "#define SIZE 8".into())
    }
}

fn text(dxc: &Dxc, blob: impl Into<hassle_rs::DxcBlob>) -> String {
    dxc.create_library()
        .unwrap()
        .get_blob_as_string(&blob.into())
        .unwrap()
        .trim_end_matches('\0')
        .into()
}

fn compile(dxc: &Dxc, flags: &[&str], height: &str) -> Result<DxcOperationResult, String> {
    let source = SOURCE.replace("größe", "sum");
    let blob = dxc.create_library().unwrap().create_blob_with_encoding_from_str(&source).unwrap();
    let (compiler, defines) = (dxc.create_compiler().unwrap(), [("HEIGHT", Some(height))]);
    let compiled = compiler.compile(
        &blob,
        "shäders/sum.hlsl",
        "sum",
        "cs_6_0",
        flags,
        Some(&mut Headers),
        &defines,
    );
    compiled.map_err(|(result, _)| text(dxc, result.get_error_buffer().unwrap()))
}

#[test]
fn it_compiles_disassembles_and_reflects() {
    let dxc = Dxc::new(library()).unwrap();
    let result = compile(&dxc, &[], "2").unwrap();
    assert_eq!(text(&dxc, result.get_error_buffer().unwrap()), "");
    let shader = result.get_result().unwrap();
    assert_eq!(dxpack::verify(shader.as_ref()).to_string(), "ok (retail digest)");
    let listing = text(&dxc, dxc.create_compiler().unwrap().disassemble(&shader).unwrap());
    assert!(listing.contains("define void @sum()"), "{listing}");
    let reflection = dxc.create_reflector().unwrap().reflect(shader).unwrap();
    assert_eq!(reflection.thread_group_size(), [8, 2, 1]);
}

#[test]
fn a_failure_has_its_messages() {
    let dxc = Dxc::new(library()).unwrap();
    let messages = compile(&dxc, &[], "tall").err().unwrap();
    assert!(messages.starts_with("shäders/sum.hlsl:3:19: error: "), "{messages}");
    let messages = compile(&dxc, &["-spirv"], "1").err().unwrap();
    assert!(messages.contains("-spirv is not supported"), "{messages}");
}

#[test]
fn debug_information_comes_as_a_pdb() {
    let dxc = Dxc::new(library()).unwrap();
    let source = "float4 main() : SV_Target { return 1; }";
    let blob = dxc.create_library().unwrap().create_blob_with_encoding_from_str(source).unwrap();
    let compiler = dxc.create_compiler().unwrap();
    let compiled =
        compiler.compile_with_debug(&blob, "a.hlsl", "main", "ps_6_0", &["-Zi"], None, &[]);
    let (result, name, pdb) = compiled.ok().unwrap();
    let shader = result.get_result().unwrap();
    let shader = dxpack::Container::parse(shader.as_ref()).unwrap();
    assert!(shader.pdb_name().unwrap() == name && shader.debug_program().unwrap().is_none());
    assert!(dxpack::disassemble(pdb.as_ref()).unwrap().contains("!DILocation(line: 1,"));
}

#[test]
fn it_preprocesses() {
    let dxc = Dxc::new(library()).unwrap();
    let blob = dxc.create_library().unwrap().create_blob_with_encoding_from_str(SOURCE).unwrap();
    let compiler = dxc.create_compiler().unwrap();
    let result = compiler.preprocess(
        &blob,
        "shäders/sum.hlsl",
        &[],
        Some(&mut Headers),
        &[("HEIGHT", None)],
    );
    let preprocessed = text(&dxc, result.ok().unwrap().get_result().unwrap());
    assert!(preprocessed.contains("[numthreads(8, 1, 1)] void größe("), "{preprocessed}");
}

#[test]
fn the_validator_signs_in_place_what_is_valid() {
    let (dxc, dxil) = (Dxc::new(library()).unwrap(), Dxil::new(library()).unwrap());
    let validator = dxil.create_validator().unwrap();
    assert_eq!(validator.version().unwrap(), (1, 9));
    let shader = |flags| compile(&dxc, flags, "1").unwrap().get_result().unwrap();
    assert_eq!(shader(&["-Vd"]).as_ref()[4..20], [0; 16]);
    let signed = validator.validate(shader(&["-Vd"])).ok().unwrap();
    assert!(signed.as_ref() == shader(&[]).as_ref());

    let (refusal, _) = validator.validate(shader(&["-validator-version", "0.0"])).err().unwrap();
    assert!(text(&dxc, refusal.get_error_buffer().unwrap()).contains("validator version 0.0"));
}

#[test]
fn threads_compile_at_once() {
    let dxc = Dxc::new(library()).unwrap();
    let shader = |height: usize| {
        compile(&dxc, &[], &height.to_string()).unwrap().get_result().unwrap().to_vec::<u8>()
    };
    let all = || Vec::from_iter((1..=8).map(shader));
    let alone = all();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(all() == alone));
        }
    });
}

#[test]
fn a_deep_shader_needs_little_of_the_caller_s_stack() {
    let height = format!("{}2{}", "(".repeat(200), ")".repeat(200));
    let compile = move || compile(&Dxc::new(library()).unwrap(), &[], &height).is_ok();
    let job = std::thread::Builder::new().stack_size(64 << 10).spawn(compile);
    assert!(job.unwrap().join().unwrap());
}
