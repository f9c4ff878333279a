//! HLSL through the options that all languages share.

use std::io;
use std::path::Path;

use dxpack::analyze;
use dxpack::compile::{IncludeResolver, Options, Program, Source, compile};
use dxpack::info::ShaderStage;

use crate::common::assert_refused;

struct InMemory;

impl IncludeResolver for InMemory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.to_str() {
            Some("lib/size.hlsli") => Ok(b"#define WIDTH (2 * HALF)".into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

#[test]
fn macros_and_includes_reach_the_source() {
    let source = Source::Hlsl("#include <size.hlsli>\n[numthreads(WIDTH, 1, 1)] void work() {}");
    let options =
        Options::new().with_macro("HALF", "4").with_include_dir("lib").with_resolver(InMemory);
    let compiled = Program::parse(source).unwrap().compile_with_warnings(&options).unwrap();
    assert_eq!(analyze(&compiled.container).unwrap().entries[0].num_threads, Some([8, 1, 1]));
    assert_eq!(compiled.includes, [Path::new("lib/size.hlsli")]);
    assert_refused(compile(source, &Options::new()), "size.hlsli");
}

#[test]
fn the_model_is_the_lowest_that_compiles() {
    let source = Source::Hlsl("float4 shade() : SV_Target { return IsHelperLane() + QuadAny(true); }
        RWStructuredBuffer<uint4> o; [numthreads(1, 1, 1)] void group() { o[0] = WaveMatch(o[1].x); }");
    let options = Options::new().with_entry("group").with_stage(ShaderStage::Compute);
    assert_eq!(analyze(&compile(source, &options).unwrap()).unwrap().shader_model.minor(), 5);
}

#[test]
fn warnings_come_with_the_container() {
    let source = Source::Hlsl("float3 main(float4 a : A) : SV_Target {\n return a;\n}");
    let options = Options::new().with_path("a.hlsl");
    let compiled = Program::parse(source).unwrap().compile_with_warnings(&options).unwrap();
    assert!(compiled.warnings[0].display(&compiled.sources).to_string().starts_with("a.hlsl:2:"));
}
