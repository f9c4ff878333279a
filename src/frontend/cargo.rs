//! Compiles shaders from a Cargo build script.

use std::fs;
use std::path::Path;

use super::dxc::Arguments;
use crate::preprocess::{FileSystem, IncludeResolver};
use crate::{Error, Result};

/// Compiles a shader into `OUT_DIR`, and has Cargo run the script again if its source or any
/// include changes. `command_line` is the source's path and [DXC's flags](super::dxc).
///
/// It writes the container as `NAME.dxil`, and the Rust structs of its buffers as `NAME.rs`.
///
/// ```no_run
/// // build.rs
/// fn main() -> dxpack::Result<()> {
///     dxpack::compile::for_cargo("blur", &["shaders/blur.hlsl", "-T", "cs_6_6", "-E", "blur"])
/// }
/// ```
///
/// ```ignore
/// const BLUR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/blur.dxil"));
/// include!(concat!(env!("OUT_DIR"), "/blur.rs"));
/// ```
///
/// # Errors
///
/// Every error of the shader, with its line. Warnings go to Cargo.
pub fn for_cargo(name: &str, command_line: &[&str]) -> Result<()> {
    let folder = std::env::var_os("OUT_DIR");
    let folder =
        folder.ok_or_else(|| Error::invalid("OUT_DIR is not set: call this from build.rs"))?;
    if Path::new(name).file_name() != Some(name.as_ref()) {
        return Err(Error::invalid(format!("{name:?} cannot name a file in OUT_DIR")));
    }
    let arguments = Arguments::parse(command_line)?;
    arguments.require_only_object()?;
    let source = arguments.input().ok_or_else(|| Error::invalid("name the file to compile"))?;
    let failed = |path: &Path, error| Error::invalid(format!("{}: {error}", path.display()));
    let text = FileSystem.read(source).map_err(|error| failed(source, error))?;
    let mut outputs = arguments.run(&text, &FileSystem);

    for path in &outputs.dependencies {
        // A line break would start another instruction to Cargo.
        let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
        let text =
            text.ok_or_else(|| Error::unsupported(format!("Cargo cannot watch {path:?}")))?;
        println!("cargo::rerun-if-changed={text}");
    }
    if outputs.succeeded() {
        outputs.messages().lines().for_each(|line| println!("cargo::warning={line}"));
    }
    let reflection = outputs.reflection.take();
    let container = outputs.into_object()?;
    // A layout that Rust cannot express fails only a crate that includes it.
    let structs =
        crate::reflect(reflection.as_ref().unwrap_or(&container)).and_then(|it| it.to_rust());
    let structs =
        structs.unwrap_or_else(|error| format!("compile_error!({:?});\n", error.to_string()));
    for (extension, bytes) in [("dxil", container), ("rs", structs.into())] {
        let path = Path::new(&folder).join(format!("{name}.{extension}"));
        fs::write(&path, bytes).map_err(|error| failed(&path, error))?;
    }
    Ok(())
}
