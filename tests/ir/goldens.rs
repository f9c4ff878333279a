//! Modules as compilers write them.

use crate::ir::craft::{ATTACHMENTS, Craft, FUNCTION, METADATA};
use crate::ir::modules::{self, rewritten};

#[test]
fn what_is_written_is_read_and_written_again_unchanged() {
    let modules = modules::all();
    assert!(modules.len() > 180);
    for (name, bitcode) in modules {
        let written = rewritten(&bitcode);
        assert!(rewritten(&written) == written, "{name}");
    }
}

#[test]
fn padding_after_the_module_is_ignored() {
    let bitcode = crate::common::read("frontend/compute.bc");
    assert!(rewritten(&[&bitcode[..], &[0xAB; 7]].concat()) == rewritten(&bitcode));
}

/// LLVM reads the old record as the new one and an `extractvalue`, and numbers only the second.
#[test]
fn the_short_compare_exchange_that_mesa_writes() {
    let module = |exchange: &[(u64, &[u64])], position_of_return| {
        let mut craft = Craft::with_types(|craft| _ = craft.record(21, &[0, 1, 3, 1]));
        craft
            .define_function(4)
            .enter(METADATA)
            .record(3, &[])
            .record(6, &[0, b'k'.into()])
            .leave();
        craft.enter(FUNCTION).record(1, &[1]);
        exchange.iter().fold(&mut craft, |craft, (code, operands)| craft.record(*code, operands));
        craft.record(10, &[1]).enter(ATTACHMENTS).record(11, &[position_of_return, 0, 0]);
        rewritten(&craft.finish())
    };
    let old = module(&[(37, &[2, 1, 1, 0, 5, 1])], 1);
    assert!(old == module(&[(46, &[2, 1, 1, 0, 5, 1, 3, 0]), (26, &[1, 0])], 2));
}
