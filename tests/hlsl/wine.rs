//! DXC computes the words and refuses the files that the samples say.

use super::{Sample, dxc, random};
use crate::judge::{self, Run};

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

/// Set `DXPACK_PROGRAMS` to try more seeds than CI does.
#[test]
#[ignore = "needs dxc-wine and dxrun"]
fn random_programs_compute_what_dxcs_do() {
    let count = std::env::var("DXPACK_PROGRAMS").map_or(24, |count| count.parse().unwrap());
    let flags = |seed: u32| ["-T cs_6_0 -HV 2021", "-T cs_6_6 -HV 2018"][seed as usize % 2];
    let jobs = Vec::from_iter((0..count).map(|seed| (flags(seed), random::program(seed))));
    let (mut compared, mut failures) = (0, Vec::new());
    for (seed, ((flags, source), theirs)) in (0..).zip(jobs.iter().zip(judge::dxc_outputs(&jobs))) {
        let run =
            Run::new().words("t0", &random::input(seed)).words("u0", &[0; random::OUTPUT_WORDS]);
        let words = |container: &[u8]| run.dispatch(container, [1, 1, 1]).map(|it| it.words("u0"));
        // The translator fails on a few of DXC's own shaders.
        let Ok(expected) = theirs.and_then(|theirs| words(&theirs)) else { continue };
        compared += 1;
        for level in ["-O3", "-Od"] {
            let ours = dxc(&format!("{flags} {level}"), source).into_object();
            match ours.map_err(|error| error.to_string()).and_then(|ours| words(&ours)) {
                Ok(found) if found == expected => {}
                other => failures
                    .push(format!("seed {seed} {flags} {level}: {:?}\n{source}", other.err())),
            }
        }
    }
    println!("{compared} of {count} compared");
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
    assert!(compared * 10 >= count * 9, "only {compared} of {count} were compared");
}
