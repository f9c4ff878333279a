//! Reads RDAT's resources, functions and subobjects.

use super::records::{self, NULL};
use super::source::Source;
use super::tables::TableKind;
use super::{FunctionDetails, RdatFunction, RdatNode, RdatResource, RdatStage, RuntimeData};
use crate::info::{
    HitGroupKind, PipelineFlags, ShaderStage, StateObjectFlags, Subobject, SubobjectKind,
    SubobjectTag,
};
use crate::support::code::Coded;
use crate::support::wire::{index, narrow};
use crate::{Error, Result};

impl RuntimeData {
    /// Reads the part.
    pub fn parse(part: &[u8]) -> Result<Self> {
        let from = &Source::new(part)?;
        let resources = from.records(TableKind::Resources)?.into_iter();
        let resources =
            resources.map(|record| resource(from, record)).collect::<Result<Vec<_>>>()?;
        let functions = from.records(TableKind::Functions)?.into_iter();
        let mut functions =
            functions.map(|record| function(from, record)).collect::<Result<Vec<_>>>()?;

        // So far a function's imports are offsets of names, whose order is that of declaration.
        let mut names: Vec<u32> =
            functions.iter().flat_map(|function| &function.imports).copied().collect();
        names.sort_unstable();
        names.dedup();
        for function in &mut functions {
            if let Some(row) = function.resources.iter().find(|&&row| index(row) >= resources.len())
            {
                let message =
                    format!("function {:?} uses resource {row}, which is not there", function.name);
                return Err(Error::malformed(message));
            }
            for import in &mut function.imports {
                *import = narrow(names.partition_point(|name| name < import), "an import")?;
            }
        }
        let imports = names.into_iter().map(|name| from.string(name)).collect::<Result<_>>()?;

        let subobjects = subobjects(from)?;
        let mut data = Self { resources, imports, functions, subobjects, kept_tables: Vec::new() };
        if data.to_bytes().as_deref() != Ok(part) {
            data.kept_tables = from.keep();
        }
        Ok(data)
    }

    /// Reads only the subobjects, so that damage to other tables does not stand in the way.
    pub(crate) fn parse_subobjects(part: &[u8]) -> Result<Vec<Subobject>> {
        subobjects(&Source::new(part)?)
    }
}

fn resource(from: &Source<'_>, stored: records::Resource) -> Result<RdatResource> {
    let records::Resource { class, kind, id, space, first_register, last_register, name, flags } =
        stored;
    let name = from.string(name)?;
    Ok(RdatResource { name, class, kind, id, space, first_register, last_register, flags })
}

fn function(from: &Source<'_>, stored: records::Function) -> Result<RdatFunction> {
    let stage = stored.stage.known();
    Ok(RdatFunction {
        name: from.string(stored.name)?,
        unmangled_name: from.string(stored.unmangled_name)?,
        stage: stored.stage,
        resources: from.list(stored.resources)?,
        imports: from.list(stored.imports)?,
        payload_bytes: stored.payload_bytes,
        attribute_bytes: stored.attribute_bytes,
        features: stored.features,
        stages: stored.stages,
        min_shader_model: stored.min_target.model(),
        details: stored.details.map(|record| details(from, stage, record)).transpose()?,
    })
}

fn details(
    from: &Source<'_>,
    stage: Option<ShaderStage>,
    stored: records::Details,
) -> Result<FunctionDetails> {
    let records::Details { min_wave_size, max_wave_size, flags, shader } = stored;
    let (node, stage) = match stage.filter(|_| shader != NULL) {
        None => (None, None),
        Some(ShaderStage::Node) => (Some(RdatNode::read(from, shader)?), None),
        Some(stage) => (None, RdatStage::read(from, stage, shader)?),
    };
    Ok(FunctionDetails { min_wave_size, max_wave_size, flags, node, stage })
}

fn subobjects(from: &Source<'_>) -> Result<Vec<Subobject>> {
    let stored = from.records::<records::Subobject>(TableKind::Subobjects)?.into_iter();
    stored
        .map(|record| Ok(Subobject::new(from.string(record.name)?, subobject_kind(from, &record)?)))
        .collect()
}

fn subobject_kind(from: &Source<'_>, stored: &records::Subobject) -> Result<SubobjectKind> {
    use {SubobjectKind as Kind, SubobjectTag as Tag};
    let unknown = Kind::Unknown { kind: stored.kind.number(), fields: stored.fields };
    let [first, second, third, fourth] = stored.fields;
    Ok(match stored.kind.known() {
        None => unknown,
        Some(Tag::StateObjectConfig) => {
            Kind::StateObjectConfig(StateObjectFlags::from_bits_retain(first))
        }
        Some(Tag::GlobalRootSignature) => Kind::GlobalRootSignature(from.bytes(first, second)?),
        Some(Tag::LocalRootSignature) => Kind::LocalRootSignature(from.bytes(first, second)?),
        Some(Tag::Association) => Kind::Association {
            subobject: from.string(first)?,
            exports: from.each(second, Source::string)?,
        },
        Some(Tag::ShaderConfig) => {
            Kind::ShaderConfig { max_payload_bytes: first, max_attribute_bytes: second }
        }
        Some(Tag::PipelineConfig) => Kind::PipelineConfig { max_recursion_depth: first },
        Some(Tag::PipelineConfig1) => Kind::PipelineConfig1 {
            max_recursion_depth: first,
            flags: PipelineFlags::from_bits_retain(second),
        },
        Some(Tag::HitGroup) => match HitGroupKind::with_code(first) {
            None => unknown,
            Some(kind) => Kind::HitGroup {
                kind,
                any_hit: from.string(second)?,
                closest_hit: from.string(third)?,
                intersection: from.string(fourth)?,
            },
        },
    })
}
