//! From source text to a signed container, beside naga with DXC, both in this process.
//!
//! The peer runs if `DXPACK_DXCOMPILER` names DXC's library. `DXPACK_SOURCES` names a folder of
//! WGSL to measure in place of the default shaders; the medians over it are printed.

#[path = "../tests/compile/peer.rs"]
mod peer;
#[path = "../tests/compile/random.rs"]
mod random;

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs};

use criterion::{Criterion, criterion_group, criterion_main};
use dxpack::compile::{Options, Program, Source, compile};
use hassle_rs::{Dxc, DxcCompiler, DxcLibrary};

/// The fields are dropped in order, and the library must be unloaded last.
struct Peer {
    compiler: DxcCompiler,
    library: DxcLibrary,
    _loaded: Dxc,
}

impl Peer {
    fn load() -> Option<Self> {
        let loaded = Dxc::new(Some(env::var_os("DXPACK_DXCOMPILER")?.into())).unwrap();
        let (compiler, library) =
            (loaded.create_compiler().unwrap(), loaded.create_library().unwrap());
        Some(Self { compiler, library, _loaded: loaded })
    }

    /// DXC validates and signs its output, as dxpack does.
    fn compile(&self, shader: &Shader) -> peer::Outcome<Vec<u8>> {
        let parsed = peer::Parsed::of(Source::Wgsl(&shader.text))?.only(&shader.entry)?;
        let peer::Hlsl { text, entry, profile, arguments } =
            parsed.hlsl(&peer::options(shader.minor_model), None)?;
        let blob = self.library.create_blob_with_encoding_from_str(&text)?;
        let result =
            self.compiler.compile(&blob, "in.hlsl", &entry, &profile, &arguments, None, &[]);
        Ok(result.map_err(|_| "DXC refuses it")?.get_result()?.to_vec())
    }
}

struct Shader {
    text: String,
    entry: String,
    minor_model: u32,
}

impl Shader {
    fn new(text: &str, entry: &str) -> dxpack::Result<Self> {
        let shader = Self { text: text.into(), entry: entry.into(), minor_model: 0 };
        let minor_model = dxpack::analyze(&shader.compile()?)?.shader_model.minor();
        Ok(Self { minor_model, ..shader })
    }

    fn compile(&self) -> dxpack::Result<Vec<u8>> {
        compile(Source::Wgsl(black_box(&self.text)), &Options::new().with_entry(&self.entry))
    }

    /// naga's share of both paths.
    fn parse(&self) -> Program<'_> {
        Program::parse(Source::Wgsl(black_box(&self.text))).unwrap()
    }
}

/// A shader with `count` calls of a function that has a loop, an array and an early return.
fn growing(count: usize) -> String {
    let mut text = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
        fn search(key: u32) -> u32 {
            var seen: array<u32, 4>;
            for (var i = 0u; i < key % 9u; i++) {
                if data[i] == key { return seen[i]; }
                seen[i % 4u] += data[i];
            }
            return key / 3u;
        }
        @compute @workgroup_size(64) fn main() { var key = data[0];"
        .to_owned();
    (0..count).for_each(|at| writeln!(text, "key = search(key + {at}u);").unwrap());
    text + "data[0] = key; }"
}

fn beside_dxc(criterion: &mut Criterion) {
    let peer = Peer::load();
    if let Some(folder) = env::var_os("DXPACK_SOURCES") {
        return whole_folder(folder.as_ref(), &peer.expect("DXPACK_DXCOMPILER is not set"));
    }
    let shaders = [
        ("small", include_str!("../samples/wgsl/textured.wgsl"), "fragment"),
        ("typical", include_str!("../tests/compile/results/float_functions.wgsl"), "main"),
        ("large", &random::program(24), "main"),
        ("calls_100", &growing(100), "main"),
        ("calls_1000", &growing(1000), "main"),
    ];
    for (name, text, entry) in shaders {
        let shader = Shader::new(text, entry).unwrap();
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        group.bench_function("parse", |bencher| bencher.iter(|| shader.parse()));
        group.bench_function("dxpack", |bencher| bencher.iter(|| shader.compile().unwrap()));
        if let Some(peer) = peer.as_ref().filter(|_| name != "calls_1000") {
            group.bench_function("naga_dxc", |bencher| {
                bencher.iter(|| peer.compile(&shader).unwrap())
            });
        }
    }
}

/// The microseconds of the fastest run in a twentieth of a second, or of three runs.
fn fastest<T>(work: impl Fn() -> T) -> f64 {
    let (began, mut runs, mut best) = (Instant::now(), 0, Duration::MAX);
    while runs < 3 || began.elapsed() < Duration::from_millis(50) {
        let start = Instant::now();
        black_box(work());
        (runs, best) = (runs + 1, best.min(start.elapsed()));
    }
    best.as_secs_f64() * 1e6
}

fn whole_folder(folder: &std::path::Path, peer: &Peer) {
    let mut rows = Vec::new();
    println!("{:>10} {:>10} {:>10} {:>10}", "parse, µs", "dxpack, µs", "DXC, µs", "times");
    let print = |row: &[f64; 4], name: &str| {
        println!("{} {name}", row.map(|cell| format!("{cell:10.1}")).join(" "));
    };
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let Ok(text) = fs::read_to_string(file.path()) else { continue };
        let Ok(program) = Program::parse(Source::Wgsl(&text)) else { continue };
        let shaders = program.entries().filter_map(|entry| Shader::new(&text, entry).ok());
        for shader in shaders.filter(|shader| peer.compile(shader).is_ok()) {
            let (ours, theirs) = (fastest(|| shader.compile()), fastest(|| peer.compile(&shader)));
            let row = [fastest(|| shader.parse()), ours, theirs, theirs / ours];
            print(&row, &format!("{} {}", file.file_name().display(), shader.entry));
            rows.push(row);
        }
    }
    let median = |column: usize| {
        rows.sort_by(|left, right| left[column].total_cmp(&right[column]));
        rows[rows.len() / 2][column]
    };
    print(&[0, 1, 2, 3].map(median), &format!("medians of {} entries", rows.len()));
}

criterion_group!(benches, beside_dxc);
criterion_main!(benches);
