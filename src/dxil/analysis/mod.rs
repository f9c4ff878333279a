//! From an IR module to its [`ModuleInfo`].
//!
//! `declared/` reads DXIL's metadata, and `front_end` the attributes that stand in for it before
//! lowering. Either returns an [`Analysis`]. `code/` then walks function bodies for what metadata
//! does not state: the shader flags, the use of signatures, and a library's functions.

mod code;
mod declared;
mod dependencies;
mod front_end;
mod payload;

pub(crate) use code::{Barrier, CodeFacts, Needs, fill_usage, signature_of};
pub(crate) use declared::{Annotations, FieldLayout, Notes, Operand, StructLayout, element_type};
pub(crate) use dependencies::{Strictness, dependencies};
pub(crate) use front_end::has_flag;
pub(crate) use payload::fill_payload_sizes;

use std::cell::RefCell;

use declared::Source;

use crate::container::parts::RuntimeData;
use crate::ir::{Depth, FunctionId, Global, Layout, Module, Value};
use crate::support::limits::Budget;
use crate::support::wire::narrow;
use crate::{Container, Error, ModuleInfo, PartName, Remedy, Result};

pub(crate) const GROUP_SHARED: u32 = 3;

/// What a module says of itself, with the IR values that its description stands for.
pub(crate) struct Analysis {
    pub(crate) info: ModuleInfo,
    /// The function of each entry.
    pub(crate) entry_functions: Vec<Option<FunctionId>>,
    /// The symbol of each resource.
    pub(crate) symbols: Vec<Option<Value>>,
}

/// Whether a module has only a front end's attributes, and no DXIL metadata yet.
pub(crate) fn is_front_end(module: &Module) -> bool {
    module.named_metadata(crate::info::names::ENTRY_POINTS).is_none()
}

impl Analysis {
    /// Reads metadata or attributes, and no code. `size` is that of the module's bitcode.
    pub(crate) fn declared(module: &Module, size: usize) -> Result<Self> {
        let budget = Budget::for_input(size);
        let mut analysis = match is_front_end(module) {
            true => front_end::analyze(module, &budget)?,
            false => declared::analyze(Source::for_packing(module, &budget))?,
        };
        analysis.info.group_shared_bytes = group_shared_bytes(module)?;
        Ok(analysis)
    }

    /// Reads DXIL's metadata as the validator does, with stand-ins for what cannot be described.
    /// `notes` holds what was met on the way, even if reading fails.
    pub(crate) fn for_validation(
        module: &Module,
        notes: &RefCell<Notes>,
    ) -> Result<(Self, Annotations)> {
        // A node or a constant takes about four bytes of bitcode.
        let size = 4 * (module.metadata.len() + module.constants.len());
        let budget = Budget::for_input(size + module.metadata_operands.len() + module.bytes.len());
        let source = Source { module, budget: &budget, notes: Some(notes) };
        let mut analysis = declared::analyze(source)?;
        analysis.info.group_shared_bytes = group_shared_bytes(module).unwrap_or(u32::MAX);
        let annotations = Annotations::read(source, &analysis.info)?;
        Ok((analysis, annotations))
    }

    /// Adds what a library's code shows. The module must have been read in full.
    pub(crate) fn complete(module: &Module, size: usize) -> Result<Self> {
        let mut analysis = Self::declared(module, size)?;
        if analysis.info.is_library() && !module.is_modern() {
            CodeFacts::gather(module, &analysis)?.describe_library(&mut analysis.info)?;
        }
        Ok(analysis)
    }
}

/// Analyses bitcode, reading function bodies only where the description needs them.
pub(crate) fn analyze(bitcode: &[u8]) -> Result<ModuleInfo> {
    let outline = Module::read(bitcode, Depth::Outline)?;
    if !is_front_end(&outline) {
        let info = Analysis::declared(&outline, bitcode.len())?.info;
        // An outline lacks the name of a hull shader's patch-constant function.
        if info.entry().is_some_and(|entry| entry.hull.is_none()) {
            return Ok(info);
        }
    }
    drop(outline);
    Ok(Analysis::complete(&Module::read(bitcode, Depth::Full)?, bitcode.len())?.info)
}

pub(crate) fn analyze_container(container: &Container<'_>) -> Result<ModuleInfo> {
    let program = container.any_program()?.ok_or_else(|| {
        Error::wrong_format("the container has no DXIL part")
            .with_help("it may hold something else, such as a Shader Model 5 program")
            .with_remedy(Remedy::Describe)
    })?;
    let mut info = analyze(&program.bitcode).map_err(|error| error.within(PartName::DXIL))?;
    match (info.is_library(), container.part(PartName::RDAT), container.part(PartName::RTS0)) {
        (true, Some(part), _) if info.subobjects.is_empty() => {
            let subobjects = RuntimeData::parse_subobjects(part);
            info.subobjects = subobjects.map_err(|error| error.within(PartName::RDAT))?;
        }
        (false, _, Some(part)) => info.root_signature = part.to_vec(),
        _ => {}
    }
    Ok(info)
}

pub(crate) fn group_shared_bytes(module: &Module) -> Result<u32> {
    let mut layout = None;
    let mut total = 0u64;
    for (_, global) in
        module.globals.iter().filter(|(_, global)| global.address_space == GROUP_SHARED)
    {
        let size = size_of_global(layout.get_or_insert_with(|| module.layout()), global)?;
        total = total.saturating_add(size.into());
    }
    narrow(total, "the size of group-shared memory")
}

fn size_of_global(layout: &mut Layout<'_>, global: &Global) -> Result<u32> {
    narrow(layout.alloc_size(global.ty)?, "the size of a group-shared variable")
}
