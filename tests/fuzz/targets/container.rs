//! Containers and their parts: whatever parses is shown, verified, and described without loss.
#![no_main]

use dxpack::{Container, ContainerBuilder, PartName};

const BITCODE: &[u8] = include_bytes!("../../../samples/blur.bc");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dxpack::verify(bytes).to_string();
    let Ok(container) = Container::parse(bytes) else { return };
    container.to_string();
    if let Ok(json) = container.to_json() {
        assert!(dxpack::assemble(&json).unwrap() == bytes);
    }
    if let Ok(stripped) = container.edit().without(&[PartName::PSV0]).skip_validation().finish() {
        let stripped = Container::parse(&stripped).unwrap();
        dxpack::diff(&container, &stripped);
        dxpack::verify_pipeline(&[container.clone(), stripped]).to_string();
    }
    _ = ContainerBuilder::from_bitcode(BITCODE).unwrap().base(&container).finish();
});
