//! Finds and keeps the files of one run.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::ops::{Index, IndexMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::built_in_headers::{self, BuiltInHeader};
use super::limits::{INCLUDE_LOOKUPS, INCLUDE_NAME_BYTES, Meter, SOURCE_BYTES};
use super::read::OpenFile;
use super::{HlslSource, IncludeResolver, Language};
use crate::support::decode::undecodable;
use crate::support::limits::TRAIL_STEPS;
use crate::support::source_map::SourceText;
use crate::{Error, ErrorKind, Result, Symbol, TextSyntax, decode_text};

/// The operand of an `#include`.
pub(super) struct HeaderName {
    /// With forward slashes.
    pub(super) path: String,
    pub(super) is_angled: bool,
}

impl HeaderName {
    /// Reads the `"name"` or `<name>` that `text` starts with. Backslashes are no escapes here.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let is_angled = text.starts_with('<');
        let inside = text.strip_prefix(['"', '<']);
        let inside = inside.and_then(|rest| rest.split_once(if is_angled { '>' } else { '"' }));
        let Some((name, _)) = inside.filter(|(name, _)| !name.is_empty()) else {
            return Err(Error::malformed("expected the name of a file")
                .with_help("write it as \"name\" or <name>"));
        };
        INCLUDE_NAME_BYTES.check(name.len())?;
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(undecodable());
        }
        Ok(Self { path: name.replace('\\', "/"), is_angled })
    }

    pub(super) fn built_in(&self, language: Language) -> Option<BuiltInHeader> {
        built_in_headers::named(&self.path, language).filter(|_| self.is_angled)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileId(usize);

/// A file that was read.
#[derive(Clone)]
pub(crate) struct SourceFile {
    /// The path by which it was first reached.
    pub(crate) path: PathBuf,
    text: Arc<SourceText>,
    /// It has `#pragma once`.
    pub(super) is_once: bool,
    /// All of it is within an `#ifndef` of this macro.
    pub(super) guard: Option<Symbol>,
}

impl SourceFile {
    pub(super) fn shared_text(&self) -> Arc<SourceText> {
        Arc::clone(&self.text)
    }
}

#[derive(Default)]
pub(super) struct Files<'a> {
    resolver: Option<&'a dyn IncludeResolver>,
    include_dirs: &'a [PathBuf],
    pub(super) known: KnownFiles,
}

/// What a run has learned of the files so far.
#[derive(Clone)]
pub(super) struct KnownFiles {
    files: Vec<SourceFile>,
    by_canonical_path: HashMap<PathBuf, FileId>,
    /// The caller's file, until an include makes its canonical path worth the system calls.
    unresolved_main: Option<FileId>,
    /// What each path that was tried led to.
    by_path: HashMap<PathBuf, Option<(FileId, PathBuf)>>,
    bytes: Meter,
    lookups: Meter,
}

impl Default for KnownFiles {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            by_canonical_path: HashMap::new(),
            unresolved_main: None,
            by_path: HashMap::new(),
            bytes: Meter::new(SOURCE_BYTES),
            lookups: Meter::new(INCLUDE_LOOKUPS),
        }
    }
}

#[cfg(feature = "hlsl")]
impl KnownFiles {
    /// Whether the first file is this source.
    pub(super) fn start_with(&self, source: &HlslSource<'_>) -> bool {
        let main = self.files.first();
        main.is_some_and(|main| main.path == source.path && main.text.text == source.text)
    }
}

impl Index<FileId> for Files<'_> {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.known.files[file.0]
    }
}

impl IndexMut<FileId> for Files<'_> {
    fn index_mut(&mut self, file: FileId) -> &mut SourceFile {
        &mut self.known.files[file.0]
    }
}

impl<'a> Files<'a> {
    pub(super) fn new(source: &'a HlslSource<'a>) -> Self {
        Self { resolver: source.resolver, include_dirs: &source.include_dirs, ..Self::default() }
    }

    pub(super) fn has_resolver(&self) -> bool {
        self.resolver.is_some()
    }

    pub(super) fn into_read(self) -> Vec<SourceFile> {
        self.known.files
    }

    pub(super) fn add_main(
        &mut self,
        source: &HlslSource<'_>,
    ) -> Result<(FileId, Arc<SourceText>)> {
        self.known.bytes.add(source.text.len())?;
        let file = self.add(&source.path, source.text.into());
        self.known.unresolved_main = Some(file);
        Ok((file, self[file].shared_text()))
    }

    fn add(&mut self, path: &Path, text: String) -> FileId {
        let (path, text) = (path.into(), SourceText::new(text));
        self.known.files.push(SourceFile { path, text, is_once: false, guard: None });
        FileId(self.known.files.len() - 1)
    }

    /// Where DXC looks: for a quoted name, beside each open file from the innermost one out; and
    /// then in the include folders.
    fn folders<'b>(&'b self, name: &HeaderName, open_files: &'b [OpenFile]) -> Vec<&'b Path> {
        if Path::new(&name.path).is_absolute() {
            return vec![Path::new("")];
        }
        let open_files = open_files.iter().rev().filter(|_| !name.is_angled);
        let beside = open_files.filter_map(|open| open.path.parent());
        let mut folders: Vec<_> =
            beside.chain(self.include_dirs.iter().map(PathBuf::as_path)).collect();
        folders.dedup();
        folders
    }

    /// The file that a name stands for, and the path that reached it.
    pub(super) fn find(
        &mut self,
        name: &HeaderName,
        open_files: &[OpenFile],
    ) -> Result<Option<(FileId, PathBuf)>> {
        let Some(resolver) = self.resolver else { return Ok(None) };
        let folders = self.folders(name, open_files);
        let paths: Vec<_> = folders.iter().map(|folder| folder.join(&name.path)).collect();
        for path in &paths {
            if let Some(found) = self.open(resolver, path)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub(super) fn not_found(&self, name: &HeaderName, open_files: &[OpenFile]) -> Error {
        let folders = self.folders(name, open_files).into_iter().take(TRAIL_STEPS);
        let shown = |folder: &Path| match folder.as_os_str().is_empty() {
            true => ".".into(),
            false => folder.display().to_string(),
        };
        let searched = folders.map(shown).collect::<Vec<_>>().join(", ");
        let help = match name.path.as_bytes() {
            [_, b':', b'/', ..] => "the path names a Windows drive: make it relative".into(),
            [b'/', ..] => "the path is absolute, so no folder is searched".into(),
            _ if name.is_angled => {
                "a name in <> is looked for only in the include folders (-I)".into()
            }
            _ => format!("add its folder to the include folders (-I); it is not in {searched}"),
        };
        Error::invalid(format!("cannot find the include {}", name.path)).with_help(help)
    }

    /// As on Windows, a file in another letter case counts before any in a later folder.
    fn open(
        &mut self,
        resolver: &dyn IncludeResolver,
        path: &Path,
    ) -> Result<Option<(FileId, PathBuf)>> {
        self.known.lookups.add(1)?;
        if let Some(known) = self.known.by_path.get(path) {
            return Ok(known.clone());
        }
        let mut found = self.load(resolver, path)?.map(|file| (file, path.into()));
        if found.is_none()
            && let Some(other) = if_found(resolver.in_another_case(path), path)?
        {
            found = self.load(resolver, &other)?.map(|file| (file, other));
        }
        self.known.by_path.insert(path.into(), found.clone());
        Ok(found)
    }

    fn load(&mut self, resolver: &dyn IncludeResolver, path: &Path) -> Result<Option<FileId>> {
        if let Some(main) = self.known.unresolved_main.take()
            && let Ok(path) = resolver.canonical(&self[main].path)
        {
            self.known.by_canonical_path.insert(path, main);
        }
        let Some(canonical) = if_found(resolver.canonical(path), path)? else { return Ok(None) };
        if let Some(&file) = self.known.by_canonical_path.get(&canonical) {
            return Ok(Some(file));
        }
        let Some(bytes) = if_found(resolver.read(&canonical), path)? else { return Ok(None) };
        let in_file = |error: Error| error.within(path.display());
        self.known.bytes.add(bytes.len()).map_err(in_file)?;
        let text = match decode_text(&bytes, TextSyntax::Preprocessed).map_err(in_file)? {
            // An engine's headers are too large to copy.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).unwrap_or_default()
            }
            text => text.into_owned(),
        };
        let file = self.add(path, text);
        self.known.by_canonical_path.insert(canonical, file);
        Ok(Some(file))
    }
}

/// The error for including `file` if it is open twice already. It points at the first `#include`
/// that opened it again, since the rest of the chain only repeats itself.
pub(super) fn cycle(file: FileId, open_files: &[OpenFile]) -> Option<Error> {
    let second = open_files.iter().filter(|open| open.file == Some(file)).nth(1)?;
    let message = format!("{} includes itself without end", second.path.display());
    let error = Error::new(ErrorKind::LimitExceeded, message)
        .with_help("break the include cycle with `#pragma once` or an include guard");
    Some(error.at(second.included_at))
}

/// Distinguishes a file that is not there from one that cannot be read.
fn if_found<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(Error::invalid(format!("cannot read {}: {error}", path.display()))),
    }
}
