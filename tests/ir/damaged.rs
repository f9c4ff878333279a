//! Files that are cut short, corrupted or not bitcode at all.

use dxpack::ErrorKind;
use dxpack::ir::Module;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use crate::ir::craft::{ATTACHMENTS, Craft, METADATA};
use crate::ir::modules;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(crate::common::seeded(cases))
}

/// Whatever is read and written must be read again.
fn exercise(bitcode: &[u8]) -> Result<(), TestCaseError> {
    if let Ok(written) = Module::parse(bitcode).and_then(|module| module.to_bitcode()) {
        Module::parse(&written)?;
    }
    Ok(())
}

#[test]
fn arbitrary_bytes_never_panic() {
    let bytes = prop::collection::vec(any::<u8>(), 0..200);
    let outcome = runner(1000).run(&(bytes, 0..24_u64), |(bytes, block)| {
        exercise(&[b"BC\xC0\xDE", &bytes[..]].concat())?;
        let mut craft = Craft::new();
        craft.define_function(2).enter(block);
        exercise(
            &bytes.iter().fold(&mut craft, |craft, &byte| craft.fixed(byte.into(), 8)).finish(),
        )
    });
    outcome.unwrap();
}

#[test]
fn flipped_bits_never_panic() {
    let mut modules = modules::all();
    modules.retain(|(_, bitcode)| bitcode.len() < 6000);
    modules.push((String::new(), crate::common::read("frontend/library.llvm22.bc")));
    let flips = prop::collection::vec(any::<Index>(), 1..4);
    let outcome = runner(2000).run(&(any::<Index>(), flips), |(module, flips)| {
        let mut bitcode = module.get(&modules).1.clone();
        for bit in flips {
            let bit = bit.index(bitcode.len() * 8);
            bitcode[bit / 8] ^= 1 << (bit % 8);
        }
        exercise(&bitcode)
    });
    outcome.unwrap();
}

#[test]
fn every_truncation_is_called_one() {
    let bitcode = crate::common::read("frontend/library.bc");
    for length in 1..bitcode.len() {
        let error = Module::parse(&bitcode[..length]).unwrap_err();
        assert!(error.message().contains("truncated"), "{length}: {error}");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    for (file, kind) in [
        ("pixel.ll", "textual LLVM IR"),
        ("pixel.dxil", "shader container"),
        ("pixel.llvm22.bc", "recent LLVM"),
    ] {
        let error = Module::parse(&crate::common::read(&format!("frontend/{file}"))).unwrap_err();
        assert!(
            error.kind() == ErrorKind::WrongFormat && error.message().contains(kind),
            "{error}"
        );
    }
}

#[test]
fn a_wrapper_is_looked_through() {
    let refusal = |file, offset: u32| {
        let bitcode = crate::common::read(&format!("frontend/{file}"));
        let header = [0x0B17_C0DE, 0, offset, bitcode.len().try_into().unwrap(), 0];
        let wrapped = [header.map(u32::to_le_bytes).concat(), bitcode].concat();
        Module::parse(&wrapped).unwrap_err().to_string()
    };
    assert!(refusal("pixel.llvm22.bc", 20).contains("recent LLVM"));
    assert!(refusal("pixel.bc", 20).contains("wrapper"));
    assert!(refusal("pixel.bc", 0).contains("holds no module"));
    assert!(refusal("pixel.bc", u32::MAX).contains("past the end"));
}

#[test]
fn dangling_references() {
    Craft::new().define_function(9).assert_refused("type 9");
    Craft::new().record(7, &[1, 2, 8, 0, 0, 0]).assert_refused("value 7");
    Craft::new().record(8, &[2, 0, 1, 0, 3, 0, 0, 0]).assert_refused("attribute list 3");
    Craft::new().enter(METADATA).record(3, &[6]).assert_refused("metadata node 5");
    Craft::new().enter(METADATA).name_node(u64::MAX).assert_refused("metadata node");
    Craft::with_body(1).record(11, &[1]).assert_refused("basic block 1");
    Craft::with_body(1)
        .record(2, &[1, u32::MAX.into(), 0])
        .record(10, &[])
        .assert_refused("value 3");
    Craft::with_body(1)
        .record(10, &[])
        .enter(ATTACHMENTS)
        .record(11, &[1])
        .assert_refused("instruction 1");
}

#[test]
fn malformed_bodies() {
    Craft::new().define_function(2).assert_refused("body is missing");
    Craft::with_body(2).record(10, &[]).assert_refused("before its last block");
    Craft::with_body(1).record(10, &[]).record(10, &[]).assert_refused("outside every block");
    Craft::with_body(1).record(2, &[1, 2, 0]).assert_refused("does not have the type");
    Craft::with_body(1).record(2, &[1]).assert_refused("too few operands");
    Craft::with_body(1)
        .record(2, &[1, 1, 77])
        .assert_refused("77 is not a possible binary operation");
    Craft::with_body(1).record(20, &[1, 1, 0, 0]).assert_refused("must be a pointer");
    Craft::with_body(1).record(26, &[1, 0]).assert_refused("no member");
    Craft::with_body(1).record(5, &[]).assert_refused("DXIL does not use");
}
