//! Runs the builder's shaders on a software Vulkan driver, and compares what they compute with Rust.
//!
//! Every test needs the programs in `tests/judges`, and so is ignored by a plain `cargo test`.

pub mod judges;
