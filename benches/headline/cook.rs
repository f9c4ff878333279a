//! `dxpack cook` on one source's permutations, as a whole process that writes its files.

use std::fs;
use std::process::Command;

use crate::cases::{Case, Project};
use crate::{PROGRAM, fastest, milliseconds, peer};

/// DXC, and dxpack without sharing, get a sample. The step is odd, so that every macro varies.
const SAMPLE_STEP: usize = 97;

pub fn report() {
    for project in Project::all() {
        let name = project.enter();
        for (axes, line) in project.cooks.lines().filter_map(|line| line.split_once('\t')) {
            let axes = Vec::from_iter(axes.split(','));
            let count = 1_usize << axes.len();
            let lines = Vec::from_iter((0..count).step_by(SAMPLE_STEP).map(|number| {
                let set = axes.iter().enumerate().filter(|(bit, _)| number >> bit & 1 == 1);
                set.fold(line.to_owned(), |line, (_, axis)| format!("{line}\t-D{axis}"))
            }));
            let cases = lines.iter().map(|line| Case::new(line).expect("it must compile"));
            let alone = mean(cases.map(|case| fastest(2, || case.compile())));
            let theirs = mean(peer::times(lines.iter().map(String::as_str)).into_iter().flatten());
            let [one, two] = ["1", "2"].map(|jobs| cook(&axes, line, jobs) / count as f64);
            println!("  {name} {}, {count} permutations", line.replace('\t', " "));
            println!(
                "    each takes {one:.2} ms, {alone:.2} without sharing, and {theirs:.1} in DXC"
            );
            println!("    {:.1} times DXC; two jobs: {:.2} times one", theirs / one, one / two);
        }
    }
}

fn mean(numbers: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / count
}

/// Its milliseconds.
fn cook(axes: &[&str], line: &str, jobs: &str) -> f64 {
    let mut flags = Vec::from_iter(line.split('\t'));
    let source = flags.remove(0);
    let mut take = |flag| {
        let position = flags.iter().position(|word| *word == flag).expect("it needs -E and -T");
        flags.drain(position..position + 2).next_back().unwrap()
    };
    let (entry, target) = (take("-E"), take("-T"));
    let axes = String::from_iter(axes.iter().map(|axis| format!("axes.{axis} = [false, true]\n")));
    // The paths in a manifest start from its folder.
    let manifest = tempfile::NamedTempFile::new_in(".").unwrap();
    let shader = format!("source = {source:?}\nflags = {flags:?}\nentries.{entry} = {target:?}");
    fs::write(&manifest, format!("[[shader]]\n{shader}\n{axes}")).unwrap();
    let (out, mut command) = (tempfile::tempdir().unwrap(), Command::new(PROGRAM));
    command.arg("cook").arg(manifest.path()).args(["-j", jobs, "--out-dir"]).arg(out.path());
    milliseconds(|| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    })
}
