//! Root-signature text: whatever compiles decompiles to the same bytes.
#![no_main]

use dxpack::root_signature::{RootSignature, Version};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for version in [Version::V1_0, Version::V1_1, Version::V1_2] {
        let compiled = RootSignature::from_hlsl(&text, "RS", version)
            .or_else(|_| RootSignature::from_text(&text, version));
        if let Ok(signature) = compiled {
            let again = RootSignature::from_text(&signature.to_text().unwrap(), version).unwrap();
            assert!(again.to_bytes().unwrap() == signature.to_bytes().unwrap());
        }
    }
});
