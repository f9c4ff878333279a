//! Declaring resources.

use dxpack::builder::{FunctionBuilder, ModuleBuilder, Type};
use dxpack::info::{Binding, Resource, ResourceKind, SamplerKind, ShaderFlags};

use crate::builder::{Built, built, compute, shader};

/// Every kind of resource with its defaults, in each class that has it.
pub fn all() -> Vec<Built> {
    use ResourceKind::*;
    let either = [
        Texture1D,
        Texture2D,
        Texture3D,
        Texture1DArray,
        Texture2DArray,
        TypedBuffer,
        RawBuffer,
        StructuredBuffer,
        Texture2DMS,
        Texture2DMSArray,
    ];
    let srvs = either.into_iter().chain([
        TextureCube,
        TextureCubeArray,
        TextureBuffer,
        AccelerationStructure,
    ]);
    let uavs = either.into_iter().chain([FeedbackTexture2D, FeedbackTexture2DArray]);
    let others = [Resource::constant_buffer(16), Resource::sampler(SamplerKind::Default)];
    let resources =
        Vec::from_iter(srvs.map(Resource::srv).chain(uavs.map(Resource::uav)).chain(others));
    let declare = |f: &mut FunctionBuilder| {
        for (space, resource) in (0..).zip(&resources) {
            let resource = f.module().resource(resource.clone().at(Binding::single(space, 0)));
            f.handle(resource);
        }
    };
    [7, 9].map(|minor| built("defaults", shader(compute(minor), declare))).into()
}

#[test]
fn two_buffers_at_the_default_binding_are_an_error_that_names_both() {
    let error = shader(compute(0), |f| {
        _ = [16; 2].map(|size| f.module().resource(Resource::constant_buffer(size)))
    });
    assert_eq!(error.unwrap_err().message(), "CBV at b0, space 0: it overlaps CBV at b0, space 0");
}

#[test]
fn a_resource_with_a_name_or_a_binding_is_found_again() {
    let mut module = ModuleBuilder::new(compute(0));
    let buffer = Resource::constant_buffer(16);
    for resource in [buffer.clone().named("a"), buffer.at(Binding::single(0, 1))] {
        assert_eq!(module.resource(resource.clone()), module.resource(resource));
    }
}

#[test]
fn the_element_of_a_structured_buffer_has_the_size_of_its_stride() {
    let shader = shader(compute(0), |f| {
        let buffer =
            f.module().resource(Resource::srv(ResourceKind::StructuredBuffer).with_stride(8));
        let buffer = f.handle(buffer);
        f.load_structured(buffer, Type::F32, 0, 4, 1);
    });
    let text = dxpack::ir::Module::parse(shader.unwrap().bitcode()).unwrap().to_text().unwrap();
    assert!(text.contains("= type { [2 x i32] }"), "{text}");
}

#[test]
fn the_promise_not_to_alias_can_be_withdrawn() {
    let promises = |may_alias| {
        let shader = shader(compute(7), |f| {
            f.module().set_may_alias(may_alias);
            let buffer = f.module().resource(Resource::uav(ResourceKind::RawBuffer));
            let buffer = f.handle(buffer);
            f.store_raw(buffer, 0, [1]);
        });
        shader.unwrap().info().flags.contains(ShaderFlags::RESOURCES_MAY_NOT_ALIAS)
    };
    assert_eq!([false, true].map(promises), [true, false]);
}

#[test]
fn a_module_that_could_not_be_read_is_refused() {
    let error = shader(compute(0), |f| {
        f.module().set_validate(false);
        let fields =
            Vec::from_iter((1..300_000).map(|length| f.module().array_type(Type::I32, length)));
        let ty = f.module().struct_type("Many", &fields);
        f.alloca(ty);
    });
    assert_eq!(error.map(drop).unwrap_err().kind(), dxpack::ErrorKind::LimitExceeded);
}
