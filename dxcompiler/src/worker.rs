//! Runs a compilation on a stack of its own.
//!
//! A deeply nested shader takes about a megabyte of stack, and an engine's jobs often have less.
//! The caller's include handler is still called on the caller's thread.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;

use dxpack::dxc::{Arguments, Outputs};

use crate::abi::{Outcome, Status};

/// Only the pages that are touched cost memory.
const STACK_BYTES: usize = 16 << 20;

pub fn run(
    arguments: &Arguments,
    source: &[u8],
    load: impl Fn(&Path) -> io::Result<Vec<u8>>,
) -> Outcome<Outputs> {
    std::thread::scope(|scope| {
        let ((ask, asked), (answer, answered)) = (channel::<PathBuf>(), channel());
        let compile = move || {
            arguments.run(source, &|path: &Path| {
                ask.send(path.into()).map_err(io::Error::other)?;
                answered.recv().map_err(io::Error::other)?
            })
        };
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
        let worker = worker.spawn_scoped(scope, compile).map_err(|_| Status::OUT_OF_MEMORY)?;
        for path in asked {
            _ = answer.send(load(&path));
        }
        worker.join().map_err(|_| Status::FAIL)
    })
}
