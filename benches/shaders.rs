//! Each operation on one shader, beside the hash floor and beside other crates.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use criterion::{Criterion, criterion_group, criterion_main};
use dxpack::{Container, ContainerBuilder, DigestKind};
use md5::{Digest, Md5};

struct Shader {
    container: Vec<u8>,
    bitcode: Vec<u8>,
}

impl Shader {
    fn read(path: &Path) -> Self {
        let container = fs::read(path).unwrap();
        let bitcode =
            Container::parse(&container).unwrap().program().unwrap().unwrap().bitcode.into();
        Self { container, bitcode }
    }

    /// What any packer has to do: hash the bitcode for HASH, and the container for its digest.
    fn floor(&self) -> impl Sized + use<> {
        [&self.bitcode, &self.container].map(|bytes| Md5::digest(black_box(bytes)))
    }

    fn build(&self) -> Vec<u8> {
        let builder = ContainerBuilder::from_bitcode(black_box(&self.bitcode)).unwrap();
        builder.skip_validation().finish().unwrap()
    }
}

fn decode_every_part(container: &[u8]) -> dxpack::Result<impl Sized> {
    let parsed = Container::parse(container)?;
    let signatures = (parsed.input_signature()?, parsed.output_signature()?);
    Ok((parsed.features()?, signatures, parsed.psv()?, parsed.shader_hash()?, parsed.program()?))
}

fn one_shader(criterion: &mut Criterion) {
    for name in ["median", "large_50k", "large_200k", "large_600k"] {
        let shader = Shader::read(Path::new(&format!("benches/data/{name}.dxil")));
        let Shader { container, bitcode } = &shader;
        let info = dxpack::analyze(bitcode).unwrap();
        assert!(shader.build() == *container);

        let mut group = criterion.benchmark_group(name);
        macro_rules! measure {
            ($($what:literal => $work:expr,)+) => {
                $(group.bench_function($what, |bencher| bencher.iter(|| $work));)+
            };
        }
        measure! {
            "floor" => shader.floor(),
            "build" => shader.build(),
            "typed" => ContainerBuilder::new(black_box(&info), bitcode).skip_validation().finish().unwrap(),
            "verify" => dxpack::verify(black_box(container)),
            "lower" => dxpack::lower(black_box(bitcode), None).unwrap(),
            "directory/dxpack" => Container::parse(black_box(container)).unwrap(),
            "directory/dxbc" => dxbc::scan_dxbc(black_box(container)),
            "decode/dxpack" => decode_every_part(black_box(container)).unwrap(),
            "decode/dxbc" => {
                let found = dxbc::scan_dxbc(black_box(container));
                found[0].chunks.iter().map(dxbc::DxbcChunk::parse).collect::<Vec<_>>()
            },
            "sign/dxpack" => Container::parse(black_box(container)).unwrap().signed_without_validation(DigestKind::Retail),
            "sign/mach" => {
                let mut copy = black_box(container).clone();
                mach_siegbert_vogt_dxcsa::sign_in_place(&mut copy);
                copy
            },
        }
    }
}

/// Many different shaders in turn, so that the processor cannot learn the branches of one.
fn many_shaders(criterion: &mut Criterion) {
    let paths = fs::read_dir("tests/data/dxc").unwrap().map(|entry| entry.unwrap().path());
    let mut shaders: Vec<_> = paths.map(|path| Shader::read(&path)).collect();
    shaders.retain(|shader| shader.container.len() < 20_000 && shader.build() == shader.container);
    let mut group = criterion.benchmark_group("mixed");
    let mut in_turn = shaders.iter().cycle();
    group.bench_function("floor", |bencher| bencher.iter(|| in_turn.next().map(Shader::floor)));
    group.bench_function("build", |bencher| bencher.iter(|| in_turn.next().map(Shader::build)));
}

criterion_group!(benches, one_shader, many_shaders);
criterion_main!(benches);
