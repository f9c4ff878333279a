//! A root signature against the bindings of a shader.

use dxpack::info::*;

use crate::root_signature::{assert_refused, compiled};

fn check(text: &str, stage: ShaderStage, resource: &Resource) -> dxpack::Result<()> {
    let shader = ModuleInfo::new(ShaderModel::new(6, 6), Entry::new("main", stage));
    compiled(text).check_against(&shader.with_resource(resource.clone()))
}

fn in_compute(text: &str, resource: &Resource) -> dxpack::Result<()> {
    check(text, ShaderStage::Compute, resource)
}

#[test]
fn an_uncovered_binding_names_its_class_register_space_and_stage() {
    let buffer = Resource::uav(ResourceKind::RawBuffer).at(Binding::single(1, 0));
    let error = in_compute("UAV(u0), SRV(t0, space=1)", &buffer).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the compute shader's UAV at u0 in space 1 is not covered by the root signature; \
         add it, for example as DescriptorTable(UAV(u0, space=1))"
    );
    assert_eq!(in_compute("DescriptorTable(UAV(u0, space=1))", &buffer), Ok(()));
    assert_refused(in_compute("", &buffer.named("particles")), "UAV \"particles\" at u0");
}

#[test]
fn one_range_must_hold_a_whole_array() {
    let array = Resource::srv(ResourceKind::Texture2D).at(Binding::array(0, 2, 3));
    assert_eq!(in_compute("DescriptorTable(SRV(t2, numDescriptors=3))", &array), Ok(()));
    assert_eq!(in_compute("DescriptorTable(SRV(t0, numDescriptors=unbounded))", &array), Ok(()));
    let split = "DescriptorTable(SRV(t2, numDescriptors=2), SRV(t4))";
    assert_refused(in_compute(split, &array), "range 0 of root parameter 0 binds only t2 to t3");
    let late = "DescriptorTable(SRV(t3, numDescriptors=9))";
    assert_refused(in_compute(late, &array), "SRV at t2 to t4 in space 0 is not covered");
}

#[test]
fn an_unbounded_array_needs_only_its_first_register() {
    let array = Resource::srv(ResourceKind::Texture2D).at(Binding::unbounded(0, 2));
    assert_eq!(in_compute("DescriptorTable(SRV(t2))", &array), Ok(()));
    assert_refused(in_compute("DescriptorTable(SRV(t1))", &array), "t2 and up");
}

#[test]
fn a_root_descriptor_binds_only_what_an_address_describes() {
    let structured = Resource::uav(ResourceKind::StructuredBuffer);
    let counted = structured.clone().with_flags(ResourceFlags::COUNTER);
    let typed = [
        Resource::srv(ResourceKind::Texture2D),
        Resource::srv(ResourceKind::TextureBuffer),
        Resource::uav(ResourceKind::TypedBuffer),
    ];
    let plain = [
        structured,
        Resource::srv(ResourceKind::RawBuffer),
        Resource::srv(ResourceKind::AccelerationStructure),
        Resource::constant_buffer(4096),
        Resource::sampler(SamplerKind::Comparison),
    ];
    let root = "SRV(t0), UAV(u0), RootConstants(b0, num32BitConstants=1), StaticSampler(s0)";
    for resource in &plain {
        assert_eq!(in_compute(root, resource), Ok(()), "{resource}");
    }
    for resource in &typed {
        assert_refused(in_compute(root, resource), "is a texture or typed buffer");
    }
    assert_refused(in_compute(root, &counted), "has a counter");
    for resource in typed.iter().chain([&counted]) {
        assert_eq!(in_compute("DescriptorTable(SRV(t0), UAV(u0))", resource), Ok(()));
    }
}

#[test]
fn visibility_and_deny_flags_apply_to_their_own_stage() {
    use ShaderStage::*;
    let graphics = [Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh];
    let buffer = Resource::constant_buffer(16);
    for named in graphics {
        let visible = format!("CBV(b0, visibility=SHADER_VISIBILITY_{named})");
        let denied = format!("RootFlags(DENY_{named}_SHADER_ROOT_ACCESS), CBV(b0)");
        assert_eq!(check(&visible, named, &buffer), Ok(()));
        assert_refused(check(&denied, named, &buffer), "has the flag DENY_");
        for other in graphics.into_iter().chain([Compute]).filter(|&other| other != named) {
            assert_refused(check(&visible, other, &buffer), "only: make it visible to");
            assert_eq!(check(&denied, other, &buffer), Ok(()));
        }
        let unbound = ModuleInfo::new(ShaderModel::new(6, 6), Entry::new("main", named));
        assert_eq!(compiled(&denied).check_against(&unbound), Ok(()));
    }
}

#[test]
fn a_library_is_refused() {
    let library = ModuleInfo::library(ShaderModel::new(6, 6));
    assert_refused(compiled("CBV(b0)").check_against(&library), "subobjects");
}
