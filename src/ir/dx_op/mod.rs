//! The table of operations, applied to a module.
//!
//! `call` recognises a call and finds its operands by name. `types` compares a module's types with
//! the table's, and `declare` adds an operation's function to a module.

mod call;
mod declare;
mod types;

pub(crate) use call::DxCall;
