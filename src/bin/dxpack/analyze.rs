//! `dxpack analyze`: what a shader is.

use std::path::PathBuf;

use crate::files;
use crate::report::{About, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// A container, .ll text, or bitcode of LLVM 3.7 or of today's LLVM
    input: PathBuf,
    /// Print the description as JSON, which `build --module` takes
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let bytes = files::read_shader(&self.input)?;
        let info = dxpack::analyze(&bytes).about_input(&self.input, &bytes)?;
        files::print(if self.json { info.to_json().about(&self.input)? } else { info.to_string() })
    }
}
