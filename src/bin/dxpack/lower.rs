//! `dxpack lower`: a front end's module to DXIL.

use std::path::PathBuf;

use dxpack::info::ValidatorVersion;

use crate::files;
use crate::report::{About, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// A front end's module, or DXIL, as LLVM 3.7 bitcode or .ll text
    input: PathBuf,
    /// The bitcode to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The validator to make it for, such as 1.8 [default: the module's own]
    #[arg(long, value_name = "VERSION")]
    validator_version: Option<ValidatorVersion>,
    /// Inline, fold and simplify the code first
    #[arg(long)]
    optimize: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let bytes = files::read_shader(&self.input)?;
        let lower = if self.optimize { dxpack::optimize } else { dxpack::lower };
        let lowered = lower(&bytes, self.validator_version);
        files::write(&self.output, &lowered.about_input(&self.input, &bytes)?)
    }
}
