//! The JSON of containers and of modules.
#![no_main]

use dxpack::{Container, ContainerBuilder, ModuleInfo};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(assembled) = dxpack::assemble(&text) {
        _ = Container::parse(&assembled).map(|container| container.to_string());
    }
    if let Ok(info) = ModuleInfo::from_json(&text) {
        info.to_string();
        _ = info.to_metadata().map(|metadata| metadata.to_string());
        if let Ok(built) = ContainerBuilder::new(&info, &[]).skip_validation().finish() {
            let container = Container::parse(&built).unwrap();
            container.psv().unwrap();
            container.runtime_data().unwrap();
        }
    }
});
