//! Keeps an output from replacing a file that is not an earlier version of it.
//!
//! A file that the command reads is never replaced by another kind. Any other file is, with `--force`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use dxpack::{Container, FileKind, PartName};

use crate::paths::has_extension;
use crate::report::{Failure, Outcome};

static SOURCES: Mutex<Sources> =
    Mutex::new(Sources { named: BTreeMap::new(), real: BTreeMap::new() });

/// The files that options and includes have named so far.
struct Sources {
    /// Real paths cost system calls, so these wait until an output would replace a file.
    named: BTreeMap<PathBuf, Format>,
    real: BTreeMap<PathBuf, Format>,
}

impl Sources {
    fn format_of(&mut self, real: &Path) -> Option<Format> {
        let named = std::mem::take(&mut self.named).into_iter();
        self.real.extend(named.filter_map(|(path, format)| Some((real_file(&path)?, format))));
        self.real.get(real).copied()
    }
}

static IS_FORCED: AtomicBool = AtomicBool::new(false);

/// As much of a file as `FileKind` looks at.
const SAMPLE_BYTES: u64 = 1 << 16;

const CONTAINER_EXTENSIONS: &[&str] = &["dxil", "dxbc", "cso"];
const SOURCE_EXTENSIONS: &[&str] =
    &["hlsl", "hlsli", "fx", "fxh", "wgsl", "glsl", "vert", "frag", "comp", "geom", "tesc", "tese"];

pub fn force() {
    IS_FORCED.store(true, Ordering::Relaxed);
}

pub fn is_forced() -> bool {
    IS_FORCED.load(Ordering::Relaxed)
}

/// What a file holds, as far as it takes to tell a new version from something else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Shader,
    RootSignature,
    Bitcode,
    Elf,
    /// Text, a PDB, or the contents of a part. No command edits these.
    Other,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Self {
        let is_root_signature = |container: Container<'_>| {
            container.part(PartName::RTS0).is_some()
                && container.part(PartName::SFI0).is_none()
                && container.stage().is_none()
        };
        match bytes.get(..4).unwrap_or_default() {
            b"DXBC" if Container::parse(bytes).is_ok_and(is_root_signature) => Self::RootSignature,
            b"DXBC" => Self::Shader,
            b"BC\xC0\xDE" => Self::Bitcode,
            b"\x7FELF" => Self::Elf,
            _ => Self::Other,
        }
    }

    /// Refuses to put `output` in the place of the source at `path`, which has this format.
    pub fn admit(self, path: &Path, output: &[u8]) -> Outcome {
        if self != Self::Other && self == Self::of(output) {
            return Ok(());
        }
        Err(replaces_input(path))
    }
}

pub fn replaces_input(path: &Path) -> Failure {
    Failure::usage(format!(
        "{} is read by this command, and would be replaced by another kind of file: \
         name another output",
        path.display()
    ))
}

/// The real path of a file. A device, such as a terminal, has nothing to lose.
fn real_file(path: &Path) -> Option<PathBuf> {
    path.is_file().then(|| fs::canonicalize(path).ok()).flatten()
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    real_file(first).is_some_and(|first| real_file(second) == Some(first))
}

pub fn note_source(path: &Path, bytes: &[u8]) {
    let format = Format::of(bytes);
    SOURCES.lock().unwrap_or_else(PoisonError::into_inner).named.insert(path.into(), format);
}

pub fn check(path: &Path, output: &[u8]) -> Outcome {
    let Some(real) = real_file(path) else { return Ok(()) };
    let format = SOURCES.lock().unwrap_or_else(PoisonError::into_inner).format_of(&real);
    if let Some(format) = format {
        return format.admit(path, output);
    }
    // What cannot be read is left for the write to report.
    let mut start = Vec::new();
    _ = File::open(&real).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut start));
    let Some(what) = worth_keeping(&real, &start, output).filter(|_| !is_forced()) else {
        return Ok(());
    };
    let message = format!("it holds {what}, which this output would destroy");
    Err(Failure::in_file(path, message, Some("name another output, or give --force")))
}

/// What the file at `path`, which starts with `old`, holds if it is no earlier version of `new`.
fn worth_keeping(path: &Path, old: &[u8], new: &[u8]) -> Option<&'static str> {
    use FileKind as K;
    let is_preprocessed = |text: &[u8]| text.starts_with(b"#line 1 ");
    if old.is_empty() || new.starts_with(old) || is_preprocessed(old) && is_preprocessed(new) {
        return None;
    }
    let (kind, new_kind) = (K::of(old), K::of(new));
    let is_named_as_container = has_extension(path, CONTAINER_EXTENSIONS);
    let is_new_binary = matches!(new_kind, K::Container | K::Bitcode | K::Elf | K::Pdb);
    Some(match kind {
        K::Hlsl | K::WgslOrGlsl if has_extension(path, SOURCE_EXTENSIONS) => "a shader's source",
        _ if kind == new_kind => return None,
        K::Container if is_named_as_container => "a shader container",
        K::Container => return None,
        K::Bitcode => "bitcode",
        K::SpirV => "SPIR-V",
        K::Elf => "an ELF file",
        K::Pdb => "a PDB",
        K::TextualIr => "a listing",
        K::CHeader => "a C header",
        // Text outputs have no signature by which to know an earlier one.
        _ if !is_new_binary && new_kind != K::CHeader => return None,
        // An interrupted tool can leave anything behind.
        K::Text | K::Unknown if is_named_as_container => return None,
        K::Hlsl | K::WgslOrGlsl => "a shader's source",
        K::Unknown => "data of an unknown kind",
        _ => "text",
    })
}
