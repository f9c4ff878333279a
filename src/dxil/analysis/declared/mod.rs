//! What a DXIL module declares in its `dx.*` metadata.
//!
//! `operand` reads one node at a time. The other files each turn one kind of node into its piece
//! of a [`ModuleInfo`]. For validation, whatever that cannot express goes into [`Notes`].

mod annotations;
mod entry;
mod node;
mod notes;
mod operand;
mod resources;
mod signature;
mod subobjects;

pub(crate) use annotations::{Annotations, FieldLayout, StructLayout};
pub(crate) use notes::Notes;
pub(crate) use operand::{Operand, Source, utf8};
pub(crate) use resources::{add as add_resources, element_type};

use super::Analysis;
use crate::info::{DxilVersion, ShaderModel, ShaderStage, ValidatorVersion, names};
use crate::support::limits;
use crate::{Error, ModuleInfo, Result};

pub(super) fn analyze(source: Source<'_>) -> Result<Analysis> {
    let missing = |name| {
        Error::malformed(format!("the module has {} but no {name}", names::ENTRY_POINTS))
            .with_help("DXIL needs dx.version and dx.shaderModel too")
    };
    let (profile, shader_model) = source
        .decode_named(names::SHADER_MODEL, profile)?
        .ok_or_else(|| missing(names::SHADER_MODEL))?;
    let [major, minor] = source
        .decode_named(names::DXIL_VERSION, version)?
        .ok_or_else(|| missing(names::DXIL_VERSION))?;
    let mut analysis = start(source, profile, shader_model, DxilVersion::new(major, minor))?;

    let entries = source.named(names::ENTRY_POINTS);
    limits::ENTRIES.check(entries.len())?;
    if entries.len() == 0 && source.notes.is_some() {
        return Err(Error::malformed(format!("{} is empty", names::ENTRY_POINTS)));
    }
    for (nth, node) in entries.enumerate() {
        if nth == 1 && !analysis.info.is_library() {
            node.malformed("only a library can have a second entry");
        }
        entry::add(&mut analysis, node, nth == 0)
            .map_err(|error| error.within(names::ENTRY_POINTS))?;
    }
    let info = &mut analysis.info;
    if let (false, [entry]) = (info.is_library(), info.entries.as_mut_slice()) {
        let decode = |node| signature::dependencies(node, entry, info.flags);
        entry.dependencies = source.decode_named(names::VIEW_ID_STATE, decode)?.flatten();
    }
    Ok(analysis)
}

/// A description with no entries yet, and what both DXIL and front ends' modules may declare.
pub(super) fn start(
    source: Source<'_>,
    profile: ShaderStage,
    shader_model: ShaderModel,
    dxil_version: DxilVersion,
) -> Result<Analysis> {
    let validator = source.decode_named(names::VALIDATOR_VERSION, version)?;
    let root_signature = |node: Operand<'_>| node.array("the root signature");
    let root_signature = source.decode_named(names::ROOT_SIGNATURE, root_signature)?;
    let subobjects = source.named(names::SUBOBJECTS).map(subobjects::subobject);
    let info = ModuleInfo {
        profile,
        dxil_version,
        validator_version: validator.map(|[major, minor]| ValidatorVersion::new(major, minor)),
        root_signature: root_signature.unwrap_or_default(),
        subobjects: subobjects
            .collect::<Result<_>>()
            .map_err(|error| error.within(names::SUBOBJECTS))?,
        ..ModuleInfo::library(shader_model)
    };
    Ok(Analysis { info, entry_functions: Vec::new(), symbols: Vec::new() })
}

fn profile(node: Operand<'_>) -> Result<(ShaderStage, ShaderModel)> {
    let [prefix, major, minor] = node.record("the shader model")?;
    let prefix = prefix.text("the profile")?;
    let profile = ShaderStage::with_profile_prefix(prefix)
        .ok_or_else(|| Error::invalid(format!("the profile {prefix:?} is unknown")))?;
    Ok((profile, ShaderModel::new(major.number("the version")?, minor.number("the version")?)))
}

fn version(node: Operand<'_>) -> Result<[u32; 2]> {
    node.expect_length("the version", 2);
    node.numbers("the version")
}
