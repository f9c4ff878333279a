//! Checks that a module is well-formed LLVM IR, which DXIL's own rules take for granted.
//!
//! Microsoft's validator runs LLVM's verifier first, and reports all that it finds under one rule,
//! `Bitcode.Valid`. So does this folder, which knows nothing of shaders: it reads a [`Module`] and
//! adds to the [`Findings`]. `data_layout`, `symbols` and `metadata` look at the module's top level.
//! `body` walks each function's blocks, and has `typing` and `attributes` check each
//! instruction.
//!
//! The nodes of debug information are not checked, since DXIL may not have any.

mod attributes;
mod body;
mod data_layout;
mod metadata;
mod shape;
mod symbols;
mod typing;
mod verifier;

use super::Findings;
use crate::ir::Module;
use verifier::Verifier;

pub(super) fn check(module: &Module, findings: &Findings) {
    let verifier = Verifier::new(module, findings);
    data_layout::check(&verifier);
    symbols::check(&verifier);
    metadata::check_named(&verifier);
    typing::check_constants(&verifier);
    body::check(&verifier);
}
