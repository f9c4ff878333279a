//! Places of every kind, in shaders whose results are known.

use dxpack::ModuleInfo;
use dxpack::builder::high::{Body, Expr, Place};
use dxpack::builder::{Atomic, Barrier, Compare};
use dxpack::info::MatrixOrder::{ColumnMajor, RowMajor};
use dxpack::info::ScalarType::{Bool, F16, F32, F64, I32, U16, U32, U64};
use dxpack::info::{
    Binding, DataType, Entry, Member, Packing, Resource, ResourceKind, ShaderFlags,
};

use super::{both, input, keep, output, shader};
use crate::builder::{Built, model};

/// A shader of one thread. In `t0`, `t1` and `b0` each word holds its own index.
pub struct Case {
    pub name: &'static str,
    pub write: fn(&Body),
    /// How `u0` starts afterwards. Its words were all [`UNTOUCHED`].
    pub expected: &'static [u32],
}

pub const UNTOUCHED: u32 = 999;

pub fn one_thread(minor: u32) -> ModuleInfo {
    ModuleInfo::new(model(minor), Entry::compute("main", [1; 3]))
}

pub fn cases() -> impl Iterator<Item = &'static Case> {
    CASES.iter().chain(super::parts::CASES)
}

pub fn all() -> Vec<Built> {
    let mut all = Vec::new();
    for minor in [0, 2, 6, 9] {
        all.extend(cases().flat_map(|case| both(case.name, &one_thread(minor), case.write)));
    }
    for minor in [2, 6, 9] {
        all.extend(both(
            "narrow and wide",
            &one_thread(minor).with_flags(ShaderFlags::NATIVE_LOW_PRECISION),
            narrow_and_wide,
        ));
    }
    all.extend(both("wide atomics", &one_thread(6), |f| {
        for place in [f.buffer_at(output(f), U64, 8), f.group_shared("wide", U64)] {
            keep(f, f.compare_exchange(place, f.atomic(Atomic::Max, place, 5), 6));
        }
        keep(f, f.atomic(Atomic::Exchange, f.group_shared("number", F32), 1.5));
    }));
    all
}

/// A number that no pass knows.
pub fn unknown(f: &Body, number: u32) -> Expr {
    f.load(f.buffer_at(input(f), U32, 4 * number))
}

/// Stores the scalars of the values in a row.
pub fn report(f: &Body, values: &[Expr]) {
    let count = values.iter().map(|&value| f.type_of(value).scalar_count()).sum();
    let ty = DataType::array(U32, count).unwrap();
    f.store(f.buffer_at(output(f), &ty, 0), f.construct(&ty, values));
}

/// `struct { uint a; uint2 b[2]; column_major uint2x3 m; uint c; }`
fn record() -> DataType {
    let pairs = DataType::array(DataType::Vector(U32, 2), 2).unwrap();
    let members = [
        ("a", U32.into()),
        ("b", pairs),
        ("m", DataType::matrix(U32, 2, 3, ColumnMajor)),
        ("c", U32.into()),
    ];
    DataType::structure("Record", members).unwrap()
}

/// All of a record, and then parts that are picked at run time.
fn report_record(f: &Body, record: Place) {
    let (one, two) = (unknown(f, 1), unknown(f, 2));
    let row = f.element(f.field(record, "m"), one);
    let parts = [record, f.element(f.field(record, "b"), one), row, f.element(row, two)];
    report(f, &parts.map(|part| f.load(part)));
}

/// Copies the second and third records of `t0` into a place, changes one, and reports it.
fn through(f: &Body, records: Place) {
    f.store(records, f.buffer_at(input(f), f.type_of(records), 48));
    let record = f.element(records, unknown(f, 1));
    f.store(f.element(f.element(f.field(record, "m"), unknown(f, 1)), unknown(f, 0)), 77);
    report_record(f, record);
}

const THROUGH: &[u32] = &[24, 25, 26, 27, 28, 29, 31, 33, 77, 32, 34, 35, 27, 28, 77, 32, 34, 34];

const CASES: &[Case] = &[
    Case {
        name: "constant buffer",
        write: |f| {
            report_record(f, f.buffer(f.bind(Resource::constant_buffer_of(&record()).unwrap())))
        },
        expected: &[0, 4, 5, 8, 9, 12, 16, 20, 13, 17, 21, 22, 8, 9, 13, 17, 21, 21],
    },
    Case {
        name: "constant buffer with given offsets",
        write: |f| {
            report_record(f, f.buffer(f.bind(Resource::constant_buffer(0).with_type(record()))))
        },
        expected: &[0, 1, 2, 3, 4, 5, 7, 9, 6, 8, 10, 11, 3, 4, 6, 8, 10, 10],
    },
    Case {
        name: "structured buffer",
        write: |f| {
            let records = Resource::srv(ResourceKind::StructuredBuffer).with_type(record());
            report_record(
                f,
                f.element(f.buffer(f.bind(records.at(Binding::single(0, 1)))), unknown(f, 1)),
            );
        },
        expected: &[12, 13, 14, 15, 16, 17, 19, 21, 18, 20, 22, 23, 15, 16, 18, 20, 22, 22],
    },
    Case {
        name: "variable",
        write: |f| through(f, f.variable(DataType::array(record(), 2).unwrap())),
        expected: THROUGH,
    },
    Case {
        name: "group-shared memory",
        write: |f| through(f, f.group_shared("records", DataType::array(record(), 2).unwrap())),
        expected: THROUGH,
    },
    Case {
        name: "array that is copied in a loop",
        write: |f| through(f, f.variable(DataType::array(record(), 8).unwrap())),
        expected: THROUGH,
    },
    Case {
        name: "payload",
        write: |f| {
            through(f, f.group_shared_payload("records", DataType::array(record(), 2).unwrap()))
        },
        expected: THROUGH,
    },
    Case {
        name: "matrix without memory",
        write: |f| {
            let matrix =
                f.variable_with(f.buffer_at(input(f), DataType::matrix(U32, 3, 2, RowMajor), 40));
            f.store(f.element(f.element(matrix, unknown(f, 2)), unknown(f, 0)), 5);
            f.store(
                f.element(matrix, unknown(f, 0)),
                f.swizzle(f.element(matrix, unknown(f, 1)), "yx"),
            );
            report(f, &[f.load(matrix)]);
        },
        expected: &[13, 12, 12, 13, 5, 15],
    },
    Case {
        name: "indexed values",
        write: |f| {
            let rows = DataType::array(DataType::Vector(U32, 2), 5).unwrap();
            let table = f.construct(&rows, [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
            let (loaded, three) = (f.load(f.buffer_at(input(f), &rows, 0)), unknown(f, 3));
            let truths =
                f.construct(DataType::array(Bool, 5).unwrap(), [false, false, false, true, false]);
            let truth = f.convert(f.index(truths, three), U32);
            report(
                f,
                &[
                    f.index(table, three),
                    f.index(loaded, three),
                    f.index(f.vector((three, 1, 2, 8)), three),
                    truth,
                ],
            );
        },
        expected: &[3, 2, 6, 7, 8, 1],
    },
    Case {
        name: "padding, and an array without a length",
        write: |f| {
            let rest = DataType::array_with_stride(DataType::Vector(U32, 3), 0, 16).unwrap();
            let members = [Member::new("rest", rest, 8), Member::new("count", U32, 0)];
            let ty = DataType::structure_with_offsets("Contents", members, 8).unwrap();
            let contents = f.buffer(f.bind(Resource::uav(ResourceKind::RawBuffer).with_type(ty)));
            f.store(f.field(contents, "count"), f.array_length(f.field(contents, "rest")));
            (0..2).for_each(|position| {
                f.store(f.element(f.field(contents, "rest"), unknown(f, position)), position)
            });
        },
        expected: &[63, UNTOUCHED, 0, 0, 0, UNTOUCHED, 1, 1, 1, UNTOUCHED],
    },
    Case {
        name: "zeros and atomics",
        write: |f| {
            let ty = DataType::array(I32, 100).unwrap();
            let shared = f.group_shared("shared", &ty);
            f.store(shared, f.zero(&ty));
            f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
            let (last, word) = (f.element(shared, unknown(f, 99)), f.buffer_at(output(f), U32, 20));
            let olds =
                [f.atomic(Atomic::Min, last, -2), f.compare_exchange(last, -2, 4), f.load(last)];
            report(
                f,
                &[
                    olds[0],
                    f.neg(olds[1]),
                    olds[2],
                    f.atomic(Atomic::Min, word, u32::MAX),
                    f.atomic(Atomic::Add, word, 1),
                ],
            );
        },
        expected: &[0, 2, 4, UNTOUCHED, UNTOUCHED, UNTOUCHED + 1],
    },
    Case {
        name: "control flow",
        write: |f| {
            let (total, round) = (f.variable_with(0u32), f.variable_with(0u32));
            f.begin_loop();
            f.begin_switch(round);
            f.begin_case(&[0, 1]);
            f.store(total, f.add(total, 1));
            f.fall_through();
            f.begin_case(&[2]);
            f.store(total, f.add(total, 10));
            f.begin_case(&[3]);
            f.continue_();
            f.begin_default(&[]);
            f.begin_inline(Some(U32.into()));
            f.begin_if(f.compare(Compare::Eq, round, 4));
            f.ret([100]);
            f.begin_else();
            f.ret([1000]);
            f.end_if();
            f.store(total, f.add(f.end_inline(), total));
            f.break_();
            f.store(total, 0);
            f.end_switch();
            f.store(total, f.add(total, 10_000));
            f.begin_continuing();
            f.store(round, f.add(round, 1));
            f.break_if(f.compare(Compare::Ge, round, unknown(f, 6)));
            f.end_loop();
            f.begin_inline(Some(U32.into()));
            f.ret([round]);
            f.store(total, 0);
            let rounds = f.end_inline();
            report(f, &[f.load(total), rounds]);
        },
        expected: &[51_132, 6],
    },
];

fn narrow_and_wide(f: &Body) {
    let members = [
        ("a", DataType::Vector(F16, 3)),
        ("b", DataType::Vector(F64, 3)),
        ("c", DataType::array(U16, 5).unwrap()),
        ("d", U64.into()),
        ("e", DataType::Vector(Bool, 2)),
    ];
    let ty = DataType::structure("Mixed", members).unwrap();
    let rows = Resource::srv(ResourceKind::TextureBuffer)
        .with_type(ty.packed(Packing::ConstantBuffer).unwrap());
    let shared = f.group_shared("shared", &ty);
    for resource in [Resource::constant_buffer_of(&ty).unwrap(), rows.at(Binding::single(0, 1))] {
        let buffer = f.buffer(f.bind(resource));
        f.store(shared, buffer);
        keep(f, f.load(shared));
        keep(f, f.index(f.field(buffer, "b"), unknown(f, 1)));
    }
    keep(f, f.load(f.buffer_at(input(f), &ty, 0)));
}

#[test]
fn a_typed_buffer_is_reflected() {
    let shader = shader(one_thread(6), false, |f| {
        report_record(
            f,
            f.buffer(f.bind(Resource::constant_buffer_of(&record()).unwrap().named("Settings"))),
        );
    });
    let reflection =
        dxpack::reflect(&shader.unwrap().container().finish().unwrap()).unwrap().to_json().unwrap();
    assert!(reflection.contains("\"Settings\"") && reflection.contains("\"m\""), "{reflection}");
}
