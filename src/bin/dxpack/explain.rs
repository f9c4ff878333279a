//! `dxpack explain`: what a rule of validation demands.

use dxpack::validate::Rule;

use crate::files;
use crate::report::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Command {
    /// A rule's name, such as Instr.NoIDivByZero. Without one, every rule is listed
    rule: Option<String>,
}

impl Command {
    pub fn run(self) -> Outcome {
        let Some(name) = self.rule else {
            let line = |rule: &Rule| format!("{rule}: {}\n", rule.demand());
            return files::print(Rule::ALL.iter().map(line).collect::<String>());
        };
        let rule: Rule = name.parse().map_err(Failure::usage)?;
        let (demand, help) = (rule.demand(), rule.help());
        let label = if rule.is_raised() { "help" } else { "never raised" };
        files::print(format!("{rule}\n  {demand}\n  {label}: {help}\n"))
    }
}
