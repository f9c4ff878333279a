//! Arithmetic, casts and memory, on every type.

use dxpack::builder::{
    Atomic, Barrier, Binary, Cast, Compare, Effects, FunctionBuilder, Linkage, Op, Shader, Type,
    Value,
};
use dxpack::info::{Resource, ResourceKind, ShaderFlags};

use crate::builder::{Built, built, compute, shader};

const INTEGERS: [Type; 3] = [Type::I16, Type::I32, Type::I64];
const FLOATS: [Type; 3] = [Type::F16, Type::F32, Type::F64];

pub fn all() -> Vec<Built> {
    vec![
        built("minimum precision", shader(compute(0), arithmetic)),
        built("native types", native(2, arithmetic)),
        built("memory", shader(compute(0), |f| memory(f, Type::I32))),
        built("wide memory", shader(compute(6), |f| memory(f, Type::I64))),
        built("helper function", shader(compute(0), helper)),
        built("long vectors", native(9, long_vectors)),
    ]
}

fn native(minor: u32, write: fn(&mut FunctionBuilder)) -> dxpack::Result<Shader> {
    shader(compute(minor).with_flags(ShaderFlags::NATIVE_LOW_PRECISION), write)
}

fn arithmetic(f: &mut FunctionBuilder) {
    use Binary::*;
    use Compare::*;
    let id = f.op(Op::ThreadId, [0]);
    for ty in INTEGERS.into_iter().chain(FLOATS) {
        let (is_float, mut x) = (FLOATS.contains(&ty), f.cast(Cast::Unsigned, id, ty));
        let three = if is_float { Value::from(3.0) } else { Value::from(3) };
        let operators = [Add, Sub, Mul, Div, Rem, UDiv, URem, Shl, Shr, UShr, And, Or, Xor];
        for op in &operators[..if is_float { 5 } else { 13 }] {
            x = f.binary(*op, x, three);
        }
        let comparisons = [Eq, Ne, Lt, Le, Gt, Ge, ULt, ULe, UGt, UGe, UnorderedEq, OrderedNe];
        for op in &comparisons[..if is_float { 12 } else { 10 }] {
            let holds = f.compare(*op, three, x);
            x = f.select(holds, x, three);
        }
        for to in INTEGERS.into_iter().chain(FLOATS).chain([Type::BOOL]) {
            let there = f.cast(Cast::Signed, x, to);
            x = f.cast(Cast::Unsigned, there, ty);
        }
    }
    f.set_precise(true);
    let bits = f.cast(Cast::Bits, id, Type::F32);
    let root = f.op(Op::Sqrt, [bits]);
    f.add(root, bits);
}

fn memory(f: &mut FunctionBuilder, word: Type) {
    use Atomic::*;
    let module = f.module();
    let (floats, words) = (module.array_type(Type::F32, 3), module.array_type(word, 64));
    let (halves, both) =
        (module.array_type(Type::F16, 2), module.struct_type("Both", &[floats, word]));
    let (weights, fine) =
        (module.aggregate(floats, [0.25, 0.5, 0.25]), module.aggregate(halves, [1.0, 0.1]));
    let tables = [module.constant_global("weights", weights), module.constant_global("fine", fine)];
    let (calls, bins) =
        (module.global("calls", Value::int(word, 1)), module.group_shared("bins", words));
    module.group_shared("unused", words);
    module.global("zeros", Value::zero(floats));

    let (lane, local) = (f.op(Op::FlattenedThreadIdInGroup, ()), f.alloca(both));
    for table in tables {
        let (from, to) = (f.element_pointer(table, [lane]), f.element_pointer(local, (0, lane)));
        let weight = f.load(from);
        let weight = f.cast(Cast::Signed, weight, Type::F32);
        f.store(to, weight);
    }
    let (bin, mut count) = (f.element_pointer(bins, [lane]), f.load(calls));
    for op in [Add, And, Or, Xor, Min, Max, UMin, UMax, Exchange] {
        count = f.atomic(op, bin, count);
    }
    f.barrier(Barrier::all());
    let old = f.compare_exchange(bin, count, 0);
    f.store(calls, old);
}

fn helper(f: &mut FunctionBuilder) {
    let square = f.module().declare("square", Linkage::Local, Type::F32, &[Type::F32]);
    let mut inner = f.module().define(square);
    let x = inner.parameter(0);
    let product = inner.mul(x, x);
    inner.ret([product]);
    inner.finish().unwrap();
    f.call(square, [1.5]);
}

fn long_vectors(f: &mut FunctionBuilder) {
    f.set_attribute("fp32-denorm-mode", "ftz");
    f.set_attribute("waveops-include-helper-lanes", "");
    let (floats, integers) =
        (f.module().vector_type(Type::F32, 8), f.module().vector_type(Type::I32, 8));
    let buffer = f.module().resource(Resource::uav(ResourceKind::RawBuffer));
    let loaded = f.module().struct_type("dx.types.ResRet.v8f32", &[floats, Type::I32]);
    let buffer = f.handle(buffer);
    let name = "dx.op.rawBufferVectorLoad.v8f32";
    let loaded =
        f.op_by_opcode(303, name, Effects::Reads, loaded, (buffer, 0, Value::UNDEFINED, 4));
    let vector = f.extract(loaded, 0);
    let vector = f.insert(vector, 7, 1.0);
    let sines = f.op_by_opcode(13, "dx.op.unary.v8f32", Effects::Pure, floats, [vector]);
    let is_less = f.compare(Compare::Lt, sines, vector);
    let least = f.select(is_less, sines, vector);
    let least = f.cast(Cast::Signed, least, integers);
    let last = f.extract(least, 7);
    f.store_raw(buffer, 0, [last]);
}

#[test]
fn flags_follow_the_code() {
    use ShaderFlags as F;
    let wide = F::DOUBLES | F::DOUBLE_EXTENSIONS | F::INT64_OPS | F::LOW_PRECISION;
    assert_eq!(shader(compute(0), arithmetic).unwrap().info().flags, wide);
    assert_eq!(native(2, arithmetic).unwrap().info().flags, wide | F::NATIVE_LOW_PRECISION);
    let flags = shader(compute(6), |f| memory(f, Type::I64)).unwrap().info().flags;
    assert!(flags.contains(F::ATOMIC64_ON_GROUP_SHARED));
}

#[test]
fn unused_group_shared_memory_is_left_out() {
    let shader = shader(compute(0), |f| memory(f, Type::I32)).unwrap();
    assert_eq!(shader.info().group_shared_bytes, 64 * 4);
}

#[test]
fn a_literal_takes_the_type_that_it_meets() {
    let shader = shader(compute(0), |f| {
        let pairs = [
            (Value::int(Type::I64, 1), Value::from(2), Type::I64),
            (0.5.into(), Value::float(Type::F16, 1.0), Type::F16),
            (1.into(), u32::MAX.into(), Type::I32),
            (0.5f64.into(), 0.5f32.into(), Type::F32),
        ];
        for (left, right, ty) in pairs {
            let sum = f.add(left, right);
            assert_eq!(f.type_of(sum), ty);
        }
        assert_eq!(f.module().array_type(Type::I32, 2), f.module().array_type(Type::I32, 2));
    });
    shader.unwrap();
}
