//! `dxpack completions`.

use clap::CommandFactory;

use crate::files;
use crate::report::Outcome;

#[derive(clap::Args)]
pub struct Command {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Command {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Command::command(), "dxpack", &mut script);
        files::print(script)
    }
}
