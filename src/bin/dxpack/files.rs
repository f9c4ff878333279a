//! Reading inputs and replacing outputs. The path `-` is standard input or output.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use dxpack::root_signature::RootSignature;
use dxpack::{Editor, PartName, TextSyntax};

pub use crate::paths::{is_standard_stream, label};
use crate::report::{About, Failure, Outcome};
use crate::{atomic, overwrite};

static PIPE_IS_CLOSED: AtomicBool = AtomicBool::new(false);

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

/// Reads a source of the command, which no output of another kind may then replace.
pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = try_read(path).map_err(|cause| Failure::in_file(path, cause, None))?;
    if !is_standard_stream(path) {
        overwrite::note_source(path, &bytes);
    }
    Ok(bytes)
}

/// The same, but of a PDB or a C header it returns the container inside.
pub fn read_shader(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = read(path)?;
    match dxpack::unwrap_container(&bytes).about_input(path, &bytes)? {
        Cow::Owned(container) => Ok(container),
        Cow::Borrowed(_) => Ok(bytes),
    }
}

/// As `read_shader`, and a bare RTS0 part gets a container around it.
pub fn read_container(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = read(path)?;
    as_container(&bytes).map(Cow::into_owned).about_input(path, &bytes)
}

/// The container that a file stands for. Any other kind of file comes back as it is.
pub fn as_container(file: &[u8]) -> dxpack::Result<Cow<'_, [u8]>> {
    match RootSignature::is_bare_part(file) {
        true => Editor::new().with_part(PartName::RTS0, file).finish().map(Cow::Owned),
        false => dxpack::unwrap_container(file),
    }
}

pub fn read_text_as(path: &Path, syntax: TextSyntax) -> Outcome<String> {
    let bytes = read(path)?;
    dxpack::decode_text(&bytes, syntax).map(Cow::into_owned).about_input(path, &bytes)
}

pub fn create_directory(path: &Path) -> Outcome {
    let failed = |error| Failure::in_file(path, format!("cannot create: {error}"), None);
    if path.is_dir() { Ok(()) } else { fs::create_dir_all(path).map_err(failed) }
}

/// Writes binary output, which never goes to a terminal.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    if !is_standard_stream(path) {
        overwrite::check(path, bytes)?;
        replace(path, bytes)
    } else if io::stdout().is_terminal() {
        Err(Failure::usage("the output is binary: redirect it, or name a file with -o"))
    } else {
        print(bytes)
    }
}

/// Writes a file whose name the caller has made sure of, whatever is there.
pub fn replace(path: &Path, bytes: &[u8]) -> Outcome {
    let failed = |error| Failure::in_file(path, format!("cannot write: {error}"), None);
    atomic::replace(path, bytes).map_err(failed)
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
