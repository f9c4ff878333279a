//! The rules for what a module says of itself: its target, its versions and its named metadata.

use super::{Context, Place, Rule};
use crate::container::root_signature::RootSignature;
use crate::info::{DxilVersion, ShaderModel, ShaderStage, ValidatorVersion, names};
use crate::ir::Module;

const TRIPLE: &str = "dxil-ms-dx";

/// The named metadata that the bitcode in a container may have.
const KNOWN_NAMES: [&str; 11] = [
    names::DXIL_VERSION,
    names::VALIDATOR_VERSION,
    names::SHADER_MODEL,
    names::RESOURCES,
    names::ENTRY_POINTS,
    names::VIEW_ID_STATE,
    "dx.typeAnnotations",
    "dx.dxrPayloadAnnotations",
    "dx.targetTypes",
    "llvm.ident",
    "llvm.module.flags",
];

/// What packing moves out of the bitcode, into parts of their own.
const MOVED_NAMES: [&str; 2] = [names::ROOT_SIGNATURE, names::SUBOBJECTS];

pub(super) fn check(cx: &Context<'_>, is_packed: bool) {
    let module = cx.module;
    if module.triple() != TRIPLE {
        let message = format!("the target triple is {:?}", module.triple());
        cx.fault(Rule::MetaTarget, Place::Module, message);
    }
    let moved = if is_packed { &[][..] } else { &MOVED_NAMES };
    for named in &module.named_metadata {
        if !KNOWN_NAMES.iter().chain(moved).any(|known| known.as_bytes() == &module[named.name]) {
            let first_node = module[named.nodes].first().copied().flatten();
            cx.fault(
                Rule::MetaKnown,
                first_node,
                format_args!("the named metadata {:?} is unknown", module.text(named.name)),
            );
        }
    }
    check_shader_model(cx);
    check_versions(cx);
    if !is_packed {
        check_root_signature(cx);
    }
}

/// Once packed it is the RTS0 part, which `verify` checks.
fn check_root_signature(cx: &Context<'_>) {
    let stored = &cx.info.root_signature;
    if !stored.is_empty()
        && let Err(error) =
            RootSignature::parse(stored).and_then(|parsed| parsed.check_against(cx.info))
    {
        let place = node_of(cx.module, names::ROOT_SIGNATURE);
        cx.fault(Rule::ContainerRootSignatureIncompatible, place, error.message());
    }
}

fn node_of(module: &Module, name: &str) -> Place {
    module.named_metadata(name).and_then(|nodes| *nodes.first()?).into()
}

fn check_shader_model(cx: &Context<'_>) {
    let (model, profile) = (cx.info.shader_model, cx.info.profile);
    let oldest = match profile {
        ShaderStage::Library => ShaderModel::new(6, 1),
        stage => stage.first_shader_model(),
    };
    let is_offline = model == ShaderModel::OFFLINE && cx.info.is_library();
    if !(oldest..=ShaderModel::NEWEST).contains(&model) && !is_offline {
        let message = format!("there is no {profile} profile in shader model {model}");
        cx.fault(Rule::SmName, node_of(cx.module, names::SHADER_MODEL), message);
    }
}

fn check_versions(cx: &Context<'_>) {
    let (model, dxil) = (cx.info.shader_model, cx.info.dxil_version);
    // Microsoft's Windows builds write the preview's validator version on every shader.
    let newest_validator = ValidatorVersion::NEWEST;
    let validator = cx.info.validator();
    if !(ValidatorVersion::new(1, 0)..=newest_validator).contains(&validator) {
        let message =
            format!("validator version {validator} is not from 1.0 to {newest_validator}");
        cx.fault(Rule::MetaVersionSupported, node_of(cx.module, names::VALIDATOR_VERSION), message);
    }

    // Only a module of the preview may ask for its DXIL version.
    let newest = if model == ShaderModel::NEWEST { model } else { ShaderModel::NEWEST_RELEASED };
    let (place, newest_dxil) = (|| node_of(cx.module, names::DXIL_VERSION), newest.dxil_version());
    if !(DxilVersion::new(1, 0)..=newest_dxil).contains(&dxil) {
        let message = format!("DXIL version {dxil} is not from 1.0 to {newest_dxil}");
        cx.fault(Rule::MetaVersionSupported, place(), message);
    }
    let expected = model.dxil_version();
    if dxil != expected {
        let message = format!("shader model {model} has DXIL version {expected}, not {dxil}");
        cx.fault(Rule::SmDxilVersion, place(), message);
    }
}
