//! Comments on a module's buffers and resources.

use super::comments::Comments;
use crate::dxil::reflect::Reflection;
use crate::info::{ComponentType, Resource, ResourceClass, ResourceFlags, ResourceKind};
use crate::{ModuleInfo, Result};

/// Each buffer's members and offsets, as reflection prints them.
pub(super) fn describe_buffers(comments: &mut Comments, reflection: Result<Reflection>) {
    comments.heading("Buffer Definitions:");
    for buffer in comments.readable(reflection).iter().flat_map(Reflection::buffers) {
        buffer.to_string().lines().for_each(|line| comments.line(line));
        comments.blank();
    }
}

pub(super) fn describe_resources(comments: &mut Comments, info: &ModuleInfo) {
    comments.heading("Resource Bindings:");
    comments.line("Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
    comments.line("------------------------------ ---------- ------- ----------- ------- -------------- ------");
    for class in ResourceClass::PART_ORDER {
        let (ty, prefix) = match class {
            ResourceClass::Srv => ("texture", "t"),
            ResourceClass::Uav => ("UAV", "u"),
            ResourceClass::ConstantBuffer => ("cbuffer", "cb"),
            ResourceClass::Sampler => ("sampler", "s"),
        };
        for (id, (_, resource)) in info.resources_of(class).enumerate() {
            let (name, binding) = (&resource.name, resource.binding);
            let (format, dimension) = (format(resource), dimension(resource));
            let id = format!("{}{id}", prefix.to_uppercase());
            let register = match binding.space {
                0 => format!("{prefix}{}", binding.register),
                space => format!("{prefix}{},space{space}", binding.register),
            };
            let count =
                if binding.is_unbounded() { "unbounded".into() } else { binding.count.to_string() };
            comments.line(format_args!(
                "{name:31}{ty:>10}{format:>8}{dimension:>12}{id:>8}{register:>15}{count:>6}"
            ));
        }
    }
    comments.blank();
}

fn format(resource: &Resource) -> String {
    match (resource.kind, resource.component_type) {
        (ResourceKind::ConstantBuffer | ResourceKind::Sampler, _) => "NA".into(),
        _ if resource.class == ResourceClass::ConstantBuffer => "NA".into(),
        (ResourceKind::RawBuffer, _) => "byte".into(),
        (ResourceKind::StructuredBuffer, _) => "struct".into(),
        (_, Some(ComponentType::Bool)) => "i1".into(),
        (_, Some(component_type)) => component_type.to_string(),
        (_, None) => "invalid".into(),
    }
}

fn dimension(resource: &Resource) -> String {
    let name = match resource.kind {
        _ if resource.class == ResourceClass::ConstantBuffer => "NA",
        ResourceKind::ConstantBuffer | ResourceKind::Sampler => "NA",
        ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => match resource.class {
            ResourceClass::Srv => "r/o",
            _ if resource.flags.contains(ResourceFlags::COUNTER) => "r/w+cnt",
            _ => "r/w",
        },
        ResourceKind::Texture1D => "1d",
        ResourceKind::Texture2D => "2d",
        ResourceKind::Texture2DMS => "2dMS",
        ResourceKind::Texture3D => "3d",
        ResourceKind::TextureCube => "cube",
        ResourceKind::Texture1DArray => "1darray",
        ResourceKind::Texture2DArray => "2darray",
        ResourceKind::Texture2DMSArray => "2darrayMS",
        ResourceKind::TextureCubeArray => "cubearray",
        ResourceKind::TypedBuffer => "buf",
        ResourceKind::TextureBuffer => "tbuffer",
        ResourceKind::AccelerationStructure => "ras",
        ResourceKind::FeedbackTexture2D => "fbtex2d",
        ResourceKind::FeedbackTexture2DArray => "fbtex2darray",
    };
    match resource.sample_count {
        count @ 1.. if resource.kind.is_multisampled() => format!("{name}{count}"),
        _ => name.into(),
    }
}
