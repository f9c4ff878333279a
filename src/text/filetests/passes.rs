//! `; test: pass NAME...` runs passes in turn, and matches the result with the check lines.

use super::case::Case;
use super::{Outcome, checks, printed};
use crate::Result;
use crate::ir::Module;

type Pass = fn(&mut Module) -> Result<()>;

const PASSES: &[(&str, Pass)] = &[];

pub(super) fn run(case: &Case, names: &[&str]) -> Outcome {
    let mut module = case.module()?;
    for name in names {
        let pass = PASSES.iter().find(|(known, _)| known == name);
        let (_, pass) = pass.ok_or_else(|| format!("there is no pass {name:?}"))?;
        pass(&mut module).map_err(|error| format!("{name}: {error}"))?;
    }
    if !checks::are_in(case) {
        return Err("it has no check lines".into());
    }
    checks::run(case, &printed(&module)?)
}
