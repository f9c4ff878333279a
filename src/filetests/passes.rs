//! `; test: pass NAME...` runs passes in turn, and matches the result with the check lines. A
//! pass that refuses the module has its error matched instead.

use super::case::Case;
use super::{Outcome, checks, printed};

pub(super) fn run(case: &Case, names: &[&str]) -> Outcome {
    if !checks::are_in(case) {
        return Err("it has no check lines".into());
    }
    let mut module = case.module()?;
    match names.iter().try_for_each(|name| crate::passes::run_named(&mut module, name)) {
        Ok(()) => checks::run(case, &printed(&module)?),
        Err(error) => checks::run(case, &format!("error: {error}")),
    }
}
