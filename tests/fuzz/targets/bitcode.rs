//! Bitcode: whatever is built or written can be read again.
#![no_main]

use dxpack::Container;
use dxpack::ir::Module;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(info) = dxpack::analyze(bytes) {
        info.to_string();
        _ = info.to_metadata().map(|metadata| metadata.to_string());
    }
    let builder = dxpack::ContainerBuilder::from_bitcode(bytes);
    if let Ok(built) = builder.and_then(|builder| builder.skip_validation().finish()) {
        let container = Container::parse(&built).unwrap();
        container.psv().unwrap();
        container.runtime_data().unwrap();
    }
    let rewritten = || Module::parse(bytes)?.to_bitcode();
    if let Ok(written) = dxpack::lower(bytes, None).or_else(|_| rewritten()) {
        Module::parse(&written).unwrap();
    }
});
