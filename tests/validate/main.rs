//! Validation through the public API. Each rule has its own case in `tests/filetests/validate`.

#[path = "../common/mod.rs"]
mod common;
mod containers;
mod diagnosis;
mod rules;
