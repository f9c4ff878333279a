//! `dxpack root-signature`. `source` finds the root signature in a file, for other commands too.

mod source;

use std::path::{Path, PathBuf};

use dxpack::ModuleInfo;
use dxpack::root_signature::{RootSignature, Version};

pub use source::{Selection, Source, stored_part};

use crate::files;
use crate::report::{self, About, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compile a root signature to the signed container that CreateRootSignature takes
    Compile {
        /// Root-signature text, an HLSL file (with --define), a container, or a bare RTS0 part
        file: PathBuf,
        #[command(flatten)]
        selection: Selection,
        /// The version to write [default: 1.1 for text, and a container's own]
        #[arg(long, value_name = "1.0|1.1|1.2")]
        version: Option<Version>,
        /// Where to write the container
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Print a container's root signature as text that compiles to the same bytes
    Decompile {
        /// A shader, a library, a compiled root signature, or a bare RTS0 part
        file: PathBuf,
        /// Print it as an HLSL string macro with this name
        #[arg(long, value_name = "NAME")]
        define: Option<String>,
        /// The subobject to print, if the file is a library with several root signatures
        #[arg(long, value_name = "NAME")]
        subobject: Option<String>,
    },
    /// Make a root signature that covers a pipeline's shaders
    Generate {
        /// The shaders, as containers or bitcode
        #[arg(value_name = "SHADER", required = true)]
        shaders: Vec<PathBuf>,
        /// Give it as an HLSL string macro with this name
        #[arg(long, value_name = "NAME")]
        define: Option<String>,
        /// The version to write
        #[arg(long, value_name = "1.0|1.1|1.2", default_value = "1.1")]
        version: Version,
        /// Write a container here; or text, with --define or to a .txt file [default: print text]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Compile { file, selection, version, output } => {
                let signature = selection.open(&file, version)?.for_shader(None)?;
                files::write(&output, &signature.to_container().about(&file)?)
            }
            Self::Decompile { file, define, subobject } => {
                decompile(&file, define.as_deref(), subobject.as_deref())
            }
            Self::Generate { shaders, define, version, output } => {
                generate(&shaders, define.as_deref(), version, output.as_deref())
            }
        }
    }
}

fn decompile(path: &Path, define: Option<&str>, subobject: Option<&str>) -> Outcome {
    let part = source::part_in_file(path, &files::read_shader(path)?, subobject)?;
    let signature = RootSignature::parse(&part).about(path)?;
    files::print(text_of(&signature, define).about(path)?)?;
    if part != signature.to_bytes().about(path)? {
        let layout = "its RTS0 part has gaps or another order of records than DXC writes";
        report::warn(path, format!("{layout}: the text has the same meaning, but not these bytes"));
    }
    note_version(signature.version);
    Ok(())
}

fn generate(
    paths: &[PathBuf],
    define: Option<&str>,
    version: Version,
    output: Option<&Path>,
) -> Outcome {
    let shaders = paths.iter().map(|path| describe(path)).collect::<Outcome<Vec<_>>>()?;
    let Some(first) = paths.first() else { return Ok(()) };
    let signature =
        RootSignature::for_shaders(&shaders).and_then(|found| found.to_version(version));
    let signature = signature.about(first)?;
    let is_text_file =
        |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt"));
    if let Some(path) = output.filter(|path| define.is_none() && !is_text_file(path)) {
        return files::write(path, &signature.to_container().about(first)?);
    }
    let text = text_of(&signature, define).about(first)?;
    match output.filter(|path| !files::is_standard_stream(path)) {
        Some(path) => files::write(path, text.as_bytes())?,
        None => files::print(text)?,
    }
    note_version(version);
    Ok(())
}

fn describe(path: &Path) -> Outcome<ModuleInfo> {
    let bytes = files::read_shader(path)?;
    let shader = dxpack::analyze(&bytes).about(path)?;
    // What is wrong with one shader alone is reported under its own name.
    RootSignature::for_shaders([&shader]).about(path)?;
    Ok(shader)
}

fn text_of(signature: &RootSignature, define: Option<&str>) -> dxpack::Result<String> {
    Ok(define.map_or_else(|| signature.to_text(), |name| signature.to_hlsl(name))? + "\n")
}

/// The language cannot say the version.
fn note_version(version: Version) {
    if version != Version::default() {
        report::status(format!("note: compile this text with --version {version}"));
    }
}
