//! Puts a whole file in place, or leaves things as they were.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;

use crate::{interrupt, paths};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if paths::is_spelled_as_directory(path) {
        return Err(io::Error::other("the path names a directory: put a file's name after it"));
    }
    match fs::metadata(path) {
        // Renaming would put a plain file in the place of a pipe or /dev/null.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        // Renaming needs only the directory's permission, so it would pass over the file's.
        Ok(existing) if is_read_only(path, &existing) => {
            Err(io::Error::other("the file is read-only: make it writable, or name another output"))
        }
        Ok(existing) if existing.len() == bytes.len() as u64 && refresh(path, bytes) => Ok(()),
        Ok(existing) => write_and_rename(&fs::canonicalize(path)?, bytes, Some(&existing)),
        Err(error) if error.kind() == ErrorKind::NotFound => create(&end_of_links(path), bytes),
        Err(error) => Err(error),
    }
}

fn is_read_only(path: &Path, existing: &Metadata) -> bool {
    let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
    existing.permissions().readonly()
        || File::options().write(true).open(path).is_err_and(is_denied)
}

/// Where a dangling symbolic link leads. Any other path is its own end.
fn end_of_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS + 1).last().unwrap_or_default()
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if create_unnamed(path, bytes).is_ok() {
        return Ok(());
    }
    write_and_rename(path, bytes, None)
}

/// A file that has these bytes already needs only a new time, for build systems to see.
fn refresh(path: &Path, bytes: &[u8]) -> bool {
    let touch = || File::options().write(true).open(path)?.set_modified(SystemTime::now());
    fs::read(path).is_ok_and(|existing| existing == bytes) && touch().is_ok()
}

/// Waits for the disk, so that not even a power cut costs both the old file and the new.
fn write_and_rename(path: &Path, bytes: &[u8], existing: Option<&Metadata>) -> io::Result<()> {
    interrupt::after(|| {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        if let Some(existing) = existing {
            keep_attributes(path, existing, file.as_file())?;
        }
        file.commit()
    })
}

/// `AtomicWriteFile` keeps the mode, but the group only where it can keep the owner too.
#[cfg(unix)]
fn keep_attributes(path: &Path, existing: &Metadata, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    // A user can give a file only to a group of their own.
    _ = fchown(new, None, Some(existing.gid()));
    for name in xattr::list(path).into_iter().flatten() {
        let value = xattr::get(path, &name);
        let copied = value.and_then(|value| new.set_xattr(&name, &value.unwrap_or_default()));
        // The system labels each new file itself, and may let nobody else do so.
        if !name.as_encoded_bytes().starts_with(b"security.") {
            copied?;
        }
    }
    new.set_permissions(existing.permissions())
}

#[cfg(not(unix))]
fn keep_attributes(_: &Path, existing: &Metadata, new: &File) -> io::Result<()> {
    new.set_permissions(existing.permissions())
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
