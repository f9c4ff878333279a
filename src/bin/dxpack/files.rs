//! Reading inputs and replacing outputs. The path `-` is standard input or output.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::atomic::replace;
use crate::report::{Failure, Outcome};

static PIPE_IS_CLOSED: AtomicBool = AtomicBool::new(false);

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How messages name a path.
pub fn label(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// Stops one byte past the library's largest input, so that an endless stream is refused too.
pub fn try_read(path: &Path) -> Result<Vec<u8>, String> {
    let most = dxpack::MAX_INPUT_BYTES as u64;
    let mut bytes = Vec::new();
    let read = if is_standard_stream(path) {
        io::stdin().lock().take(most + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes
                .try_reserve_exact(file.metadata()?.len().min(most + 1).try_into().unwrap_or(0))?;
            file.take(most + 1).read_to_end(&mut bytes)
        })
    };
    match read {
        Ok(size) if size <= dxpack::MAX_INPUT_BYTES => Ok(bytes),
        Ok(_) => Err(format!("larger than the limit of {most} bytes")),
        Err(error) => Err(format!("cannot read: {error}")),
    }
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    try_read(path).map_err(|cause| Failure::in_file(path, cause, None))
}

pub fn read_text(path: &Path) -> Outcome<String> {
    decode(path, &read(path)?)
}

/// UTF-8, or the UTF-16 that a byte-order mark announces.
pub fn decode(path: &Path, bytes: &[u8]) -> Outcome<String> {
    let most = dxpack::MAX_TEXT_BYTES;
    if bytes.len() > most {
        let message = format!("larger than the limit of {most} bytes of text");
        return Err(Failure::in_file(path, message, None));
    }
    Ok(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// Writes binary output, which never goes to a terminal.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    if !is_standard_stream(path) {
        replace(path, bytes).map_err(|e| Failure::in_file(path, format!("cannot write: {e}"), None))
    } else if io::stdout().is_terminal() {
        Err(Failure::usage("the output is binary: redirect it, or name a file with -o"))
    } else {
        print(bytes)
    }
}

/// Writes to standard output. A reader that has stopped listening is no error.
pub fn print(output: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output.as_ref()).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            PIPE_IS_CLOSED.store(true, Ordering::Relaxed);
        }
        Err(error) => return Err(Failure::stdout(error)),
    }
    Ok(())
}

/// Whether the reader of standard output has stopped listening.
pub fn pipe_is_closed() -> bool {
    PIPE_IS_CLOSED.load(Ordering::Relaxed)
}
