//! What a front end's module declares: its triple, and `hlsl.*` attributes on its entries.

use super::Analysis;
use super::declared::{self, Source, utf8};
use crate::info::{DxilVersion, Entry, ShaderFlags, ShaderModel, ShaderStage, WaveSize, names};
use crate::ir::{FunctionId, Module};
use crate::support::limits::{self, Budget};
use crate::{Error, Result};

pub(super) fn analyze(module: &Module, budget: &Budget) -> Result<Analysis> {
    let triple = module.triple();
    let (dxil_version, shader_model, profile) = target(&triple).ok_or_else(|| {
        Error::wrong_format(format!(
            "the module has no {}, and its triple {triple:?} names no shader model and stage",
            names::ENTRY_POINTS
        ))
        .with_help("give DXIL, or a module whose triple is like dxil-pc-shadermodel6.6-compute")
    })?;
    let source = Source::for_packing(module, budget);
    let mut analysis = declared::start(source, profile, shader_model, dxil_version)?;
    source.decode_named(names::RESOURCES, |lists| declared::add_resources(&mut analysis, lists))?;
    analysis
        .info
        .flags
        .set(ShaderFlags::NATIVE_LOW_PRECISION, has_flag(module, "dx.nativelowprec"));
    for function in module.functions.ids() {
        let Some(stage) = module.string_attribute(function, "hlsl.shader") else { continue };
        let name = utf8(module.function_name(function), "an entry's name")?;
        budget.spend(name.len())?;
        limits::ENTRIES.check(analysis.entry_functions.len() + 1)?;
        let entry = entry(module, function, name, stage);
        analysis.info.entries.push(entry.map_err(|error| error.within(format!("entry {name:?}")))?);
        analysis.entry_functions.push(Some(function));
    }
    Ok(analysis)
}

/// Reads a triple such as `dxil-pc-shadermodel6.5-compute` or `dxilv1.5-…`.
fn target(triple: &str) -> Option<(DxilVersion, ShaderModel, ShaderStage)> {
    let mut pieces = triple.split('-');
    let architecture = pieces.next()?.strip_prefix("dxil")?;
    let shader_model = match pieces.find_map(|piece| piece.strip_prefix("shadermodel"))? {
        "6" => ShaderModel::OLDEST,
        "6.x" => ShaderModel::OFFLINE,
        version => version.parse().ok()?,
    };
    let dxil_version = match architecture {
        "" => shader_model.dxil_version(),
        _ => architecture.strip_prefix('v')?.parse().ok()?,
    };
    Some((dxil_version, shader_model, pieces.next()?.parse().ok()?))
}

/// Whether one of clang's module flags is set.
pub(crate) fn has_flag(module: &Module, name: &str) -> bool {
    let flags = module.named_metadata("llvm.module.flags").unwrap_or_default();
    flags.iter().filter_map(|&flag| module.metadata_tuple(flag?)).any(|flag| match *flag {
        [_, Some(key), Some(value)] => {
            module.metadata_string(key) == Some(name.as_bytes())
                && module.metadata_integer(value).is_some_and(|value| value != 0)
        }
        _ => false,
    })
}

fn entry(module: &Module, function: FunctionId, name: &str, stage: &[u8]) -> Result<Entry> {
    let stage =
        utf8(stage, "the stage")?.parse().map_err(|error: Error| error.within("hlsl.shader"))?;
    let three_numbers = |attribute| {
        let Some(text) = module.string_attribute(function, attribute) else { return Ok(None) };
        let text = utf8(text, attribute)?;
        let numbers: Option<Vec<u32>> =
            text.splitn(4, ',').map(|number| number.trim().parse().ok()).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).map(Some).ok_or_else(|| {
            Error::invalid(format!("{attribute} is {text:?}, not three numbers"))
                .with_help("separate them with commas, as in \"8,8,1\"")
        })
    };
    Ok(Entry {
        num_threads: three_numbers("hlsl.numthreads")?,
        wave_size: three_numbers("hlsl.wavesize")?.and_then(WaveSize::from_fields),
        ..Entry::new(name, stage)
    })
}
