//! The validator through bitcode: valid code is still valid in the container that is built of it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(validation) = dxpack::validate(bytes) else { return };
    validation.to_string();
    let builder = dxpack::ContainerBuilder::from_bitcode(bytes);
    if let Ok(container) = builder.and_then(|builder| builder.skip_validation().finish()) {
        let report = dxpack::verify(&container);
        assert!(report.passed() || !validation.passed(), "{report}");
    }
});
