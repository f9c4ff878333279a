//! Writes RDAT's resources, functions and subobjects. Names and lists are stored in the order
//! that they are met, so the order of the steps here is part of the format.

use super::records::{self, NULL};
use super::sink::Sink;
use super::tables::TableKind;
use super::{FunctionDetails, RdatFunction, RdatResource, RuntimeData};
use crate::container::parts::program::Target;
use crate::info::{ShaderStage, Subobject, SubobjectKind, SubobjectTag};
use crate::support::code::Coded;
use crate::support::wire::{Reader, index, narrow};
use crate::{Code, Error, Result};

impl RuntimeData {
    /// The part's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut sink = Sink::new(&self.kept_tables)?;
        let to = &mut sink;
        let resources = self.resources.iter().map(|binding| resource(to, binding));
        let resources = resources.collect::<Result<Vec<_>>>()?;
        to.sequence(TableKind::Resources, &resources)?;

        let imports = self.imports.iter().map(|name| to.string(name));
        let imports = imports.collect::<Result<Vec<_>>>()?;
        let is_wide = self.functions.iter().any(|function| function.details.is_some());
        let functions = self.functions.iter().map(|function| {
            let stored = self.function(to, function, &imports, is_wide);
            stored.map_err(|error| error.within(format!("function {:?}", function.name)))
        });
        let functions = functions.collect::<Result<Vec<_>>>()?;
        to.sequence(TableKind::Functions, &functions)?;

        let kept = to.kept_rows(TableKind::Subobjects)?;
        to.offer_bytes(kept.filter_map(root_signature_run))?;
        let subobjects = self.subobjects.iter().map(|given| subobject(to, given));
        let subobjects = subobjects.collect::<Result<Vec<_>>>()?;
        to.sequence(TableKind::Subobjects, &subobjects)?;
        sink.finish()
    }

    fn function(
        &self,
        to: &mut Sink<'_>,
        function: &RdatFunction,
        import_names: &[u32],
        is_wide: bool,
    ) -> Result<records::Function> {
        let missing = |what, row| Error::invalid(format!("there is no {what} {row}"));
        if let Some(&row) =
            function.resources.iter().find(|&&row| index(row) >= self.resources.len())
        {
            return Err(missing("resource", row));
        }
        let imports = function.imports.iter().map(|&row| {
            import_names.get(index(row)).copied().ok_or_else(|| missing("import", row))
        });
        let imports = imports.collect::<Result<Vec<_>>>()?;
        let list = |to: &mut Sink<'_>, list: &[u32]| {
            if list.is_empty() { Ok(NULL) } else { to.list(list) }
        };
        let stage = Code::new(narrow(function.stage.number(), "the stage")?);
        let no_details = FunctionDetails::default();
        let given = is_wide.then(|| function.details.as_ref().unwrap_or(&no_details));
        Ok(records::Function {
            name: to.string(&function.name)?,
            unmangled_name: to.string(&function.unmangled_name)?,
            resources: list(to, &function.resources)?,
            imports: list(to, &imports)?,
            stage: function.stage,
            payload_bytes: function.payload_bytes,
            attribute_bytes: function.attribute_bytes,
            features: function.features,
            stages: function.stages,
            min_target: Target::new(stage, function.min_shader_model)?,
            details: given.map(|given| details(to, function.stage, given)).transpose()?,
        })
    }
}

fn resource(to: &mut Sink<'_>, resource: &RdatResource) -> Result<records::Resource> {
    let RdatResource { class, kind, id, space, first_register, last_register, flags, .. } =
        *resource;
    let name = to.string(&resource.name)?;
    Ok(records::Resource { class, kind, id, space, first_register, last_register, name, flags })
}

fn details(
    to: &mut Sink<'_>,
    stage: Code<ShaderStage>,
    details: &FunctionDetails,
) -> Result<records::Details> {
    let shader = match (stage.known(), &details.node, &details.stage) {
        (_, None, None) => NULL,
        (Some(ShaderStage::Node), Some(node), None) => node.write(to)?,
        (Some(stage), None, Some(properties)) => properties.write(to, stage)?,
        _ => return Err(Error::invalid(format!("its details are not a {stage} shader's"))),
    };
    let FunctionDetails { min_wave_size, max_wave_size, flags, .. } = *details;
    Ok(records::Details { min_wave_size, max_wave_size, flags, shader })
}

fn root_signature_run(row: &[u8]) -> Option<[u32; 2]> {
    use SubobjectTag::{GlobalRootSignature, LocalRootSignature};
    let records::Subobject { kind, fields: [offset, size, ..], .. } =
        Reader::new(row).record("").ok()?;
    matches!(kind.known()?, GlobalRootSignature | LocalRootSignature).then_some([offset, size])
}

fn subobject(to: &mut Sink<'_>, subobject: &Subobject) -> Result<records::Subobject> {
    use SubobjectKind as Kind;
    let name = to.string(&subobject.name)?;
    let fields = match &subobject.kind {
        Kind::StateObjectConfig(flags) => [flags.bits(), 0, 0, 0],
        Kind::GlobalRootSignature(bytes) | Kind::LocalRootSignature(bytes) => {
            [to.bytes(bytes)?, narrow(bytes.len(), "a root signature's size")?, 0, 0]
        }
        Kind::Association { subobject, exports } => {
            [to.string(subobject)?, to.each(exports, |to, name| to.string(name))?, 0, 0]
        }
        Kind::ShaderConfig { max_payload_bytes, max_attribute_bytes } => {
            [*max_payload_bytes, *max_attribute_bytes, 0, 0]
        }
        Kind::PipelineConfig { max_recursion_depth } => [*max_recursion_depth, 0, 0, 0],
        Kind::PipelineConfig1 { max_recursion_depth, flags } => {
            [*max_recursion_depth, flags.bits(), 0, 0]
        }
        Kind::HitGroup { kind, any_hit, closest_hit, intersection } => {
            [kind.to_code(), to.string(any_hit)?, to.string(closest_hit)?, to.string(intersection)?]
        }
        Kind::Unknown { fields, .. } => *fields,
    };
    Ok(records::Subobject { kind: subobject.kind.tag(), name, fields })
}
