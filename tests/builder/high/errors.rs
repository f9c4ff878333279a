//! Each misuse is an error that names the caller's line, and none is a panic.

use dxpack::builder::high::{Body, Expr, Intrinsic, Lookup, Subroutine, WaveOp};
use dxpack::builder::{Atomic, Binary, ModuleBuilder, Op};
use dxpack::info::ScalarType::{F16, F32, F64, U32};
use dxpack::info::{DataType, MatrixOrder, Resource, ResourceKind, SamplerKind};

use super::{input, output, shader};
use crate::builder::compute;

type Misuse<'a> = (&'a str, &'a dyn Fn(&Body));

#[test]
fn a_error_deep_in_an_expansion_is_blamed_on_the_caller() {
    let mut line = 0;
    let error = shader(compute(0), false, |f| {
        line = line!() + 1;
        f.intrinsic(Intrinsic::Pow, [Expr::float(F64, 3.0); 2]);
    });
    let place = format!("function \"main\": block 0 \"entry\": `intrinsic` at {}:{line}", file!());
    assert_eq!(error.unwrap_err().message(), format!("{place}: it has no overload for f64"));
}

#[test]
fn each_error_says_what_is_wrong() {
    let huge = || DataType::array(F32, 1 << 24).unwrap();
    let errors: &[Misuse] = &[
        ("expected float2, found float3", &|f| {
            _ = f.add(f.vector((1.0, 2.0)), f.vector((1.0, 2.0, 3.0)))
        }),
        ("expected uint, found float", &|f| _ = f.add(Expr::int(U32, 1), 1.5)),
        ("expected numbers, found bool", &|f| _ = f.add(true, true)),
        ("float cannot be shifted", &|f| _ = f.binary(Binary::Shl, 1.0, 1)),
        ("float2 has no component 2", &|f| _ = f.swizzle(f.vector((1.0, 2.0)), "z")),
        ("\"q\" is no swizzle", &|f| _ = f.swizzle(1, "q")),
        ("int2 has no part 2", &|f| _ = f.index(f.vector((1, 2)), 2)),
        ("-1 is no index", &|f| _ = f.index(1, -1)),
        ("float3 has 3 scalars, and the parts have 2", &|f| {
            _ = f.construct(DataType::Vector(F32, 3), (1, 2))
        }),
        ("1 to 1024 components", &|f| _ = f.zero(DataType::Vector(F32, 0))),
        ("needs the flag NATIVE_LOW_PRECISION", &|f| _ = f.variable(F16)),
        ("no bitcast from float to double", &|f| _ = f.bitcast(1.0, F64)),
        ("Lerp: it does not take 2 arguments", &|f| _ = f.intrinsic(Intrinsic::Lerp, (1.0, 2.0))),
        ("it needs a value", &|f| _ = f.intrinsic(Intrinsic::Sin, ())),
        ("float2x3 cannot be multiplied by float2x3", &|f| {
            _ = f.intrinsic(
                Intrinsic::Mul,
                [f.zero(DataType::matrix(F32, 2, 3, MatrixOrder::RowMajor)); 2],
            )
        }),
        ("scalars in one variable", &|f| _ = f.variable(huge())),
        ("scalars in one value", &|f| _ = f.load(f.buffer_at(input(f), huge(), 0))),
        ("float[] has no size", &|f| _ = f.variable(DataType::array(F32, 0).unwrap())),
        ("the buffer has no type", &|f| _ = f.buffer(input(f))),
        ("float cannot be at byte 2", &|f| _ = f.buffer_at(input(f), F32, 2)),
        ("expected a UAV", &|f| f.store(f.buffer_at(input(f), F32, 0), 1)),
        ("has no address", &|f| _ = f.atomic(Atomic::Add, f.variable(U32), 1)),
        ("an integer of 32 or 64 bits", &|f| {
            _ = f.atomic(Atomic::Add, f.buffer_at(output(f), F32, 0), 1)
        }),
        ("found a handle", &|f| _ = f.neg(input(f))),
        ("a call that returns nothing", &|f| _ = f.neg(f.op(Op::Barrier, [9]))),
        ("no such prefix operation as Min", &|f| _ = f.wave_prefix(WaveOp::Min, 1)),
        ("the entry has no input COLOR0", &|f| _ = f.input("COLOR")),
        ("`bias` does not go with", &|f| {
            let texture = f.bind(Resource::srv(ResourceKind::Texture1D));
            f.sample(
                texture,
                f.bind(Resource::sampler(SamplerKind::Default)),
                0.5,
                Lookup::new().level(0).bias(1),
            );
        }),
        ("within a loop or a `switch`", &|f| f.break_()),
        ("`end_loop` has not been called", &|f| f.begin_loop()),
        ("directly within an `if`", &|f| {
            f.begin_loop();
            f.end_if();
        }),
        ("before its continuing part", &|f| {
            f.begin_loop();
            f.begin_inline(None);
            f.continue_();
        }),
        ("which not every path", &|f| {
            f.begin_if(f.wave_is_first_lane());
            let lane = f.wave_lane_index();
            f.end_if();
            f.wave_read_first(lane);
        }),
    ];
    for (expected, write) in errors {
        let error = shader(compute(0), false, write).map(drop).expect_err(expected).to_string();
        assert!(error.contains(expected), "{expected}\n{error}");
    }
}

#[test]
fn recursion_names_its_cycle() {
    let mut module = ModuleBuilder::new(compute(0));
    let [even, odd] = ["even", "odd"].map(|name| Subroutine::declare(&mut module, name, &[], None));
    for (caller, callee) in [(None, &even), (Some(&even), &odd), (Some(&odd), &even)] {
        let f = match caller {
            Some(caller) => Body::subroutine(&mut module, caller),
            None => Body::entry(&mut module, "main"),
        };
        f.call(callee, ());
        f.finish().unwrap();
    }
    let error = module.finish().unwrap_err().to_string();
    assert!(error.contains("even") && error.contains("odd"), "{error}");
}

#[test]
fn a_broken_rule_names_its_block_unless_validation_is_off() {
    let endless = |validate| {
        let mut module = ModuleBuilder::new(compute(0));
        module.set_validate(validate);
        let f = Body::entry(&mut module, "main");
        f.begin_loop();
        f.store(f.buffer_at(output(&f), U32, 0), 1);
        f.end_loop();
        f.finish().and_then(|()| module.finish())
    };
    let error = endless(true).unwrap_err().to_string();
    assert!(["Flow.DeadLoop", "main", "loop"].iter().all(|part| error.contains(part)), "{error}");
    assert!(endless(false).is_ok());
}

#[test]
fn an_exported_function_must_return_on_every_path() {
    use dxpack::builder::{Linkage, Type};
    let exported = |returns_otherwise| {
        let mut module = ModuleBuilder::new(dxpack::ModuleInfo::library(crate::builder::model(6)));
        let function = module.declare("pick", Linkage::Export, Type::F32, &[]);
        let f = Body::from(module.define(function));
        f.begin_if(f.wave_is_first_lane());
        f.ret([1.0]);
        f.end_if();
        if returns_otherwise {
            f.ret([2.0]);
            f.wave_lane_index();
        }
        f.finish().and_then(|()| module.finish()).map(drop)
    };
    exported(true).unwrap();
    assert!(exported(false).unwrap_err().message().contains("it has no terminator"));
}
