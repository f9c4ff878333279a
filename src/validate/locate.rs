//! Puts the places of faults into words.

use super::context::{Finding, Place};
use super::{Diagnostic, Location};
use crate::ir::Module;

pub(super) fn diagnostics(module: &Module, findings: Vec<Finding>) -> Vec<Diagnostic> {
    let diagnostic = |Finding { rule, place, message }| {
        let function = match place {
            Place::Function(id) => Some(module.text(module[id].symbol.name).into_owned()),
            _ => None,
        };
        let location = Location { function, ..Location::default() };
        Diagnostic { location, ..Diagnostic::new(rule, message) }
    };
    findings.into_iter().map(diagnostic).collect()
}
