//! `dxpack assemble`.

use std::path::PathBuf;

use dxpack::{Container, TextSyntax};

use crate::files;
use crate::report::{self, About, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// The JSON form of a container, or - for standard input
    file: PathBuf,
    /// Where to write the container, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Sign an edited shader without validating it
    #[arg(long)]
    no_validate: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let Self { file, output, no_validate } = self;
        let assemble =
            if no_validate { dxpack::assemble_without_validation } else { dxpack::assemble };
        let bytes = assemble(&files::read_text_as(&file, TextSyntax::Json)?).about(&file)?;
        if Container::parse(&bytes).about(&file)?.digest_kind().is_none() {
            report::warn(&file, "the recorded digest is wrong: write \"retail\" there to sign");
        }
        files::write(&output, &bytes)
    }
}
