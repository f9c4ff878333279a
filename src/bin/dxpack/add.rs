//! `dxpack add`.

use std::path::PathBuf;

use dxpack::parts::DebugName;
use dxpack::{Container, PartName};

use crate::files;
use crate::report::{self, About, Failure, Outcome};
use crate::root_signature::Selection;
use crate::sign::Renewal;

#[derive(clap::Args)]
pub struct Command {
    /// A container, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    additions: Additions,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    renewal: Renewal,
    /// Where to write the container, or - for standard output [default: replace FILE]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(required = true)]
struct Additions {
    /// Store a file's bytes as the part of this name; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = named_file)]
    part: Vec<(PartName, PathBuf)>,
    /// Store the name of the shader's PDB file (ILDN)
    #[arg(long, value_name = "NAME")]
    debug_name: Option<String>,
    /// Store a file's bytes as private data (PRIV)
    #[arg(long, value_name = "FILE")]
    private: Option<PathBuf>,
    /// Store a root signature, from text or a container, if it fits the shader (RTS0)
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
}

fn named_file(text: &str) -> Result<(PartName, PathBuf), String> {
    let (name, path) =
        text.split_once('=').ok_or("write it as NAME=FILE, such as STAT=stat.bin")?;
    Ok((name.parse().map_err(|error: dxpack::Error| error.to_string())?, path.into()))
}

impl Command {
    pub fn run(self) -> Outcome {
        let Self { file, additions, selection, renewal, output } = self;
        if selection.is_given() && additions.root_signature.is_none() {
            return Err(Failure::usage("--define and --subobject need --root-signature"));
        }
        let bytes = files::read_shader(&file)?;
        let container = Container::parse(&bytes).about(&file)?;
        let (mut editor, mut warnings) = (container.edit(), Vec::new());

        let private = additions.private.map(|path| (PartName::PRIV, path));
        for (name, path) in additions.part.into_iter().chain(private) {
            let data = files::read(&path)?;
            if name.purpose().is_none() && container.part(PartName::DXIL).is_some() {
                let advice = "--private stores data that it accepts";
                warnings.push(format!("Microsoft's validator refuses a {name} part: {advice}"));
            }
            editor = editor.with_part(name, data);
        }
        if let Some(name) = additions.debug_name {
            editor =
                editor.with_part(PartName::ILDN, DebugName::new(name).to_bytes().about(&file)?);
        }
        if let Some(path) = additions.root_signature {
            let shader = container.part(PartName::DXIL).map(|_| dxpack::analyze(&bytes));
            let shader = shader.transpose().about(&file)?;
            let signature = selection.open(&path, None)?.for_shader(shader.as_ref())?;
            if let Some(shader) = &shader {
                signature.check_against(shader).about(&file)?;
                warnings.extend(signature.warnings_against(shader).iter().map(ToString::to_string));
            }
            editor = editor.with_part(PartName::RTS0, signature.to_bytes().about(&path)?);
        }
        let edited = renewal.finish(&file, &container, editor, &mut warnings)?;
        warnings.iter().for_each(|warning| report::warn(&file, warning));
        files::write(output.as_ref().unwrap_or(&file), &edited)
    }
}
