//! Every form of sample, gather, load and size query, on every shape that has it.

use dxpack::ModuleInfo;
use dxpack::builder::high::{Body, Expr, Lookup};
use dxpack::builder::{Atomic, Handle};
use dxpack::info::ResourceKind::{self, *};
use dxpack::info::ScalarType::{self, Bool, F32, I32, U32};
use dxpack::info::{Binding, ComponentType, DataType, Entry, Resource, SamplerKind};

use super::{both, input, keep};
use crate::builder::{Built, model};

/// Each shape that can be sampled, with its coordinates, directions and axes of offsets.
const SAMPLED: [(ResourceKind, u32, u32, u32); 7] = [
    (Texture1D, 1, 1, 1),
    (Texture1DArray, 2, 1, 1),
    (Texture2D, 2, 2, 2),
    (Texture2DArray, 3, 2, 2),
    (Texture3D, 3, 3, 3),
    (TextureCube, 3, 3, 0),
    (TextureCubeArray, 4, 3, 0),
];

pub fn all() -> Vec<Built> {
    let pixel = |minor| ModuleInfo::new(model(minor), Entry::pixel("main"));
    let mut all = Vec::new();
    for minor in [0, 8] {
        all.extend(both("samples", &pixel(minor), |f| samples(f, minor)));
        all.extend(both("texels", &pixel(minor), texels));
    }
    all.extend(both("recent textures", &pixel(7), recent));
    all
}

fn unknown(f: &Body, ty: ScalarType, length: u32) -> Expr {
    f.load(f.buffer_at(input(f), DataType::Vector(ty, length), 0))
}

/// In a space of its kind's own.
fn bind(f: &Body, resource: Resource) -> Handle {
    let space = 10 + resource.kind as u32;
    f.bind(resource.at(Binding::single(space, 0)))
}

fn samples(f: &Body, minor: u32) {
    let plain = f.bind(Resource::sampler(SamplerKind::Default));
    let comparing = bind(f, Resource::sampler(SamplerKind::Comparison));
    for (kind, coordinates, directions, axes) in SAMPLED {
        let (texture, at) = (bind(f, Resource::srv(kind)), unknown(f, F32, coordinates));
        let (slope, is_mapped) = (unknown(f, F32, directions), f.variable(Bool));
        let start = match axes {
            0 => Lookup::new(),
            _ => Lookup::new().offset(f.splat(DataType::Vector(I32, axes), -3)),
        };
        let forms = [
            start,
            start.level(0),
            start.level(1.5),
            start.bias(1).clamp(2),
            start.gradients(slope, slope).status(is_mapped),
        ];
        for (position, options) in forms.into_iter().enumerate() {
            keep(f, f.sample(texture, plain, at, options));
            if kind != Texture3D && (position < 2 || minor >= 8) {
                keep(f, f.sample(texture, comparing, at, options.compare(0.5)));
            }
        }
        if matches!(axes, 0 | 2) {
            keep(f, f.gather(texture, plain, at, 2, start));
            keep(f, f.gather(texture, comparing, at, 0, start.compare(0.5)));
        }
        if axes == 2 {
            let offsets = [0, 1, 2, 3].map(|x| f.vector((x, unknown(f, I32, 1))));
            keep(
                f,
                f.gather_at_offsets(
                    texture,
                    plain,
                    at,
                    1,
                    offsets,
                    Lookup::new().status(is_mapped),
                ),
            );
        }
        if axes > 0 {
            keep(f, f.load_texel(texture, unknown(f, I32, coordinates), start.level(1)));
        }
        let results = [
            f.load(is_mapped),
            f.level_of_detail(texture, plain, slope, true),
            f.dimensions(texture, 1),
            f.mip_levels(texture),
        ];
        results.into_iter().for_each(|result| keep(f, result));
    }
}

fn texels(f: &Body) {
    for (kind, coordinates) in
        [(TypedBuffer, 1), (Texture1D, 1), (Texture2DArray, 3), (Texture3D, 3)]
    {
        let (view, at) = (
            bind(f, Resource::uav(kind).with_element(ComponentType::U32, 1)),
            unknown(f, U32, coordinates),
        );
        f.store_texel(view, at, f.add(f.texel(view, at), 1));
        keep(f, f.atomic(Atomic::Max, f.texel(view, at), 3));
        keep(f, f.dimensions(view, 0));
    }
    let doubles = bind(f, Resource::uav(Texture2D).with_element(ComponentType::F64, 2));
    let texel = f.texel(doubles, unknown(f, U32, 2));
    f.store(texel, f.swizzle(texel, "yx"));
    for (kind, coordinates) in [(Texture2DMS, 2), (Texture2DMSArray, 3)] {
        let texture = bind(f, Resource::srv(kind));
        keep(
            f,
            f.load_texel(
                texture,
                unknown(f, I32, coordinates),
                Lookup::new().sample(f.sample_count(texture)),
            ),
        );
        keep(f, f.sample_position(texture, 1));
        keep(f, f.dimensions(texture, 0));
    }
}

fn recent(f: &Body) {
    let (sampler, at) = (f.bind(Resource::sampler(SamplerKind::Default)), unknown(f, F32, 2));
    let (feedback, texture) =
        (bind(f, Resource::uav(FeedbackTexture2D)), bind(f, Resource::srv(Texture2D)));
    for options in [
        Lookup::new(),
        Lookup::new().level(1),
        Lookup::new().bias(1),
        Lookup::new().gradients(at, at).clamp(1),
    ] {
        f.write_feedback(feedback, texture, sampler, at, options);
    }
    let words =
        f.heap_handle(&Resource::srv(Texture2D).with_element(ComponentType::U32, 1), 4, false);
    keep(f, f.gather_raw(words, sampler, at, Lookup::new()));
    f.store_sample(bind(f, Resource::uav(Texture2DMS)), unknown(f, U32, 2), 1, 0.5);
}
