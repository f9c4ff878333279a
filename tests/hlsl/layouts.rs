//! Makes random buffers from a seed, and reads their layouts.

use dxpack::reflect::{Type, TypeClass};
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use super::random;

const STRUCTS: usize = 3;

fn pick(random: &mut TestRng, choices: &[&'static str]) -> &'static str {
    choices[random.random_range(..choices.len())]
}

/// A type that can be one of the first `structs` structs. `S0` holds no resource.
fn member_type(random: &mut TestRng, structs: usize) -> String {
    let scalar = pick(random, &["float", "uint", "bool", "half", "min16float", "min16uint"]);
    let [rows, columns] = [(); 2].map(|()| random.random_range(1..=4));
    match random.random_range(0..10) {
        0 if structs > 0 => format!("S{}", random.random_range(..structs)),
        1 => {
            format!("{} {scalar}{rows}x{columns}", pick(random, &["", "row_major", "column_major"]))
        }
        2 => format!("{}{columns}", pick(random, &["double", "uint64_t"])),
        3 => scalar.into(),
        4 if structs > 0 => {
            pick(random, &["StructuredBuffer<S0>", "RWStructuredBuffer<float3>", "Texture2D"])
                .into()
        }
        _ => format!("{scalar}{columns}"),
    }
}

fn members(random: &mut TestRng, structs: usize) -> String {
    let members = (0..random.random_range(1..=5)).map(|member| {
        let ty = member_type(random, structs);
        format!("{ty} m{member}{}; ", pick(random, &["", "", "", "[2]", "[2][1]"]))
    });
    members.collect()
}

pub fn source(seed: u32) -> String {
    let random = &mut random::seeded(seed);
    let structs = String::from_iter(
        (0..STRUCTS).map(|n| format!("struct S{n} {{ {} }};\n", members(random, n))),
    );
    format!(
        "{structs}cbuffer Block {{ {} float last; }};
        struct Element {{ half first; S0 inner; float last; }};
        StructuredBuffer<Element> elements;
        float main() : SV_Target {{ return last + elements[0].last; }}",
        members(random, STRUCTS)
    )
}

/// With 16-bit types DXC lists a block's resources, and dxpack pads a struct that ends in one.
fn is_data(ty: &Type) -> bool {
    ty.class != TypeClass::Object && ty.name != "$padding"
}

fn add_offsets(ty: &Type, numbers: &mut Vec<u32>) {
    for member in ty.members.iter().filter(|member| is_data(member)) {
        numbers.push(member.offset);
        add_offsets(member, numbers);
    }
}

/// Each buffer's size, and each offset in it.
pub fn layout(container: &[u8]) -> Vec<u32> {
    let mut numbers = Vec::new();
    for buffer in &dxpack::reflect(container).unwrap().shaders[0].buffers {
        numbers.push(buffer.size);
        for variable in buffer.variables.iter().filter(|variable| is_data(&variable.ty)) {
            numbers.push(variable.offset);
            add_offsets(&variable.ty, &mut numbers);
        }
    }
    numbers
}
