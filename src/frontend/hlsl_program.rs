//! Compiles HLSL under the [`Options`] that all languages share.

use std::sync::Arc;

use super::hlsl::{self, Outcome};
use super::{Checked, Compiled, Options};
use crate::info::ShaderModel;
use crate::{Diagnostic, Error, Result};

/// The latest shader model that is no preview is 6.`LATEST_MINOR`.
const LATEST_MINOR: u32 = 9;
const FIRST_MINOR_WITH_16_BIT_TYPES: u32 = 2;

pub(super) fn compile(text: &str, options: &Options) -> Result<Compiled> {
    if let Some((name, _)) = options.constants.first() {
        return Err(Error::invalid(format!("the source has no override constant {name:?}"))
            .with_help("HLSL has none: define a macro"));
    }
    #[cfg(feature = "compile")]
    if options.wgpu.is_some() {
        return Err(Error::invalid(
            "HLSL names its own registers, so it cannot take wgpu's layout",
        ));
    }
    let source = options.preprocessor_input(text);
    let attempt = |model| hlsl::compile(&source, &hlsl_options(options, model));
    let Outcome { shader, root_signature, diagnostics, error_kind, sources, files, .. } =
        match options.shader_model {
            Some(model) => attempt(model),
            None => at_lowest_model(options, &|minor| attempt(ShaderModel::new(6, minor))),
        };
    let Some(shader) = shader else {
        return Err(Error::from_diagnostics(error_kind, diagnostics, sources));
    };
    let container = match options.root_signature.as_ref().or(root_signature.as_ref()) {
        Some(signature) => shader.container().root_signature(signature).finish()?,
        None => shader.container().finish()?,
    };
    let includes = files.into_iter().skip(1).map(|file| file.path).collect();
    Ok(Compiled { container, warnings: diagnostics, sources: Arc::new(sources), includes })
}

/// With no shader model given, it allows what the latest does.
pub(super) fn check(text: &str, options: &Options) -> Result<Checked> {
    let model = options.shader_model.unwrap_or(ShaderModel::new(6, LATEST_MINOR));
    let only_checks = hlsl::Options { generates_code: false, ..hlsl_options(options, model) };
    let Outcome { diagnostics, error_kind, sources, .. } =
        hlsl::compile(&options.preprocessor_input(text), &only_checks);
    match diagnostics.iter().any(Diagnostic::is_error) {
        true => Err(Error::from_diagnostics(error_kind, diagnostics, sources)),
        false => Ok(Checked { warnings: diagnostics, sources: Arc::new(sources) }),
    }
}

fn hlsl_options(options: &Options, model: ShaderModel) -> hlsl::Options {
    let (mut defines, mut arguments) = Default::default();
    if options.has_debug_info {
        (defines, arguments) = options.recorded_arguments();
        arguments.extend(["-HV".into(), options.hlsl_version.flag_value()]);
        arguments.extend(options.has_16_bit_types.then(|| "-enable-16bit-types".into()));
    }
    hlsl::Options {
        has_debug_info: options.has_debug_info,
        defines,
        arguments,
        entry: options.entry.clone(),
        stage: options.stage,
        validator: options.validator,
        version: options.hlsl_version,
        has_16_bit_types: options.has_16_bit_types,
        keeps_unused_resources: options.keeps_unused_resources,
        reserves_unused_registers: options.keeps_unused_resources,
        warns_of_unset_variables: true,
        ..hlsl::Options::new(model)
    }
}

/// Macros can depend on the model, so only compiling tells whether one suffices. Most shaders need
/// the first. One that fails at the latest too is reported as it fails there.
fn at_lowest_model(options: &Options, attempt: &dyn Fn(u32) -> Outcome) -> Outcome {
    let mut too_low = if options.has_16_bit_types { FIRST_MINOR_WITH_16_BIT_TYPES } else { 0 };
    let validator = options.validator.filter(|version| version.major() > 0);
    let mut enough = validator.map_or(LATEST_MINOR, |version| version.minor().min(LATEST_MINOR));
    let first = attempt(too_low);
    if first.shader.is_some() || enough <= too_low {
        return first;
    }
    let mut best = attempt(enough);
    while best.shader.is_some() && enough - too_low > 1 {
        let middle = too_low.midpoint(enough);
        match attempt(middle) {
            outcome if outcome.shader.is_some() => (enough, best) = (middle, outcome),
            _ => too_low = middle,
        }
    }
    best
}
