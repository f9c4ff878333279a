//! Reflection from STAT, RDAT, RDEF, declarations and bitcode: whatever is read can be printed,
//! and annotated bitcode can be split.
#![no_main]

use dxpack::ContainerBuilder;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(reflection) = dxpack::reflect(bytes) else { return };
    reflection.to_string();
    _ = (reflection.to_json(), reflection.to_rust());
    if let Ok(builder) = ContainerBuilder::from_bitcode(bytes) {
        _ = builder.reflection().finish();
    }
});
