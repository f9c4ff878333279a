//! The four lists of resources.

use super::Operand;
use crate::dxil::analysis::Analysis;
use crate::info::check::Rule;
use crate::info::names::{BufferTag, ViewTag};
use crate::info::{
    Binding, ComponentType, FeedbackKind, Resource, ResourceClass, ResourceFlags, ResourceKind,
    SamplerKind,
};
use crate::ir::{Module, Type, TypeId, Value};
use crate::support::limits;
use crate::{Error, Result};

impl ResourceKind {
    /// Whether the validator asks a view of this kind for the type of its components.
    pub(crate) fn needs_component_type(self) -> bool {
        !self.is_raw_or_structured() && !self.is_feedback()
    }
}

pub(crate) fn add(analysis: &mut Analysis, lists: Operand<'_>) -> Result<()> {
    lists.expect_length("the list of resources", ResourceClass::METADATA_ORDER.len());
    for (class, list) in
        ResourceClass::METADATA_ORDER.into_iter().zip(lists.items("the resources")?)
    {
        for (position, node) in (0..).zip(list.items("a list of resources")?) {
            let within = |error: Error| error.within(format!("{class} {position}"));
            let (id, resource, symbol) = resource(class, node).map_err(within)?;
            // Only RDAT stores the ID. Code names a resource by its position.
            if id != position && (analysis.info.is_library() || node.is_validating()) {
                let error = Error::invalid(format!("its ID is {id}, not its position"));
                node.refuse(Some(Rule::MetaDenseResIDs), within(error))?;
            }
            node.note(|notes, id| notes.resource_nodes.push(id));
            analysis.info.resources.push(resource);
            analysis.symbols.push(symbol);
        }
    }
    Ok(())
}

fn resource(class: ResourceClass, node: Operand<'_>) -> Result<(u32, Resource, Option<Value>)> {
    let [id, symbol, name, space, register, count, detail, after_detail] =
        node.fields("the resource")?;
    let mut resource = match class {
        ResourceClass::Sampler => sampler(detail)?,
        ResourceClass::ConstantBuffer => constant_buffer(detail, after_detail)?,
        ResourceClass::Srv | ResourceClass::Uav => {
            // No other rule looks at a texture buffer, so it raises no further fault.
            let rule = Some(Rule::SmInvalidResourceKind);
            view(class, detail.code_or("the kind", rule, ResourceKind::TextureBuffer)?, node)?
        }
    };
    if matches!(class, ResourceClass::Sampler | ResourceClass::ConstantBuffer) {
        node.expect_length("the resource", 8);
    }
    let module = node.module;
    if symbol.value().and_then(|symbol| module.pointee(module.type_of(symbol)?)).is_none() {
        node.malformed("the resource's symbol is not a pointer");
    }
    resource.name = name.name("the name")?;
    resource.binding = Binding::array(
        space.number("the space")?,
        register.number("the register")?,
        count.number("the register count")?,
    );
    if resource.kind.is_typed() {
        resource.components =
            symbol.value().and_then(|symbol| components(module, symbol)).unwrap_or(0);
    }
    Ok((id.number("the ID")?, resource, symbol.value()))
}

fn sampler(kind: Operand<'_>) -> Result<Resource> {
    // The validator refuses the number that DXC calls invalid, but none after it.
    const INVALID: u32 = 3;
    let rule = (kind.number("the sampler kind")? == INVALID).then_some(Rule::MetaValidSamplerMode);
    kind.code_or("the sampler kind", rule, SamplerKind::Mono).map(Resource::sampler)
}

fn constant_buffer(size: Operand<'_>, properties: Operand<'_>) -> Result<Resource> {
    let mut buffer = Resource::constant_buffer(size.number("the size")?);
    properties.tagged("the properties", |BufferTag::IsTextureBuffer, value| {
        if value.boolean("the tbuffer flag")? {
            buffer.kind = ResourceKind::TextureBuffer;
        }
        Ok(())
    })?;
    Ok(buffer)
}

fn view(class: ResourceClass, kind: ResourceKind, node: Operand<'_>) -> Result<Resource> {
    let mut view = Resource::bare(class, kind);
    let properties = if class == ResourceClass::Srv {
        let [.., samples, properties] = node.record::<9>("the SRV")?;
        view.sample_count = samples.number("the sample count")?;
        properties
    } else {
        let [.., coherent, counter, ordered, properties] = node.record::<11>("the UAV")?;
        view.flags.set(ResourceFlags::GLOBALLY_COHERENT, coherent.boolean("a flag")?);
        view.flags.set(ResourceFlags::COUNTER, counter.boolean("a flag")?);
        view.flags.set(ResourceFlags::RASTERIZER_ORDERED, ordered.boolean("a flag")?);
        properties
    };
    properties.tagged("the properties", |tag, value| {
        if class == ResourceClass::Srv && tag > ViewTag::Stride {
            value.malformed(format_args!("an SRV cannot have the property {tag}"));
        }
        match tag {
            ViewTag::ComponentType if value.number("the component type")? == 0 => {}
            ViewTag::ComponentType => {
                let rule = kind.needs_component_type().then_some(Rule::SmInvalidResourceCompType);
                let component_type =
                    value.code_or("the component type", rule, ComponentType::F32)?;
                view.component_type = Some(component_type);
            }
            ViewTag::Stride => view.size_bytes = value.number("the stride")?,
            ViewTag::FeedbackKind => {
                let rule = kind.is_feedback().then_some(Rule::SmInvalidSamplerFeedbackType);
                view.feedback_kind =
                    value.code_or("the feedback kind", rule, FeedbackKind::MinMip)?;
            }
            ViewTag::Atomic64 => view.flags.set(ResourceFlags::ATOMIC64, value.boolean("a flag")?),
            ViewTag::ReorderCoherent => {
                view.flags.set(ResourceFlags::REORDER_COHERENT, value.boolean("a flag")?);
            }
        }
        Ok(())
    })?;
    Ok(view)
}

/// The type of one element of a texture or buffer: the first field of its symbol's struct.
pub(crate) fn element_type(module: &Module, symbol: Value) -> Option<TypeId> {
    let mut ty = module.pointee(module.type_of(symbol)?)?;
    for _ in 0..limits::NESTING.max {
        match module[ty] {
            Type::Array { element, .. } => ty = element,
            _ => return module.member_type(ty, 0),
        }
    }
    None
}

/// Only the symbol's type tells how wide an element is.
fn components(module: &Module, symbol: Value) -> Option<u32> {
    scalars(module, element_type(module, symbol)?, &mut 64)
}

/// Gives up when `steps` run out, since an element has at most four scalars.
fn scalars(module: &Module, ty: TypeId, steps: &mut u8) -> Option<u32> {
    *steps = steps.checked_sub(1)?;
    match module[ty] {
        Type::Vector { length, .. } => Some(length),
        Type::Array { element, length } => {
            scalars(module, element, steps)?.checked_mul(length.try_into().ok()?)
        }
        Type::Struct { fields, .. } => module[fields]
            .iter()
            .try_fold(0u32, |sum, &field| sum.checked_add(scalars(module, field, steps)?)),
        _ => Some(1),
    }
}
