//! The reflection of Shader Model 4 and 5, which is spread over a container's parts.
//!
//! The program's `declarations` give the stage's properties, and the bindings without their names.
//! `rdef` replaces those bindings and adds the buffers, whose `types` refer to each other by offset.
//! STAT holds the counts. A `library` has a container of its own for each function.

mod declarations;
mod library;
mod rdef;
mod types;

use super::limits;
use super::shader::{InstructionCounts, Reflection, Shader, Source};
use crate::container::parts::{Signature, SignatureRow};
use crate::info::{Features, ShaderModel, ShaderStage};
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index};
use crate::{Container, Error, PartName, Result};

/// The program for Direct3D 9 hardware that the `level_9` profiles add.
const LEVEL_9_PROGRAM: PartName = PartName::new(*b"Aon9");

/// The words of STAT in Shader Model 4, and in 5.
const STATISTICS_WORDS: [usize; 2] = [29, 37];

pub(super) fn holds_shader(container: &Container<'_>) -> bool {
    let has = |name| container.part(name).is_some();
    !has(PartName::DXIL) && [PartName::SHEX, PartName::SHDR, library::FUNCTION].into_iter().any(has)
}

/// Whether a STAT part is FXC's counts, and not a module.
pub(super) fn is_statistics(part: &[u8]) -> bool {
    STATISTICS_WORDS.contains(&(part.len() / 4)) && part.get(8..12) != Some(b"DXIL")
}

pub(super) fn reflect(container: &Container<'_>) -> Result<Reflection> {
    let budget = limits::budget(container.as_bytes().len());
    let mut reflection = Reflection {
        source: Source::Rdef,
        creator: String::new(),
        compile_flags: 0,
        stripped: false,
        library: container.part(library::FUNCTION).is_some(),
        shaders: Vec::new(),
    };
    if !reflection.library {
        let shader = read_shader(container, &mut reflection, &budget)?;
        reflection.shaders.push(shader);
    }
    let functions = container.parts().iter().filter(|part| part.name() == library::FUNCTION);
    for (nth, part) in functions.enumerate() {
        let function = Container::parse(part.data()).and_then(|inner| {
            let mut function = read_shader(&inner, &mut reflection, &budget)?;
            library::add_signature(&mut function, &inner, &budget).map(|()| function)
        });
        let place = |error: Error| error.within(format!("function {nth}"));
        reflection.shaders.push(function.map_err(place)?);
    }
    Ok(reflection)
}

/// Notes in `whole` what RDEF says of the file, or that there is none.
fn read_shader(
    container: &Container<'_>,
    whole: &mut Reflection,
    budget: &Budget,
) -> Result<Shader> {
    let program = [PartName::SHEX, PartName::SHDR]
        .into_iter()
        .find_map(|name| Some((name, container.part(name)?)));
    let (name, program) = program.ok_or_else(|| Error::malformed("it has no program"))?;
    let (stage, model) = container
        .target()
        .ok_or_else(|| Error::malformed("the program has no version").within(name))?;
    let stage = if whole.library { Some(ShaderStage::Library) } else { stage.known() };
    let stage = stage.ok_or_else(|| Error::unsupported("its stage is unknown").within(name))?;

    let mut shader = Shader::new(String::new(), stage, model);
    declarations::read(program, &mut shader, budget).map_err(|error| error.within(name))?;
    match container.part(PartName::RDEF) {
        Some(part) => rdef::read(part, &mut shader, whole, budget)
            .map_err(|error| error.within(PartName::RDEF))?,
        None => {
            whole.source = Source::Declarations;
            whole.stripped |= !shader.resources.is_empty();
        }
    }
    if let Some(part) = container.part(PartName::STAT) {
        add_statistics(part, &mut shader).map_err(|error| error.within(PartName::STAT))?;
    }
    shader.inputs = rows(container.input_signature()?);
    shader.outputs = rows(container.output_signature()?);
    shader.patch_constants = rows(container.patch_constant_signature()?);
    shader.features = container.features()?.unwrap_or_default();
    shader.min_feature_level = feature_level(container, &shader);
    Ok(shader)
}

fn rows(signature: Option<Signature<'_>>) -> Vec<SignatureRow<'static>> {
    let rows = signature.into_iter().flat_map(|signature| signature.rows);
    rows.map(|row| SignatureRow {
        semantic: row.semantic.into_owned().into(),
        index: row.index,
        system_value: row.system_value,
        component_type: row.component_type,
        register: row.register,
        mask: row.mask,
        read_write_mask: row.read_write_mask,
        stream: row.stream,
        min_precision: row.min_precision,
        padding: 0,
    })
    .collect()
}

/// The words that are left out repeat the program's declarations, or are not reported.
fn add_statistics(part: &[u8], shader: &mut Shader) -> Result<()> {
    let [fewest, most] = STATISTICS_WORDS;
    let words = Reader::new(part).words((part.len() / 4).clamp(fewest, most), "the counts")?;
    let word = |at: usize| words.get(at).copied().unwrap_or(0);
    shader.instructions = word(0);
    shader.sample_frequency = word(28) != 0;
    shader.counts = InstructionCounts {
        temp_registers: word(1),
        definitions: word(2),
        declarations: word(3),
        float: word(4),
        int: word(5),
        uint: word(6),
        static_flow: word(7),
        dynamic_flow: word(8),
        macros: word(9),
        temp_arrays: word(10),
        array: word(11),
        cut: word(12),
        emit: word(13),
        texture_normal: word(14),
        texture_load: word(15),
        texture_compare: word(16),
        texture_bias: word(17),
        texture_gradient: word(18),
        mov: word(19),
        movc: word(20),
        conversion: word(21),
        bitwise: word(22),
        barrier: word(34),
        interlocked: word(35),
        texture_store: word(36),
    };
    Ok(())
}

/// No part states it: it follows from the profile and the features.
fn feature_level(container: &Container<'_>, shader: &Shader) -> u32 {
    if let Some(part) = container.part(LEVEL_9_PROGRAM) {
        // Level 9_3 has a program of version 2.1, and the lower ones 2.0.
        let start = Reader::at(part, 12).record::<u32>("").unwrap_or(0);
        return if part.get(index(start)) == Some(&1) { 0x9300 } else { 0x9100 };
    }
    match shader.shader_model {
        _ if shader.features.intersects(Features::UAVS_64 | Features::UAVS_AT_EVERY_STAGE) => {
            0xB100
        }
        model if model >= ShaderModel::new(5, 0) => 0xB000,
        model if model >= ShaderModel::new(4, 1) => 0xA100,
        _ => 0xA000,
    }
}
