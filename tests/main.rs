//! All integration tests, as one program: linking one takes a fraction of the time of a dozen.
//!
//! `cargo test --test all cli::` runs those of one folder.

#![cfg_attr(
    not(all(feature = "cli", feature = "amdgpu", feature = "naga-31")),
    allow(dead_code, reason = "the helpers serve the tests of every feature")
)]

mod common;
#[path = "judges/mod.rs"]
mod judge;

#[cfg(feature = "amdgpu")]
mod amdgpu;
mod build;
mod builder;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "naga-31")]
mod compile;
#[cfg(feature = "hlsl")]
mod debug;
#[cfg(feature = "hlsl")]
mod hlsl;
mod inspect;
mod ir;
mod layers;
mod passes;
mod reflect;
mod root_signature;
mod run;
mod text;
mod validate;
