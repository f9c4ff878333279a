//! Validation through the public API. Each rule has its own case in `tests/filetests/validate`.

mod containers;
mod diagnosis;
mod rules;
