//! Random programs give under `dxrun` what the same operations give on the CPU.
//!
//! `generate` makes a `program` from a seed, and `interpret` runs it. `low` and `high` each write it
//! through one layer of the builder. Set `DXPACK_PROGRAMS` to try more seeds than CI does.

pub mod generate;
pub mod high;
pub mod interpret;
pub mod low;
pub mod program;

use dxpack::ModuleInfo;
use dxpack::builder::ModuleBuilder;
use dxpack::info::Entry;

use super::MODELS;
use crate::judge::{self, Run};
use program::{Memory, Program, THREADS};

pub type Writer = fn(&mut ModuleBuilder, &Program) -> dxpack::Result<()>;

fn compare_with_the_cpu(write: Writer) {
    let count = std::env::var("DXPACK_PROGRAMS").map_or(32, |count| count.parse().unwrap());
    let (mut containers, mut failures, mut not_run) = (Vec::new(), Vec::new(), Vec::new());
    for seed in 0..count {
        let program = generate::program(seed);
        let expected = interpret::output(&program);
        let empty = vec![0; (THREADS * Memory::Output.words()) as usize];
        let run = Run::new().words("t0", &program.input).words("u0", &empty);
        for optimize in [false, true] {
            let model = MODELS[seed as usize % 2];
            let name = format!("seed {seed} at {model}, optimize {optimize}");
            let mut module =
                ModuleBuilder::new(ModuleInfo::new(model, Entry::compute("main", [THREADS, 1, 1])));
            module.set_optimize(optimize);
            let container = match write(&mut module, &program)
                .and_then(|()| module.finish()?.container().finish())
            {
                Ok(container) => container,
                Err(error) => {
                    failures.push(format!("{name}: {error}"));
                    continue;
                }
            };
            match run.dispatch(&container, [1; 3]).map(|written| written.words("u0")) {
                Ok(words) => failures.extend(
                    first_difference(&words, &expected).map(|fault| format!("{name}: {fault}")),
                ),
                Err(error) => not_run.push(format!("{name}: {error}")),
            }
            containers.push((name, container));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    judge::assert_valid(&containers);
    // dxil-spirv gives up on a few valid shaders with tangled loops. CI's seeds allow for none.
    assert!(not_run.len() <= containers.len() / 100, "{}", not_run.join("\n"));
}

fn first_difference(words: &[u32], expected: &[u32]) -> Option<String> {
    let at = (0..expected.len()).find(|&at| words[at] != expected[at])?;
    let per_thread = Memory::Output.words() as usize;
    Some(format!(
        "word {} of thread {} is {:#x}, not {:#x}",
        at % per_thread,
        at / per_thread,
        words[at],
        expected[at]
    ))
}

#[test]
#[ignore = "needs tests/judges"]
fn blocks_and_scalars_compute_as_the_cpu_does() {
    compare_with_the_cpu(low::write);
}

#[test]
#[ignore = "needs tests/judges"]
fn the_higher_layer_computes_as_the_cpu_does() {
    compare_with_the_cpu(high::write);
}
