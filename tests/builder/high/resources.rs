//! Handles in variables, non-uniform indices, counters, and registers that the builder assigns.
//!
//! The registers are those that DXC gives to the same declarations.

use dxpack::ModuleInfo;
use dxpack::builder::high::{Body, Expr, Parameter, Subroutine};
use dxpack::builder::{Compare, Handle, ModuleBuilder, Op, ResourceId, Shader};
use dxpack::info::ScalarType::U32;
use dxpack::info::{Binding, DataType, Entry, Resource, ResourceFlags, ResourceKind};

use super::{keep, listing, shader};
use crate::builder::{Built, built, compute, model};

/// Before annotated handles, with them, and a library of each sort.
fn modules() -> [ModuleInfo; 4] {
    let library =
        |minor| ModuleInfo::library(model(minor)).with_entry(Entry::compute("main", [8, 8, 1]));
    [compute(0), compute(6), library(3), library(6)]
}

pub fn all() -> Vec<Built> {
    let each = |info: ModuleInfo| {
        [false, true]
            .map(|optimize| built("handle variables", shader(info.clone(), optimize, chosen)))
    };
    modules().into_iter().flat_map(each).collect()
}

fn raw(name: &str, binding: Binding) -> Resource {
    Resource::srv(ResourceKind::RawBuffer).named(name).at(binding)
}

fn array(f: &Body) -> ResourceId {
    f.resource(raw("array", Binding::array(1, 4, 8)))
}

fn thread(f: &Body) -> Expr {
    f.input("SV_GroupIndex")
}

fn is_first_thread(f: &Body) -> Expr {
    f.compare(Compare::Eq, thread(f), 0)
}

fn read(f: &Body, buffer: Handle) {
    keep(f, f.load(f.buffer_at(buffer, U32, 0)));
}

/// Chooses within one array: in a branch, around a loop, and by a select.
fn chosen(f: &Body) {
    let variable = f.handle_variable(&raw("", Binding::single(0, 0)));
    f.begin_if(is_first_thread(f));
    f.set_handle(variable, f.handle_at(array(f), 1, false));
    f.end_if();
    f.begin_loop();
    read(f, f.get_handle(variable));
    f.set_handle(variable, f.handle_at(array(f), 2, false));
    f.break_if(f.wave_is_first_lane());
    f.end_loop();
    read(f, f.select_handle(is_first_thread(f), f.get_handle(variable), f.handle(array(f))));
}

#[test]
fn choosing_between_two_resources_is_an_error_unless_the_condition_is_constant() {
    let choose = |info, optimize, condition: fn(&Body) -> Expr| {
        shader(info, optimize, |f| {
            let [first, second] =
                [("a", 0), ("b", 1)].map(|(name, at)| raw(name, Binding::single(0, at)));
            let variable = f.handle_variable(&first);
            f.set_handle(variable, f.bind(first));
            f.begin_if(condition(f));
            f.set_handle(variable, f.bind(second));
            f.end_if();
            read(f, f.get_handle(variable));
        })
    };
    for (info, optimize) in modules().into_iter().zip([false, true, true, false]) {
        let error = choose(info.clone(), optimize, is_first_thread).unwrap_err().to_string();
        assert!(error.contains("chooses between different resources"), "{error}");
        choose(info, optimize, |f| f.compare(Compare::Lt, f.add(1, 2), 4)).unwrap();
    }
}

#[test]
fn an_unset_handle_is_an_error_unless_its_use_has_a_condition() {
    let read_if = |is_guarded| {
        shader(compute(0), true, |f| {
            let buffer = raw("a", Binding::single(0, 0));
            let variable = f.handle_variable(&buffer);
            f.begin_if(is_first_thread(f));
            f.set_handle(variable, f.bind(buffer));
            f.end_if();
            if is_guarded {
                f.begin_if(is_first_thread(f));
            }
            read(f, f.get_handle(variable));
            if is_guarded {
                f.end_if();
            }
        })
    };
    read_if(true).unwrap();
    let error = read_if(false).unwrap_err().to_string();
    assert!(error.contains("not set on every path"), "{error}");
}

#[test]
fn a_heap_handle_in_a_variable_keeps_the_type_of_its_buffer() {
    let view = Resource::srv(ResourceKind::StructuredBuffer).with_type(DataType::Vector(U32, 2));
    let text = listing(shader(compute(6), true, |f| {
        let variable = f.handle_variable(&view);
        f.set_handle(variable, f.heap_handle(&view, 3, false));
        f.begin_if(is_first_thread(f));
        f.set_handle(variable, f.heap_handle(&view, 5, false));
        f.end_if();
        keep(f, f.load(f.element(f.buffer(f.get_handle(variable)), 1)));
    }));
    assert_eq!(text.matches("call %dx.types.Handle @dx.op.createHandleFromHeap").count(), 1);
}

fn non_uniform_handles(text: &str) -> usize {
    let is_marked = |line: &&str| {
        line.contains("!dx.nonuniform")
            || (line.contains("createHandle") && line.contains("i1 true)"))
    };
    text.lines().filter(is_marked).count()
}

#[test]
fn a_non_uniform_index_survives_arithmetic_variables_memory_and_calls() {
    for info in modules() {
        let mut module = ModuleBuilder::new(info);
        let parameters = [Parameter::In(U32.into())];
        let next = Subroutine::declare(&mut module, "next", &parameters, Some(U32.into()));
        let f = Body::subroutine(&mut module, &next);
        f.ret([f.add(f.parameter(0), 1)]);
        f.finish().unwrap();

        let f = Body::entry(&mut module, "main");
        let (index, memory) = (f.variable(U32), f.variable(DataType::array(U32, 4).unwrap()));
        f.begin_if(is_first_thread(&f));
        f.store(index, f.non_uniform(thread(&f)));
        f.end_if();
        f.store(f.element(memory, thread(&f)), f.mul(index, 2));
        read(&f, f.handle_at(array(&f), f.call(&next, [f.element(memory, 1)]), false));
        // The value that was marked is as uniform as before.
        read(&f, f.handle_at(array(&f), thread(&f), false));
        f.finish().unwrap();
        let text = listing(module.finish());
        assert_eq!(non_uniform_handles(&text), 1, "{text}");
    }
}

#[test]
fn updating_a_counter_gives_that_buffer_one() {
    for info in modules() {
        let shader = shader(info, true, |f| {
            let [counted, plain] = [("counted", 0), ("plain", 1)].map(|(name, register)| {
                let buffer = Resource::uav(ResourceKind::StructuredBuffer).with_type(U32);
                f.bind(buffer.named(name).at(Binding::single(0, register)))
            });
            let slot = f.op(Op::BufferUpdateCounter, (counted, 1));
            f.store(f.element(f.buffer(plain), slot), 1);
        });
        let resources = shader.unwrap().info().resources.clone();
        let counters = resources.iter().map(|it| it.flags.contains(ResourceFlags::COUNTER));
        assert_eq!(Vec::from_iter(counters), [true, false]);
    }
}

/// Declares SRVs, reads those whose names do not start with `unused`, and lists what is left.
fn assigned(
    info: ModuleInfo,
    reserve: bool,
    declared: &[(&str, Binding)],
) -> dxpack::Result<Vec<(String, u32, u32)>> {
    let mut module = ModuleBuilder::new(info);
    module.set_remove_unused_resources(true);
    module.set_reserve_unused_registers(reserve);
    let f = Body::entry(&mut module, "main");
    let ids =
        Vec::from_iter(declared.iter().map(|&(name, binding)| f.resource(raw(name, binding))));
    for (&id, (name, _)) in ids.iter().zip(declared).rev() {
        if !name.starts_with("unused") {
            read(&f, f.handle_at(id, thread(&f), false));
        }
    }
    f.finish()?;
    let shader: Shader = module.finish()?;
    let named = shader.info().resources.iter().filter(|resource| !resource.name.is_empty());
    Ok(named.map(|it| (it.name.clone(), it.binding.space, it.binding.register)).collect())
}

#[test]
fn registers_are_assigned_in_order_after_unused_resources_are_removed() {
    let free = |count| Binding::unassigned(None, count);
    let declared = [
        ("unused", Binding::single(0, 0)),
        ("unused twin", Binding::single(0, 2)),
        ("three", free(3)),
        ("unused too", free(1)),
        ("stated", Binding::single(0, 2)),
        ("one", free(1)),
        ("spaced", Binding::unassigned(Some(2), 1)),
        ("rest", free(u32::MAX)),
    ];
    let places = |info, reserve| {
        let found = assigned(info, reserve, &declared).unwrap();
        Vec::from_iter(found.into_iter().map(|(_, space, register)| (space, register)))
    };
    for minor in [0, 6] {
        assert_eq!(places(compute(minor), false), [(0, 3), (0, 2), (0, 0), (2, 0), (0, 6)]);
        assert_eq!(places(compute(minor), true), [(0, 3), (0, 2), (0, 1), (2, 0), (0, 6)]);
    }
    let ([.., mut library], none) = (modules(), u32::MAX);
    let left = [(none, none), (0, 2), (none, none), (2, none), (none, none)];
    assert_eq!(places(library.clone(), false), left);
    library.auto_binding_space = Some(7);
    assert_eq!(places(library, false), [(7, 0), (0, 2), (7, 3), (2, 0), (7, 4)]);
}

#[test]
fn nothing_fits_after_an_unbounded_array() {
    let declared = [("all", u32::MAX), ("one", 1)]
        .map(|(name, count)| (name, Binding::unassigned(None, count)));
    let error = assigned(compute(6), false, &declared).unwrap_err().to_string();
    assert!(error.contains("\"one\"") && error.contains("space 0 has no room"), "{error}");
}

#[test]
fn a_handle_names_the_registers_that_were_assigned() {
    let text = listing(shader(compute(6), true, |f| {
        read(f, f.bind(raw("first", Binding::unassigned(None, 1))));
        read(f, f.handle_at(f.resource(raw("array", Binding::unassigned(None, 4))), 2, false));
    }));
    assert!(text.contains("{ i32 1, i32 4, i32 0, i8 0 }, i32 3, i1 false)"), "{text}");
}

#[test]
fn a_constant_past_an_array_of_resources_is_an_error_only_where_it_can_run() {
    let past = |can_run| {
        shader(compute(0), false, |f| {
            f.begin_if(can_run);
            read(f, f.handle_at(array(f), Expr::int(U32, 8), false));
            f.end_if();
        })
    };
    assert_eq!([false, true].map(|can_run| past(can_run).is_ok()), [true, false]);
}
