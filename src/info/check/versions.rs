//! Whether the shader model and the validator version are known, and new enough.
//!
//! The validator has its own, narrower idea of what is known, and does not mind a version that is
//! too old. So no error here names a rule.

use super::Audit;
use crate::info::{
    Behavior, Features, ModuleInfo, ShaderModel, ShaderStage, Subobject, ValidatorVersion,
};
use crate::{Error, ErrorKind, Result};

pub(super) fn check(info: &ModuleInfo, audit: &mut Audit) {
    if let Err(error) = check_shader_model(info).and_then(|()| check_validator(info)) {
        audit.report(None, error);
    }
}

fn check_validator(info: &ModuleInfo) -> Result<()> {
    let validator = info.validator();
    if validator == ValidatorVersion::UNVALIDATED {
        return Ok(());
    }
    let refuse =
        |message, help| Err(Error::new(ErrorKind::ValidatorVersion, message).with_help(help));
    let newest = ValidatorVersion::NEWEST;
    if info.shader_model == ShaderModel::OFFLINE {
        let message =
            format!("a lib_6_x library cannot be validated, but asks for validator {validator}");
        return refuse(message, "use validator version 0.0".to_owned());
    }
    let (needed, cause) = needed_version(info);
    if validator.major() != 1 || validator > newest {
        let message =
            format!("validator version {validator} is unknown: the newest known is {newest}");
        return refuse(
            message,
            format!("use a version from {needed} to {newest}, or a newer dxpack"),
        );
    }
    if validator >= needed {
        return Ok(());
    }
    let cause = match cause {
        Cause::ShaderModel => format!("shader model {}", info.shader_model),
        Cause::Feature(feature) => format!("the feature {feature}"),
        Cause::Other(what) => what.to_owned(),
    };
    let source = if info.validator_version.is_none() { " (it has no dx.valver)" } else { "" };
    refuse(
        format!(
            "{cause} needs validator {needed} or later, but the module is for {validator}{source}"
        ),
        format!("set the validator version to {needed} or later"),
    )
}

enum Cause {
    ShaderModel,
    Feature(Features),
    Other(&'static str),
}

fn needed_version(info: &ModuleInfo) -> (ValidatorVersion, Cause) {
    let mut features = info.flags.features();
    if info.subobjects.iter().any(Subobject::needs_tier_1_1) {
        features |= Features::RAYTRACING_TIER_1_1;
    }
    let (feature, feature_model) = features.newest();
    let others = [
        info.is_library().then(|| (Behavior::Libraries.since(), Cause::Other("a library"))),
        (!info.subobjects.is_empty())
            .then(|| (Behavior::Subobjects.since(), Cause::Other("a subobject"))),
        Some((ValidatorVersion::needed_by(feature_model), Cause::Feature(feature))),
    ];
    let for_model = (ValidatorVersion::needed_by(info.shader_model), Cause::ShaderModel);
    others
        .into_iter()
        .flatten()
        .fold(for_model, |most, next| if next.0 > most.0 { next } else { most })
}

fn check_shader_model(info: &ModuleInfo) -> Result<()> {
    let (model, oldest, newest) = (info.shader_model, ShaderModel::OLDEST, ShaderModel::NEWEST);
    let offline = model == ShaderModel::OFFLINE && info.profile == ShaderStage::Library;
    if !(oldest..=newest).contains(&model) && !offline {
        return Err(Error::unsupported(format!("shader model {model} is unknown"))
            .with_help(format!("use a shader model from {oldest} to {newest}")));
    }
    if info.dxil_version.major() > 255 || info.dxil_version.minor() > 255 {
        return Err(Error::invalid(format!(
            "DXIL version {} is too wide for its field",
            info.dxil_version
        )));
    }
    match info.entries.iter().find(|entry| entry.first_shader_model() > model) {
        None => Ok(()),
        Some(entry) => {
            let needed = entry.first_shader_model();
            let for_stage = entry.stage.first_shader_model() == needed;
            let what = if for_stage {
                format!("a {} shader", entry.stage)
            } else {
                "its wave size".into()
            };
            Err(Error::invalid(format!(
                "entry {:?}: {what} needs shader model {needed} or later, but the module is for {model}",
                entry.name
            ))
            .with_help(format!("use shader model {needed} and validator 1.{} or later", needed.minor())))
        }
    }
}
