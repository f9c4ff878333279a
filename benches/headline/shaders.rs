//! Each shader by itself: time on one thread and on two, and peak memory.

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

use crate::cases::{Case, Project};
use crate::{PROGRAM, fastest, geometric_mean, median, peer, runs, setting};

/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

struct Timed<'a> {
    project: &'a Project,
    line: String,
    ours: f64,
    theirs: Option<f64>,
}

pub fn report() {
    let (projects, mut all, mut details) = (Project::all(), Vec::new(), String::new());
    let (mut on_one, mut on_two, mut failed) = (0.0, 0.0, 0);
    for project in &projects {
        let name = project.enter();
        let lines = project.cases.lines().step_by(setting("DXPACK_EVERY", 1));
        let cases = Vec::from_iter(lines.clone().filter_map(Case::new));
        failed += lines.count() - cases.len();
        let (start, times) = (all.len(), peer::times(cases.iter().map(|case| &*case.line)));
        for (case, theirs) in cases.iter().zip(times) {
            let (line, ours) = (case.line.clone(), fastest(runs(), || case.compile()));
            writeln!(details, "{ours:.3}\t{}\t{name}\t{line}", theirs.unwrap_or(f64::NAN)).unwrap();
            all.push(Timed { project, line, ours, theirs });
        }
        summarize(&name, &all[start..]);
        on_one += fastest(2, || together(&cases, 1));
        on_two += fastest(2, || together(&cases, 2));
    }
    summarize("all", &all);
    println!("  {failed} cases do not compile, and are left out");
    println!("  two threads: {:.2} times one", on_one / on_two);
    if let Some(largest) = all.iter().max_by(|first, second| first.ours.total_cmp(&second.ours)) {
        compare_memory(largest);
    }
    if let Some(path) = env::var_os("DXPACK_DETAILS") {
        fs::write(path, details).unwrap();
    }
}

fn summarize(name: &str, shaders: &[Timed<'_>]) {
    let ours = || shaders.iter().map(|shader| shader.ours);
    let (count, sum) = (shaders.len(), ours().sum::<f64>());
    print!("  {name:26}{count:4} shaders, median {:6.2} ms, sum {sum:6.0} ms", median(ours()));
    let pairs = Vec::from_iter(shaders.iter().filter_map(|it| Some((it.ours, it.theirs?))));
    if !pairs.is_empty() {
        let ratios = || pairs.iter().map(|(ours, theirs)| theirs / ours);
        let (ours, theirs) = pairs.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let (mean, worst) = (geometric_mean(ratios()), ratios().fold(f64::INFINITY, f64::min));
        print!("; DXC's median {:6.1} ms", median(pairs.iter().map(|pair| pair.1)));
        print!("; times DXC: mean {mean:4.1}, sum {:4.1}, worst {worst:4.1}", theirs / ours);
    }
    println!();
}

/// Compiles every case twice, on this many threads.
fn together(cases: &[Case], threads: usize) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(case) = cases.get(next.fetch_add(1, Ordering::Relaxed) / 2) {
            case.compile();
        }
    };
    thread::scope(|scope| {
        for _ in 0..threads {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).unwrap();
        }
    });
}

fn compare_memory(largest: &Timed<'_>) {
    let (name, output) = (largest.project.enter(), tempfile::tempdir().unwrap());
    let output = output.path().join("out.dxil").display().to_string();
    let words = || largest.line.split('\t').chain(["-Fo", &output]);
    let ours = peer::peak_memory(PROGRAM, ["dxc"].into_iter().chain(words()));
    let theirs = peer::program().and_then(|peer| peer::peak_memory(peer, words()));
    let [ours, theirs] = [ours, theirs].map(|memory| memory.unwrap_or(f64::NAN));
    println!("  the slowest, {:.0} ms: {name} {}", largest.ours, largest.line.replace('\t', " "));
    println!(
        "  its process peaks at {ours:.0} MiB, and DXC's at {theirs:.0}: {:.2}",
        ours / theirs
    );
}
