//! Compares modules through a disassembler.

use crate::common::tool::filter_to_text;

/// Checks that a disassembler sees no change when a module is read and written.
pub fn assert_same_disassembly(disassembler: &str, name: &str, bitcode: &[u8]) {
    let [before, after] = [bitcode, &crate::ir::modules::rewritten(bitcode)].map(|bitcode| {
        let text = filter_to_text(disassembler, bitcode);
        // This comment follows the order of use lists, which is not kept.
        text.lines()
            .map(|line| line.split("; preds").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    });
    assert!(before.iter().any(|line| line.starts_with("target triple")), "{name}");
    before.iter().zip(&after).for_each(|(before, after)| assert_eq!(before, after, "{name}"));
    assert_eq!(before.len(), after.len(), "{name}");
}
