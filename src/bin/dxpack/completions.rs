//! `dxpack completions`.

use crate::files;
use crate::report::Outcome;

#[derive(clap::Args)]
pub struct Command {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Command {
    pub fn run(self, mut program: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "dxpack", &mut script);
        files::print(script)
    }
}
