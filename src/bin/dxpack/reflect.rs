//! `dxpack reflect`: a shader's resources, buffers and signatures.

use std::path::PathBuf;

use crate::files;
use crate::report::{About, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// A shader of model 4, 5 or 6, the file that `dxc -Fre` writes, or bitcode
    input: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a #[repr(C)] struct for each buffer
    #[arg(long, conflicts_with = "json")]
    rust: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let bytes = files::read_shader(&self.input)?;
        let reflection = dxpack::reflect::reflect(&bytes).about(&self.input)?;
        let text = match (self.json, self.rust) {
            (true, _) => reflection.to_json(),
            (_, true) => reflection.to_rust(),
            _ => Ok(reflection.to_string()),
        };
        files::print(text.about(&self.input)?)
    }
}
