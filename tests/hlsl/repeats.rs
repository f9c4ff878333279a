//! Which counts, where a declaration says one thing twice. The expected results are DXC's.

use super::listing;
use crate::common::assert_says;

#[test]
fn the_last_of_two_attributes_counts() {
    let source = "[numthreads(2, 1, 1)] [numthreads(4, 1, 1)] void main() {}";
    assert_says(listing("-T cs_6_0", source), "!{i32 4, i32 1, i32 1}");
}

#[test]
fn an_attribute_after_the_definition_does_not_count() {
    let source = "[numthreads(2, 1, 1)] void main() {} [numthreads(4, 1, 1)] void main();";
    assert_says(listing("-T cs_6_0", source), "!{i32 2, i32 1, i32 1}");
}

#[test]
fn a_field_has_its_last_semantic_and_a_parameter_or_a_result_its_first() {
    let source = "struct Input { float field : EARLY : FIELD; };
        float main(Input input, float parameter : PARAMETER : LATE) : RESULT : LATE {
            return input.field + parameter;
        }";
    let listing = listing("-T vs_6_0", source);
    for semantic in ["!\"FIELD\"", "!\"PARAMETER\"", "!\"RESULT\""] {
        assert_says(&listing, semantic);
    }
}
