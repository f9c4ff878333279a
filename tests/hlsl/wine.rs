//! DXC computes the words and refuses the files that the samples say.

use super::layouts::{self, layout};
use super::{Sample, dxc, random};
use crate::judge;
use crate::passes::machine;

fn by_dxc(samples: &[Sample]) -> Vec<Result<Vec<u8>, String>> {
    judge::dxc_outputs(&Vec::from_iter(samples.iter().map(|it| (it.heading("dxc"), &it.text))))
}

#[test]
#[ignore = "needs dxc-wine"]
fn dxc_agrees_with_the_samples() {
    let (programs, errors) = (Sample::all("programs"), Sample::all("errors"));
    for (sample, container) in programs.iter().zip(by_dxc(&programs)) {
        sample.assert_computes(&container.unwrap());
    }
    for (sample, container) in errors.iter().zip(by_dxc(&errors)) {
        assert!(container.is_err(), "{}", sample.name);
    }
}

/// Both compilers' code is interpreted, since a software driver takes minutes to load it. Set
/// `DXPACK_PROGRAMS` to try more seeds than CI does.
#[test]
#[ignore = "needs dxc-wine"]
fn random_programs_compute_what_dxcs_do() {
    let count = std::env::var("DXPACK_PROGRAMS").map_or(24, |count| count.parse().unwrap());
    let flags = |seed: u32| ["-T cs_6_0 -HV 2021", "-T cs_6_5 -HV 2018"][seed as usize % 2];
    let jobs = Vec::from_iter((0..count).map(|seed| (flags(seed), random::program(seed))));
    let mut failures = Vec::new();
    for (seed, ((flags, source), theirs)) in (0..).zip(jobs.iter().zip(judge::dxc_outputs(&jobs))) {
        let words = |container: Vec<u8>| {
            let listing = dxpack::disassemble(&container).unwrap();
            machine::run(&listing, random::THREADS, &random::input(seed), random::OUTPUT_WORDS)
        };
        let expected = theirs.map(words);
        for level in ["-O3", "-Od", "-O3 -DUNSET", "-Od -DUNSET"] {
            let ours = dxc(&format!("{flags} {level}"), source).into_object();
            let found = ours.map(words).map_err(|error| error.to_string());
            if found != expected {
                failures.push(format!(
                    "seed {seed} {flags} {level}: {found:?}, not {expected:?}\n{source}"
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
}

#[test]
#[ignore = "needs dxc-wine"]
fn random_buffers_have_dxcs_layouts() {
    let flags =
        ["-T ps_6_2", "-T ps_6_2 -enable-16bit-types", "-T ps_6_2 -Zpr"].into_iter().cycle();
    let jobs = Vec::from_iter(flags.zip((0..300).map(layouts::source)));
    for ((flags, source), theirs) in jobs.iter().zip(judge::dxc_outputs(&jobs)) {
        let ours = dxc(flags, source).into_object().expect(source);
        assert_eq!(layout(&ours), layout(&theirs.expect(source)), "{flags}\n{source}");
    }
}
