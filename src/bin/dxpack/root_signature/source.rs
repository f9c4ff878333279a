//! The file that a command takes a root signature from: text, HLSL, a container or a bare part.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use dxpack::info::{ShaderFlags, ShaderModel, ShaderStage};
use dxpack::root_signature::{FileSystem, HlslSource, IncludeResolver, RootSignature, Version};
use dxpack::{Container, ModuleInfo, PartName, TextSyntax};

use crate::report::{self, About, Failure, Outcome};
use crate::{files, overwrite};

/// Which root signature of a file is meant.
#[derive(Clone, clap::Args)]
pub struct Selection {
    /// The string macro that holds the root signature, if its file is HLSL
    #[arg(long, value_name = "NAME")]
    define: Option<String>,
    /// Also look for includes in this folder; may be repeated
    #[arg(short = 'I', value_name = "DIR", requires = "define")]
    pub include_dirs: Vec<PathBuf>,
    /// Define a macro before a source is read, as 1 if there is no value; may be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]", requires = "define")]
    macros: Vec<String>,
    /// The subobject that holds the root signature, if its file is a library with several
    #[arg(long, value_name = "NAME", conflicts_with = "define")]
    subobject: Option<String>,
}

/// A root signature's file, which has been read once for any number of shaders.
pub struct Source {
    path: PathBuf,
    contents: Contents,
}

enum Contents {
    Compiled(RootSignature),
    Hlsl(Hlsl),
}

/// A macro, whose meaning may depend on the shader that it is for.
struct Hlsl {
    text: String,
    name: String,
    selection: Selection,
    version: Version,
    by_target: Mutex<HashMap<Option<Target>, dxpack::Result<RootSignature>>>,
}

/// All that the preprocessor learns from a shader.
#[derive(PartialEq, Eq, Hash)]
struct Target {
    stage: ShaderStage,
    model: ShaderModel,
    has_16_bit_types: bool,
}

impl Selection {
    /// Each `-D`, as a name and a value.
    pub fn macros(&self) -> impl Iterator<Item = (&str, &str)> {
        self.macros.iter().map(|definition| definition.split_once('=').unwrap_or((definition, "1")))
    }

    pub fn is_given(&self) -> bool {
        self.define.is_some() || self.subobject.is_some()
    }

    /// Without a version, text is 1.1 and a compiled root signature keeps its own.
    pub fn open(&self, path: &Path, version: Option<Version>) -> Outcome<Source> {
        let bytes = files::read_shader(path)?;
        let label = files::label(path);
        let is_compiled = bytes.starts_with(b"DXBC") || RootSignature::is_bare_part(&bytes);
        let contents = match &self.define {
            Some(_) if is_compiled => {
                return Err(Failure::usage(format!(
                    "{label} is compiled, so it has no macro to name"
                )));
            }
            None if is_compiled => {
                let part = part_in_file(path, &bytes, self.subobject.as_deref())?;
                let stored = RootSignature::parse(&part).about(path)?;
                stored.check().about(path)?;
                Contents::Compiled(
                    stored.to_version(version.unwrap_or(stored.version)).about(path)?,
                )
            }
            None if self.subobject.is_some() => {
                return Err(Failure::usage(format!(
                    "{label} is no library, so it has no subobject to name"
                )));
            }
            None => {
                Contents::Compiled(compile_bare_text(path, &bytes, version.unwrap_or_default())?)
            }
            Some(name) => Contents::Hlsl(Hlsl {
                text: decode(path, &bytes, TextSyntax::Preprocessed)?,
                name: name.clone(),
                selection: self.clone(),
                version: version.unwrap_or_default(),
                by_target: Mutex::default(),
            }),
        };
        if let Contents::Compiled(signature) = &contents {
            print_warnings(path, signature);
        }
        Ok(Source { path: path.into(), contents })
    }
}

impl Source {
    /// A valid root signature, whose own warnings have been printed.
    pub fn for_shader(&self, shader: Option<&ModuleInfo>) -> Outcome<RootSignature> {
        let hlsl = match &self.contents {
            Contents::Compiled(signature) => return Ok(signature.clone()),
            Contents::Hlsl(hlsl) => hlsl,
        };
        let target = shader.map(|shader| Target {
            stage: shader.profile,
            model: shader.shader_model,
            has_16_bit_types: shader.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION),
        });
        let mut by_target = hlsl.by_target.lock().unwrap_or_else(PoisonError::into_inner);
        let compiled = by_target.entry(target).or_insert_with(|| {
            hlsl.compile(&self.path, shader)
                .inspect(|signature| print_warnings(&self.path, signature))
        });
        compiled.clone().about_text(&self.path, &hlsl.text)
    }
}

impl Hlsl {
    fn compile(&self, path: &Path, shader: Option<&ModuleInfo>) -> dxpack::Result<RootSignature> {
        let mut source = HlslSource::new(path, &self.text).with_resolver(&ProtectedIncludes);
        for folder in &self.selection.include_dirs {
            source = source.with_include_dir(folder);
        }
        for (name, value) in self.selection.macros() {
            source = source.with_macro(name, value);
        }
        if let Some(shader) = shader {
            source = source.for_shader(shader);
        }
        RootSignature::from_source(&source, &self.name, self.version)
    }
}

/// Reads includes from disk, and keeps outputs from replacing them.
struct ProtectedIncludes;

impl IncludeResolver for ProtectedIncludes {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        FileSystem.read(path).inspect(|bytes| overwrite::note_source(path, bytes))
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        FileSystem.canonical(path)
    }

    fn in_another_case(&self, path: &Path) -> io::Result<PathBuf> {
        FileSystem.in_another_case(path)
    }
}

fn print_warnings(path: &Path, signature: &RootSignature) {
    for warning in signature.warnings() {
        report::warn(path, warning);
    }
}

fn decode(path: &Path, bytes: &[u8], syntax: TextSyntax) -> Outcome<String> {
    dxpack::decode_text(bytes, syntax).map(Cow::into_owned).about_input(path, bytes)
}

fn compile_bare_text(path: &Path, bytes: &[u8], version: Version) -> Outcome<RootSignature> {
    let text = decode(path, bytes, TextSyntax::Shader)?;
    // DXC compiles empty text, but an empty file more often means that an earlier step failed.
    if RootSignature::is_blank(&text) {
        report::warn(
            path,
            "the file is empty, so the root signature binds nothing; write RootFlags(0) if that is meant",
        );
    }
    RootSignature::from_text(&text, version).about_text(path, &text)
}

/// The serialized root signature of a container, or the file itself if it is such a part.
pub(super) fn part_in_file(path: &Path, bytes: &[u8], subobject: Option<&str>) -> Outcome<Vec<u8>> {
    if RootSignature::is_bare_part(bytes) && subobject.is_none() {
        return Ok(bytes.into());
    }
    stored_part(path, &Container::parse(bytes).about(path)?, subobject)
}

/// A container's RTS0 part, or a library's subobject in that form.
pub fn stored_part(
    path: &Path,
    container: &Container<'_>,
    subobject: Option<&str>,
) -> Outcome<Vec<u8>> {
    if let (Some(part), None) = (container.part(PartName::RTS0), subobject) {
        return Ok(part.into());
    }
    let found = container.root_signature_subobject(subobject).map_err(|error| {
        let option = if subobject.is_none() { " (--subobject NAME)" } else { "" };
        let help = error.help().map(|help| format!("{help}{option}"));
        Failure::in_file(path, error.message(), help.as_deref())
    })?;
    found.ok_or_else(|| {
        let help = "a shader has one only if it was compiled with one, and it was not stripped";
        Failure::in_file(path, "the container has no root signature (RTS0 part)", Some(help))
    })
}
