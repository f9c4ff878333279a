//! `dxpack diff`.

use std::path::PathBuf;

use dxpack::Container;

use crate::files;
use crate::report::{About, Failure, Outcome};

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if the two are byte-identical, and with 1 if they differ.")]
pub struct Command {
    /// The container whose values are shown first
    #[arg(value_name = "A")]
    left: PathBuf,
    /// The container whose values follow the arrow
    #[arg(value_name = "B")]
    right: PathBuf,
}

impl Command {
    pub fn run(self) -> Outcome {
        let (left, right) =
            (files::read_container(&self.left)?, files::read_container(&self.right)?);
        let left = Container::parse(&left).about(&self.left)?;
        let right = Container::parse(&right).about(&self.right)?;
        let differences = dxpack::diff(&left, &right);
        let lines = differences.iter().map(|difference| format!("{difference}\n"));
        files::print(lines.collect::<String>())?;
        if differences.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}
