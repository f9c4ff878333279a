//! What a DXIL module declares in its `dx.*` metadata.

mod entry;
mod node;
mod operand;
mod resources;
mod signature;
mod subobjects;

pub(crate) use operand::{Operand, utf8};

use super::Analysis;
use crate::info::{DxilVersion, ShaderModel, ShaderStage, ValidatorVersion, names};
use crate::ir::Module;
use crate::limits::{self, Budget};
use crate::{Error, ModuleInfo, Result};

pub(super) fn analyze(module: &Module, budget: &Budget) -> Result<Analysis> {
    let missing = |name| {
        Error::malformed(format!("the module has {} but no {name}", names::ENTRY_POINTS))
            .with_help("DXIL needs dx.version and dx.shaderModel too")
    };
    let (profile, shader_model) =
        Operand::decode_named(module, budget, names::SHADER_MODEL, profile)?
            .ok_or_else(|| missing(names::SHADER_MODEL))?;
    let [major, minor] =
        Operand::decode_named(module, budget, names::DXIL_VERSION, |it| it.numbers("the version"))?
            .ok_or_else(|| missing(names::DXIL_VERSION))?;
    let mut analysis =
        start(module, budget, profile, shader_model, DxilVersion::new(major, minor))?;

    let entries = Operand::named(module, budget, names::ENTRY_POINTS);
    limits::ENTRIES.check(entries.len())?;
    for (nth, node) in entries.enumerate() {
        entry::add(&mut analysis, node, nth == 0)
            .map_err(|error| error.within(names::ENTRY_POINTS))?;
    }
    let info = &mut analysis.info;
    if let (false, [entry]) = (info.is_library(), info.entries.as_mut_slice()) {
        let decode = |node| signature::dependencies(node, entry.stage, info.flags);
        entry.dependencies =
            Operand::decode_named(module, budget, names::VIEW_ID_STATE, decode)?.flatten();
    }
    Ok(analysis)
}

/// A description with no entries yet, and what both DXIL and front ends' modules may declare.
pub(super) fn start(
    module: &Module,
    budget: &Budget,
    profile: ShaderStage,
    shader_model: ShaderModel,
    dxil_version: DxilVersion,
) -> Result<Analysis> {
    let version = |node: Operand<'_>| node.numbers("the version");
    let validator = Operand::decode_named(module, budget, names::VALIDATOR_VERSION, version)?;
    let root_signature = |node: Operand<'_>| node.array("the root signature");
    let root_signature =
        Operand::decode_named(module, budget, names::ROOT_SIGNATURE, root_signature)?;
    let subobjects = Operand::named(module, budget, names::SUBOBJECTS).map(subobjects::subobject);
    let info = ModuleInfo {
        profile,
        dxil_version,
        validator_version: validator.map(|[major, minor]| ValidatorVersion::new(major, minor)),
        root_signature: root_signature.unwrap_or_default(),
        subobjects: subobjects.collect::<Result<_>>().map_err(|it| it.within(names::SUBOBJECTS))?,
        ..ModuleInfo::library(shader_model)
    };
    Ok(Analysis { info, entry_functions: Vec::new(), symbols: Vec::new() })
}

pub(super) use resources::add as add_resources;

fn profile(node: Operand<'_>) -> Result<(ShaderStage, ShaderModel)> {
    let [prefix, major, minor] = node.fields("the shader model")?;
    let prefix = prefix.text("the profile")?;
    let profile = ShaderStage::with_profile_prefix(prefix)
        .ok_or_else(|| Error::invalid(format!("the profile {prefix:?} is unknown")))?;
    Ok((profile, ShaderModel::new(major.number("the version")?, minor.number("the version")?)))
}
