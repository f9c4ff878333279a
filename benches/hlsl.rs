//! From HLSL to a reflected, validated and signed container, beside DXC in a process of its own.
//!
//! `DXPACK_CASES` names a folder of projects. Each has a `cases.tsv`, whose lines are a source and
//! DXC's flags, with tabs between. Without it, the samples are timed.
//!
//! `DXPACK_PEER` names a program that takes `--batch FILE` of such lines, and prints `compiled` and
//! the milliseconds of the call for each.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};

use dxpack::compile::FileSystem;
use dxpack::dxc::Arguments;

const SAMPLES: &str = "blur.hlsl\t-T\tcs_6_6\t-E\tblur\ncompute.hlsl\t-T\tcs_6_0\n";

struct Case {
    line: String,
    arguments: Arguments,
    source: Vec<u8>,
}

impl Case {
    fn new(line: &str) -> Option<Self> {
        let arguments = Arguments::parse(line.split('\t')).ok()?;
        let source = fs::read(arguments.input()?).ok()?;
        Some(Self { line: line.into(), arguments, source })
    }

    /// Its milliseconds, if it compiles. That includes reading its headers.
    fn time(&self) -> Option<f64> {
        let start = Instant::now();
        let succeeded = black_box(self.arguments.run(&self.source, &FileSystem)).succeeded();
        succeeded.then(|| start.elapsed().as_secs_f64() * 1e3)
    }
}

fn setting(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |text| text.parse().expect("it must be a number"))
}

/// The peer's fastest time for each case. The first call also warms it up.
fn peer_times(peer: &Path, cases: &[Case], runs: usize) -> Vec<Option<f64>> {
    let batch = env::temp_dir().join(format!("dxpack-bench-{}.tsv", std::process::id()));
    let lines = cases.iter().map(|case| format!("{}\n", case.line).repeat(runs));
    fs::write(&batch, String::from_iter(lines)).unwrap();
    let output = Command::new(peer).arg("--batch").arg(&batch).output().unwrap();
    fs::remove_file(batch).unwrap();
    let output = String::from_utf8_lossy(&output.stdout);
    let reports = output.lines().filter_map(|line| match line.split_once(' ')? {
        ("compiled", rest) => Some(rest.split(' ').next()?.parse().ok()),
        ("FAILED", _) => Some(None),
        _ => None,
    });
    let fastest = |times: &[Option<f64>]| times.iter().flatten().copied().reduce(f64::min);
    Vec::from_iter(reports).chunks(runs).map(fastest).collect()
}

/// The seconds that this many threads take to compile every case each.
fn together(cases: &[Case], threads: usize) -> f64 {
    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| cases.iter().for_each(|case| _ = case.time()));
        }
    });
    start.elapsed().as_secs_f64()
}

fn projects() -> Vec<(PathBuf, String)> {
    let Some(root) = env::var_os("DXPACK_CASES") else {
        return vec![(Path::new(env!("CARGO_MANIFEST_DIR")).join("samples"), SAMPLES.into())];
    };
    let folders = fs::read_dir(fs::canonicalize(root).unwrap()).unwrap();
    let with_table = |folder: PathBuf| {
        fs::read_to_string(folder.join("cases.tsv")).ok().map(|table| (folder, table))
    };
    let mut projects = Vec::from_iter(folders.filter_map(|it| with_table(it.unwrap().path())));
    projects.sort();
    projects
}

fn main() {
    let (runs, step) = (setting("DXPACK_RUNS", 3), setting("DXPACK_EVERY", 1));
    let (peer, threads) = (env::var_os("DXPACK_PEER"), setting("DXPACK_THREADS", 1));
    let (mut ours, mut pairs, mut alone, mut at_once) = (Vec::new(), Vec::new(), 0.0, 0.0);
    println!("dxpack, ms\tDXC, ms\tcase");
    for (folder, table) in projects() {
        env::set_current_dir(&folder).unwrap();
        let cases = Vec::from_iter(table.lines().step_by(step).filter_map(Case::new));
        let theirs = peer.as_ref().map(|peer| peer_times(peer.as_ref(), &cases, runs));
        for (position, case) in cases.iter().enumerate() {
            let Some(time) = (0..runs).map_while(|_| case.time()).reduce(f64::min) else {
                continue;
            };
            let theirs = theirs.as_ref().and_then(|times| *times.get(position)?);
            let name = folder.file_name().unwrap_or_default().display();
            let shown = theirs.map_or("-".into(), |time| format!("{time:.2}"));
            println!("{time:.3}\t{shown}\t{name}: {}", case.line.replace('\t', " "));
            ours.push(time);
            pairs.extend(theirs.map(|theirs| (time, theirs)));
        }
        if threads > 1 {
            alone += together(&cases, 1);
            at_once += together(&cases, threads) / threads as f64;
        }
    }

    ours.sort_by(f64::total_cmp);
    let (count, sum) = (ours.len(), ours.iter().sum::<f64>());
    println!("{count} shaders: median {:.2} ms, {sum:.0} ms in all", ours[count / 2]);
    if !pairs.is_empty() {
        let ratios = || pairs.iter().map(|(ours, theirs)| theirs / ours);
        let mean = (ratios().map(f64::ln).sum::<f64>() / pairs.len() as f64).exp();
        let sums = pairs.iter().fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
        let (worst, of_sums) = (ratios().fold(f64::INFINITY, f64::min), sums.1 / sums.0);
        println!("times DXC's speed: geometric mean {mean:.1}, sum {of_sums:.1}, worst {worst:.1}");
    }
    if threads > 1 {
        println!("{threads} threads: {:.2} times one", alone / at_once);
    }
}
