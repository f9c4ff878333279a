//! `dxpack disassemble`: a shader's code as text.

use std::path::PathBuf;

use crate::files;
use crate::report::{About, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// A container, a PDB, or LLVM 3.7 bitcode
    input: PathBuf,
    /// The listing to write, which `build` takes [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Command {
    pub fn run(self) -> Outcome {
        let listing = dxpack::disassemble(&files::read_shader(&self.input)?).about(&self.input)?;
        match &self.output {
            Some(path) => files::write(path, listing.as_bytes()),
            None => files::print(listing),
        }
    }
}
