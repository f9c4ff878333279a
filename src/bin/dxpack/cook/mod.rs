//! `dxpack cook`: builds every permutation of a manifest, and again only what has changed.
//!
//! `manifest` turns the TOML file into permutations, each of which is a command line of DXC's.
//! `snapshot` reads each file once and notes which ones a compilation looked at. `state` remembers
//! that between runs. `rebuild` compares the two and compiles the rest, and `index` lists the result.

mod index;
mod manifest;
mod rebuild;
mod snapshot;
mod state;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use md5::{Digest, Md5};

use crate::report::{Failure, Outcome};
use crate::{interrupt, paths};
use manifest::Manifest;
use rebuild::Rebuild;
use snapshot::Snapshot;

/// How often `--watch` looks at the files. Polling works on network drives too.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Enough for the deepest shader that the compiler takes, in a debug build too.
const STACK_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
pub struct Command {
    /// The list of shaders. Paths in it are relative to its directory
    #[arg(default_value = "shaders.toml", value_name = "FILE.toml")]
    manifest: PathBuf,
    /// Write the outputs here [default: the manifest's out_dir, or else cooked]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Keep running, and cook again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Cook only the Ith of N shares, counted from 1
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// How many shaders to compile at once [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy)]
struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let numbers = text.split_once('/').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        let numbers = numbers.filter(|(number, count)| (1..=*count).contains(number));
        numbers.map(|(number, count)| Self { number, count }).ok_or("write it as in 1/4, up to 4/4")
    }

    /// A permutation stays in its share when others are added.
    fn has(self, command_line: &[String]) -> bool {
        let hash = u128::from_le_bytes(Md5::digest(command_line.join("\0")).into());
        hash % u128::from(self.count) + 1 == u128::from(self.number)
    }

    /// What the names of its state and its index end in.
    fn suffix(shard: Option<Self>) -> String {
        shard.map_or(".json".into(), |Self { number, count }| format!(".{number}-of-{count}.json"))
    }
}

/// The MD5 of some contents, in hex.
fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Md5::digest(bytes))
}

impl Command {
    pub fn run(self) -> Outcome {
        if paths::is_standard_stream(&self.manifest) {
            return Err(Failure::usage("the manifest must be a file, for its paths to start from"));
        }
        let failed =
            |path: &Path, error| Failure::in_file(path, format!("cannot open: {error}"), None);
        let absolute =
            |path: &PathBuf| std::path::absolute(path).map_err(|error| failed(path, error));
        let out_dir = self.out_dir.as_ref().map(absolute).transpose()?;
        // Then neither the outputs nor the state depend on where the command was run.
        let folder = Path::new(".").join(self.manifest.parent().unwrap_or(Path::new("")));
        std::env::set_current_dir(folder).map_err(|error| failed(&self.manifest, error))?;
        let path = Path::new(self.manifest.file_name().unwrap_or_default());

        interrupt::watch();
        let threads = self.jobs.map_or(0, NonZeroUsize::get);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool =
            pool.map_err(|error| Failure::usage(format!("cannot start the jobs: {error}")))?;
        loop {
            let snapshot = Snapshot::default();
            let outcome = Manifest::read(path, &snapshot).and_then(|manifest| {
                let folder = out_dir.as_ref().unwrap_or(&manifest.out_dir);
                let rebuild = Rebuild::open(folder, path, &manifest, self.shard, &snapshot)?;
                pool.install(|| rebuild.run())
            });
            if !self.watch {
                return outcome;
            }
            _ = outcome.map_err(|failure| failure.report());
            while !snapshot.is_outdated() {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
    }
}
