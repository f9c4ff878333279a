//! Computes which outputs depend on which inputs and on ViewID.
//!
//! `graph` links each value to what it is computed from, through operands, memory and, with
//! `control`, the branches that decide it. The sources that reach each store of an output then
//! make the tables.

mod control;
mod graph;

use super::signature_of;
use crate::info::{
    Dependencies, DependencyTable, Entry, ScalarSet, ShaderStage, SignatureKind, TableShape,
};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{DxCall, Module};
use crate::support::wire::index;
use graph::{Graph, Sources};

/// Where the analysis departs from DXC's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// DXC's result exactly. It misses the branch that decides a phi of values from before that
    /// branch, and what passes through a function's arguments. Its own optimiser leaves neither.
    AsDxc,
    /// It also covers those, for code that DXC has not optimised.
    Sound,
}

/// The entry's signatures must have their locations. Flow so tangled that it would take more than
/// linear time gets [`Dependencies::conservative`].
pub(crate) fn dependencies(
    module: &Module,
    entry: &Entry,
    reads_view_id: bool,
    strictness: Strictness,
) -> Dependencies {
    let has_both_sides = |shape: TableShape| {
        shape.output_scalars(entry) > 0 && (reads_view_id || shape.input_scalars(entry) > 0)
    };
    let graph =
        TableShape::of(entry.stage).any(has_both_sides).then(|| Graph::of(module, strictness));
    match graph.flatten() {
        Some(graph) => tables(module, entry, graph),
        None => Dependencies::conservative(entry, reads_view_id),
    }
}

/// The scalars that a load or store may touch.
struct Place {
    signature: SignatureKind,
    stream: u32,
    scalars: u128,
}

fn place(entry: &Entry, call: &DxCall<'_>) -> Option<Place> {
    let signature = match signature_of(call.op)? {
        // A domain shader's inputs are the hull shader's output control points.
        _ if call.op == DxOp::LoadOutputControlPoint && entry.stage == ShaderStage::Domain => {
            SignatureKind::Input
        }
        signature => signature,
    };
    let element = entry.signature(signature).get(index(call.integer(Operand::Element)?))?;
    let location = element.location?;
    let column = call.integer(Operand::Column)?.checked_add(location.column.into())?;
    let rows = match call.integer(Operand::Row) {
        Some(row) => row..row.saturating_add(1),
        None => 0..element.rows().min(ScalarSet::CAPACITY).into(),
    };
    let bit = |row: u64| {
        let scalar =
            row.checked_add(location.register.into())?.checked_mul(4)?.checked_add(column)?;
        1u128.checked_shl(scalar.try_into().ok()?)
    };
    Some(Place { signature, stream: element.stream, scalars: rows.filter_map(bit).sum() })
}

fn source(entry: &Entry, call: &DxCall<'_>) -> Option<Sources> {
    let mut sources = Sources::default();
    match call.op {
        DxOp::ViewID => sources.view_id = true,
        // DXC leaves out the operations that evaluate an input at another position.
        DxOp::LoadInput | DxOp::LoadOutputControlPoint | DxOp::LoadPatchConstant => {
            let place = place(entry, call)?;
            *sources.scalars_mut(place.signature) = place.scalars;
        }
        _ => return None,
    }
    Some(sources)
}

fn tables(module: &Module, entry: &Entry, graph: Graph) -> Dependencies {
    let calls = || graph.instructions().filter_map(|id| module.dx_call(id));
    let reaching = graph.spread(calls().filter_map(|call| Some((call.id, source(entry, &call)?))));
    let stores = calls().filter(|call| call.op.has_side_effects());
    let stores = Vec::from_iter(
        stores.filter_map(|call| Some((place(entry, &call)?, reaching.of(call.id)))),
    );

    let outputs = |signature, stream| {
        let own = stores.iter().filter(|(at, _)| at.signature == signature && at.stream == stream);
        let written = own.clone().fold(0, |all, (place, _)| all | place.scalars);
        let mut outputs = vec![Sources::default(); index(u128::BITS - written.leading_zeros())];
        for (place, sources) in own {
            ScalarSet::from_bits(place.scalars)
                .iter()
                .for_each(|at| _ = outputs[index(at)].add(*sources));
        }
        outputs
    };
    let control_points = outputs(SignatureKind::Output, 0);

    let mut dependencies = Dependencies::default();
    for shape in TableShape::of(entry.stage) {
        let (mut view_id, mut inputs) = (0, vec![0; index(ScalarSet::CAPACITY)]);
        for (output, mut sources) in outputs(shape.to, shape.stream).into_iter().enumerate() {
            // A patch-constant function can read back the control points.
            for read_back in
                ScalarSet::from_bits(*sources.scalars_mut(SignatureKind::Output)).iter()
            {
                sources.add(control_points.get(index(read_back)).copied().unwrap_or_default());
            }
            view_id |= u128::from(sources.view_id && shape.has_view_id()) << output;
            for input in ScalarSet::from_bits(*sources.scalars_mut(shape.from)).iter() {
                inputs[index(input)] |= 1 << output;
            }
        }
        let inputs = inputs.into_iter().map(ScalarSet::from_bits).collect();
        let table = DependencyTable { view_id: ScalarSet::from_bits(view_id), inputs };
        dependencies.push(shape, table.trimmed());
    }
    dependencies
}
