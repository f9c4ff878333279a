//! Debug information: writing it, splitting it off a module, saving it as a PDB, and reading its sources.
//!
//! A module that is compiled for debugging holds line numbers, variables and its source files.
//! The validator refuses those in the DXIL part, so [`ContainerBuilder`](crate::ContainerBuilder)
//! stores the whole module as ILDB and a stripped copy as DXIL.
//! [`Container::to_pdb`](crate::Container::to_pdb) copies the debug parts into a PDB, which a
//! debugger finds by the name in ILDN, and [`unwrap_container`](crate::unwrap_container) reads one.
//! [`Container::sources`](crate::Container::sources) gives the embedded source files.
//!
//! ```
//! use dxpack::{Container, PartName};
//!
//! # let bitcode = include_bytes!("../../../samples/blur.bc").to_vec();
//! let built = dxpack::build(&bitcode)?;
//! let container = Container::parse(&built)?;
//! if let Some(pdb) = container.to_pdb()? {
//!     let name = container.pdb_name()?;
//!     let shipped = container.edit().without(PartName::DEBUG).finish()?;
//! }
//! # Ok::<(), dxpack::Error>(())
//! ```

mod emit;
mod path;
mod save;
#[cfg(feature = "hlsl")]
mod source_info;
mod sources;
mod strip;

pub use emit::DebugInfo;
pub use path::relative_path;
pub use sources::SourceFile;

pub(crate) use save::default_pdb_name;
#[cfg(feature = "hlsl")]
pub(crate) use source_info::Argument;
