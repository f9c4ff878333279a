//! What an engine asks of a shader: its resources' names, its buffers' layouts, its signatures.
//!
//! [`reflect`] returns all that `ID3D12ShaderReflection` and `ID3D12LibraryReflection` give, with
//! the same values in the same order, for Shader Model 4, 5 and 6.
//!
//! ```
//! # let bytes = include_bytes!("../../../tests/reflect/data/ps_material.dxil");
//! let reflection = dxpack::reflect(bytes)?;
//! let shader = &reflection.shaders[0];
//! assert_eq!(shader.resource("shadows").map(|texture| texture.register), Some(4));
//! let eye = shader.buffer("Frame").and_then(|buffer| buffer.variable("eye"));
//! assert_eq!(eye.map(|eye| (eye.offset, eye.size, eye.used)), Some((112, 12, false)));
//! # Ok::<(), dxpack::Error>(())
//! ```

// `shader`, `resource` and `buffer` define the result. `read` picks a file's best source and hands
// it to `dxil` (Shader Model 6) or `dxbc` (4 and 5). `table` prints the result, `data_type` turns
// a buffer into the layout that the builder uses, and `rust` prints that as structs. `names` is the
// short way for callers that want only names. `metadata::reflection` writes what `dxil` reads.

mod buffer;
mod data_type;
mod dxbc;
mod dxil;
mod limits;
mod names;
mod read;
mod resource;
mod rust;
mod shader;
mod table;

pub use buffer::{BaseType, Buffer, BufferKind, Slots, Type, TypeClass, Variable};
pub use read::reflect;
pub use resource::{BoundResource, Dimension, InputFlags, InputType, ReturnType};
pub use shader::{InstructionCounts, Parameter, Reflection, Shader, Source};

pub(crate) use data_type::spelling;
pub(crate) use dxil::{
    Counter, FieldTag, Reads, STRUCT_ANNOTATIONS, constants_in_use, metadata_names, states_usage,
};
pub(crate) use names::{Names, restore_names};
