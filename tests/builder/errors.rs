//! Each misuse is an error that says where it is, and none is a panic.

use dxpack::ModuleInfo;
use dxpack::builder::{
    Atomic, Barrier, Binary, Cast, Compare, Effects, FunctionBuilder, Handle, Linkage,
    ModuleBuilder, Op, Type, Value,
};
use dxpack::info::{
    Binding, ComponentType, Entry, Resource, ResourceKind, ShaderStage, SignatureElement,
};

use crate::builder::{compute, model, shader};

type Misuse<'a> = (&'a str, &'a dyn Fn(&mut FunctionBuilder));

#[track_caller]
fn assert_refused(info: &ModuleInfo, errors: &[Misuse]) {
    for (expected, write) in errors {
        let error = shader(info.clone(), write).map(drop).expect_err(expected).to_string();
        assert!(error.contains(expected), "{expected}\n{error}");
    }
}

fn raw(f: &mut FunctionBuilder) -> Handle {
    let resource = f.module().resource(Resource::uav(ResourceKind::RawBuffer));
    f.handle(resource)
}

#[test]
fn the_first_error_is_reported_with_its_place() {
    let mut line = 0;
    let error = shader(compute(0), |f| {
        let (id, body) = (f.op(Op::ThreadId, [0]), f.block("body"));
        f.jump(body);
        f.switch_to(body);
        line = line!() + 1;
        let sum = f.add(id, Value::float(Type::F32, 1.0));
        f.load(sum);
    });
    let place = format!("function \"main\": block 1 \"body\": `binary(Add)` at {}:{line}", file!());
    assert_eq!(error.unwrap_err().message(), format!("{place}: expected i32, found f32"));
}

#[test]
fn types_are_checked() {
    assert_refused(
        &compute(0),
        &[
            ("expected f32, found an integer literal", &|f| _ = f.mul(1.0, 2)),
            ("70000 does not fit in i16", &|f| _ = f.add(Value::zero(Type::I16), 70_000)),
            ("it does not take f32", &|f| _ = f.binary(Binary::Shl, 1.0, 1.0)),
            ("it does not take i32", &|f| _ = f.compare(Compare::OrderedNe, 1, 1)),
            ("expected i1, found i32", &|f| _ = f.select(1, 2, 3)),
            ("no such cast from i32 to f64", &|f| _ = f.cast(Cast::Bits, 1, Type::F64)),
            ("no such cast from i32 to void", &|f| _ = f.cast(Cast::Signed, 1, Type::VOID)),
            ("expected a pointer, found i32", &|f| _ = f.load(1.into())),
            ("i32 has no member 0", &|f| _ = f.extract(1.into(), 0)),
            ("no data of type void", &|f| _ = f.alloca(Type::VOID)),
            ("no data of type i8", &|f| _ = f.variable(Type::I8)),
            ("there is no parameter 0", &|f| _ = f.parameter(0)),
            ("results must be 0, not 1", &|f| f.ret([1])),
            ("it names no memory", &|f| f.barrier(Barrier::SYNC_GROUP)),
            ("no attribute \"fp32-denorm-mode\"", &|f| f.set_attribute("fp32-denorm-mode", "fast")),
            ("a call that returns nothing", &|f| {
                let nothing = f.op(Op::Barrier, [9]);
                f.add(nothing, nothing);
            }),
            ("a shared i32 or i64, found i32*", &|f| {
                let local = f.alloca(Type::I32);
                f.atomic(Atomic::Add, local, 1);
            }),
            ("[2 x i32] has no member 2", &|f| {
                let pair = f.module().array_type(Type::I32, 2);
                let local = f.alloca(pair);
                f.element_pointer(local, [2]);
            }),
            ("[2 x i32] does not have 1 members", &|f| {
                let pair = f.module().array_type(Type::I32, 2);
                f.module().aggregate(pair, [1]);
            }),
            ("levels of types", &|f| {
                _ = (0..1000).fold(Type::I32, |ty, _| f.module().array_type(ty, 1))
            }),
            ("has other fields", &|f| {
                _ = [Type::I32, Type::F32].map(|field| f.module().struct_type("S", &[field]))
            }),
        ],
    );
}

#[test]
fn operations_are_checked() {
    assert_refused(
        &compute(0),
        &[
            ("arguments must be 3, not 2", &|f| _ = f.op(Op::FMad, (1.0, 2.0))),
            ("no overload for f64", &|f| _ = f.op(Op::Sin, [Value::zero(Type::F64)])),
            ("a compute shader has no Discard", &|f| _ = f.op(Op::Discard, [true])),
            ("WaveMatch of i32 needs shader model 6.5", &|f| _ = f.op(Op::WaveMatch, [1])),
            ("needs shader model 6.6", &|f| {
                _ = f.heap_handle(&Resource::constant_buffer(4), 0, false)
            }),
            ("does not start with", &|f| {
                _ = f.op_by_opcode(13, "sin", Effects::Pure, Type::F32, [1.0])
            }),
            ("argument `barrierMode`: it must be a constant", &|f| {
                let id = f.op(Op::ThreadId, [0]);
                f.op(Op::Barrier, [id]);
            }),
            ("call `op_as` with one of f16, f32", &|f| {
                let buffer = raw(f);
                f.op(Op::BufferLoad, (buffer, 0, Value::UNDEFINED));
            }),
            ("expected a structured buffer, found a RawBuffer", &|f| {
                let buffer = raw(f);
                assert_eq!(f.load_structured(buffer, Type::I32, 0, 0, 2).len(), 2);
            }),
            ("one to four values, not 0", &|f| {
                let buffer = raw(f);
                f.store_raw(buffer, 0, ());
            }),
            ("f64 in a buffer needs shader model 6.3", &|f| {
                let buffer = raw(f);
                f.load_raw(buffer, Type::F64, 0, 1);
            }),
            ("a constant below 2", &|f| {
                let pair =
                    f.module().resource(Resource::constant_buffer(4).at(Binding::array(0, 0, 2)));
                f.handle_at(pair, 2, false);
            }),
        ],
    );
    let entry =
        Entry::pixel("main").with_output(SignatureElement::new("SV_Target", ComponentType::F32, 2));
    assert_refused(
        &ModuleInfo::new(model(0), entry),
        &[
            ("there is no input 0", &|f| _ = f.load_input(0, 0, 0)),
            ("output SV_Target0 is 1 by 2, and has no row 0, column 2", &|f| {
                f.store_output(0, 0, 2, 1.0)
            }),
            ("argument `value`: expected f32, found i1", &|f| f.store_output(0, 0, 0, true)),
        ],
    );
}

/// Leaves the builder in the join of two arms, and gives a value of the first.
fn diamond(f: &mut FunctionBuilder) -> (Value, [dxpack::builder::Block; 3]) {
    let blocks @ [left, right, join] = ["left", "right", "join"].map(|name| f.block(name));
    f.branch(true, left, right);
    f.switch_to(right);
    f.jump(join);
    f.switch_to(left);
    let value = f.op(Op::ThreadId, [0]);
    f.jump(join);
    f.switch_to(join);
    (value, blocks)
}

#[test]
fn control_flow_is_checked() {
    assert_refused(
        &compute(0),
        &[
            ("function \"main\": block 2 \"open\": it has no terminator", &|f| {
                let (end, open) = (f.block("end"), f.block("open"));
                f.branch(true, end, open);
                f.switch_to(end);
            }),
            ("has its terminator already", &|f| f.ret(())),
            ("nothing may jump to the first block", &|f| f.jump(f.current_block())),
            ("case -1 is given twice", &|f| {
                let end = f.block("end");
                f.switch(0, &[(u32::MAX.into(), end), (-1, end)], end);
            }),
            ("block 3 \"join\": it uses a value of block 1 \"left\"", &|f| {
                let value = diamond(f).0;
                f.add(value, 1);
            }),
            ("block 3 \"join\": a phi has no value for block 2 \"right\"", &|f| {
                let ((value, [left, ..]), phi) = (diamond(f), f.phi(Type::I32));
                f.add_incoming(phi, left, value);
            }),
            ("a value for block 3 \"join\", which does not lead here", &|f| {
                let (blocks, phi) = (diamond(f).1, f.phi(Type::I32));
                blocks.into_iter().for_each(|block| f.add_incoming(phi, block, 1));
            }),
            ("two values for block 1", &|f| {
                let ((_, [left, ..]), phi) = (diamond(f), f.phi(Type::I32));
                (0..2).for_each(|value| f.add_incoming(phi, left, value));
            }),
            ("was not made by `phi`", &|f| {
                let (value, [left, ..]) = diamond(f);
                f.add_incoming(value, left, 1);
            }),
            ("must be reducible", &|f| {
                let [a, b, end] = ["a", "b", "end"].map(|name| f.block(name));
                f.branch(true, a, b);
                f.switch_to(a);
                f.jump(b);
                f.switch_to(b);
                f.branch(true, a, end);
                f.switch_to(end);
            }),
        ],
    );
}

#[test]
fn declarations_are_checked() {
    let declare =
        |f: &mut FunctionBuilder, name, linkage| f.module().declare(name, linkage, Type::VOID, &[]);
    assert_refused(
        &compute(0),
        &[
            ("function \"helper\" has no body", &|f| _ = declare(f, "helper", Linkage::Local)),
            ("only a library can import", &|f| _ = declare(f, "helper", Linkage::Import)),
            ("DXIL reserves", &|f| _ = declare(f, "dx.op.mine", Linkage::Local)),
            ("\"\" is not a name", &|f| _ = f.module().group_shared("", Type::I32)),
            ("\"main\" is taken", &|f| _ = f.module().group_shared("main", Type::I32)),
            ("no recursion", &|f| {
                let main = declare(f, "main", Linkage::Export);
                f.call(main, ());
            }),
            ("it has a body already", &|f| {
                let mut twin = f.module().define_entry("main");
                twin.ret(());
                twin.finish().unwrap();
            }),
        ],
    );
    let library = |entry| ModuleInfo::library(model(3)).with_entry(entry);
    assert_refused(
        &library(Entry::new("main", ShaderStage::Miss)),
        &[("a pointer to a struct", &|_| {})],
    );
    assert_refused(&library(Entry::vertex("other")), &[("\"other\" has no body", &|_| {})]);
}

#[test]
fn what_another_builder_made_is_refused() {
    let mut other = ModuleBuilder::new(compute(0));
    let (ty, resource) =
        (other.array_type(Type::I32, 1), other.resource(Resource::constant_buffer(4)));
    let (constant, global) = (other.aggregate(ty, [1]), other.group_shared("shared", ty));
    let function = other.declare("helper", Linkage::Local, Type::VOID, &[Type::I32]);
    let mut f = other.define(function);
    let (block, variable, parameter) = (f.block("far"), f.variable(Type::I32), f.parameter(0));
    let (value, handle) = (f.add(parameter, 1), raw(&mut f));
    assert_refused(
        &compute(0),
        &[
            ("type belongs to another module", &|f| _ = f.alloca(ty)),
            ("resource belongs to another module", &|f| _ = f.handle(resource)),
            ("constant belongs to another module", &|f| _ = f.module().global("copy", constant)),
            ("global belongs to another module", &|f| _ = f.load(global)),
            ("function belongs to another module", &|f| _ = f.call(function, [1])),
            ("function belongs to another module", &|f| drop(f.module().define(function))),
            ("block belongs to another function", &|f| f.jump(block)),
            ("block belongs to another function", &|f| f.switch_to(block)),
            ("variable belongs to another function", &|f| _ = f.get(variable)),
            ("value belongs to another function", &|f| _ = f.add(parameter, 1)),
            ("value belongs to another function", &|f| _ = f.add(1, value)),
            ("value belongs to another function", &|f| f.store_raw(handle, 0, [1])),
            ("value belongs to another function", &|f| {
                let id = f.op(Op::ThreadId, [0]);
                f.module().define_entry("second").add(id, 1);
            }),
            ("its module was replaced", &|f| *f.module() = ModuleBuilder::new(compute(0))),
        ],
    );
}
