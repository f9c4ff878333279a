//! The passes without which code is not valid DXIL. They run even when nothing is optimised.

pub(super) mod dontcall;
pub(super) mod endless_loops;
pub(super) mod evaluated_inputs;
mod exit_selector;
pub(super) mod global_dce;
pub(super) mod inline;
pub(super) mod layout;
pub(super) mod loop_exits;
pub(super) mod mem2reg;
pub(super) mod normalize;
pub(super) mod phi_placement;
pub(super) mod precise;
pub(super) mod resources;
pub(super) mod scalarize;
pub(super) mod sroa;
pub(super) mod switch_exits;
pub(super) mod unroll;
pub(super) mod unset_arrays;
