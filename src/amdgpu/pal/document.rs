//! The first pipeline of MsgPack metadata, and its registers. LLVM touches no other pipeline.

use super::register_names;
use crate::amdgpu::value::{Quoted, ValueError};
use crate::amdgpu::{Key, Map, Value, yaml};
use crate::{Error, Result};

pub(super) const PIPELINES: &str = "amdpal.pipelines";
pub(super) const REGISTERS: &str = ".registers";
pub(super) const HARDWARE_STAGES: &str = ".hardware_stages";
pub(super) const LDS_SIZE: &str = ".lds_size";

/// An empty array counts as an empty map, since that is what a YAML key with no value gives.
fn as_map(value: &mut Value) -> Result<&mut Map, ValueError> {
    if value.as_array().is_some_and(<[_]>::is_empty) {
        *value = Map::new().into();
    }
    match value {
        Value::Map(map) => Ok(map),
        other => Err(other.instead_of("a map").into()),
    }
}

fn in_pipeline(fault: ValueError) -> ValueError {
    fault.under(0).under(PIPELINES)
}

/// The first pipeline, which is added if there is none.
pub(super) fn pipeline(root: &mut Map) -> Result<&mut Map, ValueError> {
    match root.entry(PIPELINES, Vec::new()) {
        Value::Array(pipelines) => {
            if pipelines.is_empty() {
                pipelines.push(Map::new().into());
            }
            as_map(&mut pipelines[0]).map_err(in_pipeline)
        }
        other => Err(ValueError::from(other.instead_of("an array")).under(PIPELINES)),
    }
}

/// A map in the first pipeline, which is added if there is none.
pub(super) fn section<'a>(root: &'a mut Map, name: &str) -> Result<&'a mut Map, ValueError> {
    as_map(pipeline(root)?.entry(name, Map::new())).map_err(|fault| in_pipeline(fault.under(name)))
}

/// Adds the `.registers` that every PAL directive has, and says whether they were missing.
pub(in crate::amdgpu) fn add_registers(root: &mut Map) -> Result<bool> {
    let were_missing = pipeline(root)?.get(REGISTERS).is_none();
    section(root, REGISTERS)?;
    Ok(were_missing)
}

/// Gives known registers the keys that directives print: `0x2c0a (SPI_SHADER_PGM_RSRC1_PS)`.
pub(in crate::amdgpu) fn name_registers(mut root: Map) -> Map {
    let named = |key: &Key| {
        let Key::Integer(number) = *key else { return None };
        let name = register_names::name(number.try_into().ok()?)?;
        Some(Key::from(format!("{number:#x} ({name})")))
    };
    if let Ok(registers) = section(&mut root, REGISTERS) {
        let entries = std::mem::take(registers).into_entries().into_iter();
        registers.extend(entries.map(|(key, value)| (named(&key).unwrap_or(key), value)));
    }
    root
}

/// Undoes [`name_registers`]. Only the number counts, and it wins over a key with no name.
pub(in crate::amdgpu) fn number_registers(mut root: Map) -> Result<Map, ValueError> {
    let registers = section(&mut root, REGISTERS)?;
    let numbered = std::mem::take(registers).into_entries().into_iter().map(|(key, value)| {
        let Some(text) = key.as_str() else { return Ok((key, value)) };
        let digits = text.split(|c: char| !c.is_ascii_alphanumeric()).next();
        let Some(number) = digits.and_then(yaml::unsigned) else {
            let error = Error::invalid(format!("{} is no register number", Quoted(text)))
                .with_help(
                    "start the key with the number, as in `0x2c0a (SPI_SHADER_PGM_RSRC1_PS)`",
                );
            return Err(in_pipeline(ValueError::from(error).under(key).under(REGISTERS)));
        };
        Ok((number.into(), value))
    });
    *registers = numbered.collect::<Result<_, _>>()?;
    Ok(root)
}
