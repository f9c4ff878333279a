//! The four lists of resources.

use super::Operand;
use crate::analysis::Analysis;
use crate::info::names::{BufferTag, ViewTag};
use crate::info::{Binding, Resource, ResourceClass, ResourceFlags, ResourceKind};
use crate::ir::{Module, Type, TypeId, Value};
use crate::{Error, Result};

pub(crate) fn add(analysis: &mut Analysis, lists: Operand<'_>) -> Result<()> {
    for (class, list) in
        ResourceClass::METADATA_ORDER.into_iter().zip(lists.items("the resources")?)
    {
        for (position, node) in (0..).zip(list.items("a list of resources")?) {
            let within = |error: Error| error.within(format!("{class} {position}"));
            let (id, resource, symbol) = resource(class, node).map_err(within)?;
            // Only RDAT stores the ID. Code names a resource by its position.
            if id != position && analysis.info.is_library() {
                return Err(within(Error::invalid(format!("its ID is {id}, not its position"))));
            }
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
        ResourceClass::Sampler => Resource::sampler(detail.code("the sampler kind")?),
        ResourceClass::ConstantBuffer => constant_buffer(detail, after_detail)?,
        ResourceClass::Srv | ResourceClass::Uav => view(class, detail.code("the kind")?, node)?,
    };
    resource.name = name.text("the name")?.to_owned();
    resource.binding = Binding::array(
        space.number("the space")?,
        register.number("the register")?,
        count.number("the register count")?,
    );
    if resource.kind.is_typed() {
        resource.components =
            symbol.value().and_then(|it| components(node.module, it)).unwrap_or(0);
    }
    Ok((id.number("the ID")?, resource, symbol.value()))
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
        let [.., samples, properties] = node.fields::<9>("the SRV")?;
        view.sample_count = samples.number("the sample count")?;
        properties
    } else {
        let [.., coherent, counter, ordered, properties] = node.fields::<11>("the UAV")?;
        view.flags.set(ResourceFlags::GLOBALLY_COHERENT, coherent.boolean("a flag")?);
        view.flags.set(ResourceFlags::COUNTER, counter.boolean("a flag")?);
        view.flags.set(ResourceFlags::RASTERIZER_ORDERED, ordered.boolean("a flag")?);
        properties
    };
    properties.tagged("the properties", |tag, value| {
        match tag {
            ViewTag::ComponentType if value.number("the component type")? == 0 => {}
            ViewTag::ComponentType => view.component_type = Some(value.code("the component type")?),
            ViewTag::Stride => view.size_bytes = value.number("the stride")?,
            ViewTag::FeedbackKind => view.feedback_kind = value.code("the feedback kind")?,
            ViewTag::Atomic64 => view.flags.set(ResourceFlags::ATOMIC64, value.boolean("a flag")?),
            ViewTag::ReorderCoherent => {
                view.flags.set(ResourceFlags::REORDER_COHERENT, value.boolean("a flag")?);
            }
        }
        Ok(())
    })?;
    Ok(view)
}

/// Only the symbol's type tells how wide an element is: it is the first field of a struct.
fn components(module: &Module, symbol: Value) -> Option<u32> {
    let mut ty = module.pointee(module.type_of(symbol)?)?;
    let mut steps = 64;
    while let Type::Array { element, .. } = module[ty] {
        (ty, steps) = (element, u8::checked_sub(steps, 1)?);
    }
    scalars(module, module.member_type(ty, 0)?, &mut steps)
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
            .try_fold(0u32, |sum, &it| sum.checked_add(scalars(module, it, steps)?)),
        _ => Some(1),
    }
}
