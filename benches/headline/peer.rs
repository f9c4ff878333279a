//! DXC, warm, in a process of its own.
//!
//! The peer is a program that takes DXC's arguments, or else `--batch FILE` with a line of them for
//! each call. For each it prints `compiled` or `FAILED`, and the milliseconds of the call.

use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::{env, fs};

pub fn program() -> Option<OsString> {
    env::var_os("DXPACK_PEER")
}

/// The fastest time for each line. `None` where there is no peer, or it fails.
pub fn times<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Option<f64>> {
    let (lines, runs) = (Vec::from_iter(lines), crate::runs());
    let mut times = Vec::new();
    while let (Some(peer), rest @ [_, ..]) = (program(), &lines[times.len()..]) {
        let batch = tempfile::NamedTempFile::new().unwrap();
        let repeated = rest.iter().map(|line| format!("{line}\n").repeat(runs));
        fs::write(&batch, String::from_iter(repeated)).unwrap();
        let output = Command::new(peer).arg("--batch").arg(batch.path()).output().unwrap();
        let output = String::from_utf8_lossy(&output.stdout);
        let reports = output.lines().filter_map(|line| match line.split_once(' ')? {
            ("compiled", rest) => Some(rest.split(' ').next()?.parse().ok()),
            ("FAILED", _) => Some(None),
            _ => None,
        });
        let fastest = |times: &[Option<f64>]| times.iter().flatten().copied().reduce(f64::min);
        times.extend(Vec::from_iter(reports).chunks_exact(runs).map(fastest));
        // A crash ends the batch, and is the failure of the line that was next.
        times.extend((times.len() < lines.len()).then_some(None));
    }
    times.resize(lines.len(), None);
    times
}

/// The peak resident memory of a process in MiB, if GNU `time` is there to tell it.
pub fn peak_memory<'a>(
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = &'a str>,
) -> Option<f64> {
    let mut command = Command::new("time");
    let output = command.args(["-f", "%M"]).arg(program).args(arguments).output().ok()?;
    let kib: f64 = String::from_utf8_lossy(&output.stderr).lines().last()?.parse().ok()?;
    output.status.success().then_some(kib / 1024.0)
}
