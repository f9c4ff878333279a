//! Task and mesh shaders.
//!
//! DXIL takes one statement of a mesh's counts, before every output. It cannot read an output
//! back, or leave a part of one unwritten. Most shaders keep to that, and write their outputs directly. Any other is compiled again
//! with its outputs staged: they are workgroup memory, which is copied out at the end.

use super::invocation::Invocation;
use super::shader::GlobalKind;
use super::varyings::Cell;
use super::{uint, workgroup};
use crate::builder::Barrier;
use crate::builder::high::{Expr, Intrinsic, Place};
use crate::info::{DataType, ScalarType, SignatureKind};
use crate::validate::Rule;
use crate::{Diagnostic, Error, Result};

const NEEDS_STAGING: &str = "mesh-output";

/// The error after which the outputs are staged.
pub(super) fn needs_staging() -> Error {
    Diagnostic::error(NEEDS_STAGING, "this output cannot be used in place").into()
}

pub(super) fn is_mended_by_staging(error: &Error) -> bool {
    let codes = [
        NEEDS_STAGING,
        Rule::InstrMultipleSetMeshOutputCounts.name(),
        Rule::InstrNonDominatingSetMeshOutputCounts.name(),
        Rule::InstrMissingSetMeshOutputCounts.name(),
        Rule::SmUndefinedOutput.name(),
    ];
    error.diagnostics().iter().any(|it| codes.contains(&it.code))
}

impl Invocation<'_, '_> {
    /// Ends a task shader.
    pub(crate) fn emit_mesh_tasks(&self, counts: [Expr; 3]) -> Result<()> {
        let groups = self
            .mesh_groups
            .ok_or_else(|| Error::invalid("only a task shader can emit mesh tasks"))?;
        self.f.store(groups, self.f.vector(counts.map(|it| self.f.convert(it, ScalarType::U32))));
        self.terminate();
        Ok(())
    }

    /// DXIL takes one dispatch, at the end.
    pub(super) fn dispatch_mesh(&self, groups: Place) -> Result<()> {
        let (f, globals) = (self.f, &self.cx.shader.globals);
        let payload = globals.iter().position(|it| matches!(it.kind, GlobalKind::TaskPayload(_)));
        let payload = match payload.and_then(|id| self.places[id]) {
            Some(payload) => payload,
            None => {
                let nothing = DataType::structure("NoPayload", [("unused", ScalarType::U32)])?;
                f.variable_with(f.zero(nothing))
            }
        };
        f.barrier(Barrier::GROUP_SHARED | Barrier::SYNC_GROUP);
        f.dispatch_mesh(groups, payload);
        Ok(())
    }

    pub(crate) fn set_mesh_outputs(&self, counts: [Expr; 2]) {
        let (f, is_zero) = (self.f, |&count: &Expr| self.f.integer_value(count) == Some(0));
        let [vertices, primitives] = counts.map(|count| f.convert(count, ScalarType::U32));
        match self.staged_counts {
            Some(staged) => f.store(staged, f.vector([vertices, primitives])),
            // A group that states no counts outputs nothing. So the usual way to cull one, a call
            // with zeros on a path of its own, is left out.
            None if counts.iter().all(is_zero) => {}
            None => f.set_mesh_output_counts(vertices, primitives),
        }
    }

    pub(super) fn write_staged_outputs(&self, counts: Place) -> Result<()> {
        let (f, modes) = (self.f, &self.cx.shader.modes);
        f.barrier(Barrier::GROUP_SHARED | Barrier::SYNC_GROUP);
        let limits = [modes.max_vertices, modes.max_primitives].map(|most| most.unwrap_or(0));
        let counts = f.intrinsic(Intrinsic::Min, [f.load(counts), f.vector(limits.map(uint))]);
        let counts = [0, 1].map(|at| f.index(counts, uint(at)));
        f.set_mesh_output_counts(counts[0], counts[1]);
        for (cells, place) in self.cx.signatures.cells.iter().zip(&self.places) {
            let Some(staged) = place.filter(|_| !cells.is_empty()) else { continue };
            let of_primitives = usize::from(cells.iter().any(|cell| {
                matches!(
                    cell,
                    Cell::Indices | Cell::Element { signature: SignatureKind::PatchConstant, .. }
                )
            }));
            let (count, limit) = (counts[of_primitives], limits[of_primitives]);
            let outcome = std::cell::RefCell::new(Ok(()));
            workgroup::share_out(f, self.threads(), count, limit, &|index| {
                let value = f.load(f.element(staged, index));
                *outcome.borrow_mut() = self.write_cells(cells, value, None, Some(index));
            });
            outcome.into_inner()?;
        }
        Ok(())
    }
}
