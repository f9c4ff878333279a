use super::*;
use crate::ErrorKind;
use crate::ir::text::{Parsed, parse};
use crate::ir::{FunctionId, Type};

#[test]
fn single_items_are_printed_and_located() {
    let text = "define void @f(i32) {
                  switch i32 %0, label %2 [
                    i32 1, label %2
                  ]
                  ret void
                }
                !a = !{!7}
                !7 = !{i8 1}";
    let Parsed { module, source_map } = parse(text).unwrap();
    let switch = module.body(FunctionId::new(0)).next().unwrap();
    let exit = module.blocks_of(FunctionId::new(0)).last().unwrap();
    let node = module.named_metadata("a").unwrap()[0].unwrap();

    let mut printer = Printer::new(&module);
    assert_eq!(printer.instruction(switch), "switch i32 %0, label %2 [ i32 1, label %2 ]");
    assert_eq!(printer.block(exit), "%2");
    assert_eq!(printer.metadata(node), "!0 = !{i8 1}");
    let lines = [source_map.instruction(switch), source_map.block(exit), source_map.metadata(node)];
    assert_eq!(lines, [2, 5, 8].map(Some));
}

/// A module with a variable whose type holds two of another, so many levels deep.
fn doubling_type(levels: usize) -> (Module, TypeId) {
    let mut module = Module::empty();
    let mut ty = module.intern_type(Type::Float);
    for _ in 0..levels {
        let fields = module.add_list([ty, ty]);
        ty = module.intern_type(Type::Struct { name: None, packed: false, fields });
    }
    module.add_global("g", ty, 0);
    (module, ty)
}

#[test]
fn a_type_that_doubles_at_each_level_is_cut_short_or_refused() {
    let (module, ty) = doubling_type(100);
    let name = type_name(&module, ty);
    assert!(name.ends_with('…') && name.len() < EXCERPT_BYTES + 10);
    let printer = Printer { room: Limit::new("bytes", 1 << 16), ..Printer::new(&module) };
    assert_eq!(printer.module().unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_type_too_deep_for_the_stack_is_refused() {
    let error = doubling_type(20_000).0.to_text().unwrap_err();
    assert!(error.message().contains("levels"), "{error}");
}
