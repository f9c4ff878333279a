//! LLVM assembly: whatever is parsed prints as text that parses to the same, and can be written.
//! Whatever bitcode is read can be listed.
#![no_main]

use dxpack::ir::Module;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = dxpack::disassemble(bytes);
    let module = match Module::from_text(&String::from_utf8_lossy(bytes)) {
        Ok(module) => module,
        Err(error) => return assert!(error.span().is_some(), "{error}"),
    };
    if let Ok(printed) = module.to_text() {
        match Module::from_text(&printed) {
            Ok(reparsed) => assert_eq!(reparsed.to_text().unwrap(), printed),
            Err(error) => assert_eq!(error.kind(), dxpack::ErrorKind::LimitExceeded, "{error}"),
        }
    }
    if let Ok(bitcode) = module.to_bitcode() {
        Module::parse(&bitcode).unwrap();
    }
});
