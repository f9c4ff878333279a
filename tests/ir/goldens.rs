//! DXC's modules as the reference.

use dxpack::ir::Module;

use crate::corpus;

#[test]
fn every_module_is_read() {
    let modules = corpus::modules();
    assert!(modules.len() > 180);
    for (name, bitcode) in modules {
        Module::parse(&bitcode).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn what_is_written_is_read_and_written_again_unchanged() {
    for (name, bitcode) in corpus::modules() {
        let written = corpus::rewritten(&bitcode);
        assert!(corpus::rewritten(&written) == written, "{name}");
    }
}
