//! Puts a whole file in place, or leaves things as they were.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;

use crate::interrupt;

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // Renaming would put a plain file in the place of a link, a pipe or /dev/null.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        Ok(existing) if existing.len() == bytes.len() as u64 && refresh(path, bytes) => Ok(()),
        Ok(_) => write_and_rename(&fs::canonicalize(path)?, bytes),
        #[cfg(target_os = "linux")]
        Err(_) if create_unnamed(path, bytes).is_ok() => Ok(()),
        Err(_) => write_and_rename(path, bytes),
    }
}

/// A file that has these bytes already needs only a new time, for build systems to see.
fn refresh(path: &Path, bytes: &[u8]) -> bool {
    let touch = || File::options().write(true).open(path)?.set_modified(SystemTime::now());
    fs::read(path).is_ok_and(|existing| existing == bytes) && touch().is_ok()
}

/// Waits for the disk, so that not even a power cut costs both the old file and the new.
fn write_and_rename(path: &Path, bytes: &[u8]) -> io::Result<()> {
    interrupt::after(|| {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    })
}

/// A new file has no original to protect, and waiting for the disk costs more than making it.
/// It gets its name only once it is whole.
#[cfg(target_os = "linux")]
fn create_unnamed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use nix::fcntl::{AT_FDCWD, AtFlags, OFlag};

    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let mut file =
        File::options().write(true).custom_flags(OFlag::O_TMPFILE.bits()).open(folder)?;
    file.write_all(bytes)?;
    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(nix::unistd::linkat(AT_FDCWD, &*unnamed, AT_FDCWD, path, AtFlags::AT_SYMLINK_FOLLOW)?)
}
