//! The compiler for WGSL, GLSL and SPIR-V.
//!
//! `shaders/` uses every feature. `results/` holds compute shaders, each with the buffer that
//! wgpu 31 computed from `input.bin`.

mod cases;
#[cfg(feature = "cli")]
mod cli;
mod errors;
mod faults;
mod glsl;
mod hlsl;
mod interface;
mod judges;
mod peer;
mod random;
mod wgpu;
mod wine;

use std::fs;
use std::path::{Path, PathBuf};

use dxpack::compile::{Options, Program, Source, compile};
use dxpack::info::ShaderStage;

/// A source file.
struct File {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl File {
    /// `path` is relative to the crate.
    fn read(path: impl AsRef<Path>) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        Self { bytes: fs::read(&path).unwrap(), path }
    }

    fn all_in(folder: &str) -> Vec<Self> {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        let mut files = Vec::from_iter(entries.map(|entry| Self::read(entry.unwrap().path())));
        files.retain(|file| file.try_source().is_some());
        files.sort_by(|left, right| left.path.cmp(&right.path));
        files
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap().display().to_string()
    }

    fn try_source(&self) -> Option<Source<'_>> {
        let text = str::from_utf8(&self.bytes).ok();
        Some(match self.path.extension()?.to_str()? {
            "wgsl" => Source::Wgsl(text?),
            "vert" => Source::Glsl(text?, ShaderStage::Vertex),
            "frag" => Source::Glsl(text?, ShaderStage::Pixel),
            "comp" => Source::Glsl(text?, ShaderStage::Compute),
            "tesc" => Source::Glsl(text?, ShaderStage::Hull),
            "tese" => Source::Glsl(text?, ShaderStage::Domain),
            "geom" => Source::Glsl(text?, ShaderStage::Geometry),
            "task" => Source::Glsl(text?, ShaderStage::Amplification),
            "mesh" => Source::Glsl(text?, ShaderStage::Mesh),
            "rgen" => Source::Glsl(text?, ShaderStage::RayGeneration),
            "rint" => Source::Glsl(text?, ShaderStage::Intersection),
            "rahit" => Source::Glsl(text?, ShaderStage::AnyHit),
            "rchit" => Source::Glsl(text?, ShaderStage::ClosestHit),
            "rmiss" => Source::Glsl(text?, ShaderStage::Miss),
            "rcall" => Source::Glsl(text?, ShaderStage::Callable),
            "spv" => Source::SpirV(&self.bytes),
            _ => return None,
        })
    }

    fn source(&self) -> Source<'_> {
        self.try_source().unwrap()
    }

    #[track_caller]
    fn entry(&self, name: &str) -> Vec<u8> {
        let compiled = compile(self.source(), &Options::new().with_entry(name));
        compiled.unwrap_or_else(|error| panic!("{} {name}: {error}", self.name()))
    }
}

fn shader(name: &str) -> File {
    File::read(format!("tests/compile/shaders/{name}"))
}

#[track_caller]
fn wgsl(text: &str) -> Vec<u8> {
    compile(Source::Wgsl(text), &Options::new()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn all_files() -> impl Iterator<Item = File> {
    ["tests/compile/shaders", "tests/compile/results", "samples/wgsl"]
        .into_iter()
        .flat_map(File::all_in)
}

/// The name and container of every entry of the tests' shaders and of the samples.
fn all_entries(options: &Options) -> Vec<(String, Vec<u8>)> {
    let (mut containers, mut errors) = (Vec::new(), Vec::new());
    for file in all_files() {
        let program = Program::parse(file.source());
        let program = program.unwrap_or_else(|error| panic!("{}: {error}", file.name()));
        for entry in program.entries() {
            let name = format!("{} {entry}", file.name());
            match program.compile(&options.clone().with_entry(entry)) {
                Ok(container) => containers.push((name, container)),
                Err(error) => errors.push(format!("{name}: {error}")),
            }
        }
    }
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    containers
}

#[test]
fn every_feature_compiles_to_a_signed_container_that_verifies() {
    for (name, container) in all_entries(&Options::new()) {
        let report = dxpack::verify(&container);
        assert!(report.passed(), "{name}: {report:?}");
    }
}

#[test]
fn random_programs_compile() {
    for seed in 0..8 {
        assert!(dxpack::verify(&wgsl(&random::program(seed))).passed(), "seed {seed}");
    }
}
