//! The headline figures of `docs/performance.md`: dxpack beside DXC, from source to a reflected,
//! validated and signed container. Name `shaders`, `cook`, `wgsl`, `pack` or `growth` to run only those.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `DXPACK_CASES` | A folder of projects, as `cases` describes. Without it, the samples are timed |
//! | `DXPACK_PEER` | The program that runs DXC, as `peer` describes. Without it, dxpack is timed alone |
//! | `DXPACK_SOURCES` | A folder of WGSL. Without it, that of the tests is timed |
//! | `DXPACK_RUNS` | Each time is the least of this many runs, 3 by default |
//! | `DXPACK_EVERY` | Only every so many cases are timed |
//! | `DXPACK_DETAILS` | A file for the times of each shader |

mod cases;
mod cook;
mod growth;
mod pack;
mod peer;
mod shaders;
mod wgsl;

use std::env;
use std::hint::black_box;
use std::time::Instant;

const PROGRAM: &str = env!("CARGO_BIN_EXE_dxpack");

fn setting(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |text| text.parse().expect("it must be a number"))
}

fn runs() -> usize {
    setting("DXPACK_RUNS", 3)
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

/// The milliseconds of the fastest run.
fn fastest<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    (0..runs).map(|_| milliseconds(&work)).fold(f64::INFINITY, f64::min)
}

fn geometric_mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    (numbers.map(f64::ln).sum::<f64>() / count).exp()
}

fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or(f64::NAN)
}

fn main() {
    let parts: [(&str, fn()); 5] = [
        ("shaders", shaders::report),
        ("cook", cook::report),
        ("wgsl", wgsl::report),
        ("pack", pack::report),
        ("growth", growth::report),
    ];
    let wanted = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-')));
    let home = env::current_dir().unwrap();
    for (name, report) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n{name}");
            report();
            env::set_current_dir(&home).unwrap();
        }
    }
}
