//! Swizzles, components of texels and bit-fields, and what is known while code is written.

use dxpack::builder::high::{Body, Expr, Place};
use dxpack::builder::{Atomic, Compare};
use dxpack::info::MatrixOrder::ColumnMajor;
use dxpack::info::ScalarType::{Bool, I32, I64, U32};
use dxpack::info::{ComponentType, DataType, Resource, ResourceKind};

use super::memory::{Case, UNTOUCHED, one_thread, report, unknown};
use super::{input, keep, listing, output, shader};

const UINT4: DataType = DataType::Vector(U32, 4);

/// Starts a vector as 0, 1, 2, 3, and changes it through swizzles.
fn swizzle_through(f: &Body, vector: Place) {
    f.store(vector, f.buffer_at(input(f), UINT4, 0));
    let reversed = f.swizzled(vector, &[3, 2, 0]);
    f.store(f.swizzled(reversed, &[2, 0]), f.vector((10, 13)));
    f.store(f.element(reversed, unknown(f, 1)), 12);
    let repeated = f.swizzled(vector, &[3, 1, 1]);
    let parts = [vector, repeated, f.element(repeated, unknown(f, 2))];
    report(f, &parts.map(|part| f.load(part)));
}

const SWIZZLED: &[u32] = &[10, 1, 12, 13, 13, 1, 1, 1];

pub const CASES: &[Case] = &[
    Case {
        name: "swizzled variable",
        write: |f| swizzle_through(f, f.variable(UINT4)),
        expected: SWIZZLED,
    },
    Case {
        name: "swizzled shared memory",
        write: |f| swizzle_through(f, f.group_shared("shared", UINT4)),
        expected: SWIZZLED,
    },
    Case {
        name: "swizzled buffer",
        write: |f| swizzle_through(f, f.buffer_at(output(f), UINT4, 64)),
        expected: SWIZZLED,
    },
    Case {
        name: "swizzled matrix",
        write: |f| {
            let matrix = f.buffer_at(output(f), DataType::matrix(U32, 2, 3, ColumnMajor), 0);
            f.store(f.swizzled(matrix, &[1, 3]), f.vector((1, 10)));
            f.store(f.swizzled(f.element(matrix, unknown(f, 1)), &[2]), 12);
            f.atomic(Atomic::Add, f.swizzled(matrix, &[0]), 1);
        },
        expected: &[UNTOUCHED + 1, 10, 1, UNTOUCHED, UNTOUCHED, 12],
    },
    Case {
        name: "bit-fields",
        write: |f| {
            let word = f.variable_with(f.mul(unknown(f, 1), 0xF000_000Fu32));
            let (signed, flag) = (f.bit_field(word, 4, 3, I32), f.bit_field(word, 0, 1, Bool));
            f.store(signed, f.convert(unknown(f, 14), I32));
            f.store(flag, false);
            let top = f.bit_field(word, 28, 4, U32);
            report(f, &[f.load(word), f.load(signed), f.load(top), f.convert(flag, U32)]);
        },
        expected: &[0xF000_006E, (-2i32).cast_unsigned(), 15, 0],
    },
    Case {
        name: "table",
        write: |f| {
            let rows = DataType::array(DataType::Vector(U32, 2), 3).unwrap();
            let table = f.indexable(f.construct(rows, [5, 6, 7, 8, 9, 10]));
            let picked = f.element(f.element(table, unknown(f, 2)), unknown(f, 1));
            report(f, &[f.load(picked), f.load(f.element(table, 1))]);
        },
        expected: &[10, 7, 8],
    },
];

#[test]
fn a_component_of_a_texel_is_written_with_the_others() {
    let write = |positions: &'static [u32]| {
        listing(shader(one_thread(0), true, |f| {
            let view = Resource::uav(ResourceKind::Texture1D).with_element(ComponentType::U32, 4);
            f.store(f.swizzled(f.texel(f.bind(view), 0), positions), 7);
        }))
    };
    let text = write(&[1]);
    let store = text.lines().find(|line| line.contains("call void @dx.op.textureStore")).unwrap();
    assert_eq!((store.matches("i32 %").count(), store.matches("i32 7,").count()), (3, 1), "{text}");
    assert!(!write(&[3, 2, 1, 0]).contains("textureLoad"));
}

#[test]
fn a_load_ends_at_the_last_component_that_is_used() {
    let text = listing(shader(one_thread(6), true, |f| {
        keep(f, f.swizzle(f.load(f.buffer_at(input(f), UINT4, 0)), "y"));
    }));
    assert!(text.contains("i32 undef, i8 3, i32 4)"), "{text}");
}

#[test]
fn a_table_exists_once_however_often_it_is_indexed() {
    let text = listing(shader(one_thread(0), false, |f| {
        for position in 0..3 {
            let table = f.construct(DataType::array(U32, 6).unwrap(), [2, 3, 5, 7, 11, 13]);
            keep(f, f.index(table, unknown(f, position)));
        }
    }));
    assert_eq!(text.matches("constant [6 x i32]").count(), 1, "{text}");
}

#[test]
fn a_constant_index_past_the_end_reads_zero_and_writes_nothing() {
    shader(one_thread(0), false, |f| {
        let vector = f.variable_with(f.vector((1, 2)));
        for past in [2, -1].map(|index| Expr::int(I32, index)) {
            f.store(f.element(vector, past), 9);
            assert_eq!(f.integer_value(f.load(f.element(vector, past))), Some(0));
            assert_eq!(f.integer_value(f.index(f.load(vector), past)), Some(0));
        }
        assert_eq!([0, 1].map(|at| f.integer_value(f.element(vector, at))), [Some(1), Some(2)]);
    })
    .unwrap();
}

#[test]
fn a_wide_bit_field_extends_its_sign() {
    shader(one_thread(0), false, |f| {
        let field = f.bit_field(f.variable(I64), 30, 34, I64);
        f.store(field, Expr::int(I64, 1 << 33));
        assert_eq!(f.integer_value(f.load(field)), Some(-(1 << 33)));
    })
    .unwrap();
}

#[test]
fn a_variable_is_known_where_every_path_gives_it_one_constant() {
    shader(one_thread(0), false, |f| {
        let (kept, changed) = (f.variable_with(f.mul(2, 3)), f.variable_with(1));
        let known = || [kept, changed].map(|variable| f.integer_value(variable));
        f.begin_if(f.compare(Compare::Eq, unknown(f, 0), 0));
        f.store(changed, 2);
        assert_eq!(known(), [Some(6), Some(2)]);
        f.end_if();
        assert_eq!(known(), [Some(6), None]);

        f.begin_if(f.compare(Compare::Gt, kept, 5));
        f.store(changed, 3);
        f.begin_else();
        assert!(!f.is_reachable());
        f.end_if();
        assert_eq!(known(), [Some(6), Some(3)]);

        f.begin_loop();
        assert_eq!(known(), [None, None]);
        f.break_if(f.wave_is_first_lane());
        f.store(changed, 4);
        f.end_loop();
        assert_eq!(known(), [Some(6), None]);
        f.ret(());
        assert!(!f.is_reachable());
    })
    .unwrap();
}

#[test]
fn only_a_break_with_code_before_it_needs_to_stay_in_a_loop_with_waves() {
    let has_marker = |has_code| {
        let text = listing(shader(one_thread(0), true, |f| {
            f.begin_loop();
            f.begin_if(f.wave_is_first_lane());
            if has_code {
                keep(f, f.wave_lane_index());
            }
            f.break_();
            f.end_if();
            f.end_loop();
        }));
        text.contains("dx.break.cond")
    };
    assert_eq!([false, true].map(has_marker), [false, true]);
}

#[test]
fn a_return_from_a_case_stays_in_a_loop_with_waves() {
    let text = listing(shader(one_thread(0), true, |f| {
        f.begin_loop();
        f.begin_switch(f.wave_lane_index());
        f.begin_case(&[0]);
        keep(f, f.wave_is_first_lane());
        f.ret(());
        f.end_switch();
        f.end_loop();
    }));
    assert!(text.contains("dx.break.cond"), "{text}");
}

#[test]
fn the_breaks_of_nested_loops_with_waves_each_stay_in_their_loop() {
    let text = listing(shader(one_thread(0), true, |f| {
        for _ in 0..2 {
            f.begin_loop();
            f.begin_if(f.wave_is_first_lane());
        }
        keep(f, f.wave_lane_index());
        for _ in 0..2 {
            f.break_();
            f.end_if();
            f.end_loop();
        }
    }));
    let marker = text.lines().find_map(|line| line.split_once(" = icmp eq")).unwrap().0.trim();
    assert_eq!(text.matches(&format!("br i1 {marker},")).count(), 2, "{text}");
}
