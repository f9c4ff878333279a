//! An outline agrees with the whole module on all that it holds.

use proptest::prelude::*;
use proptest::sample::Index;

use super::describe::describe;
use super::dxc_modules;
use super::generate::generate;
use crate::ir::*;

/// The metadata, with the constants and types that it reaches.
fn declarations(bitcode: &[u8], depth: Depth) -> Vec<String> {
    let module = Module::read(bitcode, depth).unwrap();
    let is_read = module.instructions.len() > 0 || module.attribute_lists.len() > 0;
    assert!(depth == Depth::Full || !is_read);
    describe(&Module { globals: <_>::default(), functions: <_>::default(), ..module })
}

#[test]
fn an_outline_has_the_metadata_of_the_whole_module() {
    for (path, bitcode) in dxc_modules() {
        let [outline, full] =
            [Depth::Outline, Depth::Full].map(|depth| declarations(&bitcode, depth));
        assert!(outline == full, "{path:?}");
    }
}

#[test]
fn only_the_types_that_are_reached_are_decoded() {
    let text = "%listed = type { <3 x half> }
                %called = type { double }
                declare void @listed(%listed*)
                declare %called @called()
                !list = !{!{void (%listed*)* @listed}}";
    let bitcode = Module::from_text(text).unwrap().to_bitcode().unwrap();
    let outline = Module::read(&bitcode, Depth::Outline).unwrap();
    let has = |wanted| outline.types.iter().any(|(_, &ty)| ty == wanted);
    assert!(has(Type::Half) && !has(Type::Double));
    let listed = outline.functions[FunctionId::new(0)];
    assert_eq!(crate::ir::text::type_name(&outline, listed.pointer_type), "void (%listed*)*");
}

proptest! {
    #![proptest_config(crate::info::arbitrary::seeded(100))]

    #[test]
    fn so_has_that_of_a_generated_module(choices in prop::collection::vec(any::<u64>(), 0..2000)) {
        let bitcode = generate(&choices).to_bitcode().unwrap();
        prop_assert_eq!(declarations(&bitcode, Depth::Outline), declarations(&bitcode, Depth::Full));
    }

    /// It may miss damage to what it passes over, but never finds any that is not there.
    #[test]
    fn an_outline_takes_whatever_can_be_read_in_full(bits in any::<[Index; 30]>()) {
        let original = std::fs::read(super::data("../../samples/blur.bc")).unwrap();
        for bit in bits.map(|bit| bit.index(original.len() * 8)) {
            let mut bitcode = original.clone();
            bitcode[bit / 8] ^= 1 << (bit % 8);
            let outline = Module::read(&bitcode, Depth::Outline);
            prop_assert!(outline.is_ok() || Module::parse(&bitcode).is_err(), "{bit}: {outline:?}");
        }
    }
}
