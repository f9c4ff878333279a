//! Writes a shader's code, for compilers that have no LLVM.
//!
//! A [`ModuleBuilder`] starts from a [`ModuleInfo`](crate::ModuleInfo). Each function is written
//! with a [`high::Body`], which has vectors, buffers, intrinsics and structured control flow, or
//! with the [`FunctionBuilder`] below it, which has scalars, blocks and opcodes. Their methods
//! return plain values. The first error is kept, and `finish` reports it with its function, its
//! block and the line that made it.
//!
//! What follows is the compiler guide.
//!
#![doc = include_str!("../../docs/compiler-guide.md")]

// Instructions go straight into the module's `ir`. `finish` checks a function's body and promotes
// its variables, and `shader` lowers, validates and writes the module.
//
// A file imports only from its own group and those above, and never in a circle.

// Handles and tables.
mod op;
mod owner;
mod tables;
mod value;

// What a module holds.
mod constants;
mod constructor;
mod module;
mod resources;
mod shader;
mod symbols;
mod types;

// What a function holds.
mod arithmetic;
mod debug;
mod dominance;
mod elements;
mod finish;
mod flow;
mod function;
mod handles;
mod locations;
mod memory;
mod operations;
mod variables;
mod views;

pub mod high;
#[cfg(test)]
mod tests;

pub use arithmetic::{Binary, Cast, Compare};
pub use flow::Block;
pub use function::FunctionBuilder;
pub use handles::Handle;
pub use memory::{Atomic, Barrier};
pub use module::ModuleBuilder;
pub use op::Op;
pub use resources::ResourceId;
pub use shader::Shader;
pub use symbols::Function;
pub use tables::Linkage;
pub use value::{AddressSpace, Type, Value, Values};
pub use variables::Variable;

pub use crate::ir::ops::Effects;
