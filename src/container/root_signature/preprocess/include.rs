//! Finds and keeps the files of one run, and names a place in them for an error.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::file::SourceFile;
use super::limits::{INCLUDE_LOOKUPS, INCLUDE_NAME_BYTES, Meter, STORED_LINES};
use super::resolver::IncludeResolver;
use super::source::HlslSource;
use super::token::{InclusionId, LocatedError, Location};
use crate::support::decode::undecodable;
use crate::support::limits::ROOT_SOURCE_BYTES;
use crate::{Error, ErrorKind, Result, TextSyntax, decode_text};

const BUILT_IN_HEADERS: [&str; 7] = [
    "dx/linalg.h",
    "enable_if",
    "type_traits",
    "vector_utils",
    "vk/khr/cooperative_matrix.h",
    "vk/opcode_selector.h",
    "vk/spirv.h",
];

/// An error names this many includes at most.
const LONGEST_CHAIN: usize = 12;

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

    /// Whether DXC has the header built in. Those hold templates, and no root signature.
    pub(super) fn is_built_in(&self) -> bool {
        self.is_angled && BUILT_IN_HEADERS.contains(&&*self.path)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileId(usize);

/// A file, and the path by which it was reached.
pub(super) struct Found {
    pub(super) file: FileId,
    pub(super) path: PathBuf,
}

struct Inclusion {
    found: Found,
    included_at: Option<Location>,
}

pub(super) struct Files<'a> {
    source: &'a HlslSource<'a>,
    files: Vec<Rc<SourceFile>>,
    by_canonical_path: HashMap<PathBuf, FileId>,
    /// What each path that was tried led to.
    by_path: HashMap<PathBuf, Option<FileId>>,
    inclusions: Vec<Inclusion>,
    bytes: Meter,
    stored_lines: Meter,
    lookups: Meter,
}

impl<'a> Files<'a> {
    /// The caller's own file is the first.
    pub(super) const MAIN: FileId = FileId(0);

    pub(super) fn new(source: &'a HlslSource<'a>) -> Result<Self> {
        let mut files = Self {
            source,
            files: Vec::new(),
            by_canonical_path: HashMap::new(),
            by_path: HashMap::new(),
            inclusions: Vec::new(),
            bytes: Meter::new(ROOT_SOURCE_BYTES),
            stored_lines: Meter::new(STORED_LINES),
            lookups: Meter::new(INCLUDE_LOOKUPS),
        };
        files.bytes.add(source.text.len())?;
        files.add(source.text.into());
        if let Some(Ok(path)) = source.resolver.map(|resolver| resolver.canonical(&source.path)) {
            files.by_canonical_path.insert(path, Self::MAIN);
        }
        Ok(files)
    }

    pub(super) fn add(&mut self, text: String) -> FileId {
        self.files.push(Rc::new(SourceFile::new(text, &mut self.stored_lines)));
        FileId(self.files.len() - 1)
    }

    pub(super) fn enter(&mut self, found: Found, included_at: Option<Location>) -> InclusionId {
        self.inclusions.push(Inclusion { found, included_at });
        InclusionId(self.inclusions.len() - 1)
    }

    pub(super) fn found(&self, inclusion: InclusionId) -> &Found {
        &self.inclusions[inclusion.0].found
    }

    pub(super) fn text_of(&self, inclusion: InclusionId) -> &Rc<SourceFile> {
        &self.files[self.found(inclusion).file.0]
    }

    /// A location, and then each `#include` that led to it.
    pub(super) fn chain(&self, location: Location) -> impl Iterator<Item = Location> {
        std::iter::successors(Some(location), |inner| {
            self.inclusions[inner.inclusion.0].included_at
        })
    }

    /// Where DXC looks: for a quoted name, beside each open file from the innermost one out; and
    /// then in the include folders.
    fn folders(&self, name: &HeaderName, at: Location) -> Vec<&Path> {
        let open_files = self.chain(at).filter(|_| !name.is_angled);
        let beside = open_files.filter_map(|open| self.found(open.inclusion).path.parent());
        let mut folders: Vec<_> =
            beside.chain(self.source.include_dirs.iter().map(PathBuf::as_path)).collect();
        if Path::new(&name.path).is_absolute() {
            folders = vec![Path::new("")];
        }
        folders.dedup();
        folders
    }

    pub(super) fn find(&mut self, name: &HeaderName, at: Location) -> Result<Option<Found>> {
        let Some(resolver) = self.source.resolver else { return Ok(None) };
        let folders = self.folders(name, at);
        let paths: Vec<_> = folders.iter().map(|folder| folder.join(&name.path)).collect();
        for path in &paths {
            if let Some(file) = self.open(resolver, path)? {
                return Ok(Some(Found { file, path: path.clone() }));
            }
        }
        for path in &paths {
            if let Some(path) = if_found(resolver.in_another_case(path), path)?
                && let Some(file) = self.open(resolver, &path)?
            {
                return Ok(Some(Found { file, path }));
            }
        }
        Ok(None)
    }

    pub(super) fn not_found(&self, name: &HeaderName, at: Location) -> Error {
        let folders = self.folders(name, at).into_iter().take(LONGEST_CHAIN);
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

    /// The error for including `file` at `at` if it is open already. It points at the first
    /// `#include` that did so, since the rest of the chain only repeats itself.
    pub(super) fn cycle(&self, file: FileId, at: Location) -> Option<LocatedError> {
        let chain: Vec<_> = self.chain(at).collect();
        let mut readings =
            chain.iter().rev().filter(|link| self.found(link.inclusion).file == file);
        let second = readings.nth(1)?.inclusion;
        let message = format!("{} includes itself without end", self.found(second).path.display());
        let error = Error::new(ErrorKind::LimitExceeded, message)
            .with_help("break the include cycle with `#pragma once` or an include guard");
        Some(self.inclusions[second.0].included_at?.locate(error))
    }

    fn open(&mut self, resolver: &dyn IncludeResolver, path: &Path) -> Result<Option<FileId>> {
        self.lookups.add(1)?;
        if let Some(&known) = self.by_path.get(path) {
            return Ok(known);
        }
        let file = self.load(resolver, path)?;
        self.by_path.insert(path.into(), file);
        Ok(file)
    }

    fn load(&mut self, resolver: &dyn IncludeResolver, path: &Path) -> Result<Option<FileId>> {
        let Some(canonical) = if_found(resolver.canonical(path), path)? else { return Ok(None) };
        if let Some(&file) = self.by_canonical_path.get(&canonical) {
            return Ok(Some(file));
        }
        let Some(bytes) = if_found(resolver.read(&canonical), path)? else { return Ok(None) };
        let in_file = |error: Error| error.within(path.display());
        self.bytes.add(bytes.len()).map_err(in_file)?;
        let text = decode_text(&bytes, TextSyntax::Preprocessed).map_err(in_file)?;
        let file = self.add(text.into_owned());
        self.by_canonical_path.insert(canonical, file);
        Ok(Some(file))
    }

    /// The error as the caller sees it. Its span lies in the caller's own text: at the fault, or at
    /// the `#include` that leads to it. The message then names the file, the line and the chain.
    pub(super) fn explain(&self, LocatedError { mut error, location }: LocatedError) -> Error {
        let chain: Vec<_> = self.chain(location).collect();
        let outermost = chain.last().copied().unwrap_or(location);
        let root = self.found(outermost.inclusion);
        if root.file != Self::MAIN {
            return error.within(root.path.display());
        }
        if chain.len() > 1 {
            let mut places: Vec<_> =
                chain.iter().take(LONGEST_CHAIN).map(|&link| self.file_and_line(link)).collect();
            if chain.len() > LONGEST_CHAIN {
                places.push("others".into());
            }
            error = error.within(format!(
                "{}, included from {}",
                places[0],
                places[1..].join(", from ")
            ));
        }
        let main = self.text_of(outermost.inclusion);
        error.at_text(&main.original, main.original_bytes(outermost.bytes()))
    }

    fn file_and_line(&self, location: Location) -> String {
        let file = self.text_of(location.inclusion);
        let before = &file.original.as_bytes()[..file.original_bytes(location.bytes()).start];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("{}:{line}", self.found(location.inclusion).path.display())
    }
}

/// Tells a file that is not there from one that cannot be read.
fn if_found<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(Error::invalid(format!("cannot read {}: {error}", path.display()))),
    }
}
