//! The HLSL compiler, driven by DXC's flags.
//!
//! ```
//! use dxpack::dxc::Arguments;
//! use dxpack::root_signature::FileSystem;
//!
//! let arguments = Arguments::parse(["tint.hlsl", "-T", "ps_6_0", "-D", "TINT=0.5"])?;
//! let outputs = arguments.run(b"float4 main() : SV_Target { return TINT; }", &FileSystem);
//! assert_eq!(outputs.messages(), "");
//! assert!(dxpack::verify(&outputs.into_object()?).passed());
//! # Ok::<(), dxpack::Error>(())
//! ```
//!
//! `docs/from-dxc.md` lists the flags. This module touches no file itself: `dxpack dxc` and the
//! stand-in for `dxcompiler` supply the input and store the [`Outputs`].

// `flags` is the table of spellings, and `words` splits a command line by it. `arguments` gives
// each flag its meaning, with `profile` and `warnings`. `run` and `link` do the work, `package` applies the
// flags that shape the container, and `files` makes what the `dxc` program would write.

mod arguments;
mod files;
mod flags;
mod link;
#[cfg(feature = "compile")]
mod other_languages;
mod outputs;
mod package;
mod pdb;
mod permutations;
mod profile;
mod run;
#[cfg(test)]
mod tests;
mod warnings;
mod words;

pub use arguments::{Action, Arguments};
pub use files::{Destination, OutputFile};
pub use flags::help;
pub use outputs::{Outputs, Pdb};
pub use permutations::Permutations;
pub use words::split_response_file;
