//! Runs one command over many files: in parallel, with output in the order of the inputs.
//!
//! `inputs` searches directories for files of a `kind`, which gives a `Batch` of jobs. `outputs`
//! says where each result goes, and refuses clashes before any work. `run` spreads the jobs over
//! threads, and `convert` reads, makes and writes each file in them.

mod convert;
mod inputs;
mod kind;
mod outputs;
mod run;

#[cfg(feature = "hlsl")]
pub use convert::Made;
pub use inputs::Inputs;
pub use kind::Kind;
pub use outputs::Outputs;
pub use run::{Batch, Job};
