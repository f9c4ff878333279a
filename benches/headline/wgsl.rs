//! WGSL, beside the path that wgpu takes: naga's HLSL, and then DXC.

#[path = "../../tests/compile/peer.rs"]
mod through_naga;

use std::path::PathBuf;
use std::{env, fs};

use dxpack::compile::{Options, Program, Source, compile};

use crate::{fastest, geometric_mean, median, peer, runs};

struct Timed {
    ours: f64,
    /// naga's parsing and validation, which both paths have.
    parsing: f64,
    /// All of naga's work in the other path.
    naga: f64,
    /// DXC's arguments for naga's HLSL.
    line: String,
}

pub fn report() {
    let own = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/compile/results");
    let folder = env::var_os("DXPACK_SOURCES").map_or_else(own, PathBuf::from);
    let folder = fs::canonicalize(folder).unwrap();
    let (scratch, mut all) = (tempfile::tempdir().unwrap(), Vec::new());
    env::set_current_dir(&scratch).unwrap();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let Ok(text) = fs::read_to_string(path) else { continue };
        let Ok(program) = Program::parse(Source::Wgsl(&text)) else { continue };
        for entry in program.entries() {
            all.extend(time(&text, entry, &format!("{}.hlsl", all.len())).ok());
        }
    }
    let share = median(all.iter().map(|it| it.parsing / it.ours)) * 100.0;
    let ours = median(all.iter().map(|it| it.ours));
    println!("  {} entries, median {ours:.2} ms, of which naga takes {share:.0}%", all.len());
    let times = peer::times(all.iter().map(|it| &*it.line));
    let ratios = all.iter().zip(times).filter_map(|(it, dxc)| Some((it.naga + dxc?) / it.ours));
    let ratios = Vec::from_iter(ratios);
    let (middle, mean) = (median(ratios.iter().copied()), geometric_mean(ratios.into_iter()));
    println!("  times naga with DXC: median {middle:.1}, mean {mean:.1}");
}

/// Also writes naga's HLSL to `file`.
fn time(text: &str, entry: &str, file: &str) -> through_naga::Outcome<Timed> {
    let ours = || compile(Source::Wgsl(text), &Options::new().with_entry(entry));
    let options = through_naga::options(dxpack::analyze(&ours()?)?.shader_model.minor());
    let naga = || through_naga::Parsed::of(Source::Wgsl(text))?.only(entry)?.hlsl(&options, None);
    let hlsl = naga()?;
    fs::write(file, &hlsl.text)?;
    let flags = hlsl.arguments.join("\t");
    Ok(Timed {
        ours: fastest(runs(), ours),
        parsing: fastest(runs(), || Program::parse(Source::Wgsl(text))),
        naga: fastest(runs(), naga),
        line: format!("{file}\t-E\t{}\t-T\t{}\t{flags}", hlsl.entry, hlsl.profile),
    })
}
