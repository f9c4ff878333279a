//! Identifies a file, and picks its best source of reflection.

use super::shader::{Reflection, Source};
use super::{dxbc, dxil};
use crate::container::parts::{Program, RuntimeData};
use crate::support::file_kind::FileKind;
use crate::support::wire::{Reader, index};
use crate::{Container, Error, PartName, Result};

/// Reflects a container of Shader Model 4, 5 or 6, the file that `dxc -Fre` writes, or bitcode.
///
/// A stripped shader is no error: its bindings are returned, and [`Reflection::stripped`] is set.
pub fn reflect(input: &[u8]) -> Result<Reflection> {
    match FileKind::of(input) {
        FileKind::Container => Reflection::of(&Container::parse(input)?),
        FileKind::Bitcode => dxil::reflect(input, Source::Dxil, None),
        _ if input.starts_with(&PartName::STAT.to_bytes()) => loose_parts(input),
        _ if Program::parse(input).is_ok() => program(PartName::STAT, input, None),
        other => Err(other.instead_of("a compiled shader or its reflection")),
    }
}

impl Reflection {
    /// Reflects a container of Shader Model 4, 5 or 6.
    pub fn of(container: &Container<'_>) -> Result<Self> {
        if dxbc::holds_shader(container) {
            return dxbc::reflect(container);
        }
        let (name, part) = reflected_program(container).ok_or_else(|| {
            Error::wrong_format("the container holds no shader")
                .with_help("it may be a root signature or an effect")
        })?;
        program(name, part, container.part(PartName::RDAT))
    }
}

/// The module with the most names. A shader that was converted from model 5 has that model's STAT,
/// which is only statistics.
pub(super) fn reflected_program<'a>(container: &Container<'a>) -> Option<(PartName, &'a [u8])> {
    [PartName::STAT, PartName::ILDB, PartName::DXIL].into_iter().find_map(|name| {
        let part = container.part(name)?;
        (name != PartName::STAT || !dxbc::is_statistics(part)).then_some((name, part))
    })
}

/// What `dxc -Fre` writes: STAT and a library's RDAT, each with its header, in no container.
fn loose_parts(input: &[u8]) -> Result<Reflection> {
    let mut reader = Reader::new(input);
    let mut next_part = |name: PartName| {
        if !reader.rest().starts_with(&name.to_bytes()) {
            return Ok(None);
        }
        let [_name, size]: [u32; 2] = reader.record("a part's header")?;
        reader.take(index(size), "the part").map(Some).map_err(|error| error.within(name))
    };
    let reflection = next_part(PartName::STAT)?.unwrap_or_default();
    program(PartName::STAT, reflection, next_part(PartName::RDAT)?)
}

fn program(name: PartName, part: &[u8], runtime_data: Option<&[u8]>) -> Result<Reflection> {
    let runtime_data = runtime_data.map(RuntimeData::parse).transpose();
    let runtime_data = runtime_data.map_err(|error| error.within(PartName::RDAT))?;
    let source = if name == PartName::STAT { Source::Stat } else { Source::Dxil };
    Program::parse(part)
        .and_then(|program| dxil::reflect(&program.bitcode, source, runtime_data.as_ref()))
        .map_err(|error| error.within(name))
}
