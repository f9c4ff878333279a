//! The files that the `dxc` program writes, and what it prints.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::arguments::CONTAINER_OUTPUTS;
use super::flags::Flag;
use super::pdb::is_directory;
use super::{Action, Arguments, Outputs};
use crate::frontend::depfile;
use crate::support::terminal::Escaped;
use crate::{Container, Error, PartName, Result, disassemble};

/// Where an [`OutputFile`] goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A file.
    File(PathBuf),
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// Something for the caller to write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutputFile {
    /// Where it goes.
    pub destination: Destination,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl OutputFile {
    fn new(
        path: Option<impl Into<PathBuf>>,
        otherwise: Destination,
        bytes: impl Into<Vec<u8>>,
    ) -> Self {
        let destination = path.map_or(otherwise, |path| Destination::File(path.into()));
        Self { destination, bytes: bytes.into() }
    }

    fn at(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { destination: Destination::File(path.into()), bytes: bytes.into() }
    }
}

impl Arguments {
    /// The diagnostics, for the file of `-Fe` or for standard error.
    pub fn message_file(&self, outputs: &Outputs) -> OutputFile {
        OutputFile::new(self.value(Flag::MessageFile), Destination::Error, outputs.messages())
    }

    /// The directory that `-Fd` names, if its path ends in a slash.
    pub fn pdb_directory(&self) -> Option<&Path> {
        let path = self.value(Flag::PdbFile).filter(|path| is_directory(path))?;
        Some(Path::new(path.trim_end_matches('\\')))
    }

    /// Everything else that the flags ask for, from a run that succeeded.
    ///
    /// # Errors
    ///
    /// If the shader lacks something that is asked for, such as the private data of `-getprivate`.
    pub fn output_files(&self, outputs: &Outputs) -> Result<Vec<OutputFile>> {
        let input = self.input().unwrap_or(Path::new(""));
        let mut files = Vec::new();
        if self.has(Flag::ShowIncludes) {
            let line =
                |path: &PathBuf| format!("; Opening file [{}]\n", Escaped(&path.to_string_lossy()));
            let text = String::from_iter(outputs.dependencies.iter().skip(1).map(line));
            files.push(OutputFile { destination: Destination::Output, bytes: text.into() });
        }
        if let Some(text) = &outputs.preprocessed {
            let path =
                self.value(Flag::PreprocessedFile).map_or(input.with_extension("i"), Into::into);
            files.push(OutputFile::at(path, text.as_str()));
        }
        if let Some(object) = &outputs.object {
            self.container_files(object, outputs, &mut files)?;
        }
        let by_name = self.has(Flag::WriteDependencies).then(|| input.with_extension("d"));
        let path = self.value(Flag::DependencyFile).map(PathBuf::from).or(by_name);
        if path.is_some() || self.action() == Action::ListDependencies {
            let named = CONTAINER_OUTPUTS.into_iter().chain([Flag::PreprocessedFile]);
            let target = named.filter_map(|flag| self.value(flag)).map(Path::new).next();
            let rule = depfile(&[target.unwrap_or(input)], &outputs.dependencies)?;
            files.push(OutputFile::new(path, Destination::Output, rule));
        }
        Ok(files)
    }

    fn container_files(
        &self,
        object: &[u8],
        outputs: &Outputs,
        files: &mut Vec<OutputFile>,
    ) -> Result<()> {
        let lacks = |what: &str| Error::invalid(format!("the shader has no {what} to write"));
        if let Some(path) = self.value(Flag::PdbFile) {
            let pdb = outputs.pdb.as_ref().ok_or_else(|| lacks("debug information"))?;
            let stored = crate::debug::relative_path(&pdb.name);
            let in_folder = |folder: &Path| folder.join(stored.file_name().unwrap_or_default());
            let path = self.pdb_directory().map_or(path.into(), in_folder);
            files.push(OutputFile::at(path, pdb.bytes.as_slice()));
        }
        let main = match self.has(Flag::ExtractRootSignature) {
            true => (outputs.root_signature.as_deref(), "root signature"),
            false => (Some(object), "code"),
        };
        // A build asks all its targets for some parts, so DXC writes those that a target has.
        let is_loaded = self.action() == Action::LoadBinary;
        for (flag, (bytes, what), is_required) in [
            (Flag::ObjectFile, main, true),
            (Flag::ReflectionFile, (outputs.reflection.as_deref(), "reflection"), is_loaded),
            (
                Flag::RootSignatureFile,
                (outputs.root_signature.as_deref(), "root signature"),
                is_loaded,
            ),
            (Flag::HashFile, (outputs.hash.as_deref(), "hash"), is_loaded),
            (Flag::PrivateFile, (outputs.private_data.as_deref(), "private data"), true),
        ] {
            match (self.value(flag), bytes) {
                (Some(path), Some(bytes)) => files.push(OutputFile::at(path, bytes)),
                (Some(_), None) if is_required => return Err(lacks(what)),
                _ => {}
            }
        }
        if let Some(path) = self.value(Flag::HeaderFile) {
            let default_name = format!("g_{}", self.value(Flag::Entry).unwrap_or("main"));
            let name = self.value(Flag::VariableName).unwrap_or(&default_name);
            files.push(OutputFile::at(path, c_header(name, object)?));
        }
        let mut jobs = CONTAINER_OUTPUTS.into_iter().chain([Flag::VerifyRootSignature]);
        if self.has(Flag::ListingFile) || !jobs.any(|flag| self.has(flag)) {
            files.push(OutputFile::new(
                self.value(Flag::ListingFile),
                Destination::Output,
                listing(object)?,
            ));
        }
        Ok(())
    }
}

/// A root signature has no code, so its text stands in.
fn listing(object: &[u8]) -> Result<String> {
    let container = Container::parse(object).ok().filter(|it| it.part(PartName::DXIL).is_none());
    match container.map(|container| container.root_signature()).transpose()?.flatten() {
        Some(signature) => Ok(signature.to_text()? + "\n"),
        None => disassemble(object),
    }
}

/// The listing under `#if 0`, and then the array, laid out as DXC does.
fn c_header(name: &str, object: &[u8]) -> Result<String> {
    const BYTES_PER_LINE: usize = 12;
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character == '_' || character.is_ascii_alphanumeric());
    if !is_identifier {
        let message = format!("{name:?} cannot name an array in C");
        return Err(Error::invalid(message).with_help("give an identifier with -Vn"));
    }
    let mut text = String::from("#if 0\r\n");
    // C reads comments even under `#if 0`, and a name in the listing could open one.
    text.extend(listing(object)?.replace("/*", "/ *").lines().flat_map(|line| [line, "\r\n"]));
    _ = write!(text, "\r\n#endif\r\n\r\nconst unsigned char {name}[] = {{");
    let digits = hex::encode(object);
    for at in 0..object.len() {
        text += match at {
            0 => "\r\n  0x",
            _ if at % BYTES_PER_LINE == 0 => ",\r\n  0x",
            _ => ", 0x",
        };
        text += &digits[2 * at..][..2];
    }
    Ok(text + "\r\n};\r\n")
}
