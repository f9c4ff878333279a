//! Every shape of resource, through every kind of handle.

use dxpack::ModuleInfo;
use dxpack::builder::{Atomic, FunctionBuilder, Handle, Op, Type, Value};
use dxpack::info::ResourceKind::{self, *};
use dxpack::info::{
    Binding, ComponentType, Entry, Resource, ResourceFlags, SamplerKind, ShaderFlags,
    SignatureElement,
};

use crate::builder::{Built, built, compute, model, shader};

/// With the coordinates that each takes.
const TYPED: [(ResourceKind, usize); 10] = [
    (TypedBuffer, 1),
    (Texture1D, 1),
    (Texture1DArray, 2),
    (Texture2D, 2),
    (Texture2DArray, 3),
    (Texture3D, 3),
    (Texture2DMS, 2),
    (Texture2DMSArray, 3),
    (TextureCube, 3),
    (TextureCubeArray, 4),
];

#[derive(Clone, Copy, Debug)]
enum Route {
    Single,
    Array,
    Unbounded,
    Heap,
}

pub fn all() -> Vec<Built> {
    let entry =
        Entry::pixel("main").with_input(SignatureElement::new("INDEX", ComponentType::U32, 1));
    let mut all = Vec::new();
    for route in [Route::Single, Route::Array, Route::Unbounded, Route::Heap] {
        let exists = |minor: &u32| *minor >= 6 || !matches!(route, Route::Heap);
        for minor in [0, 2, 3, 6, 8].into_iter().filter(exists) {
            let mut infos = vec![ModuleInfo::new(model(minor), entry.clone())];
            infos.extend(
                (minor >= 3).then(|| ModuleInfo::library(model(minor)).with_entry(entry.clone())),
            );
            all.extend(infos.into_iter().map(|info| {
                built(
                    &format!("{route:?} views in {}", info.profile),
                    shader(info, |f| use_all(f, route)),
                )
            }));
        }
    }
    let native = compute(6).with_flags(ShaderFlags::NATIVE_LOW_PRECISION);
    all.push(built("wide views", shader(native, use_other_widths)));
    all
}

fn use_all(f: &mut FunctionBuilder, route: Route) {
    let (index, mut space) = (f.load_input(0, 0, 0), 0);
    let mut handle = |f: &mut FunctionBuilder, resource: Resource| -> Handle {
        space += 1;
        let (binding, index, is_non_uniform) = match route {
            Route::Single => (Binding::single(space, 2), 0.into(), false),
            Route::Array => (Binding::array(space, 2, 4), index, false),
            Route::Unbounded => (Binding::unbounded(space, 0), index, true),
            Route::Heap => return f.heap_handle(&resource, index, true),
        };
        let resource = f.module().resource(resource.at(binding));
        f.handle_at(resource, index, is_non_uniform)
    };

    let sampler = handle(f, Resource::sampler(SamplerKind::Default));
    let constants = handle(f, Resource::constant_buffer(32));
    let x = f.load_constants(constants, Type::F32, 1)[3];
    for (kind, count) in TYPED {
        let (view, at) = (handle(f, Resource::srv(kind)), vec![index; count + 1]);
        let is_multisampled = matches!(kind, Texture2DMS | Texture2DMSArray);
        if kind != TypedBuffer && !is_multisampled {
            f.sample(view, sampler, vec![x; count]);
        }
        if matches!(kind, TextureCube | TextureCubeArray) {
            continue;
        }
        let texel = f.load_texel(view, &at[usize::from(kind == TypedBuffer)..]);
        if !is_multisampled {
            let view = handle(f, Resource::uav(kind).with_element(ComponentType::UNormF32, 2));
            f.load_texel(view, &at[1..]);
            f.store_texel(view, &at[1..], &texel[..2]);
            let view = handle(f, Resource::uav(kind).with_element(ComponentType::U32, 1));
            f.atomic_at(Atomic::UMax, view, &at[1..], 1);
        }
    }

    let raw = handle(f, Resource::uav(RawBuffer).with_flags(ResourceFlags::GLOBALLY_COHERENT));
    let structured = Resource::uav(StructuredBuffer).with_stride(16);
    let structured = handle(f, structured.with_flags(ResourceFlags::COUNTER));
    for count in 1..=4 {
        let values = f.load_raw(raw, Type::I32, index, count);
        f.store_structured(structured, index, 0, &values);
        let values = f.load_structured(structured, Type::F32, index, 0, count);
        f.store_raw(raw, index, values);
    }
    let slot = f.op(Op::BufferUpdateCounter, (structured, 1));
    let old = f.atomic_at(Atomic::Add, structured, (slot, 4), 1);
    f.atomic_at(Atomic::Exchange, raw, [0], old);
}

fn use_other_widths(f: &mut FunctionBuilder) {
    let image =
        Resource::uav(Texture2D).with_element(ComponentType::U64, 1).at(Binding::single(0, 1));
    let [raw, image, constants] = [Resource::uav(RawBuffer), image, Resource::constant_buffer(16)]
        .map(|given| {
            let resource = f.module().resource(given);
            f.handle(resource)
        });
    for (ty, length) in [(Type::F16, 8), (Type::I16, 8), (Type::F64, 2), (Type::I64, 2)] {
        let row = f.load_constants(constants, ty, 0);
        assert_eq!(row.len(), length);
        let loaded = f.load_raw(raw, ty, 16, 2);
        f.store_raw(raw, 0, [row[length - 1], loaded[1]]);
    }
    let texel = f.load_texel(image, (0, 0));
    f.store_texel(image, (1, 0), &texel[..2]);
    f.atomic_at(Atomic::Add, image, (0, 0), 1);
    f.atomic_at(Atomic::Add, raw, [0], Value::int(Type::I64, 1));
}

#[test]
fn wide_atomics_mark_their_views() {
    let shader = shader(compute(6).with_flags(ShaderFlags::NATIVE_LOW_PRECISION), use_other_widths);
    let flags: Vec<_> =
        shader.unwrap().info().resources.iter().map(|resource| resource.flags).collect();
    assert_eq!(flags, [ResourceFlags::ATOMIC64, ResourceFlags::ATOMIC64, ResourceFlags::empty()]);
}

#[test]
fn a_resource_of_the_description_is_found_again() {
    let shader = shader(compute(0).with_resource(Resource::uav(RawBuffer)), |f| {
        let resource = f.module().resource(Resource::uav(RawBuffer));
        f.handle(resource);
    });
    assert_eq!(shader.unwrap().info().resources.len(), 1);
}
