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
