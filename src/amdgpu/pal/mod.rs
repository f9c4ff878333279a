//! PAL metadata: how graphics drivers learn the register settings of a pipeline's shaders.

mod builder;
mod document;
mod merge;
mod program;
mod register_names;
mod registers;
mod stage;
mod stage_fields;

pub use builder::Builder;
pub(super) use document::{add_registers, name_registers, number_registers};
pub(super) use merge::{Collected, merge_notes};
pub use program::{Modes, ProgramInfo};
pub use stage::Stage;
