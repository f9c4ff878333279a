//! The four lists of `dx.resources`.

use super::{code, list, tagged, text, tuple};
use crate::ModuleInfo;
use crate::dxil::metadata::{Node, Symbol};
use crate::info::names::{BufferTag, ViewTag};
use crate::info::{
    Behavior, Resource, ResourceClass, ResourceFlags, ResourceKind, ValidatorVersion,
};

pub(super) fn lists(info: &ModuleInfo) -> Node {
    super::lists(ResourceClass::METADATA_ORDER.map(|class| {
        list((0..).zip(info.resources_of(class)).map(|(id, (index, resource))| {
            let binding = resource.binding;
            let start =
                [Node::I32(id), Node::Symbol(Symbol::Resource(index)), text(&resource.name)];
            let registers = [binding.space, binding.register, binding.count].map(Node::I32);
            tuple(start.into_iter().chain(registers).chain(of_class(resource, info.validator())))
        }))
    }))
}

fn of_class(resource: &Resource, validator: ValidatorVersion) -> Vec<Node> {
    let flag = |flag| Node::Bool(resource.flags.contains(flag));
    match resource.class {
        ResourceClass::Sampler => vec![code(resource.sampler_kind), Node::Null],
        ResourceClass::ConstantBuffer => {
            let is_texture =
                (resource.kind == ResourceKind::TextureBuffer).then_some(Node::Bool(true));
            vec![Node::I32(resource.size_bytes), tagged([(BufferTag::IsTextureBuffer, is_texture)])]
        }
        ResourceClass::Srv => {
            vec![
                code(resource.kind),
                Node::I32(resource.sample_count),
                of_view(resource, validator),
            ]
        }
        ResourceClass::Uav => vec![
            code(resource.kind),
            flag(ResourceFlags::GLOBALLY_COHERENT),
            flag(ResourceFlags::COUNTER),
            flag(ResourceFlags::RASTERIZER_ORDERED),
            of_view(resource, validator),
        ],
    }
}

fn of_view(view: &Resource, validator: ValidatorVersion) -> Node {
    let is_uav = view.class == ResourceClass::Uav;
    let has = |flag, rule| is_uav && view.flags.contains(flag) && validator.has(rule);
    // An SRV states its component type even if it has none.
    let component_type = view.component_type.map(code).or((!is_uav).then_some(Node::I32(0)));
    let is_structured = view.kind == ResourceKind::StructuredBuffer;
    tagged([
        (ViewTag::ComponentType, component_type.filter(|_| !view.kind.is_raw_or_structured())),
        (ViewTag::Stride, is_structured.then_some(Node::I32(view.size_bytes))),
        (ViewTag::FeedbackKind, view.kind.is_feedback().then(|| code(view.feedback_kind))),
        (
            ViewTag::Atomic64,
            has(ResourceFlags::ATOMIC64, Behavior::Atomic64Resources).then_some(Node::I32(1)),
        ),
        (
            ViewTag::ReorderCoherent,
            has(ResourceFlags::REORDER_COHERENT, Behavior::ReorderCoherent)
                .then_some(Node::Bool(true)),
        ),
    ])
}
