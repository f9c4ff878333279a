//! SPIR-V that says how a float is narrowed to 16 bits, which GLSL cannot.
//! The results are those of IEEE 754, and of SPIR-V's text for `OpQuantizeToF16`.

use dxpack::compile::{Options, Source, compile};
use spirv::{BuiltIn, Decoration, ExecutionMode, FPRoundingMode, Op, StorageClass};

use crate::common::assert_says;
use crate::judge::Run;

#[derive(Clone, Copy)]
enum Narrowing {
    Decorated(FPRoundingMode),
    ByExecutionMode,
    Quantize,
}

/// Each group narrows its own float of a buffer, and widens it again.
fn module(narrowing: Narrowing) -> Vec<u8> {
    let [main, void, signature, half, float, uint, uint3, array, block, label] =
        std::array::from_fn(|at| 1 + u32::try_from(at).unwrap());
    let [
        to_uint3,
        to_block,
        to_float,
        group,
        buffer,
        zero,
        xyz,
        x,
        place,
        wide,
        narrow,
        result,
        end,
    ] = std::array::from_fn(|at| label + 1 + u32::try_from(at).unwrap());
    let (input, storage) = (StorageClass::Input as u32, StorageClass::StorageBuffer as u32);
    let mut words = vec![spirv::MAGIC_NUMBER, 0x0001_0400, 0, end, 0];
    let mut add = |op: Op, operands: &[u32]| {
        words.push(u32::try_from(operands.len() + 1).unwrap() << 16 | op as u32);
        words.extend(operands);
    };
    let (model, name) = (spirv::ExecutionModel::GLCompute as u32, u32::from_le_bytes(*b"main"));
    add(Op::EntryPoint, &[model, main, name, 0, group, buffer]);
    add(Op::ExecutionMode, &[main, ExecutionMode::LocalSize as u32, 1, 1, 1]);
    match narrowing {
        Narrowing::Decorated(mode) => {
            add(Op::Decorate, &[narrow, Decoration::FPRoundingMode as u32, mode as u32]);
        }
        Narrowing::ByExecutionMode => {
            add(Op::ExecutionMode, &[main, ExecutionMode::RoundingModeRTE as u32, 16]);
        }
        Narrowing::Quantize => {}
    }
    add(Op::Decorate, &[group, Decoration::BuiltIn as u32, BuiltIn::WorkgroupId as u32]);
    add(Op::Decorate, &[array, Decoration::ArrayStride as u32, 4]);
    add(Op::MemberDecorate, &[block, 0, Decoration::Offset as u32, 0]);
    add(Op::Decorate, &[block, Decoration::Block as u32]);
    add(Op::Decorate, &[buffer, Decoration::DescriptorSet as u32, 0]);
    add(Op::Decorate, &[buffer, Decoration::Binding as u32, 0]);
    add(Op::TypeVoid, &[void]);
    add(Op::TypeFunction, &[signature, void]);
    add(Op::TypeFloat, &[half, 16]);
    add(Op::TypeFloat, &[float, 32]);
    add(Op::TypeInt, &[uint, 32, 0]);
    add(Op::TypeVector, &[uint3, uint, 3]);
    add(Op::TypeRuntimeArray, &[array, float]);
    add(Op::TypeStruct, &[block, array]);
    add(Op::TypePointer, &[to_uint3, input, uint3]);
    add(Op::TypePointer, &[to_block, storage, block]);
    add(Op::TypePointer, &[to_float, storage, float]);
    add(Op::Variable, &[to_uint3, group, input]);
    add(Op::Variable, &[to_block, buffer, storage]);
    add(Op::Constant, &[uint, zero, 0]);
    add(Op::Function, &[void, main, 0, signature]);
    add(Op::Label, &[label]);
    add(Op::Load, &[uint3, xyz, group]);
    add(Op::CompositeExtract, &[uint, x, xyz, 0]);
    add(Op::AccessChain, &[to_float, place, buffer, zero, x]);
    add(Op::Load, &[float, wide, place]);
    if let Narrowing::Quantize = narrowing {
        add(Op::QuantizeToF16, &[float, result, wide]);
    } else {
        add(Op::FConvert, &[half, narrow, wide]);
        add(Op::FConvert, &[float, result, narrow]);
    }
    add(Op::Store, &[place, result]);
    add(Op::Return, &[]);
    add(Op::FunctionEnd, &[]);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
#[ignore = "needs the judges"]
fn floats_are_narrowed_as_the_module_says() {
    const INFINITY: f32 = f32::INFINITY;
    let least = 2f32.powi(-24);
    // A float, then the nearest, the next towards zero, and the quantized one. No result is
    // subnormal, since the driver flushes those.
    let cases = [
        [1.5, 1.5, 1.5, 1.5],
        [2049.0, 2048.0, 2048.0, 2048.0],
        [2051.0, 2052.0, 2050.0, 2052.0],
        [-2049.5, -2050.0, -2048.0, -2050.0],
        [4095.5, 4096.0, 4094.0, 4096.0],
        [65519.0, 65504.0, 65504.0, 65504.0],
        [65520.0, INFINITY, 65504.0, INFINITY],
        [f32::MIN, -INFINITY, -65504.0, -INFINITY],
        [INFINITY; 4],
        [f32::NAN; 4],
        [0.25 * least, 0.0, 0.0, 0.0],
        [1024.25 * least, 1024.0 * least, 1024.0 * least, 1024.0 * least],
    ];
    let column = |at: usize| cases.map(|case| case[at]);
    for (narrowing, expected) in [
        (Narrowing::Decorated(FPRoundingMode::RTE), column(1)),
        (Narrowing::ByExecutionMode, column(1)),
        (Narrowing::Decorated(FPRoundingMode::RTZ), column(2)),
        (Narrowing::Quantize, column(3)),
    ] {
        let container = compile(Source::SpirV(&module(narrowing)), &Options::new()).unwrap();
        let groups = [u32::try_from(cases.len()).unwrap(), 1, 1];
        let written = Run::new().floats("u0", &column(0)).dispatch(&container, groups).unwrap();
        // As text, a NaN equals itself.
        assert_eq!(format!("{:?}", written.floats("u0")), format!("{expected:?}"));
    }
}

#[test]
fn a_mode_that_vulkan_lacks_is_refused() {
    let upwards = module(Narrowing::Decorated(FPRoundingMode::RTP));
    assert_says(compile(Source::SpirV(&upwards), &Options::new()).unwrap_err(), "by RTP");
}
