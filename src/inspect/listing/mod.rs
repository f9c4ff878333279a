//! The listing that `dxc -dumpbin` prints: a module's text, under comments about the shader.
//!
//! The comments come first from the container's [`parts`] and its [`runtime`] record, and then
//! from what the module declares: its [`interface`], [`bindings`] and [`subobjects`]. People
//! disassemble shaders that are broken, so whatever cannot be read there becomes a comment too.

mod bindings;
mod comments;
mod interface;
mod parts;
mod runtime;
mod subobjects;

use self::comments::Comments;
use crate::container::parts::RuntimeData;
use crate::dxil::analysis::{Analysis, is_front_end};
use crate::dxil::reflect::{Reflection, reflect, restore_names};
use crate::ir::Module;
use crate::ir::text::Printer;
use crate::support::file_kind::FileKind;
use crate::{Container, Error, PartName, Remedy, Result, unwrap_container};

/// Prints a container or bitcode as `dxc -dumpbin` does.
///
/// Where a container has debug information, that module is the one printed.
/// [`Module::from_text`] reads the result.
///
/// ```
/// # let bitcode = include_bytes!("../../../samples/blur.bc");
/// let listing = dxpack::disassemble(&dxpack::build(bitcode)?)?;
/// assert!(listing.contains("; NumThreads=(64,1,1)"));
/// assert!(listing.contains("  ; ThreadId(component)"));
/// # Ok::<(), dxpack::Error>(())
/// ```
///
/// # Errors
///
/// If the input holds no DXIL, its code cannot be read, or the listing is past a limit.
pub fn disassemble(input: &[u8]) -> Result<String> {
    let input = unwrap_container(input)?;
    match FileKind::of(&input) {
        FileKind::Container => disassemble_container(&Container::parse(&input)?),
        FileKind::Bitcode => listing(Comments::default(), &input, None),
        other => Err(other.instead_of("a container or DXIL bitcode")),
    }
}

fn disassemble_container(container: &Container<'_>) -> Result<String> {
    let (name, program) = match container.debug_program()? {
        Some(program) => (PartName::ILDB, Some(program)),
        None => (PartName::DXIL, container.program()?),
    };
    let program = program.ok_or_else(|| {
        Error::wrong_format("the container has no DXIL part")
            .with_help("it may hold a root signature, or a program of Shader Model 5")
            .with_remedy(Remedy::Describe)
    })?;
    let mut comments = Comments::default();
    parts::describe(&mut comments, container);
    if let Some(psv) = comments.readable(container.psv()).flatten() {
        runtime::describe(&mut comments, &psv, program.stage.known());
    }
    listing(comments, &program.bitcode, Some(container)).map_err(|error| error.within(name))
}

fn listing(
    mut comments: Comments,
    bitcode: &[u8],
    container: Option<&Container<'_>>,
) -> Result<String> {
    let module = Module::parse(bitcode)?;
    let analysis = (!is_front_end(&module)).then(|| Analysis::declared(&module, bitcode.len()));
    if let Some(Analysis { mut info, .. }) = comments.readable(analysis.transpose()).flatten() {
        let reflection = match container {
            Some(container) => {
                restore_names(container, &mut info);
                Reflection::of(container)
            }
            None => reflect(bitcode),
        };
        // DXC moves subobjects out of the module that it stores.
        if let Some(part) = container.and_then(|container| container.part(PartName::RDAT)) {
            let stored = comments.readable(RuntimeData::parse_subobjects(part));
            info.subobjects = stored.filter(|stored| !stored.is_empty()).unwrap_or(info.subobjects);
        }
        info.entry().inspect(|entry| interface::describe_signatures(&mut comments, entry));
        bindings::describe_buffers(&mut comments, reflection);
        bindings::describe_resources(&mut comments, &info);
        info.entry().inspect(|entry| interface::describe_dependencies(&mut comments, entry));
        subobjects::describe(&mut comments, &info.subobjects);
    }
    Printer::new(&module).listing(comments.into_text())
}
