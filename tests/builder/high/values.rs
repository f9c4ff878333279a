//! Operators, intrinsics, waves, control flow and functions.

use dxpack::builder::high::{BarrierScope, MemoryTypes, PackMode, UnpackMode};
use dxpack::builder::high::{
    Body, Expr, Global, Intrinsic, Parameter, QuadDirection, Subroutine, WaveOp,
};
use dxpack::builder::{Binary, Compare, ModuleBuilder, Op, Shader};
use dxpack::info::ScalarType::{self, Bool, F16, F32, F64, I16, I32, I64, MinF16, U16, U32, U64};
use dxpack::info::{DataType, MatrixOrder, Resource, ResourceKind, ShaderFlags};

use super::{both, input, keep, output, shader};
use crate::builder::{Built, built, compute};

pub fn all() -> Vec<Built> {
    let mut all = Vec::new();
    for minor in [6, 9] {
        let native = compute(minor).with_flags(ShaderFlags::NATIVE_LOW_PRECISION);
        all.extend(both("intrinsics", &native, |f| {
            [F32, F16].into_iter().for_each(|ty| floats(f, ty))
        }));
        all.extend(both("integers", &native, integers));
        all.extend(both("conversions", &native, conversions));
        all.extend(both("waves", &native, waves));
    }
    all.extend(both("minimum precision", &compute(0), |f| {
        keep(f, f.intrinsic(Intrinsic::Normalize, [unknown(f, MinF16, 3)]))
    }));
    all.extend(both("long vectors", &compute(9), long_vectors));
    all.extend(both("barriers", &compute(8), |f| {
        f.op(Op::BarrierByMemoryType, (MemoryTypes::UAVS, BarrierScope::DEVICE));
        f.op(
            Op::BarrierByMemoryHandle,
            (output(f), BarrierScope::SYNC_GROUP | BarrierScope::GROUP),
        );
    }));
    all.extend([false, true].map(|optimize| built("subroutines", subroutines(optimize))));
    all
}

fn unknown(f: &Body, ty: ScalarType, length: u32) -> Expr {
    f.load(f.buffer_at(input(f), DataType::Vector(ty, length), 0))
}

fn floats(f: &Body, ty: ScalarType) {
    use Intrinsic::*;
    let [a, b, c] =
        [0, 16, 32].map(|offset| f.load(f.buffer_at(input(f), DataType::Vector(ty, 3), offset)));
    let unary = [
        Abs, Acos, Acosh, All, Any, Asin, Asinh, Atan, Atanh, Ceil, Cos, Cosh, Ddx, DdxFine, Ddy,
        DdyFine, Degrees, Exp, Exp2, Floor, Frac, Fwidth, IsFinite, IsInf, IsNan, IsNormal, Length,
        Log, Log10, Log2, Modf, Normalize, Radians, Rcp, Round, Rsqrt, Saturate, Sign, Sin, Sinh,
        Sqrt, Tan, Tanh, Trunc,
    ];
    unary.into_iter().for_each(|function| keep(f, f.intrinsic(function, [a])));
    for function in [Atan2, Cross, Distance, Dot, Fmod, Ldexp, Max, Min, Mul, Pow, Reflect, Step] {
        keep(f, f.intrinsic(function, [a, b]));
    }
    for function in [Clamp, FaceForward, Lerp, Mad, SmoothStep] {
        keep(f, f.intrinsic(function, [a, b, c]));
    }
    keep(f, f.intrinsic(Refract, (a, b, 1.5)));
    keep(f, f.intrinsic(Lit, (f.index(a, 0), f.index(a, 1), 8)));
    keep(f, f.intrinsic(Dst, [unknown(f, ty, 4); 2]));
    let matrix = f.construct(DataType::matrix(ty, 3, 3, MatrixOrder::ColumnMajor), [a, b, c]);
    [Determinant, Inverse, Transpose]
        .into_iter()
        .for_each(|function| keep(f, f.intrinsic(function, [matrix])));
    [[matrix, a], [a, matrix], [matrix, matrix]]
        .into_iter()
        .for_each(|pair| keep(f, f.intrinsic(Mul, pair)));
    match ty {
        F32 => {
            [Frexp, F32ToF16].into_iter().for_each(|function| keep(f, f.intrinsic(function, [a])))
        }
        _ => keep(f, f.intrinsic(Dot2Add, (f.swizzle(a, "xy"), f.swizzle(b, "zx"), 1.0))),
    }
}

fn integers(f: &Body) {
    use Intrinsic::*;
    for ty in [I16, U16, I32, U32, I64, U64] {
        let a = unknown(f, ty, 2);
        let b = f.swizzle(a, "yx");
        for function in [Abs, Any, CountBits, FirstBitHigh, FirstBitLow, ReverseBits, Sign] {
            keep(f, f.intrinsic(function, [a]));
        }
        [Dot, Max, Min].into_iter().for_each(|function| keep(f, f.intrinsic(function, [a, b])));
        [Clamp, Mad].into_iter().for_each(|function| keep(f, f.intrinsic(function, (a, b, 7))));
        [Binary::Div, Binary::Rem, Binary::Shl, Binary::Shr]
            .into_iter()
            .for_each(|op| keep(f, f.binary(op, a, b)));
        keep(f, f.select(f.compare(Compare::Lt, a, b), f.neg(a), f.not(b)));
    }
    let words = unknown(f, U32, 4);
    keep(f, f.intrinsic(Msad4, (f.index(words, 0), f.swizzle(words, "zw"), words)));
    keep(f, f.intrinsic(F16ToF32, [words]));
    keep(f, f.intrinsic(Dot4AddI8Packed, (f.index(words, 0), f.index(words, 1), -1)));
    keep(f, f.map(Op::Ubfe, (3, 4, words)));
    keep(f, f.op(Op::UAddc, [f.swizzle(words, "xy")]));
    keep(f, f.op(Op::Pack4x8, (PackMode::ClampUnsigned, words)));
    keep(f, f.op_as(Op::Unpack4x8, I16, (UnpackMode::Signed, f.index(words, 0))));
    let doubles = unknown(f, F64, 2);
    [Abs, IsNan, Saturate]
        .into_iter()
        .for_each(|function| keep(f, f.intrinsic(function, [doubles])));
    keep(f, f.intrinsic(Fma, (doubles, doubles, 1)));
}

fn conversions(f: &Body) {
    let types = [Bool, I16, U32, I64, F16, F32, F64];
    for from in types {
        for to in types {
            keep(f, f.convert(unknown(f, from, 2), to));
            if from != Bool && to != Bool {
                keep(f, f.bitcast(unknown(f, from, 4), to));
            }
        }
    }
}

fn waves(f: &Body) {
    let (numbers, words) = (unknown(f, F32, 2), unknown(f, U32, 2));
    let is_set = f.compare(Compare::Gt, f.index(words, 0), f.wave_lane_index());
    let mask = f.wave_match(words);
    [WaveOp::Sum, WaveOp::Product].into_iter().for_each(|op| keep(f, f.wave_prefix(op, numbers)));
    for op in [WaveOp::Sum, WaveOp::Min, WaveOp::And, WaveOp::Xor] {
        keep(f, f.wave_reduce(op, words));
    }
    let results = [
        f.wave_multi_prefix(WaveOp::Or, words, mask),
        f.wave_any(is_set),
        f.wave_all(f.wave_is_first_lane()),
        f.wave_all_equal(numbers),
        f.wave_ballot(is_set),
        f.wave_count(is_set),
        f.wave_prefix_count(is_set),
        f.wave_read_lane(numbers, f.sub(f.wave_lane_count(), 1)),
        f.wave_read_first(numbers),
        f.quad_read_lane(words, 3),
        f.quad_read_across(QuadDirection::Diagonal, numbers),
        f.quad_read_across(QuadDirection::X, is_set),
    ];
    results.into_iter().for_each(|result| keep(f, result));
}

fn long_vectors(f: &Body) {
    let (numbers, words) = (unknown(f, F32, 24), unknown(f, U32, 24));
    let sums = f.variable_with(f.add(f.intrinsic(Intrinsic::Tanh, [numbers]), 1));
    f.store(f.element(sums, f.index(words, 3)), f.intrinsic(Intrinsic::Dot, [numbers, numbers]));
    keep(f, f.load(sums));
    keep(f, f.op(Op::VectorReduceOr, [words]));
    keep(f, f.quad_any(f.intrinsic(Intrinsic::All, [words])));
}

/// `put(buffer, slot, pair)` stores the sum of a pair, doubles it, counts its calls and gives it.
pub fn subroutines(optimize: bool) -> dxpack::Result<Shader> {
    let mut module = ModuleBuilder::new(compute(0));
    module.set_optimize(optimize);
    let calls = Global::private(&mut module, "calls", U32);
    let parameters = [
        Parameter::Resource(Resource::uav(ResourceKind::RawBuffer)),
        Parameter::In(U32.into()),
        Parameter::InOut(DataType::array(U32, 2)?),
    ];
    let put = Subroutine::declare(&mut module, "put", &parameters, Some(U32.into()));

    let f = Body::entry(&mut module, "main");
    let pair = f.variable_with(f.construct(DataType::array(U32, 2)?, (3, 4)));
    let sum = f.add(f.call(&put, (output(&f), 0, pair)), f.call(&put, (output(&f), 1, pair)));
    f.store(
        f.buffer_at(output(&f), DataType::Vector(U32, 2), 8),
        f.vector((sum, f.global(&calls))),
    );
    f.finish()?;

    let f = Body::subroutine(&mut module, &put);
    let [first, second] = [0, 1].map(|position| f.element(f.parameter_place(2), position));
    let sum = f.add(first, second);
    f.store(f.buffer_at(f.parameter_handle(0), U32, f.mul(f.parameter(1), 4)), sum);
    [first, second].into_iter().for_each(|element| f.store(element, f.mul(element, 2)));
    f.store(f.global(&calls), f.add(f.global(&calls), 1));
    f.ret([sum]);
    f.finish()?;
    module.finish()
}

fn text(shader: dxpack::Result<Shader>) -> String {
    dxpack::ir::Module::parse(shader.unwrap().bitcode()).unwrap().to_text().unwrap()
}

#[test]
fn subroutines_are_inlined_and_their_results_fold() {
    assert!(!text(subroutines(false)).contains("@put"));
    let optimised = text(subroutines(true));
    for stored in [
        "i32 0, i32 undef, i32 7,",
        "i32 4, i32 undef, i32 14,",
        "i32 8, i32 undef, i32 21, i32 2,",
    ] {
        assert!(optimised.contains(stored), "{stored}\n{optimised}");
    }
}

#[test]
fn a_call_with_a_wave_operation_stays_inside_the_loop_that_it_leaves() {
    for uses_waves in [false, true] {
        let mut module = ModuleBuilder::new(compute(0));
        let step = Subroutine::declare(&mut module, "step", &[], None);
        let f = Body::subroutine(&mut module, &step);
        keep(&f, if uses_waves { f.op(Op::WaveIsFirstLane, ()) } else { unknown(&f, U32, 1) });
        f.finish().unwrap();

        let f = Body::entry(&mut module, "main");
        f.begin_loop();
        f.begin_if(unknown(&f, Bool, 1));
        f.call(&step, ());
        f.break_();
        f.end_if();
        f.end_loop();
        f.finish().unwrap();
        assert_eq!(text(module.finish()).contains("@dx.break.cond"), uses_waves);
    }
}

#[test]
fn vectors_are_scalars_only_before_shader_model_6_9() {
    let doubled =
        |minor| text(shader(compute(minor), false, |f| keep(f, f.mul(unknown(f, F32, 3), 2))));
    assert_eq!(doubled(8).matches("fmul fast float").count(), 3);
    assert_eq!(doubled(9).matches("fmul fast <3 x float>").count(), 1);
}

#[test]
fn a_comparison_is_never_fast() {
    let compared = text(shader(compute(0), true, |f| {
        keep(f, f.compare(Compare::Ne, unknown(f, F32, 1), 1.0))
    }));
    assert!(compared.contains("fcmp une float"), "{compared}");
}

#[test]
fn loops_in_a_row_take_linear_room() {
    let built = shader(compute(0), false, |f| {
        let (bound, total) = (f.index(unknown(f, U32, 1), 0), f.variable(U32));
        for _ in 0..2000 {
            let last = f.variable(U32);
            f.begin_loop();
            f.break_if(f.compare(Compare::Gt, last, bound));
            f.store(last, f.add(last, 1));
            f.end_loop();
            f.store(total, f.add(total, last));
        }
        keep(f, f.load(total));
    });
    assert!(built.unwrap().bitcode().len() < 2000 * 100);
}
