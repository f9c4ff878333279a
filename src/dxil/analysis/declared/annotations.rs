//! `dx.typeAnnotations` and `dx.dxrPayloadAnnotations`, as far as the validator looks at them: it
//! refuses any that DXC fails to load, and checks the layout of constant buffers.

use super::{Operand, Source};
use crate::info::names;
use crate::info::{ComponentType, ModuleInfo, ShaderModel};
use crate::ir::{FastMap, Type, TypeId};
use crate::support::code::Coded;
use crate::{Error, Result};

const TYPES: &str = "dx.typeAnnotations";

/// What the first operand of a list of annotations says that it holds.
const STRUCTS: u32 = 0;
const FUNCTIONS: u32 = 1;

/// Read and write access by the caller, closest hit, miss and any hit, in four bits each.
const PAYLOAD_ACCESS_BITS: u32 = 0x3333;

coded_enum! {
    enum FieldTag {
        Matrix = 2,
        Offset = 3,
        Semantic = 4,
        Interpolation = 5,
        Name = 6,
        ComponentType = 7,
        Precise = 8,
        Used = 9,
        ResourceProperties = 10,
        BitFields = 11,
        BitWidth = 12,
        VectorSize = 13,
    }
}

/// The layouts that a module states for its structs.
#[derive(Default)]
pub(crate) struct Annotations(FastMap<TypeId, StructLayout>);

/// A struct in a constant buffer.
pub(crate) struct StructLayout {
    pub(crate) size: u32,
    pub(crate) fields: Vec<FieldLayout>,
}

#[derive(Clone, Copy)]
pub(crate) struct FieldLayout {
    pub(crate) offset: u32,
    pub(crate) component_type: Option<ComponentType>,
    /// For a matrix, the registers that it takes and the components in each.
    pub(crate) matrix: Option<[u32; 2]>,
}

impl Annotations {
    pub(crate) fn read(source: Source<'_>, info: &ModuleInfo) -> Result<Self> {
        let mut annotations = Self::default();
        for (position, list) in source.named(TYPES).enumerate() {
            if position == 2 {
                list.malformed(format_args!("{TYPES} has more than two nodes"));
            }
            annotations.read_list(list, info).map_err(|error| error.within(TYPES))?;
        }
        for list in source.named(names::PAYLOAD_ANNOTATIONS) {
            if info.shader_model < ShaderModel::new(6, 6) {
                list.malformed("payload access qualifiers need shader model 6.6");
            }
            payload(list).map_err(|error| error.within(names::PAYLOAD_ANNOTATIONS))?;
        }
        Ok(annotations)
    }

    pub(crate) fn get(&self, ty: TypeId) -> Option<&StructLayout> {
        self.0.get(&ty)
    }

    fn read_list(&mut self, list: Operand<'_>, info: &ModuleInfo) -> Result<()> {
        let items: Vec<_> = list.items("a list of annotations")?.collect();
        let Some((tag, (pairs, []))) =
            items.split_first().map(|(tag, rest)| (tag, rest.as_chunks()))
        else {
            return Err(Error::malformed("a list is not a tag followed by pairs"));
        };
        let tag = tag.number("the tag of a list")?;
        let is_strict = info.dxil_version.major() == 1 && info.dxil_version.minor() >= 2;
        if is_strict && (pairs.is_empty() || ![STRUCTS, FUNCTIONS].contains(&tag)) {
            list.malformed(
                "a list of annotations is empty, or is of neither structs nor functions",
            );
        }
        for &[subject, annotation] in pairs {
            if tag == STRUCTS {
                let (ty, field_count) = annotated_struct(subject)?;
                self.0.insert(ty, struct_layout(annotation, field_count)?);
            } else {
                function(subject, annotation)?;
            }
        }
        Ok(())
    }
}

/// The type of a constant that stands for a struct, and its number of fields.
fn annotated_struct(constant: Operand<'_>) -> Result<(TypeId, usize)> {
    let module = constant.module;
    match constant.value().and_then(|value| module.type_of(value)).map(|ty| (ty, module[ty])) {
        Some((ty, Type::Struct { fields, .. })) => Ok((ty, fields.len())),
        Some((ty, Type::Opaque { .. })) => Ok((ty, 0)),
        _ => Err(Error::malformed("what is annotated is not a struct")),
    }
}

/// The size, an annotation for each field, and perhaps a template's arguments.
fn struct_layout(annotation: Operand<'_>, field_count: usize) -> Result<StructLayout> {
    const WHAT: &str = "a struct's annotation";
    let [size] = annotation.fields(WHAT)?;
    let size = size.number("a struct's size")?;
    let mut items = annotation.items(WHAT)?.skip(1);
    // An empty struct has a field in the IR, but none in its annotation.
    let field_count = if items.len() == 0 { 0 } else { field_count };
    if !(field_count..=field_count + 1).contains(&items.len()) {
        let message = format!("{WHAT} has {} fields, not {field_count}", items.len());
        return Err(Error::malformed(message));
    }
    let fields = items.by_ref().take(field_count).map(|item| field(item, true));
    let mut fields = fields.collect::<Result<Vec<_>>>()?;
    if let Some(extras) = items.next() {
        template_arguments(extras)?;
    }
    if size == 0 {
        fields.clear();
    }
    Ok(StructLayout { size, fields })
}

fn template_arguments(extras: Operand<'_>) -> Result<()> {
    const ARGUMENTS: u32 = 0;
    const TYPE: u32 = 0;
    const INTEGER: u32 = 1;
    extras.pairs("a struct's properties", |tag, arguments| {
        if tag != ARGUMENTS {
            return Err(Error::malformed(format!("tag {tag} is unknown in a struct's properties")));
        }
        arguments.items("a template's arguments")?.try_for_each(|argument| {
            let [kind, value] = argument.record("a template's argument")?;
            match kind.number("the kind of a template's argument")? {
                TYPE if value.value().is_some() => Ok(()),
                INTEGER => value.wide_number("a template's argument").map(drop),
                _ => {
                    Err(Error::malformed("a template's argument is neither a type nor an integer"))
                }
            }
        })
    })
}

fn field(annotation: Operand<'_>, may_have_bit_fields: bool) -> Result<FieldLayout> {
    const COLUMN_MAJOR: u32 = 2;
    if annotation.is_null() {
        return Err(Error::malformed("a field's annotation is null"));
    }
    let mut layout = FieldLayout { offset: u32::MAX, component_type: None, matrix: None };
    annotation.tagged("a field's annotation", |tag, value| {
        match tag {
            FieldTag::Offset => layout.offset = value.number("a field's offset")?,
            FieldTag::ComponentType => {
                layout.component_type = ComponentType::with_code(value.number("a field's type")?);
            }
            FieldTag::Matrix => {
                value.expect_length("a matrix's shape", 3);
                layout.matrix = Some(match value.numbers("a matrix's shape")? {
                    [rows, columns, COLUMN_MAJOR] => [columns, rows],
                    [rows, columns, _] => [rows, columns],
                });
            }
            FieldTag::Name | FieldTag::Semantic => _ = value.bytes("a field's name")?,
            FieldTag::BitFields if may_have_bit_fields => {
                value.each("the bit fields", |bit_field| field(bit_field, false))?;
            }
            FieldTag::BitFields | FieldTag::ResourceProperties => {}
            _ => _ = value.wide_number("a field's property")?,
        }
        Ok(())
    })?;
    Ok(layout)
}

/// An annotation for the result, and one for each parameter.
fn function(subject: Operand<'_>, annotation: Operand<'_>) -> Result<()> {
    let module = subject.module;
    let signature = subject.function().and_then(|function| module.signature(module[function].ty));
    let (_, parameters) =
        signature.ok_or_else(|| Error::malformed("what is annotated is not a function"))?;
    if annotation.is_null() {
        return Err(Error::malformed("a function's annotation is null"));
    }
    annotation.expect_length("a function's annotation", 1 + parameters.len());
    annotation.items("a function's annotation")?.try_for_each(|parameter| {
        let [qualifier, properties, indices] = parameter.record("a parameter's annotation")?;
        qualifier.number("a parameter's qualifier")?;
        field(properties, true)?;
        indices.each("a parameter's indices", |index| index.number("a semantic index")).map(drop)
    })
}

/// Who may read and write each field of a ray's payload.
fn payload(list: Operand<'_>) -> Result<()> {
    const ACCESS: u32 = 0;
    let [tag, subject, fields] = list.fields("a payload's annotation")?;
    if tag.number("the tag of a list")? != STRUCTS || list.items("a list")?.len() % 2 == 0 {
        return Err(Error::malformed("a list is not the tag for structs followed by pairs"));
    }
    fields.expect_length("a payload's annotation", annotated_struct(subject)?.1);
    fields.items("a payload's fields")?.try_for_each(|field| {
        field.pairs("a payload's field", |tag, access| {
            match tag == ACCESS && access.number("an access mask")? & !PAYLOAD_ACCESS_BITS == 0 {
                true => Ok(()),
                false => Err(Error::malformed("a payload's field has an unknown qualifier")),
            }
        })
    })
}
