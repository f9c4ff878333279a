//! `dxpack root-signature`.

use std::path::{Path, PathBuf};

use dxpack::root_signature::{RootSignature, Version};
use dxpack::{Container, PartName};

use crate::files;
use crate::report::{self, About, Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compile a root signature to the signed container that CreateRootSignature takes
    Compile {
        /// Root-signature text, an HLSL file (with --define), or a container to take it from
        file: PathBuf,
        /// Compile this string macro of an HLSL file
        #[arg(long, value_name = "NAME")]
        define: Option<String>,
        /// The version to write [default: 1.1 for text, and a container's own]
        #[arg(long, value_name = "1.0|1.1|1.2")]
        version: Option<Version>,
        /// Where to write the container
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Print a container's root signature as text that compiles to the same bytes
    Decompile {
        /// A shader or a compiled root signature
        file: PathBuf,
        /// Print it as an HLSL string macro with this name
        #[arg(long, value_name = "NAME")]
        define: Option<String>,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Compile { file, define, version, output } => {
                let signature = load(&file, define.as_deref(), version)?;
                files::write(&output, &signature.to_container().about(&file)?)
            }
            Self::Decompile { file, define } => decompile(&file, define.as_deref()),
        }
    }
}

/// A valid root signature from text, an HLSL macro or a container. Prints its warnings.
pub fn load(path: &Path, define: Option<&str>, version: Option<Version>) -> Outcome<RootSignature> {
    let bytes = files::read(path)?;
    let signature = if bytes.starts_with(b"DXBC") {
        if define.is_some() {
            let file = files::label(path);
            return Err(Failure::usage(format!(
                "{file} is a container, so it has no macro to name"
            )));
        }
        let stored = stored_in(&Container::parse(&bytes).about(path)?, path)?;
        stored.check().about(path)?;
        stored.to_version(version.unwrap_or(stored.version)).about(path)?
    } else {
        compile(path, &files::decode(path, &bytes)?, define, version.unwrap_or_default())?
    };
    for warning in signature.warnings() {
        report::warn(path, warning);
    }
    Ok(signature)
}

fn compile(
    path: &Path,
    text: &str,
    define: Option<&str>,
    version: Version,
) -> Outcome<RootSignature> {
    if text.contains('\0') {
        let help = "save text as UTF-8, or as UTF-16 with a byte-order mark";
        return Err(Failure::in_file(path, "this is neither text nor a container", Some(help)));
    }
    // DXC compiles empty text, but an empty file more often means that an earlier step failed.
    if define.is_none() && text.trim().is_empty() {
        report::warn(path, "the file is empty, so the root signature binds nothing");
    }
    match define {
        None => RootSignature::from_text(text, version).about_text(path, text),
        Some(name) => RootSignature::from_hlsl(text, name, version).about_text(path, text),
    }
}

fn stored_in(container: &Container<'_>, path: &Path) -> Outcome<RootSignature> {
    container.root_signature().about(path)?.ok_or_else(|| {
        let help = "a shader has one only if it was compiled with one, and it was not stripped";
        Failure::in_file(path, "the container has no root signature (RTS0 part)", Some(help))
    })
}

fn decompile(path: &Path, define: Option<&str>) -> Outcome {
    let bytes = files::read(path)?;
    let container = Container::parse(&bytes).about(path)?;
    let signature = stored_in(&container, path)?;
    let text = define.map_or_else(|| signature.to_text(), |name| signature.to_hlsl(name));
    files::print(text.about(path)? + "\n")?;
    if container.part(PartName::RTS0) != Some(&signature.to_bytes().about(path)?) {
        let layout = "its RTS0 part has gaps or another order of records than DXC writes";
        report::warn(path, format!("{layout}: the text has the same meaning, but not these bytes"));
    }
    if signature.version != Version::default() {
        let version = signature.version;
        report::to_stderr(&format!("note: compile this text with --version {version}"));
    }
    Ok(())
}
