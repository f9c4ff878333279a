//! The passes that make code smaller and faster.

pub(super) mod constant_fold;
mod constant_fold_calls;
mod constant_fold_vectors;
mod constant_tables;
mod cse;
pub(super) mod dce;
mod dead_cases;
pub(super) mod global_opt;
mod guards;
mod if_conversion;
pub(super) mod indexed_arrays;
mod induction;
pub(super) mod instcombine;
mod interval;
pub(super) mod load_masks;
pub(super) mod loop_constants;
pub(super) mod loop_deletion;
pub(super) mod reassociate;
pub(super) mod rewrite;
pub(super) mod simplify_cfg;
mod store_forwarding;
mod unread_components;
pub(super) mod unread_inserts;
pub(super) mod value_range;
