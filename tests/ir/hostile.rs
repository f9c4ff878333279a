//! Small inputs that would cost a careless reader or writer much time, memory or stack.

use crate::ir::craft::{CONSTANTS, Craft, FUNCTION, ID_BITS, METADATA};
use crate::ir::modules::rewritten;

/// Deeper than any stack that a test thread has.
const DEEP: u64 = 50_000;

/// Nothing is lost, which would shrink it, and nothing is repeated.
#[track_caller]
fn keeps_its_size(craft: &mut Craft) {
    let bitcode = craft.finish();
    let size = rewritten(&bitcode).len();
    assert!((bitcode.len() / 2..bitcode.len() * 2 + 200).contains(&size), "{size}");
}

#[test]
fn an_array_of_zero_width_elements() {
    let mut craft = Craft::new();
    craft.abbreviation(3, 2).array_field().fixed_field(0);
    craft.fixed(4, ID_BITS).variable(100, 6).fixed(0, 32).assert_refused("zero-width");
}

#[test]
fn records_of_many_literals() {
    let mut craft = Craft::new();
    (0..255).fold(craft.abbreviation(256, 99), |craft, _| craft.literal(0));
    (0..1000).fold(&mut craft, |craft, _| craft.fixed(4, ID_BITS)).assert_refused("more operands");
}

#[test]
fn huge_counts() {
    for count in [1 << 20, 1 << 40, u64::MAX] {
        Craft::new().header(2, count).assert_refused("past the end");
        Craft::new().abbreviation(count, 2).assert_refused("more than 256 fields");
        Craft::with_body(count).assert_refused("more blocks");
        let mut craft = Craft::new();
        craft.abbreviation(3, 2).array_field().fixed_field(8);
        craft.fixed(4, ID_BITS).variable(count, 6).assert_refused("past the end");
        // The declared number of types is only a hint.
        rewritten(&Craft::with_types(|craft| _ = craft.record(1, &[count])).finish());
    }
}

#[test]
fn a_number_without_end() {
    let mut craft = Craft::new();
    craft.header(2, 3).fixed(u64::MAX, 64).fixed(u64::MAX, 64).assert_refused("more than 64 bits");
}

#[test]
fn deeply_nested_blocks_are_passed_over() {
    let mut craft = Craft::new();
    (0..DEEP).fold(&mut craft, |craft, _| craft.enter(99));
    assert_eq!(rewritten(&craft.finish()), rewritten(&Craft::new().finish()));
}

#[test]
fn a_long_cycle_of_metadata() {
    let mut craft = Craft::new();
    craft.enter(METADATA);
    (0..DEEP).fold(&mut craft, |craft, node| craft.record(3, &[(node + 1) % DEEP + 1]));
    keeps_its_size(craft.name_node(0));
}

#[test]
fn metadata_that_doubles_at_each_level() {
    let mut craft = Craft::new();
    craft.enter(METADATA);
    (0..DEEP).fold(&mut craft, |craft, node| craft.record(3, &[node, node]));
    keeps_its_size(craft.name_node(DEEP - 1));
}

#[test]
fn types_that_double_at_each_level() {
    let mut craft = Craft::with_types(|craft| {
        (3..DEEP).fold(craft, |craft, ty| craft.record(18, &[0, ty, ty]));
    });
    keeps_its_size(craft.record(7, &[DEEP, 2, 0, 0, 0, 0]));
}

#[test]
fn a_constant_that_doubles_at_each_level_and_is_shared_by_many_functions() {
    const FUNCTIONS: u64 = 500;
    let mut craft = Craft::new();
    (0..FUNCTIONS).fold(&mut craft, |craft, _| craft.define_function(2));
    craft.enter(CONSTANTS).record(1, &[1]).record(4, &[2]);
    (FUNCTIONS..DEEP).fold(&mut craft, |craft, value| craft.record(10, &[0, value, value])).leave();
    for _ in 0..FUNCTIONS {
        craft.enter(FUNCTION).record(1, &[1]).record(2, &[1, 1, 0]).record(10, &[]).leave();
    }
    keeps_its_size(&mut craft);
}

#[test]
fn a_constant_that_contains_itself() {
    let mut craft = Craft::new();
    craft.enter(CONSTANTS).record(1, &[1]);
    (1..=DEEP).fold(&mut craft, |craft, next| craft.record(10, &[0, next % DEEP, next % DEEP]));
    craft.assert_refused("contains itself");
}

#[test]
fn a_type_that_contains_itself_without_a_name() {
    Craft::with_types(|craft| _ = craft.record(11, &[2, 4])).assert_refused("named struct 4");
}

#[test]
fn many_bodies_that_share_a_long_list_of_parameters() {
    let mut craft = Craft::with_types(|craft| {
        craft.record(21, &[&[0, 0][..], &[1; 100_000]].concat());
    });
    (0..1000).fold(&mut craft, |craft, _| craft.define_function(4));
    (0..1000).fold(&mut craft, |it, _| it.enter(FUNCTION).record(1, &[1]).record(10, &[]).leave());
    craft.assert_refused("bytes of memory");
}
