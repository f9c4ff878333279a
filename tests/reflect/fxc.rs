//! Shader Model 5, on a container that is put together here. `corpus` has FXC's own files.

use dxpack::info::ShaderStage;
use dxpack::reflect::{BaseType, Dimension, InputType, ReturnType, Source};
use dxpack::{Editor, PartName};

use crate::reflect::*;

/// Byte offsets in [`rdef`].
pub const BUFFER_COUNT: usize = 0;
pub const MEMBER_TYPE: usize = 4 * 71;
pub const STRUCT_TYPE: u32 = 4 * 61;

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// `Texture2D<float2> picture : register(t3, space1)` and
/// `cbuffer Scene : register(b2) { float3 eye; Light lights[2]; }`, for shader model 5.1.
pub fn rdef() -> Vec<u8> {
    const TEXT: &str = "FXC\0picture\0Scene\0eye\0lights\0float3\0Light\0color\0";
    let name = |name: &str| 4 * 76 + u32::try_from(TEXT.find(name).unwrap()).unwrap();
    // The type `float3` comes last, after the 48 bytes of text.
    let (none, default, float3) = (u32::MAX, 4 * 73, 4 * 76 + 48);
    let words = [
        &[1, 4 * 35, 2, 4 * 15, 0x4353_0501, 0x100, name("FXC")][..],
        &[0x2544_1313, 60, 24, 40, 40, 36, 12, 0],
        &[name("picture"), 2, 5, 4, none, 3, 1, 0b100, 1, 0],
        &[name("Scene"), 0, 0, 0, 0, 2, 1, 1, 0, 0],
        &[name("Scene"), 2, 4 * 41, 48, 0, 0],
        &[name("eye"), 0, 12, 0, float3, default, none, 0, none, 0],
        &[name("lights"), 16, 28, 2, STRUCT_TYPE, 0, none, 0, none, 0],
        &[5, 3 << 16 | 1, 1 << 16 | 2, 4 * 70, 0, 0, 0, 0, name("Light")],
        &[name("color"), float3, 0],
        &[1f32, 2.0, 3.0].map(f32::to_bits),
    ];
    let vector = [3 << 16 | 1, 3 << 16 | 1, 0, 0, 0, 0, 0, 0, name("float3")];
    [bytes(&words.concat()), TEXT.into(), bytes(&vector)].concat()
}

/// The same two bindings, `numthreads(8, 4, 1)`, and `ret`.
fn program() -> Vec<u8> {
    let words = [
        &[0x0005_0051, 21][..],
        &[7 << 24 | 89, 0x0030_8E46, 0, 2, 2, 3, 0],
        &[7 << 24 | 3 << 11 | 88, 0x0030_7E46, 0, 3, 3, 0x5555, 1],
        &[4 << 24 | 155, 8, 4, 1],
        &[1 << 24 | 62],
    ];
    bytes(&words.concat())
}

pub fn container(rdef: Option<&[u8]>) -> Vec<u8> {
    let stripped = Editor::new().with_part(PartName::SHEX, program());
    let statistics = bytes(&Vec::from_iter(100..137));
    match rdef {
        Some(rdef) => {
            stripped.with_part(PartName::RDEF, rdef).with_part(PartName::STAT, statistics)
        }
        None => stripped,
    }
    .finish()
    .unwrap()
}

#[test]
fn rdef_gives_bindings_layouts_and_default_values() {
    let reflection = dxpack::reflect(&container(Some(&rdef()))).unwrap();
    assert_eq!((reflection.source, &*reflection.creator), (Source::Rdef, "FXC"));
    let shader = &reflection.shaders[0];
    assert_eq!((shader.stage, shader.num_threads), (ShaderStage::Compute, Some([8, 4, 1])));
    assert_eq!((shader.instructions, shader.counts.texture_store), (100, 136));
    let picture = shader.resource("picture").unwrap();
    assert_eq!((picture.register, picture.space, picture.flags.components()), (3, 1, 2));

    let scene = shader.buffer("Scene").unwrap();
    let [eye, lights] = scene.variables.as_slice() else { panic!() };
    assert_eq!(
        (eye.used, lights.used, &eye.default_value[4..8]),
        (false, true, &[0, 0, 0, 0x40][..])
    );
    assert_eq!((&*lights.ty.type_name, lights.ty.elements), ("Light", 2));
    assert_eq!(lights.ty.member("color").unwrap().base, BaseType::F32);
    assert_says(reflection.to_rust().unwrap(), "pub lights: [Padded<Light, 4>; 2],");
}

#[test]
fn without_rdef_the_declarations_give_the_bindings() {
    let reflection = dxpack::reflect(&container(None)).unwrap();
    assert!(reflection.stripped && reflection.source == Source::Declarations);
    let shader = &reflection.shaders[0];
    let [scene, picture] = shader.resources.as_slice() else { panic!() };
    assert_eq!(
        (scene.input_type, scene.register, shader.buffers[0].size),
        (InputType::ConstantBuffer, 2, 48)
    );
    assert_eq!((picture.register, picture.space, picture.count), (3, 1, 1));
    assert!(picture.dimension == Dimension::Texture2D && picture.return_type == ReturnType::Float);
}
