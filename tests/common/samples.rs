//! The programs in `samples/`, as modules.

#![allow(dead_code, reason = "their `main` is not run")]

#[path = "../../samples/compute.rs"]
pub mod compute;
#[path = "../../samples/expression.rs"]
pub mod expression;
#[path = "../../samples/textured.rs"]
pub mod textured;
