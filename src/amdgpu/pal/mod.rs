//! PAL metadata: how graphics drivers learn the register settings of a pipeline's shaders.
//!
//! A [`Builder`] starts from a front end's metadata, turns each function's [`ProgramInfo`] into
//! registers or named fields, and merges those in.

mod builder;
mod document;
mod front_end;
mod merge;
mod module_text;
mod program;
mod register_names;
mod registers;
mod schema;
mod stage;
mod stage_fields;

pub use builder::Builder;
pub(super) use document::{add_registers, name_registers, number_registers};
pub(super) use front_end::{FrontEnd, is_module};
pub(super) use merge::{Collected, merge_notes};
pub use program::{Modes, ProgramInfo};
pub(super) use schema::wrong_types;
pub use stage::Stage;
