//! Makes Ctrl-C and its kin wait until no temporary file is left.

use std::sync::{Once, RwLock};

/// Held for reading while a temporary file has a name.
static UNFINISHED: RwLock<()> = RwLock::new(());

/// Does work that an interrupt must not cut short.
pub fn after<T>(work: impl FnOnce() -> T) -> T {
    watch();
    let _unfinished = UNFINISHED.read();
    work()
}

/// Must come before any other thread starts, since threads inherit the blocked signals.
pub fn watch() {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(start_watcher);
}

/// Passes each signal on late, so that one which the caller ignores, as `nohup` does, stays ignored.
#[cfg(unix)]
fn start_watcher() {
    use nix::sys::signal::{SigSet, Signal, raise};

    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    let pass_on = move || -> nix::Result<()> {
        loop {
            let signal = signals.wait()?;
            let _all_finished = UNFINISHED.write();
            signals.thread_unblock()?;
            raise(signal)?;
            signals.thread_block()?;
        }
    };
    if signals.thread_block().is_ok() && std::thread::Builder::new().spawn(pass_on).is_err() {
        _ = signals.thread_unblock();
    }
}

#[cfg(not(unix))]
fn start_watcher() {
    /// The status that shells give an interrupted command.
    const INTERRUPTED: i32 = 130;
    _ = ctrlc::try_set_handler(|| {
        let _all_finished = UNFINISHED.write();
        std::process::exit(INTERRUPTED)
    });
}
