//! `dxpack dump`.

use std::path::PathBuf;

use dxpack::Container;

use crate::files;
use crate::report::{About, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// A container, a PDB or a C header, or - for standard input
    file: PathBuf,
    /// Print JSON that `assemble` turns back into the same bytes
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let bytes = files::read_container(&self.file)?;
        let container = Container::parse(&bytes).about(&self.file)?;
        match self.json {
            true => files::print(container.to_json().about(&self.file)?),
            false => files::print(container.to_string()),
        }
    }
}
