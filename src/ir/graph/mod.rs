//! Graphs over a function's body: control flow, dominators, loops and uses. And the call graph.
//!
//! Each is a snapshot, computed in about linear time and without recursion, for any body,
//! irreducible or unfinished ones included. Compute it again after an edit that changes it.

mod adjacency;
mod block_numbers;
mod calls;
mod cfg;
mod dominators;
mod loops;
#[cfg(test)]
mod tests;
mod uses;

pub(crate) use calls::{Call, CallGraph, Callers};
pub(crate) use cfg::{Cfg, Edge};
pub(crate) use dominators::Dominators;
pub(crate) use loops::{LoopId, Loops};
pub(crate) use uses::{Use, Uses};
