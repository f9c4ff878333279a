//! Judges a shader as Microsoft's validator does, and says where and why it fails.
//!
//! [`validate`](crate::validate()) is the way in. Each fault is a [`Diagnostic`] that names a
//! [`Rule`].

// A module goes through three steps, and every step adds to one list of findings:
//
// 1. `llvm/` checks that it is well-formed IR.
// 2. `analysis` reads its metadata into a `ModuleInfo`. If that fails, nothing more can be said.
// 3. The families of rules look at both through a `Context`.
//
// `locate` then turns the handles in the findings into names, text and source lines. The rules on
// a container's parts are in `verify`, which compares them with the parts that it generates.

mod context;
mod diagnostic;
mod locate;
mod rule;

pub use diagnostic::{Diagnostic, Location, SourceLine, Validation};
pub use rule::Rule;

pub(crate) use context::{Context, Findings, Place};

use crate::analysis::Analysis;
use crate::ir::Module;
use crate::{ErrorKind, Result};

/// Validates bitcode. An error means that it is another kind of file, or past a limit.
pub(crate) fn bitcode(bitcode: &[u8]) -> Result<Validation> {
    match Module::parse(bitcode) {
        Ok(parsed) => module(&parsed),
        Err(error) if matches!(error.kind(), ErrorKind::WrongFormat | ErrorKind::LimitExceeded) => {
            Err(error)
        }
        Err(error) => {
            let faults = vec![Diagnostic::new(Rule::BitcodeValid, error.message())];
            Ok(Validation { faults, warnings: Vec::new() })
        }
    }
}

/// Validates a module that has its `dx.*` metadata. An error means that it is past a limit.
pub(crate) fn module(module: &Module) -> Result<Validation> {
    let findings = Findings::default();
    let size = 4 * (module.metadata.len() + module.constants.len());
    match Analysis::declared(module, size) {
        Ok(analysis) => {
            let info = &analysis.info;
            let _context = Context { module, info, analysis: &analysis, findings: &findings };
        }
        Err(error) if error.kind() == ErrorKind::LimitExceeded => return Err(error),
        Err(error) => findings.fault(Rule::MetaWellFormed, Place::Module, error.message()),
    }
    let faults = locate::diagnostics(module, findings.into_vec());
    Ok(Validation { faults, warnings: Vec::new() })
}
